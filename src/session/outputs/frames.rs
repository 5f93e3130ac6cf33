//! Outputs with a file for each frame. If other work has their names, they wait in a partial folder until the end, so
//! that the two sequences never mix.

use std::{fs, path::Path};

use anyhow::Context;

use super::{
    Content, Ending, Outputs,
    claim::{Claim, Earlier, free_name, is_of_run},
};
use crate::{
    Warning, WarningKind,
    output::{NumberedFiles, Numbering, Provenance, partial_prefix, partials_of, rename, resolved},
    session::Result,
};

impl Outputs {
    /// As [`Outputs::claim`].
    pub fn claim_frames(&mut self, option: &'static str, names: &Numbering, content: Content) -> Result<()> {
        // A run that was killed goes on in its folder.
        let interim = self.resumed.as_ref().and_then(|resumed| {
            let mut left = partials_of(&names.pattern).into_iter().map(|folder| names.in_folder(&folder));
            left.find(|interim| {
                Provenance::read_beside(&interim.pattern).is_some_and(|saved| is_of_run(&saved, resumed))
            })
        });
        let own = interim.as_ref().unwrap_or(names);
        let earlier = Earlier::at(&own.pattern, !own.existing().is_empty(), content, self.resumed.as_ref());
        self.admit(Claim {
            numbering: Some(names.clone()),
            interim,
            ..Claim::new(option, &names.pattern, content, earlier)
        })
    }

    /// Frames from the number `first`, or without one from 0 or after those of the run's earlier parts. They are whole
    /// one by one, so their `provenance` can't wait for the end.
    pub fn open_frames(
        &mut self,
        names: &Numbering,
        first: Option<u64>,
        provenance: Provenance,
    ) -> Result<NumberedFiles> {
        let resumed = self.resumed.clone();
        let claim = self.claim_on(&names.pattern)?;
        if matches!(claim.earlier, Earlier::OtherWork) && resumed.is_none() {
            claim.interim =
                Some(interim_for(names).with_context(|| format!("can't write {}", names.pattern.display()))?);
        }
        let names = claim.interim.as_ref().unwrap_or(names).clone();
        let saved = Provenance::read_beside(&names.pattern);
        let next = first.unwrap_or_else(|| match claim.earlier {
            Earlier::FirstPart(_) | Earlier::History => names.existing().last().map_or(0, |last| last + 1),
            // An earlier try at this part of the run.
            Earlier::OtherWork => saved.as_ref().and_then(|saved| saved.get("first_frame")).unwrap_or(0),
            Earlier::Superseded => 0,
        });
        claim.first_frame = first.is_none().then_some(next);
        // Frames that are numbered by their steps fit together even if the run was killed after its checkpoint.
        let fit = first.is_some() && saved.zip(resumed).is_some_and(|(saved, resumed)| is_of_run(&saved, &resumed));
        if matches!(claim.earlier, Earlier::History) && !fit {
            let message = format!("the frames that are there don't lead to the checkpoint; new ones start at {next}");
            self.warnings.add(Warning::new(WarningKind::Output, names.pattern.display(), message));
        }
        self.write_provenance(&names.pattern, provenance, Ending::Unfinished)?;
        Ok(NumberedFiles::new(names, next))
    }

    /// Gives frames that have waited their names, unless the run has failed. Returns the names that they now have.
    pub(super) fn name_frames(
        &mut self,
        NumberedFiles { names, written }: NumberedFiles,
        ending: Ending,
    ) -> Result<Numbering> {
        let claim = self.claim_on(&names.pattern)?;
        let own = claim.numbering.clone().unwrap_or(names.clone());
        if claim.interim.take_if(|_| ending != Ending::Failed).is_none() {
            self.warnings.extend(strays(&names, written.end));
            return Ok(names);
        }
        let fresh = names.existing();
        let mut kept = own.existing();
        kept.retain(|number| ending != Ending::Finished || fresh.binary_search(number).is_err());
        if !kept.is_empty() {
            let folder = free_name(&resolved(&own.pattern), "".as_ref());
            fs::create_dir(&folder).with_context(|| format!("can't make {}", folder.display()))?;
            move_frames(&kept, &own, &own.in_folder(&folder))?;
            let why = if ending == Ending::Finished {
                "this run has no frames of their numbers"
            } else {
                "this run ended early"
            };
            let name = folder.file_name().unwrap_or_default().display();
            let message = format!("{} earlier frames are kept in the folder {name}, since {why}", kept.len());
            self.warnings.add(Warning::new(WarningKind::Changed, own.pattern.display(), message));
        }
        move_frames(&fresh, &names, &own)?;
        names.pattern.parent().map_or(Ok(()), fs::remove_dir)?;
        Ok(own)
    }

    /// Says where the frames of a failed run are, and tidies up if there are none.
    pub(super) fn abandon_frames(&mut self) {
        for (claim, interim) in self.claims.iter().filter_map(|claim| Some((claim, claim.interim.as_ref()?))) {
            let folder = interim.pattern.parent().unwrap_or(Path::new(""));
            if interim.existing().is_empty() {
                // The run's own failure is the one to report.
                let _ = Provenance::remove_beside(&interim.pattern).and_then(|()| fs::remove_dir(folder));
            } else {
                let (name, folder) = (claim.path.display(), folder.display());
                log::warn!("{name} stays as it was; the new frames so far are in {folder}");
            }
        }
    }
}

fn interim_for(names: &Numbering) -> std::io::Result<Numbering> {
    let place = resolved(&names.pattern);
    let prefix = partial_prefix(&place.file_name().unwrap_or_default().to_string_lossy());
    let folder = tempfile::Builder::new().prefix(&prefix).suffix(".partial").tempdir_in(place.with_file_name(""))?;
    Ok(names.in_folder(&folder.keep()))
}

/// With their provenance.
fn move_frames(numbers: &[u64], from: &Numbering, to: &Numbering) -> Result<()> {
    let provenance = Provenance::path_beside(&from.pattern).filter(|saved| saved.exists());
    let frames = numbers.iter().map(|&number| (from.path(number), to.path(number)));
    Ok(frames
        .chain(provenance.zip(Provenance::path_beside(&to.pattern)))
        .try_for_each(|(from, to)| rename(&from, &to).with_context(|| format!("can't move {}", from.display())))?)
}

/// Warns of frames from the number `end` on, which a longer try at a resumed run has left.
fn strays(names: &Numbering, end: u64) -> Option<Warning> {
    let mut numbers = names.existing();
    numbers.retain(|&number| number >= end);
    let (first, last) = (names.path(*numbers.first()?), names.path(*numbers.last()?));
    let (count, first, last) = (numbers.len(), first.display(), last.display());
    let message =
        format!("{count} files, from {first} to {last}, are left from an earlier run; remove them, or the two mix");
    Some(Warning::new(WarningKind::Output, format!("{}, older frames", names.pattern.display()), message))
}
