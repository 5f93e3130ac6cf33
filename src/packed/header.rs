//! What a page must know to draw packed frames. It matches the type `Header` in `assets/web/packed.js`.

use std::path::Path;

use glam::{BVec3, Vec3};
use serde::Serialize;

use super::{blocks::blocks_of, tones};
use crate::{
    Warning, WarningKind,
    render::palette::{self, Appearance},
    scenario::{Colour, ColourBy, Edges, Fit, Scenario, Shape, Sky, Vector},
};

/// The fields are those of docs/watching.md.
#[derive(Serialize)]
pub(crate) struct Header {
    version: u32,
    title: String,
    description: String,
    pub dimensions: usize,
    steps_per_second: f64,
    size: [f32; 3],
    pub low: [f32; 3],
    pub span: [f32; 3],
    pub species: Vec<Species>,
    has_worms: bool,
    pub worm_stride: u64,
    camera: Camera,
    look: Look,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Serialize)]
pub(crate) struct Species {
    name: String,
    pub count: u32,
    pub shown: u32,
    colour: Colour,
    shape: Shape,
    length: f64,
    width: f64,
    fill: f64,
    pub stands_out: bool,
    shade_range: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct Camera {
    centre: [f32; 3],
    fit: Fit,
    zoom: f64,
    yaw: f64,
    pitch: f64,
    field_of_view: f64,
    orbit: f64,
    track: Option<Tracking>,
}

#[derive(Serialize)]
struct Tracking {
    species: usize,
    follow: f64,
    wraps: [bool; 3],
}

#[derive(Serialize)]
struct Look {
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

#[derive(Serialize)]
pub(crate) struct Obstacle {
    centre: [f32; 3],
    half_segment: [f32; 3],
    half_size: [f32; 3],
    radius: f32,
}

impl Header {
    /// Shows at most `boids`, and about `worms` at most at any one time.
    pub fn new(scenario: &Scenario, name: &str, boids: u64, worms: u64) -> Self {
        let scenario = &*scenario.at(0.0);
        let (look, camera, size) = (&scenario.look, &scenario.camera, scenario.world.size.to_vec3());
        let centre = camera.centre.as_ref().map_or(size / 2.0, Vector::to_vec3);
        // Along an open axis boids can be anywhere, so the range is what the camera sees, with room to spare.
        let is_open = BVec3::from([0, 1, 2].map(|axis| scenario.world.edges_along(axis) == Edges::Open));
        let reach = 1.5 * size.max_element() / camera.zoom.min(1.0) as f32;
        let low = Vec3::select(is_open, centre - reach, Vec3::ZERO);
        let sides = size.with_z(if scenario.dimensions() == 2 { 1.0 } else { size.z });
        let span = Vec3::select(is_open, Vec3::splat(2.0 * reach), sides);
        let obstacles =
            scenario.solids().into_iter().flat_map(|solid| blocks_of(solid, scenario.dimensions())).map(|solid| {
                Obstacle {
                    centre: solid.centre.into(),
                    half_segment: solid.half_segment.into(),
                    half_size: solid.half_size.into(),
                    radius: solid.radius,
                }
            });
        Self {
            version: 1,
            // Others may see the page, so a file's folders are left out.
            title: Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            description: scenario.description.clone(),
            dimensions: scenario.dimensions(),
            steps_per_second: scenario.steps_per_second,
            size: size.into(),
            low: low.into(),
            span: span.into(),
            species: (0..scenario.species.len()).map(|index| Species::new(scenario, index, boids)).collect(),
            has_worms: Self::most_worms(scenario) > 0,
            worm_stride: Self::most_worms(scenario).div_ceil(worms.max(1)).max(1),
            camera: Camera {
                centre: centre.into(),
                fit: camera.fit,
                zoom: camera.zoom,
                yaw: camera.yaw,
                pitch: camera.pitch,
                field_of_view: camera.field_of_view,
                orbit: camera.orbit,
                track: camera.track.as_ref().and_then(|name| scenario.species.get_index_of(name)).map(|species| {
                    let wraps = [0, 1, 2].map(|axis| scenario.world.edges_along(axis) == Edges::Wrap);
                    Tracking { species, follow: camera.follow, wraps }
                }),
            },
            look: Look {
                colour_by: look.colour_by,
                attribute: scenario.shown_attribute().map(|place| scenario.attribute_names()[place].to_owned()),
                shades: tones::shades(look),
                fed_colour: palette::FED,
                background: palette::sea(scenario).map_or(look.background, |sea| sea.deep),
                sky: palette::sky(scenario).cloned(),
                outline: look.outline,
                haze: look.haze,
                worm_colour: look.worm_colour,
                worm_radius: palette::worm_radius(scenario),
                obstacle_colour: look.obstacle_colour,
            },
            obstacles: obstacles.collect(),
        }
    }

    /// The most worms that are out at once.
    pub fn most_worms(scenario: &Scenario) -> u64 {
        let widest = scenario.at_most();
        let worms = widest.worms.as_ref();
        worms.map_or(0, |worms| (worms.rate * f64::from(worms.lifetime)).ceil() as u64 + worms.planned.len() as u64)
    }

    pub fn words_per_boid(&self) -> usize {
        2 * self.dimensions
    }

    /// Warns if the timeline moves what a page takes from this header, once and for all.
    pub fn stillness(scenario: &Scenario) -> Option<Warning> {
        let message = "the page shows obstacles, colours and the camera as they are at step 0";
        let moves = scenario.has_moving_obstacles() || scenario.timeline.iter().any(|track| track.is_for_show());
        moves.then(|| Warning::new(WarningKind::Ignored, "timeline", message))
    }

    /// What is left out, if anything is.
    pub fn sampling(&self) -> Option<String> {
        let total = |of: fn(&Species) -> u32| indicatif::HumanCount(self.species.iter().map(of).map(u64::from).sum());
        let (shown, count) = (total(|species| species.shown), total(|species| species.count));
        let parts = [
            (shown.0 < count.0).then(|| format!("{shown} of {count} boids")),
            (self.worm_stride > 1).then(|| format!("1 in {} worms", self.worm_stride)),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("{}, sampled by id", parts.join(" and ")))
    }
}

impl Species {
    fn new(scenario: &Scenario, index: usize, most_boids: u64) -> Self {
        let (species, appearance) = (&scenario.species[index], Appearance::of(scenario, index));
        // Each species keeps a few before the rest is shared in proportion, so that a lone hunter stays.
        let few = |count: u32| u64::from(count).min(most_boids / (4 * scenario.species.len() as u64));
        let kept: u64 = scenario.species.values().map(|species| few(species.count)).sum();
        let (room, others) = (most_boids.min(scenario.total_count()) - kept, scenario.total_count() - kept);
        let shown = few(species.count) + (u64::from(species.count) - few(species.count)) * room / others.max(1);
        Self {
            name: scenario.species.keys()[index].clone(),
            count: species.count,
            shown: shown as u32,
            colour: appearance.colour,
            shape: species.look.shape,
            length: appearance.length,
            width: appearance.width,
            fill: appearance.fill,
            stands_out: species.look.stand_out,
            shade_range: tones::shade_range(&scenario.look, &appearance).filter(|_| !species.look.stand_out),
        }
    }
}
