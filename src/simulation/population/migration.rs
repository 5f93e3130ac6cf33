//! Carries a fixed population into new buffers when the species, their counts or the world change. They stay on the GPU.

use std::ops::Range;

use glam::Vec3;

use super::{IdRanges, Planes, Population, Store, in_world};
use crate::{
    gpu::{Bindings, Dispatch, Gpu, GpuError, Shader, gpu_struct},
    scenario::Scenario,
    simulation::{passes::Room, space},
    state::{Boid, Starter},
};

gpu_struct!(Migrants in "migrate" {
    stretch: Vec3,
    first: u32,
    end: u32,
    new_first: u32,
    id_limit: u32,
    _padding: u32,
});

/// A plan of which boids are kept and which are added. Making it changes nothing.
pub(in crate::simulation) struct Migration {
    /// How much the world grows along each axis.
    pub stretch: Vec3,
    /// For each new species, the old one of its name.
    origins: Vec<Option<usize>>,
    kept: IdRanges,
    added: Vec<Vec<Range<u32>>>,
    all: IdRanges,
}

impl Population {
    /// For a change that keeps all boids in their buffers.
    pub fn set_scenario(&mut self, gpu: &Gpu, [before, scenario]: [&Scenario; 2]) -> Result<(), GpuError> {
        let planes = Planes::of(scenario);
        if planes != self.store.planes {
            let old = std::mem::replace(&mut self.store, Store::new(gpu, planes, self.room.rows[0]));
            self.store.copy_from(gpu, &old);
        }
        self.restart_attributes(gpu, [before, scenario], &vec![u32::MAX; scenario.species.len()])
    }
}

impl Migration {
    pub fn new(population: &Population, old: &Scenario, new: &Scenario) -> Self {
        let origins: Vec<_> = new.species.keys().map(|name| old.species.get_index_of(name)).collect();
        let counts = || new.species.values().map(|species| species.count).enumerate();
        let ids_of = |origin: &Option<usize>| origin.map_or_else(Vec::new, |index| population.ids.0[index].clone());
        let mut kept = IdRanges(origins.iter().map(ids_of).collect());
        counts().for_each(|(index, count)| kept.shrink(index, count));
        let mut all = kept.clone();
        let added = counts().map(|(index, count)| all.grow(index, count)).collect();
        let ratios = new.world.size.to_vec3() / old.world.size.to_vec3();
        Self { stretch: ratios.map(|ratio| if ratio.is_nan() { 1.0 } else { ratio }), origins, kept, added, all }
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        Shader::compute("migrate", "migrate_boids", space(scenario))
    }

    /// `scenario` is the new one.
    pub fn room(&self, scenario: &Scenario) -> Room {
        Room::fixed(std::slice::from_ref(scenario), vec![self.all.id_limit()])
    }

    /// `world` has the uniforms of `scenario`. `place` may move each new boid from its usual start.
    pub fn carry_out(
        &self,
        gpu: &Gpu,
        old: &Population,
        [before, scenario]: [&Scenario; 2],
        world: &Bindings,
        place: impl Fn(&mut Boid),
    ) -> Result<Population, GpuError> {
        let new = Population::empty(gpu, scenario, self.all.clone(), self.room(scenario));
        new.store.copy_from(gpu, &old.store);
        self.move_kept(gpu, old, &new, &Self::shader(scenario), world)?;
        for (species, (slots, ids)) in new.slots().zip(&self.added).enumerate() {
            let (starter, mut rank) = (Starter::new(scenario, species), self.kept.count(species));
            for run in ids {
                let start = |(id, rank)| {
                    let mut boid = starter.boid(u64::from(id), rank);
                    place(&mut boid);
                    in_world(scenario, boid)
                };
                let boids: Vec<Boid> = run.clone().zip(rank..).map(start).collect();
                new.write_slots(gpu, slots.start + rank, &boids);
                new.write_stored(gpu, 0, &boids);
                rank += boids.len() as u32;
            }
        }
        let first_newcomers: Vec<_> = (0..self.origins.len()).map(|species| self.kept.end(species)).collect();
        new.restart_attributes(gpu, [before, scenario], &first_newcomers)?;
        new.forget_last_step(gpu);
        Ok(new)
    }

    fn move_kept(
        &self,
        gpu: &Gpu,
        old: &Population,
        new: &Population,
        shader: &Shader,
        world: &Bindings,
    ) -> Result<(), GpuError> {
        let shared = world.and(&new.bindings()).and(&Bindings::from_pairs(&[
            ("source_positions", &old.drawable.positions),
            ("source_velocities", &old.drawable.velocities),
            ("source_ids", &old.drawable.ids),
        ]));
        let mut encoder = gpu.encoder("Migration::move_kept");
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for (species, (slots, origin)) in new.slots().zip(&self.origins).enumerate() {
            let Some(Range { start: first, end }) = origin.and_then(|origin| old.slots().nth(origin)) else { continue };
            let (stretch, new_first, id_limit) = (self.stretch, slots.start, self.kept.end(species));
            let numbers =
                gpu.uniform("Migration::move", &Migrants { stretch, first, end, new_first, id_limit, _padding: 0 });
            let bindings = shared.with("migration", &numbers).with("kept", &gpu.storage("Migration::kept", 4));
            Dispatch::new(gpu, shader, &bindings, end - first)?.record(&mut pass);
        }
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
        Ok(())
    }
}
