//! `?check`, which runs `murmur check` in a browser.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Function;

use crate::Gpu;

/// Resolves to whether every trial passed. `say` is called with each piece of the report.
#[wasm_bindgen]
pub async fn check(browser: String, say: Function) -> Result<bool, JsError> {
    let open = async || Ok(Gpu::open_best(&Gpu::instance(), None, None).await?.0);
    Ok(crate::check::run(&browser, open, |text| drop(say.call1(&JsValue::NULL, &text.into()))).await?)
}
