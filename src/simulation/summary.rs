//! One species over a run, which is what a row of a sweep holds.

use std::num::NonZeroU64;

use indexmap::IndexMap;

use super::{
    admission::check_worms_fit,
    census::Censuses,
    ensemble::Ensemble,
    measure::{Evidence, Observed, Sighting, counted},
    shared::from_words,
};
use crate::{
    Error, Gpu, Readback, Scenario, Simulation, State, Warning,
    measures::{Bins, Gauge, LinkDistance, Measured, Moments, Observation, OverTime, Pairs, RunFigures, Tabulated},
    state::Wrap,
    warning::keep_latest,
};

/// Which steps of a run are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampling {
    /// How many steps the run takes, the burn-in included.
    pub steps: u64,
    /// How many pass before measuring starts.
    pub burn_in: u64,
    /// The last step is measured, and each one that is a multiple of this before it.
    pub every: NonZeroU64,
    /// With one, flocks are measured too.
    pub link_distance: Option<LinkDistance>,
    /// Each sample of each species is kept too.
    pub(crate) keeps_series: bool,
    /// With these, each species' pairs are counted.
    pub(crate) bins: Option<Bins>,
}

impl Sampling {
    /// Measures a run of `steps` steps at intervals of `every`, after `burn_in`.
    pub fn new(steps: u64, burn_in: u64, every: NonZeroU64) -> Self {
        Self { steps, burn_in, every, link_distance: None, keeps_series: false, bins: None }
    }

    /// How many steps are measured.
    pub(crate) fn samples(&self) -> u64 {
        self.steps.saturating_sub(self.burn_in).div_ceil(self.every.get())
    }
}

/// Means over the measured steps, and what happened after the burn-in. A mean is over the samples that have a value.
/// If none has, its field is NaN.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named by the sweep's table")]
pub struct Summary {
    pub count: u32,
    pub polarisation: f64,
    pub polarisation_std: f64,
    pub milling: f64,
    pub mean_speed: f64,
    pub mean_neighbours: f64,
    pub nearest_distance: f64,
    /// The most boids that sampled their crowd in one step.
    pub sampled: u32,
    pub worms_eaten: u64,
    pub catches: u64,
    /// The mean of each attribute, by its name.
    pub attribute_means: IndexMap<String, f64>,
    /// Every measure of a sweep's row by its column's name, those above included. `None` is no value.
    pub measures: IndexMap<String, Option<f64>>,
    /// The run's warnings.
    pub warnings: Vec<Warning>,
    pub(crate) series: Series,
    /// For each species, if they were counted.
    pub(crate) pairs: Vec<Pairs>,
}

/// A run's metrics at each measured step, if they were kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Series {
    pub measures: Vec<String>,
    pub steps: Vec<u64>,
    /// By step, then species, then measure. NaN is no value.
    pub values: Vec<f64>,
}

impl Summary {
    /// Takes the steps, and measures the species with this place in the scenario.
    ///
    /// # Errors
    /// If there is no such species or no step after the burn-in, and as [`Simulation::run`].
    pub fn of_run(simulation: &mut Simulation, species: usize, sampling: Sampling) -> Result<Self, Error> {
        check_worms_fit(&simulation.gpu, simulation.scenario(), sampling.steps)?;
        Ok(Self::of_worlds(simulation, &[species], sampling, Simulation::queue)?.swap_remove(0))
    }

    /// As [`Summary::of_run`], for many runs and the species of this name. Small runs that differ only in numbers are
    /// stepped together, which is many times faster. No run's result depends on the others.
    ///
    /// # Errors
    /// As [`Simulation::from_state`] and [`Summary::of_run`].
    pub fn of_runs(
        gpu: &Gpu,
        runs: &[(Scenario, State)],
        species: &str,
        sampling: Sampling,
    ) -> Result<Vec<Self>, Error> {
        Self::of_runs_by(gpu, runs, species, sampling, Simulation::queue)
    }

    /// As `of_runs`, but calls `queue` to submit a number of steps.
    pub(crate) fn of_runs_by<E: From<Error>>(
        gpu: &Gpu,
        runs: &[(Scenario, State)],
        species: &str,
        sampling: Sampling,
        mut queue: impl FnMut(&mut Simulation, u64) -> Result<(), E>,
    ) -> Result<Vec<Self>, E> {
        let mut all = vec![Self::default(); runs.len()];
        for ensemble in Ensemble::group(gpu, runs, sampling.steps)? {
            let place = |&run: &usize| runs[run].0.species.get_index_of(species).unwrap_or(usize::MAX);
            let places: Vec<_> = ensemble.runs.iter().map(place).collect();
            let summaries = Self::of_worlds(&mut ensemble.start(gpu, runs)?, &places, sampling, &mut queue)?;
            ensemble.runs.iter().zip(summaries).for_each(|(&run, summary)| all[run] = summary);
        }
        Ok(all)
    }

