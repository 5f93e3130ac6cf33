//! Users' own models as boids.

use std::f32::consts::{PI, TAU};

use murmuration::{
    Scenario, Simulation,
    glam::{Mat4, Quat, UVec2, Vec3},
    render::{Canvas, Frame, Picture},
};
use serde_json::{Value, json};

use super::models::*;
use crate::{
    dice::rolls,
    light::{cut_out, posed},
    pictures::{at, draw},
    support::*,
};

const RED_AND_BLUE: [[u8; 3]; 2] = [[255, 0, 0], [0, 0, 255]];

fn texture() -> Vec<u8> {
    png([8, 8], png::ColorType::Rgb, |x, _| RED_AND_BLUE[usize::from(x >= 4)].to_vec())
}

/// An upright plate, 4 long on z and 2 high, that is red at its back and blue at its front. Each way of animating it
/// has a clip of a second, in the middle of which it is twice as high.
fn plate() -> (Value, Vec<u8>) {
    let corners = [[0.0, -1.0, -2.0], [0.0, -1.0, 2.0], [0.0, 1.0, 2.0], [0.0, 1.0, -2.0]].map(Vec3::from);
    let arrays: [(&str, Vec<f32>); 8] = [
        ("VEC3", bytemuck::cast_slice(&corners).to_vec()),
        ("VEC2", corners.iter().flat_map(|corner| [0.5 + corner.z / 4.2, 0.5]).collect()),
        ("VEC3", corners.iter().flat_map(|corner| [0.0, corner.y, 0.0]).collect()),
        ("VEC4", [1.0, 0.0, 0.0, 0.0].repeat(4)),
        ("SCALAR", vec![0.0, 0.5, 1.0]),
        ("VEC3", vec![1.0, 1.0, 1.0, 1.0, 2.0, 1.0, 1.0, 1.0, 1.0]),
        ("SCALAR", vec![0.0, 1.0, 0.0]),
        ("VEC3", vec![1.0; 9]),
    ];
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |bytes: &[u8]| {
        views.push(json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len() }));
        buffer.extend(bytes);
        buffer.resize(buffer.len().next_multiple_of(4), 0);
        views.len() - 1
    };
    for (kind, numbers) in &arrays {
        let count = numbers.len() / kind[3..].parse().unwrap_or(1);
        let view = add(bytemuck::cast_slice(numbers));
        accessors.push(json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind }));
    }
    accessors.push(json!({ "bufferView": add(&[0; 16]), "componentType": 5121, "count": 4, "type": "VEC4" }));
    let image = add(&texture());
    let clip = |name: &str, node: u32, path: &str, output: u32| {
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        json!({ "name": name, "channels": [channel], "samplers": [{ "input": 4, "output": output }] })
    };
    let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1, "WEIGHTS_0": 3, "JOINTS_0": 8 });
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0, "skin": 0 }, { "children": [2] }, {}],
        "skins": [{ "joints": [2] }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "mode": 6, "material": 0, "targets": [{ "POSITION": 2 }] }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": image, "mimeType": "image/png" }],
        "animations": [clip("Idle", 2, "scale", 7), clip("Swim", 2, "scale", 5), clip("Parent", 1, "scale", 5), clip("Morph", 0, "weights", 6)],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": buffer.len() }],
    });
    (document, buffer)
}

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("plate.glb", glb(plate()));
    let corners = "v 0 -1 -2\nv 0 -1 2\nv 0 1 2\nv 0 1 -2\nvt 0.02 0.5\nvt 0.98 0.5\n";
    folder.write("plate.obj", format!("mtllib plate.mtl\n{corners}usemtl skin\nf 1/1 2/2 3/2 4/1"));
    folder.write("plate.mtl", "newmtl skin\nKd 0.1 0.1 0.1\nmap_Kd skin.png");
    folder.write("skin.png", texture());
    folder
}

