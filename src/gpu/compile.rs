//! Compiles shaders, once for each device.

use std::sync::{Arc, MutexGuard, PoisonError, Weak};

use indexmap::IndexSet;

use super::{
    Gpu, GpuError, Shader, ShaderError,
    pipeline::{Library, Pipeline},
    shader::{Bundle, Edits},
};

impl Gpu {
    /// Compiles `shader` unless this device has done so before. Other threads can use the device meanwhile.
    pub(crate) fn compile(&self, shader: &Shader) -> Result<Arc<Pipeline>, GpuError> {
        if let Some(pipeline) = self.compiled(shader) {
            return Ok(pipeline);
        }
        let edited = shader.edited(&self.library().edits);
        self.compile_bundle(shader, &edited.bundle()?)
    }

    pub(crate) fn compile_bundle(&self, shader: &Shader, bundle: &Bundle) -> Result<Arc<Pipeline>, GpuError> {
        let pipeline = self.pipeline(bundle)?;
        Ok(self.library().by_shader.entry(shader.clone()).or_insert(pipeline).clone())
    }

    /// Compiles all its shaders again, with `edits` in place of the built-in files. If one fails, none is replaced.
    /// Whoever holds a [`Bound`](super::Bound) must bind it anew.
    pub(crate) fn reload_shaders(&self, edits: Edits) -> Result<(), GpuError> {
        let shaders: Vec<_> = self.library().by_shader.keys().cloned().collect();
        let again = |shader: Shader| self.pipeline(&shader.edited(&edits).bundle()?).map(|new| (shader, new));
        let by_shader = shaders.into_iter().map(again).collect::<Result<_, _>>()?;
        let library = &mut *self.library();
        (library.by_shader, library.edits) = (by_shader, edits);
        Ok(())
    }

    fn pipeline(&self, bundle: &Bundle) -> Result<Arc<Pipeline>, GpuError> {
        let text = (bundle.shader.name(), bundle.shader.entry, bundle.wgsl.clone());
        if let Some(pipeline) = self.library().by_text.get(&text).and_then(Weak::upgrade) {
            return Ok(pipeline);
        }
        #[cfg(test)]
        self.count_creation();
        let pipeline = catching(self.device(), bundle, || Pipeline::new(self.device(), bundle));
        self.check()?;
        let pipeline = Arc::new(pipeline?);
        self.library().by_text.insert(text, Arc::downgrade(&pipeline));
        Ok(pipeline)
    }

    /// Those of `shaders` that this device has not compiled, each once.
    pub(crate) fn uncompiled(&self, shaders: impl IntoIterator<Item = Shader>) -> Vec<Shader> {
        let distinct: IndexSet<Shader> = shaders.into_iter().filter(|shader| self.compiled(shader).is_none()).collect();
        distinct.into_iter().collect()
    }

    /// Compiles on all cores, since FXC takes up to seconds for one shader.
    pub(crate) fn compile_all(&self, shaders: impl IntoIterator<Item = Shader>) -> Result<(), GpuError> {
        crate::cores::map(self.uncompiled(shaders), |shader| self.compile(&shader).map(drop)).into_iter().collect()
    }

    #[cfg(test)]
    pub(crate) fn pipeline_count(&self) -> usize {
        self.library().by_text.len()
    }

    fn compiled(&self, shader: &Shader) -> Option<Arc<Pipeline>> {
        self.library().by_shader.get(shader).cloned()
    }

    fn library(&self) -> MutexGuard<'_, Library> {
        self.library.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs `create` in error scopes. A compile error would otherwise reach the device's handler, which treats it as fatal.
#[cfg(not(target_arch = "wasm32"))]
fn catching<T>(device: &wgpu::Device, bundle: &Bundle, create: impl FnOnce() -> T) -> Result<T, ShaderError> {
    let [outer, inner] =
        [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal].map(|kind| device.push_error_scope(kind));
    let created = create();
    let errors = [inner.pop(), outer.pop()].map(pollster::block_on);
    errors.into_iter().flatten().next().map_or(Ok(created), |error| Err(bundle.diagnose(&error)))
}

/// A browser reports compile errors asynchronously, so the viewer gets them when it precompiles each shader.
#[cfg(target_arch = "wasm32")]
fn catching<T>(_: &wgpu::Device, _: &Bundle, create: impl FnOnce() -> T) -> Result<T, ShaderError> {
    Ok(create())
}
