//! How many pairs lie at each distance, and how alike their members move (Cavagna and others, 2010).

use std::f64::consts::FRAC_PI_2;

use glam::{DVec3, DVec4};

use super::{
    space::{Bounds, Space},
    tree::{KdTree, Node},
};
use crate::{
    cores,
    state::{Cell, CellKind, Individual, Wrap},
};

const USUAL_BINS: usize = 50;
const MOST_BINS: usize = 100_000;
/// The pairs of this many individuals are worth a thread.
const SOURCES_PER_PART: usize = 2048;
/// The part of a ball that lies in a box is summed up from this many slices.
const SLICES: u32 = 2000;

/// Equal ranges of distance, from 0 on.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Bins {
    width: f64,
    count: usize,
}

// The width is never NaN.
impl Eq for Bins {}

impl Bins {
    /// As many as cover `reach`. With only one of the two there are 50, and with neither they cover `usual_reach`.
    pub(crate) fn new(
        width: Option<f64>,
        reach: Option<f64>,
        usual_reach: impl FnOnce() -> f64,
    ) -> Result<Self, String> {
        let Some((width, reach)) = width.zip(reach) else {
            let width = width.unwrap_or_else(|| reach.unwrap_or_else(usual_reach) / USUAL_BINS as f64);
            return Ok(Self { width: if width > 0.0 { width } else { 1.0 }, count: USUAL_BINS });
        };
        // 0.3 / 0.1 is not quite 3.
        let count = (reach / width * (1.0 - 1e-12)).ceil() as usize;
        let too_many = || format!("a reach of {reach} in bins of {width} makes more than {MOST_BINS}; widen them");
        (count <= MOST_BINS).then_some(Self { width, count }).ok_or_else(too_many)
    }

    pub(crate) fn count(self) -> usize {
        self.count
    }

    /// As far as a circle fits the box that wraps. Infinite if none does.
    pub(crate) fn reach_in(wrap: Wrap) -> f64 {
        wrap.periods().min_element() / 2.0
    }
}

/// One species' pairs, over some frames.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairs {
    bins: Bins,
    wrap: Wrap,
    dimensions: usize,
    sums: Vec<BinSums>,
    /// At any distance.
    all_pairs: f64,
    /// Of each individual with itself.
    own: BinSums,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct BinSums {
    pairs: u64,
    /// Over the pairs that have two velocities: the sum of u·u′, and their number. u is a velocity less the frame's mean.
    products: f64,
    moving: f64,
}

impl BinSums {
    fn add_pair(&mut self, one: DVec4, other: DVec4) {
        self.add(Self { pairs: 1, products: one.truncate().dot(other.truncate()), moving: one.w * other.w });
    }

    fn add(&mut self, other: Self) {
        (self.pairs, self.products, self.moving) =
            (self.pairs + other.pairs, self.products + other.products, self.moving + other.moving);
    }

    fn mean(self) -> f64 {
        self.products / self.moving
    }
}

impl Pairs {
    pub const COLUMNS: [(&str, CellKind); 5] = [
        ("species", CellKind::Text),
        ("r", CellKind::Double),
        ("pairs", CellKind::Int64),
        ("g", CellKind::Measure),
        ("correlation", CellKind::Measure),
    ];

    pub fn new(bins: Bins, wrap: Wrap, dimensions: usize) -> Self {
        Self {
            bins,
            wrap,
            dimensions,
            sums: vec![BinSums::default(); bins.count],
            all_pairs: 0.0,
            own: BinSums::default(),
        }
    }

