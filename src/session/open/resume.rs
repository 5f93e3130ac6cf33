//! The start that a checkpoint and the other options make together.

use std::path::PathBuf;

use super::{Resumed, ScenarioSource, StartOptions, StartingPoint};
use crate::{
    Scenario, Warning, WarningKind,
    scenario::{Folder, LIVE_BUDGET, Seed},
    session::{Result, bad_input},
    state::Checkpoint,
};

impl StartOptions {
    /// `named` is what the scenario, the count and the changes would start without the checkpoint.
    pub(super) fn resume_from(
        &self,
        checkpoint: Checkpoint,
        path: PathBuf,
        named: Option<Scenario>,
        folder: &mut Folder,
    ) -> Result<StartingPoint> {
        let Checkpoint { scenario, mut state, laps, is_of_earlier_release } = checkpoint;
        let resumed = Resumed { path, step: state.step, scenario, laps: laps.into() };
        let (saved, name) = (&resumed.scenario, resumed.path.display());

        // A restarted job may repeat its original options, but none of them may be silently ignored.
        if self.init.is_some() {
            resumed.check_population(&self.initialise(saved.clone())?.counted_scenario())?;
        }
        let named = named.map(|named| self.as_repeated(named, saved));
        let count = self.count.filter(|_| named.as_ref() != Some(saved));
        let (changes, warning) = match named {
            None => (self.set.clone(), None),
            Some(named) if named == *saved => (Vec::new(), None),
            // An earlier release may also have scaled to a count in another way.
            Some(named) if self.may_be_retuned(&named, saved) || (is_of_earlier_release && count.is_some()) => {
                let message = format!("its own scenario counts, which differs from today's `{}`", self.name());
                (self.set.clone(), Some(Warning::new(WarningKind::Ignored, &name, message)))
            }
            Some(_) => {
                let (scenario, set) = (self.name(), self.names.set);
                let advice = format!("leave the scenario out, and the checkpoint's own is used, with any {set}");
                let problem = format!("{name} was saved under other settings than these of `{scenario}`; {advice}");
                return Err(bad_input(problem));
            }
        };
        let mut scenario = saved.with_in(&changes, folder)?;
        scenario.check_unkeyed(&changes)?;
        scenario.seed = self.seed.clone().unwrap_or(scenario.seed);
        resumed.check_population(&count.map_or_else(|| scenario.clone(), |count| scenario.scaled_to(count)))?;
        let message = "`time` in outputs is the step times the new dt, so it jumps at the checkpoint";
        let jump = (scenario.dt != saved.dt).then(|| Warning::new(WarningKind::Changed, "dt", message));
        state.retime([saved, &scenario]);
        let of_changes =
            resumed.kept_attributes(&scenario).into_iter().chain(resumed.fit_fields(&scenario, &mut state));
        let warnings = warning.into_iter().chain(jump).chain(of_changes).collect();
        Ok(StartingPoint { state: Some(state), resumed: Some(resumed), warnings, ..StartingPoint::seeded(scenario) })
    }

    /// Whether `saved` may be another release's version of the preset that is named.
    fn may_be_retuned(&self, named: &Scenario, saved: &Scenario) -> bool {
        // Several presets have the same species, but each has its own description, and most a word for a seed.
        let has_its_marks =
            named.description == saved.description || (matches!(named.seed, Seed::Word(_)) && named.seed == saved.seed);
        matches!(self.scenario, Some(ScenarioSource::Preset(_)))
            && has_its_marks
            && named.species.keys().eq(saved.species.keys())
    }

    /// With what the rest of the same call gave the run that saved the checkpoint.
    fn as_repeated(&self, mut named: Scenario, saved: &Scenario) -> Scenario {
        named.seed = self.seed.clone().unwrap_or(named.seed);
        // Checkpoints from when this was the default state it.
        named.neighbour_budget =
            named.neighbour_budget.or(saved.neighbour_budget.filter(|&budget| budget == LIVE_BUDGET));
        for (species, saved) in named.species.values_mut().zip(saved.species.values()).filter(|_| self.init.is_some()) {
            species.count = saved.count;
        }
        named
    }
}
