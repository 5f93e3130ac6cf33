//! Records the phases of a picture, and keeps what they need.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::{
    Budget, Frame, Host, Projection, Shaders,
    host::DepthViews,
    layers::{Layers, begin_depth, begin_flat},
    model::{Drawn, Uploaded},
    palette,
    panorama::UploadedPanorama,
    phases::{DrawCall, Phase, PhaseWork, SumBuffer, Surface},
    presences::Presences,
    scene::Scene,
    scenery,
    scratch::{DrawList, MESH_CALL_BYTES, Maps},
    shadows::ShadowMap,
    surroundings::Surroundings,
};
use crate::{
    gpu::{BindGroups, Bindings, Bound, Dispatch, Gpu, GpuError, Query, Readback, Shader, Staging, Texels},
    simulation::{FlockMarks, FlockView, Report, Simulation, obstacle_texels},
};

/// Draws simulations into textures of one format.
#[derive(Debug)]
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(crate) format: wgpu::TextureFormat,
    scene: wgpu::Buffer,
    report: wgpu::Buffer,
    staging: Staging,
    maps: Maps,
    draw_list: DrawList,
    /// Made for the first 3D picture.
    layers: Option<Layers>,
    shadow_map: Option<ShadowMap>,
    panorama: Option<UploadedPanorama>,
    host_depth: Option<DepthViews>,
    /// Where the population can change.
    presences: Option<Presences>,
    models: Vec<Uploaded>,
    placements: Texels,
    moving_obstacles: Texels,
    obstacle_looks: Texels,
    pub(crate) flock_marks: FlockMarks,
    bind_groups: Arc<BindGroups>,
    /// The view that the trails were laid in.
    trails: Option<Projection>,
}

