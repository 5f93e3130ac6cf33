//! A shader with its buffers.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use super::{
    Bindings, Gpu, GpuError, Shader,
    bindings::Binding,
    pipeline::{Compiled, Pipeline},
};

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pipeline: Arc<Pipeline>,
    /// What `group` holds.
    buffers: Vec<Binding>,
    pub(super) group: wgpu::BindGroup,
}

impl Bound {
    /// Compiles `shader` unless this device has done so before, and keeps `earlier`'s bind group if that still fits.
    pub fn new(gpu: &Gpu, shader: &Shader, bindings: &Bindings, earlier: Option<&Self>) -> Result<Self, GpuError> {
        let pipeline = gpu.compile(shader)?;
        let find = |name: &String| {
            bindings.find(name).cloned().ok_or_else(|| shader.error(format!("there is no buffer `{name}`")))
        };
        let buffers: Vec<Binding> = pipeline.resource_names.iter().map(find).collect::<Result<_, _>>()?;
        if let Some(earlier) =
            earlier.filter(|earlier| Arc::ptr_eq(&earlier.pipeline, &pipeline) && earlier.buffers == buffers)
        {
            return Ok(earlier.clone());
        }
        let entries = buffers.iter().map(Binding::resource).zip(0..);
        let entries = &Vec::from_iter(entries.map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }));
        #[cfg(test)]
        gpu.count_creation();
        let descriptor = wgpu::BindGroupDescriptor { label: Some(shader.name()), layout: &pipeline.layout, entries };
        Ok(Self { group: gpu.device().create_bind_group(&descriptor), pipeline, buffers })
    }

    pub(super) fn compiled(&self) -> &Compiled {
        &self.pipeline.compiled
    }

    /// Sets the pipeline and the bind group on `pass`. Does nothing for a compute shader.
    pub fn set_on(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Compiled::Render(pipeline) = self.compiled() {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
        }
    }
}

/// How each shader was last bound, so that one that runs in every frame needs no new bind group.
#[derive(Debug, Default)]
pub(crate) struct BindGroups(Mutex<HashMap<(Shader, usize), Bound>>);

impl BindGroups {
    pub fn bind(&self, gpu: &Gpu, shader: Shader, bindings: &Bindings) -> Result<Bound, GpuError> {
        self.bind_nth(gpu, (shader, 0), bindings)
    }

    /// For a shader that runs several times in a frame, each with its own number and bindings.
    pub fn bind_nth(&self, gpu: &Gpu, run: (Shader, usize), bindings: &Bindings) -> Result<Bound, GpuError> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let bound = Bound::new(gpu, &run.0, bindings, all.get(&run))?;
        all.insert(run, bound.clone());
        Ok(bound)
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

/// The bind group caches that refer to one owner's buffers. Dropping this clears them, so the buffers can be freed.
#[derive(Debug, Default)]
pub(crate) struct Borrowers(Mutex<Vec<Weak<BindGroups>>>);

impl Borrowers {
    pub fn add(&self, cache: &Arc<BindGroups>) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(cache));
        all.push(Arc::downgrade(cache));
    }
}

impl Drop for Borrowers {
    fn drop(&mut self) {
        let all = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        all.iter().filter_map(Weak::upgrade).for_each(|cache| cache.clear());
    }
}
