//! Turns real time into whole steps, so that the pace never depends on the display.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use web_time::Instant;

/// A longer gap between frames is a sleep or a hidden tab, and is not made up for.
const LONGEST_GAP: f64 = 0.1;
/// The seconds of GPU time that one frame's steps may take, unless a single step is longer.
const FRAME_SHARE: f64 = 0.025;
/// The seconds of work that may be queued. It is above the 100 ms that some browsers take to report on it.
const MOST_QUEUED: f64 = 0.15;
const MOST_STEPS_A_FRAME: u64 = 256;

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// The share of the next step that has gone by.
    owed: f64,
    is_behind: bool,
}

impl Clock {
    /// How many steps are due after `elapsed`, up to `most`. Any more are dropped, which slows the flock.
    pub fn advance(&mut self, elapsed: Duration, steps_per_second: f64, most: u64) -> u64 {
        // The nanosecond makes up for durations being rounded down.
        self.owed += (elapsed.as_secs_f64() + 1e-9).min(LONGEST_GAP) * steps_per_second;
        let due = self.owed as u64;
        self.owed = self.owed.fract();
        self.is_behind = due > most;
        due.min(most)
    }

    /// How far to draw the flock into its last step. Behind the clock, steps come too unevenly to blend.
    pub fn blend(&self) -> f32 {
        if self.is_behind { 1.0 } else { self.owed as f32 }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }
}

/// Learns what a step costs from when the GPU reports its work done.
#[derive(Clone, Debug, Default)]
pub(super) struct Pacer(Arc<Mutex<Load>>);

#[derive(Debug, Default)]
struct Load {
    queued: u64,
    seconds_per_step: Option<f64>,
    last_done: Option<Instant>,
}

impl Pacer {
    /// The most steps that this frame should take.
    pub fn allowance(&self) -> u64 {
        let load = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cost = load.seconds_per_step.unwrap_or(MOST_QUEUED);
        if load.queued as f64 * cost >= MOST_QUEUED {
            0
        } else {
            ((FRAME_SHARE / cost) as u64).clamp(1, MOST_STEPS_A_FRAME)
        }
    }

    /// Notes steps that were submitted from `started` on. Call the result when they are done.
    pub fn submitted(&self, steps: u64, started: Instant) -> impl FnOnce(Instant) + Send + 'static {
        let shared = self.0.clone();
        shared.lock().unwrap_or_else(PoisonError::into_inner).queued += steps;
        move |done| {
            let mut load = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let began = load.last_done.replace(done).map_or(started, |last| last.max(started));
            let cost = done.saturating_duration_since(began).as_secs_f64() / steps as f64;
            load.seconds_per_step = Some(load.seconds_per_step.map_or(cost, |old| 0.7 * old + 0.3 * cost));
            load.queued -= steps;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_seconds_give_the_same_steps_on_any_display() {
        for hertz in [30, 60, 144] {
            let mut clock = Clock::default();
            let steps: u64 = (0..10 * hertz).map(|_| clock.advance(Duration::from_secs(1) / hertz, 60.0, 99)).sum();
            assert_eq!(steps, 600, "{hertz} Hz");
        }
    }

    #[test]
    fn an_hour_asleep_is_dropped() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(Duration::from_secs(3600), 60.0, 99), 6);
        assert_eq!(clock.advance(Duration::from_secs(1) / 60, 60.0, 99), 1);
    }

    #[test]
    fn a_fast_display_blends_between_steps() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(Duration::from_millis(25), 10.0, 99), 0);
        assert!((clock.blend() - 0.25).abs() < 1e-6);
    }

    #[test]
    fn slow_steps_go_one_at_a_time() {
        let (pacer, start) = (Pacer::default(), Instant::now());
        pacer.submitted(1, start)(start + Duration::from_millis(400));
        assert_eq!(pacer.allowance(), 1);
        let _still_running = pacer.submitted(1, start);
        assert_eq!(pacer.allowance(), 0);
    }

    #[test]
    fn news_that_takes_100_ms_does_not_slow_the_flock() {
        let (pacer, start) = (Pacer::default(), Instant::now());
        let (mut unreported, mut steps) = (Vec::new(), 0);
        for frame in 0..180 {
            let now = start + Duration::from_secs(frame) / 60;
            if pacer.allowance() > 0 {
                unreported.push(pacer.submitted(1, now));
                steps += u32::from(frame >= 120);
            }
            if frame % 6 == 5 {
                unreported.drain(..).for_each(|report| report(now + Duration::from_millis(16)));
            }
        }
        assert_eq!(steps, 60);
    }
}
