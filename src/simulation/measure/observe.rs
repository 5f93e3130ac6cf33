//! Asks the GPU for all that the list of measures reads.

use super::{Depth, Evidence, metrics::WorldMetrics, read_measures};
use crate::{
    GpuError, Readback, Simulation,
    measures::{Gauge, Metrics, Observation, RunFigures},
    simulation::{
        census::{Censuses, Linking, Questions, Reports},
        shared::{Counters, from_words},
    },
    state::{Individual, Wrap},
};

/// An observation for each species that was wanted, and the evidence of each world.
pub(crate) type Observed = (Vec<Observation>, Vec<Evidence>);

/// What has come back for an [`Observed`].
pub(crate) struct Sighting {
    /// With the wrap of its world.
    wanted: Vec<((usize, usize), Wrap)>,
    worlds: Vec<WorldMetrics>,
    reports: Reports,
    individuals: Vec<Vec<Individual>>,
}

impl Sighting {
    /// It reads more from the GPU only for a crowd that the census has given up on.
    pub async fn observed(self) -> Result<Observed, GpuError> {
        let (answers, mut individuals) = (self.reports.answers().await?, self.individuals.into_iter());
        let observations = self.wanted.into_iter().zip(answers).map(|(((world, species), wrap), answer)| {
            let WorldMetrics { metrics, evidence } = &self.worlds[world];
            let figures = RunFigures {
                step: evidence.step,
                metrics: metrics[species],
                nearest_distance: answer.nearest_distance as f32,
                ..counted(&evidence.counters)
            };
            let individuals = individuals.next().unwrap_or_default();
            Observation { run: Some(figures), individuals, wrap, flocks: answer.flocks }
        });
        Ok((observations.collect(), self.worlds.into_iter().map(|world| world.evidence).collect()))
    }
}

impl Simulation {
    /// Those of the first world, as [`Self::observe`] takes them.
    pub(crate) fn every_species(&self) -> Vec<(usize, usize)> {
        (0..self.scenario().species.len()).map(|species| (0, species)).collect()
    }

    /// For each world, the metrics of its species and what its counters hold.
    pub(crate) fn read_worlds(&self) -> Readback<Vec<(Vec<Metrics>, RunFigures)>> {
        let parts = |WorldMetrics { metrics, evidence }| {
            (metrics, RunFigures { step: evidence.step, ..counted(&evidence.counters) })
        };
        read_measures(self, Depth::All).map(move |worlds| worlds.into_iter().map(parts).collect())
    }

    /// Asks for what `gauge` needs to know of each world and species in `wanted`.
    pub(crate) fn observe(
        &self,
        censuses: &mut Censuses,
        gauge: &Gauge,
        wanted: Vec<(usize, usize)>,
    ) -> Readback<Sighting> {
        let questions = Questions { spacing: true, flocks: gauge.link_distance.map(Linking::Exact) };
        let summed = read_measures(self, Depth::All).and(censuses.ask(self, questions, wanted.clone()));
        let buffers = [self.population.rows(), &self.buffers().positions, &self.buffers().velocities];
        let read = match gauge.needs_individuals() {
            true => summed
                .and(self.population.query_individuals(buffers, self.population.headcounts(), &wanted).ask(&self.gpu)),
            false => summed.map(|summed| (summed, Vec::new())),
        };
        let wanted = wanted.into_iter().map(|own| (own, Wrap::of(&self.scenarios[own.0].world))).collect();
        read.map(|((worlds, reports), individuals)| Sighting { wanted, worlds, reports, individuals })
    }
}

/// The figures that a world's counters hold.
pub(in crate::simulation) fn counted(counters: &Counters) -> RunFigures {
    let [worms_eaten, catches] = [counters.worms_eaten, counters.catches].map(from_words);
    RunFigures { worms_eaten, catches, most_sampled: counters.most_sampled, ..RunFigures::default() }
}
