//! A scenario's numbers as shaders read them. Changing one never compiles a shader.

use glam::{UVec2, Vec2, Vec3};

use super::{
    layout::{Layout, first_radius},
    records::{Obstacle, Rules, World, words},
};
use crate::{
    scenario::{MAX_OBSTACLES, Scenario, Solid, Vector, Vision},
    state::{LARGEST_COORDINATE, Purpose, Random},
};

/// Stands for a radius or a speed without limit.
const UNLIMITED: f32 = 10.0 * LARGEST_COORDINATE;
/// How much fuller than the mean a boid's row must be before its search for the nearest starts smaller.
const CROWDED_ROW: f64 = 1.8;
/// The obstacles under one bounding box, as in `shaders/base/solid.wesl`.
const BATCH: usize = 16;

pub(super) fn world(scenario: &Scenario, layout: &Layout, worm_capacity: u32) -> World {
    let world = &scenario.world;
    World {
        size: world.size.to_vec3(),
        dt: scenario.dt as f32,
        wind: world.wind.as_ref().map_or(Vec3::ZERO, Vector::to_vec3),
        centre_pull: world.centre_pull as f32,
        wall_margin: or_zero(&world.walls, |walls| walls.margin),
        wall_weight: or_zero(&world.walls, |walls| walls.weight),
        budget: scenario.neighbour_budget,
        count: scenario.total_count() as u32,
        temperament_key: words(Random::new(scenario.seed.bits(), Purpose::Temperament, 0).bits()),
        obstacle_count: scenario.obstacles.len() as u32,
        worm_mask: worm_capacity - 1,
        zoom: 1.0,
        _padding: [0; 3],
        grids: std::array::from_fn(|index| layout.grids.get(index).copied().unwrap_or_default()),
    }
}

pub(super) fn rules(scenario: &Scenario, layout: &Layout, index: usize) -> Rules {
    let species = &scenario.species[index];
    let vision = &species.vision;
    let first_radius = first_radius(scenario, index);
    let flee_radius = or_zero(&species.flee, |flee| flee.radius);
    let max_turn = (species.max_turn.unwrap_or(0.0) * scenario.dt).to_radians();
    let hunter_reach =
        |hunter| (hunter < scenario.species.len()).then(|| scenario.catch_radius(hunter, index)).flatten();
    Rules {
        first_slot: layout.grids[index].first_slot,
        count: species.count,
        min_speed: species.speed.min as f32,
        max_speed: species.speed.max.map_or(UNLIMITED, |max| max as f32),
        vision_radius: or_zero(vision, |vision| vision.radius.unwrap_or(UNLIMITED.into())),
        cos_half_view: or_zero(vision, Vision::cos_half_angle),
        nearest: vision.as_ref().map_or(0, |vision| vision.nearest),
        first_radius: first_radius as f32,
        first_count: (CROWDED_ROW * layout.row_count(scenario, index, first_radius) + 1.0) as f32,
        self_share: or_zero(vision, |vision| vision.include_self.into()),
        separation_radius: or_zero(&species.separation, |separation| separation.radius),
        separation_weight: or_zero(&species.separation, |separation| separation.weight),
        alignment_weight: or_zero(&species.alignment, |alignment| alignment.weight),
        cohesion_weight: or_zero(&species.cohesion, |cohesion| cohesion.weight),
        flee_radius,
        flee_weight: or_zero(&species.flee, |flee| flee.weight),
        close_radius: species.separation.as_ref().map_or(flee_radius / 3.0, |separation| separation.radius as f32),
        cruise_speed: or_zero(&species.cruise, |cruise| cruise.speed),
        cruise_weight: or_zero(&species.cruise, |cruise| cruise.weight),
        drag: species.drag as f32,
        forage_radius: or_zero(&species.forage, |forage| forage.radius),
        forage_weight: or_zero(&species.forage, |forage| forage.weight),
        eat_radius: or_zero(&species.forage, |forage| forage.eat_radius),
        wander_weight: or_zero(&species.wander, |wander| wander.weight),
        wander_every: species.wander.as_ref().map_or(UVec2::ONE, |wander| wander.every.into()),
        max_turn: Vec2::new(max_turn.cos() as f32, max_turn.sin() as f32),
        half_noise: (species.noise.to_radians() / 2.0) as f32,
        avoid_lookahead: species.avoid.lookahead as f32,
        avoid_weight: species.avoid.weight as f32,
        hunter_reach: std::array::from_fn(|hunter| hunter_reach(hunter).unwrap_or(0.0) as f32),
        ..Rules::default()
    }
}

/// Every obstacle, then a box round each batch.
pub(super) fn obstacles(scenario: &Scenario) -> Vec<Obstacle> {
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

/// A number from a table that may be left out.
fn or_zero<T>(table: &Option<T>, number: impl FnOnce(&T) -> f64) -> f32 {
    table.as_ref().map_or(0.0, number) as f32
}
