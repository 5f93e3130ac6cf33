//! The flocks of one species at one moment.

use std::str::FromStr;

use glam::{DVec3, DVec4};

use super::{
    Space,
    correlation::{MOST_EXACT, correlation_length},
    diameter::diameter,
    linking, order, shape,
    tree::KdTree,
};
use crate::{Warning, WarningKind, state::Individual};

/// Individuals that are nearer to each other than this are in one flock.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Link(f64);

// It is never NaN.
impl Eq for Link {}

impl TryFrom<f64> for Link {
    type Error = &'static str;

    fn try_from(distance: f64) -> Result<Self, Self::Error> {
        (1e-15..=1e15).contains(&distance).then_some(Self(distance)).ok_or("expected a distance from 1e-15 to 1e15")
    }
}

impl From<Link> for f64 {
    fn from(Link(distance): Link) -> Self {
        distance
    }
}

impl FromStr for Link {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse().unwrap_or(f64::NAN).try_into()
    }
}

/// How many flocks a species forms, and what the largest is like. A figure that has no value is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flocks {
    /// How many there are. A lone individual is one.
    pub count: u32,
    /// The members of the largest. Of equals it is the one with the lowest id.
    pub largest: u32,
    /// The length of its mean unit velocity.
    pub polarisation: f64,
    /// Its thickness, width and length: 2√(5λ) for the eigenvalues of its positions' covariance. In 2D the first is 0.
    pub sizes: [f64; 3],
    /// The largest distance between two of its members.
    pub diameter: f64,
    /// The direction of its mean velocity.
    pub heading: DVec3,
    /// The distance at which its members' deviations from that velocity cease to be alike.
    pub correlation_length: f64,
    is_diameter_short: bool,
    is_ring: bool,
}

/// Of a species with no members.
impl Default for Flocks {
    fn default() -> Self {
        Self {
            count: 0,
            largest: 0,
            polarisation: f64::NAN,
            sizes: [f64::NAN; 3],
            diameter: f64::NAN,
            heading: DVec3::NAN,
            correlation_length: f64::NAN,
            is_diameter_short: false,
            is_ring: false,
        }
    }
}

impl Flocks {
    /// `individuals` are in id order.
    pub(crate) fn among(individuals: &[Individual], space: Space, Link(link): Link) -> Self {
        if individuals.is_empty() {
            return Self::default();
        }
        let (count, members) = linking::groups(&KdTree::new(individuals.iter().map(|one| one.position), space), link);
        let members: Vec<_> = members.into_iter().map(|index| individuals[index as usize]).collect();
        let mut positions: Vec<_> = members.iter().map(|member| member.position).collect();
        let space = shape::unwrap(&mut positions, space, link);
        let (tree, mean) =
            (KdTree::new(positions.iter().copied(), space), order::mean(&members, |_, velocity| velocity));
        let velocities = tree.points.iter().map(|point| members[point.index as usize].velocity);
        let deviations: Vec<_> =
            velocities.map(|own| own.map_or(DVec4::ZERO, |own| (own - mean).extend(1.0))).collect();
        let (diameter, is_exact) = diameter(&tree);
        Self {
            count,
            largest: members.len() as u32,
            polarisation: order::polarisation(&members),
            sizes: shape::sizes(&positions),
            diameter,
            heading: mean.normalize_or(DVec3::NAN),
            correlation_length: correlation_length(&tree, &deviations, link),
            is_diameter_short: !is_exact,
            is_ring: members.len() > 1 && space.periods.is_finite_mask().any(),
        }
    }

    /// The name and the value of each of a table's columns. The first two are whole numbers.
    pub fn columns(&self, dimensions: usize) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let [thickness, width, length] = self.sizes;
        let all = [
            ("flocks", self.count.into()),
            ("largest_flock", self.largest.into()),
            ("flock_polarisation", self.polarisation),
            ("thickness", thickness),
            ("width", width),
            ("length", length),
            ("diameter", self.diameter),
            ("heading_x", self.heading.x),
            ("heading_y", self.heading.y),
            ("heading_z", self.heading.z),
            ("correlation_length", self.correlation_length),
        ];
        all.into_iter().filter(move |(name, _)| dimensions == 3 || !["thickness", "heading_z"].contains(name))
    }

    /// Says which figures are estimates, or describe the world more than the flock.
    pub fn warnings(&self) -> Vec<Warning> {
        let estimate = format!("it is an estimate for a flock of more than {MOST_EXACT}, from a sample of its pairs");
        let all = [
            (self.largest as usize > MOST_EXACT, WarningKind::Sampled, "correlation_length", estimate.as_str()),
            (
                self.is_diameter_short,
                WarningKind::Sampled,
                "diameter",
                "it is an estimate for so large and round a flock, and may be slightly short",
            ),
            (
                self.is_ring,
                WarningKind::Changed,
                "length",
                "the largest flock reaches round the world, so its sizes are taken with a cut at its widest gap",
            ),
        ];
        let due = all.into_iter().filter(|&(is_due, ..)| is_due);
        due.map(|(_, kind, subject, message)| Warning::new(kind, subject, message)).collect()
    }
}
