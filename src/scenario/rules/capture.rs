//! Being caught. Hunters have the setting, but it is their prey that applies the rule, so that none is caught twice.
//! `catch` itself is a reserved word of WGSL.

use super::rule::{Hook, Rule, Setup};
use crate::{
    scenario::{Unit, apply, table, typical},
    wgsl::Flag,
};

/// Catch prey, which dies or starts again somewhere else.
#[apply(table!)]
pub struct Catch {
    /// The species to catch.
    #[schemars(extend("format" = "species"))]
    pub prey: Vec<String>,
    /// Prey this near is caught.
    #[schemars(range(min = 0), transform = typical(0.1, Unit::LENGTH))]
    pub radius: f64,
    /// Prey that is caught dies.
    #[serde(default)]
    pub kills: bool,
    /// Each hunter goes for its nearest prey alone, and each prey falls to the nearest hunter that went for it.
    #[serde(default)]
    pub one_at_a_time: bool,
}

pub(super) const RULE: Rule = Rule {
    name: "capture",
    force: None,
    hooks: &[Hook::Search("catch_prey"), Hook::AfterMove],
    setup: |scenario, species| {
        let reach = |hunter| scenario.catch_radius(hunter, species.index);
        let hunters = (0..scenario.species.len()).filter_map(|hunter| Some((hunter, reach(hunter)?)));
        let setup = Setup::default().seeking(hunters).by_species("hunter_reach", |hunter| reach(hunter).unwrap_or(0.0));
        let those = |is_so: fn(&Catch) -> bool| -> u32 {
            let hunters = setup.sought.iter().map(|&(hunter, _)| hunter);
            hunters
                .filter(|&hunter| scenario.species[hunter].catch.as_ref().is_some_and(is_so))
                .map(|hunter| 1 << hunter)
                .sum()
        };
        let (killing, aiming) = (those(|catch| catch.kills), those(|catch| catch.one_at_a_time));
        let setup = setup.variant("KILLING", killing).variant("AIMING", aiming);
        scenario.is_hunted(species.index).then(|| setup.flag(Flag::FALLS_TO_NEAREST, killing | aiming != 0))
    },
};
