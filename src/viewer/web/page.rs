//! What the page does for the viewer. `assets/web/app/page.js` is the other side.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The object called `page` there.
    #[derive(Clone)]
    pub type WebPage;

    #[wasm_bindgen(method, getter)]
    pub fn canvas(this: &WebPage) -> JsValue;

    /// Whether this is a phone or a tablet.
    #[wasm_bindgen(method, getter, js_name = isHandheld)]
    pub fn is_handheld(this: &WebPage) -> bool;

    #[wasm_bindgen(method, getter, js_name = userAgent)]
    pub fn user_agent(this: &WebPage) -> String;

    #[wasm_bindgen(method, getter, js_name = isEmbedded)]
    pub fn is_embedded(this: &WebPage) -> bool;

    /// Whether there is a page round it that the wheel and a swipe should scroll.
    #[wasm_bindgen(method, js_name = isAmidPage)]
    pub fn is_amid_page(this: &WebPage) -> bool;

    #[wasm_bindgen(method, js_name = prefersStillness)]
    pub fn prefers_stillness(this: &WebPage) -> bool;

    /// The URL without its query and fragment.
    #[wasm_bindgen(method)]
    pub fn address(this: &WebPage) -> String;

    #[wasm_bindgen(method)]
    pub fn parameter(this: &WebPage, name: &str) -> Option<String>;

    /// With its `#`.
    #[wasm_bindgen(method)]
    pub fn fragment(this: &WebPage) -> String;

    /// The chosen file comes back through `ViewerHandle::open_files`.
    #[wasm_bindgen(method, js_name = pickFile)]
    pub fn pick_file(this: &WebPage);

    #[wasm_bindgen(method)]
    pub fn download(this: &WebPage, name: &str, bytes: &[u8]);

    /// Resolves to true if the link went to the clipboard, and to false if to the address bar.
    #[wasm_bindgen(method, js_name = shareLink)]
    pub async fn share_link(this: &WebPage, link: &str) -> JsValue;

    #[wasm_bindgen(method, js_name = copyText)]
    pub fn copy_text(this: &WebPage, text: &str);

    /// What this tab kept, if the page has been reloaded.
    #[wasm_bindgen(method, js_name = keptForReload)]
    pub fn kept_for_reload(this: &WebPage) -> Option<String>;

    /// With `None`, a reload opens the address. Returns false if the browser refuses.
    #[wasm_bindgen(method, js_name = keepForReload)]
    pub fn keep_for_reload(this: &WebPage, text: Option<String>) -> bool;

    /// Of the unsaved scenarios of all tabs, the highest first.
    #[wasm_bindgen(method, js_name = numbersKept)]
    pub fn numbers_kept(this: &WebPage) -> Vec<u32>;

    #[wasm_bindgen(method, js_name = keptForLater)]
    pub fn kept_for_later(this: &WebPage, number: u32) -> Option<String>;

    #[wasm_bindgen(method, js_name = keepForLater)]
    pub fn keep_for_later(this: &WebPage, number: u32, text: Option<String>) -> bool;

    /// Says in the tab's title whether there is unsaved work.
    #[wasm_bindgen(method, js_name = markUnsaved)]
    pub fn mark_unsaved(this: &WebPage, has_some: bool);

    /// Adds this part of the canvas to the clip, and starts one if there is none. The numbers are pixels.
    #[wasm_bindgen(method, catch, js_name = addToClip)]
    pub fn add_to_clip(this: &WebPage, left: u32, width: u32, height: u32) -> Result<(), JsValue>;

    /// Downloads it under this name and the ending of its format, and resolves to both.
    #[wasm_bindgen(method, catch, js_name = finishClip)]
    pub async fn finish_clip(this: &WebPage, stem: &str) -> Result<JsValue, JsValue>;

    /// Tells screen readers which control has the focus, and where it is in CSS pixels. With no description it has
    /// only moved.
    #[wasm_bindgen(method)]
    pub fn announce(this: &WebPage, description: Option<String>, left: f32, top: f32, width: f32, height: f32);

    /// Replaces the viewer with an explanation, and a link to the scenario that was open.
    #[wasm_bindgen(method, js_name = giveUp)]
    pub fn give_up(this: &WebPage, cause: &str, link: Option<String>);
}

impl WebPage {
    pub fn fluid_flock(&self) -> Option<u32> {
        crate::page::fluid_flock(self.is_handheld())
    }
}

/// What the page has thrown, as words.
pub fn reason(thrown: &JsValue) -> String {
    thrown.unchecked_ref::<wasm_bindgen_futures::js_sys::Object>().to_string().into()
}
