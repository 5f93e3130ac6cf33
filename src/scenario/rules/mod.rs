//! A species, and the list of the rules that it can have. Each rule has a module here, and one of the same name in
//! `shaders/rules`. `rule` says what such a module tells the engine.

mod aim;
mod alignment;
mod avoid;
mod capture;
mod centre_pull;
mod cohesion;
mod cruise;
mod custom;
mod dodge;
mod drag;
mod edge;
mod falloff;
mod flee;
mod flight;
mod forage;
mod goals;
mod max_turn;
mod noise;
mod perch;
mod pointer;
mod roost;
pub(crate) mod rule;
mod separation;
mod speed;
mod stoop;
mod swerve;
mod turnover;
mod vision;
mod walls;
mod wander;
mod wind;

pub use self::{
    alignment::*, avoid::*, capture::*, cohesion::*, cruise::*, custom::*, dodge::*, falloff::*, flee::*, flight::*,
    forage::*, goals::*, perch::*, pointer::*, roost::*, separation::*, speed::*, stoop::*, swerve::*, vision::*,
    wander::*,
};

use indexmap::{IndexMap, IndexSet};

use super::{
    Attribute, Draw, MAX_BOIDS, Scenario, SpeciesLook, Start, Unit, Variation, Varying, apply, positive, table, typical,
};
use rule::Rule;

/// Every rule, in the order in which a step applies them.
pub(crate) const RULES: &[Rule] = &[
    separation::RULE,
    alignment::RULE,
    cohesion::RULE,
    edge::RULE,
    stoop::RULE,
    swerve::RULE,
    custom::RULE,
    flee::RULE,
    dodge::RULE,
    aim::RULE,
    capture::RULE,
    forage::RULE,
    cruise::RULE,
    drag::RULE,
    goals::RULE,
    pointer::RULE,
    walls::RULE,
    centre_pull::RULE,
    wind::RULE,
    roost::RULE,
    avoid::RULE,
    flight::RULE,
    wander::RULE,
    max_turn::RULE,
    noise::RULE,
    perch::RULE,
];

/// One kind of boid. A predator is a species that others flee.
#[apply(table!)]
pub struct Species {
    /// How many there are at the start.
    #[schemars(range(max = MAX_BOIDS), transform = typical(10.0, Unit::NONE))]
    pub count: u32,
    /// A boid dies in the step that takes its age to this, in units of time.
    #[schemars(transform = positive, transform = typical(50.0, Unit::TIME))]
    pub lifespan: Option<f64>,
    /// How many newcomers arrive in each unit of time. They are placed as `start` says.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::PER_TIME))]
    pub arrivals: Option<f64>,
    /// Births and arrivals that would take it beyond this many don't happen; left out, there is no limit.
    #[schemars(range(max = MAX_BOIDS), transform = typical(10_000.0, Unit::NONE))]
    pub capacity: Option<u32>,
    /// The species whose members can be neighbours; left out, its own.
    #[schemars(extend("format" = "species"))]
    pub flocks_with: Option<Vec<String>>,
    /// Slows a boid in proportion to its speed.
    #[serde(default)]
    #[schemars(transform = typical(0.5, Unit::PER_TIME))]
    pub drag: f64,
    /// The fastest turn, in degrees per unit of time; left out, there is no limit.
    #[schemars(range(min = 0), transform = typical(120.0, Unit::PER_TIME))]
    pub max_turn: Option<f64>,
    /// The width of a random turn at each step, in degrees.
    #[serde(default)]
    #[schemars(range(min = 0, max = 360))]
    pub noise: f64,
    /// Limits on speed.
    #[serde(default)]
    pub speed: Speed,
    /// Who counts as a neighbour.
    pub vision: Option<Vision>,
    /// Keep away from close neighbours.
    pub separation: Option<Separation>,
    /// Fly the way that neighbours fly.
    pub alignment: Option<Alignment>,
    /// Move towards neighbours.
    pub cohesion: Option<Cohesion>,
    /// Keep away from other species, seen or not.
    pub flee: Option<Flee>,
    /// Tend to a preferred speed.
    pub cruise: Option<Cruise>,
    /// Fly on wings, with lift, drag and gravity, and turn by banking. It adds the attribute `bank`, in degrees.
    pub flight: Option<Flight>,
    /// In 3D, land on the obstacles that are perches, sit a while, and take off. It adds the attribute `perched`.
    pub perch: Option<Perch>,
    /// In 3D, climb above the neighbours, dive through them, and climb again. A hunter names its prey in `flocks_with`.
    pub stoop: Option<Stoop>,
    /// Go for worms that pop up nearby.
    pub forage: Option<Forage>,
    /// Catch prey, which dies or starts again somewhere else.
    pub catch: Option<Catch>,
    /// Change course at random now and then. It needs `speed.max`.
    pub wander: Option<Wander>,
    /// Steer round obstacles. They are solid whatever these say.
    #[serde(default)]
    pub avoid: Avoid,
    /// A rule of your own, in WGSL.
    pub custom: Option<Custom>,
    /// Numbers that each boid carries, by name. A scenario has up to 16 names.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub attributes: IndexMap<String, Attribute>,
    /// Each boid has its own lasting factor on these, uniform within 1 ± the number.
    pub variation: Option<Variation>,
    /// Where its members start; left out, all over the world.
    pub start: Option<Start>,
    /// How its members are drawn.
    #[serde(default)]
    pub look: SpeciesLook,
}