/// One boid in the middle, seen from its right. `look` has further keys.
fn wearing(folder: &Folder, look: &str) -> Simulation {
    let text = format!(
        "steps_per_second = 20\nworld.size = [100, 100, 100]\nlook = {{ outline = false, haze = 0 }}
        camera = {{ yaw = 0, pitch = 0, field_of_view = 2 }}\nspecies.boid = {{ count = 1, look = {{ length = 60, {look} }} }}"
    );
    folder.write("mine.toml", text);
    posed(&Scenario::from_file(folder.path("mine.toml")).unwrap(), [Vec3::splat(50.0)])
}

/// Of what is drawn, in pixels.
fn extent(picture: &Picture) -> UVec2 {
    let covered = (0..).zip(&picture.pixels).filter(|(_, pixel)| pixel[3] > 127);
    let places: Vec<_> = covered.map(|(index, _)| UVec2::new(index % picture.width, index / picture.width)).collect();
    places.iter().fold(UVec2::MIN, |high, &at| high.max(at)) + 1
        - places.iter().fold(UVec2::MAX, |low, &at| low.min(at))
}

#[test]
fn a_model_is_drawn_at_its_length_with_its_texture_and_its_nose_ahead() {
    let folder = project();
    for (look, front) in [
        ("model = 'plate.obj'", 2),
        ("model = 'plate.glb', clip = 'Idle'", 2),
        ("model = 'plate.glb', clip = 'Idle', forward = '-z'", 0),
    ] {
        let simulation = wearing(&folder, look);
        let (picture, scenario) = (cut_out(&simulation, 200), simulation.scenario());
        let scale = Frame::new(scenario, 200, 200).projection(scenario).pixels_per_unit();
        assert!(extent(&picture).as_vec2().abs_diff_eq([60.0 * scale, 30.0 * scale].into(), 1.5), "{look}");
        for (x, channel) in [(120, front), (80, 2 - front)] {
            let pixel = at(&picture, x, 100);
            assert!(pixel[channel] > 180 && pixel[2 - channel] < 50, "{look}: {pixel:?} at {x}");
        }
    }
}

#[test]
fn a_clip_plays_by_joints_nodes_or_morph_targets_and_one_that_swims_is_the_default() {
    let folder = project();
    for (clip, growth) in [("", 2.0), ("clip = 'Parent'", 2.0), ("clip = 'Morph'", 2.0), ("clip = 'Idle'", 1.0)] {
        let (mut simulation, mut canvas) =
            (wearing(&folder, &format!("model = 'plate.glb', {clip}")), Canvas::new(&gpu()));
        let mut frame = Frame::new(simulation.scenario(), 200, 200);
        frame.transparent = true;
        let mut heights: Vec<_> = (0..25)
            .map(|_| {
                simulation.run(1).unwrap();
                extent(&canvas.draw(&simulation, &frame).unwrap().wait().unwrap()).y as f32
            })
            .collect();
        heights.sort_by(f32::total_cmp);
        assert!((heights[24] / heights[0] - growth).abs() < 0.15, "{clip}: {heights:?}");
    }
}

/// The share of the pixels that are drawn in either which differ.
fn difference(one: &Picture, other: &Picture) -> f32 {
    let drawn: Vec<_> = one.pixels.iter().zip(&other.pixels).filter(|(one, other)| one[3].max(other[3]) > 0).collect();
    let differs =
        |(one, other): &&(&[u8; 4], &[u8; 4])| one.iter().zip(*other).any(|(own, its)| own.abs_diff(*its) > 40);
    drawn.iter().filter(differs).count() as f32 / drawn.len() as f32
}

#[test]
fn a_compressed_model_looks_like_the_plain_one() {
    let picture = |name: &str| {
        let look = format!("model = '{}'", project_path("tests/models").join(name).display());
        cut_out(&wearing(&Folder::new(), &look), 200)
    };
    for name in ["ring-quantised.glb", "ring-meshopt.glb", "ring-draco.glb"] {
        let difference = difference(&picture("ring.obj"), &picture(name));
        assert!(difference < 0.02, "{name}: {difference}");
    }
}

#[test]
fn a_heavy_model_is_simplified() {
    let ball = |u: f32, v: f32| Quat::from_rotation_y(TAU * u) * Quat::from_rotation_z(PI * v) * Vec3::Y;
    let [heavy, light] = [160, 90].map(|side| {
        let folder = Folder::new();
        folder.write("ball.stl", binary_stl(&surface(side, ball)));
        cut_out(&wearing(&folder, "model = 'ball.stl'"), 200)
    });
    assert!(difference(&heavy, &light) < 0.03, "{}", difference(&heavy, &light));
}

