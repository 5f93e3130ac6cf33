//! What a page must know to draw packed frames. It matches the type `Header` in `assets/web/packed.js`.

use std::path::Path;

use glam::{BVec3, IVec3, Vec3};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    blocks::blocks_of,
    fields::PackedField,
    models::{MOST_TRIANGLES, PackedMesh, PackedModel},
    scene::{self, PackedLook, PackedObstacle, PackedSpeciesLook, Viewpoint},
};
use crate::{
    digits::grouped,
    scenario::{Camera, Edges, Key, ObstacleLook, Scenario, Solid},
};

/// The range follows the camera in jumps of this many of a coordinate's 65,536 steps.
const SHIFT_JUMP: f32 = 4096.0;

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
    pub species: Vec<PackedSpecies>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fields: Vec<PackedField>,
    has_worms: bool,
    pub worm_stride: u64,
    camera: PackedCamera,
    look: PackedLook,
    obstacles: Vec<PackedObstacle>,
    models: Vec<PackedModel>,
    meshes: Vec<PackedMesh>,
    placements: Vec<[f32; 12]>,
    shift: [i32; 3],
    #[serde(skip)]
    is_open: BVec3,
    #[serde(skip)]
    moving: Vec<Moving>,
    /// As [`Header::scene`] gives it for step 0.
    #[serde(skip)]
    first_scene: Map<String, Value>,
}

/// An obstacle that the timeline changes.
struct Moving {
    /// Its place in the scenario.
    index: usize,
    first: Solid,
    /// That of a distance field among the placements, or of a plain shape among the header's obstacles.
    place: usize,
}

#[derive(Serialize)]
pub(crate) struct PackedSpecies {
    pub name: String,
    pub count: u32,
    pub shown: u32,
    pub perches: bool,
    #[serde(flatten)]
    look: PackedSpeciesLook,
}

#[derive(Serialize)]
struct PackedCamera {
    #[serde(flatten)]
    viewpoint: Viewpoint,
    orbit: f64,
    track: Option<Tracking>,
}

#[derive(Serialize)]
struct Tracking {
    species: usize,
    follow: f64,
    wraps: [bool; 3],
}

impl Header {
    /// The most cells that a field's picture needs, to look sharp on a page.
    pub const FIELD_CELLS: u64 = 1 << 17;

    /// Shows at most `boids`, about `worms` at most at any one time, and `field_cells` of each field.
    pub fn new(scenario: &Scenario, name: &str, [boids, worms, field_cells]: [u64; 3]) -> Self {
        let key = Key::of("camera");
        let steps = scenario.tracks_of(&key).flat_map(|track| &track.steps).chain([&0]);
        let widest =
            steps.map(|&step| scenario.camera_at(step as f64).orbiting(&scenario.world).zoom).fold(1.0, f64::min);
        let scenario = &*scenario.at(0.0);
        let (camera, size) = (&scenario.camera, scenario.world.size.to_vec3());
        let viewpoint = Viewpoint::new(scenario, camera);
        // Along an open axis boids can be anywhere, so the range is what the camera sees, with room to spare.
        let is_open = BVec3::from([0, 1, 2].map(|axis| scenario.world.edges_along(axis) == Edges::Open));
        let reach = 1.5 * size.max_element() / widest as f32;
        let low = Vec3::select(is_open, Vec3::from(viewpoint.centre) - reach, Vec3::ZERO);
        let sides = size.with_z(if scenario.dimensions() == 2 { 1.0 } else { size.z });
        let span = Vec3::select(is_open, Vec3::splat(2.0 * reach), sides);

        let (mut obstacles, mut placements, mut moving) = (Vec::new(), Vec::new(), Vec::new());
        let (mut models, mut meshes) = (indexmap::IndexMap::new(), Vec::new());
        let has_moving = scenario.has_moving_obstacles();
        let is_solid = |&(index, _): &(usize, Solid)| scenario.obstacles[index].look() == ObstacleLook::Solid;
        for (index, solid) in scenario.solids().into_iter().enumerate().filter(is_solid) {
            let moves = has_moving && scenario.is_keyed(&Key::of("obstacles").child(index));
            let placement = (moves && solid.distances.is_some()).then_some(placements.len());
            placements.extend(placement.map(|_| scene::placement(&solid, &solid)));
            let place = placement.unwrap_or(obstacles.len());
            moving.extend(moves.then(|| Moving { index, first: solid.clone(), place }));
            let obstacle = &scenario.obstacles[index];
            match obstacle.file.as_ref().and_then(|name| Some((name, scenario.files.get(name)?.model()?))) {
                Some((name, model)) if scenario.dimensions() == 3 => {
                    meshes.push(PackedMesh::new(models.insert_full(name, model).0, obstacle, &solid, placement));
                }
                _ => obstacles.extend(blocks_of(solid).iter().map(|block| PackedObstacle::new(block, placement))),
            }
        }
        let triangles = (MOST_TRIANGLES / meshes.len().max(1)).max(MOST_TRIANGLES / 100);
        let header = Self {
            version: 1,
            // Others may see the page, so a file's folders are left out.
            title: Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            description: scenario.description.clone(),
            dimensions: scenario.dimensions(),
            steps_per_second: scenario.steps_per_second,
            size: size.into(),
            low: low.into(),
            span: span.into(),
            species: (0..scenario.species.len()).map(|index| PackedSpecies::new(scenario, index, boids)).collect(),
            fields: (0..scenario.fields.len()).map(|index| PackedField::new(scenario, index, field_cells)).collect(),
            has_worms: Self::most_worms(scenario) > 0,
            worm_stride: Self::most_worms(scenario).div_ceil(worms.max(1)).max(1),
            camera: PackedCamera {
                viewpoint,
                orbit: camera.orbit,
                track: camera.track.as_ref().and_then(|name| scenario.species.get_index_of(name)).map(|species| {
                    let wraps = [0, 1, 2].map(|axis| scenario.world.edges_along(axis) == Edges::Wrap);
                    Tracking { species, follow: camera.follow, wraps }
                }),
            },
            look: PackedLook::of(scenario),
            obstacles,
            models: models.values().map(|model| PackedModel::new(model, triangles)).collect(),
            meshes,
            placements,
            shift: [0; 3],
            is_open,
            moving,
            first_scene: Map::new(),
        };
        Self { first_scene: header.scene(scenario, camera), ..header }
    }

