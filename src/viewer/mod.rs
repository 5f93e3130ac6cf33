//! The interactive viewer. A platform (`desktop` or `web`) owns the event loop and the files; all else is shared.
//!
//! `overlay` shows a [`Studio`] and, with `tools`, turns input into
//! commands. [`Screen`] puts both on a window, and `keeper` holds unsaved work between visits.

#[cfg(feature = "cli")]
pub(crate) mod desktop;
mod keeper;
mod overlay;
mod screen;
#[cfg(test)]
mod tests;
mod tools;
#[cfg(target_arch = "wasm32")]
mod web;

use crate::studio::{self, Command, Opening, Studio, document, player};
use overlay::{Errand, Overlay};
use screen::Screen;
