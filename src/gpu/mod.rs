//! The device, shaders, dispatch and read-back. Nothing here knows of boids.

mod bindings;
mod bound;
mod compile;
mod device;
mod dispatch;
mod error;
mod kernels;
mod layout;
mod pipeline;
mod query;
mod readback;
mod scan;
mod shader;
mod speed;
mod texels;
mod texture;
mod uniforms;
mod upload;

pub use bindings::Bindings;
pub use device::Gpu;
pub use dispatch::Dispatch;
pub use error::{GpuError, ShaderError};
pub use readback::Readback;
pub use scan::Scan;
pub use shader::{Constants, Module, Shader};

pub(crate) use bound::{BindGroups, Borrowers, Bound};
pub(crate) use device::largest_buffer;
pub(crate) use dispatch::{WORKGROUP_SIZE, rows_of};
pub(crate) use kernels::Kernels;
#[cfg(test)]
pub(crate) use layout::assert_same_layout;
pub(crate) use layout::gpu_struct;
pub(crate) use query::Query;
pub(crate) use shader::{DepthTest, Edits, EntryPoints, Resource, Target, file_text};
pub(crate) use texels::{Texels, WordTexture};
pub(crate) use uniforms::Uniforms;
pub(crate) use upload::Staging;
