//! Every boid in id order, at one step or at many. Frames leave as they come, so memory doesn't grow with the run.

mod moment;
mod ply;
mod usd;
mod xyz;

use std::{io, path::Path};

use super::{
    Closed, NumberedFiles, Numbering, OutputFile, extension,
    table::{Schema, TableFile},
};
use crate::{
    Scenario, State,
    scenario::{LIFE_COLUMNS, MAX_SPECIES},
    state::{
        Cell, CellKind, Component, Wrap,
        columns::{self, COLUMNS},
    },
};
use moment::Moment;

/// How boids are set out in a file.
pub(crate) enum BoidFormat {
    Table { schema: Schema, rows: RowContents },
    Xyz,
    Ply,
    Usd,
}

/// What each row of a table holds.
pub(crate) struct RowContents {
    dimensions: usize,
    attributes: Vec<String>,
    /// The step and the time.
    has_steps: bool,
    has_lives: bool,
}

impl BoidFormat {
    /// The name of the file chooses the format. A table of one state has no need of the step and the time.
    pub fn of(path: &Path, scenario: &Scenario, has_steps: bool) -> Self {
        match extension(path).as_str() {
            "xyz" | "extxyz" => return Self::Xyz,
            "ply" => return Self::Ply,
            "usda" => return Self::Usd,
            _ => {}
        }
        let when = [("step", CellKind::Int64), ("time", CellKind::Double)].into_iter().filter(|_| has_steps);
        let has_lives = scenario.has_turnover();
        let columns = when.chain(Component::all(COLUMNS, scenario.dimensions()).map(|component| {
            let kind = match component.column.kind {
                _ if has_lives && component.name == columns::ID.name => CellKind::Int64,
                columns::ColumnKind::Whole if i32::try_from(component.column.most).is_ok() => CellKind::Int32,
                columns::ColumnKind::Whole => CellKind::Int64,
                columns::ColumnKind::Species => CellKind::Text,
                columns::ColumnKind::Float | columns::ColumnKind::Vector => CellKind::Float,
            };
            (component.name, kind)
        }));
        let of_lives = LIFE_COLUMNS.into_iter().zip([CellKind::OptionalInt64, CellKind::Int64]).filter(|_| has_lives);
        let (columns, names) = (columns.chain(of_lives), scenario.attribute_names());
        let mut schema = Schema::new(path, columns.chain(names.iter().map(|&name| (name, CellKind::Float))));
        schema.wrap = Some(Wrap::of(&scenario.world));
        let attributes = names.into_iter().map(str::to_owned).collect();
        Self::Table {
            schema,
            rows: RowContents { dimensions: scenario.dimensions(), attributes, has_steps, has_lives },
        }
    }

    /// Whether frames can be added to this file, which the program wrote under the same name.
    pub fn fits(&self, earlier: &Path) -> bool {
        match self {
            Self::Table { schema, .. } => schema.fits(earlier),
            Self::Xyz => true,
            Self::Ply | Self::Usd => false,
        }
    }
}

/// A file that takes one state after another.
///
/// It grows under a temporary name beside its own, so an earlier file stays whole until [`Trajectory::finish`].
pub struct Trajectory(Writer);

enum Writer {
    Table { table: TableFile, rows: RowContents },
    Xyz(OutputFile),
    Ply(OutputFile),
    PlyFiles(NumberedFiles),
    Usd(usd::UsdFile),
}

impl Trajectory {
    /// The name chooses the format: `.csv`, `.parquet` (with that feature), `.xyz`, `.usda`, or a file for each frame,
    /// as in `flock-%05d.ply`.
    ///
    /// # Errors
    /// If the name has no such ending, or the file can't be written.
    pub fn create(path: impl AsRef<Path>, scenario: &Scenario) -> io::Result<Self> {
        let path = path.as_ref();
        match (extension(path).as_str(), Numbering::find(path)) {
            ("ply", Some(names)) => Ok(Self::numbered(NumberedFiles::new(names, 0))),
            ("csv" | "parquet" | "xyz" | "extxyz" | "usda", _) => {
                Self::new(OutputFile::create(path)?, BoidFormat::of(path, scenario, true), None)
            }
            _ => {
                let examples = "run.csv, run.parquet, run.xyz, run.usda or run-%05d.ply";
                Err(refusal(format!("{}: expected a name such as {examples}", path.display())))
            }
        }
    }

