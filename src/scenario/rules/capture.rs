//! Being caught. Hunters have the setting, but it is their prey that applies the rule, so that none is caught twice.
//! `catch` itself is a reserved word of WGSL.

use super::rule::{Hook, Rule, Setup};
use crate::scenario::{Unit, apply, table, typical};

/// Catch prey, which starts again somewhere else.
#[apply(table!)]
pub struct Catch {
    /// The species to catch.
    #[schemars(extend("format" = "species"))]
    pub prey: Vec<String>,
    /// Prey this near is caught.
    #[schemars(range(min = 0), transform = typical(0.1, Unit::LENGTH))]
    pub radius: f64,
}

pub(super) const RULE: Rule = Rule {
    name: "capture",
    force: None,
    hooks: &[Hook::Search("catch_prey"), Hook::AfterMove],
    setup: |scenario, species| {
        let reach = |hunter| scenario.catch_radius(hunter, species.index);
        let hunters = (0..scenario.species.len()).filter_map(|hunter| Some((hunter, reach(hunter)?)));
        let setup = Setup::default().seeking(hunters).by_species("hunter_reach", |hunter| reach(hunter).unwrap_or(0.0));
        scenario.is_hunted(species.index).then_some(setup)
    },
};
