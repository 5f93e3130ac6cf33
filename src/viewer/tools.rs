//! What the pointer does to the flock. In 3D a push comes from the whole line of sight, and
//! things are put as far ahead as the camera's centre.

use glam::{Vec2, Vec3};

use super::{
    Command, Session,
    document::Edit,
    edits::{self, Eraser},
};
use crate::{
    Push,
    scenario::{Falloff, Key, Obstacle, PointerActs, Setting, Vector},
};

/// In points.
const BRUSH_RADIUS: f32 = 9.0;
const ERASER_RADIUS: f32 = 16.0;
/// How many brush radii the pointer moves before a painted wall gets its next capsule.
const BRUSH_STRIDE: f32 = 2.0;
/// Attraction reaches this much farther than a scare, and pulls this much more gently.
const ATTRACTION_SPREAD: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Scare,
    Attract,
    Worm,
    Predator,
    Paint,
    Erase,
    Inspect,
    Move,
}

/// The pointer over the world in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub pixel: Vec2,
    pub is_down: bool,
    pub clicked: bool,
}

impl Tool {
    /// In the order of the keys 1 to 8.
    pub const ALL: [Self; 8] =
        [Self::Scare, Self::Attract, Self::Worm, Self::Predator, Self::Paint, Self::Erase, Self::Inspect, Self::Move];

    pub fn help(self, session: &Session) -> &'static str {
        match self {
            Self::Scare if scares_on_hover(session) => "Boids flee the pointer. Drag to move the view.",
            Self::Scare => "Hold the button to scare boids. Right-drag moves the view.",
            Self::Attract => "Hold the button to draw boids in.",
            Self::Worm => "Click to drop a worm.",
            Self::Predator => "Click to release a predator.",
            Self::Paint => "Drag to paint a wall.",
            Self::Erase => "Drag over obstacles to erase them.",
            Self::Inspect => "Click a boid to see what it sees, and why it turns.",
            Self::Move => "Drag to move the view. Scroll or pinch to zoom.",
        }
    }

    /// Whether a drag is the tool's own, rather than the camera's. A finger can't hover.
    pub fn takes_drags(self, session: &Session, is_finger: bool) -> bool {
        match self {
            Self::Scare => is_finger || !scares_on_hover(session),
            Self::Attract | Self::Paint | Self::Erase => true,
            Self::Worm | Self::Predator | Self::Inspect | Self::Move => false,
        }
    }

    /// How far it reaches, in pixels.
    pub fn reach(self, session: &Session) -> Option<f32> {
        match self {
            Self::Scare | Self::Attract => {
                Some(self.push(session, Vec2::ZERO).radius * session.projection().pixels_per_unit())
            }
            Self::Paint => Some(BRUSH_RADIUS * session.camera().frame().pixels_per_point),
            Self::Erase => Some(ERASER_RADIUS * session.camera().frame().pixels_per_point),
            _ => None,
        }
    }

    /// `stroke` is where a wall that is being painted has got to.
    pub fn commands(self, session: &Session, touch: Option<Touch>, stroke: &mut Option<Vec3>) -> Vec<Command> {
        let pushes = |touch: &Touch| match self {
            Self::Scare => touch.is_down || scares_on_hover(session),
            _ => self == Self::Attract && touch.is_down,
        };
        let push = touch.filter(pushes).map(|touch| self.push(session, touch.pixel));
        let mut commands = Vec::from_iter((push != session.player().push()).then_some(Command::Push(push)));
        let Some(Touch { pixel, clicked, .. }) = touch.filter(|touch| touch.is_down || touch.clicked) else {
            *stroke = None;
            return commands;
        };
        let (scenario, view) = (&session.document().scenario, session.projection());
        let (place, radius) = (view.position_at(pixel), self.reach(session).unwrap_or(0.0) / view.pixels_per_unit());
        match self {
            Self::Worm if clicked => {
                if let Some(changes) = edits::foraging(scenario) {
                    let news = Command::say("These boids ignored worms, so forage is now switched on.");
                    commands.extend([news, Command::Edit(Edit::Keys(changes))]);
                }
                commands.push(Command::DropWorm(place));
            }
            Self::Predator if clicked => commands.push(Command::Edit(Edit::ReleasePredator(place))),
            Self::Inspect if clicked => commands.push(Command::Pick(pixel)),
            Self::Paint if stroke.is_none_or(|last| last.distance(place) >= BRUSH_STRIDE * radius) => {
                let ends = [stroke.replace(place).unwrap_or(place), place];
                let [from, to] = ends.map(|end| Vector::truncated(end, scenario.dimensions()));
                commands.push(Command::Edit(Edit::AddObstacle(Obstacle::capsule(from, to, Vector::brief(radius)))));
            }
            Self::Erase => {
                let eraser = Eraser { point: place, direction: line_of_sight(session, pixel), radius };
                let is_of_use = scenario.obstacles.iter().any(|obstacle| eraser.touches(obstacle));
                commands.extend(is_of_use.then_some(Command::Edit(Edit::Erase(eraser))));
            }
            _ => {}
        }
        commands
    }

    /// The scenario's pointer, or one that suits its boids.
    fn push(self, session: &Session, pixel: Vec2) -> Push {
        let (scenario, view) = (session.simulation().scenario(), session.projection());
        let typical = |key| {
            Setting::find(&Key::of(key))
                .and_then(|setting| setting.typical(scenario, scenario.largest_species()))
                .unwrap_or(0.0)
        };
        let (radius, weight, falloff) = match &scenario.pointer {
            Some(pointer) => (pointer.radius, pointer.weight, pointer.falloff),
            None => (typical("pointer.radius"), typical("pointer.weight"), Falloff::Spring),
        };
        let mut push = Push::new(view.position_at(pixel), radius as f32, weight as f32, falloff);
        if self == Self::Attract {
            (push.radius, push.weight) =
                (push.radius * ATTRACTION_SPREAD, -push.weight.abs() / (ATTRACTION_SPREAD * ATTRACTION_SPREAD));
        }
        Push { axis: line_of_sight(session, pixel), ..push }
    }
}

fn scares_on_hover(session: &Session) -> bool {
    session.simulation().scenario().pointer.as_ref().is_some_and(|pointer| pointer.acts == PointerActs::Hover)
}

/// Zero in 2D.
fn line_of_sight(session: &Session, pixel: Vec2) -> Vec3 {
    if session.simulation().scenario().dimensions() == 3 { session.projection().ray_through(pixel) } else { Vec3::ZERO }
}
