//! `--resume`: the start that a checkpoint and the other arguments make together.

use std::{fs::File, path::Path};

use anyhow::Result;
use glam::IVec3;

use crate::{
    cli::{
        failure::{bad_input, unreadable},
        flock::{Flock, Start},
    },
    state::Checkpoint,
};

/// Also gives the boids' laps, if the checkpoint has them.
pub(super) fn load(path: &Path, flock: &Flock) -> Result<(Start, Vec<IVec3>)> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    let (Checkpoint { scenario: saved, state }, laps) = Checkpoint::read_with_laps(file, &name)?;

    let mut scenario = saved.with(&flock.set)?;
    if let Some(seed) = &flock.seed {
        scenario.seed = seed.clone();
    }
    // A job that is started again may repeat its first call, but nothing in that may be passed over in silence.
    if flock.scenario.is_some() {
        scenario = flock.load()?.scenario;
        if scenario != saved {
            return Err(bad_input(format!(
                "{name} was saved under other settings than these of `{}`; leave the scenario out, and the \
                 checkpoint's own is used, with any --set",
                flock.name()
            )));
        }
    }
    if !scenario.has_population_of(&saved) || flock.count.is_some_and(|count| count != saved.flock_size()) {
        return Err(bad_input(format!(
            "{name} decides the species, their counts and world.size; they can't be changed"
        )));
    }
    Ok((Start { scenario, state: Some(state) }, laps))
}
