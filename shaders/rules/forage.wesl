// Noticing worms as they pop up, going for one, and eating it.

import package::base::counters::detect_truncated_loops;
import package::base::dispatch::Thread;
import package::base::enter::enter_world;
import package::base::ration::{may_look, rationed_group, tally};
import package::base::space::{Motion, offset_to, world};
import package::base::vector::Vector;
import package::grid::segments::grid_of_species;
import package::grid::walk::{begin_walk, has_spans, next_span};
import package::step::boid::Boid;
import package::step::worms::{JUST_CAUGHT, NOTICED, NUMBER_BITS, place_in_ring, worm_position, worms};
import package::supplied::columns::{old_positions, raise_target, rows, set_target, target_of};
import package::supplied::parameters::{forage_weight, parameters};

const LANES = 32u;

struct Meal {
    is_out: bool,
    number: u32,
    position: Vector,
}

// The worm that this thread's boid goes for, from `force` to `after_move`.
var<private> meal: Meal;

// A workgroup for each new worm visits the cells round it, so the cost is that of the boids it reaches. Noticing
// twice is noticing once, so a retry does it all again.
@compute @workgroup_size(LANES)
fn notice_worms(thread: Thread) {
    enter_world(thread);
    let new_worm = rationed_group(thread);
    if new_worm >= world.step.worm_end - world.step.first_new {
        return;
    }
    let position = worm_position(world.step.first_new + new_worm);
    let grid = grid_of_species(parameters.species);
    var walk = begin_walk(grid, position, parameters.forage_radius);
    var candidates = 0u;
    while has_spans(walk) {
        let span = next_span(grid, &walk);
        candidates += span.end - span.first;
        if !may_look(candidates, span.end - span.first, LANES) {
            break;
        }
        for (var slot = span.first + thread.lane.x; slot < span.end; slot += LANES) {
            let offset = offset_to(position, old_positions[slot]);
            if dot(offset, offset) < parameters.forage_radius * parameters.forage_radius {
                raise_target(rows[slot], NOTICED | new_worm);
            }
        }
    }
    if thread.lane.x == 0u {
        tally(new_worm, candidates);
    }
    detect_truncated_loops();
}

// Returns the worm that the boid is going for, and updates its target if that worm is new or gone.
fn meal_of(boid: Boid) -> Meal {
    let aim = target_of(boid.row);
    if aim == 0u || aim == JUST_CAUGHT {
        return Meal();
    }
    let number = select(aim - 1u, aim + world.step.first_new, aim >= NOTICED) & NUMBER_BITS;
    let is_out = ((number - world.step.first_live) & NUMBER_BITS) < world.step.worm_end - world.step.first_live
        && worms[place_in_ring(number)].eaten == 0u;
    if !is_out || aim >= NOTICED {
        set_target(boid.row, select(0u, number + 1u, is_out));
    }
    return Meal(is_out, number, worm_position(number));
}

fn force(boid: Boid) -> Vector {
    meal = meal_of(boid);
    return select(Vector(), forage_weight(boid.id) * offset_to(boid.position, meal.position), meal.is_out);
}

// `settle_worms` gives the worm to the lowest row that has reached it.
fn after_move(boid: Boid, motion: Motion) -> Motion {
    let offset = offset_to(motion.position, meal.position);
    if meal.is_out && dot(offset, offset) < parameters.eat_radius * parameters.eat_radius {
        atomicMin(&worms[place_in_ring(meal.number)].eater, boid.row);
    }
    return motion;
}
