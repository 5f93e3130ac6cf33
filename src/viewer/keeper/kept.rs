//! A scenario as a platform keeps it between visits: its file's text, with its name in a comment on the first line.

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

pub(crate) fn opening(text: &str, folder: &mut Folder) -> Result<Opening, ScenarioError> {
    let name = name_in(text);
    let scenario = Scenario::from_toml_in(text, name, &[], Some(folder))?;
    Ok(Opening { warms_up: true, is_unsaved: true, ..Opening::new(name, scenario) }.with_defaults_by_name())
}
