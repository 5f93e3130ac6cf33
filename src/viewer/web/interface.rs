//! What the viewer's own page can ask of it.

use wasm_bindgen::prelude::*;

use super::{
    SharedViewer, WebViewer,
    viewer::{self, given::Wanted},
};
use crate::{
    Scenario,
    page::{Files, FlockHandle, act},
    viewer::{Command, overlay::inputs},
};

/// The running viewer.
#[wasm_bindgen]
pub struct ViewerHandle(SharedViewer);

impl ViewerHandle {
    pub(super) fn new(viewer: SharedViewer) -> Self {
        Self(viewer)
    }
}

#[wasm_bindgen]
impl ViewerHandle {
    /// Takes files that came together: scenarios, checkpoints, meshes and pictures. `bytes` holds one after another.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, names: Vec<String>, lengths: &[u32], mut bytes: &[u8]) {
        let file = |(name, &length): (String, &u32)| Some((name, bytes.split_off(..length as usize)?.into()));
        let files = names.into_iter().zip(lengths).filter_map(file).collect();
        act(&self.0, |viewer| viewer.take_files(files));
    }

    /// The calls of `window.murmur`.
    pub fn flock(&self) -> FlockHandle {
        FlockHandle::new(self.0.clone())
    }

    /// Those that scenarios can name from now on.
    pub fn files(&self) -> Files {
        self.0.borrow().given.files.clone()
    }

    /// Opens the link in the page's address, if it holds one.
    #[wasm_bindgen(js_name = followLink)]
    pub fn follow_link(&self) {
        if Scenario::is_link(&self.0.borrow().page.fragment()) {
            act(&self.0, |viewer| viewer.want(Wanted::Address));
        }
    }

    /// Into the input that has the focus. With none, a link opens.
    pub fn paste(&self, text: String) {
        act(&self.0, |viewer| viewer.screen.take_overlay_events([egui::Event::Paste(text)]));
    }

    /// Of what is selected in an input.
    pub fn copy(&self, is_cut: bool) {
        let event = if is_cut { egui::Event::Cut } else { egui::Event::Copy };
        act(&self.0, |viewer| viewer.screen.take_overlay_events([event]));
    }

    /// The input that a tap has just given the focus, as JSON. A phone raises its keyboard only while it is still
    /// handling that tap, so this can't wait for the next frame.
    #[wasm_bindgen(js_name = tappedInput)]
    pub fn tapped_input(&self) -> Option<String> {
        if self.0.borrow().overlay.is_hidden {
            return None;
        }
        viewer::frame(&self.0);
        act(&self.0, |viewer| serde_json::to_string(&inputs::typing(viewer.screen.context())?).ok())
    }

    /// Replaces all that is in the input which has the focus.
    pub fn fill(&self, text: String) {
        let press = |key, modifiers| {
            [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
        };
        let clearing =
            [press(egui::Key::A, egui::Modifiers::COMMAND), press(egui::Key::Backspace, egui::Modifiers::NONE)];
        act(&self.0, |viewer| {
            if inputs::typing(viewer.screen.context()).is_some() {
                viewer.screen.take_overlay_events(clearing.into_iter().flatten().chain([egui::Event::Paste(text)]));
            }
        });
    }

    /// Takes the focus from an input, which then acts on what it holds.
    #[wasm_bindgen(js_name = leaveInput)]
    pub fn leave_input(&self) {
        viewer::frame(&self.0);
        act(&self.0, |viewer| viewer.screen.context().memory_mut(egui::Memory::stop_text_input));
    }

    /// Whether the overlay has no more controls in that direction. It then lets go of the focus.
    #[wasm_bindgen(js_name = passesOnTab)]
    pub fn passes_on_tab(&self, is_backwards: bool) -> bool {
        act(&self.0, |WebViewer { overlay, screen, .. }| {
            let is_out = overlay.is_out_of_stops(screen.context(), is_backwards);
            is_out.then(|| screen.context().memory_mut(egui::Memory::stop_text_input)).is_some()
        })
    }

    /// Has the browser keep the scenario, if it has changed.
    pub fn keep(&self, is_leaving: bool) {
        // After a crash it stays borrowed.
        if let Ok(mut viewer) = self.0.try_borrow_mut() {
            viewer.keep(is_leaving);
        }
    }

    /// Shows an error over the flock.
    pub fn complain(&self, message: &str) {
        act(&self.0, |viewer| viewer.studio.perform(Command::complain(message)));
    }
}
