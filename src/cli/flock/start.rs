//! What a run starts from.

use std::path::PathBuf;

use anyhow::Result;

use super::Resumed;
use crate::{Gpu, Scenario, Simulation, State, Warning, output::WarningLog, simulation::check_worms_fit};

#[derive(Clone)]
pub(in crate::cli) struct Start {
    pub scenario: Scenario,
    /// `None` starts from the scenario's seed.
    pub state: Option<State>,
    pub resumed: Option<Resumed>,
    /// Those that the scenario names.
    pub files: Vec<PathBuf>,
    /// About the arguments and the files that they name.
    pub warnings: Vec<Warning>,
}

impl Start {
    pub fn seeded(scenario: Scenario) -> Self {
        Self { scenario, state: None, resumed: None, files: Vec::new(), warnings: Vec::new() }
    }

    /// With the counts that the state has.
    pub fn counted_scenario(&self) -> Scenario {
        let mut scenario = self.scenario.clone();
        self.state.iter().for_each(|state| state.count_into(&mut scenario));
        scenario
    }

    /// Creates the simulation, after checking that the worms of `steps` steps fit. Adds the warnings so far.
    pub fn simulation(&self, gpu: &Gpu, steps: u64, warnings: &mut WarningLog) -> Result<Simulation> {
        warnings.extend(self.warnings.iter().cloned());
        check_worms_fit(gpu, &self.scenario, steps)?;
        let simulation = Simulation::starting(gpu, &self.scenario, self.state.as_ref())?;
        warnings.ask(&simulation)?;
        Ok(simulation)
    }
}
