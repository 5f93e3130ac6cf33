//! The passes of a picture, in order.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::{
    Frame, Projection, Shaders,
    scene::Scene,
    scratch::{DrawList, Maps},
};
use crate::{
    gpu::{BindGroups, Bindings, Bound, Dispatch, Gpu, GpuError, Readback, Shader, Table},
    scenario::rule::Force,
    simulation::{Report, Simulation, obstacle_texels},
};

// As in `shaders/draw/guides.wesl`.
const WORLD_EDGES: u32 = 12;
const STROKES_PER_ARROW: u32 = 3;

/// Draws simulations into textures of one format.
#[derive(Debug)]
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    scene: wgpu::Buffer,
    report: wgpu::Buffer,
    maps: Maps,
    draw_list: DrawList,
    moving_obstacles: Table,
    bind_groups: Arc<BindGroups>,
    /// The view that the trails were laid in.
    trails: Option<Projection>,
}

impl Renderer {
    /// A renderer for targets of this format. With one that is not sRGB, edges blend as on a web page.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            scene: gpu.uniform("Renderer::scene", &Scene::default()),
            report: gpu.uniform("Renderer::report", &Report::default()),
            maps: Maps::new(gpu, UVec2::ONE, false),
            draw_list: DrawList::new(gpu, 0),
            moving_obstacles: Table::new(gpu, "Renderer::moving_obstacles", Vec::new()),
            bind_groups: Arc::default(),
            trails: None,
        }
    }

    /// Records a picture of `simulation` that fills `target`, whose size is the frame's.
    ///
    /// # Errors
    /// If the device has failed, or a shader doesn't compile.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let bindings = self.prepare(encoder, simulation, frame)?.and(&self.place_obstacles(encoder, simulation, frame));
        let shaders = self.shaders(simulation, frame);
        self.classify(encoder, shaders, &bindings)?;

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
        let scenario = simulation.scenario();
        self.bind(shaders.backdrop(), &bindings)?.set_on(pass);
        pass.draw(0..3, 0..1);
        if let count @ 1.. = scenario.obstacles.len() as u32 {
            self.bind(shaders.obstacles(), &bindings)?.set_on(pass);
            pass.draw(0..6, 0..if scenario.dimensions() == 2 { 2 * count } else { count });
        }
        if let (_, count @ 1..) = simulation.worm_numbers() {
            self.bind(shaders.layer("draw/worms"), &bindings)?.set_on(pass);
            pass.draw(0..6, 0..count);
        }
        self.bind(shaders.layer("draw/boids"), &bindings)?.set_on(pass);
        pass.draw_indirect(&self.draw_list.draw_call, 0);
        self.bind(shaders.layer("draw/guides"), &bindings)?.set_on(pass);
        pass.draw(0..6, 0..WORLD_EDGES + STROKES_PER_ARROW * Force::all().count() as u32);
        Ok(())
    }

    /// Adds the last step to the trails, if the look has any. Call it after every step, with the frame to come.
    ///
    /// # Errors
    /// If the device has failed, or a shader doesn't compile.
    pub fn trace(&mut self, simulation: &Simulation, frame: &Frame) -> Result<(), GpuError> {
        if !simulation.scenario().has_trails() {
            return Ok(());
        }
        let mut encoder = self.gpu.encoder("Renderer::trace");
        let bindings = self.prepare(&mut encoder, simulation, frame)?.with("ink", &self.maps.trails);
        let [fade, lay] = self.shaders(simulation, frame).trails();
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        self.bind(fade, &bindings)?.dispatch_threads(&mut pass, self.maps.size.element_product());
        self.bind(lay, &bindings)?.dispatch_threads(&mut pass, self.draw_list.count);
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        self.trails = Some(frame.projection(simulation.scenario()));
        Ok(())
    }

    /// Forgets the trails, as for another run.
    pub fn clear_trails(&mut self) {
        self.maps = Maps::new(&self.gpu, UVec2::ONE, false);
        self.bind_groups.clear();
    }

    /// Asks for the id of the boid that is drawn nearest to `pixel`, if any is near.
    ///
    /// # Errors
    /// If the device has failed, or a shader doesn't compile.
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
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for shader in self.shaders(simulation, frame).pick() {
            Dispatch::new(&self.gpu, &shader, &bindings, self.draw_list.count)?.record(&mut pass);
        }
        drop(pass);
        Ok(self.gpu.read(encoder, &[(&picked, 8)], |bytes| {
            let [closeness, id]: [u32; 2] = bytemuck::pod_read_unaligned(bytes[0]);
            (closeness > 0).then_some(!id)
        }))
    }

    #[cfg(viewer)]
    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// Its own buffers, which it replaces when the picture's size or the count changes.
    pub(crate) fn bindings(&self) -> Bindings {
        let (maps, uniforms) = (&self.maps, [("scene", &self.scene), ("report", &self.report)]);
        let own = [uniforms, [("density", &maps.density), ("trails", &maps.trails)]];
        self.draw_list.bindings().and(&Bindings::from_pairs(own.as_flattened()))
    }

    fn bind(&self, shader: Shader, bindings: &Bindings) -> Result<Bound, GpuError> {
        self.bind_groups.bind(&self.gpu, shader, bindings)
    }

    fn shaders<'a>(&self, simulation: &'a Simulation, frame: &Frame) -> Shaders<'a> {
        Shaders {
            scenario: simulation.scenario(),
            format: self.format,
            is_transparent: frame.transparent,
            is_inspecting: simulation.inspected().is_some(),
        }
    }

    /// Fits the buffers to the frame and the flock, and records the upload of the scene's uniforms.
    fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
    ) -> Result<Bindings, GpuError> {
        let scenario = &*simulation.scenario().at(frame.moment(simulation));
        let (count, has_trails) = (scenario.total_count() as u32, scenario.has_trails());
        if (self.maps.picture_size, self.maps.has_trails) != (frame.size, has_trails) {
            self.maps = Maps::new(&self.gpu, frame.size, has_trails);
            self.bind_groups.clear();
        }
        if self.draw_list.count != count {
            self.draw_list = DrawList::new(&self.gpu, count);
            self.bind_groups.clear();
        }
        let view = frame.projection(scenario);
        // A view that tracks a flock takes the trails along.
        let carried = |laid_in: &Projection| Projection {
            centre: if frame.camera.track.is_some() || frame.camera.ride.is_some() {
                view.centre
            } else {
                laid_in.centre
            },
            ..*laid_in
        };
        if self.trails.take_if(|laid_in| !is_nearly(&carried(laid_in), &view)).is_some() {
            encoder.clear_buffer(&self.maps.trails, 0, None);
        }
        self.gpu.upload(encoder, &self.scene, 0, &[Scene::new(simulation, scenario, frame, self.maps.size)])?;
        if scenario.look.grid {
            let offset = std::mem::offset_of!(Scene, cell_size) as u64;
            simulation.copy_cell_size(encoder, scenario.largest_species(), &self.scene, offset);
        }
        simulation.copy_report(encoder, &self.report);
        Ok(simulation.lend_bindings(&self.bind_groups).and(&self.bindings()))
    }

    /// The simulation has moving obstacles where its last step had them. A picture needs them at its own moment.
    fn place_obstacles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
    ) -> Bindings {
        if !simulation.scenario().has_moving_obstacles() {
            return Bindings::default();
        }
        let texels = obstacle_texels(simulation.scenario().at(frame.moment(simulation)).solids(), &[]);
        self.moving_obstacles.make_room(&self.gpu, texels.len());
        self.moving_obstacles.upload(&self.gpu, encoder, texels);
        Bindings::of_table("obstacles", &self.moving_obstacles)
    }

    fn classify(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        shaders: Shaders<'_>,
        bindings: &Bindings,
    ) -> Result<(), GpuError> {
        encoder.clear_buffer(&self.maps.density, 0, None);
        let (bindings, count) = (bindings.with("ink", &self.maps.density), self.draw_list.count);
        let marked = shaders.is_inspecting.then(|| (shaders.show_marked(), count));
        let pass = &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("Renderer::classify"),
            timestamp_writes: None,
        });
        for (shader, threads) in [(shaders.classify(), count)].into_iter().chain(marked).chain(shaders.listing()) {
            self.bind(shader, &bindings)?.dispatch_threads(pass, threads);
        }
        Ok(())
    }
}

/// Whether the view is close enough to keep the trails, which are in screen space. They survive a slow orbit, but not a
/// pan or a zoom.
fn is_nearly(old: &Projection, new: &Projection) -> bool {
    Projection { right: new.right, down: new.down, forward: new.forward, ..*old } == *new
        && old.forward.distance(new.forward) < 0.01
}
