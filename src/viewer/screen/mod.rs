//! A window's surface, and one frame on it: input, steps, the flock and the overlay.

#[cfg(not(target_arch = "wasm32"))]
mod poller;

use std::{sync::Arc, time::Duration};

use web_time::Instant;
use winit::{
    event::WindowEvent,
    window::{Fullscreen, Window},
};

use super::{
    Command, Overlay, Studio,
    studio::{CameraMove, Display},
};
use crate::{Error, Gpu, GpuError, render::begin_flat};

pub(super) struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    /// `None` once it is lost, until the next frame makes another.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    last_frame: Option<Instant>,
    #[cfg(not(target_arch = "wasm32"))]
    poller: poller::Poller,
}

impl Screen {
    pub async fn new(window: Arc<Window>, adapter_name: Option<&str>) -> Result<Self, GpuError> {
        let instance = Gpu::instance();
        let surface = instance.create_surface(window.clone()).map_err(GpuError::device)?;
        let (gpu, adapter) = Gpu::open_best(&instance, adapter_name, Some(&surface)).await?;
        // Without sRGB encoding, a colour has the same bytes here, on a canvas and in a PNG.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = surface.get_capabilities(&adapter).formats.into_iter().find(|format| plain.contains(format));
        let Some((default, format)) = surface.get_default_config(&adapter, 0, 0).zip(format) else {
            return Err(GpuError::device("the window has no 8-bit format"));
        };
        let configuration =
            wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..default };

        let largest_texture = gpu.device().limits().max_texture_dimension_2d as usize;
        let (context, scale) = (egui::Context::default(), Some(window.scale_factor() as f32));
        let input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, Some(largest_texture));
        let painter = egui_wgpu::Renderer::new(gpu.device(), format, egui_wgpu::RendererOptions::default());
        Ok(Self {
            #[cfg(not(target_arch = "wasm32"))]
            poller: poller::Poller::new(&gpu),
            window,
            gpu,
            instance,
            surface: Some(surface),
            configuration,
            input,
            painter,
            last_frame: None,
        })
    }

    pub fn display(&self, fluid_flock: Option<u32>) -> Option<Display> {
        Some(Display::of_viewer(self.configuration.format, fluid_flock))
    }

    /// Passes input to the overlay, and asks for a frame if that changes anything.
    pub fn take_event(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint && *event != WindowEvent::RedrawRequested {
            self.window.request_redraw();
        }
    }

    /// For what winit doesn't deliver in a browser.
    #[cfg(target_arch = "wasm32")]
    pub fn take_overlay_events(&mut self, events: impl IntoIterator<Item = egui::Event>) {
        self.input.egui_input_mut().events.extend(events);
    }

    pub fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    /// Runs a frame, and returns how soon the next is due: `None` if not before some input.
    /// `after_overlay` lets the platform see what the overlay did. At `after_flock` the surface has the flock alone.
    pub fn frame(
        &mut self,
        studio: &mut Studio,
        overlay: &mut Overlay,
        mut after_overlay: impl FnMut(&egui::Context),
        after_flock: impl FnOnce(&Studio),
    ) -> Result<Option<Duration>, Error> {
        let last_frame = self.last_frame.take();
        let Some(texture) = self.acquire()? else { return Ok(self.has_area().then_some(Duration::from_millis(100))) };
        let (context, now) = (self.input.egui_ctx().clone(), Instant::now());
        studio
            .perform(Command::Camera(CameraMove::Resize([self.configuration.width, self.configuration.height].into())));
        let mut commands = Vec::new();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            commands.extend(overlay.show(ui, studio));
            after_overlay(ui.ctx());
        });
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        // The overlay shows their effect, and what comes back from the GPU, only in the next frame.
        let is_overlay_stale = !commands.is_empty() || studio.is_busy();
        let is_veiled = studio.player().warm_up_progress().is_some();
        commands.into_iter().for_each(|command| studio.perform(command));

        let elapsed = last_frame.map_or(Duration::ZERO, |last| now - last);
        overlay.rates.count_frame(elapsed, studio.advance(elapsed));
        #[cfg(not(target_arch = "wasm32"))]
        self.poller.follow(&self.gpu);

        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let target = texture.texture.create_view(&wgpu::TextureViewDescriptor::default());
        let is_shown = !is_veiled && studio.player().warm_up_progress().is_none();
        // The warm-up times a few pictures under its veil.
        if is_shown || (is_veiled && studio.player().wants_a_trial_picture()) {
            studio.draw(&target)?;
            #[cfg(not(target_arch = "wasm32"))]
            self.poller.follow(&self.gpu);
        }
        if is_shown {
            after_flock(studio);
        }
        self.paint_overlay(&context, output, &target);
        self.window.pre_present_notify();
        self.gpu.queue().present(texture);
        studio.end_frame();
        self.gpu.check()?;
        self.last_frame = studio.is_busy().then_some(now);
        Ok(if studio.is_busy() || is_overlay_stale {
            Some(Duration::ZERO)
        } else {
            delay.filter(|&delay| delay < Duration::from_secs(3600))
        })
    }

    fn has_area(&self) -> bool {
        let size = self.window.inner_size();
        size.width > 0 && size.height > 0
    }

    /// `None` while there is nothing to draw on.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
        self.gpu.check()?;
        if !self.has_area() {
            return Ok(None);
        }
        let (size, largest) = (self.window.inner_size(), self.gpu.device().limits().max_texture_dimension_2d);
        let size = (size.width.min(largest), size.height.min(largest));
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone()).map_err(GpuError::device)?),
        };
        if (self.configuration.width, self.configuration.height) != size {
            (self.configuration.width, self.configuration.height) = size;
            surface.configure(self.gpu.device(), &self.configuration);
        }
        match surface.get_current_texture() {
            Success(texture) | Suboptimal(texture) => Ok(Some(texture)),
            Timeout | Occluded => Ok(None),
            failure @ (Outdated | Lost | Validation) => {
                // The next frame configures it again. A window can't have two, so a lost one goes first.
                self.surface.take_if(|_| matches!(failure, Lost));
                self.configuration.width = 0;
                Ok(None)
            }
        }
    }

    fn paint_overlay(&mut self, context: &egui::Context, mut output: egui::FullOutput, target: &wgpu::TextureView) {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let unused = std::mem::take(&mut output.textures_delta.free);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.painter.update_texture(device, queue, id, change));
        }
        let mut encoder = self.gpu.encoder("Screen::paint_overlay");
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.configuration.width, self.configuration.height],
            pixels_per_point: output.pixels_per_point,
        };
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let pass = begin_flat(&mut encoder, "Screen::overlay", target, false);
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        unused.iter().for_each(|id| self.painter.free_texture(id));
    }
}
