//! Where a species' members start.

use crate::scenario::{Unit, Vector, apply, table, typical};

/// Where a species' members start.
#[apply(table!)]
pub struct Start {
    /// The middle of the ellipse or ellipsoid that they fill; left out, the world's.
    pub centre: Option<Vector>,
    /// Its size along each axis; left out, they fill the world.
    pub size: Option<Vector>,
    /// A direction that they all roughly share; left out, each has a random one.
    #[schemars(transform = typical(1.0, Unit::NONE))]
    pub heading: Option<Vector>,
    /// Their speed; left out, the species' usual one, or else 1.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::SPEED))]
    pub speed: Option<f64>,
    /// Start in a row instead. A flock that is scaled up ignores this.
    pub line: Option<Line>,
}

/// A row of boids.
#[apply(table!)]
pub struct Line {
    /// The first boid's position.
    pub position: Vector,
    /// What each next boid adds to it.
    #[schemars(transform = typical(0.1, Unit::LENGTH))]
    pub position_step: Vector,
    /// The first boid's velocity.
    #[schemars(transform = typical(0.5, Unit::SPEED))]
    pub velocity: Vector,
    /// What each next boid adds to it.
    #[schemars(transform = typical(0.001, Unit::SPEED))]
    pub velocity_step: Vector,
}
