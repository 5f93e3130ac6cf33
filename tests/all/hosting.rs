//! A flock in another program: drawn into its targets, or posed for its own meshes.

use murmuration::{
    GpuError, Scenario, Simulation,
    glam::{
        Mat4, Vec2, Vec3,
        camera::{lh, rh},
    },
    render::{Canvas, Frame, Host, Lighting, Pose, Poses, Renderer},
    wgpu::{
        self,
        TextureFormat::{Depth24PlusStencil8, Depth32Float, Rgba16Float},
    },
};

use crate::{
    light::{posed, studio, total},
    pictures::{at, draw},
    support::*,
};

const EYE: Vec3 = Vec3::new(50.0, 50.0, 250.0);

fn texture(format: wgpu::TextureFormat, sample_count: u32) -> wgpu::Texture {
    gpu().device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 300, height: 200, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

fn submit(record: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let mut encoder = gpu().device().create_command_encoder(&Default::default());
    record(&mut encoder);
    gpu().queue().submit([encoder.finish()]);
}

fn depth_buffer(format: wgpu::TextureFormat, samples: u32, depth: f32) -> wgpu::Texture {
    let texture = texture(format, samples);
    let view = &texture.create_view(&Default::default());
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(depth), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment = Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    submit(|encoder| {
        drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() }))
    });
    texture
}

/// The first sample of the middle pixel, from a texture of this type in WGSL.
fn middle_of(texture: &wgpu::Texture, kind: &str) -> [f32; 4] {
    let gpu = gpu();
    let (device, aspect) =
        (gpu.device(), if kind.contains("depth") { wgpu::TextureAspect::DepthOnly } else { Default::default() });
    let code = format!(
        "@group(0) @binding(0) var given: {kind};
        @group(0) @binding(1) var<storage, read_write> found: vec4f;
        @compute @workgroup_size(1) fn main() {{ found = vec4f(textureLoad(given, vec2(150, 100), 0)); }}"
    );
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(code.into()),
    });
    let descriptor = wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    };
    let pipeline = device.create_compute_pipeline(&descriptor);
    let [found, copy] = [
        wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
    ]
    .map(|usage| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false })
    });
    let view = texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
    let entries = &[
        wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
        wgpu::BindGroupEntry { binding: 1, resource: found.as_entire_binding() },
    ];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });
    submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&found, 0, &copy, 0, 16);
    });
    let (sender, mapped) = std::sync::mpsc::channel();
    copy.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    gpu.wait().unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::pod_read_unaligned(&copy.get_mapped_range(..).unwrap())
}

fn facing(lens: Mat4) -> Host {
    Host::new(rh::view::look_at_mat4(EYE, Vec3::splat(50.0), Vec3::Y), lens)
}

fn draw_into(target: &wgpu::Texture, flock: &Simulation, host: Host) {
    let (frame, view) = (Frame::within(host, flock.scenario(), 300, 200), target.create_view(&Default::default()));
    submit(|encoder| Renderer::new(&gpu(), target.format()).draw(encoder, flock, &frame, &view).unwrap());
}

#[test]
fn a_hosts_matrices_place_the_flock_and_its_depth_buffer_hides_it() {
    let (eye, centre) = (EYE, Vec3::splat(50.0));
    let shifted = Mat4::from_translation(Vec3::new(0.1, -0.05, 0.0));
    let tilted = Vec3::new(0.3, 1.0, 0.0).normalize();
    let cameras = [
        (rh::view::look_at_mat4(eye, centre, tilted), shifted * rh::proj::directx::perspective(0.6, 1.5, 1.0, 900.0)),
        (lh::view::look_at_mat4(eye, centre, Vec3::Y), lh::proj::directx::perspective_infinite_reverse(0.6, 1.5, 0.1)),
    ];
    // A speck, an outline and a mesh.
    for ((view, lens), length) in cameras.into_iter().flat_map(|camera| [1.5, 8.0, 30.0].map(|own| (camera, own))) {
        let scenario = studio(&[&format!("species.boid.look.length={length}")]);
        let wall = (lens * view).project_point3(centre).z;
        let drawn = |place: Vec3| {
            let mut host = Host::new(view, lens);
            host.depth = Some(depth_buffer(Depth32Float, 1, wall));
            draw(&posed(&scenario, [place]), &Frame::within(host, &scenario, 300, 200))
        };
        assert_eq!(total(&drawn(Vec3::new(65.0, 60.0, 30.0)), 3), 0.0, "{length}");
        let place = Vec3::new(65.0, 60.0, 70.0);
        let (picture, clip) = (drawn(place), (lens * view).project_point3(place));
        let pixel = (clip.truncate() * Vec2::new(1.0, -1.0) + 1.0) * Vec2::new(150.0, 100.0);
        let covered = (0..300 * 200).filter(|&index| at(&picture, index % 300, index / 300)[3] > 0);
        let pixels: Vec<_> = covered.map(|index| Vec2::new((index % 300) as f32, (index / 300) as f32) + 0.5).collect();
        let middle = pixels.iter().sum::<Vec2>() / pixels.len() as f32;
        assert!(middle.distance(pixel) < 1.0 + 0.25 * length, "{length}: {middle} for {pixel}");
    }
}

