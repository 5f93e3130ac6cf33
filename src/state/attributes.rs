//! The boids' attributes: their seeded start, and a state's values as columns.

use std::borrow::Cow;

use super::{Purpose, Random, State};
use crate::scenario::{Draw, Scenario, fnv1a};

/// The seeded start of one attribute for all of a species' members, which have these `ids`. Each name has its own
/// random numbers, so one more attribute changes no other.
pub(crate) fn draw_attribute(scenario: &Scenario, species: usize, name: &str, ids: &[u64]) -> Vec<f32> {
    let draw = scenario.attribute_draw(species, name).unwrap_or(Draw::Alike(0.0));
    draw_values(draw, scenario.seed.bits() ^ fnv1a(name), Purpose::Attribute, ids.iter().copied())
}

/// Likewise for one that comes by itself, and so has a `share` by chance.
pub(crate) fn draw_lone_attribute(scenario: &Scenario, species: usize, name: &str, id: u64) -> f32 {
    match scenario.attribute_draw(species, name) {
        Some(Draw::Share(share)) => {
            f32::from(Random::new(scenario.seed.bits() ^ fnv1a(name), Purpose::Attribute, id).fraction() < share)
        }
        _ => draw_attribute(scenario, species, name, &[id])[0],
    }
}

/// A value for each of `ids`.
pub(super) fn draw_values(
    draw: Draw,
    seed: u64,
    purpose: Purpose,
    ids: impl ExactSizeIterator<Item = u64>,
) -> Vec<f32> {
    let (count, randoms) = (ids.len(), ids.map(|id| Random::new(seed, purpose, id)));
    match draw {
        Draw::Alike(number) => vec![number as f32; count],
        Draw::Normal { mean, spread } => randoms.map(|mut random| (mean + spread * random.normal()) as f32).collect(),
        Draw::Uniform { min, max } => {
            randoms.map(|mut random| (min + (max - min) * random.fraction()) as f32).collect()
        }
        Draw::Share(share) => {
            // The lowest lots win. No two ids draw the same, since the hash is one to one.
            let lots: Vec<u64> = randoms.map(|mut random| random.bits()).collect();
            let last_winner = ((share * count as f64).round() as usize).checked_sub(1);
            let highest = last_winner.map(|rank| *lots.clone().select_nth_unstable(rank).1);
            lots.iter().map(|&lot| f32::from(Some(lot) <= highest)).collect()
        }
    }
}

impl State {
    /// Gives it the seeded start of each of the scenario's attributes that it lacks, and puts them in the scenario's
    /// order. It must have no others.
    pub(crate) fn complete_attributes(&mut self, scenario: &Scenario) {
        let mut given = std::mem::take(&mut self.attributes);
        let values =
            |name: &str| (name.to_owned(), given.swap_remove(name).unwrap_or_else(|| self.drawn(scenario, name)));
        self.attributes = scenario.attribute_names().into_iter().map(values).collect();
    }

    /// A value for each boid of each of the scenario's attributes, in its order. One that the state lacks has its
    /// seeded start.
    pub(crate) fn attribute_columns(&self, scenario: &Scenario) -> Result<Vec<Cow<'_, [f32]>>, String> {
        let names = scenario.attribute_names();
        for (name, values) in &self.attributes {
            if !names.contains(&name.as_str()) {
                return Err(format!("the boids have the attribute `{name:.64}`, which the scenario doesn't declare"));
            }
            if values.len() != self.boids.len() {
                return Err(format!("`{name}` has {} values for {} boids", values.len(), self.boids.len()));
            }
        }
        let column = |name| self.attributes.get(name).map_or_else(|| self.drawn(scenario, name).into(), Cow::from);
        Ok(names.into_iter().map(column).collect())
    }

    fn drawn(&self, scenario: &Scenario, name: &str) -> Vec<f32> {
        let mut values = vec![0.0; self.boids.len()];
        for species in 0..scenario.species.len() {
            let members = self.boids.iter().enumerate().filter(|(_, boid)| boid.species == species);
            let (places, ids): (Vec<_>, Vec<_>) = members.map(|(place, boid)| (place, boid.id)).unzip();
            for (place, value) in places.into_iter().zip(draw_attribute(scenario, species, name, &ids)) {
                values[place] = value;
            }
        }
        values
    }
}
