// Calls the `see` and `steer` of a rule that the scenario brings. src/scenario/rules/custom/scope.rs writes the supplied
// modules, and src/scenario/code has checked the user's.
//
// SEES: the code has `see`. SOUGHT: the species of the search.

import constants::SOUGHT;
import package::base::space::{LARGEST, world};
import package::base::vector::Vector;
import package::grid::segments::grid_of_species;
import package::rules::custom_guards::{IN_SEE, IN_STEER, is_finite_vector, report_not_finite};
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::columns::ids;
@if(SEES) import package::supplied::custom_code::see;
import package::supplied::custom_code::steer;
import package::supplied::custom_members::{added, attributes_at, copy_parameters, keep_attributes, scaled};
import package::supplied::custom_scope::{Me, Other, Sums, dt, time};
import package::supplied::parameters::{custom_factor, parameters};

struct Sum {
    own: Sums,
    // `see` has returned something that is not finite.
    has_fault: bool,
}

// Compilers turn these copies back into reads of the uniforms.
fn fill_scope() {
    dt = world.dt;
    time = world.step.time;
    copy_parameters();
}

fn me_of(boid: Boid, neighbours: u32) -> Me {
    return Me(boid.id, parameters.species, boid.position, boid.velocity, neighbours, boid.own.fed, boid.own.attributes);
}

fn species_at(slot: u32) -> u32 {
    var species = firstTrailingBit(max(SOUGHT, 1u));
    for (var later = SOUGHT & (max(SOUGHT, 1u) - 1u); later != 0u; later &= later - 1u) {
        species = select(species, firstTrailingBit(later), slot >= grid_of_species(firstTrailingBit(later)).first_slot);
    }
    return species;
}

// What `see` doesn't read of the other is never loaded.
fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    @if(SEES) {
        fill_scope();
        let slot = other.slot;
        let seen = Other(
            ids[slot],
            species_at(slot),
            other.offset,
            sqrt(other.distance_squared),
            other.velocity,
            attributes_at(slot),
        );
        var is_sound = true;
        let own = added(sum.own, see(me_of(boid, boid.own.neighbours), seen), other.is_seen, &is_sound);
        return Sum(own, sum.has_fault | (other.is_seen & !is_sound));
    }
    @if(!SEES) return sum;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    fill_scope();
    var next = boid.own.attributes;
    let steering = steer(me_of(boid, around.count * around.stride), scaled(sum.own, f32(around.stride)), &next);
    keep_attributes(boid.id, boid.own.attributes, next);
    report_not_finite(IN_SEE, sum.has_fault);
    report_not_finite(IN_STEER, !is_finite_vector(steering));
    // Any larger, it could overflow later in the step.
    let bounded = clamp(select(Vector(), steering, is_finite_vector(steering)), Vector(-LARGEST), Vector(LARGEST));
    return custom_factor(boid.id) * bounded;
}
