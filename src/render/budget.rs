//! How much a 3D picture may cost. From within a dense flock, every boid's shape would take seconds.

use super::Frame;
use crate::{Gpu, geometry::Creature};

/// A picture of more pixels than this is not multisampled, which would take gigabytes.
const MOST_MULTISAMPLED: u32 = 4096 * 2304;

/// A live picture has a triangle and a shape for each this many units of work that the adapter does in a second.
const WORK_A_TRIANGLE: f32 = 1e4;
/// And at least enough for one boid with the heaviest model.
const FEWEST_TRIANGLES: f32 = Creature::MOST_TRIANGLES as f32;

/// The nearest boids use it up, and those beyond are drawn more simply. See `shaders/lit/reach.wesl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// Of boids' meshes.
    pub(super) triangles: f32,
    /// Of boids with a shape. A large one counts as several.
    pub(super) shapes: f32,
    /// For each pixel of the solids.
    pub samples: u32,
    /// The texels along a side of the map of shadows.
    pub(super) shadow_side: u32,
    /// The most that a pixel takes of solids that are out of focus.
    pub(super) lens_taps: u32,
}

impl Budget {
    pub const FILM: Self = Self { triangles: 8e6, shapes: 4e6, samples: 4, shadow_side: 4096, lens_taps: 128 };
    /// A software driver shades each sample at the cost of a pixel.
    pub const SAMPLES_IN_SOFTWARE: u32 = 1;

    pub fn live_samples(gpu: &Gpu) -> u32 {
        if gpu.is_software() { Self::SAMPLES_IN_SOFTWARE } else { Self::FILM.samples }
    }

    /// A live picture's follows the speed that the adapter has shown, and the frame's `detail`.
    pub(super) fn of(gpu: &Gpu, frame: &Frame) -> Self {
        let most = (frame.detail * gpu.speed() as f32 / WORK_A_TRIANGLE).max(FEWEST_TRIANGLES);
        let (triangles, shapes) = (most.min(Self::FILM.triangles), most.min(Self::FILM.shapes));
        let (shadow_side, lens_taps) = if gpu.is_software() { (1024, 12) } else { (2048, 48) };
        let live = Self { triangles, shapes, samples: Self::live_samples(gpu), shadow_side, lens_taps };
        let budget = if frame.is_film { Self::FILM } else { live };
        let is_huge = frame.size.x.saturating_mul(frame.size.y) > MOST_MULTISAMPLED;
        Self {
            samples: if is_huge { 1 } else { budget.samples },
            shadow_side: (2 * frame.size.max_element()).next_power_of_two().clamp(512, budget.shadow_side),
            ..budget
        }
    }
}

/// The real adapter is taken for one of a given speed, so no picture here depends on how busy the machine is.
#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use glam::Vec3;

    use super::*;
    use crate::{
        Scenario, Simulation, State,
        render::{Canvas, Picture},
        state::Boid,
    };

    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

    /// It gets the least budget.
    const SLOW: f64 = 1e8;
    /// It gets a film's.
    const FAST: f64 = 1e12;
    const STUDIO: &str = "world = { size = [100, 100, 100], edges = 'open' }\nlook = { outline = false, haze = 0 }";

    fn live_picture(simulation: &Simulation, speed: f64, side: u32) -> Picture {
        let frame = Frame { transparent: true, ..Frame::new(simulation.scenario(), side, side) };
        Canvas::new(&GPU.with_speed(speed)).draw(simulation, &frame).unwrap().wait().unwrap()
    }

    /// The sum of alpha, or of a colour under it, in pixels' worth.
    fn total(picture: &Picture, channel: usize) -> f32 {
        let share = |value: u8| f32::from(value) / 255.0;
        let own = |pixel: &[u8; 4]| share(pixel[3]) * if channel == 3 { 1.0 } else { share(pixel[channel]) };
        picture.pixels.iter().map(own).sum()
    }

    #[test]
    fn beyond_the_budget_a_crowd_is_a_blur_that_covers_as_much() {
        let text = format!(
            "{STUDIO}\ncamera = {{ yaw = 0, pitch = 0, zoom = 5 }}
            species.boid = {{ count = 60_000, look = {{ length = 1.2, colour = '#00ff00' }} }}"
        );
        let crowd = Simulation::new(&GPU, &Scenario::from_toml(&text, "test").unwrap()).unwrap();
        let [blurred, whole] = [SLOW, FAST].map(|speed| live_picture(&crowd, speed, 1000));
        for channel in [1, 3] {
            let ratio = total(&blurred, channel) / total(&whole, channel);
            assert!((0.8..1.25).contains(&ratio), "channel {channel}: {ratio}");
        }
        assert!(total(&whole, 3) > 0.3e6);
        let edges =
            |picture: &Picture| picture.pixels.windows(2).filter(|pair| pair[0][3].abs_diff(pair[1][3]) > 60).count();
        assert!(edges(&blurred) < edges(&whole) / 2, "{} {}", edges(&blurred), edges(&whole));
    }

    /// An OBJ file of a flat plate with as many triangles as a boid may have.
    fn heaviest_plate() -> String {
        let strips = Creature::MOST_TRIANGLES / 2;
        let corners = (0..=strips).map(|along| format!("v 0 0 {along}\nv 0 {strips} {along}\n"));
        let faces = (0..strips).map(|strip| [1, 2, 4, 3].map(|corner| 2 * strip + corner));
        corners
            .chain(faces.map(|[first, second, third, fourth]| format!("f {first} {second} {third} {fourth}\n")))
            .collect()
    }

    #[test]
    fn the_least_budget_holds_one_boid_with_the_heaviest_model_and_no_more() {
        let folder = tempfile::tempdir().unwrap();
        let text = format!(
            "{STUDIO}\ncamera = {{ position = [50, 50, 300], target = [50, 50, 50] }}
            species.boid = {{ count = 4, look = {{ length = 40, model = 'plate.obj' }} }}"
        );
        std::fs::write(folder.path().join("plate.obj"), heaviest_plate()).unwrap();
        std::fs::write(folder.path().join("plates.toml"), text).unwrap();
        let scenario = Scenario::from_file(folder.path().join("plates.toml")).unwrap();
        for first in 0..4 {
            let drawn = |speed, second: Option<u64>| {
                let place = |id| match id {
                    _ if id == first => Vec3::new(25.0, 50.0, 100.0),
                    _ if Some(id) == second => Vec3::new(75.0, 50.0, 0.0),
                    _ => Vec3::new(50.0, 50.0, 400.0),
                };
                let state = State::from_boids((0..4).map(|id| Boid::new(id, 0, place(id), Vec3::X)).collect());
                live_picture(&Simulation::from_state(&GPU, &scenario, &state).unwrap(), speed, 200)
            };
            let alone = drawn(SLOW, None);
            assert!(alone == drawn(FAST, None) && total(&alone, 3) > 1000.0, "boid {first}");
            let second = Some((first + 1) % 4);
            assert!(drawn(SLOW, second) != drawn(FAST, second), "boid {first}");
        }
    }
}
