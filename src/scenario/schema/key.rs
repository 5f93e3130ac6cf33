//! Dotted paths into a scenario's TOML, and what is made of one: a change to its setting, and an error about it.

use std::{fmt, str::FromStr};

use toml::Value;

/// A dotted key such as `species.boid.vision.radius`. A number indexes a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(Vec<String>);

impl Key {
    /// The key of `part` within this one.
    #[must_use]
    pub(crate) fn child(&self, part: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([part.to_string()]).collect())
    }

    /// The names between the dots.
    pub fn parts(&self) -> &[String] {
        &self.0
    }

    /// The key of the table or list that holds this one.
    #[must_use]
    pub(crate) fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    /// A key from a literal, in which no part needs quotes.
    pub(crate) fn of(dotted: &str) -> Self {
        Self(dotted.split('.').map(str::to_owned).collect())
    }

    /// Whether either is the other, or a part of it.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own == other)
    }

    /// What it becomes when an earlier item leaves a list that it leads through, if it does.
    pub(crate) fn after_removal_of(&self, removed: &Self) -> Option<Self> {
        let (last, list) = removed.0.split_last()?;
        let index = self.0.strip_prefix(list)?.first()?.parse::<usize>().ok()?;
        let mut moved = self.clone();
        (index > last.parse().ok()?).then(|| moved.0[list.len()] = (index - 1).to_string())?;
        Some(moved)
    }

    /// What it becomes when the table at `old`, which it may lead through, gets the key `new`.
    pub(crate) fn after_move(&self, old: &Self, new: &Self) -> Option<Self> {
        Some(Self([&new.0, self.0.strip_prefix(&old.0[..])?].concat()))
    }

    pub(crate) fn get<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(root, |value, part| match value {
            Value::Array(items) => items.get(part.parse::<usize>().ok()?),
            _ => value.get(part),
        })
    }

    /// Takes this key out of `root`, if it is there.
    pub(crate) fn remove(&self, root: &mut Value) {
        let Some((last, parents)) = self.0.split_last() else { return };
        let parent = parents.iter().try_fold(root, |value, part| match value {
            Value::Array(items) => items.get_mut(part.parse::<usize>().ok()?),
            _ => value.get_mut(part),
        });
        match (parent, last.parse::<usize>()) {
            (Some(Value::Table(table)), _) => drop(table.remove(last)),
            (Some(Value::Array(items)), Ok(index)) if index < items.len() => drop(items.remove(index)),
            _ => {}
        }
    }

    /// Sets this key in `root`, making the tables on the way.
    pub(crate) fn set(&self, root: &mut Value, new: Value) -> Result<(), ScenarioError> {
        let mut value = root;
        for part in &self.0 {
            let child = match value {
                Value::Table(table) => Some(table.entry(part).or_insert_with(|| toml::Table::new().into())),
                Value::Array(items) => part.parse().ok().and_then(|index: usize| items.get_mut(index)),
                _ => None,
            };
            value =
                child.ok_or_else(|| ScenarioError::new(self.clone(), format!("there is no `{part}` to set here")))?;
        }
        *value = new;
        Ok(())
    }
}

impl FromStr for Key {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let parts = toml_edit::Key::parse(text.trim()).map_err(|_| {
            ScenarioError::new(Self::default(), format!("`{text}` is not a dotted key such as species.boid.count"))
        })?;
        Ok(Self(parts.iter().map(|part| part.get().to_owned()).collect()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(|part| toml_edit::Key::new(part).to_string()).collect();
        formatter.write_str(&parts.join("."))
    }
}

/// One setting to change, written `dotted.key=TOML-value`. A bare word is a string.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub(crate) key: Key,
    pub(crate) value: Value,
}

impl FromStr for Override {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let (key, value) = text
            .split_once('=')
            .ok_or_else(|| ScenarioError::new(Key::default(), "expected key=value, such as species.boid.count=500"))?;
        let value = value.trim();
        Ok(Self { key: key.parse()?, value: value.parse().unwrap_or_else(|_| value.into()) })
    }
}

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
