//! OBJ files, with the colours and textures of their MTL files.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use indexmap::IndexSet;
use tobj::LoadError;

use super::{
    Model, Paint, Parsed, ReadPart, Vertex, linear_of,
    mtl::{self, Material},
    polygon::triangulate,
    statements::{keyword_and_rest, numbered_lines, without_comment},
};
use crate::text::quoted;

pub(super) fn read(bytes: &[u8], part: ReadPart<'_>, remarks: &mut Vec<String>) -> Parsed<Model> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let statements = Statements::of(&text);
    let (parts, materials) = (statements.parts()?, statements.materials(part, remarks));

    let (mut model, mut textures) = (Model::default(), HashMap::new());
    for tobj::Model { name, mesh, .. } in parts {
        let material = name.parse().ok().and_then(|place| materials.get(*statements.used.get_index(place)?));
        let texture = material.and_then(|material| material.texture.as_ref()).and_then(|path| {
            *textures.entry(path).or_insert_with(|| {
                let added = part(path).and_then(|bytes| model.add_texture(&bytes, 0.5));
                added.map_err(|problem| remarks.push(format!("a texture is left out: {problem}"))).ok()
            })
        });
        // Exporters write some grey beside a texture, and don't mean it to darken that.
        let diffuse = material.and_then(|material| material.colour).filter(|_| texture.is_none());
        let glow = material.and_then(|material| material.glow).filter(|&glow| Paint::outshines(glow, diffuse));
        let triple = |numbers: &[f32], index: usize| numbers.as_chunks().0.get(index).copied().map(Vec3::from);
        let vertex = |index| Vertex {
            position: triple(&mesh.positions, index).unwrap_or_default(),
            normal: triple(&mesh.normals, index).unwrap_or_default().normalize_or_zero(),
        };
        let paint = |index| Paint {
            colour: glow.or(triple(&mesh.vertex_color, index).map(linear_of)).or(diffuse).unwrap_or(Vec3::ONE),
            glows: glow.is_some(),
            texture,
            uv: mesh.texcoords.as_chunks().0.get(index).map_or(Vec2::ZERO, |&[u, v]| Vec2::new(u, 1.0 - v)),
        };
        // `tobj` gives no sizes if all the faces are triangles.
        let (mut sizes, mut rest, mut triangles) = (mesh.face_arities.iter(), &mesh.indices[..], Vec::new());
        while let Some(face) = rest.split_off(..sizes.next().map_or(3, |&size| size as usize)) {
            triangulate(face, |index| vertex(index as usize).position, &mut triangles);
        }
        model.add((0..mesh.positions.len() / 3).map(vertex), (0..).map(paint), &triangles)?;
    }
    Ok(model)
}

/// A file's statements, sorted by what they are about.
#[derive(Default)]
struct Statements<'a> {
    /// For `tobj`, which knows no comments after numbers or lines that go on. Each line has kept its number, and each
    /// change of material starts an object, which is named by the material's place in `used`.
    geometry: String,
    libraries: IndexSet<&'a str>,
    used: IndexSet<&'a str>,
}

impl<'a> Statements<'a> {
    fn of(text: &'a str) -> Self {
        let (mut all, mut lines) = (Self::default(), numbered_lines(text).map(|(_, line)| line));
        while let Some(line) = lines.next() {
            let mut ends = 1;
            match keyword_and_rest(line) {
                ("mtllib", path) => _ = all.libraries.insert(path),
                ("usemtl", name) => all.geometry += &format!("o {}", all.used.insert_full(name).0),
                (keyword @ ("v" | "vt" | "vn" | "f"), _) => {
                    let mut piece = without_comment(line);
                    while let Some(start) = piece.strip_suffix('\\') {
                        all.geometry.extend([start, " "]);
                        (piece, ends) = (without_comment(lines.next().unwrap_or_default()), ends + 1);
                    }
                    // A texture's second coordinate may be left out.
                    all.geometry.extend([piece, if keyword == "vt" { " 0" } else { "" }]);
                }
                _ => {}
            }
            all.geometry.extend(std::iter::repeat_n('\n', ends));
        }
        all
    }

    fn parts(&self) -> Parsed<Vec<tobj::Model>> {
        use LoadError::{ColorParseError, FaceParseError, NormalParseError, PositionParseError, TexcoordParseError};
        let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
        let mut unread = self.geometry.as_bytes();
        match tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default())) {
            Ok((parts, _)) => Ok(parts),
            Err(
                error @ (PositionParseError | ColorParseError | NormalParseError | TexcoordParseError | FaceParseError),
            ) => {
                let read = self.geometry[..self.geometry.len() - unread.len()].lines();
                let (number, line) = (read.clone().count(), quoted(read.last().unwrap_or_default()));
                Err(format!("not a valid OBJ file: line {number}: {error} in {line}"))
            }
            Err(error) => Err(format!("not a valid OBJ file: {error}")),
        }
    }

    /// A shape serves without them, so what is missing is only remarked on.
    fn materials(&self, part: ReadPart<'_>, remarks: &mut Vec<String>) -> HashMap<String, Material> {
        let (mut materials, mut lost) = (HashMap::new(), None);
        for &path in &self.libraries {
            let invalid = |problem| format!("{path:.200} is not a valid MTL file: {problem}");
            match part(path).and_then(|bytes| mtl::read(&bytes).map_err(invalid)) {
                Ok(found) => materials.extend(found),
                Err(problem) => _ = lost.get_or_insert(format!("its materials are left out, since {problem}")),
            }
        }
        let unknown = self.used.iter().find(|name| !name.is_empty() && !materials.contains_key(**name));
        remarks.extend(lost.or(unknown.zip(self.libraries.first()).map(|(name, path)| {
            format!("the material {} is left out, since {path:.200} doesn't have it", quoted(name))
        })));
        materials
    }
}
