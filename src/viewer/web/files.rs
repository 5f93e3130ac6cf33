//! What leaves the page: downloads and links. Each returns what to tell the user.

use std::path::Path;

use super::{Failure, Shared};
use crate::state::Checkpoint;

pub(super) async fn save_scenario(viewer: Shared) -> Result<String, Failure> {
    let text = viewer.borrow().session.scenario().to_toml();
    Ok(download(&viewer, "toml", text.as_bytes()))
}

pub(super) async fn save_checkpoint(viewer: Shared) -> Result<String, Failure> {
    let scenario = viewer.borrow().session.running_scenario();
    let state = viewer.borrow().session.simulation().read_state();
    let mut bytes = Vec::new();
    Checkpoint { scenario, state: state.arrival().await? }.write(&mut bytes)?;
    Ok(download(&viewer, Checkpoint::EXTENSION, &bytes))
}

pub(super) async fn save_screenshot(viewer: Shared) -> Result<String, Failure> {
    let picture = viewer.borrow_mut().session.screenshot()?;
    let mut bytes = Vec::new();
    picture.arrival().await?.write_png(&mut bytes)?;
    Ok(download(&viewer, "png", &bytes))
}

pub(super) async fn copy_link(viewer: Shared) -> Result<String, Failure> {
    let (page, link) = (viewer.borrow().page.clone(), viewer.borrow().link()?);
    let files = viewer.borrow().session.document().scenario.files.names().collect::<Vec<_>>().join(", ");
    let news = if page.share_link(&link).await.is_truthy() {
        "Copied a link to this scenario and view."
    } else {
        "The browser refused the clipboard, so the link is in the address bar."
    };
    let lack = format!(" It can't carry {files}. Send that too, or a checkpoint, which has everything.");
    Ok(format!("{news}{}", if files.is_empty() { "" } else { &lack }))
}

fn download(viewer: &Shared, extension: &str, bytes: &[u8]) -> String {
    let viewer = viewer.borrow();
    let name = Path::new(&viewer.session.document().name).with_extension(extension).display().to_string();
    viewer.page.download(&name, bytes);
    format!("Downloading {name}")
}
