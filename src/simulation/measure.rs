//! Each species' order parameters, reduced on the GPU so that only a few words come back.
//!
//! The sums are in fixed point, which makes them a function of the state alone: see `shaders/measure/exact.wesl`.

use glam::{DVec4, UVec2};

use super::{
    Simulation,
    outset::Extent,
    records::{Counters, Part, from_words},
    space,
};
use crate::{
    gpu::{Dispatch, GpuError, Readback, Shader, WORKGROUP_SIZE, gpu_struct},
    scenario::Scenario,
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

impl Simulation {
    /// Asks for each species' metrics, in the scenario's order, as they are after the steps submitted so far.
    /// It reads each boid three times and changes nothing.
    pub fn read_metrics(&self) -> Readback<Vec<Metrics>> {
        self.read_measures(|measures, _| measures.into_iter().map(|(metrics, _)| metrics).collect())
    }

    pub(super) fn read_measures<T>(&self, decode: impl FnOnce(Measures, Counters) -> T + 'static) -> Readback<T> {
        self.ask_for_measures(decode).unwrap_or_else(|error| self.gpu.failed_read(error))
    }

    fn ask_for_measures<T>(
        &self,
        decode: impl FnOnce(Measures, Counters) -> T + 'static,
    ) -> Result<Readback<T>, GpuError> {
        let (gpu, size) = (&self.gpu, size_of::<Totals>() as u64);
        let species: Vec<_> = self.slots().map(|slots| (slots, gpu.storage("Simulation::totals", size))).collect();

        let mut encoder = gpu.encoder("Simulation::read_metrics");
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for (slots, totals) in &species {
            let threads = (slots.end - slots.start).div_ceil(LEAST_BOIDS_PER_THREAD).min(MOST_THREADS);
            let part =
                Part { first: slots.start, end: slots.end, level: 0, stride: threads.next_multiple_of(WORKGROUP_SIZE) };
            let bindings = self.bindings().with("part", &gpu.uniform("Simulation::part", &part)).with("totals", totals);
            for shader in shaders(&self.scenario) {
                Dispatch::new(gpu, &shader, &bindings, threads)?.record(&mut pass);
            }
        }
        drop(pass);

        let mut parts = vec![(&self.buffers.counters, size_of::<Counters>() as u64)];
        parts.extend(species.iter().map(|(_, totals)| (totals, size)));
        let counts: Vec<_> = species.iter().map(|(slots, _)| slots.end - slots.start).collect();
        Ok(gpu.read(encoder, &parts, |parts| {
            let measure = |(bytes, count): (&&[u8], u32)| {
                let totals: Totals = bytemuck::pod_read_unaligned(bytes);
                let (metrics, top_speed) = (totals.metrics(count), totals.top_speed.into());
                (metrics, Extent { mean_speed: metrics.mean_speed.into(), top_speed, farthest: totals.farthest })
            };
            decode(parts[1..].iter().zip(counts).map(measure).collect(), bytemuck::pod_read_unaligned(parts[0]))
        }))
    }
}

pub(super) fn shaders(scenario: &Scenario) -> [Shader; 3] {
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
            // Unit vectors are so only to within rounding.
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
