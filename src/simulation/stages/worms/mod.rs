//! The worms: a schedule on the CPU, and a ring on the GPU that holds each at its number modulo the ring's length.

mod schedule;

use glam::{UVec2, Vec3};

use super::stage::{Change, Mark, Planning, Stage, Starting, Upcoming};
use crate::{
    gpu::{Bindings, Dispatch, Gpu, GpuError, Query, Shader, Staging, WORKGROUP_SIZE, gpu_struct, largest_buffer},
    scenario::Scenario,
    simulation::{
        Error,
        error::require_at_most,
        passes::{Extent, Parameters, Part, Pass},
        shared::{NONE, from_words, words},
        space,
    },
    state::{self, Event, State},
    wgsl::{Flag, from_shader},
};
use schedule::Schedule;

const FIRST_CAPACITY: u64 = 64;
const NUMBER_BITS: u32 = from_shader!("step/worms", NUMBER_BITS);
const WORM_BYTES: u64 = size_of::<Worm>() as u64;

gpu_struct!(Worm in "base/types" {
    position: Vec3,
    eater: u32,
    id: UVec2,
    eaten: u32,
    _padding: u32,
});

#[derive(Debug)]
pub(in crate::simulation) struct WormRing {
    /// For each world. What names no world is about the first.
    schedules: Vec<Schedule>,
    /// The worlds' rings, one after another and of one length.
    ring: wgpu::Buffer,
}

/// Refuses more at once than the adapter holds.
pub(in crate::simulation) fn require_room_for_worms(gpu: &Gpu, worms: u64) -> Result<(), Error> {
    require_at_most("worms at once", worms, 1 << (largest_buffer(&gpu.device().limits()) / WORM_BYTES).ilog2())
}

impl Stage for WormRing {
    /// Numbers each state's worms from 0, so that a boid's target needs no translating.
    fn new(&Starting { gpu, scenarios, states, .. }: &Starting<'_>) -> Self {
        let schedules = scenarios.iter().zip(states).map(|(scenario, state)| Schedule::new(scenario, state)).collect();
        let most = states.iter().map(|state| state.worms.len()).max().unwrap_or(0);
        let worms = Self { schedules, ring: rings(gpu, states.len(), most as u64) };
        for (state, world) in states.iter().zip(0..).filter(|(state, _)| !state.worms.is_empty()) {
            let records: Vec<_> = state.worms.iter().map(Worm::from).collect();
            gpu.write(&worms.ring, world * worms.ring_bytes() / WORM_BYTES, &records);
        }
        worms
    }

    fn passes(planning: Planning<'_>) -> Vec<Pass> {
        let (none, constants) = Parameters::new([], planning.planes.constants(space(planning.scenario)));
        let constants = constants.flag(Flag::WRITES_OTHERS, true);
        let shader = Shader::compute("step/settle", "settle_worms", constants);
        // A thread for each worm, including those that hide in this step.
        let extent = Extent::OfStep(|step| step.worm_end.wrapping_sub(step.first_hiding).div_ceil(WORKGROUP_SIZE));
        vec![Pass { extent, ..Pass::new(shader, 0, Part::default(), &none) }]
    }

    fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("worms", &self.ring)])
    }

    /// They move with a world that grows.
    fn change(&mut self, &Change { gpu, scenario, stretch, .. }: &Change<'_>) -> Result<(), GpuError> {
        self.schedules[0].follow(scenario);
        let Some(stretch) = stretch else { return Ok(()) };
        let bindings = self.bindings().with("stretch", &gpu.uniform("WormRing::stretch", &stretch.extend(0.0)));
        let threads = (self.ring.size() / WORM_BYTES) as u32;
        Dispatch::new(gpu, &stretching_shader(scenario), &bindings, threads)?.submit(gpu, "WormRing::stretch");
        Ok(())
    }

    fn migration_shaders(scenario: &Scenario) -> Vec<Shader> {
        vec![stretching_shader(scenario)]
    }

    fn make_room(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scenarios: &[Scenario],
        step: u64,
    ) -> Result<bool, Error> {
        let out = self.schedules.iter().map(|schedule| schedule.len).max().unwrap_or(0);
        let wanted = u64::from(out) + self.due(scenarios, step);
        let (worlds, old_bytes) = (self.schedules.len(), self.ring_bytes());
        if wanted * WORM_BYTES <= old_bytes {
            return Ok(false);
        }
        require_room_for_worms(gpu, wanted * worlds.next_power_of_two() as u64)?;
        // Tiling an old ring across its new one leaves each worm at its number modulo the new length.
        let larger = rings(gpu, worlds, wanted);
        for offset in (0..larger.size()).step_by(old_bytes as usize) {
            let world = offset / (larger.size() / worlds as u64);
            encoder.copy_buffer_to_buffer(&self.ring, world * old_bytes, &larger, offset, old_bytes);
        }
        self.ring = larger;
        Ok(true)
    }

    /// Each new worm will hide or be eaten.
    fn most_events(&self, scenario: &Scenario, step: u64) -> u64 {
        self.schedules[0].due(scenario, step)
    }

    /// Hides the worms whose time is up, and uploads those that pop up.
    fn begin_step(&mut self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, upcoming: &mut Upcoming<'_>) {
        let (ring_bytes, worlds) = (self.ring_bytes(), upcoming.scenarios.iter().zip(&mut *upcoming.numbers));
        for (world, (schedule, (scenario, step))) in (0..).zip(self.schedules.iter_mut().zip(worlds)) {
            step.first_hiding = schedule.first;
            schedule.hide(scenario, upcoming.step);
            (step.first_live, step.first_new) = (schedule.first, schedule.first.wrapping_add(schedule.len));
            let new_worms = schedule.pop_up(scenario, upcoming.step);
            step.worm_end = schedule.first.wrapping_add(schedule.len);
            upcoming.events.add(new_worms.iter().map(|worm| Event::pop_up(worm, scenario.dimensions())));

            let records: Vec<Worm> = new_worms.iter().map(Worm::from).collect();
            let (start, offset) = (world * ring_bytes, u64::from(step.first_new) * WORM_BYTES % ring_bytes);
            let (before_end, after) =
                records.split_at(records.len().min(((ring_bytes - offset) / WORM_BYTES) as usize));
            staging.upload(encoder, &self.ring, start + offset, before_end);
            staging.upload(encoder, &self.ring, start, after);
        }
    }

    fn mark(&self) -> Mark {
        Box::new(self.schedules.clone())
    }

    fn rewind(&mut self, mark: Mark) {
        if let Ok(schedules) = mark.downcast() {
            self.schedules = *schedules;
        }
    }

    /// New worms could take the places of some that were out then.
    fn would_spoil(&self, mark: &Mark, scenarios: &[Scenario], step: u64) -> bool {
        let since = |(now, then): (&Schedule, &Schedule)| now.first.wrapping_sub(then.first) + now.len;
        let then = mark.downcast_ref::<Vec<Schedule>>().into_iter().flatten();
        let most = self.schedules.iter().zip(then).map(since).max().unwrap_or(0);
        (u64::from(most) + self.due(scenarios, step)) * WORM_BYTES > self.ring_bytes()
    }

    /// Adds the worms that are out. Each boid's target becomes an index among those.
    fn save(&self, state: Query<State>) -> Query<State> {
        let (schedule, ring) = (self.schedules[0].clone(), Query::values(&self.ring, self.ring.size() / WORM_BYTES));
        state.and(ring).map(move |(mut state, ring): (State, Vec<Worm>)| {
            let keep = |(age_rank, popped_up): (usize, u64)| {
                let Worm { position, id, eaten, .. } =
                    ring[(schedule.first as usize).wrapping_add(age_rank) % ring.len()];
                (eaten == 0).then(|| {
                    state.worms.push(state::Worm { id: from_words(id), position, popped_up });
                    state.worms.len() as u32 - 1
                })
            };
            let indices: Vec<Option<u32>> = schedule.popped_up().enumerate().map(keep).collect();
            for boid in &mut state.boids {
                let age_rank = boid.target.map(|number| number.wrapping_sub(schedule.first) & NUMBER_BITS);
                boid.target = age_rank.and_then(|age_rank| *indices.get(age_rank as usize)?);
            }
            State { unplanned_worms: schedule.unplanned, ..state }
        })
    }
}

impl WormRing {
    /// It pops up in the next step.
    pub fn drop_at(&mut self, position: Vec3) {
        self.schedules[0].dropped.push(position);
    }

    /// The range of worm numbers that may be out, as its start and its length.
    pub fn numbers(&self) -> (u32, u32) {
        (self.schedules[0].first, self.schedules[0].len)
    }

    /// How many pop up at `step`, in the world that has the most.
    fn due(&self, scenarios: &[Scenario], step: u64) -> u64 {
        self.schedules.iter().zip(scenarios).map(|(schedule, scenario)| schedule.due(scenario, step)).max().unwrap_or(0)
    }

    fn ring_bytes(&self) -> u64 {
        self.ring.size() / self.schedules.len() as u64
    }
}

fn stretching_shader(scenario: &Scenario) -> Shader {
    Shader::compute("stretch_worms", "stretch_worms", space(scenario))
}

fn rings(gpu: &Gpu, worlds: usize, worms: u64) -> wgpu::Buffer {
    gpu.storage("WormRing::ring", worlds as u64 * worms.max(FIRST_CAPACITY).next_power_of_two() * WORM_BYTES)
}

impl From<&state::Worm> for Worm {
    fn from(worm: &state::Worm) -> Self {
        Self { position: worm.position, eater: NONE, id: words(worm.id), ..Self::default() }
    }
}
