//! An open device.

use std::sync::{Arc, Mutex, OnceLock};

use super::{GpuError, Kernels, pipeline::Library};

/// A device and its queue. Clones share them, and the pipelines compiled so far.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub(crate) kernels: Kernels,
    /// Why it is not one of the adapters that come before it.
    pub(crate) passed_over: Arc<Vec<String>>,
    /// The first failure.
    fault: Arc<OnceLock<GpuError>>,
    pub(super) library: Arc<Mutex<Library>>,
    /// Small buffers that read-backs are done with.
    pub(super) spare_copies: Arc<Mutex<Vec<wgpu::Buffer>>>,
    pub(super) speed: Arc<OnceLock<f64>>,
    /// How many buffers, bind groups and pipelines have been made.
    #[cfg(test)]
    created: Arc<std::sync::atomic::AtomicU64>,
}

impl Gpu {
    /// Uses a device of your own, and leaves its error handlers as they are.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let forced = Kernels::forced();
        Self {
            kernels: forced.clone().ok().flatten().unwrap_or(Kernels::suiting(&device.adapter_info())),
            fault: Arc::new(forced.err().map_or_else(OnceLock::new, OnceLock::from)),
            device,
            queue,
            passed_over: Arc::default(),
            library: Arc::default(),
            spare_copies: Arc::default(),
            speed: Arc::default(),
            #[cfg(test)]
            created: Arc::default(),
        }
    }

    /// Opens the fastest adapter that will open.
    ///
    /// # Errors
    /// If there is none.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new() -> Result<Self, GpuError> {
        Self::named(None)
    }

    /// Opens the fastest adapter whose name contains `name`, in any letter case, and that will open.
    ///
    /// # Errors
    /// If there is none.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn named(name: Option<&str>) -> Result<Self, GpuError> {
        Ok(pollster::block_on(Self::open_best(&Self::instance(), name, None))?.0)
    }

    /// Opens `adapter` with the largest buffers that it offers, and catches its errors for [`Gpu::check`].
    ///
    /// # Errors
    /// If it won't open.
    pub async fn open(adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        let best = adapter.limits();
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("Gpu::device"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits {
                max_buffer_size: best.max_buffer_size,
                max_storage_buffer_binding_size: best.max_storage_buffer_binding_size,
                ..wgpu::Limits::defaults().using_resolution(best.clone()).or_worse_values_from(&best)
            },
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(GpuError::device)?;
        let gpu = Self::from_device(device, queue);
        let (on_error, on_loss) = (gpu.fault.clone(), gpu.fault.clone());
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(GpuError::device(error)))));
        gpu.device.set_device_lost_callback(move |reason, message| {
            drop(on_loss.set(GpuError::device(format!("the device was lost ({reason:?}) {message}"))));
        });
        gpu.check()?;
        if cfg!(target_arch = "wasm32") {
            gpu.measure_speed().await?;
        }
        Ok(gpu)
    }

    pub(crate) fn instance() -> wgpu::Instance {
        // A debug build would otherwise ask for validation layers, and slow every shader with debug information.
        // wgpu's check of indirect calls would add a dispatch to each. Our own shaders write their arguments, within
        // the limits and with no first vertex or instance. Wine's DirectX 12 draws nothing with that check on.
        let flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(
            wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() }.with_env(),
        )
    }

    /// The adapters that run compute shaders, fastest kind first.
    pub(crate) async fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
        use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
        let mut adapters = if cfg!(target_arch = "wasm32") {
            // A browser shows one adapter, and by default a laptop's weaker one.
            let power_preference = wgpu::PowerPreference::HighPerformance;
            let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
            instance.request_adapter(&options).await.into_iter().collect()
        } else {
            instance.enumerate_adapters(wgpu::Backends::all()).await
        };
        adapters.retain(|adapter| {
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        });
        adapters.sort_by_key(|adapter| {
            let kind = adapter.get_info().device_type;
            (kind == Cpu, kind != DiscreteGpu, kind != IntegratedGpu)
        });
        adapters
    }

    /// Opens the fastest adapter that has `name` in its own, can draw on `surface`, and will open.
    pub(crate) async fn open_best(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<(Self, wgpu::Adapter), GpuError> {
        let mut adapters = Self::adapters(instance).await;
        adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        let known: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let name = name.unwrap_or_default();
        adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase()));
        let (mut adapters, mut passed_over) = (adapters.into_iter().peekable(), Vec::new());
        while let Some(adapter) = adapters.next() {
            let mut opened = Self::open(&adapter).await;
            // A device may open although its compiler is broken. The last one is left to say so in its own time.
            if adapters.peek().is_some() {
                opened = opened.and_then(|gpu| gpu.compile(&Self::speed_shader()).map(|_| gpu));
            }
            match (opened, adapters.peek()) {
                (Ok(gpu), _) => return Ok((Self { passed_over: passed_over.into(), ..gpu }, adapter)),
                (Err(cause @ (GpuError::Device(_) | GpuError::Shader(_))), Some(next)) => {
                    let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
                    let [failed, next] = [&adapter, next].map(|adapter| Self::describe(&adapter.get_info()));
                    let remark = format!("“{failed}” won't open ({cause}); going on to “{next}”");
                    log::warn!("{remark}");
                    passed_over.push(remark);
                }
                (Err(error), _) => return Err(error),
            }
        }
        Err(if known.is_empty() {
            GpuError::NoAdapter
        } else {
            GpuError::UnknownAdapter { name: name.to_owned(), known }
        })
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Whether the adapter is a driver that runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The adapter's name and driver, marked if it is a software one.
    pub fn description(&self) -> String {
        let info = self.device.adapter_info();
        Self::describe(&info) + &self.kernels.remark(&info)
    }

    pub(crate) fn describe(info: &wgpu::AdapterInfo) -> String {
        let (backend, software) = (format!("{:?}", info.backend), info.device_type == wgpu::DeviceType::Cpu);
        let driver = info.driver_info.split(" (").next().unwrap_or_default();
        let parts: [&str; 4] = [&info.name, driver, &backend, if software { "software, not a GPU" } else { "" }];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// Reports the first failure of a device that this crate opened.
    ///
    /// # Errors
    /// If the device was lost, ran out of memory or refused a command.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Records a failure that the driver has not reported, so that nothing goes on with this device.
    pub(crate) fn fail(&self, cause: &str) -> GpuError {
        self.fault.get_or_init(|| GpuError::device(cause)).clone()
    }

    /// Blocks until all submitted work is done.
    ///
    /// # Errors
    /// As [`Gpu::check`].
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(&self) -> Result<(), GpuError> {
        self.wait_for(None)
    }

    /// Blocks until the given submission is done, or the latest one if `None`.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), GpuError> {
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        waited.map(drop).map_err(GpuError::device)
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// A zeroed buffer that can be copied both ways. It is never empty, since a binding can't be.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        self.exact_buffer(label, size.next_multiple_of(16).max(64), usage)
    }

    pub(super) fn exact_buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        #[cfg(test)]
        self.count_creation();
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(label, size, wgpu::BufferUsages::STORAGE)
    }

    /// A uniform buffer that starts as `value`.
    pub(crate) fn uniform<T: bytemuck::Pod>(&self, label: &str, value: &T) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM);
        self.write(&buffer, 0, std::slice::from_ref(value));
        buffer
    }

    /// Writes `values` from element `first` on, ahead of all commands of the next submit.
    pub(crate) fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, first: u64, values: &[T]) {
        self.queue.write_buffer(buffer, first * size_of::<T>() as u64, bytemuck::cast_slice(values));
    }
}

#[cfg(test)]
impl Gpu {
    pub(super) fn count_creation(&self) {
        self.created.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    }

    pub(crate) fn creations(&self) -> u64 {
        self.created.load(std::sync::atomic::Ordering::Relaxed)
    }
}

/// The size in bytes of the largest buffer that can be bound as storage.
pub(crate) fn largest_buffer(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}
