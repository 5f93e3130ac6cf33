//! Puts keys on the timeline, and takes them off.

use toml::Value;

use super::edits::{self, Changes};
use crate::{
    Scenario,
    render::shortest_turn,
    scenario::{Camera, Convertible, Ease, Key, ScenarioError, Track},
};

/// Keys these settings at `step`, with the values that they have in `present`.
pub(super) fn with_keys(
    scenario: &Scenario,
    present: &Scenario,
    keys: &[Key],
    step: u64,
) -> Result<Scenario, ScenarioError> {
    let mut timeline = scenario.timeline.clone();
    for key in keys {
        if !timeline.iter().any(|track| track.target().overlaps(key)) {
            timeline.push(Track { key: key.to_string(), steps: Vec::new(), values: Vec::new(), ease: Ease::Smooth });
        }
        for track in timeline.iter_mut().filter(|track| track.target().overlaps(key)) {
            let Some(value) = present.get(&track.target()) else { continue };
            match track.steps.binary_search(&step) {
                Ok(place) => track.values[place] = value,
                Err(place) => {
                    track.steps.insert(place, step);
                    track.values.insert(place, value);
                }
            }
        }
    }
    edits::apply(scenario, &[(Key::of("timeline"), timeline.value())])
}

/// `camera` is as the user sees it, with its orbit so far.
pub(super) fn with_camera_key(scenario: &Scenario, mut camera: Camera, step: u64) -> Result<Scenario, ScenarioError> {
    let mut present = scenario.at(step as f64).into_owned();
    let (world, orbit) = (&scenario.world, scenario.orbit_until(camera.orbit, step as f64));
    camera.set_aim(camera.aim(world), world);
    let mut keys = vec![if scenario.dimensions() == 3 && camera.target.is_some() { "target" } else { "centre" }];
    if camera.is_placed(world) {
        camera.turn(-orbit, world);
        keys.push("position");
    } else {
        // It must not spin the long way round to get there.
        camera.yaw = present.camera.yaw + shortest_turn(camera.yaw - orbit - present.camera.yaw);
        keys.extend(&["zoom", "yaw", "pitch"][..if scenario.dimensions() == 3 { 3 } else { 1 }]);
    }
    present.camera = camera;
    with_keys(scenario, &present, &Vec::from_iter(keys.into_iter().map(|name| Key::of("camera").child(name))), step)
}

/// Applies `changes`. The timeline would overrule one to a keyed setting, so that becomes a key at `step`.
pub(super) fn adjusted(scenario: &Scenario, changes: &Changes, step: u64) -> Result<Scenario, ScenarioError> {
    if !changes.iter().any(|(key, value)| value.is_some() && scenario.is_keyed(key)) {
        return edits::apply(scenario, changes);
    }
    let before = Scenario { timeline: Vec::new(), ..scenario.at(step as f64).into_owned() };
    let after = edits::apply(&before, changes)?;
    let targets = scenario.timeline.iter().map(Track::target);
    let (kept, lost): (Vec<_>, Vec<_>) = targets.partition(|target| after.get(target).is_some());
    let changed: Vec<_> = kept.into_iter().filter(|target| before.get(target) != after.get(target)).collect();
    let mut keyed = Scenario { timeline: scenario.timeline.clone(), ..after.clone() };
    keyed.timeline.retain(|track| !lost.contains(&track.target()));
    with_keys(&keyed, &after, &changed, step)
}

/// The changes that take one key off a track. With its last, the track goes.
pub(crate) fn removal(scenario: &Scenario, track: usize, place: usize) -> Changes {
    let mut own = scenario.timeline[track].clone();
    own.steps.remove(place);
    own.values.remove(place);
    vec![(Key::of("timeline").child(track), own.value().filter(|_| !own.steps.is_empty()))]
}

/// The changes that move one key towards a step, but not past its neighbours.
pub(crate) fn retiming(scenario: &Scenario, track: usize, place: usize, step: u64) -> Changes {
    let steps = &scenario.timeline[track].steps;
    let earliest = place.checked_sub(1).map_or(0, |before| steps[before] + 1);
    let latest = steps.get(place + 1).map_or(u64::MAX, |next| next - 1);
    let (key, step) = (Key::of("timeline").child(track).child("steps").child(place), step.clamp(earliest, latest));
    Vec::from_iter((step != steps[place]).then(|| (key, Some(Value::Integer(step as i64)))))
}
