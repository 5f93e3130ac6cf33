//! The flocks of one species at one moment.

use std::str::FromStr;

use glam::{DMat3, DVec3, DVec4};

use super::{correlation::correlation_length, diameter::diameter, linking, order, shape, space::Space, tree::KdTree};
use crate::state::{Individual, Wrap};

/// Individuals that are nearer to each other than this are in one flock.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct LinkDistance(f64);

// It is never NaN.
impl Eq for LinkDistance {}

impl TryFrom<f64> for LinkDistance {
    type Error = &'static str;

    fn try_from(distance: f64) -> Result<Self, Self::Error> {
        (1e-15..=1e15).contains(&distance).then_some(Self(distance)).ok_or("expected a distance from 1e-15 to 1e15")
    }
}

impl From<LinkDistance> for f64 {
    fn from(LinkDistance(distance): LinkDistance) -> Self {
        distance
    }
}

impl FromStr for LinkDistance {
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
    pub(super) is_diameter_short: bool,
    pub(super) is_ring: bool,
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

/// What the GPU has summed up of a flock that is too large to bring to the CPU.
pub(crate) struct LargeFlock {
    pub members: u32,
    /// The mean of their unit velocities.
    pub mean_heading: DVec3,
    pub mean_velocity: DVec3,
    pub covariance: DMat3,
    /// The distance between two members that are nearly the farthest apart.
    pub longest_seen: f64,
    /// Some members, among whom are those two that are. It is empty if they were too many.
    pub outermost: Vec<Individual>,
    pub correlation_length: f64,
    pub is_ring: bool,
}

impl Flocks {
    /// `individuals` are in id order.
    pub(crate) fn among(individuals: &[Individual], wrap: Wrap, link: LinkDistance) -> Self {
        if individuals.is_empty() {
            return Self::default();
        }
        let tree = KdTree::new(individuals.iter().map(|one| one.position), Space { periods: wrap.periods() });
        let (count, members) = linking::groups(&tree, link.into());
        let members: Vec<_> = members.into_iter().map(|index| individuals[index as usize]).collect();
        Self::with_largest(count, &members, wrap, link)
    }

    /// Of `count` flocks, of which this is the largest.
    pub(crate) fn with_large(count: u32, flock: &LargeFlock) -> Self {
        let positions = flock.outermost.iter().map(|member| member.position);
        let (diameter, is_exact) = match flock.outermost.len() {
            0 => (flock.longest_seen, false),
            _ => diameter(&KdTree::new(positions, Space { periods: DVec3::INFINITY })),
        };
        Self {
            count,
            largest: flock.members,
            polarisation: flock.mean_heading.length().min(1.0),
            sizes: shape::sizes_of(flock.covariance),
            diameter,
            heading: flock.mean_velocity.normalize_or(DVec3::NAN),
            correlation_length: flock.correlation_length,
            is_diameter_short: !is_exact,
            is_ring: flock.is_ring,
        }
    }

    /// Of `count` flocks, of which the largest has these members, in id order.
    pub(crate) fn with_largest(
        count: u32,
        members: &[Individual],
        wrap: Wrap,
        LinkDistance(link_distance): LinkDistance,
    ) -> Self {
        let space = Space { periods: wrap.periods() };
        let mut positions: Vec<_> = members.iter().map(|member| member.position).collect();
        let space = shape::unwrap(&mut positions, space, link_distance);
        let (tree, mean) =
            (KdTree::new(positions.iter().copied(), space), order::mean(members, |_, velocity| velocity));
        let velocities = tree.points.iter().map(|point| members[point.index as usize].velocity);
        let deviations: Vec<_> =
            velocities.map(|own| own.map_or(DVec4::ZERO, |own| (own - mean).extend(1.0))).collect();
        let (diameter, is_exact) = diameter(&tree);
        // Velocities that cancel leave only rounding, which has no heading.
        let fastest = members.iter().filter_map(|member| member.velocity).map(DVec3::length).fold(0.0, f64::max);
        Self {
            count,
            largest: members.len() as u32,
            polarisation: order::polarisation(members),
            sizes: shape::sizes(&positions),
            diameter,
            heading: if mean.length() > 1e-12 * fastest { mean.normalize() } else { DVec3::NAN },
            correlation_length: correlation_length(&tree, &deviations, link_distance),
            is_diameter_short: !is_exact,
            is_ring: members.len() > 1 && space.periods.is_finite_mask().any(),
        }
    }
}
