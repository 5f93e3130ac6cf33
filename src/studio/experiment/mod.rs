//! A sweep of one slider, which runs beside the flock a few steps in each frame.
//!
//! Each run starts afresh from its seed, and is measured over the second half of its steps.

mod batch;

use std::{collections::VecDeque, io};

use super::{
    check_can_run,
    document::{Document, Edit, featured::keys_of},
    player::{
        quantities::{Series, quantities},
        readings::{Roster, Sample},
    },
};
use crate::{
    Error, Gpu, Scenario, State,
    digits::significant,
    scenario::{Control, Key, Override, ScenarioError, Setting, ValueKind},
    simulation::{can_share, ensemble_boids},
};
use batch::Batch;

/// How many values are spread over the range.
const VALUES: u32 = 13;
const MOST_FIRST_BOIDS: u32 = 2000;
const LEAST_FIRST_STEPS: u64 = 600;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Design {
    /// With the range to sweep.
    pub slider: Control,
    pub seeds: u32,
    pub steps: u64,
    /// The flock's size in each run.
    pub boids: u32,
}

impl Design {
    /// One that is quick, and as long as the scenario takes to settle.
    pub fn new(slider: Control, scenario: &Scenario) -> Self {
        let steps = LEAST_FIRST_STEPS.max(2 * u64::from(scenario.warm_up));
        Self { slider, seeds: 3, steps, boids: scenario.flock_size().min(MOST_FIRST_BOIDS) }
    }

    fn values(&self, keys: &[Key]) -> Vec<f64> {
        let is_whole =
            |key| matches!(Setting::find(key).map(|own| &own.kind), Some(ValueKind::Number(own)) if own.whole);
        let [low, high] = self.slider.range.unwrap_or_default();
        let value = |place| significant(6, low + (high - low) * f64::from(place) / f64::from(VALUES - 1));
        let rounded = |value: f64| if keys.iter().any(is_whole) { value.round() } else { value };
        let mut values: Vec<_> = (0..VALUES).map(value).map(rounded).collect();
        values.dedup();
        values
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub value: f64,
    /// Which of the seeds it has, from 0.
    pub replicate: u32,
    /// For each curve, the sum of its samples and their number.
    sums: Vec<(f64, u32)>,
}

impl Run {
    /// The mean so far of the curve at this place. Of a total, such as the catches, it is the latest value.
    pub fn result(&self, curve: usize) -> Option<f64> {
        self.sums.get(curve).filter(|(_, count)| *count > 0).map(|&(sum, count)| sum / f64::from(count))
    }

