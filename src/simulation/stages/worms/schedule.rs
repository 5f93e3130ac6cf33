//! When and where worms pop up and hide. The CPU knows that in advance; only the GPU knows which are eaten.
//!
//! Worms are numbered as they pop up. All live equally long, so those that may be out are one range of numbers.

use std::{collections::VecDeque, sync::Arc};

use glam::Vec3;

use crate::{
    scenario::{Scenario, Worms},
    state::{Purpose, Random, State, Worm},
};

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// The step at which some worms popped up and how many, oldest first.
    cohorts: VecDeque<(u64, u32)>,
    /// The number of the oldest worm in `cohorts`.
    pub first: u32,
    /// How many worms `cohorts` holds.
    pub len: u32,
    pub unplanned: u64,
    /// Where the user has put worms since the last step.
    pub dropped: Vec<Vec3>,
    /// The steps and ids of the planned worms, in order.
    planned: Arc<[(u64, usize)]>,
}

impl Schedule {
    /// Numbers the state's worms from 0.
    pub fn new(scenario: &Scenario, state: &State) -> Self {
        let cohorts = state.worms.chunk_by(|one, next| one.popped_up == next.popped_up);
        let cohorts = cohorts.map(|cohort| (cohort[0].popped_up, cohort.len() as u32));
        let mut schedule = Self {
            cohorts: cohorts.collect(),
            len: state.worms.len() as u32,
            unplanned: state.unplanned_worms,
            ..Self::default()
        };
        schedule.follow(scenario);
        schedule
    }

    pub fn follow(&mut self, scenario: &Scenario) {
        let planned = scenario.worms.iter().flat_map(|worms| &worms.planned);
        let mut planned: Vec<_> = planned.enumerate().map(|(id, worm)| (worm.step, id)).collect();
        planned.sort_unstable();
        self.planned = planned.into();
    }

    /// How many worms pop up at `step`.
    pub fn due(&self, scenario: &Scenario, step: u64) -> u64 {
        (self.planned_at(step).len() + self.dropped.len()) as u64 + due_by_rate(scenario, step)
    }

    /// Forgets the worms whose time is up at `step`.
    pub fn hide(&mut self, scenario: &Scenario, step: u64) {
        let lifetime = scenario.worms.as_ref().map_or(Worms::default().lifetime, |worms| worms.lifetime);
        while let Some((_, count)) =
            self.cohorts.pop_front_if(|(popped_up, _)| *popped_up + u64::from(lifetime) <= step)
        {
            self.first = self.first.wrapping_add(count);
            self.len -= count;
        }
    }

    /// The worms that pop up at `step`, in id order.
    pub fn pop_up(&mut self, scenario: &Scenario, step: u64) -> Vec<Worm> {
        let planned = scenario.worms.as_ref().map_or(&[][..], |worms| &worms.planned);
        let worm = |id, position| Worm { id, position, popped_up: step };
        let mut worms: Vec<Worm> =
            self.planned_at(step).iter().map(|&(_, id)| worm(id as u64, planned[id].position.to_vec3())).collect();

        let (seed, size) = (scenario.seed.bits(), scenario.world.size.to_vec3());
        let at_random = (0..due_by_rate(scenario, step)).map(|_| None);
        for place in at_random.chain(self.dropped.drain(..).map(Some)) {
            let anywhere = || Random::new(seed, Purpose::Worm, self.unplanned).in_cube(scenario.dimensions()) * size;
            worms.push(worm(planned.len() as u64 + self.unplanned, place.unwrap_or_else(anywhere)));
            self.unplanned += 1;
        }
        if !worms.is_empty() {
            self.cohorts.push_back((step, worms.len() as u32));
            self.len += worms.len() as u32;
        }
        worms
    }

    /// The step at which each worm from `first` on popped up.
    pub fn popped_up(&self) -> impl Iterator<Item = u64> {
        self.cohorts.iter().flat_map(|&(step, count)| std::iter::repeat_n(step, count as usize))
    }

    fn planned_at(&self, step: u64) -> &[(u64, usize)] {
        let before = |step| self.planned.partition_point(|&(due, _)| due < step);
        &self.planned[before(step)..before(step + 1)]
    }
}

/// The kth worm is due at floor(k / rate). With a keyed rate, that is when the rates so far add up to k.
fn due_by_rate(scenario: &Scenario, step: u64) -> u64 {
    if let [Some(before), Some(after)] = [step, step + 1].map(|step| scenario.keyed_total("worms.rate", step)) {
        return ((after - 1e-6).ceil() - (before - 1e-6).ceil()) as u64;
    }
    let Some(rate) = scenario.worms.as_ref().map(|worms| worms.rate).filter(|&rate| rate > 0.0) else { return 0 };
    // `step * rate` is within one of the answer. Check it with `k / rate`, which rounds as the definition does.
    let due_before = |step: u64| {
        let guess = (step as f64 * rate).ceil();
        [guess - 1.0, guess].into_iter().find(|&k| k >= 0.0 && k / rate >= step as f64).unwrap_or(guess + 1.0)
    };
    (due_before(step + 1) - due_before(step)) as u64
}
