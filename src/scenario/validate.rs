//! What must hold between settings, once each is right on its own.

use indexmap::IndexSet;
use toml::Value;

use super::{
    Control, Key, Kind, MAX_ATTRIBUTES, MAX_BOIDS, MAX_SPECIES, Scenario, ScenarioError, Setting, Species, Vector,
    name::{check_attribute_name, check_name},
    setting::SMALLEST,
    validate_places::{validate_goal, validate_obstacle, validate_places},
    validate_rules::validate_rules,
    validate_timeline::validate_timeline,
};

pub(super) type Checked = Result<(), ScenarioError>;

pub(super) fn require(holds: bool, key: Key, problem: impl Into<String>) -> Checked {
    if holds { Ok(()) } else { Err(ScenarioError::new(key, problem)) }
}

pub(super) fn validate(scenario: &Scenario) -> Checked {
    require_positive(Some(&scenario.world.size), Key::of("world.size"))?;

    let (key, count) = (Key::of("species"), scenario.species.len());
    validate_species_count(count)?;
    let total = scenario.total_count();
    require(total <= MAX_BOIDS.into(), key.clone(), format!("{total} boids in all, but the maximum is {MAX_BOIDS}"))?;
    for (name, species) in &scenario.species {
        check_name(name).map_err(|problem| ScenarioError::new(key.child(name), problem))?;
        validate_species(species, &key.child(name))?;
    }

    validate_attributes(scenario)?;
    validate_rules(scenario)?;

    (0..count).try_for_each(|index| scenario.checked_creature(index).map(drop))?;
    validate_places(scenario)?;
    validate_timeline(scenario)?;
    for (index, control) in scenario.controls.iter().enumerate() {
        validate_control(control, &Key::of("controls").child(index))?;
    }
    Ok(())
}

pub(super) fn validate_species_count(count: usize) -> Checked {
    let problem = format!("expected 1 to {MAX_SPECIES} species, found {count}");
    require((1..=MAX_SPECIES).contains(&count), Key::of("species"), problem)
}

/// One species, goal or obstacle, by the first two parts of its key.
pub(super) fn validate_part(scenario: &Scenario, list: &str, item: &str) -> Checked {
    match (list, item.parse()) {
        ("species", _) => validate_species(&scenario.species[item], &Key::of(list).child(item)),
        ("goals", Ok(index)) => validate_goal(scenario, index),
        ("obstacles", Ok(index)) => validate_obstacle(scenario, index),
        _ => Ok(()),
    }
}

pub(super) fn require_positive(size: Option<&Vector>, key: Key) -> Checked {
    let positive = size.is_none_or(|size| size.iter().all(|&side| side >= SMALLEST));
    require(positive, key, format!("every side must be above 0 (at least {SMALLEST:e})"))
}

fn validate_species(species: &Species, key: &Key) -> Checked {
    let (min, max) = (species.speed.min, species.speed.max);
    if let Some(max) = max {
        require(min <= max, key.child("speed"), format!("min ({min}) is above max ({max})"))?;
    }
    require(
        species.wander.is_none() || max.is_some(),
        key.child("wander"),
        "needs speed.max, the size of its random velocity",
    )?;
    require(
        !species.dodges() || species.flee.is_some(),
        key.child("flight").child("dodge"),
        "needs `flee`, which names the predators",
    )?;
    if let Some(vision) = &species.vision {
        require(
            vision.radius.is_some() || vision.nearest > 0,
            key.child("vision"),
            "needs a radius, or nearest above 0",
        )?;
    }
    require_positive(species.start.as_ref().and_then(|start| start.size.as_ref()), key.child("start").child("size"))
}

fn validate_attributes(scenario: &Scenario) -> Checked {
    let mut names: IndexSet<&str> = scenario.species.values().flat_map(Species::added_attributes).collect();
    for (index, species) in scenario.species.values().enumerate() {
        for (name, attribute) in &species.attributes {
            let key = scenario.species_key(index).child("attributes").child(name);
            require(
                attribute.draw().is_some(),
                key.clone(),
                "needs a share, or a mean and a spread, or a min and a max above it",
            )?;
            if !names.contains(name.as_str()) {
                check_attribute_name(name, names.iter()).map_err(|problem| ScenarioError::new(key.clone(), problem))?;
                names.insert(name);
            }
            require(
                names.len() <= MAX_ATTRIBUTES,
                key,
                format!("a scenario has at most {MAX_ATTRIBUTES} names of attributes"),
            )?;
        }
    }
    let colours = scenario.look.attribute.as_ref().map_or(0, |look| look.colours.len());
    require(colours <= 7, Key::of("look.attribute.colours"), format!("expected at most 7 colours, found {colours}"))
}

fn validate_control(control: &Control, key: &Key) -> Checked {
    let kind = |name: &String| name.parse().ok().and_then(|key| Setting::find(&key)).map(|setting| &setting.kind);
    let is_for_text = control.range.is_none() && control.keys.iter().all(|name| matches!(kind(name), Some(Kind::Text)));
    let has_keys = !control.keys.is_empty() && (control.range.is_some() || is_for_text);
    require(has_keys == control.choices.is_empty(), key.clone(), "needs either keys and a range, or choices")?;
    for name in control.keys.iter().filter(|_| !is_for_text) {
        require(
            matches!(kind(name), Some(Kind::Number(_) | Kind::NumberOrTable(_))),
            key.child("keys"),
            format!("`{name}` is not the key of a number"),
        )?;
    }
    for (name, value) in control.choices.iter().flat_map(|choice| &choice.set) {
        require(kind(name).is_some(), key.child("choices"), format!("`{name}` is not a key"))?;
        // A value is checked in full when it is chosen, but with this one a scenario would not equal itself.
        require(!holds_nan(value), key.child("choices"), format!("`{name}` can't be nan"))?;
    }
    Ok(())
}

fn holds_nan(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_nan),
        Value::Table(table) => table.values().any(holds_nan),
        _ => value.as_float().is_some_and(f64::is_nan),
    }
}
