//! Faces with more than three corners, as triangles.

use earcut::{Earcut, utils3d::project3d_to_2d};
use glam::{DVec2, Vec3};

/// Adds the triangles of a face, which may be concave.
pub(super) fn triangulate(face: &[u32], position: impl Fn(u32) -> Vec3, triangles: &mut Vec<[u32; 3]>) {
    let mut flat = Vec::new();
    if face.len() > 3 {
        let corners: Vec<_> = face.iter().map(|&index| position(index).as_dvec3().to_array()).collect();
        project3d_to_2d(&corners, corners.len(), &mut flat);
    }
    let turn = |corner: usize| {
        let [before, at, after] = [0, 1, 2].map(|step| DVec2::from(flat[(corner + step) % flat.len()]));
        (at - before).perp_dot(after - at)
    };
    let is_convex = [1.0, -1.0].iter().any(|sign| (0..flat.len()).all(|corner| sign * turn(corner) > 0.0));
    if is_convex || !flat.as_flattened().iter().all(|part| part.is_finite()) {
        // A face that is not quite flat is folded as most programs fold it.
        return triangles.extend(face.array_windows().map(|&[_, second, third]| [face[0], second, third]));
    }
    let mut corners = Vec::<u32>::new();
    Earcut::new().earcut_slice(&flat, &[], &mut corners);
    triangles.extend(corners.as_chunks().0.iter().map(|own| own.map(|corner| face[corner as usize])));
}
