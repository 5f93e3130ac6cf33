//! The device that all flocks of a page share, with the shaders that it has compiled.

use wasm_bindgen::prelude::*;

use crate::Gpu;

#[wasm_bindgen]
pub struct Device {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) gpu: Gpu,
}

#[wasm_bindgen]
impl Device {
    pub async fn open() -> Result<Self, JsError> {
        let instance = Gpu::instance();
        let (gpu, adapter) = Gpu::open_best(&instance, None, None).await?;
        Ok(Self { instance, adapter, gpu })
    }

    /// The browser's `GPUDevice`.
    pub fn webgpu(&self) -> JsValue {
        self.gpu.device().as_webgpu().into()
    }

    /// Whether it has been lost, or has refused a command.
    #[wasm_bindgen(js_name = hasFailed)]
    pub fn has_failed(&self) -> bool {
        self.gpu.check().is_err()
    }
}
