//! The tables in a species that each switch on one rule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Unit, typical, value};

/// Limits on speed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Speed {
    /// The lowest speed.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.5, Unit::SPEED))]
    pub min: f64,
    /// The highest speed; left out, there is no limit.
    #[schemars(range(min = 0), transform = typical(1.3, Unit::SPEED))]
    pub max: Option<f64>,
}

/// Who counts as a neighbour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Vision {
    /// How far a boid sees. It may be left out with `nearest`.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::LENGTH))]
    pub radius: Option<f64>,
    /// Only this many of the nearest count; 0 is all.
    #[serde(default)]
    #[schemars(range(max = 16))]
    pub nearest: u32,
    /// The field of view, in degrees.
    #[serde(default = "value::real::<360>")]
    #[schemars(range(min = 0, max = 360))]
    pub angle: f64,
    /// Means over neighbours count the boid itself too.
    #[serde(default)]
    pub include_self: bool,
}

impl Vision {
    /// As a sine, which is exactly 0 for a half circle.
    pub(crate) fn cos_half_angle(&self) -> f64 {
        (90.0 - self.angle / 2.0).to_radians().sin()
    }
}

/// How a push of radius r depends on the distance d.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Falloff {
    /// d
    #[default]
    Linear,
    /// 1 / d
    Inverse,
    /// r - d
    Spring,
    /// exp(1 - 2d / r)
    Exponential,
}

/// Keep away from close neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Separation {
    /// Neighbours closer than this push.
    #[schemars(range(min = 0), transform = typical(0.4, Unit::LENGTH))]
    pub radius: f64,
    /// How hard boids keep apart.
    #[schemars(transform = typical(5.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// How the push depends on distance.
    #[serde(default)]
    pub falloff: Falloff,
    /// Divide the sum of pushes by the number of neighbours.
    #[serde(default)]
    pub average: bool,
    /// Whom alignment and cohesion then leave out.
    #[serde(default)]
    pub excludes: Excludes,
}

/// Whom alignment and cohesion leave out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Excludes {
    /// Nobody.
    #[default]
    None,
    /// Those inside the separation radius.
    Pair,
    /// Everyone, as soon as one is inside it.
    All,
}

/// Fly the way that neighbours fly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Alignment {
    /// How hard boids follow their neighbours' heading.
    #[schemars(transform = typical(1.0, Unit::PER_TIME))]
    pub weight: f64,
    /// Add the mean velocity less one's own, the mean itself, or its direction.
    #[serde(default)]
    pub mode: AlignmentMode,
}

/// What alignment adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AlignmentMode {
    /// The neighbours' mean velocity less the boid's own.
    #[default]
    Match,
    /// Their mean velocity.
    Mean,
    /// The direction of their mean velocity.
    Unit,
}

/// Move towards neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cohesion {
    /// How hard boids steer towards their neighbours' centre.
    #[schemars(transform = typical(0.5, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// Add the mean offset, or its direction.
    #[serde(default)]
    pub mode: CohesionMode,
}

/// What cohesion adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CohesionMode {
    /// The mean offset to the neighbours.
    #[default]
    Mean,
    /// The direction of that mean.
    Unit,
}

/// Keep away from other species, seen or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Flee {
    /// The species to flee.
    #[schemars(extend("format" = "species"))]
    pub from: Vec<String>,
    /// How near they must be.
    #[schemars(range(min = 0), transform = typical(2.0, Unit::LENGTH))]
    pub radius: f64,
    /// How hard boids flee.
    #[schemars(transform = typical(3.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// How the push depends on distance; `sidestep` dodges out of the pursuer's path.
    #[serde(default)]
    pub falloff: FleeFalloff,
}

/// A [`Falloff`], or a dodge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FleeFalloff {
    /// d
    #[default]
    Linear,
    /// 1 / d
    Inverse,
    /// r - d
    Spring,
    /// exp(1 - 2d / r)
    Exponential,
    /// (r - d) times the pursuer's speed, at right angles to its path.
    Sidestep,
}

/// Tend to a preferred speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cruise {
    /// The preferred speed.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::SPEED))]
    pub speed: f64,
    /// How quickly boids return to it.
    #[schemars(transform = typical(1.0, Unit::PER_TIME))]
    pub weight: f64,
}

/// Go for worms that pop up nearby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Forage {
    /// A boid notices a worm that pops up this near.
    #[schemars(range(min = 0), transform = typical(3.0, Unit::LENGTH))]
    pub radius: f64,
    /// How hard it steers towards the worm.
    #[schemars(transform = typical(1.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// It eats the worm from this near.
    #[schemars(range(min = 0), transform = typical(0.15, Unit::LENGTH))]
    pub eat_radius: f64,
}

/// Catch prey, which starts again somewhere else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Catch {
    /// The species to catch.
    #[schemars(extend("format" = "species"))]
    pub prey: Vec<String>,
    /// Prey this near is caught.
    #[schemars(range(min = 0), transform = typical(0.1, Unit::LENGTH))]
    pub radius: f64,
}

/// Change course at random now and then. It needs `speed.max`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Wander {
    /// The share of the velocity that a random one replaces.
    #[schemars(transform = typical(0.3, Unit::NONE))]
    pub weight: f64,
    /// The shortest and longest period, in steps. Each boid has its own.
    #[serde(default = "Wander::usual_periods")]
    #[schemars(inner(range(min = 1, max = 65_535)))]
    pub every: [u32; 2],
}

impl Wander {
    fn usual_periods() -> [u32; 2] {
        [100, 400]
    }
}

/// Steer round obstacles. They are solid whatever these say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Avoid {
    /// A boid turns from an obstacle within this many steps' travel.
    #[schemars(range(min = 0))]
    pub lookahead: f64,
    /// How hard it turns.
    #[schemars(range(min = 0))]
    pub weight: f64,
}

impl Default for Avoid {
    fn default() -> Self {
        Self { lookahead: 20.0, weight: 1.0 }
    }
}
