//! Pipelines, and buffers bound to them by the names that their shaders use.

use std::sync::PoisonError;

use super::{Gpu, Source, shader::Declaration};

/// The invocations in a workgroup, as in `shaders/shared/dispatch.wgsl`.
pub(crate) const WORKGROUP_SIZE: u32 = 256;
const MAX_WORKGROUPS_PER_AXIS: u32 = 65_535;

/// Buffers by name. A shader takes those that it declares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings(Vec<(&'static str, wgpu::Buffer)>);

impl Bindings {
    /// A copy with one more buffer, which hides any earlier one of that name.
    pub fn with(&self, name: &'static str, buffer: &wgpu::Buffer) -> Self {
        Self(self.0.iter().cloned().chain([(name, buffer.clone())]).collect())
    }

    pub fn from_pairs(pairs: &[(&'static str, &wgpu::Buffer)]) -> Self {
        Self(pairs.iter().map(|&(name, buffer)| (name, buffer.clone())).collect())
    }

    /// No command that is recorded but not yet submitted may use them.
    pub fn destroy_all_but(self, kept: &Self) {
        let is_kept = |buffer: &wgpu::Buffer| kept.0.iter().any(|(_, kept)| kept == buffer);
        self.0.iter().filter(|(_, buffer)| !is_kept(buffer)).for_each(|(_, buffer)| buffer.destroy());
    }
}

/// What a shader declares, as wgpu layouts.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    declarations: Vec<Declaration>,
    group: wgpu::BindGroupLayout,
    pub pipeline: wgpu::PipelineLayout,
}

impl Layout {
    pub fn new(device: &wgpu::Device, source: &Source, visibility: wgpu::ShaderStages) -> Self {
        let declarations: Vec<_> = source.declarations().collect();
        let entry =
            |&Declaration { binding, ty, .. }| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = declarations.iter().map(entry).collect();
        let group =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&group)], ..Default::default() };
        Self { declarations, pipeline: device.create_pipeline_layout(&descriptor), group }
    }

    /// A name that `bindings` lacks is left unbound, which wgpu reports with the label.
    pub fn bind(&self, device: &wgpu::Device, label: &str, bindings: &Bindings) -> wgpu::BindGroup {
        let entry = |declaration: &Declaration| {
            let (_, buffer) = bindings.0.iter().rfind(|(name, _)| *name == declaration.name)?;
            Some(wgpu::BindGroupEntry { binding: declaration.binding, resource: buffer.as_entire_binding() })
        };
        let entries: Vec<_> = self.declarations.iter().filter_map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &self.group,
            entries: &entries,
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Kernel {
    layout: Layout,
    pipeline: wgpu::ComputePipeline,
}

impl Kernel {
    fn new(device: &wgpu::Device, source: &Source, entry_point: &str) -> Self {
        let layout = Layout::new(device, source, wgpu::ShaderStages::COMPUTE);
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&layout.pipeline),
            module: &source.compile(device, entry_point),
            entry_point: Some(entry_point),
            // Every shader writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                constants: &[],
            },
            cache: None,
        });
        Self { layout, pipeline }
    }
}

/// A compute shader with its buffers, ready to be recorded any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Dispatch {
    /// The entry point's name.
    pub name: &'static str,
    pub threads: u32,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Gpu {
    /// Compiles `source` unless this device has done so before.
    pub(crate) fn dispatch(&self, source: &Source, name: &'static str, bindings: &Bindings, threads: u32) -> Dispatch {
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let kernel = kernels.entry((source.clone(), name)).or_insert_with(|| Kernel::new(self.device(), source, name));
        Dispatch {
            name,
            threads,
            pipeline: kernel.pipeline.clone(),
            group: kernel.layout.bind(self.device(), name, bindings),
        }
    }
}

impl Dispatch {
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        self.record_workgroups(pass, self.threads.div_ceil(WORKGROUP_SIZE));
    }

    /// May run a few workgroups more, to fill a rectangle.
    pub fn record_workgroups(&self, pass: &mut wgpu::ComputePass<'_>, workgroups: u32) {
        if workgroups > 0 {
            let rows = workgroups.div_ceil(MAX_WORKGROUPS_PER_AXIS);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.dispatch_workgroups(workgroups.div_ceil(rows), rows, 1);
        }
    }
}
