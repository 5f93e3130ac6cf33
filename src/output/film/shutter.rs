//! Motion blur, as the mean of pictures that are taken while a shutter is open.

use glam::{Vec3, Vec4};

use crate::{
    geometry::{linear_of, srgb_of},
    render::Picture,
};

/// It closes at the frame's own moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shutter {
    /// How long it is open.
    pub steps: f32,
    pub pictures: u32,
}

impl Shutter {
    pub const INSTANT: Self = Self { steps: 0.0, pictures: 1 };

    /// How many steps before the frame's moment each picture is taken, in order.
    pub fn lags(self) -> impl Iterator<Item = f32> {
        (0..self.pictures).rev().map(move |before| self.steps * before as f32 / self.pictures as f32)
    }
}

/// The light of the pictures so far. It is linear and premultiplied.
#[derive(Default)]
pub(super) struct Exposure {
    light: Vec<Vec4>,
    pictures: u32,
}

impl Exposure {
    /// Gives the frame once it has all of the shutter's pictures, and starts anew.
    pub fn add(&mut self, mut picture: Picture, shutter: Shutter) -> Option<Picture> {
        if shutter.pictures == 1 {
            return Some(picture);
        }
        let decoded: [f32; 256] = std::array::from_fn(|value| linear_of(Vec3::splat(value as f32 / 255.0)).x);
        self.light.resize(picture.pixels.len(), Vec4::ZERO);
        for (sum, &[red, green, blue, alpha]) in self.light.iter_mut().zip(&picture.pixels) {
            let colour = Vec3::from([red, green, blue].map(|value| decoded[usize::from(value)]));
            *sum += colour.extend(1.0) * f32::from(alpha);
        }
        self.pictures += 1;
        if self.pictures < shutter.pictures {
            return None;
        }
        for (pixel, sum) in picture.pixels.iter_mut().zip(std::mem::take(self).light) {
            let colour = 255.0 * srgb_of(sum.truncate() / sum.w.max(1.0));
            *pixel = colour.extend(sum.w / shutter.pictures as f32).round().as_u8vec4().into();
        }
        Some(picture)
    }
}
