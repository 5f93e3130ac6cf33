//! The renderer's own buffers, which depend on the picture's size and on the count.

use glam::UVec2;

use crate::{
    gpu::{Bindings, Gpu, Scan, largest_buffer},
    scenario::MAX_SPECIES,
    wgsl::from_shader,
};

const LAYERS: u32 = from_shader!("draw/batching", LAYERS);
const BLUR_COARSENESS: u32 = from_shader!("draw/maps", BLUR_COARSENESS);
const BLUR_LEVELS: u32 = from_shader!("draw/maps", BLUR_LEVELS);
const TILE: u32 = from_shader!("draw/maps", TILE);
pub(super) const MESH_CALL_BYTES: u64 = 24;
pub(super) const BYTES_PER_TEXEL: u64 = 16;

/// Sums of ink for each pixel: of boids too small for a shape, and of trails.
#[derive(Debug)]
pub(super) struct Maps {
    pub picture_size: UVec2,
    pub has_trails: bool,
    pub has_lens: bool,
    /// The picture's size, or a fraction of it where that would not fit a buffer.
    pub size: UVec2,
    pub density: wgpu::Buffer,
    pub trails: wgpu::Buffer,
}

impl Maps {
    pub fn new(gpu: &Gpu, picture_size: UVec2, has_trails: bool, has_lens: bool) -> Self {
        let bytes = |size: UVec2| size.as_u64vec2().element_product() * BYTES_PER_TEXEL;
        let mut size = picture_size;
        // The maps that `shaders/draw/maps.wesl` puts after that of specks.
        let pyramids = (1..=BLUR_LEVELS).flat_map(|level| [1 << level; 2]).chain([TILE]);
        let coarser: Vec<u32> = if has_lens { pyramids.collect() } else { vec![BLUR_COARSENESS] };
        let with_blurs =
            |size: UVec2| bytes(size) + coarser.iter().map(|&own| bytes((size + own - 1) / own)).sum::<u64>();
        while with_blurs(size) > largest_buffer(&gpu.device().limits()) {
            size = (size + 1) / 2;
        }
        let trails = gpu.storage("Maps::trails", if has_trails { bytes(size) } else { 0 });
        Self {
            picture_size,
            has_trails,
            has_lens,
            size,
            density: gpu.storage("Maps::density", with_blurs(size)),
            trails,
        }
    }
}

pub(super) fn tiles_in(size: UVec2) -> u32 {
    ((size + TILE - 1) / TILE).element_product()
}

/// In both pyramids of blurs.
pub(super) fn texels_at(level: u32, size: UVec2) -> u32 {
    2 * ((size + (1 << level) - 1) >> level).element_product()
}

/// Which boids get a shape in this frame, and in 3D how each is posed.
#[derive(Debug)]
pub(super) struct DrawList {
    pub count: u32,
    pub has_poses: bool,
    scan: Scan,
    pub draw_call: wgpu::Buffer,
    pub mesh_calls: wgpu::Buffer,
    shown: wgpu::Buffer,
    listed: wgpu::Buffer,
    poses: wgpu::Buffer,
}

impl DrawList {
    pub fn new(gpu: &Gpu, count: u32, has_poses: bool) -> Self {
        let (words, posed) = (Self::words(count), u64::from(count) * u64::from(has_poses));
        let calls = |label, size| gpu.buffer(label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT);
        Self {
            count,
            has_poses,
            scan: Scan::new(gpu, words),
            draw_call: calls("DrawList::draw_call", 16),
            mesh_calls: calls("DrawList::mesh_calls", MESH_CALL_BYTES * MAX_SPECIES as u64),
            shown: gpu.storage("DrawList::shown", 4 * u64::from(words)),
            // A boid is listed twice while its mesh fades into its outline.
            listed: gpu.storage("DrawList::listed", 4 * (u64::from(count) + posed + 1)),
            poses: gpu.storage("DrawList::poses", 16 * posed),
        }
    }

    /// The number of words that hold one bit per boid and layer. It is more than the smallest buffer's 16.
    pub fn words(count: u32) -> u32 {
        LAYERS * count.div_ceil(u32::BITS).max(4)
    }

    pub fn bindings(&self) -> Bindings {
        let own = [("shown", &self.shown), ("listed", &self.listed), ("draw_call", &self.draw_call)];
        let of_3d = [("mesh_calls", &self.mesh_calls), ("poses", &self.poses)];
        self.scan.bindings().and(&Bindings::from_pairs(&own)).and(&Bindings::from_pairs(&of_3d))
    }
}
