//! What only 3D pictures have: solids that hide, meshes that take over from specks, shade and reflections.

use murmuration::{
    Scenario, Simulation, State,
    glam::Vec3,
    render::{Frame, Picture},
    state::Boid,
};

use crate::{
    pictures::{at, draw, picture},
    support::*,
};

/// Seen along -z, with green boids on black.
pub fn studio(changes: &[&str]) -> Scenario {
    let plain = scenario(
        "world = { size = [100, 100, 100], edges = 'open' }
        look = { background = '#000000', outline = false, haze = 0, obstacle_colour = '#ff0000' }
        camera = { yaw = 0, pitch = 0 }
        species.boid = { count = 1, look = { length = 10, colour = '#00ff00' } }",
    );
    changed(&plain, changes)
}

/// Boids that head along x, and have taken no step.
pub fn posed(scenario: &Scenario, places: impl IntoIterator<Item = Vec3>) -> Simulation {
    let boids = places.into_iter().zip(0..).map(|(place, id)| Boid::new(id, 0, place, Vec3::X));
    run_from(scenario, &State::from_boids(boids.collect()), 0)
}

pub fn cut_out(simulation: &Simulation, side: u32) -> Picture {
    let mut frame = Frame::new(simulation.scenario(), side, side);
    frame.transparent = true;
    draw(simulation, &frame)
}

/// The sum of alpha, or of a colour under it, in pixels' worth.
pub fn total(picture: &Picture, channel: usize) -> f32 {
    let share = |value: u8| f32::from(value) / 255.0;
    picture.pixels.iter().map(|pixel| share(pixel[3]) * if channel == 3 { 1.0 } else { share(pixel[channel]) }).sum()
}

/// 1,600 places in a square across z.
fn sheet(centre: Vec3, side: f32) -> impl Iterator<Item = Vec3> {
    (0..1600_u16).map(move |index| {
        centre + side * Vec3::new(f32::from(index % 40) / 39.0 - 0.5, f32::from(index / 40) / 39.0 - 0.5, 0.0)
    })
}

#[test]
fn solids_hide_the_specks_outlines_and_meshes_behind_them_and_not_those_before() {
    for solid in [
        "shape = 'ball', centre = [50, 50, 50], radius = 20",
        "shape = 'box', centre = [50, 50, 50], size = [40, 40, 1]",
        "shape = 'capsule', from = [50, 30, 50], to = [50, 70, 50], radius = 15",
        "shape = 'mesh', centre = [50, 110, 50], file = 'builtin:lighthouse.obj', scale = 3",
    ] {
        for length in [0.2, 3.0, 10.0] {
            let behind_a_solid = studio(&[
                &format!("obstacles=[{{ {solid} }}]"),
                &format!("species.boid.look.length={length}"),
                "camera.field_of_view=10",
            ]);
            let with_boids_at = |place| picture(&posed(&behind_a_solid, sheet(place, 2.0)), 600, 600);
            let [empty, behind, before] =
                [(1e4, 50.0), (50.0, -60.0), (50.0, 160.0)].map(|(x, z)| with_boids_at(Vec3::new(x, 50.0, z)));
            assert!(at(&empty, 300, 300) != [0, 0, 0, 255] && behind == empty, "{solid} at length {length}");
            assert!(at(&before, 300, 300) != at(&empty, 300, 300), "{solid} at length {length}");
        }
    }
}

#[test]
fn a_boid_keeps_its_share_of_the_picture_from_speck_to_outline_to_mesh() {
    for shape in ["bird", "fish", "chevron", "triangle"] {
        let look = studio(&[
            &format!("species.boid.look.shape={shape}"),
            "camera={ yaw = 30, pitch = 50, field_of_view = 5 }",
        ]);
        // Their beats and their places within a pixel average out.
        let row = |index: u8| Vec3::new(f32::from(index % 5) * 21.3 + 7.0, 50.0, f32::from(index / 5) * 21.3 + 7.0);
        let simulation = posed(&look, (0..25).map(row));
        // Each picture is 6% larger than the last, and a boid grows from 2 pixels to 40.
        let shares: Vec<[f32; 2]> = (0..53)
            .map(|step| (35.0 * 1.06_f32.powi(step)).round())
            .map(|side| (cut_out(&simulation, side as u32), side * side))
            .map(|(picture, area)| [total(&picture, 3) / area, total(&picture, 1) / area])
            .collect();
        for (index, measure) in ["coverage", "light"].into_iter().enumerate() {
            let jump = shares.windows(2).map(|pair| (pair[1][index] / pair[0][index]).ln().abs()).fold(0.0, f32::max);
            let drift = shares[52][index] / shares[0][index];
            assert!(jump < 0.12 && (0.7..1.43).contains(&drift), "{shape}'s {measure}: {jump}, {drift}, {shares:?}");
        }
    }
}

