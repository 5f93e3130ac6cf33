//! The metrics file: a CSV row for each sampled step and species.

use std::io::Write;

use anyhow::Result;

use super::OutputFile;
use crate::{Metrics, Simulation, simulation::Spacing};

const HEADER: &str = "step,time,species,count,polarisation,milling,mean_speed,mean_neighbours,sampled,\
                      nearest_distance,worms_eaten,catches";

pub(crate) struct MetricsTable {
    file: OutputFile,
    spacing: Spacing,
}

impl MetricsTable {
    pub fn new(mut file: OutputFile, simulation: &Simulation) -> Result<Self> {
        let spacing = Spacing::new(simulation)?;
        writeln!(file, "{HEADER}")?;
        Ok(Self { file, spacing })
    }

    pub fn sample(&mut self, simulation: &Simulation) -> Result<()> {
        let (metrics, status) = (simulation.read_metrics(), simulation.read_status());
        let distances = self.spacing.measure(simulation)?;
        let (scenario, metrics, status) = (simulation.scenario(), metrics.wait()?, status.wait()?);
        let (step, time) = (status.step, status.step as f64 * scenario.dt);
        for ((species, metrics), distance) in scenario.species.keys().zip(metrics).zip(distances) {
            let Metrics { count, polarisation, milling, mean_speed, mean_neighbours, sampled } = metrics;
            writeln!(
                self.file,
                "{step},{time},{species},{count},{polarisation},{milling},{mean_speed},{mean_neighbours},{sampled},\
                 {distance},{},{}",
                status.worms_eaten, status.catches
            )?;
        }
        Ok(self.file.flush()?)
    }

    pub fn finish(self) -> Result<()> {
        let sampled = self.spacing.most_sampled()?;
        if sampled > 0 {
            log::warn!(
                "nearest_distance is an estimate for up to {sampled} boids in clumps, which were sampled; \
                 --set neighbour_budget=0 is always exact"
            );
        }
        Ok(self.file.finish()?)
    }
}