    fn take_in(&mut self, curves: &[Series], sample: &Sample) {
        for (curve, (sum, count)) in curves.iter().zip(&mut self.sums) {
            match curve.value(sample) {
                Some(total) if curve.is_total() => (*sum, *count) = (total, 1),
                Some(value) if value.is_finite() => (*sum, *count) = (*sum + value, *count + 1),
                _ => {}
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Experiment {
    pub design: Design,
    /// What each run is measured by.
    pub curves: Vec<Series>,
    /// All values with the first seed, and then with the next.
    pub runs: Vec<Run>,
    /// At the size of its runs.
    pub base: Document,
    keys: Vec<Key>,
    /// The runs that have not begun.
    waiting: VecDeque<usize>,
    batch: Option<Batch>,
}

impl Experiment {
    pub fn new(design: Design, mut base: Document) -> Result<Self, Error> {
        if design.boids != base.scenario.flock_size() {
            base = base.edited(Edit::FlockSize(design.boids), 0)?;
        }
        let keys: Vec<_> = keys_of(&design.slider).filter(|key| base.scenario.find(key).is_some()).collect();
        let changes = keys.iter().map(|key| Override { key: key.clone(), value: 0.into() });
        base.scenario.check_unkeyed(&changes.collect::<Vec<_>>())?;
        let mut curves: Vec<_> = quantities(&base.scenario).into_iter().flat_map(|quantity| quantity.curves).collect();
        curves.retain(|curve| !curve.needs_picture());
        let (values, sums) = (design.values(&keys), &vec![(0.0, 0); curves.len()]);
        let runs_of = |replicate| values.iter().map(move |&value| Run { value, replicate, sums: sums.clone() });
        let runs: Vec<_> = (0..design.seeds).flat_map(runs_of).collect();
        let experiment = Self { waiting: (0..runs.len()).collect(), design, curves, runs, base, keys, batch: None };
        (0..values.len()).try_for_each(|run| experiment.document_of(run).map(drop))?;
        Ok(experiment)
    }

    /// Its seeds are those of `murmur sweep`.
    pub fn document_of(&self, run: usize) -> Result<Document, ScenarioError> {
        let Run { value, replicate, .. } = self.runs[run];
        let changes = self.keys.iter().map(|key| (key.clone(), Some(value.into()))).collect();
        let seed = self.base.scenario.seed.replicate(replicate.into());
        self.base.clone().edited(Edit::Set(changes), 0)?.edited(Edit::Seed(seed), 0)
    }

    /// From 0 to 1, until it has ended.
    pub fn progress(&self) -> Option<f32> {
        let under_way = self.batch.as_ref().map(|batch| batch.runs().len() as f32 * (1.0 - batch.progress()));
        let left = self.waiting.len() as f32 + under_way.unwrap_or(0.0);
        (self.batch.is_some() || !self.waiting.is_empty()).then(|| 1.0 - left / self.runs.len() as f32)
    }

    /// Runs that were under way lose their results, which would be from too few samples.
    pub fn stop(&mut self) {
        self.waiting.clear();
        for &run in self.batch.take().iter().flat_map(Batch::runs) {
            self.runs[run].sums.clear();
        }
    }

    /// Does a frame's share of the work. A failure stops it.
    pub fn advance(&mut self, gpu: &Gpu) -> Result<(), Error> {
        self.try_advance(gpu).inspect_err(|_| self.stop())
    }

    fn try_advance(&mut self, gpu: &Gpu) -> Result<(), Error> {
        let Some(batch) = &mut self.batch else { return self.begin_batch(gpu) };
        let roster = Roster::of(&self.base.scenario);
        for worlds in batch.advance(gpu)? {
            for (&run, (metrics, counted)) in batch.runs().iter().zip(worlds) {
                let counts = [counted.step, counted.worms_eaten, counted.catches];
                self.runs[run].take_in(&self.curves, &Sample::new(&roster, &metrics, Vec::new(), counts));
            }
        }
        self.batch.take_if(|batch| batch.is_done());
        Ok(())
    }

    fn begin_batch(&mut self, gpu: &Gpu) -> Result<(), Error> {
        let (mut starts, mut boids) = (Vec::new(), 0);
        for &run in &self.waiting {
            let scenario = self.document_of(run)?.scenario;
            check_can_run(gpu, &scenario)?;
            boids += scenario.total_count();
            if !starts.is_empty() && (boids > ensemble_boids(gpu) || !can_share(&scenario)) {
                break;
            }
            let state = State::start(&scenario);
            starts.push((scenario, state));
        }
        self.batch = Batch::new(gpu, starts, self.waiting.make_contiguous(), self.design.steps)?;
        self.waiting.retain(|run| self.batch.iter().all(|batch| !batch.runs().contains(run)));
        Ok(())
    }

    /// A row for each run that has ended.
    pub fn write_csv(&self, output: impl io::Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(output);
        let (keys, curves) = (self.keys.iter().map(Key::to_string), self.curves.iter().map(|own| own.column.clone()));
        table.write_record(keys.chain(["replicate".to_owned()]).chain(curves))?;
        let under_way = self.batch.as_ref().map_or(&[][..], Batch::runs);
        let has_ended =
            |(index, run): &(usize, &Run)| !under_way.contains(index) && run.sums.iter().any(|&(_, count)| count > 0);
        for (_, run) in self.runs.iter().enumerate().filter(has_ended) {
            let cell = |curve| run.result(curve).map_or(String::new(), |mean| (mean as f32).to_string());
            let labels = self.keys.iter().map(|_| run.value.to_string()).chain([run.replicate.to_string()]);
            table.write_record(labels.chain((0..self.curves.len()).map(cell)))?;
        }
        table.flush()
    }
}
