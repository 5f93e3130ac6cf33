//! Skies from pictures, what lies under them, and the obstacles' shadows.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, Rgb32FImage};
use murmuration::{
    Scenario,
    glam::Vec3,
    render::{Frame, Picture},
};

use crate::{
    light::{posed, studio},
    pictures::{at, picture},
    scenery::models::{cube, obj},
    support::*,
};

fn colour_at(scenario: &Scenario, picture: &Picture, place: Vec3) -> [u8; 4] {
    let pixel = Frame::new(scenario, picture.width, picture.height).projection(scenario).pixel_of(place).unwrap();
    at(picture, pixel.x as u32, pixel.y as u32)
}

/// A white ball in the middle of the world, under a sky of 128 by 64 pixels.
fn under(folder: &Folder, name: &str, sky: impl Fn(u32, u32) -> [f32; 3]) -> Scenario {
    let (format, mut bytes) = (ImageFormat::from_path(name).unwrap(), Cursor::new(Vec::new()));
    let image = DynamicImage::from(Rgb32FImage::from_fn(128, 64, |x, y| Rgb(sky(x, y))));
    let is_hdr = matches!(format, ImageFormat::Hdr | ImageFormat::OpenExr);
    if is_hdr { image } else { image.into_rgb8().into() }.write_to(&mut bytes, format).unwrap();
    folder.write(name, bytes.into_inner());
    let ball = "obstacles=[{ shape = 'ball', centre = [50, 50, 50], radius = 20 }]";
    let text = studio(&[ball, "look.obstacle_colour=#ffffff", "species.boid.count=0"]).to_toml();
    folder.write("own.toml", format!("{text}[look.sky]\nfile = '{name}'"));
    Scenario::from_file(folder.path("own.toml")).unwrap()
}

#[test]
fn a_picture_of_each_format_is_the_background_and_the_light_and_lies_as_in_blender() {
    let folder = Folder::new();
    // Its middle half is towards +x.
    let halves = |x, _| if (32..96).contains(&x) { [0.5, 0.0, 0.0] } else { [0.0, 0.0, 0.5] };
    for (name, level) in [("sky.hdr", 188), ("sky.exr", 188), ("sky.png", 128), ("SKY.JPG", 128)] {
        let sky = under(&folder, name, halves);
        for (changes, [left, right]) in [(&[][..], [2, 0]), (&["look.sky.turn=180"], [0, 2])] {
            let turned = changed(&sky, changes);
            let seen = picture(&run(&turned, 0), 200, 200);
            for (x, side, channel) in [(5, -1.0, left), (195, 1.0, right)] {
                let (behind, ball) =
                    (at(&seen, x, 150), colour_at(&turned, &seen, Vec3::new(50.0 + 19.0 * side, 50.0, 56.0)));
                assert!(behind[channel].abs_diff(level) <= 3 && behind[2 - channel] < 6, "{name}: {behind:?}");
                assert!(ball[channel].abs_diff(level) < 16 && ball[2 - channel] < level / 3, "{name}: {ball:?}");
            }
        }
    }
    folder.write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 60000 +X 60000\n");
    folder.write("sky.exr", "not a picture");
    for name in ["sky.hdr", "sky.exr"] {
        let message = folder.messages(2, &format!("run own.toml --steps 1 --set look.sky.file={name}"));
        assert_mentions(&message, &["look.sky.file", name, "8192 by 4096"]);
    }
}

#[test]
fn a_pictures_sun_casts_shadows_on_the_land_and_with_no_terrain_there_is_only_sky() {
    // The sun is 45° up towards +x.
    let sky =
        under(&Folder::new(), "sky.exr", |x, y| if (x / 2, y / 2) == (32, 8) { [600.0; 3] } else { [0.1, 0.1, 0.2] });
    let [land, lake, none] = ["land", "lake", "none"].map(|terrain| {
        let own =
            changed(&sky, &[&format!("look.sky.terrain={terrain}"), "camera={ yaw = 0, pitch = 40, zoom = 0.7 }"]);
        let seen = picture(&run(&own, 0), 200, 200);
        [Vec3::new(-5.0, 0.0, 48.0), Vec3::new(105.0, 0.0, 48.0)].map(|place| colour_at(&own, &seen, place))
    });
    assert!(land[1][1] > 2 * land[0][1] && land[1][1] > land[1][2], "{land:?}");
    assert!(none.iter().all(|pixel| pixel[2].abs_diff(124) <= 1) && lake[1][2] < 80, "{none:?} {lake:?}");
}

#[test]
fn obstacles_shade_each_other_and_the_flock_unless_they_are_hidden() {
    let folder = Folder::new();
    folder.write("cube.obj", obj(&cube(murmuration::glam::Mat4::IDENTITY)));
    for (shape, look, casts) in [
        ("shape = 'ball', radius = 12", "solid", true),
        ("shape = 'mesh', file = 'cube.obj', scale = 12", "solid", true),
        ("shape = 'box', size = [24, 1, 24]", "holdout", true),
        ("shape = 'ball', radius = 12", "hidden", false),
    ] {
        let text = studio(&["look.sun=[0, 1, 0]", "camera.pitch=30", "look.obstacle_colour=#808080"]).to_toml();
        let obstacles = format!(
            "obstacles = [{{ shape = 'box', centre = [50, 0, 50], size = [100, 2, 100] }},
            {{ {shape}, centre = [25, 85, 50], look = '{look}' }}]\n"
        );
        folder.write("own.toml", obstacles + &text);
        let own = Scenario::from_file(folder.path("own.toml")).unwrap();
        let seen = picture(&posed(&own, [25.0, 75.0].map(|x| Vec3::new(x, 35.0, 50.0))), 400, 400);
        for (y, z) in [(1.0, 58.0), (35.0, 50.0)] {
            let [under, beside] = [25.0, 75.0].map(|x| f32::from(colour_at(&own, &seen, Vec3::new(x, y, z))[1]));
            assert_eq!(under < 0.93 * beside, casts, "{shape} {look} at {y}: {under} {beside}");
        }
    }
}

#[test]
fn a_wire_that_is_thinner_than_a_pixel_is_faint_and_unbroken() {
    let wire = studio(&[
        "obstacles=[{ shape = 'capsule', from = [0, 40, 50], to = [100, 60, 50], radius = 0.1 }]",
        "species.boid.count=0",
    ]);
    let seen = crate::light::cut_out(&run(&wire, 0), 200);
    for x in 60..140 {
        let cover: u32 = (0..200).map(|y| u32::from(at(&seen, x, y)[3])).sum();
        assert!((35..100).contains(&cover), "{cover} at {x}");
    }
}

#[test]
fn a_flat_world_under_water_has_a_lit_floor_with_its_boids_shadows() {
    let pond = scenario(
        "world.size = [100, 100]\nlook = { outline = false, sea = {} }\nspecies.fish = { count = 1, look = { shape = 'fish', length = 20 } }",
    );
    let [empty, with_a_fish] =
        [1e3, 50.0].map(|x| picture(&run_from(&pond, &flat_state(&[[x, 50.0, 1.0, 0.0]]), 0), 400, 400));
    let darker = |x, y| i32::from(at(&empty, x, y)[1]) - i32::from(at(&with_a_fish, x, y)[1]);
    assert!((208..224).any(|y| darker(212, y) > 8) && (170..186).all(|y| darker(212, y) == 0));
    assert!(
        empty.pixels.iter().map(|pixel| pixel[1]).max().unwrap()
            > 40 + empty.pixels.iter().map(|pixel| pixel[1]).min().unwrap()
    );
}
