//! Brings a flock's positions and velocities to the CPU, where its flocks are found.

use glam::DVec3;

use crate::{
    FlockBuffers, Readback, Simulation,
    gpu::Query,
    measures::{Flocks, Link, Space},
    state::Individual,
};

impl Simulation {
    /// Asks for each species' flocks, in the scenario's order. They are found on the thread that takes the answer.
    pub fn read_flocks(&self, link: Link) -> Readback<Vec<Flocks>> {
        self.query_flocks(link, (0..self.scenario().species.len()).map(|species| (0, species))).ask(&self.gpu)
    }

    /// For each of some worlds and species.
    pub(super) fn query_flocks(&self, link: Link, wanted: impl Iterator<Item = (usize, usize)>) -> Query<Vec<Flocks>> {
        let (segments, per_world): (Vec<_>, _) = (self.slots().collect(), self.scenario().species.len());
        let part = |(world, species): (usize, usize)| {
            ((world, segments[world * per_world + species].clone()), Space::of(&self.scenarios[world].world))
        };
        let ((parts, spaces), dimensions): ((Vec<_>, Vec<_>), _) =
            (wanted.map(part).unzip(), self.scenario().dimensions());
        let FlockBuffers { positions, velocities, .. } = self.buffers();
        self.population.query_vectors([positions, velocities], &parts).map(move |parts| {
            let vector = |own: &[f32]| DVec3::new(own[0].into(), own[1].into(), own.get(2).map_or(0.0, |&z| z.into()));
            let individual = |(position, velocity): (&[f32], &[f32])| Individual {
                position: vector(position),
                velocity: Some(vector(velocity)),
            };
            let flocks = |([positions, velocities], space): ([Vec<f32>; 2], _)| {
                let all: Vec<_> =
                    positions.chunks(dimensions).zip(velocities.chunks(dimensions)).map(individual).collect();
                Flocks::among(&all, space, link)
            };
            parts.into_iter().zip(spaces).map(flocks).collect()
        })
    }
}
