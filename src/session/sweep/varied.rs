//! One key of a sweep, and the values that it takes.

use std::{collections::HashSet, str::FromStr};

use anyhow::{Context, Result, ensure};
use toml::Value;

use crate::{
    options::OptionNames,
    scenario::{Key, Override, parse_count},
    session::{SessionError, bad_input},
};

pub(super) const MAX_RUNS: u64 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Varied {
    pub(super) key: Key,
    pub(super) values: Vec<Value>,
}

impl Varied {
    /// From a key, and a list as its value.
    pub fn new(Override { key, value }: Override, names: &OptionNames) -> Result<Self, SessionError> {
        let name = format!("{} {key}", names.vary);
        let Value::Array(values) = value else { return Err(bad_input(format!("{name}: expected a list of values"))) };
        Self::checked(key, values, names).map_err(|error| bad_input(format!("{name}: {error}")))
    }

    fn checked(key: Key, values: Vec<Value>, names: &OptionNames) -> Result<Self> {
        ensure!(!values.is_empty(), "expected at least one value");
        let mut seen = HashSet::new();
        if let Some(value) = values.iter().find(|value| !seen.insert(value.to_string())) {
            anyhow::bail!("{value} is there twice; {} repeats a run", names.seeds);
        }
        let axis = Self { key, values };
        if !axis.is_count() {
            return Ok(axis);
        }
        let count =
            |value: &Value| Ok(plainest(axis.number(&value.as_str().map_or(value.to_string(), str::to_owned))?));
        Ok(Self { values: axis.values.iter().map(count).collect::<Result<_>>()?, ..axis })
    }

    /// Whether it stands for the count and not for a key of the scenario.
    pub(super) fn is_count(&self) -> bool {
        self.key.parts() == ["count"]
    }

    pub(super) fn is_seed(&self) -> bool {
        self.key.parts() == ["seed"]
    }

    fn number(&self, text: &str) -> Result<f64> {
        if self.is_count() {
            ensure!(text == "0" || !text.starts_with("00"), "a comma separates values here; write 1000 or 1k");
            return Ok(parse_count(text)?.into());
        }
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.with_context(|| format!("expected a number, found `{text}`"))
    }

    fn range(&self, text: &str) -> Result<Vec<Value>> {
        let numbers = text.split(':').map(|part| self.number(part)).collect::<Result<Vec<_>>>()?;
        let [start, stop, step] = numbers[..] else { anyhow::bail!("a range is start:stop:step, such as 0:300:20") };
        // 0.3 / 0.1 falls just short of 3.
        let strides = ((stop - start) / step + 1e-9).floor();
        ensure!(step != 0.0 && strides >= 0.0, "steps of {step} don't lead from {start} to {stop}");
        ensure!(strides < MAX_RUNS as f64, "a sweep has at most {MAX_RUNS} runs");
        let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let decimals = decimals(start).max(decimals(step));
        let value = |index| Ok(plainest(format!("{:.decimals$}", start + f64::from(index) * step).parse()?));
        (0..=strides as u32).map(value).collect()
    }

    fn list(&self, text: &str) -> Result<Vec<Value>> {
        if self.is_count() {
            return text.split(',').map(|item| Ok(plainest(self.number(item)?))).collect();
        }
        if let Ok(Value::Array(values)) = format!("[{text}]").parse() {
            return Ok(values);
        }
        text.split(',').map(|item| Ok(format!("{}={item}", self.key).parse::<Override>()?.value)).collect()
    }
}

/// As a command line has it.
impl FromStr for Varied {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, values) = text.split_once('=').context("expected KEY=start:stop:step or KEY=a,b,c")?;
        let axis = Self { key: key.parse()?, values: Vec::new() };
        let is_range = values.split_once(':').is_some_and(|(start, _)| axis.number(start).is_ok());
        let values = if is_range { axis.range(values)? } else { axis.list(values)? };
        Self::checked(axis.key, values, &OptionNames::FLAGS)
    }
}

fn plainest(number: f64) -> Value {
    if number as i64 as f64 == number { Value::Integer(number as i64) } else { Value::Float(number) }
}

#[test]
fn any_text_gives_distinct_values_or_a_fault() {
    use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};
    let word =
        prop::sample::select(vec!["0", "1", "-3", "0.25", "2k", "1e308", "1e-320", "nan", "é", "[1,2]", "'", ""]);
    let key = prop::sample::select(vec!["dt", "count", "seed", "a.'b c'"]);
    let parts = (key, prop::collection::vec(word, 1..5), prop::sample::select(vec![":", ","]));
    let (mut runner, mut taken) = (TestRunner::deterministic(), 0);
    for _ in 0..2000 {
        let (key, words, mark) = parts.new_tree(&mut runner).expect("it filters nothing").current();
        let Ok(Varied { values, .. }) = format!("{key}={}", words.join(mark)).parse::<Varied>() else { continue };
        let distinct: HashSet<_> = values.iter().map(Value::to_string).collect();
        assert!(!values.is_empty() && distinct.len() == values.len(), "{key}: {words:?}");
        assert!(key != "count" || values.iter().all(|count| count.as_integer().is_some_and(|count| count >= 0)));
        taken += 1;
    }
    assert!((200..1800).contains(&taken), "{taken} were taken");
}
