//! Data for shaders that is too large for a uniform buffer. It is kept in a texture, since a pass has only 8
//! storage buffers.

use super::{Gpu, Staging};
use crate::wgsl::from_shader;

/// The texels in a row. Every adapter allows this many.
const TEXELS_A_ROW: u32 = from_shader!("base/texels", TEXELS_A_ROW);
/// DirectX 12 copies to a texture only from a multiple of this.
const COPY_ALIGNMENT: u64 = 512;

/// An array of texels of four words each.
#[derive(Debug)]
pub(crate) struct Texels {
    pub(super) view: wgpu::TextureView,
    label: &'static str,
}

impl Texels {
    pub fn new(gpu: &Gpu, label: &'static str, texels: Vec<[u32; 4]>) -> Self {
        let mut made = Self { view: texture(gpu, label, extent(texels.len())), label };
        made.set(gpu, texels);
        made
    }

    /// The most that this adapter holds, and can copy at once.
    pub fn most(gpu: &Gpu) -> u64 {
        let limits = gpu.device().limits();
        let rows =
            u64::from(limits.max_texture_dimension_2d).min(limits.max_buffer_size / 16 / u64::from(TEXELS_A_ROW));
        u64::from(TEXELS_A_ROW) << rows.ilog2()
    }

    /// The texture is replaced, and what it held is lost, only if it is too small.
    pub fn make_room(&mut self, gpu: &Gpu, texels: usize) {
        if extent(texels).height > self.view.texture().height() {
            self.view = texture(gpu, self.label, extent(texels));
        }
    }

    /// The write lands ahead of all commands of the next submit.
    pub fn set(&mut self, gpu: &Gpu, mut texels: Vec<[u32; 4]>) {
        self.make_room(gpu, texels.len());
        let size = wgpu::Extent3d { height: (texels.len() as u32).div_ceil(TEXELS_A_ROW).max(1), ..extent(0) };
        texels.resize((size.width * size.height) as usize, [0; 4]);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * TEXELS_A_ROW), ..Default::default() };
        gpu.queue().write_texture(self.view.texture().as_image_copy(), bytemuck::cast_slice(&texels), layout, size);
    }

    /// Records a write that takes effect in order with the commands around it. The texture has room for it.
    pub fn upload(&self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, mut texels: Vec<[u32; 4]>) {
        let (width, height) =
            ((texels.len() as u32).clamp(1, TEXELS_A_ROW), (texels.len() as u32).div_ceil(TEXELS_A_ROW).max(1));
        texels.resize((width * height) as usize, [0; 4]);
        let Some((buffer, offset)) = staging.hold(bytemuck::cast_slice(&texels), COPY_ALIGNMENT) else { return };
        let layout =
            wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(16 * TEXELS_A_ROW), rows_per_image: None };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.view.texture().as_image_copy(),
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

fn extent(texels: usize) -> wgpu::Extent3d {
    let height = (texels as u32).div_ceil(TEXELS_A_ROW).next_power_of_two();
    wgpu::Extent3d { width: TEXELS_A_ROW, height, depth_or_array_layers: 1 }
}

fn texture(gpu: &Gpu, label: &str, size: wgpu::Extent3d) -> wgpu::TextureView {
    let kind = (wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
    let texture = gpu.texture(label, (size.width, size.height).into(), kind, |_| ());
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

/// A copy of a buffer of words, for shaders that have no storage binding to spare for it.
#[derive(Debug)]
pub(crate) struct WordTexture(pub(super) wgpu::TextureView);

impl WordTexture {
    /// Every adapter allows this many.
    pub const WORDS_A_ROW: u32 = from_shader!("base/texels", WORDS_A_ROW);

    /// For `buffer`, which holds whole rows.
    pub fn new(gpu: &Gpu, label: &str, buffer: &wgpu::Buffer) -> Self {
        let size = (Self::WORDS_A_ROW, (buffer.size() / 4 / u64::from(Self::WORDS_A_ROW)) as u32);
        let kind = (wgpu::TextureFormat::R32Uint, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
        Self(gpu.texture(label, size.into(), kind, |_| ()).create_view(&wgpu::TextureViewDescriptor::default()))
    }

    pub fn copy_from(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * Self::WORDS_A_ROW), ..Default::default() };
        let texture = self.0.texture();
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.as_image_copy(),
            texture.size(),
        );
    }
}
