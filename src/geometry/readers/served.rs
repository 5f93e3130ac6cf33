//! The one export of the readers' own module, which answers the calls of `remote`.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::direct;

#[wasm_bindgen]
extern "C" {
    pub type Files;

    #[wasm_bindgen(method)]
    fn fetch(this: &Files, name: &str) -> Vec<u8>;
}

#[wasm_bindgen]
pub fn answer(function: &str, arguments: &[u8], files: &Files) -> Result<Vec<u8>, JsError> {
    let fetch = &|name: &str| postcard::from_bytes(&files.fetch(name)).map_err(|error| error.to_string())?;
    Ok(match function {
        "figure" => run(arguments, |name| direct::figure(name, fetch)),
        "camera_path" => run(arguments, |name| direct::camera_path(name, fetch)),
        "panorama" => run(arguments, direct::panorama),
        "clip" => run(arguments, |(name, place, kept): (_, _, Vec<_>)| direct::clip(name, place, &kept, fetch)),
        "simplified" => run(arguments, |model| direct::simplified(&model)),
        "brightness" => run(arguments, |(png, cells)| direct::brightness(png, cells)),
        "lettering" => run(arguments, direct::lettering),
        "missing_letters" => run(arguments, direct::missing_letters),
        _ => return Err(JsError::new(&format!("there is no reader `{function}`"))),
    }?)
}

fn run<'a, A: Deserialize<'a>, T: Serialize>(bytes: &'a [u8], function: impl Fn(A) -> T) -> postcard::Result<Vec<u8>> {
    postcard::to_allocvec(&function(postcard::from_bytes(bytes)?))
}
