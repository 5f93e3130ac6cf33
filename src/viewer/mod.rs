//! The interactive viewer. A platform (the desktop or the web) owns the event loop and the files; all else is shared.
//!
//! [`Session`] is the running flock and what can be done to it, `overlay` shows it and takes input,
//! and [`Screen`] puts both on a window.

mod camera;
mod clock;
mod commands;
mod compiler;
#[cfg(feature = "cli")]
pub(crate) mod desktop;
mod edits;
mod numbers;
mod opening;
mod overlay;
mod pacer;
mod readings;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod tools;
mod warnings;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod web;

pub(crate) use opening::Opening;

use overlay::{Overlay, Request};
use screen::Screen;
use session::Session;
