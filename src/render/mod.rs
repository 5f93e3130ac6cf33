//! Draws a flock into any texture, straight from its buffers.
//!
//! A picture is a list of phases, which `phases` plans without a device and `renderer` records. Boids too small to have
//! a shape add their area to a density map, which is cheaper than a triangle and doesn't flicker. Larger ones are
//! listed and drawn as quads, whose outlines are computed for each pixel, and in 3D the nearest are meshes. None of
//! this depends on the order in which threads ran.

mod budget;
mod chase;
mod director;
mod frame;
mod host;
mod layers;
mod lighting;
mod model;
pub(crate) mod palette;
mod panorama;
mod phases;
mod picture;
mod poses;
mod presences;
mod projection;
mod renderer;
mod scene;
mod scenery;
mod scratch;
mod shaders;
mod shadows;
mod surroundings;

pub use frame::Frame;
pub use host::Host;
pub use lighting::Lighting;
pub use picture::{Canvas, Picture};
pub use poses::{Pose, Poses};
pub use projection::Projection;
pub use renderer::Renderer;

pub(crate) use budget::Budget;
pub(crate) use chase::{Chase, shortest_turn};
pub(crate) use director::Director;
pub(crate) use host::Hosting;
pub(crate) use layers::begin_flat;
pub(crate) use shaders::{Shaders, shading};
