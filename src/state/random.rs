//! Random numbers on the CPU. Each is a hash of the seed, a purpose and an index, so none depends on another.

use std::num::Wrapping;

use glam::Vec3;

use super::life::hash_of_id;
use crate::{scenario::Varying, wgsl::from_shader};

const FOR_VARIATION: u32 = from_shader!("base/random", FOR_VARIATION);

/// Keeps apart the streams of one seed. Stored runs depend on these numbers.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Position = 1,
    Heading = 2,
    Worm = 3,
    /// The key from which shaders draw during one step.
    Step = 4,
    /// The key from which shaders draw what a boid keeps for life.
    Temperament = 5,
    Attribute = 6,
    Field = 7,
    Perch = 8,
}

/// A SplitMix64 stream (Steele, Lea and Flood, 2014).
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64, purpose: Purpose, index: u64) -> Self {
        let stream = Self(Self(seed).bits() ^ purpose as u64).bits();
        Self(Self(stream ^ index).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform in [0, 1).
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Normal, with mean 0 and standard deviation 1, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.fraction()).ln()).sqrt() * (std::f64::consts::TAU * self.fraction()).cos()
    }

    /// Uniform in the unit square or cube.
    pub fn in_cube(&mut self, dimensions: usize) -> Vec3 {
        let mut fraction = || (self.bits() >> 40) as f32 / (1 << 24) as f32;
        Vec3::from_array([0, 1, 2].map(|axis| if axis < dimensions { fraction() } else { 0.0 }))
    }

    /// A uniform point in the unit disc or ball, away from its centre. Rejection sampling avoids the sine, whose last
    /// bit differs between platforms.
    pub fn in_ball(&mut self, dimensions: usize) -> Vec3 {
        let corner = Vec3::new(1.0, 1.0, (dimensions - 2) as f32);
        loop {
            let point = 2.0 * self.in_cube(dimensions) - corner;
            if (1e-6..1.0).contains(&point.length_squared()) {
                return point;
            }
        }
    }
}

/// A boid's own lasting factor, as `shaders/base/variation.wesl` draws it.
pub(crate) fn own_factor(seed: u64, id: u64, varying: Option<Varying>) -> f64 {
    varying.map_or(1.0, |Varying { spread, draw }| {
        let key = Random::new(seed, Purpose::Temperament, 0).bits();
        1.0 + spread * (2.0 * shader_random(key, FOR_VARIATION, hash_of_id(id), draw)[0] - 1.0)
    })
}

/// What `random` in `shaders/base/random.wesl` returns.
pub(crate) fn shader_random(key: u64, purpose: u32, id: u32, other: u32) -> [f64; 4] {
    let stir = |[x, y, z, w]: [Wrapping<u32>; 4]| {
        let x = x + y * w;
        let y = y + z * x;
        let z = z + x * y;
        [x, y, z, w + y * z]
    };
    let words = [id, other, (key as u32).wrapping_add(purpose), (key >> 32) as u32];
    let once = stir(words.map(|word| Wrapping(word) * Wrapping(1_664_525) + Wrapping(1_013_904_223)));
    stir(once.map(|word| word ^ (word >> 16))).map(|word| f64::from(word.0 >> 8) / f64::from(1 << 24))
}
