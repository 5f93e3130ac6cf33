//! The texture of our own birds. Its upper half is the body, from the beak to the tail. Below that are one flight feather
//! and a wing's coverts.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::geometry::{Paint, srgb_of};

const SIDE: u32 = 256;
/// The share of the texture's width that the beak has.
const BEAK: f32 = 0.12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Markings {
    /// A starling in winter: glossy, with a pale tip to each feather.
    Spotted,
    /// A peregrine: slate above, and barred cream below.
    Barred,
}

fn at(u: f32, v: f32) -> Paint {
    Paint { texture: Some(0), uv: Vec2::new(u, v), ..Paint::plain(Vec3::ONE) }
}

/// `back` is the distance behind the beak, and `up` goes from -1 on the belly to 1 on the spine.
pub(super) fn on_body(back: f32, up: f32) -> Paint {
    at((BEAK + back).max(0.03), 0.02 + 0.46 * up.clamp(-1.0, 1.0).acos() / PI)
}

pub(super) fn on_leg() -> Paint {
    at(0.98, 0.25)
}

pub(super) fn on_feather(along: f32, aside: f32) -> Paint {
    at(0.02 + 0.96 * along, 0.6 + 0.08 * aside)
}

pub(super) fn on_coverts(out: f32, back: f32) -> Paint {
    at(0.02 + 0.96 * out, 0.72 + 0.26 * back)
}

pub(super) fn texture(markings: Markings) -> RgbaImage {
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let Vec2 { x: u, y: v } = (Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32;
        let colour = match v {
            ..0.5 => body(markings, u - BEAK, (v - 0.02) / 0.46),
            ..0.7 => feather(markings, u, (v - 0.6) / 0.08),
            _ => coverts(markings, u, (v - 0.72) / 0.26),
        };
        Rgba((255.0 * srgb_of(colour.min(Vec3::ONE))).extend(255.0).round().as_u8vec4().into())
    })
}

fn step(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Rows of small feathers that run along x, laid like tiles. Gives the offset from the middle of the one at `place`, and
/// a number from 0 to 1 of its own.
fn tile(place: Vec2) -> (Vec2, f32) {
    let shifted = place + Vec2::new(0.0, 0.37 * place.x.floor());
    let own = (shifted.floor().dot(Vec2::new(0.754_877_7, 0.569_840_3)).powi(2) * 7.31).fract();
    (shifted.fract_gl() - 0.5, own)
}

/// `down` goes from 0 on the spine to 1 on the belly.
fn body(markings: Markings, back: f32, down: f32) -> Vec3 {
    let (offset, own) = tile(Vec2::new(15.0 * back.max(0.0).powf(0.7), 9.0 * down));
    let eye = step(0.008, 0.012, Vec2::new(back - 0.045, 0.17 * (down - 0.39)).length());
    match markings {
        _ if back > 0.82 => Vec3::new(0.3, 0.17, 0.12),
        Markings::Spotted if back < 0.005 => Vec3::new(0.42, 0.34, 0.2),
        Markings::Barred if back < 0.005 => Vec3::new(0.5, 0.42, 0.2),
        Markings::Spotted => {
            let gloss = Vec3::new(0.075, 0.05, 0.11).lerp(Vec3::new(0.04, 0.085, 0.065), step(0.1, 0.35, back));
            let spot =
                step(0.24, 0.1, (offset - 0.3 * Vec2::new(own - 0.5, 0.5 - own)).length()) * step(0.0, 0.2, back);
            let tip = Vec3::new(0.6, 0.45, 0.28).lerp(Vec3::splat(0.75), down);
            (gloss * (0.7 + 0.6 * own)).lerp(tip, spot * (0.4 + 0.6 * own)) * eye
        }
        Markings::Barred => {
            let slate = Vec3::new(0.11, 0.12, 0.14) * (0.8 + 0.4 * own) * (0.5 + 0.5 * step(0.1, 0.2, back));
            let bar = step(0.22, 0.1, offset.x.abs() + 0.2 * offset.y.abs()) * step(0.18, 0.3, back);
            // The hood comes down under the eye.
            let hood = 0.45 + 0.3 * step(0.04, 0.02, (back - 0.05).abs());
            slate.lerp(Vec3::new(0.8, 0.72, 0.58).lerp(slate, bar), step(hood - 0.04, hood + 0.04, down)) * eye
        }
    }
}

fn feather(markings: Markings, along: f32, aside: f32) -> Vec3 {
    let shaft = 1.0 - 0.45 * step(0.14, 0.04, aside.abs());
    let fringe = step(0.66, 1.0, aside.abs()).max(step(0.94, 0.99, along));
    let vane = match markings {
        Markings::Spotted => Vec3::new(0.17, 0.14, 0.125).lerp(Vec3::new(0.4, 0.3, 0.2), fringe),
        Markings::Barred => {
            let bar =
                step(0.2, 0.32, ((8.0 * along + 0.3 * aside.abs()).fract() - 0.5).abs()).max(step(0.78, 0.88, along));
            Vec3::new(0.48, 0.44, 0.39).lerp(Vec3::new(0.12, 0.115, 0.12), bar) * (1.0 + 0.4 * fringe)
        }
    };
    vane * shaft
}

fn coverts(markings: Markings, out: f32, back: f32) -> Vec3 {
    let (offset, own) = tile(Vec2::new(4.0 * back.max(0.0).powf(0.6), 17.0 * out));
    let fringe = step(0.38, 0.52, offset.max(Vec2::new(0.0, -1.0)).length()) * step(0.0, 0.5, back);
    let [middle, edge] = match markings {
        Markings::Spotted => [Vec3::new(0.06, 0.07, 0.075), Vec3::new(0.33, 0.25, 0.16)],
        Markings::Barred => [Vec3::new(0.16, 0.16, 0.18), Vec3::new(0.4, 0.37, 0.33)],
    };
    (middle * (0.75 + 0.5 * own)).lerp(edge, fringe)
}
