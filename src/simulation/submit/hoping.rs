//! Steps a population that can change, where the host can't wait for the GPU.
//!
//! Each step is submitted in the hope that it has room. A verdict comes some frames later. If a step has stalled, the
//! host makes room and submits it again, with all those after it. Until then pictures show the flock as it was.

use std::collections::VecDeque;

use super::Verdict;
use crate::simulation::{Error, Simulation, step::StepMark};

#[derive(Debug, Default)]
pub(super) struct Hopes {
    /// The host's state ahead of each step that may yet stall.
    marks: VecDeque<StepMark>,
    /// With the number of steps that had been begun when it was asked for.
    verdict: Option<(u64, Verdict)>,
}

impl Simulation {
    pub(super) fn step_hoping(&mut self) -> Result<(), Error> {
        self.catch_up()?;
        self.submit_hoping()?;
        self.ask_unless_asked();
        Ok(())
    }

    /// Takes in a verdict, if one has come. Returns whether all steps so far are known to have been taken.
    pub(crate) fn catch_up(&mut self) -> Result<bool, Error> {
        let Some((begun, verdict)) = &mut self.submitter.hopes.verdict else { return Ok(true) };
        let (begun, Some((counts, counters))) = (*begun, verdict.poll()?) else { return Ok(false) };
        let (taken, end, hopes) = (counters[0].rationing.steps_taken(begun), self.step, &mut self.submitter.hopes);
        hopes.verdict = None;
        hopes.marks.retain(|mark| mark.step >= taken);
        let stalled = hopes.marks.pop_front_if(|_| taken < begun);
        self.take_count(counts, taken);
        if let Some(mark) = stalled {
            self.submitter.hopes.marks.clear();
            self.rewind(mark);
            self.clear_stall();
        }
        self.fit_room_hoping()?;
        while self.step < end {
            self.submit_hoping()?;
        }
        self.ask_unless_asked();
        Ok(self.submitter.hopes.verdict.is_none())
    }

    fn submit_hoping(&mut self) -> Result<(), Error> {
        self.require_room_for_a_step()?;
        let (mark, provision) = (self.mark(), self.provision()?);
        self.submitter.hopes.marks.push_back(mark);
        self.submit_step(&provision)
    }

    fn ask_unless_asked(&mut self) {
        if self.submitter.hopes.verdict.is_none() && !self.submitter.hopes.marks.is_empty() {
            self.submitter.hopes.verdict =
                Some((self.step, self.ask_for_verdict(self.gpu.encoder("Simulation::verdict"))));
        }
    }
}

#[test]
fn steps_that_outrun_their_verdicts_give_the_same_flock() {
    let text = "world.size = [300, 300]
        [species.cell]
        count = 3
        arrivals = 0.5
        custom.wgsl = '''fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
            breed(*next, me.position, random_direction(me, 0u));
            return Vector();
        }'''";
    let (gpu, scenario) = (crate::Gpu::new().unwrap(), crate::Scenario::from_toml(text, "cells").unwrap());
    let [mut waiting, mut hoping] = [(); 2].map(|()| Simulation::new(&gpu, &scenario).unwrap());
    waiting.run(13).unwrap();
    (0..12).for_each(|_| hoping.submit_hoping().unwrap());
    assert!(hoping.read_state().wait().unwrap().step < 12);
    hoping.step_hoping().unwrap();
    while !hoping.catch_up().unwrap() {
        gpu.wait().unwrap();
    }
    assert!(hoping.read_state().wait().unwrap() == waiting.read_state().wait().unwrap());
}
