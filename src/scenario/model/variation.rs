//! Lasting differences between the members of a species.

use schemars::{Schema, transform::transform_subschemas};

use crate::scenario::{Settable, Unit, apply, as_number, fnv1a, table, typical};

/// Each boid has its own lasting factor on these, uniform within 1 ± the number.
#[apply(table!)]
#[derive(Default)]
#[schemars(transform = each_is_a_spread)]
pub struct Variation {
    /// Its limits on speed and its cruise speed.
    pub speed: Option<f64>,
    /// The size at which it is drawn.
    pub size: Option<f64>,
    /// The weight of separation.
    pub separation: Option<f64>,
    /// The weight of alignment.
    pub alignment: Option<f64>,
    /// The weight of cohesion.
    pub cohesion: Option<f64>,
    /// The weight of fleeing.
    pub flee: Option<f64>,
    /// The weight of cruising.
    pub cruise: Option<f64>,
    /// The weight of foraging.
    pub forage: Option<f64>,
    /// The weight of wandering.
    pub wander: Option<f64>,
    /// The weight of avoiding obstacles.
    pub avoid: Option<f64>,
    /// The weight of the pointer.
    pub pointer: Option<f64>,
    /// The weight of the walls.
    pub walls: Option<f64>,
    /// The weights of the goals.
    pub goals: Option<f64>,
    /// What a rule of your own returns.
    pub custom: Option<f64>,
}

impl Variation {
    /// `None` if that key is left out.
    pub(crate) fn of(&self, key: &str) -> Option<Varying> {
        Some(Varying { spread: as_number(&self.child(key)?.value()?)?, draw: fnv1a(key) as u32 })
    }
}

fn each_is_a_spread(table: &mut Schema) {
    let mut spread = |schema: &mut Schema| {
        schema.insert("minimum".to_owned(), 0.into());
        schema.insert("maximum".to_owned(), 1.into());
        typical(0.2, Unit::NONE)(schema);
    };
    transform_subschemas(&mut spread, table);
}

/// How one key of [`Variation`] varies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Varying {
    pub spread: f64,
    /// Keeps its random numbers apart from the other keys'. Stored runs depend on it.
    pub draw: u32,
}
