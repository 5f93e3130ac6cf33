//! Every boid at each sampled step, in id order. Frames leave as they come, so memory doesn't grow with the run.

mod parquet;
mod ply;
mod xyz;

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::Result;

use self::{parquet::ParquetTable, ply::PlyFiles};
use super::{OutputFile, is_stream};
use crate::{Scenario, State};

pub(crate) enum Trajectory {
    Csv(OutputFile),
    Xyz(OutputFile),
    Parquet(Box<ParquetTable>),
    Ply(PlyFiles),
}

impl Trajectory {
    /// The extension chooses the format. `create` opens the file of a format that has only one.
    pub fn new(
        path: &Path,
        scenario: &Scenario,
        every: u64,
        create: impl FnOnce(&Path) -> Result<OutputFile>,
    ) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "xyz" | "extxyz" => Self::Xyz(create(path)?),
            "parquet" => Self::Parquet(Box::new(ParquetTable::new(create(path)?, scenario)?)),
            "ply" => Self::Ply(PlyFiles::new(path, every)?),
            extension if extension == "csv" || is_stream(path) => {
                let mut file = create(path)?;
                writeln!(file, "step,time,{}", State::csv_header(scenario))?;
                Self::Csv(file)
            }
            _ => anyhow::bail!("{}: expected a name that ends in .csv, .parquet, .xyz or .ply", path.display()),
        })
    }

    pub fn add(&mut self, scenario: &Scenario, state: &State) -> Result<()> {
        let frame = Frame { scenario, state, time: state.step as f64 * scenario.dt };
        match self {
            Self::Csv(file) => write_csv(&frame, file)?,
            Self::Xyz(file) => xyz::write(&frame, file)?,
            Self::Parquet(table) => table.add(&frame)?,
            Self::Ply(files) => files.add(&frame)?,
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Csv(file) | Self::Xyz(file) => Ok(file.finish()?),
            Self::Parquet(table) => table.finish(),
            Self::Ply(_) => Ok(()),
        }
    }
}

struct Frame<'a> {
    scenario: &'a Scenario,
    state: &'a State,
    time: f64,
}

fn write_csv(frame: &Frame<'_>, output: &mut impl Write) -> io::Result<()> {
    let start = format!("{},{},", frame.state.step, frame.time);
    for boid in &frame.state.boids {
        output.write_all(start.as_bytes())?;
        boid.write_csv_row(frame.scenario, output)?;
    }
    output.flush()
}
