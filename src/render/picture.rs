//! Drawing without a window, into pixels on the CPU.

use std::io::{self, Write};

use super::{Frame, Renderer};
use crate::{
    gpu::{Gpu, Readback},
    simulation::{Error, Simulation, require_at_most},
};

const BYTES_PER_PIXEL: u32 = 4;

/// A picture in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// sRGB and alpha, not premultiplied, row by row from the top left.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Writes it as a PNG.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_png(&self, output: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(output, self.width, self.height);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let is_opaque = self.pixels.iter().all(|pixel| pixel[3] == u8::MAX);
        let (colour_type, channels) = if is_opaque { (png::ColorType::Rgb, 3) } else { (png::ColorType::Rgba, 4) };
        encoder.set_color(colour_type);
        let mut writer = encoder.write_header()?;
        writer
            .write_image_data(&self.pixels.iter().flat_map(|pixel| &pixel[..channels]).copied().collect::<Vec<_>>())?;
        Ok(writer.finish()?)
    }
}

/// A [`Renderer`] with a texture of its own to draw into.
#[derive(Debug)]
#[non_exhaustive]
pub struct Canvas {
    /// Call its [`Renderer::trace`] for trails.
    pub renderer: Renderer,
}

impl Canvas {
    /// The longest side of a picture that every adapter draws.
    pub const MAX_SIDE: u32 = 8192;

    /// A canvas for pictures of any size.
    pub fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu, wgpu::TextureFormat::Rgba8Unorm) }
    }

    /// Draws a frame and asks for its pixels.
    ///
    /// # Errors
    /// If the frame is too large, or the device has failed.
    pub fn draw(&mut self, simulation: &Simulation, frame: &Frame) -> Result<Readback<Picture>, Error> {
        self.renderer.capture(simulation, frame)
    }
}

impl Renderer {
    /// Draws a frame offscreen, and reads back what no panel hides. The renderer's format must have four bytes a pixel.
    pub(crate) fn capture(&mut self, simulation: &Simulation, frame: &Frame) -> Result<Readback<Picture>, Error> {
        let (gpu, format, [corner, size]) = (self.gpu.clone(), self.format, frame.unhidden());
        let (width, height) = size.into();
        require_at_most("pixels along a side", frame.size.max_element().into(), Canvas::MAX_SIDE.into())?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.texture("Renderer::capture", frame.size, (format, usage), |_| ());
        let mut encoder = gpu.encoder("Renderer::capture");
        self.draw(&mut encoder, simulation, frame, &texture.create_view(&wgpu::TextureViewDescriptor::default()))?;

        let row = (width * BYTES_PER_PIXEL).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.readable(u64::from(row) * u64::from(height));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        let is_bgra = format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
        let picture = gpu.read_buffers(encoder, vec![buffer], move |bytes| {
            let mut pixels = Vec::with_capacity(width as usize * height as usize);
            for row in bytes[0].chunks(row as usize) {
                pixels.extend_from_slice(&row.as_chunks().0[..width as usize]);
            }
            pixels.iter_mut().for_each(|pixel| straighten(pixel, is_bgra));
            Picture { width, height, pixels }
        });
        // A browser would keep it until it collects garbage.
        texture.destroy();
        Ok(picture)
    }
}

fn straighten(pixel: &mut [u8; 4], is_bgra: bool) {
    if is_bgra {
        pixel.swap(0, 2);
    }
    if let alpha @ 1..255 = u16::from(pixel[3]) {
        pixel[..3]
            .iter_mut()
            .for_each(|channel| *channel = ((u16::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}
