//! Which points are joined by gaps under some distance: single linkage, over pairs of a tree's nodes.

use super::{
    space::Bounds,
    tree::{KdTree, Node},
};

/// How many groups there are, and the indices of the largest one's points, rising. Of equals it is the one with the
/// lowest index.
pub(super) fn groups(tree: &KdTree, gap: f64) -> (u32, Vec<u32>) {
    let count = tree.points.len();
    let mut linkage =
        Linkage { tree, limit: gap * gap, parents: (0..count as u32).collect(), is_whole: vec![false; tree.nodes()] };
    linkage.within(tree.root);

    let (mut group_of, mut sizes) = (vec![0; count], vec![0_u32; count]);
    for (place, point) in tree.points.iter().enumerate() {
        let group = linkage.group(place);
        group_of[point.index as usize] = group;
        sizes[group as usize] += 1;
    }
    let largest = group_of.iter().rev().max_by_key(|&&group| sizes[group as usize]);
    let members = (0..).zip(&group_of).filter(|&(_, group)| Some(group) == largest).map(|(index, _)| index);
    (sizes.iter().filter(|&&size| size > 0).count() as u32, members.collect())
}

struct Linkage<'a> {
    tree: &'a KdTree,
    /// The square of the gap.
    limit: f64,
    /// A union-find forest over the tree's points.
    parents: Vec<u32>,
    /// Whether all of a node's points are known to be in one group. This is what makes a crowd cheap.
    is_whole: Vec<bool>,
}

impl Linkage<'_> {
    fn within(&mut self, node: Node) {
        if self.tree.reach(node, node).1 < self.limit {
            return self.join_all(node);
        }
        let range = node.range();
        self.is_whole[node.number()] = if let Some([left, right]) = node.children() {
            self.within(left);
            self.within(right);
            self.across(left, right);
            self.are_one(left, right)
        } else {
            range.clone().for_each(|place| self.join_near(place, place + 1..range.end));
            range.clone().all(|place| self.group(place) == self.group(range.start))
        };
    }

    fn across(&mut self, one: Node, other: Node) {
        let (least, most) = self.tree.reach(one, other);
        if least >= self.limit || self.are_one(one, other) {
            return;
        }
        if most < self.limit {
            self.join_all(one);
            self.join_all(other);
            self.join(one.range().start, other.range().start);
        } else if let Some(pairs) = one.split_pair(other) {
            pairs.into_iter().for_each(|(one, other)| self.across(one, other));
        } else {
            for place in one.range() {
                let here = Bounds::at(self.tree.points[place].position);
                if self.tree.space.reach(here, self.tree.bounds(other)).0 < self.limit && !self.are_one(one, other) {
                    self.join_near(place, other.range());
                }
            }
        }
    }

    fn join_near(&mut self, place: usize, others: std::ops::Range<usize>) {
        let KdTree { points, space, .. } = self.tree;
        for other in others {
            if space.distance_squared(points[place].position, points[other].position) < self.limit {
                self.join(place, other);
            }
        }
    }

    fn are_one(&mut self, one: Node, other: Node) -> bool {
        self.is_whole[one.number()]
            && self.is_whole[other.number()]
            && self.group(one.range().start) == self.group(other.range().start)
    }

    fn join_all(&mut self, node: Node) {
        if !std::mem::replace(&mut self.is_whole[node.number()], true) {
            node.range().for_each(|place| self.join(node.range().start, place));
            node.children().into_iter().flatten().for_each(|child| self.join_all(child));
        }
    }

    #[inline]
    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.group(one), self.group(other));
        self.parents[one.max(other) as usize] = one.min(other);
    }

    #[inline]
    fn group(&mut self, mut place: usize) -> u32 {
        while self.parents[place] as usize != place {
            self.parents[place] = self.parents[self.parents[place] as usize];
            place = self.parents[place] as usize;
        }
        place as u32
    }
}
