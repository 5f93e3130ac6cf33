//! The device, shaders, dispatch and read-back. Nothing here knows of boids.

mod bindings;
mod device;
mod dispatch;
mod error;
mod layout;
mod pipeline;
mod readback;
mod scan;
mod shader;

pub use bindings::Bindings;
pub use device::Gpu;
pub use dispatch::Dispatch;
pub use error::{GpuError, ShaderError};
pub use readback::Readback;
pub use scan::Scan;
pub use shader::{Constants, Module, Shader};

pub(crate) use dispatch::WORKGROUP_SIZE;
pub(crate) use layout::gpu_struct;
#[cfg(test)]
pub(crate) use layout::{assert_constants, assert_same_layout};
pub(crate) use shader::Stage;
