//! The calls that every flock in a page answers.

use std::{cell::RefCell, rc::Rc};

use wasm_bindgen::prelude::*;

use super::{
    start::Start,
    venue::{Venue, act, caught_up, idle, settled},
};
use crate::{
    scenario::Override,
    studio::{
        Command, Opening, Studio,
        document::{Changes, Edit},
        player::Playback,
    },
};

#[wasm_bindgen]
pub struct FlockHandle(Rc<RefCell<dyn Venue>>);

impl FlockHandle {
    pub(crate) fn new(venue: Rc<RefCell<dyn Venue>>) -> Self {
        Self(venue)
    }

    fn ask<T>(&self, question: impl FnOnce(&Studio) -> T) -> T {
        question(self.0.borrow_mut().studio())
    }

    /// A paused flock stays paused.
    pub(super) async fn open(&self, mut opening: Opening) -> Result<(), JsError> {
        opening.playback = Some(self.ask(|studio| studio.player().playback())).filter(|&own| own == Playback::Paused);
        act(&self.0, |venue| venue.open_as_given(opening))?;
        self.after_change().await
    }

    async fn after_change(&self) -> Result<(), JsError> {
        act(&self.0, |venue| (!venue.allows_undo()).then(|| venue.studio().forget_history()));
        Ok(settled(&self.0).await?)
    }
}

/// Each value is JSON, in which `null` removes its key.
pub(super) fn changes(keys: &[String], values: &[String]) -> Result<Changes, JsError> {
    let change = |(key, json): (&String, &String)| {
        let value = serde_json::from_str(json).map_err(|error| JsError::new(&format!("{key}: {error}")))?;
        Ok((key.parse()?, value))
    };
    keys.iter().zip(values).map(change).collect()
}

#[wasm_bindgen]
impl FlockHandle {
    pub async fn load(&self, start: Start) -> Result<(), JsError> {
        let opened = start.0.open_among(&mut self.0.borrow().folder())?;
        self.open(Opening::of(&start.0, opened)).await
    }

    /// Makes all of the changes, or none.
    pub async fn set(&self, keys: Vec<String>, values: Vec<String>) -> Result<(), JsError> {
        let changes = changes(&keys, &values)?;
        let given = changes.iter().cloned().filter_map(|(key, value)| Some(Override { key, value: value? }));
        self.ask(|studio| studio.document().scenario.check_unkeyed(&Vec::from_iter(given)))?;
        let edit = Edit::SetAmong(changes, self.0.borrow().folder());
        act(&self.0, |venue| venue.studio().try_perform(Command::Edit(edit)))?;
        self.after_change().await
    }

    pub fn pause(&self) {
        act(&self.0, |venue| venue.studio().perform(Command::Play(Playback::Paused)));
    }

    pub fn play(&self) {
        act(&self.0, |venue| venue.studio().perform(Command::Play(Playback::Running)));
    }

    /// Pauses and takes some steps, in batches so that the page stays alive.
    pub async fn step(&self, steps: u32) -> Result<(), JsError> {
        idle(&self.0).await;
        self.pause();
        let mut left = u64::from(steps);
        while left > 0 {
            let batch = left.min(self.ask(|studio| studio.simulation().batch_size()));
            left -= batch;
            act(&self.0, |venue| venue.studio().try_perform(Command::Step(batch)))?;
            self.ask(|studio| studio.simulation().read_status()).await?;
            caught_up(&self.0).await?;
            self.0.borrow_mut().studio().end_frame();
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = stepCount)]
    pub fn step_count(&self) -> f64 {
        self.ask(|studio| studio.simulation().step_count() as f64)
    }

    /// With the camera, as TOML.
    pub fn scenario(&self) -> String {
        self.ask(|studio| studio.scenario().to_toml())
    }

    /// About the run so far.
    pub async fn warnings(&self) -> Result<Vec<String>, JsError> {
        idle(&self.0).await;
        let (given, found) = self.ask(|own| (own.player().warnings.given.clone(), own.simulation().read_warnings()));
        Ok(given.iter().chain(&found.await?).map(ToString::to_string).collect())
    }

    /// The boids, as CSV.
    pub async fn state(&self) -> Result<String, JsError> {
        idle(&self.0).await;
        let (scenario, state) = self.ask(|studio| (studio.running_scenario(), studio.simulation().read_state()));
        let mut csv = Vec::new();
        state.await?.write_csv(&scenario, &mut csv)?;
        Ok(String::from_utf8(csv)?)
    }
}
