//! The obstacles and their tree, as `shaders/base/obstacle_tree.wesl` reads them.

use glam::Vec3;

use crate::{
    gpu::{Bindings, Gpu, Table},
    scenario::{Obstacle, ObstacleTree, Solid, TreeNode},
};

const IS_BOX: u32 = 1 << 31;

#[derive(Debug)]
pub(super) struct ObstacleTable {
    written: Vec<Obstacle>,
    table: Table,
}

impl ObstacleTable {
    pub fn new(gpu: &Gpu, obstacles: &[Obstacle]) -> Self {
        Self { written: obstacles.to_vec(), table: Table::new(gpu, "ObstacleTable::table", texels(obstacles)) }
    }

    pub fn set(&mut self, gpu: &Gpu, obstacles: &[Obstacle]) {
        if self.written != obstacles {
            self.table.set(gpu, texels(obstacles));
            obstacles.clone_into(&mut self.written);
        }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::of_table("obstacles", &self.table)
    }
}

fn texels(obstacles: &[Obstacle]) -> Vec<[u32; 4]> {
    let ObstacleTree { solids, nodes } = ObstacleTree::new(obstacles);
    let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
    let of_box = |node: &TreeNode| {
        let ([x, y, z], [half_x, half_y, half_z]) = (bits(node.centre()), bits((node.high - node.low) / 2.0));
        [[x, y, half_x, half_y], [z, half_z, 0, 0]]
    };
    let of_obstacle = |leaf: &TreeNode| {
        let Solid { centre, half_segment, half_size, radius } = *solids.get(leaf.obstacle as usize)?;
        let ([x, y, z], [half_x, half_y, half_z]) = (bits(centre), bits(half_segment + half_size));
        let kind = if half_size == Vec3::ZERO { 0 } else { IS_BOX };
        Some([[x, y, z, radius.to_bits()], [half_x, half_y, half_z, leaf.obstacle | kind]])
    };
    nodes.iter().map(of_box).chain(nodes[nodes.len() / 2..].iter().filter_map(of_obstacle)).flatten().collect()
}

#[test]
fn the_shaders_agree() {
    crate::gpu::assert_constants("base/obstacle_tree", &[("IS_BOX", IS_BOX)]);
}