impl Renderer {
    /// A renderer for targets of this format. With a plain 8-bit one, edges in 2D blend as on a web page. One of floats
    /// gets linear light, for you to tone-map.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            scene: gpu.uniform("Renderer::scene", &Scene::default()),
            report: gpu.uniform("Renderer::report", &Report::default()),
            staging: Staging::new(gpu),
            maps: Maps::new(gpu, UVec2::ONE, false, false),
            draw_list: DrawList::new(gpu, 0, false),
            layers: None,
            shadow_map: None,
            panorama: None,
            host_depth: None,
            presences: None,
            models: Vec::new(),
            placements: Texels::new(gpu, "Renderer::placements", Vec::new()),
            moving_obstacles: Texels::new(gpu, "Renderer::moving_obstacles", Vec::new()),
            obstacle_looks: Texels::new(gpu, "Renderer::obstacle_looks", Vec::new()),
            flock_marks: FlockMarks::default(),
            bind_groups: Arc::default(),
            trails: None,
        }
    }

    /// Records a picture of the flock into `target`, whose size is the frame's. It replaces what is there, unless
    /// the frame has a host.
    ///
    /// # Errors
    /// If the device has failed, a shader doesn't compile, or the host's projection or depth buffer is of no use.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let flock = &simulation.view();
        let bindings = self.prepare(encoder, flock, frame)?.and(&self.place_obstacles(encoder, flock, frame));
        let bindings = bindings.and(&self.flock_marks.update(simulation, encoder)?);
        let phases = Shaders { target_samples: target.texture().sample_count(), ..self.shaders(flock, frame) }.phases();
        self.upload_models(&phases);
        for (name, work) in phases {
            match work {
                PhaseWork::Compute(sums, passes) => self.compute(encoder, name, sums, passes, &bindings)?,
                PhaseWork::Draw(surface, calls) => {
                    let pass = &mut self.begin(encoder, name, surface, target, frame);
                    calls.into_iter().try_for_each(|call| self.call(pass, call, &bindings, flock))?;
                }
            }
        }
        Ok(())
    }

    /// Adds the last step to the trails, if the look has any. Call it after every step, with the frame to come.
    ///
    /// # Errors
    /// If the device has failed, or a shader doesn't compile.
    pub fn trace(&mut self, simulation: &Simulation, frame: &Frame) -> Result<(), GpuError> {
        let flock = &simulation.view();
        if !flock.scenario.has_trails() {
            return Ok(());
        }
        let mut encoder = self.gpu.encoder("Renderer::trace");
        let bindings = self.prepare(&mut encoder, flock, frame)?.with("ink", &self.maps.trails);
        let bindings = bindings.and(&self.flock_marks.update(simulation, &mut encoder)?);
        let [fade, lay] = self.shaders(flock, frame).trails();
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        self.bind(fade, &bindings)?.dispatch_threads(&mut pass, self.maps.size.element_product());
        self.bind(lay, &bindings)?.dispatch_threads(&mut pass, self.draw_list.count);
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        self.trails = Some(frame.projection(flock.scenario));
        Ok(())
    }

    /// Forgets the trails, as for another run.
    pub fn clear_trails(&mut self) {
        self.maps = Maps::new(&self.gpu, UVec2::ONE, false, false);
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
        let (flock, mut encoder) = (&simulation.view(), self.gpu.encoder("Renderer::pick"));
        let picked = self.gpu.storage("Renderer::picked", 8);
        let clicked = self.gpu.uniform("Renderer::clicked", &pixel);
        let bindings = self.prepare(&mut encoder, flock, frame)?.with("picked", &picked).with("clicked", &clicked);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for shader in self.shaders(flock, frame).pick() {
            Dispatch::new(&self.gpu, &shader, &bindings, self.draw_list.count)?.record(&mut pass);
        }
        drop(pass);
        let nearest = Query::value(&picked).map(|[closeness, id]: [u32; 2]| (closeness > 0).then_some(!id));
        Ok(nearest.ask_after(&self.gpu, encoder))
    }

    /// Records the passes that fill the buffers in `published`.
    pub(super) fn publish_poses(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        frame: &Frame,
        published: &Bindings,
    ) -> Result<(), GpuError> {
        let flock = &simulation.view();
        let bindings = self.prepare_scene(encoder, flock, frame, true)?.and(published);
        let bindings = bindings.and(&self.flock_marks.update(simulation, encoder)?);
        let pass = &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for shader in self.shaders(flock, frame).of_poses() {
            self.bind(shader, &bindings)?.dispatch_threads(pass, flock.slot_count());
        }
        Ok(())
    }

    /// Its own buffers, which it replaces when the picture's size or the count changes.
    fn bindings(&self) -> Bindings {
        let (maps, uniforms) = (&self.maps, [("scene", &self.scene), ("report", &self.report)]);
        let own = [uniforms, [("density", &maps.density), ("trails", &maps.trails)]];
        let layers = self.layers.as_ref().map(Layers::bindings).unwrap_or_default();
        let presences = self.presences.as_ref().map(Presences::bindings).unwrap_or_default();
        let shadows = self.shadow_map.as_ref().map(ShadowMap::bindings).unwrap_or_default();
        let panorama = self.panorama.as_ref().map(|own| own.bindings.clone()).unwrap_or_default();
        let all = [Bindings::from_pairs(own.as_flattened()), layers, presences, shadows, panorama];
        all.iter().fold(self.draw_list.bindings(), |so_far, more| so_far.and(more))
    }

    /// Those, and the ones that only its marks use.
    pub(crate) fn buffers(&self) -> Bindings {
        self.bindings().and(&self.flock_marks.buffers())
    }

    fn bind(&self, shader: Shader, bindings: &Bindings) -> Result<Bound, GpuError> {
        self.bind_groups.bind(&self.gpu, shader, bindings)
    }

    fn shaders<'a>(&self, flock: &FlockView<'a>, frame: &Frame) -> Shaders<'a> {
        Shaders {
            scenario: flock.scenario,
            slots: flock.slot_count(),
            format: self.format,
            is_transparent: frame.transparent,
            is_inspecting: flock.inspected.is_some(),
            target_samples: 1,
            host: frame.host_of(flock.scenario).map(Host::hosting),
            samples: Budget::of(&self.gpu, frame).samples,
            has_lens: frame.has_lens(flock.scenario),
            map_size: self.maps.size,
        }
    }

    /// Fits the maps and the layers to the frame, and prepares its scene.
    fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        flock: &FlockView<'_>,
        frame: &Frame,
    ) -> Result<Bindings, GpuError> {
        let scenario = flock.scenario;
        frame.host_of(scenario).map(Host::check).transpose()?;
        let (has_trails, has_lens) = (scenario.has_trails(), frame.has_lens(scenario));
        if (self.maps.picture_size, self.maps.has_trails, self.maps.has_lens) != (frame.size, has_trails, has_lens) {
            self.maps = Maps::new(&self.gpu, frame.size, has_trails, has_lens);
            self.bind_groups.clear();
        }
        let is_3d = scenario.dimensions() == 3;
        if is_3d && !frame.is_film {
            self.gpu.learn_speed()?;
        }
        let budget = Budget::of(&self.gpu, frame);
        let wanted = is_3d.then_some((frame.size, budget.samples));
        if self.layers.as_ref().map(|layers| (layers.size, layers.samples)) != wanted {
            self.layers = is_3d.then(|| Layers::new(&self.gpu, frame.size, self.maps.size, budget.samples));
            self.bind_groups.clear();
        }
        let shadow_side = self.shaders(flock, frame).has_shadows().then_some(budget.shadow_side);
        if self.shadow_map.as_ref().map(|map| map.side) != shadow_side {
            self.shadow_map = shadow_side.map(|side| ShadowMap::new(&self.gpu, side));
            self.bind_groups.clear();
        }
        let panorama = palette::panorama(scenario);
        if self.panorama.as_ref().map(|own| Arc::as_ptr(&own.source)) != panorama.map(Arc::as_ptr) {
            self.panorama = panorama.map(|source| UploadedPanorama::new(&self.gpu, source.clone()));
            self.bind_groups.clear();
        }
        let (depth, earlier) = (frame.host_of(scenario).and_then(|host| host.depth.as_ref()), self.host_depth.take());
        self.host_depth = depth.map(|texture| DepthViews::of(texture, frame.size, earlier)).transpose()?;
        let host_depth = Bindings::of_images(self.host_depth.iter().map(|views| ("host_depth", &views.read)));
        Ok(self.prepare_scene(encoder, flock, frame, is_3d)?.and(&host_depth))
    }

    /// Fits the buffers to the flock, and records the upload of the scene's uniforms and who shows in it.
    fn prepare_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        flock: &FlockView<'_>,
        frame: &Frame,
        has_poses: bool,
    ) -> Result<Bindings, GpuError> {
        let (scenario, count) = (&*flock.scenario.at(frame.moment(flock.step)), flock.slot_count());
        if (self.draw_list.count, self.draw_list.has_poses) != (count, has_poses) {
            self.draw_list = DrawList::new(&self.gpu, count, has_poses);
            self.bind_groups.clear();
        }
        let changing = flock.living.as_ref().map(|_| count);
        if self.presences.as_ref().map(|own| own.slots) != changing {
            self.presences = changing.map(|slots| Presences::new(&self.gpu, slots));
            self.bind_groups.clear();
        }
        let view = frame.projection(scenario);
        // A view that tracks a flock takes the trails along.
        let is_tracking = frame.camera.track.is_some() || frame.camera.ride.is_some();
        let carried =
            |laid_in: Projection| if is_tracking { Projection { centre: view.centre, ..laid_in } } else { laid_in };
        if self.trails.take_if(|laid_in| !is_nearly(&carried(*laid_in), &view)).is_some() {
            encoder.clear_buffer(&self.maps.trails, 0, None);
        }
        let written = flock.scenario;
        let (budget, pace) = (Budget::of(&self.gpu, frame), written.steps_per_second * written.dt / scenario.dt);
        let is_lit = has_poses || palette::sea(scenario).is_some();
        let surroundings = is_lit.then(|| Surroundings::new(scenario, frame, budget, pace));
        let surroundings = surroundings.unwrap_or_default();
        let scene = Scene::new(flock, scenario, frame, self.maps.size, surroundings);
        self.staging.upload(encoder, &self.scene, 0, &[scene]);
        self.staging.close(encoder);
        if scenario.look.grid {
            let offset = std::mem::offset_of!(Scene, cell_size) as u64;
            encoder.copy_buffer_to_buffer(flock.cell_size.0, flock.cell_size.1, &self.scene, offset, 12);
        }
        encoder.copy_buffer_to_buffer(flock.report.0, flock.report.1, &self.report, 0, self.report.size());
        self.gpu.check()?;
        let bindings = flock.lend_bindings(&self.bind_groups).and(&self.bindings());
        if let Some(presences) = &self.presences {
            let appear = self.bind(self.shaders(flock, frame).appear(), &bindings)?;
            appear.dispatch_threads(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), count);
            presences.publish(encoder);
        }
        Ok(bindings)
    }

    /// The simulation has moving obstacles where its last step had them. A picture needs them at its own moment.
    fn place_obstacles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        flock: &FlockView<'_>,
        frame: &Frame,
    ) -> Bindings {
        let (scenario, mut bindings) = (flock.scenario, Bindings::default());
        let mut place = |name, kept: &mut Texels, texels: Vec<[u32; 4]>| {
            kept.make_room(&self.gpu, texels.len());
            kept.upload(&mut self.staging, encoder, texels);
            self.staging.close(encoder);
            bindings = bindings.and(&Bindings::of_texels(name, kept));
        };
        let present = || scenario.at(frame.moment(flock.step));
        if scenario.has_moving_obstacles() {
            place("obstacles", &mut self.moving_obstacles, obstacle_texels(present().solids(), &[]));
        }
        if scenery::looks_vary(scenario) {
            place("obstacle_looks", &mut self.obstacle_looks, scenery::looks(scenario));
        }
        if scenario.has_distance_fields() && scenario.dimensions() == 3 {
            place("placements", &mut self.placements, scenery::placements(&present()));
        }
        bindings
    }

    /// Uploads those that the phases draw, and drops the others.
    fn upload_models(&mut self, phases: &[Phase]) {
        let drawn: Vec<&Drawn> = phases.iter().flat_map(|(_, work)| work.models()).collect();
        if self.models.extract_if(.., |model| !drawn.iter().any(|source| source.is(&model.source))).count() > 0 {
            self.bind_groups.clear();
        }
        for source in drawn {
            if !self.models.iter().any(|model| model.source.is(source)) {
                self.models.push(Uploaded::new(&self.gpu, source.clone()));
            }
        }
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        name: &str,
        surface: Surface,
        target: &wgpu::TextureView,
        frame: &Frame,
    ) -> wgpu::RenderPass<'a> {
        match (surface, &self.layers, &self.shadow_map, &self.host_depth) {
            (Surface::Solids, Some(layers), ..) => layers.solids.begin(encoder, name),
            (Surface::MirroredSolids, Some(layers), ..) => layers.mirrored_solids.begin(encoder, name),
            (Surface::Outlines, Some(layers), ..) => begin_flat(encoder, name, &layers.outlines, true),
            (Surface::Shadows, _, Some(map), _) => map.begin(encoder, name),
            (Surface::HostDepth, .., Some(depth)) => begin_depth(encoder, name, &depth.written, wgpu::LoadOp::Load),
            _ => begin_flat(encoder, name, target, frame.host.is_none()),
        }
    }

    fn compute(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        name: &str,
        sums: SumBuffer,
        passes: Vec<(Shader, u32)>,
        bindings: &Bindings,
    ) -> Result<(), GpuError> {
        let (buffer, bindings) = match (sums, &self.layers) {
            (SumBuffer::Volumes, Some(layers)) => (&layers.volumes, bindings.clone()),
            (SumBuffer::MirroredDensity, Some(layers)) => {
                (&layers.mirrored_density, bindings.and(&layers.mirrored_solids.bindings()))
            }
            _ => (&self.maps.density, bindings.clone()),
        };
        encoder.clear_buffer(buffer, 0, None);
        let bindings = bindings.with("ink", buffer);
        let pass =
            &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes: None });
        for (shader, threads) in passes {
            self.bind(shader, &bindings)?.dispatch_threads(pass, threads);
        }
        Ok(())
    }

    fn call(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        (shader, call): (Shader, DrawCall),
        bindings: &Bindings,
        flock: &FlockView<'_>,
    ) -> Result<(), GpuError> {
        let worms = flock.worm_numbers.1;
        let is_drawn = |model: &Uploaded| call.model().is_some_and(|source| source.is(&model.source));
        match self.models.iter().enumerate().find(|(_, model)| is_drawn(model)) {
            Some((place, model)) => {
                self.bind_groups.bind_nth(&self.gpu, (shader, place), &bindings.and(&model.bindings))?.set_on(pass);
                pass.set_index_buffer(model.indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            // Its shader is not compiled until there is a worm.
            None if matches!(call, DrawCall::Worms) && worms == 0 => return Ok(()),
            None => self.bind(shader, bindings)?.set_on(pass),
        }
        match call {
            DrawCall::Whole => pass.draw(0..3, 0..1),
            DrawCall::Quads(count) => pass.draw(0..6, 0..count),
            DrawCall::Worms => pass.draw(0..6, 0..worms),
            DrawCall::Outlines => pass.draw_indirect(&self.draw_list.draw_call, 0),
            DrawCall::Creatures(_, species) => {
                pass.draw_indexed_indirect(&self.draw_list.mesh_calls, species as u64 * MESH_CALL_BYTES)
            }
            DrawCall::Scenery(source, placements) => {
                pass.draw_indexed(0..3 * source.model().triangles.len() as u32, 0, placements)
            }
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
