//! The device, shaders, dispatch and read-back. Nothing here knows of boids.

mod bindings;
mod device;
mod dispatch;
mod error;
mod pipeline;
mod readback;
mod scan;
mod shader;
mod twin;

pub use bindings::Bindings;
pub use device::Gpu;
pub use dispatch::Dispatch;
pub use error::{GpuError, ShaderError};
pub use readback::Readback;
pub use scan::Scan;
pub use shader::{Constants, Module, Shader};

pub(crate) use dispatch::WORKGROUP_SIZE;
pub(crate) use shader::Stage;
pub(crate) use twin::gpu_struct;
#[cfg(test)]
pub(crate) use twin::{assert_constants, assert_twins};
