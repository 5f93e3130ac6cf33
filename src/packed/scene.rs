//! The part of a header that can change from frame to frame. It matches `assets/web/scene.js`.

use glam::{Affine3A, Vec3};
use serde::Serialize;
use serde_json::{Map, Value};

use super::tones;
use crate::{
    render::palette::{self, Appearance},
    scenario::{self, Colour, ColourBy, Fit, Scenario, Shape, Sky, Solid},
};

#[derive(Serialize)]
pub(super) struct Viewpoint {
    pub centre: [f32; 3],
    fit: Fit,
    zoom: f64,
    yaw: f64,
    pitch: f64,
    field_of_view: f64,
    roll: f64,
    focal_length: Option<f64>,
}

impl Viewpoint {
    pub fn new(scenario: &Scenario, camera: &scenario::Camera) -> Self {
        let scenario::Camera { fit, zoom, yaw, pitch, field_of_view, roll, focal_length, .. } =
            camera.orbiting(&scenario.world);
        Self {
            centre: camera.aim(&scenario.world).to_vec3().into(),
            fit,
            zoom,
            yaw,
            pitch,
            field_of_view,
            roll,
            focal_length,
        }
    }
}

#[derive(Serialize)]
pub(super) struct PackedLook {
    colour_by: ColourBy,
    attribute: Option<String>,
    shades: Vec<Colour>,
    fed_colour: Colour,
    background: Colour,
    sky: Option<Sky>,
    outline: bool,
    haze: f64,
    worm_colour: Colour,
    worm_radius: f64,
    obstacle_colour: Colour,
}

impl PackedLook {
    pub fn of(scenario: &Scenario) -> Self {
        let look = &scenario.look;
        Self {
            colour_by: look.colour_by,
            attribute: scenario.shown_attribute().map(|place| scenario.attribute_names()[place].to_owned()),
            shades: tones::shades(look),
            fed_colour: tones::fed_colour(scenario),
            background: palette::sea(scenario).map_or(look.background, |sea| sea.deep),
            sky: palette::sky(scenario).cloned(),
            outline: look.outline,
            haze: look.haze,
            worm_colour: look.worm_colour,
            worm_radius: palette::worm_radius(scenario),
            obstacle_colour: look.obstacle_colour,
        }
    }
}

#[derive(Serialize)]
pub(super) struct PackedSpeciesLook {
    colour: Colour,
    shape: Shape,
    length: f64,
    width: f64,
    fill: f64,
    stands_out: bool,
    shade_range: Option<[f64; 2]>,
}

impl PackedSpeciesLook {
    pub fn of(scenario: &Scenario, index: usize) -> Self {
        let (stands_out, appearance) = (scenario.species[index].look.stand_out, Appearance::of(scenario, index));
        let Appearance { colour, outline: shape, length, width, fill, .. } = appearance;
        let shade_range = tones::shade_range(&scenario.look, &appearance).filter(|_| !stands_out);
        Self { colour, shape, length, width, fill, stands_out, shade_range }
    }
}

#[derive(Serialize)]
pub(super) struct PackedObstacle {
    centre: [f32; 3],
    half_segment: [f32; 3],
    half_size: [f32; 3],
    radius: f32,
    /// For a block of a 2D mesh or picture that moves, its place among the header's placements.
    #[serde(skip_serializing_if = "Option::is_none")]
    placement: Option<usize>,
}

impl PackedObstacle {
    pub fn new(solid: &Solid, placement: Option<usize>) -> Self {
        let [centre, half_segment, half_size] = [solid.centre, solid.half_segment, solid.half_size].map(Vec3::into);
        Self { centre, half_segment, half_size, radius: solid.radius, placement }
    }
}

/// The three axes and the origin that take a mesh or a picture from where it was at `first` to where it is `now`.
pub(super) fn placement(first: &Solid, now: &Solid) -> [f32; 12] {
    let placed = |solid: &Solid| {
        let rotation = solid.distances.as_ref().map(|(_, rotation)| *rotation).unwrap_or_default();
        Affine3A::from_scale_rotation_translation(Vec3::splat(solid.radius), rotation, solid.centre)
    };
    (placed(now) * placed(first).inverse()).to_cols_array()
}

/// Those members of `now` that differ from the ones of `first`, at any depth. Anything but an object goes whole.
pub(super) fn changes(first: &Map<String, Value>, now: Map<String, Value>) -> Map<String, Value> {
    let changed = |(name, value): (String, Value)| match (first.get(&name), value) {
        (Some(old), new) if *old == new => None,
        (Some(Value::Object(old)), Value::Object(new)) => Some((name, changes(old, new).into())),
        (_, new) => Some((name, new)),
    };
    now.into_iter().filter_map(changed).collect()
}
