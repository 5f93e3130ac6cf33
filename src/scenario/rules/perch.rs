//! Landing, sitting and taking off. `shaders/perch/plan.wesl` says how a boid goes from one to the next.

use super::BANK;
use super::rule::{Hook, Rule, Setup, StoredColumn};
use crate::{
    scenario::{Obstacle, Scenario, Unit, apply, positive, table, typical},
    wgsl::Flag,
};

/// The attribute that is 1 for a boid that sits, and otherwise 0.
pub(crate) const PERCHED: &str = "perched";

/// A boid's manoeuvres are timed in *moments*. In one, it flies this many times its spacing.
const SPACINGS_A_MOMENT: f64 = 10.0;
const FEWEST_STEPS_A_MOMENT: f64 = 3.0;

/// In 3D, land on the obstacles that are perches, sit a while, and take off. It adds the attribute `perched`.
#[apply(table!)]
pub struct Perch {
    /// The chance, for each unit of time, that a flying boid looks for a place.
    #[schemars(range(min = 0), transform = typical(0.05, Unit::PER_TIME))]
    pub urge: f64,
    /// The least and the most time that it stays.
    #[serde(default = "Perch::usual_rest")]
    #[schemars(inner(range(min = 0)))]
    pub rest: [f64; 2],
    /// The least distance from it to another that sits.
    #[schemars(transform = positive, transform = typical(0.2, Unit::LENGTH))]
    pub spacing: f64,
}

impl Perch {
    fn usual_rest() -> [f64; 2] {
        [20.0, 60.0]
    }
}

impl Scenario {
    /// Whether some species perches, though it may find nowhere to.
    pub(crate) fn has_perching(&self) -> bool {
        self.species.values().any(|species| species.perch.is_some())
    }

    /// The obstacles that boids may land on, each with its place in the scenario.
    pub(crate) fn perches(&self) -> impl Iterator<Item = (usize, &Obstacle)> {
        self.obstacles.iter().enumerate().filter(|(_, obstacle)| obstacle.perch == Some(true))
    }

    /// What the shaders in `shaders/perch` need for species `index`, if it perches.
    pub(crate) fn perching(&self, index: usize) -> Option<Setup> {
        let species = &self.species[index];
        let Perch { urge, rest: [least, most], spacing } = *species.perch.as_ref()?;
        let speeds = [species.usual_speed(), Some(self.starting_speed(index))];
        let speed = speeds.into_iter().flatten().find(|&speed| speed > 0.0).unwrap_or(1.0);
        let setup = Setup::for_attribute(self, "PERCHED", PERCHED)
            .with_snapshot(StoredColumn::Place)
            .flag(Flag::PERCHES, true)
            .flag(Flag::HAS_BANK, species.flight.is_some())
            .variant("BANK", self.attribute_place(BANK).unwrap_or(0) as u32)
            .number("perch_chance", -(-urge * self.dt).exp_m1())
            .number("least_rest", least)
            .number("most_rest", most)
            .number("perch_spacing", spacing)
            .number("perch_speed", speed)
            .number("moment", (SPACINGS_A_MOMENT * spacing / speed).max(FEWEST_STEPS_A_MOMENT * self.dt));
        Some(setup)
    }
}

pub(super) const RULE: Rule = Rule {
    name: "perch",
    force: None,
    hooks: &[Hook::Neighbours, Hook::AfterMove],
    setup: |scenario, species| Some(scenario.perching(species.index)?.flag(Flag::WRITES_OTHERS, true)),
};
