//! A compiled shader, with the layout that follows from what it binds.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use super::{
    EntryPoints, Resource, Shader, Target,
    shader::{Bundle, Edits},
};

/// What one device has compiled.
#[derive(Debug, Default)]
pub(super) struct Library {
    pub by_shader: HashMap<Shader, Arc<Pipeline>>,
    /// Many shaders differ only in constants that they don't use, and those share a pipeline.
    pub by_text: HashMap<(&'static str, EntryPoints, String), Weak<Pipeline>>,
    pub edits: Edits,
}

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub(super) compiled: Compiled,
    /// In the order of their bindings.
    pub(super) resource_names: Vec<String>,
    pub(super) layout: wgpu::BindGroupLayout,
}

#[derive(Debug)]
pub(super) enum Compiled {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

impl Pipeline {
    pub(super) fn new(device: &wgpu::Device, bundle: &Bundle) -> Self {
        let visibility = match bundle.shader.entry {
            EntryPoints::Compute(_) => wgpu::ShaderStages::COMPUTE,
            EntryPoints::Draw(_) => wgpu::ShaderStages::VERTEX_FRAGMENT,
        };
        let entry = |(&(_, resource), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: binding_type(resource),
            count: None,
        };
        let entries: Vec<_> = bundle.resources.iter().zip(0..).map(entry).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let (whole_layout, module) = (device.create_pipeline_layout(&descriptor), module(device, bundle));
        let compiled = match bundle.shader.entry {
            EntryPoints::Compute(entry_point) => {
                Compiled::Compute(compute(device, &whole_layout, &module, entry_point))
            }
            EntryPoints::Draw(target) => Compiled::Render(render(device, &whole_layout, &module, target)),
        };
        Self { compiled, resource_names: bundle.resources.iter().map(|(name, _)| name.clone()).collect(), layout }
    }
}

fn binding_type(resource: Resource) -> wgpu::BindingType {
    use wgpu::{TextureSampleType, TextureViewDimension::D2};
    let texture =
        |sample_type, view_dimension| wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false };
    match resource {
        Resource::Buffer(ty) => wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        Resource::Texels => texture(TextureSampleType::Uint, D2),
        Resource::Image(dimension) => texture(TextureSampleType::Float { filterable: true }, dimension),
        Resource::Depth { multisampled } => {
            wgpu::BindingType::Texture { sample_type: TextureSampleType::Depth, view_dimension: D2, multisampled }
        }
        Resource::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    }
}

fn module(device: &wgpu::Device, bundle: &Bundle) -> wgpu::ShaderModule {
    let (label, source) = (Some(bundle.shader.name()), wgpu::ShaderSource::Wgsl(bundle.wgsl.as_str().into()));
    // wgpu would add a 64-bit counter to every loop, which slows the searches and stops unrolling.
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: all loops end, in this project's shaders and in the users' rules that `scenario::code` has passed. Bounds
    // checks stay on.
    #[expect(unsafe_code)]
    unsafe {
        device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label, source }, checks)
    }
}

fn compute(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    entry_point: &str,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry_point),
        layout: Some(layout),
        module,
        entry_point: Some(entry_point),
        // Every shader writes its workgroup memory before it reads it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            constants: &[],
        },
        cache: None,
    })
}

/// `assets/web/app/engine/compile.js` must describe the same pipeline, for a browser to find it compiled.
fn render(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    target: Target,
) -> wgpu::RenderPipeline {
    let blended = |format: wgpu::TextureFormat| {
        Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() })
    };
    let depth_stencil = target.depth_test().map(|test| wgpu::DepthStencilState {
        format: test.format,
        depth_write_enabled: Some(true),
        depth_compare: Some(test.compare),
        stencil: Default::default(),
        bias: Default::default(),
    });
    let options = wgpu::PipelineCompilationOptions::default;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets: &target.formats().into_iter().map(blended).collect::<Vec<_>>(),
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil,
        multisample: wgpu::MultisampleState { count: target.samples(), ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
