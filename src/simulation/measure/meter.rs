//! The rows of a run's metrics: one for each species at a step.

use super::{Observed, Sighting};
use crate::{
    Readback, Scenario, Simulation, Warning,
    measures::{Gauge, LinkDistance, Measured, Observation, Tabulated},
    simulation::Censuses,
    state::{Cell, CellKind},
    warning::keep_latest,
};

pub(crate) struct Meter {
    gauge: Gauge,
    /// Of the figures so far.
    pub warnings: Vec<Warning>,
}

impl Meter {
    pub fn new(scenario: &Scenario, link_distance: Option<LinkDistance>) -> Self {
        let gauge = Gauge::new(Tabulated::Run, &Measured::of(scenario), link_distance);
        Self { gauge, warnings: Vec::new() }
    }

    pub fn columns(&self) -> impl Iterator<Item = (&str, CellKind)> {
        let labels = [("step", CellKind::Int64), ("time", CellKind::Double), ("species", CellKind::Text)];
        labels.into_iter().chain(self.gauge.columns())
    }

    pub fn ask(&self, simulation: &Simulation, censuses: &mut Censuses) -> Readback<Sighting> {
        simulation.observe(censuses, &self.gauge, simulation.every_species())
    }

    pub fn rows<'a>(&mut self, scenario: &'a Scenario, (observations, _): Observed) -> Vec<Vec<Cell<'a>>> {
        keep_latest(&mut self.warnings, observations.iter().flat_map(Observation::warnings));
        let row = |(species, seen): (&'a String, &Observation)| {
            let step = seen.run.map_or(0, |run| run.step);
            let labels = [Cell::Whole(step), Cell::Double(scenario.time_at(step)), Cell::Text(species)];
            labels.into_iter().chain(self.gauge.cells(seen)).collect()
        };
        scenario.species.keys().zip(&observations).map(row).collect()
    }
}
