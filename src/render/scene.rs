//! A frame and a look as the drawing shaders read them: the structs of `shaders/draw/scene.wesl`.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{
    Frame, Host,
    palette::{self, Appearance, FieldAppearance, rgb},
    surroundings::Surroundings,
};
use crate::{
    gpu::gpu_struct,
    scenario::{
        MAX_FIELDS, MAX_SPECIES, Scenario,
        rule::{Force, MAX_FORCES},
    },
    simulation::{FlockView, NONE, split_time},
};

/// Animation starts over after this long, before float32 gets too coarse for a wing beat.
const ANIMATION_SECONDS: f64 = 3600.0;

gpu_struct!(Style in "draw/scene" {
    colour: Vec3,
    shape: u32,
    length: f32,
    width: f32,
    fill: f32,
    stands_out: u32,
    speed_range: Vec2,
    most_change: f32,
    most_neighbours: f32,
    flocks_with: u32,
    cos_half_view: f32,
    first_slot: u32,
    size_spread: f32,
    size_draw: u32,
    _padding: u32,
    attribute_range: Vec2,
});

gpu_struct!(FieldStyle in "draw/scene" {
    ramp: [Vec4; 7],
    range: Vec2,
    _padding: Vec2,
});

gpu_struct!(Scene in "draw/scene" {
    centre: Vec3,
    distance: f32,
    right: Vec3,
    focal: f32,
    down: Vec3,
    blend: f32,
    forward: Vec3,
    seconds: f32,
    middle: Vec2,
    size: Vec2,
    background: Vec4,
    zenith: Vec3,
    has_outline: u32,
    horizon: Vec3,
    haze: f32,
    glow: Vec3,
    point: f32,
    ground: Vec3,
    trail_fade: f32,
    worm_colour: Vec3,
    worm_radius: f32,
    obstacle_colour: Vec3,
    colour_by: u32,
    ink: Vec3,
    first_worm: u32,
    map_size: UVec2,
    map_scale: f32,
    species_count: u32,
    cell_size: Vec3,
    inspected: u32,
    host_depth_terms: Vec4,
    time: Vec2,
    step: u32,
    fade: f32,
    unseen_opacity: f32,
    _padding: [u32; 3],
    ramp: [Vec4; 7],
    force_colours: [Vec4; MAX_FORCES],
    styles: [Style; MAX_SPECIES],
    field_styles: [FieldStyle; MAX_FIELDS],
    surroundings: Surroundings,
});

impl Scene {
    /// `scenario` has the values of the frame's moment.
    pub fn new(
        flock: &FlockView<'_>,
        scenario: &Scenario,
        frame: &Frame,
        map_size: UVec2,
        surroundings: Surroundings,
    ) -> Self {
        let (look, view) = (&scenario.look, frame.projection(scenario));
        let sky = look.sky.clone().unwrap_or_default();
        let steps = flock.step as f64 + f64::from(frame.blend);
        let behind = palette::sky(scenario).map(|sky| sky.horizon).or(palette::sea(scenario).map(|sea| sea.deep));
        let (mut forces, mut slots) = (Force::all(), flock.slots.iter());
        Self {
            centre: view.centre,
            distance: view.distance,
            right: view.right,
            focal: view.focal,
            down: view.down,
            blend: frame.blend,
            forward: view.forward,
            seconds: (flock.scenario.seconds_at(steps) % ANIMATION_SECONDS) as f32,
            middle: view.middle,
            size: frame.size.as_vec2(),
            background: rgb(look.background).extend(if frame.transparent { 0.0 } else { 1.0 }),
            zenith: rgb(sky.zenith),
            has_outline: (look.outline && frame.host_of(scenario).is_none_or(|host| host.draws_scenery)).into(),
            horizon: rgb(sky.horizon),
            haze: frame.host_lighting(scenario).map_or(look.haze as f32, |_| 0.0),
            glow: rgb(sky.glow),
            point: frame.pixels_per_point,
            ground: rgb(sky.ground),
            // After `trails` steps a twentieth is left.
            trail_fade: (-3.0 / look.trails.max(1e-9)).exp() as f32,
            worm_colour: rgb(look.worm_colour),
            worm_radius: palette::worm_radius(scenario) as f32,
            obstacle_colour: rgb(look.obstacle_colour),
            colour_by: look.colour_by as u32,
            ink: if rgb(behind.unwrap_or(look.background)).element_sum() > 1.5 { Vec3::ZERO } else { Vec3::ONE },
            first_worm: flock.worm_numbers.0,
            map_size,
            map_scale: map_size.x as f32 / frame.size.x as f32,
            species_count: scenario.species.len() as u32,
            inspected: flock.inspected.unwrap_or(NONE),
            // A scenario that marks a boid from the start is still about the whole flock.
            unseen_opacity: if flock.inspected.is_none_or(|id| look.inspect == Some(id)) { 1.0 } else { 0.25 },
            _padding: [0; 3],
            cell_size: Vec3::ZERO,
            host_depth_terms: frame.host.as_ref().map_or(Vec4::ZERO, Host::depth_terms),
            time: split_time(flock.scenario.time_at(flock.step)),
            step: flock.step as u32,
            fade: look.fade as f32,
            field_styles: std::array::from_fn(|index| {
                if index < scenario.fields.len() { FieldStyle::new(scenario, index) } else { FieldStyle::default() }
            }),
            ramp: palette::ramp(look).map(|colour| rgb(colour).extend(1.0)),
            force_colours: std::array::from_fn(|_| {
                forces.next().map_or(Vec4::ZERO, |force| rgb(force.colour).extend(1.0))
            }),
            styles: std::array::from_fn(|index| {
                slots.next().map_or_else(Style::default, |slots| Style::new(scenario, index, slots.start))
            }),
            surroundings,
        }
    }
}

impl FieldStyle {
    fn new(scenario: &Scenario, index: usize) -> Self {
        let FieldAppearance { range, colours, opacities } = FieldAppearance::of(scenario, index);
        let ramp = std::array::from_fn(|stop| rgb(colours[stop]).extend(opacities[stop] as f32));
        Self { ramp, range: range.map(|end| end as f32).into(), _padding: Vec2::ZERO }
    }
}

impl Style {
    fn new(scenario: &Scenario, index: usize, first_slot: u32) -> Self {
        let (species, appearance) = (&scenario.species[index], Appearance::of(scenario, index));
        let size = species.varying("size");
        let narrowed = species.vision.as_ref().filter(|vision| vision.angle < 360.0);
        Self {
            colour: rgb(appearance.colour),
            shape: species.look.shape as u32,
            length: appearance.length as f32,
            width: appearance.width as f32,
            fill: appearance.fill as f32,
            stands_out: species.look.stand_out.into(),
            speed_range: appearance.speed_range.map(|speed| speed as f32).into(),
            most_change: (appearance.most_force * scenario.dt) as f32,
            most_neighbours: appearance.most_neighbours as f32,
            flocks_with: scenario.flock_mask(index),
            cos_half_view: narrowed.map_or(-2.0, |vision| vision.cos_half_angle() as f32),
            _padding: 0,
            first_slot,
            size_spread: size.map_or(0.0, |size| size.spread as f32),
            size_draw: size.map_or(0, |size| size.draw),
            attribute_range: appearance.attribute_range.map(|end| end as f32).into(),
        }
    }
}
