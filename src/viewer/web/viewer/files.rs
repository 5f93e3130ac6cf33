//! What leaves the page: downloads and links. Each returns what to tell the user.

use std::path::Path;

use super::{AnyError, SharedViewer, reason};
use crate::{
    state::Checkpoint,
    viewer::{Command, overlay::sharing::Sharing},
};

pub(super) async fn save_scenario(viewer: SharedViewer) -> Result<String, AnyError> {
    let text = {
        let viewer = &mut *viewer.borrow_mut();
        let (scenario, earlier) = (viewer.studio.scenario(), viewer.given.texts.get(&viewer.studio.document().opening));
        viewer.studio.perform(Command::Saved(viewer.studio.document().name.clone()));
        let text = earlier
            .map_or_else(|| scenario.to_toml(), |earlier| scenario.to_toml_over(earlier, &mut viewer.given.folder()));
        viewer.keep(false);
        text
    };
    Ok(download(&viewer, "toml", text.as_bytes()))
}

pub(super) async fn save_plots(viewer: SharedViewer) -> Result<String, AnyError> {
    let mut bytes = Vec::new();
    viewer.borrow().studio.write_plots(&mut bytes)?;
    Ok(download(&viewer, "csv", &bytes))
}

pub(super) async fn save_experiment(viewer: SharedViewer) -> Result<String, AnyError> {
    let mut bytes = Vec::new();
    viewer.borrow().studio.experiment().ok_or("there is no experiment")?.write_csv(&mut bytes)?;
    Ok(download(&viewer, "experiment.csv", &bytes))
}

pub(super) async fn save_clip(viewer: SharedViewer) -> Result<String, AnyError> {
    let (page, stem) = (viewer.borrow().page.clone(), file_name(&viewer, ""));
    let name = page.finish_clip(&stem).await.map_err(|thrown| format!("can't save the clip: {}", reason(&thrown)))?;
    Ok(format!("Downloading {}", name.as_string().unwrap_or(stem)))
}

pub(super) async fn save_checkpoint(viewer: SharedViewer) -> Result<String, AnyError> {
    let scenario = viewer.borrow().studio.running_scenario();
    let state = viewer.borrow().studio.simulation().read_state();
    let mut bytes = Vec::new();
    Checkpoint::new(scenario, state.arrival().await?).write(&mut bytes)?;
    Ok(download(&viewer, Checkpoint::EXTENSION, &bytes))
}

pub(super) async fn save_screenshot(viewer: SharedViewer) -> Result<String, AnyError> {
    let picture = viewer.borrow_mut().studio.screenshot()?;
    let mut bytes = Vec::new();
    picture.arrival().await?.write_png(&mut bytes)?;
    Ok(download(&viewer, "png", &bytes))
}

pub(super) async fn copy_link(viewer: SharedViewer) -> Result<String, AnyError> {
    let (page, link) = (viewer.borrow().page.clone(), viewer.borrow().link()?);
    let is_copied = page.share_link(&link).await.is_truthy();
    Ok(Sharing::news(&viewer.borrow().studio, is_copied))
}

fn download(viewer: &SharedViewer, extension: &str, bytes: &[u8]) -> String {
    let name = file_name(viewer, extension);
    viewer.borrow().page.download(&name, bytes);
    format!("Downloading {name}")
}

fn file_name(viewer: &SharedViewer, extension: &str) -> String {
    Path::new(&viewer.borrow().studio.document().name).with_extension(extension).display().to_string()
}