    /// What a frame must say of its scene. `present` and `camera` are as they are at its step.
    pub fn changes(&self, present: &Scenario, camera: &Camera) -> Map<String, Value> {
        scene::changes(&self.first_scene, self.scene(present, camera))
    }

    /// The fields that can change. The items of a list go by their places.
    fn scene(&self, present: &Scenario, camera: &Camera) -> Map<String, Value> {
        let (mut obstacles, mut placements) = (Map::new(), Map::new());
        for Moving { index, first, place } in &self.moving {
            let now = present.solid(&present.obstacles[*index]);
            match now.distances {
                Some(_) => placements.insert(place.to_string(), json!(scene::placement(first, &now))),
                None => obstacles.insert(place.to_string(), json!(PackedObstacle::new(&now, None))),
            };
        }
        let species =
            (0..self.species.len()).map(|index| (index.to_string(), json!(PackedSpeciesLook::of(present, index))));
        let parts = [
            (
                "fields",
                self.fields_at(present)
                    .iter()
                    .enumerate()
                    .map(|(index, own)| (index.to_string(), json!(own)))
                    .collect::<Map<_, _>>()
                    .into(),
            ),
            ("camera", json!(Viewpoint::new(present, camera))),
            ("look", json!(PackedLook::of(present))),
            ("species", species.collect::<Map<_, _>>().into()),
            ("obstacles", obstacles.into()),
            ("placements", placements.into()),
            ("shift", json!(self.shift_for(present, camera).to_array())),
        ];
        parts.into_iter().map(|(name, part)| (name.to_owned(), part)).collect()
    }

    /// With the looks that they have in `present`.
    pub(super) fn fields_at(&self, present: &Scenario) -> Vec<PackedField> {
        let field = |(index, first): (usize, &PackedField)| PackedField::new(present, index, 0).sized(first.size);
        self.fields.iter().enumerate().map(field).collect()
    }

    /// How many boids it would take to show all, where a population that can grow gets room for that.
    pub fn wanted_boids(scenario: &Scenario) -> u64 {
        (0..scenario.species.len()).map(|index| wanted_records(scenario, index)).sum()
    }

    /// How far the range has gone with the camera along the open axes, in the steps of a coordinate's word.
    pub(super) fn shift_for(&self, present: &Scenario, camera: &Camera) -> IVec3 {
        let moved = Vec3::from(Viewpoint::new(present, camera).centre) - Vec3::from(self.camera.viewpoint.centre);
        let jumps = (moved / Vec3::from(self.span) * 65536.0 / SHIFT_JUMP).round();
        Vec3::select(self.is_open, jumps * SHIFT_JUMP, Vec3::ZERO).as_ivec3()
    }

    /// The most that its obstacles take as JSON.
    pub fn scenery_bytes(&self) -> u64 {
        const SHAPE_BYTES: usize = 200;
        let models: usize = self.models.iter().map(PackedModel::bytes).sum();
        (SHAPE_BYTES * (self.obstacles.len() + self.meshes.len()) + models) as u64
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

    /// What is left out, if anything is.
    pub fn sampling(&self) -> Option<String> {
        let total = |of: fn(&PackedSpecies) -> u32| self.species.iter().map(of).map(u64::from).sum();
        let (shown, count) = (total(|species| species.shown.min(species.count)), total(|species| species.count));
        let parts = [
            (shown < count).then(|| format!("{} of {} boids", grouped(shown), grouped(count))),
            (self.worm_stride > 1).then(|| format!("1 in {} worms", self.worm_stride)),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("{}, sampled by id", parts.join(" and ")))
    }
}

impl PackedSpecies {
    fn new(scenario: &Scenario, index: usize, most_boids: u64) -> Self {
        let species = &scenario.species[index];
        // Each species keeps a few before the rest is shared in proportion, so that a lone hunter stays.
        let few = |wanted: u64| wanted.min(most_boids / (4 * scenario.species.len() as u64));
        let (wanted, all) = (wanted_records(scenario, index), Header::wanted_boids(scenario));
        let kept: u64 = (0..scenario.species.len()).map(|index| few(wanted_records(scenario, index))).sum();
        let shown = few(wanted) + (wanted - few(wanted)) * (most_boids.min(all) - kept) / (all - kept).max(1);
        Self {
            name: scenario.species.keys()[index].clone(),
            count: species.count,
            shown: shown as u32,
            perches: species.perch.is_some(),
            look: PackedSpeciesLook::of(scenario, index),
        }
    }
}

fn wanted_records(scenario: &Scenario, species: usize) -> u64 {
    const GROWTH: u64 = 8;
    const FEWEST: u64 = 1 << 15;
    (GROWTH * u64::from(scenario.species[species].count)).max(FEWEST).min(scenario.most_members(species).into())
}
