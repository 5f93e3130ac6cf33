//! Values on their way back from the GPU.

use std::{
    pin::Pin,
    sync::{Arc, Mutex, PoisonError},
};

use futures_channel::oneshot;
use wgpu::WasmNotSend;

use super::{Gpu, GpuError};

/// Up to this many copies of up to this many bytes are kept for later read-backs, so that a run makes none.
const MOST_SPARE: usize = 32;
const LARGEST_SPARE: u64 = 1 << 18;

trait Decoder<T>: FnOnce(&[&[u8]]) -> Result<T, GpuError> + WasmNotSend {}
impl<T, F: FnOnce(&[&[u8]]) -> Result<T, GpuError> + WasmNotSend> Decoder<T> for F {}

/// The lock is never taken. It lets a simulation that holds a read-back be shared, as a game engine's resources are.
struct Decode<T>(Mutex<Box<dyn Decoder<T>>>);

impl<T> Decode<T> {
    fn new(decode: impl FnOnce(&[&[u8]]) -> Result<T, GpuError> + WasmNotSend + 'static) -> Self {
        Self(Mutex::new(Box::new(decode)))
    }

    fn run(self, bytes: &[&[u8]]) -> Result<T, GpuError> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)(bytes)
    }
}

/// A value that the GPU is still working on. It shows the buffers as they were when it was asked for.
///
/// Poll it, wait for it or await it, on any thread.
#[must_use = "a read-back does nothing for you until it is polled or waited for"]
pub struct Readback<T> {
    gpu: Gpu,
    copies: Vec<Copy>,
    /// The submit that fills them.
    submission: Option<wgpu::SubmissionIndex>,
    /// `None` once the value has been taken.
    decode: Option<Decode<T>>,
    /// An error from before anything was submitted.
    failure: Option<GpuError>,
}

struct Copy {
    buffer: wgpu::Buffer,
    /// `None` once it is mapped.
    mapping: Option<oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>>,
    spare: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Drop for Copy {
    /// Keeps the buffer or frees it now. A browser would hold it until garbage collection.
    fn drop(&mut self) {
        if self.mapping.is_some() || self.buffer.size() > LARGEST_SPARE {
            return self.buffer.destroy();
        }
        self.buffer.unmap();
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        spare.push(self.buffer.clone());
        if spare.len() > MOST_SPARE {
            spare.remove(0).destroy();
        }
    }
}

impl Gpu {
    pub(crate) fn readable(&self, size: u64) -> wgpu::Buffer {
        let mut spare = self.spare_copies.lock().unwrap_or_else(PoisonError::into_inner);
        match spare.iter().rposition(|buffer| buffer.size() == size) {
            Some(place) => spare.remove(place),
            None => {
                self.exact_buffer("Readback::copy", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
            }
        }
    }

    /// Submits `encoder`, which fills some buffers from [`Gpu::readable`].
    pub(crate) fn read_buffers<T>(
        &self,
        encoder: wgpu::CommandEncoder,
        buffers: Vec<wgpu::Buffer>,
        decode: impl FnOnce(&[&[u8]]) -> T + Send + 'static,
    ) -> Readback<T> {
        let submission = Some(self.queue().submit([encoder.finish()]));
        let map = |buffer: wgpu::Buffer| {
            let (sender, receiver) = oneshot::channel();
            buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
            Copy { buffer, mapping: Some(receiver), spare: self.spare_copies.clone() }
        };
        let copies = buffers.into_iter().map(map).collect();
        let decode = Decode::new(|bytes| Ok(decode(bytes)));
        Readback { gpu: self.clone(), copies, submission, decode: Some(decode), failure: None }
    }

    /// A read-back of what the host knows already.
    pub(crate) fn known<T: Send + 'static>(&self, value: T) -> Readback<T> {
        let decode = Decode::new(|_| Ok(value));
        Readback { gpu: self.clone(), copies: Vec::new(), submission: None, decode: Some(decode), failure: None }
    }

    /// A read-back that only ever gives this error.
    pub(crate) fn failed_read<T>(&self, error: GpuError) -> Readback<T> {
        Readback { gpu: self.clone(), copies: Vec::new(), submission: None, decode: None, failure: Some(error) }
    }
}

impl<T: 'static> Readback<T> {
    pub(crate) fn map<U>(self, then: impl FnOnce(T) -> U + WasmNotSend + 'static) -> Readback<U> {
        self.try_map(|value| Ok(then(value)))
    }

