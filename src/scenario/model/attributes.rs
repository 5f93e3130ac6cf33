//! Numbers that each boid carries besides its motion, and how they start.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scenario::{Settable, apply, table};

/// The most names of attributes in one scenario.
pub const MAX_ATTRIBUTES: usize = 16;

/// How an attribute starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "Distribution", extend("or_number" = true))]
#[non_exhaustive]
pub enum Attribute {
    /// The same for all.
    Alike(f64),
    /// Drawn for each boid.
    Drawn(Distribution),
}

/// It has `share`, or `mean` and `spread`, or `min` and `max`.
#[apply(table!)]
#[derive(Default)]
pub struct Distribution {
    /// It is 1 for this share of the species, rounded, and 0 for the others.
    #[schemars(range(min = 0, max = 1))]
    pub share: Option<f64>,
    /// It is normal, with this mean.
    pub mean: Option<f64>,
    /// The standard deviation round `mean`.
    #[schemars(range(min = 0))]
    pub spread: Option<f64>,
    /// It is uniform from this to `max`.
    pub min: Option<f64>,
    /// The top of that range.
    pub max: Option<f64>,
}

/// An [`Attribute`] whose keys fit together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Draw {
    Alike(f64),
    Share(f64),
    Normal { mean: f64, spread: f64 },
    Uniform { min: f64, max: f64 },
}

impl Attribute {
    pub(crate) fn draw(&self) -> Option<Draw> {
        let Distribution { share, mean, spread, min, max } = match self {
            Self::Alike(number) => return Some(Draw::Alike(*number)),
            Self::Drawn(distribution) => distribution.clone(),
        };
        match (share, mean, spread, min, max) {
            (Some(share), None, None, None, None) => Some(Draw::Share(share)),
            (None, Some(mean), Some(spread), None, None) => Some(Draw::Normal { mean, spread }),
            (None, None, None, Some(min), Some(max)) if min <= max => Some(Draw::Uniform { min, max }),
            _ => None,
        }
    }
}

impl Draw {
    /// Where nearly all of its values lie.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Alike(number) => [number, number],
            Self::Share(_) => [0.0, 1.0],
            Self::Normal { mean, spread } => [mean - 2.0 * spread, mean + 2.0 * spread],
            Self::Uniform { min, max } => [min, max],
        }
    }
}

impl Settable for Attribute {
    fn child(&self, name: &str) -> Option<&dyn Settable> {
        if let Self::Drawn(distribution) = self { distribution.child(name) } else { None }
    }

    fn child_mut(&mut self, name: &str) -> Option<&mut dyn Settable> {
        if let Self::Drawn(distribution) = self { distribution.child_mut(name) } else { None }
    }
}
