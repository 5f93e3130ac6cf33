//! `murmur`, with no command.

use std::path::Path;

use anyhow::Result;

use super::flock::Flock;
use crate::{
    scenario::Preset,
    viewer::{Opening, desktop},
};

pub(super) fn run(flock: &Flock) -> Result<()> {
    let start = flock.load()?;
    let is_preset = Preset::find(flock.name()).is_ok();
    let opening = Opening {
        may_shrink: is_preset && flock.count.is_none() && flock.set.is_empty() && start.state.is_none(),
        state: start.state,
        ..Opening::new(flock.name(), start.scenario)
    };
    let file = Some(Path::new(flock.name())).filter(|path| !is_preset && path.is_file());
    let flock = flock.clone();
    // The flags hold for each later version of the file too.
    let watch = file.map(|path| {
        desktop::Watch::new(path, {
            let flock = Flock { init: None, ..flock.clone() };
            move || Ok(flock.load()?.scenario)
        })
    });
    desktop::run(opening, flock.adapter, watch)
}
