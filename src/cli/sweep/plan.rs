//! The runs of a sweep. Each follows from its number alone, so any machine can take any of them.

use std::{path::PathBuf, str::FromStr};

use anyhow::{Context, Result};
use toml::Value;

use super::{MAX_RUNS, axis::Axis};
use crate::{
    Scenario,
    cli::{
        failure::bad_input,
        flock::{Flock, Start, read_state},
    },
    scenario::{Override, Seed},
};

pub(super) struct Plan {
    /// With the first value of each key, and not yet scaled.
    base: Scenario,
    count: Option<u32>,
    init: Option<PathBuf>,
    pub axes: Vec<Axis>,
    pub seeds: u64,
    pub runs: u64,
}

impl Plan {
    pub fn new(flock: &Flock, axes: Vec<Axis>, seeds: u64) -> Result<Self> {
        check_axes(flock, &axes, seeds).map_err(bad_input)?;
        let runs = axes.iter().fold(seeds, |runs, axis| runs.saturating_mul(axis.values.len() as u64));
        if runs > MAX_RUNS {
            return Err(bad_input(format!("{runs} runs are too many; a sweep has at most {MAX_RUNS}")));
        }
        // A scenario may lack a key until --vary gives it one.
        let mut unscaled = Flock { count: None, init: None, ..flock.clone() };
        unscaled.set.extend(overrides(axes.iter().map(|axis| (axis, &axis.values[0]))));
        Ok(Self { base: unscaled.load()?.scenario, count: flock.count, init: flock.init.clone(), axes, seeds, runs })
    }

    /// The last axis changes fastest, and the seed faster still.
    pub fn values(&self, run: u64) -> impl Iterator<Item = (&Axis, &Value)> {
        let mut period = self.runs;
        self.axes.iter().map(move |axis| {
            period /= axis.values.len() as u64;
            (axis, &axis.values[(run / period) as usize % axis.values.len()])
        })
    }

    /// Replicates count up from the scenario's seed, or add a number to its word.
    pub fn seed(&self, run: u64) -> Seed {
        let varied =
            self.values(run).find(|(axis, _)| axis.is_seed()).and_then(|(_, seed)| seed.clone().try_into().ok());
        let Ok(first) = varied.unwrap_or_else(|| self.base.seed.clone()).to_string().parse();
        match (first, run % self.seeds) {
            (first, 0) => first,
            (Seed::Number(first), replicate) => Seed::Number(first.wrapping_add_unsigned(replicate)),
            (Seed::Word(word), replicate) => Seed::Word(format!("{word}_{replicate}")),
        }
    }

    pub fn scenario(&self, run: u64) -> Result<Scenario> {
        let described = || {
            let values: Vec<_> = self.values(run).map(|(axis, value)| format!("{}={value}", axis.key)).collect();
            format!("with {}", values.join(", "))
        };
        let mut scenario = self.base.with(&overrides(self.values(run))).with_context(described)?;
        scenario.seed = self.seed(run);
        let varied = self.values(run).find(|(axis, _)| axis.is_count()).and_then(|(_, count)| count.as_integer());
        let count = varied.map(|count| count as u32).or(self.count);
        Ok(count.map(|count| scenario.scaled_to(count)).unwrap_or(scenario))
    }

    /// A state file is read for each run, since the velocities that it leaves out come from the seed.
    pub fn start(&self, run: u64) -> Result<Start> {
        let scenario = self.scenario(run)?;
        let state = self.init.as_deref().map(|path| read_state(&scenario, path)).transpose()?;
        Ok(Start { scenario, state })
    }

    pub fn base(&self) -> (&Scenario, Option<u32>) {
        (&self.base, self.count)
    }
}

fn overrides<'a>(values: impl Iterator<Item = (&'a Axis, &'a Value)>) -> Vec<Override> {
    let settings = values.filter(|(axis, _)| !axis.is_count());
    settings.map(|(axis, value)| Override { key: axis.key.clone(), value: value.clone() }).collect()
}

fn check_axes(flock: &Flock, axes: &[Axis], seeds: u64) -> Result<(), String> {
    if flock.init.as_deref().is_some_and(crate::output::is_stream) {
        return Err("a sweep reads --init for each run, so it must be a file".to_owned());
    }
    for (index, axis) in axes.iter().enumerate() {
        let is_species_count = matches!(axis.key.parts(), [table, _, name] if table == "species" && name == "count");
        let overlaps = |other: &Axis| other.key.parts().starts_with(axis.key.parts());
        let rival = match () {
            () if axes[..index].iter().any(overlaps) => "an earlier --vary",
            () if axis.is_count() && flock.count.is_some() => "--count",
            () if (axis.is_count() || is_species_count) && flock.init.is_some() => "--init",
            () if axis.is_seed() && flock.seed.is_some() => "--seed",
            () if axis.is_seed() && seeds > 1 => "--seeds",
            () => continue,
        };
        return Err(format!("--vary {} and {rival} set the same thing; keep one", axis.key));
    }
    Ok(())
}

/// Every `of`th run, so that each shard has its share of the large flocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shard {
    pub number: u64,
    pub of: u64,
}

impl Shard {
    pub fn runs(self, plan: &Plan) -> Vec<u64> {
        (self.number - 1..plan.runs).step_by(self.of as usize).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let shard =
            numbers.map(|(number, of)| Self { number, of }).filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or("expected K/N with K from 1 to N, such as 3/8")
    }
}
