//! Meshes and pictures in each format, as programs write them.

use std::fmt::Write;

use murmuration::glam::{Mat4, Vec3};
use serde_json::json;

pub type Triangles = Vec<[Vec3; 3]>;

/// From -1 to 1, moved by `placement`.
pub fn cube(placement: Mat4) -> Triangles {
    let corner = |bits: usize| {
        placement.transform_point3(Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })))
    };
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|corners| corners.map(corner)).collect()
}

/// `place` maps the unit square.
pub fn surface(side: u32, place: impl Fn(f32, f32) -> Vec3) -> Triangles {
    let at = |u: u32, v: u32| place(u as f32 / side as f32, v as f32 / side as f32);
    let quad = |(u, v)| [[at(u, v), at(u + 1, v), at(u + 1, v + 1)], [at(u, v), at(u + 1, v + 1), at(u, v + 1)]];
    (0..side * side).map(|index| (index % side, index / side)).flat_map(quad).collect()
}

pub fn obj(triangles: &Triangles) -> String {
    let mut text = "# Blender\r\no Thing\r\nusemtl Paint\r\n".to_owned();
    for triangle in triangles {
        triangle.iter().for_each(|Vec3 { x, y, z }| write!(text, "v {x} {y} {z}\r\n").unwrap());
        text += "f -3 -2 -1\r\n";
    }
    text
}

pub fn text_stl(triangles: &Triangles) -> String {
    let vertex = |Vec3 { x, y, z }: &Vec3| format!("vertex {x:e} {y:e} {z:e}\n");
    let facet = |corners: &[Vec3; 3]| {
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", corners.iter().map(vertex).collect::<String>())
    };
    format!("solid thing\n{}endsolid thing\n", triangles.iter().map(facet).collect::<String>())
}

/// Its header starts as a text file does, as that of some CAD programs.
pub fn binary_stl(triangles: &Triangles) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid thing\n").into_bytes();
    bytes.extend((triangles.len() as u32).to_le_bytes());
    triangles.iter().for_each(|corners| bytes.extend([&[0; 12], bytemuck::bytes_of(corners), &[0; 2]].concat()));
    bytes
}

/// The document and its buffer. The cube is in two primitives, under a node for each placement, within a scaled one.
/// A node that is not in the scene has one more.
pub fn gltf(placements: &[Mat4]) -> (serde_json::Value, Vec<u8>) {
    let corners = cube(Mat4::IDENTITY).concat();
    let buffer = [bytemuck::cast_slice(&corners), bytemuck::cast_slice(&(18..36).collect::<Vec<u16>>())].concat();
    let mut nodes =
        vec![json!({ "scale": [0.5, 0.5, 0.5], "children": (2..2 + placements.len()).collect::<Vec<_>>() })];
    nodes.push(json!({ "mesh": 0, "translation": [500, 0, 0] }));
    nodes.extend(placements.iter().map(
        |placement| json!({ "mesh": 0, "matrix": (Mat4::from_scale(Vec3::splat(2.0)) * placement).to_cols_array() }),
    ));
    let positions = |count| json!({ "bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3" });
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_texture_transform"],
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }, { "attributes": { "POSITION": 1 }, "indices": 2 }] }],
        "accessors": [positions(18), positions(36), { "bufferView": 1, "componentType": 5123, "count": 18, "type": "SCALAR" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 432 }, { "buffer": 0, "byteOffset": 432, "byteLength": 36 }],
        "buffers": [{ "byteLength": buffer.len() }],
    });
    (document, buffer)
}

pub fn glb((document, buffer): (serde_json::Value, Vec<u8>)) -> Vec<u8> {
    let text = document.to_string();
    let text = format!("{text:0$}", text.len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let chunks = [&word(text.len())[..], b"JSON", text.as_bytes(), &word(buffer.len()), b"BIN\0", &buffer].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}

pub fn png(size: [u32; 2], colour: png::ColorType, pixel: impl Fn(u32, u32) -> Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(colour);
    let pixels: Vec<u8> = (0..size[0] * size[1]).flat_map(|index| pixel(index % size[0], index / size[0])).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}
