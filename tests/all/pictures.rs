//! What the renderer draws.

use murmuration::{
    Scenario, Simulation,
    glam::{Vec2, Vec3},
    render::{Canvas, Frame, Picture},
    scenario::Preset,
};

use crate::support::{changed, flat_state, gpu, run, run_from, scenario, state_of};

const BLUE: [u8; 4] = [0x55, 0x8c, 0xf4, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn blue_on_black(size: &str, count: u32, length: f64) -> Scenario {
    scenario(&format!(
        "world.size = {size}\nlook = {{ background = '#000000', outline = false }}
        species.boid = {{ count = {count}, look = {{ shape = 'triangle', length = {length}, width = {length}, colour = '#558cf4' }} }}"
    ))
}

pub fn draw(simulation: &Simulation, frame: &Frame) -> Picture {
    Canvas::new(&gpu()).draw(simulation, frame).unwrap().wait().unwrap()
}

pub fn picture(simulation: &Simulation, width: u32, height: u32) -> Picture {
    draw(simulation, &Frame::new(simulation.scenario(), width, height))
}

pub fn at(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.pixels[(y * picture.width + x) as usize]
}

/// How many pixels' worth of blue there is, and its centre.
fn ink(picture: &Picture) -> (f32, Vec2) {
    let place = |index: u32| Vec2::new((index % picture.width) as f32, (index / picture.width) as f32) + 0.5;
    let weighted = picture
        .pixels
        .iter()
        .zip(0..)
        .map(|(pixel, index)| place(index).extend(1.0) * f32::from(pixel[2]) / f32::from(BLUE[2]));
    let sum: Vec3 = weighted.sum();
    (sum.z, sum.truncate() / sum.z)
}

#[test]
fn a_picture_of_odd_size_is_not_skewed_and_has_the_exact_colours() {
    let simulation = run_from(&blue_on_black("[1001, 563]", 1, 60.0), &flat_state(&[[900.0, 500.0, 1.0, 0.0]]), 0);
    let picture = picture(&simulation, 1001, 563);
    assert_eq!([at(&picture, 890, 500), at(&picture, 925, 480), at(&picture, 0, 0)], [BLUE, BLACK, BLACK]);
    // A triangle's centroid is a third of the way from its base.
    let (area, centre) = ink(&picture);
    assert!((area - 1800.0).abs() < 15.0 && centre.abs_diff_eq(Vec2::new(890.0, 500.0), 0.3), "{area} at {centre}");
    assert!(
        picture.pixels.iter().filter(|&&pixel| pixel != BLUE && pixel != BLACK).count() > 100,
        "edges are anti-aliased"
    );
}

#[test]
fn boids_under_a_pixel_add_up_to_their_area_without_flicker() {
    for length in [0.3, 2.0, 6.0] {
        let mut simulation = run(&blue_on_black("[400, 400]", (2000.0 / (length * length)) as u32, length), 0);
        let first = picture(&simulation, 400, 400);
        assert!(first == picture(&simulation, 400, 400));
        simulation.run(1).unwrap();
        let [before, after] = [ink(&first).0, ink(&picture(&simulation, 400, 400)).0];
        assert!(
            (before / 1000.0 - 1.0).abs() < 0.12 && (after / before - 1.0).abs() < 0.02,
            "{before}, then {after}, at length {length}"
        );
    }
}

#[test]
fn motion_is_interpolated_and_leaves_a_trail() {
    let trailing = changed(&blue_on_black("[200, 100]", 1, 12.0), &["look.trails=30"]);
    let (mut simulation, mut canvas) =
        (run_from(&trailing, &flat_state(&[[20.0, 50.5, 10.0, 0.0]]), 0), Canvas::new(&gpu()));
    let mut frame = Frame::new(&trailing, 200, 100);
    for _ in 0..12 {
        simulation.run(1).unwrap();
        canvas.renderer.trace(&simulation, &frame).unwrap();
    }
    let trail = canvas.draw(&simulation, &frame).unwrap().wait().unwrap();
    let [old, recent, ahead] = [40, 110, 170].map(|x| at(&trail, x, 50)[2]);
    assert!(ahead == 0 && 0 < old && old < recent, "{old}, {recent}, {ahead}");

    let whole = ink(&draw(&simulation, &frame)).1;
    frame.blend = 0.25;
    assert!((whole - ink(&draw(&simulation, &frame)).1).abs_diff_eq(Vec2::new(7.5, 0.0), 0.1));
}

#[test]
fn in_3d_nearer_is_larger_and_the_projection_agrees_with_the_shaders() {
    let space = changed(&blue_on_black("[100, 100, 100]", 1, 8.0), &["camera={ yaw = 0, pitch = 0 }", "look.haze=0"]);
    let [near, far] = [95.0, 5.0].map(|z| {
        let mut state = flat_state(&[[30.0, 70.0, 1.0, 0.0]]);
        state.boids[0].position.z = z;
        let (frame, simulation) = (Frame::new(&space, 500, 500), run_from(&space, &state, 0));
        let ((area, centre), pixel) =
            (ink(&draw(&simulation, &frame)), frame.projection(&space).pixel_of(state.boids[0].position).unwrap());
        assert!(centre.distance(pixel) < 6.0 && pixel.x < 250.0 && pixel.y < 250.0, "{centre} is not {pixel}");
        area
    });
    assert!(near > 1.8 * far);
}

#[test]
fn the_inspector_picks_a_boid_and_dots_its_neighbours_across_the_wrap() {
    let seeing = changed(&blue_on_black("[200, 200]", 0, 10.0), &["species.boid.vision={ radius = 40, angle = 200 }"]);
    // Ahead across the seam, behind, and too far.
    let boids = flat_state(&[
        [190.0, 100.0, 1e-3, 0.0],
        [15.0, 100.0, 0.0, 0.0],
        [165.0, 100.0, 0.0, 0.0],
        [100.0, 100.0, 0.0, 0.0],
    ]);
    let (mut simulation, frame) = (run_from(&seeing, &boids, 0), Frame::new(&seeing, 200, 200));
    let pick = |x, y| Canvas::new(&gpu()).renderer.pick(&simulation, &frame, Vec2::new(x, y)).unwrap().wait().unwrap();
    assert_eq!([pick(183.0, 104.0), pick(90.0, 90.0), pick(100.0, 10.0)], [Some(0), Some(3), None]);

    simulation.inspect(Some(0));
    simulation.run(1).unwrap();
    let picture = draw(&simulation, &frame);
    assert_eq!([15, 165, 100].map(|x| at(&picture, x, 100)[0] > 200), [true, false, false]);
    assert!(at(&picture, 190, 91)[0] > 200 && at(&picture, 15, 91)[0] < 80, "only the inspected boid has a ring");
    assert!(at(&picture, 5, 80) != BLACK && at(&picture, 175, 80) == BLACK, "only the field of view is tinted");
}

#[test]
fn every_preset_draws_and_moves() {
    for Preset { name, .. } in Preset::ALL {
        let mut simulation = run(&Scenario::preset(name).unwrap().scaled_to(400), 1);
        let before = picture(&simulation, 320, 180);
        simulation.run(10).unwrap();
        let moved = before
            .pixels
            .iter()
            .zip(picture(&simulation, 320, 180).pixels)
            .filter(|(before, after)| *before != after)
            .count();
        assert!(moved > 300, "{name}: {moved} pixels changed");
    }
}

#[test]
fn each_colour_mode_differs_and_drawing_changes_nothing() {
    let meadow = changed(&Scenario::preset("meadow").unwrap().scaled_to(800), &["worms.rate=0.3"]);
    let mut simulation = run(&meadow, 80);
    let (before, mut pictures) = (state_of(&simulation), Vec::new());
    for mode in ["species", "heading", "speed", "force", "effort", "crowding", "fed", "alarm", "flock"] {
        simulation.set_scenario(&changed(&meadow, &[&format!("look.colour_by={mode}")])).unwrap();
        let picture = picture(&simulation, 320, 180);
        assert!(!pictures.contains(&picture), "{mode}");
        pictures.push(picture);
    }
    assert!(state_of(&simulation) == before);
}

#[test]
fn the_boids_of_a_flock_share_a_hue_that_follows_the_link() {
    let row = scenario(
        "world.size = [100, 20]
        species.boid = { count = 5, look = { shape = 'triangle', length = 8, colour = '#ffffff' } }
        look = { colour_by = 'flock', link = 11 }",
    );
    let places = [5, 95, 30, 40, 60];
    let mut simulation = run_from(&row, &flat_state(&places.map(|x| [x as f32, 10.0, 1.0, 0.0])), 0);
    let mut colours = |link: &str| {
        simulation.set_scenario(&changed(&row, &[link])).unwrap();
        let picture = picture(&simulation, 400, 80);
        let view = Frame::new(&row, 400, 80).projection(&row);
        places.map(|x| {
            let pixel = view.pixel_of(Vec3::new(x as f32, 10.0, 0.0)).unwrap().as_uvec2();
            picture.pixels[(400 * pixel.y + pixel.x) as usize]
        })
    };
    let [first, across_the_edge, second, third, alone] = colours("look.link=11");
    assert_eq!([across_the_edge, third, alone], [first, second, [255; 4]]);
    assert_ne!(first, second);
    assert_eq!(colours("look.link=21"), [first, first, second, second, second]);
}

/// Each of these boids adds less than one unit to a pixel's sums.
#[test]
fn a_flock_of_many_to_a_pixel_keeps_its_colour() {
    let mean = |count: u32| {
        let length = (2000.0 / f64::from(count)).sqrt();
        let picture = picture(&run(&blue_on_black("[64, 64]", count, length), 0), 16, 16);
        let inner = (16..240).filter(|index| (1..15).contains(&(index % 16))).map(|index| picture.pixels[index]);
        inner.map(|[red, green, blue, _]| Vec3::new(red.into(), green.into(), blue.into())).sum::<Vec3>() / 196.0
    };
    let (few, many) = (mean(10_000), mean(400_000));
    assert!(few.abs_diff_eq(many, 0.7), "{few}, {many}");
}

#[test]
fn a_field_lies_under_the_flock_in_its_colours() {
    let field = "fields.grass={ cells = [2, 1], look = { range = [0, 4], colours = ['#ff0000', '#00ff00'] } }";
    let flat = changed(&blue_on_black("[200, 100]", 1, 30.0), &[field]);
    let mut simulation = run_from(&flat, &flat_state(&[[50.0, 50.0, 1.0, 0.0]]), 0);
    simulation.set_field(0, &[0.0, 4.0]).unwrap();
    let drawn = picture(&simulation, 200, 200);
    let expected = [[255, 0, 0, 255], [0, 255, 0, 255], BLUE, BLACK];
    assert_eq!([at(&drawn, 20, 70), at(&drawn, 180, 70), at(&drawn, 45, 100), at(&drawn, 100, 20)], expected);

    // From above, a single layer is a map on the ground, and more layers are a haze.
    for cells in ["[2, 1, 1]", "[2, 2, 1]"] {
        let changes =
            ["world.size=[200, 100, 100]", &format!("fields.grass.cells={cells}"), "camera={ yaw = 0, pitch = 89 }"];
        let mut simulation = run(&changed(&flat.scaled_to(0), &changes), 0);
        simulation.set_field(0, &[0.0, 4.0].repeat(simulation.scenario().fields[0].cells[1] as usize)).unwrap();
        let drawn = picture(&simulation, 200, 200);
        assert!(at(&drawn, 130, 100)[1] > 150 && at(&drawn, 70, 100)[1] < 9 && at(&drawn, 100, 5) == BLACK, "{cells}");
    }
}

#[test]
fn boids_fade_in_and_out() {
    for (size, start) in [("[100, 100]", "[1, 1]"), ("[100, 100, 100]", "[1, 1, 1]")] {
        let life = ["look.fade=4", "species.boid.lifespan=6", "species.boid.arrivals=0.1", "look.colour_by=flock"];
        let own =
            [&format!("species.boid.start={{ size = {start}, speed = 0.01 }}"), "species.boid.variation.size=0.1"];
        let mut simulation = run(&changed(&blue_on_black(size, 0, 20.0), &[&life[..], &own].concat()), 9);
        // It arrives in step 10, and is gone from step 16.
        let inks = [1, 1, 3, 3, 1].map(|steps| {
            simulation.run(steps).unwrap();
            ink(&picture(&simulation, 100, 100)).0
        });
        let [first, second, full, fading, last] = inks;
        assert!(
            first < second && second < 0.8 * full && fading < 0.8 * full && last < fading && last > 0.0,
            "{inks:?}"
        );
    }
}
