//! Shapes from files and from text, and the two things that the engine makes of them: a distance field to keep out of,
//! and a list of cells to fill. Nothing here knows of scenarios or of a GPU.

mod asset;
mod curve;
mod field;
mod filling;
mod gltf;
mod lattice;
mod mask;
mod mesh;
mod text;
mod triangle;

pub(crate) use asset::{Asset, MAX_ASSET_BYTES, Source};
pub(crate) use curve::Curve;
pub(crate) use field::DistanceField;
pub(crate) use filling::Filling;
pub(crate) use text::{filling_of_text, missing_letters};

/// What is wrong with a file, to follow its name.
type Outcome<T> = Result<T, String>;
