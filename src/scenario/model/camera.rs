//! The viewpoint.

use crate::scenario::{Key, Scenario, Settable, Vector, apply, choice, positive, table};

/// Where the view starts.
#[apply(table!)]
#[serde(default)]
pub struct Camera {
    /// The point in the middle of the view; left out, the world's centre.
    pub centre: Option<Vector>,
    /// A species whose centre the view moves with.
    #[schemars(extend("format" = "one species"))]
    pub track: Option<String>,
    /// The id of a boid that the view rides with, in place of that. In 3D a `yaw` of 0 is then from behind it.
    pub ride: Option<u32>,
    /// How far the view goes with that species or boid; at 0 it stays at `centre`.
    #[schemars(range(min = 0, max = 1))]
    pub follow: f64,
    /// In 2D, what a `zoom` of 1 shows: the whole world, or as much of it as fills the picture.
    pub fit: Fit,
    /// Magnification; at 1 the whole world fits, in 3D from top to bottom.
    #[schemars(range(min = 0.01, max = 100_000))]
    pub zoom: f64,
    /// In 3D, the angle round the vertical y axis, in degrees.
    #[schemars(range(min = -36_000, max = 36_000))]
    pub yaw: f64,
    /// In 3D, the angle from above, in degrees; negative looks up.
    #[schemars(range(min = -89, max = 89))]
    pub pitch: f64,
    /// In 3D, the vertical field of view, in degrees.
    #[schemars(range(max = 120), transform = positive)]
    pub field_of_view: f64,
    /// In 3D, a slow turn round the centre, in degrees a second.
    #[schemars(range(min = -90, max = 90))]
    pub orbit: f64,
}

/// How a 2D world is fitted to a picture of other proportions.
#[apply(choice!)]
pub enum Fit {
    /// All of it shows, between two blank bands.
    Whole,
    /// It fills the picture, and two of its sides are cut off.
    Fill,
}

impl Camera {
    pub(crate) fn turn(&mut self, degrees: f64) {
        if degrees != 0.0 {
            self.yaw = (self.yaw + degrees) % 360.0;
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            centre: None,
            track: None,
            ride: None,
            follow: 1.0,
            fit: Fit::Whole,
            zoom: 1.0,
            yaw: 25.0,
            pitch: 18.0,
            field_of_view: 40.0,
            orbit: 0.0,
        }
    }
}

impl Scenario {
    /// The camera at `step`, which may lie between two: as the timeline has it, and turned by its orbit so far.
    pub fn camera_at(&self, step: f64) -> Camera {
        self.directed(self.camera.clone(), step)
    }

    /// Likewise, from another camera than the scenario's own.
    pub(crate) fn directed(&self, mut camera: Camera, step: f64) -> Camera {
        for track in self.tracks_of(&Key::of("camera")) {
            let target = track.target();
            let held = target.parts()[1..]
                .iter()
                .try_fold(&mut camera as &mut dyn Settable, |held, part| held.child_mut(part));
            held.and_then(|held| held.assign(track.value_at(step)));
        }
        camera.turn(self.orbit_until(camera.orbit, step));
        camera
    }

    /// In degrees. `orbit` is the rate at `step`.
    pub(crate) fn orbit_until(&self, orbit: f64, step: f64) -> f64 {
        let keyed = self.keyed_total("camera.orbit", step as u64).map(|whole| whole + orbit * step.fract());
        keyed.unwrap_or(orbit * step) / self.steps_per_second
    }
}
