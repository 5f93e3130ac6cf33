//! Opening, saving and watching files.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};

use crate::{
    Scenario,
    geometry::Asset,
    output::OutputFile,
    scenario::{Folder, last_part},
    state::Checkpoint,
    viewer::{Command, Opening, Session, document::Edit},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Open,
    SaveScenario,
    SaveCheckpoint,
    SavePlots,
}

type Read = dyn Fn(&mut Folder) -> Result<Scenario>;

/// A scenario file that is read again when it changes, or a file that it names does.
pub(crate) struct Watch {
    path: PathBuf,
    /// That file and the others, each as it was when last read.
    versions: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    read: Box<Read>,
    /// What it last said.
    known: Scenario,
}

impl Watch {
    pub fn new(
        path: &Path,
        named: Vec<PathBuf>,
        known: Scenario,
        read: impl Fn(&mut Folder) -> Result<Scenario> + 'static,
    ) -> Self {
        let versions = [path.to_owned()].into_iter().chain(named).map(|path| (path.clone(), version_of(&path)));
        Self { path: path.to_owned(), versions: versions.collect(), read: Box::new(read), known }
    }

    fn of_file(path: &Path, named: Vec<PathBuf>, known: Scenario) -> Self {
        let owned = path.to_owned();
        Self::new(path, named, known, move |folder| Ok(Scenario::from_file_in(&owned, folder)?))
    }

    /// `None` if nothing has changed.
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

fn version_of(path: &Path) -> Option<(SystemTime, u64)> {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

pub(super) struct Files {
    /// By the document's opening. Undo may go back to an earlier one.
    watches: HashMap<u32, Watch>,
}

impl Files {
    pub fn new(session: &Session, watch: Option<Watch>) -> Self {
        Self { watches: watch.map(|watch| (session.document().opening, watch)).into_iter().collect() }
    }

    pub fn is_watching(&self, session: &Session) -> bool {
        self.watches.contains_key(&session.document().opening)
    }

    /// Whether the file had changed. A bad edit becomes a notice.
    pub fn reload_if_edited(&mut self, session: &mut Session) -> bool {
        let Some(watch) = self.watches.get_mut(&session.document().opening) else { return false };
        let Some(read) = watch.read_if_edited() else { return false };
        let reloaded = read.and_then(|file| {
            session.try_perform(Command::Edit(Edit::Reload(Box::new([watch.known.clone(), file.clone()]))))?;
            watch.known = file;
            Ok(format!("Reloaded {}", watch.path.display()))
        });
        session.perform(Command::report(reloaded));
        true
    }

    pub fn act(&mut self, action: Action, path: &Path, session: &mut Session) {
        let report = match action {
            Action::Open => self.open(path, session).err().map(Command::complain),
            Action::SaveScenario => Some(Command::report(self.save_scenario(path, session))),
            Action::SaveCheckpoint => Some(Command::report(save_checkpoint(path, session))),
            Action::SavePlots => Some(Command::report(save(path, |file| session.write_plots(file)))),
        };
        report.into_iter().for_each(|report| session.perform(report));
    }

    fn save_scenario(&mut self, path: &Path, session: &mut Session) -> Result<String> {
        let scenario = session.scenario();
        let (moved, lost) = scenario.moved_to(path.parent().unwrap_or(Path::new("")));
        let mut folder = Folder::of(path);
        let text = match path.is_file() {
            true => moved.to_toml_over(&Scenario::read_text(File::open(path)?)?, &mut folder),
            false => moved.to_toml(),
        };
        let mut news = save(path, |file| file.write_all(text.as_bytes()))?;
        if !lost.is_empty() {
            news += &format!(". It needs {} beside it, which only the checkpoint has now", lost.join(" and "));
        }
        self.watches.insert(session.document().opening, Watch::of_file(path, folder.opened(), moved));
        session.perform(Command::Saved(path.display().to_string()));
        Ok(news)
    }

    fn open(&mut self, path: &Path, session: &mut Session) -> Result<()> {
        let name = path.display().to_string();
        if Asset::has_name_of_one(&name) {
            let edit = Edit::AddFile(last_part(&name).to_owned(), Folder::of(path));
            return Ok(session.try_perform(Command::Edit(edit))?);
        }
        let cannot_read = || format!("can't read {name}");
        let mut file = BufReader::new(File::open(path).with_context(cannot_read)?);
        let is_scenario = !Checkpoint::is_checkpoint(file.fill_buf().with_context(cannot_read)?);
        let mut folder = Folder::of(path);
        let opening = Opening::from_file(&name, file, Some(&mut folder)).map_err(anyhow::Error::from_boxed)?;
        let watch = is_scenario.then(|| Watch::of_file(path, folder.opened(), opening.scenario.clone()));
        session.try_perform(Command::Open(Box::new(opening)))?;
        self.watches.extend(watch.map(|watch| (session.document().opening, watch)));
        Ok(())
    }
}

fn save_checkpoint(path: &Path, session: &Session) -> Result<String> {
    let checkpoint = Checkpoint::new(session.running_scenario(), session.simulation().read_state().wait()?);
    save(path, |file| checkpoint.write(file))
}

pub(super) fn save_screenshot(session: &mut Session) -> Result<String> {
    let picture = session.screenshot()?.wait()?;
    save(&free_path("png")?, |file| picture.write_png(file))
}

/// In the working folder, under the first free number.
pub(super) fn free_path(extension: &str) -> Result<PathBuf> {
    let mut names = (1..).map(|number| PathBuf::from(format!("murmuration-{number}.{extension}")));
    Ok(std::path::absolute(names.find(|name| !name.exists()).unwrap_or_default())?)
}

/// Gives what to tell the user.
pub(super) fn save(path: &Path, write: impl FnOnce(&mut OutputFile) -> std::io::Result<()>) -> Result<String> {
    let mut file = OutputFile::create(path)?;
    write(&mut file)?;
    file.finish()?;
    Ok(format!("Saved {}", path.display()))
}