#[test]
fn each_way_of_exporting_a_creature_gives_the_same_film() {
    let film = |change: &dyn Fn(&mut Value, &mut Vec<u8>)| {
        let (folder, (mut document, mut buffer)) = (Folder::new(), plate());
        change(&mut document, &mut buffer);
        document["buffers"][0]["byteLength"] = json!(buffer.len());
        folder.write("m.glb", glb((document, buffer)));
        let mut simulation = wearing(&folder, "model = 'm.glb'");
        [3, 6].map(|steps| simulation.run(steps).map(|()| cut_out(&simulation, 200)).unwrap())
    };
    let add = |document: &mut Value, buffer: &mut Vec<u8>, kind: &str, numbers: &[f32]| {
        let view = json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": 4 * numbers.len() });
        buffer.extend(bytemuck::cast_slice(numbers));
        let mut push = |list: &str, item| {
            document[list].as_array_mut().unwrap().push(item);
            document[list].as_array().unwrap().len() - 1
        };
        let (view, count) = (push("bufferViews", view), numbers.len() / kind[3..].parse::<usize>().unwrap());
        push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind }))
    };
    let travelling = |document: &mut Value, buffer: &mut Vec<u8>| {
        let way = add(document, buffer, "VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 6.0, 0.0, 0.0, 12.0]);
        let clip = &mut document["animations"][1];
        clip["samplers"].as_array_mut().unwrap().push(json!({ "input": 4, "output": way }));
        let channel = json!({ "sampler": 1, "target": { "node": 1, "path": "translation" } });
        clip["channels"].as_array_mut().unwrap().push(channel);
    };
    let eight_joints = |document: &mut Value, buffer: &mut Vec<u8>| {
        let (none, joints) = (add(document, buffer, "VEC4", &[0.0; 16]), 8);
        let attributes = &mut document["meshes"][0]["primitives"][0]["attributes"];
        (attributes["WEIGHTS_0"], attributes["WEIGHTS_1"], attributes["JOINTS_1"]) =
            (none.into(), 3.into(), joints.into());
    };
    let glossy = |document: &mut Value, _: &mut Vec<u8>| {
        let older = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } });
        document["materials"][0] = json!({ "extensions": older });
    };
    let running = |document: &mut Value, _: &mut Vec<u8>| document["animations"][1]["name"] = json!("Fox|Run");
    let plain = film(&|_, _| {});
    assert!(difference(&plain[0], &plain[1]) > 0.1);
    for (place, films) in [film(&travelling), film(&eight_joints), film(&glossy), film(&running)].iter().enumerate() {
        assert!(films.iter().zip(&plain).all(|(one, other)| difference(one, other) < 0.02), "way {place}");
    }
}

#[test]
fn from_afar_a_model_has_the_outline_that_suits_its_proportions() {
    let folder = Folder::new();
    for (size, shape) in [(Vec3::new(2.0, 0.1, 1.0), "bird"), (Vec3::new(0.2, 0.4, 1.0), "fish")] {
        folder.write("m.obj", obj(&cube(Mat4::from_scale(size))));
        let [chosen, told] = [String::new(), format!(", shape = '{shape}'")].map(|more| {
            let simulation = wearing(&folder, &format!("model = 'm.obj'{more}"));
            let mut frame = Frame::new(simulation.scenario(), 20, 20);
            frame.camera.pitch = 60.0;
            draw(&simulation, &frame).pixels
        });
        assert!(chosen == told, "{shape}");
    }
}

