//! The metrics file: a row for each sampled step and species.

use std::path::Path;

use anyhow::Result;

use super::{
    OutputFile, Schema,
    table::{Cell, Kind, Table},
};
use crate::{Metrics, Simulation, simulation::Spacing};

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

pub(crate) struct MetricsTable {
    table: Table,
    pub spacing: Spacing,
}

impl MetricsTable {
    pub fn schema(path: &Path) -> Schema {
        Schema::new(path, COLUMNS)
    }

    /// It starts with the rows of `earlier`.
    pub fn new(file: OutputFile, simulation: &Simulation, earlier: Option<&Path>) -> Result<Self> {
        let (spacing, schema) = (Spacing::new(simulation)?, Self::schema(file.path()));
        Ok(Self { table: Table::new(file, &schema, earlier)?, spacing })
    }

    pub fn sample(&mut self, simulation: &Simulation) -> Result<()> {
        let (metrics, status) = (simulation.read_metrics(), simulation.read_status());
        let distances = self.spacing.measure(simulation)?;
        let (scenario, metrics, status) = (simulation.scenario(), metrics.wait()?, status.wait()?);
        for ((species, metrics), distance) in scenario.species.keys().zip(metrics).zip(distances) {
            let Metrics { count, polarisation, milling, mean_speed, mean_neighbours, sampled } = metrics;
            self.table.add(&[
                Cell::Whole(status.step),
                Cell::Double(status.step as f64 * scenario.dt),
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
            ])?;
        }
        self.table.flush()
    }

    pub fn close(self) -> Result<OutputFile> {
        self.table.close()
    }
}
