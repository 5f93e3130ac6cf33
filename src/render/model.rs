//! Models on the GPU, as `shaders/lit/model.wesl` reads them.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{RgbaImage, imageops};

use crate::{
    geometry::{Clip, Creature, Model, Paint, Vertex, bounds_of, srgb_of},
    gpu::{Bindings, Gpu, Texels},
    wgsl::from_shader,
};

const IS_FLAT: u32 = from_shader!("lit/model", IS_FLAT);
const GLOWS: u32 = from_shader!("lit/model", GLOWS);

/// A model as scenery, which holds still, or as a boid.
#[derive(Clone, Debug)]
pub(super) enum Drawn {
    Still(Arc<Model>),
    Moving(Arc<Creature>),
}

impl Drawn {
    pub fn model(&self) -> &Model {
        match self {
            Self::Still(model) => model,
            Self::Moving(creature) => &creature.model,
        }
    }

    fn frames(&self) -> Vec<&[Vertex]> {
        match self {
            Self::Still(model) => vec![&model.vertices],
            Self::Moving(creature) => {
                creature.clips.each().into_iter().flatten().flat_map(|clip| &clip.frames).map(Vec::as_slice).collect()
            }
        }
    }

    /// A texel for each clip: its first frame, its number of frames, and how often it plays in a second. One that it lacks
    /// is a still of the first, but a dive is a glide.
    fn clips(&self) -> [[u32; 4]; 4] {
        let (mut texels, mut first) = ([[0, 1, 0, 0]; 4], 0);
        let Self::Moving(creature) = self else { return texels };
        for (texel, clip) in texels.iter_mut().zip(creature.clips.each()) {
            let Some(Clip { frames, seconds }) = clip else { continue };
            *texel = [first, frames.len() as u32, seconds.recip().to_bits(), 0];
            first += frames.len() as u32;
        }
        if creature.clips.diving.is_none() {
            texels[3] = texels[1];
        }
        texels
    }

    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Still(one), Self::Still(other)) => Arc::ptr_eq(one, other),
            (Self::Moving(one), Self::Moving(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

#[derive(Debug)]
pub(super) struct Uploaded {
    pub source: Drawn,
    pub indices: wgpu::Buffer,
    pub bindings: Bindings,
}

impl Uploaded {
    pub fn new(gpu: &Gpu, source: Drawn) -> Self {
        let model = source.model();
        let indices =
            gpu.buffer("Uploaded::indices", size_of_val(&model.triangles[..]) as u64, wgpu::BufferUsages::INDEX);
        gpu.write(&indices, 0, &model.triangles);
        let vertices = Texels::new(gpu, "Uploaded::vertices", texels(&source));
        let textures = (!model.textures.is_empty()).then(|| layers(gpu, &model.textures));
        let bindings = Bindings::of_images(textures.iter().map(|view| ("textures", view)));
        Self { indices, bindings: bindings.and(&Bindings::of_texels("model", &vertices)), source }
    }
}

/// A vertex takes one texel, with its position in 16 bits an axis, so that the largest mesh fits one texture.
fn texels(source: &Drawn) -> Vec<[u32; 4]> {
    let (model, frames) = (source.model(), source.frames());
    let used = model.triangles.as_flattened().iter().map(|&index| index as usize);
    let (centre, size) = bounds_of(frames.iter().flat_map(|frame| used.clone().map(|index| frame[index].position)));
    let (uv_centre, uv_size) = bounds_of(model.paints.iter().map(|paint| paint.uv.extend(0.0)));
    let (half, uv_low) = ((size / 2.0).max(Vec3::splat(1e-18)), (uv_centre - uv_size / 2.0).xy());
    let bits = |vector: Vec3, last: u32| [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), last];
    let header =
        [bits(centre, model.vertices.len() as u32), bits(half, 0), bits(uv_low.extend(uv_size.x), uv_size.y.to_bits())];
    let texel = |(vertex, paint): (&Vertex, &Paint)| {
        let position = ((vertex.position - centre) / half * 32_767.0).round().as_i16vec3().as_u16vec3().as_uvec3();
        let normal = (folded(vertex.normal) * 127.0).round().as_i8vec2().as_u8vec2().as_uvec2();
        let colour = (srgb_of(paint.colour) * 255.0).round().as_u8vec3().as_uvec3();
        let flags = paint.texture.map_or(0, |place| u32::from(place) + 1)
            | if vertex.normal == Vec3::ZERO { IS_FLAT } else { 0 }
            | if paint.glows { GLOWS } else { 0 };
        let uv = ((paint.uv - uv_low) / uv_size.xy() * 65_535.0).round().as_u16vec2().as_uvec2();
        [
            position.x | position.y << 16,
            position.z | normal.x << 16 | normal.y << 24,
            colour.x | colour.y << 8 | colour.z << 16 | flags << 24,
            uv.x | uv.y << 16,
        ]
    };
    header
        .into_iter()
        .chain(source.clips())
        .chain(frames.iter().flat_map(|frame| frame.iter().zip(&model.paints).map(texel)))
        .collect()
}

/// A direction as a point of an octahedron, whose lower half is folded out flat.
fn folded(normal: Vec3) -> Vec2 {
    let point = normal / normal.abs().element_sum().max(f32::MIN_POSITIVE);
    if point.z >= 0.0 { point.xy() } else { (1.0 - point.yx().abs()) * point.xy().signum() }
}

/// An array of them at the size of the largest, with all smaller levels.
fn layers(gpu: &Gpu, images: &[RgbaImage]) -> wgpu::TextureView {
    let side = images.iter().map(RgbaImage::width).max().unwrap_or(1);
    let kind =
        (wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
    let texture = gpu.texture("Uploaded::textures", UVec2::splat(side), kind, |descriptor| {
        (descriptor.size.depth_or_array_layers, descriptor.mip_level_count) = (images.len() as u32, side.ilog2() + 1);
    });
    for (image, z) in images.iter().zip(0..) {
        let (mut level, origin) = (image.clone(), wgpu::Origin3d { x: 0, y: 0, z });
        for mip_level in 0..=side.ilog2() {
            let width = side >> mip_level;
            level = imageops::thumbnail(&level, width, width);
            gpu.queue().write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                &level,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
                wgpu::Extent3d { width, height: width, depth_or_array_layers: 1 },
            );
        }
    }
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
