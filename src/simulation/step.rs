//! The host's part of a step, and the way back to the start of one.

use super::{
    Error, Simulation, events,
    pass::WormCounts,
    pointer::pointer_step,
    words::{NONE, words},
    world::Step,
    worms,
};
use crate::state::{Purpose, Random};

/// The host's state ahead of a step.
#[derive(Debug)]
pub(super) struct Mark {
    pub step: u64,
    worms: worms::Mark,
    events: events::Mark,
}

impl Simulation {
    /// How many worlds it steps at once.
    pub(crate) fn worlds(&self) -> u64 {
        self.scenarios.len() as u64
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { step: self.step, worms: self.worms.mark(), events: self.events.mark() }
    }

    /// For a step that has stalled. Beginning it again writes over what later steps have uploaded.
    pub(super) fn rewind(&mut self, mark: Mark) {
        self.step = mark.step;
        self.worms.rewind(mark.worms);
        self.events.rewind(mark.events);
        self.playhead.iter_mut().for_each(super::Playhead::forget_written);
    }

    /// Whether the next step's new worms would take the places of some that were out at `mark`.
    pub(super) fn would_overwrite_worms(&self, mark: &Mark) -> bool {
        self.worms.would_overwrite(&mark.worms, self.worms.due(&self.scenarios, self.step))
    }

    /// Advances the CPU's state by a step, and records that step's uploads.
    pub(super) fn begin_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<WormCounts, Error> {
        self.gpu.check()?;
        self.make_room(encoder)?;
        self.play_timeline(encoder);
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
            let new_worms = self.worms.begin_step(&mut self.staging, encoder, (world, scenario), self.step, &mut step);
            self.events.begin_step(scenario, &new_worms);
            worms.new = worms.new.max(new_worms.len() as u32);
            worms.all = worms.all.max(step.worm_end.wrapping_sub(step.first_hiding));
            steps.push((step, scenario.dt as f32));
        }
        self.world.begin_step(&mut self.staging, encoder, &steps);
        self.step += 1;
        Ok(worms)
    }

    /// Grows the ring of worms and the event log to hold whatever the next step may bring.
    pub(super) fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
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
