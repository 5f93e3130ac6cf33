//! Depth of field, boids at the lens, and the edges of a holdout.

use murmuration::{
    Scenario,
    glam::{Vec2, Vec3},
    render::{Frame, Picture},
};

use crate::{
    light::{posed, studio, total},
    pictures::{at, draw},
};

/// At 100 ahead, a unit takes 3 pixels.
fn through_a_lens(changes: &[&str]) -> Scenario {
    let camera = "camera={ position = [50, 50, 150], target = [50, 50, 50], focal_length = 36 }";
    studio(&[&[camera], changes].concat())
}

fn film(scenario: &Scenario, places: impl IntoIterator<Item = Vec3>) -> Picture {
    let mut frame = Frame::new(scenario, 300, 300);
    (frame.transparent, frame.is_film) = (true, true);
    draw(&posed(scenario, places), &frame)
}

/// The mean squared distance of its opacity from its middle.
fn spread(picture: &Picture) -> f32 {
    let place = |index: u16, row: u16| Vec2::new(index.into(), row.into());
    let all =
        || (0..300).flat_map(|y| (0..300).map(move |x| (place(x, y), f32::from(at(picture, x.into(), y.into())[3]))));
    let sum: f32 = all().map(|(_, alpha)| alpha).sum();
    let middle = all().map(|(place, alpha)| alpha * place).sum::<Vec2>() / sum;
    all().map(|(place, alpha)| alpha * place.distance_squared(middle)).sum::<f32>() / sum
}

#[test]
fn what_is_out_of_focus_is_spread_as_by_a_thin_lens_and_loses_no_cover() {
    let ball = "obstacles=[{ shape = 'ball', centre = [50, 50, 50], radius = 6 }]";
    for (thing, boids, is_large) in [
        ("species.boid.look.length=1.3", 12, false),
        ("species.boid.look.length=6", 1, false),
        ("species.boid.look.length=14", 1, false),
        ("species.boid.look.length=40", 1, true),
        (ball, 0, false),
    ] {
        let places = || {
            (0..boids)
                .map(|index: u8| Vec3::new(50.0 + 1.5 * f32::from(index % 4), 50.0 + 1.5 * f32::from(index / 4), 50.0))
        };
        let with = |lens: &[&str]| film(&through_a_lens(&[&[thing], lens].concat()), places());
        let (pinhole, in_focus) = (with(&[]), with(&["camera.aperture=4"]));
        assert!((spread(&in_focus) - spread(&pinhole)).abs() < 1.0, "{thing}");
        // Discs of 9 and 15 pixels, whose mean squared radii differ by 18.
        for (focus, apertures) in [(50, [3, 5]), (200, [6, 10])] {
            let [less, more] =
                apertures.map(|own| with(&[&format!("camera.aperture={own}"), &format!("camera.focus={focus}")]));
            let (added, cover) = (spread(&more) - spread(&less), total(&more, 3) / total(&pinhole, 3));
            // A large boid's own spread is some fifty times the blur's, so the width of its edge is measured instead.
            let edge =
                |picture: &Picture| picture.pixels.iter().filter(|pixel| (12..244).contains(&pixel[3])).count() as f32;
            let widening = edge(&more) / edge(&less);
            let fits = if is_large { (1.3..2.0).contains(&widening) } else { (12.0..27.0).contains(&added) };
            assert!(fits && (0.85..1.25).contains(&cover), "{thing} {focus}: {added} {widening} {cover}");
        }
    }
}

#[test]
fn a_boid_fades_out_as_it_comes_to_the_lens() {
    let scenario = through_a_lens(&["species.boid.look={ shape = 'fish', length = 2 }"]);
    let opacity =
        |ahead: f32| film(&scenario, [Vec3::new(50.0, 50.0, 150.0 - ahead)]).pixels.iter().map(|pixel| pixel[3]).max();
    let [near, between, far] = [1.5, 2.8, 5.0].map(|ahead| opacity(ahead).unwrap());
    assert!(near == 0 && (30..230).contains(&between) && far == 255, "{near} {between} {far}");
}

#[test]
fn a_holdout_cuts_a_flock_off_at_its_edge_with_no_fringe() {
    // It hides all that is left of the middle.
    let wall = "obstacles=[{ shape = 'box', centre = [0, 50, 100], size = [100, 200, 0.1], look = 'holdout' }]";
    for length in [0.7, 1.4, 4.0, 12.0] {
        let size = format!("species.boid.look.length={length}");
        let places = || {
            (0..900_u16)
                .map(|index| Vec3::new(40.0 + f32::from(index % 30) * 0.71, 30.0 + f32::from(index / 30) * 1.3, 50.0))
        };
        let sun = "look.sun=[1, 0, 0]";
        let [whole, cut] =
            [&[&size, sun][..], &[&size, sun, wall]].map(|changes| film(&through_a_lens(changes), places()));
        for (x, y) in (0..300).flat_map(|y| (0..300).map(move |x| (x, y))) {
            let (own, wanted) = (at(&cut, x, y), if x < 150 { [0; 4] } else { at(&whole, x, y) });
            let green = |pixel: [u8; 4]| u16::from(pixel[1]) * u16::from(pixel[3]) / 255;
            assert!(
                own[3].abs_diff(wanted[3]) <= 2 && green(own).abs_diff(green(wanted)) <= 3,
                "{length} at {x} {y}: {own:?} {wanted:?}"
            );
        }
    }
}
