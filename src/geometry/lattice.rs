//! Nodes at whole coordinates, each of which learns the nearest of some points from its neighbours.

use glam::{UVec3, Vec3};

/// Stands for no point.
const FAR: Vec3 = Vec3::splat(1e9);

/// Every node of a box, with x changing fastest.
pub(super) fn nodes_of(size: UVec3) -> impl DoubleEndedIterator<Item = UVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec3::new(x, y, z))))
}

pub(super) struct Lattice {
    pub size: UVec3,
    nearest: Vec<Vec3>,
}

impl Lattice {
    pub fn new(size: UVec3) -> Self {
        Self { size, nearest: vec![FAR; size.element_product() as usize] }
    }

    pub fn index(&self, node: UVec3) -> usize {
        (node.x + self.size.x * (node.y + self.size.y * node.z)) as usize
    }

    /// The node keeps the point if it knows none nearer.
    pub fn offer(&mut self, node: UVec3, point: Vec3) {
        let (index, place) = (self.index(node), node.as_vec3());
        if point.distance_squared(place) < self.nearest[index].distance_squared(place) {
            self.nearest[index] = point;
        }
    }

    /// Passes the points on to all nodes. Far from them a node may end with one that is not quite the nearest.
    pub fn spread(&mut self) {
        for _ in 0..2 {
            nodes_of(self.size).for_each(|node| self.learn(node));
            nodes_of(self.size).rev().for_each(|node| self.learn(node));
        }
    }

    /// From each node to its point.
    pub fn offsets(&self) -> impl Iterator<Item = (UVec3, Vec3)> {
        nodes_of(self.size).zip(&self.nearest).map(|(node, &point)| (node, point - node.as_vec3()))
    }

    /// The indices of up to six. At the end of a row that is the next row's first, which does no harm.
    pub fn around(&self, index: usize) -> [usize; 6] {
        let (row, layer) = (self.size.x as usize, (self.size.x * self.size.y) as usize);
        let within = |other: usize| if other < self.nearest.len() { other } else { index };
        let [left, below, before] = [1, row, layer].map(|stride| index.wrapping_sub(stride));
        [left, index + 1, below, index + row, before, index + layer].map(within)
    }

    fn learn(&mut self, node: UVec3) {
        let (index, place) = (self.index(node), node.as_vec3());
        let (mut nearest, mut least) = (self.nearest[index], self.nearest[index].distance_squared(place));
        for other in self.around(index) {
            let distance_squared = self.nearest[other].distance_squared(place);
            if distance_squared < least {
                (nearest, least) = (self.nearest[other], distance_squared);
            }
        }
        self.nearest[index] = nearest;
    }
}
