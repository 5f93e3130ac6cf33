//! The light that falls on a 3D flock.

use glam::Vec3;

use super::palette::{self, rgb};
use crate::{
    geometry::linear_of,
    scenario::{Scenario, Vector},
};

/// A sun, and the light from all round. Colours are linear, and each is how bright a white surface that faces it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction to the sun, of any length.
    pub to_sun: Vec3,
    /// Its light.
    pub sun: Vec3,
    /// The light from the sky.
    pub above: Vec3,
    /// The light from the ground.
    pub below: Vec3,
}

impl Lighting {
    /// With the same `ambient` light from above and below.
    pub fn new(to_sun: Vec3, sun: Vec3, ambient: Vec3) -> Self {
        Self { to_sun, sun, above: ambient, below: ambient }
    }

    pub(super) fn of(scenario: &Scenario) -> Self {
        let (usual, given) = (Self::usual_in(scenario), scenario.look.sun.as_ref().map(Vector::to_vec3));
        let Some(to_sun) = given.filter(|own| own.try_normalize().is_some()) else { return usual };
        // A photograph may have no sun to speak of.
        let least = palette::panorama(scenario).map_or(Vec3::ZERO, |_| 1.5 * usual.above);
        Self { to_sun, sun: usual.sun.max(least), ..usual }
    }

    fn usual_in(scenario: &Scenario) -> Self {
        let linear = |colour| linear_of(rgb(colour));
        if let Some((sky, panorama)) = palette::sky(scenario).zip(palette::panorama(scenario)) {
            let [sun, above, below] =
                [panorama.sun, panorama.ambient[2], panorama.ambient[3]].map(|light| light * sky.brightness as f32);
            return Self { to_sun: panorama.to_sun.rotate_y(sky.turn.to_radians() as f32), sun, above, below };
        }
        match (palette::sea(scenario), palette::sky(scenario)) {
            (Some(sea), _) => Self {
                to_sun: Vec3::new(-0.25, 0.9, -0.36),
                sun: Vec3::splat(2.2),
                above: 0.8 * linear(sea.shallow) + 0.25,
                below: 0.15 * linear(sea.shallow) + linear(sea.deep),
            },
            (None, Some(sky)) => Self {
                to_sun: Vec3::new(-0.45, 0.12, -0.885),
                sun: 2.4 * linear(sky.glow) * linear(sky.horizon).powf(0.5),
                above: 1.3 * linear(sky.zenith) + 0.4 * linear(sky.horizon),
                below: linear(sky.ground) + 0.3 * linear(sky.zenith) + 0.12 * linear(sky.horizon),
            },
            (None, None) => Self {
                to_sun: Vec3::new(-0.3, 0.85, 0.45),
                sun: Vec3::splat(0.5),
                above: Vec3::splat(0.85),
                below: Vec3::splat(0.45),
            },
        }
    }
}
