//! What one picture shows.

use glam::{UVec2, Vec2};

use super::{Host, Lighting, Projection};
use crate::scenario::{Camera, Scenario};

/// The size and the viewpoint of one picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The target's size in pixels.
    pub size: UVec2,
    /// The viewpoint. [`Scenario::camera_at`] gives the one that the timeline has.
    pub camera: Camera,
    /// Another program's picture to draw into, whose matrices then take the place of `camera`.
    pub host: Option<Host>,
    /// From 0, the state before the last step, to 1, the state after it. Below 0, boids go back along their velocities.
    pub blend: f32,
    /// Leaves out the background and the sky.
    pub transparent: bool,
    /// Spends far longer on a crowded 3D picture than a live view can, as `murmur render` does.
    pub is_film: bool,
    /// The thickness of a line, in pixels.
    pub pixels_per_point: f32,
    /// Scales what a live 3D picture may cost. A viewer sets it by the time that its pictures take.
    pub(crate) detail: f32,
    /// The pixels at the left that a panel hides. The world is centred in the rest.
    pub(crate) hidden_left: f32,
    /// Likewise at the bottom.
    pub(crate) hidden_bottom: f32,
}

impl Frame {
    /// The latest state through the scenario's camera.
    pub fn new(scenario: &Scenario, width: u32, height: u32) -> Self {
        let pixels_per_point = (width.min(height) as f32 / 1080.0).max(1.0);
        let size = UVec2::new(width, height).max(UVec2::ONE);
        Self {
            size,
            camera: scenario.camera.clone(),
            host: None,
            blend: 1.0,
            transparent: false,
            is_film: false,
            pixels_per_point,
            detail: 1.0,
            hidden_left: 0.0,
            hidden_bottom: 0.0,
        }
    }

    /// The latest state, with no background, over what `host` has drawn.
    pub fn within(host: Host, scenario: &Scenario, width: u32, height: u32) -> Self {
        Self { host: Some(host), transparent: true, ..Self::new(scenario, width, height) }
    }

    /// `None` for a 2D flock too, which is only laid over the host's picture.
    pub(super) fn host_of(&self, scenario: &Scenario) -> Option<&Host> {
        self.host.as_ref().filter(|_| scenario.dimensions() == 3)
    }

    /// Whether it is drawn with the passes that blur what is out of focus.
    pub(super) fn has_lens(&self, scenario: &Scenario) -> bool {
        scenario.dimensions() == 3 && self.host.is_none() && (self.camera.aperture > 0.0 || scenario.has_lens())
    }

    pub(super) fn host_lighting(&self, scenario: &Scenario) -> Option<Lighting> {
        self.host_of(scenario)?.lighting
    }

    /// The step that it shows of a flock that has taken `steps`. It may lie between two.
    pub(crate) fn moment(&self, steps: u64) -> f64 {
        (steps as f64 - f64::from(1.0 - self.blend)).max(0.0)
    }

    /// The mapping between the world and this frame's pixels.
    pub fn projection(&self, scenario: &Scenario) -> Projection {
        let [corner, size] = self.unhidden().map(|pixels| pixels.as_vec2());
        match self.host_of(scenario) {
            Some(host) => host.projection(scenario, self.size.as_vec2()),
            // Nobody has put this camera where its file has it.
            None if self.camera.file.is_some() => {
                Projection::new(scenario, &scenario.directed(self.camera.clone(), 0.0), corner, size)
            }
            None => Projection::new(scenario, &self.camera, corner, size),
        }
    }

    /// The top left corner and the size of the part that no panel hides.
    pub(crate) fn unhidden(&self) -> [UVec2; 2] {
        let hidden = Vec2::new(self.hidden_left, self.hidden_bottom).round().as_uvec2();
        let hidden = hidden.min(self.size.saturating_sub(UVec2::ONE));
        [hidden.with_y(0), (self.size - hidden).max(UVec2::ONE)]
    }
}
