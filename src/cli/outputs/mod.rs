//! The owner of a command's files. It knows every input and output before any work, and refuses those that clash. At
//! any kind of ending, `finish.rs` then gives each output that is whole its name and its provenance.

mod claim;
mod content;
mod finish;

pub(super) use content::Content;
pub(super) use finish::Ending;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{
    failure::bad_input,
    flock::{Flock, Resumed, Start},
    signals,
    warnings::Warnings,
};
use crate::{
    Warning, WarningKind,
    output::{Frames, Numbering, OutputFile, Provenance, is_stream, resolved},
};
use claim::{Claim, Earlier, Input};

pub(super) struct Outputs {
    inputs: Vec<Input>,
    /// Whether some of the `--init` file was ignored, so that overwriting it with a state would lose data.
    is_init_partly_read: bool,
    resumed: Option<Resumed>,
    claims: Vec<Claim>,
    pub warnings: Warnings,
}

impl Outputs {
    pub fn new(flock: &Flock, start: &Start) -> Self {
        let resumed = start.resumed.clone();
        let is_init_partly_read =
            flock.init.is_some() && start.warnings.iter().any(|warning| warning.kind == WarningKind::Ignored);
        Self {
            inputs: Input::all(flock, start),
            is_init_partly_read,
            resumed,
            claims: Vec::new(),
            warnings: Warnings::default(),
        }
    }

    /// For work whose only input is a recording.
    pub fn of_recording(path: &Path) -> Self {
        let input = Input { role: "the recording", place: Input::place_of(path), content: Content::Trajectory };
        let (inputs, warnings) =
            ([input].into_iter().filter(|input| input.place.is_file()).collect(), Warnings::default());
        Self { inputs, is_init_partly_read: false, resumed: None, claims: Vec::new(), warnings }
    }

    /// Checks that `flag` can write to `path` and harm nothing. Claim every output before any is opened.
    pub fn claim(&mut self, flag: &'static str, path: &Path, content: Content) -> Result<()> {
        let earlier = Earlier::at(path, path.exists(), content, self.resumed.as_ref());
        self.admit(Claim::new(flag, path, content, earlier))
    }

    /// As [`Outputs::claim`], for a file for each frame.
    pub fn claim_frames(&mut self, flag: &'static str, names: &Numbering, content: Content) -> Result<()> {
        let earlier = Earlier::at(&names.pattern, !names.existing().is_empty(), content, self.resumed.as_ref());
        self.admit(Claim { numbering: Some(names.clone()), ..Claim::new(flag, &names.pattern, content, earlier) })
    }

    /// Call it before the outputs are opened, so that no signal leaves one half made. Opening a pipe waits for a reader
    /// who may never come, so with one among them signals are caught only when the steps begin.
    pub fn prepare_for_signals(&self) -> Result<()> {
        let may_wait = |claim: &Claim| claim.path != Path::new("-") && is_stream(&claim.path);
        if self.claims.iter().any(may_wait) { Ok(()) } else { signals::catch() }
    }

    /// Opens an output that starts afresh.
    pub fn open(&mut self, path: &Path) -> Result<OutputFile> {
        Ok(self.open_series(path, |_| false)?.0)
    }

    /// Opens an output. Also returns the file to continue from: this run's first part, if `fits` accepts it.
    pub fn open_series(
        &mut self,
        path: &Path,
        fits: impl FnOnce(&Provenance) -> bool,
    ) -> Result<(OutputFile, Option<PathBuf>)> {
        let claim = self.claim_on(path)?;
        if matches!(&claim.earlier, Earlier::FirstPart(saved) if !fits(saved)) {
            claim.earlier = Earlier::History;
        }
        let first_part = matches!(claim.earlier, Earlier::FirstPart(_)).then(|| path.to_owned());
        if first_part.is_some() {
            log::info!("{} goes on from where it ended", path.display());
        }
        Ok((OutputFile::create(path).map_err(bad_input)?, first_part))
    }

