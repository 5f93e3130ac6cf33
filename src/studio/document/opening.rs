//! What a studio can open.

use std::sync::Arc;

use crate::{
    Error, Scenario, State, Warning,
    session::{ScenarioSource, StartOptions, StartingPoint},
    studio::player::Playback,
};

/// A scenario, with the name to show for it.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub name: String,
    pub scenario: Scenario,
    /// What a reset goes back to; left out, the scenario.
    pub defaults: Option<Arc<Scenario>>,
    /// Left out, the seeded start.
    pub state: Option<State>,
    /// From reading them.
    pub warnings: Vec<Warning>,
    /// Whether the count is only a default, which may be lowered on a slow device.
    pub may_shrink: bool,
    /// Left out, as the scenario says.
    pub playback: Option<Playback>,
    /// Otherwise it is shown from its first step on, as a link's or a script's flock must be.
    pub warms_up: bool,
    /// It has changes that are in no file.
    pub is_unsaved: bool,
}

impl Opening {
    pub fn new(name: &str, scenario: Scenario) -> Self {
        Self {
            name: name.to_owned(),
            scenario,
            defaults: None,
            state: None,
            warnings: Vec::new(),
            may_shrink: false,
            playback: None,
            warms_up: false,
            is_unsaved: false,
        }
    }

    /// `start` is what `options` have opened.
    pub fn of(options: &StartOptions, start: StartingPoint) -> Self {
        let is_preset = matches!(options.scenario, None | Some(ScenarioSource::Preset(_)));
        Self {
            may_shrink: is_preset && options.count.is_none() && options.set.is_empty() && start.state.is_none(),
            warms_up: !matches!(options.scenario, Some(ScenarioSource::Link { .. })),
            state: start.state,
            warnings: start.warnings,
            ..Self::new(options.name(), start.scenario)
        }
    }

    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(Self { may_shrink: true, warms_up: true, ..Self::new(name, Scenario::preset(name)?) })
    }

    /// With the counts that its state has, which decide some shaders.
    pub fn counted(mut self) -> Self {
        if let Some(state) = &self.state {
            state.count_into(&mut self.scenario);
        }
        self
    }

    /// Lowers a count that nobody asked for to `most`, and gives the scenario as it was if so.
    pub fn shrink_to(&mut self, most: Option<u32>) -> Option<Scenario> {
        let most = most.map(|most| most.max(self.scenario.least_flock.unwrap_or(0)));
        let most = most.filter(|&most| self.may_shrink && most < self.scenario.flock_size())?;
        let fewer = self.scenario.scaled_to(most);
        Some(std::mem::replace(&mut self.scenario, fewer))
    }
}
