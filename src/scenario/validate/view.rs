//! What must hold of the files that the sky and the camera name.

use super::Validity;
use crate::{
    geometry::Asset,
    scenario::{Key, Scenario, ScenarioError, files::not_at_hand},
};

pub(super) fn validate_view(scenario: &Scenario) -> Validity {
    let check = |key: &str, name: Option<&String>, role: &str, fault_of: fn(&Asset) -> Option<&String>| {
        let Some(name) = name else { return Ok(()) };
        let problem = match scenario.files.get(name) {
            Some(asset) => fault_of(asset).map(|fault| format!("can't use {name} as {role}: {fault}")),
            None => Some(not_at_hand(name)),
        };
        problem.map_or(Ok(()), |problem| Err(ScenarioError::new(Key::of(key), problem)))
    };
    let sky = scenario.look.sky.as_ref().and_then(|sky| sky.file.as_ref());
    check("look.sky.file", sky, "a sky", |asset| asset.panorama().err())?;
    check("camera.file", scenario.camera.file.as_ref(), "a camera", |asset| asset.camera_path().err())
}
