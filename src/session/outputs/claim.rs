//! A claim on a file, and what that means for a file that is already there.

use std::{
    ffi::OsStr,
    fs::File,
    path::{Path, PathBuf},
};

use super::Content;
use crate::{
    Scenario,
    output::{Journal, Numbering, Provenance, Salvage, is_null_device, is_same_place, is_stream, resolved},
    session::{InputFile, Result, StartOptions, StartingPoint, open::Resumed},
    state::Signature,
};

pub(super) struct Input {
    /// What named this file, for messages.
    pub role: String,
    pub place: PathBuf,
    pub content: Content,
}

impl Input {
    /// `None` unless it is a file that an output could replace.
    pub fn new(role: impl Into<String>, path: &Path, content: Content) -> Option<Self> {
        Some(Self { role: role.into(), place: resolved(path), content }).filter(|input| input.place.is_file())
    }

    pub fn of(role: impl Into<String>, file: &InputFile, content: Content) -> Option<Self> {
        match file {
            InputFile::Disk(path) => Self::new(role, path, content),
            InputFile::StandardInput => Self::new(role, Path::new("/dev/stdin"), content),
            InputFile::Memory(..) => None,
        }
    }

    pub fn all(options: &StartOptions, start: &StartingPoint) -> Vec<Self> {
        let resumed = start.resumed.as_ref().map(|resumed| &*resumed.path);
        let scenario = options.scenario_file().filter(|path| Some(resolved(path)) != resumed.map(resolved));
        let init = options.init.as_ref().and_then(|file| {
            let input = Self::of(format!("the file of {}", options.names.init), file, Content::State)?;
            let content = match File::open(&input.place).and_then(Signature::of) {
                Ok((Some(Signature::Checkpoint), _)) => Content::Checkpoint,
                _ if options.frame.is_some() || options.columns.is_some() => Content::Trajectory,
                _ => Content::State,
            };
            Some(Self { content, ..input })
        });
        let inputs = [
            scenario.and_then(|path| Self::new("the scenario", path, Content::Scenario)),
            resumed.and_then(|path| Self::new("the checkpoint that is resumed", path, Content::Checkpoint)),
            init,
        ];
        let named = start.files.iter().map(|path| Self::new("a file of the scenario", path, Content::Scenario));
        inputs.into_iter().chain(named).flatten().collect()
    }
}

pub(super) struct Claim {
    pub option: &'static str,
    pub path: PathBuf,
    pub content: Content,
    /// If `path` stands for a file for each frame.
    pub numbering: Option<Numbering>,
    pub earlier: Earlier,
    /// Where the earlier file was moved when this run took its name.
    pub displaced: Option<PathBuf>,
    /// The first frame's number, for pictures whose numbers don't follow from their steps.
    pub first_frame: Option<u64>,
    /// Where its frames wait while those of other work have their names.
    pub interim: Option<Numbering>,
    /// This run up to the checkpoint, as a kill left it.
    pub salvage: Option<Salvage>,
    pub journal: Option<Journal>,
}

impl Claim {
    pub fn new(option: &'static str, path: &Path, content: Content, earlier: Earlier) -> Self {
        let (path, (numbering, displaced, first_frame, interim, salvage, journal)) = (path.into(), Default::default());
        Self { option, path, content, numbering, earlier, displaced, first_frame, interim, salvage, journal }
    }

    /// The provenance of the part of this run that the output goes on from, and the file that holds that part.
    pub fn first_part(&self) -> Option<(&Provenance, &Path)> {
        match (&self.earlier, &self.salvage) {
            (_, Some(salvage)) => Some((&salvage.provenance, &salvage.partial)),
            (Earlier::FirstPart(saved), None) => Some((saved, &self.path)),
            _ => None,
        }
    }

    /// Call it once a checkpoint is saved, since the output's own journal then leads to that.
    pub fn drop_salvaged_file(&mut self) -> std::io::Result<()> {
        self.salvage.as_ref().filter(|_| self.journal.is_some()).map_or(Ok(()), Salvage::remove)
    }

