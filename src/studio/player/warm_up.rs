//! The steps that a flock takes unseen, so that it opens looking alive. They also show how many boids the device holds.

use std::time::Duration;

use crate::{Scenario, digits::significant};

/// A device that is slower than this shows the flock as far as it has come.
const LONGEST: Duration = Duration::from_secs(4);
/// After this long, starting again with fewer boids would keep the user waiting.
const TRIAL: Duration = Duration::from_secs(2);
/// The share of the GPU's time for steps and pictures at full pace. The rest is for flocks that get denser.
const SHARE: f64 = 0.6;
const PICTURES_A_SECOND: f64 = 60.0;
/// Drawing a boid costs at most as much as this many of its steps. A picture's other time is for its pixels, and would
/// be the same with fewer boids.
const MOST_STEPS_A_PICTURE: f64 = 2.0;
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

    /// Whether there is still time to start again with fewer boids.
    pub fn is_on_trial(&self) -> bool {
        self.elapsed < TRIAL
    }

    /// The size of flock to start again with, if steps and pictures of these seconds are too slow for the scenario's
    /// pace. Until pictures have been timed, it decides only if the steps alone are too slow, and takes a picture
    /// to cost a step.
    pub fn fitting_size(&self, scenario: &Scenario, step: f64, picture: Option<f64>) -> Option<u32> {
        let count = f64::from(scenario.flock_size());
        let size_with = |picture: f64| {
            let load = step * scenario.steps_per_second + picture.min(MOST_STEPS_A_PICTURE * step) * PICTURES_A_SECOND;
            (significant(2, count * SHARE / load) as u32).max(LEAST_FLOCK)
        };
        let is_too_large = count > TOLERANCE * f64::from(size_with(picture.unwrap_or(0.0)));
        (self.is_on_trial() && is_too_large).then(|| size_with(picture.unwrap_or(step)))
    }
}

#[test]
fn a_flock_shrinks_to_what_the_device_steps_and_draws_at_full_pace() {
    let (meadow, warm_up) = (Scenario::preset("meadow").unwrap(), WarmUp { last_step: 300, elapsed: Duration::ZERO });
    let sizes = [0.0, 0.001, 0.006, 0.02, 9.0].map(|cost| warm_up.fitting_size(&meadow, cost, Some(cost)));
    assert!(matches!(sizes, [None, None, None, Some(62_000..=63_000), Some(LEAST_FLOCK)]), "{sizes:?}");
    let by_picture = [None, Some(0.001), Some(0.02), Some(1.0)].map(|cost| warm_up.fitting_size(&meadow, 0.01, cost));
    assert_eq!(by_picture, [None, None, Some(83_000), Some(83_000)]);
    assert_eq!(warm_up.fitting_size(&meadow, 0.001, Some(0.05)), None);
    assert_eq!(warm_up.fitting_size(&meadow.scaled_to(2500), 9.0, None), None);
    assert_eq!(WarmUp { elapsed: TRIAL, ..warm_up }.fitting_size(&meadow, 9.0, None), None);
}
