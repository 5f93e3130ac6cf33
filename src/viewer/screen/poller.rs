//! Passes on the GPU's reports as they come. wgpu hears of finished work only when it is asked, and a frame that asked
//! by waiting would leave the GPU idle while it lays out and records the next.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Sender, channel},
    },
    thread::JoinHandle,
    time::Duration,
};

use crate::Gpu;

/// Well below the share of a frame that steps may take, which the reports are used to measure.
const INTERVAL: Duration = Duration::from_micros(500);

pub(super) struct Poller {
    /// Each flag is set once some work is done. The thread ends when there is no sender.
    flags: Option<Sender<Arc<AtomicBool>>>,
    thread: Option<JoinHandle<()>>,
}

impl Poller {
    pub fn new(gpu: &Gpu) -> Self {
        let ((sender, receiver), device) = (channel::<Arc<AtomicBool>>(), gpu.device().clone());
        let thread = std::thread::spawn(move || {
            for is_done in receiver {
                // A blocking wait would hold a lock that the frame needs to free a buffer.
                while device.poll(wgpu::PollType::Poll).is_ok() && !is_done.load(Ordering::Relaxed) {
                    std::thread::sleep(INTERVAL);
                }
            }
        });
        Self { flags: Some(sender), thread: Some(thread) }
    }

    /// Polls until the work that has been submitted so far is done.
    pub fn follow(&self, gpu: &Gpu) {
        let is_done = Arc::<AtomicBool>::default();
        self.flags.iter().for_each(|flags| drop(flags.send(is_done.clone())));
        gpu.queue().on_submitted_work_done(move || is_done.store(true, Ordering::Relaxed));
    }
}

impl Drop for Poller {
    /// The thread may be the last to hold the device. It must not unload the driver while the program is exiting.
    fn drop(&mut self) {
        self.flags = None;
        self.thread.take().map(JoinHandle::join);
    }
}
