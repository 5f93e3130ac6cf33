//! The largest distance between two points, by Har-Peled's (2001) search over pairs of a tree's nodes.

use std::collections::BinaryHeap;

use super::tree::{KdTree, Node};

/// Under float32's rounding, as a share of the squared distance.
const TOLERANCE: f64 = 1e-7;
/// The search gives up after this many pairs of nodes.
const MOST_PAIRS: usize = 200_000;

/// The diameter, and whether it is exact. Only a large flock that is very round can make it fall a little short.
pub(super) fn diameter(tree: &KdTree) -> (f64, bool) {
    let distance =
        |one: usize, other: usize| tree.space.distance_squared(tree.points[one].position, tree.points[other].position);
    // Floats that aren't negative sort as their bits do. Of equally promising pairs the smaller goes first.
    let entry = |(one, other): (Node, Node)| {
        (tree.reach(one, other).1.to_bits(), std::cmp::Reverse(one.height + other.height), one, other)
    };
    let (mut pairs, mut best, mut spent) = (BinaryHeap::from([entry((tree.root, tree.root))]), far_pair(tree), 0);
    while let Some((most, _, one, other)) = pairs.pop()
        && f64::from_bits(most) > best * (1.0 + TOLERANCE)
    {
        spent += 1;
        if spent > MOST_PAIRS {
            return (best.sqrt(), false);
        }
        if let Some([left, right]) = one.children().filter(|_| one == other) {
            pairs.extend([(left, left), (left, right), (right, right)].map(entry));
        } else if let Some(halves) = one.split_pair(other) {
            pairs.extend(halves.map(entry).into_iter().filter(|&(most, ..)| f64::from_bits(most) > best));
        } else {
            best =
                one.range().fold(best, |best, place| other.range().map(|to| distance(place, to)).fold(best, f64::max));
        }
    }
    (best.sqrt(), true)
}

/// A squared distance that is nearly the largest: from a point to its farthest, and on to the farthest from that.
fn far_pair(tree: &KdTree) -> f64 {
    let farthest = |(_, from): (f64, glam::DVec3), _| {
        let all = tree.points.iter().map(|to| (tree.space.distance_squared(from, to.position), to.position));
        all.fold((0.0, from), |best, next| if next.0 > best.0 { next } else { best })
    };
    (0..2).fold((0.0, tree.points[0].position), farthest).0
}
