//! Records and submits steps.

use std::mem::offset_of;

use super::{
    Error, Simulation,
    counters::{Counters, Report},
    pass::WormCounts,
    pointer::pointer_step,
    program::record,
    submits::Submits,
    words::{NONE, words},
    world::Step,
};
use crate::{
    Gpu,
    scenario::Scenario,
    state::{Purpose, Random},
};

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
        self.submit_steps(1, |gpu, encoder| _ = gpu.queue().submit([encoder.finish()]))
    }

    /// Takes some steps, and waits for them.
    ///
    /// # Errors
    /// As [`Simulation::encode_step`], and if the driver cut the work short.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn run(&mut self, steps: u64) -> Result<(), Error> {
        super::admission::check_worms_fit(&self.gpu, self.scenario(), steps)?;
        super::Stepper::default().queue(self, steps)?;
        self.read_soundness().wait()?
    }

    /// How many worlds it steps at once.
    #[cfg(feature = "cli")]
    pub(crate) fn worlds(&self) -> u64 {
        self.scenarios.len() as u64
    }

    /// How many steps suit one submit.
    pub(crate) fn batch_size(&self) -> u64 {
        (BATCH_BOID_STEPS / self.scenarios.iter().map(Scenario::total_count).sum::<u64>().max(1)).clamp(1, BATCH_STEPS)
    }

    /// `submit_last` gets the last encoder, so that a read-back needs no submit of its own.
    pub(super) fn submit_steps<T>(
        &mut self,
        steps: u64,
        submit_last: impl FnOnce(&Gpu, wgpu::CommandEncoder) -> T,
    ) -> Result<T, Error> {
        let mut submits = Submits::new(&self.gpu);
        let recorded = (0..steps).try_for_each(|_| {
            let worms = self.begin_step(&mut submits.encoder)?;
            submits.record(&self.program.passes, worms, None);
            Ok(())
        });
        let answer = submit_last(&self.gpu, submits.encoder);
        recorded.map(|()| answer)
    }

    /// Advances the CPU's state by a step, and records that step's uploads.
    pub(super) fn begin_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<WormCounts, Error> {
        self.gpu.check()?;
        self.make_room(encoder)?;
        self.play_timeline(encoder)?;
        let present = self.playhead.as_ref().map_or(&self.scenarios, |playhead| &playhead.present);
        let (mut steps, mut worms) = (Vec::new(), WormCounts::default());
        for (world, scenario) in present.iter().enumerate() {
            let mut step = Step {
                number: words(self.step),
                random_key: words(Random::new(scenario.seed.bits(), Purpose::Step, self.step).bits()),
                inspected: self.inspected.unwrap_or(NONE),
                log_capacity: self.events.capacity() as u32,
                time: scenario.time_at(self.step) as f32,
                ..pointer_step(self.push, scenario)
            };
            let new_worms = self.worms.begin_step(&self.gpu, encoder, (world, scenario), self.step, &mut step)?;
            self.events.begin_step(scenario, &new_worms);
            worms.new = worms.new.max(new_worms.len() as u32);
            worms.all = worms.all.max(step.worm_end.wrapping_sub(step.first_hiding));
            steps.push((step, scenario.dt as f32));
        }
        if self.inspected.is_some() {
            self.counters.clear::<Report>(encoder, offset_of!(Counters, report));
        }
        self.world.begin_step(&self.gpu, encoder, &steps)?;
        self.step += 1;
        Ok(worms)
    }

    /// Grows the ring of worms and the event log to hold whatever the next step may bring.
    fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let due = self.worms.due(&self.scenarios, self.step);
        let has_new_ring = self.worms.make_room(&self.gpu, encoder, due)?;
        let has_new_log = self.events.make_room(&self.gpu, encoder, &self.scenarios[0], due);
        if has_new_ring || has_new_log {
            self.collect_bindings();
            self.program.rebind(&self.gpu, &self.bindings)?;
        }
        Ok(())
    }
}
