//! The runs of a sweep. Each follows from its number alone, so any machine can take any of them.

use indexmap::IndexSet;
use toml::Value;

use super::varied::{MAX_RUNS, Varied};
use crate::{
    Scenario, State, Warning,
    measures::Measured,
    options::OptionNames,
    output::is_stream,
    scenario::{Folder, Override, Seed},
    session::{Result, StartOptions, StartingPoint, bad_input, open::Loaded},
};

pub(super) struct SweepRuns {
    pub options: StartOptions,
    /// With the first value of each key, and not yet scaled.
    pub base: StartingPoint,
    /// Without the varied values, if the scenario is whole without them.
    unvaried: Scenario,
    /// What a count scales: likewise, without the changes too.
    unset: Scenario,
    pub axes: Vec<Varied>,
    pub seeds: u64,
    pub total: u64,
    /// What any of the runs has.
    pub measured: Measured,
}

impl SweepRuns {
    pub fn new(options: &StartOptions, axes: Vec<Varied>, seeds: u64) -> Result<Self> {
        check_axes(options, &axes, seeds).map_err(bad_input)?;
        let runs = axes.iter().fold(seeds, |runs, axis| runs.saturating_mul(axis.values.len() as u64));
        if runs > MAX_RUNS {
            return Err(bad_input(format!("{runs} runs are too many; a sweep has at most {MAX_RUNS}")));
        }
        let loaded = options.load(None)?;
        let (base, unvaried, unset) = if matches!(loaded, Loaded::Checkpoint(..)) {
            let base = options.start_from(loaded)?;
            let unvaried = base.scenario.clone();
            (base, unvaried.clone(), unvaried)
        } else {
            // A scenario may lack a key until a varied value gives it one.
            let mut unscaled = StartOptions { count: None, init: None, ..options.clone() };
            let unvaried = unscaled.start_from(loaded.clone());
            let unset = StartOptions { set: Vec::new(), ..unscaled.clone() }.start_from(loaded.clone());
            unscaled.set.extend(overrides(axes.iter().map(|axis| (axis, &axis.values[0]))));
            let base = unscaled.start_from(loaded)?;
            let unvaried = unvaried.map_or_else(|_| base.scenario.clone(), |start| start.scenario);
            let unset = unset.map_or_else(|_| unvaried.clone(), |start| start.scenario);
            (base, unvaried, unset)
        };
        base.scenario.check_unkeyed(&overrides(axes.iter().map(|axis| (axis, &axis.values[0]))))?;
        let mut plan = Self {
            options: options.clone(),
            base,
            unvaried,
            unset,
            axes,
            seeds,
            total: runs,
            measured: Measured::default(),
        };
        plan.check_count()?;
        // A varied number can't bring attributes, files or a dimension that the first run lacks.
        let is_number = |value: &Value| value.is_integer() || value.is_float();
        let may_add = !plan.axes.iter().flat_map(|axis| &axis.values).all(is_number);
        let mut files = IndexSet::<_>::from_iter(plan.base.files.clone());
        for run in (0..if may_add { runs } else { 1 }).step_by(seeds as usize) {
            let mut folder = options.folder();
            let scenario = plan.scenario_in(run, &mut folder)?;
            plan.measured.take_in(&scenario);
            files.extend(folder.opened());
        }
        plan.base.files = files.into_iter().collect();
        Ok(plan)
    }

    /// The last axis changes fastest, and the seed faster still.
    pub fn values(&self, run: u64) -> impl Iterator<Item = (&Varied, &Value)> {
        let mut period = self.total;
        self.axes.iter().map(move |axis| {
            period /= axis.values.len() as u64;
            (axis, &axis.values[(run / period) as usize % axis.values.len()])
        })
    }

    pub fn seed(&self, run: u64) -> Seed {
        let varied =
            self.values(run).find(|(axis, _)| axis.is_seed()).and_then(|(_, seed)| seed.clone().try_into().ok());
        varied.unwrap_or_else(|| self.base.scenario.seed.clone()).replicate(run % self.seeds)
    }

    /// The start of a run's row: its number, its values and its seed.
    pub fn labels(&self, run: u64) -> impl Iterator<Item = Value> {
        let values = self.values(run).filter(|(axis, _)| !axis.is_seed()).map(|(_, value)| value.clone());
        let seed = match self.seed(run) {
            Seed::Number(number) => number.into(),
            Seed::Word(word) => word.into(),
        };
        [Value::Integer(run as i64)].into_iter().chain(values).chain([seed])
    }

    /// The run's values, as `key=value, …`.
    pub fn describe(&self, run: u64) -> String {
        self.values(run).map(|(axis, value)| format!("{}={value}", axis.key)).collect::<Vec<_>>().join(", ")
    }

    /// The values of the changes and the axes go in after a count has scaled the rest, so each is what its row says.
    pub fn scenario(&self, run: u64) -> Result<Scenario> {
        self.scenario_in(run, &mut self.options.folder())
    }

