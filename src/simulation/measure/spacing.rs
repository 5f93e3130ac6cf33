//! The mean distance from a boid to the nearest other member of its species, however far away that is.
//!
//! The engine already finds the nearest boid, exactly and across the wrap. So this copies the positions into a second
//! flock, at rest, whose only rule is cohesion of weight 1 with the nearest. After one step each velocity is the
//! offset to that boid, and the mean speed is the answer.

use glam::Vec3;

use super::{Depth, read_measures};
use crate::{
    Error, Readback, Simulation,
    scenario::{Cohesion, CohesionMode, Edges, Scenario, Species, Vision},
    state::{Boid, State},
};

/// For each world: each species' distance, and the most boids that have sampled a clump in one measurement.
type Distances = Vec<(Vec<f32>, u32)>;

/// Measures the mean distance from a boid to the nearest other member of its species.
#[derive(Debug)]
pub struct Spacing {
    probe: Simulation,
}

impl Spacing {
    /// Allocates a second flock, which doubles GPU memory use. Valid while `simulation` keeps its world and counts.
    ///
    /// # Errors
    /// If the GPU failed.
    pub fn new(simulation: &Simulation) -> Result<Self, Error> {
        let scenarios = simulation.scenarios.iter().map(probe_of).collect::<Result<Vec<_>, _>>()?;
        let at_rest = |scenario: &Scenario| {
            let species = scenario.species.values().enumerate();
            let species_by_slot =
                species.flat_map(|(index, species)| std::iter::repeat_n(index, species.count as usize));
            let boids = species_by_slot.zip(0..).map(|(species, id)| Boid::new(id, species, Vec3::ZERO, Vec3::ZERO));
            State::from_boids(boids.collect())
        };
        let states: Vec<_> = scenarios.iter().map(at_rest).collect();
        let states: Vec<_> = states.iter().collect();
        Ok(Self { probe: Simulation::build(&simulation.gpu, scenarios, &states, simulation.build)? })
    }

    pub(crate) fn shaders(scenario: &Scenario, kernels: crate::gpu::Kernels) -> Result<Vec<crate::gpu::Shader>, Error> {
        Ok(Simulation::shaders(&probe_of(scenario)?, kernels).collect())
    }

    /// Waits for the distance of each species, which is NaN for one with fewer than two members.
    ///
    /// # Errors
    /// If the simulation's world or counts have changed, or the GPU failed.
    pub fn measure(&mut self, simulation: &Simulation) -> Result<Vec<f32>, Error> {
        Ok(self.ask(simulation)?.wait()?.swap_remove(0).0)
    }

    /// Asks for the distances in each world.
    pub(super) fn ask(&mut self, simulation: &Simulation) -> Result<Readback<Distances>, Error> {
        let [own, other] = [&self.probe, simulation].map(|flock| &flock.scenario().world);
        if !simulation.slots().eq(self.probe.slots())
            || own.size != other.size
            || own.axes_with(Edges::Wrap) != other.axes_with(Edges::Wrap)
        {
            return Err(Error::State(
                "the world or the counts have changed since the spacing was first measured".to_owned(),
            ));
        }
        let (from, to) = (simulation.buffers(), self.probe.buffers());
        let mut encoder = simulation.gpu.encoder("Spacing::measure");
        encoder.copy_buffer_to_buffer(&from.positions, 0, &to.positions, 0, None);
        encoder.clear_buffer(&to.velocities, 0, None);
        // Sampling depends on the ids and the step. Copy both, so the result is independent of earlier calls.
        encoder.copy_buffer_to_buffer(&from.ids, 0, &to.ids, 0, None);
        self.probe.step = simulation.step;
        simulation.gpu.queue().submit([encoder.finish()]);
        self.probe.step()?;
        Ok(read_measures(&self.probe, Depth::Speed).map(|worlds| {
            let distances = |world: &super::metrics::WorldMetrics| {
                let distances = world.metrics.iter().map(|own| if own.count > 1 { own.mean_speed } else { f32::NAN });
                (distances.collect(), world.evidence.counters.most_sampled)
            };
            worlds.iter().map(distances).collect()
        }))
    }
}

pub(in crate::simulation) fn probe_of(scenario: &Scenario) -> Result<Scenario, Error> {
    // Only deserialising knows each setting's default.
    let mut probe = Scenario::from_toml("world.size = [1, 1]\nspecies.any.count = 0", "the probe")?;
    let seeker = Species {
        vision: Some(Vision { radius: None, nearest: 1, angle: 360.0, include_self: false }),
        cohesion: Some(Cohesion { weight: 1.0, mode: CohesionMode::Mean }),
        ..probe.species[0].clone()
    };
    let copy = |(index, own): (usize, &Species)| (format!("s{index}"), Species { count: own.count, ..seeker.clone() });
    probe.species = scenario.species.values().enumerate().map(copy).collect();
    probe.neighbour_budget = scenario.neighbour_budget;
    probe.world.size = scenario.world.size.clone();
    let edges = |axis| if scenario.world.edges_along(axis) == Edges::Wrap { Edges::Wrap } else { Edges::Open };
    probe.world.edges = (0..scenario.dimensions()).map(edges).collect();
    Ok(probe)
}
