//! Which settings can be keyed, and what must hold of their tracks.

use toml::Value;

use super::{
    Validity,
    places::{validate_goal, validate_obstacle},
    require, require_at_most,
    species::validate_species,
    values::{check, check_value},
};
use crate::scenario::{
    Key, MAX_KEYS, MAX_TRACKS, Number, Override, Scenario, ScenarioError, Setting, Track, ValueKind, model::numbers_in,
    suggestion,
};

/// The kind of the setting at `key`, or why it can't be keyed.
pub(crate) fn keyable(key: &Key) -> Result<ValueKind, String> {
    let kind = match (Setting::find(key), Setting::find(&key.parent()).map(|parent| &parent.kind)) {
        (Some(setting), _) => setting.kind.clone(),
        (None, Some(ValueKind::Vector | ValueKind::Angles)) => ValueKind::Number(Number::ANY),
        (None, Some(&ValueKind::Range(allowed))) => ValueKind::Number(allowed),
        (None, _) => return Err(unknown(key)),
    };
    let parts: Vec<&str> = key.parts().iter().map(String::as_str).collect();
    let reason = match parts[..] {
        ["world", "size", ..] | ["species", _, "count"] => "it needs new buffers",
        ["steps_per_second"] => "a film has one pace; key `dt` for slow motion",
        ["species" | "fields", _, "start" | "attributes", ..] | ["worms", "planned", ..] => "it is used only once",
        ["species", _, "perch", "spacing"] => "the places to sit are laid out once",
        ["timeline" | "controls", ..] => "it is no setting of the flock",
        _ if !is_continuous(&kind) => "only a colour, or numbers that need not be whole, can",
        _ => return Ok(kind),
    };
    Err(format!("`{key}` can't be keyed: {reason}"))
}

fn is_continuous(kind: &ValueKind) -> bool {
    match kind {
        ValueKind::Number(allowed) | ValueKind::Range(allowed) => !allowed.whole,
        ValueKind::List(item) => is_continuous(&item.kind),
        _ => matches!(kind, ValueKind::Vector | ValueKind::Angles | ValueKind::Colour | ValueKind::Numbers),
    }
}

fn unknown(key: &Key) -> String {
    match (Setting::find(&key.parent()).map(|parent| &parent.kind), key.parts().last()) {
        (Some(ValueKind::Table(children)), Some(name)) => {
            format!("unknown key `{key}`; {}", suggestion(name, children.iter().map(|child| child.name.as_str())))
        }
        (None, _) => unknown(&key.parent()),
        _ => format!("unknown key `{key}`"),
    }
}

/// Gives each keyed setting that a checked scenario leaves out its first value, as `--set` would.
pub(crate) fn add_keyed_settings(root: &mut Value) -> Validity {
    let tracks: Vec<Track> = root.get("timeline").and_then(|tracks| tracks.clone().try_into().ok()).unwrap_or_default();
    let fault_in =
        |index: usize, part, problem| ScenarioError::new(Key::of("timeline").child(index).child(part), problem);
    let mut added = Vec::new();
    for (index, track) in tracks.iter().enumerate().take(MAX_TRACKS) {
        let fault = |part, problem: String| fault_in(index, part, problem);
        let key: Key = track.key.parse().map_err(|error: ScenarioError| fault("key", error.problem))?;
        let kind = keyable(&key).map_err(|problem| fault("key", problem))?;
        if let ([table, name, ..], Some(Value::Table(species))) = (key.parts(), root.get("species"))
            && table == "species"
            && !species.contains_key(name)
        {
            let hint = suggestion(name, species.keys().map(String::as_str));
            return Err(fault("key", format!("unknown species `{name}`; {hint}")));
        }
        if let (None, Some(first)) = (key.get(root), track.values.first()) {
            check_value(None, &kind, first).map_err(|problem| fault("values", problem))?;
            key.set(root, first.clone()).map_err(|error| fault("key", error.to_string()))?;
            added.push((index, key));
        }
    }
    if added.is_empty() {
        return Ok(());
    }
    // Once for all, since a check reads every obstacle. The track that is nearest to a fault brought it.
    check(root).map_err(|error| {
        let shared = |key: &Key| key.parts().iter().zip(error.key.parts()).take_while(|(a, b)| a == b).count();
        let nearest = added.iter().rev().max_by_key(|(_, key)| shared(key));
        fault_in(nearest.map_or(0, |&(index, _)| index), "key", error.to_string())
    })
}

