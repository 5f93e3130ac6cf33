//! Some runs of an experiment that are stepped together. Nothing here waits for the GPU.

use std::collections::VecDeque;

use web_time::Instant;

use crate::{
    Error, Gpu, GpuError, Metrics, Readback, Scenario, Simulation, State,
    gpu::Bindings,
    measures::RunFigures,
    simulation::Ensemble,
    studio::{
        compiler::{Compilation, compile},
        player::pacer::Pacer,
    },
};

/// How many samples each run gets, over the second half of its steps.
const SAMPLES: u64 = 20;

/// For each run, the metrics of its species and its counts, at one step.
type Worlds = Vec<(Vec<Metrics>, RunFigures)>;

type Starts = Vec<(Scenario, State)>;

pub(super) struct Batch {
    /// Their numbers in the experiment.
    runs: Vec<usize>,
    steps: u64,
    /// Until its shaders are there.
    preparation: Option<(Ensemble, Starts, Compilation)>,
    simulation: Option<Simulation>,
    /// The steps at which samples are still to be asked for.
    due: VecDeque<u64>,
    asked: VecDeque<Readback<Worlds>>,
    pacer: Pacer,
}

impl Batch {
    /// With the first of `starts`, and all others that can be stepped with it. `numbers` has the number of each.
    pub fn new(gpu: &Gpu, starts: Starts, numbers: &[usize], steps: u64) -> Result<Option<Self>, Error> {
        let Some(ensemble) = Ensemble::group(gpu, &starts, steps)?.into_iter().next() else { return Ok(None) };
        let compilation = compile(gpu, gpu.uncompiled(ensemble.shaders(gpu)));
        let mut due: Vec<_> = (1..=SAMPLES).map(|sample| (steps * (SAMPLES + sample)).div_ceil(2 * SAMPLES)).collect();
        due.dedup();
        Ok(Some(Self {
            runs: ensemble.runs.iter().map(|&place| numbers[place]).collect(),
            steps,
            preparation: Some((ensemble, starts, compilation)),
            simulation: None,
            due: due.into(),
            asked: VecDeque::new(),
            pacer: Pacer::default(),
        }))
    }

    pub fn runs(&self) -> &[usize] {
        &self.runs
    }

    pub fn progress(&self) -> f32 {
        self.simulation.as_ref().map_or(0.0, |simulation| simulation.step_count() as f32 / self.steps as f32)
    }

    pub fn is_done(&self) -> bool {
        self.due.is_empty() && self.asked.is_empty()
    }

    /// Takes a frame's steps, and gives the samples that have arrived.
    pub fn advance(&mut self, gpu: &Gpu) -> Result<Vec<Worlds>, Error> {
        if let Some((ensemble, starts, compilation)) = &mut self.preparation {
            let Some(outcome) = compilation.try_recv().map_err(GpuError::device)? else { return Ok(Vec::new()) };
            outcome?;
            (self.simulation, self.preparation) = (Some(ensemble.start(gpu, starts)?), None);
        }
        self.take_steps(gpu)?;
        let mut arrived = Vec::new();
        while let Some(worlds) = self.asked.front_mut().map(Readback::poll).transpose()?.flatten() {
            self.asked.pop_front();
            arrived.push(worlds);
        }
        Ok(arrived)
    }

    fn take_steps(&mut self, gpu: &Gpu) -> Result<(), Error> {
        let (Some(simulation), mut allowance) = (&mut self.simulation, self.pacer.allowance()) else { return Ok(()) };
        while let Some(&due) = self.due.front() {
            let (steps, started) = (allowance.min(due - simulation.step_count()), Instant::now());
            if steps > 0 {
                self.pacer.steps.time(gpu, steps, || (0..steps).try_for_each(|_| simulation.step()))?;
                self.pacer.note_encoding(steps, started.elapsed());
                allowance -= steps;
            }
            // In a browser, a step that had no room for its births may have to be taken again.
            #[cfg(target_arch = "wasm32")]
            if !simulation.catch_up()? {
                break;
            }
            if simulation.step_count() < due {
                break;
            }
            self.asked.push_back(simulation.read_worlds());
            self.due.pop_front();
        }
        Ok(())
    }
}

/// A browser would hold its buffers until it collects garbage.
impl Drop for Batch {
    fn drop(&mut self) {
        if let Some(simulation) = &self.simulation {
            // Queued writes must be under way before their buffers go.
            simulation.gpu().queue().submit([]);
            simulation.bindings().clone().destroy_all_but(&Bindings::default());
        }
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, output: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        output.debug_struct("Batch").field("runs", &self.runs).finish_non_exhaustive()
    }
}
