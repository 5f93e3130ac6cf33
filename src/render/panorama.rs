//! A sky's picture on the GPU, as `shaders/lit/panorama.wesl` reads it.

use std::sync::Arc;

use crate::{
    geometry::{Level, Panorama},
    gpu::{Bindings, Gpu},
};

#[derive(Debug)]
pub(super) struct UploadedPanorama {
    pub source: Arc<Panorama>,
    pub bindings: Bindings,
}

impl UploadedPanorama {
    pub fn new(gpu: &Gpu, source: Arc<Panorama>) -> Self {
        let [whole, blurred] = [&source.levels[..], std::slice::from_ref(&source.blurred)].map(|own| image(gpu, own));
        Self { bindings: Bindings::of_images([("panorama", &whole), ("blurred_panorama", &blurred)]), source }
    }
}

fn image(gpu: &Gpu, levels: &[Level]) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture =
        gpu.texture("UploadedPanorama", levels[0].size, (wgpu::TextureFormat::Rgb9e5Ufloat, usage), |descriptor| {
            descriptor.mip_level_count = levels.len() as u32;
        });
    for (Level { size, texels }, mip_level) in levels.iter().zip(0..) {
        gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..Default::default() },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}
