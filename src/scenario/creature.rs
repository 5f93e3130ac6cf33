//! The model that a species wears in 3D.

use std::sync::Arc;

use glam::Vec3;

use super::{Axis, Scenario, ScenarioError, Shape, files::not_at_hand, suggestion};
use crate::geometry::{Creature, bodies};

/// A clip with one of these in its name is taken for the way that an animal gets about.
const GAITS: [&str; 4] = ["swim", "fly", "flight", "flap"];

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

    pub(super) fn checked_creature(&self, index: usize) -> Result<Option<Arc<Creature>>, ScenarioError> {
        let look = &self.species[index].look;
        let Some(name) = &look.model else { return Ok(None) };
        let error = |key, problem| ScenarioError::new(self.species_key(index).child("look").child(key), problem);
        let asset = self.files.get(name).ok_or_else(|| error("model", not_at_hand(name)))?;
        let clips = asset.clip_names();
        let clip = match &look.clip {
            Some(wanted) => Some(clips.iter().position(|clip| clip == wanted).ok_or_else(|| {
                let known = suggestion(wanted, clips.iter().map(String::as_str));
                let hint = if clips.is_empty() { "it has none at all" } else { &known };
                error("clip", format!("{name} has no clip `{wanted:.64}`; {hint}"))
            })?),
            None => {
                let is_gait = |clip: &String| GAITS.iter().any(|gait| clip.to_lowercase().contains(gait));
                clips.iter().position(is_gait).or(clips.first().map(|_| 0))
            }
        };
        let creature = asset.creature(clip, look.forward.unwrap_or(Axis::PlusZ).direction());
        creature.map(Some).map_err(|problem| error("model", format!("can't draw {name} as a boid: {problem}")))
    }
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
