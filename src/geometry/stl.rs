//! STL files, which have only triangles.

use std::io::Cursor;

use glam::Vec3;

use super::{Model, Outcome, Vertex, model::MAX_TRIANGLES};

const HEADER: usize = 80;

pub(super) fn read(bytes: &[u8]) -> Outcome<Model> {
    // Many programs start a binary file with "solid", as a text one starts. Its length tells it.
    let count = bytes.get(HEADER..HEADER + 4).map(bytemuck::pod_read_unaligned::<u32>);
    let mut bytes = bytes.to_vec();
    if count.is_some_and(|count| HEADER as u64 + 4 + 50 * u64::from(count) == bytes.len() as u64) {
        bytes[..HEADER].fill(0);
    }
    let read: Vec<stl_io::Triangle> = stl_io::create_stl_reader(&mut Cursor::new(bytes))
        .and_then(|reader| reader.take(MAX_TRIANGLES + 1).collect())
        .map_err(|error| format!("not a valid STL file: {error}"))?;
    let corners = read.iter().flat_map(|triangle| triangle.vertices);
    let (mut model, indices) = (Model::default(), Vec::from_iter(0..3 * read.len() as u32));
    model.add(corners.map(|at| Vertex { position: at.0.into(), normal: Vec3::ZERO }), [], indices.as_chunks().0)?;
    Ok(model)
}
