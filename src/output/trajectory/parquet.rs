//! The columns of the CSV trajectory, as Parquet.

use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::{
    basic::Compression,
    data_type::{ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type},
    file::{
        properties::WriterProperties,
        writer::{SerializedFileWriter, SerializedRowGroupWriter},
    },
    schema::parser::parse_message_type,
};

use super::Frame;
use crate::{Scenario, output::OutputFile, state::Boid};

/// Rows wait until there are this many, whether that is a part of a frame or a thousand frames.
const ROWS_PER_GROUP: usize = 1 << 17;
const CLOSED: &str = "the Parquet file is closed";

pub(crate) struct ParquetTable {
    /// `None` once the footer is written.
    writer: Option<SerializedFileWriter<OutputFile>>,
    rows: Vec<Row>,
    names: Vec<ByteArray>,
    dimensions: usize,
}

struct Row {
    step: u64,
    time: f64,
    boid: Boid,
}

impl ParquetTable {
    pub(super) fn new(file: OutputFile, scenario: &Scenario) -> Result<Self> {
        let dimensions = scenario.dimensions();
        let vector =
            |prefix| ["x", "y", "z"].map(|axis| format!("required float {prefix}{axis};"))[..dimensions].concat();
        let schema = parse_message_type(&format!(
            "message trajectory {{ required int64 step; required double time; required int32 id; \
             required binary species (STRING); {} {} required int32 neighbours; required int64 fed; }}",
            vector(""),
            vector("v")
        ))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        Ok(Self {
            writer: Some(SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?),
            rows: Vec::new(),
            names: scenario.species.keys().map(|name| name.as_str().into()).collect(),
            dimensions,
        })
    }

    pub(super) fn add(&mut self, frame: &Frame<'_>) -> Result<()> {
        for &boid in &frame.state.boids {
            if self.rows.len() == ROWS_PER_GROUP {
                self.write_group()?;
            }
            self.rows.push(Row { step: frame.state.step, time: frame.time, boid });
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<()> {
        Ok(self.close()?.finish()?)
    }

    fn close(&mut self) -> Result<OutputFile> {
        if !self.rows.is_empty() {
            self.write_group()?;
        }
        Ok(self.writer.take().context(CLOSED)?.into_inner()?)
    }

    fn write_group(&mut self) -> Result<()> {
        let writer = self.writer.as_mut().context(CLOSED)?.next_row_group()?;
        let mut group = Group { writer, rows: std::mem::take(&mut self.rows) };
        group.column::<Int64Type>(|row| row.step as i64)?;
        group.column::<DoubleType>(|row| row.time)?;
        group.column::<Int32Type>(|row| row.boid.id as i32)?;
        group.column::<ByteArrayType>(|row| self.names[row.boid.species].clone())?;
        (0..self.dimensions).try_for_each(|axis| group.column::<FloatType>(|row| row.boid.position[axis]))?;
        (0..self.dimensions).try_for_each(|axis| group.column::<FloatType>(|row| row.boid.velocity[axis]))?;
        group.column::<Int32Type>(|row| row.boid.neighbours as i32)?;
        group.column::<Int64Type>(|row| row.boid.fed.into())?;
        group.writer.close()?;
        Ok(())
    }
}

impl Drop for ParquetTable {
    /// Without a footer, none of a failed run's rows could be read. The failure itself is the one to report.
    fn drop(&mut self) {
        let _ = self.close();
    }
}

struct Group<'a> {
    writer: SerializedRowGroupWriter<'a, OutputFile>,
    rows: Vec<Row>,
}

impl Group<'_> {
    /// Writes the schema's next column.
    fn column<T: DataType>(&mut self, cell: impl Fn(&Row) -> T::T) -> Result<()> {
        let mut column = self.writer.next_column()?.context("the Parquet schema has too few columns")?;
        column.typed::<T>().write_batch(&self.rows.iter().map(cell).collect::<Vec<_>>(), None, None)?;
        Ok(column.close()?)
    }
}
