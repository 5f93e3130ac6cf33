// Estimates how alike two members of a large flock deviate from its mean velocity, for each bin of their distance.
//
// Pairs at any one distance are a tiny share of all, so they are drawn through the grid: from a listed member, a random
// row of cells that crosses the bin's shell, one of its two sides, and a boid in that span. The pair counts for as many
// as the span has boids, which makes every pair count the same on average.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, group_index};
import package::base::enter::enter_world;
import package::base::random::{FOR_PAIRS, random};
import package::base::types::Grid;
import package::base::vector::{Vector, narrow};
import package::census::findings::{MOST_LISTED, OF_CORRELATION, OF_SHAPE, findings, record};
import package::census::largest::{is_large, largest_flock, listed, offset_in, root_at};
import package::census::shape::{VELOCITY, longest};
import package::grid::cells::{folded, row_start, to_index};
import package::grid::segments::grid_of_species;
import package::grid::spatial_index::first_slot_of;
import package::grid::walk::{begin_walk, half_chord};
import package::measure::exact::{ONE, Sum, add_whole, power_above};
import package::measure::threads::segment;
import package::measure::totals::{contribute, total};
import package::supplied::columns::{old_positions, old_velocities, rows};
import package::supplied::parameters::parameters;

// The first bins are a link wide, and the later ones grow so as to reach across the flock.
const BINS = 40u;
// A dispatch takes those of the record `parameters.round`. It has a workgroup for each of them and each `TURNS` turns.
const BINS_PER_RECORD = 5u;
// In a turn, each listed member draws one pair.
const TURNS = 2u;
// Weights are whole numbers, after they are multiplied by this.
const WEIGHT_SCALE = 16.0;

fn inner_edge(bin: u32) -> f32 {
    let growing = pow(max(longest() / parameters.link, 1.0), f32(bin) / f32(BINS));
    return parameters.link * select(0.0, max(f32(bin), growing), bin > 0u);
}

// Only the first zero matters. Two bins below it show how steep it is, and those beyond are left empty.
fn has_passed_zero() -> bool {
    var below = 0u;
    for (var bin = 0u; bin < parameters.round * BINS_PER_RECORD; bin++) {
        let sums = total(record(OF_CORRELATION + bin / BINS_PER_RECORD), 4u * (bin % BINS_PER_RECORD));
        below += u32(sums.x * ONE + sums.z < -0.001);
    }
    return below >= 2u;
}

struct Draw {
    slot: u32,
    // How many it stands for, but for a factor that is the same for all. It is 0 if there was nobody.
    weight: f32,
}

// One of the slots in `width` cells of a row from `low` on, which may run past the grid's edge.
fn draw_from_row(grid: Grid, low: vec3f, width: f32, chance: f32) -> Draw {
    let cell = folded(grid, low);
    let base = row_start(grid, cell);
    let end = cell.x + clamp(width, 0.0, grid.cells.x);
    let first = first_slot_of(grid, base + to_index(cell.x));
    let within = first_slot_of(grid, base + to_index(min(end, grid.cells.x))) - first;
    var beyond = vec2u();
    if end > grid.cells.x {
        beyond = vec2u(first_slot_of(grid, base), first_slot_of(grid, base + to_index(end - grid.cells.x)));
    }
    let count = within + beyond.y - beyond.x;
    let index = min(u32(chance * f32(count)), max(count, 1u) - 1u);
    return Draw(select(beyond.x + index - within, first + index, index < within), f32(count));
}

// Someone on that side of `position` along x, who may be between the radii `shell`.
fn draw_from_shell(grid: Grid, position: Vector, shell: vec2f, is_right: bool, chances: vec3f) -> Draw {
    var walk = begin_walk(grid, position, shell.y);
    let across = walk.last_row - walk.first_row + 1.0;
    let row = walk.first_row + floor(chances.yz * across);
    let rows_apart = abs(row + 0.5 - walk.centre.yz);
    let outer = min(half_chord(grid, walk, rows_apart - 0.5), grid.cells.x);
    // Where the shell reaches right round the grid, a row holds boids at many distances.
    let is_one_row = all(narrow(vec3f(1.0, walk.row_size)) > Vector()) & (outer < grid.cells.x);
    walk.reach_squared = select(0.0, 0.999 * shell.x * shell.x, is_one_row);
    let inner = max(half_chord(grid, walk, rows_apart + 0.5), 0.0);
    let ends = floor(walk.centre.x + select(-vec2f(outer, inner), vec2f(inner, outer), is_right));
    let drawn = draw_from_row(grid, vec3f(ends.x, row), ends.y + 1.0 - ends.x, chances.x);
    let most_rows = min(2.0 * shell.y * grid.cells_per_unit.yz + 2.0, grid.cells.yz);
    return Draw(drawn.slot, drawn.weight * across.x / most_rows.x * across.y / most_rows.y);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn correlate(thread: Thread) {
    enter_world(thread);
    let flock = largest_flock();
    let bin = parameters.round * BINS_PER_RECORD + group_index(thread) % BINS_PER_RECORD;
    let first_turn = group_index(thread) / BINS_PER_RECORD * TURNS;
    let shell = vec2f(inner_edge(bin), inner_edge(bin + 1u));
    if !is_large(flock) || shell.x > longest() || has_passed_zero() {
        return;
    }
    let grid = grid_of_species(parameters.part.level);
    let speed_scale = power_above(atomicLoad(&findings[segment()].top_speed));
    let mean = narrow(total(record(OF_SHAPE), VELOCITY)) / f32(flock.size);
    let sources = min(atomicLoad(&findings[segment()].listed), MOST_LISTED);
    var sum = Sum();
    for (var place = thread.lane.x; place < sources; place += WORKGROUP_SIZE) {
        let slot = listed[parameters.first_listed + place];
        let position = old_positions[slot];
        let deviation = old_velocities[slot] / speed_scale - mean;
        let id = rows[slot];
        for (var turn = first_turn; turn < first_turn + TURNS; turn++) {
            let chances = random(vec2u(bin, 0u), FOR_PAIRS, id, turn);
            let is_right = (turn & 1u) == 0u;
            let other = draw_from_shell(grid, position, shell, is_right, chances.xyz);
            let offset = offset_in(flock, position, old_positions[other.slot]);
            let is_in_bin = (length(offset) >= shell.x) & (length(offset) < shell.y) & ((offset.x >= 0.0) == is_right);
            let is_pair = is_in_bin & (other.slot != slot) & (root_at(other.slot) == flock.root);
            let product = dot(deviation, old_velocities[other.slot] / speed_scale - mean);
            let weight = select(0.0, round(WEIGHT_SCALE * other.weight), is_pair);
            // Terms run from far under 1 to millions, so whole parts and fractions are summed apart.
            let term = weight * product;
            sum = add_whole(sum, vec4i(vec4f(trunc(term), weight, (term - trunc(term)) * ONE, f32(is_pair))));
        }
    }
    contribute(record(OF_CORRELATION + parameters.round), 4u * (bin % BINS_PER_RECORD), sum);
}
