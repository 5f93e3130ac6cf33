//! The model that a species wears in 3D.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    geometry::{Creature, bodies},
    scenario::{Axis, Scenario, ScenarioError, Shape, files::not_at_hand, suggestion},
};

/// Words in the name of a clip that shows how an animal gets about, the likeliest first.
const GAITS: [&[&str]; 3] = [
    &["swim", "fly", "flight", "flap"],
    &["run", "gallop", "trot", "sprint"],
    &["walk", "move", "locomotion", "crawl", "hop", "slither"],
];
/// Words in the name of one that doesn't.
const PAUSES: [&str; 12] =
    ["idle", "rest", "stand", "pose", "sit", "sleep", "survey", "death", "dead", "die", "attack", "hit"];

impl Scenario {
    /// Of species `index`, in a valid scenario.
    pub(crate) fn creature(&self, index: usize) -> Arc<Creature> {
        let built_in = match self.species[index].look.shape {
            Shape::Triangle => &bodies::DART,
            Shape::Chevron => &bodies::NOTCHED_DART,
            Shape::Bird => &bodies::BIRD,
            Shape::Fish => &bodies::FISH,
        };
        self.own_creature(index).unwrap_or_else(|| Arc::clone(built_in))
    }

    /// The one from its `look.model`, where that is drawn.
    pub(crate) fn own_creature(&self, index: usize) -> Option<Arc<Creature>> {
        self.checked_creature(index).ok().flatten().filter(|_| self.dimensions() == 3)
    }

    pub(crate) fn checked_creature(&self, index: usize) -> Result<Option<Arc<Creature>>, ScenarioError> {
        let look = &self.species[index].look;
        let Some(name) = &look.model else { return Ok(None) };
        let error = |key, problem| ScenarioError::new(self.species_key(index).child("look").child(key), problem);
        let asset = self.files.get(name).ok_or_else(|| error("model", not_at_hand(name)))?;
        let clips = &asset.clip_names;
        let clip = match &look.clip {
            Some(wanted) => Some(clips.iter().position(|clip| clip == wanted).ok_or_else(|| {
                let known = suggestion(wanted, clips.iter().map(String::as_str));
                let hint = if clips.is_empty() { "it has none at all" } else { &known };
                error("clip", format!("{name} has no clip `{wanted:.64}`; {hint}"))
            })?),
            None => (0..clips.len()).min_by_key(|&place| unlikeliness(&clips[place])),
        };
        let creature = asset.creature(clip, look.forward.unwrap_or(Axis::PlusZ).direction());
        creature.map(Some).map_err(|problem| error("model", format!("can't draw {name} as a boid: {problem}")))
    }
}

/// That the clip of this name is the one to move with.
fn unlikeliness(clip: &str) -> (bool, bool, usize) {
    // Blender puts the armature's name first, which is often the animal's.
    let action = clip.rsplit('|').next().unwrap_or(clip).to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| action.contains(word));
    let gait = GAITS.iter().position(|words| has(words));
    (gait.is_none(), has(&PAUSES), gait.unwrap_or_default())
}

impl Axis {
    fn direction(self) -> Vec3 {
        match self {
            Self::PlusX => Vec3::X,
            Self::MinusX => Vec3::NEG_X,
            Self::PlusY => Vec3::Y,
            Self::MinusY => Vec3::NEG_Y,
            Self::PlusZ => Vec3::Z,
            Self::MinusZ => Vec3::NEG_Z,
        }
    }
}
