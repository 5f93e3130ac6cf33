//! The owner of some work's files. It knows every input and output before any work, and refuses those that clash. At
//! any kind of ending, `finish.rs` then gives each output that is whole its name and its provenance.

mod claim;
mod content;
mod finish;
mod frames;

pub(crate) use {claim::Ending, content::Content};

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::{InputFile, Result, StartOptions, StartingPoint, Watcher, bad_input, open::Resumed};
use crate::{
    Warning, WarningKind,
    output::{
        Journal, OutputFile, Plot, Provenance, Salvage, Secured, WarningLog, is_stream, partials_of, resolved, svg_of,
    },
};
use claim::{Claim, Earlier, Input};

#[derive(Default)]
pub(crate) struct Outputs {
    inputs: Vec<Input>,
    /// Whether some of the boids' file was ignored, so that overwriting it with a state would lose data.
    is_init_partly_read: bool,
    resumed: Option<Resumed>,
    claims: Vec<Claim>,
    pub warnings: WarningLog,
}

impl Outputs {
    pub fn new(options: &StartOptions, start: &StartingPoint) -> Self {
        let is_init_partly_read =
            options.init.is_some() && start.warnings.iter().any(|warning| warning.kind == WarningKind::Ignored);
        Self {
            inputs: Input::all(options, start),
            is_init_partly_read,
            resumed: start.resumed.clone(),
            ..Self::default()
        }
    }

    /// For work whose only input is a recording.
    pub fn of_recording(files: &[InputFile]) -> Self {
        let inputs = files.iter().filter_map(|file| Input::of("the recording", file, Content::Trajectory));
        Self { inputs: inputs.collect(), ..Self::default() }
    }

    /// Checks that `option` can write to `path` and harm nothing. Claim every output before any is opened.
    pub fn claim(&mut self, option: &'static str, path: &Path, content: Content) -> Result<()> {
        let earlier = Earlier::at(path, path.exists(), content, self.resumed.as_ref());
        let mut claim = Claim::new(option, path, content, earlier);
        if let Some(resumed) = self.resumed.as_ref().filter(|_| claim.first_part().is_none()) {
            claim.salvage = Salvage::all(path, resumed.step).find(|left| claim::is_of_run(&left.provenance, resumed));
        }
        self.admit(claim)
    }

    /// Call it before the outputs are opened, so that no signal leaves one half made. Opening a pipe waits for a reader
    /// who may never come, so with one among them the watcher is armed only when the steps begin.
    pub fn arm(&self, watcher: &dyn Watcher) -> Result<()> {
        let may_wait = |claim: &Claim| claim.path != Path::new("-") && is_stream(&claim.path);
        if self.claims.iter().any(may_wait) { Ok(()) } else { watcher.arm() }
    }

    /// Opens an output that starts afresh.
    pub fn open(&mut self, path: &Path) -> Result<OutputFile> {
        Ok(self.open_series(path, |_, _| false)?.0)
    }

    /// Writes a whole picture, which has yet to take its name.
    pub fn draw(&mut self, path: &Path, plots: &[&Plot]) -> Result<OutputFile> {
        let mut file = self.open(path)?;
        file.write_all(svg_of(plots)?.as_bytes())?;
        Ok(file)
    }

    /// Opens an output. Also returns the file to continue from: this run's first part, if `fits` accepts it.
    pub fn open_series(
        &mut self,
        path: &Path,
        fits: impl FnOnce(&Provenance, &Path) -> bool,
    ) -> Result<(OutputFile, Option<PathBuf>)> {
        let claim = self.claim_on(path)?;
        if let Some(salvage) = &claim.salvage {
            salvage.make_whole().with_context(|| format!("can't go on from {}", salvage.partial.display()))?;
        }
        if claim.first_part().is_some_and(|(saved, file)| !fits(saved, file)) {
            (claim.earlier, claim.salvage) = (Earlier::History, None);
        }
        // The killed run would have replaced it.
        if claim.salvage.as_ref().is_some_and(|salvage| !salvage.spares_earlier) && path.exists() {
            claim.earlier = Earlier::OtherWork;
        }
        let first_part = claim.first_part().map(|(_, file)| file.to_owned());
        let is_series = claim.content.is_series();
        match &first_part {
            Some(_) => log::info!("{} goes on from where it ended", path.display()),
            None if is_series && self.resumed.is_some() => self.warnings.extend(left_by_a_kill(path)),
            None => {}
        }
        Ok((OutputFile::create(path).map_err(bad_input)?, first_part))
    }

    /// Notes what an output holds at a checkpoint's step. Call it before the checkpoint is saved.
    pub fn note(&mut self, path: &Path, step: u64, secured: &Secured, provenance: &Provenance) -> Result<()> {
        let claim = self.claim_on(path)?;
        let journal = match claim.journal.take() {
            Some(journal) => journal,
            None => {
                let whole = claim.first_part().map(|(earlier, _)| provenance.clone().continuing(earlier));
                Journal::new(&secured.partial, whole.as_ref().unwrap_or(provenance))?
            }
        };
        let noted = claim.journal.insert(journal).add(step, secured, matches!(claim.earlier, Earlier::History));
        Ok(noted.with_context(|| format!("can't write beside {}", secured.partial.display()))?)
    }

    fn admit(&mut self, mut claim: Claim) -> Result<()> {
        let (option, name) = (claim.option, claim.path.display());
        for input in self.inputs.iter().filter(|input| claim.covers(&input.place)) {
            let is_own_kind = input.content == claim.content && input.place == resolved(&claim.path);
            if !is_own_kind || !matches!(input.content, Content::State | Content::Checkpoint) {
                return Err(bad_input(format!("{option} {name} would overwrite {}; choose another name", input.role)));
            }
        }
        let clashes = |one: &Claim, other: &Claim| other.places().any(|place| one.covers(&place));
        if let Some(rival) = self.claims.iter().find(|rival| clashes(rival, &claim) || clashes(&claim, rival)) {
            let rival = rival.option;
            return Err(bad_input(format!("two outputs, {rival} and {option}, would go to {name}; give each its own")));
        }
        let warning = claim.content.check_name(option, &claim.path)?;
        // Opening a pipe would wait for its reader, and closing it would end that.
        let first_file = claim.numbering.as_ref().map_or_else(|| claim.path.clone(), |names| names.path(0));
        if !is_stream(&first_file) || first_file.is_dir() {
            OutputFile::create(&first_file).map_err(bad_input)?;
        }
        claim.check_name_length().map_err(bad_input)?;
        self.warnings.extend(warning);
        if self.inputs.iter().any(|input| claim.covers(&input.place)) {
            claim.earlier = if self.is_init_partly_read { Earlier::History } else { Earlier::Superseded };
        }
        self.claims.push(claim);
        Ok(())
    }

    fn claim_on(&mut self, path: &Path) -> Result<&mut Claim> {
        let waits_there = |claim: &Claim| claim.interim.as_ref().is_some_and(|interim| interim.pattern == path);
        let claim = self.claims.iter_mut().find(|claim| claim.path == path || waits_there(claim));
        Ok(claim.with_context(|| format!("{} was not claimed as an output", path.display()))?)
    }
}

/// For a partial file that a resumed run can't go on with.
fn left_by_a_kill(path: &Path) -> Option<Warning> {
    let partial = partials_of(path).pop()?;
    let message = format!("{} starts after the checkpoint; earlier steps may be in this file", path.display());
    Some(Warning::new(WarningKind::Output, partial.file_name()?.display(), message))
}
