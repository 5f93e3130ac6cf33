//! The passes of a picture, in order.

use glam::{UVec2, Vec2};

use super::{
    Frame, Projection,
    layer::Layers,
    palette,
    scene::Scene,
    scratch::{Maps, Shortlist},
};
use crate::{
    gpu::{Bindings, Gpu, GpuError, Readback, Source, wgsl},
    simulation::{Simulation, records::Report, space},
};

/// As in `shaders/draw/guides.wgsl`: the world's edges, and three strokes for each force.
const GUIDE_STROKES: u32 = 12 + 3 * 8;

/// Draws simulations into textures of one format.
#[derive(Debug)]
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    layers: Layers,
    scene: wgpu::Buffer,
    report: wgpu::Buffer,
    maps: Maps,
    shortlist: Shortlist,
    /// The view that the trails were laid in.
    trails: Option<Projection>,
}

impl Renderer {
    /// A renderer for targets of this format. With one that is not sRGB, edges blend as on a web page.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            layers: Layers::new(gpu.device(), format),
            scene: gpu.uniform("Renderer::scene", &Scene::default()),
            report: gpu.uniform("Renderer::report", &Report::default()),
            maps: Maps::new(gpu, UVec2::ONE, false),
            shortlist: Shortlist::new(gpu, 0),
            trails: None,
        }
    }

    /// Records a picture of `simulation` that fills `target`, whose size is the frame's.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let bindings = self.prepare(encoder, simulation, frame)?;
        self.sift(encoder, simulation, &bindings);

        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("Renderer::draw"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        let pass = &mut encoder.begin_render_pass(&descriptor);
        let (scenario, base) = (simulation.scenario(), self.source(simulation, &[]));
        let source = |files| base.clone().with(files);

        let backdrop = source(wgsl!["draw/noise", "draw/sky", "draw/backdrop"])
            .constant("HAS_SKY", palette::sky(scenario).is_some() && !frame.transparent)
            .constant("HAS_TRAILS", self.maps.has_trails)
            .constant("HAS_GUIDES", scenario.look.grid || simulation.inspected().is_some());
        self.layers.select(pass, "backdrop", backdrop, &bindings);
        pass.draw(0..3, 0..1);
        if let count @ 1.. = scenario.obstacles.len() as u32 {
            self.layers.select(
                pass,
                "obstacles",
                source(wgsl!["shared/solid", "draw/noise", "draw/obstacles"]),
                &bindings,
            );
            pass.draw(0..6, 0..if scenario.dimensions() == 2 { 2 * count } else { count });
        }
        if let (_, count @ 1..) = simulation.worm_numbers() {
            self.layers.select(pass, "worms", source(wgsl!["draw/strokes", "draw/worms"]), &bindings);
            pass.draw(0..6, 0..count);
        }
        self.layers.select(
            pass,
            "boids",
            source(wgsl!["draw/flock", "draw/marks", "draw/outline", "draw/boids"]),
            &bindings,
        );
        pass.draw_indirect(&self.shortlist.draw_call, 0);
        self.layers.select(pass, "guides", source(wgsl!["draw/strokes", "draw/guides"]), &bindings);
        pass.draw(0..6, 0..GUIDE_STROKES);
        Ok(())
    }

    /// Adds the last step to the trails, if the look has any. Call it after every step, with the frame to come.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn trace(&mut self, simulation: &Simulation, frame: &Frame) -> Result<(), GpuError> {
        if simulation.scenario().look.trails == 0.0 {
            return Ok(());
        }
        let mut encoder = self.gpu.encoder("Renderer::trace");
        let bindings = self.prepare(&mut encoder, simulation, frame)?.with("ink", &self.maps.trails);
        let source = self.source(simulation, wgsl!["draw/flock", "draw/deposit", "draw/trail"]);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        self.gpu.dispatch(&source, "fade_trails", &bindings, self.maps.size.element_product()).record(&mut pass);
        self.gpu.dispatch(&source, "lay_trails", &bindings, self.shortlist.count).record(&mut pass);
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        self.trails = Some(frame.projection(simulation.scenario()));
        Ok(())
    }

    /// Forgets the trails, as for another run.
    pub fn clear_trails(&mut self) {
        self.maps = Maps::new(&self.gpu, UVec2::ONE, false);
    }

    /// Asks for the id of the boid that is drawn nearest to `pixel`, if any is near.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn pick(
        &mut self,
        simulation: &Simulation,
        frame: &Frame,
        pixel: Vec2,
    ) -> Result<Readback<Option<u32>>, GpuError> {
        let mut encoder = self.gpu.encoder("Renderer::pick");
        let picked = self.gpu.storage("Renderer::picked", 8);
        let clicked = self.gpu.uniform("Renderer::clicked", &pixel);
        let bindings = self.prepare(&mut encoder, simulation, frame)?.with("picked", &picked).with("clicked", &clicked);
        let source = self.source(simulation, wgsl!["draw/flock", "draw/pick"]);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for name in ["pick_distance", "pick_id"] {
            self.gpu.dispatch(&source, name, &bindings, self.shortlist.count).record(&mut pass);
        }
        drop(pass);
        Ok(self.gpu.read(encoder, &[(&picked, 8)], |bytes| {
            let [closeness, id]: [u32; 2] = bytemuck::pod_read_unaligned(bytes[0]);
            (closeness > 0).then_some(!id)
        }))
    }

    fn source(&self, simulation: &Simulation, files: &[&'static str]) -> Source {
        space(simulation.scenario())
            .with(wgsl!["draw/scene", "draw/batching", "draw/inspected"])
            .with(files)
            .constant("LINEAR_TARGET", self.format.is_srgb())
    }

    /// Fits the buffers to the frame and the flock, and records the scene's way to the GPU.
    fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
    ) -> Result<Bindings, GpuError> {
        let scenario = simulation.scenario();
        let (count, has_trails) = (scenario.total_count() as u32, scenario.look.trails > 0.0);
        if (self.maps.picture_size, self.maps.has_trails) != (frame.size, has_trails) {
            self.maps = Maps::new(&self.gpu, frame.size, has_trails);
        }
        if self.shortlist.count != count {
            self.shortlist = Shortlist::new(&self.gpu, count);
        }
        let view = frame.projection(scenario);
        if self.trails.take_if(|laid_in| !is_nearly(laid_in, &view)).is_some() {
            encoder.clear_buffer(&self.maps.trails, 0, None);
        }
        let scene = self.gpu.staging("Renderer::scene", &[Scene::new(simulation, frame, self.maps.size)])?;
        encoder.copy_buffer_to_buffer(&scene, 0, &self.scene, 0, scene.size());
        simulation.copy_report(encoder, &self.report);
        let bindings = simulation.bindings().with("scene", &self.scene).with("report", &self.report);
        Ok(self.shortlist.added_to(&bindings).with("density", &self.maps.density).with("trails", &self.maps.trails))
    }

    fn sift(&self, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation, bindings: &Bindings) {
        let (gpu, shortlist) = (&self.gpu, &self.shortlist);
        encoder.clear_buffer(&self.maps.density, 0, None);
        let sift = self.source(simulation, wgsl!["draw/flock", "draw/deposit", "draw/shown", "draw/sift"]);
        let list = Source::default().with(wgsl!["shared/dispatch", "draw/batching", "draw/list"]);
        let pass = &mut encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("Renderer::sift"), timestamp_writes: None });
        gpu.dispatch(&sift, "sift", &bindings.with("ink", &self.maps.density), shortlist.count).record(pass);
        if simulation.inspected().is_some() {
            let marked = self.source(simulation, wgsl!["draw/flock", "draw/marks", "draw/shown", "draw/show_marked"]);
            gpu.dispatch(&marked, "show_marked", bindings, shortlist.count).record(pass);
        }
        gpu.dispatch(&list, "count_shown", bindings, shortlist.words).record(pass);
        shortlist.scan.dispatches(gpu).iter().for_each(|dispatch| dispatch.record(pass));
        gpu.dispatch(&list, "list_shown", bindings, shortlist.words).record(pass);
    }
}

/// Trails stay where they were laid in the picture. They survive a slow orbit, but not a pan or a zoom.
fn is_nearly(old: &Projection, new: &Projection) -> bool {
    Projection { right: new.right, down: new.down, forward: new.forward, ..*old } == *new
        && old.forward.distance(new.forward) < 0.01
}
