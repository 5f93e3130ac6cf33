//! The settings that have been changed during a run, each with the steps at which it was.

use std::{fmt, sync::Arc};

use indexmap::IndexMap;
use toml::Value;

use crate::{
    Scenario,
    scenario::{Difference, Key, as_number},
};

/// The most changes that are kept of one setting.
const MOST_CHANGES: usize = 10_000;
/// Changes to a setting that are no more steps apart than this are one drag.
const LONGEST_PAUSE: u64 = 45;
const LONGEST_TEXT: usize = 60;

#[derive(Debug, Default)]
pub(crate) struct Adjustments(IndexMap<Key, Course>);

/// The values of one setting. The first is the one that it began with, and each other holds for the steps after its own.
#[derive(Clone, Debug)]
pub(crate) struct Course(Arc<Vec<(u64, Level)>>);

/// A setting's value, as a cell of a table.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Level {
    Number(f64),
    Text(String),
}

/// A change, or a drag's changes, of the settings that went together.
pub(crate) struct Mark<'a> {
    pub steps: [u64; 2],
    pub settings: Vec<(&'a Key, &'a Level)>,
}

impl Adjustments {
    /// A change of look moves no curve, so it is left out. So are the settings that the timeline moves.
    pub fn note(&mut self, before: &Scenario, after: &Scenario, step: u64) {
        let counts = [before, after].map(|own| Some(Value::Integer(own.obstacles.len() as i64)));
        let mut differences = after.differences_since(before);
        differences.retain(|Difference { key, .. }| {
            key.parts() != ["obstacles"] && key.parts().iter().all(|part| part != "look") && !after.is_keyed(key)
        });
        let [before, after] = counts;
        differences.extend((before != after).then(|| Difference { key: Key::of("obstacles"), before, after }));
        for Difference { key, before, after } in differences {
            let course = self.0.entry(key).or_insert_with(|| Course(Arc::new(vec![(0, Level::of(before))])));
            let levels = Arc::make_mut(&mut course.0);
            if levels.len() > 1 {
                levels.pop_if(|(last, _)| *last == step);
            }
            levels.drain(..levels.len().saturating_sub(MOST_CHANGES));
            levels.push((step, Level::of(after)));
        }
    }

    pub fn courses(&self) -> impl Iterator<Item = (&Key, &Course)> {
        self.0.iter()
    }

    /// In the order of their ends.
    pub fn marks(&self) -> Vec<Mark<'_>> {
        let mut marks = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (key, Course(levels)) in &self.0 {
            let is_one_drag = |(step, level): &(u64, Level), (next, _): &(u64, Level)| {
                matches!(level, Level::Number(_)) && next - step <= LONGEST_PAUSE
            };
            for drag in levels[1..].chunk_by(is_one_drag) {
                let ((first, _), (last, level)) = (&drag[0], &drag[drag.len() - 1]);
                marks.entry([*last, *first]).or_default().push((key, level));
            }
        }
        marks.into_iter().map(|([last, first], settings)| Mark { steps: [first, last], settings }).collect()
    }
}

impl Course {
    /// The value with which this step was taken.
    pub fn at(&self, step: u64) -> &Level {
        &self.0[self.0[1..].partition_point(|&(changed, _)| changed < step)].1
    }

    /// That of its latest change.
    pub fn last(&self) -> &(u64, Level) {
        &self.0[self.0.len() - 1]
    }
}

impl Level {
    /// A user's text is kept in its quotes, so that no spreadsheet takes it for a formula.
    fn of(value: Option<Value>) -> Self {
        let text = |text: &str| Self::Text(text.to_owned());
        match value {
            None => text("off"),
            Some(Value::Table(_)) => text("on"),
            Some(Value::Array(items)) if items.iter().all(Value::is_table) => Self::Number(items.len() as f64),
            Some(value) => match (as_number(&value), value.to_string()) {
                (Some(number), _) => Self::Number(number),
                (_, written) if written.len() <= LONGEST_TEXT && !written.contains('\n') => Self::Text(written),
                (_, written) => text(&format!("version {:08x}", crc32fast::hash(written.as_bytes()))),
            },
        }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(output),
            Self::Text(text) => text.fmt(output),
        }
    }
}
