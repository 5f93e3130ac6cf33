//! All that can be asked of the readers. `fetch` gets the name of the file, and those of others from the same start.

use std::sync::Arc;

use super::{
    Contents, Figure, Model, Parsed, ReadPart, extension, gltf, mask::Mask, obj, picture::Bitmap, simplify, stl, svg,
    text,
};
use crate::geometry::{
    CameraPath, Panorama,
    creature::{Clip, Creature},
};

/// The ending of `name` tells the format.
pub(in crate::geometry) fn figure(name: &str, fetch: ReadPart<'_>) -> Parsed<Contents> {
    let (mut remarks, mut clip_names, part) = (Vec::new(), Vec::new(), &beside(name, fetch));
    let figure = match extension(name).as_str() {
        "gltf" | "glb" => {
            let file = gltf::File::open(&fetch(name)?, part)?;
            clip_names = file.clip_names();
            let model = file.model(part, &mut remarks)?;
            if model.triangles.is_empty() { Figure::Shapeless } else { Figure::Mesh(model.into()) }
        }
        "obj" => return wavefront(name, fetch),
        "stl" => Figure::Mesh(stl::read(&fetch(name)?)?.into()),
        "png" => Figure::Picture(Bitmap::from_png(&fetch(name)?)?),
        "svg" => Figure::Picture(svg::read(&fetch(name)?, &mut remarks)?),
        "hdr" | "exr" | "jpg" | "jpeg" => fetch(name).map(|_| Figure::Shapeless)?,
        _ => {
            let shapes = "a mesh (.gltf, .glb, .obj or .stl) or a picture (.png or .svg)";
            return Err(format!("expected {shapes}, or for a sky .hdr, .exr, .jpg or .png"));
        }
    };
    remarks.dedup();
    Ok(Contents { figure, remarks, clip_names })
}

/// An OBJ file, as each built-in model is.
pub(super) fn wavefront(name: &str, fetch: ReadPart<'_>) -> Parsed<Contents> {
    let mut remarks = Vec::new();
    let figure = Figure::Mesh(obj::read(&fetch(name)?, &beside(name, fetch), &mut remarks)?.into());
    remarks.dedup();
    Ok(Contents { figure, remarks, clip_names: Vec::new() })
}

pub(in crate::geometry) fn camera_path(name: &str, fetch: ReadPart<'_>) -> Parsed<CameraPath> {
    gltf::File::open(&fetch(name)?, &beside(name, fetch))?.camera_path()
}

pub(in crate::geometry) fn panorama(bytes: &[u8]) -> Parsed<Panorama> {
    super::photograph::panorama(bytes)
}

/// Plays one of a glTF file's clips, for the vertices with the places `kept`.
pub(in crate::geometry) fn clip(name: &str, place: usize, kept: &[u32], fetch: ReadPart<'_>) -> Parsed<Clip> {
    gltf::File::open(&fetch(name)?, &beside(name, fetch))?.play(place, kept)
}

/// With as few triangles as a boid may have. Also gives the place that each of its vertices has in `model`.
pub(in crate::geometry) fn simplified(model: &Arc<Model>) -> Parsed<(Arc<Model>, Vec<u32>)> {
    Ok(simplify::to_at_most(model, Creature::MOST_TRIANGLES))
}

pub(in crate::geometry) fn brightness(png: &[u8], cells: glam::UVec2) -> Parsed<Vec<f32>> {
    super::brightness::in_cells(png, cells)
}

/// `None` for text with nothing to show.
pub(in crate::geometry) fn lettering(text: &str) -> Parsed<Option<Mask>> {
    Ok(text::mask_of_text(text))
}

/// Those that the font lacks, each once.
pub(in crate::geometry) fn missing_letters(text: &str) -> Parsed<String> {
    Ok(text::missing_letters(text))
}

/// Reads the files that `name` names.
fn beside(name: &str, fetch: ReadPart<'_>) -> impl Fn(&str) -> Parsed<Arc<[u8]>> {
    let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    move |path| fetch(&format!("{folder}{path}")).map_err(|problem| format!("it needs {path:.200}: {problem}"))
}
