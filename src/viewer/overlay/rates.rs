//! Frames and steps a second.

use std::time::Duration;

/// They are averaged over this long.
const WINDOW: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub(in crate::viewer) struct Rates {
    pub frames: f64,
    pub steps: f64,
    counted: (Duration, [u64; 2]),
}

impl Rates {
    /// No time has elapsed before the first frame after a rest.
    pub fn count_frame(&mut self, elapsed: Duration, steps: u64) {
        let (time, [frames, all_steps]) = self.counted;
        self.counted = (time + elapsed, [frames + 1, all_steps + steps]);
        if elapsed.is_zero() {
            self.counted = Default::default();
        } else if self.counted.0 >= WINDOW {
            let (time, counts) = std::mem::take(&mut self.counted);
            [self.frames, self.steps] = counts.map(|count| count as f64 / time.as_secs_f64());
        }
    }
}
