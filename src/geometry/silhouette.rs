//! The area that triangles cover when seen along each axis.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::bounds_of;

/// Lines of sight along each side of the bounding box.
const SIDE: u32 = u64::BITS;

pub(super) fn silhouettes(triangles: &[[Vec3; 3]]) -> Vec3 {
    let (centre, size) = bounds_of(triangles.as_flattened().iter().copied());
    let in_grid = |corner: Vec3| ((corner - centre) / size.max(Vec3::splat(1e-18)) + 0.5) * SIDE as f32 - 0.5;
    Vec3::from([Vec3::yz, Vec3::xz, Vec3::xy].map(|flat| {
        let mut rows = [0; SIDE as usize];
        triangles.iter().for_each(|corners| cover(&mut rows, corners.map(|corner| flat(in_grid(corner)))));
        let covered: u32 = rows.into_iter().map(u64::count_ones).sum();
        covered as f32 / (SIDE * SIDE) as f32 * flat(size).element_product()
    }))
}

/// Sets the bit of each whole point in the triangle.
fn cover(rows: &mut [u64], [first, second, third]: [Vec2; 3]) {
    let low = first.min(second).min(third).ceil().as_uvec2();
    let end = (first.max(second).max(third) + 1.0).as_uvec2().min(UVec2::splat(SIDE));
    for (x, y) in (low.y..end.y).flat_map(|y| (low.x..end.x).map(move |x| (x, y))) {
        let point = UVec2::new(x, y).as_vec2();
        let sides =
            [(first, second), (second, third), (third, first)].map(|(from, to)| (to - from).perp_dot(point - from));
        let is_inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        rows[y as usize] |= u64::from(is_inside) << x;
    }
}

#[test]
fn what_lies_behind_another_triangle_adds_nothing() {
    let at = |z| [Vec3::new(0.0, 0.0, z), Vec3::new(4.0, 0.0, z), Vec3::new(0.0, 3.0, z)];
    let seen = silhouettes(&[at(0.0), at(1.0)]);
    assert!(seen.abs_diff_eq(Vec3::new(0.0, 0.0, 6.0), 0.1), "{seen}");
}
