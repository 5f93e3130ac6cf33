//! One triangle among the unit cells of a lattice.

use glam::{UVec3, Vec3};

/// Calls `visit` with the lowest and highest corner of each of some blocks, at most `side` cells across, that together
/// hold all of a convex polygon. Its coordinates are not negative.
pub(super) fn for_cells_touched(polygon: &[Vec3], side: u32, visit: &mut impl FnMut(UVec3, UVec3)) {
    let Some(low) = polygon.iter().copied().reduce(Vec3::min) else { return };
    let high = polygon.iter().copied().fold(polygon[0], Vec3::max);
    let (low, high) = (low.as_uvec3(), high.ceil().as_uvec3());
    let axis = (high - low).max_position();
    if high[axis] - low[axis] <= side {
        return visit(low, high);
    }
    let plane = low[axis].midpoint(high[axis]) as f32;
    for sign in [-1.0, 1.0] {
        for_cells_touched(&clipped(polygon, axis, plane, sign), side, visit);
    }
}

/// The part on one side of a plane.
fn clipped(polygon: &[Vec3], axis: usize, plane: f32, sign: f32) -> Vec<Vec3> {
    let mut part = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| sign * (corner[axis] - plane));
        part.extend((start >= 0.0).then_some(from));
        if start * end < 0.0 {
            // Rounding must not take it outside the edge's own box, or the halving might never end.
            let mut crossing = from.lerp(to, start / (start - end)).clamp(from.min(to), from.max(to));
            crossing[axis] = plane;
            part.push(crossing);
        }
    }
    part
}

/// It may have no area.
pub(super) fn nearest_point(corners: &[Vec3; 3], point: Vec3) -> Vec3 {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let mut on_edges = None::<Vec3>;
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        let (edge, offset) = (to - from, point - from);
        if edge.cross(offset).dot(normal) <= 1e-12 {
            let on_edge = from + edge * (offset.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
            if on_edges.is_none_or(|other| on_edge.distance_squared(point) < other.distance_squared(point)) {
                on_edges = Some(on_edge);
            }
        }
    }
    on_edges.unwrap_or_else(|| point - (point - corners[0]).project_onto(normal))
}
