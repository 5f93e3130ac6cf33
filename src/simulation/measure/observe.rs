//! Asks the GPU for all that the list of measures reads.

use super::{Depth, Evidence, metrics::WorldMetrics, read_measures};
use crate::{
    Error, Readback, Simulation,
    measures::{Flocks, Gauge, LinkDistance, Observation, RunFigures},
    simulation::{
        census::{Censuses, Linking, Questions},
        shared::{Counters, from_words},
    },
    state::Wrap,
};

/// An observation for each species that was wanted, and the evidence of each world.
pub(crate) type Observed = (Vec<Observation>, Vec<Evidence>);

/// Measures the mean distance from a boid to the nearest other member of its species.
#[derive(Debug)]
pub struct Spacing(Censuses);

impl Spacing {
    /// It keeps a sorted copy of the flock on the GPU from one measurement to the next.
    ///
    /// # Errors
    /// If the GPU failed.
    pub fn new(simulation: &Simulation) -> Result<Self, Error> {
        Ok(simulation.gpu.check().map(|()| Self(Censuses::default()))?)
    }

    /// Waits for the distance of each species, which is NaN for one with fewer than two members.
    ///
    /// # Errors
    /// If the GPU failed.
    pub fn measure(&mut self, simulation: &Simulation) -> Result<Vec<f32>, Error> {
        let answers = self.0.ask(simulation, Questions::SPACING, simulation.every_species()).wait()?;
        Ok(answers.iter().map(|answer| answer.nearest_distance as f32).collect())
    }
}

impl Simulation {
    /// Asks for each species' flocks, in the scenario's order. The thread that takes the answer finishes their shapes.
    pub fn read_flocks(&self, link_distance: LinkDistance) -> Readback<Vec<Flocks>> {
        let questions = Questions { spacing: false, flocks: Some(Linking::Exact(link_distance)) };
        let answers = Censuses::default().ask(self, questions, self.every_species());
        answers.map(|answers| answers.into_iter().filter_map(|answer| answer.flocks).collect())
    }

    /// Those of the first world, as [`Self::observe`] takes them.
    pub(crate) fn every_species(&self) -> Vec<(usize, usize)> {
        (0..self.scenario().species.len()).map(|species| (0, species)).collect()
    }

    /// Asks for what `gauge` needs to know of each world and species in `wanted`.
    pub(crate) fn observe(
        &self,
        censuses: &mut Censuses,
        gauge: &Gauge,
        wanted: Vec<(usize, usize)>,
    ) -> Readback<Observed> {
        let questions = Questions { spacing: true, flocks: gauge.link_distance.map(Linking::Exact) };
        let summed = read_measures(self, Depth::All).and(censuses.ask(self, questions, wanted.clone()));
        let buffers = [self.population.rows(), &self.buffers().positions, &self.buffers().velocities];
        let read = match gauge.needs_individuals() {
            true => summed
                .and(self.population.query_individuals(buffers, self.population.headcounts(), &wanted).ask(&self.gpu)),
            false => summed.map(|summed| (summed, Vec::new())),
        };
        let wraps: Vec<_> = self.scenarios.iter().map(|scenario| Wrap::of(&scenario.world)).collect();
        read.map(move |((worlds, answers), individuals)| {
            let mut individuals = individuals.into_iter();
            let observations = wanted.iter().zip(answers).map(|(&(world, species), answer)| {
                let WorldMetrics { metrics, evidence } = &worlds[world];
                let figures = RunFigures {
                    step: evidence.step,
                    metrics: metrics[species],
                    nearest_distance: answer.nearest_distance as f32,
                    ..counted(&evidence.counters)
                };
                let individuals = individuals.next().unwrap_or_default();
                Observation { run: Some(figures), individuals, wrap: wraps[world], flocks: answer.flocks }
            });
            (observations.collect(), worlds.into_iter().map(|world| world.evidence).collect())
        })
    }
}

/// The figures that a world's counters hold.
pub(in crate::simulation) fn counted(counters: &Counters) -> RunFigures {
    let [worms_eaten, catches] = [counters.worms_eaten, counters.catches].map(from_words);
    RunFigures { worms_eaten, catches, most_sampled: counters.most_sampled, ..RunFigures::default() }
}
