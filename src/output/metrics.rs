//! The metrics file: a row for each sampled step and species.

use std::{io, path::Path};

use super::{
    OutputFile,
    meter::{AskedMetrics, Meter},
    table::{Schema, TableFile},
};
use crate::{Scenario, Simulation, measures::Link};

/// A table of each species' order, speed and spacing. It takes its name at [`MetricsTable::finish`].
pub struct MetricsTable {
    table: TableFile,
    attributes: Vec<String>,
    link: Option<Link>,
    pub(crate) meter: Meter,
}

impl MetricsTable {
    /// CSV or, by that ending and with that feature, Parquet.
    ///
    /// # Errors
    /// If the file can't be written, or the GPU failed.
    pub fn create(path: impl AsRef<Path>, simulation: &Simulation) -> io::Result<Self> {
        Self::new(OutputFile::create(path.as_ref())?, simulation, None, None)
    }

    /// As [`MetricsTable::create`], with the columns of each species' [`Flocks`](crate::measures::Flocks) too.
    ///
    /// # Errors
    /// Likewise.
    pub fn create_with_flocks(path: impl AsRef<Path>, simulation: &Simulation, link: Link) -> io::Result<Self> {
        Self::new(OutputFile::create(path.as_ref())?, simulation, Some(link), None)
    }

    pub(crate) fn schema(path: &Path, scenario: &Scenario, link: Option<Link>) -> Schema {
        Schema::new(path, Meter::columns(scenario, link))
    }

    /// It starts with the rows of `earlier`.
    pub(crate) fn new(
        file: OutputFile,
        simulation: &Simulation,
        link: Option<Link>,
        earlier: Option<&Path>,
    ) -> io::Result<Self> {
        let (meter, schema) =
            (Meter::new(simulation).map_err(io::Error::other)?, Self::schema(file.path(), simulation.scenario(), link));
        let attributes = simulation.scenario().attribute_names().into_iter().map(str::to_owned).collect();
        Ok(Self { table: TableFile::new(file, &schema, earlier)?, attributes, link, meter })
    }

    /// Waits for the steps so far, and adds a row for each species.
    ///
    /// # Errors
    /// If writing fails, the GPU does, or the scenario's attributes have changed.
    pub fn sample(&mut self, simulation: &Simulation) -> io::Result<()> {
        let asked = self.ask(simulation)?;
        self.add(simulation.scenario(), asked)
    }

    pub(crate) fn ask(&mut self, simulation: &Simulation) -> io::Result<AskedMetrics> {
        if simulation.scenario().attribute_names() != self.attributes {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the table has other attributes"));
        }
        self.meter.ask(simulation, self.link).map_err(io::Error::other)
    }

    pub(crate) fn add(&mut self, scenario: &Scenario, asked: AskedMetrics) -> io::Result<()> {
        self.meter.rows(scenario, asked).map_err(io::Error::other)?.iter().try_for_each(|row| self.table.add(row))?;
        self.table.flush()
    }

    pub(crate) fn secure(&mut self) -> io::Result<Option<super::Secured>> {
        self.table.secure()
    }

    /// Completes the file, and gives it its name.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(self) -> io::Result<()> {
        self.close()?.finish()
    }

    pub(crate) fn close(self) -> io::Result<OutputFile> {
        self.table.close()
    }
}
