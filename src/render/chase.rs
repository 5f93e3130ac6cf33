//! A camera that goes with a species' centre or with one boid.

use glam::Vec3;

use crate::scenario::{Camera, Scenario, Vector};

/// The seconds in which a riding camera makes most of a turn. A boid's own heading is too restless to watch from.
const TURNING_LAG: f64 = 0.35;

/// What the camera has come to, from one frame to the next.
#[derive(Debug, Default)]
pub(crate) struct Chase {
    /// The yaw from which a ridden boid is seen from behind.
    bearing: Option<f64>,
}

impl Chase {
    /// Turns it some way towards the rear of a ridden boid that moves like this.
    pub fn turn_with(&mut self, velocity: Vec3, seconds: f64) {
        if velocity.x != 0.0 || velocity.z != 0.0 {
            let wanted = f64::from((-velocity.x).atan2(-velocity.z)).to_degrees();
            let so_far = self.bearing.unwrap_or(wanted);
            self.bearing = Some(so_far + shortest_turn(wanted - so_far) * (1.0 - (-seconds / TURNING_LAG).exp()));
        }
    }

    /// `camera` as it is when what it goes with is at `subject`.
    pub fn aimed(&self, mut camera: Camera, subject: Vec3, scenario: &Scenario) -> Camera {
        let world = &scenario.world;
        let aim =
            camera.aim(world).to_vec3().lerp(subject, camera.follow as f32).clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
        camera.set_aim(Vector::truncated(aim, scenario.dimensions()), world);
        if let Some(bearing) = self.bearing.filter(|_| camera.ride.is_some() && !camera.is_placed(world)) {
            camera.turn(camera.follow * shortest_turn(bearing), world);
        }
        camera
    }
}

/// The same turn, within ±180 degrees.
pub(crate) fn shortest_turn(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
