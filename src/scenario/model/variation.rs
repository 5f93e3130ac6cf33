//! Lasting differences between the members of a species.

use macro_rules_attribute::derive;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use crate::scenario::{Settable, Unit, as_number, fnv1a, typical};

/// Each boid has its own lasting factor on these, uniform within 1 ± the number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Settable!)]
#[non_exhaustive]
pub struct Variation {
    /// Its limits on speed and its cruise speed.
    #[schemars(transform = spread)]
    pub speed: Option<f64>,
    /// The size at which it is drawn.
    #[schemars(transform = spread)]
    pub size: Option<f64>,
    /// The weight of separation.
    #[schemars(transform = spread)]
    pub separation: Option<f64>,
    /// The weight of alignment.
    #[schemars(transform = spread)]
    pub alignment: Option<f64>,
    /// The weight of cohesion.
    #[schemars(transform = spread)]
    pub cohesion: Option<f64>,
    /// The weight of fleeing.
    #[schemars(transform = spread)]
    pub flee: Option<f64>,
    /// The weight of cruising.
    #[schemars(transform = spread)]
    pub cruise: Option<f64>,
    /// The weight of foraging.
    #[schemars(transform = spread)]
    pub forage: Option<f64>,
    /// The weight of wandering.
    #[schemars(transform = spread)]
    pub wander: Option<f64>,
    /// The weight of avoiding obstacles.
    #[schemars(transform = spread)]
    pub avoid: Option<f64>,
    /// The weight of the pointer.
    #[schemars(transform = spread)]
    pub pointer: Option<f64>,
    /// The weight of the walls.
    #[schemars(transform = spread)]
    pub walls: Option<f64>,
    /// The weights of the goals.
    #[schemars(transform = spread)]
    pub goals: Option<f64>,
    /// What a rule of your own returns.
    #[schemars(transform = spread)]
    pub custom: Option<f64>,
}

impl Variation {
    /// `None` if that key is left out.
    pub(crate) fn of(&self, key: &str) -> Option<Varying> {
        Some(Varying { spread: as_number(&self.child(key)?.value()?)?, draw: fnv1a(key) as u32 })
    }
}

fn spread(schema: &mut Schema) {
    schema.insert("minimum".to_owned(), 0.into());
    schema.insert("maximum".to_owned(), 1.into());
    typical(0.2, Unit::NONE)(schema);
}

/// How one key of [`Variation`] varies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Varying {
    pub spread: f64,
    /// Keeps its random numbers apart from the other keys'. Stored runs depend on it.
    pub draw: u32,
}
