//! Nobody gets into a mesh, or through a sheet or a picture's line.

use std::f32::consts::TAU;

use murmuration::{
    Scenario, Simulation,
    glam::{EulerRot, Mat4, Quat, Vec3},
    state::Boid,
};

use crate::{
    dice::{Dice, rolls},
    scenery::models::*,
    support::*,
};

fn with_file(name: &str, contents: impl AsRef<[u8]>, text: &str) -> Scenario {
    let folder = Folder::new();
    folder.write(name, contents);
    folder.write("mine.toml", text);
    Scenario::from_file(folder.path("mine.toml")).unwrap_or_else(|error| panic!("{error}"))
}

/// Shows `check` each boid before and after each step.
fn watch(scenario: &Scenario, steps: u64, mut check: impl FnMut(&Boid, &Boid)) {
    let mut simulation = Simulation::new(&gpu(), scenario).unwrap();
    let mut before = state_of(&simulation);
    for _ in 0..steps {
        simulation.step().unwrap();
        let after = state_of(&simulation);
        before.boids.iter().zip(&after.boids).for_each(|(before, after)| check(before, after));
        before = after;
    }
}

#[derive(Debug)]
struct Case {
    /// Of some cubes that overlap, about the origin.
    placements: Vec<Mat4>,
    angles: Vec3,
    scale: f32,
    speed: f32,
    avoid: f32,
}

fn random_case(dice: &mut Dice) -> Case {
    let mut vector = |low, high| Vec3::from([(); 3].map(|()| dice.between(low, high) as f32));
    let placement = |_| {
        Mat4::from_scale_rotation_translation(
            vector(0.2, 3.0),
            Quat::from_scaled_axis(vector(-2.0, 2.0)),
            vector(-2.0, 2.0),
        )
    };
    let placements = (0..4).map(placement).collect();
    let angles = vector(-180.0, 180.0);
    Case {
        placements,
        angles,
        scale: dice.between(3.0, 6.0) as f32,
        speed: dice.scale(0.5, 30.0) as f32,
        avoid: dice.pick(&[0.0, 0.0, 1.0]),
    }
}

#[test]
fn nobody_enters_a_closed_mesh_and_they_come_within_its_resolution() {
    for case @ Case { placements, angles, scale, speed, avoid } in &rolls(5, 5, random_case) {
        let triangles: Triangles = placements.iter().copied().flat_map(cube).collect();
        let text = format!(
            "world = {{ size = [100, 100, 100], edges = 'open' }}
species.boid = {{ count = 1500, speed = {{ min = {speed}, max = {speed} }}, noise = 30, avoid.weight = {avoid} }}
goals = [{{ kind = 'point', centre = [50, 50, 50], weight = {} }}]
obstacles = [{{ shape = 'mesh', file = 'm.obj', centre = [50, 50, 50], scale = {scale}, rotation = {angles} }}]",
            0.3 * speed
        );
        let (low, high) =
            triangles.concat().into_iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let [x, y, z] = angles.to_array().map(f32::to_radians);
        let turn = Quat::from_euler(EulerRot::ZYX, z, y, x);
        let to_mesh = |place: Vec3| turn.inverse() * (place - 50.0) / scale + low.midpoint(high);
        let parts: Vec<_> = placements.iter().map(|placement| placement.to_scale_rotation_translation()).collect();
        // In the mesh's own units, and below 0 inside it.
        let gap = |place: Vec3| {
            let beyond = |&(half, turn, centre): &(Vec3, Quat, Vec3)| {
                ((turn.inverse() * (to_mesh(place) - centre)).abs() - half).max_element()
            };
            parts.iter().map(beyond).fold(f32::MAX, f32::min)
        };
        let mut least = f32::MAX;
        watch(&with_file("m.obj", obj(&triangles), &text), 70, |before, after| {
            assert!(before.position.distance(after.position) < 1.2 * speed + 0.3, "{before:?} jumped in {case:?}");
            least = (1..=8)
                .map(|eighth| gap(before.position.lerp(after.position, eighth as f32 / 8.0)))
                .fold(least, f32::min);
        });
        let cell = (high - low).max_element() / 90.0;
        assert!(least > 0.0 && (least < 1.5 * cell || *avoid > 0.0), "{least} with cells of {cell} in {case:?}");
    }
}

