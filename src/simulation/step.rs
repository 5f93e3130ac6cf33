//! The host's part of a step, and the way back to the start of one.

use super::{
    Error, Simulation,
    pointer::pointer_step,
    shared::{LogMark, NONE, Step, split_time, words},
    stages::{self, Upcoming},
};
use crate::{
    scenario::Scenario,
    state::{Purpose, Random},
};

/// The host's state ahead of a step.
#[derive(Debug)]
pub(super) struct StepMark {
    pub step: u64,
    stages: Vec<stages::Mark>,
    events: LogMark,
}

impl Simulation {
    /// How many worlds it steps at once.
    pub(crate) fn worlds(&self) -> u64 {
        self.scenarios.len() as u64
    }

    /// Advances the CPU's state by a step, and records that step's uploads. Gives its numbers in each world.
    pub(super) fn begin_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<Vec<Step>, Error> {
        self.gpu.check()?;
        self.make_room(encoder)?;
        self.events.expect(self.most_events());
        self.play_timeline(encoder);
        let scenarios = self.playhead.as_ref().map_or(&self.scenarios, |playhead| &playhead.present);
        let numbers_of = |scenario: &Scenario| Step {
            number: words(self.step),
            random_key: words(Random::new(scenario.seed.bits(), Purpose::Step, self.step).bits()),
            inspected: self.inspected.unwrap_or(NONE),
            log_capacity: self.events.capacity() as u32,
            time: split_time(scenario.time_at(self.step)).x,
            ..pointer_step(self.push, scenario)
        };
        let mut numbers: Vec<_> = scenarios.iter().map(numbers_of).collect();
        let upcoming = &mut Upcoming {
            step: self.step,
            scenario: &self.scenarios[0],
            scenarios,
            numbers: &mut numbers,
            events: &mut self.events,
        };
        self.stages.iter_mut().for_each(|stage| stage.begin_step(&mut self.staging, encoder, upcoming));
        let time = split_time(self.scenarios[0].time_at(self.step));
        self.world.begin_step(&mut self.staging, encoder, &numbers, scenarios, time);
        self.step += 1;
        Ok(numbers)
    }

    /// Grows the stages' buffers and the event log to hold whatever the next step may bring.
    pub(super) fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let mut has_replaced = false;
        let grown = self.stages.iter_mut().try_for_each(|stage| {
            stage.make_room(&self.gpu, encoder, &self.scenarios, self.step).map(|has| has_replaced |= has)
        });
        has_replaced |= grown.is_ok() && self.events.make_room(&self.gpu, encoder, self.most_events());
        if has_replaced {
            self.rebind()?;
        }
        grown
    }

    /// The most that the GPU may log because of the next step.
    pub(super) fn most_events(&self) -> u64 {
        self.stages.iter().map(|stage| stage.most_events(self.scenario(), self.step)).sum()
    }

    pub(super) fn mark(&self) -> StepMark {
        let stages = self.stages.iter().map(|stage| stage.mark()).collect();
        StepMark { step: self.step, stages, events: self.events.mark() }
    }

    /// For a step that has stalled. Beginning it again writes over what later steps have uploaded.
    pub(super) fn rewind(&mut self, mark: StepMark) {
        self.step = mark.step;
        self.stages.iter_mut().zip(mark.stages).for_each(|(stage, mark)| stage.rewind(mark));
        self.events.rewind(mark.events);
        self.playhead.iter_mut().for_each(super::Playhead::forget_written);
    }

    /// Whether the next step would write over something that a rewind to `mark` needs.
    pub(super) fn would_spoil(&self, mark: &StepMark) -> bool {
        self.stages.iter().zip(&mark.stages).any(|(stage, mark)| stage.would_spoil(mark, &self.scenarios, self.step))
    }
}
