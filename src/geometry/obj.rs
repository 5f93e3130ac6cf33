//! OBJ files, with the colours and textures of their MTL files.

use std::{cell::RefCell, collections::HashMap};

use glam::{Vec2, Vec3};

use super::{Model, Outcome, Paint, Vertex, asset::ReadPart, linear_of};

pub(super) fn read(bytes: &[u8], part: ReadPart<'_>, remarks: &mut Vec<String>) -> Outcome<Model> {
    let options = tobj::LoadOptions { triangulate: true, ..tobj::GPU_LOAD_OPTIONS };
    let lost = RefCell::new(Vec::new());
    let materials = |path: &std::path::Path| {
        let parse = |bytes: std::sync::Arc<[u8]>| {
            let parsed = tobj::load_mtl_buf(&mut encoding_rs::UTF_8.decode(&bytes).0.as_bytes());
            parsed.map_err(|error| format!("{} is not a valid MTL file: {error}", path.display()))
        };
        Ok(part(&path.to_string_lossy()).and_then(parse).unwrap_or_else(|problem| {
            lost.borrow_mut().push(format!("its materials are left out, since {problem}"));
            Default::default()
        }))
    };
    let (parts, materials) =
        tobj::load_obj_buf(&mut encoding_rs::UTF_8.decode(bytes).0.as_bytes(), &options, materials)
            .map_err(|error| format!("not a valid OBJ file: {error}"))?;
    remarks.append(&mut lost.borrow_mut());

    let (mut model, mut textures, materials) = (Model::default(), HashMap::new(), materials.unwrap_or_default());
    for mesh in parts.into_iter().map(|part| part.mesh) {
        let material = mesh.material_id.and_then(|index| materials.get(index));
        let texture = material.and_then(|material| material.diffuse_texture.as_ref()).and_then(|path| {
            *textures.entry(path).or_insert_with(|| {
                let added = part(path).and_then(|bytes| model.add_texture(&bytes));
                added.map_err(|problem| remarks.push(format!("a texture is left out: {problem}"))).ok()
            })
        });
        // Exporters write some grey beside a texture, and don't mean it to darken that.
        let diffuse = material.and_then(|material| material.diffuse).filter(|_| texture.is_none());
        let triple = |numbers: &[f32], index: usize| numbers.as_chunks().0.get(index).copied().map(Vec3::from);
        let vertex = |index| Vertex {
            position: triple(&mesh.positions, index).unwrap_or_default(),
            normal: triple(&mesh.normals, index).unwrap_or_default().normalize_or_zero(),
        };
        let paint = |index| Paint {
            colour: triple(&mesh.vertex_color, index).map(linear_of).or(diffuse.map(Vec3::from)).unwrap_or(Vec3::ONE),
            texture,
            uv: mesh.texcoords.as_chunks().0.get(index).map_or(Vec2::ZERO, |&[u, v]| Vec2::new(u, 1.0 - v)),
        };
        model.add((0..mesh.positions.len() / 3).map(vertex), (0..).map(paint), mesh.indices.as_chunks().0)?;
    }
    Ok(model)
}
