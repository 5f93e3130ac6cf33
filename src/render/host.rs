//! The picture of a game or another program, which a flock is drawn into.

use glam::{Mat4, UVec2, Vec2, Vec4};

use super::{Lighting, Projection};
use crate::{
    gpu::{DepthTest, GpuError},
    scenario::Scenario,
};

/// The camera, the light and the depth buffer of your own picture. A 2D flock uses none of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Host {
    /// From the flock's world to the camera. It may turn and move, but not scale.
    pub view_from_world: Mat4,
    /// A perspective with square pixels. It may be of either hand, off centre, reversed or without a far plane.
    pub clip_from_view: Mat4,
    /// What is nearer than a boid here hides it, and boids that are large enough to have a shape write their own depth.
    /// It has the frame's size and any number of samples, and the usages `RENDER_ATTACHMENT` and `TEXTURE_BINDING`.
    pub depth: Option<wgpu::Texture>,
    /// It takes the place of the scenario's sun, sky, sea and haze.
    pub lighting: Option<Lighting>,
    /// Draws the scenario's obstacles and outline too. Without it, obstacles only stand in for scenery of your own.
    pub draws_scenery: bool,
}

/// What of a host decides the shaders.
#[derive(Clone, Copy)]
pub(crate) struct Hosting {
    /// With its samples.
    pub depth: Option<(DepthTest, u32)>,
    pub has_lighting: bool,
    pub draws_scenery: bool,
}

/// A host's depth buffer, to read and to draw into. One that has a stencil needs a view for each.
#[derive(Debug)]
pub(super) struct DepthViews {
    pub read: wgpu::TextureView,
    pub written: wgpu::TextureView,
}

impl DepthViews {
    /// Keeps `earlier` if that is of the same texture.
    pub fn of(texture: &wgpu::Texture, size: UVec2, earlier: Option<Self>) -> Result<Self, GpuError> {
        let (own_size, format) = (UVec2::new(texture.width(), texture.height()), texture.format());
        let usages = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let refusal = |problem: &str| Err(GpuError::Target(format!("the host's depth buffer {problem}")));
        if own_size != size {
            return refusal(&format!("has the size {own_size}, and the frame has {size}"));
        } else if !format.has_depth_aspect() {
            return refusal(&format!("has the format {format:?}, which holds no depth"));
        } else if !texture.usage().contains(usages) {
            return refusal("needs the usages RENDER_ATTACHMENT and TEXTURE_BINDING");
        }
        let view = |aspect| texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
        let new = || Self { read: view(wgpu::TextureAspect::DepthOnly), written: view(wgpu::TextureAspect::All) };
        Ok(earlier.filter(|earlier| earlier.read.texture() == texture).unwrap_or_else(new))
    }
}

impl Host {
    /// With no depth buffer, in the scenario's own light.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4) -> Self {
        Self { view_from_world, clip_from_view, depth: None, lighting: None, draws_scenery: false }
    }

    pub(super) fn check(&self) -> Result<(), GpuError> {
        let is_perspective = self.clip_from_view.w_axis.w == 0.0 && self.depth_terms().is_finite();
        is_perspective
            .then_some(())
            .ok_or_else(|| GpuError::Target("the host's projection must be a perspective".into()))
    }

    pub(super) fn hosting(&self) -> Hosting {
        let is_reversed = self.depth_terms().y > 0.0;
        let compare = if is_reversed { wgpu::CompareFunction::Greater } else { wgpu::CompareFunction::Less };
        let depth = self.depth.as_ref().map(|own| (DepthTest { format: own.format(), compare }, own.sample_count()));
        Hosting { depth, has_lighting: self.lighting.is_some(), draws_scenery: self.draws_scenery }
    }

    pub(super) fn projection(&self, scenario: &Scenario, size: Vec2) -> Projection {
        let (camera, lens) = (self.view_from_world.inverse(), self.clip_from_view);
        let (eye, ahead) = (camera.w_axis.truncate(), lens.z_axis.w);
        let forward = ahead * camera.z_axis.truncate();
        // It only sets the scale of the near plane and the haze.
        let world = scenario.world.size.to_vec3();
        let distance = eye.distance(world / 2.0).max(0.1 * world.length());
        Projection {
            centre: eye + distance * forward,
            right: lens.x_axis.x.signum() * camera.x_axis.truncate(),
            down: -lens.y_axis.y.signum() * camera.y_axis.truncate(),
            forward,
            distance,
            focal: lens.y_axis.y.abs() * size.y / 2.0,
            middle: (1.0 + ahead * Vec2::new(lens.z_axis.x, -lens.z_axis.y)) * size / 2.0,
        }
    }

    /// The first two numbers turn a value of the depth buffer into one over the depth: see `shaders/lit/host.wesl`.
    pub(super) fn depth_terms(&self) -> Vec4 {
        let lens = self.clip_from_view;
        Vec4::new(lens.z_axis.z / lens.z_axis.w, lens.w_axis.z.recip(), 0.0, 0.0)
    }
}
