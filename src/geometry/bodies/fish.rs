//! A sardine.

use glam::{Vec2, Vec3};

use super::part::{Part, profile};
use crate::geometry::Paint;

/// `phase` is in radians.
pub(super) fn fish(phase: f32) -> Vec<Part> {
    // A wave runs down the body, and grows towards the tail.
    let at = |place: f32, y: f32, z: f32| {
        let sway = (0.012 + 0.1 * place * place) * (phase - 4.0 * place).sin();
        Vec3::new(0.5 - place, y, z + sway)
    };
    let half_height = |place: f32| 0.3 * (place / 0.9).powf(0.6) * (1.0 - place / 0.9) + 0.012 * place + 0.002;
    let stations = [0.0, 0.025, 0.08, 0.17, 0.29, 0.43, 0.57, 0.7, 0.8, 0.86];
    let body = Part::tube(&stations, 10, |place, round| {
        // Dark above and silver below, with flat flanks.
        let back = profile(&[(-1.0, 0.0), (0.3, 0.0), (0.8, 0.9), (1.0, 1.0)], round.x);
        let flank = round.y.signum() * round.y.abs().powf(0.6);
        let colour = Vec3::splat(0.95).lerp(Vec3::new(0.08, 0.17, 0.24), back);
        (at(place, half_height(place) * round.x, 0.44 * half_height(place) * flank), Paint::plain(colour))
    });
    // From a root between two places on the body to a tip.
    let fin = |[front, rear]: [f32; 2], root: Vec2, tip: Vec3| {
        let blade = Part::tube(&[0.0, 0.55, 1.0], 4, |out, round| {
            let place = front.midpoint(rear) + (front - rear) / 2.0 * round.x;
            let point = Vec3::new(place, root.x, root.y + 0.006 * round.y).lerp(tip, out);
            (at(point.x, point.y, point.z), Paint::plain(Vec3::new(0.25, 0.33, 0.38)))
        });
        blade.faceted()
    };
    let mut parts = vec![
        body,
        fin([0.36, 0.53], Vec2::new(0.075, 0.0), Vec3::new(0.47, 0.165, 0.0)),
        fin([0.63, 0.76], Vec2::new(-0.04, 0.0), Vec3::new(0.71, -0.1, 0.0)),
    ];
    for side in [1.0, -1.0] {
        parts.push(fin([0.8, 0.91], Vec2::ZERO, Vec3::new(1.0, 0.135 * side, 0.0)));
        parts.push(fin([0.19, 0.26], Vec2::new(-0.035, 0.034 * side), Vec3::new(0.34, -0.085, 0.12 * side)));
        parts.push(Part::tube(&[0.0, 1.0], 6, |out, round| {
            let rim = 0.015 * (1.0 - out) * round;
            (
                at(0.075 + rim.x, 0.014 + rim.y, side * (0.029 + 0.16 * rim.x + 0.005 * out)),
                Paint::plain(Vec3::splat(0.01)),
            )
        }));
    }
    parts
}
