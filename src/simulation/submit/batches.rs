//! Takes any number of steps without letting the GPU run dry, or letting work pile up before it.

use std::mem::offset_of;

use super::{
    Submit, Verdict,
    policy::{Allowance, Provision},
};
use crate::simulation::{
    Error, NONE, Simulation,
    admission::check_worms_fit,
    passes::work::{Crowding, Work},
    shared::{Counters, MOST_SEARCHES, Rationing},
    step::StepMark,
};

/// With this many queued, the host waits for the oldest. The GPU has the others to go on with.
const MOST_IN_FLIGHT: usize = 3;

/// Steps that end with a verdict.
#[derive(Debug)]
pub(super) struct Batch {
    provision: Provision,
    /// The host's state ahead of each step, if they may stall.
    marks: Vec<StepMark>,
    last_step: u64,
    /// It is the rest of a step that has stalled.
    is_resumed: bool,
    verdict: Verdict,
}

impl Simulation {
    /// Takes some steps, and waits for them.
    ///
    /// # Errors
    /// As [`Simulation::step`].
    pub fn run(&mut self, steps: u64) -> Result<(), Error> {
        check_worms_fit(&self.gpu, self.scenario(), steps)?;
        self.queue(steps)?;
        self.finish_steps()
    }

    /// Submits some steps. It returns while the last may still be running, but never while one of them may yet stall.
    pub(crate) fn queue(&mut self, steps: u64) -> Result<(), Error> {
        let end = self.step.saturating_add(steps);
        while self.step < end {
            if !self.submitter.is_guarded {
                self.queue_batches(end - self.step, false)?;
            }
            if self.step < end {
                self.step_on_trial()?;
            }
        }
        Ok(())
    }

    /// Unless they are on trial, it stops short of a step that must be.
    pub(super) fn queue_batches(&mut self, steps: u64, is_trial: bool) -> Result<(), Error> {
        let (mut end, mut resumed, mut outcome) = (self.step.saturating_add(steps), None, Ok(()));
        loop {
            let is_idle = self.submitter.in_flight.is_empty();
            if self.step < end && is_idle && resumed.is_none() && !is_trial {
                self.fit_room()?;
                if self.is_cramped() || self.submitter.is_guarded {
                    return outcome;
                }
            }
            let in_flight = &self.submitter.in_flight;
            let can_go_on = in_flight.len() < MOST_IN_FLIGHT && !self.would_spoil_a_rewind(None);
            if self.step < end && can_go_on && (is_idle || self.has_fitting_room()) {
                if let Err(error) = self.submit_batch(end - self.step, resumed.take()) {
                    (end, outcome) = (self.step, Err(error));
                }
            } else if self.step < end
                || in_flight.iter().any(|batch| batch.provision.is_rationed)
                || (!is_idle && self.may_lack_room())
            {
                resumed = self.take_verdict()?;
            } else {
                return outcome;
            }
        }
    }

    /// Waits for all steps, and says whether they can be trusted, in every world.
    pub(crate) fn finish_steps(&mut self) -> Result<(), Error> {
        self.take_verdicts()?;
        Ok(self.read_counters().wait().map(drop)?)
    }

    /// Likewise for those that end with a verdict, as all queued ones do.
    pub(crate) fn take_verdicts(&mut self) -> Result<(), Error> {
        while !self.submitter.in_flight.is_empty() {
            self.take_verdict()?;
        }
        Ok(())
    }

    /// How many submits its steps have taken.
    pub(crate) fn submits(&self) -> u64 {
        self.submitter.submits
    }

    /// Whether the next step would write over something that a stalled one may need.
    fn would_spoil_a_rewind(&self, of_open_batch: Option<&StepMark>) -> bool {
        let oldest = self.submitter.in_flight.iter().find_map(|batch| batch.marks.first()).or(of_open_batch);
        oldest.is_some_and(|mark| self.would_spoil(mark))
    }

    fn submit_batch(&mut self, most_steps: u64, resumed: Option<usize>) -> Result<(), Error> {
        let (provision, mut encoder) = (self.provision()?, self.gpu.encoder("Simulation::step"));
        let steps = match resumed {
            Some(place) => {
                let tally = self.searches().position(|search| search == place);
                self.counters.clear_tallies(&mut encoder, tally.map_or(0..0, |tally| tally..tally + 1));
                self.counters.clear::<u32>(&mut encoder, offset_of!(Counters, rationing.stalled));
                1
            }
            None => {
                self.counters.clear_tallies(&mut encoder, 0..MOST_SEARCHES);
                most_steps.min(self.steps_in_batch())
            }
        };
        let (first_step, mut marks, mut recorded) = (self.step, Vec::new(), Ok(()));
        let mut submit = Submit { encoder: &mut encoder, filled: 0.0 };
        while recorded.is_ok() && self.step < first_step + steps && !self.would_spoil_a_rewind(marks.first()) {
            marks.extend(provision.is_gated.then(|| self.mark()));
            recorded = self.record_step(&mut submit, &provision, resumed);
        }
        if self.step == first_step {
            self.submit(encoder);
            return recorded;
        }
        self.staging.close(&encoder);
        self.submitter.submits += 1;
        let verdict = self.ask_for_verdict(encoder);
        let batch = Batch { provision, marks, last_step: self.step - 1, is_resumed: resumed.is_some(), verdict };
        self.submitter.in_flight.push_back(batch);
        recorded
    }

    /// Waits for the oldest batch. If that has stalled, winds back to its step. If that was in a pass, gives its place.
    fn take_verdict(&mut self) -> Result<Option<usize>, Error> {
        let Some(batch) = self.submitter.in_flight.pop_front() else { return Ok(None) };
        let (counts, counters) = batch.verdict.wait()?;
        let (rationing, steps) = (&counters[0].rationing, batch.marks.len() as u64);
        self.take_count(counts, rationing.steps_taken(batch.last_step + 1));
        // Metal drops a submit that it has ended, and tells nobody.
        let dropped = || self.gpu.fail("it left out some steps, as after a reset");
        if let Some(place) = (rationing.stalled as usize).checked_sub(1) {
            let mark = batch.marks.into_iter().find(|mark| mark.step as u32 == rationing.step).ok_or_else(dropped)?;
            self.submitter.in_flight.clear();
            self.rewind(mark);
            if rationing.stalled == NONE {
                self.clear_stall();
                return Ok(None);
            }
            self.submitter.demand.raise(&batch.provision, place);
            #[cfg(test)]
            {
                self.submitter.stalls += 1;
            }
            return Ok(Some(place));
        }
        if rationing.step != batch.last_step as u32 {
            return Err(dropped().into());
        }
        if batch.provision.is_rationed && !batch.is_resumed {
            let seen = self.crowds_seen(&batch.provision, rationing, steps);
            self.submitter.demand.learn(&seen, steps);
        }
        Ok(None)
    }

    /// For each pass, the mean candidates of an item in a step, or the boids in the fullest cell.
    fn crowds_seen(&self, provision: &Provision, rationing: &Rationing, steps: u64) -> Vec<f64> {
        let mut tallies = rationing.tallies().map(|candidates| candidates as f64);
        let seen = |(work, allowance): (Work, &Allowance)| match work.crowding {
            Crowding::Sort { .. } => rationing.fullest_cell.into(),
            Crowding::Search { .. } if work.tallies() => {
                let candidates = tallies.next().unwrap_or(0.0) * f64::from(allowance.tally_period.unwrap_or(1));
                candidates / (work.items * steps as f64)
            }
            _ => 0.0,
        };
        self.works().into_iter().zip(&provision.passes).map(seen).collect()
    }
}
