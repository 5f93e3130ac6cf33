//! The metrics file: a row for each sampled step and species.

use std::{io, path::Path};

use super::{OutputFile, Schema, TableFile, WarningLog};
use crate::{
    Readback, Scenario, Simulation, Warning, WarningKind,
    measures::LinkDistance,
    simulation::{Censuses, Meter, Observed, Sighting},
};

/// A table of each species' order, speed and spacing. It takes its name at [`MetricsTable::finish`].
pub struct MetricsTable {
    table: TableFile,
    attributes: Vec<String>,
    censuses: Censuses,
    pub(crate) meter: Meter,
    told: WarningLog,
}

impl MetricsTable {
    /// CSV or, by that ending and with that feature, Parquet. With a `link_distance` it has the columns of each
    /// species' [`Flocks`](crate::measures::Flocks) too.
    ///
    /// # Errors
    /// If the file can't be written, or the GPU failed.
    pub fn create(
        path: impl AsRef<Path>,
        simulation: &Simulation,
        link_distance: Option<LinkDistance>,
    ) -> io::Result<Self> {
        let meter = Meter::new(simulation.scenario(), link_distance);
        Self::new(OutputFile::create(path.as_ref())?, simulation, meter, None)
    }

    /// It starts with the rows of `earlier`.
    pub(crate) fn new(
        file: OutputFile,
        simulation: &Simulation,
        meter: Meter,
        earlier: Option<&Path>,
    ) -> io::Result<Self> {
        let schema = Schema::new(file.path(), meter.columns());
        let attributes = simulation.scenario().attribute_names().into_iter().map(str::to_owned).collect();
        let table = TableFile::new(file, &schema, earlier)?;
        Ok(Self { table, attributes, censuses: Censuses::default(), meter, told: WarningLog::default() })
    }

    /// Waits for the steps so far, and adds a row for each species.
    ///
    /// # Errors
    /// If writing fails, the GPU does, or the scenario's attributes have changed.
    pub fn sample(&mut self, simulation: &Simulation) -> io::Result<()> {
        let asked = self.ask(simulation)?;
        self.add(simulation.scenario(), asked)?;
        if simulation.scenario().neighbour_budget.is_some_and(|budget| budget > 0) {
            let of_run = simulation.read_warnings().wait().map_err(io::Error::other)?;
            self.told.extend(of_run.into_iter().filter(|warning| warning.kind == WarningKind::Sampled));
        }
        self.told.extend(self.meter.warnings.iter().cloned());
        Ok(())
    }

    /// Says which figures so far are estimates, or mislead. Each warning also goes to `log`, once.
    pub fn warnings(&self) -> &[Warning] {
        self.told.all()
    }

    pub(crate) fn ask(&mut self, simulation: &Simulation) -> io::Result<Readback<Observed>> {
        if simulation.scenario().attribute_names() != self.attributes {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the table has other attributes"));
        }
        Ok(self.meter.ask(simulation, &mut self.censuses).then_wait(Sighting::observed))
    }

    pub(crate) fn add(&mut self, scenario: &Scenario, asked: Readback<Observed>) -> io::Result<()> {
        self.meter
            .rows(scenario, asked.wait().map_err(io::Error::other)?)
            .iter()
            .try_for_each(|row| self.table.add(row))?;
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
