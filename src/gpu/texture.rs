//! Textures of two dimensions.

use glam::UVec2;

use super::Gpu;

impl Gpu {
    /// A texture of one level, layer and sample, unless `adjust` says otherwise.
    pub(crate) fn texture(
        &self,
        label: &str,
        size: UVec2,
        (format, usage): (wgpu::TextureFormat, wgpu::TextureUsages),
        adjust: impl FnOnce(&mut wgpu::TextureDescriptor<'_>),
    ) -> wgpu::Texture {
        #[cfg(test)]
        self.count_creation();
        let mut descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        adjust(&mut descriptor);
        self.device().create_texture(&descriptor)
    }
}