#[test]
fn slow_motion_slows_the_clip() {
    let folder = project();
    let plain = wearing(&folder, "model = 'plate.glb'").scenario().clone();
    let slowed = changed(&plain, &["timeline=[{ key = 'dt', steps = [0], values = [0.25] }]"]);
    let after = |scenario: &Scenario, steps| {
        let (mut simulation, mut canvas) = (posed(scenario, [Vec3::new(40.0, 50.0, 50.0)]), Canvas::new(&gpu()));
        let mut frame = Frame::new(scenario, 600, 600);
        frame.transparent = true;
        let mut height = |steps| {
            simulation.run(steps).unwrap();
            extent(&canvas.draw(&simulation, &frame).unwrap().wait().unwrap()).y
        };
        let first = height(0);
        first.abs_diff((0..steps).fold(first, |_, _| height(1)))
    };
    let (usual, slow, caught_up) = (after(&plain, 3), after(&slowed, 3), after(&slowed, 12));
    assert!(3 * slow < usual && caught_up.abs_diff(usual) <= 2, "{usual}, {slow}, {caught_up}");
}

#[test]
fn a_models_faults_are_named_and_a_checkpoint_carries_it() {
    let folder = project();
    folder.write("cube.obj", obj(&cube(Mat4::IDENTITY)));
    let mut long = plate();
    long.0["accessors"][5]["count"] = json!(9_000_000);
    folder.write("long.glb", glb(long));
    let film = |look: &str| {
        format!(
            "render predators-3d --count 20 --steps 2 --size 200x200 --out a.png --set species.boid.look={{length=0.3,{look}}}"
        )
    };
    for (look, causes) in [
        ("model='none.glb'", ["look.model", "No such file"]),
        ("model='skin.png'", ["look.model", "skin.png"]),
        ("model='plate.glb',clip='Swin'", ["look.clip", "did you mean `Swim`"]),
        ("model='long.glb'", ["long.glb", "more than 8388608 keys"]),
        ("model='cube.obj',clip='Swim'", ["look.clip", "none at all"]),
        ("model='plate.glb',forward='+x'", ["plate.glb", "no length in the direction of `forward`"]),
    ] {
        assert_mentions(&folder.messages(2, &film(look)), &causes);
    }
    folder.murmur(&film("model='plate.obj'"));
    folder.murmur("run predators-3d --count 20 --steps 0 --checkpoint part --set species.boid.look={length=0.3,model='plate.obj'}");
    let whole = std::fs::read(folder.path("a.png")).unwrap();
    std::fs::remove_file(folder.path("skin.png")).unwrap();
    assert_mentions(&folder.messages(0, &film("model='plate.obj'")), &["a texture is left out", "skin.png"]);
    std::fs::remove_file(folder.path("plate.obj")).unwrap();
    folder.murmur("render part --steps 2 --size 200x200 --out b.png");
    assert!(std::fs::read(folder.path("b.png")).unwrap() == whole);
}

#[test]
fn materials_are_read_as_exporters_write_them_and_a_missing_one_is_told() {
    let folder = project();
    let plate = folder.read("plate.obj").replace("skin", "Material #25");
    folder.write("plate.obj", plate);
    let picture = |material: &str| {
        folder.write("plate.mtl", format!("newmtl Material #25\n{material}"));
        cut_out(&wearing(&folder, "model = 'plate.obj'"), 100).pixels
    };
    let (textured, grey) = (picture("map_Kd skin.png"), picture("Kd 0.2 0.2 0.2"));
    assert!(textured != grey && grey != picture(""));
    assert!(picture("Ka spectral a.rfl\rKd\t0.2 # grey\rKs 1") == grey);
    assert!(picture("map_Kd -s 1 1 1 -clamp on skin.png") == textured);

    for (material, cause) in [
        ("newmtl other", "`Material #25` is left out, since plate.mtl doesn't have it"),
        ("newmtl Material #25\nKd 0,5 0,5 0,5", "line 2: expected one number or three"),
    ] {
        folder.write("plate.mtl", material);
        assert_mentions(&folder.messages(0, "run mine.toml --steps 0"), &["warning", cause]);
    }
}