#[test]
fn a_bird_that_banks_shows_more_wing_from_the_side_as_a_speck_too() {
    let fliers = studio(&["species.boid.look.shape=bird", "species.boid.flight={ speed = 1, max_bank = 80 }"]);
    let mut state =
        state_of(&posed(&fliers, (0..9_u8).map(|index| Vec3::new(20.0 * f32::from(index) - 30.0, 50.0, 50.0))));
    for side in [40, 150, 700] {
        let [level, banked] = [0.0, 75.0].map(|bank| {
            state.attributes["bank"].fill(bank);
            total(&cut_out(&run_from(&fliers, &state, 0), side), 3)
        });
        assert!(banked > 1.4 * level, "{level}, then {banked}, in {side} pixels");
    }
}

#[test]
fn a_dense_flock_shades_its_far_side_and_the_sea_floor() {
    // The sun shines along z, so the sheet shades the boid behind it, which the eye sees from the side.
    let light_of_far_boid = |near_x| {
        let lit = studio(&["look.sun=[0, 0, 1]", "species.boid.look.length=2", "camera={ yaw = 50, pitch = 0 }"]);
        let places = [Vec3::new(50.0, 50.0, 10.0)].into_iter().chain(sheet(Vec3::new(near_x, 50.0, 90.0), 25.0));
        let pixel = Frame::new(&lit, 1200, 1200).projection(&lit).pixel_of(Vec3::new(50.0, 50.0, 10.0)).unwrap();
        f32::from(at(&picture(&posed(&lit, places), 1200, 1200), pixel.x as u32, pixel.y as u32)[1])
    };
    let [shaded, sunny] = [50.0, 10.0].map(light_of_far_boid);
    assert!(shaded < 0.85 * sunny, "{shaded}, {sunny}");

    let sea =
        studio(&["look.sea.visibility=5000", "look.sun=[0, 1, 0]", "species.boid.look.length=3", "camera.pitch=25"]);
    let pixel = Frame::new(&sea, 300, 300).projection(&sea).pixel_of(Vec3::new(50.0, 0.0, 50.0)).unwrap();
    let [shaded, sunny] = [50.0, 5.0].map(|x| {
        let raft = sheet(Vec3::ZERO, 25.0).map(|place| Vec3::new(x + place.x, 80.0, 50.0 + place.y));
        f32::from(at(&picture(&posed(&sea, raft), 300, 300), pixel.x as u32, pixel.y as u32)[1])
    });
    assert!(shaded < 0.7 * sunny, "{shaded}, {sunny}");
}

#[test]
fn the_lake_mirrors_the_flock_and_the_solids_and_a_cut_out_has_neither_lake_nor_sky() {
    let ball = "obstacles=[{ shape = 'ball', centre = [80, 25, 50], radius = 10 }]";
    let dusk = studio(&["look.sky={}", "species.boid.look.length=1.5", "camera.centre=[50, 10, 50]", ball]);
    let simulation = posed(&dusk, sheet(Vec3::new(20.0, 25.0, 50.0), 20.0));
    let (whole, view) = (picture(&simulation, 300, 300), Frame::new(&dusk, 300, 300).projection(&dusk));
    let below = |picture: &Picture, x| {
        let pixel = view.pixel_of(Vec3::new(x, -25.0, 50.0)).unwrap();
        at(picture, pixel.x as u32, pixel.y as u32).map(i32::from)
    };
    let [flock, water, solid] = [20.0, 50.0, 80.0].map(|x| below(&whole, x));
    assert!(
        flock[1] > flock[0] + 20 && solid[0] > solid[1] + 20 && water[1] > solid[1] + 20,
        "{flock:?}, {water:?}, {solid:?}"
    );
    let cut = cut_out(&simulation, 300);
    assert!([20.0, 50.0, 80.0].map(|x| below(&cut, x)[3]) == [0; 3] && total(&cut, 3) > 1000.0);
}

#[test]
fn the_field_of_view_spans_the_height_of_a_tall_picture_too() {
    let (scenario, place) = (studio(&[]), Vec3::new(60.0, 90.0, 50.0));
    let [tall, wide] = [[360, 640], [1000, 640]].map(|[width, height]| {
        let view = Frame::new(&scenario, width, height).projection(&scenario);
        view.pixel_of(place).unwrap() - view.pixel_of(Vec3::splat(50.0)).unwrap()
    });
    assert!(tall.abs_diff_eq(wide, 0.01), "{tall}, {wide}");
}
