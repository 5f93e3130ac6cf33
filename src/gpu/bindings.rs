//! Buffers by the names that shaders know them by.

use std::ops::Range;

use super::{Texels, WordTexture};

/// Buffers by name. A shader takes those that it uses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings(Vec<(&'static str, Binding)>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Binding {
    /// With the bytes of it that are bound.
    Buffer(wgpu::Buffer, Range<u64>),
    Texels(wgpu::TextureView),
    Image(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Binding {
    fn whole(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone(), 0..buffer.size())
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer, bytes) => {
                let size = wgpu::BufferSize::new(bytes.end - bytes.start);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size })
            }
            Self::Texels(view) | Self::Image(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

impl Bindings {
    /// Binds each whole buffer to its name.
    pub fn from_pairs(pairs: &[(&'static str, &wgpu::Buffer)]) -> Self {
        Self(pairs.iter().map(|&(name, buffer)| (name, Binding::whole(buffer))).collect())
    }

    /// A copy with one more buffer, which hides any earlier one of that name.
    #[must_use]
    pub fn with(&self, name: &'static str, buffer: &wgpu::Buffer) -> Self {
        self.with_slices([(name, buffer, 0..buffer.size())])
    }

    pub(crate) fn with_slices<const N: usize>(&self, slices: [(&'static str, &wgpu::Buffer, Range<u64>); N]) -> Self {
        let more = slices.map(|(name, buffer, bytes)| (name, Binding::Buffer(buffer.clone(), bytes)));
        Self(self.0.iter().cloned().chain(more).collect())
    }

    /// Each alias is a further name, and the name that it stands for.
    pub(crate) fn with_aliases(mut self, aliases: &[[&'static str; 2]]) -> Self {
        for &[alias, name] in aliases {
            self.0.extend(self.find(name).cloned().map(|binding| (alias, binding)));
        }
        self
    }

    pub(crate) fn of_texels(name: &'static str, texels: &Texels) -> Self {
        Self(vec![(name, Binding::Texels(texels.view.clone()))])
    }

    pub(crate) fn of_words(name: &'static str, words: &WordTexture) -> Self {
        Self(vec![(name, Binding::Texels(words.0.clone()))])
    }

    pub(crate) fn of_images<'a>(images: impl IntoIterator<Item = (&'static str, &'a wgpu::TextureView)>) -> Self {
        Self(images.into_iter().map(|(name, view)| (name, Binding::Image(view.clone()))).collect())
    }

    pub(crate) fn of_sampler(name: &'static str, sampler: &wgpu::Sampler) -> Self {
        Self(vec![(name, Binding::Sampler(sampler.clone()))])
    }

    /// A copy with all of `others` too.
    #[must_use]
    pub fn and(&self, others: &Self) -> Self {
        Self(self.0.iter().chain(&others.0).cloned().collect())
    }

    pub(super) fn find(&self, name: &str) -> Option<&Binding> {
        self.0.iter().rfind(|(own, _)| *own == name).map(|(_, binding)| binding)
    }

    /// The size of all the buffers, each counted once.
    pub(crate) fn bytes(&self) -> u64 {
        self.distinct_buffers().map(wgpu::Buffer::size).sum()
    }

    /// Those that shaders can write.
    pub(crate) fn storage_buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.distinct_buffers().filter(|buffer| buffer.usage().contains(wgpu::BufferUsages::STORAGE))
    }

    fn distinct_buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        let is_first =
            |&(index, buffer): &(usize, &wgpu::Buffer)| self.buffers().take(index).all(|earlier| earlier != buffer);
        self.buffers().enumerate().filter(is_first).map(|(_, buffer)| buffer)
    }

    /// Destroys every buffer and image that is not in `kept`. No recorded but unsubmitted command may use them.
    pub(crate) fn destroy_all_but(self, kept: &Self) {
        self.buffers().filter(|&buffer| kept.buffers().all(|kept| kept != buffer)).for_each(wgpu::Buffer::destroy);
        for (_, binding) in self.0.iter().filter(|(_, binding)| kept.0.iter().all(|(_, kept)| kept != binding)) {
            if let Binding::Image(view) = binding {
                view.texture().destroy();
            }
        }
    }

    fn buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.0.iter().filter_map(|(_, binding)| match binding {
            Binding::Buffer(buffer, _) => Some(buffer),
            _ => None,
        })
    }
}
