//! What is wrong with a state file or a checkpoint, and where.

/// A state file that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}{}: {problem}", line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct StateError {
    /// The file.
    pub origin: String,
    /// The line there, from 1.
    pub line: Option<u64>,
    /// What is wrong, and what would be right.
    pub problem: String,
}
