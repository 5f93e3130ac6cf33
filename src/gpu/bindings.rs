//! Buffers by the names that shaders know them by.

/// Buffers by name. A shader takes those that it uses.
#[derive(Clone, Debug, Default)]
pub struct Bindings(Vec<(&'static str, wgpu::Buffer)>);

impl Bindings {
    /// These buffers.
    pub fn from_pairs(pairs: &[(&'static str, &wgpu::Buffer)]) -> Self {
        Self(pairs.iter().map(|&(name, buffer)| (name, buffer.clone())).collect())
    }

    /// A copy with one more buffer, which hides any earlier one of that name.
    #[must_use]
    pub fn with(&self, name: &'static str, buffer: &wgpu::Buffer) -> Self {
        Self(self.0.iter().cloned().chain([(name, buffer.clone())]).collect())
    }

    /// A copy with all of `others` too.
    #[must_use]
    pub fn and(&self, others: &Self) -> Self {
        Self(self.0.iter().chain(&others.0).cloned().collect())
    }

    pub(super) fn find(&self, name: &str) -> Option<&wgpu::Buffer> {
        self.0.iter().rfind(|(own, _)| *own == name).map(|(_, buffer)| buffer)
    }

    /// No command that is recorded but not yet submitted may use them.
    pub(crate) fn destroy_all_but(self, kept: &Self) {
        let is_kept = |buffer: &wgpu::Buffer| kept.0.iter().any(|(_, kept)| kept == buffer);
        self.0.iter().filter(|(_, buffer)| !is_kept(buffer)).for_each(|(_, buffer)| buffer.destroy());
    }
}
