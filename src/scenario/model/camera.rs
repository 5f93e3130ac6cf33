//! The viewpoint.

use glam::DVec3;

use crate::geometry::CameraPath;
use crate::scenario::{Key, Scenario, Settable, Unit, Vector, World, apply, choice, positive, table, typical};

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
    /// In 3D, where the camera stands. It takes the place of `zoom`, `yaw` and `pitch`.
    pub position: Option<Vector>,
    /// In 3D, the point that it looks at. It takes the place of `centre`.
    pub target: Option<Vector>,
    /// In 3D, its turn about its line of sight, in degrees; positive is clockwise, as seen from behind it.
    #[schemars(range(min = -360, max = 360))]
    pub roll: f64,
    /// In 3D, its lens in millimetres, on a sensor that is 36 mm across the picture's width. It never moves the camera.
    #[schemars(range(min = 1, max = 5000), transform = typical(35.0, Unit::NONE))]
    pub focal_length: Option<f64>,
    /// In 3D, the distance ahead that is sharp; left out, that of the point that it looks at.
    #[schemars(transform = positive, transform = typical(10.0, Unit::LENGTH))]
    pub focus: Option<f64>,
    /// In 3D, the diameter of its lens, in the world's units. The wider, the more blurred is what is not in focus.
    #[schemars(range(min = 0), transform = typical(0.05, Unit::LENGTH))]
    pub aperture: f64,
    /// In 3D, a glTF or GLB file whose camera gives the place, the aim and the lens. Its path is relative to the scenario's.
    pub file: Option<String>,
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
    /// In millimetres.
    pub(crate) const SENSOR_WIDTH: f64 = 36.0;

    /// The point in the middle of the view.
    pub(crate) fn aim(&self, world: &World) -> Vector {
        let given = self.target.as_ref().filter(|_| is_3d(world)).or(self.centre.as_ref());
        given.cloned().unwrap_or_else(|| Vector(world.size.iter().map(|side| side / 2.0).collect()))
    }

    /// One with a `position` stays there, and turns.
    pub(crate) fn set_aim(&mut self, aim: Vector, world: &World) {
        let has_target = is_3d(world) && (self.target.is_some() || self.position.is_some());
        *(if has_target { &mut self.target } else { &mut self.centre }) = Some(aim);
    }

    pub(crate) fn is_placed(&self, world: &World) -> bool {
        is_3d(world) && self.position.is_some()
    }

    /// The same view, by `centre`, `zoom`, `yaw` and `pitch` alone.
    pub(crate) fn orbiting(&self, world: &World) -> Self {
        let (aim, plain) = (self.aim(world), Self { position: None, target: None, ..self.clone() });
        let Some(position) = self.position.as_ref().filter(|_| is_3d(world)) else {
            return Self { centre: Some(aim), ..plain };
        };
        let back = DVec3::from_slice(position) - DVec3::from_slice(&aim);
        // Keys may take it through its target.
        let distance = back.length().max(1e-6 * self.fitting_distance(world));
        let (yaw, pitch) = (back.x.atan2(back.z).to_degrees(), back.y.atan2(back.x.hypot(back.z)).to_degrees());
        Self { centre: Some(aim), zoom: self.fitting_distance(world) / distance, yaw, pitch, ..plain }
    }

    /// The same view of a 3D world, by `position` and `target`.
    pub(crate) fn placed(&self, world: &World) -> Self {
        let (aim, [yaw, pitch]) = (self.aim(world), [self.yaw, self.pitch].map(f64::to_radians));
        let back = DVec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
        let eye = DVec3::from_slice(&aim) + back * self.fitting_distance(world) / self.zoom;
        Self {
            position: self.position.clone().or(Some(Vector(eye.to_array().into()))),
            target: Some(aim),
            ..self.clone()
        }
    }

    /// Takes the place, the aim and the lens that `path` has at this time. It looks as far ahead as the world's centre is.
    fn follow_path(&mut self, path: &CameraPath, seconds: f64, world: &World) {
        let (station, size) = (path.at(seconds as f32), DVec3::from_slice(&world.size));
        let (eye, rotation) = (station.position.as_dvec3(), station.rotation.as_dquat().normalize());
        let (back, right) = (rotation * DVec3::Z, rotation * DVec3::X);
        let distance = eye.distance(size / 2.0).max(0.1 * size.length());
        [self.position, self.target] = [eye, eye - distance * back].map(|point| Some(Vector(point.to_array().into())));
        // Straight up or down, the yaw is whatever rounding makes it.
        let yaw = self.orbiting(world).yaw.to_radians();
        let level = DVec3::new(yaw.cos(), 0.0, -yaw.sin());
        self.roll = right.dot(level.cross(back)).atan2(right.dot(level)).to_degrees();
        let half_height = f64::from(path.vertical_angle / 2.0).tan();
        self.field_of_view = f64::from(path.vertical_angle).to_degrees();
        self.focal_length = path.aspect.map(|aspect| Self::SENSOR_WIDTH / 2.0 / (half_height * f64::from(aspect)));
    }

    /// From here the world's bounding sphere just fits the field of view, however the camera turns.
    fn fitting_distance(&self, world: &World) -> f64 {
        DVec3::from_slice(&world.size).length() / 2.0 / (self.field_of_view.to_radians() / 2.0).sin()
    }

    /// Changes its `centre`, `zoom`, `yaw` or `pitch`, or whichever keys have taken their place.
    pub(crate) fn steer(&mut self, world: &World, change: impl FnOnce(&mut Self)) {
        let before = self.orbiting(world);
        let mut after = before.clone();
        change(&mut after);
        if self.is_placed(world) {
            self.position = after.placed(world).position;
        } else {
            (self.zoom, self.yaw, self.pitch) = (after.zoom, after.yaw, after.pitch);
        }
        if after.centre != before.centre {
            self.set_aim(after.aim(world), world);
        }
    }

    pub(crate) fn turn(&mut self, degrees: f64, world: &World) {
        if degrees != 0.0 {
            self.steer(world, |camera| camera.yaw = (camera.yaw + degrees) % 360.0);
        }
    }
}

fn is_3d(world: &World) -> bool {
    world.size.len() == 3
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
            position: None,
            target: None,
            roll: 0.0,
            focal_length: None,
            focus: None,
            aperture: 0.0,
            file: None,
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
        let filed = camera.file.take().and_then(|name| self.files.get(&name)?.camera_path().ok());
        if let Some(path) = filed.filter(|_| is_3d(&self.world)) {
            camera.follow_path(path, step / self.steps_per_second, &self.world);
        }
        camera.turn(self.orbit_until(camera.orbit, step), &self.world);
        camera
    }

    /// Whether the timeline or a file moves the camera.
    pub(crate) fn directs_camera(&self) -> bool {
        self.camera.file.is_some() || self.is_keyed(&Key::of("camera"))
    }

    /// Whether some of the picture may be out of focus, at any step.
    pub(crate) fn has_lens(&self) -> bool {
        self.camera.aperture > 0.0 || self.is_keyed(&Key::of("camera.aperture"))
    }

    /// In degrees. `orbit` is the rate at `step`.
    pub(crate) fn orbit_until(&self, orbit: f64, step: f64) -> f64 {
        let keyed = self.keyed_total("camera.orbit", step as u64).map(|whole| whole + orbit * step.fract());
        keyed.unwrap_or(orbit * step) / self.steps_per_second
    }
}