    /// Frames from the number `first`, or without one from 0 or after those of the run's earlier parts. They take
    /// their names one by one, so their `provenance` can't wait for the end.
    pub fn open_frames(&mut self, names: &Numbering, first: Option<u64>, provenance: Provenance) -> Result<Frames> {
        let (saved, resumed) = (Provenance::read_beside(&names.pattern), self.resumed.clone());
        let claim = self.claim_on(&names.pattern)?;
        let after_all = || names.existing().last().map_or(0, |last| last + 1);
        let next = first.unwrap_or_else(|| match claim.earlier {
            Earlier::FirstPart(_) | Earlier::History => after_all(),
            // An earlier try at this part of the run.
            Earlier::OtherWork if resumed.is_some() => {
                saved.as_ref().and_then(|saved| saved.get("first_frame")).unwrap_or(0)
            }
            _ => 0,
        });
        claim.first_frame = first.is_none().then_some(next);
        // Frames that are numbered by their steps fit together even if the run was killed after its checkpoint.
        let fit =
            first.is_some() && saved.zip(resumed).is_some_and(|(saved, resumed)| claim::is_of_run(&saved, &resumed));
        if matches!(claim.earlier, Earlier::History) && !fit {
            let message = format!("the frames that are there don't lead to the checkpoint; new ones start at {next}");
            self.warnings.add(Warning::new(WarningKind::Output, names.pattern.display(), message));
        }
        self.write_provenance(&names.pattern, provenance, Ending::Unfinished)?;
        Ok(Frames::new(names.clone(), next))
    }

    fn admit(&mut self, mut claim: Claim) -> Result<()> {
        let (flag, name) = (claim.flag, claim.path.display());
        for input in self.inputs.iter().filter(|input| claim.covers(&input.place)) {
            let is_own_kind = input.content == claim.content && input.place == resolved(&claim.path);
            if !is_own_kind || !matches!(input.content, Content::State | Content::Checkpoint) {
                return Err(bad_input(format!("{flag} {name} would overwrite {}; choose another name", input.role)));
            }
        }
        let clashes = |one: &Claim, other: &Claim| other.places().any(|place| one.covers(&place));
        if let Some(rival) = self.claims.iter().find(|rival| clashes(rival, &claim) || clashes(&claim, rival)) {
            return Err(bad_input(format!(
                "two outputs, {} and {flag}, would go to {name}; give each its own",
                rival.flag
            )));
        }
        let warning = claim.content.check_name(flag, &claim.path)?;
        // Opening a pipe would wait for its reader, and closing it would end that.
        let first_file = claim.numbering.as_ref().map_or_else(|| claim.path.clone(), |names| names.path(0));
        if !is_stream(&first_file) || first_file.is_dir() {
            OutputFile::create(&first_file).map_err(bad_input)?;
        }
        self.warnings.extend(warning.into_iter().chain(self.resumed.as_ref().and_then(|_| left_by_a_kill(&claim))));
        if self.inputs.iter().any(|input| claim.covers(&input.place)) {
            claim.earlier = if self.is_init_partly_read { Earlier::History } else { Earlier::Superseded };
        }
        self.claims.push(claim);
        Ok(())
    }

    fn claim_on(&mut self, path: &Path) -> Result<&mut Claim> {
        let claim = self.claims.iter_mut().find(|claim| claim.path == path);
        claim.with_context(|| format!("{} was not claimed as an output", path.display()))
    }
}

/// The steps before the checkpoint are in a partial file, if the run that saved it was killed.
fn left_by_a_kill(claim: &Claim) -> Option<Warning> {
    let place = resolved(&claim.path);
    let start = format!("{}.", place.file_name()?.to_str()?);
    let mut names = place.parent()?.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let is_lacking = claim.content.is_series() && !matches!(claim.earlier, Earlier::FirstPart(_));
    let partial = names.find(|name| name.starts_with(&start) && name.ends_with(".partial")).filter(|_| is_lacking)?;
    let message = format!("{} starts after the checkpoint; earlier steps may be in this file", claim.path.display());
    Some(Warning::new(WarningKind::Output, partial, message))
}
