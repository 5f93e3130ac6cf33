//! What must hold of the fields.

use super::{Validity, name::check_identifier, require, require_at_most};
use crate::scenario::{
    FieldPattern, FieldStart, Key, MAX_FIELD_CELLS, MAX_FIELDS, Scenario, ScenarioError, files::not_at_hand,
};

/// The metrics have a mean of each of these.
const AVERAGED: [&str; 2] = ["speed", "neighbours"];

pub(super) fn validate_fields(scenario: &Scenario) -> Validity {
    require_at_most(MAX_FIELDS, "fields", scenario.fields.len(), Key::of("fields"))?;
    let mut taken: Vec<&str> = AVERAGED.into_iter().chain(scenario.attribute_names()).collect();
    for (index, (name, field)) in scenario.fields.iter().enumerate() {
        let (key, dimensions) = (scenario.field_key(index), scenario.dimensions());
        check_identifier(name).map_err(|problem| ScenarioError::new(key.clone(), problem))?;
        // Readers of tables don't tell letter cases apart.
        if let Some(other) = taken.iter().find(|other| other.eq_ignore_ascii_case(name)) {
            let problem = format!("the metrics have a column `mean_{other}` already; choose another name");
            return Err(ScenarioError::new(key, problem));
        }
        taken.push(name);
        let problem = format!("expected a list of {dimensions} whole numbers, one for each axis of world.size");
        require(field.cells.len() == dimensions, key.child("cells"), problem)?;
        let cells = field.cell_count().max(if index + 1 == scenario.fields.len() { scenario.field_cells() } else { 0 });
        let problem = format!("that makes {cells} cells, and all fields together may have {MAX_FIELD_CELLS}");
        require(cells <= MAX_FIELD_CELLS, key.child("cells"), problem)?;
        validate_start(scenario, index, &key.child("start"))?;
        require_at_most(7, "colours", field.look.colours.len(), key.child("look").child("colours"))?;
    }
    Ok(())
}

fn validate_start(scenario: &Scenario, index: usize, key: &Key) -> Validity {
    let field = &scenario.fields[index];
    let problem = "needs a share, or a mean and a spread, or a min and a max above it, or a file";
    let Some(name) = field.picture() else { return require(field.draw().is_some(), key.clone(), problem) };
    let alone = FieldStart::Pattern(FieldPattern { file: Some(name.to_owned()), ..FieldPattern::default() });
    require(field.start == Some(alone), key.clone(), problem)?;
    let asset = scenario.files.get(name).ok_or_else(|| ScenarioError::new(key.child("file"), not_at_hand(name)))?;
    require(asset.png().is_some(), key.child("file"), format!("{name} is not a PNG picture"))
}
