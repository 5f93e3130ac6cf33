//! Who counts as a neighbour, for the rules that look at neighbours.

use crate::scenario::{Species, Unit, apply, table, typical, value};

/// Who counts as a neighbour.
#[apply(table!)]
pub struct Vision {
    /// How far a boid sees. It may be left out with `nearest` or `voronoi`.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::LENGTH))]
    pub radius: Option<f64>,
    /// Only this many of the nearest count; 0 is all.
    #[serde(default)]
    #[schemars(range(max = 32))]
    pub nearest: u32,
    /// In 2D, only those count whose Voronoi cells touch the boid's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    pub voronoi: bool,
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

impl Species {
    /// Whether its neighbours may lie at any distance. A search that the grid serves badly is then deferred to a tree.
    pub(crate) fn defers(&self) -> bool {
        self.vision.as_ref().is_some_and(|vision| vision.nearest > 0 || vision.voronoi)
    }
}
