//! The metrics file: a row for each sampled step and species.

use std::{io, path::Path};

use super::{
    OutputFile,
    table::{Kind, Schema, Table},
};
use crate::{Metrics, Readback, Scenario, Simulation, Spacing, Status, simulation::Distances, state::table::Cell};

const COLUMNS: [(&str, Kind); 12] = [
    ("step", Kind::Int64),
    ("time", Kind::Double),
    ("species", Kind::Text),
    ("count", Kind::Int32),
    ("polarisation", Kind::Float),
    ("milling", Kind::Float),
    ("mean_speed", Kind::Float),
    ("mean_neighbours", Kind::Float),
    ("sampled", Kind::Int32),
    ("nearest_distance", Kind::Float),
    ("worms_eaten", Kind::Int64),
    ("catches", Kind::Int64),
];

pub(crate) type AskedMetrics = Readback<((Vec<Metrics>, Status), Distances)>;

/// A table of each species' order, speed and spacing. It takes its name at [`MetricsTable::finish`].
pub struct MetricsTable {
    table: Table,
    attributes: Vec<String>,
    pub(crate) spacing: Spacing,
}

impl MetricsTable {
    /// CSV or, by that ending and with that feature, Parquet.
    ///
    /// # Errors
    /// If the file can't be written, or the GPU failed.
    pub fn create(path: impl AsRef<Path>, simulation: &Simulation) -> io::Result<Self> {
        Self::new(OutputFile::create(path.as_ref())?, simulation, None)
    }

    pub(crate) fn schema(path: &Path, scenario: &Scenario) -> Schema {
        let means = scenario.attribute_names().into_iter().map(|name| (format!("mean_{name}"), Kind::Float));
        Schema::new(path, COLUMNS.into_iter().map(|(name, kind)| (name.to_owned(), kind)).chain(means))
    }

    /// It starts with the rows of `earlier`.
    pub(crate) fn new(file: OutputFile, simulation: &Simulation, earlier: Option<&Path>) -> io::Result<Self> {
        let (spacing, schema) =
            (Spacing::new(simulation).map_err(io::Error::other)?, Self::schema(file.path(), simulation.scenario()));
        let attributes = simulation.scenario().attribute_names().into_iter().map(str::to_owned).collect();
        Ok(Self { table: Table::new(file, &schema, earlier)?, attributes, spacing })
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
        let own = simulation.read_metrics().and(simulation.read_status());
        Ok(own.and(self.spacing.ask(simulation).map_err(io::Error::other)?))
    }

    pub(crate) fn add(&mut self, scenario: &Scenario, asked: AskedMetrics) -> io::Result<()> {
        let ((metrics, status), distances) = asked.wait().map_err(io::Error::other)?;
        let distances = distances.map_err(io::Error::other)?.swap_remove(0);
        for ((species, metrics), distance) in scenario.species.keys().zip(metrics).zip(distances) {
            let Metrics { count, polarisation, milling, mean_speed, mean_neighbours, sampled, attributes, .. } =
                metrics;
            let cells = [
                Cell::Whole(status.step),
                Cell::Double(scenario.time_at(status.step)),
                Cell::Text(species),
                Cell::Whole(count.into()),
                Cell::Float(polarisation),
                Cell::Float(milling),
                Cell::Float(mean_speed),
                Cell::Float(mean_neighbours),
                Cell::Whole(sampled.into()),
                Cell::Float(distance),
                Cell::Whole(status.worms_eaten),
                Cell::Whole(status.catches),
            ];
            let means = attributes.iter().take(self.attributes.len()).map(|attribute| Cell::Float(attribute.mean));
            self.table.add(&cells.into_iter().chain(means).collect::<Vec<_>>())?;
        }
        self.table.flush()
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
