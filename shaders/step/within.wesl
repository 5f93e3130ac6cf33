// Finds the boids within a radius, with a thread for each boid. A GPU hides the wait for memory behind other threads,
// of which it keeps more the fewer registers each needs. So this holds as little as it can.
//
// SOUGHT: a bit for each species to look for. PERCHES: those that sit look for nobody.
// The pass supplies `visitor`, a module with the type `Sums` and these functions:
//   radius_for(species)
//   visit(boid, candidate, &sums), for each candidate
//   conclude(boid, sums, stride), once; each candidate stood for `stride` of them

import constants::SOUGHT;
import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::ration::rationed_thread;
import package::base::slots::end_slot;
import package::base::space::{is_near_seam, offset_to};
import package::grid::segments::{grid_of_species, nth_species};
import package::grid::walk::{Span, begin_shared_walk, has_spans, next_span};
@if(PERCHES) import package::perch::plan::is_resting;
import package::step::attempt::{Attempt, first_attempt, has_succeeded, next_attempt};
import package::step::boid::{Boid, boid_at, candidate};
import package::step::sample::is_allowed;
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::parameters::parameters;
import package::supplied::visitor::{Sums, conclude, radius_for, visit};

// Only a careful visit minds the seam, and boids at one point.
fn visit_span(
    boid: Boid,
    span: Span,
    radius: f32,
    is_careful: bool,
    attempt: ptr<function, Attempt>,
    sums: ptr<function, Sums>,
) {
    var slot = span.first + (*attempt).sample.next;
    // The test is at the end, since some drivers run a loop's body once more after its last lane has left.
    if slot < span.end {
        loop {
            let position = old_positions[slot];
            let offset = select(position - boid.position, offset_to(boid.position, position), is_careful);
            let other = candidate(boid, slot, offset, old_velocities[slot], radius, is_careful);
            visit(boid, other, sums);
            if !is_careful {
                (*attempt).least = min((*attempt).least, other.distance_squared);
            }
            slot += (*attempt).sample.stride;
            if slot >= span.end {
                break;
            }
        }
    }
    @if(SAMPLES) {
        (*attempt).sample.next = slot - span.end;
    }
}

fn visit_all(boid: Boid, attempt: ptr<function, Attempt>) -> Sums {
    var sums = Sums();
    for (var index = 0u; index < countOneBits(SOUGHT); index++) {
        let grid = grid_of_species(nth_species(SOUGHT, index));
        let radius = radius_for(nth_species(SOUGHT, index));
        let needs_care = (*attempt).minds_coincident | is_near_seam(boid.position, radius);
        var walk = begin_shared_walk(grid, boid.position, radius);
        loop {
            let span = next_span(grid, &walk);
            (*attempt).candidates += span.end - span.first;
            if is_allowed((*attempt).sample, (*attempt).candidates) {
                // Most waves have no boid that needs care, and skip that loop.
                if needs_care {
                    visit_span(boid, span, radius, true, attempt, &sums);
                } else {
                    visit_span(boid, span, radius, false, attempt, &sums);
                }
            }
            if !has_spans(walk) {
                break;
            }
        }
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn search(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + rationed_thread(thread);
    if slot >= end_slot() {
        return;
    }
    let boid = boid_at(slot);
    @if(PERCHES) if is_resting(slot) {
        conclude(boid, Sums(), 1u);
        return;
    }
    var attempt = first_attempt();
    var sums: Sums;
    loop {
        sums = visit_all(boid, &attempt);
        if has_succeeded(attempt) {
            break;
        }
        attempt = next_attempt(attempt, slot);
    }
    // Read again, so that the search need not hold what only the conclusion uses. The `min` changes nothing, but keeps
    // compilers from making one read of the two.
    conclude(boid_at(min(slot, end_slot())), sums, attempt.sample.stride);
    detect_truncated_loops();
}
