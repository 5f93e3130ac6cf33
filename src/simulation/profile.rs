//! Where a step's time goes, and how much work it does.

use std::{mem::offset_of, time::Duration};

use indexmap::IndexMap;

use super::{
    Error, Simulation,
    counters::Counters,
    plan::{Build, Plan},
    program::Program,
    submits::Submits,
    words::from_words,
};

/// The costs of a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// Each kind of pass, in order.
    pub passes: Vec<PassTime>,
    /// How many boids the searches looked at.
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
    /// Takes two steps: one with a clock on each pass, and one that counts candidates.
    ///
    /// # Errors
    /// As [`Simulation::run`].
    pub fn profile(&mut self) -> Result<Profile, Error> {
        let passes = self.time_passes()?;
        let mut submits = Submits::new(&self.gpu);
        self.counters.clear::<u64>(&mut submits.encoder, offset_of!(Counters, candidates));
        let worms = self.begin_step(&mut submits.encoder)?;
        let (plan, mut counting) = (
            Plan::new(self.present(), &self.population.id_limits, Build { counts_candidates: true, ..self.build }),
            Program::new(&self.gpu),
        );
        self.gpu.compile_all(plan.shaders())?;
        counting.set_passes(&self.gpu, plan.passes, &self.bindings)?;
        submits.record(&counting.passes, worms, None);
        let both = self.population.query_neighbours().and(self.counters.query());
        let (neighbours, counters) = both.ask_after(&self.gpu, submits.encoder).wait()?;
        Ok(Profile { passes, neighbours, candidates: from_words(counters.candidates) })
    }

    fn time_passes(&mut self) -> Result<Vec<PassTime>, Error> {
        let mut submits = Submits::new(&self.gpu);
        let worms = self.begin_step(&mut submits.encoder)?;
        let groups: Vec<_> =
            self.program.passes.chunk_by(|(a, _), (b, _)| a.shader.name() == b.shader.name()).collect();
        let (device, count) = (self.gpu.device(), 2 * groups.len() as u32);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let queries =
            device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| device.create_query_set(&descriptor));
        for (passes, index) in groups.iter().zip((0..).step_by(2)) {
            submits.record(passes, worms, queries.as_ref().map(|queries| (queries, index)));
        }
        let resolved =
            self.gpu.buffer("Simulation::timestamps", 8 * u64::from(count), wgpu::BufferUsages::QUERY_RESOLVE);
        if let Some(queries) = &queries {
            submits.encoder.resolve_query_set(queries, 0..count, &resolved, 0);
        }
        let ticks = self.gpu.read(submits.encoder, &[(&resolved, resolved.size())], |bytes| {
            bytemuck::pod_collect_to_vec::<u8, [u64; 2]>(bytes[0])
        });

        let mut times = IndexMap::new();
        for (passes, [start, end]) in groups.iter().zip(ticks.wait()?) {
            let name = passes[0].0.shader.name();
            let total = times.entry(name).or_insert(PassTime {
                name,
                dispatches: 0,
                time: queries.as_ref().map(|_| Duration::ZERO),
            });
            let nanoseconds = end.saturating_sub(start) as f64 * f64::from(self.gpu.queue().get_timestamp_period());
            total.dispatches += passes.iter().filter(|(pass, _)| pass.workgroups(worms) > 0).count() as u32;
            total.time = total.time.map(|time| time + Duration::from_nanos(nanoseconds as u64));
        }
        Ok(times.into_values().filter(|pass| pass.dispatches > 0).collect())
    }
}
