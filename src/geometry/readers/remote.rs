//! The functions of `direct`, called through the page. `served` answers them, once the page has loaded its module.
//!
//! The viewer loads that when it is first given a file. It can't wait when a preset is chosen, so it has the readers that
//! those need itself.

use std::sync::Arc;

use glam::UVec2;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

use super::{Contents, Model, Parsed, ReadPart, direct, extension, mask::Mask};
use crate::geometry::{CameraPath, Panorama, creature::Clip};

#[wasm_bindgen(raw_module = "./engine/readers.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = callReader)]
    fn call_reader(function: &str, arguments: &[u8], fetch: &dyn Fn(String) -> Vec<u8>) -> Result<Vec<u8>, JsValue>;
}

fn call<T: DeserializeOwned>(function: &str, arguments: impl Serialize, fetch: ReadPart<'_>) -> Parsed<T> {
    let arguments = postcard::to_allocvec(&arguments).map_err(|error| error.to_string())?;
    let fetch = |name: String| postcard::to_allocvec(&fetch(&name)).unwrap_or_default();
    let answer =
        call_reader(function, &arguments, &fetch).map_err(|thrown| format!("the readers failed: {thrown:?}"))?;
    postcard::from_bytes(&answer).map_err(|error| error.to_string())?
}

fn no_files(_: &str) -> Parsed<Arc<[u8]>> {
    Err(String::new())
}

pub(in crate::geometry) fn figure(name: &str, fetch: ReadPart<'_>) -> Parsed<Contents> {
    if cfg!(viewer) && extension(name) == "obj" { direct::wavefront(name, fetch) } else { call("figure", name, fetch) }
}

pub(in crate::geometry) fn camera_path(name: &str, fetch: ReadPart<'_>) -> Parsed<CameraPath> {
    call("camera_path", name, fetch)
}

pub(in crate::geometry) fn panorama(bytes: &[u8]) -> Parsed<Panorama> {
    call("panorama", bytes, &no_files)
}

pub(in crate::geometry) fn clip(name: &str, place: usize, kept: &[u32], fetch: ReadPart<'_>) -> Parsed<Clip> {
    call("clip", (name, place, kept), fetch)
}

pub(in crate::geometry) fn simplified(model: &Arc<Model>) -> Parsed<(Arc<Model>, Vec<u32>)> {
    if cfg!(viewer) { direct::simplified(model) } else { call("simplified", model, &no_files) }
}

pub(in crate::geometry) fn brightness(png: &[u8], cells: UVec2) -> Parsed<Vec<f32>> {
    call("brightness", (png, cells), &no_files)
}

pub(in crate::geometry) fn lettering(text: &str) -> Parsed<Option<Mask>> {
    if cfg!(viewer) { direct::lettering(text) } else { call("lettering", text, &no_files) }
}

pub(in crate::geometry) fn missing_letters(text: &str) -> Parsed<String> {
    if cfg!(viewer) { direct::missing_letters(text) } else { call("missing_letters", text, &no_files) }
}
