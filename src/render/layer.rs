//! Render pipelines. Each makes its own vertices and blends over what is there.

use std::collections::HashMap;

use crate::gpu::{Bindings, Layout, Source};

#[derive(Debug)]
pub(super) struct Layers {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    compiled: HashMap<Source, (Layout, wgpu::RenderPipeline)>,
}

impl Layers {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self { device: device.clone(), format, compiled: HashMap::new() }
    }

    /// Makes `source` the one that `pass` draws with, compiling it if it is new.
    pub fn select(&mut self, pass: &mut wgpu::RenderPass<'_>, label: &str, source: Source, bindings: &Bindings) {
        let (device, format) = (&self.device, self.format);
        let (layout, pipeline) =
            self.compiled.entry(source).or_insert_with_key(|source| compile(device, format, label, source));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &layout.bind(device, label, bindings), &[]);
    }
}

fn compile(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    label: &str,
    source: &Source,
) -> (Layout, wgpu::RenderPipeline) {
    let layout = Layout::new(device, source, wgpu::ShaderStages::VERTEX_FRAGMENT);
    let module = source.compile(device, label);
    let target =
        wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() };
    let compilation_options = wgpu::PipelineCompilationOptions::default;
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(&layout.pipeline),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: compilation_options(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    });
    (layout, pipeline)
}
