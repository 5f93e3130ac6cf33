//! A balanced k-d tree. Unlike a grid it needs no cell size, so clumps and stragglers cost it nothing extra.

use std::ops::Range;

use glam::DVec3;

use super::space::{Bounds, Space};

const LEAF_POINTS: usize = 16;
/// A subtree of at least this many points is worth a thread.
const THREAD_POINTS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub position: DVec3,
    /// Its place among the positions that the tree was made of.
    pub index: u32,
}

pub(super) struct KdTree {
    pub space: Space,
    /// Each node's are adjacent.
    pub points: Vec<Point>,
    /// For each node, a parent before its children.
    bounds: Vec<Bounds>,
    pub root: Node,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    /// 0 for a leaf.
    pub height: u32,
    number: u32,
    start: u32,
    end: u32,
}

impl Node {
    #[inline]
    pub fn children(self) -> Option<[Self; 2]> {
        let (height, middle) = (self.height.checked_sub(1)?, self.start.midpoint(self.end));
        Some([
            Self { height, number: self.number + 1, end: middle, ..self },
            Self { height, number: self.number + (1 << self.height), start: middle, ..self },
        ])
    }

    /// Its place in a list with an item for each node.
    #[inline]
    pub fn number(self) -> usize {
        self.number as usize
    }

    /// Its part of [`KdTree::points`].
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The two pairs that come of halving the higher of two nodes, unless both are leaves.
    #[inline]
    pub fn split_pair(self, other: Self) -> Option<[(Self, Self); 2]> {
        let (higher, lower) = if self.height >= other.height { (self, other) } else { (other, self) };
        Some(higher.children()?.map(|child| (child, lower)))
    }
}

impl KdTree {
    /// There is at least one position.
    pub fn new(positions: impl Iterator<Item = DVec3>, space: Space) -> Self {
        let mut points: Vec<_> = positions.zip(0..).map(|(position, index)| Point { position, index }).collect();
        let height = points.len().div_ceil(LEAF_POINTS).next_power_of_two().ilog2();
        let mut bounds = vec![Bounds::default(); (2 << height) - 1];
        divide(&mut points, &mut bounds);
        Self { space, root: Node { height, number: 0, start: 0, end: points.len() as u32 }, points, bounds }
    }

    pub fn nodes(&self) -> usize {
        self.bounds.len()
    }

    #[inline]
    pub fn bounds(&self, node: Node) -> Bounds {
        self.bounds[node.number()]
    }

    /// As [`Space::reach`].
    #[inline]
    pub fn reach(&self, one: Node, other: Node) -> (f64, f64) {
        self.space.reach(self.bounds(one), self.bounds(other))
    }

    /// The mean distance from a point to the nearest other, or 0 for a lone one.
    pub fn mean_nearest_distance(&self) -> f64 {
        let distances = self.points.iter().map(|point| self.nearest_squared(point, self.root, f64::INFINITY).sqrt());
        distances.sum::<f64>() / self.points.len() as f64
    }

    fn nearest_squared(&self, point: &Point, node: Node, so_far: f64) -> f64 {
        let Some(children) = node.children() else {
            let others = self.points[node.range()].iter().filter(|other| other.index != point.index);
            return others
                .map(|other| self.space.distance_squared(point.position, other.position))
                .fold(so_far, f64::min);
        };
        let mut children =
            children.map(|child| (self.space.reach(Bounds::at(point.position), self.bounds(child)).0, child));
        children.sort_by(|one, other| one.0.total_cmp(&other.0));
        let search = |best, (least, child)| if least < best { self.nearest_squared(point, child, best) } else { best };
        children.into_iter().fold(so_far, search)
    }
}

/// Halves `points` along their longest side, again and again. `bounds` has the subtree's nodes.
fn divide(points: &mut [Point], bounds: &mut [Bounds]) {
    bounds[0] = Bounds::of(points.iter().map(|point| point.position));
    if bounds.len() == 1 {
        return;
    }
    let (axis, middle, below) = (bounds[0].size().max_position(), points.len() / 2, bounds.len() / 2);
    // A closure for each axis keeps the choice out of the inner loop.
    match axis {
        0 => points.select_nth_unstable_by(middle, |one, other| one.position.x.total_cmp(&other.position.x)),
        1 => points.select_nth_unstable_by(middle, |one, other| one.position.y.total_cmp(&other.position.y)),
        _ => points.select_nth_unstable_by(middle, |one, other| one.position.z.total_cmp(&other.position.z)),
    };
    let ((left, right), (left_bounds, right_bounds)) = (points.split_at_mut(middle), bounds[1..].split_at_mut(below));
    if middle < THREAD_POINTS {
        divide(left, left_bounds);
        divide(right, right_bounds);
    } else {
        std::thread::scope(|scope| {
            scope.spawn(|| divide(left, left_bounds));
            divide(right, right_bounds);
        });
    }
}
