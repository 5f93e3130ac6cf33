//! A lesson that the viewer leads its user through.

use indexmap::IndexMap;

use crate::scenario::{apply, table};

/// One step of a lesson.
#[apply(table!)]
#[derive(Default)]
pub struct LessonStep {
    /// What the pupil reads.
    pub text: String,
    /// The values that it sets when the pupil comes to it, by dotted key.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, serde_json::Value>")]
    pub set: IndexMap<String, toml::Value>,
    /// The label of a slider, a tool or a plot to point at, or "Experiment".
    pub point: Option<String>,
}
