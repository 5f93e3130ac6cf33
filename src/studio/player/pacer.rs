//! Keeps a frame's steps few enough, and its picture simple enough, for the overlay to stay fluid.

use std::time::Duration;

use super::stopwatch::Stopwatch;

/// The seconds of GPU time that one frame's steps may take, unless a single step is longer.
const FRAME_SHARE: f64 = 0.025;
/// The seconds of work that may be queued. It is above the 100 ms that some browsers take to report on it.
const MOST_QUEUED: f64 = 0.15;
const MOST_STEPS_A_FRAME: u64 = 256;
/// A picture gains detail while it takes less than the first of these, and loses some while it takes over the second.
const PICTURE_SECONDS: [f64; 2] = [0.006, 0.012];
/// By this factor in each frame, which is too little to see.
const DETAIL_CHANGE: f32 = 1.02;
/// The least and the most. A picture may be slow for its pixels alone, which less detail would not mend.
const DETAIL: [f32; 2] = [0.25, 4.0];

#[derive(Debug)]
pub(in crate::studio) struct Pacer {
    pub steps: Stopwatch,
    pub pictures: Stopwatch,
    /// The seconds that the host took to record each of the last frame's steps.
    encoding: f64,
    detail: f32,
}

impl Default for Pacer {
    fn default() -> Self {
        Self { steps: Stopwatch::default(), pictures: Stopwatch::default(), encoding: 0.0, detail: 1.0 }
    }
}

impl Pacer {
    /// The most steps that this frame should take.
    pub fn allowance(&self) -> u64 {
        let cost = self.steps.estimate().unwrap_or(MOST_QUEUED);
        if self.steps.queued() as f64 * cost >= MOST_QUEUED {
            0
        } else {
            ((FRAME_SHARE / cost.max(self.encoding)) as u64).clamp(1, MOST_STEPS_A_FRAME)
        }
    }

    /// The host's time limits the steps of a frame too, though it says nothing of how many boids the GPU holds.
    pub fn note_encoding(&mut self, steps: u64, time: Duration) {
        self.encoding = time.as_secs_f64() / steps as f64;
    }

    /// For [`Frame::detail`](crate::render::Frame::detail).
    pub fn detail(&self) -> f32 {
        self.detail
    }

    /// Call it once for each picture.
    pub fn adjust_detail(&mut self) {
        let change = match self.pictures.cost() {
            Some(cost) if cost < PICTURE_SECONDS[0] => DETAIL_CHANGE,
            Some(cost) if cost > PICTURE_SECONDS[1] => DETAIL_CHANGE.recip(),
            _ => 1.0,
        };
        self.detail = (self.detail * change).clamp(DETAIL[0], DETAIL[1]);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use web_time::Instant;

    use super::{super::clock::StepClock, *};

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
        let (pacer, mut clock, start) = (Pacer::default(), StepClock::default(), Instant::now());
        let mut reports = VecDeque::<(f64, Box<dyn FnOnce(Instant)>)>::new();
        let (mut played, mut free_at) = (Played::default(), 0.0_f64);
        for frame in 0..6 * hertz {
            let now = f64::from(frame) / f64::from(hertz);
            while let Some((arrival, report)) = reports.pop_front_if(|(arrival, _)| *arrival <= now) {
                report(start + Duration::from_secs_f64(arrival));
            }
            let steps = clock.advance(Duration::from_secs(1) / hertz, steps_per_second, pacer.allowance());
            if steps > 0 {
                reports.push_back((heard(free_at.max(now)), Box::new(pacer.steps.before())));
                free_at = free_at.max(now) + steps as f64 * cost;
                reports.push_back((heard(free_at), Box::new(pacer.steps.after(steps))));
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
                    let case = format!("{delay} s late at {hertz} Hz and {speed}×");
                    assert_eq!([late.steps, in_bursts.steps], [300 * speed; 2], "{case}");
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
    fn a_slow_host_takes_fewer_steps_and_leaves_their_cost_as_it_is() {
        let (mut pacer, start) = (Pacer::default(), Instant::now());
        for _ in 0..20 {
            pacer.steps.before()(start);
            pacer.steps.after(10)(start + Duration::from_millis(1));
            pacer.note_encoding(10, Duration::from_millis(40));
        }
        assert!((pacer.steps.cost().unwrap() - 0.0001).abs() < 1e-9 && pacer.allowance() == 6);
    }

    #[test]
    fn detail_settles_where_a_picture_takes_its_share_of_a_frame() {
        // The seconds for the pixels, and for the boids at a detail of 1.
        let settled = |pixels: f64, boids: f64| {
            let (mut pacer, start) = (Pacer::default(), Instant::now());
            for _ in 0..300 {
                pacer.pictures.before()(start);
                pacer.pictures.after(1)(start + Duration::from_secs_f64(pixels + boids * f64::from(pacer.detail())));
                pacer.adjust_detail();
            }
            (pacer.detail(), pixels + boids * f64::from(pacer.detail()))
        };
        for boids in [0.002, 0.007, 0.03] {
            assert!((PICTURE_SECONDS[0]..=PICTURE_SECONDS[1]).contains(&settled(0.002, boids).1), "{boids}");
        }
        assert_eq!([settled(0.05, 0.001).0, settled(0.001, 0.0001).0], DETAIL);
    }

    #[test]
    fn slow_steps_go_one_at_a_time() {
        for delay in [0.005, 0.013, 0.1] {
            let played = play(60, 60.0, 0.4, |time| time + delay);
            assert!(played.steps >= 9 && played.longest_queue < 0.401, "{played:?}, {delay} s late");
        }
    }
}
