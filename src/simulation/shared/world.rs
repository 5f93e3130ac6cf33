//! What all passes share: the world's numbers with those of the present step.

use glam::{UVec2, Vec2, Vec3};

use super::{Headcounts, lattices::lattices, words::words};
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
    first_row: u32,
    all_rows: u32,
    time_rest: f32,
});

/// The bytes at which a lone world's numbers go on with these.
const HEADCOUNTS: usize = size_of::<WorldNumbers>();
const LATTICES: usize = HEADCOUNTS + size_of::<Headcounts>();

#[derive(Debug)]
pub(in crate::simulation) struct WorldUniforms {
    worlds: Vec<WorldNumbers>,
    buffer: Uniforms,
}

impl WorldUniforms {
    /// For each world, `slots` and `rows` say how many it has room for.
    pub fn new(gpu: &Gpu, scenarios: &[Scenario], slots: impl Iterator<Item = u32>, rows: &[u32]) -> Self {
        let mut next =
            WorldNumbers { worlds: scenarios.len() as u32, all_rows: rows.iter().sum(), ..WorldNumbers::default() };
        let place = |((scenario, count), rows): ((&Scenario, u32), &u32)| {
            let world = WorldNumbers { count, ..next }.under(scenario);
            next.first_segment += scenario.species.len() as u32;
            next.first_slot += count;
            next.first_row += rows;
            world
        };
        let worlds: Vec<_> = scenarios.iter().zip(slots).zip(rows).map(place).collect();
        let mut padded = worlds.clone();
        padded.resize(MOST_WORLDS, WorldNumbers::default());
        let own = Self { worlds, buffer: Uniforms::new(gpu, "WorldUniforms::buffer", &padded) };
        own.write_lattices(gpu, &scenarios[0]);
        own
    }

    /// For a lone world.
    pub fn set_scenario(&mut self, gpu: &Gpu, scenario: &Scenario) {
        self.worlds[0] = self.worlds[0].under(scenario);
        self.buffer.set(gpu, &self.worlds);
        self.write_lattices(gpu, scenario);
    }

    fn write_lattices(&self, gpu: &Gpu, scenario: &Scenario) {
        if !scenario.fields.is_empty() {
            gpu.write(
                &self.buffer.buffer,
                (LATTICES / size_of::<u32>()) as u64,
                bytemuck::cast_slice::<_, u32>(&lattices(scenario)),
            );
        }
    }

    /// Records a copy of the population's own, for the passes that read them.
    pub fn copy_headcounts(&self, encoder: &mut wgpu::CommandEncoder, headcounts: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(headcounts, 0, &self.buffer.buffer, HEADCOUNTS as u64, None);
    }

    /// `scenarios` have the values of that step. `time` is the first one's, as [`split_time`](super::split_time) gives it.
    pub fn begin_step(
        &self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        steps: &[Step],
        scenarios: &[Scenario],
        time: Vec2,
    ) {
        let in_step = |((world, &step), scenario): ((&WorldNumbers, _), &Scenario)| WorldNumbers {
            step,
            dt: scenario.dt as f32,
            time_rest: time.y,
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
            obstacle_count: scenario.obstacles.len() as u32,
            obstacle_leaves: scenario.obstacles.len().next_power_of_two() as u32,
            ..self
        }
    }
}
