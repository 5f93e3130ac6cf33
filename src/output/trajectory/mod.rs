//! Every boid in id order, at one step or at many. Frames leave as they come, so memory doesn't grow with the run.

mod ply;
mod xyz;

use std::path::Path;

use anyhow::Result;

use super::{
    Closed, Frames, OutputFile, Schema, extension,
    table::{Cell, Kind, Table},
};
use crate::{
    Scenario, State,
    state::{POSITION, VELOCITY},
};

/// How boids are set out in a file.
pub(crate) enum Layout {
    Table { schema: Schema, has_steps: bool },
    Xyz,
    Ply,
}

impl Layout {
    /// The name of the file chooses the format. A table of one state has no need of the step and the time.
    pub fn of(path: &Path, scenario: &Scenario, has_steps: bool) -> Self {
        match extension(path).as_str() {
            "xyz" | "extxyz" => return Self::Xyz,
            "ply" => return Self::Ply,
            _ => {}
        }
        let when = [("step", Kind::Int64), ("time", Kind::Double)].into_iter().filter(|_| has_steps);
        let motion = [POSITION, VELOCITY].into_iter().flat_map(|names| names.into_iter().take(scenario.dimensions()));
        let columns = when
            .chain([("id", Kind::Int32), ("species", Kind::Text)])
            .chain(motion.map(|name| (name, Kind::Float)))
            .chain([("neighbours", Kind::Int32), ("fed", Kind::Int64)]);
        Self::Table { schema: Schema::new(path, columns), has_steps }
    }

    /// Whether frames can be added to this file, which the program wrote under the same name.
    pub fn fits(&self, earlier: &Path) -> bool {
        match self {
            Self::Table { schema, .. } => schema.fits(earlier),
            Self::Xyz => true,
            Self::Ply => false,
        }
    }
}

pub(crate) struct Trajectory(Writer);

enum Writer {
    Table { table: Table, has_steps: bool },
    Xyz(OutputFile),
    Ply(OutputFile),
    PlyFiles(Frames),
}

impl Trajectory {
    /// It starts with the frames of `earlier`, which must fit.
    pub fn new(mut file: OutputFile, layout: Layout, earlier: Option<&Path>) -> Result<Self> {
        Ok(Self(match layout {
            Layout::Table { schema, has_steps } => {
                Writer::Table { table: Table::new(file, &schema, earlier)?, has_steps }
            }
            Layout::Xyz => {
                earlier.map(|earlier| file.copy_from(earlier)).transpose()?;
                Writer::Xyz(file)
            }
            Layout::Ply => Writer::Ply(file),
        }))
    }

    /// A PLY file for each frame.
    pub fn numbered(frames: Frames) -> Self {
        Self(Writer::PlyFiles(frames))
    }

    pub fn add(&mut self, scenario: &Scenario, state: &State) -> Result<()> {
        let frame = Frame { scenario, state, time: state.step as f64 * scenario.dt };
        match &mut self.0 {
            Writer::Table { table, has_steps } => add_rows(&frame, table, *has_steps)?,
            Writer::Xyz(file) => xyz::write(&frame, file)?,
            Writer::Ply(file) => ply::write(&frame, file)?,
            Writer::PlyFiles(frames) => frames.add(|file| ply::write(&frame, file))?,
        }
        Ok(())
    }

    pub fn close(self) -> Result<Closed> {
        Ok(match self.0 {
            Writer::Table { table, .. } => Closed::File(table.close()?),
            Writer::Xyz(file) | Writer::Ply(file) => Closed::File(file),
            Writer::PlyFiles(frames) => Closed::Frames(frames),
        })
    }
}

struct Frame<'a> {
    scenario: &'a Scenario,
    state: &'a State,
    time: f64,
}

fn add_rows(&Frame { scenario, state, time }: &Frame<'_>, table: &mut Table, has_steps: bool) -> Result<()> {
    let mut row = if has_steps { vec![Cell::Whole(state.step), Cell::Double(time)] } else { Vec::new() };
    let (shared, names): (_, Vec<_>) = (row.len(), scenario.species.keys().collect());
    for boid in &state.boids {
        row.truncate(shared);
        row.extend([Cell::Whole(boid.id.into()), Cell::Text(names[boid.species])]);
        for vector in [boid.position, boid.velocity] {
            row.extend(vector.to_array().into_iter().take(scenario.dimensions()).map(Cell::Float));
        }
        row.extend([boid.neighbours, boid.fed].map(|count| Cell::Whole(count.into())));
        table.add(&row)?;
    }
    table.flush()
}