#[test]
fn a_terrain_sheet_holds_up_those_that_fall_on_it_and_lets_them_slide() {
    let height = |x: f32, z: f32| 6.0 * (x / 9.0).sin() * (z / 13.0).cos();
    let sheet =
        surface(80, |u, v| Vec3::new(120.0 * u - 10.0, height(120.0 * u - 10.0, 120.0 * v - 10.0), 120.0 * v - 10.0));
    let text = "world = { size = [100, 100, 100], edges = 'bounce', wind = [0, -0.5, 0] }
species.boid = { count = 1500, speed = { min = 1, max = 6 }, avoid.weight = 0, start = { centre = [50, 70, 50], size = [90, 30, 90] } }
obstacles = [{ shape = 'mesh', file = 'land.stl', centre = [50, 20, 50] }]";
    let (mut least, mut on_it, mut travel) = (f32::MAX, 0, 0.0);
    watch(&with_file("land.stl", binary_stl(&sheet), text), 80, |before, &Boid { position, .. }| {
        let above = position.y - 20.0 - height(position.x, position.z);
        least = least.min(above);
        if above < 1.0 {
            (on_it, travel) = (on_it + 1, travel + position.distance(before.position));
        }
    });
    assert!(least > 0.0 && on_it > 10_000 && travel / on_it as f32 > 1.0, "{least}, {on_it}, {travel}");
}

fn torus(side: u32) -> Triangles {
    surface(side, |u, v| {
        Quat::from_rotation_z(TAU * u) * Vec3::new(30.0 + 10.0 * (TAU * v).cos(), 0.0, 10.0 * (TAU * v).sin())
    })
}

/// Above 0 outside the torus.
fn beyond_torus(place: Vec3) -> f32 {
    ((place.truncate() - 50.0).length() - 30.0).hypot(place.z - 50.0) - 10.0
}

#[test]
fn a_hundred_thousand_triangles_keep_their_hole_and_can_be_filled() {
    let text = "world.size = [100, 100, 100]\nspecies.boid = { count = 3000, speed.max = 2 }
obstacles = [{ shape = 'mesh', file = 'ring.obj' }]";
    let solid = with_file("ring.obj", obj(&torus(224)), text);
    let mut in_the_hole = 0;
    watch(&solid, 40, |_, boid| {
        assert!(beyond_torus(boid.position) > 0.0);
        in_the_hole += u32::from(boid.position.distance(Vec3::splat(50.0)) < 15.0);
    });
    assert!(in_the_hole > 500, "{in_the_hole}");

    let form = changed(
        &solid,
        &["obstacles=[]", "goals=[{ kind = 'form', file = 'ring.obj', size = [80, 99, 99], weight = 0.3 }]"],
    );
    let gaps: Vec<_> = state_of(&run(&form, 150)).boids.iter().map(|boid| beyond_torus(boid.position)).collect();
    // The inner half of the tube's radius has a quarter of its volume.
    assert!(gaps.iter().all(|&gap| gap < 1.0) && gaps.iter().filter(|&&gap| gap < -5.0).count().abs_diff(750) < 90);

    let flat = changed(&solid, &["world.size=[100, 100]"]);
    watch(&flat, 20, |_, boid| assert!(beyond_torus(boid.position.with_z(50.0)) > 0.0));
}

#[test]
fn a_turning_mesh_sweeps_its_circle() {
    let text = "world = { size = [100, 100, 100], edges = 'open' }
species.dust = { count = 2000, speed.max = 0, start.size = [50, 50, 8] }
obstacles = [{ shape = 'mesh', file = 'blade.obj' }]
timeline = [{ key = 'obstacles.0.rotation', steps = [0, 9], values = [[0, 0, 0], [0, 0, 90]] }]";
    let scenario = with_file("blade.obj", obj(&cube(Mat4::from_scale(Vec3::new(40.0, 0.05, 20.0)))), text);
    let swept = state_of(&run(&scenario, 12)).boids;
    let left =
        swept.iter().map(|boid| boid.position - 50.0).filter(|at| at.x * at.y > 0.0 && at.length() < 39.0).count();
    assert_eq!(left, 0);
}

#[test]
fn a_pictures_hairline_is_a_wall_and_what_it_surrounds_is_free() {
    let is_ring = |x: u32, y: u32| ((x as f32 - 999.5).hypot(y as f32 - 499.5) - 400.0).abs() < 0.6;
    let text = "world = { size = [200, 200], edges = 'bounce' }
species.boid = { count = 2000, speed = { min = 7, max = 7 }, noise = 20, avoid.weight = 0 }
obstacles = [{ shape = 'picture', file = 'pen.png' }]";
    let dark = png([2000, 1000], png::ColorType::Grayscale, |x, y| vec![if is_ring(x, y) { 30 } else { 240 }]);
    let opaque =
        png([2000, 1000], png::ColorType::Rgba, |x, y| vec![255, 255, 255, if is_ring(x, y) { 200 } else { 60 }]);
    let scenarios = [dark, opaque].map(|picture| with_file("pen.png", picture, text));
    let (is_inside, mut inside) = (|boid: &Boid| (boid.position.truncate() - 100.0).length() < 40.0, 0);
    watch(&scenarios[0], 60, |before, after| {
        assert_eq!(is_inside(before), is_inside(after), "{before:?}");
        inside += u32::from(is_inside(after));
    });
    assert!(inside > 60 * 200);
    assert_eq!(state_of(&run(&scenarios[0], 20)), state_of(&run(&scenarios[1], 20)));
}

