//! Flying on wings, which turn a bird by banking.

use super::rule::{Force, Hook, Rule, Setup};
use super::{Dodge, Roost, Swerve};
use crate::scenario::{Unit, apply, positive, table, typical, value};

/// The attribute that holds a flier's roll, in degrees. It is positive with the right wing down.
pub(crate) const BANK: &str = "bank";

/// Fly on wings, with lift, drag and gravity, and turn by banking. It adds the attribute `bank`, in degrees.
#[apply(table!)]
pub struct Flight {
    /// The speed at which lift equals weight, and thrust equals drag.
    #[schemars(transform = positive, transform = typical(1.0, Unit::SPEED))]
    pub speed: f64,
    /// The acceleration of gravity, down y. In 2D it is into the page.
    #[serde(default = "Flight::gravity_on_earth")]
    #[schemars(transform = positive)]
    pub gravity: f64,
    /// Lift over drag.
    #[serde(default = "Flight::ratio_of_a_starling")]
    #[schemars(range(min = 0.1, max = 100))]
    pub lift_to_drag: f64,
    /// The steepest bank, in degrees.
    #[serde(default = "value::real::<60>")]
    #[schemars(range(min = 0, max = 80))]
    pub max_bank: f64,
    /// The fastest roll, in degrees per unit of time; left out, there is no limit.
    #[schemars(range(min = 0), transform = typical(120.0, Unit::PER_TIME))]
    pub roll_rate: Option<f64>,
    /// The time by which the bank lags what steering asks for.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.2, Unit::TIME))]
    pub reaction: f64,
    /// More cohesion at the flock's edge: the pull on a bird whose neighbours all lie one way.
    #[schemars(transform = typical(0.5, Unit::ACCELERATION))]
    pub edge: Option<f64>,
    /// Stay over a place, and at its height.
    pub roost: Option<Roost>,
    /// Roll from side to side near a predator, or when a neighbour does. It needs `flee`, and adds the attribute `dodge`.
    pub dodge: Option<Dodge>,
    /// Now and then one bird turns, and each that sees it takes the same new bearing. It adds the attribute `swerve`.
    pub swerve: Option<Swerve>,
}

impl Flight {
    fn gravity_on_earth() -> f64 {
        9.81
    }

    /// From Hildenbrandt, Carere and Hemelrijk (2010).
    fn ratio_of_a_starling() -> f64 {
        3.3
    }
}

pub(super) const RULE: Rule = Rule {
    name: "flight",
    force: Some(Force::new("flight", 0x8fd8ff)),
    hooks: &[Hook::Acceleration],
    setup: |scenario, species| {
        let (rule, dt) = (species.flight.as_ref()?, scenario.dt);
        let setup = Setup::for_attribute(scenario, "BANK", BANK)
            .varied("flight_speed", rule.speed, species.varying("speed"))
            .number("gravity", rule.gravity)
            .number("drag_to_lift", rule.lift_to_drag.recip())
            .number("max_bank", rule.max_bank)
            .number("most_roll", rule.roll_rate.map_or(360.0, |rate| rate * dt))
            .number("roll_share", 1.0 - (-dt / rule.reaction).exp());
        Some(rule.dodge.iter().fold(setup, |setup, dodge| dodge.for_flight(scenario, setup)))
    },
};
