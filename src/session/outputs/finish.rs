//! Gives outputs their names and their provenance, however the work has ended.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::{
    Content, Ending, Outputs,
    claim::{Earlier, free_name},
};
use crate::{
    Warning, WarningKind,
    output::{Closed, Journal, OutputFile, Provenance, Salvage, rename, resolved},
    session::Result,
};

impl Outputs {
    /// Names an output that the run will write again.
    pub fn save(&mut self, file: OutputFile, provenance: Provenance) -> Result<()> {
        let path = file.path().to_owned();
        let claim = self.claim_on(&path)?;
        if matches!(std::mem::replace(&mut claim.earlier, Earlier::Superseded), Earlier::OtherWork) {
            claim.displaced = set_aside(&path)?;
        }
        file.finish()?;
        self.claims.iter_mut().try_for_each(super::Claim::drop_salvaged_file)?;
        self.write_provenance(&path, provenance, Ending::Unfinished)
    }

    /// Finishes every output, even if one fails. Returns the first error, which may be the work's own `outcome`.
    pub fn finish(
        mut self,
        closed: impl IntoIterator<Item = Result<Closed>>,
        outcome: Result<()>,
        ending: Ending,
        provenance: &Provenance,
    ) -> Result<()> {
        // Naming may bring warnings, which every provenance should have.
        let named: Vec<_> = closed.into_iter().map(|output| self.name(output?, ending)).collect();
        let mut describe = |path: Option<PathBuf>| {
            path.map_or(Ok(()), |path| self.write_provenance(&path, provenance.clone(), ending))
        };
        let faults: Vec<_> = named.into_iter().filter_map(|path| path.and_then(&mut describe).err()).collect();
        let mut faults = outcome.err().into_iter().chain(faults);
        let first = faults.next();
        faults.for_each(|fault| log::error!("{fault:#}"));
        self.abandon_frames();
        first.map_or(Ok(()), Err)
    }

    /// Finishes one output ahead of the others.
    pub fn finish_one(&mut self, file: OutputFile, ending: Ending, provenance: &Provenance) -> Result<()> {
        let path = self.name(Closed::File(file), ending)?;
        path.map_or(Ok(()), |path| self.write_provenance(&path, provenance.clone(), ending))
    }

    pub(super) fn write_provenance(&mut self, path: &Path, provenance: Provenance, ending: Ending) -> Result<()> {
        let mut provenance =
            provenance.with("finished", ending == Ending::Finished).with("warnings", self.warnings.texts());
        let claim = self.claim_on(path)?;
        if let Some(number) = claim.first_frame {
            provenance = provenance.with("first_frame", number);
        }
        if let Some((earlier, _)) = claim.first_part() {
            provenance = provenance.continuing(earlier);
        }
        provenance.write_beside(path)?;
        Ok(claim.salvage.as_ref().map_or(Ok(()), Salvage::remove)?)
    }

    /// Renames an output to its final path and returns that, or `None` if it stays a partial file.
    fn name(&mut self, output: Closed, ending: Ending) -> Result<Option<PathBuf>> {
        let file = match output {
            Closed::File(file) => file,
            Closed::Frames(frames) => return Ok(Some(self.name_frames(frames, ending)?.pattern)),
        };
        let path = file.path().to_owned();
        let claim = self.claim_on(&path)?;
        let must_keep = match (&claim.earlier, ending) {
            // Only a checkpoint is needed under its name, for the job to go on.
            (Earlier::OtherWork | Earlier::History, Ending::Failed) if claim.content != Content::Checkpoint => {
                return Ok(None);
            }
            (Earlier::OtherWork, Ending::Unfinished | Ending::Failed) | (Earlier::History, _) => true,
            _ => false,
        };
        let why = if matches!(claim.earlier, Earlier::History) {
            "it holds what this run doesn't write"
        } else {
            "this run ended early"
        };
        let aside = if must_keep { set_aside(&path)? } else { claim.displaced.take() };
        file.finish()?;
        claim.journal.take().map_or(Ok(()), Journal::remove)?;
        match aside {
            Some(aside) if !must_keep && ending == Ending::Finished => {
                Provenance::remove_beside(&aside).and_then(|()| fs::remove_file(&aside))?;
            }
            Some(aside) => {
                let name = aside.file_name().unwrap_or_default().display();
                let message = format!("the file that had this name is kept as {name}, since {why}");
                self.warnings.add(Warning::new(WarningKind::Changed, path.display(), message));
            }
            None => {}
        }
        Ok(Some(path))
    }
}

/// Moves a file and its provenance to a free name, and gives that.
fn set_aside(path: &Path) -> Result<Option<PathBuf>> {
    let place = resolved(path);
    if !place.exists() {
        return Ok(None);
    }
    let aside = free_name(&place, place.extension().unwrap_or_default());
    let provenances = Provenance::path_beside(path).filter(|saved| saved.exists()).zip(Provenance::path_beside(&aside));
    for (from, to) in [(place.clone(), aside.clone())].into_iter().chain(provenances) {
        rename(&from, &to).with_context(|| format!("can't move {} aside", from.display()))?;
    }
    Ok(Some(aside))
}
