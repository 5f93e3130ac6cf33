//! The two shapes that the kernels come in.

use super::GpuError;

const VARIABLE: &str = "MURMUR_KERNELS";

/// Both find the same neighbours. They may sample a crowd differently, and round sums differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernels {
    /// Many threads with few registers each.
    Gpu,
    /// Few threads, which share their reads among boids.
    Cpu,
}

impl Kernels {
    pub fn suiting(adapter: &wgpu::AdapterInfo) -> Self {
        if adapter.device_type == wgpu::DeviceType::Cpu { Self::Cpu } else { Self::Gpu }
    }

    /// The shape that the environment asks for, if any.
    pub fn forced() -> Result<Option<Self>, GpuError> {
        match std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "" => Ok(None),
            "gpu" => Ok(Some(Self::Gpu)),
            "cpu" => Ok(Some(Self::Cpu)),
            other => Err(GpuError::UnknownKernels(other.to_owned())),
        }
    }

    /// What to add to an adapter's description, since a shape that is not its own changes times and rounding.
    pub fn remark(self, adapter: &wgpu::AdapterInfo) -> String {
        if self == Self::suiting(adapter) { String::new() } else { format!("; {VARIABLE}={self:?}").to_uppercase() }
    }
}
