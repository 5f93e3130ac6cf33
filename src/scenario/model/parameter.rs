//! What a scenario hands to rules of one's own, by name.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::scenario::Settable;

/// A number, a list of numbers, or a list of such lists that are all as long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Parameter {
    /// An `f32` in the code.
    Number(f64),
    /// An `array` there.
    List(Vec<Parameter>),
}

impl Parameter {
    /// The lengths of its lists, from the outermost in.
    pub fn shape(&self) -> Vec<usize> {
        let Self::List(items) = self else { return Vec::new() };
        [vec![items.len()], items.first().map(Self::shape).unwrap_or_default()].concat()
    }

    /// All of them, row by row.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(number) => vec![*number],
            Self::List(items) => items.iter().flat_map(Self::numbers).collect(),
        }
    }
}

impl JsonSchema for Parameter {
    fn schema_name() -> Cow<'static, str> {
        "numbers".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "array"], "format": "numbers" })
    }
}

impl Settable for Parameter {
    fn child(&self, index: &str) -> Option<&dyn Settable> {
        if let Self::List(items) = self { items.child(index) } else { None }
    }

    fn child_mut(&mut self, index: &str) -> Option<&mut dyn Settable> {
        if let Self::List(items) = self { items.child_mut(index) } else { None }
    }
}
