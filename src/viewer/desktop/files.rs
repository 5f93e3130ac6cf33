//! Opening, saving and watching files.

use std::{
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
}

type Read = dyn Fn(&mut Folder) -> Result<Scenario>;

/// A scenario file that is read again when it changes, or a file that it names does.
pub(crate) struct Watch {
    path: PathBuf,
    /// That file and the others, each as it was when last read.
    versions: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    read: Box<Read>,
}

impl Watch {
    pub fn new(path: &Path, named: Vec<PathBuf>, read: impl Fn(&mut Folder) -> Result<Scenario> + 'static) -> Self {
        let versions = [path.to_owned()].into_iter().chain(named).map(|path| (path.clone(), version_of(&path)));
        Self { path: path.to_owned(), versions: versions.collect(), read: Box::new(read) }
    }

    fn of_file(path: &Path, named: Vec<PathBuf>) -> Self {
        let owned = path.to_owned();
        Self::new(path, named, move |folder| Ok(Scenario::from_file_in(&owned, folder)?))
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
    /// With the session's count of openings when it was opened.
    watch: Option<(Watch, u32)>,
}

impl Files {
    pub fn new(session: &Session, watch: Option<Watch>) -> Self {
        Self { watch: watch.map(|watch| (watch, session.document().openings)) }
    }

    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    /// Whether the file had changed. A bad edit becomes a notice.
    pub fn reload_if_edited(&mut self, session: &mut Session) -> bool {
        self.watch.take_if(|(_, opening)| *opening != session.document().openings);
        let Some((watch, _)) = &mut self.watch else { return false };
        let Some(read) = watch.read_if_edited() else { return false };
        let reloaded = read.and_then(|file| {
            session.try_perform(Command::Edit(Edit::Reload(Box::new(file))))?;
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
        };
        report.into_iter().for_each(|report| session.perform(report));
    }

    fn save_scenario(&mut self, path: &Path, session: &Session) -> Result<String> {
        let scenario = session.scenario();
        let (text, lost) = scenario.to_toml_in(path.parent().unwrap_or(Path::new("")));
        let mut news = save(path, |file| file.write_all(text.as_bytes()))?;
        if !lost.is_empty() {
            news += &format!(". It needs {} beside it, which only the checkpoint has now", lost.join(" and "));
        }
        self.watch = Some((Watch::of_file(path, Vec::new()), session.document().openings));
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
        session.try_perform(Command::Open(Box::new(opening)))?;
        self.watch = is_scenario.then(|| (Watch::of_file(path, folder.opened()), session.document().openings));
        Ok(())
    }
}

fn save_checkpoint(path: &Path, session: &Session) -> Result<String> {
    let checkpoint = Checkpoint::new(session.running_scenario(), session.simulation().read_state().wait()?);
    save(path, |file| checkpoint.write(file))
}

/// Into the working folder, under the first free number.
pub(super) fn save_screenshot(session: &mut Session) -> Result<String> {
    let mut paths =
        (1..).map(|number| format!("murmuration-{number}.png")).filter_map(|name| std::path::absolute(name).ok());
    let path = paths.find(|path| !path.exists()).context("no free name for a screenshot")?;
    let picture = session.screenshot()?.wait()?;
    save(&path, |file| picture.write_png(file))
}

/// Gives what to tell the user.
fn save(path: &Path, write: impl FnOnce(&mut OutputFile) -> std::io::Result<()>) -> Result<String> {
    let mut file = OutputFile::create(path)?;
    write(&mut file)?;
    file.finish()?;
    Ok(format!("Saved {}", path.display()))
}
