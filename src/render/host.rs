//! The picture of a game or another program, which a flock is drawn into.

use glam::{Mat4, Vec2, Vec4};

use super::Projection;
use crate::scenario::Scenario;

/// The camera and the depth buffer of your own picture. A 2D flock uses neither.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Host {
    /// From the flock's world to the camera. It may turn and move, but not scale.
    pub view_from_world: Mat4,
    /// A perspective with square pixels. It may be of either hand, off centre, reversed or without a far plane.
    pub clip_from_view: Mat4,
    /// What is nearer than a boid here hides it. It has the frame's size and one sample, and can be bound as a texture.
    pub depth: Option<wgpu::TextureView>,
}

impl Host {
    /// With no depth buffer.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4) -> Self {
        Self { view_from_world, clip_from_view, depth: None }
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