impl Species {
    /// `None` if that key of its variation is left out.
    pub(crate) fn varying(&self, key: &str) -> Option<Varying> {
        self.variation.as_ref()?.of(key)
    }

    /// The most that its variation adds to a speed, as a share of that.
    pub(crate) fn speed_spread(&self) -> f64 {
        self.varying("speed").map_or(0.0, |varying| varying.spread)
    }

    pub(crate) fn dodges(&self) -> bool {
        self.flight.as_ref().is_some_and(|flight| flight.dodge.is_some())
    }

    /// The attributes that its built-in rules keep.
    pub(super) fn added_attributes(&self) -> impl Iterator<Item = &str> {
        let swerves = self.flight.as_ref().is_some_and(|flight| flight.swerve.is_some());
        let kept =
            [(BANK, self.flight.is_some()), (DODGE, self.dodges()), (SWERVE, swerves), (PERCHED, self.perch.is_some())];
        kept.into_iter().filter(|&(_, is_kept)| is_kept).map(|(name, _)| name)
    }

    /// A name may come twice.
    pub(crate) fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.keys().map(String::as_str).chain(self.added_attributes())
    }

    pub(crate) fn has_attribute(&self, name: &str) -> bool {
        self.attribute_names().any(|own| own == name)
    }

    /// A speed that suits the species' limits, if it has any.
    pub(crate) fn usual_speed(&self) -> Option<f64> {
        let Speed { min, max } = self.speed;
        let preferred = self.cruise.as_ref().map(|rule| rule.speed).or(self.flight.as_ref().map(|rule| rule.speed));
        match (preferred, max) {
            (Some(speed), _) => Some(speed.max(min).min(max.unwrap_or(f64::MAX))),
            (None, Some(max)) => Some(min.midpoint(max)),
            (None, None) => (min > 0.0).then_some(min),
        }
    }
}

impl Scenario {
    /// The attributes of all species, each once, in the order in which they are first declared. Files and
    /// [`Metrics`](crate::Metrics) have them in this order.
    pub fn attribute_names(&self) -> Vec<&str> {
        self.species.values().flat_map(Species::attribute_names).collect::<IndexSet<_>>().into_iter().collect()
    }

    pub(crate) fn attribute_place(&self, name: &str) -> Option<usize> {
        self.attribute_names().into_iter().position(|known| known == name)
    }

    /// `None` if that species doesn't have it.
    pub(crate) fn attribute_draw(&self, species: usize, name: &str) -> Option<Draw> {
        let species = &self.species[species];
        species.attributes.get(name).map_or(species.has_attribute(name).then_some(Draw::Alike(0.0)), Attribute::draw)
    }
}
