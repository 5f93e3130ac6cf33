//! The view: its size, and pan, zoom, orbit and follow.

use std::time::Duration;

use glam::{UVec2, Vec2, Vec3};

use super::player::Player;
use crate::{
    Scenario,
    render::{Frame, Projection},
    scenario::{self, Vector},
};

const ZOOMS: [f64; 2] = [0.05, 100_000.0];
const DEGREES_PER_POINT: f64 = 0.3;
/// The seconds in which the camera closes most of its distance to a followed boid.
const FOLLOW_LAG: f32 = 0.12;

#[derive(Debug)]
pub(super) struct Camera {
    /// Its blend is left to the player.
    frame: Frame,
    /// It keeps the inspected boid in the middle.
    follows: bool,
}

#[derive(Clone, Debug)]
pub(super) enum CameraMove {
    /// The window's size in pixels.
    Resize(UVec2),
    Fit(Viewport),
    /// By these pixels: a pan in 2D, an orbit in 3D.
    Drag(Vec2),
    Pan(Vec2),
    /// Keeps what is under the pixel there, unless the camera follows a boid or a species.
    Zoom {
        factor: f32,
        pixel: Vec2,
    },
    Follow(bool),
    /// It stops following.
    JumpTo(scenario::Camera),
}

/// The part of the window that the overlay leaves free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Viewport {
    pub pixels_per_point: f32,
    /// The pixels that a panel hides.
    pub hidden_left: f32,
    pub hidden_bottom: f32,
}

impl Camera {
    pub fn new(scenario: &Scenario) -> Self {
        Self { frame: Frame::new(scenario, 1, 1), follows: false }
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn follows(&self) -> bool {
        self.follows
    }

    pub fn viewport(&self) -> Viewport {
        let Frame { pixels_per_point, hidden_left, hidden_bottom, .. } = self.frame;
        Viewport { pixels_per_point, hidden_left, hidden_bottom }
    }

    /// As an edit has it. One that follows a boid goes on doing so.
    pub fn set_view(&mut self, view: scenario::Camera) {
        self.frame.camera = view;
    }

    /// `scenario` is the one that runs.
    pub fn apply(&mut self, movement: CameraMove, scenario: &Scenario) {
        match movement {
            CameraMove::Resize(size) => self.frame.size = size,
            CameraMove::Fit(Viewport { pixels_per_point, hidden_left, hidden_bottom }) => {
                self.frame = Frame { pixels_per_point, hidden_left, hidden_bottom, ..self.frame.clone() };
            }
            CameraMove::Drag(pixels) if scenario.dimensions() == 3 => {
                let degrees = (pixels / self.frame.pixels_per_point).as_dvec2() * DEGREES_PER_POINT;
                self.frame.camera.turn(-degrees.x);
                self.frame.camera.pitch = (self.frame.camera.pitch + degrees.y).clamp(-89.0, 89.0);
            }
            CameraMove::Drag(pixels) | CameraMove::Pan(pixels) => self.pan(pixels, scenario),
            CameraMove::Zoom { factor, pixel } => self.zoom(factor, pixel, scenario),
            CameraMove::Follow(follows) => self.follows = follows,
            CameraMove::JumpTo(view) => (self.frame.camera, self.follows) = (view, false),
        }
    }

    /// What it does by itself while the flock runs.
    pub fn advance(&mut self, elapsed: Duration, player: &Player) {
        self.frame.camera.orbit_for(player.speed() * elapsed.as_secs_f64().min(0.1));
        let tracked = || player.centre_in(self.frame.camera.track.as_ref()?, FOLLOW_LAG);
        if let Some(goal) = player.inspected_position_in(FOLLOW_LAG).filter(|_| self.follows).or_else(tracked) {
            let (scenario, share) = (player.simulation().scenario(), 1.0 - (-elapsed.as_secs_f32() / FOLLOW_LAG).exp());
            self.look_at(self.projection(scenario).centre.lerp(goal, share), scenario);
        }
    }

    pub fn projection(&self, scenario: &Scenario) -> Projection {
        self.frame.projection(scenario)
    }

    fn pan(&mut self, pixels: Vec2, scenario: &Scenario) {
        if pixels != Vec2::ZERO {
            let view = self.projection(scenario);
            self.look_at(view.position_at(view.middle - pixels), scenario);
            (self.follows, self.frame.camera.track) = (false, None);
        }
    }

    fn zoom(&mut self, factor: f32, pixel: Vec2, scenario: &Scenario) {
        let before = self.projection(scenario).position_at(pixel);
        self.frame.camera.zoom = (self.frame.camera.zoom * f64::from(factor)).clamp(ZOOMS[0], ZOOMS[1]);
        if !self.follows && self.frame.camera.track.is_none() {
            let view = self.projection(scenario);
            self.look_at(view.centre + before - view.position_at(pixel), scenario);
        }
    }

    fn look_at(&mut self, position: Vec3, scenario: &Scenario) {
        let within_limits = position.clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
        self.frame.camera.centre = Some(Vector::truncated(within_limits, scenario.dimensions()));
    }
}
