//! A turn that one bird starts and its neighbours copy, and that so crosses the flock as a front (Attanasi and others, 2014).

use super::rule::{Force, Hook, Rule, Setup, StoredColumn};
use crate::scenario::{Unit, apply, positive, table, typical, value};

/// The attribute that is 0 for a bird that is ready to swerve. Otherwise its whole part is the new bearing, in degrees from
/// x towards the right, and its fraction is how much of the swerve and the recovery has passed.
pub(crate) const SWERVE: &str = "swerve";

/// Now and then one bird turns, and each that sees it takes the same new bearing. It adds the attribute `swerve`.
#[apply(table!)]
pub struct Swerve {
    /// How many are started in each unit of time, among all of the species.
    #[schemars(range(min = 0), transform = typical(0.02, Unit::PER_TIME))]
    pub rate: f64,
    /// The mean turn, in degrees. It is to the side on which the roost lies, or else the world's centre.
    #[serde(default = "value::real::<80>")]
    #[schemars(range(min = 0, max = 120))]
    pub angle: f64,
    /// How long it takes each bird. Neighbours copy it after their `reaction` time, or a quarter of this if that is less.
    #[schemars(transform = positive, transform = typical(4.0, Unit::TIME))]
    pub time: f64,
    /// The time after it in which a bird joins no other.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(8.0, Unit::TIME))]
    pub recovery: f64,
    /// In 3D, the most that a swerve also pulls up or down.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.2, Unit::ACCELERATION))]
    pub climb: f64,
}

pub(super) const RULE: Rule = Rule {
    name: "swerve",
    force: Some(Force::new("swerve", 0xb48cff)),
    hooks: &[Hook::Neighbours],
    setup: |scenario, species| {
        let flight = species.flight.as_ref()?;
        let rule = flight.swerve.as_ref()?;
        let home = flight.roost.as_ref().and_then(|roost| roost.centre.clone());
        let setup = Setup::for_attribute(scenario, "SWERVE", SWERVE)
            .with_snapshot(StoredColumn::Attribute(scenario.attribute_place(SWERVE)?))
            .vector("swerve_home", scenario.world.or_middle(&home))
            .number("swerve_starts", rule.rate * scenario.dt)
            .number("swerve_angle", rule.angle.to_radians())
            .number("swerve_time", rule.time)
            .number("swerve_climb", rule.climb)
            .number("swerve_noticed", (flight.reaction / rule.time).min(0.25))
            // Beside a whole part of 359, float32 would lose a smaller share.
            .number("swerve_step", (scenario.dt / (rule.time + rule.recovery)).clamp(1e-4, 0.5))
            .number("swerve_share", rule.time / (rule.time + rule.recovery));
        Some(setup)
    },
};
