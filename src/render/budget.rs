//! How much a 3D picture may cost. From within a dense flock, every boid's shape would take seconds.

use super::Frame;
use crate::Gpu;

/// A picture of more pixels than this is not multisampled, which would take gigabytes.
const MOST_MULTISAMPLED: u32 = 4096 * 2304;

/// A live picture has a triangle and a shape for each this many units of work that the adapter does in a second.
const WORK_A_TRIANGLE: f32 = 1e4;
/// And at least this many.
const FEWEST_TRIANGLES: f32 = 2e4;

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
