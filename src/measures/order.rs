//! How alike some individuals move, and how near they are.
//!
//! Those with no velocity are left out, and a mean over nobody is NaN.

use glam::{DVec2, DVec3};

use super::{space::Space, tree::KdTree};
use crate::state::{Individual, Wrap};

/// The mean of what `of` makes of each position and velocity.
pub(super) fn mean(individuals: &[Individual], of: impl Fn(DVec3, DVec3) -> DVec3) -> DVec3 {
    let values = individuals.iter().filter_map(|one| Some(of(one.position, one.velocity?)));
    let (sum, count) = values.fold((DVec3::ZERO, 0.0_f64), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub(super) fn polarisation(individuals: &[Individual]) -> f64 {
    mean(individuals, |_, velocity| velocity.normalize_or_zero()).length()
}

/// Along an axis that wraps, the centre is the circular mean.
pub(super) fn milling(individuals: &[Individual], wrap: Wrap) -> f64 {
    let sum = |of: &dyn Fn(DVec3) -> DVec3| individuals.iter().map(|one| of(one.position)).sum::<DVec3>();
    let (periods, mut centre) = (wrap.periods(), sum(&|position| position) / individuals.len() as f64);
    for axis in (0..3).filter(|&axis| periods[axis].is_finite()) {
        let radius = periods[axis] / std::f64::consts::TAU;
        centre[axis] =
            radius * sum(&|position| DVec2::from_angle(position[axis] / radius).extend(0.0)).truncate().to_angle();
    }
    let turning = |position, velocity: DVec3| {
        wrap.offset(centre, position).normalize_or_zero().cross(velocity.normalize_or_zero())
    };
    mean(individuals, turning).length()
}

pub(super) fn mean_speed(individuals: &[Individual]) -> f64 {
    mean(individuals, |_, velocity| DVec3::splat(velocity.length())).x
}

/// Everyone counts here.
pub(crate) fn nearest_distance(individuals: &[Individual], wrap: Wrap) -> f64 {
    let tree = || KdTree::new(individuals.iter().map(|one| one.position), Space { periods: wrap.periods() });
    if individuals.len() > 1 { tree().mean_nearest_distance() } else { f64::NAN }
}
