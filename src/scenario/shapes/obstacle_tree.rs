//! A tree of bounding boxes over the obstacles, so that a boid minds only those that are near it.

use glam::Vec3;

use crate::{geometry::bounds_of, scenario::Solid};

/// A box is grown by this share of its largest coordinate, which covers rounding and the skin that boids keep out of.
const PADDING: f32 = 1e-5;

/// A complete binary tree with an obstacle in each leaf. Node 1 is the root, and node n has the children 2n and 2n + 1.
#[derive(Debug)]
pub(crate) struct ObstacleTree {
    /// In the scenario's order.
    pub solids: Vec<Solid>,
    /// The leaves are its second half.
    pub nodes: Vec<TreeNode>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeNode {
    pub low: Vec3,
    pub high: Vec3,
    /// For a leaf, its obstacle's place in the scenario.
    pub obstacle: u32,
}

impl TreeNode {
    /// Far from everything.
    const EMPTY: Self = Self { low: Vec3::splat(1e18), high: Vec3::splat(-1e18), obstacle: 0 };

    fn round(solid: &Solid, obstacle: u32) -> Self {
        let half = solid.half_extent() + PADDING * (solid.centre.abs() + solid.half_extent()).max_element();
        Self { low: solid.centre - half, high: solid.centre + half, obstacle }
    }

    fn and(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    pub fn centre(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }
}

impl ObstacleTree {
    /// `earlier` is empty, or has each solid as it was a step before. A box then holds all that its solid has covered.
    pub fn new(solids: Vec<Solid>, earlier: &[Solid]) -> Self {
        let leaves = solids.len().next_power_of_two();
        let mut nodes = vec![TreeNode::EMPTY; leaves];
        nodes.extend(solids.iter().zip(0..).map(|(solid, place)| TreeNode::round(solid, place)));
        for (leaf, solid) in nodes[leaves..].iter_mut().zip(earlier) {
            *leaf = leaf.and(TreeNode::round(solid, 0));
        }
        partition(&mut nodes[leaves..]);
        nodes.resize(2 * leaves, TreeNode::EMPTY);
        for node in (1..leaves).rev() {
            nodes[node] = nodes[2 * node].and(nodes[2 * node + 1]);
        }
        Self { solids, nodes }
    }

    /// Whether `point` is in an obstacle, or on one.
    pub fn contains(&self, point: Vec3) -> bool {
        !self.solids.is_empty() && self.is_under(1, point)
    }

    fn is_under(&self, node: usize, point: Vec3) -> bool {
        let TreeNode { low, high, obstacle } = self.nodes[node];
        if !(low.cmple(point) & point.cmple(high)).all() {
            return false;
        }
        if 2 * node < self.nodes.len() {
            return self.is_under(2 * node, point) || self.is_under(2 * node + 1, point);
        }
        self.solids[obstacle as usize].distance(point) <= 0.0
    }
}

/// Orders the leaves of a subtree so that its two halves lie apart, along the axis on which they are spread widest.
fn partition(leaves: &mut [TreeNode]) {
    if leaves.len() <= 2 {
        return;
    }
    let (_, spread) = bounds_of(leaves.iter().map(TreeNode::centre));
    let (axis, half) = (spread.max_position(), leaves.len().next_power_of_two() / 2);
    leaves.select_nth_unstable_by(half, |a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
    let (left, right) = leaves.split_at_mut(half);
    partition(left);
    partition(right);
}
