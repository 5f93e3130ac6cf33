//! Has the browser compile shaders in the background.
//!
//! wgpu only makes pipelines in the way that holds up every later command. So the page first makes the same pipeline
//! with `createComputePipelineAsync`, and the browser then finds wgpu's among those that it has.

use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, js_sys::Promise};

use crate::gpu::{EntryPoints, Gpu, GpuError, Resource, Shader};

#[wasm_bindgen(raw_module = "./engine/compile.js")]
extern "C" {
    /// It holds the pipeline, so that the browser doesn't forget it too soon.
    type PagePipeline;

    #[wasm_bindgen(method, getter)]
    fn problem(this: &PagePipeline) -> Option<String>;

    /// Where the problem is in the code, in bytes.
    #[wasm_bindgen(method, getter)]
    fn offset(this: &PagePipeline) -> Option<usize>;

    #[wasm_bindgen(js_name = compile)]
    fn compile_in_page(device: &JsValue, code: &str, description: &str) -> Promise;
}

pub(super) async fn compile(gpu: &Gpu, shaders: &[Shader]) -> Result<(), GpuError> {
    let device = gpu.device().as_webgpu().ok_or_else(|| GpuError::device("the device is not WebGPU's"))?;
    let mut started = Vec::new();
    for shader in shaders {
        let bundle = shader.bundle()?;
        let resources: Vec<_> = bundle.resources.iter().map(|&(_, resource)| layout(resource)).collect();
        let description = match shader.entry {
            EntryPoints::Compute(entry_point) => json!({ "resources": resources, "entryPoint": entry_point }),
            EntryPoints::Draw(target) => {
                // WebGPU spells the formats that we draw into as wgpu does, but in lower case.
                let formats: Vec<_> =
                    target.formats().iter().map(|format| format!("{format:?}").to_lowercase()).collect();
                let samples = target.depth_test().map(|_| target.samples());
                json!({ "resources": resources, "formats": formats, "samples": samples })
            }
        };
        started.push((JsFuture::from(compile_in_page(device, &bundle.wgsl, &description.to_string())), bundle));
    }
    for (outcome, bundle) in started {
        let outcome: PagePipeline =
            outcome.await.map_err(|error| GpuError::device(format!("{error:?}")))?.unchecked_into();
        if let Some(problem) = outcome.problem() {
            return Err(bundle.error(outcome.offset(), &problem).into());
        }
        gpu.compile_bundle(&bundle.shader, &bundle)?;
    }
    Ok(())
}

/// Its part of a `GPUBindGroupLayoutEntry`.
fn layout(resource: Resource) -> serde_json::Value {
    let buffer = |kind: &str| json!({ "buffer": { "type": kind } });
    match resource {
        Resource::Buffer(wgpu::BufferBindingType::Uniform) => buffer("uniform"),
        Resource::Buffer(wgpu::BufferBindingType::Storage { read_only: true }) => buffer("read-only-storage"),
        Resource::Buffer(wgpu::BufferBindingType::Storage { read_only: false }) => buffer("storage"),
        Resource::Texels => json!({ "texture": { "sampleType": "uint" } }),
        Resource::Image(wgpu::TextureViewDimension::D2Array) => json!({ "texture": { "viewDimension": "2d-array" } }),
        Resource::Image(_) => json!({ "texture": {} }),
        Resource::Depth { multisampled } => {
            json!({ "texture": { "sampleType": "depth", "multisampled": multisampled } })
        }
        Resource::Sampler => json!({ "sampler": {} }),
    }
}