    /// It starts with the frames of `earlier`, which must fit.
    pub(crate) fn new(mut file: OutputFile, format: BoidFormat, earlier: Option<&Path>) -> io::Result<Self> {
        Ok(Self(match format {
            BoidFormat::Table { schema, rows } => {
                Writer::Table { table: TableFile::new(file, &schema, earlier)?, rows }
            }
            BoidFormat::Xyz => {
                earlier.map(|earlier| file.copy_from(earlier)).transpose()?;
                Writer::Xyz(file)
            }
            BoidFormat::Ply => Writer::Ply(file),
            BoidFormat::Usd => Writer::Usd(usd::UsdFile::new(file)?),
        }))
    }

    /// A PLY file for each frame.
    pub(crate) fn numbered(frames: NumberedFiles) -> Self {
        Self(Writer::PlyFiles(frames))
    }

    /// Adds a frame. `scenario` is the one that `state` belongs to.
    ///
    /// # Errors
    /// If writing fails, or the state or the scenario doesn't fit the file.
    pub fn add(&mut self, scenario: &Scenario, state: &State) -> io::Result<()> {
        if state.boids.iter().any(|boid| boid.species >= scenario.species.len().min(MAX_SPECIES)) {
            return Err(refusal("a boid's species is not in the scenario"));
        }
        let attributes = state.attribute_columns(scenario).map_err(refusal)?;
        let lives = state.lives_to_write(scenario).map_err(refusal)?;
        let frame = Moment {
            scenario,
            state,
            attributes: &attributes,
            lives: lives.as_deref(),
            time: scenario.time_at(state.step),
        };
        match &mut self.0 {
            Writer::Table { table, rows } => add_rows(&frame, table, rows),
            Writer::Xyz(file) => xyz::write(&frame, file),
            Writer::Ply(file) => ply::write(&frame, file),
            Writer::PlyFiles(frames) => frames.add(|file| ply::write(&frame, file)),
            Writer::Usd(stage) => stage.add(&frame),
        }
    }

    /// Puts the frames so far on the disk, if the format is one that a resumed run can go on with.
    pub(crate) fn secure(&mut self) -> io::Result<Option<super::Secured>> {
        match &mut self.0 {
            Writer::Table { table, .. } => table.secure(),
            Writer::Xyz(file) => file.secure(),
            Writer::Ply(_) | Writer::PlyFiles(_) | Writer::Usd(_) => Ok(None),
        }
    }

    /// Completes the file, and gives it its name.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(self) -> io::Result<()> {
        self.close()?.finish()
    }

    pub(crate) fn close(self) -> io::Result<Closed> {
        Ok(match self.0 {
            Writer::Table { table, .. } => Closed::File(table.close()?),
            Writer::Xyz(file) | Writer::Ply(file) => Closed::File(file),
            Writer::PlyFiles(frames) => Closed::Frames(frames),
            Writer::Usd(stage) => Closed::File(stage.close()?),
        })
    }
}

fn add_rows(
    &Moment { scenario, state, attributes, lives, time }: &Moment<'_>,
    table: &mut TableFile,
    rows: &RowContents,
) -> io::Result<()> {
    if scenario.dimensions() != rows.dimensions {
        return Err(refusal(format!("the trajectory is in {}D", rows.dimensions)));
    }
    if scenario.attribute_names() != rows.attributes || lives.is_some() != rows.has_lives {
        return Err(refusal("the trajectory has other attributes"));
    }
    let when: &[_] = if rows.has_steps { &[Cell::Whole(state.step), Cell::Double(time)] } else { &[] };
    let components: Vec<_> = Component::all(COLUMNS, rows.dimensions).collect();
    let first_of_life = when.len() + components.len();
    let (first_attribute, lives) = (first_of_life + lives.map_or(0, |_| LIFE_COLUMNS.len()), lives.unwrap_or_default());
    table.add_rows([state.boids.len(), first_attribute + attributes.len()], |row, column| match when.get(column) {
        Some(&cell) => cell,
        None if column < first_of_life => components[column - when.len()].cell(&state.boids[row], scenario),
        None if column < first_attribute => lives[row].cells()[column - first_of_life],
        None => Cell::Float(attributes[column - first_attribute][row]),
    })?;
    table.flush()
}

fn refusal(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, problem.into())
}