#[test]
fn a_concave_face_leaves_its_notch_open_whichever_corner_comes_first() {
    let corners = "v 6 0 0\nv 6 1 0\nv 1 1 0\nv 1 6 0\nv 0 6 0\nv 0 0 0\n";
    let text = "world = { size = [20, 20, 20], edges = 'open' }
obstacles = [{ shape = 'mesh', file = 'ell.obj', scale = 2 }]
[species.boid]
count = 2
avoid.weight = 0
start.line = { position = [5, 9, 4], position_step = [3, 0, 0], velocity = [0, 0, 1], velocity_step = [0, 0, 0] }";
    for first in 0..6 {
        let face: String = (0..6).map(|corner| format!(" {}", (first + corner) % 6 + 1)).collect();
        let boids = state_of(&run(&with_file("ell.obj", format!("{corners}f{face}"), text), 12)).boids;
        assert!(boids[0].position.z < 10.0 && boids[1].position.z == 16.0, "{face}: {boids:?}");
    }
}

#[test]
fn nobody_starts_under_a_terrain_or_is_put_there_when_caught() {
    let height = |x: f32, z: f32| 8.0 * (x / 9.0).sin() * (z / 13.0).cos();
    let sheet = surface(60, |u, v| Vec3::new(100.0 * u, height(100.0 * u, 100.0 * v), 100.0 * v));
    let text = "world = { size = [100, 100, 100], edges = 'bounce' }
species.boid = { count = 1000, speed.max = 0.5 }
species.hawk = { count = 40, speed.max = 0.5, catch = { prey = ['boid'], radius = 15 } }
obstacles = [{ shape = 'mesh', file = 'land.stl', centre = [50, 30, 50] }]";
    let mut caught = 0;
    watch(&with_file("land.stl", binary_stl(&sheet), text), 6, |before, after| {
        caught += u32::from(before.position.distance(after.position) > 5.0);
        for Boid { position, .. } in [before, after] {
            assert!(position.y > 30.0 + height(position.x, position.z), "{position}");
        }
    });
    assert!(caught > 300, "{caught}");
}

#[test]
fn a_form_shows_the_mark_on_a_plate_and_an_obstacle_is_the_plate() {
    let triangle = "<path fill='#fff' d='M12 5 19 19H5z'/>";
    let gradient =
        "<linearGradient id='g'><stop stop-color='#f50'/><stop offset='1' stop-color='#80c'/></linearGradient>";
    let drawn = [
        format!("<rect width='24' height='24' rx='4' fill='#1565c0'/>{triangle}"),
        format!("{gradient}<circle cx='12' cy='12' r='12' fill='url(#g)'/>{triangle}"),
        format!("<rect x='1' y='1' width='22' height='22' rx='3' fill='#c00' stroke='#000'/>{triangle}"),
    ];
    let drawn = drawn.map(|body| format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'>{body}</svg>"));
    let is_in_mark = |x: f32, y: f32, slack: f32| y < 19.0 + slack && (x - 12.0).abs() < (y - 5.0) / 2.0 + slack;
    let dark_on_dark = png([96, 96], png::ColorType::Rgb, |x, y| {
        if is_in_mark(x as f32 / 4.0, y as f32 / 4.0, 0.0) { vec![200, 0, 0] } else { vec![0, 0, 90] }
    });
    let form = "world.size = [24, 24]\nspecies.boid = { count = 400, speed.max = 0.5 }
goals = [{ kind = 'form', file = 'FILE', size = [24, 24], weight = 0.1 }]";
    for (name, bytes) in drawn.iter().map(|text| ("a.svg", text.as_bytes())).chain([("a.png", &dark_on_dark[..])]) {
        let boids = state_of(&run(&with_file(name, bytes, &form.replace("FILE", name)), 120)).boids;
        let strays = boids.iter().filter(|boid| !is_in_mark(boid.position.x, boid.position.y, 0.7)).count();
        assert_eq!(strays, 0, "{}", String::from_utf8_lossy(&bytes[..bytes.len().min(200)]));
    }
    let obstacle = "world.size = [48, 48]\nspecies.boid.count = 400
obstacles = [{ shape = 'picture', file = 'a.svg', size = [24, 24] }]";
    let boids = state_of(&run(&with_file("a.svg", &drawn[0], obstacle), 1)).boids;
    assert!(boids.iter().all(|boid| (boid.position.truncate() - 24.0).abs().max_element() > 10.0));
}
