//! The device, shader assembly, dispatch and read-back. Nothing here knows of boids.

mod device;
mod kernel;
mod readback;
mod scan;
mod shader;
mod twin;

pub use device::{Gpu, GpuError};
pub use readback::Readback;

pub(crate) use kernel::{Bindings, Dispatch, Layout, WORKGROUP_SIZE};
pub(crate) use scan::Scan;
pub(crate) use shader::{Source, wgsl};
#[cfg(test)]
pub(crate) use twin::assert_twins;
pub(crate) use twin::gpu_struct;