pub(super) fn validate_timeline(scenario: &Scenario) -> Validity {
    let (timeline, key) = (&scenario.timeline, Key::of("timeline"));
    require_at_most(MAX_TRACKS, "tracks", timeline.len(), key.clone())?;
    let keys: usize = timeline.iter().map(|track| track.steps.len()).sum();
    require_at_most(MAX_KEYS, "keys in all", keys, key.clone())?;
    let targets: Vec<_> = timeline.iter().map(Track::target).collect();
    for (index, (track, target)) in timeline.iter().zip(&targets).enumerate() {
        validate_track(scenario, track, &key.child(index))?;
        let is_alone = !targets[..index].iter().any(|earlier| earlier.overlaps(target));
        require(is_alone, key.child(index).child("key"), format!("an earlier track has `{target}` too"))?;
    }
    if timeline.is_empty() { Ok(()) } else { validate_moments(scenario, &targets) }
}

fn validate_track(scenario: &Scenario, track: &Track, key: &Key) -> Validity {
    let (target, fault) = (track.target(), |part, problem| ScenarioError::new(key.child(part), problem));
    let kind = keyable(&target).map_err(|problem| fault("key", problem))?;
    let own = scenario.get(&target).ok_or_else(|| fault("key", format!("the scenario has no `{target}`")))?;
    let (steps, values) = (track.steps.len(), track.values.len());
    require(steps > 0 && track.steps.is_sorted_by(|a, b| a < b), key.child("steps"), "expected one or more, rising")?;
    let problem = format!("expected one for each of the {steps} steps, found {values}");
    require(steps == values, key.child("values"), problem)?;
    for value in &track.values {
        check_value(Some(scenario), &kind, value).map_err(|problem| fault("values", problem))?;
        let is_alike = numbers_in(value).len() == numbers_in(&own).len();
        require(is_alike, key.child("values"), format!("each must be as long as `{target}` itself"))?;
    }
    Ok(())
}

/// At each key, the species, goal or obstacle that it belongs to must be valid as a whole.
fn validate_moments(scenario: &Scenario, targets: &[Key]) -> Validity {
    let mut present = scenario.clone();
    for (index, track) in scenario.timeline.iter().enumerate() {
        let Some(owner) = targets[index].parts().get(..2) else { continue };
        let related: Vec<_> =
            scenario.timeline.iter().zip(targets).filter(|(_, target)| target.parts().starts_with(owner)).collect();
        for &step in &track.steps {
            related.iter().for_each(|(track, _)| _ = present.take_on(track, step as f64));
            validate_part(&present, &owner[0], &owner[1]).map_err(|error| {
                ScenarioError::new(Key::of("timeline").child(index).child("values"), format!("at step {step}, {error}"))
            })?;
        }
    }
    Ok(())
}

/// One species, goal or obstacle, by the first two parts of its key.
fn validate_part(scenario: &Scenario, list: &str, item: &str) -> Validity {
    match (list, item.parse()) {
        ("species", _) => validate_species(&scenario.species[item], scenario.dimensions(), &Key::of(list).child(item)),
        ("goals", Ok(index)) => validate_goal(scenario, index),
        ("obstacles", Ok(index)) => validate_obstacle(scenario, index),
        _ => Ok(()),
    }
}

impl Scenario {
    /// Refuses a change to a setting that the timeline overrules. `self` has the changes.
    pub(crate) fn check_unkeyed(&self, changes: &[Override]) -> Result<(), ScenarioError> {
        let brings_tracks = changes.iter().any(|change| change.key.parts()[..1] == ["timeline"]);
        for Override { key, value } in changes {
            for (index, target) in self.timeline.iter().map(Track::target).enumerate() {
                let is_keyed = match target.parts().strip_prefix(key.parts()) {
                    Some([]) => true,
                    // A whole table may be given for the sake of its other settings, along with its tracks.
                    Some(within) => {
                        !brings_tracks
                            && within.iter().fold(Key::default(), |key, part| key.child(part)).get(value).is_some()
                    }
                    None => key.overlaps(&target),
                };
                if is_keyed {
                    let problem = format!(
                        "the track timeline.{index} keys `{target}`, so this would have no effect; change \
                         timeline.{index}.values instead"
                    );
                    return Err(ScenarioError::new(key.clone(), problem));
                }
            }
        }
        Ok(())
    }
}
