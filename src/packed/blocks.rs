//! The pages draw only plain shapes, so a mesh or picture is sketched as rows of blocks.

use glam::Vec3;

use crate::scenario::Solid;

/// A plain shape stays as it is.
pub(super) fn blocks_of(solid: Solid, dimensions: usize) -> Vec<Solid> {
    if solid.distances.is_none() {
        return vec![solid];
    }
    let half = solid.half_extent();
    // In 3D a flat mesh gets as many blocks as a cube, which has 20 along a side.
    let in_3d = (half.element_product().cbrt() / 10.0).max(half.max_element() / 25.0);
    let side = if dimensions == 2 { half.max_element() / 80.0 } else { in_3d };
    let counts = (2.0 * half / side).ceil().as_uvec3();
    let first = solid.centre - (counts.as_vec3() - 1.0) * side / 2.0;
    let mut blocks = Vec::new();
    for (y, z) in (0..counts.y).flat_map(|y| (0..counts.z).map(move |z| (y, z))) {
        let row: Vec<_> = (0..counts.x).map(|x| first + glam::UVec3::new(x, y, z).as_vec3() * side).collect();
        let is_solid = |place: &Vec3| solid.distance(*place) <= side / 2.0;
        for run in row.chunk_by(|one, next| is_solid(one) == is_solid(next)).filter(|run| is_solid(&run[0])) {
            let half_size = Vec3::new(run.len() as f32, 1.0, (dimensions - 2) as f32) * side / 2.0;
            let centre = run[0].midpoint(run[run.len() - 1]);
            blocks.push(Solid { centre, half_segment: Vec3::ZERO, half_size, radius: 0.0, distances: None });
        }
    }
    blocks
}