    pub(crate) fn try_map<U>(self, then: impl FnOnce(T) -> Result<U, GpuError> + WasmNotSend + 'static) -> Readback<U> {
        let Self { gpu, copies, submission, decode, failure } = self;
        let decode = decode.map(|decode| Decode::new(|bytes| then(decode.run(bytes)?)));
        Readback { gpu, copies, submission, decode, failure }
    }

    /// For a value that may need further read-backs. The thread that takes it waits for those.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn then_wait<U>(self, rest: impl AsyncFnOnce(T) -> Result<U, GpuError> + Send + 'static) -> Readback<U> {
        self.try_map(|value| pollster::block_on(rest(value)))
    }

    /// Both values at once. `later` must have been asked for after this one.
    pub(crate) fn and<U: 'static>(mut self, later: Readback<U>) -> Readback<(T, U)> {
        let split = self.copies.len();
        self.copies.extend(later.copies);
        let decode = self.decode.zip(later.decode).map(|(first, second)| {
            Decode::new(move |bytes| Ok((first.run(&bytes[..split])?, second.run(&bytes[split..])?)))
        });
        let failure = self.failure.or(later.failure);
        Readback { gpu: self.gpu, copies: self.copies, submission: later.submission, decode, failure }
    }
}

impl<T> Readback<T> {
    /// The value, once, if it has arrived. Never blocks.
    ///
    /// # Errors
    /// If the device failed.
    pub fn poll(&mut self) -> Result<Option<T>, GpuError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.gpu.device().poll(wgpu::PollType::Poll).map_err(GpuError::device)?;
        self.gpu.check()?;
        for copy in &mut self.copies {
            let Some(mapping) = &mut copy.mapping else { continue };
            match mapping.try_recv().map_err(GpuError::device)? {
                Some(result) => result.map_err(GpuError::device)?,
                None => return Ok(None),
            }
            copy.mapping = None;
        }
        let views: Result<Vec<_>, _> = self.copies.iter().map(|copy| copy.buffer.get_mapped_range(..)).collect();
        let views = views.map_err(GpuError::device)?;
        self.decode.take().map(|decode| decode.run(&views.iter().map(|view| &**view).collect::<Vec<_>>())).transpose()
    }

    /// The value, once it has arrived. `.await` on the read-back itself does the same, under any executor.
    ///
    /// # Errors
    /// If the device failed, or [`Readback::poll`] has taken the value.
    pub async fn arrival(mut self) -> Result<T, GpuError> {
        // Outside a browser, wgpu runs map callbacks only while some thread polls the device.
        #[cfg(not(target_arch = "wasm32"))]
        {
            if let Some(value) = self.poll()? {
                return Ok(value);
            }
            let ((sender, waited), gpu, submission) = (oneshot::channel(), self.gpu.clone(), self.submission.clone());
            std::thread::spawn(move || sender.send(gpu.wait_for(submission)));
            waited.await.map_err(GpuError::device)??;
        }
        for copy in &mut self.copies {
            if let Some(mapping) = &mut copy.mapping {
                mapping.await.map_err(GpuError::device)?.map_err(GpuError::device)?;
            }
            copy.mapping = None;
        }
        self.poll()?.ok_or_else(|| GpuError::device("a read-back was awaited after its value had been taken"))
    }

    /// Blocks until the value is there.
    ///
    /// # Errors
    /// If the device failed, or [`Readback::poll`] has taken the value.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(mut self) -> Result<T, GpuError> {
        while self.decode.is_some() || self.failure.is_some() {
            // This loops because another thread that polls the device may run the map callback, a moment later.
            self.submission.iter().try_for_each(|own| self.gpu.wait_for(Some(own.clone())))?;
            if let Some(value) = self.poll()? {
                return Ok(value);
            }
        }
        Err(GpuError::device("a read-back was waited for after its value had been taken"))
    }
}

#[cfg(not(target_arch = "wasm32"))]
type Arrival<T> = Pin<Box<dyn Future<Output = Result<T, GpuError>> + Send>>;
#[cfg(target_arch = "wasm32")]
type Arrival<T> = Pin<Box<dyn Future<Output = Result<T, GpuError>>>>;

impl<T: 'static> IntoFuture for Readback<T> {
    type Output = Result<T, GpuError>;
    type IntoFuture = Arrival<T>;

    fn into_future(self) -> Arrival<T> {
        Box::pin(self.arrival())
    }
}

impl<T> std::fmt::Debug for Readback<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Readback").finish_non_exhaustive()
    }
}
