//! Switches settings off, and on again as they were.

use super::edits;
use crate::{
    Scenario,
    scenario::{Key, ScenarioError},
};

/// Whether there is a value for the setting to come back with.
pub(crate) fn has_been_on(key: &Key, scenario: &Scenario, defaults: &Scenario) -> bool {
    scenario.shelf.get(key).is_some() || defaults.find(key).is_some()
}

/// With the setting at `key` off if it was on, and otherwise on.
pub(super) fn switched(scenario: &Scenario, key: &Key, defaults: &Scenario) -> Result<Scenario, ScenarioError> {
    let mut cleared = scenario.clone();
    let tracks = cleared.shelf.take(key);
    let with = |value| edits::apply(&cleared, &[(key.clone(), value)]);
    if let Some(value) = scenario.get(key) {
        let mut off = with(None)?;
        off.shelf.settings.insert(key.to_string(), value);
        off.shelf.tracks.extend(tracks.into_iter().filter(|track| scenario.find(&track.target()).is_none()));
        off.shelf.tracks.extend(scenario.tracks_of(key).cloned());
        return Ok(off);
    }
    let as_it_was = scenario.shelf.get(key).and_then(|value| {
        let mut on = with(Some(value.clone())).ok()?;
        for track in tracks {
            let list = if on.find(&track.target()).is_some() { &mut on.timeline } else { &mut on.shelf.tracks };
            list.push(track);
        }
        on.validate().is_ok().then_some(on)
    });
    // What was shelved may name something that has since gone.
    as_it_was.map_or_else(|| with(defaults.get(key).or_else(|| edits::suggestion(scenario, key))), Ok)
}
