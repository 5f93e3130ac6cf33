//! A scenario as a platform keeps it between visits: its file's text, with its name in a comment on the first line.

use std::sync::Arc;

use crate::{
    Scenario,
    scenario::{Folder, ScenarioError},
    viewer::Opening,
};

pub(crate) fn text_of(name: &str, scenario: &Scenario) -> String {
    format!("# {}\n{}", name.replace(char::is_control, " "), scenario.to_toml())
}

pub(crate) fn name_in(text: &str) -> &str {
    text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or("scenario")
}

/// The sliders of what began as a preset go on resetting to that.
pub(crate) fn opening(text: &str, folder: &mut Folder) -> Result<Opening, ScenarioError> {
    let name = name_in(text);
    let scenario = Scenario::from_toml_in(text, name, &[], Some(folder))?;
    let preset = Scenario::preset(name).ok().filter(|preset| preset.dimensions() == scenario.dimensions());
    let defaults = preset.map(|preset| match preset.world.size == scenario.world.size {
        true => Arc::new(preset),
        false => Arc::new(preset.scaled_to(scenario.flock_size())),
    });
    Ok(Opening { defaults, warms_up: true, is_unsaved: true, ..Opening::new(name, scenario) })
}
