//! Draws a simulation into any texture, straight from its buffers.
//!
//! A compute pass classifies the boids. Those too small to have a shape add their area to a density map, which is
//! cheaper than a triangle and doesn't flicker. The rest are listed and drawn as instanced quads, whose
//! outlines are computed for each pixel. Neither way depends on the order in which threads ran.

#[cfg(viewer)]
mod chase;
mod frame;
pub(crate) mod palette;
mod picture;
mod projection;
mod renderer;
mod scene;
mod scratch;
mod shaders;

pub use frame::Frame;
pub use picture::{Canvas, Picture};
pub use projection::Projection;
pub use renderer::Renderer;

#[cfg(viewer)]
pub(crate) use chase::{Chase, shortest_turn};
pub(crate) use shaders::Shaders;
#[cfg(feature = "cli")]
pub(crate) use shaders::shading;
