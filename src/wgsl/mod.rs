//! What Rust knows of the shaders' text: their flags, their constants, and what is wrong with one.

mod constant;
#[cfg(not(target_arch = "wasm32"))]
mod fault;
mod flag;

pub use flag::Flag;

pub(crate) use constant::{constant_in, from_shader};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use fault::first_fault;
