//! A hawk scatters starlings round Bevy's own scenery. The left and right arrows turn it, and up and down climb and dive.
//!
//! `cargo run` plays. `cargo run -- picture.png` saves a picture after some seconds, and quits.

mod flock;

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::{
        render_resource::TextureUsages,
        view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk},
    },
};
use flock::{FlockPlugin, Hunter, MovingObstacle};
use murmuration::{Scenario, scenario::ObstacleShape};

const MIDDLE: Vec3 = Vec3::new(70.0, 20.0, 70.0);
const HAWK_SPEED: f32 = 17.0;
const SECONDS_BEFORE_PICTURE: f32 = 12.0;

#[derive(Resource)]
struct Level(Scenario);

fn main() -> Result {
    let scenario = Scenario::from_toml(include_str!("../flock.toml"), "flock.toml")?;
    App::new()
        .add_plugins((DefaultPlugins, FlockPlugin(scenario.clone())))
        .insert_resource(Level(scenario))
        .insert_resource(ClearColor(Color::srgb(0.66, 0.8, 0.95)))
        .insert_resource(GlobalAmbientLight { color: Color::srgb(0.8, 0.88, 1.0), brightness: 450.0, ..default() })
        .add_systems(Startup, build_level)
        .add_systems(Update, (fly_hawk, drift_balloon, take_picture))
        .run();
    Ok(())
}

fn build_level(
    mut commands: Commands,
    level: Res<Level>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut solid = |mesh: Mesh, colour: Color, place: Vec3| {
        let material = StandardMaterial { perceptual_roughness: 0.9, ..colour.into() };
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(material)), Transform::from_translation(place))
    };
    commands.spawn(solid(
        Circle::new(260.0).mesh().build().rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y)),
        Color::srgb(0.47, 0.6, 0.3),
        MIDDLE.with_y(0.0),
    ));
    for (index, obstacle) in level.0.obstacles.iter().enumerate() {
        let [centre, size, from, to] = [&obstacle.centre, &obstacle.size, &obstacle.from, &obstacle.to]
            .map(|own| own.as_ref().map_or(Vec3::ZERO, |vector| vector.to_vec3().to_array().into()));
        let radius = obstacle.radius.unwrap_or_default() as f32;
        match obstacle.shape {
            ObstacleShape::Ball => commands
                .spawn((solid(Sphere::new(radius).into(), Color::srgb(0.9, 0.7, 0.2), centre), MovingObstacle(index))),
            ObstacleShape::Box => {
                commands.spawn(solid(Cuboid::from_size(size).into(), Color::srgb(0.85, 0.76, 0.64), centre))
            }
            _ => {
                let tree = Capsule3d::new(radius, from.distance(to));
                commands.spawn(solid(tree.into(), Color::srgb(0.2, 0.42, 0.22), from.midpoint(to)))
            }
        };
    }
    commands.spawn((
        Hunter { id: 0, speed: HAWK_SPEED },
        Transform::from_xyz(50.0, 24.0, 100.0).looking_to(Vec3::X, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 3200.0, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(Vec3::new(0.6, -0.7, -0.45), Vec3::Y),
    ));
    // The flock reads the depth buffer.
    let depth_texture_usages = (TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING).into();
    commands.spawn((
        Camera3d { depth_texture_usages, ..default() },
        (Hdr, Tonemapping::KhronosPbrNeutral),
        Transform::from_xyz(58.0, 16.0, 158.0).looking_at(MIDDLE, Vec3::Y),
    ));
}

/// Left alone, it turns back towards the middle.
fn fly_hawk(mut hawk: Single<&mut Transform, With<Hunter>>, keys: Res<ButtonInput<KeyCode>>, time: Res<Time>) {
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let (turn, climb) = (axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
    let homing = (hawk.left().dot(MIDDLE - hawk.translation) / 40.0).clamp(-0.6, 0.6);
    hawk.rotate_y(time.delta_secs() * if turn == 0.0 { homing } else { 1.6 * turn });
    let velocity = HAWK_SPEED * (*hawk.forward() + 0.5 * climb * Vec3::Y);
    hawk.translation += time.delta_secs() * velocity;
    hawk.translation.y = hawk.translation.y.clamp(2.0, 48.0);
}

fn drift_balloon(mut balloon: Single<&mut Transform, With<MovingObstacle>>, time: Res<Time>) {
    balloon.translation.x = MIDDLE.x - 35.0 * (0.08 * time.elapsed_secs()).cos();
}

fn take_picture(mut commands: Commands, time: Res<Time>, mut is_taken: Local<bool>) {
    let Some(path) = std::env::args().nth(1) else { return };
    if time.elapsed_secs() > SECONDS_BEFORE_PICTURE && !std::mem::replace(&mut *is_taken, true) {
        let quit = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path)).observe(quit);
    }
}
