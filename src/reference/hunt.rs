//! Who catches whom.

use super::{Other, Step, offset};
use crate::{State, scenario::Catch, state::Boid};

impl Step<'_> {
    /// The id of the hunter that catches `boid`.
    pub(super) fn captor(&mut self, state: &State, boid: &Boid) -> Option<u64> {
        let (scenario, own) = (self.scenario, &self.scenario.species.keys()[boid.species]);
        let (mut hunters, mut falls_to_nearest) = (Vec::new(), false);
        for (name, species) in &scenario.species {
            let Some(rule) = species.catch.as_ref().filter(|rule| rule.prey.contains(own)) else { continue };
            falls_to_nearest |= rule.kills || rule.one_at_a_time;
            for near in self.within(std::slice::from_ref(name), rule.radius) {
                if !rule.one_at_a_time || self.quarry(state, near.0, rule) == Some(boid.id) {
                    hunters.push(near);
                }
            }
        }
        if falls_to_nearest {
            return self.nearest(hunters);
        }
        let by_row =
            state.boids.iter().zip(state.rows()).filter(|(boid, _)| hunters.iter().any(|near| near.0 == *boid));
        by_row.min_by_key(|&(_, row)| row).map(|(hunter, _)| hunter.id)
    }

    /// The id of the prey that `hunter` goes for, given that some is within its reach.
    fn quarry(&mut self, state: &State, hunter: &Boid, rule: &Catch) -> Option<u64> {
        let scenario = self.scenario;
        let is_prey = |boid: &&Boid| boid.id != hunter.id && rule.prey.contains(&scenario.species.keys()[boid.species]);
        let (prey, from) = (state.boids.iter().filter(is_prey), hunter.position.as_dvec3());
        self.nearest(prey.map(|prey| (prey, offset(scenario, from, prey.position.as_dvec3()))).collect())
    }

    /// A tie is borderline, since a hash decides it.
    fn nearest(&mut self, mut others: Vec<Other<'_>>) -> Option<u64> {
        others.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        if let [first, second, ..] = others[..] {
            self.is_borderline |= second.1.length() - first.1.length() <= 2e-6 * second.1.length();
        }
        others.first().map(|(boid, _)| boid.id)
    }
}
