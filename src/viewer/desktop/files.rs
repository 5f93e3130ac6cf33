//! Opening and saving files.

use std::{
    collections::HashMap,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::watch::Watch;
use crate::{
    Scenario,
    geometry::Asset,
    output::{OutputFile, is_same_place},
    scenario::{Folder, last_part},
    session::{InputFile, ScenarioSource, StartOptions, save::scenario_text},
    state::Checkpoint,
    viewer::{
        Command, Opening, Studio,
        document::{Document, Edit},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileTask {
    Open,
    SaveScenario,
    SaveCheckpoint,
    SavePlots,
    SaveExperiment,
}

#[derive(Default)]
pub(super) struct OpenFiles {
    /// By the document's opening. Undo may go back to an earlier one.
    watches: HashMap<u32, Watch>,
}

impl OpenFiles {
    /// For the studio's present document.
    pub fn watch(&mut self, studio: &Studio, watch: Option<Watch>) {
        self.watches.extend(watch.map(|watch| (studio.document().opening, watch)));
    }

    pub fn watch_of(&self, document: &Document) -> Option<&Watch> {
        self.watches.get(&document.opening)
    }

    /// Whether the file had changed. A bad edit becomes a notice.
    pub fn reload_if_edited(&mut self, studio: &mut Studio) -> bool {
        let reloaded = self.watches.get_mut(&studio.document().opening).and_then(|watch| watch.reload(studio));
        reloaded.map(|outcome| studio.perform(Command::report(outcome))).is_some()
    }

    /// Saves the scenario to its own file, if it has one and that loses nothing. Returns false if a dialog must ask.
    pub fn save_in_place(&mut self, studio: &mut Studio) -> bool {
        self.reload_if_edited(studio);
        let Some(path) = self.watch_of(studio.document()).map(|watch| watch.path.clone()) else { return false };
        if let Some(Err(clash)) = self.joined_text(&path, studio) {
            let name = path.display();
            studio
                .perform(Command::complain(format!("{name} was edited too, and {clash}. Choose where to save yours.")));
            return false;
        }
        self.act(FileTask::SaveScenario, &path, studio);
        true
    }

    pub fn act(&mut self, action: FileTask, path: &Path, studio: &mut Studio) {
        let report = match action {
            FileTask::Open => self.open(path, studio).err().map(Command::complain),
            FileTask::SaveScenario => Some(Command::report(self.save_scenario(path, studio))),
            FileTask::SaveCheckpoint => Some(Command::report(save_checkpoint(path, studio))),
            FileTask::SavePlots => Some(Command::report(save(path, |file| studio.write_plots(file)))),
            FileTask::SaveExperiment => {
                studio.experiment().map(|own| Command::report(save(path, |file| own.write_csv(file))))
            }
        };
        report.into_iter().for_each(|report| studio.perform(report));
    }

    /// If the scenario's own file is at `path`, and has an edit that the viewer lacks, its text with both sides' changes.
    fn joined_text(&self, path: &Path, studio: &Studio) -> Option<Result<String, String>> {
        let watch =
            self.watch_of(studio.document()).filter(|watch| watch.is_ahead && is_same_place(&watch.path, path))?;
        let edited = File::open(path).and_then(Scenario::read_text).ok()?;
        Some(studio.scenario().moved_to(folder_of(path)).0.to_toml_joining(&edited, &watch.known))
    }

    fn save_scenario(&mut self, path: &Path, studio: &mut Studio) -> Result<String> {
        self.reload_if_edited(studio);
        let (scenario, joined) = (studio.scenario(), self.joined_text(path, studio).and_then(Result::ok));
        let ((moved, lost), is_ahead) = (scenario.moved_to(folder_of(path)), joined.is_some());
        let mut folder = Folder::of(path);
        let text = joined.map_or_else(|| scenario_text(&moved, path, &mut folder, None), Ok)?;
        let mut news = save(path, |file| file.write_all(text.as_bytes()))?;
        if !lost.is_empty() {
            news += &format!(". It needs {} beside it, which only the checkpoint has now", lost.join(" and "));
        }
        if is_ahead {
            news += ". The edit that could not be loaded is still in it";
        }
        let mut watch = Watch::of_file(path, folder.opened(), moved);
        watch.is_ahead = is_ahead;
        self.watch(studio, Some(watch));
        studio.perform(Command::Saved(path.display().to_string()));
        Ok(news)
    }

    fn open(&mut self, path: &Path, studio: &mut Studio) -> Result<()> {
        let name = path.display().to_string();
        if Asset::has_name_of_one(&name) {
            let edit = Edit::AddFile(last_part(&name).to_owned(), Folder::of(path));
            return Ok(studio.try_perform(Command::Edit(edit))?);
        }
        let options = StartOptions::of(ScenarioSource::File(InputFile::Disk(path.to_owned())));
        let start = options.open()?;
        let watch = start.resumed.is_none().then(|| Watch::of_file(path, start.files.clone(), start.scenario.clone()));
        studio.try_perform(Command::Open(Box::new(Opening::of(&options, start))))?;
        self.watch(studio, watch);
        Ok(())
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn save_checkpoint(path: &Path, studio: &Studio) -> Result<String> {
    let checkpoint = Checkpoint::new(studio.running_scenario(), studio.simulation().read_state().wait()?);
    save(path, |file| checkpoint.write(file))
}

pub(super) fn save_screenshot(studio: &mut Studio) -> Result<String> {
    let picture = studio.screenshot()?.wait()?;
    save(&free_path("png")?, |file| picture.write_png(file))
}

/// In the working folder, under the first free number.
pub(super) fn free_path(extension: &str) -> Result<PathBuf> {
    let mut names = (1..).map(|number| PathBuf::from(format!("murmuration-{number}.{extension}")));
    Ok(std::path::absolute(names.find(|name| !name.exists()).unwrap_or_default())?)
}

/// Gives what to tell the user.
pub(super) fn save(path: &Path, write: impl FnOnce(&mut OutputFile) -> std::io::Result<()>) -> Result<String> {
    OutputFile::whole(path, write)?;
    Ok(format!("Saved {}", path.display()))
}
