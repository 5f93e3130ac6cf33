//! The view: its size, and pan, zoom, orbit and follow.

use std::time::Duration;

use glam::{UVec2, Vec2, Vec3};

use crate::{
    Inspection, Scenario,
    render::{Chase, Frame, Projection, palette::Appearance},
    scenario::{Camera, Vector},
    studio::player::{Playback, Player},
};

const ZOOMS: [f64; 2] = [0.05, 100_000.0];
const DEGREES_PER_POINT: f64 = 0.3;
/// The seconds in which the camera closes most of its distance to a followed boid.
const FOLLOW_LAG: f32 = 0.12;
/// In points: the length below which a boid is too small to inspect, and its length in a close-up.
const LEGIBLE: f32 = 12.0;
const CLOSE_UP: f32 = 32.0;
/// Among more neighbours than this, a boid needs the close-up's length.
const CROWD: u32 = 12;

#[derive(Debug)]
pub(crate) struct LiveCamera {
    /// With the camera as it is shown. Its blend is left to the player.
    pub frame: Frame,
    /// The document's camera.
    pub view: Camera,
    /// Where the user has taken a camera that the timeline keys. It is no part of the document until it is keyed.
    free_view: Option<Camera>,
    /// The step that is shown.
    moment: f64,
    chase: Chase,
    /// Where the species or boid is that it goes with.
    subject: Option<Vec3>,
    /// It keeps the inspected boid in the middle.
    pub follows: bool,
    /// The view and the free view to go back to when the inspection ends.
    before_close_up: Option<(Camera, Option<Camera>)>,
}

#[derive(Clone, Debug)]
pub(crate) enum CameraMove {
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
    JumpTo(Box<Camera>),
    /// Hands it back to the timeline.
    Direct,
}

/// The part of the window that the overlay leaves free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    pub pixels_per_point: f32,
    /// The pixels that a panel hides.
    pub hidden_left: f32,
    pub hidden_bottom: f32,
}

impl LiveCamera {
    pub fn new(scenario: &Scenario) -> Self {
        let (frame, view) = (Frame::new(scenario, 1, 1), scenario.camera.clone());
        Self {
            frame,
            view,
            free_view: None,
            moment: 0.0,
            follows: false,
            chase: Chase::default(),
            subject: None,
            before_close_up: None,
        }
    }

    pub fn is_free(&self) -> bool {
        self.free_view.is_some()
    }

    /// Where the timeline or the user has it now, before it goes with a species or a boid.
    pub fn present(&self, scenario: &Scenario) -> Camera {
        match &self.free_view {
            _ if !scenario.directs_camera() => self.view.clone(),
            Some(view) => view.clone(),
            None => scenario.directed(self.view.clone(), self.moment),
        }
    }

    pub fn viewport(&self) -> Viewport {
        let Frame { pixels_per_point, hidden_left, hidden_bottom, .. } = self.frame;
        Viewport { pixels_per_point, hidden_left, hidden_bottom }
    }

    /// As an edit has it. One that follows a boid goes on doing so.
    pub fn set_view(&mut self, view: Camera, scenario: &Scenario) {
        (self.view, self.free_view, self.before_close_up) = (view, None, None);
        self.place(scenario);
    }

    /// `scenario` is the one that runs.
    pub fn apply(&mut self, movement: CameraMove, scenario: &Scenario) {
        match movement {
            CameraMove::Resize(size) => self.frame.size = size,
            CameraMove::Fit(Viewport { pixels_per_point, hidden_left, hidden_bottom }) => {
                self.frame = Frame { pixels_per_point, hidden_left, hidden_bottom, ..self.frame.clone() };
            }
            CameraMove::Drag(Vec2::ZERO) | CameraMove::Pan(Vec2::ZERO) => {}
            CameraMove::Drag(pixels) if scenario.dimensions() == 3 => {
                let degrees = (pixels / self.frame.pixels_per_point).as_dvec2() * DEGREES_PER_POINT;
                self.steered(scenario).steer(&scenario.world, |view| {
                    view.turn(-degrees.x, &scenario.world);
                    view.pitch = (view.pitch + degrees.y).clamp(-89.0, 89.0);
                });
            }
            CameraMove::Drag(pixels) | CameraMove::Pan(pixels) => self.pan(pixels, scenario),
            CameraMove::Zoom { factor, pixel } => self.zoom(factor, pixel, scenario),
            CameraMove::Follow(follows) => self.follows = follows,
            CameraMove::JumpTo(view) => {
                *self = Self { frame: self.frame.clone(), view: *view, moment: self.moment, ..Self::new(scenario) }
            }
            CameraMove::Direct => (self.free_view, self.follows) = (None, false),
        }
        self.place(scenario);
    }

