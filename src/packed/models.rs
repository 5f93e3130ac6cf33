//! The meshes of a 3D world's obstacles, as `assets/web/solids.js` draws them.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{Affine3A, Vec3};
use indexmap::IndexSet;
use serde::Serialize;

use crate::{
    geometry::{Model, bounds_of, simplified, srgb_of},
    scenario::{Obstacle, Solid},
};

/// Of all of a page's obstacles together. Their corners can be numbered in 16 bits.
pub(super) const MOST_TRIANGLES: usize = 20_000;

/// Its lists are in base64.
#[derive(Serialize)]
pub(super) struct PackedModel {
    /// Three signed 16-bit words each, in units of `unit` from the middle.
    corners: String,
    unit: f32,
    /// Three 16-bit numbers of corners each.
    triangles: String,
    /// Three bytes for each triangle, if the model has colours.
    colours: Option<String>,
}

/// An obstacle that is made of a model.
#[derive(Serialize)]
pub(super) struct PackedMesh {
    model: usize,
    /// Three axes and an origin, which put the model into the world as at step 0.
    axes: [f32; 12],
    /// If it moves, its place among the header's placements.
    #[serde(skip_serializing_if = "Option::is_none")]
    placement: Option<usize>,
}

impl PackedModel {
    pub fn new(model: &Arc<Model>, most_triangles: usize) -> Self {
        let (centre, size) =
            bounds_of(model.triangles.as_flattened().iter().map(|&at| model.vertices[at as usize].position));
        let (model, unit) = (simplified(model, most_triangles), size.max_element() / f32::from(u16::MAX - 1));
        let mut corners = IndexSet::new();
        let mut number = |&vertex: &u32| {
            let corner = ((model.vertices[vertex as usize].position - centre) / unit).round().as_i16vec3();
            corners.insert_full(corner.to_array()).0 as u16
        };
        let triangles: Vec<_> = model.triangles.as_flattened().iter().map(&mut number).collect();
        let colour = |&triangle: &[u32; 3]| {
            let mean = model.colour_of(triangle);
            (255.0 * srgb_of((mean.truncate() / mean.w.max(1e-6)).min(Vec3::ONE))).round().as_u8vec3().to_array()
        };
        let colours: Vec<_> = model.triangles.iter().flat_map(colour).collect();
        Self {
            corners: BASE64_STANDARD.encode(bytemuck::cast_slice(&Vec::from_iter(corners))),
            unit,
            triangles: BASE64_STANDARD.encode(bytemuck::cast_slice(&triangles)),
            colours: model.is_coloured.then(|| BASE64_STANDARD.encode(colours)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.corners.len() + self.triangles.len() + self.colours.as_ref().map_or(0, String::len)
    }
}

impl PackedMesh {
    pub fn new(model: usize, obstacle: &Obstacle, solid: &Solid, placement: Option<usize>) -> Self {
        let rotation = solid.distances.as_ref().map(|(_, rotation)| *rotation).unwrap_or_default();
        let scale = Vec3::splat(obstacle.scale.unwrap_or(1.0) as f32);
        let axes = Affine3A::from_scale_rotation_translation(scale, rotation, solid.centre).to_cols_array();
        Self { model, axes, placement }
    }
}
