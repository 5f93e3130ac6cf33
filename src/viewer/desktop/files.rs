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
    output::OutputFile,
    state::Checkpoint,
    viewer::{Opening, Session},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Open,
    SaveScenario,
    SaveCheckpoint,
}

/// A scenario file that is read again when it changes.
pub(crate) struct Watch {
    path: PathBuf,
    version: Option<(SystemTime, u64)>,
    read: Box<dyn Fn() -> Result<Scenario>>,
}

impl Watch {
    pub fn new(path: &Path, read: impl Fn() -> Result<Scenario> + 'static) -> Self {
        Self { path: path.to_owned(), version: version_of(path), read: Box::new(read) }
    }

    fn of_file(path: &Path) -> Self {
        let owned = path.to_owned();
        Self::new(path, move || {
            Ok(Scenario::from_toml(&Scenario::read_text(File::open(&owned)?)?, &owned.display().to_string())?)
        })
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
        Self { watch: watch.map(|watch| (watch, session.openings)) }
    }

    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    /// Whether the file had changed. A bad edit becomes a notice.
    pub fn reload_if_edited(&mut self, session: &mut Session) -> bool {
        self.watch.take_if(|(_, opening)| *opening != session.openings);
        let Some((watch, _)) = &mut self.watch else { return false };
        // An editor may remove the file for a moment while it saves.
        let Some(version) = version_of(&watch.path).filter(|version| watch.version != Some(*version)) else {
            return false;
        };
        watch.version = Some(version);
        session.attempt(|session| -> Result<()> {
            session.reload((watch.read)()?)?;
            session.say(format!("Reloaded {}", watch.path.display()));
            Ok(())
        });
        true
    }

    pub fn act(&mut self, action: Action, path: &Path, session: &mut Session) {
        session.attempt(|session| match action {
            Action::Open => self.open(path, session),
            Action::SaveScenario => {
                let text = session.scenario().to_toml();
                save(path, session, |file| file.write_all(text.as_bytes()))?;
                self.watch = Some((Watch::of_file(path), session.openings));
                Ok(())
            }
            Action::SaveCheckpoint => {
                let checkpoint =
                    Checkpoint { scenario: session.running_scenario(), state: session.simulation.read_state().wait()? };
                save(path, session, |file| checkpoint.write(file))
            }
        });
    }

    fn open(&mut self, path: &Path, session: &mut Session) -> Result<()> {
        let name = path.display().to_string();
        let cannot_read = || format!("can't read {name}");
        let mut file = BufReader::new(File::open(path).with_context(cannot_read)?);
        let is_scenario = !Checkpoint::is_checkpoint(file.fill_buf().with_context(cannot_read)?);
        session.open(Opening::from_file(&name, file).map_err(anyhow::Error::from_boxed)?)?;
        self.watch = is_scenario.then(|| (Watch::of_file(path), session.openings));
        Ok(())
    }
}

/// Into the working folder, under the first free number.
pub(super) fn save_screenshot(session: &mut Session) -> Result<()> {
    let mut paths =
        (1..).map(|number| format!("murmuration-{number}.png")).filter_map(|name| std::path::absolute(name).ok());
    let path = paths.find(|path| !path.exists()).context("no free name for a screenshot")?;
    let picture = session.screenshot()?.wait()?;
    save(&path, session, |file| picture.write_png(file))
}

fn save(path: &Path, session: &mut Session, write: impl FnOnce(&mut OutputFile) -> std::io::Result<()>) -> Result<()> {
    let mut file = OutputFile::create(path)?;
    write(&mut file)?;
    file.finish()?;
    session.say(format!("Saved {}", path.display()));
    Ok(())
}
