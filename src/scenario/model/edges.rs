//! The kinds of edge, for a whole world or for each of its axes.

use serde::{Deserialize, Serialize};

use crate::scenario::{Settable, apply, choice};

/// What happens to a boid that reaches the world's edge.
#[apply(choice!)]
#[derive(Default)]
pub enum Edges {
    /// It comes in at the far side, and sees across the seam.
    #[default]
    Wrap,
    /// It is mirrored.
    Bounce,
    /// It flies on.
    Open,
    /// It leaves the run.
    Exit,
}

/// The kind of edges along each axis. One kind converts into it, and several collect into it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "WrittenEdges", into = "WrittenEdges")]
pub struct AxisEdges(Vec<Edges>);

impl AxisEdges {
    pub(super) fn along(&self, axis: usize) -> Edges {
        if let [all] = self.0[..] { all } else { self.0.get(axis).copied().unwrap_or(Edges::Open) }
    }
}

impl Default for AxisEdges {
    fn default() -> Self {
        Edges::default().into()
    }
}

impl From<Edges> for AxisEdges {
    fn from(all: Edges) -> Self {
        Self(vec![all])
    }
}

/// A list of one kind is that kind, in a world of any dimensions.
impl FromIterator<Edges> for AxisEdges {
    fn from_iter<T: IntoIterator<Item = Edges>>(kinds: T) -> Self {
        let kinds = Vec::from_iter(kinds);
        match kinds[..] {
            [first, ..] if kinds.iter().all(|&kind| kind == first) => first.into(),
            _ => Self(kinds),
        }
    }
}

impl Settable for AxisEdges {}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum WrittenEdges {
    All(Edges),
    Each(Vec<Edges>),
}

impl From<WrittenEdges> for AxisEdges {
    fn from(written: WrittenEdges) -> Self {
        match written {
            WrittenEdges::All(all) => all.into(),
            WrittenEdges::Each(kinds) => Self::from_iter(kinds),
        }
    }
}

impl From<AxisEdges> for WrittenEdges {
    fn from(AxisEdges(kinds): AxisEdges) -> Self {
        if let [all] = kinds[..] { Self::All(all) } else { Self::Each(kinds) }
    }
}
