//! Asks for a file's path inside the overlay, which works on every desktop and needs no portal.

use std::path::{Path, PathBuf};

use super::files::Action;
use crate::state::Checkpoint;

const SCENARIO: &str = "toml";
const MOST_LISTED: usize = 500;

pub(super) struct Prompt {
    action: Action,
    path: String,
    /// A folder, and what in it is worth offering.
    listing: Option<(PathBuf, Vec<String>)>,
}

impl Prompt {
    /// `name` is that of what is open.
    pub fn new(action: Action, name: &str) -> Self {
        let here = std::path::absolute(name).unwrap_or_else(|_| name.into());
        let path = match action {
            Action::Open => here.with_file_name(""),
            Action::SaveScenario => here.with_extension(SCENARIO),
            Action::SaveCheckpoint => here.with_extension(Checkpoint::EXTENSION),
        };
        Self { action, path: path.display().to_string(), listing: None }
    }

    /// Shows the prompt if there is one, and closes it when it is answered or dismissed.
    pub fn show(slot: &mut Option<Self>, context: &egui::Context, act: impl FnOnce(Action, &Path)) {
        let Some(prompt) = slot else { return };
        let modal = egui::Modal::new(egui::Id::unique("prompt")).show(context, |ui| prompt.contents(ui));
        if modal.inner {
            act(prompt.action, Path::new(prompt.path.trim()));
        }
        if modal.inner || modal.should_close() {
            *slot = None;
        }
    }

    /// Whether it was confirmed.
    fn contents(&mut self, ui: &mut egui::Ui) -> bool {
        let exists = Path::new(self.path.trim()).is_file();
        let (heading, verb) = match self.action {
            Action::Open => ("Open a scenario or a checkpoint", "Open"),
            Action::SaveScenario => ("Save the scenario", if exists { "Replace" } else { "Save" }),
            Action::SaveCheckpoint => ("Save a checkpoint", if exists { "Replace" } else { "Save" }),
        };
        ui.set_width(460.0);
        ui.heading(heading);
        let field = ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if self.listing.is_none() {
            field.request_focus();
        }
        egui::ScrollArea::vertical().max_height(220.0).auto_shrink(false).show(ui, |ui| self.browse(ui));
        ui.horizontal(|ui| {
            let confirmed = ui.button(verb).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            confirmed || entered
        })
        .inner
    }

    fn browse(&mut self, ui: &mut egui::Ui) {
        let path = PathBuf::from(&self.path);
        let (folder, file) =
            if path.is_dir() { (path.as_path(), None) } else { (path.parent().unwrap_or(&path), path.file_name()) };
        self.listing.take_if(|(listed, _)| listed != folder);
        for name in &self.listing.get_or_insert_with(|| (folder.to_owned(), list(folder))).1 {
            if ui.selectable_label(file.is_some_and(|file| file == name.as_str()), name).clicked() {
                let chosen = if name == "../" { folder.parent().unwrap_or(folder).join("") } else { folder.join(name) };
                let kept = file.filter(|_| name.ends_with('/') && self.action != Action::Open);
                self.path = kept.map_or_else(|| chosen.clone(), |file| chosen.join(file)).display().to_string();
            }
        }
    }
}

/// Folders first, each with a slash.
fn list(folder: &Path) -> Vec<String> {
    let offer = |path: PathBuf| {
        let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
        let is_ours =
            path.extension().is_some_and(|extension| extension == SCENARIO || extension == Checkpoint::EXTENSION);
        if path.is_dir() { Some(name + "/") } else { is_ours.then_some(name) }
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| offer(entry.path())).take(MOST_LISTED).chain(["../".to_owned()]).collect();
    names.sort_by_key(|name| (!name.ends_with('/'), name.to_lowercase()));
    names
}
