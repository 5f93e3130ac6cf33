//! The steps that a flock takes unseen, so that it opens looking alive. They also show how many boids the device holds.

use std::time::Duration;

use super::numbers::significant;
use crate::Scenario;

/// A device that is slower than this shows the flock as far as it has come.
const LONGEST: Duration = Duration::from_secs(4);
/// After this long, starting again with fewer boids would keep the user waiting.
const TRIAL: Duration = Duration::from_secs(2);
/// The share of the GPU's time for steps at full pace. Drawing takes about as much again, and flocks get denser.
const STEPS_SHARE: f64 = 0.3;
/// A flock that takes less than this many times its share stays as it is.
const TOLERANCE: f64 = 1.4;
/// A step of fewer boids costs little less.
const LEAST_FLOCK: u32 = 2000;

#[derive(Clone, Copy, Debug)]
pub(super) struct WarmUp {
    pub last_step: u64,
    pub elapsed: Duration,
}

impl WarmUp {
    /// It is over at 1.
    pub fn progress(&self, step: u64) -> f32 {
        (step as f32 / self.last_step as f32).max(self.elapsed.div_duration_f32(LONGEST))
    }

    /// The size of flock to start again with, if steps of this many seconds are too slow for the scenario's pace.
    pub fn fitting_size(&self, scenario: &Scenario, step_cost: f64) -> Option<u32> {
        let (count, excess) = (scenario.flock_size(), step_cost * scenario.steps_per_second / STEPS_SHARE);
        let fitting = (significant(2, f64::from(count) / excess) as u32).max(LEAST_FLOCK);
        (self.elapsed < TRIAL && f64::from(count) > TOLERANCE * f64::from(fitting)).then_some(fitting)
    }
}

#[test]
fn a_flock_shrinks_to_what_the_device_steps_at_full_pace() {
    let (meadow, warm_up) = (Scenario::preset("meadow").unwrap(), WarmUp { last_step: 300, elapsed: Duration::ZERO });
    let sizes = [0.0, 0.001, 0.006, 0.02, 9.0].map(|step_cost| warm_up.fitting_size(&meadow, step_cost));
    assert!(matches!(sizes, [None, None, None, Some(62_000..=63_000), Some(LEAST_FLOCK)]), "{sizes:?}");
    assert_eq!(warm_up.fitting_size(&meadow.scaled_to(2500), 9.0), None);
    assert_eq!(WarmUp { elapsed: TRIAL, ..warm_up }.fitting_size(&meadow, 9.0), None);
}
