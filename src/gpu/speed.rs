//! How fast an adapter is, as it shows on a short piece of work. That decides how much goes into one submit.
//!
//! The unit of work is one turn of the loop in `shaders/speed.wesl`. The clock is the host's and includes the way to
//! the GPU and back, so whatever disturbs the measurement makes the adapter seem slower, which is the safe side.

use std::time::Duration;

use web_time::Instant;

use super::{Bindings, Constants, Dispatch, Gpu, GpuError, Query, Shader, WORKGROUP_SIZE};
use crate::wgsl::from_shader;

/// The units a second of a slow phone. It stands for an adapter that has not been timed.
const ASSUMED: f64 = 1e9;
/// A result under this says more about a busy machine than about the adapter.
const LEAST: f64 = 5e7;

const TURNS: u32 = from_shader!("speed", TURNS);
const RECORDS: u32 = from_shader!("speed", RECORDS);

/// A round counts if it takes four times as long as one with no work, within these bounds.
const LONG_ENOUGH: [Duration; 2] = [Duration::from_millis(15), Duration::from_millis(200)];
const ROUNDS: u32 = 2;
const FIRST_THREADS: u32 = 1 << 11;
const MOST_THREADS: u32 = 1 << 28;
/// A page's clock may have been stopped. Then the rounds end here, before they grow long enough to hang the GPU.
const MOST_UNTIMED_THREADS: u32 = 1 << 17;

impl Gpu {
    /// In units of work a second.
    pub(crate) fn speed(&self) -> f64 {
        self.speed.get().copied().unwrap_or(ASSUMED)
    }

    /// Times the adapter, unless that has been done. It takes about a tenth of a second.
    pub(crate) async fn measure_speed(&self) -> Result<(), GpuError> {
        if self.speed.get().is_some() {
            return Ok(());
        }
        let outcome = self.storage("Gpu::outcome", 0);
        let bindings = Bindings::from_pairs(&[("vectors", &self.storage("Gpu::vectors", 32 * u64::from(RECORDS)))]);
        let bindings = bindings.with("outcome", &outcome);
        let time = async |threads| {
            let mut encoder = self.encoder("Gpu::measure_speed");
            Dispatch::new(self, &Self::speed_shader(), &bindings, threads)?
                .record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
            let started = Instant::now();
            Query::<u32>::value(&outcome).ask_after(self, encoder).await?;
            Ok::<_, GpuError>(started.elapsed())
        };
        // The first round waits for earlier work, and for the driver's compiler.
        let began = Instant::now();
        time(WORKGROUP_SIZE).await?;
        let long_enough = (4 * time(WORKGROUP_SIZE).await?).clamp(LONG_ENOUGH[0], LONG_ENOUGH[1]);
        let (mut threads, mut rounds, mut best) = (FIRST_THREADS, 0, LEAST);
        while rounds < ROUNDS {
            // A browser's clock is coarse, and may show no time at all.
            let taken = time(threads).await?.max(Duration::from_millis(1));
            if taken >= long_enough || threads == MOST_THREADS {
                best = best.max(f64::from(threads) * f64::from(TURNS) / taken.as_secs_f64());
                rounds += 1;
            } else if threads >= MOST_UNTIMED_THREADS && began.elapsed().is_zero() {
                (best, rounds) = (ASSUMED, ROUNDS);
            } else {
                let growth = (1.5 * long_enough.div_duration_f64(taken)).min(8.0);
                threads = ((f64::from(threads) * growth) as u32).min(MOST_THREADS);
            }
        }
        self.speed.get_or_init(|| best);
        Ok(())
    }

    /// As [`Gpu::measure_speed`], and waits for it. A browser can't wait, so there [`Gpu::open`] has done it.
    pub(crate) fn learn_speed(&self) -> Result<(), GpuError> {
        if cfg!(target_arch = "wasm32") { Ok(()) } else { pollster::block_on(self.measure_speed()) }
    }

    pub(crate) fn speed_shader() -> Shader {
        Shader::compute("speed", "show_speed", Constants::default())
    }

    /// The same device, taken for one of another speed.
    pub(crate) fn with_speed(&self, speed: f64) -> Self {
        let mut gpu = self.clone();
        gpu.speed = std::sync::Arc::new(speed.into());
        gpu
    }
}
