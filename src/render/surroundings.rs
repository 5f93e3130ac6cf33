//! What only a 3D picture has, as the shaders read it: its light, its water, and each species' body.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::{
    Budget, Frame, Lighting,
    layers::MOST_SUN_CELLS,
    palette::{self, Appearance, rgb},
    shadows,
};
use crate::{
    geometry::linear_of,
    gpu::gpu_struct,
    scenario::{MAX_SPECIES, Scenario, Shape},
};

/// A cell of the sun's volume is at least this many boids wide, or each one's passing would make the shade flicker.
const BOIDS_ACROSS_A_CELL: f64 = 3.0;

gpu_struct!(Body in "draw/scene" {
    scale: Vec3,
    shine: f32,
    silhouette: Vec3,
    beats_per_second: f32,
    per_colour: Vec3,
    mesh_pixels: f32,
    outline: u32,
    flies: u32,
    stand: f32,
    index_count: u32,
});

gpu_struct!(Surroundings in "draw/scene" {
    clip_from_world: [Vec4; 4],
    to_sun: Vec3,
    water_level: f32,
    sunlight: Vec3,
    visibility: f32,
    light_above: Vec3,
    sky_brightness: f32,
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
    land: Vec3,
    sky_is_hdr: u32,
    sky_turn: Vec2,
    lens: Vec2,
    lens_taps: u32,
    _padding: [u32; 3],
    ambient: [Vec4; 6],
    shadow_box: [Vec4; 2],
    bodies: [Body; MAX_SPECIES],
});

impl Surroundings {
    /// `pace` is the steps for each second of [`Scenario::seconds_at`].
    pub fn new(scenario: &Scenario, frame: &Frame, budget: Budget, pace: f64) -> Self {
        let (view, size) = (frame.projection(scenario), scenario.world.size.to_vec3());
        let lighting = frame.host_lighting(scenario).unwrap_or_else(|| Lighting::of(scenario));
        let to_sun = lighting.to_sun.normalize_or(Vec3::Y);
        // With one axis level, a town fills the map of shadows even under a low sun.
        let sun_right = Vec3::Y.cross(to_sun).normalize_or(Vec3::X);
        let sun_up = to_sun.cross(sun_right);
        let (sky, panorama) = (palette::sky(scenario).cloned().unwrap_or_default(), palette::panorama(scenario));
        let focus = frame.camera.focus.map_or(view.distance, |distance| distance as f32);
        let boid = Appearance::of(scenario, scenario.largest_species());
        let cells = f64::from(size.length()) / (BOIDS_ACROSS_A_CELL * boid.length.max(boid.width));
        let sea = palette::sea(scenario).cloned().unwrap_or_default();
        let [shallow, deep, floor] = [sea.shallow, sea.deep, sea.floor].map(|colour| linear_of(rgb(colour)));
        // The eye never goes under the terrain or out of the sea: they give way to it.
        let (eye, clearance) = (view.eye().y, 0.004 * view.distance);
        let is_under_water = palette::sea(scenario).is_some();
        Self {
            clip_from_world: view.clip_from_world(frame.size.as_vec2()).to_cols_array_2d().map(Vec4::from),
            to_sun,
            water_level: if is_under_water { size.y.max(eye + 20.0 * clearance) } else { (eye - clearance).min(0.0) },
            sunlight: lighting.sun,
            visibility: sea.visibility.map_or(2.0 * size.length(), |distance| distance as f32),
            light_above: lighting.above,
            sky_brightness: sky.brightness as f32,
            light_below: lighting.below,
            steps_per_second: pace as f32,
            sun_right,
            sun_cells: (cells as u32).clamp(8, MOST_SUN_CELLS),
            sun_up,
            sun_span: size.length(),
            shallow: shallow.extend(1.0),
            deep,
            most_shapes: budget.shapes,
            floor,
            most_triangles: budget.triangles,
            land: linear_of(rgb(sky.land)),
            sky_is_hdr: panorama.is_some_and(|own| own.is_hdr).into(),
            sky_turn: Vec2::from_angle(sky.turn.to_radians() as f32),
            lens: Vec2::new(frame.camera.aperture as f32 * view.focal, focus),
            lens_taps: budget.lens_taps,
            _padding: [0; 3],
            ambient: panorama.map_or_else(Default::default, |own| own.ambient.map(|light| light.extend(0.0))),
            shadow_box: shadows::covered(scenario, Mat3::from_cols(sun_right, sun_up, to_sun), budget.shadow_side),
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
        let (scale, is_own) = (appearance.scale_of(&creature), look.model.is_some());
        let usual_shine = if look.shape == Shape::Fish && !is_own { 0.7 } else { 0.06 };
        Self {
            scale,
            shine: look.shine.map_or(usual_shine, |shine| shine as f32),
            silhouette: creature.silhouette * scale.y * Vec3::new(scale.y, scale.x, scale.x),
            beats_per_second: scenario.beats_per_second(index),
            per_colour: creature.colour.recip(),
            // Only our own outlines look like their meshes.
            mesh_pixels: if is_own { 9.0 } else { 22.0 },
            outline: appearance.outline as u32,
            flies: species.flight.is_some().into(),
            stand: creature.stand * scale.y,
            index_count: 3 * creature.model.triangles.len() as u32,
        }
    }
}
