//! A flock with no viewer round it: what `Simulation` in `engine.js` needs besides the calls in `flock`.

mod canvas;
mod device;
mod playing;
mod reading;
mod rehearsal;
mod steering;

use std::{cell::RefCell, rc::Rc};

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Function;

use super::{Files, FlockHandle, Venue, start::Start};
use crate::{
    Error, Simulation,
    render::Poses,
    scenario::{Folder, Override, Preset},
    session::{ScenarioSource, StartOptions},
    simulation::Censuses,
    state::Event,
    studio::{Command, Display, Opening, Studio, player::Playback},
};
use canvas::Canvas;
use device::Device;

const NOT_GIVEN: &str = "it is not among `files`, and was not fetched";

struct Standalone {
    studio: Studio,
    /// What it started with, for a reset.
    options: StartOptions,
    files: Files,
    canvas: Option<Canvas>,
    request_frame: Function,
    censuses: Censuses,
    poses: Option<Poses>,
    /// Those that the script has yet to take.
    events: Vec<Event>,
}

impl Venue for Standalone {
    fn studio(&mut self) -> &mut Studio {
        &mut self.studio
    }

    fn folder(&self) -> Folder {
        self.files.folder(NOT_GIVEN)
    }

    fn request_frame(&self) {
        drop(self.request_frame.call0(&JsValue::NULL));
    }

    fn open_as_given(&mut self, opening: Opening) -> Result<(), Error> {
        let playback = opening.playback.or(Some(Playback::Running));
        self.studio.try_perform(Command::Open(Box::new(Opening { playback, warms_up: false, ..opening })))
    }

    fn allows_undo(&self) -> bool {
        false
    }
}

#[wasm_bindgen]
pub struct SimulationHandle(Rc<RefCell<Standalone>>);

impl SimulationHandle {
    fn ask<T>(&self, question: impl FnOnce(&Simulation) -> T) -> T {
        question(self.0.borrow().studio.simulation())
    }
}

#[wasm_bindgen]
impl SimulationHandle {
    /// On a canvas it warms up and plays, as in the viewer. Without one it waits at its first step.
    pub async fn open(
        device: &Device,
        start: Start,
        files: &Files,
        canvas: Option<wgpu::web_sys::HtmlCanvasElement>,
        is_transparent: bool,
        is_handheld: bool,
        request_frame: Function,
    ) -> Result<Self, JsError> {
        let options = start.0;
        let mut opening = Opening::of(&options, options.open_among(&mut files.folder(NOT_GIVEN))?);
        let canvas = canvas.map(|element| Canvas::new(device, element, is_transparent)).transpose()?;
        let fluid_flock = super::fluid_flock(is_handheld);
        let display = (canvas.as_ref()).map(|canvas| Display {
            format: canvas.format(),
            is_transparent,
            has_overlay: false,
            fluid_flock,
        });
        // A page often sets a colour or the camera, and its flock should still suit a phone.
        let is_count = |change: &Override| change.key.parts().last().is_some_and(|last| last == "count");
        opening.may_shrink = matches!(options.scenario, Some(ScenarioSource::Preset(_)))
            && !(options.count.is_some() || options.init.is_some() || options.set.iter().any(is_count));
        opening.playback = Some(if canvas.is_some() { Playback::Running } else { Playback::Paused });
        opening.warms_up = true;
        Ok(Self(Rc::new(RefCell::new(Standalone {
            studio: Studio::new(&device.gpu, display, opening).await?,
            options: StartOptions { scenario: None, ..options },
            files: files.clone(),
            canvas,
            request_frame,
            censuses: Censuses::default(),
            poses: None,
            events: Vec::new(),
        }))))
    }

    pub fn flock(&self) -> FlockHandle {
        FlockHandle::new(self.0.clone())
    }

    /// Starts again at step 0 under the present settings, from the boids that it was given or else from the seed.
    pub async fn reset(&self, seed: Option<String>) -> Result<(), JsError> {
        let opening = {
            let Standalone { studio, options, events, .. } = &mut *self.0.borrow_mut();
            let mut scenario = studio.scenario();
            scenario.seed = seed.and_then(|text| text.parse().ok()).unwrap_or(scenario.seed);
            let start = options.initialise(scenario)?;
            events.clear();
            let (name, defaults) = (&studio.document().name, Some(studio.document().defaults.clone()));
            Opening { state: start.state, defaults, ..Opening::new(name, start.scenario) }
        };
        self.flock().open(opening).await
    }

    /// Frees its buffers. No call may be under way, and none may follow.
    pub fn close(&self) {
        let own = &mut *self.0.borrow_mut();
        own.studio.close();
        own.poses.take().into_iter().for_each(|poses| poses.bindings().destroy_all_but(&Default::default()));
    }
}

#[wasm_bindgen]
pub fn presets() -> Vec<String> {
    Preset::ALL.iter().map(|preset| preset.name.to_owned()).collect()
}
