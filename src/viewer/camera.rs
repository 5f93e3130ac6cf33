//! Pan, zoom, orbit and follow.

use std::time::Duration;

use glam::{Vec2, Vec3};

use super::Session;
use crate::{render::Projection, scenario::Vector};

const ZOOMS: [f64; 2] = [0.05, 100_000.0];
const DEGREES_PER_POINT: f64 = 0.3;
/// The seconds in which the camera closes most of its distance to a followed boid.
const FOLLOW_LAG: f32 = 0.12;

impl Session {
    pub fn projection(&self) -> Projection {
        self.frame.projection(self.simulation.scenario())
    }

    pub fn is_3d(&self) -> bool {
        self.simulation.scenario().dimensions() == 3
    }

    /// A plain drag: a pan in 2D, an orbit in 3D.
    pub fn drag(&mut self, pixels: Vec2) {
        if !self.is_3d() {
            return self.pan(pixels);
        }
        let degrees = (pixels / self.frame.pixels_per_point).as_dvec2() * DEGREES_PER_POINT;
        self.turn(-degrees.x);
        self.frame.camera.pitch = (self.frame.camera.pitch + degrees.y).clamp(-89.0, 89.0);
    }

    pub fn pan(&mut self, pixels: Vec2) {
        if pixels != Vec2::ZERO {
            let view = self.projection();
            self.look_at(view.position_at(view.middle - pixels));
            self.follows = false;
        }
    }

    /// Keeps what is under `pixel` there, unless the camera follows a boid.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2) {
        let before = self.projection().position_at(pixel);
        self.frame.camera.zoom = (self.frame.camera.zoom * f64::from(factor)).clamp(ZOOMS[0], ZOOMS[1]);
        if !self.follows {
            let view = self.projection();
            self.look_at(view.centre + before - view.position_at(pixel));
        }
    }

    pub fn reset_camera(&mut self) {
        (self.frame.camera, self.follows) = (self.defaults.camera.clone(), false);
    }

    /// What the camera does by itself while the flock runs.
    pub(super) fn move_camera(&mut self, elapsed: Duration) {
        self.turn(self.frame.camera.orbit * self.speed * elapsed.as_secs_f64().min(0.1));
        let status = &self.readings.status;
        if let Some(boid) = status.inspection.as_ref().filter(|_| self.follows) {
            // The report is a few steps old.
            let steps_since = (self.simulation.step_count() - status.step) as f32 + self.frame.blend - 1.0;
            let scenario = self.simulation.scenario();
            let lead =
                FOLLOW_LAG * (scenario.steps_per_second * self.speed) as f32 * f32::from(!self.clock.is_behind());
            let goal = boid.position + boid.velocity * scenario.dt as f32 * (steps_since + lead);
            self.look_at(self.projection().centre.lerp(goal, 1.0 - (-elapsed.as_secs_f32() / FOLLOW_LAG).exp()));
        }
    }

    fn turn(&mut self, degrees: f64) {
        if degrees != 0.0 {
            self.frame.camera.yaw = (self.frame.camera.yaw + degrees) % 360.0;
        }
    }

    fn look_at(&mut self, position: Vec3) {
        let within_limits = position.clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
        self.frame.camera.centre = Some(Vector::truncated(within_limits, self.simulation.scenario().dimensions()));
    }
}
