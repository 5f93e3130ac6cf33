//! How alike some individuals move. Those with no velocity are left out, and a mean over nobody is 0.

use glam::DVec3;

use crate::state::Individual;

/// The mean of what `of` makes of each position and velocity.
pub(super) fn mean(individuals: &[Individual], of: impl Fn(DVec3, DVec3) -> DVec3) -> DVec3 {
    let values = individuals.iter().filter_map(|one| Some(of(one.position, one.velocity?)));
    let (sum, count) = values.fold((DVec3::ZERO, 0.0_f64), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}

pub(super) fn polarisation(individuals: &[Individual]) -> f64 {
    mean(individuals, |_, velocity| velocity.normalize_or_zero()).length()
}

/// In open space.
pub(super) fn milling(individuals: &[Individual]) -> f64 {
    let centre = individuals.iter().map(|one| one.position).sum::<DVec3>() / individuals.len() as f64;
    let turning =
        |position: DVec3, velocity: DVec3| (position - centre).normalize_or_zero().cross(velocity.normalize_or_zero());
    mean(individuals, turning).length()
}

pub(super) fn mean_speed(individuals: &[Individual]) -> f64 {
    mean(individuals, |_, velocity| DVec3::splat(velocity.length())).x
}
