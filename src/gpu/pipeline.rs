//! Compiles shaders into pipelines, once for each device.

use std::sync::{
    Arc, PoisonError,
    atomic::{AtomicUsize, Ordering},
};

use indexmap::IndexSet;

use super::{Gpu, GpuError, Resource, Shader, ShaderError, Stage, Target, shader::Linked};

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

impl Gpu {
    /// Compiles `shader` unless this device has done so before. Other threads can use the device meanwhile.
    pub(crate) fn compile(&self, shader: &Shader) -> Result<Arc<Pipeline>, GpuError> {
        self.compiled(shader).map_or_else(|| self.compile_linked(&shader.link()?), Ok)
    }

    pub(crate) fn compile_linked(&self, linked: &Linked) -> Result<Arc<Pipeline>, GpuError> {
        let shader = &linked.shader;
        #[cfg(test)]
        self.count_creation();
        let pipeline = catching(self.device(), linked, || Pipeline::new(self.device(), shader, linked));
        self.check()?;
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(pipelines.entry(shader.clone()).or_insert(Arc::new(pipeline?)).clone())
    }

    /// Those of `shaders` that this device has not compiled, each once.
    pub(crate) fn uncompiled(&self, shaders: impl IntoIterator<Item = Shader>) -> Vec<Shader> {
        let distinct: IndexSet<Shader> = shaders.into_iter().filter(|shader| self.compiled(shader).is_none()).collect();
        distinct.into_iter().collect()
    }

    /// Compiles on all cores, since FXC takes up to seconds for one shader.
    pub(crate) fn compile_all(&self, shaders: impl IntoIterator<Item = Shader>) -> Result<(), GpuError> {
        let shaders = self.uncompiled(shaders);
        let next = AtomicUsize::new(0);
        let work = || {
            let mut due = std::iter::from_fn(|| shaders.get(next.fetch_add(1, Ordering::Relaxed)));
            due.try_for_each(|shader| self.compile(shader).map(drop))
        };
        #[cfg(not(target_arch = "wasm32"))]
        if shaders.len() > 1 {
            let threads = std::thread::available_parallelism().map_or(1, usize::from).min(shaders.len());
            std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
        }
        // A serial pass compiles whatever is left, and returns the first error.
        next.store(0, Ordering::Relaxed);
        work()
    }

    #[cfg(test)]
    pub(crate) fn pipeline_count(&self) -> usize {
        self.pipelines.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    fn compiled(&self, shader: &Shader) -> Option<Arc<Pipeline>> {
        self.pipelines.lock().unwrap_or_else(PoisonError::into_inner).get(shader).cloned()
    }
}

/// Runs `create` in error scopes. A compile error would otherwise reach the device's handler, which treats it as fatal.
#[cfg(not(target_arch = "wasm32"))]
fn catching<T>(device: &wgpu::Device, linked: &Linked, create: impl FnOnce() -> T) -> Result<T, ShaderError> {
    let [outer, inner] =
        [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal].map(|kind| device.push_error_scope(kind));
    let created = create();
    let errors = [inner.pop(), outer.pop()].map(pollster::block_on);
    errors.into_iter().flatten().next().map_or(Ok(created), |error| Err(linked.diagnose(&error)))
}

/// A browser reports compile errors asynchronously, so the viewer gets them when it precompiles each shader.
#[cfg(target_arch = "wasm32")]
fn catching<T>(_: &wgpu::Device, _: &Linked, create: impl FnOnce() -> T) -> Result<T, ShaderError> {
    Ok(create())
}

impl Pipeline {
    fn new(device: &wgpu::Device, shader: &Shader, linked: &Linked) -> Self {
        let visibility = match shader.stage {
            Stage::Compute(_) => wgpu::ShaderStages::COMPUTE,
            Stage::Draw(_) => wgpu::ShaderStages::VERTEX_FRAGMENT,
        };
        let entry = |(&(_, resource), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: binding_type(resource),
            count: None,
        };
        let entries: Vec<_> = linked.resources.iter().zip(0..).map(entry).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let (whole_layout, module) = (device.create_pipeline_layout(&descriptor), module(device, shader, linked));
        let compiled = match shader.stage {
            Stage::Compute(entry_point) => Compiled::Compute(compute(device, &whole_layout, &module, entry_point)),
            Stage::Draw(target) => Compiled::Render(render(device, &whole_layout, &module, target)),
        };
        Self { compiled, resource_names: linked.resources.iter().map(|(name, _)| name.clone()).collect(), layout }
    }
}

fn binding_type(resource: Resource) -> wgpu::BindingType {
    match resource {
        Resource::Buffer(ty) => wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        Resource::Table => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        Resource::Image(view_dimension) => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension,
            multisampled: false,
        },
        Resource::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    }
}

fn module(device: &wgpu::Device, shader: &Shader, linked: &Linked) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(linked.wgsl.as_str().into());
    // wgpu would add a 64-bit counter to every loop, which slows the searches and stops unrolling.
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: all loops end, in this project's shaders and in the users' rules that `scenario::code` has passed. Bounds
    // checks stay on.
    #[expect(unsafe_code)]
    unsafe {
        device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: Some(shader.name()), source }, checks)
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

/// `assets/web/app/compile.js` must describe the same pipeline, for a browser to find it compiled.
fn render(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    target: Target,
) -> wgpu::RenderPipeline {
    let blended = |format: wgpu::TextureFormat| {
        Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() })
    };
    let depth_stencil = target.depth_samples().map(|_| wgpu::DepthStencilState {
        format: Target::DEPTH,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Greater),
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
        multisample: wgpu::MultisampleState { count: target.depth_samples().unwrap_or(1), ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
