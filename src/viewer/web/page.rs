//! What the page does for the viewer. `assets/web/app/page.js` is the other side.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The object called `page` there.
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    pub fn canvas(this: &Page) -> JsValue;

    /// The most boids that a preset should open with on this device.
    #[wasm_bindgen(method, getter, js_name = fluidFlock)]
    pub fn fluid_flock(this: &Page) -> Option<u32>;

    #[wasm_bindgen(method, js_name = prefersStillness)]
    pub fn prefers_stillness(this: &Page) -> bool;

    /// The URL without its query and fragment.
    #[wasm_bindgen(method)]
    pub fn address(this: &Page) -> String;

    #[wasm_bindgen(method)]
    pub fn parameter(this: &Page, name: &str) -> Option<String>;

    /// With its `#`.
    #[wasm_bindgen(method)]
    pub fn fragment(this: &Page) -> String;

    /// The chosen file comes back through `Flock::open_file`.
    #[wasm_bindgen(method, js_name = pickFile)]
    pub fn pick_file(this: &Page);

    #[wasm_bindgen(method)]
    pub fn download(this: &Page, name: &str, bytes: &[u8]);

    /// Resolves to true if the link went to the clipboard, and to false if to the address bar.
    #[wasm_bindgen(method, js_name = shareLink)]
    pub async fn share_link(this: &Page, link: &str) -> JsValue;

    #[wasm_bindgen(method, js_name = copyText)]
    pub fn copy_text(this: &Page, text: &str);

    /// Tells screen readers which control has the focus, and where it is in CSS pixels.
    #[wasm_bindgen(method)]
    pub fn announce(this: &Page, description: &str, left: f32, top: f32, width: f32, height: f32);

    /// Replaces the viewer with an explanation, and a link to the scenario that was open.
    #[wasm_bindgen(method, js_name = giveUp)]
    pub fn give_up(this: &Page, cause: &str, link: Option<String>);

    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn report_panic(message: &str);
}
