//! The baseline on the same adapter: cells one radius wide, a counting sort and one pass for all rules.

use anyhow::Result;
use murmuration::{
    Gpu, State,
    glam::Vec3,
    wgpu::{self, util::DeviceExt},
};

use crate::{Contender, rules::Rules};

const DISPATCH: &str = include_str!("../../shaders/shared/dispatch.wgsl");

pub struct PlainGrid {
    gpu: Gpu,
    passes: Vec<(wgpu::ComputePipeline, wgpu::BindGroup, u32)>,
    velocities: wgpu::Buffer,
    dimensions: usize,
}

impl PlainGrid {
    pub fn new(gpu: &Gpu, rules: Rules, state: &State, branchless: bool) -> Self {
        let device = gpu.device();
        let filled = |contents: &[u8]| {
            let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let vectors = |of: fn(&murmuration::state::Boid) -> Vec3| {
            let floats = state.boids.iter().flat_map(|boid| {
                of(boid).extend(0.0).to_array().into_iter().take(rules.dimensions.next_power_of_two())
            });
            filled(bytemuck::cast_slice(&floats.collect::<Vec<_>>()))
        };
        let [positions, sorted_positions] = [(); 2].map(|()| vectors(|boid| boid.position));
        let [velocities, sorted_velocities] = [(); 2].map(|()| vectors(|boid| boid.velocity));
        let (boids, runs) = (state.boids.len(), (rules.cell_count() + 1).div_ceil(32));
        let [tickets, counts, starts, summary] =
            [boids, 32 * runs, 32 * runs, 4 + 2 * runs.div_ceil(256)].map(|words| filled(&vec![0; 4 * words]));

        let grid = format!("const BRANCHLESS = {branchless};\n{}", grid_source(rules, boids));
        // The prefix sum is the engine's own, so that neither side wins by it.
        let scan = format!("const ALONE = false;\n{DISPATCH}{}", include_str!("../../shaders/scan.wgsl"));
        let pass = |source: &str, entry_point, threads: usize, buffers: &[(u32, &wgpu::Buffer)]| {
            let (pipeline, group) = compile(device, source, entry_point, buffers);
            (pipeline, group, threads.div_ceil(256) as u32)
        };
        let passes = vec![
            pass(&grid, "count", boids, &[(0, &positions), (2, &counts), (3, &tickets)]),
            pass(&scan, "sum_blocks", runs, &[(0, &counts), (2, &summary)]),
            pass(&scan, "scan_block_sums", 1, &[(0, &counts), (2, &summary)]),
            pass(&scan, "scan_blocks", runs, &[(0, &counts), (1, &starts), (2, &summary)]),
            pass(
                &grid,
                "scatter_state",
                boids,
                &[
                    (0, &positions),
                    (1, &velocities),
                    (3, &tickets),
                    (4, &starts),
                    (5, &sorted_positions),
                    (6, &sorted_velocities),
                ],
            ),
            pass(
                &grid,
                "steer",
                boids,
                &[(0, &positions), (1, &velocities), (4, &starts), (7, &sorted_positions), (8, &sorted_velocities)],
            ),
        ];
        Self { gpu: gpu.clone(), passes, velocities, dimensions: rules.dimensions }
    }
}

impl Contender for PlainGrid {
    fn run(&mut self, steps: u64) -> Result<()> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        for (pipeline, group, workgroups) in (0..steps).flat_map(|_| &self.passes) {
            let rows = workgroups.div_ceil(65_535);
            compute.set_pipeline(pipeline);
            compute.set_bind_group(0, group, &[]);
            compute.dispatch_workgroups(workgroups.div_ceil(rows), rows, 1);
        }
        drop(compute);
        self.gpu.queue().submit([encoder.finish()]);
        Ok(self.gpu.wait()?)
    }

    fn x_velocities(&self) -> Result<Vec<f32>> {
        let (sender, receiver) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(
            self.gpu.device(),
            self.gpu.queue(),
            &self.velocities.slice(..),
            move |bytes| {
                drop(sender.send(bytes.map(|bytes| bytemuck::pod_collect_to_vec::<u8, f32>(&bytes))));
            },
        );
        self.gpu.wait()?;
        Ok(receiver.recv()??.into_iter().step_by(self.dimensions.next_power_of_two()).collect())
    }
}

fn grid_source(rules: Rules, boids: usize) -> String {
    let Rules { dimensions, cells, size, radius, separation_radius, separation, alignment, cohesion, speed } = rules;
    let vectors = if dimensions == 2 {
        include_str!("../../shaders/shared/2d.wgsl")
    } else {
        include_str!("../../shaders/shared/3d.wgsl")
    };
    format!(
        "const COUNT = {boids}u; const CELLS = {cells}i; const SIZE = {size:?}f; const RADIUS = {radius:?}f;
         const SEPARATION_RADIUS = {separation_radius:?}f; const SEPARATION = {separation:?}f; const ALIGNMENT = {alignment:?}f;
         const COHESION = {cohesion:?}f; const SPEED = {speed:?}f;\n{DISPATCH}{vectors}{}",
        include_str!("plain_grid.wgsl")
    )
}

/// With the same options as the engine's shaders.
fn compile(
    device: &wgpu::Device,
    source: &str,
    entry_point: &str,
    buffers: &[(u32, &wgpu::Buffer)],
) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: every loop in these shaders counts up to a bound.
    #[expect(unsafe_code)]
    let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry_point),
        layout: None,
        module: &module,
        entry_point: Some(entry_point),
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            constants: &[],
        },
        cache: None,
    });
    let entries: Vec<_> = buffers
        .iter()
        .map(|&(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        .collect();
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });
    (pipeline, group)
}
