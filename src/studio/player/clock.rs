//! Turns real time into whole steps, so that the pace never depends on the display.

use std::time::Duration;

/// A longer gap between frames is a sleep or a hidden tab, and is not made up for.
const LONGEST_GAP: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Playback {
    /// For the Start button.
    Waiting,
    Running,
    Paused,
}

#[derive(Debug, Default)]
pub(super) struct StepClock {
    /// The share of the next step that has gone by.
    owed: f64,
    pub is_behind: bool,
}

impl StepClock {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_seconds_give_the_same_steps_on_any_display() {
        for hertz in [30, 60, 144] {
            let mut clock = StepClock::default();
            let steps: u64 = (0..10 * hertz).map(|_| clock.advance(Duration::from_secs(1) / hertz, 60.0, 99)).sum();
            assert_eq!(steps, 600, "{hertz} Hz");
        }
    }

    #[test]
    fn an_hour_asleep_is_dropped() {
        let mut clock = StepClock::default();
        assert_eq!(clock.advance(Duration::from_secs(3600), 60.0, 99), 6);
        assert_eq!(clock.advance(Duration::from_secs(1) / 60, 60.0, 99), 1);
    }

    #[test]
    fn a_fast_display_blends_between_steps() {
        let mut clock = StepClock::default();
        assert_eq!(clock.advance(Duration::from_millis(25), 10.0, 99), 0);
        assert!((clock.blend() - 0.25).abs() < 1e-6);
    }
}
