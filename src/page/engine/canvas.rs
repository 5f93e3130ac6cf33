//! A page's canvas, which a flock is drawn on.

use glam::UVec2;

use super::Device;
use crate::{Error, GpuError, studio::Studio};

pub(super) struct Canvas {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
}

impl Canvas {
    pub fn new(
        device: &Device,
        element: wgpu::web_sys::HtmlCanvasElement,
        is_transparent: bool,
    ) -> Result<Self, GpuError> {
        let unusable =
            || GpuError::Target("the canvas gives no WebGPU context; it may have one of another kind".to_owned());
        let surface = device.instance.create_surface(wgpu::SurfaceTarget::Canvas(element)).map_err(|_| unusable())?;
        let default = surface.get_default_config(&device.adapter, 0, 0).ok_or_else(unusable)?;
        let alpha_mode = if is_transparent { wgpu::CompositeAlphaMode::PreMultiplied } else { default.alpha_mode };
        Ok(Self { surface, configuration: wgpu::SurfaceConfiguration { alpha_mode, ..default } })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// At the size of the studio's frame.
    pub fn draw(&mut self, studio: &mut Studio) -> Result<(), Error> {
        let (size, gpu) = (studio.camera().frame.size, studio.gpu().clone());
        if UVec2::new(self.configuration.width, self.configuration.height) != size {
            (self.configuration.width, self.configuration.height) = size.into();
            self.surface.configure(gpu.device(), &self.configuration);
        }
        let wgpu::CurrentSurfaceTexture::Success(texture) = self.surface.get_current_texture() else {
            return Err(GpuError::device("the canvas gave no texture").into());
        };
        studio.draw(&texture.texture.create_view(&wgpu::TextureViewDescriptor::default()))?;
        gpu.queue().present(texture);
        Ok(())
    }
}
