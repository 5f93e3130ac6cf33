//! The world, and what acts in it besides boids.

use glam::{DVec3, Vec3};

use crate::scenario::{AxisEdges, Edges, Unit, Vector, apply, table, typical, value};

/// The space that the boids live in.
#[apply(table!)]
pub struct World {
    /// Two numbers, or three for 3D. The world spans 0 to size.
    pub size: Vector,
    /// Another flock size then changes only the count of the largest species, and not the world or what is in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_size: bool,
    /// What happens to a boid that reaches the world's edge. A list has one kind for each axis.
    #[serde(default)]
    #[schemars(with = "Edges", extend("by_axis" = true))]
    pub edges: AxisEdges,
    /// A soft push away from the edges.
    pub walls: Option<Walls>,
    /// A pull towards the middle that grows with distance.
    #[serde(default)]
    #[schemars(transform = typical(0.002, Unit::PER_TIME_SQUARED))]
    pub centre_pull: f64,
    /// A constant acceleration.
    #[schemars(transform = typical(0.1, Unit::ACCELERATION))]
    pub wind: Option<Vector>,
}

impl World {
    /// The kind of edges at the two ends of an axis; 0 is x.
    pub fn edges_along(&self, axis: usize) -> Edges {
        self.edges.along(axis)
    }

    /// The axes that have this kind of edges, a bit each.
    pub(crate) fn axes_with(&self, kind: Edges) -> u32 {
        (0..self.size.len()).filter(|&axis| self.edges_along(axis) == kind).map(|axis| 1 << axis).sum()
    }

    /// Whether any axis does.
    pub(crate) fn wraps(&self) -> bool {
        self.axes_with(Edges::Wrap) != 0
    }

    /// The side along each axis that wraps, as float32 and so the engine has it. Infinite along the others.
    pub(crate) fn periods(&self) -> DVec3 {
        let side = |axis| self.size.get(axis).filter(|_| self.edges_along(axis) == Edges::Wrap);
        DVec3::from_array([0, 1, 2].map(|axis| side(axis).map_or(f64::INFINITY, |&side| f64::from(side as f32))))
    }

    /// A place that is the world's middle if it is left out.
    pub(crate) fn or_middle(&self, place: &Option<Vector>) -> Vec3 {
        place.as_ref().map_or(self.size.to_vec3() / 2.0, Vector::to_vec3)
    }

    /// The area in 2D.
    pub(crate) fn volume(&self) -> f64 {
        self.size.iter().product()
    }

    pub(crate) fn shortest_side(&self) -> f64 {
        self.size.iter().copied().fold(f64::MAX, f64::min)
    }

    /// Roughly the share of the world that lies within `radius` of a point, also in a thin world.
    pub(crate) fn share_within(&self, radius: f64) -> f64 {
        let ball_in_cube = std::f64::consts::PI / (2 * self.size.len()) as f64;
        ball_in_cube * self.size.iter().map(|side| (2.0 * radius / side).min(1.0)).product::<f64>()
    }
}

/// A soft push away from the edges.
#[apply(table!)]
pub struct Walls {
    /// How far from an edge the push starts.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::LENGTH))]
    pub margin: f64,
    /// The push for each unit of depth in the margin.
    #[schemars(transform = typical(2.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
}

/// Food that pops up and hides again.
#[apply(table!)]
pub struct Worms {
    /// New worms per step, at random places.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.2, Unit::NONE))]
    pub rate: f64,
    /// Steps until an uneaten worm hides.
    #[serde(default = "value::whole::<100>")]
    #[schemars(range(min = 1))]
    pub lifetime: u32,
    /// Worms at given steps and places. They take the first ids.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub planned: Vec<PlannedWorm>,
}

impl Default for Worms {
    fn default() -> Self {
        Self { rate: 0.0, lifetime: 100, planned: Vec::new() }
    }
}

/// A worm at a given step and place.
#[apply(table!)]
pub struct PlannedWorm {
    /// The step at which it pops up.
    pub step: u64,
    /// Where it pops up.
    pub position: Vector,
}
