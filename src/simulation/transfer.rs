//! A whole [`State`] to the GPU and back.

use glam::Vec3;

use super::{
    Error, FlockBuffers, Simulation,
    admission::{check_fits, check_state, in_world},
    buffers::Buffers,
    id_ranges::IdRanges,
    largest_buffer, max_boids,
    outset::Outset,
    plan::Plan,
    records::{self, Counters, Memory, NEIGHBOUR_BITS, from_words, words},
    require_at_most,
    worms::{NUMBER_BITS, Schedule, TARGETED},
};
use crate::{
    gpu::{Gpu, Readback},
    scenario::Scenario,
    state::{Boid, State, Worm},
};

/// Boids go up this many at a time, so that a large flock is never staged whole.
const UPLOAD_CHUNK: usize = 1 << 20;

impl Simulation {
    /// Goes on from `state`, which decides the counts.
    ///
    /// # Errors
    /// If the scenario is not valid, the state doesn't fit it, or they are too large for the adapter.
    pub fn from_state(gpu: &Gpu, scenario: &Scenario, state: &State) -> Result<Self, Error> {
        check_state(scenario, state)?;
        let id_ranges = IdRanges::new(scenario.species.len(), &state.boids);
        let mut scenario = scenario.clone();
        state.count_into(&mut scenario);
        check_fits(gpu, &scenario)?;
        let outset = Outset::new(&scenario, state)?;
        let limits = gpu.device().limits();
        require_at_most("ids", id_ranges.id_limit().into(), max_boids(&limits).into())?;
        require_at_most(
            "worms at once",
            state.worms.len() as u64,
            largest_buffer(&limits) / size_of::<records::Worm>() as u64,
        )?;

        let flock = FlockBuffers::new(gpu, scenario.dimensions(), scenario.total_count(), id_ranges.id_limit());
        let buffers = Buffers::new(gpu, flock, state.worms.len() as u32);
        upload(gpu, &scenario, state, &buffers, id_ranges.id_limit());
        let plan = Plan::new(gpu, &scenario, &buffers, false)?;
        gpu.check()?;
        let (worms, inspected) = (Schedule::new(&scenario, state), scenario.look.inspect);
        Ok(Self {
            gpu: gpu.clone(),
            scenario,
            step: state.step,
            outset,
            id_ranges,
            buffers,
            plan,
            worms,
            journal: None,
            push: None,
            inspected,
        })
    }

    /// Asks for the whole state as it is after the steps submitted so far.
    pub fn read_state(&self) -> Readback<State> {
        let (flock, count) = (&self.buffers.flock, self.scenario.total_count());
        let parts = [
            (&flock.positions, count * flock.stride),
            (&flock.velocities, count * flock.stride),
            (&flock.ids, count * 4),
            (&flock.senses, count * 4),
            (&flock.memories, flock.memories.size()),
            (&self.buffers.worms, self.buffers.worms.size()),
            (&self.buffers.counters, size_of::<Counters>() as u64),
        ];
        let (step, schedule, stride) = (self.step, self.worms.clone(), flock.stride as usize);
        let (slots, dimensions): (Vec<_>, _) = (self.slots().collect(), self.scenario.dimensions());
        self.gpu.read(self.gpu.encoder("Simulation::read_state"), &parts, move |bytes| {
            let [positions, velocities, ids, senses, memories, ring, counters] =
                std::array::from_fn(|part| bytes[part]);
            let (worms, index_of_number) = live_worms(&schedule, ring);
            let vector = |bytes: &[u8], slot: usize| {
                Vec3::from_array(
                    [0, 1, 2].map(|axis| if axis < dimensions { element(&bytes[slot * stride..], axis) } else { 0.0 }),
                )
            };
            let boid = |species, slot| {
                let id: u32 = element(ids, slot);
                let memory: Memory = element(memories, id as usize);
                let target = index_of_number.get((memory.worm.wrapping_sub(schedule.first) & NUMBER_BITS) as usize);
                Boid {
                    neighbours: element::<u32>(senses, slot) & NEIGHBOUR_BITS,
                    fed: memory.fed,
                    target: target.copied().flatten().filter(|_| memory.worm != 0),
                    ..Boid::new(id, species, vector(positions, slot), vector(velocities, slot))
                }
            };
            let mut boids = Vec::with_capacity(count as usize);
            for (species, slots) in slots.into_iter().enumerate() {
                boids.extend(slots.map(|slot| boid(species, slot as usize)));
            }
            boids.sort_unstable_by_key(|boid| boid.id);
            let counters: Counters = element(counters, 0);
            let (worms_eaten, catches) = (from_words(counters.worms_eaten), from_words(counters.catches));
            State { step, boids, worms, unplanned_worms: schedule.unplanned, worms_eaten, catches }
        })
    }
}

fn element<T: bytemuck::Pod>(bytes: &[u8], index: usize) -> T {
    bytemuck::pod_read_unaligned(&bytes[index * size_of::<T>()..][..size_of::<T>()])
}

/// The worms that are out, and for each number from the schedule's first on its index among them.
fn live_worms(schedule: &Schedule, ring: &[u8]) -> (Vec<Worm>, Vec<Option<u32>>) {
    let capacity = ring.len() / size_of::<records::Worm>();
    let mut worms = Vec::new();
    let keep = |(age_rank, popped_up): (usize, u64)| {
        let record: records::Worm = element(ring, (schedule.first as usize).wrapping_add(age_rank) % capacity);
        (record.eaten == 0).then(|| {
            worms.push(Worm { id: from_words(record.id), position: record.position, popped_up });
            worms.len() as u32 - 1
        })
    };
    let indices = schedule.popped_up().enumerate().map(keep).collect();
    (worms, indices)
}

fn upload(gpu: &Gpu, scenario: &Scenario, state: &State, buffers: &Buffers, id_limit: u32) {
    let mut slot = 0;
    for species in 0..scenario.species.len() {
        for chunk in state.boids.chunks(UPLOAD_CHUNK) {
            let boids: Vec<Boid> =
                chunk.iter().filter(|boid| boid.species == species).map(|boid| in_world(scenario, *boid)).collect();
            buffers.flock.write(gpu, slot, &boids);
            gpu.queue().submit([]);
            slot += boids.len() as u64;
        }
    }
    if state.boids.iter().any(|boid| boid.fed > 0 || boid.target.is_some()) {
        let mut memories = vec![Memory::default(); id_limit as usize];
        for boid in &state.boids {
            memories[boid.id as usize] =
                Memory { fed: boid.fed, worm: boid.target.map_or(0, |index| TARGETED | index) };
        }
        gpu.write(&buffers.flock.memories, 0, &memories);
    }
    gpu.write(&buffers.worms, 0, &state.worms.iter().map(records::Worm::from).collect::<Vec<_>>());
    gpu.write(
        &buffers.counters,
        0,
        &[Counters { worms_eaten: words(state.worms_eaten), catches: words(state.catches), ..Counters::default() }],
    );
    let mut encoder = gpu.encoder("Simulation::from_state");
    buffers.flock.forget_last_step(&mut encoder);
    gpu.queue().submit([encoder.finish()]);
}
