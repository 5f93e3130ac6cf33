//! A picture of all directions, and the light that it gives.
//!
//! It is equirectangular, and lies as in Blender and three.js: its middle is along +x, and +z is to the right of that.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The size at which the light is worked out.
const COARSE: UVec2 = UVec2::new(256, 128);
/// The sun is what is this many times as bright as the mean, within about 12° of the brightest place.
const SUN_CONTRAST: f32 = 6.0;
const SUN_COSINE: f32 = 0.978;
/// The brightest that a texel can be.
const BRIGHTEST: f32 = 65_408.0;

/// Texels with three 9-bit channels that share an exponent, row by row from the top.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Level {
    pub size: UVec2,
    pub texels: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Panorama {
    /// Each is half the size of the one before.
    pub levels: Vec<Level>,
    /// A small one without the sun, for haze and for what a glossy surface mirrors.
    pub blurred: Level,
    /// It holds light, and not the colours of a finished photograph.
    pub is_hdr: bool,
    /// Straight up if it has none.
    pub to_sun: Vec3,
    /// How bright a white surface that faces the sun looks in that light alone.
    pub sun: Vec3,
    /// Likewise in the rest of the light, facing +x, -x, +y, -y, +z and -z.
    pub ambient: [Vec3; 6],
}

impl Panorama {
    /// `pixels` are linear.
    pub(super) fn new(mut pixels: Vec<Vec3>, mut size: UVec2, is_hdr: bool) -> Self {
        // That also takes a NaN to 0.
        pixels
            .iter_mut()
            .for_each(|pixel| *pixel = pixel.map(|part| if part > 0.0 { part.min(BRIGHTEST) } else { 0.0 }));
        let mut coarse = resized(&pixels, size, COARSE);
        let (to_sun, sun) = take_sun(&mut coarse);
        let facing = |normal: Vec3| -> Vec3 {
            rays().zip(&coarse).map(|((ray, share), light)| 4.0 * share * ray.dot(normal).max(0.0) * *light).sum()
        };
        let ambient = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].map(facing);
        let blurred = Level::new(&resized(&coarse, COARSE, COARSE / 8), COARSE / 8);
        let mut levels = vec![Level::new(&pixels, size)];
        while size != UVec2::ONE {
            let half = (size / 2).max(UVec2::ONE);
            (pixels, size) = (resized(&pixels, size, half), half);
            levels.push(Level::new(&pixels, size));
        }
        Self { levels, blurred, is_hdr, to_sun, sun, ambient }
    }
}

impl Level {
    /// As the extension EXT_texture_shared_exponent has it.
    fn new(pixels: &[Vec3], size: UVec2) -> Self {
        let texel = |pixel: &Vec3| {
            // Rounding up may take the largest channel to the next power of two.
            let exponent = ((pixel.max_element() * (1.0 + 1.0 / 1023.0)).to_bits() >> 23).clamp(111, 142) - 111;
            let parts = (*pixel * f32::from_bits((151 - exponent) << 23) + 0.5).as_uvec3().min(glam::UVec3::splat(511));
            parts.x | parts.y << 9 | parts.z << 18 | exponent << 27
        };
        Self { size, texels: pixels.iter().map(texel).collect() }
    }
}

/// Each new pixel is the mean of those that it covers.
fn resized(pixels: &[Vec3], size: UVec2, new: UVec2) -> Vec<Vec3> {
    let mean = |index: u32| {
        let place = UVec2::new(index % new.x, index / new.x);
        let low = place * size / new;
        let end = ((place + 1) * size / new).max(low + 1);
        let rows = (low.y..end.y).flat_map(|y| &pixels[(y * size.x + low.x) as usize..(y * size.x + end.x) as usize]);
        rows.sum::<Vec3>() / (end - low).element_product() as f32
    };
    (0..new.element_product()).map(mean).collect()
}

/// For each coarse pixel, its direction and its share of the sphere.
fn rays() -> impl Iterator<Item = (Vec3, f32)> {
    (0..COARSE.element_product()).map(|index| {
        let place = (UVec2::new(index % COARSE.x, index / COARSE.x).as_vec2() + 0.5) / COARSE.as_vec2();
        let (round, down) = (Vec2::from_angle(TAU * (place.x - 0.5)), Vec2::from_angle(PI * place.y));
        (Vec3::new(round.x * down.y, down.x, round.y * down.y), PI / 2.0 * down.y / COARSE.element_product() as f32)
    })
}

/// Takes the sun out of the picture, so that it can cast shadows. Gives its direction and its light.
fn take_sun(coarse: &mut [Vec3]) -> (Vec3, Vec3) {
    let brightnesses = || rays().zip(coarse.iter().map(|light| light.element_sum()));
    let most = SUN_CONTRAST * brightnesses().map(|((_, share), brightness)| share * brightness).sum::<f32>();
    let brightest = brightnesses().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(Vec3::Y, |((ray, _), _)| ray);
    let (mut to_sun, mut sun) = (Vec3::ZERO, Vec3::ZERO);
    for ((ray, share), light) in rays().zip(coarse).filter(|((ray, _), _)| ray.dot(brightest) > SUN_COSINE) {
        let excess = *light * (1.0 - most / light.element_sum()).max(0.0);
        *light -= excess;
        (to_sun, sun) = (to_sun + share * excess.element_sum() * ray, sun + 4.0 * share * excess);
    }
    (to_sun.normalize_or(Vec3::Y), sun)
}

#[test]
fn an_even_sky_lights_every_side_alike_and_a_bright_spot_is_its_sun() {
    let mut pixels = vec![Vec3::splat(0.5); 512 * 256];
    let even = Panorama::new(pixels.clone(), UVec2::new(512, 256), true);
    assert!(even.ambient.iter().all(|light| light.abs_diff_eq(Vec3::splat(0.5), 0.002)), "{:?}", even.ambient);
    assert_eq!((even.sun, even.levels[9].texels[0]), (Vec3::ZERO, 256 | 256 << 9 | 256 << 18 | 15 << 27));

    // Three quarters of the way across and 45° up. It covers 1.06e-4 steradians.
    pixels[64 * 512 + 384] = Vec3::splat(60_000.0);
    let sunny = Panorama::new(pixels, UVec2::new(512, 256), true);
    assert!(sunny.to_sun.abs_diff_eq(Vec3::new(0.0, 1.0, 1.0).normalize(), 0.02), "{}", sunny.to_sun);
    assert!((sunny.sun.x / (60_000.0 * 1.07e-4 / PI) - 1.0).abs() < 0.02, "{}", sunny.sun);
}
