//! What a run starts from.

use std::{path::PathBuf, sync::Arc};

use glam::IVec3;

use crate::{
    Scenario, Simulation, State, Warning, WarningKind,
    session::{Result, bad_input},
};

#[derive(Clone)]
pub struct StartingPoint {
    pub scenario: Scenario,
    /// `None` starts from the scenario's seed.
    pub state: Option<State>,
    /// About the options and the files that they name.
    pub warnings: Vec<Warning>,
    pub(crate) resumed: Option<Resumed>,
    /// Those that the scenario names.
    pub(crate) files: Vec<PathBuf>,
    /// The scenario as it was written, with its comments. A checkpoint has none.
    pub(crate) text: Option<String>,
}

impl StartingPoint {
    pub(super) fn seeded(scenario: Scenario) -> Self {
        Self { scenario, state: None, warnings: Vec::new(), resumed: None, files: Vec::new(), text: None }
    }

    /// With the counts that the state has.
    pub(crate) fn counted_scenario(&self) -> Scenario {
        let mut scenario = self.scenario.clone();
        self.state.iter().for_each(|state| state.count_into(&mut scenario));
        scenario
    }

    /// Creates the simulation, after checking that the worms of `steps` steps fit. Adds the warnings so far.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn simulation(
        &self,
        gpu: &crate::Gpu,
        steps: u64,
        warnings: &mut crate::output::WarningLog,
    ) -> Result<Simulation> {
        self.simulation_by(Simulation::starting, gpu, steps, warnings)
    }

    /// With another way to start it.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn simulation_by(
        &self,
        start: fn(&crate::Gpu, &Scenario, Option<&State>) -> std::result::Result<Simulation, crate::Error>,
        gpu: &crate::Gpu,
        steps: u64,
        warnings: &mut crate::output::WarningLog,
    ) -> Result<Simulation> {
        warnings.extend(self.warnings.iter().cloned());
        crate::simulation::check_worms_fit(gpu, &self.scenario, steps)?;
        let simulation = start(gpu, &self.scenario, self.state.as_ref())?;
        warnings.ask(&simulation)?;
        Ok(simulation)
    }
}

/// Where a run goes on from.
#[derive(Clone)]
pub(crate) struct Resumed {
    pub path: PathBuf,
    pub step: u64,
    /// As it was saved.
    pub scenario: Scenario,
    /// Each boid's laps round a wrapping world, or empty if the checkpoint has none.
    pub laps: Arc<[IVec3]>,
}

impl Resumed {
    /// Warns of each attribute that `scenario` starts in another way than the checkpoint's did.
    pub fn kept_attributes(&self, scenario: &Scenario) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (index, (species, saved)) in scenario.species.values().zip(self.scenario.species.values()).enumerate() {
            let is_changed = |name: &&String| saved.attributes.get(*name) != species.attributes.get(*name);
            let is_saved = |name: &&String| self.scenario.attribute_names().contains(&name.as_str());
            for name in species.attributes.keys().filter(is_changed).filter(is_saved) {
                let key = scenario.species_key(index).child("attributes").child(name);
                warnings.push(Warning::new(WarningKind::Ignored, key, "the boids keep the checkpoint's values"));
            }
        }
        warnings
    }

    /// A field that `scenario` gives other cells starts afresh, and any other keeps its values.
    pub fn fit_fields(&self, scenario: &Scenario, state: &mut State) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (index, (name, field)) in scenario.fields.iter().enumerate() {
            let Some(saved) = self.scenario.fields.get(name) else { continue };
            let key = |part| scenario.field_key(index).child(part);
            if saved.cells != field.cells {
                state.fields.shift_remove(name);
                let message = "the checkpoint has other cells, so the field starts afresh";
                warnings.push(Warning::new(WarningKind::Changed, key("cells"), message));
            } else if saved.start != field.start {
                warnings.push(Warning::new(
                    WarningKind::Ignored,
                    key("start"),
                    "the cells keep the checkpoint's values",
                ));
            }
        }
        warnings
    }

    pub fn check_population(&self, scenario: &Scenario) -> Result<()> {
        if scenario.has_population_of(&self.scenario) {
            return Ok(());
        }
        let name = self.path.display();
        Err(bad_input(format!("{name} decides the species, their counts and world.size; they can't be changed")))
    }
}
