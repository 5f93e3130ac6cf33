//! Numbers that lie on a grid over the world, which rules sense and change.

use glam::UVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attribute, Distribution, Draw};
use crate::{
    scenario::{Colour, Key, Scenario, Settable, apply, table},
    wgsl::from_shader,
};

/// The most fields in one scenario.
pub const MAX_FIELDS: usize = from_shader!("base/types", MOST_FIELDS);
/// The most cells that any adapter is asked to hold, in all fields together.
pub const MAX_FIELD_CELLS: u64 = 1 << 28;

/// A number for each cell of a grid that spans the world.
#[apply(table!)]
pub struct Field {
    /// How many cells it has along each axis.
    #[schemars(inner(range(min = 1, max = 1_048_576)))]
    pub cells: Vec<u32>,
    /// What its cells start with; left out, 0.
    pub start: Option<FieldStart>,
    /// The share that a cell gives in each step, equally, to its 8 or 26 neighbours.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub diffuse: f64,
    /// The share that a cell loses in each step.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub decay: f64,
    /// Code with the function `grow`, which gives each cell its next value.
    pub wgsl: Option<String>,
    /// How it is drawn.
    #[serde(default)]
    pub look: FieldLook,
}

/// How a field starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "FieldPattern", extend("or_number" = true))]
#[non_exhaustive]
pub enum FieldStart {
    /// The same in every cell.
    Alike(f64),
    /// Drawn for each cell, or read from a picture.
    Pattern(FieldPattern),
}

/// It has `share`, or `mean` and `spread`, or `min` and `max`, or `file`.
#[apply(table!)]
#[derive(Default)]
pub struct FieldPattern {
    /// It is 1 in this share of the cells, rounded, and 0 in the others.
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
    /// A PNG picture that is stretched over the world. A cell starts with its brightness there, from 0 to 1.
    pub file: Option<String>,
}

/// How a field is drawn.
#[apply(table!)]
#[serde(default)]
pub struct FieldLook {
    /// The values at the two ends of the colours; left out, those that it starts with.
    pub range: Option<[f64; 2]>,
    /// Up to 7 colours, from low to high. With one or none, it fades to nothing at the low end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<Colour>,
    /// How much it hides of what is behind it; 0 leaves it out.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f64,
}

impl Default for FieldLook {
    fn default() -> Self {
        Self { range: None, colours: Vec::new(), opacity: 1.0 }
    }
}

impl Field {
    /// A 2D field is one cell deep.
    pub(crate) fn shape(&self) -> UVec3 {
        UVec3::from_array([0, 1, 2].map(|axis| self.cells.get(axis).copied().unwrap_or(1)))
    }

    /// How many cells it has in all.
    pub fn cell_count(&self) -> u64 {
        self.cells.iter().fold(1, |count: u64, &along| count.saturating_mul(along.into()))
    }

    /// Whether a run that has one can go on with the other, and keep its values.
    pub(crate) fn starts_as(&self, other: &Self) -> bool {
        (&self.cells, &self.start) == (&other.cells, &other.start)
    }

    pub(crate) fn picture(&self) -> Option<&str> {
        if let Some(FieldStart::Pattern(pattern)) = &self.start { pattern.file.as_deref() } else { None }
    }

    /// `None` unless its keys are those of an attribute's start. `file` is not looked at.
    pub(crate) fn draw(&self) -> Option<Draw> {
        match self.start {
            None => Some(Draw::Alike(0.0)),
            Some(FieldStart::Alike(number)) => Some(Draw::Alike(number)),
            Some(FieldStart::Pattern(FieldPattern { share, mean, spread, min, max, .. })) => {
                Attribute::Drawn(Distribution { share, mean, spread, min, max }).draw()
            }
        }
    }
}

impl Scenario {
    pub(crate) fn field_key(&self, index: usize) -> Key {
        Key::of("fields").child(&self.fields.keys()[index])
    }

    /// Of all fields together.
    pub(crate) fn field_cells(&self) -> u64 {
        self.fields.values().map(Field::cell_count).fold(0, u64::saturating_add)
    }
}

impl Settable for FieldStart {
    fn child(&self, name: &str) -> Option<&dyn Settable> {
        if let Self::Pattern(pattern) = self { pattern.child(name) } else { None }
    }

    fn child_mut(&mut self, name: &str) -> Option<&mut dyn Settable> {
        if let Self::Pattern(pattern) = self { pattern.child_mut(name) } else { None }
    }
}
