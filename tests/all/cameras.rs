//! A camera that is placed outright, and obstacles that stand in for what is in a photograph.

use murmuration::{
    Scenario,
    glam::{EulerRot, Mat4, Quat, Vec2, Vec3, camera::rh},
    render::{Frame, Picture},
};
use serde_json::json;

use crate::{
    light::{cut_out, posed, studio, total},
    pictures::{at, draw},
    scenery::models::glb,
    support::*,
};

fn pixel_of(scenario: &Scenario, step: f64, place: Vec3) -> Vec2 {
    let mut frame = Frame::new(scenario, 360, 240);
    frame.camera = scenario.camera_at(step);
    frame.projection(scenario).pixel_of(place).unwrap()
}

#[test]
fn a_position_a_target_and_a_lens_are_those_of_a_pinhole_camera() {
    let (eye, target, place) =
        (Vec3::new(140.0, 20.0, 190.0), Vec3::new(40.0, 60.0, 45.0), Vec3::new(70.0, 80.0, 30.0));
    for roll in [0.0_f32, 30.0] {
        let keys = format!(
            "camera={{ position = {eye}, target = {target}, roll = {roll}, focal_length = 50, zoom = 9, field_of_view = 7 }}"
        );
        let scenario = studio(&[&keys]);
        let seen = rh::view::look_at_mat4(eye, target, Vec3::Y).transform_point3(place);
        // The picture turns against the camera.
        let on_sensor = Vec2::from_angle(roll.to_radians()).rotate(50.0 * seen.truncate() / -seen.z);
        let expected = Vec2::new(180.0, 120.0) + on_sensor * Vec2::new(10.0, -10.0);
        assert!(pixel_of(&scenario, 0.0, place).distance(expected) < 0.01, "{roll}");
        let picture = draw(&posed(&scenario, [place]), &Frame::new(&scenario, 360, 240));
        assert!(at(&picture, expected.x as u32, expected.y as u32)[1] > 50, "{roll}");
    }
}

#[test]
fn a_lens_never_moves_the_camera_and_one_may_look_straight_down() {
    let ray = |changes: &[&str]| {
        let scenario = studio(changes);
        let view = Frame::new(&scenario, 360, 240).projection(&scenario);
        view.ray_through(view.pixel_of(Vec3::new(70.0, 80.0, 30.0)).unwrap())
    };
    assert!(ray(&[]).distance(ray(&["camera.focal_length=200"])) < 1e-5);
    let above = studio(&["camera.position=[50, 150, 50]", "camera.focal_length=36"]);
    assert!(pixel_of(&above, 0.0, Vec3::new(60.0, 50.0, 50.0)).distance(Vec2::new(216.0, 120.0)) < 0.01);
}

#[test]
fn a_placed_camera_is_keyed_orbits_and_grows_with_its_world() {
    let (still, place) = (studio(&["camera.position=[250, 50, 50]"]), Vec3::new(70.0, 80.0, 30.0));
    let start = "camera.position=[50, 50, 250]";
    let keyed = studio(&[
        start,
        "timeline=[{ key = 'camera.position', steps = [0, 120], values = [[50, 50, 250], [450, 50, -150]] }]",
    ]);
    let orbiting = studio(&[start, "camera.orbit=90", "steps_per_second=60"]);
    let larger = changed(&still, &["species.boid.count=10"]).scaled_to(80);
    for (scenario, scale) in [(keyed, 1.0), (orbiting, 1.0), (larger, 2.0)] {
        assert!(pixel_of(&scenario, 60.0, scale * place).distance(pixel_of(&still, 0.0, place)) < 0.01);
    }
}

#[test]
fn a_holdout_hides_what_is_behind_it_and_a_hidden_obstacle_nothing() {
    let folder = Folder::new();
    folder.write("wall.obj", "v -30 -30 0\nv 30 -30 0\nv 30 30 0\nv -30 30 0\nf 1 2 3 4\n");
    // A speck, an outline and a mesh.
    for (shape, length) in ["shape = 'box', size = [60, 60, 2]", "shape = 'mesh', file = 'wall.obj'"]
        .into_iter()
        .flat_map(|own| [1.5, 9.0, 30.0].map(|length| (own, length)))
    {
        let picture = |look: &str, z: f32| {
            let obstacles = format!(
                "obstacles = [{{ shape = 'ball', centre = [50, 50, 20], radius = 2 }}, {{ {shape}, centre = [50, 50, 60], look = '{look}' }}]"
            );
            let boids = format!("species.boid.look = {{ length = {length}, colour = '#00ff00' }}");
            folder.write("own.toml", format!("{obstacles}\nworld.size = [100, 100, 100]\nlook.outline = false\ncamera = {{ yaw = 0, pitch = 0 }}\nspecies.boid.count = 1\n{boids}"));
            cut_out(&posed(&Scenario::from_file(folder.path("own.toml")).unwrap(), [Vec3::new(50.0, 60.0, z)]), 200)
        };
        let opacity = |picture: Picture| total(&picture, 3);
        let [behind, before, through] =
            [("holdout", 35.0), ("holdout", 85.0), ("hidden", 35.0)].map(|(look, z)| picture(look, z));
        assert_eq!(opacity(behind), 0.0, "{shape} {length}");
        assert!(at(&before, 100, 100)[3] == 0 && opacity(before) > 0.0, "{shape} {length}");
        assert!(at(&through, 100, 100)[3] > 200 && (80..94).any(|y| at(&through, 100, y)[3] > 0), "{shape} {length}");
        assert!(opacity(through) < 0.3 * opacity(picture("solid", 35.0)), "{shape} {length}");
    }
}

