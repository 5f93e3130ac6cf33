//! The worms: a schedule on the CPU, and a ring on the GPU that holds each at its number modulo the ring's length.

mod schedule;

use glam::{UVec2, Vec3};

use super::{
    Error,
    error::require_at_most,
    pass::{Extent, Part, Passes},
    space,
    words::{NONE, from_words, words},
    world::Step,
};
use crate::{
    gpu::{Bindings, Dispatch, Gpu, GpuError, Query, Shader, gpu_struct, largest_buffer},
    scenario::Scenario,
    state::{self, State},
};
use schedule::Schedule;

const FIRST_CAPACITY: u32 = 64;
/// As in `shaders/step/worms.wesl`.
const NUMBER_BITS: u32 = 0x3fff_ffff;
const WORM_BYTES: u64 = size_of::<Worm>() as u64;

gpu_struct!(Worm in "base/types" {
    position: Vec3,
    eater: u32,
    id: UVec2,
    eaten: u32,
    _padding: u32,
});

#[derive(Debug)]
pub(super) struct Worms {
    schedule: Schedule,
    ring: wgpu::Buffer,
}

pub(super) fn add_passes(scenario: &Scenario, passes: &mut Passes) {
    passes.add(Shader::compute("step/settle", "settle_worms", space(scenario)), 0, Part::default()).extent =
        Extent::Worms;
}

/// Refuses more at once than the adapter holds.
pub(super) fn require_room(gpu: &Gpu, worms: u64) -> Result<(), Error> {
    require_at_most("worms at once", worms, 1 << (largest_buffer(&gpu.device().limits()) / WORM_BYTES).ilog2())
}

impl Worms {
    /// Numbers the state's worms from 0, so that a boid's target needs no translating.
    pub fn new(gpu: &Gpu, scenario: &Scenario, state: &State) -> Self {
        let ring = ring(gpu, state.worms.len() as u32);
        gpu.write(&ring, 0, &state.worms.iter().map(Worm::from).collect::<Vec<_>>());
        Self { schedule: Schedule::new(scenario, state), ring }
    }

    pub fn set_scenario(&mut self, scenario: &Scenario) {
        self.schedule.follow(scenario);
    }

    /// It pops up in the next step.
    pub fn drop_at(&mut self, position: Vec3) {
        self.schedule.dropped.push(position);
    }

    /// The range of worm numbers that may be out, as its start and its length.
    pub fn numbers(&self) -> (u32, u32) {
        (self.schedule.first, self.schedule.len)
    }

    /// How many pop up at `step`.
    pub fn due(&self, scenario: &Scenario, step: u64) -> u64 {
        self.schedule.due(scenario, step)
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("worms", &self.ring)])
    }

    /// Grows the ring to hold `more` new worms. Returns whether the buffer was replaced.
    pub fn make_room(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, more: u64) -> Result<bool, Error> {
        let wanted = u64::from(self.schedule.len) + more;
        if wanted * WORM_BYTES <= self.ring.size() {
            return Ok(false);
        }
        require_room(gpu, wanted)?;
        // Tiling the old ring across the new one leaves each worm at its number modulo the new length.
        let larger = ring(gpu, wanted as u32);
        for offset in (0..larger.size()).step_by(self.ring.size() as usize) {
            encoder.copy_buffer_to_buffer(&self.ring, 0, &larger, offset, self.ring.size());
        }
        self.ring = larger;
        Ok(true)
    }

    /// Hides the worms whose time is up at step `number`, and gives those that pop up. `step` gets their numbers.
    pub fn begin_step(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scenario: &Scenario,
        number: u64,
        step: &mut Step,
    ) -> Result<Vec<state::Worm>, GpuError> {
        let schedule = &mut self.schedule;
        step.first_hiding = schedule.first;
        schedule.hide(scenario, number);
        (step.first_live, step.first_new) = (schedule.first, schedule.first.wrapping_add(schedule.len));
        let new_worms = schedule.pop_up(scenario, number);
        step.worm_end = schedule.first.wrapping_add(schedule.len);

        let records: Vec<Worm> = new_worms.iter().map(Worm::from).collect();
        let offset = u64::from(step.first_new) * WORM_BYTES % self.ring.size();
        let (before_end, after) =
            records.split_at(records.len().min(((self.ring.size() - offset) / WORM_BYTES) as usize));
        gpu.upload(encoder, &self.ring, offset, before_end)?;
        gpu.upload(encoder, &self.ring, 0, after)?;
        Ok(new_worms)
    }

    pub fn stretch_shader(scenario: &Scenario) -> Shader {
        Shader::compute("stretch_worms", "stretch_worms", space(scenario))
    }

    /// Moves them with a world that has grown by this much along each axis.
    pub fn stretch(&self, gpu: &Gpu, scenario: &Scenario, stretch: Vec3) -> Result<(), GpuError> {
        let bindings = self.bindings().with("stretch", &gpu.uniform("Worms::stretch", &stretch));
        let dispatch =
            Dispatch::new(gpu, &Self::stretch_shader(scenario), &bindings, (self.ring.size() / WORM_BYTES) as u32)?;
        let mut encoder = gpu.encoder("Worms::stretch");
        dispatch.record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    /// A state of `boids` and of the worms that are out. Each boid's target becomes an index among those.
    pub fn query(&self, boids: Query<Vec<state::Boid>>) -> Query<State> {
        let schedule = self.schedule.clone();
        boids.and(Query::<Vec<Worm>>::values(&self.ring, self.ring.size() / WORM_BYTES)).map(
            move |(mut boids, ring)| {
                let mut worms = Vec::new();
                let keep = |(age_rank, popped_up): (usize, u64)| {
                    let Worm { position, id, eaten, .. } =
                        ring[(schedule.first as usize).wrapping_add(age_rank) % ring.len()];
                    (eaten == 0).then(|| {
                        worms.push(state::Worm { id: from_words(id), position, popped_up });
                        worms.len() as u32 - 1
                    })
                };
                let indices: Vec<Option<u32>> = schedule.popped_up().enumerate().map(keep).collect();
                for boid in &mut boids {
                    let age_rank = boid.target.map(|number| number.wrapping_sub(schedule.first) & NUMBER_BITS);
                    boid.target = age_rank.and_then(|age_rank| *indices.get(age_rank as usize)?);
                }
                State { boids, worms, unplanned_worms: schedule.unplanned, ..State::default() }
            },
        )
    }
}

fn ring(gpu: &Gpu, worms: u32) -> wgpu::Buffer {
    gpu.storage("Worms::ring", u64::from(worms.max(FIRST_CAPACITY).next_power_of_two()) * WORM_BYTES)
}

impl From<&state::Worm> for Worm {
    fn from(worm: &state::Worm) -> Self {
        Self { position: worm.position, eater: NONE, id: words(worm.id), ..Self::default() }
    }
}
