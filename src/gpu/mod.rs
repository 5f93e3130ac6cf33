//! The device, shader assembly, dispatch and read-back. Nothing here knows of boids.

mod device;
mod kernel;
mod readback;
mod scan;
mod shader;

pub use device::{Gpu, GpuError};
pub use readback::Readback;

pub(crate) use kernel::{Bindings, Dispatch, Layout, WORKGROUP_SIZE};
pub(crate) use scan::Scan;
#[cfg(test)]
pub(crate) use shader::assert_layout;
pub(crate) use shader::{Source, gpu_struct, wgsl};