    /// `species` has a place for each world.
    fn of_worlds<E: From<Error>>(
        simulation: &mut Simulation,
        species: &[usize],
        Sampling { steps, burn_in, every, link_distance, keeps_series, bins }: Sampling,
        mut queue: impl FnMut(&mut Simulation, u64) -> Result<(), E>,
    ) -> Result<Vec<Self>, E> {
        if species.iter().any(|&species| species >= simulation.scenario().species.len()) || burn_in >= steps {
            let message = "a summary needs a species of the scenario, and a step after the burn-in";
            return Err(Error::State(message.to_owned()).into());
        }
        let end = simulation.step_count().saturating_add(steps);
        queue(simulation, burn_in)?;
        let before = simulation.read(simulation.population.query_headcounts());
        let (scenario, measured) = (simulation.scenario(), Measured::of(simulation.scenario()));
        let [mut gauge, of_series] =
            [Tabulated::Sweep, Tabulated::Run].map(|table| Gauge::new(table, &measured, link_distance));
        gauge.keeps_individuals = bins.is_some();
        let is_wanted = |&(world, own): &(usize, usize)| own == species[world] || keeps_series || bins.is_some();
        let segments = (0..species.len()).flat_map(|world| (0..scenario.species.len()).map(move |own| (world, own)));
        let wanted: Vec<_> = segments.filter(is_wanted).collect();
        let mut all: Vec<_> =
            simulation.scenarios.iter().map(|own| Samples::new(own, &gauge, &of_series, bins)).collect();
        let (mut censuses, mut in_flight) = (Censuses::default(), None::<Readback<Observed>>);
        // Each sample is taken in while the GPU works on the next.
        let mut exchange = |next| -> Result<Vec<Evidence>, Error> {
            let arrived = std::mem::replace(&mut in_flight, next).map(Readback::wait).transpose()?;
            let (seen, evidence) = arrived.unwrap_or_default();
            for (&(world, own), seen) in wanted.iter().zip(&seen) {
                let samples = &mut all[world];
                (own == species[world]).then(|| samples.add(&gauge, seen));
                keeps_series.then(|| samples.series.add(&of_series, seen));
                samples.pairs.get_mut(own).into_iter().for_each(|pairs| pairs.add(&seen.individuals));
                keep_latest(&mut samples.warnings, seen.warnings());
            }
            Ok(evidence)
        };
        while simulation.step_count() < end {
            queue(simulation, (end - simulation.step_count() - 1) % every + 1)?;
            exchange(Some(simulation.observe(&mut censuses, &gauge, wanted.clone()).then_wait(Sighting::observed)))?;
        }
        let (evidence, (headcounts, before)) = (exchange(None)?, before.wait().map_err(Error::from)?);
        let summary = |(world, samples): (usize, Samples)| {
            let scenario = &simulation.scenarios[world];
            let mut warnings = evidence[world].warnings(scenario, &simulation.baselines[world]);
            let mut before = counted(&before[world]);
            if let Some(own) = headcounts.map(|all| all.species[species[world]]) {
                [before.metrics.births, before.metrics.deaths] = [own.births, own.deaths].map(from_words);
            }
            let measures = samples.measures(&gauge, before);
            warnings.extend(samples.warnings);
            Self { series: samples.series, pairs: samples.pairs, ..Self::new(scenario, measures, warnings) }
        };
        Ok(all.into_iter().enumerate().map(summary).collect())
    }

    fn new(scenario: &Scenario, measures: IndexMap<String, Option<f64>>, warnings: Vec<Warning>) -> Self {
        let value = |name: &str| measures[name].unwrap_or(f64::NAN);
        let mean = |name: &str| (name.to_owned(), value(&format!("mean_{name}")));
        Self {
            count: value("boids") as u32,
            polarisation: value("polarisation"),
            polarisation_std: value("polarisation_std"),
            milling: value("milling"),
            mean_speed: value("mean_speed"),
            mean_neighbours: value("mean_neighbours"),
            nearest_distance: value("nearest_distance"),
            sampled: value("sampled") as u32,
            worms_eaten: value("worms_eaten") as u64,
            catches: value("catches") as u64,
            attribute_means: scenario.attribute_names().into_iter().map(mean).collect(),
            measures,
            warnings,
            ..Self::default()
        }
    }
}

impl Series {
    fn add(&mut self, gauge: &Gauge, seen: &Observation) {
        let step = seen.run.map_or(0, |run| run.step);
        self.steps.extend(Some(step).filter(|step| self.steps.last() != Some(step)));
        self.values.extend(gauge.measures.iter().map(|own| own.value(seen).unwrap_or(f64::NAN)));
    }
}

/// Those of one world so far.
struct Samples {
    /// For each measure of the gauge.
    moments: Vec<Moments>,
    series: Series,
    pairs: Vec<Pairs>,
    warnings: Vec<Warning>,
}

impl Samples {
    fn new(scenario: &Scenario, gauge: &Gauge, of_series: &Gauge, bins: Option<Bins>) -> Self {
        let pairs = bins.map(|bins| Pairs::new(bins, Wrap::of(&scenario.world), scenario.dimensions()));
        Self {
            moments: vec![Moments::default(); gauge.measures.len()],
            series: Series {
                measures: of_series.columns().map(|(name, _)| name.to_owned()).collect(),
                ..Series::default()
            },
            pairs: pairs.map_or(Vec::new(), |pairs| vec![pairs; scenario.species.len()]),
            warnings: Vec::new(),
        }
    }

    fn add(&mut self, gauge: &Gauge, seen: &Observation) {
        for (moments, measure) in self.moments.iter_mut().zip(&gauge.measures) {
            measure.value(seen).into_iter().for_each(|value| moments.add(value));
        }
    }

    /// `before` is from the end of the burn-in.
    fn measures(&self, gauge: &Gauge, before: RunFigures) -> IndexMap<String, Option<f64>> {
        let before = Observation { run: Some(before), ..Observation::default() };
        let all = gauge.measures.iter().zip(&self.moments).map(|(measure, moments)| {
            let value = moments.last.map(|last| match measure.over_time {
                OverTime::Mean => moments.mean,
                OverTime::Deviation => moments.deviation(),
                OverTime::Last => last,
                OverTime::Growth => last - measure.value(&before).unwrap_or_default(),
            });
            (measure.name.clone(), value)
        });
        all.collect()
    }
}
