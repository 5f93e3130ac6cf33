//! Places, ways and shapes that boids steer for.

use glam::{Quat, Vec3, Vec4};

use super::rule::{Force, Hook, Rule, Setup, Subject};
use crate::{
    geometry::Curve,
    scenario::{Angles, Scenario, Unit, Vector, apply, choice, positive, table, typical},
    wgsl::from_shader,
};

/// The most goals in one scenario.
pub const MAX_GOALS: usize = 64;
/// The most of them that may be forms.
pub const MAX_FORMS: usize = 12;
/// The most points of one path.
pub const MAX_PATH_POINTS: usize = 256;
/// The most letters of one form.
pub const MAX_LETTERS: usize = 200;

/// The share of the world that a form with no size fits in.
const USUAL_FORM: f32 = 0.8;

/// Something that boids steer for.
#[apply(table!)]
pub struct Goal {
    /// The kind of goal.
    pub kind: GoalKind,
    /// The acceleration that it gives; of a path, form or vortex, the most.
    #[schemars(transform = typical(1.0, Unit::ACCELERATION))]
    pub weight: f64,
    /// The species that it acts on; left out, all.
    #[schemars(extend("format" = "species"))]
    pub species: Option<Vec<String>>,
    /// The middle of a point, form or vortex; for the last two, left out, the world's.
    pub centre: Option<Vector>,
    /// How far a point reaches, the radius of a path's tube or a vortex, or that of turbulence's eddies.
    #[schemars(transform = positive, transform = typical(4.0, Unit::LENGTH))]
    pub radius: Option<f64>,
    /// Where a direction leads. In 3D also a vortex's axis; left out, up.
    #[schemars(transform = typical(1.0, Unit::NONE))]
    pub direction: Option<Vector>,
    /// From 2 to 256 that a path goes through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Vector>,
    /// A path goes on from its last point to its first.
    pub closed: Option<bool>,
    /// A form's picture (PNG or SVG) or mesh (glTF, GLB, OBJ or STL). Its path is relative to the scenario's.
    pub file: Option<String>,
    /// Up to 200 letters for a form to spell, in place of a file.
    pub text: Option<String>,
    /// The box that a form fits in, in its own proportions; left out, most of the world. In 3D a flat form fills its depth.
    #[schemars(transform = typical(20.0, Unit::LENGTH))]
    pub size: Option<Vector>,
    /// A form's turn: degrees about x, then y, then z.
    pub rotation: Option<Angles>,
    /// The time in which turbulence changes; left out, it stands still.
    #[schemars(transform = positive, transform = typical(20.0, Unit::TIME))]
    pub period: Option<f64>,
}

/// The kinds of goal.
#[apply(choice!)]
pub enum GoalKind {
    /// A pull towards `centre`.
    Point = from_shader!("rules/goals", POINT),
    /// A pull along `direction`.
    Direction = from_shader!("rules/goals", DIRECTION),
    /// Steering along the curve through `points`.
    Path = from_shader!("rules/goals", PATH),
    /// Steering that fills a shape evenly.
    Form = from_shader!("rules/goals", FORM),
    /// Steering round an axis.
    Vortex = from_shader!("rules/goals", VORTEX),
    /// Eddies that gather nobody anywhere.
    Turbulence = from_shader!("rules/goals", TURBULENCE),
}

impl GoalKind {
    /// Its word, the keys that it needs, and those that it may have.
    pub(crate) fn keys(self) -> (&'static str, &'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Point => ("point", &["centre"], &["radius"]),
            Self::Direction => ("direction", &["direction"], &[]),
            Self::Path => ("path", &["points", "radius"], &["closed"]),
            Self::Form => ("form", &[], &["file", "text", "centre", "size", "rotation"]),
            Self::Vortex => ("vortex", &[], &["centre", "radius", "direction"]),
            Self::Turbulence => ("turbulence", &["radius"], &["period"]),
        }
    }
}

impl Goal {
    pub(crate) fn centre_in(&self, scenario: &Scenario) -> Vec3 {
        scenario.world.or_middle(&self.centre)
    }

    pub(crate) fn size_in(&self, scenario: &Scenario) -> Vec3 {
        let usual = USUAL_FORM * scenario.world.size.to_vec3();
        let usual = if self.text.is_some() { usual.with_z(usual.z.min(0.05 * usual.x)) } else { usual };
        self.size.as_ref().map_or(usual, Vector::to_vec3)
    }

    /// That of a direction or a vortex, of length 1 or 0.
    pub(crate) fn axis_in(&self, scenario: &Scenario) -> Vec3 {
        let up = if scenario.dimensions() == 3 { Vec3::Y } else { Vec3::Z };
        self.direction.as_ref().map_or(up, |direction| direction.to_dvec3().normalize_or_zero().as_vec3())
    }

    /// `None` unless it is a path.
    pub(crate) fn curve(&self) -> Option<Curve> {
        let points: Vec<_> = self.points.iter().map(Vector::to_dvec3).collect();
        (self.kind == GoalKind::Path).then(|| Curve::through(&points, self.closed == Some(true)))
    }

    pub(crate) fn acts_on(&self, scenario: &Scenario, species: usize) -> bool {
        self.species.as_ref().is_none_or(|names| scenario.species_mask(names) >> species & 1 == 1)
    }
}

pub(super) const RULE: Rule =
    Rule { name: "goals", force: Some(Force::new("goals", 0x4dd4e8)), hooks: &[Hook::Force], setup };

fn setup(scenario: &Scenario, species: Subject<'_>) -> Option<Setup> {
    let own: Vec<_> =
        scenario.goals.iter().enumerate().filter(|(_, goal)| goal.acts_on(scenario, species.index)).collect();
    // As `goal_at` in `shaders/goals/goal.wesl` reads them.
    let rows = |&(place, goal): &(usize, &Goal)| {
        let second = if goal.kind == GoalKind::Form { goal.size_in(scenario) } else { goal.axis_in(scenario) };
        [
            goal.centre_in(scenario).extend(goal.weight as f32),
            second.extend(goal.radius.unwrap_or(0.0) as f32),
            goal.rotation.map_or(Quat::IDENTITY, Angles::to_quat).into(),
            Vec4::new(goal.kind as u8 as f32, place as f32, goal.period.map_or(0.0, f64::recip) as f32, 0.0),
        ]
    };
    // A boid in the middle of a round path has to look at every segment.
    let operations = own.iter().map(|(_, goal)| 1000 + 50 * (Curve::SEGMENTS * goal.points.len()) as u64).sum();
    (!own.is_empty()).then(|| {
        Setup { operations: [0, operations], ..Setup::default() }
            .rows("goals", own.iter().flat_map(rows).collect())
            .varied("goal_factor", 1.0, species.varying("goals"))
            .varied("usual_speed", scenario.starting_speed(species.index), species.varying("speed"))
            .variant("GOALS", own.len() as u32)
            .variant("GOAL_KINDS", own.iter().fold(0, |kinds, (_, goal)| kinds | 1 << goal.kind as u32))
    })
}
