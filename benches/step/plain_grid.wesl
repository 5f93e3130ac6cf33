// The plain grid of FLAME GPU 2 and BoidsWebGPU, with the three rules and nothing else. Every number is a constant.
// It is neither repeatable nor bounded in crowds, and keeps no ids.
//
// WRAPS: boids see across the world's edges, as ours do. The peers' don't, and have a border of empty cells instead.
// PACKED: in 2D, one `vec4f` holds a boid's position and velocity, as in BoidsWebGPU.
// BRANCHLESS: read every candidate's velocity, which is faster on some adapters.
// The benchmark appends the flock's numbers.

import constants::{BRANCHLESS, WRAPS};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::vector::{DIMENSIONS, Vector, narrow, widen};

@if(PACKED) alias Place = vec4f;
@if(!PACKED) alias Place = Vector;

const BORDER = i32(!WRAPS);
const SIDE = CELLS + 2 * BORDER;

var<storage, read_write> places: array<Place>;
var<storage, read_write> velocities: array<Vector>;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> tickets: array<u32>;
var<storage> starts: array<u32>;
var<storage, read_write> new_sorted_places: array<Place>;
var<storage, read_write> new_sorted_velocities: array<Vector>;
var<storage> sorted_places: array<Place>;
var<storage> sorted_velocities: array<Vector>;

@if(PACKED) fn position_in(place: Place) -> Vector { return place.xy; }
@if(PACKED) fn velocity_of(slot: u32, place: Place) -> Vector { return place.zw; }
@if(!PACKED) fn position_in(place: Place) -> Vector { return place; }
@if(!PACKED) fn velocity_of(slot: u32, place: Place) -> Vector { return sorted_velocities[slot]; }

fn cell_of(position: Vector) -> vec3i {
    let cell = min(vec3i(widen(position * (f32(CELLS) / SIZE))), vec3i(CELLS - 1));
    return cell + BORDER * vec3i(1, 1, i32(DIMENSIONS) - 2);
}

fn index_of(cell: vec3i) -> i32 {
    return (cell.z * SIDE + cell.y) * SIDE + cell.x;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(thread: Thread) {
    let boid = thread_index(thread);
    if boid < COUNT {
        tickets[boid] = atomicAdd(&counts[index_of(cell_of(position_in(places[boid])))], 1u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scatter_state(thread: Thread) {
    let boid = thread_index(thread);
    if boid < COUNT {
        let place = places[boid];
        let slot = starts[index_of(cell_of(position_in(place)))] + tickets[boid];
        new_sorted_places[slot] = place;
        @if(!PACKED) new_sorted_velocities[slot] = velocities[boid];
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn steer(thread: Thread) {
    let boid = thread_index(thread);
    if boid >= COUNT {
        return;
    }
    let own = sorted_places[boid];
    let position = position_in(own);
    let cell = cell_of(position);
    var push = Vector();
    var offsets = Vector();
    var headings = Vector();
    var neighbours = 0.0;
    // At the left or right edge, a second round takes the column across the seam.
    let across = select(0, i32(cell.x == CELLS - 1) - i32(cell.x == 0), WRAPS);
    let depth = i32(DIMENSIONS) - 2;
    for (var round = 0; round <= abs(across); round++) {
        let far_column = cell.x - across * (CELLS - 1);
        let near_columns = select(cell.x + vec2i(-1, 1), vec2i(max(cell.x - 1, 0), min(cell.x + 1, CELLS - 1)), WRAPS);
        let columns = select(near_columns, vec2i(far_column), WRAPS && round == 1);
        for (var z = cell.z - depth; z <= cell.z + depth; z++) {
            for (var y = cell.y - 1; y <= cell.y + 1; y++) {
                let beyond = vec2i(vec2i(y, z) >= vec2i(CELLS)) - vec2i(vec2i(y, z) < vec2i());
                let laps = select(vec3i(), vec3i(round * across, beyond), WRAPS);
                let row = index_of(vec3i(0, y, z) - CELLS * vec3i(0, laps.yz));
                let here = position - narrow(vec3f(laps)) * SIZE;
                let end = starts[row + columns.y + 1];
                for (var other = starts[row + columns.x]; other < end; other++) {
                    let place = sorted_places[other];
                    let offset = position_in(place) - here;
                    let distance_squared = dot(offset, offset);
                    let is_near = (distance_squared < RADIUS * RADIUS) & (other != boid);
                    if BRANCHLESS || is_near {
                        neighbours += f32(is_near);
                        offsets += select(Vector(), offset, is_near);
                        headings += select(Vector(), velocity_of(other, place), is_near);
                        push -= select(Vector(), offset, distance_squared < SEPARATION_RADIUS * SEPARATION_RADIUS);
                    }
                }
            }
        }
    }
    var velocity = velocity_of(boid, own);
    if neighbours > 0.0 {
        velocity +=
            SEPARATION * push + ALIGNMENT * (headings / neighbours - velocity) + COHESION * offsets / neighbours;
    }
    velocity = SPEED * normalize(velocity);
    let moved = position + velocity;
    let inside = moved - SIZE * floor(moved / SIZE);
    @if(PACKED) places[boid] = vec4f(inside, velocity);
    @if(!PACKED) {
        places[boid] = inside;
        velocities[boid] = velocity;
    }
}
