// Calls the `see` and `steer` of a rule that the scenario brings. src/scenario/rules/custom/scope.rs writes the supplied
// modules, and src/scenario/code has checked the user's.
//
// SEES: the code has `see`. READS_AGE, READS_MEALS, READS_PEERS, READS_TAKEN: its `Me` has that member.
// GETS_SUMS, GETS_NEXT: its `steer` takes that argument.
// DIES, BREEDS: it calls that function. CHANGES_FIELDS: it calls `deposit` or `take`.
// OWN_SPECIES: a constant, so that a compiler keeps only the boid's own row of a table that has one for each species.

import constants::OWN_SPECIES;
import package::base::finite::is_finite_vector;
import package::base::identity::{age_at, id_of};
import package::base::space::{LARGEST, world};
import package::base::vector::Vector;
import package::grid::segments::grid_of_species;
import package::rules::custom_fields::{forget_orders, place_orders};
import package::rules::custom_guards::{IN_SEE, IN_STEER, report_not_finite};
import package::rules::custom_life::{forget_wishes, keep_child, keep_wishes};
import package::rules::custom_random::own_id;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::step::sought::species_at;
import package::supplied::columns::rows;
@if(SEES) import package::supplied::custom_code::see;
import package::supplied::custom_code::steer;
import package::supplied::custom_members::{added, attributes_at, keep_attributes, scaled};
@if(READS_TAKEN) import package::supplied::custom_members::taken_by;
import package::supplied::custom_scope::{Me, Other, Sums, dt, time};
import package::supplied::parameters::custom_factor;

struct Sum {
    own: Sums,
    has_seen: bool,
    // `see` has returned something that is not finite.
    has_fault: bool,
}

// Compilers turn these copies back into reads of the uniforms.
fn fill_scope(boid: Boid) {
    dt = world.dt;
    time = world.step.time;
    own_id = boid.own.id;
}

fn me_of(boid: Boid, neighbours: u32) -> Me {
    var me = Me();
    me.id = boid.own.id.x;
    me.species = OWN_SPECIES;
    me.position = boid.position;
    me.velocity = boid.velocity;
    me.neighbours = neighbours;
    me.fed = boid.own.fed;
    me.attributes = boid.own.attributes;
    @if(READS_AGE) {
        me.age = age_at(vec2f(world.step.time, world.time_rest), boid.row);
    }
    @if(READS_MEALS) {
        me.meals = boid.own.meals;
    }
    @if(READS_PEERS) {
        me.peers = grid_of_species(OWN_SPECIES).count;
    }
    @if(READS_TAKEN) {
        me.taken = taken_by(boid.row);
    }
    return me;
}

// What `see` doesn't read of the other is never loaded.
fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    @if(SEES) {
        fill_scope(boid);
        let slot = other.slot;
        let seen = Other(
            id_of(rows[slot]).x,
            species_at(slot),
            other.offset,
            sqrt(other.distance_squared),
            other.velocity,
            attributes_at(slot),
        );
        var is_sound = true;
        let own = added(sum.own, see(me_of(boid, boid.own.neighbours), seen), other.is_seen, !sum.has_seen, &is_sound);
        return Sum(own, sum.has_seen | other.is_seen, sum.has_fault | (other.is_seen & !is_sound));
    }
    @if(!SEES) return sum;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    fill_scope(boid);
    @if(DIES || BREEDS) forget_wishes();
    @if(CHANGES_FIELDS) forget_orders();
    var next = boid.own.attributes;
    let me = me_of(boid, around.count * around.stride);
    @if(!GETS_SUMS) let steering = steer(me);
    @if(GETS_SUMS && !GETS_NEXT) let steering = steer(me, scaled(sum.own, f32(around.stride)));
    @if(GETS_NEXT) let steering = steer(me, scaled(sum.own, f32(around.stride)), &next);
    keep_attributes(boid.row, boid.own.attributes, next);
    @if(DIES || BREEDS) keep_wishes(boid.slot);
    @if(BREEDS) keep_child(boid);
    @if(CHANGES_FIELDS) place_orders(boid.slot);
    report_not_finite(IN_SEE, sum.has_fault);
    report_not_finite(IN_STEER, !is_finite_vector(steering));
    // Any larger, it could overflow later in the step.
    let bounded = clamp(select(Vector(), steering, is_finite_vector(steering)), Vector(-LARGEST), Vector(LARGEST));
    return custom_factor(boid.id) * bounded;
}
