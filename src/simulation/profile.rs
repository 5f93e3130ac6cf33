//! Where a step's time goes, and how much work it does.

use std::time::Duration;

use indexmap::IndexMap;

use super::{Error, Simulation, submit::PassTimer};
use crate::gpu::Query;

/// The costs of a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// Each kind of pass, in order.
    pub passes: Vec<PassTime>,
    /// How many boids the searches looked at. For a large search by radius it is estimated from every so many boids.
    pub candidates: u64,
    /// How many neighbours they found.
    pub neighbours: u64,
}

/// One kind of pass in a [`Profile`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// What it is called, such as `flock`.
    pub name: &'static str,
    /// How often it was dispatched.
    pub dispatches: u32,
    /// Their time together, if the adapter has timestamps.
    pub time: Option<Duration>,
}

impl Simulation {
    /// Takes two steps: one with a timer on each pass, and one that counts candidates.
    ///
    /// # Errors
    /// As [`Simulation::run`].
    pub fn profile(&mut self) -> Result<Profile, Error> {
        let passes = self.time_passes()?;
        self.submitter.tallies_all = true;
        let stepped = self.run(1);
        self.submitter.tallies_all = false;
        stepped?;
        let (neighbours, counters) = self.read(self.population.query_neighbours()).wait()?;
        let candidates = self.candidates(&counters[0].rationing);
        Ok(Profile { passes, neighbours, candidates })
    }

    fn time_passes(&mut self) -> Result<Vec<PassTime>, Error> {
        let (device, count) = (self.gpu.device(), 2 * PassTimer::MOST_PASSES);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let queries =
            device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| device.create_query_set(&descriptor));
        self.submitter.timer = Some(PassTimer { queries, passes: Vec::new() });
        let stepped = self.run(1);
        let Some(timer) = self.submitter.timer.take() else { return Ok(Vec::new()) };
        stepped?;

        let mut durations = self.read_durations(&timer)?.into_iter();
        let mut times = IndexMap::new();
        for (name, dispatches) in timer.passes {
            let total = times.entry(name).or_insert(PassTime { name, dispatches: 0, time: Some(Duration::ZERO) });
            total.dispatches += dispatches;
            total.time = total.time.zip(durations.next().flatten()).map(|(so_far, time)| so_far + time);
        }
        Ok(times.into_values().collect())
    }

    /// Call it once the passes are done. Metal may give zeros for timestamps that are resolved any earlier.
    fn read_durations(&self, timer: &PassTimer) -> Result<Vec<Option<Duration>>, Error> {
        let Some(queries) = &timer.queries else { return Ok(Vec::new()) };
        let count = 2 * (timer.passes.len() as u32).min(PassTimer::MOST_PASSES);
        let (bytes, mut encoder) = (8 * u64::from(count), self.gpu.encoder("Simulation::profile"));
        let resolved = self.gpu.buffer("Simulation::timestamps", bytes, wgpu::BufferUsages::QUERY_RESOLVE);
        encoder.resolve_query_set(queries, 0..count, &resolved, 0);
        let ticks = Query::values(&resolved, (count / 2).into()).ask_after(&self.gpu, encoder);
        let period = f64::from(self.gpu.queue().get_timestamp_period());
        let duration = |[start, end]: [u64; 2]| {
            let is_valid = start > 0 && (start..u64::MAX).contains(&end);
            is_valid.then(|| Duration::from_nanos(((end - start) as f64 * period) as u64))
        };
        Ok(ticks.wait()?.into_iter().map(duration).collect())
    }
}
