//! What is wrong with a scenario, and where.

use std::fmt;

use super::Key;

/// A scenario that can't be used. It reads as `file, line 3: key: problem`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ScenarioError {
    /// The file, preset or flag that the fault came from.
    pub origin: Option<String>,
    /// Its line there, from 1.
    pub line: Option<usize>,
    /// The key at fault; empty for the scenario as a whole.
    pub key: Key,
    /// For a fault in a rule's code, its line there, from 1.
    pub code_line: Option<usize>,
    /// What is wrong, and what would be right.
    pub problem: String,
}

impl ScenarioError {
    pub(crate) fn new(key: Key, problem: impl Into<String>) -> Self {
        Self { origin: None, line: None, key, code_line: None, problem: problem.into() }
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.origin, self.line) {
            (Some(origin), Some(line)) => write!(formatter, "{origin}, line {line}: ")?,
            (Some(origin), None) => write!(formatter, "{origin}: ")?,
            (None, _) => {}
        }
        match self.code_line {
            Some(line) => write!(formatter, "{}, line {line}: ", self.key)?,
            None if self.key.parts().is_empty() => {}
            None => write!(formatter, "{}: ", self.key)?,
        }
        formatter.write_str(&self.problem)
    }
}

/// Names the one of `known` that `word` is a slip for, or else all of them.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest_word(word, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of {}", known.join(", ")),
    }
}

/// The one of `known` that `word` is a slip for.
pub(super) fn nearest_word<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &&str| strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase());
    known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|nearest| likeness(nearest) >= 0.6)
}
