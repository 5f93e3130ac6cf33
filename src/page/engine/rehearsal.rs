//! Tries a start or a change out, to learn what the page must fetch first. Loading itself can't wait for anything.
//!
//! Each gives the names of the files that were missed. `engine/readers.js` notes whether the readers were. Any error is
//! left to the real call.

use wasm_bindgen::prelude::*;

use super::{NOT_GIVEN, SimulationHandle};
use crate::{
    Scenario,
    geometry::missing_letters,
    page::{Files, Venue, flock::changes, start::Start},
    session::StartOptions,
    studio::document::edits,
};

#[wasm_bindgen]
impl Start {
    pub fn rehearse(&self, files: &Files) -> Vec<String> {
        let (options, mut folder) =
            (StartOptions { init: None, frame: None, columns: None, ..self.0.clone() }, files.folder(NOT_GIVEN));
        options.open_among(&mut folder).iter().for_each(|start| try_the_font(&start.scenario));
        folder.missed
    }

    #[wasm_bindgen(js_name = isLink)]
    pub fn is_link(&self) -> bool {
        matches!(self.0.scenario, Some(crate::session::ScenarioSource::Link { .. }))
    }
}

#[wasm_bindgen]
impl SimulationHandle {
    #[wasm_bindgen(js_name = rehearseSet)]
    pub fn rehearse_set(&self, keys: Vec<String>, values: Vec<String>) -> Result<Vec<String>, JsError> {
        let (own, changes) = (self.0.borrow(), changes(&keys, &values)?);
        let mut folder = own.folder();
        edits::apply_in(&own.studio.document().scenario, &changes, Some(&mut folder)).iter().for_each(try_the_font);
        Ok(folder.missed)
    }
}

/// Text is not drawn until the flock starts.
fn try_the_font(scenario: &Scenario) {
    scenario.goals.iter().filter_map(|goal| goal.text.as_deref()).map(missing_letters).for_each(drop);
}
