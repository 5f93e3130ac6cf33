//! What a page's script can ask of a flock. `assets/web/app/engine` is the other side.
//!
//! `flock` has the calls that the viewer's `window.murmur` and the engine's `Simulation` share. Each of those keeps its
//! studio in a [`Venue`] of its own. `engine` has the rest of `Simulation`, and is left out of the viewer.

#[cfg(page_engine)]
mod engine;
mod files;
mod flock;
mod start;
mod venue;

pub(crate) use {
    files::Files,
    flock::FlockHandle,
    venue::{Venue, act},
};

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn report_panic(message: &str);
}

/// The most boids that a preset should open with. Phones and tablets have small GPUs, and batteries.
pub(crate) fn fluid_flock(is_handheld: bool) -> Option<u32> {
    is_handheld.then_some(50_000)
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
}
