//! What the user is working on. It is a plain value with no device in it, and an edit makes a new one, so that an
//! earlier one can be kept to go back to.

use std::sync::Arc;

use glam::Vec3;

use super::{
    Opening,
    edits::{self, Changes},
    keying, staging,
};
use crate::{
    Scenario,
    scenario::{Camera, Folder, Key, Obstacle, ScenarioError, Seed},
};

#[derive(Clone, Debug)]
pub(super) struct Document {
    pub name: String,
    /// Its camera is the view as it was at the last edit.
    pub scenario: Scenario,
    /// What a reset goes back to.
    pub defaults: Arc<Scenario>,
    /// Counts what has been opened, so that a platform can tell when its file no longer is.
    pub openings: u32,
    /// The scenario and the defaults before a run of changes of size, so that rounding doesn't add up.
    unscaled: Option<[Arc<Scenario>; 2]>,
}

#[derive(Debug)]
pub(super) enum Edit {
    Set(Changes),
    /// Likewise, but a change to a keyed setting becomes a key at the present step.
    Adjust(Changes),
    /// Keys these settings as they are now.
    Key(Vec<Key>),
    KeyCamera(Camera),
    /// A mesh or picture of this name.
    AddFile(String, Folder),
    /// At the same density.
    FlockSize(u32),
    Seed(Seed),
    NextColourMode,
    AddSpecies,
    RemoveSpecies(String),
    ReleasePredator(Vec3),
    AddObstacle(Obstacle),
    Erase(edits::Eraser),
    /// A new version of the open file. The view stays, unless that is what was edited.
    #[cfg(not(target_arch = "wasm32"))]
    Reload(Box<Scenario>),
}

impl Document {
    /// `full` is the opening's scenario before it was shrunk, if it was.
    pub fn new(opening: &Opening, full: Option<Scenario>, openings: u32) -> Self {
        let (name, scenario) = (opening.name.clone(), opening.scenario.clone());
        let defaults = opening.defaults.clone().unwrap_or_else(|| Arc::new(scenario.clone()));
        let unscaled = full.map(Arc::new).map(|full| [full.clone(), full]);
        Self { name, scenario, defaults, openings, unscaled }
    }

    pub fn with_view(&self, view: &Camera) -> Self {
        let mut document = self.clone();
        document.scenario.camera.clone_from(view);
        document
    }

    /// `step` is the present one.
    pub fn edited(mut self, edit: Edit, step: u64) -> Result<Self, ScenarioError> {
        let (dimensions, unscaled) = (self.scenario.dimensions(), self.unscaled.take());
        let scenario = &mut self.scenario;
        match edit {
            Edit::Set(changes) => *scenario = edits::apply(scenario, &changes)?,
            Edit::Adjust(changes) => *scenario = keying::adjusted(scenario, &changes, step)?,
            Edit::Key(keys) => *scenario = keying::with_keys(scenario, &scenario.at(step as f64), &keys, step)?,
            Edit::KeyCamera(camera) => *scenario = keying::with_camera_key(scenario, camera, step)?,
            Edit::AddFile(name, mut folder) => *scenario = staging::with_file(scenario, &name, &mut folder)?,
            Edit::FlockSize(count) => {
                let unscaled = unscaled.unwrap_or_else(|| [Arc::new(scenario.clone()), self.defaults.clone()]);
                *scenario = Scenario { camera: scenario.scaled_to(count).camera, ..unscaled[0].scaled_to(count) };
                (self.defaults, self.unscaled) = (Arc::new(unscaled[1].scaled_to(count)), Some(unscaled));
            }
            Edit::Seed(seed) => scenario.seed = seed,
            Edit::NextColourMode => *scenario = edits::with_next_colouring(scenario, &self.defaults)?,
            Edit::AddSpecies => edits::add_species(scenario),
            Edit::RemoveSpecies(name) => edits::remove_species(scenario, &name),
            Edit::ReleasePredator(_) => *scenario = edits::with_one_more_predator(scenario)?,
            Edit::AddObstacle(obstacle) => scenario.obstacles.push(obstacle),
            Edit::Erase(eraser) => {
                edits::erase(scenario, eraser, step);
                scenario.gather_files(&scenario.files.clone(), None)?;
            }
            #[cfg(not(target_arch = "wasm32"))]
            Edit::Reload(file) => {
                let keeps_view = file.camera == self.defaults.camera && file.world.size == scenario.world.size;
                let camera = if keeps_view { &scenario.camera } else { &file.camera }.clone();
                (*scenario, self.defaults) = (Scenario { camera, ..*file.clone() }, file.into());
            }
        }
        if self.scenario.dimensions() != dimensions {
            self.defaults = Arc::new(self.scenario.clone());
        }
        Ok(self)
    }
}
