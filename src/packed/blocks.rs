//! In 2D the pages draw only plain shapes, so a mesh or picture is sketched as rows of blocks.

use glam::Vec3;

use crate::scenario::Solid;

const BLOCKS_ACROSS: f32 = 160.0;

/// A plain shape stays as it is.
pub(super) fn blocks_of(solid: Solid) -> Vec<Solid> {
    if solid.distances.is_none() {
        return vec![solid];
    }
    let size = 2.0 * solid.half_extent().truncate();
    let side = size.max_element() / BLOCKS_ACROSS;
    let counts = (size / side).ceil().as_uvec2();
    let first = solid.centre - ((counts.as_vec2() - 1.0) * side / 2.0).extend(0.0);
    let mut blocks = Vec::new();
    for y in 0..counts.y {
        let row: Vec<_> = (0..counts.x).map(|x| first + Vec3::new(x as f32, y as f32, 0.0) * side).collect();
        let is_solid = |place: &Vec3| solid.distance(*place) <= side / 2.0;
        for run in row.chunk_by(|one, next| is_solid(one) == is_solid(next)).filter(|run| is_solid(&run[0])) {
            let half_size = Vec3::new(run.len() as f32, 1.0, 0.0) * side / 2.0;
            let centre = run[0].midpoint(run[run.len() - 1]);
            blocks.push(Solid { centre, half_segment: Vec3::ZERO, half_size, radius: 0.0, distances: None });
        }
    }
    blocks
}
