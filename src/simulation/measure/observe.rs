//! Asks the GPU for all that the list of measures reads.

use glam::DVec3;

use super::{Depth, Evidence, Spacing, metrics::WorldMetrics, read_measures};
use crate::{
    Error, FlockBuffers, Readback, Simulation,
    gpu::Query,
    measures::{Flocks, Gauge, LinkDistance, Observation, RunFigures},
    simulation::shared::{Counters, from_words},
    state::{Individual, Wrap},
};

/// An observation for each species that was wanted, and the evidence of each world.
pub(crate) type Observed = (Vec<Observation>, Vec<Evidence>);

impl Simulation {
    /// Asks for each species' flocks, in the scenario's order. They are found on the thread that takes the answer.
    pub fn read_flocks(&self, link_distance: LinkDistance) -> Readback<Vec<Flocks>> {
        let wrap = Wrap::of(&self.scenario().world);
        let flocks = move |all: Vec<_>| Flocks::among(&all, wrap, link_distance);
        self.read(self.query_individuals(&self.every_species()))
            .map(move |(all, _)| all.into_iter().map(flocks).collect())
    }

    /// Those of the first world, as [`Self::observe`] takes them.
    pub(crate) fn every_species(&self) -> Vec<(usize, usize)> {
        (0..self.scenario().species.len()).map(|species| (0, species)).collect()
    }

    /// Asks for what `gauge` needs to know of each world and species in `wanted`.
    pub(crate) fn observe(
        &self,
        spacing: &mut Spacing,
        gauge: &Gauge,
        wanted: Vec<(usize, usize)>,
    ) -> Result<Readback<Observed>, Error> {
        let summed = read_measures(self, Depth::All).and(spacing.ask(self)?);
        let read = match gauge.needs_individuals() {
            true => summed.and(self.query_individuals(&wanted).ask(&self.gpu)),
            false => summed.map(|summed| (summed, Vec::new())),
        };
        let (gauge, wraps): (_, Vec<_>) =
            (gauge.clone(), self.scenarios.iter().map(|scenario| Wrap::of(&scenario.world)).collect());
        Ok(read.map(move |((worlds, spacings), individuals)| {
            let mut individuals = individuals.into_iter();
            let observe = |&(world, species): &(usize, usize)| {
                let (WorldMetrics { metrics, evidence }, (distances, sampled)) = (&worlds[world], &spacings[world]);
                let figures = RunFigures {
                    step: evidence.step,
                    metrics: metrics[species],
                    nearest_distance: distances[species],
                    most_sampled: [evidence.counters.most_sampled, *sampled],
                    ..counted(&evidence.counters)
                };
                gauge.observe(Some(figures), individuals.next().unwrap_or_default(), wraps[world])
            };
            let observations = wanted.iter().map(observe).collect();
            (observations, worlds.into_iter().map(|world| world.evidence).collect())
        }))
    }

    fn query_individuals(&self, wanted: &[(usize, usize)]) -> Query<Vec<Vec<Individual>>> {
        let (segments, per_world): (Vec<_>, _) = (self.slots().collect(), self.scenario().species.len());
        let part = |&(world, species): &(usize, usize)| (world, segments[world * per_world + species].clone());
        let (parts, dimensions): (Vec<_>, _) = (wanted.iter().map(part).collect(), self.scenario().dimensions());
        let FlockBuffers { positions, velocities, .. } = self.buffers();
        self.population.query_vectors([positions, velocities], &parts).map(move |parts| {
            let vector = |own: &[f32]| DVec3::new(own[0].into(), own[1].into(), own.get(2).map_or(0.0, |&z| z.into()));
            let individual = |(position, velocity): (&[f32], &[f32])| Individual {
                position: vector(position),
                velocity: Some(vector(velocity)),
            };
            let individuals = |[positions, velocities]: [Vec<f32>; 2]| {
                positions.chunks(dimensions).zip(velocities.chunks(dimensions)).map(individual).collect()
            };
            parts.into_iter().map(individuals).collect()
        })
    }
}

/// The figures that a world's counters hold.
pub(in crate::simulation) fn counted(counters: &Counters) -> RunFigures {
    let [worms_eaten, catches] = [counters.worms_eaten, counters.catches].map(from_words);
    RunFigures { worms_eaten, catches, ..RunFigures::default() }
}
