//! The renderer's own buffers, which depend on the picture's size and on the count.

use glam::UVec2;

use crate::{
    gpu::{Bindings, Gpu, Scan, largest_buffer},
    scenario::MAX_SPECIES,
    wgsl::from_shader,
};

const LAYERS: u32 = from_shader!("draw/batching", LAYERS);
const BLUR_COARSENESS: u32 = from_shader!("draw/maps", BLUR_COARSENESS);
pub(super) const MESH_CALL_BYTES: u64 = 24;
pub(super) const BYTES_PER_TEXEL: u64 = 16;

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
        // In 3D the map of blurs follows that of specks.
        let with_blurs = |size: UVec2| bytes(size) + bytes((size + BLUR_COARSENESS - 1) / BLUR_COARSENESS);
        while with_blurs(size) > largest_buffer(&gpu.device().limits()) {
            size = (size + 1) / 2;
        }
        let trails = gpu.storage("Maps::trails", if has_trails { bytes(size) } else { 0 });
        Self { picture_size, has_trails, size, density: gpu.storage("Maps::density", with_blurs(size)), trails }
    }
}

/// Which boids get a shape in this frame, and in 3D how each is posed.
#[derive(Debug)]
pub(super) struct DrawList {
    pub count: u32,
    /// In 2D, 0.
    pub posed_ids: u32,
    scan: Scan,
    pub draw_call: wgpu::Buffer,
    pub mesh_calls: wgpu::Buffer,
    shown: wgpu::Buffer,
    listed: wgpu::Buffer,
    poses: wgpu::Buffer,
    beats: wgpu::Buffer,
}

impl DrawList {
    pub fn new(gpu: &Gpu, count: u32, posed_ids: u32) -> Self {
        let (words, posed) = (Self::words(count), u64::from(count.min(posed_ids)));
        let calls = |label, size| gpu.buffer(label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT);
        Self {
            count,
            posed_ids,
            scan: Scan::new(gpu, words),
            draw_call: calls("DrawList::draw_call", 16),
            mesh_calls: calls("DrawList::mesh_calls", MESH_CALL_BYTES * MAX_SPECIES as u64),
            shown: gpu.storage("DrawList::shown", 4 * u64::from(words)),
            // A boid is listed twice while its mesh fades into its outline.
            listed: gpu.storage("DrawList::listed", 4 * (u64::from(count) + posed + 1)),
            poses: gpu.storage("DrawList::poses", 16 * posed),
            beats: gpu.storage("DrawList::beats", 8 * u64::from(posed_ids)),
        }
    }

    /// The number of words that hold one bit per boid and layer. It is more than the smallest buffer's 16.
    pub fn words(count: u32) -> u32 {
        LAYERS * count.div_ceil(u32::BITS).max(4)
    }

    pub fn bindings(&self) -> Bindings {
        let own = [("shown", &self.shown), ("listed", &self.listed), ("draw_call", &self.draw_call)];
        let of_3d = [("mesh_calls", &self.mesh_calls), ("poses", &self.poses), ("beats", &self.beats)];
        self.scan.bindings().and(&Bindings::from_pairs([own, of_3d].as_flattened()))
    }
}
