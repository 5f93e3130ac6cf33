//! Solid shapes.

use crate::scenario::{Angles, Unit, Vector, apply, choice, positive, table, typical};

/// A solid shape that boids steer round.
#[apply(table!)]
pub struct Obstacle {
    /// The kind of shape.
    pub shape: ObstacleShape,
    /// The middle of a ball or a box, or of a mesh's or picture's bounding box; for those, left out, the world's.
    pub centre: Option<Vector>,
    /// The radius of a ball or a capsule.
    #[schemars(transform = positive, transform = typical(1.0, Unit::LENGTH))]
    pub radius: Option<f64>,
    /// A box's size along each axis, or the box that a picture fits in; for that, left out, the world.
    #[schemars(transform = typical(2.0, Unit::LENGTH))]
    pub size: Option<Vector>,
    /// One end of a capsule.
    pub from: Option<Vector>,
    /// Its other end.
    pub to: Option<Vector>,
    /// A mesh (glTF, GLB, OBJ or STL) or, in 2D, a picture (PNG or SVG). Its path is relative to the scenario's.
    pub file: Option<String>,
    /// The length of one of a mesh's own units; left out, 1.
    #[schemars(transform = positive, transform = typical(1.0, Unit::NONE))]
    pub scale: Option<f64>,
    /// The turn of a mesh or picture: degrees about x, then y, then z.
    pub rotation: Option<Angles>,
    /// How it is drawn; left out, solid. Boids steer round it in any case.
    pub look: Option<ObstacleLook>,
    /// In 3D, boids with `perch` may land on its upward surfaces.
    pub perch: Option<bool>,
}

/// How an obstacle is drawn.
#[apply(choice!)]
pub enum ObstacleLook {
    /// In its own colours.
    Solid,
    /// It hides the boids and the obstacles behind it, and is itself transparent.
    Holdout,
    /// Not at all.
    Hidden,
}

/// The kinds of obstacle.
#[apply(choice!)]
pub enum ObstacleShape {
    /// Takes `centre` and `radius`.
    Ball,
    /// Takes `centre` and `size`.
    Box,
    /// Takes `from`, `to` and `radius`.
    Capsule,
    /// Takes `file`, `centre`, `scale` and `rotation`.
    Mesh,
    /// Takes `file`, `centre`, `size` and `rotation`.
    Picture,
}

impl ObstacleShape {
    /// Its word, the keys that it needs, and those that it may have.
    pub(crate) fn keys(self) -> (&'static str, &'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Ball => ("ball", &["centre", "radius"], &[]),
            Self::Box => ("box", &["centre", "size"], &[]),
            Self::Capsule => ("capsule", &["from", "to", "radius"], &[]),
            Self::Mesh => ("mesh", &["file"], &["centre", "scale", "rotation"]),
            Self::Picture => ("picture", &["file"], &["centre", "size", "rotation"]),
        }
    }
}

impl Obstacle {
    /// Everything within `radius` of the segment between two points.
    pub(crate) fn capsule(from: Vector, to: Vector, radius: f64) -> Self {
        let (shape, from, to, radius) = (ObstacleShape::Capsule, Some(from), Some(to), Some(radius));
        Self {
            shape,
            centre: None,
            radius,
            size: None,
            from,
            to,
            file: None,
            scale: None,
            rotation: None,
            look: None,
            perch: None,
        }
    }

    pub(crate) fn look(&self) -> ObstacleLook {
        self.look.unwrap_or(ObstacleLook::Solid)
    }
}