#[test]
fn a_boid_writes_its_depth_unless_the_hosts_scenery_is_nearer() {
    let lenses = [
        rh::proj::directx::perspective(0.6, 1.5, 20.0, 900.0),
        rh::proj::directx::perspective_infinite_reverse(0.6, 1.5, 0.1),
    ];
    let buffers = [(Depth24PlusStencil8, 1, "texture_depth_2d"), (Depth32Float, 4, "texture_depth_multisampled_2d")];
    // An outline and a mesh.
    for ((lens, (format, samples, kind)), length) in
        lenses.into_iter().zip(buffers).flat_map(|own| [(own, 8.0), (own, 40.0)])
    {
        let flock = posed(&studio(&[&format!("species.boid.look.length={length}")]), [Vec3::splat(50.0)]);
        let distance_before = |wall: f32| {
            let (mut host, depth) =
                (facing(lens), depth_buffer(format, samples, lens.project_point3(Vec3::NEG_Z * wall).z));
            host.depth = Some(depth.clone());
            draw_into(&texture(Rgba16Float, samples), &flock, host);
            -lens.inverse().project_point3(Vec3::Z * middle_of(&depth, kind)[0]).z
        };
        let (before_far_wall, before_near_wall) = (distance_before(400.0), distance_before(100.0));
        assert!((200.0 - 0.7 * length..=200.2).contains(&before_far_wall), "{format:?} {length}: {before_far_wall}");
        assert!((before_near_wall - 100.0).abs() < 0.01, "{format:?} {length}: {before_near_wall}");
    }
}

#[test]
fn the_hosts_light_falls_on_the_flock_and_a_target_of_floats_keeps_all_of_it() {
    let scenario =
        studio(&["species.boid.look={ length = 40, colour = '#ffffff', shine = 0 }", "look.sea={}", "look.haze=1"]);
    let flock = posed(&scenario, [Vec3::splat(50.0)]);
    let lit_by = |lighting| {
        let (mut host, target) =
            (facing(rh::proj::directx::perspective(0.6, 1.5, 1.0, 900.0)), texture(Rgba16Float, 1));
        host.lighting = Some(lighting);
        draw_into(&target, &flock, host);
        Vec3::from_slice(&middle_of(&target, "texture_2d<f32>"))
    };
    let ambient = Vec3::new(0.25, 1.0, 6.0);
    let shown = lit_by(Lighting::new(Vec3::Y, Vec3::ZERO, ambient)) / ambient;
    // A boid shades itself a little.
    assert!(shown.min_element() > 0.7 && shown.max_element() < 1.01 * shown.min_element().min(1.0), "{shown}");
    let [front, back] = [Vec3::Z, Vec3::NEG_Z].map(|to_sun| lit_by(Lighting::new(to_sun, Vec3::X, Vec3::ZERO)));
    assert!(front.x > 3.0 * back.x && front.y == 0.0, "{front} {back}");
}

#[test]
fn obstacles_only_stand_in_for_the_hosts_scenery_unless_it_asks_for_them() {
    let scenario = studio(&["obstacles=[{ shape = 'ball', centre = [50, 50, 80], radius = 15 }]", "look.outline=true"]);
    let [hidden, shown] = [false, true].map(|draws_scenery| {
        let mut host = facing(rh::proj::directx::perspective(0.9, 1.5, 1.0, 900.0));
        host.draws_scenery = draws_scenery;
        draw(&posed(&scenario, [Vec3::splat(50.0)]), &Frame::within(host, &scenario, 300, 200))
    });
    let (boid, all) = (total(&hidden, 3), total(&shown, 3));
    assert!((5.0..60.0).contains(&boid) && all > 1000.0 && at(&shown, 150, 100)[0] > 100, "{boid} {all}");
}

