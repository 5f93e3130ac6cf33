//! Each species' order parameters, reduced on the GPU so that only a few words come back.
//!
//! The sums are in fixed point, which makes them a function of the state alone: see `shaders/measure/exact.wesl`.

use glam::{DVec4, UVec2};

use super::baseline::Extent;
use crate::{
    gpu::{Dispatch, GpuError, Query, Readback, Shader, WORKGROUP_SIZE, gpu_struct},
    scenario::Scenario,
    simulation::{Simulation, counters::Counters, pass::Part, space, words::from_words},
};

const PASSES: [&str; 3] = ["measure_extent", "measure_motion", "measure_turning"];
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

/// For each species.
type Measures = Vec<(Metrics, Extent)>;

gpu_struct!(Totals in "measure/measure" {
    top_speed: f32,
    farthest: f32,
    low: [u32; 20],
    high: [u32; 20],
});

/// Reduces each species' metrics on the GPU and reads them back. It reads each boid three times and changes nothing.
pub(in crate::simulation) fn read_measures<T: 'static>(
    simulation: &Simulation,
    decode: impl FnOnce(Measures, Counters) -> T + Send + 'static,
) -> Readback<T> {
    let (gpu, mut encoder) = (simulation.gpu(), simulation.gpu().encoder("read_measures"));
    match record(simulation, &mut encoder) {
        Ok(measures) => {
            let both = measures.and(simulation.counters.query());
            both.map(|(measures, counters)| decode(measures, counters)).ask_after(gpu, encoder)
        }
        Err(error) => gpu.failed_read(error),
    }
}

fn record(simulation: &Simulation, encoder: &mut wgpu::CommandEncoder) -> Result<Query<Measures>, GpuError> {
    let (gpu, size) = (simulation.gpu(), size_of::<Totals>() as u64);
    let (mut parts, mut counts) = (Vec::new(), Vec::new());
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
    for slots in simulation.slots() {
        let (count, totals) = (slots.len() as u32, gpu.storage("read_measures::totals", size));
        let threads = count.div_ceil(LEAST_BOIDS_PER_THREAD).min(MOST_THREADS);
        let part = gpu.uniform(
            "read_measures::part",
            &Part { stride: threads.next_multiple_of(WORKGROUP_SIZE), ..Part::of(slots) },
        );
        let bindings = simulation.bindings().with("part", &part).with("totals", &totals);
        for shader in shaders(simulation.scenario()) {
            Dispatch::new(gpu, &shader, &bindings, threads)?.record(&mut pass);
        }
        parts.push((totals, size));
        counts.push(count);
    }
    let measure = |(bytes, count): (&&[u8], u32)| {
        let totals: Totals = bytemuck::pod_read_unaligned(bytes);
        let (metrics, top_speed) = (totals.metrics(count), totals.top_speed.into());
        (metrics, Extent { mean_speed: metrics.mean_speed.into(), top_speed, farthest: totals.farthest })
    };
    Ok(Query::new(parts, move |bytes| bytes.iter().zip(counts).map(measure).collect()))
}

pub(in crate::simulation) fn shaders(scenario: &Scenario) -> [Shader; 3] {
    PASSES.map(|name| Shader::compute("measure/measure", name, space(scenario)))
}

impl Totals {
    fn metrics(&self, count: u32) -> Metrics {
        let members = f64::from(count.max(1));
        let motion = self.sums(HEADING_AND_SPEED) / ONE / members;
        let turning = self.sums(TURNING) / ONE / members;
        let company = self.sums(NEIGHBOURS_AND_SAMPLED);
        Metrics {
            count,
            // Rounding can put these lengths slightly above 1.
            polarisation: motion.truncate().length().min(1.0) as f32,
            milling: turning.length().min(1.0) as f32,
            mean_speed: motion.w as f32 * power_above(self.top_speed),
            mean_neighbours: (company.x / members) as f32,
            sampled: company.y as u32,
        }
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