#[test]
fn a_damaged_clip_or_texture_is_read_or_refused_and_never_crashes() {
    let (folder, sound) = (Folder::new(), glb(plate()));
    let damaged = rolls(4, 1500, |dice| {
        let (mut bytes, place) = (sound.clone(), dice.between(0.0, sound.len() as f64) as usize);
        bytes[place] = dice.pick(b"0123456789\x7f\xff");
        (bytes, dice.pick(&["Swim", "Morph"]))
    });
    let refused = damaged.into_iter().filter_map(|(bytes, clip)| {
        folder.write("m.glb", bytes);
        let look = format!("{{ model = 'm.glb', clip = '{clip}' }}");
        folder.write("mine.toml", format!("world.size = [9, 9, 9]\nspecies.a = {{ count = 1, look = {look} }}"));
        Scenario::from_file(folder.path("mine.toml")).err()
    });
    assert!((300..1400).contains(&refused.inspect(|error| assert_mentions(&error.to_string(), &["m.glb"])).count()));
}

#[test]
fn a_textures_alpha_cuts_away_unless_its_material_is_opaque() {
    let folder = project();
    let frayed = png([8, 8], png::ColorType::Rgba, |x, _| if x < 4 { vec![0, 0, 0, 20] } else { vec![0, 0, 255, 200] });
    folder.write("skin.png", &frayed);
    let mut looks = vec![("model = 'plate.obj'".to_owned(), true)];
    for (mode, cutoff, is_cut) in
        [("MASK", 0.5, true), ("BLEND", 0.0, true), ("MASK", 0.05, false), ("OPAQUE", 0.5, false)]
    {
        let (mut document, buffer) = plate();
        document["images"][0] = json!({ "uri": "skin.png" });
        (document["materials"][0]["alphaMode"], document["materials"][0]["alphaCutoff"]) = (json!(mode), json!(cutoff));
        folder.write(&format!("{mode}{cutoff}.glb"), glb((document, buffer)));
        looks.push((format!("model = '{mode}{cutoff}.glb', clip = 'Idle'"), is_cut));
    }
    for (look, is_cut) in looks {
        let picture = cut_out(&wearing(&folder, &look), 200);
        assert_eq!(
            [at(&picture, 80, 100)[3], at(&picture, 120, 100)[3]],
            [if is_cut { 0 } else { 255 }, 255],
            "{look}"
        );
    }
}

#[test]
fn a_model_glides_and_sits_with_the_clips_that_it_names() {
    let folder = project();
    // Only the clip that is named last ever makes it higher than it is at rest.
    let greatest_height = |clips: &str, more: &[&str]| {
        let resting = wearing(&folder, &format!("model = 'plate.glb', clip = 'Idle', {clips}"));
        let mut simulation = posed(&changed(resting.scenario(), more), [Vec3::splat(50.0)]);
        let heights = (0..40).map(|_| {
            simulation.run(9).unwrap();
            extent(&cut_out(&simulation, 200)).y
        });
        heights.max().unwrap()
    };
    let adrift = ["camera.zoom=0.5", "species.boid.speed.max=0.01"];
    let floor = "obstacles=[{ shape = 'box', centre = [50, 49, 50], size = [1, 2, 1], perch = true, look = 'hidden' }]";
    let sitting = [
        &adrift[..],
        &[
            floor,
            "species.boid.perch={ urge = 0, rest = [1e9, 1e9], spacing = 1 }",
            "species.boid.attributes.perched=1",
        ],
    ]
    .concat();
    for (key, changes) in [("glide_clip", &adrift[..]), ("perch_clip", &sitting)] {
        let [plain, named] = ["", &format!("{key} = 'Swim'")].map(|clips| greatest_height(clips, changes));
        assert!(named as f32 > 1.5 * plain as f32, "{key}: {plain} {named}");
    }
}

#[test]
fn a_still_is_the_films_frame_at_any_frame_rate_and_after_a_checkpoint() {
    let folder = Folder::new();
    let render = "render --size 200x120 --set camera={position=[40,8,32],track='starling',focal_length=30}";
    folder.murmur(&format!("{render} starlings --count 300 --steps 40 --out still.png"));
    folder.murmur(&format!("{render} starlings --count 300 --steps 40 --fps 45 --out film-%02d.png"));
    folder.murmur("run starlings --count 300 --steps 39 --checkpoint earlier.ckpt");
    folder.murmur(&format!("{render} earlier.ckpt --steps 1 --out resumed.png"));
    let [still, film, resumed] =
        ["still.png", "film-59.png", "resumed.png"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(still == film && still == resumed);
}
