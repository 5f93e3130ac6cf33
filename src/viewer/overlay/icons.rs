//! The icons, as strokes on a grid from -8 to 8 with y down. So they are sharp at any size, and need no font.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

use crate::viewer::tools::Tool;
use Part::{Arc, Dot, Filled, Line};

#[derive(Clone, Copy)]
pub(super) struct Icon(&'static [Part]);

/// Angles are in degrees, clockwise from the right.
enum Part {
    Line(&'static [[i8; 2]]),
    /// It is convex.
    Filled(&'static [[i8; 2]]),
    /// A centre, a radius and two angles.
    Arc([i8; 2], f32, [i16; 2]),
    Dot([i8; 2], f32),
}

const ROUND: [i16; 2] = [0, 360];

#[rustfmt::skip]
impl Icon {
    pub const PLAY: Self = Self(&[Filled(&[[-4, -6], [6, 0], [-4, 6]])]);
    pub const PAUSE: Self =
        Self(&[Filled(&[[-5, -6], [-2, -6], [-2, 6], [-5, 6]]), Filled(&[[2, -6], [5, -6], [5, 6], [2, 6]])]);
    pub const STEP: Self = Self(&[Line(&[[-5, -5], [2, 0], [-5, 5], [-5, -5]]), Line(&[[5, -6], [5, 6]])]);
    pub const RESTART: Self = Self(&[Arc([0, 0], 6.0, [-150, 150]), Line(&[[-6, -7], [-5, -3], [-1, -3]])]);
    pub const UNDO: Self = Self(&[
        Line(&[[-3, -6], [-7, -2], [-3, 2]]), Line(&[[-7, -2], [3, -2]]), Arc([3, 2], 4.0, [-90, 90]), Line(&[[3, 6], [-1, 6]]),
    ]);
    pub const REDO: Self = Self(&[
        Line(&[[3, -6], [7, -2], [3, 2]]), Line(&[[7, -2], [-3, -2]]), Arc([-3, 2], 4.0, [90, 270]), Line(&[[-3, 6], [1, 6]]),
    ]);
    pub const GALLERY: Self = Self(&[
        Line(&[[-6, -6], [-1, -6], [-1, -1], [-6, -1], [-6, -6]]), Line(&[[1, -6], [6, -6], [6, -1], [1, -1], [1, -6]]),
        Line(&[[-6, 1], [-1, 1], [-1, 6], [-6, 6], [-6, 1]]), Line(&[[1, 1], [6, 1], [6, 6], [1, 6], [1, 1]]),
    ]);
    pub const SLIDERS: Self = Self(&[
        Line(&[[-7, -5], [7, -5]]), Line(&[[-7, 0], [7, 0]]), Line(&[[-7, 5], [7, 5]]),
        Dot([3, -5], 2.2), Dot([-3, 0], 2.2), Dot([1, 5], 2.2),
    ]);
    pub const LEFT: Self = Self(&[Line(&[[2, -5], [-3, 0], [2, 5]])]);
    pub const DOWN: Self = Self(&[Line(&[[-5, -2], [0, 3], [5, -2]])]);
    pub const CLOSE: Self = Self(&[Line(&[[-4, -4], [4, 4]]), Line(&[[4, -4], [-4, 4]])]);
    pub const OPEN: Self = Self(&[Line(&[[-7, 6], [-7, -5], [-2, -5], [0, -3], [5, -3], [5, 0]]), Line(&[[-7, 6], [-4, 0], [8, 0], [5, 6], [-7, 6]])]);
    pub const SAVE: Self =
        Self(&[Line(&[[0, -7], [0, 2]]), Line(&[[-4, -2], [0, 2], [4, -2]]), Line(&[[-6, 2], [-6, 6], [6, 6], [6, 2]])]);
    pub const LINK: Self = Self(&[
        Arc([-4, 0], 4.0, [90, 270]), Arc([4, 0], 4.0, [-90, 90]), Line(&[[-3, 0], [3, 0]]),
        Line(&[[-4, -4], [-1, -4]]), Line(&[[-4, 4], [-1, 4]]), Line(&[[1, -4], [4, -4]]), Line(&[[1, 4], [4, 4]]),
    ]);
    pub const CAMERA: Self = Self(&[
        Line(&[[-7, -4], [-4, -4], [-2, -6], [2, -6], [4, -4], [7, -4], [7, 6], [-7, 6], [-7, -4]]), Arc([0, 1], 2.6, ROUND),
    ]);
    pub const RECORD: Self = Self(&[Arc([0, 0], 6.5, ROUND), Dot([0, 0], 3.2)]);
    pub const TEXT: Self = Self(&[Line(&[[-7, -6], [3, -6]]), Line(&[[-2, -6], [-2, 6]]), Line(&[[2, 0], [8, 0]]), Line(&[[5, 0], [5, 6]])]);
    pub const FULL_SCREEN: Self = Self(&[
        Line(&[[-6, -2], [-6, -6], [-2, -6]]), Line(&[[2, -6], [6, -6], [6, -2]]),
        Line(&[[6, 2], [6, 6], [2, 6]]), Line(&[[-2, 6], [-6, 6], [-6, 2]]),
    ]);
    pub const HELP: Self = Self(&[Arc([0, -3], 3.6, [-180, 90]), Line(&[[0, 0], [0, 3]]), Dot([0, 6], 1.1)]);
    pub const FLASK: Self = Self(&[
        Line(&[[-2, -7], [-2, -2], [-6, 6], [6, 6], [2, -2], [2, -7]]), Line(&[[-4, -7], [4, -7]]), Line(&[[-4, 2], [4, 2]]),
    ]);
    pub const BOOK: Self = Self(&[Line(&[[0, -4], [-7, -6], [-7, 4], [0, 6], [7, 4], [7, -6], [0, -4], [0, 6]])]);
    pub const CODE: Self = Self(&[Line(&[[-3, -5], [-7, 0], [-3, 5]]), Line(&[[3, -5], [7, 0], [3, 5]])]);
    pub const TIMELINE: Self = Self(&[Line(&[[-8, 0], [8, 0]]), Filled(&[[0, -5], [5, 0], [0, 5], [-5, 0]])]);

    pub fn of_tool(tool: Tool) -> Self {
        Self(match tool {
            Tool::Scare => &[
                Dot([0, 0], 1.8), Line(&[[-7, -3], [-7, -7], [-3, -7]]), Line(&[[3, -7], [7, -7], [7, -3]]),
                Line(&[[7, 3], [7, 7], [3, 7]]), Line(&[[-3, 7], [-7, 7], [-7, 3]]),
                Line(&[[-3, -3], [-7, -7]]), Line(&[[3, -3], [7, -7]]), Line(&[[3, 3], [7, 7]]), Line(&[[-3, 3], [-7, 7]]),
            ],
            Tool::Attract => &[
                Arc([0, 1], 6.0, [0, 180]), Arc([0, 1], 2.0, [0, 180]), Line(&[[-6, 1], [-6, -7], [-2, -7], [-2, 1]]),
                Line(&[[6, 1], [6, -7], [2, -7], [2, 1]]), Line(&[[-6, -3], [-2, -3]]), Line(&[[2, -3], [6, -3]]),
            ],
            Tool::Worm => &[Arc([-4, 0], 3.0, [150, 360]), Arc([2, 0], 3.0, [0, 180]), Line(&[[5, 0], [6, -3]]), Dot([6, -4], 2.0)],
            Tool::Predator => &[
                Line(&[[-8, 2], [-4, -4], [0, 0], [4, -4], [8, 2]]), Line(&[[-8, 2], [-4, -1], [0, 3], [4, -1], [8, 2]]),
                Filled(&[[0, -6], [1, -3], [0, 3], [-1, -3]]), Filled(&[[0, 2], [2, 7], [-2, 7]]),
            ],
            Tool::Paint => &[
                Line(&[[-7, -6], [7, -6], [7, 6], [-7, 6], [-7, -6]]), Line(&[[-7, -2], [7, -2]]), Line(&[[-7, 2], [7, 2]]),
                Line(&[[0, -6], [0, -2]]), Line(&[[-3, -2], [-3, 2]]), Line(&[[3, -2], [3, 2]]), Line(&[[0, 2], [0, 6]]),
            ],
            Tool::Erase => &[Line(&[[1, 6], [-3, 6], [-7, 2], [2, -7], [8, -1], [1, 6], [7, 6]]), Line(&[[-3, -2], [3, 4]])],
            Tool::Inspect => &[Arc([-2, -2], 5.0, ROUND), Line(&[[2, 2], [7, 7]])],
            Tool::Move => &[
                Line(&[[-8, 0], [8, 0]]), Line(&[[0, -8], [0, 8]]), Line(&[[-5, -2], [-8, 0], [-5, 2]]),
                Line(&[[5, -2], [8, 0], [5, 2]]), Line(&[[-2, -5], [0, -8], [2, -5]]), Line(&[[-2, 5], [0, 8], [2, 5]]),
            ],
            Tool::Goal => &[Line(&[[-4, 7], [-4, -7], [6, -3], [-4, 1]])],
            Tool::Path => &[Dot([-6, 5], 2.0), Line(&[[-6, 5], [-2, -3], [2, 3], [6, -5]]), Dot([6, -5], 2.0)],
            Tool::Brush => &[Line(&[[7, -7], [-1, 1]]), Filled(&[[-2, 0], [0, 2], [-2, 6], [-7, 7], [-6, 2]])],
        })
    }
}

impl Icon {
    /// `side` is that of its grid, in points.
    pub fn paint(self, painter: &Painter, middle: Pos2, side: f32, colour: Color32) {
        let (scale, stroke) = (side / 16.0, Stroke::new(1.4 * (side / 16.0).sqrt(), colour));
        let at = |&[x, y]: &[i8; 2]| middle + scale * vec2(x.into(), y.into());
        let shape = |part: &Part| match part {
            Line(points) => Shape::line(points.iter().map(at).collect(), stroke),
            Filled(points) => Shape::convex_polygon(points.iter().map(at).collect(), colour, Stroke::NONE),
            Dot(centre, radius) => Shape::circle_filled(at(centre), scale * radius, colour),
            Arc(centre, radius, [from, to]) => {
                let on_arc = |degrees: i16| at(centre) + scale * radius * Vec2::angled(f32::from(degrees).to_radians());
                Shape::line((*from..=*to).step_by(15).map(on_arc).collect(), stroke)
            }
        };
        painter.extend(self.0.iter().map(shape));
    }
}
