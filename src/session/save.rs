//! A flock's boids or its scenario, as a file.

use std::{fs::File, io, path::Path};

use super::Result;
use crate::{
    Scenario, Simulation,
    output::{BoidFormat, Closed, OutputFile, Trajectory},
    scenario::Folder,
};

/// The file's name chooses the format.
pub(super) fn write_boids(file: OutputFile, simulation: &Simulation) -> Result<Closed> {
    let (scenario, state) = (simulation.scenario(), simulation.read_state().wait()?);
    let format = BoidFormat::of(file.path(), scenario, false);
    let mut boids = Trajectory::new(file, format, None)?;
    boids.add(scenario, &state)?;
    Ok(boids.close()?)
}

/// The text to save at `path`, of a scenario that [`Scenario::moved_to`] has fitted to that place, and whose files are
/// in `folder`. It keeps the comments of the file that is there, or else of the text that it was `opened_from`.
pub(crate) fn scenario_text(
    moved: &Scenario,
    path: &Path,
    folder: &mut Folder,
    opened_from: Option<&str>,
) -> io::Result<String> {
    Ok(match opened_from {
        _ if path.is_file() => moved.to_toml_over(&Scenario::read_text(File::open(path)?)?, folder),
        // Its paths start from another folder, so the files come from memory.
        Some(text) => moved.to_toml_over(text, &mut Folder::holding(moved.files.sources(), "it is not in use")),
        None => moved.to_toml(),
    })
}
