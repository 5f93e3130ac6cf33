//! Steps a flock on Bevy's device, and draws it between Bevy's opaque and transparent passes.

use std::f32::consts::PI;

use bevy::{
    camera::Exposure,
    core_pipeline::{
        Core3d, Core3dSystems,
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
    },
    prelude::*,
    render::{
        Extract, RenderApp,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::{ExtractedView, ViewDepthStencilTexture, ViewTarget},
    },
};
use murmuration::{
    Assigned, Gpu, Scenario, Simulation, glam,
    render::{Frame, Host, Lighting, Renderer},
    scenario::Vector,
};

/// It needs one 3D camera and one directional light.
pub struct FlockPlugin(pub Scenario);

/// Puts the boid with this id at the entity, flying forward.
#[derive(Component)]
pub struct Hunter {
    pub id: u64,
    pub speed: f32,
}

/// Puts the centre of the scenario's obstacle with this index at the entity.
#[derive(Component)]
pub struct MovingObstacle(pub usize);

#[derive(Resource)]
struct Flock {
    simulation: Simulation,
    renderer: Option<Renderer>,
    lighting: Option<Lighting>,
    /// The share of the next step that has gone by.
    blend: f32,
}

impl Plugin for FlockPlugin {
    fn build(&self, app: &mut App) {
        let draw = draw.after(main_opaque_pass_3d).before(main_transparent_pass_3d).in_set(Core3dSystems::MainPass);
        app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, (step, light)).add_systems(Core3d, draw);
    }

    fn finish(&self, app: &mut App) {
        let world = app.sub_app_mut(RenderApp).world_mut();
        let (device, queue) = (world.resource::<RenderDevice>().wgpu_device(), world.resource::<RenderQueue>());
        let gpu = Gpu::from_device(device.clone(), murmuration::wgpu::Queue::clone(queue));
        let simulation = Simulation::new(&gpu, &self.0).expect("the flock fits the device");
        world.insert_resource(Flock { simulation, renderer: None, lighting: None, blend: 0.0 });
    }
}

/// Neither the obstacles nor the hunters make a buffer when they move.
fn step(
    mut flock: ResMut<Flock>,
    time: Extract<Res<Time>>,
    obstacles: Extract<Query<(&GlobalTransform, &MovingObstacle)>>,
    hunters: Extract<Query<(&GlobalTransform, &Hunter)>>,
) -> Result {
    let Flock { simulation, blend, .. } = &mut *flock;
    let mut scenario = simulation.scenario().clone();
    for (transform, &MovingObstacle(index)) in &obstacles {
        scenario.obstacles[index].centre = Some(Vector(transform.translation().as_dvec3().to_array().into()));
    }
    simulation.set_scenario(&scenario)?;

    *blend += time.delta_secs() * scenario.steps_per_second as f32;
    while *blend >= 1.0 {
        simulation.step()?;
        *blend -= 1.0;
    }
    for (transform, hunter) in &hunters {
        // A picture shows each boid part of a step back along its velocity.
        let velocity = hunter.speed * transform.forward();
        let position = transform.translation() + (1.0 - *blend) * scenario.dt as f32 * velocity;
        let columns = [(Assigned::Position, &position.to_array()[..]), (Assigned::Velocity, &velocity.to_array()[..])];
        simulation.assign(Some(&[hunter.id]), &columns)?;
    }
    Ok(())
}

/// Bevy's lights are in physical units, which its camera's exposure scales.
fn light(
    mut flock: ResMut<Flock>,
    sun: Extract<Single<(&GlobalTransform, &DirectionalLight)>>,
    ambient: Extract<Res<GlobalAmbientLight>>,
    exposure: Extract<Single<&Exposure>>,
) {
    let (transform, sun) = **sun;
    let seen = |colour: Color, amount: f32| {
        glam::Vec3::from(colour.to_linear().to_f32_array_no_alpha()) * amount * exposure.exposure()
    };
    let (sunlight, ambient) = (seen(sun.color, sun.illuminance / PI), seen(ambient.color, ambient.brightness));
    flock.lighting = Some(Lighting::new(transform.back().to_array().into(), sunlight, ambient));
}

fn draw(
    mut flock: ResMut<Flock>,
    view: ViewQuery<(&ExtractedView, &ViewTarget, &ViewDepthStencilTexture)>,
    mut context: RenderContext,
) -> Result {
    let (Flock { simulation, renderer, lighting, blend }, (view, target, depth)) = (&mut *flock, view.into_inner());
    // Bevy has another version of glam.
    let [view_from_world, clip_from_view] = [view.world_from_view.to_matrix().inverse(), view.clip_from_view]
        .map(|matrix| glam::Mat4::from_cols_array(&matrix.to_cols_array()));
    let mut host = Host::new(view_from_world, clip_from_view);
    (host.depth, host.lighting) = (Some((**depth.texture()).clone()), *lighting);
    let mut frame = Frame::within(host, simulation.scenario(), depth.texture().width(), depth.texture().height());
    frame.blend = *blend;
    let colour = target.get_color_attachment();
    let renderer = renderer.get_or_insert_with(|| Renderer::new(simulation.gpu(), target.main_texture_format()));
    renderer.draw(context.command_encoder(), simulation, &frame, colour.view)?;
    // An empty pass resolves the samples. Bevy leaves its own out when it has nothing transparent to draw.
    context.command_encoder().begin_render_pass(&murmuration::wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    Ok(())
}
