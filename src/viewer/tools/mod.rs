//! What the pointer does to the flock. In 3D a push comes from the whole line of sight, and
//! things are put as far ahead as the boid under the pointer, or else as the camera's centre.

mod brush;
mod hand;

pub(crate) use self::{brush::Brush, hand::Hand};

use glam::{Vec2, Vec3};

use super::{
    Command, Studio,
    document::{Edit, Eraser, edits, placing},
};
use crate::{
    Push,
    scenario::{Key, Obstacle, PointerActs, Vector},
};

/// In points.
const WALL_RADIUS: f32 = 9.0;
const ERASER_RADIUS: f32 = 16.0;
/// How many of its radii the pointer moves before a painted wall gets its next capsule.
const WALL_STRIDE: f32 = 2.0;
/// How far the pointer moves between two points of a path that is drawn, and how near a handle it takes hold. In points.
const PATH_STRIDE: f32 = 70.0;
const HANDLE_REACH: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Scare,
    Attract,
    Worm,
    Predator,
    Paint,
    Erase,
    Inspect,
    Move,
    Goal,
    Path,
    Brush,
}

/// What the pointer has been doing since its button went down.
#[derive(Clone, Debug, Default)]
pub(crate) enum Gesture {
    #[default]
    None,
    /// A wall or the brush has got this far.
    Line(Vec3),
    /// The last point is the pointer's.
    Path(Vec<Vec3>),
    /// The place at this key, which was here, and is this many pixels from the pointer.
    Moving(Key, Vec3, Vec2),
    /// It took hold of nothing.
    Missed,
}

/// The pointer over the world in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub pixel: Vec2,
    pub is_down: bool,
    pub clicked: bool,
}

impl Touch {
    pub fn acts(self) -> bool {
        self.is_down || self.clicked
    }
}

impl Tool {
    /// In the order of the keys 1 to 0.
    pub const ALL: [Self; 10] = [
        Self::Scare,
        Self::Attract,
        Self::Worm,
        Self::Predator,
        Self::Paint,
        Self::Erase,
        Self::Inspect,
        Self::Move,
        Self::Goal,
        Self::Path,
    ];

    pub const FOR_PLAY: &[Self] = Self::ALL.split_at(8).0;
    pub const FOR_BUILDING: &[Self] = Self::ALL.split_at(8).1;

    pub fn help(self, studio: &Studio, is_finger: bool) -> String {
        let click = if is_finger { "Tap" } else { "Click" };
        match self {
            Self::Scare if is_finger => "Touch the flock to scare it. Two fingers move the view.".into(),
            Self::Scare if scares_on_hover(studio) => "Boids flee the pointer. Drag to move the view.".into(),
            Self::Scare => "Hold the button to scare boids. Right-drag moves the view.".into(),
            Self::Attract => {
                format!("Hold {} to draw boids in.", if is_finger { "a finger down" } else { "the button" })
            }
            Self::Worm => format!("{click} to drop a worm."),
            Self::Predator => format!("{click} to release a predator."),
            Self::Paint => "Drag to paint a wall.".into(),
            Self::Erase => "Drag over obstacles to erase them.".into(),
            Self::Inspect => format!("{click} a boid to see what it sees, and why it turns."),
            Self::Move => format!("Drag to move the view. {} to zoom.", if is_finger { "Pinch" } else { "Scroll" }),
            Self::Goal => {
                format!("Drag a goal, a path's point or an obstacle. {click} elsewhere for a point to fly to.")
            }
            Self::Path => "Drag to draw a path. End where you began for a loop.".into(),
            Self::Brush => "Drag to paint the field.".into(),
        }
    }

    /// Whether a drag is the tool's own, rather than the camera's. A finger can't hover.
    pub fn takes_drags(self, studio: &Studio, is_finger: bool) -> bool {
        match self {
            Self::Scare => is_finger || !scares_on_hover(studio),
            Self::Attract | Self::Paint | Self::Erase | Self::Goal | Self::Path | Self::Brush => true,
            Self::Worm | Self::Predator | Self::Inspect | Self::Move => false,
        }
    }

    pub fn puts_things(self) -> bool {
        matches!(self, Self::Worm | Self::Predator | Self::Paint | Self::Goal | Self::Path | Self::Brush)
    }

    /// Where it acts when the pointer is at `pixel`.
    pub fn place_at(self, studio: &Studio, pixel: Vec2) -> Vec3 {
        let (view, boid) = (studio.projection(), studio.player().aim.boid.filter(|_| self.puts_things()));
        view.position_beside(pixel, boid.unwrap_or(view.centre))
    }

    /// How far it reaches, in pixels.
    pub fn reach(self, studio: &Studio, brush: &Brush) -> Option<f32> {
        match self {
            Self::Scare | Self::Attract => {
                Some(self.push(studio, Vec2::ZERO).radius * studio.projection().pixels_per_unit())
            }
            Self::Paint => Some(WALL_RADIUS * studio.camera().frame.pixels_per_point),
            Self::Erase => Some(ERASER_RADIUS * studio.camera().frame.pixels_per_point),
            Self::Brush => Some(brush.radius * studio.camera().frame.pixels_per_point),
            _ => None,
        }
    }

