//! What must hold between settings, once each is right on its own.

use super::{
    Control, Key, Kind, MAX_ATTRIBUTES, MAX_BOIDS, MAX_OBSTACLES, MAX_SPECIES, Obstacle, ObstacleShape, Scenario,
    ScenarioError, Setting, Species, Vector,
    name::{check_attribute_name, check_name},
    setting::SMALLEST,
    validate_rules::validate_rules,
};

pub(super) type Checked = Result<(), ScenarioError>;

pub(super) fn require(holds: bool, key: Key, problem: impl Into<String>) -> Checked {
    if holds { Ok(()) } else { Err(ScenarioError::new(key, problem)) }
}

pub(super) fn validate(scenario: &Scenario) -> Checked {
    require_positive(Some(&scenario.world.size), Key::of("world.size"))?;

    let (key, count) = (Key::of("species"), scenario.species.len());
    require(
        (1..=MAX_SPECIES).contains(&count),
        key.clone(),
        format!("expected 1 to {MAX_SPECIES} species, found {count}"),
    )?;
    let total = scenario.total_count();
    require(total <= MAX_BOIDS.into(), key.clone(), format!("{total} boids in all, but the maximum is {MAX_BOIDS}"))?;
    for (name, species) in &scenario.species {
        check_name(name).map_err(|problem| ScenarioError::new(key.child(name), problem))?;
        validate_species(species, &key.child(name))?;
    }

    validate_attributes(scenario)?;
    validate_rules(scenario)?;

    let (key, count) = (Key::of("obstacles"), scenario.obstacles.len());
    require(count <= MAX_OBSTACLES, key.clone(), format!("expected at most {MAX_OBSTACLES} obstacles, found {count}"))?;
    for (index, obstacle) in scenario.obstacles.iter().enumerate() {
        validate_obstacle(obstacle, &key.child(index))?;
    }
    for (index, control) in scenario.controls.iter().enumerate() {
        validate_control(control, &Key::of("controls").child(index))?;
    }
    Ok(())
}

fn require_positive(size: Option<&Vector>, key: Key) -> Checked {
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
    let mut names = Vec::new();
    for (index, species) in scenario.species.values().enumerate() {
        for (name, attribute) in &species.attributes {
            let key = scenario.species_key(index).child("attributes").child(name);
            require(
                attribute.draw().is_some(),
                key.clone(),
                "needs a share, or a mean and a spread, or a min and a max above it",
            )?;
            if !names.contains(&name.as_str()) {
                check_attribute_name(name, &names).map_err(|problem| ScenarioError::new(key.clone(), problem))?;
                names.push(name);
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

fn validate_obstacle(obstacle: &Obstacle, key: &Key) -> Checked {
    let (shape, wanted): (_, &[_]) = match obstacle.shape {
        ObstacleShape::Ball => ("ball", &["centre", "radius"]),
        ObstacleShape::Box => ("box", &["centre", "size"]),
        ObstacleShape::Capsule => ("capsule", &["from", "to", "radius"]),
    };
    let given = [
        ("centre", obstacle.centre.is_some()),
        ("radius", obstacle.radius.is_some()),
        ("size", obstacle.size.is_some()),
        ("from", obstacle.from.is_some()),
        ("to", obstacle.to.is_some()),
    ];
    if let Some((name, _)) = given.into_iter().find(|(name, is_given)| *is_given != wanted.contains(name)) {
        return Err(ScenarioError::new(key.child(name), format!("a {shape} takes exactly {}", wanted.join(", "))));
    }
    require_positive(obstacle.size.as_ref(), key.child("size"))
}

fn validate_control(control: &Control, key: &Key) -> Checked {
    let is_slider = !control.keys.is_empty() && control.range.is_some();
    require(is_slider == control.choices.is_empty(), key.clone(), "needs either keys and a range, or choices")?;
    let kind = |name: &String| name.parse().ok().and_then(|key| Setting::find(&key)).map(|setting| &setting.kind);
    for name in &control.keys {
        require(
            matches!(kind(name), Some(Kind::Number(_) | Kind::NumberOrTable(_))),
            key.child("keys"),
            format!("`{name}` is not the key of a number"),
        )?;
    }
    for name in control.choices.iter().flat_map(|choice| choice.set.keys()) {
        require(kind(name).is_some(), key.child("choices"), format!("`{name}` is not a key"))?;
    }
    Ok(())
}
