//! How far apart two members of a flock still deviate alike from its mean velocity (Cavagna and others, 2010).

use glam::{DVec2, DVec3, DVec4};

use super::{
    space::Bounds,
    tree::{KdTree, Node},
};

/// Up to this many members, every pair counts.
pub(super) const MOST_EXACT: usize = crate::wgsl::from_shader!("census/findings", MOST_LISTED);
/// In a larger flock, this many are paired with all the others.
const SOURCES: usize = 2048;
const SOURCES_PER_PART: usize = 128;
/// Those in a node that is smaller than this share of its distance are taken together.
const OPENING: f64 = 0.5;
const MOST_DOUBT: f64 = 0.05;

/// The first zero of C(r), the mean of u·u′ over pairs at distance r, between the centres of bins of this `width`.
///
/// `deviations` has (u, 1) for each of the tree's points, or zeros for one with no velocity.
pub(super) fn correlation_length(tree: &KdTree, deviations: &[DVec4], width: f64) -> f64 {
    let bins = (tree.reach(tree.root, tree.root).1.sqrt() / width) as usize + 2;
    let mut pairs = Pairs { tree, deviations, per_width: width.recip(), bins: vec![DVec2::ZERO; bins] };
    if deviations.len() <= MOST_EXACT {
        (0..deviations.len()).for_each(|place| pairs.add_each(place, 0..place));
    } else {
        pairs.estimate();
    }
    let filled = pairs.bins.iter().enumerate().filter(|(_, bin)| bin.y >= 0.5);
    first_zero(filled.map(|(index, bin)| DVec2::new((index as f64 + 0.5) * width, bin.x / bin.y)))
}

/// C at some distance, as a sample of pairs gives it.
pub(crate) struct SampledBin {
    pub distance: f64,
    pub mean: f64,
    pub standard_error: f64,
}

/// The first zero of that curve, unless two standard errors either way might move it by more than a few per cent. That
/// is so where the curve comes to zero slowly, and there a sample would nearly always put its zero too early.
pub(crate) fn clear_zero(curve: &[SampledBin]) -> Option<f64> {
    let shifted = |errors: f64| {
        first_zero(curve.iter().map(|bin| DVec2::new(bin.distance, bin.mean + errors * bin.standard_error)))
    };
    let [early, zero, late] = [-2.0, 0.0, 2.0].map(shifted);
    (late - early <= 2.0 * MOST_DOUBT * zero).then_some(zero)
}

/// Of a curve through these points. It is NaN unless that starts above zero and gets there.
fn first_zero(mut curve: impl Iterator<Item = DVec2>) -> f64 {
    let Some(mut before) = curve.next().filter(|first| first.y > 0.0) else { return f64::NAN };
    for after in curve {
        if after.y <= 0.0 {
            return before.x + (after.x - before.x) * before.y / (before.y - after.y);
        }
        before = after;
    }
    f64::NAN
}

struct Pairs<'a> {
    tree: &'a KdTree,
    deviations: &'a [DVec4],
    per_width: f64,
    /// The sum of u·u′, and the number of pairs.
    bins: Vec<DVec2>,
}

/// Over a node's points.
#[derive(Clone, Copy, Default)]
struct NodeSums {
    deviation: DVec4,
    position: DVec3,
}

impl Pairs<'_> {
    fn add_each(&mut self, source: usize, others: std::ops::Range<usize>) {
        let KdTree { points, space, .. } = self.tree;
        let (from, own) = (points[source].position, self.deviations[source]);
        for (point, &deviation) in points[others.clone()].iter().zip(&self.deviations[others]) {
            let bin = self.bin(space.distance_squared(from, point.position).sqrt());
            self.bins[bin] += product(own, deviation);
        }
    }

    /// The tree's order spreads the sources evenly through the flock.
    fn estimate(&mut self) {
        let mut sums = vec![NodeSums::default(); self.tree.nodes()];
        self.sum_up(self.tree.root, &mut sums);
        let parts = crate::cores::map(Vec::from_iter((0..SOURCES).step_by(SOURCES_PER_PART)), |first| {
            let mut part = Pairs { bins: self.bins.clone(), ..*self };
            part.add_sources(first..first + SOURCES_PER_PART, &sums);
            part.bins
        });
        parts.into_iter().for_each(|part| self.bins.iter_mut().zip(part).for_each(|(bin, own)| *bin += own));
    }

    fn add_sources(&mut self, sources: std::ops::Range<usize>, sums: &[NodeSums]) {
        let mut changes = vec![DVec2::ZERO; self.bins.len() + 1];
        for source in sources.map(|index| (2 * index + 1) * self.deviations.len() / (2 * SOURCES)) {
            self.add_node(source, self.tree.root, sums, &mut changes);
            // It has been paired with itself too.
            self.bins[0] -= product(self.deviations[source], self.deviations[source]);
        }
        let mut shared = DVec2::ZERO;
        for (bin, change) in self.bins.iter_mut().zip(changes) {
            shared += change;
            *bin += shared;
        }
    }

    fn sum_up(&self, node: Node, sums: &mut [NodeSums]) -> NodeSums {
        let add = |one: NodeSums, other: NodeSums| NodeSums {
            deviation: one.deviation + other.deviation,
            position: one.position + other.position,
        };
        let of_point =
            |place: usize| NodeSums { deviation: self.deviations[place], position: self.tree.points[place].position };
        sums[node.number()] = match node.children() {
            Some([left, right]) => add(self.sum_up(left, sums), self.sum_up(right, sums)),
            None => node.range().map(of_point).fold(NodeSums::default(), add),
        };
        sums[node.number()]
    }

    /// A far node's pairs are shared among the bins that it spans. `changes` has those shares as steps from bin to bin.
    fn add_node(&mut self, source: usize, node: Node, sums: &[NodeSums], changes: &mut [DVec2]) {
        let (from, bounds, sum) = (self.tree.points[source].position, self.tree.bounds(node), sums[node.number()]);
        let distance = self.tree.space.distance_squared(from, sum.position / node.range().len() as f64).sqrt();
        let (size, all) = (bounds.size(), product(self.deviations[source], sum.deviation));
        if size.length_squared() < (OPENING * distance).powi(2) {
            let depth = size.length() / if size.z > 0.0 { 3.0_f64 } else { 2.0 }.sqrt();
            let [first, last] = [-0.5, 0.5].map(|side| self.bin(distance + side * depth));
            let share = all / (last + 1 - first) as f64;
            changes[first] += share;
            changes[last + 1] -= share;
        } else if self.bin(self.tree.space.reach(Bounds::at(from), bounds).1.sqrt()) == 0 {
            self.bins[0] += all;
        } else if let Some(children) = node.children() {
            children.into_iter().for_each(|child| self.add_node(source, child, sums, changes));
        } else {
            self.add_each(source, node.range());
        }
    }

    #[inline]
    fn bin(&self, distance: f64) -> usize {
        ((distance * self.per_width) as u32 as usize).min(self.bins.len() - 1)
    }
}

#[inline]
fn product(one: DVec4, other: DVec4) -> DVec2 {
    DVec2::new(one.truncate().dot(other.truncate()), one.w * other.w)
}