#[test]
fn a_depth_buffer_of_another_size_is_refused_and_the_device_goes_on() {
    let (flock, mut host) =
        (posed(&studio(&[]), [Vec3::splat(50.0)]), facing(rh::proj::directx::perspective(0.6, 1.5, 1.0, 900.0)));
    host.depth = Some(depth_buffer(Depth32Float, 1, 1.0));
    let mut canvas = Canvas::new(&gpu());
    let mut draw = |width| canvas.draw(&flock, &Frame::within(host.clone(), flock.scenario(), width, 200));
    let Err(murmuration::Error::Gpu(GpuError::Target(problem))) = draw(301) else { panic!("it was drawn") };
    assert_mentions(&problem, &["depth buffer", "300", "301"]);
    assert!(total(&draw(300).unwrap().wait().unwrap(), 3) > 0.0);
    let flat = Frame::within(facing(Mat4::IDENTITY), flock.scenario(), 300, 200);
    assert_mentions(&canvas.draw(&flock, &flat).unwrap_err().to_string(), &["perspective"]);
}

fn read(poses: &mut Poses, flock: &Simulation, blend: f32) -> (Vec<Pose>, Vec<f32>) {
    submit(|encoder| poses.update(encoder, flock, blend).unwrap());
    poses.read().wait().unwrap()
}

#[test]
fn poses_have_each_boids_place_heading_and_attributes() {
    for name in ["starlings", "wolves", "evolve", "meadow"] {
        let scenario = changed(&Scenario::preset(name).unwrap().scaled_to(300), &["look.fade=0"]);
        let (flock, names) = (run(&scenario, 30), scenario.attribute_names());
        let (state, (all, attributes)) = (state_of(&flock), read(&mut Poses::new(&gpu()), &flock, 1.0));
        assert_eq!(all.iter().filter(|pose| pose.length > 0.0).count(), state.boids.len(), "{name}");
        for (place, boid) in state.boids.iter().enumerate() {
            let slot = all.iter().position(|pose| u64::from(pose.id) == boid.id).unwrap();
            let Pose { position, forward, up, .. } = all[slot];
            assert!(flock.slots().nth(boid.species).unwrap().contains(&(slot as u32)) && position == boid.position);
            assert!(forward.distance(boid.velocity.normalize_or(Vec3::X)) < 1e-3, "{name}: {forward}");
            assert!(forward.dot(up).abs() < 1e-3 && (up.length() - 1.0).abs() < 1e-3, "{name}: {up}");
            let expected = Vec::from_iter(names.iter().map(|own| state.attributes[*own][place]));
            assert_eq!(attributes[slot * names.len()..][..names.len()], expected, "{name}");
            if let Some(banks) = state.attributes.get("bank").filter(|_| boid.species == 0) {
                let right = forward.cross(Vec3::Y).normalize();
                assert!((up.dot(right).asin().to_degrees() - banks[place]).abs() < 0.5, "{up} at {}", banks[place]);
            }
        }
    }
}

#[test]
fn a_wing_beats_at_its_own_rate_and_a_pose_lies_between_two_steps() {
    let scenario = studio(&["species.boid.look={ shape = 'bird', beat = 3 }", "steps_per_second=60"]);
    let (mut flock, mut poses) = (posed(&scenario, [Vec3::splat(10.0)]), Poses::new(&gpu()));
    let [first, second] = [(); 2].map(|()| {
        flock.run(1).unwrap();
        read(&mut poses, &flock, 0.25).0[0]
    });
    assert_eq!(second.position, Vec3::new(11.25, 10.0, 10.0));
    assert!(((second.wing_phase - first.wing_phase).rem_euclid(1.0) * 60.0 - 3.0).abs() < 0.5, "{first:?} {second:?}");
}

#[test]
fn threads_can_share_a_flock_and_what_draws_it() {
    let (flock, kept) = (posed(&studio(&[]), [Vec3::ONE]), (Renderer::new(&gpu(), Rgba16Float), Poses::new(&gpu())));
    let count_of = |(_, poses): &(Renderer, Poses)| poses.count();
    let seen = std::thread::scope(|scope| scope.spawn(|| (flock.step_count(), count_of(&kept))).join().unwrap());
    assert_eq!(seen, (0, 0));
}
