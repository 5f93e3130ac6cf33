//! What decides a simulation's shaders, besides its scenarios.

use std::borrow::Cow;

use super::pass::Pass;
use crate::{
    gpu::Kernels,
    scenario::{LIVE_BUDGET, Scenario},
};

#[derive(Clone, Copy, Debug)]
pub(in crate::simulation) struct Build {
    pub kernels: Kernels,
    /// Whether the shaders serve many worlds. They may round differently from those for one, even if there is just one.
    pub is_ensemble: bool,
    /// Whether it would rather sample a crowd than fall behind.
    pub is_live: bool,
}

impl Build {
    pub fn lone(kernels: Kernels) -> Self {
        Self { kernels, is_ensemble: false, is_live: false }
    }

    pub fn live(kernels: Kernels) -> Self {
        Self { is_live: true, ..Self::lone(kernels) }
    }

    /// With the `neighbour_budget` that the steps keep to.
    pub fn budgeted(self, scenario: &Scenario) -> Cow<'_, Scenario> {
        match scenario.neighbour_budget {
            None if self.is_live => {
                Cow::Owned(Scenario { neighbour_budget: Some(live_budget(scenario)), ..scenario.clone() })
            }
            _ => Cow::Borrowed(scenario),
        }
    }

    /// Makes one list of the passes of each world.
    pub fn join(self, lists: impl Iterator<Item = Vec<Pass>>) -> Vec<Pass> {
        if self.is_ensemble { Pass::join(&lists.collect::<Vec<_>>()) } else { lists.flatten().collect() }
    }
}

/// For a scenario that states none. A heavy rule of one's own lowers it.
pub(in crate::simulation) fn live_budget(scenario: &Scenario) -> u32 {
    (0..scenario.species.len())
        .filter_map(|index| scenario.crowd_limit(index))
        .fold(LIVE_BUDGET, |budget, most| budget.min(most / 2))
}
