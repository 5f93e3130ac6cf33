//! Passes on the GPU's reports as they come. wgpu hears of finished work only when it is asked, and a frame that asked
//! by waiting would leave the GPU idle while it lays out and records the next.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Sender, channel},
    },
    time::Duration,
};

use crate::Gpu;

/// Well below the share of a frame that steps may take, which the reports are used to measure.
const INTERVAL: Duration = Duration::from_micros(500);

/// Its thread ends with it.
pub(in crate::viewer) struct Poller(Sender<Arc<AtomicBool>>);

impl Poller {
    pub fn new(gpu: &Gpu) -> Self {
        let ((sender, receiver), device) = (channel::<Arc<AtomicBool>>(), gpu.device().clone());
        std::thread::spawn(move || {
            for is_done in receiver {
                // A blocking wait would hold a lock that the frame needs to free a buffer.
                while device.poll(wgpu::PollType::Poll).is_ok() && !is_done.load(Ordering::Relaxed) {
                    std::thread::sleep(INTERVAL);
                }
            }
        });
        Self(sender)
    }

    /// Polls until the work that has been submitted so far is done.
    pub fn follow(&self, gpu: &Gpu) {
        let is_done = Arc::<AtomicBool>::default();
        let _ = self.0.send(is_done.clone());
        gpu.queue().on_submitted_work_done(move || is_done.store(true, Ordering::Relaxed));
    }
}