    fn scenario_in(&self, run: u64, folder: &mut Folder) -> Result<Scenario> {
        let varied = self.values(run).find(|(axis, _)| axis.is_count()).and_then(|(_, count)| count.as_integer());
        let changes = overrides(self.values(run));
        let scenario = match varied.map(|count| count as u32).or(self.options.count) {
            Some(count) => self.unset.scaled_to(count).with_in(&[self.options.set.clone(), changes].concat(), folder),
            None => self.unvaried.with_in(&changes, folder),
        };
        let mut scenario = scenario.map_err(|mut error| {
            let within = error.origin.map_or(String::new(), |origin| format!(": {origin}"));
            error.origin = Some(format!("with {}{within}", self.describe(run)));
            error
        })?;
        scenario.seed = self.seed(run);
        self.base.resumed.iter().try_for_each(|resumed| resumed.check_population(&scenario))?;
        Ok(scenario)
    }

    /// A state file is read for each run, since the velocities that it leaves out come from the seed.
    pub fn start(&self, run: u64) -> Result<StartingPoint> {
        let scenario = self.scenario(run)?;
        if self.base.resumed.is_some() {
            return Ok(StartingPoint { scenario, ..self.base.clone() });
        }
        self.options.initialise(scenario)
    }

    /// The starts of as many of `runs` as have at most `most_boids` together, and at least of the first.
    pub fn starts(&self, runs: &[u64], most_boids: u64) -> Result<Vec<(Scenario, State)>> {
        let (mut starts, mut boids) = (Vec::new(), 0);
        for &run in runs {
            let start = match self.start(run) {
                // The error comes again when this run is the first.
                Err(_) if !starts.is_empty() => break,
                start => start?,
            };
            boids += start.counted_scenario().total_count();
            if boids > most_boids && !starts.is_empty() {
                break;
            }
            let state = start.state.unwrap_or_else(|| State::start(&start.scenario));
            starts.push((start.scenario, state));
        }
        Ok(starts)
    }

    pub fn is_scaled(&self) -> bool {
        self.options.count.is_some() || self.axes.iter().any(Varied::is_count)
    }

    /// About the call itself. `first` is the start of run 0.
    pub fn warnings(&self, first: &StartingPoint) -> Result<Vec<Warning>> {
        let mut warnings = self.base.warnings.clone();
        // The first values came in as changes.
        warnings.retain(|warning| {
            self.axes.iter().all(|axis| warning.subject != format!("{} {}", self.options.names.set, axis.key))
        });
        for scenario in [first.counted_scenario(), self.scenario(self.total - self.seeds)?] {
            warnings.extend(self.options.unmet_changes(&self.unvaried, &scenario, !self.axes.is_empty()));
            warnings.extend(self.base.resumed.iter().flat_map(|resumed| resumed.kept_attributes(&scenario)));
        }
        Ok(warnings)
    }

    /// A count is that of the largest species, so nothing else may set that.
    fn check_count(&self) -> Result<()> {
        let (largest, names) =
            (self.unset.species_key(self.unset.largest_species()).child("count"), self.options.names);
        let varied = self.axes.iter().filter(|_| self.is_scaled()).map(|axis| (names.vary, &axis.key));
        let set =
            self.options.set.iter().filter(|_| self.axes.iter().any(Varied::is_count)).map(|own| (names.set, &own.key));
        match varied.chain(set).find(|(_, key)| largest.parts().starts_with(key.parts())) {
            Some((option, key)) => Err(bad_input(format!("{option} {key} and the count both set {largest}; keep one"))),
            None => Ok(()),
        }
    }
}

fn overrides<'a>(values: impl Iterator<Item = (&'a Varied, &'a Value)>) -> Vec<Override> {
    let settings = values.filter(|(axis, _)| !axis.is_count());
    settings.map(|(axis, value)| Override { key: axis.key.clone(), value: value.clone() }).collect()
}

fn check_axes(options: &StartOptions, axes: &[Varied], seeds: u64) -> Result<(), String> {
    let OptionNames { vary, count, init, seed, .. } = *options.names;
    if options.init.as_ref().is_some_and(|file| is_stream(file.path())) {
        return Err(format!("a sweep reads {init} for each run, so it must be a file"));
    }
    for (index, axis) in axes.iter().enumerate() {
        let is_species_count = match axis.key.parts() {
            [table, _, name] => table == "species" && name == "count",
            [table] | [table, _] => table == "species",
            _ => false,
        };
        let overlaps = |other: &Varied| other.key.parts().starts_with(axis.key.parts());
        let rival = match () {
            () if axes[..index].iter().any(overlaps) => &format!("an earlier {vary}"),
            () if axis.is_count() && options.count.is_some() => count,
            () if (axis.is_count() || is_species_count) && options.init.is_some() => init,
            () if axis.is_seed() && options.seed.is_some() => seed,
            () if axis.is_seed() && seeds > 1 => options.names.seeds,
            () => continue,
        };
        return Err(format!("{vary} {} and {rival} set the same thing; keep one", axis.key));
    }
    Ok(())
}
