//! A flock in one piece, and its sizes along its own axes.

use glam::{DMat3, DVec3};

use super::space::{Bounds, Space};

/// Each axis that wraps is cut at the widest gap in `positions`, and those before the gap move on by a period. Returns
/// the space that is left: it still wraps where there was no gap as wide as `link_distance`, since the flock may be a
/// ring there.
pub(super) fn unwrap(positions: &mut [DVec3], mut space: Space, link_distance: f64) -> Space {
    for (axis, period) in space.periods.to_array().into_iter().enumerate().filter(|(_, period)| period.is_finite()) {
        let (start, width) = widest_gap(positions.iter().map(|position| position[axis]), period);
        positions.iter_mut().filter(|position| position[axis] <= start).for_each(|position| position[axis] += period);
        if width >= link_distance {
            space.periods[axis] = f64::INFINITY;
        }
    }
    space
}

/// Where it starts, and its width. With more buckets than places, the widest gap can't lie within one.
fn widest_gap(places: impl ExactSizeIterator<Item = f64>, period: f64) -> (f64, f64) {
    let count = places.len() + 1;
    let mut buckets = vec![(f64::INFINITY, f64::NEG_INFINITY); count];
    for place in places {
        let (low, high) = &mut buckets[((place / period * count as f64) as usize).min(count - 1)];
        (*low, *high) = (low.min(place), high.max(place));
    }
    buckets.retain(|(low, high)| low <= high);
    let ends = buckets.iter().skip(1).map(|&(low, _)| low).chain([buckets[0].0 + period]);
    let gaps = buckets.iter().zip(ends).map(|(&(_, start), end)| (start, end - start));
    gaps.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default()
}

/// 2√(5λ) for the eigenvalues of the covariance, rising: the axes of the evenly filled ellipsoid that has the same.
pub(super) fn sizes(positions: &[DVec3]) -> [f64; 3] {
    // Counting from a corner keeps a flat flock exactly flat.
    let (corner, count) = (Bounds::of(positions.iter().copied()).low, positions.len() as f64);
    let centre = corner + positions.iter().map(|&position| position - corner).sum::<DVec3>() / count;
    let spread = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    sizes_of(positions.iter().map(|&position| spread(position - centre)).sum::<DMat3>() / count)
}

pub(super) fn sizes_of(covariance: DMat3) -> [f64; 3] {
    let mut sizes = eigenvalues(covariance).to_array().map(|value| 2.0 * (5.0 * value.max(0.0)).sqrt());
    sizes.sort_by(f64::total_cmp);
    sizes
}

/// Of a symmetric matrix, by Jacobi's rotations. The cubic's roots would lose half their digits where two are equal.
fn eigenvalues(mut matrix: DMat3) -> DVec3 {
    for (one, other) in [(0, 1), (0, 2), (1, 2)].repeat(8) {
        let off_diagonal = matrix.col(one)[other];
        if off_diagonal != 0.0 {
            let angle = (2.0 * off_diagonal / (matrix.col(one)[one] - matrix.col(other)[other])).atan() / 2.0;
            let ((sine, cosine), mut turn) = (angle.sin_cos(), DMat3::IDENTITY);
            *turn.col_mut(one) = cosine * DVec3::AXES[one] + sine * DVec3::AXES[other];
            *turn.col_mut(other) = cosine * DVec3::AXES[other] - sine * DVec3::AXES[one];
            matrix = turn.transpose() * matrix * turn;
        }
    }
    matrix.diagonal()
}
