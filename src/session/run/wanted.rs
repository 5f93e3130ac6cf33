//! The outputs that a run is asked for.

use std::{num::NonZeroU64, path::PathBuf};

use crate::{
    Warning, WarningKind,
    measures::LinkDistance,
    options::OptionNames,
    output::{Numbering, Provenance, extension, is_stream},
    session::{
        Result, StartingPoint, bad_input,
        outputs::{Content, Outputs},
    },
};

pub(crate) struct RunOutputs {
    /// The last state.
    pub out: Option<PathBuf>,
    pub events: Option<PathBuf>,
    pub metrics: Option<PathBuf>,
    pub link_distance: Option<LinkDistance>,
    pub trajectory: Option<PathBuf>,
    /// Metrics and trajectory have the steps that are multiples of this.
    pub every: Option<NonZeroU64>,
    /// The trajectory's positions run on across the edges that wrap.
    pub unwrap: bool,
    pub checkpoint: Option<PathBuf>,
    pub checkpoint_every: Option<NonZeroU64>,
}

impl RunOutputs {
    pub(super) fn every(&self) -> NonZeroU64 {
        self.every.unwrap_or(NonZeroU64::MIN)
    }

    /// If the trajectory is a file for each frame.
    pub(super) fn numbering(&self) -> Option<Numbering> {
        self.trajectory.as_deref().filter(|path| extension(path) == "ply").and_then(Numbering::find)
    }

    pub(super) fn claim(&self, outputs: &mut Outputs, start: &StartingPoint, names: &OptionNames) -> Result<()> {
        self.check(start, names).map_err(bad_input)?;
        let numbering = self.numbering();
        let files = [
            (names.out, self.out.as_ref(), Content::State),
            (names.events, self.events.as_ref(), Content::Events),
            (names.metrics, self.metrics.as_ref(), Content::Metrics),
            (names.checkpoint, self.checkpoint.as_ref(), Content::Checkpoint),
            (names.trajectory, self.trajectory.as_ref().filter(|_| numbering.is_none()), Content::Trajectory),
        ];
        for (option, path, content) in files {
            path.map(|path| outputs.claim(option, path, content)).transpose()?;
        }
        numbering.map(|files| outputs.claim_frames(names.trajectory, &files, Content::Trajectory)).transpose()?;

        if self.every.is_some() && self.metrics.is_none() && self.trajectory.is_none() {
            outputs.warnings.idle(names.every, &format!("without {} or {}", names.metrics, names.trajectory));
        }
        if self.link_distance.is_some() && self.metrics.is_none() {
            outputs.warnings.idle(names.link_distance, &format!("without {}", names.metrics));
        }
        if self.unwrap && !start.scenario.world.wraps() {
            outputs.warnings.idle(names.unwrap, "in a world that doesn't wrap");
        } else if self.unwrap
            && start.resumed.as_ref().is_some_and(|resumed| resumed.laps.is_empty() && resumed.step > 0)
        {
            let message = "the checkpoint was saved without it, so laps count from its step on";
            outputs.warnings.add(Warning::new(WarningKind::MadeUp, names.unwrap, message));
        }
        Ok(())
    }

    fn check(&self, start: &StartingPoint, names: &OptionNames) -> Result<(), String> {
        let OptionNames { checkpoint, checkpoint_every, every, .. } = names;
        if self.checkpoint_every.is_some() && self.checkpoint.as_deref().is_some_and(is_stream) {
            return Err(format!("{checkpoint_every} needs {checkpoint} to be a file, which each save replaces"));
        }
        let Some(pattern) = self.trajectory.as_deref().filter(|path| extension(path) == "ply") else { return Ok(()) };
        let name = pattern.display();
        let files = self.numbering().ok_or_else(|| {
            format!(
                "{name}: a PLY file holds one frame, so the name needs a place for its number, as in flock-%05d.ply"
            )
        })?;
        // A frame's number is its step over `every`.
        let earlier = start.resumed.as_ref().and_then(|_| Provenance::read_beside(pattern)?.get::<NonZeroU64>("every"));
        match earlier.filter(|&earlier| earlier != self.every() && !files.existing().is_empty()) {
            Some(earlier) => Err(format!("{name} is numbered for {every} {earlier}; give that, or another name")),
            None => Ok(()),
        }
    }
}
