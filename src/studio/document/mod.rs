//! What the user is working on. It is a plain value with no device in it, and an edit makes a new one, so that an
//! earlier one can be kept to go back to.

mod draft;
pub(crate) mod edits;
pub(crate) mod featured;
pub(crate) mod keying;
pub(crate) mod lesson;
mod opening;
pub(crate) mod placing;
mod species;
pub(crate) mod starters;
pub(crate) mod switches;

pub(crate) use self::{
    draft::Draft,
    edits::{Changes, Eraser},
    opening::Opening,
    species::{Relation, Tie},
};

use std::sync::Arc;

use glam::Vec3;

use crate::{
    Scenario,
    scenario::{Camera, Folder, Key, LessonStep, Obstacle, ScenarioError, Seed, last_part},
};

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub name: String,
    /// Its camera is the view as it was at the last edit.
    pub scenario: Scenario,
    /// What a reset goes back to.
    pub defaults: Arc<Scenario>,
    /// Each thing that is opened gets a new number, by which a platform can tell whether this is its file.
    pub opening: u32,
    /// Its own opening or, if it is a run of an experiment, that of the document which was experimented on.
    pub origin: u32,
    /// It has changes that are in no file.
    pub is_unsaved: bool,
    /// The scenario and the defaults before a run of changes of size, so that rounding doesn't add up.
    unscaled: Option<[Arc<Scenario>; 2]>,
}

#[derive(Debug)]
pub(crate) enum Edit {
    Set(Changes),
    /// Likewise with the files in a folder, which the changes may name.
    #[cfg(target_arch = "wasm32")]
    SetAmong(Changes, Folder),
    /// As `Set`, but a change to a keyed setting becomes a key at the present step.
    Adjust(Changes),
    /// Switches each of these settings off, or else on.
    Switch(Vec<Key>),
    /// Keys these settings as they are now.
    Key(Vec<Key>),
    KeyCamera(Camera),
    /// A mesh or picture of this name.
    AddFile(String, Folder),
    /// At the same density.
    FlockSize(u32),
    /// The flock starts again from it.
    Seed(Seed),
    Lesson(Vec<LessonStep>),
    NextColourMode,
    AddSpecies,
    RemoveSpecies(String),
    /// From one name to another.
    RenameSpecies(String, String),
    /// Makes the tie, or undoes it.
    Relate(Tie, bool),
    ReleasePredator(Vec3),
    AddObstacle(Obstacle),
    Erase(Eraser),
    /// The open file before and after an edit. What that leaves alone stays as the viewer has it.
    Reload(Box<[Scenario; 2]>),
}

impl Document {
    /// `full` is the opening's scenario before it was shrunk, if it was.
    pub fn new(opening: &Opening, full: Option<Scenario>, number: u32) -> Self {
        let (name, scenario) = (opening.name.clone(), opening.scenario.clone());
        let defaults = opening.defaults.clone().unwrap_or_else(|| Arc::new(scenario.clone()));
        let unscaled = full.map(Arc::new).map(|full| [full.clone(), full]);
        Self { name, scenario, defaults, opening: number, origin: number, is_unsaved: opening.is_unsaved, unscaled }
    }

    /// Its name without any folders.
    pub fn short_name(&self) -> &str {
        last_part(&self.name)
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
            #[cfg(target_arch = "wasm32")]
            Edit::SetAmong(changes, mut folder) => *scenario = edits::apply_in(scenario, &changes, Some(&mut folder))?,
            Edit::Adjust(changes) => *scenario = keying::adjusted(scenario, &changes, step)?,
            Edit::Switch(keys) => {
                for key in &keys {
                    *scenario = switches::switched(scenario, key, &self.defaults)?;
                }
            }
            Edit::Key(keys) => *scenario = keying::with_keys(scenario, &scenario.at(step as f64), &keys, step)?,
            Edit::KeyCamera(camera) => *scenario = keying::with_camera_key(scenario, camera, step)?,
            Edit::AddFile(name, mut folder) => *scenario = placing::with_file(scenario, &name, &mut folder)?,
            Edit::FlockSize(count) => {
                let unscaled = unscaled.unwrap_or_else(|| [Arc::new(scenario.clone()), self.defaults.clone()]);
                *scenario = Scenario { camera: scenario.scaled_to(count).camera, ..unscaled[0].scaled_to(count) };
                (self.defaults, self.unscaled) = (Arc::new(unscaled[1].scaled_to(count)), Some(unscaled));
            }
            Edit::Seed(seed) => scenario.seed = seed,
            Edit::Lesson(steps) => {
                scenario.lesson = steps;
                scenario.validate()?;
            }
            Edit::NextColourMode => *scenario = edits::with_next_colouring(scenario, &self.defaults)?,
            Edit::AddSpecies => species::add(scenario),
            Edit::RemoveSpecies(name) => species::remove(scenario, &name),
            Edit::RenameSpecies(old, new) => {
                *scenario = species::renamed(scenario, &old, &new)?;
                if !self.defaults.species.contains_key(&new) {
                    Arc::make_mut(&mut self.defaults).rename_species(&old, &new);
                }
            }
            Edit::Relate(tie, holds) => *scenario = species::related(scenario, tie, holds)?,
            Edit::ReleasePredator(_) => *scenario = species::with_one_more_predator(scenario)?,
            Edit::AddObstacle(obstacle) => scenario.obstacles.push(obstacle),
            Edit::Erase(eraser) => {
                edits::erase(scenario, eraser, step);
                scenario.gather_files(&scenario.files.clone(), None)?;
            }
            Edit::Reload(versions) => {
                let [before, after] = *versions;
                if after.world.size != before.world.size {
                    scenario.camera.clone_from(&before.camera);
                }
                // If the two sets of changes don't go together, the file counts. Undo brings back the others.
                *scenario = scenario.with_changes_between(&before, &after).unwrap_or_else(|_| after.clone());
                self.defaults = Arc::new(after);
            }
        }
        if self.scenario.dimensions() != dimensions {
            self.defaults = Arc::new(self.scenario.clone());
        }
        // A slider's range comes from its default, so a new parameter's first value becomes that.
        for (name, value) in &self.scenario.parameters {
            if !self.defaults.parameters.contains_key(name) {
                Arc::make_mut(&mut self.defaults).parameters.insert(name.clone(), value.clone());
            }
        }
        Ok(self)
    }
}
