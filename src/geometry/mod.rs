//! Shapes from files and from text, and what the engine makes of them: a distance field to keep out of, a list of cells
//! to fill, and a model to draw. Nothing here knows of scenarios or of a GPU.

mod asset;
pub(crate) mod bodies;
mod brightness;
mod creature;
mod curve;
mod distance_field;
mod filling;
mod gltf;
mod lattice;
mod mark;
mod mask;
mod mesh;
mod model;
mod mtl;
mod obj;
mod picture;
mod polygon;
mod silhouette;
mod simplify;
mod statements;
mod stl;
mod svg;
mod text;
mod triangle;

pub(crate) use asset::{Asset, SourceFile};
pub(crate) use brightness::brightness;
pub(crate) use creature::Creature;
pub(crate) use curve::Curve;
pub(crate) use distance_field::DistanceField;
pub(crate) use filling::Filling;
pub(crate) use model::{Model, Paint, Vertex, bounds_of, linear_of, srgb_of};
pub(crate) use text::{filling_of_text, missing_letters};

/// The most that a file and the files that it names may hold together.
pub(crate) const MAX_ASSET_BYTES: usize = 256 << 20;

/// What is wrong with a file, to follow its name.
type Parsed<T> = Result<T, String>;

/// Reads a file that an asset's own names, by a path from there.
type ReadPart<'a> = &'a dyn Fn(&str) -> Parsed<std::sync::Arc<[u8]>>;
