//! The tables of a sweep. Every row starts with the labels of its run.

use super::runs::SweepRuns;
use crate::{
    Sampling, Scenario, Summary,
    measures::{Gauge, Pairs, Tabulated},
    output::Plot,
    simulation::Series,
    state::Cell,
};

/// What a table has a row for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SweepTable {
    /// Each run.
    Runs,
    /// Each run, measured step and species.
    Series,
    /// Each run, species and bin of distance.
    Pairs,
}

/// All that decides a sweep's rows.
pub struct Sweep {
    pub(super) runs: SweepRuns,
    pub(super) species: String,
    pub(super) sampling: Sampling,
}

impl Sweep {
    /// Those that were asked for.
    pub(super) fn tables(&self) -> Vec<SweepTable> {
        let others =
            [self.sampling.keeps_series.then_some(SweepTable::Series), self.sampling.bins.map(|_| SweepTable::Pairs)];
        [SweepTable::Runs].into_iter().chain(others.into_iter().flatten()).collect()
    }

    pub(super) fn columns(&self, table: SweepTable) -> Vec<String> {
        let names = |first: &[&str], gauge: Gauge| {
            Vec::from_iter(first.iter().copied().chain(gauge.columns().map(|(name, _)| name)).map(str::to_owned))
        };
        let mut own = match table {
            SweepTable::Runs => names(&["species"], self.gauge(Tabulated::Sweep)),
            SweepTable::Series => names(&["step", "time", "species"], self.gauge(Tabulated::Run)),
            SweepTable::Pairs => Pairs::COLUMNS.map(|(name, _)| name.to_owned()).into(),
        };
        let keys: Vec<_> = self.keys().collect();
        // A varied count has that name already.
        own.iter_mut()
            .filter(|name| *name == "count" && keys.contains(name))
            .for_each(|name| *name = "boids".to_owned());
        [vec!["run".to_owned()], keys, vec!["seed".to_owned()], own].concat()
    }

    /// Those of a run of `scenario`.
    pub(super) fn row_count(&self, table: SweepTable, scenario: &Scenario) -> u64 {
        let species = scenario.species.len() as u64;
        match table {
            SweepTable::Runs => 1,
            SweepTable::Series => species.saturating_mul(self.sampling.samples()),
            SweepTable::Pairs => species * self.sampling.bins.map_or(0, |bins| bins.count() as u64),
        }
    }

    /// Hands `add` each of those, without its labels.
    pub(super) fn rows(
        &self,
        table: SweepTable,
        scenario: &Scenario,
        summary: &Summary,
        mut add: impl FnMut(Vec<Cell<'_>>),
    ) {
        match table {
            SweepTable::Runs => {
                let gauge = self.gauge(Tabulated::Sweep);
                let cells =
                    gauge.measures.iter().map(|own| own.cell(summary.measures.get(&own.name).copied().flatten()));
                add([Cell::Text(&self.species)].into_iter().chain(cells).collect());
            }
            SweepTable::Series => {
                let (gauge, Series { measures, steps, values }) = (self.gauge(Tabulated::Run), &summary.series);
                // Another run may have attributes that this one lacks.
                let places: Vec<_> =
                    gauge.columns().map(|(name, _)| measures.iter().position(|own| own == name)).collect();
                let samples =
                    steps.iter().flat_map(|&step| scenario.species.keys().map(move |species| (step, species)));
                for ((step, species), values) in samples.zip(values.chunks(measures.len())) {
                    let cells = gauge
                        .measures
                        .iter()
                        .zip(&places)
                        .map(|(own, place)| own.cell(place.map(|place| values[place])));
                    add([Cell::Whole(step), Cell::Double(scenario.time_at(step)), Cell::Text(species)]
                        .into_iter()
                        .chain(cells)
                        .collect());
                }
            }
            SweepTable::Pairs => {
                summary.pairs.iter().zip(scenario.species.keys()).flat_map(|(own, name)| own.rows(name)).for_each(add)
            }
        }
    }

    /// The runs go along the key that has the most values, and all other keys tell curves apart. Seeds make the spread.
    pub(super) fn plot(&self, table: SweepTable) -> Plot {
        let varied = self.runs.axes.iter().filter(|axis| !axis.is_seed());
        let keys: Vec<_> = varied.zip(1..).map(|(axis, place)| (place, axis.values.len())).collect();
        let (longest, own) = (keys.iter().rev().max_by_key(|(_, values)| values), keys.len() + 2);
        let (title, x, species) = match table {
            SweepTable::Runs => ("Means of each run", longest.map_or(0, |&(place, _)| place), own),
            SweepTable::Series => ("Over time", own, own + 2),
            SweepTable::Pairs => ("Pairs", own + 1, own),
        };
        let by = keys.iter().map(|&(place, _)| place).filter(|&place| place != x).chain([species]).collect();
        Plot::new(title, self.columns(table), x, by, x.max(species) + 1)
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        self.runs.axes.iter().filter(|axis| !axis.is_seed()).map(|axis| axis.key.to_string())
    }

    fn gauge(&self, table: Tabulated) -> Gauge {
        Gauge::new(table, &self.runs.measured, self.sampling.link_distance)
    }
}
