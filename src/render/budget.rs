//! How much a 3D picture may cost. From within a dense flock, every boid's shape would take seconds.

use glam::UVec2;

use crate::Gpu;

/// A picture of more pixels than this is not multisampled, which would take gigabytes.
const MOST_MULTISAMPLED: u32 = 4096 * 2304;

/// The nearest boids use it up, and those beyond are drawn more simply. See `shaders/lit/reach.wesl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// Of boids' meshes.
    pub(super) triangles: f32,
    /// Of boids with a shape. A large one counts as several.
    pub(super) shapes: f32,
    /// For each pixel of the solids.
    pub samples: u32,
}

impl Budget {
    pub const FILM: Self = Self { triangles: 8e6, shapes: 4e6, samples: 4 };
    const LIVE: Self = Self { triangles: 1.5e6, shapes: 1e6, samples: 4 };
    pub const LIVE_IN_SOFTWARE: Self = Self { triangles: 2e4, shapes: 2e4, samples: 1 };

    pub fn live(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::LIVE_IN_SOFTWARE } else { Self::LIVE }
    }

    pub(super) fn of(gpu: &Gpu, size: UVec2, is_film: bool) -> Self {
        let budget = if is_film { Self::FILM } else { Self::live(gpu) };
        if size.x.saturating_mul(size.y) <= MOST_MULTISAMPLED { budget } else { Self { samples: 1, ..budget } }
    }
}
