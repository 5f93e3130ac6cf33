//! The interactive viewer. A platform (`desktop` or `web`) owns the event loop and the files; all else is shared.
//!
//! A [`Studio`] is a `document`, a `player` and a camera. `overlay` shows it and, with `tools`, turns input into
//! commands. [`Screen`] puts both on a window, and `keeper` holds unsaved work between visits.

#[cfg(feature = "cli")]
pub(crate) mod desktop;
mod document;
mod keeper;
mod overlay;
mod player;
mod screen;
mod studio;
#[cfg(test)]
mod tests;
mod tools;
#[cfg(target_arch = "wasm32")]
mod web;

pub(crate) use document::Opening;

use overlay::{Errand, Overlay};
use screen::Screen;
use studio::{Command, Studio};
