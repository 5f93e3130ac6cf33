//! What can be asked of the GPU. Each answer shows the flock as it is after the steps submitted so far.

use super::{
    Metrics, Simulation, Status,
    measure::{Depth, Evidence, read_measures},
    words::from_words,
};
use crate::{Readback, State, Warning};

impl Simulation {
    /// Asks for the whole state as it is after the steps submitted so far.
    pub fn read_state(&self) -> Readback<State> {
        let (step, flock) = (self.step, self.worms.query(self.population.query()));
        let state =
            flock.and(self.attributes.query()).and(self.counters.query()).map(move |((flock, by_id), counters)| {
                State {
                    step,
                    attributes: (by_id.into_iter())
                        .map(|(name, by_id)| (name, flock.boids.iter().map(|boid| by_id[boid.id as usize]).collect()))
                        .collect(),
                    worms_eaten: from_words(counters.worms_eaten),
                    catches: from_words(counters.catches),
                    ..flock
                }
            });
        state.ask(&self.gpu)
    }

    /// Asks for the positions alone, in id order, with a number for each dimension. It costs far less than the state.
    pub fn read_positions(&self) -> Readback<Vec<f32>> {
        self.read_vectors(&self.buffers().positions)
    }

    /// As [`Simulation::read_positions`].
    pub fn read_velocities(&self) -> Readback<Vec<f32>> {
        self.read_vectors(&self.buffers().velocities)
    }

    fn read_vectors(&self, buffer: &wgpu::Buffer) -> Readback<Vec<f32>> {
        let all = self.population.query_vectors([buffer], &[(0, 0..self.scenario().total_count() as u32)]);
        all.map(|mut parts| std::mem::take(&mut parts[0][0])).ask(&self.gpu)
    }

    /// Asks for the counters as they are after the steps submitted so far.
    pub fn read_status(&self) -> Readback<Status> {
        let (step, inspected, mut encoder) = (self.step, self.inspected, self.gpu.encoder("Simulation::read_status"));
        if let Some(id) = inspected {
            self.population.copy_from_record(&mut encoder, id, "fed", self.counters.reported_fed());
            self.attributes.copy_values(&mut encoder, id, self.counters.reported_attributes());
        }
        let inspected = inspected.map(|id| (id, self.attributes.names.clone()));
        self.counters.query().map(move |counters| Status::new(&counters, step, inspected)).ask_after(&self.gpu, encoder)
    }

    /// Asks for each species' metrics, in the scenario's order, as they are after the steps submitted so far.
    /// It reads each boid three times and changes nothing.
    pub fn read_metrics(&self) -> Readback<Vec<Metrics>> {
        read_measures(self, Depth::All, |mut worlds| worlds.swap_remove(0).metrics)
    }

    /// Asks for the warnings about the scenario, its start and the steps submitted so far. A sound run has none. It
    /// costs less than [`Simulation::read_metrics`].
    pub fn read_warnings(&self) -> Readback<Vec<Warning>> {
        let (scenario, baseline) = (self.scenario().clone(), self.baselines[0].clone());
        self.read_evidence(move |evidence| evidence.warnings(&scenario, &baseline))
    }

    pub(crate) fn read_evidence<T: 'static>(&self, then: impl FnOnce(Evidence) -> T + Send + 'static) -> Readback<T> {
        read_measures(self, Depth::Speed, |mut worlds| then(worlds.swap_remove(0).evidence))
    }

    /// The warnings that `evidence` gives under the present scenario.
    pub(crate) fn judge(&self, evidence: &Evidence) -> Vec<Warning> {
        evidence.warnings(self.scenario(), &self.baselines[0])
    }

    /// Keeps events from now on, for [`Self::take_events`].
    #[cfg(not(target_arch = "wasm32"))]
    pub fn record_events(&mut self) {
        self.events.start(self.step, self.worms.numbers().1);
    }

    /// Waits for the events since the last call. They are in order of time, and the same in every run.
    ///
    /// # Errors
    /// If more happened since the last call than the adapter holds, or the GPU failed.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn take_events(&mut self) -> Result<Vec<crate::state::Event>, super::Error> {
        self.ask_events().map_or(Ok(Vec::new()), super::AskedEvents::wait)
    }

    /// As [`Self::take_events`], without waiting. `None` unless events are kept.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn ask_events(&mut self) -> Option<super::AskedEvents> {
        self.events.ask(&self.gpu, &self.counters, self.step, self.worms.numbers().1)
    }
}
