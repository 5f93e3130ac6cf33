//! The camera of a 3D world as a film has it, at `/Camera`.

use std::{
    f64::consts::TAU,
    io::{self, Write},
};

use glam::{DVec2, Mat4, UVec2, Vec3};

use super::text::{write_samples, write_transforms};
use crate::{
    Scenario, State,
    render::{Chase, Frame, Projection},
    scenario::{Camera, Edges},
};

/// A `field_of_view` is vertical, so the lens that it makes depends on the picture's shape.
const PICTURE: UVec2 = UVec2::new(1920, 1080);
/// USD measures lenses in tenths of the stage's unit, which is a metre.
const SENSOR_WIDTH: f32 = Camera::SENSOR_WIDTH as f32 / 100.0;

#[derive(Default)]
pub(super) struct CameraTrack {
    chase: Chase,
    shots: Vec<Shot>,
}

struct Shot {
    step: u64,
    view: Projection,
    focus: f32,
    aperture: f32,
}

impl CameraTrack {
    pub fn add(&mut self, scenario: &Scenario, state: &State) {
        let mut camera = scenario.camera_at(state.step as f64);
        let subject = match (camera.ride, &camera.track) {
            (Some(id), _) => state.boids.iter().find(|boid| boid.id == u64::from(id)).map(|boid| {
                let steps = state.step - self.shots.last().map_or(0, |shot| shot.step);
                self.chase.turn_with(boid.velocity, steps as f64 / scenario.steps_per_second);
                boid.position
            }),
            (None, track) => {
                track.as_ref().and_then(|name| centre_of(scenario, state, scenario.species.get_index_of(name)?))
            }
        };
        if let Some(subject) = subject {
            camera = self.chase.aimed(camera, subject, scenario);
        }
        let (focus, aperture) = (camera.focus, camera.aperture as f32);
        let view = Frame { camera, ..Frame::new(scenario, PICTURE.x, PICTURE.y) }.projection(scenario);
        self.shots.push(Shot {
            step: state.step,
            view,
            focus: focus.map_or(view.distance, |own| own as f32),
            aperture,
        });
    }

    pub fn write(&self, file: &mut impl Write) -> io::Result<()> {
        let each = |of: fn(&Shot) -> f32| self.shots.iter().map(move |shot| (shot.step, of(shot).to_string()));
        let sensor_height = SENSOR_WIDTH * PICTURE.y as f32 / PICTURE.x as f32;
        let nearest = self.shots.iter().map(|shot| shot.view.nearest_depth()).fold(f32::MAX, f32::min);
        let farthest = self.shots.iter().map(|shot| 1000.0 * shot.view.distance).fold(0.0, f32::max);
        writeln!(file, "\ndef Camera \"Camera\"\n{{\n        float2 clippingRange = ({nearest}, {farthest})")?;
        writeln!(
            file,
            "        float horizontalAperture = {SENSOR_WIDTH}\n        float verticalAperture = {sensor_height}"
        )?;
        write_samples(file, "float focalLength", each(Shot::focal_length))?;
        write_samples(file, "float focusDistance", each(|shot| shot.focus))?;
        write_samples(file, "float fStop", each(Shot::f_stop))?;
        write_transforms(file, self.shots.iter().map(|shot| (shot.step, shot.transform())))?;
        writeln!(file, "}}")
    }
}

impl Shot {
    fn focal_length(&self) -> f32 {
        SENSOR_WIDTH * self.view.focal / PICTURE.x as f32
    }

    /// At 0 all is sharp.
    fn f_stop(&self) -> f32 {
        if self.aperture > 0.0 { self.focal_length() / 10.0 / self.aperture } else { 0.0 }
    }

    /// It looks along -z.
    fn transform(&self) -> Mat4 {
        let Projection { right, down, forward, .. } = self.view;
        Mat4::from_cols(right.extend(0.0), -down.extend(0.0), -forward.extend(0.0), self.view.eye().extend(1.0))
    }
}

/// As the metrics have it: along an axis that wraps, it is the mean round a circle.
fn centre_of(scenario: &Scenario, state: &State, species: usize) -> Option<Vec3> {
    let members = || state.boids.iter().filter(|boid| boid.species == species);
    let along = |axis: usize| {
        let (places, side) = (members().map(|boid| f64::from(boid.position[axis])), scenario.world.size[axis]);
        if scenario.world.edges_along(axis) != Edges::Wrap {
            return places.sum::<f64>() / members().count() as f64;
        }
        let sum: DVec2 = places.map(|place| DVec2::from_angle(TAU * place / side)).sum();
        (sum.to_angle() / TAU).rem_euclid(1.0) * side
    };
    members().next().map(|_| Vec3::from([0, 1, 2].map(|axis| along(axis) as f32)))
}
