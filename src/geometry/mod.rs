//! Shapes from files and from text, and what the engine makes of them: a distance field to keep out of, a list of cells
//! to fill, and a model to draw. Skies and cameras come from files too. Nothing here knows of scenarios or of a GPU.

mod asset;
pub(crate) mod bodies;
mod camera_path;
mod creature;
mod curve;
mod distance_field;
mod filling;
mod lattice;
mod mask;
mod mesh;
mod model;
mod panorama;
mod readers;
mod silhouette;
mod triangle;

pub(crate) use asset::{Asset, SourceFile};
pub(crate) use camera_path::CameraPath;
pub(crate) use creature::{Clip, Clips, Creature};
pub(crate) use curve::Curve;
pub(crate) use distance_field::DistanceField;
pub(crate) use filling::Filling;
pub(crate) use model::{Model, Paint, Vertex, bounds_of, linear_of, srgb_of};
pub(crate) use panorama::{Level, Panorama};

/// The most that a file and the files that it names may hold together.
pub(crate) const MAX_ASSET_BYTES: usize = 256 << 20;

/// What is wrong with a file, to follow its name.
type Parsed<T> = Result<T, String>;

/// Reads a file that an asset's own names, by a path from there.
type ReadPart<'a> = &'a dyn Fn(&str) -> Parsed<std::sync::Arc<[u8]>>;

/// Text with nothing to show has no cells.
pub(crate) fn filling_of_text(text: &str) -> Filling {
    readers::lettering(text).ok().flatten().map_or_else(Filling::default, |mask| Filling::of_mask(&mask))
}

/// Those that the font lacks, each once.
pub(crate) fn missing_letters(text: &str) -> String {
    readers::missing_letters(text).unwrap_or_default()
}

/// The mean in each of some cells that cover a PNG picture, row by row from the top. Black and transparent are 0, white
/// is 1, and a grey has its own level.
pub(crate) fn brightness(png: &[u8], cells: glam::UVec2) -> Parsed<Vec<f32>> {
    readers::brightness(png, cells)
}

/// With at most this many triangles.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn simplified(model: &std::sync::Arc<Model>, triangles: usize) -> std::sync::Arc<Model> {
    readers::simplify::to_at_most(model, triangles).0
}
