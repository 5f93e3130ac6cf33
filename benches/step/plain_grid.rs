//! The baseline on the same adapter: cells one radius wide, a counting sort and one pass for all rules.

use anyhow::Result;
use murmuration::{
    Gpu, State,
    glam::Vec4,
    internals::{Bindings, Constants, Dispatch, Flag, Module, Scan, Shader},
    state::Boid,
    wgpu::{self, util::DeviceExt},
};

use crate::{Contender, rules::Rules};

pub struct PlainGrid {
    gpu: Gpu,
    passes: Vec<Dispatch>,
    /// The buffer that holds the velocities, the first float of the first, and the floats from one to the next.
    velocities: (wgpu::Buffer, usize, usize),
}

impl PlainGrid {
    /// With a branch in the inner loop, and without. One that doesn't wrap is laid out as the peers' are.
    pub fn both(gpu: &Gpu, rules: Rules, state: &State, wraps: bool) -> Result<[Self; 2]> {
        Ok([Self::new(gpu, rules, state, wraps, false)?, Self::new(gpu, rules, state, wraps, true)?])
    }

    fn new(gpu: &Gpu, rules: Rules, state: &State, wraps: bool, branchless: bool) -> Result<Self> {
        let (device, stride, is_packed) =
            (gpu.device(), rules.dimensions.next_power_of_two(), !wraps && rules.dimensions == 2);
        let filled = |contents: &[u8]| {
            let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let vectors = |stride: usize, of: fn(&Boid) -> Vec4| {
            let floats = state.boids.iter().flat_map(|boid| of(boid).to_array().into_iter().take(stride));
            filled(bytemuck::cast_slice(&floats.collect::<Vec<_>>()))
        };
        let [places, sorted_places] = [(); 2].map(|()| match is_packed {
            true => vectors(4, |boid| Vec4::from((boid.position.truncate(), boid.velocity.truncate()))),
            false => vectors(stride, |boid| boid.position.extend(0.0)),
        });
        let [velocities, sorted_velocities] = [(); 2].map(|()| vectors(stride, |boid| boid.velocity.extend(0.0)));
        // The prefix sum and the compiler's options are the engine's own, so that neither side wins by them.
        let (boids, cells) =
            (state.boids.len(), (rules.cells as u32 + if wraps { 0 } else { 2 }).pow(rules.dimensions as u32));
        let bindings = Scan::new(gpu, cells).bindings().and(&Bindings::from_pairs(&[
            ("places", &places),
            ("velocities", &velocities),
            ("tickets", &filled(&vec![0; 4 * boids])),
            ("new_sorted_places", &sorted_places),
            ("new_sorted_velocities", &sorted_velocities),
            ("sorted_places", &sorted_places),
            ("sorted_velocities", &sorted_velocities),
        ]));
        let constants = Constants::default()
            .flag(Flag("IS_3D"), rules.dimensions == 3)
            .flag(Flag("WRAPS"), wraps)
            .flag(Flag("PACKED"), is_packed)
            .flag(Flag("BRANCHLESS"), branchless);
        let own = |name| (Shader::compute(grid_module(rules, boids), name, constants.clone()), boids as u32);
        let passes = [own("count")].into_iter().chain(Scan::passes(cells)).chain([own("scatter_state"), own("steer")]);
        let passes = passes
            .map(|(shader, threads)| Dispatch::new(gpu, &shader, &bindings, threads))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            gpu: gpu.clone(),
            passes,
            velocities: if is_packed { (places, 2, 4) } else { (velocities, 0, stride) },
        })
    }
}

impl Contender for PlainGrid {
    fn run(&mut self, steps: u64) -> Result<()> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        (0..steps).flat_map(|_| &self.passes).for_each(|pass| pass.record(&mut compute));
        drop(compute);
        self.gpu.queue().submit([encoder.finish()]);
        Ok(self.gpu.wait()?)
    }

    fn x_velocities(&self) -> Result<Vec<f32>> {
        let (buffer, first, stride) = &self.velocities;
        let (sender, receiver) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(self.gpu.device(), self.gpu.queue(), &buffer.slice(..), move |bytes| {
            drop(sender.send(bytes.map(|bytes| bytemuck::pod_collect_to_vec::<u8, f32>(&bytes))));
        });
        self.gpu.wait()?;
        Ok(receiver.recv()??.into_iter().skip(*first).step_by(*stride).collect())
    }
}

fn grid_module(rules: Rules, boids: usize) -> Module {
    let Rules { cells, size, radius, separation_radius, separation, alignment, cohesion, speed, .. } = rules;
    let text = format!(
        "{}const COUNT = {boids}u; const CELLS = {cells}i; const SIZE = {size:?}f; const RADIUS = {radius:?}f;
         const SEPARATION_RADIUS = {separation_radius:?}f; const SEPARATION = {separation:?}f;
         const ALIGNMENT = {alignment:?}f; const COHESION = {cohesion:?}f; const SPEED = {speed:?}f;",
        include_str!("plain_grid.wesl")
    );
    Module::Text { name: "plain_grid.wesl".into(), text: text.into() }
}