#[test]
fn a_flat_world_leaves_out_what_is_not_solid_and_says_that_it_has_no_lens() {
    let flat = scenario("world.size = [100, 100]\nlook.outline = false\nspecies.boid.count = 0\nobstacles = [
        { shape = 'ball', centre = [25, 50], radius = 9 }, { shape = 'ball', centre = [75, 50], radius = 9, look = 'hidden' }]");
    let picture = cut_out(&run(&flat, 0), 100);
    assert_eq!([at(&picture, 25, 50)[3], at(&picture, 75, 50)[3]], [255, 0]);
    let warnings = run(&changed(&flat, &["camera.focal_length=50"]), 0).read_warnings().wait().unwrap();
    assert!(warnings.iter().any(|warning| warning.subject == "camera.focal_length"), "{warnings:?}");
}

#[test]
fn a_gltf_camera_moves_with_its_own_clip_and_its_parents_and_has_its_lens() {
    let (quarter, tilt) = (Quat::from_rotation_y(1.5), Quat::from_euler(EulerRot::XZY, -0.3, 0.4, 0.0));
    // In two seconds the rig turns, and the camera draws back from it.
    let numbers =
        [&[0.0, 2.0][..], &Quat::IDENTITY.to_array(), &quarter.to_array(), &[0.0, 30.0, 100.0, 0.0, 30.0, 200.0]]
            .concat();
    let accessor = |offset: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind });
    let clip = |node: u32, path: &str, output: u32| json!({ "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }], "samplers": [{ "input": 0, "output": output }] });
    let mut document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "translation": [50, 50, 50], "children": [1] }, { "camera": 0, "rotation": tilt.to_array() }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.6, "aspectRatio": 1.5, "znear": 0.1 } }],
        "animations": [clip(0, "rotation", 1), clip(1, "translation", 2)],
        "accessors": [accessor(0, "SCALAR"), accessor(8, "VEC4"), accessor(40, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 64 }],
        "buffers": [{ "byteLength": 64 }],
    });
    let folder = Folder::new();
    folder.write("shot.glb", glb((document.clone(), bytemuck::cast_slice(&numbers).to_vec())));
    folder.write(
        "own.toml",
        "steps_per_second = 30\nworld.size = [100, 100, 100]\nspecies.boid.count = 9\ncamera.file = 'shot.glb'",
    );
    let (scenario, place) = (Scenario::from_file(folder.path("own.toml")).unwrap(), Vec3::new(70.0, 60.0, 30.0));
    for (step, share) in [(0.0, 0.0), (22.5, 0.375), (60.0, 1.0), (900.0, 1.0)] {
        let rig = Mat4::from_rotation_translation(Quat::IDENTITY.slerp(quarter, share), Vec3::splat(50.0));
        let camera = rig * Mat4::from_rotation_translation(tilt, Vec3::new(0.0, 30.0, 100.0 + 100.0 * share));
        let seen = camera.inverse().transform_point3(place);
        let expected = Vec2::new(180.0, 120.0) + seen.truncate() / -seen.z / 0.3_f32.tan() * Vec2::new(120.0, -120.0);
        assert!(pixel_of(&scenario, step, place).distance(expected) < 0.05, "{step}");
    }
    assert_eq!(
        Frame::new(&scenario, 360, 240).projection(&scenario).pixel_of(place),
        Some(pixel_of(&scenario, 0.0, place))
    );

    document["nodes"][1] = json!({});
    folder.write("shot.glb", glb((document, bytemuck::cast_slice(&numbers).to_vec())));
    assert_mentions(&folder.messages(2, "run own.toml --steps 1"), &["camera.file", "shot.glb", "no camera"]);
}
