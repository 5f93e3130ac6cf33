//! What can be asked of the GPU. Each answer shows the flock as it is after the steps submitted so far.

use super::{
    Metrics, Simulation, Status,
    measure::{Depth, Evidence, read_measures},
    shared::{Counters, from_words},
};
use crate::{Readback, State, Warning, gpu::Query};

impl Simulation {
    /// Asks for the whole state as it is after the steps submitted so far.
    pub fn read_state(&self) -> Readback<State> {
        let (step, state) =
            (self.step, self.stages.iter().fold(self.population.query(), |state, stage| stage.save(state)));
        self.read(state).map(move |(state, counters)| State {
            step: counters[0].rationing.steps_taken(step),
            worms_eaten: from_words(counters[0].worms_eaten),
            catches: from_words(counters[0].catches),
            ..state
        })
    }

    /// With each world's counters.
    pub(super) fn read<T: 'static>(&self, query: Query<T>) -> Readback<(T, Vec<Counters>)> {
        self.counters.ask_with(&self.gpu, self.gpu.encoder("Simulation::read"), query)
    }

    pub(super) fn read_counters(&self) -> Readback<Vec<Counters>> {
        self.counters.ask(&self.gpu, self.gpu.encoder("Simulation::read_counters"))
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
        self.read(self.population.query_vectors(buffer)).map(|(all, _)| all)
    }

    /// Asks for the values of the field with this place in the scenario, along x first. There are none if it lacks that.
    pub fn read_field(&self, index: usize) -> Readback<Vec<f32>> {
        self.read(self.stages.fields.query(index)).map(|(values, _)| values)
    }

    /// Asks how many members each species has.
    pub fn read_counts(&self) -> Readback<Vec<u32>> {
        let lengths =
            |slots: &[std::ops::Range<u32>], _: &[&[u8]]| slots.iter().map(|slots| slots.len() as u32).collect();
        self.read(self.population.query_living(self.population.headcounts(), Vec::new(), lengths))
            .map(|(counts, _)| counts)
    }

    /// Asks for the counters as they are after the steps submitted so far.
    pub fn read_status(&self) -> Readback<Status> {
        let step = self.step;
        let inspected = self.inspected.map(|id| (id, self.population.store.planes.attributes.clone()));
        self.read_counters().map(move |counters| Status::new(&counters[0], step, inspected))
    }

    /// Asks for each species' metrics, in the scenario's order, as they are after the steps submitted so far.
    /// It reads each boid three times and changes nothing.
    pub fn read_metrics(&self) -> Readback<Vec<Metrics>> {
        read_measures(self, Depth::All).map(|mut worlds| worlds.swap_remove(0).metrics)
    }

    /// Asks for the warnings about the scenario, its start and the steps submitted so far. A sound run has none. It
    /// costs less than [`Simulation::read_metrics`].
    pub fn read_warnings(&self) -> Readback<Vec<Warning>> {
        let (scenario, baseline) = (self.scenario().clone(), self.baselines[0].clone());
        self.read_evidence(move |evidence| evidence.warnings(&scenario, &baseline))
    }

    pub(crate) fn read_evidence<T: 'static>(&self, then: impl FnOnce(Evidence) -> T + Send + 'static) -> Readback<T> {
        read_measures(self, Depth::Speed).map(|mut worlds| then(worlds.swap_remove(0).evidence))
    }

    /// The warnings that `evidence` gives under the present scenario.
    pub(crate) fn judge(&self, evidence: &Evidence) -> Vec<Warning> {
        evidence.warnings(self.scenario(), &self.baselines[0])
    }

    /// Keeps events from now on, for [`Self::take_events`].
    pub fn record_events(&mut self) {
        self.events.start(self.step, self.worm_numbers().1);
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
    pub(crate) fn ask_events(&mut self) -> Option<super::AskedEvents> {
        self.events.ask(&self.gpu, &self.counters, &self.scenarios[0], self.step, self.stages.worms.numbers().1)
    }
}

#[test]
fn nothing_is_read_of_a_flock_whose_loops_were_cut_short() {
    use crate::{Error, Gpu, GpuError, Scenario};
    let scenario = Scenario::preset("vicsek").unwrap().scaled_to(20);
    let mut flock = Simulation::new(&Gpu::new().unwrap(), &scenario).unwrap();
    let word = std::mem::offset_of!(Counters, loop_was_cut) / size_of::<u32>();
    flock.gpu.write(flock.counters.report().0, word as u64, &[1_u32]);
    let reads = [
        flock.read_state().map(drop),
        flock.read_positions().map(drop),
        flock.read_status().map(drop),
        flock.read_metrics().map(drop),
        flock.read_warnings().map(drop),
    ];
    reads.into_iter().for_each(|read| assert_eq!(read.wait(), Err(GpuError::LoopCutShort)));
    let cut = Err(Error::Gpu(GpuError::LoopCutShort));
    assert_eq!((0..200).try_for_each(|_| flock.step().and_then(|()| Ok(flock.gpu.wait()?))), cut);
    assert_eq!(flock.step(), cut);
    assert_eq!(flock.encode_step(&mut flock.gpu.encoder("test")), cut);
    assert_eq!(flock.run(1), cut);
}
