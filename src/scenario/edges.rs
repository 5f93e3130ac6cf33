//! The kinds of edge, for a whole world or for each of its axes.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

/// What happens to a boid that reaches the world's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Fields!)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edges {
    /// It comes in at the far side, and sees across the seam.
    #[default]
    Wrap,
    /// It is mirrored.
    Bounce,
    /// It flies on.
    Open,
    /// It differs from axis to axis: see [`World::edges_along`](super::World::edges_along).
    #[serde(skip)]
    Mixed,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum WrittenEdges {
    All(Edges),
    Each(Vec<Edges>),
}

impl Default for WrittenEdges {
    fn default() -> Self {
        Self::All(Edges::default())
    }
}

impl WrittenEdges {
    /// As the two fields of a world. A list of one kind is that kind.
    pub fn split(self) -> (Edges, Vec<Edges>) {
        match self {
            Self::All(kind) => (kind, Vec::new()),
            Self::Each(kinds) => match kinds[..] {
                [first, ..] if kinds.iter().all(|&kind| kind == first) => (first, Vec::new()),
                _ => (Edges::Mixed, kinds),
            },
        }
    }
}
