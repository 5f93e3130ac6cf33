//! The functions of `direct`, called through the page. `served` answers them, once the page has loaded its module.

use std::sync::Arc;

use glam::UVec2;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

use super::{Contents, Model, Parsed, ReadPart, mask::Mask};
use crate::geometry::creature::Clip;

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
    call("figure", name, fetch)
}

pub(in crate::geometry) fn clip(name: &str, place: usize, kept: &[u32], fetch: ReadPart<'_>) -> Parsed<Clip> {
    call("clip", (name, place, kept), fetch)
}

pub(in crate::geometry) fn simplified(model: &Arc<Model>) -> Parsed<(Arc<Model>, Vec<u32>)> {
    call("simplified", model, &no_files)
}

pub(in crate::geometry) fn brightness(png: &[u8], cells: UVec2) -> Parsed<Vec<f32>> {
    call("brightness", (png, cells), &no_files)
}

pub(in crate::geometry) fn lettering(text: &str) -> Parsed<Option<Mask>> {
    call("lettering", text, &no_files)
}

pub(in crate::geometry) fn missing_letters(text: &str) -> Parsed<String> {
    call("missing_letters", text, &no_files)
}
