//! A flock inside a game: the game's device, the game's encoder, and the game's shader on the flock's buffers.
//!
//! It has no window, and saves its last frame: `cargo run --example own_device --no-default-features -- frame.png`

mod screen;

use std::error::Error;

use murmuration::{Gpu, Scenario, Simulation, glam::Vec3, wgpu};
use screen::Screen;

const FRAMES: u16 = 120;
const SCENARIO: &str = r#"
    dt = 0.0166
    world.size = [1280, 720]
    pointer = { radius = 160, weight = 60, falloff = "spring" }

    [species.bat]
    count = 3000
    speed = { min = 90, max = 220 }
    vision.radius = 30
    separation = { radius = 12, weight = 25, falloff = "spring" }
    alignment.weight = 6
    cohesion.weight = 3
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let screen = Screen::new(&device, 1280, 720);

    let gpu = Gpu::from_device(device.clone(), queue.clone());
    let mut flock = Simulation::new(&gpu, &Scenario::from_toml(SCENARIO, "bats")?)?;
    let pipeline = bat_pipeline(&device, flock.buffers().stride);

    for frame in 1..=FRAMES {
        // The player walks to the middle, more slowly than a bat flies.
        flock.set_pointer(Some(Vec3::new(640.0 - f32::from(FRAMES - frame), 360.0, 0.0)));

        let mut encoder = device.create_command_encoder(&Default::default());
        flock.encode_step(&mut encoder)?;
        let mut pass = screen.begin_pass(&mut encoder);
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, flock.buffers().positions.slice(..));
        pass.set_vertex_buffer(1, flock.buffers().velocities.slice(..));
        for species in flock.slots() {
            pass.draw(0..3, species);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }
    screen.save(&device, &queue, &std::env::args().nth(1).unwrap_or_else(|| "frame.png".to_owned()))
}

/// Draws a triangle for each instance, from a position and a velocity.
fn bat_pipeline(device: &wgpu::Device, array_stride: u64) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("bats.wgsl"));
    let [position, velocity] = [wgpu::vertex_attr_array![0 => Float32x2], wgpu::vertex_attr_array![1 => Float32x2]];
    let per_boid = |attributes| {
        Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes })
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("bats"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[per_boid(&position), per_boid(&velocity)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(Screen::FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
