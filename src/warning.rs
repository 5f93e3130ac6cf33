//! Warnings about a result: what was ignored, made up or moved on the way to it.

use std::fmt;

/// Something that a user should know, though the work goes on. It reads as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What sort of warning it is.
    pub kind: WarningKind,
    /// The key, flag or file that it is about.
    pub subject: String,
    /// What happened, and what would mend it.
    pub message: String,
}

/// The sorts of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// Some input has no effect.
    Ignored,
    /// Something that the input lacks was supplied.
    MadeUp,
    /// Something is not where, or what, it was said to be.
    Changed,
    /// Float32 is too coarse for the boids' steps.
    Rounding,
    /// Speeds grow without bound.
    Runaway,
    /// Crowds were sampled, so results are estimates.
    Sampled,
    /// An output is not quite what its name promises.
    Output,
    /// A rule of one's own returned NaN or an infinity, which was left out.
    NotFinite,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, subject: impl ToString, message: impl Into<String>) -> Self {
        Self { kind, subject: subject.to_string(), message: message.into() }
    }

    /// Whether both are the same warning, perhaps with other figures.
    pub fn repeats(&self, other: &Self) -> bool {
        self.kind == other.kind && self.subject == other.subject
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.subject, self.message)
    }
}

/// Adds warnings to a list, each in place of any that it repeats.
pub(crate) fn keep_latest(warnings: &mut Vec<Warning>, more: impl IntoIterator<Item = Warning>) {
    for warning in more {
        match warnings.iter_mut().find(|earlier| earlier.repeats(&warning)) {
            Some(earlier) => *earlier = warning,
            None => warnings.push(warning),
        }
    }
}
