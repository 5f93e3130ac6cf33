//! All that can be asked of the readers. `fetch` gets the name of the file, and those of others from the same start.

use std::sync::Arc;

use super::{
    Contents, Figure, Model, Parsed, ReadPart, extension, gltf, mask::Mask, obj, picture::Bitmap, simplify, stl, svg,
    text,
};
use crate::geometry::creature::{Clip, Creature};

/// The ending of `name` tells the format.
pub(in crate::geometry) fn figure(name: &str, fetch: ReadPart<'_>) -> Parsed<Contents> {
    let (mut remarks, mut clip_names, part) = (Vec::new(), Vec::new(), &beside(name, fetch));
    let figure = match extension(name).as_str() {
        "gltf" | "glb" => {
            let file = gltf::File::open(&fetch(name)?, part)?;
            clip_names = file.clip_names();
            Figure::Mesh(file.model(part, &mut remarks)?.into())
        }
        "obj" => Figure::Mesh(obj::read(&fetch(name)?, part, &mut remarks)?.into()),
        "stl" => Figure::Mesh(stl::read(&fetch(name)?)?.into()),
        "png" => Figure::Picture(Bitmap::from_png(&fetch(name)?)?),
        "svg" => Figure::Picture(svg::read(&fetch(name)?, &mut remarks)?),
        _ => return Err("expected a mesh (.gltf, .glb, .obj or .stl) or a picture (.png or .svg)".to_owned()),
    };
    remarks.dedup();
    Ok(Contents { figure, remarks, clip_names })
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
