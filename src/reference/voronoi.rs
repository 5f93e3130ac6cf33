//! Voronoi neighbours by their definition: some stretch of the line half way between two is nearer to no third.

use glam::{DVec2, DVec3};

/// Borders that are shorter than this share of their distance are corners.
const CORNER: f64 = 1e-12;

/// Whether the cell at each of these offsets touches the one at the origin. An axis that doesn't wrap has an infinite period.
pub(super) fn touching(offsets: &[DVec3], periods: DVec3) -> Vec<bool> {
    let laps = |period: f64| if period.is_finite() { vec![0.0, period, -period] } else { vec![0.0] };
    let mut sites = Vec::new();
    for (x, y) in laps(periods.x).into_iter().flat_map(|x| laps(periods.y).into_iter().map(move |y| (x, y))) {
        let with_own = offsets.iter().chain([&DVec3::ZERO]);
        sites.extend(with_own.map(|offset| offset.truncate() + DVec2::new(x, y)).zip(0..));
    }
    // The nearest soon rule out most others.
    sites.sort_by(|one, other| one.0.length_squared().total_cmp(&other.0.length_squared()));
    let mut touches = vec![false; offsets.len() + 1];
    for &(site, index) in &sites {
        touches[index] |= site == DVec2::ZERO || has_border(site, sites.iter().map(|&(other, _)| other));
    }
    touches.pop();
    touches
}

fn has_border(site: DVec2, mut others: impl Iterator<Item = DVec2>) -> bool {
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    others.all(|other| {
        let (along, across) = (other.dot(other - site), site.perp_dot(other));
        match across {
            ..0.0 => low = low.max(along / across),
            0.0 => return along >= 0.0,
            _ => high = high.min(along / across),
        }
        high - low > CORNER * (1.0 + high.abs().min(low.abs()))
    })
}
