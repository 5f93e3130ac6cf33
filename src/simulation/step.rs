//! Records and submits steps.

use std::mem::offset_of;

use super::{
    Error, Simulation,
    admission::max_worms,
    largest_buffer,
    records::{self, Counters, NONE, Report, Step, words},
    require_at_most,
    submits::{Submits, record},
};
use crate::state::{Purpose, Random};

/// A submit holds up to this many steps, and up to about this many boids times steps.
const BATCH_STEPS: u64 = 64;
const BATCH_BOID_STEPS: u64 = 1 << 20;

impl Simulation {
    /// Records one step into an encoder of your own. Any number may be recorded before a submit, but submit
    /// them before you call a method that reads or changes the simulation.
    ///
    /// Only [`Simulation::step`] can split a step that might keep the GPU busy for seconds, as millions in one crowd do.
    ///
    /// # Errors
    /// If the worms outgrow the adapter or the device has failed. Then nothing is recorded.
    pub fn encode_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let step = self.begin_step(encoder)?;
        record(encoder, &self.plan.passes, &step, None);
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
        super::check_worms_fit(&self.gpu, &self.scenario, steps)?;
        // One batch is recorded while the one before it runs.
        let (mut left, mut running) = (steps, None);
        while left > 0 {
            let batch = left.min(self.batch_size());
            self.submit_steps(batch)?;
            left -= batch;
            let earlier = running.replace(self.gpu.queue().submit([]));
            if earlier.is_some() {
                let wait = wgpu::PollType::Wait { submission_index: earlier, timeout: None };
                self.gpu.device().poll(wait).map_err(crate::gpu::GpuError::device)?;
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
            let step = self.begin_step(&mut submits.encoder)?;
            submits.record(&self.plan.passes, &step, None);
            Ok(())
        });
        submits.submit();
        recorded
    }

    /// Moves the CPU's side on by a step, and records the copies that tell the GPU. They are copies
    /// because writes to the queue would all land before the first step of a submit.
    pub(super) fn begin_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<Step, Error> {
        self.gpu.check()?;
        self.make_room(encoder)?;
        let first_hiding = self.worms.first;
        self.worms.hide(&self.scenario, self.step);
        let first_new = self.worms.first.wrapping_add(self.worms.len);
        let new_worms = self.worms.pop_up(&self.scenario, self.step);
        let step = Step {
            number: words(self.step),
            random_key: words(Random::new(self.scenario.seed.bits(), Purpose::Step, self.step).bits()),
            first_hiding,
            first_live: self.worms.first,
            first_new,
            worm_end: first_new.wrapping_add(new_worms.len() as u32),
            inspected: self.inspected.unwrap_or(NONE),
            log_capacity: self.journal.as_ref().map_or(0, |_| self.buffers.log_capacity() as u32),
            ..self.pointer_step()
        };
        if let Some(journal) = &mut self.journal {
            journal.note_step(&self.scenario, &new_worms);
        }

        let worms: Vec<records::Worm> = new_worms.iter().map(Into::into).collect();
        let staging = self
            .gpu
            .staging("Simulation::step", &[bytemuck::bytes_of(&step), bytemuck::cast_slice(&worms)].concat())?;
        let (header, ring) = (size_of::<Step>() as u64, &self.buffers.worms);
        encoder.copy_buffer_to_buffer(&staging, 0, &self.buffers.step, 0, header);
        let offset = u64::from(first_new) * size_of::<records::Worm>() as u64 % ring.size();
        let before_end = (staging.size() - header).min(ring.size() - offset);
        for (from, to, size) in
            [(header, offset, before_end), (header + before_end, 0, staging.size() - header - before_end)]
        {
            if size > 0 {
                encoder.copy_buffer_to_buffer(&staging, from, ring, to, size);
            }
        }
        encoder.clear_buffer(&self.buffers.counters, offset_of!(Counters, sampled) as u64, Some(4));
        if self.inspected.is_some() {
            encoder.clear_buffer(
                &self.buffers.counters,
                offset_of!(Counters, report) as u64,
                Some(size_of::<Report>() as u64),
            );
        }
        self.step += 1;
        Ok(step)
    }

    /// Grows the ring of worms and the event log to hold whatever the next step may bring.
    fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let largest = largest_buffer(&self.gpu.device().limits());
        let due = self.worms.due(&self.scenario, self.step);
        let worms = u64::from(self.worms.len) + due;
        require_at_most("worms at once", worms, max_worms(&self.gpu))?;
        let entries = self.journal.as_ref().map_or(0, |journal| journal.most_entries_after(&self.scenario, due));
        let entries = entries.next_power_of_two().min(largest / size_of::<records::Entry>() as u64);

        if worms > self.buffers.worm_capacity().into() {
            self.buffers.grow_worms(&self.gpu, encoder, worms as u32);
            self.replan()?;
        }
        if entries > self.buffers.log_capacity() {
            self.buffers.grow_log(&self.gpu, encoder, entries);
            self.replan()?;
        }
        Ok(())
    }
}
