//! The renderer's own buffers, which depend on the picture's size and on the count.

use glam::UVec2;

use crate::gpu::{Bindings, Gpu, Scan, largest_buffer};

/// As in `shaders/draw/batching.wesl`.
const LAYERS: u32 = 4;
const BYTES_PER_TEXEL: u64 = 16;

/// Sums of ink for each pixel: of boids too small for a shape, and of trails.
#[derive(Debug)]
pub(super) struct Maps {
    pub picture_size: UVec2,
    pub has_trails: bool,
    /// The picture's size, or a fraction of it where that would not fit a buffer.
    pub size: UVec2,
    pub density: wgpu::Buffer,
    pub trails: wgpu::Buffer,
}

impl Maps {
    pub fn new(gpu: &Gpu, picture_size: UVec2, has_trails: bool) -> Self {
        let bytes = |size: UVec2| size.as_u64vec2().element_product() * BYTES_PER_TEXEL;
        let mut size = picture_size;
        while bytes(size) > largest_buffer(&gpu.device().limits()) {
            size = (size + 1) / 2;
        }
        let trails = gpu.storage("Maps::trails", if has_trails { bytes(size) } else { 0 });
        Self { picture_size, has_trails, size, density: gpu.storage("Maps::density", bytes(size)), trails }
    }
}

/// Which boids get a shape in this frame.
#[derive(Debug)]
pub(super) struct DrawList {
    pub count: u32,
    scan: Scan,
    pub draw_call: wgpu::Buffer,
    shown: wgpu::Buffer,
    listed: wgpu::Buffer,
}

impl DrawList {
    pub fn new(gpu: &Gpu, count: u32) -> Self {
        let words = Self::words(count);
        Self {
            count,
            scan: Scan::new(gpu, words),
            draw_call: gpu.buffer(
                "DrawList::draw_call",
                16,
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT,
            ),
            shown: gpu.storage("DrawList::shown", 4 * u64::from(words)),
            listed: gpu.storage("DrawList::listed", 4 * (u64::from(count) + 1)),
        }
    }

    /// The number of words that hold one bit per boid and layer. At least 16, the smallest buffer's length.
    pub fn words(count: u32) -> u32 {
        (LAYERS * count.div_ceil(u32::BITS)).max(16)
    }

    pub fn bindings(&self) -> Bindings {
        let own = [("shown", &self.shown), ("listed", &self.listed), ("draw_call", &self.draw_call)];
        self.scan.bindings().and(&Bindings::from_pairs(&own))
    }
}
