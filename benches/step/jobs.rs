//! Contenders that are not steps: drawing a frame, and copying memory.

use anyhow::Result;
use murmuration::{
    Gpu, Simulation,
    render::{Frame, Renderer},
    wgpu,
};

use crate::Contender;

/// A 1080p frame of a flock, after a step if `steps` is set.
pub struct Drawing {
    simulation: Simulation,
    steps: bool,
    renderer: Renderer,
    frame: Frame,
    target: wgpu::TextureView,
}

impl Drawing {
    pub fn new(simulation: Simulation, zoom: f64, steps: bool) -> Self {
        let (gpu, format) = (simulation.gpu(), wgpu::TextureFormat::Rgba8Unorm);
        let mut frame = Frame::new(simulation.scenario(), 1920, 1080);
        frame.camera.zoom = zoom;
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: frame.size.x, height: frame.size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        Self {
            renderer: Renderer::new(gpu, format),
            simulation,
            steps,
            frame,
            target: texture.create_view(&Default::default()),
        }
    }
}

impl Contender for Drawing {
    fn run(&mut self, frames: u64) -> Result<()> {
        let gpu = self.simulation.gpu().clone();
        repeat(&gpu, frames, |encoder| {
            if self.steps {
                self.simulation.encode_step(encoder)?;
            }
            Ok(self.renderer.draw(encoder, &self.simulation, &self.frame, &self.target)?)
        })
    }
}

/// A copy of [`Copying::BYTES`] from one buffer to another.
pub struct Copying(Gpu, [wgpu::Buffer; 2]);

impl Copying {
    pub const BYTES: u64 = 256 << 20;

    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: None, size: Self::BYTES, usage, mapped_at_creation: false };
        Self(gpu.clone(), [(); 2].map(|()| gpu.device().create_buffer(&descriptor)))
    }
}

impl Contender for Copying {
    fn run(&mut self, copies: u64) -> Result<()> {
        let Self(gpu, [source, target]) = self;
        repeat(gpu, copies, |encoder| {
            encoder.copy_buffer_to_buffer(source, 0, target, 0, None);
            Ok(())
        })
    }
}

fn repeat(gpu: &Gpu, times: u64, mut record: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<()> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    (0..times).try_for_each(|_| record(&mut encoder))?;
    gpu.queue().submit([encoder.finish()]);
    Ok(gpu.wait()?)
}
