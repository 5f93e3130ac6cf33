//! STL files, which have only triangles.

use std::io::Cursor;

use glam::Vec3;

use super::{
    Model, Parsed, Vertex,
    model::MAX_TRIANGLES,
    statements::{keyword_and_rest, numbered_lines, triple},
};
use crate::text::quoted;

const HEADER: usize = 80;

pub(super) fn read(bytes: &[u8]) -> Parsed<Model> {
    // Many programs start a binary file with "solid", as a text one starts. Its count of triangles has a zero byte.
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEADER + 4)]).0.to_lowercase();
    let is_text = start.trim_start().starts_with("solid") && !start.contains('\0');
    let corners = if is_text { corners_in_text(&encoding_rs::UTF_8.decode(bytes).0) } else { corners_in_binary(bytes) };
    let corners = corners.map_err(|problem| format!("not a valid STL file: {problem}"))?;
    let (mut model, indices) = (Model::default(), Vec::from_iter(0..corners.len() as u32));
    let vertices = corners.into_iter().map(|position| Vertex { position, normal: Vec3::ZERO });
    model.add(vertices, [], indices.as_chunks().0)?;
    Ok(model)
}

fn corners_in_binary(bytes: &[u8]) -> Parsed<Vec<Vec3>> {
    // Or `stl_io` might take it for text.
    let mut bytes = bytes.to_vec();
    bytes.iter_mut().take(HEADER).for_each(|byte| *byte = 0);
    let read: Vec<stl_io::Triangle> = stl_io::create_stl_reader(&mut Cursor::new(bytes))
        .and_then(|reader| reader.take(MAX_TRIANGLES + 1).collect())
        .map_err(|_| "it is cut off, or is text that doesn't start with `solid`")?;
    Ok(read.iter().flat_map(|triangle| triangle.vertices).map(|at| at.0.into()).collect())
}

/// `stl_io` would stop after the first solid, and CAD programs write one for each body.
fn corners_in_text(text: &str) -> Parsed<Vec<Vec3>> {
    let (mut corners, mut in_facet, mut is_in_solid) = (Vec::new(), 0, false);
    for (number, line) in numbered_lines(text) {
        let fault = |expected| format!("line {number}: expected {expected}, found {}", quoted(line.trim()));
        let (keyword, rest) = keyword_and_rest(line);
        match (keyword.to_ascii_lowercase().as_str(), in_facet) {
            ("vertex", 0..3) => {
                corners.push(triple(rest).ok_or_else(|| fault("three numbers"))?);
                in_facet += 1;
            }
            ("endloop", 3) => in_facet = 0,
            ("solid", 0) => is_in_solid = true,
            ("endsolid", 0) => is_in_solid = false,
            ("", _) | ("facet" | "outer" | "endfacet", 0) => {}
            (_, 0) if !is_in_solid => {}
            _ => return Err(fault("facets of three vertices")),
        }
    }
    if is_in_solid || in_facet > 0 { Err("it is cut off before `endsolid`".to_owned()) } else { Ok(corners) }
}