    /// Finds out now whether the files beside it can have their longer names.
    pub fn check_name_length(&self) -> Result<(), String> {
        let aside = if self.path.exists() { "earlier-99." } else { "" };
        let longest = Provenance::path_beside(&self.path).map(|path| path.with_extension(format!("{aside}json")));
        match longest.map(std::fs::metadata) {
            Some(Err(error)) if error.kind() == std::io::ErrorKind::InvalidFilename => Err(format!(
                "{} {}: the name is too long to have `.provenance.json` added; shorten it",
                self.option,
                self.path.display()
            )),
            _ => Ok(()),
        }
    }

    /// Where its bytes go, and its provenance.
    pub fn places(&self) -> impl Iterator<Item = PathBuf> {
        let path = if self.path == Path::new("-") { Path::new("/dev/stdout") } else { &self.path };
        [resolved(path)].into_iter().chain(Provenance::path_beside(&self.path).as_deref().map(resolved))
    }

    pub fn covers(&self, place: &Path) -> bool {
        let is_a_frame = self.numbering.as_ref().is_some_and(|names| names.number_of(place).is_some());
        !is_null_device(place) && (is_a_frame || self.places().any(|own| is_same_place(&own, place)))
    }
}

/// What already exists at an output's path when the work starts.
pub(super) enum Earlier {
    /// Nothing, or what this run is meant to supersede.
    Superseded,
    /// Other work, which only a finished run replaces.
    OtherWork,
    /// This run up to the checkpoint, with its provenance. The output goes on from it.
    FirstPart(Provenance),
    /// It holds what this run doesn't write, such as steps before the checkpoint. It is never replaced.
    History,
}

impl Earlier {
    /// `exists` is whether `path`, or any frame that it stands for, does.
    pub fn at(path: &Path, exists: bool, content: Content, resumed: Option<&Resumed>) -> Self {
        if !exists || is_stream(path) {
            return Self::Superseded;
        }
        let Some(resumed) = resumed else { return Self::OtherWork };
        let saved = Provenance::read_beside(path);
        let leads_here = |saved: &Provenance| saved.get("last_step") == Some(resumed.step) && is_of_run(saved, resumed);
        let starts_later = |saved: &Provenance| saved.get("first_step").is_some_and(|step: u64| step >= resumed.step);
        match saved {
            Some(saved) if leads_here(&saved) && content.is_series() => Self::FirstPart(saved),
            Some(saved) if leads_here(&saved) => Self::Superseded,
            Some(saved) if starts_later(&saved) => Self::OtherWork,
            _ if content.is_series() => Self::History,
            _ => Self::OtherWork,
        }
    }
}

/// Whether an output came from the run that saved the checkpoint, or from one that can only have been the same.
pub(super) fn is_of_run(saved: &Provenance, resumed: &Resumed) -> bool {
    let scenario = saved.get::<String>("scenario").and_then(|text| Scenario::from_toml(&text, "").ok());
    let is_seeded = |saved: &Provenance| saved.get("first_step") == Some(0) && !saved.has_flag("--init");
    let has_same_start = Provenance::read_beside(&resumed.path).is_none_or(|saver| {
        saver.get::<Vec<String>>("arguments") == saved.get("arguments") || (is_seeded(&saver) && is_seeded(saved))
    });
    has_same_start && scenario.as_ref() == Some(&resumed.scenario)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    /// Stopped by a signal, or still running.
    Unfinished,
    Failed,
}

impl Ending {
    pub fn of<T>(outcome: &Result<T>, is_cut_short: bool) -> Self {
        match outcome {
            Err(_) => Self::Failed,
            Ok(_) if is_cut_short => Self::Unfinished,
            Ok(_) => Self::Finished,
        }
    }
}

/// `NAME.earlier.EXTENSION`, with a number if that is taken.
pub(super) fn free_name(place: &Path, extension: &OsStr) -> PathBuf {
    let endings = (1..).map(|number| if number == 1 { "earlier".to_owned() } else { format!("earlier-{number}") });
    let mut names = endings.map(|ending| place.with_extension(ending).with_added_extension(extension));
    names.find(|name| !name.exists()).unwrap_or_default()
}
