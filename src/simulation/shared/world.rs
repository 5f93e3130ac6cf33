//! What all passes share: the world's numbers with those of the present step.

use glam::{UVec2, Vec3};

use super::words::words;
use crate::{
    gpu::{Bindings, Gpu, Staging, Uniforms, gpu_struct},
    scenario::Scenario,
    state::{Purpose, Random},
    wgsl::from_shader,
};

/// The most worlds in an ensemble.
pub(in crate::simulation) const MOST_WORLDS: usize = from_shader!("base/ensemble", MOST_WORLDS);

gpu_struct!(Step in "base/types" {
    pointer: Vec3,
    pointer_radius: f32,
    pointer_axis: Vec3,
    pointer_weight: f32,
    number: UVec2,
    random_key: UVec2,
    pointer_falloff: u32,
    first_hiding: u32,
    first_live: u32,
    first_new: u32,
    worm_end: u32,
    inspected: u32,
    log_capacity: u32,
    time: f32,
});

gpu_struct!(WorldNumbers in "base/types" {
    step: Step,
    size: Vec3,
    dt: f32,
    temperament_key: UVec2,
    budget: u32,
    count: u32,
    obstacle_count: u32,
    obstacle_leaves: u32,
    worlds: u32,
    first_segment: u32,
    first_slot: u32,
    first_id: u32,
    all_ids: u32,
    _padding: u32,
});

#[derive(Debug)]
pub(in crate::simulation) struct WorldUniforms {
    worlds: Vec<WorldNumbers>,
    buffer: Uniforms,
}

impl WorldUniforms {
    /// `id_limits` are one above each one's highest id.
    pub fn new(gpu: &Gpu, scenarios: &[Scenario], id_limits: &[u32]) -> Self {
        let mut next =
            WorldNumbers { worlds: scenarios.len() as u32, all_ids: id_limits.iter().sum(), ..WorldNumbers::default() };
        let place = |(scenario, id_limit): (&Scenario, &u32)| {
            let world = next.under(scenario);
            next.first_segment += scenario.species.len() as u32;
            next.first_slot += world.count;
            next.first_id += id_limit;
            world
        };
        let worlds: Vec<_> = scenarios.iter().zip(id_limits).map(place).collect();
        let mut padded = worlds.clone();
        padded.resize(MOST_WORLDS, WorldNumbers::default());
        Self { worlds, buffer: Uniforms::new(gpu, "WorldUniforms::buffer", &padded) }
    }

    /// For a lone world.
    pub fn set_scenario(&mut self, gpu: &Gpu, scenario: &Scenario) {
        self.worlds[0] = self.worlds[0].under(scenario);
        self.buffer.set(gpu, &self.worlds);
    }

    /// `scenarios` have the values of that step.
    pub fn begin_step(
        &self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        steps: &[Step],
        scenarios: &[Scenario],
    ) {
        let in_step = |((world, &step), scenario): ((&WorldNumbers, _), &Scenario)| WorldNumbers {
            step,
            dt: scenario.dt as f32,
            ..*world
        };
        let worlds: Vec<_> = self.worlds.iter().zip(steps).zip(scenarios).map(in_step).collect();
        staging.upload(encoder, &self.buffer.buffer, 0, &worlds);
    }

    pub fn bindings(&self) -> Bindings {
        let worlds = &self.buffer.buffer;
        Bindings::from_pairs(&[("world", worlds), ("all_worlds", worlds)])
    }
}

impl WorldNumbers {
    fn under(self, scenario: &Scenario) -> Self {
        Self {
            size: scenario.world.size.to_vec3(),
            dt: scenario.dt as f32,
            temperament_key: words(Random::new(scenario.seed.bits(), Purpose::Temperament, 0).bits()),
            budget: scenario.neighbour_budget.unwrap_or(0),
            count: scenario.total_count() as u32,
            obstacle_count: scenario.obstacles.len() as u32,
            obstacle_leaves: scenario.obstacles.len().next_power_of_two() as u32,
            ..self
        }
    }
}