    /// Those of one frame. They lie inside the box, if there is one.
    pub fn add(&mut self, individuals: &[Individual]) {
        if individuals.len() < 2 {
            return;
        }
        let velocities = individuals.iter().filter_map(|own| own.velocity);
        let mean = velocities.clone().sum::<DVec3>() / velocities.count() as f64;
        let tree = KdTree::new(individuals.iter().map(|own| own.position), Space { periods: self.wrap.periods() });
        let deviation =
            |index: u32| individuals[index as usize].velocity.map_or(DVec4::ZERO, |own| (own - mean).extend(1.0));
        let deviations: Vec<_> = tree.points.iter().map(|point| deviation(point.index)).collect();
        deviations.iter().for_each(|&own| self.own.add_pair(own, own));
        self.all_pairs += (individuals.len() * (individuals.len() - 1) / 2) as f64;

        let search = Search { tree: &tree, deviations: &deviations, bins: self.bins };
        let parts = cores::map((0..deviations.len()).step_by(SOURCES_PER_PART).collect(), |first| {
            let mut sums = vec![BinSums::default(); search.bins.count];
            (first..deviations.len())
                .take(SOURCES_PER_PART)
                .for_each(|source| search.add(source, tree.root, &mut sums));
            sums
        });
        parts.into_iter().for_each(|part| self.sums.iter_mut().zip(part).for_each(|(bin, own)| bin.add(own)));
    }

    /// A row for each bin, under [`Self::COLUMNS`].
    pub fn rows<'a>(&self, species: &'a str) -> impl Iterator<Item = Vec<Cell<'a>>> {
        self.sums.iter().enumerate().map(move |(index, bin)| {
            let [near, middle, far] = [0.0, 0.5, 1.0].map(|part| (index as f64 + part) * self.bins.width);
            let share = self.share_within(far) - self.share_within(near);
            let g = if share > 0.0 { bin.pairs as f64 / (self.all_pairs * share) } else { f64::NAN };
            let [g, correlation] = [g, bin.mean() / self.own.mean()].map(|value| Cell::Float(value as f32));
            vec![
                Cell::Text(species),
                Cell::Double(crate::digits::significant(12, middle)),
                Cell::Whole(bin.pairs),
                g,
                correlation,
            ]
        })
    }

    /// Of the box, round any point. It is NaN unless every axis wraps.
    fn share_within(&self, radius: f64) -> f64 {
        let half = self.wrap.periods() / 2.0;
        let (area, is_flat) = (|radius| quarter_disc_in(half.x, half.y, radius), self.dimensions == 2);
        if !half.to_array()[..self.dimensions].iter().all(|side| side.is_finite()) {
            return f64::NAN;
        }
        if is_flat {
            return area(radius) / (half.x * half.y);
        }
        if radius <= half.min_element() {
            return FRAC_PI_2 * radius.powi(3) / 3.0 / half.element_product();
        }
        let depth = radius.min(half.z) / f64::from(SLICES);
        let slice = |index: u32| area((radius.powi(2) - ((f64::from(index) + 0.5) * depth).powi(2)).sqrt());
        depth * (0..SLICES).map(slice).sum::<f64>() / half.element_product()
    }
}

/// The area of a quarter of a disc that lies within a rectangle at its centre.
fn quarter_disc_in(width: f64, height: f64, radius: f64) -> f64 {
    if radius >= width.hypot(height) {
        return width * height;
    }
    let beyond = |side: f64| match radius > side {
        true => (radius * radius * (side / radius).acos() - side * (radius * radius - side * side).sqrt()) / 2.0,
        false => 0.0,
    };
    FRAC_PI_2 * radius * radius / 2.0 - beyond(width) - beyond(height)
}

struct Search<'a> {
    tree: &'a KdTree,
    /// (u, 1) for each of the tree's points, or zeros for one with no velocity.
    deviations: &'a [DVec4],
    bins: Bins,
}

impl Search<'_> {
    /// Pairs the point `source` with those of `node` that come before it.
    fn add(&self, source: usize, node: Node, sums: &mut [BinSums]) {
        let (KdTree { points, space, .. }, Bins { width, count }) = (self.tree, self.bins);
        let (from, others) = (points[source].position, node.range().start..node.range().end.min(source));
        if others.is_empty() || space.reach(Bounds::at(from), self.tree.bounds(node)).0 > (width * count as f64).powi(2)
        {
            return;
        }
        if let Some(children) = node.children() {
            return children.into_iter().for_each(|child| self.add(source, child, sums));
        }
        for (point, &deviation) in points[others.clone()].iter().zip(&self.deviations[others]) {
            if let Some(bin) = sums.get_mut((space.distance_squared(from, point.position).sqrt() / width) as usize) {
                bin.add_pair(self.deviations[source], deviation);
            }
        }
    }
}
