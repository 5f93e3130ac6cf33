//! Records and submits steps.

use super::{
    Error, Simulation,
    pass::WormCounts,
    pointer::pointer_step,
    program::record,
    submits::Submits,
    words::{NONE, words},
    world::Step,
};
use crate::state::{Purpose, Random};

/// A submit holds up to this many steps, and up to about this many boids times steps.
const BATCH_STEPS: u64 = 64;
const BATCH_BOID_STEPS: u64 = 1 << 20;

impl Simulation {
    /// Records one step into an encoder of your own. Any number may be recorded before a submit, but submit
    /// them before you call a method that reads or changes the simulation.
    ///
    /// Only [`Simulation::step`] can split a step that might keep the GPU busy for seconds, such as one with
    /// millions of boids in one crowd.
    ///
    /// # Errors
    /// If the worms outgrow the adapter or the device has failed. Then nothing is recorded.
    pub fn encode_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let worms = self.begin_step(encoder)?;
        record(encoder, &self.program.passes, worms, None);
        Ok(())
    }

    /// Submits one step, and returns without waiting for it.
    ///
    /// # Errors
    /// As [`Simulation::encode_step`].
    pub fn step(&mut self) -> Result<(), Error> {
        self.submit_steps(1)
    }

    /// Takes some steps, and waits for them.
    ///
    /// # Errors
    /// As [`Simulation::encode_step`], and if the driver cut the work short.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn run(&mut self, steps: u64) -> Result<(), Error> {
        super::admission::check_worms_fit(&self.gpu, &self.scenario, steps)?;
        // One batch is recorded while the one before it runs.
        let (mut left, mut running) = (steps, None);
        while left > 0 {
            let batch = left.min(self.batch_size());
            self.submit_steps(batch)?;
            left -= batch;
            let earlier = running.replace(self.gpu.queue().submit([]));
            if earlier.is_some() {
                self.gpu.wait_for(earlier)?;
            }
        }
        self.read_status().wait()?.check()
    }

    /// How many steps suit one submit.
    pub(crate) fn batch_size(&self) -> u64 {
        (BATCH_BOID_STEPS / self.scenario.total_count().max(1)).clamp(1, BATCH_STEPS)
    }

    pub(crate) fn submit_steps(&mut self, steps: u64) -> Result<(), Error> {
        let mut submits = Submits::new(&self.gpu);
        let recorded = (0..steps).try_for_each(|_| {
            let worms = self.begin_step(&mut submits.encoder)?;
            submits.record(&self.program.passes, worms, None);
            Ok(())
        });
        submits.submit();
        recorded
    }

    /// Advances the CPU's state by a step, and records that step's uploads.
    pub(super) fn begin_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<WormCounts, Error> {
        self.gpu.check()?;
        self.make_room(encoder)?;
        let mut step = Step {
            number: words(self.step),
            random_key: words(Random::new(self.scenario.seed.bits(), Purpose::Step, self.step).bits()),
            inspected: self.inspected.unwrap_or(NONE),
            log_capacity: self.events.capacity() as u32,
            ..pointer_step(self.push, &self.scenario)
        };
        let new_worms = self.worms.begin_step(&self.gpu, encoder, &self.scenario, self.step, &mut step)?;
        self.events.begin_step(&self.scenario, &new_worms);
        self.counters.begin_step(encoder, self.inspected.is_some());
        self.world.begin_step(&self.gpu, encoder, step)?;
        self.step += 1;
        Ok(WormCounts { new: new_worms.len() as u32, all: step.worm_end.wrapping_sub(step.first_hiding) })
    }

    /// Grows the ring of worms and the event log to hold whatever the next step may bring.
    fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let due = self.worms.due(&self.scenario, self.step);
        let has_new_ring = self.worms.make_room(&self.gpu, encoder, due)?;
        let has_new_log = self.events.make_room(&self.gpu, encoder, &self.scenario, due);
        if has_new_ring || has_new_log {
            self.collect_bindings();
            self.program.rebind(&self.gpu, &self.bindings)?;
        }
        Ok(())
    }
}
