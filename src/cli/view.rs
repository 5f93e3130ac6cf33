//! `murmur`, with no command.

use std::path::Path;

use anyhow::Result;

use super::flock::{Flock, Source};
use crate::{
    Scenario,
    scenario::Preset,
    viewer::{Opening, desktop},
};

pub(super) fn run(flock: &Flock) -> Result<()> {
    let start = flock.load()?;
    let is_preset = Preset::find(flock.name()).is_ok();
    let is_checkpoint = |path: &&Path| start.resumed.as_ref().is_some_and(|resumed| resumed.path == **path);
    let file = flock.scenario_file().filter(|path| path.is_file() && !is_checkpoint(path));
    // The flags hold for each later version of the file too.
    let watch = file.map(|path| {
        let flock = Flock { init: None, resume: None, ..flock.clone() };
        desktop::Watch::new(path, start.files.clone(), start.scenario.clone(), move |folder| {
            Ok(flock.start_in(Source::read(&flock)?, folder)?.scenario)
        })
    });
    let opening = Opening {
        may_shrink: is_preset && flock.count.is_none() && flock.set.is_empty() && start.state.is_none(),
        warms_up: !flock.scenario.as_deref().is_some_and(Scenario::is_link),
        state: start.state,
        warnings: start.warnings,
        ..Opening::new(flock.name(), start.scenario)
    };
    desktop::run(opening, flock.adapter.clone(), watch)
}
