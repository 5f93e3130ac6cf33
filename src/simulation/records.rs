//! The twins of the structs in `shaders/base/types.wesl`, which explains their fields.

use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::{gpu::gpu_struct, scenario::MAX_SPECIES};

pub(crate) const NONE: u32 = u32::MAX;
pub(crate) const NEIGHBOUR_BITS: u32 = 0x0fff_ffff;
pub(crate) const SAMPLED: u32 = 0x1000_0000;

/// A 64-bit number as shaders hold it.
pub(crate) fn words(number: u64) -> UVec2 {
    UVec2::new(number as u32, (number >> 32) as u32)
}

pub(crate) fn from_words(words: UVec2) -> u64 {
    u64::from(words.x) | u64::from(words.y) << 32
}

gpu_struct!(Grid in "base/types" {
    cells: Vec3,
    first_cell: u32,
    cells_per_unit: Vec3,
    first_slot: u32,
    cell_size: Vec3,
    count: u32,
    per_cells: Vec3,
    first_node: u32,
    leaves: u32,
    _padding: [u32; 3],
});

gpu_struct!(World in "base/types" {
    size: Vec3,
    dt: f32,
    wind: Vec3,
    centre_pull: f32,
    wall_margin: f32,
    wall_weight: f32,
    budget: u32,
    count: u32,
    temperament_key: UVec2,
    obstacle_count: u32,
    worm_mask: u32,
    zoom: f32,
    _padding: [u32; 3],
    grids: [Grid; MAX_SPECIES],
});

gpu_struct!(Rules in "base/types" {
    first_slot: u32,
    count: u32,
    min_speed: f32,
    max_speed: f32,
    vision_radius: f32,
    cos_half_view: f32,
    nearest: u32,
    first_radius: f32,
    first_count: f32,
    self_share: f32,
    separation_radius: f32,
    separation_weight: f32,
    alignment_weight: f32,
    cohesion_weight: f32,
    flee_radius: f32,
    flee_weight: f32,
    close_radius: f32,
    cruise_speed: f32,
    cruise_weight: f32,
    drag: f32,
    forage_radius: f32,
    forage_weight: f32,
    eat_radius: f32,
    wander_weight: f32,
    wander_every: UVec2,
    max_turn: Vec2,
    half_noise: f32,
    avoid_lookahead: f32,
    avoid_weight: f32,
    _padding: u32,
    hunter_reach: [f32; MAX_SPECIES],
});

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

gpu_struct!(Part in "base/part" {
    first: u32,
    end: u32,
    level: u32,
    stride: u32,
});

gpu_struct!(Memory in "base/types" {
    fed: u32,
    worm: u32,
});

gpu_struct!(Worm in "base/types" {
    position: Vec3,
    eater: u32,
    id: UVec2,
    eaten: u32,
    _padding: u32,
});

gpu_struct!(Obstacle in "base/types" {
    centre: Vec3,
    radius: f32,
    half_segment: Vec3,
    _padding: u32,
    half_size: Vec3,
    _more_padding: u32,
});

gpu_struct!(Node in "base/types" {
    low: Vec3,
    _padding: u32,
    high: Vec3,
    _more_padding: u32,
});

gpu_struct!(Entry in "base/types" {
    when: u32,
    boid: u32,
    other: UVec2,
});

gpu_struct!(Report in "base/types" {
    position: Vec3,
    id: u32,
    velocity: Vec3,
    species: u32,
    new_position: Vec3,
    senses: u32,
    new_velocity: Vec3,
    fed: u32,
    farthest: f32,
    farthest_id: u32,
    is_filled: u32,
    _padding: u32,
    forces: [Vec4; 8],
});

gpu_struct!(Counters in "base/types" {
    sampled: u32,
    most_sampled: u32,
    loop_was_cut: u32,
    logged: u32,
    worms_eaten: UVec2,
    catches: UVec2,
    candidates: UVec2,
    _padding: [u32; 2],
    report: Report,
});

gpu_struct!(Migration in "migrate" {
    stretch: Vec3,
    first: u32,
    end: u32,
    new_first: u32,
    id_limit: u32,
    _padding: u32,
});
