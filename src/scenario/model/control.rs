//! The controls that a scenario features.

use indexmap::IndexMap;

use crate::scenario::{apply, table};

/// A slider over some keys, or a choice between sets of values.
#[apply(table!)]
pub struct Control {
    /// The name beside the control.
    pub label: String,
    /// The dotted keys that a slider sets, all to one value. Keys of text get a box to type in, and need no range.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
    /// The slider's lowest and highest value.
    pub range: Option<[f64; 2]>,
    /// Alternatives to pick from, in place of a slider.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}

/// One alternative of a [`Control`].
#[apply(table!)]
pub struct Choice {
    /// The name on its button.
    pub label: String,
    /// The values that it sets, by dotted key.
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    pub set: IndexMap<String, toml::Value>,
}
