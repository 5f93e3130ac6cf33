//! The textures and buffers that a 3D picture is built up in.

use glam::UVec2;

use super::scratch::BYTES_PER_TEXEL;
use crate::{
    gpu::{Bindings, Gpu, Target},
    wgsl::from_shader,
};

const SLICES: u32 = from_shader!("lit/volumes", SLICES);
const EYE_CELLS: u32 = from_shader!("lit/volumes", EYE_CELLS);
pub(super) const MOST_SUN_CELLS: u32 = from_shader!("lit/volumes", MOST_SUN_CELLS);
/// The columns of both volumes together.
pub(super) const VOLUME_COLUMNS: u32 = EYE_CELLS * EYE_CELLS + MOST_SUN_CELLS * MOST_SUN_CELLS;
/// Their cells, and then two costs for each slice and two reaches.
const VOLUME_WORDS: u32 = SLICES * (VOLUME_COLUMNS + 2) + 2;

#[derive(Debug)]
pub(super) struct Layers {
    pub size: UVec2,
    pub samples: u32,
    pub solids: Solids,
    pub outlines: wgpu::TextureView,
    /// The lake's reflection is half as wide and high.
    pub mirrored_solids: Solids,
    pub mirrored_density: wgpu::Buffer,
    pub volumes: wgpu::Buffer,
    sampler: wgpu::Sampler,
}

/// The attachments of a [`Target::Solid`].
#[derive(Debug)]
pub(super) struct Solids {
    /// Light and nearness.
    resolved: [wgpu::TextureView; 2],
    multisampled: Option<[wgpu::TextureView; 2]>,
    depth: wgpu::TextureView,
}

impl Layers {
    pub fn new(gpu: &Gpu, size: UVec2, map_size: UVec2, samples: u32) -> Self {
        let half_map = ((map_size + 1) / 2).as_u64vec2();
        Self {
            size,
            samples,
            solids: Solids::new(gpu, size, samples),
            outlines: layer(gpu, size, Target::LIGHT, 1),
            mirrored_solids: Solids::new(gpu, (size + 1) / 2, 1),
            mirrored_density: gpu.storage("Layers::mirrored_density", half_map.element_product() * BYTES_PER_TEXEL),
            volumes: gpu.storage("Layers::volumes", 4 * u64::from(VOLUME_WORDS)),
            sampler: gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    pub fn bindings(&self) -> Bindings {
        let images = [("outline_colours", &self.outlines), ("mirrored_colours", &self.mirrored_solids.resolved[0])];
        Bindings::from_pairs(&[("mirrored_density", &self.mirrored_density), ("volumes", &self.volumes)])
            .and(&self.mirrored_solids.bindings())
            .and(&self.solids.bindings())
            .and(&Bindings::of_images(images))
            .and(&Bindings::of_sampler("smoothly", &self.sampler))
    }
}

impl Solids {
    fn new(gpu: &Gpu, size: UVec2, samples: u32) -> Self {
        let pair = |samples| [Target::LIGHT, Target::NEARNESS].map(|format| layer(gpu, size, format, samples));
        Self {
            resolved: pair(1),
            multisampled: (samples > 1).then(|| pair(samples)),
            depth: layer(gpu, size, Target::DEPTH, samples),
        }
    }

    /// It lists the attachments that no shader reads too, so that they are freed with the others.
    pub fn bindings(&self) -> Bindings {
        let unread = self.multisampled.iter().flatten().chain([&self.depth]).map(|view| ("", view));
        Bindings::of_images(["solid_colours", "solid_nearness"].into_iter().zip(&self.resolved).chain(unread))
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, name: &str) -> wgpu::RenderPass<'a> {
        // What is discarded never leaves the chip of a phone's GPU.
        let (clear, store) = (wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), wgpu::StoreOp::Discard);
        let colour = |index: usize| match &self.multisampled {
            Some(multisampled) => wgpu::RenderPassColorAttachment {
                resolve_target: Some(&self.resolved[index]),
                ops: wgpu::Operations { load: clear, store },
                ..cleared(&multisampled[index])
            },
            None => cleared(&self.resolved[index]),
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &[Some(colour(0)), Some(colour(1))],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// Begins a pass that draws a [`Target::Flat`].
pub(crate) fn begin_flat<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    name: &str,
    view: &wgpu::TextureView,
    clears: bool,
) -> wgpu::RenderPass<'a> {
    let kept = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let over = wgpu::RenderPassColorAttachment { ops: kept, ..cleared(view) };
    let color_attachments = &[Some(if clears { cleared(view) } else { over })];
    let descriptor = wgpu::RenderPassDescriptor { label: Some(name), color_attachments, ..Default::default() };
    encoder.begin_render_pass(&descriptor)
}

/// Begins a pass that draws a [`Target::Depth`].
pub(super) fn begin_depth<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    name: &str,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<f32>,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(name),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }),
        ..Default::default()
    })
}

fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: wgpu::Operations::default() }
}

fn layer(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat, samples: u32) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, samples == 1 && format != Target::DEPTH);
    let texture = gpu.texture("Layers", size, (format, usage), |descriptor| descriptor.sample_count = samples);
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}
