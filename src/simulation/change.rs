//! Changes the scenario under a running flock, which stays on the GPU.

use glam::Vec3;

use super::{
    Error, FlockBuffers, Simulation,
    admission::{check_fits, in_world},
    id_ranges::IdRanges,
    max_boids,
    plan::Plan,
    records::{Memory, Migration},
    require_at_most, space,
};
use crate::{
    gpu::{Bindings, Dispatch, GpuError, Shader},
    scenario::Scenario,
    state::{Boid, Starter},
};

impl Simulation {
    /// Goes on under another scenario, with the same boids and worms.
    ///
    /// Species are matched by name. One that shrinks loses its highest ids, one that grows gets new
    /// ones, and nobody is renumbered. Positions stretch with the world. Between 2D and 3D it starts afresh.
    ///
    /// # Errors
    /// If the scenario is not valid, is too large for the adapter or has a shader that fails. Then nothing has changed.
    pub fn set_scenario(&mut self, scenario: &Scenario) -> Result<(), Error> {
        self.set_scenario_placing(scenario, |_| {})
    }

    /// As [`Simulation::set_scenario`]; `place` may move each new boid from its usual start.
    pub(crate) fn set_scenario_placing(&mut self, scenario: &Scenario, place: impl Fn(&mut Boid)) -> Result<(), Error> {
        check_fits(&self.gpu, scenario)?;
        if scenario.dimensions() != self.scenario.dimensions() {
            let fresh = Self::new(&self.gpu, scenario)?;
            *self = fresh;
            return Ok(());
        }
        if scenario.has_population_of(&self.scenario) && scenario.world.edges == self.scenario.world.edges {
            self.plan = Plan::new(&self.gpu, scenario, &self.buffers, false)?;
            self.scenario = scenario.clone();
        } else {
            self.migrate(scenario, place)?;
        }
        self.worms.follow(scenario);
        Ok(self.gpu.check()?)
    }

    fn migrate(&mut self, scenario: &Scenario, place: impl Fn(&mut Boid)) -> Result<(), Error> {
        let origins: Vec<Option<usize>> =
            scenario.species.keys().map(|name| self.scenario.species.get_index_of(name)).collect();
        let counts = || scenario.species.values().map(|species| species.count).enumerate();
        let mut kept = IdRanges(
            origins
                .iter()
                .map(|origin| origin.map_or_else(Vec::new, |index| self.id_ranges.0[index].clone()))
                .collect(),
        );
        counts().for_each(|(index, count)| kept.shrink(index, count));
        let mut id_ranges = kept.clone();
        let added: Vec<_> = counts().map(|(index, count)| id_ranges.grow(index, count)).collect();
        require_at_most("ids", id_ranges.id_limit().into(), max_boids(&self.gpu.device().limits()).into())?;

        // A shader that doesn't compile must be found while nothing has changed.
        self.gpu.compile_all(Self::shaders(scenario))?;

        let old_slots: Vec<_> = self.slots().collect();
        let stretch = (scenario.world.size.to_vec3() / self.scenario.world.size.to_vec3())
            .map(|ratio| if ratio.is_nan() { 1.0 } else { ratio });
        let flock = FlockBuffers::new(&self.gpu, scenario.dimensions(), scenario.total_count(), id_ranges.id_limit());
        let old = std::mem::replace(&mut self.buffers.flock, flock);
        (self.scenario, self.id_ranges) = (scenario.clone(), id_ranges);
        self.replan()?;

        let moves = self.slots().zip(origins).enumerate().filter_map(|(index, (slots, origin))| {
            let (first, end) = (old_slots[origin?].start, old_slots[origin?].end);
            Some(Migration {
                stretch,
                first,
                end,
                new_first: slots.start,
                id_limit: kept.end(index),
                ..Migration::default()
            })
        });
        self.carry_over(&old, moves, stretch)?;
        for (index, (slots, ids)) in self.slots().zip(added).enumerate() {
            let (starter, first_rank) = (Starter::new(scenario, index), kept.count(index));
            let mut boids: Vec<Boid> =
                ids.iter().cloned().flatten().zip(first_rank..).map(|(id, rank)| starter.boid(id, rank)).collect();
            for boid in &mut boids {
                place(boid);
                *boid = in_world(scenario, *boid);
            }
            self.buffers.flock.write(&self.gpu, (slots.start + first_rank).into(), &boids);
            for run in ids {
                self.gpu.write(&self.buffers.flock.memories, run.start.into(), &vec![Memory::default(); run.len()]);
            }
        }
        let mut encoder = self.gpu.encoder("Simulation::migrate");
        self.buffers.flock.forget_last_step(&mut encoder);
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    /// Submits the passes that move the kept boids out of `old`, and stretch the worms' places.
    fn carry_over(
        &self,
        old: &FlockBuffers,
        moves: impl Iterator<Item = Migration>,
        stretch: Vec3,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        let [of_boids, of_worms] = shaders(&self.scenario);
        let shared = self
            .bindings()
            .with("source_positions", &old.positions)
            .with("source_velocities", &old.velocities)
            .with("source_ids", &old.ids);
        let bindings = |migration: &Migration| -> Bindings {
            shared
                .with("migration", &gpu.uniform("Simulation::migration", migration))
                .with("kept", &gpu.storage("Simulation::kept", 4))
        };
        let mut encoder = gpu.encoder("Simulation::carry_over");
        let memories = &self.buffers.flock.memories;
        encoder.copy_buffer_to_buffer(&old.memories, 0, memories, 0, memories.size().min(old.memories.size()));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for migration in moves {
            Dispatch::new(gpu, &of_boids, &bindings(&migration), migration.end - migration.first)?.record(&mut pass);
        }
        let worms = Migration { stretch, ..Migration::default() };
        Dispatch::new(gpu, &of_worms, &bindings(&worms), self.buffers.worm_capacity())?.record(&mut pass);
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
        Ok(())
    }
}

pub(super) fn shaders(scenario: &Scenario) -> [Shader; 2] {
    ["migrate_boids", "migrate_worms"].map(|name| Shader::compute("migrate", name, space(scenario)))
}