    /// Zooms in on a boid that is too small to see, and follows it.
    pub fn close_in_on(&mut self, boid: &Inspection, scenario: &Scenario) {
        if boid.species >= scenario.species.len() {
            return;
        }
        let length = Appearance::of(scenario, boid.species).length as f32;
        let points = |scale: f32| length * scale / self.frame.pixels_per_point;
        let projection = self.projection(scenario);
        let enough = if boid.neighbours > CROWD { CLOSE_UP } else { LEGIBLE };
        if length == 0.0 || points(projection.pixels_per_unit_at(boid.position)) >= enough {
            return;
        }
        let factor = CLOSE_UP / points(projection.pixels_per_unit());
        self.before_close_up.get_or_insert((self.view.clone(), self.free_view.clone()));
        self.follows = true;
        self.look_at(boid.position, scenario);
        self.zoom(factor, projection.middle, scenario);
    }

    /// What it does by itself.
    pub fn advance(&mut self, elapsed: Duration, player: &Player) {
        let (scenario, is_running) = (player.simulation().scenario(), player.playback() == Playback::Running);
        let seconds = player.speed() * elapsed.as_secs_f64().min(0.1);
        self.moment = player.moment();
        if let Some(before) = self.before_close_up.take_if(|_| player.simulation().inspected().is_none()) {
            ((self.view, self.free_view), self.follows) = (before, false);
        }
        if is_running && !scenario.directs_camera() {
            self.view.turn(self.view.orbit * seconds, &scenario.world);
        }
        // It trails what it goes with, and aims as far ahead to make up for that. At rest it is simply there.
        let (lead, share) =
            if is_running { (FOLLOW_LAG, 1.0 - (-elapsed.as_secs_f32() / FOLLOW_LAG).exp()) } else { (0.0, 1.0) };
        if let Some(goal) = player.inspected_position_in(lead).filter(|_| self.follows && is_running) {
            self.look_at(self.projection(scenario).centre.lerp(goal, share), scenario);
        }
        let camera = self.present(scenario);
        let goal = match (camera.ride, &camera.track) {
            (Some(_), _) => player.ridden_in(lead).map(|[position, velocity]| {
                self.chase.turn_with(velocity, if is_running { seconds } else { f64::INFINITY });
                position
            }),
            (None, Some(species)) => player.centre_in(species, lead),
            (None, None) => None,
        };
        self.subject = goal.map(|goal| self.subject.map_or(goal, |so_far| so_far.lerp(goal, share))).or(self.subject);
        self.place(scenario);
    }

    pub fn projection(&self, scenario: &Scenario) -> Projection {
        self.frame.projection(scenario)
    }

    /// The 3D view as it is shown, as TOML with the keys that other programs have too.
    pub fn as_placed(&self, scenario: &Scenario) -> String {
        let (camera, width) = (self.frame.camera.placed(&scenario.world), self.frame.unhidden()[1].x);
        let lens = Camera::SENSOR_WIDTH * f64::from(self.projection(scenario).focal) / f64::from(width);
        let [position, target] =
            [camera.position, camera.target].map(|own| own.map_or(Vec3::ZERO, |own| own.to_vec3()));
        format!(
            "position = {position}\ntarget = {target}\nroll = {}\nfocal_length = {}\n",
            camera.roll as f32, lens as f32
        )
    }

    fn place(&mut self, scenario: &Scenario) {
        let camera = self.present(scenario);
        self.subject.take_if(|_| self.follows || (camera.ride.is_none() && camera.track.is_none()));
        self.frame.camera = self.subject.map_or(camera.clone(), |subject| self.chase.aimed(camera, subject, scenario));
    }

    /// The view that the user's moves change.
    fn steered(&mut self, scenario: &Scenario) -> &mut Camera {
        let present = self.present(scenario);
        if scenario.directs_camera() { self.free_view.insert(present) } else { &mut self.view }
    }

    fn pan(&mut self, pixels: Vec2, scenario: &Scenario) {
        let (projection, shown) = (self.projection(scenario), self.frame.camera.clone());
        (*self.steered(scenario), self.follows) = (Camera { track: None, ride: None, ..shown }, false);
        self.look_at(projection.position_at(projection.middle - pixels), scenario);
    }

    fn zoom(&mut self, factor: f32, pixel: Vec2, scenario: &Scenario) {
        let before = self.projection(scenario).position_at(pixel);
        let zoom = |view: &mut Camera| view.zoom = (view.zoom * f64::from(factor)).clamp(ZOOMS[0], ZOOMS[1]);
        self.steered(scenario).steer(&scenario.world, zoom);
        self.place(scenario);
        if !self.follows && self.subject.is_none() {
            let projection = self.projection(scenario);
            self.look_at(projection.centre + before - projection.position_at(pixel), scenario);
        }
    }

    fn look_at(&mut self, position: Vec3, scenario: &Scenario) {
        let within_limits = position.clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
        let centre = Some(Vector::truncated(within_limits, scenario.dimensions()));
        self.steered(scenario).steer(&scenario.world, |view| view.centre = centre);
    }
}
