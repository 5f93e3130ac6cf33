//! Constant data for shaders that is too large for a uniform buffer. It is kept in a texture, since a pass has only 8
//! storage buffers.

use super::Gpu;

/// The texels in a row, as in `shaders/base/table.wesl`. Every adapter allows this many.
const TABLE_WIDTH: u32 = 2048;

/// An array of texels of four words each.
#[derive(Debug)]
pub(crate) struct Table {
    pub(super) view: wgpu::TextureView,
    label: &'static str,
}

impl Table {
    pub fn new(gpu: &Gpu, label: &'static str, texels: Vec<[u32; 4]>) -> Self {
        let mut table = Self { view: texture(gpu, label, extent(&texels)), label };
        table.set(gpu, texels);
        table
    }

    /// The texture is replaced only if it is too small. The write lands ahead of all commands of the next submit.
    pub fn set(&mut self, gpu: &Gpu, mut texels: Vec<[u32; 4]>) {
        let size = extent(&texels);
        if size.height > self.view.texture().height() {
            self.view = texture(gpu, self.label, size);
        }
        texels.resize((size.width * size.height) as usize, [0; 4]);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * TABLE_WIDTH), ..Default::default() };
        gpu.queue().write_texture(self.view.texture().as_image_copy(), bytemuck::cast_slice(&texels), layout, size);
    }
}

fn extent(texels: &[[u32; 4]]) -> wgpu::Extent3d {
    let height = (texels.len() as u32).div_ceil(TABLE_WIDTH).next_power_of_two();
    wgpu::Extent3d { width: TABLE_WIDTH, height, depth_or_array_layers: 1 }
}

fn texture(gpu: &Gpu, label: &str, size: wgpu::Extent3d) -> wgpu::TextureView {
    #[cfg(test)]
    gpu.count_creation();
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

#[test]
fn the_shaders_agree() {
    super::assert_constants("base/table", &[("TABLE_WIDTH", TABLE_WIDTH)]);
}