    pub fn commands(self, studio: &Studio, touch: Option<Touch>, brush: &Brush, gesture: &mut Gesture) -> Vec<Command> {
        let pushes = |touch: &Touch| match self {
            Self::Scare => touch.is_down || scares_on_hover(studio),
            _ => self == Self::Attract && touch.is_down,
        };
        let push = touch.filter(pushes).map(|touch| self.push(studio, touch.pixel));
        let mut commands = Vec::from_iter((push != studio.player().push).then_some(Command::Push(push)));
        let Some(Touch { pixel, clicked, .. }) = touch.filter(|touch| touch.acts()) else {
            if let Gesture::Path(points) = std::mem::take(gesture) {
                commands.extend(finished_path(studio, points));
            }
            return commands;
        };
        let (scenario, place) = (&studio.document().scenario, self.place_at(studio, pixel));
        let scale = studio.projection().pixels_per_unit_at(place);
        let radius = self.reach(studio, brush).unwrap_or(0.0) / scale;
        match self {
            Self::Worm if clicked => {
                if let Some(changes) = edits::foraging(scenario) {
                    let news = Command::say("These boids ignored worms, so forage is now switched on.");
                    commands.extend([news, Command::Edit(Edit::Set(changes))]);
                }
                commands.push(Command::DropWorm(place));
            }
            Self::Predator if clicked => commands.push(Command::Edit(Edit::ReleasePredator(place))),
            Self::Inspect if clicked => commands.push(Command::Pick(pixel)),
            Self::Goal => commands.extend(move_or_add(studio, pixel, clicked, gesture)),
            Self::Path => draw_path(gesture, place, path_stride(studio, place)),
            Self::Paint if !matches!(gesture, Gesture::Line(last) if last.distance(place) < WALL_STRIDE * radius) => {
                let earlier = std::mem::replace(gesture, Gesture::Line(place));
                let ends = [if let Gesture::Line(last) = earlier { last } else { place }, place];
                let [from, to] = ends.map(|end| Vector::truncated(end, scenario.dimensions()));
                commands.push(Command::Edit(Edit::AddObstacle(Obstacle::capsule(from, to, Vector::brief(radius)))));
            }
            Self::Brush => commands.extend(brush.stroke_to(studio, pixel, gesture)),
            Self::Erase => {
                let eraser = Eraser { point: place, direction: studio.line_of_sight(pixel), radius };
                let is_of_use = studio.present().solids().iter().any(|solid| eraser.touches(solid));
                commands.extend(is_of_use.then_some(Command::Edit(Edit::Erase(eraser))));
            }
            _ => {}
        }
        commands
    }

    fn push(self, studio: &Studio, pixel: Vec2) -> Push {
        studio.push_at(pixel, self == Self::Attract)
    }
}

fn move_or_add(studio: &Studio, pixel: Vec2, clicked: bool, gesture: &mut Gesture) -> Option<Command> {
    let (scenario, view) = (&*studio.present(), studio.projection());
    if matches!(gesture, Gesture::None) {
        let reach = HANDLE_REACH * studio.camera().frame.pixels_per_point;
        let handles = placing::handles(scenario).into_iter();
        let seen = handles.filter_map(|(key, place)| Some((key, place, view.pixel_of(place)? - pixel)));
        let near = seen.filter(|(.., offset)| offset.length() <= reach);
        let nearest = near.min_by(|one, other| one.2.length().total_cmp(&other.2.length()));
        *gesture = nearest.map_or(Gesture::Missed, |(key, place, offset)| Gesture::Moving(key, place, offset));
    }
    match gesture {
        Gesture::Moving(key, place, offset) => {
            let new = placing::written(view.position_beside(pixel + *offset, *place), scenario);
            let is_moved = new != scenario.get(key).unwrap_or(placing::written(*place, scenario)) && !clicked;
            is_moved.then(|| Command::Edit(Edit::Adjust(vec![(key.clone(), Some(new))])))
        }
        _ => clicked.then(|| {
            let place = Tool::Goal.place_at(studio, pixel);
            Command::Edit(Edit::Set(placing::adding_point(&studio.document().scenario, place)))
        }),
    }
}

/// In the world's units, at this place.
fn path_stride(studio: &Studio, place: Vec3) -> f32 {
    PATH_STRIDE * studio.camera().frame.pixels_per_point / studio.projection().pixels_per_unit_at(place)
}

fn draw_path(gesture: &mut Gesture, place: Vec3, stride: f32) {
    let Gesture::Path(points) = gesture else { return *gesture = Gesture::Path(vec![place; 2]) };
    points.pop();
    let is_far = points.last().is_some_and(|last| last.distance(place) >= stride);
    points.extend(std::iter::repeat_n(place, if is_far { 2 } else { 1 }));
}

/// A last stretch that is short is joined to the one before.
fn finished_path(studio: &Studio, mut points: Vec<Vec3>) -> Option<Command> {
    let end = points.pop()?;
    let stride = path_stride(studio, end);
    points.pop_if(|last| last.distance(end) < stride / 2.0);
    points.push(end);
    (points.len() >= 2)
        .then(|| Command::Edit(Edit::Set(placing::adding_path(&studio.document().scenario, &points, stride))))
}

fn scares_on_hover(studio: &Studio) -> bool {
    studio.simulation().scenario().pointer.as_ref().is_some_and(|pointer| pointer.acts == PointerActs::Hover)
}
