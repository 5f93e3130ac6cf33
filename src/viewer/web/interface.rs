//! What JavaScript can ask of the viewer. `assets/web/app/interface.js` makes part of it public.

use wasm_bindgen::prelude::*;

use super::{
    SharedViewer, WebViewer,
    viewer::{self, given::Wanted},
};
use crate::{
    Scenario,
    scenario::{Key, Override, Preset},
    session::{InputFile, ScenarioSource, StartOptions, bad_input},
    viewer::{Command, Opening, document::Edit, overlay::inputs, player::Playback},
};

/// The running viewer.
#[wasm_bindgen]
pub struct ViewerHandle(SharedViewer);

impl ViewerHandle {
    pub(super) fn new(viewer: SharedViewer) -> Self {
        Self(viewer)
    }

    /// Those who read a page should not undo what its author's script has set up.
    async fn after_script(&self) -> Result<(), JsError> {
        WebViewer::act(&self.0, |viewer| viewer.page.is_embedded().then(|| viewer.studio.forget_history()));
        Ok(WebViewer::settled(&self.0).await?)
    }
}

#[wasm_bindgen]
impl ViewerHandle {
    /// Takes files that came together: scenarios, checkpoints, meshes and pictures. `bytes` holds one after another.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, names: Vec<String>, lengths: &[u32], mut bytes: &[u8]) {
        let file = |(name, &length): (String, &u32)| Some((name, bytes.split_off(..length as usize)?.into()));
        let files = names.into_iter().zip(lengths).filter_map(file).collect();
        WebViewer::act(&self.0, |viewer| viewer.take_files(files));
    }

    /// Keeps a file for the scenarios that are loaded from now on.
    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&self, name: &str, bytes: &[u8]) {
        self.0.borrow_mut().given.add(name, bytes.into());
    }

    /// Opens the link in the page's address, if it holds one.
    #[wasm_bindgen(js_name = followLink)]
    pub fn follow_link(&self) {
        if Scenario::is_link(&self.0.borrow().page.fragment()) {
            WebViewer::act(&self.0, |viewer| viewer.want(Wanted::Address));
        }
    }

    /// Into the input that has the focus. With none, a link opens.
    pub fn paste(&self, text: String) {
        WebViewer::act(&self.0, |viewer| viewer.screen.take_overlay_events([egui::Event::Paste(text)]));
    }

    /// Of what is selected in an input.
    pub fn copy(&self, is_cut: bool) {
        let event = if is_cut { egui::Event::Cut } else { egui::Event::Copy };
        WebViewer::act(&self.0, |viewer| viewer.screen.take_overlay_events([event]));
    }

    /// The input that a tap has just given the focus, as JSON. A phone raises its keyboard only while it is still
    /// handling that tap, so this can't wait for the next frame.
    #[wasm_bindgen(js_name = tappedField)]
    pub fn tapped_input(&self) -> Option<String> {
        if self.0.borrow().overlay.is_hidden {
            return None;
        }
        viewer::frame(&self.0);
        WebViewer::act(&self.0, |viewer| serde_json::to_string(&inputs::typing(viewer.screen.context())?).ok())
    }

    /// Replaces all that is in the input which has the focus.
    pub fn fill(&self, text: String) {
        let press = |key, modifiers| {
            [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
        };
        let clearing =
            [press(egui::Key::A, egui::Modifiers::COMMAND), press(egui::Key::Backspace, egui::Modifiers::NONE)];
        WebViewer::act(&self.0, |viewer| {
            if inputs::typing(viewer.screen.context()).is_some() {
                viewer.screen.take_overlay_events(clearing.into_iter().flatten().chain([egui::Event::Paste(text)]));
            }
        });
    }

    /// Takes the focus from an input, which then acts on what it holds.
    #[wasm_bindgen(js_name = leaveField)]
    pub fn leave_input(&self) {
        viewer::frame(&self.0);
        WebViewer::act(&self.0, |viewer| viewer.screen.context().memory_mut(egui::Memory::stop_text_input));
    }

    /// Whether the overlay has no more controls in that direction. It then lets go of the focus.
    #[wasm_bindgen(js_name = passesOnTab)]
    pub fn passes_on_tab(&self, is_backwards: bool) -> bool {
        WebViewer::act(&self.0, |WebViewer { overlay, screen, .. }| {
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
        WebViewer::act(&self.0, |viewer| viewer.studio.perform(Command::complain(message)));
    }

    /// Opens a preset, a link or TOML, from the boids in some CSV or else from its seeded start. `frame` and
    /// `columns` are as the flags of those names.
    pub async fn load(
        &self,
        scenario: &str,
        state: Option<String>,
        frame: Option<String>,
        columns: Option<String>,
    ) -> Result<(), JsError> {
        // A link is one word, and so is a name; TOML's comments may hold links.
        let is_word = !scenario.trim().contains(char::is_whitespace);
        let mut options = StartOptions::of(match is_word {
            true if Scenario::is_link(scenario) => ScenarioSource::Link(scenario.to_owned()),
            true => ScenarioSource::Preset(Preset::find(scenario)?),
            false => ScenarioSource::Toml(scenario.to_owned()),
        });
        if let Some(csv) = state {
            options.init = Some(InputFile::Memory("state".to_owned(), csv.into_bytes().into()));
            let refusal = |name: &str, problem: &str| bad_input(format!("{name}: {problem}"));
            options.frame = frame.map(|text| text.parse()).transpose().map_err(|problem| refusal("frame", problem))?;
            let columns = columns.map(|text| text.parse()).transpose();
            options.columns = columns.map_err(|problem: String| refusal("columns", &problem))?;
        }
        let mut opening = Opening::of(&options, options.open_among(&mut self.0.borrow().given.folder())?);
        WebViewer::act(&self.0, |viewer| {
            opening.playback = Some(viewer.studio.player().playback()).filter(|&playback| playback == Playback::Paused);
            viewer.open_as_given(opening)
        })?;
        self.after_script().await
    }

    /// Sets a dotted key to a value in JSON. `null` removes the key.
    pub async fn set(&self, key: &str, json: &str) -> Result<(), JsError> {
        let value = serde_json::from_str(json).map_err(|error| JsError::new(&format!("{key}: {error}")))?;
        let change: (Key, Option<toml::Value>) = (key.parse()?, value);
        if let (key, Some(value)) = change.clone() {
            self.0.borrow().studio.document().scenario.check_unkeyed(&[Override { key, value }])?;
        }
        WebViewer::act(&self.0, |viewer| viewer.studio.try_perform(Command::Edit(Edit::Set(vec![change]))))?;
        self.after_script().await
    }

    /// Stops the clock.
    pub fn pause(&self) {
        WebViewer::act(&self.0, |viewer| viewer.studio.perform(Command::Play(Playback::Paused)));
    }

    /// Starts the clock.
    pub fn play(&self) {
        WebViewer::act(&self.0, |viewer| viewer.studio.perform(Command::Play(Playback::Running)));
    }

    /// Pauses and takes some steps, in batches so that the page stays alive.
    pub async fn step(&self, steps: u32) -> Result<(), JsError> {
        WebViewer::idle(&self.0).await;
        self.pause();
        let mut left = u64::from(steps);
        while left > 0 {
            let status = WebViewer::act(&self.0, |WebViewer { studio, .. }| {
                let batch = left.min(studio.simulation().batch_size());
                left -= batch;
                studio.try_perform(Command::Step(batch)).map(|()| studio.simulation().read_status())
            })?;
            status.arrival().await?;
            WebViewer::caught_up(&self.0).await?;
        }
        Ok(())
    }

    /// How many steps the flock has taken.
    #[wasm_bindgen(js_name = stepCount)]
    pub fn step_count(&self) -> f64 {
        self.0.borrow().studio.simulation().step_count() as f64
    }

    /// The scenario and the camera, as TOML.
    pub fn scenario(&self) -> String {
        self.0.borrow().studio.scenario().to_toml()
    }

    /// The warnings about the run so far.
    pub async fn warnings(&self) -> Result<Vec<String>, JsError> {
        WebViewer::idle(&self.0).await;
        let given = self.0.borrow().studio.player().warnings.given.clone();
        let found = self.0.borrow().studio.simulation().read_warnings();
        Ok(given.iter().chain(&found.arrival().await?).map(ToString::to_string).collect())
    }

    /// The boids, as CSV.
    pub async fn state(&self) -> Result<String, JsError> {
        WebViewer::idle(&self.0).await;
        let scenario = self.0.borrow().studio.running_scenario();
        let state = self.0.borrow().studio.simulation().read_state();
        let mut csv = Vec::new();
        state.arrival().await?.write_csv(&scenario, &mut csv)?;
        Ok(String::from_utf8(csv)?)
    }
}
