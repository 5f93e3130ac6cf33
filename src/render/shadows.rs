//! The obstacles as the sun sees them. `shaders/lit/shadows.wesl` reads this map of depths.

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use crate::{
    geometry::bounds_of,
    gpu::{Bindings, DepthTest, Gpu, Target},
    scenario::{Obstacle, ObstacleLook, Scenario},
};

/// Texels that are left empty round the map's edge, for its filter.
const BORDER: f32 = 3.0;

pub(super) const TARGET: Target =
    Target::Depth(DepthTest { format: Target::DEPTH, compare: wgpu::CompareFunction::Greater }, 1);

/// A holdout stands for something that is there, so it casts one too.
pub(super) fn casters(scenario: &Scenario) -> impl Iterator<Item = &Obstacle> {
    scenario.obstacles.iter().filter(|obstacle| obstacle.look() != ObstacleLook::Hidden)
}

#[derive(Debug)]
pub(super) struct ShadowMap {
    pub side: u32,
    depths: wgpu::TextureView,
}

impl ShadowMap {
    pub fn new(gpu: &Gpu, side: u32) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = gpu.texture("ShadowMap", UVec2::splat(side), (Target::DEPTH, usage), |_| ());
        Self { side, depths: texture.create_view(&wgpu::TextureViewDescriptor::default()) }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::of_images([("shadow_map", &self.depths)])
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, name: &str) -> wgpu::RenderPass<'a> {
        super::layers::begin_depth(encoder, name, &self.depths, wgpu::LoadOp::Clear(0.0))
    }
}

/// The box that the map covers, along `axes`, of which the last points to the sun. Gives its low corner and its size.
pub(super) fn covered(scenario: &Scenario, axes: Mat3, side: u32) -> [Vec4; 2] {
    let to_axes = axes.transpose();
    let corners = casters(scenario).flat_map(|obstacle| {
        let solid = scenario.solid(obstacle);
        let half = (to_axes * solid.half_segment).abs() + to_axes.abs() * solid.half_size + solid.radius;
        [to_axes * solid.centre - half, to_axes * solid.centre + half]
    });
    let (centre, size) = bounds_of(corners);
    let size = size.max(Vec3::splat(1e-9)) * Vec2::splat(side as f32 / (side as f32 - 2.0 * BORDER)).extend(1.05);
    [(centre - size / 2.0).extend(0.0), size.extend(side as f32)]
}
