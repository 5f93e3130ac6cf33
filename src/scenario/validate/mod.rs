//! Whether a scenario can be run. `values` holds each value against its setting, and the others then hold the settings
//! against each other. `warnings` is for what is valid, but can hardly be meant.

mod controls;
mod fields;
mod name;
mod places;
mod rules;
mod species;
mod timeline;
mod values;
mod view;
mod warnings;

pub(crate) use self::{name::*, rules::*, timeline::*, values::*};

use super::{Key, MAX_BOIDS, Scenario, ScenarioError, Vector, schema::SMALLEST};

type Validity = Result<(), ScenarioError>;

fn require(holds: bool, key: Key, problem: impl Into<String>) -> Validity {
    if holds { Ok(()) } else { Err(ScenarioError::new(key, problem)) }
}

pub(super) fn validate(scenario: &Scenario) -> Validity {
    require_positive(Some(&scenario.world.size), Key::of("world.size"))?;

    let (key, count) = (Key::of("species"), scenario.species.len());
    species::validate_species_count(count)?;
    let total = scenario.total_count();
    require(total <= MAX_BOIDS.into(), key.clone(), format!("{total} boids in all, but the maximum is {MAX_BOIDS}"))?;
    for (name, species) in &scenario.species {
        check_name(name).map_err(|problem| ScenarioError::new(key.child(name), problem))?;
        species::validate_species(species, scenario.dimensions(), &key.child(name))?;
    }

    species::validate_attributes(scenario)?;
    fields::validate_fields(scenario)?;
    validate_rules(scenario)?;

    (0..count).try_for_each(|index| scenario.checked_creature(index).map(drop))?;
    places::validate_places(scenario)?;
    view::validate_view(scenario)?;
    validate_timeline(scenario)?;
    species::validate_turnover(scenario)?;
    for (index, control) in scenario.controls.iter().enumerate() {
        controls::validate_control(control, &Key::of("controls").child(index))?;
    }
    require_at_most(100, "steps", scenario.lesson.len(), Key::of("lesson"))?;
    for (index, step) in scenario.lesson.iter().enumerate() {
        controls::validate_set(&step.set, &Key::of("lesson").child(index).child("set"))?;
    }
    Ok(())
}

fn require_at_most(most: usize, what: &str, count: usize, key: Key) -> Validity {
    require(count <= most, key, format!("expected at most {most} {what}, found {count}"))
}

fn require_positive(size: Option<&Vector>, key: Key) -> Validity {
    let positive = size.is_none_or(|size| size.iter().all(|&side| side >= SMALLEST));
    require(positive, key, format!("every side must be above 0 (at least {SMALLEST:e})"))
}
