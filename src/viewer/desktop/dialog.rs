//! Asks for a file with the system's own dialog, while the flock runs on.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
};

use winit::window::Window;

use super::files::FileTask;
use crate::{geometry::Asset, state::Checkpoint};

const SCENARIO: &str = "toml";

/// On Linux the dialog is another program, and one that is missing looks like one that was cancelled.
pub(super) const NOTHING_CHOSEN: &str = if cfg!(any(windows, target_os = "macos")) {
    "No file was chosen."
} else {
    "No file was chosen. If you saw no dialog, install your desktop's xdg-desktop-portal, or zenity."
};

pub(super) struct Dialog {
    pub action: FileTask,
    answer: mpsc::Receiver<Option<PathBuf>>,
}

impl Dialog {
    /// `name` is that of what is open. The window gets a frame once there is an answer.
    pub fn show(action: FileTask, name: &str, window: &Arc<Window>) -> Self {
        let here = std::path::absolute(name).unwrap_or_else(|_| name.into());
        let dialog = rfd::AsyncFileDialog::new().set_parent(window).set_directory(here.with_file_name(""));
        let save = |title, extension: &str| {
            let name = here.with_extension(extension).file_name().unwrap_or_default().display().to_string();
            // Windows adds the ending to a name that is typed without one, but only from a filter.
            dialog.clone().set_title(title).set_file_name(name).add_filter(extension, &[extension]).save_file()
        };
        let mut open = dialog.clone().set_title("Open a scenario or a checkpoint, or add a mesh or a picture");
        // macOS merges all filters into one, in which `*` is just another ending.
        if cfg!(not(target_os = "macos")) {
            open = (open.add_filter("Scenarios and checkpoints", &[SCENARIO, Checkpoint::EXTENSION]))
                .add_filter("Meshes, pictures and skies", &Asset::EXTENSIONS)
                .add_filter("All files", &["*"]);
        }
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match action {
            FileTask::Open => Box::pin(open.pick_file()),
            FileTask::SaveScenario => Box::pin(save("Save the scenario", SCENARIO)),
            FileTask::SaveCheckpoint => Box::pin(save("Save a checkpoint", Checkpoint::EXTENSION)),
            FileTask::SavePlots => Box::pin(save("Save the plots", "csv")),
            FileTask::SaveExperiment => Box::pin(save("Save the experiment's runs", "csv")),
        };
        let ((sender, answer), window) = (mpsc::channel(), Arc::downgrade(window));
        std::thread::spawn(move || {
            drop(sender.send(pollster::block_on(chosen).map(PathBuf::from)));
            window.upgrade().inspect(|window| window.request_redraw());
        });
        Self { action, answer }
    }

    /// `None` while it is open.
    pub fn answer(&self) -> Option<Option<PathBuf>> {
        self.answer.try_recv().ok()
    }
}
