//! `murmur`, with no command.

use std::path::Path;

use anyhow::Result;

use super::start::StartArgs;
use crate::{
    session::ScenarioSource,
    viewer::{Opening, desktop},
};

pub(super) fn run(arguments: &StartArgs) -> Result<()> {
    let options = arguments.options();
    let start = options.open()?;
    let is_preset = matches!(options.scenario, None | Some(ScenarioSource::Preset(_)));
    let is_checkpoint = |path: &&Path| start.resumed.as_ref().is_some_and(|resumed| resumed.path == **path);
    let file = options.scenario_file().filter(|path| path.is_file() && !is_checkpoint(path));
    // The flags hold for each later version of the file too.
    let watch = file.map(|path| {
        let options = options.clone();
        desktop::Watch::new(path, start.files.clone(), start.scenario.clone(), move |folder| {
            Ok(options.reread_in(folder)?)
        })
    });
    let opening = Opening {
        may_shrink: is_preset && options.count.is_none() && options.set.is_empty() && start.state.is_none(),
        warms_up: !matches!(options.scenario, Some(ScenarioSource::Link(_))),
        state: start.state,
        warnings: start.warnings,
        ..Opening::new(options.name(), start.scenario)
    };
    desktop::run(opening, arguments.adapter.clone(), watch)
}
