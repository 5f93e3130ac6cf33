//! A check of the renderer, on a picture whose colours, areas and places are known.

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};

use crate::{
    Gpu, Scenario, Simulation,
    render::{Canvas, Frame, Picture},
};

/// A unit is a pixel. Each thing has a channel of its own.
const SCENE: &str = "world.size = [400, 300]
look = { background = '#000000', outline = false, obstacle_colour = '#0000c0' }
obstacles = [{ shape = 'ball', centre = [300, 80], radius = 30 }]

[species.shape]
count = 1
look = { shape = 'triangle', length = 60, width = 60, colour = '#ff0000' }
start.line = { position = [100, 80], position_step = [0, 0], velocity = [1, 0], velocity_step = [0, 0] }

[species.speck]
count = 4000
look = { shape = 'triangle', length = 0.5, width = 0.5, colour = '#00ff00' }
start = { centre = [200, 220], size = [300, 120] }";

pub(super) fn draw(gpu: &Gpu) -> Result<String> {
    let simulation = Simulation::new(gpu, &Scenario::from_toml(SCENE, "the check's picture")?)?;
    let picture = Canvas::new(gpu).draw(&simulation, &Frame::new(simulation.scenario(), 400, 300))?.wait()?;
    // A triangle's centroid is a third of the way from its base. An obstacle's face is mottled.
    let things = [
        ("triangle", 1800.0, 0.02, Vec2::new(90.0, 80.0)),
        ("cloud of specks", 500.0, 0.1, Vec2::new(200.0, 220.0)),
        ("obstacle", 0.75 * std::f32::consts::PI * 900.0, 0.2, Vec2::new(300.0, 80.0)),
    ];
    for (channel, (name, area, tolerance, centre)) in things.into_iter().enumerate() {
        let (found, found_at) = ink(&picture, channel);
        ensure!(
            (found / area - 1.0).abs() < tolerance && found_at.distance(centre) < 4.0,
            "the {name} covers {found:.0} pixels round {found_at:.0}, not {area:.0} round {centre}"
        );
    }
    Ok("a shape, specks and an obstacle have their areas and places".to_owned())
}

/// How many pixels' worth of one channel there is, and its centre.
fn ink(picture: &Picture, channel: usize) -> (f32, Vec2) {
    let place = |index: u32| Vec2::new((index % picture.width) as f32, (index / picture.width) as f32) + 0.5;
    let weighted =
        picture.pixels.iter().zip(0..).map(|(pixel, index)| place(index).extend(1.0) * f32::from(pixel[channel]));
    let sum: Vec3 = weighted.sum();
    (sum.z / 255.0, sum.truncate() / sum.z)
}
