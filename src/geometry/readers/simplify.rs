//! A model with fewer triangles, over some of the same vertices.

use std::sync::Arc;

use indexmap::IndexSet;
use optimesh::simplifier::{
    SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SIMPLIFY_REGULARIZE, SimplifyTarget, VertexData, simplify, simplify_sloppy,
};

use super::Model;

/// Also gives the place that each of its vertices has in `model`.
pub(in crate::geometry) fn to_at_most(model: &Arc<Model>, triangles: usize) -> (Arc<Model>, Vec<u32>) {
    if model.triangles.len() <= triangles && model.vertices.len() <= 3 * triangles {
        return (model.clone(), (0..model.vertices.len() as u32).collect());
    }
    let positions: Vec<_> = model.vertices.iter().flat_map(|vertex| vertex.position.to_array()).collect();
    let vertices = VertexData { positions: &positions, count: model.vertices.len(), stride: size_of::<[f32; 3]>() };
    let mut indices = model.triangles.as_flattened().to_vec();
    // Each way cares less than the last for the seams of textures, and for small parts. Even triangles bend best.
    for way in [Some(0), Some(SIMPLIFY_PERMISSIVE), Some(SIMPLIFY_PERMISSIVE | SIMPLIFY_PRUNE), None] {
        if indices.len() <= 3 * triangles {
            break;
        }
        let (mut fewer, target_index_count) = (vec![0; indices.len()], 3 * triangles);
        let (count, _) = match way {
            Some(way) => {
                let target =
                    SimplifyTarget { target_index_count, target_error: 0.01, options: way | SIMPLIFY_REGULARIZE };
                simplify(&mut fewer, &indices, &vertices, &target)
            }
            None => simplify_sloppy(&mut fewer, &indices, &vertices, None, target_index_count, 1.0),
        };
        if count > 0 {
            fewer.truncate(count);
            indices = fewer;
        }
    }
    let mut kept = IndexSet::new();
    let renumbered = |triangle: &[u32; 3]| triangle.map(|index| kept.insert_full(index).0 as u32);
    let triangles = indices.as_chunks().0.iter().take(triangles).map(renumbered).collect();
    let kept: Vec<_> = kept.into_iter().collect();
    (Arc::new(model.part(&kept, triangles)), kept)
}
