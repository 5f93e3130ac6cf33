//! A roll from side to side that birds copy from their neighbours, and that so runs through a flock as a wave.

use super::rule::{Hook, Rule, Setup, StoredColumn};
use crate::{
    scenario::{Scenario, Unit, apply, members, positive, table, typical, value},
    wgsl::Flag,
};

/// The attribute that is 0 for a bird that is ready to dodge. Otherwise its whole part is how many more times the dodge
/// will be copied, and its fraction is how much of the dodge and the recovery has passed.
pub(crate) const DODGE: &str = "dodge";

/// Roll from side to side near a predator, or when a neighbour does. It needs `flee`, and adds the attribute `dodge`.
#[apply(table!)]
pub struct Dodge {
    /// How near a species of `flee.from` must be to start it.
    #[schemars(range(min = 0), transform = typical(2.0, Unit::LENGTH))]
    pub radius: f64,
    /// How long it takes. Neighbours copy it after their `reaction` time, or a quarter of this if that is less.
    #[schemars(transform = positive, transform = typical(2.0, Unit::TIME))]
    pub time: f64,
    /// The time after it in which a bird starts no other.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(3.0, Unit::TIME))]
    pub recovery: f64,
    /// How far it rolls each way, in degrees.
    #[serde(default = "value::real::<60>")]
    #[schemars(range(min = 0, max = 80))]
    pub angle: f64,
    /// How many times it is copied, from bird to bird.
    #[serde(default = "value::whole::<30>")]
    #[schemars(range(max = 255))]
    pub reach: u32,
}

impl Dodge {
    /// The share of a dodge and its recovery that the dodge takes.
    fn rolling_share(&self) -> f64 {
        self.time / (self.time + self.recovery)
    }

    /// Adds what `shaders/rules/flight.wesl` needs to roll with it.
    pub(super) fn for_flight(&self, scenario: &Scenario, setup: Setup) -> Setup {
        setup
            .flag(Flag::DODGES, true)
            .variant("DODGE", scenario.attribute_place(DODGE).unwrap_or(0) as u32)
            .number("dodge_angle", self.angle)
            .number("rolling_share", self.rolling_share())
    }
}

pub(super) const RULE: Rule = Rule {
    name: "dodge",
    force: None,
    hooks: &[Hook::Neighbours, Hook::Search("dodge")],
    setup: |scenario, species| {
        let flight = species.flight.as_ref()?;
        let (rule, feared) = (flight.dodge.as_ref()?, &species.flee.as_ref()?.from);
        // Beside a whole part of 255, float32 would lose a smaller share.
        let step_share = (scenario.dt / (rule.time + rule.recovery)).clamp(1e-4, 0.5);
        let setup = Setup::for_attribute(scenario, "DODGE", DODGE)
            .with_snapshot(StoredColumn::Attribute(scenario.attribute_place(DODGE)?))
            .seeking(members(scenario.species_mask(feared)).map(|feared| (feared, rule.radius)))
            .number("dodge_radius", rule.radius)
            .number("dodge_reach", rule.reach.into())
            .number("dodge_noticed", (flight.reaction / rule.time).min(0.25))
            .number("dodge_step", step_share)
            .number("dodge_share", rule.rolling_share());
        Some(setup)
    },
};
