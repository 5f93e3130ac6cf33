//! Each species' order parameters, reduced on the GPU so that only a few words come back.
//!
//! The sums are in fixed point, which makes them a function of the state alone: see `shaders/measure/exact.wesl`.

use glam::{DVec4, UVec2};

use super::{Evidence, baseline::Extent};
use crate::{
    gpu::{GpuError, Query, Readback, Shader, gpu_struct},
    scenario::Scenario,
    simulation::{
        Simulation,
        counters::Counters,
        parameters::Parameters,
        pass::{Part, Pass, WormCounts},
        program::{self, Program},
        space,
        words::from_words,
    },
};

const LEAST_BOIDS_PER_THREAD: u32 = 16;
const MOST_THREADS: u32 = 1 << 14;

// As in `shaders/measure`.
const ONE: f64 = (1 << 30) as f64;
const HEADING_AND_SPEED: usize = 0;
const NEIGHBOURS_AND_SAMPLED: usize = 4;
const TURNING: usize = 8;

/// How one species is moving. With no members, every field is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// How many members it has.
    pub count: u32,
    /// The length of the mean unit velocity: 1 when all fly the same way.
    pub polarisation: f32,
    /// The length of the mean of unit(offset from the centre) × unit(velocity): 1 when all circle the centre.
    /// In a wrapping world the centre is the circular mean.
    pub milling: f32,
    /// The mean speed.
    pub mean_speed: f32,
    /// The mean number of neighbours in the last step.
    pub mean_neighbours: f32,
    /// How many members looked at only a sample of their crowd in the last step.
    pub sampled: u32,
}

/// What was measured of one world.
pub(in crate::simulation) struct Measures {
    /// For each species.
    pub metrics: Vec<Metrics>,
    pub evidence: Evidence,
}

/// How much is measured.
#[derive(Clone, Copy)]
pub(in crate::simulation) enum Depth {
    /// The evidence and the mean speed. The other metrics are 0.
    Speed,
    All,
}

gpu_struct!(Totals in "measure/measure" {
    top_speed: f32,
    farthest: f32,
    low: [u32; 20],
    high: [u32; 20],
});

/// Reduces each world's metrics on the GPU and reads them back. It changes nothing.
pub(in crate::simulation) fn read_measures<T: 'static>(
    simulation: &Simulation,
    depth: Depth,
    decode: impl FnOnce(Vec<Measures>) -> T + Send + 'static,
) -> Readback<T> {
    let (gpu, mut encoder) = (simulation.gpu(), simulation.gpu().encoder("read_measures"));
    let totals = match record(simulation, depth, &mut encoder) {
        Ok(totals) => totals,
        Err(error) => return gpu.failed_read(error),
    };
    let (step, counts): (_, Vec<_>) = (simulation.step, simulation.slots().map(|slots| slots.len() as u32).collect());
    let species = simulation.scenario().species.len();
    let by_world = move |(totals, counters): (Vec<Totals>, Vec<Counters>)| {
        let measures = |((totals, counts), counters): ((&[Totals], &[u32]), _)| {
            let (metrics, extents) = totals.iter().zip(counts).map(|(totals, &count)| totals.measures(count)).unzip();
            Measures { metrics, evidence: Evidence { step, extents, counters } }
        };
        decode(totals.chunks(species).zip(counts.chunks(species)).zip(counters).map(measures).collect())
    };
    totals.and(simulation.counters.query_all()).map(by_world).ask_after(gpu, encoder)
}

fn record(
    simulation: &Simulation,
    depth: Depth,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<Query<Vec<Totals>>, GpuError> {
    let (gpu, segments): (_, Vec<_>) = (simulation.gpu(), simulation.slots().collect());
    let (none, shaders) = depth.shaders(simulation.scenario());
    let of_species = |(slots, level): (&std::ops::Range<u32>, u32)| {
        let stride = (slots.len() as u32).div_ceil(LEAST_BOIDS_PER_THREAD).min(MOST_THREADS);
        let (part, none) = (Part { level, stride, ..Part::of(slots.clone()) }, &none);
        shaders.iter().map(move |shader| Pass::new(shader.clone(), stride, part, none))
    };
    let worlds = segments.chunks(simulation.scenario().species.len());
    let passes = simulation.build.join(worlds.map(|world| world.iter().zip(0..).flat_map(of_species).collect()));

    let totals = gpu.storage("read_measures::totals", (segments.len() * size_of::<Totals>()) as u64);
    let mut program = Program::new(gpu);
    program.set_passes(gpu, passes, &simulation.bindings().with("totals", &totals))?;
    program::record(encoder, &program.passes, WormCounts::default(), None);
    Ok(Query::values(&totals, segments.len() as u64))
}

#[cfg(viewer)]
pub(in crate::simulation) fn shaders(scenario: &Scenario) -> Vec<Shader> {
    [Depth::Speed, Depth::All].into_iter().flat_map(|depth| depth.shaders(scenario).1).collect()
}

impl Depth {
    fn shaders(self, scenario: &Scenario) -> (Parameters, Vec<Shader>) {
        let names: &[_] = match self {
            Self::Speed => &["measure_extent", "measure_speed"],
            Self::All => &["measure_extent", "measure_motion", "measure_turning"],
        };
        let (none, constants) = Parameters::new([], space(scenario));
        (none, names.iter().map(|name| Shader::compute("measure/measure", name, constants.clone())).collect())
    }
}

impl Totals {
    fn measures(&self, count: u32) -> (Metrics, Extent) {
        let members = f64::from(count.max(1));
        let motion = self.sums(HEADING_AND_SPEED) / ONE / members;
        let turning = self.sums(TURNING) / ONE / members;
        let company = self.sums(NEIGHBOURS_AND_SAMPLED);
        let metrics = Metrics {
            count,
            // Rounding can put these lengths slightly above 1.
            polarisation: motion.truncate().length().min(1.0) as f32,
            milling: turning.length().min(1.0) as f32,
            mean_speed: motion.w as f32 * power_above(self.top_speed),
            mean_neighbours: (company.x / members) as f32,
            sampled: company.y as u32,
        };
        let (mean_speed, top_speed) = (metrics.mean_speed.into(), self.top_speed.into());
        (metrics, Extent { mean_speed, top_speed, farthest: self.farthest })
    }

    fn sums(&self, place: usize) -> DVec4 {
        let sum = |index: usize| from_words(UVec2::new(self.low[place + index], self.high[place + index]));
        DVec4::from_array(std::array::from_fn(|index| sum(index).cast_signed() as f64))
    }
}

/// Matches `power_above` in `shaders/measure/exact.wesl`.
fn power_above(magnitude: f32) -> f32 {
    f32::from_bits(((magnitude.to_bits() >> 23).max(32) + 1) << 23)
}
