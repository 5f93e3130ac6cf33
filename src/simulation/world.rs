//! The uniforms that all passes share: the world's numbers with those of the present step, and the obstacles.

use std::mem::offset_of;

use glam::{UVec2, Vec3};

use super::words::words;
use crate::{
    gpu::{Bindings, Gpu, GpuError, Uniforms, gpu_struct},
    scenario::{MAX_OBSTACLES, Scenario, Solid},
    state::{Purpose, Random},
};

/// The obstacles under one bounding box, as in `shaders/base/solid.wesl`.
const BATCH: usize = 16;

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
    _padding: u32,
});

gpu_struct!(World in "base/types" {
    step: Step,
    size: Vec3,
    dt: f32,
    temperament_key: UVec2,
    budget: u32,
    count: u32,
    obstacle_count: u32,
    _padding: [u32; 3],
});

gpu_struct!(Obstacle in "base/types" {
    centre: Vec3,
    radius: f32,
    half_segment: Vec3,
    _padding: u32,
    half_size: Vec3,
    _more_padding: u32,
});

#[derive(Debug)]
pub(super) struct WorldUniforms {
    world: Uniforms,
    obstacles: Uniforms,
}

impl WorldUniforms {
    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Self {
        Self {
            world: Uniforms::new(gpu, "WorldUniforms::world", &[world(scenario)]),
            obstacles: Uniforms::new(gpu, "WorldUniforms::obstacles", &obstacles(scenario)),
        }
    }

    pub fn set_scenario(&mut self, gpu: &Gpu, scenario: &Scenario) {
        self.world.set(gpu, &[world(scenario)]);
        self.obstacles.set(gpu, &obstacles(scenario));
    }

    pub fn begin_step(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, step: Step) -> Result<(), GpuError> {
        gpu.upload(encoder, &self.world.buffer, offset_of!(World, step) as u64, &[step])
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("world", &self.world.buffer), ("obstacles", &self.obstacles.buffer)])
    }
}

fn world(scenario: &Scenario) -> World {
    World {
        size: scenario.world.size.to_vec3(),
        dt: scenario.dt as f32,
        temperament_key: words(Random::new(scenario.seed.bits(), Purpose::Temperament, 0).bits()),
        budget: scenario.neighbour_budget,
        count: scenario.total_count() as u32,
        obstacle_count: scenario.obstacles.len() as u32,
        ..World::default()
    }
}

/// Every obstacle, then a box round each batch.
fn obstacles(scenario: &Scenario) -> Vec<Obstacle> {
    let solids: Vec<Solid> = scenario.obstacles.iter().map(|obstacle| obstacle.solid()).collect();
    let record = |&Solid { centre, half_segment, half_size, radius }| Obstacle {
        centre,
        radius,
        half_segment,
        half_size,
        ..Obstacle::default()
    };
    let bounds = |batch: &[Solid]| {
        let low = batch.iter().fold(Vec3::MAX, |low, solid| low.min(solid.centre - solid.half_extent()));
        let high = batch.iter().fold(Vec3::MIN, |high, solid| high.max(solid.centre + solid.half_extent()));
        let rounding = 1e-6 * low.abs().max(high.abs());
        Obstacle { centre: low.midpoint(high), half_size: (high - low) / 2.0 + rounding, ..Obstacle::default() }
    };
    let mut records: Vec<Obstacle> = solids.iter().map(record).collect();
    records.resize(MAX_OBSTACLES, Obstacle::default());
    records.extend(solids.chunks(BATCH).map(bounds));
    records.resize(MAX_OBSTACLES + MAX_OBSTACLES / BATCH, Obstacle::default());
    records
}
