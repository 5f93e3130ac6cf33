//! Flight in float64: the pull at a flock's edge, the roost, dodges and wings.

use glam::DVec3;

use super::{Other, Step, offset, vector};
use crate::{
    State,
    scenario::{BANK, DODGE, Dodge, Flight, Roost},
};

/// WGSL allows `sin` and `cos` an error of 2⁻¹¹. This is that in the 2e-6 that [`Expected::compare`](super::Expected)
/// allows of a term's size.
const LOOSENESS_OF_SINES: f64 = 1.0 / 2048.0 / 2e-6;

impl Step<'_> {
    /// It comes after all other forces, and changes the boid's `attributes`.
    pub(super) fn flight(&mut self, state: &State, neighbours: &[Other], attributes: &mut [f64]) {
        let Some(flight) = &self.species.flight else { return };
        if let Some(weight) = flight.edge {
            let directions = neighbours.iter().map(|(_, offset)| offset.normalize_or_zero());
            let inward = directions.sum::<DVec3>() / neighbours.len().max(1) as f64;
            self.add(self.varied("cohesion", weight), inward.length() * inward, 1.0);
        }
        if let Some(roost) = &flight.roost {
            self.roost(roost);
        }
        let mut roll = 0.0;
        if let Some((dodge, place)) = flight.dodge.as_ref().zip(state.attributes.get_index_of(DODGE)) {
            attributes[place] = self.dodge(dodge, flight.reaction, state, neighbours, attributes[place]);
            let progress = attributes[place].fract() * (dodge.time + dodge.recovery) / dodge.time;
            roll = if progress < 1.0 { dodge.angle * (std::f64::consts::TAU * progress).sin() } else { 0.0 };
        }
        if let Some(place) = state.attributes.get_index_of(BANK) {
            attributes[place] = self.wings(flight, attributes[place], roll);
        }
    }

    /// Up, and the boid's right while its wings are level.
    fn level_axes(&mut self) -> (DVec3, DVec3) {
        let up = if self.scenario.dimensions() == 3 { DVec3::Y } else { DVec3::NEG_Z };
        let right = self.velocity.normalize_or_zero().cross(up);
        self.is_borderline |= right.length() < 0.02;
        (up, right.normalize_or(DVec3::Z))
    }

    fn roost(&mut self, roost: &Roost) {
        let centre = roost.centre.as_ref().map_or(vector(&self.scenario.world.size) / 2.0, vector);
        let (to_centre, (up, right)) = (offset(self.scenario, self.position, centre), self.level_axes());
        self.note_seam(to_centre);
        let inward = to_centre.reject_from_normalized(up);
        let (bearing, beyond) = (inward.normalize_or_zero(), 2.0 * (inward.length() / roost.radius - 1.0));
        let away = (1.0 - bearing.dot(up.cross(right))) / 2.0;
        self.is_borderline |= beyond > 0.0 && bearing.dot(right).abs() < 1e-5;
        self.add(roost.weight, away * beyond.clamp(0.0, 1.0) * bearing.dot(right).signum() * right, 4.0);
        self.add(roost.level, to_centre.dot(up) * up, to_centre.length());
        self.add(-2.0 * roost.level.sqrt(), self.velocity.dot(up) * up, 0.0);
    }

    /// The new value of the attribute.
    fn dodge(&mut self, dodge: &Dodge, reaction: f64, state: &State, neighbours: &[Other], old: f64) -> f64 {
        let cycle = dodge.time + dodge.recovery;
        let (step, reach) = ((self.scenario.dt / cycle).clamp(1e-4, 0.5), f64::from(dodge.reach));
        let mut copies: f64 = 0.0;
        for (other, _) in neighbours {
            let theirs = f64::from(state.attributes[DODGE][state.boids.partition_point(|boid| boid.id < other.id)]);
            let progress = theirs.fract() * cycle / dodge.time;
            if !self.below(progress, (reaction / dodge.time).min(0.25)) && self.below(progress, 0.5) {
                copies = copies.max(theirs.floor());
            }
        }
        let new = match old > 0.0 {
            true if self.below(old.fract() + step, 1.0) => old + step,
            false if copies > 0.0 => (copies - 1.0).min(reach) + step / 2.0,
            _ => 0.0,
        };
        let feared = self.species.flee.as_ref().map_or(&[][..], |flee| &flee.from);
        if new == 0.0 && !self.within(feared, dodge.radius).is_empty() { reach + step / 2.0 } else { new }
    }

    /// Gives the new bank.
    fn wings(&mut self, flight: &Flight, old_bank: f64, dodging: f64) -> f64 {
        let (&Flight { gravity, max_bank, .. }, dt) = (flight, self.scenario.dt);
        let ((up, right), heading) = (self.level_axes(), self.velocity.normalize_or_zero());
        let sideways = self.acceleration.dot(right);
        let wanted = (sideways / gravity).atan().to_degrees().clamp(-max_bank, max_bank) + dodging;
        let most_roll = flight.roll_rate.map_or(f64::MAX, |rate| rate * dt);
        let roll = ((wanted - old_bank) * (1.0 - (-dt / flight.reaction).exp())).clamp(-most_roll, most_roll);
        let bank = (old_bank + roll).clamp(-max_bank, max_bank);

        let (sine, cosine) = bank.to_radians().sin_cos();
        let lift = gravity * (self.velocity.length() / self.varied("speed", flight.speed)).powi(2) / cosine;
        let force = lift * (cosine * right.cross(heading) + sine * right) - gravity * up
            + (gravity - lift) / flight.lift_to_drag * heading
            - sideways * right;
        let in_world = if self.scenario.dimensions() == 3 { force } else { force.with_z(0.0) };
        // An error in the steering, or in an angle, tilts the lift.
        let leverage = lift / cosine * (1.0 + flight.lift_to_drag.recip());
        self.add(1.0, in_world, leverage * (LOOSENESS_OF_SINES + self.magnitude / gravity) + gravity);
        bank
    }
}
