//! A scenario file that is read again when it changes, or a file that it names does.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Result;

use crate::{
    Scenario,
    scenario::Folder,
    viewer::{Command, Studio, document::Edit},
};

type Reread = dyn Fn(&mut Folder) -> Result<Scenario>;

pub(crate) struct Watch {
    pub(super) path: PathBuf,
    /// That file and the others, each as it was when last read.
    versions: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    read: Box<Reread>,
    /// What the viewer last took from it, or gave it.
    pub(super) known: Scenario,
    /// Likewise as TOML, and with no flags applied.
    pub(super) original: String,
    /// It has an edit that the viewer could not take.
    pub(super) is_ahead: bool,
}

impl Watch {
    /// `read` applies the command's flags, as `known` has them.
    pub fn new(
        path: &Path,
        named: Vec<PathBuf>,
        known: Scenario,
        read: impl Fn(&mut Folder) -> Result<Scenario> + 'static,
    ) -> Self {
        let versions =
            [path.to_owned()].into_iter().chain(named).map(|path| (path.clone(), version_of(&path))).collect();
        let original = original_at(path, &known);
        Self { path: path.to_owned(), versions, read: Box::new(read), known, original, is_ahead: false }
    }

    pub(super) fn of_file(path: &Path, named: Vec<PathBuf>, known: Scenario) -> Self {
        let owned = path.to_owned();
        Self::new(path, named, known, move |folder| Ok(Scenario::from_file_in(&owned, folder)?))
    }

    /// Of a file that once held `original`, and has yet to be read as it is now.
    pub(super) fn since(path: &Path, original: String) -> Option<Self> {
        let known = Scenario::from_toml_in(&original, "", &[], Some(&mut Folder::of(path))).ok()?;
        Some(Self { versions: vec![(path.to_owned(), None)], original, ..Self::of_file(path, Vec::new(), known) })
    }

    /// Brings an edit into the studio. `None` if nothing has changed.
    pub(super) fn reload(&mut self, studio: &mut Studio) -> Option<Result<String>> {
        let read = self.read_if_edited()?;
        self.is_ahead = true;
        Some(read.and_then(|file| {
            studio.try_perform(Command::Edit(Edit::Reload(Box::new([self.known.clone(), file.clone()]))))?;
            (self.original, self.known, self.is_ahead) = (original_at(&self.path, &file), file, false);
            Ok(format!("Reloaded {}", self.path.display()))
        }))
    }

    fn read_if_edited(&mut self) -> Option<Result<Scenario>> {
        // An editor may remove a file for a moment while it saves.
        self.versions.iter().find(|(path, known)| version_of(path).is_some_and(|now| Some(now) != *known))?;
        // The versions are taken first, so that a save during the reading is not missed.
        self.versions.iter_mut().for_each(|(path, known)| *known = version_of(path));
        let mut folder = Folder::of(&self.path);
        let scenario = (self.read)(&mut folder);
        for path in folder.opened() {
            if self.versions.iter().all(|(known, _)| *known != path) {
                self.versions.push((path.clone(), version_of(&path)));
            }
        }
        Some(scenario)
    }
}

fn original_at(path: &Path, known: &Scenario) -> String {
    Scenario::from_file(path).as_ref().unwrap_or(known).to_toml()
}

fn version_of(path: &Path) -> Option<(SystemTime, u64)> {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}
