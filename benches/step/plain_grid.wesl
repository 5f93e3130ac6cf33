// The plain grid of FLAME GPU 2 and BoidsWebGPU, with the three rules and nothing else. Every number is a constant.
// It is neither repeatable nor bounded in crowds, and keeps no ids.
//
// BRANCHLESS: read every candidate's velocity, which is faster on some adapters. The better of the two counts.
// The benchmark appends the flock's numbers.

import constants::BRANCHLESS;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::vector::{DIMENSIONS, Vector, narrow, widen};

var<storage, read_write> positions: array<Vector>;
var<storage, read_write> velocities: array<Vector>;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> tickets: array<u32>;
var<storage> starts: array<u32>;
var<storage, read_write> new_sorted_positions: array<Vector>;
var<storage, read_write> new_sorted_velocities: array<Vector>;
var<storage> sorted_positions: array<Vector>;
var<storage> sorted_velocities: array<Vector>;

fn cell_of(position: Vector) -> vec3i {
    return min(vec3i(widen(position * (f32(CELLS) / SIZE))), vec3i(CELLS - 1));
}

fn index_of(cell: vec3i) -> i32 {
    return (cell.z * CELLS + cell.y) * CELLS + cell.x;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(thread: Thread) {
    let boid = thread_index(thread);
    if boid < COUNT {
        tickets[boid] = atomicAdd(&counts[index_of(cell_of(positions[boid]))], 1u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scatter_state(thread: Thread) {
    let boid = thread_index(thread);
    if boid < COUNT {
        let position = positions[boid];
        let slot = starts[index_of(cell_of(position))] + tickets[boid];
        new_sorted_positions[slot] = position;
        new_sorted_velocities[slot] = velocities[boid];
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn steer(thread: Thread) {
    let boid = thread_index(thread);
    if boid >= COUNT {
        return;
    }
    let position = sorted_positions[boid];
    let cell = cell_of(position);
    var push = Vector();
    var offsets = Vector();
    var headings = Vector();
    var neighbours = 0.0;
    // At the left or right edge, a second round takes the column across the seam.
    let across = i32(cell.x == CELLS - 1) - i32(cell.x == 0);
    let depth = i32(DIMENSIONS) - 2;
    for (var round = 0; round <= abs(across); round++) {
        let far_column = cell.x - across * (CELLS - 1);
        let columns = select(vec2i(max(cell.x - 1, 0), min(cell.x + 1, CELLS - 1)), vec2i(far_column), round == 1);
        for (var z = cell.z - depth; z <= cell.z + depth; z++) {
            for (var y = cell.y - 1; y <= cell.y + 1; y++) {
                let laps = vec3i(round * across, vec2i(vec2i(y, z) >= vec2i(CELLS)) - vec2i(vec2i(y, z) < vec2i()));
                let row = index_of(vec3i(0, y, z) - CELLS * vec3i(0, laps.yz));
                let here = position - narrow(vec3f(laps)) * SIZE;
                let end = starts[row + columns.y + 1];
                for (var other = starts[row + columns.x]; other < end; other++) {
                    let offset = sorted_positions[other] - here;
                    let distance_squared = dot(offset, offset);
                    let is_near = (distance_squared < RADIUS * RADIUS) & (other != boid);
                    if BRANCHLESS || is_near {
                        neighbours += f32(is_near);
                        offsets += select(Vector(), offset, is_near);
                        headings += select(Vector(), sorted_velocities[other], is_near);
                        push -= select(Vector(), offset, distance_squared < SEPARATION_RADIUS * SEPARATION_RADIUS);
                    }
                }
            }
        }
    }
    var velocity = sorted_velocities[boid];
    if neighbours > 0.0 {
        velocity += SEPARATION * push + ALIGNMENT * (headings / neighbours - velocity) + COHESION * offsets / neighbours;
    }
    velocity = SPEED * normalize(velocity);
    let moved = position + velocity;
    positions[boid] = moved - SIZE * floor(moved / SIZE);
    velocities[boid] = velocity;
}
