//! Times work on the GPU, with no timestamps, which are optional.
//!
//! The GPU reports once when it comes to the work and once when it has done it. A browser may take 100 ms to pass a
//! report on, but it delays both alike, so the time between them is the work's own.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use web_time::Instant;

use crate::Gpu;

/// How much of the earlier frames' weight is left after each report. A browser that reports in bursts gives most frames
/// no time and one all of it, so only a mean over several is right.
const MEMORY: f64 = 0.9;
/// A driver may finish its compiling in the first frames, so what this many reports say is soon forgotten.
const UNTYPICAL_REPORTS: u32 = 2;
/// The mean can be trusted after this many reports, or this many seconds of typical ones.
const ENOUGH_REPORTS: u32 = 12;
const ENOUGH_SECONDS: f64 = 0.3;

/// For one kind of work, such as steps or pictures.
#[derive(Clone, Debug, Default)]
pub(in crate::studio) struct Stopwatch(Arc<Mutex<Times>>);

#[derive(Debug, Default)]
struct Times {
    queued: u64,
    /// When the GPU's report arrived that it had started the present work.
    began: Option<Instant>,
    /// Exponentially decaying sums of the time taken and of the pieces of work.
    seconds: f64,
    pieces: f64,
    reports: u32,
}

impl Stopwatch {
    /// Times what `submit` submits, which is this many pieces of work.
    pub fn time<T>(&self, gpu: &Gpu, pieces: u64, submit: impl FnOnce() -> T) -> T {
        let report = self.before();
        gpu.queue().on_submitted_work_done(move || report(Instant::now()));
        let outcome = submit();
        let report = self.after(pieces);
        gpu.queue().on_submitted_work_done(move || report(Instant::now()));
        outcome
    }

    /// The pieces that the GPU has yet to do.
    pub fn queued(&self) -> u64 {
        self.times().queued
    }

    /// The seconds that a piece has taken so far, if any has been timed.
    pub fn estimate(&self) -> Option<f64> {
        let times = self.times();
        (times.pieces > 0.0).then(|| times.seconds / times.pieces)
    }

    /// The seconds that a piece takes, once that is known.
    pub fn cost(&self) -> Option<f64> {
        let Times { reports, seconds, pieces, .. } = *self.times();
        (reports >= ENOUGH_REPORTS || (reports > UNTYPICAL_REPORTS && seconds > ENOUGH_SECONDS))
            .then(|| seconds / pieces)
    }

    /// Call it before submitting the work. Call the returned closure when the GPU has finished all earlier work.
    pub fn before(&self) -> impl FnOnce(Instant) + Send + 'static {
        let watch = self.clone();
        move |began| watch.times().began = Some(began)
    }

    /// Call it after submitting the work. Call the returned closure when that is done.
    pub fn after(&self, pieces: u64) -> impl FnOnce(Instant) + Send + 'static {
        let watch = self.clone();
        watch.times().queued += pieces;
        move |done| {
            let mut times = watch.times();
            let time: Duration = done.saturating_duration_since(times.began.take().unwrap_or(done));
            let memory = if times.reports > UNTYPICAL_REPORTS { MEMORY } else { 0.0 };
            times.seconds = memory * times.seconds + time.as_secs_f64();
            times.pieces = memory * times.pieces + pieces as f64;
            times.reports = times.reports.saturating_add(1);
            times.queued -= pieces;
        }
    }

    fn times(&self) -> MutexGuard<'_, Times> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[test]
fn a_slow_first_piece_is_not_taken_for_the_cost() {
    let (watch, start) = (Stopwatch::default(), Instant::now());
    for milliseconds in [900, 400].into_iter().chain([2; 10]) {
        assert_eq!(watch.cost(), None);
        watch.before()(start);
        watch.after(1)(start + Duration::from_millis(milliseconds));
    }
    assert!((watch.cost().unwrap() - 0.002).abs() < 1e-9);
}
