//! A texture that stands in for the game's window. Nothing here knows of the flock.

use std::{error::Error, fs::File};

use murmuration::wgpu;

pub struct Screen(wgpu::Texture);

impl Screen {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// `width` is a multiple of 64, so that rows need no padding when they are copied.
    pub fn new(device: &wgpu::Device, width: u32, height: u32) -> Self {
        Self(device.create_texture(&wgpu::TextureDescriptor {
            label: Some("screen"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: Self::FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        }))
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.0.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        })
    }

    pub fn save(&self, device: &wgpu::Device, queue: &wgpu::Queue, path: &str) -> Result<(), Box<dyn Error>> {
        let (width, height) = (self.0.width(), self.0.height());
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("screenshot"),
            size: u64::from(4 * width * height),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.0.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            self.0.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        device.poll(wgpu::PollType::wait_indefinitely())?;

        let mut png = png::Encoder::new(File::create(path)?, width, height);
        png.set_color(png::ColorType::Rgba);
        Ok(png.write_header()?.write_image_data(&buffer.get_mapped_range(..)?)?)
    }
}
