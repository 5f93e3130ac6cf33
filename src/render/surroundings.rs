//! What only a 3D picture has, as the shaders read it: its light, its water, and each species' body.

use glam::{Vec3, Vec4};

use super::{
    Budget, Frame, Lighting,
    palette::{self, Appearance, rgb},
};
use crate::{
    geometry::linear_of,
    gpu::gpu_struct,
    scenario::{MAX_SPECIES, Scenario, Shape},
    wgsl::from_shader,
};

const SLICES: u32 = from_shader!("lit/volumes", SLICES);
const EYE_CELLS: u32 = from_shader!("lit/volumes", EYE_CELLS);
const MOST_SUN_CELLS: u32 = from_shader!("lit/volumes", MOST_SUN_CELLS);
/// The columns of both volumes together.
pub(super) const VOLUME_COLUMNS: u32 = EYE_CELLS * EYE_CELLS + MOST_SUN_CELLS * MOST_SUN_CELLS;
/// Their cells, and then two costs for each slice and two reaches.
pub(super) const VOLUME_WORDS: u32 = SLICES * (VOLUME_COLUMNS + 2) + 2;

/// A cell of the sun's volume is at least this many boids wide, or each one's passing would make the shade flicker.
const BOIDS_ACROSS_A_CELL: f64 = 3.0;
/// Pictures that are more seconds apart than this don't go on from one another.
const LONGEST_GAP: f64 = 0.5;

gpu_struct!(Body in "draw/scene" {
    scale: Vec3,
    shine: f32,
    silhouette: Vec3,
    beats_per_second: f32,
    per_colour: Vec3,
    mesh_pixels: f32,
    outline: u32,
    flies: u32,
    glides: u32,
    index_count: u32,
});

gpu_struct!(Surroundings in "draw/scene" {
    clip_from_world: [Vec4; 4],
    to_sun: Vec3,
    water_level: f32,
    sunlight: Vec3,
    visibility: f32,
    light_above: Vec3,
    elapsed: f32,
    light_below: Vec3,
    steps_per_second: f32,
    sun_right: Vec3,
    sun_cells: u32,
    sun_up: Vec3,
    sun_span: f32,
    shallow: Vec4,
    deep: Vec3,
    most_shapes: f32,
    floor: Vec3,
    most_triangles: f32,
    bodies: [Body; MAX_SPECIES],
});

/// In the seconds of [`Scenario::seconds_at`].
pub(super) struct Pace {
    /// Since the last picture of this flock, if there was one.
    pub elapsed: Option<f64>,
    pub steps_per_second: f64,
}

impl Surroundings {
    pub fn new(scenario: &Scenario, frame: &Frame, budget: Budget, pace: Pace) -> Self {
        let (view, size) = (frame.projection(scenario), scenario.world.size.to_vec3());
        let lighting = frame.host_lighting(scenario).unwrap_or_else(|| Lighting::of(scenario));
        let to_sun = lighting.to_sun.normalize_or(Vec3::Y);
        let (sun_right, sun_up) = to_sun.any_orthonormal_pair();
        let boid = Appearance::of(scenario, scenario.largest_species());
        let cells = f64::from(size.length()) / (BOIDS_ACROSS_A_CELL * boid.length.max(boid.width));
        let sea = palette::sea(scenario).cloned().unwrap_or_default();
        let [shallow, deep, floor] = [sea.shallow, sea.deep, sea.floor].map(|colour| linear_of(rgb(colour)));
        // The eye never goes under the lake or out of the sea: the water gives way to it.
        let (eye, clearance) = (view.eye().y, 0.004 * view.distance);
        let is_under_water = palette::sea(scenario).is_some();
        Self {
            clip_from_world: view.clip_from_world(frame.size.as_vec2()).to_cols_array_2d().map(Vec4::from),
            to_sun,
            water_level: if is_under_water { size.y.max(eye + 20.0 * clearance) } else { (eye - clearance).min(0.0) },
            sunlight: lighting.sun,
            visibility: sea.visibility.map_or(2.0 * size.length(), |distance| distance as f32),
            light_above: lighting.above,
            elapsed: pace.elapsed.filter(|seconds| seconds.abs() <= LONGEST_GAP).unwrap_or(1.0) as f32,
            light_below: lighting.below,
            steps_per_second: pace.steps_per_second as f32,
            sun_right,
            sun_cells: (cells as u32).clamp(8, MOST_SUN_CELLS),
            sun_up,
            sun_span: size.length(),
            shallow: shallow.extend(1.0),
            deep,
            most_shapes: budget.shapes,
            floor,
            most_triangles: budget.triangles,
            bodies: std::array::from_fn(|index| {
                if index < scenario.species.len() { Body::new(scenario, index) } else { Body::default() }
            }),
        }
    }
}

impl Body {
    fn new(scenario: &Scenario, index: usize) -> Self {
        let (species, creature) = (&scenario.species[index], scenario.creature(index));
        let (look, appearance) = (&species.look, Appearance::of(scenario, index));
        let (length, is_own) = (appearance.length as f32, look.model.is_some());
        let across = if creature.width > 1e-3 { appearance.width as f32 / creature.width } else { length };
        // What stands out is a hunter as a rule, and large animals beat slowly.
        let slowing = if look.stand_out && !is_own { 0.45 } else { 1.0 };
        let usual_shine = if look.shape == Shape::Fish && !is_own { 0.7 } else { 0.06 };
        Self {
            scale: Vec3::new(length, across, across),
            shine: look.shine.map_or(usual_shine, |shine| shine as f32),
            silhouette: creature.silhouette * across * Vec3::new(across, length, length),
            beats_per_second: look.beat.map_or(slowing * creature.beats_per_second, |rate| rate as f32),
            per_colour: creature.colour.recip(),
            // Only our own outlines look like their meshes.
            mesh_pixels: if is_own { 9.0 } else { 22.0 },
            outline: appearance.outline as u32,
            flies: species.flight.is_some().into(),
            glides: (look.shape == Shape::Bird && !is_own).into(),
            index_count: 3 * creature.model.triangles.len() as u32,
        }
    }
}
