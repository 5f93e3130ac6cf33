//! The obstacles, their tree and their distance fields, as `shaders/base/obstacle_tree.wesl` reads them.

use std::sync::Arc;

use glam::Vec3;

use super::stage::{Change, Playing, Stage, Starting};
use crate::{
    geometry::DistanceField,
    gpu::{Bindings, Constants, Gpu, GpuError, Staging, Texels},
    scenario::{Ease, Key, ObstacleTree, Scenario, Solid, TreeNode},
    wgsl::{Flag, from_shader},
};

const IS_BOX: u32 = from_shader!("base/obstacle_tree", IS_BOX);

/// What a shader that reads the obstacles is compiled with, besides `constants`.
pub(crate) fn with_obstacles(constants: Constants, scenario: &Scenario) -> Constants {
    let ground = scenario.has_distance_fields().then(|| scenario.ground()).flatten();
    constants
        .flag(Flag::HAS_GROUND, ground.is_some())
        .number("GROUND", ground.map_or(0, |(place, _)| place as u32))
        .flag(Flag::HAS_OBSTACLES, !scenario.obstacles.is_empty())
        .flag(Flag::HAS_DISTANCE_FIELDS, scenario.has_distance_fields())
        .flag(Flag::OBSTACLES_MOVE, scenario.has_moving_obstacles())
}

#[derive(Debug)]
pub(in crate::simulation) struct Obstacles {
    tree: Texels,
    /// What `tree` holds, unless the timeline has written it since.
    written: Vec<[u32; 4]>,
    distance_fields: Texels,
    held: Vec<Arc<DistanceField>>,
}

impl Stage for Obstacles {
    fn new(&Starting { gpu, scenarios, .. }: &Starting<'_>) -> Self {
        let [tree, distance_fields] =
            ["Obstacles::tree", "Obstacles::distance_fields"].map(|label| Texels::new(gpu, label, Vec::new()));
        let mut obstacles = Self { tree, written: Vec::new(), distance_fields, held: Vec::new() };
        obstacles.set(gpu, &scenarios[0]);
        obstacles
    }

    fn bindings(&self) -> Bindings {
        Bindings::of_texels("obstacles", &self.tree).and(&Bindings::of_texels("distance_fields", &self.distance_fields))
    }

    fn change(&mut self, change: &Change<'_>) -> Result<(), GpuError> {
        self.set(change.gpu, change.scenario);
        Ok(())
    }

    fn play(&mut self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, playing: &mut Playing<'_>) {
        if playing.scenario.has_moving_obstacles() {
            let earlier = solids_before(playing);
            self.written.clear();
            self.tree.upload(staging, encoder, obstacle_texels(playing.present.solids(), &earlier));
        }
    }
}

impl Obstacles {
    fn set(&mut self, gpu: &Gpu, scenario: &Scenario) {
        let solids = scenario.solids();
        let distance_fields = distance_fields_of(&solids);
        if !distance_fields.iter().map(Arc::as_ptr).eq(self.held.iter().map(Arc::as_ptr)) {
            self.distance_fields.set(gpu, distance_fields.iter().flat_map(|distances| distances.texels()).collect());
            self.held = distance_fields;
        }
        let earlier = if scenario.has_moving_obstacles() { solids.clone() } else { Vec::new() };
        let texels = obstacle_texels(solids, &earlier);
        if self.written != texels {
            self.tree.set(gpu, texels.clone());
            self.written = texels;
        }
    }
}

/// Where the obstacles come from in this step. One that is held jumps, and sweeps nothing on its way.
fn solids_before(Playing { scenario, present, step, .. }: &mut Playing<'_>) -> Vec<Solid> {
    let key = Key::of("obstacles");
    let gliding = || scenario.tracks_of(&key).filter(|track| track.ease != Ease::Hold);
    gliding().for_each(|track| _ = present.take_on(track, *step as f64 - 1.0));
    let solids = present.solids();
    gliding().for_each(|track| _ = present.take_on(track, *step as f64));
    solids
}

/// Each once, in the order of their texels.
fn distance_fields_of(solids: &[Solid]) -> Vec<Arc<DistanceField>> {
    let all = solids.iter().filter_map(|solid| solid.distances.as_ref());
    let all = all.map(|(distances, _)| (Arc::as_ptr(distances), distances.clone()));
    all.collect::<indexmap::IndexMap<_, _>>().into_values().collect()
}

/// `earlier` is empty for obstacles that can't move.
pub(crate) fn obstacle_texels(solids: Vec<Solid>, earlier: &[Solid]) -> Vec<[u32; 4]> {
    let distance_fields = distance_fields_of(&solids);
    let ObstacleTree { solids, nodes } = ObstacleTree::new(solids, earlier);
    let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
    let of_box = |node: &TreeNode| {
        let ([x, y, z], [half_x, half_y, half_z]) = (bits(node.centre()), bits((node.high - node.low) / 2.0));
        [[x, y, half_x, half_y], [z, half_z, 0, 0]]
    };
    let of_solid = |Solid { centre, half_segment, half_size, radius, distances }: &Solid, index: u32| {
        let ([x, y, z], [half_x, half_y, half_z]) = (bits(*centre), bits(half_segment + half_size));
        let kind = if *half_size == Vec3::ZERO { 0 } else { IS_BOX };
        let [rotation, cells] = distances.as_ref().map_or([[0; 4]; 2], |(distances, rotation)| {
            let before = distance_fields.iter().take_while(|other| !Arc::ptr_eq(other, distances));
            [
                rotation.to_array().map(f32::to_bits),
                distances.cells.extend(before.map(|other| other.cells.element_product()).sum()).into(),
            ]
        });
        let record = [[x, y, z, radius.to_bits()], [half_x, half_y, half_z, index | kind], rotation, cells];
        record.into_iter().take(if distance_fields.is_empty() { 2 } else { 4 })
    };
    let mut texels: Vec<_> = nodes.iter().flat_map(of_box).collect();
    for solids in [&solids, earlier].into_iter().filter(|solids| !solids.is_empty()) {
        texels.extend(
            nodes[nodes.len() / 2..].iter().flat_map(|leaf| of_solid(&solids[leaf.obstacle as usize], leaf.obstacle)),
        );
    }
    texels
}
