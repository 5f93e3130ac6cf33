//! The code that knows file formats and fonts. With its libraries it is a third of what a page would download, and
//! most scenarios need none of it.
//!
//! So the rest of `geometry` calls only the functions in `direct`, which take and give plain data. The engine for pages
//! has those of `remote` in their place, which call a second WebAssembly module. So has the viewer in a browser, but for the
//! few that its presets need.

mod brightness;
mod direct;
mod gltf;
mod mark;
mod mtl;
mod obj;
mod photograph;
mod picture;
mod polygon;
#[cfg(remote_readers)]
mod remote;
#[cfg(page_readers)]
mod served;
pub(super) mod simplify;
mod statements;
mod stl;
mod svg;
mod text;

#[cfg(not(remote_readers))]
pub(super) use direct::*;
#[cfg(remote_readers)]
pub(super) use remote::*;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Model, Paint, Parsed, ReadPart, Vertex, lattice, linear_of, mask, model, srgb_of};

/// What a file holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    pub figure: Figure,
    /// What reading it left out.
    pub remarks: Vec<String>,
    pub clip_names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Figure {
    Mesh(Arc<Model>),
    Picture(picture::Bitmap),
    /// A photograph, or a scene with no triangles. It may serve as a sky or a camera.
    Shapeless,
}

pub(super) fn extension(name: &str) -> String {
    std::path::Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
