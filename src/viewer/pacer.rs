//! Keeps a frame's steps few enough for the overlay to stay fluid.
//!
//! The GPU reports once when it comes to a frame's steps and once when it has done them. A browser may take 100 ms to
//! pass a report on, but it delays both alike, so the time between them is the steps' own.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use web_time::Instant;

/// The seconds of GPU time that one frame's steps may take, unless a single step is longer.
const FRAME_SHARE: f64 = 0.025;
/// The seconds of work that may be queued. It is above the 100 ms that some browsers take to report on it.
const MOST_QUEUED: f64 = 0.15;
const MOST_STEPS_A_FRAME: u64 = 256;
/// How much of the earlier frames' weight is left after each report. A browser that reports in bursts gives most frames
/// no time and one all of it, so only a mean over several is right.
const MEMORY: f64 = 0.9;
/// A driver may finish its compiling in the first frames of steps, so what this many reports say is soon forgotten.
const UNTYPICAL_REPORTS: u32 = 2;
/// The mean cost can be trusted after this many reports, or this many seconds of typical ones.
const ENOUGH_REPORTS: u32 = 12;
const ENOUGH_SECONDS: f64 = 0.3;

#[derive(Clone, Debug, Default)]
pub(super) struct Pacer(Arc<Mutex<Load>>);

#[derive(Debug, Default)]
struct Load {
    queued: u64,
    /// When the GPU's report arrived that it had started the current batch of steps.
    began: Option<Instant>,
    /// Exponentially decaying sums of the time taken and of the steps.
    seconds: f64,
    steps: f64,
    reports: u32,
}

impl Pacer {
    /// The most steps that this frame should take.
    pub fn allowance(&self) -> u64 {
        let load = self.load();
        let cost = if load.steps > 0.0 { load.seconds / load.steps } else { MOST_QUEUED };
        if load.queued as f64 * cost >= MOST_QUEUED {
            0
        } else {
            ((FRAME_SHARE / cost) as u64).clamp(1, MOST_STEPS_A_FRAME)
        }
    }

    /// The seconds that a step takes, once that is known.
    pub fn step_cost(&self) -> Option<f64> {
        let load = self.load();
        let is_known =
            load.reports >= ENOUGH_REPORTS || (load.reports > UNTYPICAL_REPORTS && load.seconds > ENOUGH_SECONDS);
        is_known.then(|| load.seconds / load.steps)
    }

    /// Call it before submitting a frame's steps. Call the returned closure when the GPU has finished all earlier work.
    pub fn before_steps(&self) -> impl FnOnce(Instant) + Send + 'static {
        let pacer = self.clone();
        move |began| pacer.load().began = Some(began)
    }

    /// Call it after submitting the steps, which took the CPU `recording`. Call the returned closure when they finish.
    pub fn after_steps(&self, steps: u64, recording: Duration) -> impl FnOnce(Instant) + Send + 'static {
        let pacer = self.clone();
        pacer.load().queued += steps;
        move |done| {
            let mut load = pacer.load();
            let time = done.saturating_duration_since(load.began.take().unwrap_or(done)).max(recording);
            let memory = if load.reports > UNTYPICAL_REPORTS { MEMORY } else { 0.0 };
            load.seconds = memory * load.seconds + time.as_secs_f64();
            load.steps = memory * load.steps + steps as f64;
            load.reports = load.reports.saturating_add(1);
            load.queued -= steps;
        }
    }

    fn load(&self) -> MutexGuard<'_, Load> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::{super::clock::Clock, *};

    /// What the last five of six seconds came to.
    #[derive(Debug, Default)]
    struct Played {
        steps: u64,
        most_in_a_frame: u64,
        /// In seconds of the GPU's work.
        longest_queue: f64,
    }

    /// Plays on a GPU whose steps take `cost`. `heard` turns the time of a report into that of its arrival.
    fn play(hertz: u32, steps_per_second: f64, cost: f64, heard: impl Fn(f64) -> f64) -> Played {
        let (pacer, mut clock, start) = (Pacer::default(), Clock::default(), Instant::now());
        let mut reports = VecDeque::<(f64, Box<dyn FnOnce(Instant)>)>::new();
        let (mut played, mut free_at) = (Played::default(), 0.0_f64);
        for frame in 0..6 * hertz {
            let now = f64::from(frame) / f64::from(hertz);
            while let Some((arrival, report)) = reports.pop_front_if(|(arrival, _)| *arrival <= now) {
                report(start + Duration::from_secs_f64(arrival));
            }
            let steps = clock.advance(Duration::from_secs(1) / hertz, steps_per_second, pacer.allowance());
            if steps > 0 {
                reports.push_back((heard(free_at.max(now)), Box::new(pacer.before_steps())));
                free_at = free_at.max(now) + steps as f64 * cost;
                reports.push_back((heard(free_at), Box::new(pacer.after_steps(steps, Duration::ZERO))));
            }
            if frame >= hertz {
                played.steps += steps;
                played.most_in_a_frame = played.most_in_a_frame.max(steps);
                played.longest_queue = played.longest_queue.max(free_at - now);
            }
        }
        played
    }

    #[test]
    fn late_reports_do_not_slow_cheap_steps() {
        for delay in [0.005, 0.013, 0.1] {
            for hertz in [30, 60, 144] {
                for speed in [1, 4] {
                    let pace = 60.0 * speed as f64;
                    let late = play(hertz, pace, 0.0003, |time| time + delay);
                    let in_bursts = play(hertz, pace, 0.0003, |time| ((time / delay).floor() + 1.0) * delay);
                    assert_eq!(
                        [late.steps, in_bursts.steps],
                        [300 * speed; 2],
                        "{delay} s late at {hertz} Hz and {speed}×"
                    );
                }
            }
        }
    }

    #[test]
    fn costly_steps_fill_their_share_of_a_frame_however_late_the_reports() {
        for delay in [0.005, 0.013, 0.1] {
            let played = play(30, 240.0, 0.01, |time| time + delay);
            assert_eq!((played.most_in_a_frame, played.steps), (2, 300), "{delay} s late");
        }
    }

    #[test]
    fn a_slow_first_step_is_not_taken_for_the_cost() {
        let (pacer, start) = (Pacer::default(), Instant::now());
        for milliseconds in [900, 400].into_iter().chain([2; 10]) {
            assert_eq!(pacer.step_cost(), None);
            pacer.before_steps()(start);
            pacer.after_steps(1, Duration::ZERO)(start + Duration::from_millis(milliseconds));
        }
        assert!((pacer.step_cost().unwrap() - 0.002).abs() < 1e-9);
    }

    #[test]
    fn slow_steps_go_one_at_a_time() {
        for delay in [0.005, 0.013, 0.1] {
            let played = play(60, 60.0, 0.4, |time| time + delay);
            assert!(played.steps >= 9 && played.longest_queue < 0.401, "{played:?}, {delay} s late");
        }
    }
}
