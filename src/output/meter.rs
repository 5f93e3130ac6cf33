//! The rows of a run's metrics: one for each species at a step.

use crate::{
    Error, Metrics, Readback, Scenario, Simulation, Spacing, Status, Warning,
    measures::{Flocks, Link},
    simulation::Distances,
    state::table::{Cell, CellKind},
    warning::keep_latest,
};

const COLUMNS: [(&str, CellKind); 12] = [
    ("step", CellKind::Int64),
    ("time", CellKind::Double),
    ("species", CellKind::Text),
    ("count", CellKind::Int32),
    ("polarisation", CellKind::Measure),
    ("milling", CellKind::Measure),
    ("mean_speed", CellKind::Measure),
    ("mean_neighbours", CellKind::Measure),
    ("sampled", CellKind::Int32),
    ("nearest_distance", CellKind::Measure),
    ("worms_eaten", CellKind::Int64),
    ("catches", CellKind::Int64),
];
/// How many of [`Flocks::columns`] are counts.
const COUNTS_OF_FLOCKS: usize = 2;

pub(crate) struct AskedMetrics {
    own: Readback<((Vec<Metrics>, Status), Distances)>,
    flocks: Option<Readback<Vec<Flocks>>>,
}

/// It is valid while the simulation keeps its world and counts.
pub(crate) struct Meter {
    spacing: Spacing,
    of_flocks: Vec<Warning>,
}

impl Meter {
    pub fn new(simulation: &Simulation) -> Result<Self, Error> {
        Ok(Self { spacing: Spacing::new(simulation)?, of_flocks: Vec::new() })
    }

    pub fn columns(scenario: &Scenario, link: Option<Link>) -> impl Iterator<Item = (String, CellKind)> {
        let means = scenario.attribute_names().into_iter().map(|name| (format!("mean_{name}"), CellKind::Measure));
        let owned = |(name, kind): (&str, CellKind)| (name.to_owned(), kind);
        COLUMNS.into_iter().map(owned).chain(means).chain(flock_columns(link, scenario.dimensions()).map(owned))
    }

    pub fn ask(&mut self, simulation: &Simulation, link: Option<Link>) -> Result<AskedMetrics, Error> {
        let own = simulation.read_metrics().and(simulation.read_status()).and(self.spacing.ask(simulation)?);
        Ok(AskedMetrics { own, flocks: link.map(|link| simulation.read_flocks(link)) })
    }

    pub fn rows<'a>(&mut self, scenario: &'a Scenario, asked: AskedMetrics) -> Result<Vec<Vec<Cell<'a>>>, Error> {
        let ((metrics, status), distances) = asked.own.wait()?;
        let (distances, flocks) = (distances?.swap_remove(0), asked.flocks.map(Readback::wait).transpose()?);
        keep_latest(&mut self.of_flocks, flocks.iter().flatten().flat_map(Flocks::warnings));
        let row = |(index, species): (usize, &'a String)| {
            let Metrics { count, polarisation, milling, mean_speed, mean_neighbours, sampled, attributes, .. } =
                metrics[index].or_no_value();
            // Neighbours are those of the last step, of which a fresh start has none.
            let mean_neighbours = if status.step == 0 && mean_neighbours == 0.0 { f32::NAN } else { mean_neighbours };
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
                Cell::Float(distances[index]),
                Cell::Whole(status.worms_eaten),
                Cell::Whole(status.catches),
            ];
            let means = attributes.iter().take(scenario.attribute_names().len()).map(|own| Cell::Float(own.mean));
            let of_flocks = flock_cells(flocks.as_ref().map(|all| all[index]), scenario.dimensions());
            cells.into_iter().chain(means).chain(of_flocks).collect()
        };
        Ok(scenario.species.keys().enumerate().map(row).collect())
    }

    /// Says which figures so far were estimates.
    pub fn warnings(&self) -> Result<Vec<Warning>, Error> {
        Ok(self.spacing.warning()?.into_iter().chain(self.of_flocks.clone()).collect())
    }
}

pub(super) fn flock_columns(link: Option<Link>, dimensions: usize) -> impl Iterator<Item = (&'static str, CellKind)> {
    let all = link.into_iter().flat_map(move |_| Flocks::default().columns(dimensions)).enumerate();
    all.map(|(index, (name, _))| (name, if index < COUNTS_OF_FLOCKS { CellKind::Int32 } else { CellKind::Measure }))
}

pub(super) fn flock_cells<'a>(flocks: Option<Flocks>, dimensions: usize) -> impl Iterator<Item = Cell<'a>> {
    let all = flocks.into_iter().flat_map(move |flocks| flocks.columns(dimensions)).enumerate();
    all.map(
        |(index, (_, value))| {
            if index < COUNTS_OF_FLOCKS { Cell::Whole(value as u64) } else { Cell::Float(value as f32) }
        },
    )
}
