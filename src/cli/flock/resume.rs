//! The start that a checkpoint and the other arguments make together.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use glam::IVec3;

use super::{Flock, Start, source::Saved};
use crate::{
    Scenario, Warning, WarningKind,
    cli::failure::bad_input,
    scenario::{Folder, LIVE_BUDGET, Preset, Seed},
    state::Checkpoint,
};

/// Where a run goes on from.
#[derive(Clone)]
pub(in crate::cli) struct Resumed {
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
}

/// `named` is what SCENARIO, `--count` and `--set` would start without the checkpoint.
pub(super) fn start(saved: Saved, named: Option<Scenario>, flock: &Flock, folder: &mut Folder) -> Result<Start> {
    let Saved { path, checkpoint: Checkpoint { scenario, state, laps, is_of_earlier_release } } = saved;
    let resumed = Resumed { path, step: state.step, scenario, laps: laps.into() };
    let (saved, name) = (&resumed.scenario, resumed.path.display());

    // A restarted job may repeat its original arguments, but none of them may be silently ignored.
    if flock.init.is_some() {
        check_population(&resumed, &flock.initialise(saved.clone())?.counted_scenario())?;
    }
    let named = named.map(|named| as_repeated(named, saved, flock));
    let count = flock.count.filter(|_| named.as_ref() != Some(saved));
    let (changes, warning) = match named {
        None => (flock.set.clone(), None),
        Some(named) if named == *saved => (Vec::new(), None),
        Some(named) if may_be_retuned(&named, saved, flock) || (is_of_earlier_release && count.is_some()) => {
            let message = format!("its own scenario counts, which differs from today's `{}`", flock.name());
            (flock.set.clone(), Some(Warning::new(WarningKind::Ignored, &name, message)))
        }
        Some(_) => {
            return Err(bad_input(format!(
                "{name} was saved under other settings than these of `{}`; leave the scenario out, and the \
                 checkpoint's own is used, with any --set",
                flock.name()
            )));
        }
    };
    let mut scenario = saved.with_in(&changes, folder)?;
    scenario.check_unkeyed(&changes)?;
    scenario.seed = flock.seed.clone().unwrap_or(scenario.seed);
    check_population(&resumed, &count.map_or_else(|| scenario.clone(), |count| scenario.scaled_to(count)))?;
    let jump = (scenario.dt != saved.dt).then(|| {
        Warning::new(
            WarningKind::Changed,
            "dt",
            "`time` in outputs is the step times the new dt, so it jumps at the checkpoint",
        )
    });
    let warnings = warning.into_iter().chain(jump).chain(resumed.kept_attributes(&scenario)).collect();
    Ok(Start { state: Some(state), resumed: Some(resumed), warnings, ..Start::seeded(scenario) })
}

pub(in crate::cli) fn check_population(resumed: &Resumed, scenario: &Scenario) -> Result<()> {
    if scenario.has_population_of(&resumed.scenario) {
        return Ok(());
    }
    let name = resumed.path.display();
    Err(bad_input(format!("{name} decides the species, their counts and world.size; they can't be changed")))
}

/// Whether `saved` may be another release's version of the preset that is named.
fn may_be_retuned(named: &Scenario, saved: &Scenario, flock: &Flock) -> bool {
    // Several presets have the same species, but each has its own description, and most a word for a seed.
    let has_its_marks =
        named.description == saved.description || (matches!(named.seed, Seed::Word(_)) && named.seed == saved.seed);
    Preset::find(flock.name()).is_ok() && has_its_marks && named.species.keys().eq(saved.species.keys())
}

/// With what the rest of the same call gave the run that saved the checkpoint.
fn as_repeated(mut named: Scenario, saved: &Scenario, flock: &Flock) -> Scenario {
    named.seed = flock.seed.clone().unwrap_or(named.seed);
    // Checkpoints from when this was the default state it.
    named.neighbour_budget = named.neighbour_budget.or(saved.neighbour_budget.filter(|&budget| budget == LIVE_BUDGET));
    for (species, saved) in named.species.values_mut().zip(saved.species.values()).filter(|_| flock.init.is_some()) {
        species.count = saved.count;
    }
    named
}
