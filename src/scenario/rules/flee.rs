//! Keeping away from other species.

use super::rule::{Force, Hook, Rule, Setup};
use crate::{
    scenario::{Unit, apply, choice, members, table, typical},
    wgsl::from_shader,
};

/// Keep away from other species, seen or not.
#[apply(table!)]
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

/// A [`Falloff`](super::Falloff), or a dodge.
#[apply(choice!)]
#[derive(Default)]
pub enum FleeFalloff {
    /// d
    #[default]
    Linear = from_shader!("step/push", LINEAR),
    /// 1 / d
    Inverse = from_shader!("step/push", INVERSE),
    /// r - d
    Spring = from_shader!("step/push", SPRING),
    /// exp(1 - 2d / r)
    Exponential = from_shader!("step/push", EXPONENTIAL),
    /// (r - d) times the pursuer's speed, at right angles to its path.
    Sidestep = from_shader!("step/push", SIDESTEP),
}

pub(super) const RULE: Rule = Rule {
    name: "flee",
    force: Some(Force::new("flee", 0xff9420)),
    hooks: &[Hook::Search("flee")],
    setup: |scenario, species| {
        let rule = species.flee.as_ref()?;
        let close_radius = species.separation.as_ref().map_or(rule.radius / 3.0, |separation| separation.radius);
        let setup = Setup::default()
            .seeking(members(scenario.species_mask(&rule.from)).map(|feared| (feared, rule.radius)))
            .number("flee_radius", rule.radius)
            .varied("flee_weight", rule.weight, species.varying("flee"))
            .number("close_radius", close_radius)
            .variant("FLEE_FALLOFF", rule.falloff as u32);
        Some(setup)
    },
};
