//! What must hold of the species, and of their attributes.

use indexmap::IndexSet;

use super::{
    Validity,
    name::{LIFE_COLUMNS, check_attribute_name},
    require, require_at_most, require_positive,
};
use crate::scenario::{Key, MAX_ATTRIBUTES, MAX_BOIDS, MAX_SPECIES, Scenario, ScenarioError, Species};

pub(super) fn validate_species_count(count: usize) -> Validity {
    let problem = format!("expected 1 to {MAX_SPECIES} species, found {count}");
    require((1..=MAX_SPECIES).contains(&count), Key::of("species"), problem)
}

pub(super) fn validate_species(species: &Species, dimensions: usize, key: &Key) -> Validity {
    let (min, max) = (species.speed.min, species.speed.max);
    if let Some(max) = max {
        require(min <= max, key.child("speed"), format!("min ({min}) is above max ({max})"))?;
    }
    let can_wander = species.wander.is_none() || max.is_some();
    require(can_wander, key.child("wander"), "needs speed.max, the size of its random velocity")?;
    let can_dodge = !species.dodges() || species.flee.is_some();
    require(can_dodge, key.child("flight").child("dodge"), "needs `flee`, which names the predators")?;
    let can_see = species.vision.as_ref().is_none_or(|vision| vision.radius.is_some() || species.defers());
    require(can_see, key.child("vision"), "needs a radius, or nearest above 0, or voronoi = true")?;
    if let Some(vision) = species.vision.as_ref().filter(|vision| vision.voronoi) {
        let key = || key.child("vision").child("voronoi");
        require(vision.nearest == 0, key(), "it can't go with `nearest`; keep one")?;
        require(dimensions == 2, key(), "it needs a 2D world; in 3D, use `nearest`")?;
    }
    for (name, is_set) in [("perch", species.perch.is_some()), ("stoop", species.stoop.is_some())] {
        require(!is_set || dimensions == 3, key.child(name), "it needs a 3D world, since a 2D one has no height")?;
    }
    require_positive(species.start.as_ref().and_then(|start| start.size.as_ref()), key.child("start").child("size"))
}

/// It needs the rules and the timeline to be valid.
pub(super) fn validate_turnover(scenario: &Scenario) -> Validity {
    let (has_turnover, widest) = (scenario.has_turnover(), scenario.at_most());
    for (index, species) in scenario.species.values().enumerate().filter(|_| has_turnover) {
        let key = scenario.species_key(index);
        let problem = format!("more than {MAX_BOIDS} would arrive in one step");
        require(widest.most_arrivals(index) <= MAX_BOIDS, key.child("arrivals"), problem)?;
        let is_taken = |name: &&String| LIFE_COLUMNS.iter().any(|taken| taken.eq_ignore_ascii_case(name));
        if let Some(name) = species.attributes.keys().find(is_taken) {
            let problem = "where boids are born or die, files have a column of this name; choose another";
            return Err(ScenarioError::new(key.child("attributes").child(name), problem));
        }
    }
    Ok(())
}

pub(super) fn validate_attributes(scenario: &Scenario) -> Validity {
    let mut names: IndexSet<&str> = scenario.species.values().flat_map(Species::added_attributes).collect();
    for (index, species) in scenario.species.values().enumerate() {
        for (name, attribute) in &species.attributes {
            let key = scenario.species_key(index).child("attributes").child(name);
            let problem = "needs a share, or a mean and a spread, or a min and a max above it";
            require(attribute.draw().is_some(), key.clone(), problem)?;
            if !names.contains(name.as_str()) {
                check_attribute_name(name, names.iter()).map_err(|problem| ScenarioError::new(key.clone(), problem))?;
                names.insert(name);
            }
            let problem = format!("a scenario has at most {MAX_ATTRIBUTES} names of attributes");
            require(names.len() <= MAX_ATTRIBUTES, key, problem)?;
        }
    }
    let colours = scenario.look.attribute.as_ref().map_or(0, |look| look.colours.len());
    require_at_most(7, "colours", colours, Key::of("look.attribute.colours"))
}
