//! Our own bird, fish and darts. Their outlines follow those of `shaders/draw/outline.wesl`, which takes over from them
//! at a distance. The nose is at x = 0.5 and the tail at -0.5.

use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock},
};

use glam::{Vec2, Vec3};

use super::{Creature, Model, Paint, Vertex};

const FRAMES: u32 = 16;

pub(crate) static BIRD: LazyLock<Arc<Creature>> = LazyLock::new(|| creature(bird, 5.5, 1.6));
pub(crate) static FISH: LazyLock<Arc<Creature>> = LazyLock::new(|| creature(fish, 2.6, 0.5));
pub(crate) static DART: LazyLock<Arc<Creature>> = LazyLock::new(|| creature(|_| dart(-0.5), 0.0, 1.0));
pub(crate) static NOTCHED_DART: LazyLock<Arc<Creature>> = LazyLock::new(|| creature(|_| dart(-0.22), 0.0, 1.0));

/// The phase of a beat in radians, or `None` at rest.
type Beat = Option<f32>;

/// Rings of points, joined into a tube. Each point has a colour, which multiplies the species' own.
struct Loft {
    rings: Vec<Vec<(Vec3, Vec3)>>,
    is_smooth: bool,
}

impl Loft {
    /// `point` takes one of `stations`, and the cosine and sine of the angle round the ring.
    fn new(stations: &[f32], round: u32, point: impl Fn(f32, Vec2) -> (Vec3, Vec3)) -> Self {
        let ring =
            |&station| (0..round).map(|at| point(station, Vec2::from_angle(TAU * at as f32 / round as f32))).collect();
        Self { rings: stations.iter().map(ring).collect(), is_smooth: true }
    }

    /// For a blade, across whose sharp edges normals would cancel.
    fn faceted(self) -> Self {
        Self { is_smooth: false, ..self }
    }

    fn triangles(&self) -> Vec<[u32; 3]> {
        let round = self.rings[0].len() as u32;
        let quad = |here: u32| {
            let beside = here - here % round + (here + 1) % round;
            [[here, beside, here + round], [beside, beside + round, here + round]]
        };
        (0..round * (self.rings.len() as u32 - 1)).flat_map(quad).collect()
    }

    fn vertices(&self) -> Vec<Vertex> {
        let points = self.rings.iter().flatten();
        let mut vertices: Vec<_> = points.map(|&(position, _)| Vertex { position, normal: Vec3::ZERO }).collect();
        for triangle in self.triangles().into_iter().filter(|_| self.is_smooth) {
            let [first, second, third] = triangle.map(|index| vertices[index as usize].position);
            triangle.iter().for_each(|&index| vertices[index as usize].normal += (second - first).cross(third - first));
        }
        vertices.iter().map(|vertex| Vertex { normal: vertex.normal.normalize_or_zero(), ..*vertex }).collect()
    }
}

fn creature(lofts: fn(Beat) -> Vec<Loft>, beats_per_second: f32, width: f32) -> Arc<Creature> {
    let mut model = Model::default();
    for loft in lofts(None) {
        let first = model.vertices.len() as u32;
        model.triangles.extend(loft.triangles().into_iter().map(|triangle| triangle.map(|index| first + index)));
        model.paints.extend(loft.rings.iter().flatten().map(|&(_, colour)| Paint::plain(colour)));
        model.vertices.extend(loft.vertices());
    }
    let beats = [None].into_iter().chain((0..FRAMES).map(|frame| Some(TAU * frame as f32 / FRAMES as f32)));
    let frames = beats.map(|beat| lofts(beat).iter().flat_map(Loft::vertices).collect()).collect();
    Arc::new(Creature::new(Arc::new(model), frames, beats_per_second, width))
}

/// Straight lines through these points, in order of their first numbers.
fn profile(points: &[(f32, f32)], at: f32) -> f32 {
    let next = points.partition_point(|&(place, _)| place < at).clamp(1, points.len() - 1);
    let [(from, low), (to, high)] = [points[next - 1], points[next]];
    low + (high - low) * (at - from) / (to - from)
}

fn bird(beat: Beat) -> Vec<Loft> {
    // From the tip of the beak, over the head and the breast, to the rump.
    const GIRTH: [(f32, f32); 10] = [
        (0.0, 0.002),
        (0.08, 0.02),
        (0.115, 0.052),
        (0.18, 0.068),
        (0.26, 0.078),
        (0.36, 0.106),
        (0.48, 0.11),
        (0.62, 0.082),
        (0.76, 0.04),
        (0.85, 0.004),
    ];
    // The body rises as the wings beat down.
    let bob = beat.map_or(0.0, |phase| -0.02 * phase.sin());
    let body = Loft::new(&GIRTH.map(|(place, _)| place), 8, |place, round| {
        let spine = profile(&[(0.0, 0.012), (0.18, 0.022), (0.45, -0.022), (0.85, 0.0)], place) + bob;
        let out = profile(&GIRTH, place) * round;
        let colour = if place < 0.1 { Vec3::new(1.0, 0.8, 0.35) } else { Vec3::splat(0.3 - 0.06 * round.x) };
        (Vec3::new(0.5 - place, spine + out.x, 0.92 * out.y), colour)
    });
    let tail = Loft::new(&[0.68, 0.85, 1.0], 4, |place, round| {
        let (half, notch) = (0.035 + 0.3 * (place - 0.68), 0.1 * (place - 0.68) * round.x.abs());
        (Vec3::new(0.5 - place + notch, bob + 0.08 * (1.0 - place) * round.x, half * round.y), Vec3::splat(0.24))
    });
    vec![body, tail.faceted(), wing(beat, 1.0, bob), wing(beat, -1.0, bob)]
}

fn wing(beat: Beat, side: f32, bob: f32) -> Loft {
    // The hand lags the arm, and on the way up it folds back.
    let slope =
        |span: f32| beat.map_or(0.22 - 0.3 * span, |phase| 0.1 + (0.68 + 0.4 * span) * (phase + 0.4 - span).sin());
    let fold = beat.map_or(0.0, |phase| (phase - 0.3).cos().max(0.0).powi(2));
    Loft::new(&[0.0, 0.14, 0.3, 0.45, 0.6, 0.75, 0.89, 1.0], 6, |span, round| {
        let along: Vec2 = (0..8).map(|piece| Vec2::from_angle(slope(span * (piece as f32 + 0.5) / 8.0))).sum();
        let hand = fold * (span - 0.35).max(0.0);
        let spar = along * (0.8 * span - 0.3 * hand) / 8.0;
        let [leading, trailing] = [0.2 + span * (0.42 - 0.78 * span), -0.16 + span * (0.22 - 0.22 * span)];
        // The ends of the flight feathers ruffle the trailing edge.
        let ruffle = if round.x < -0.9 { 0.012 * (span * 6.7 * PI).cos() * (1.0 - span.powi(4)) } else { 0.0 };
        let chord = (leading - trailing).max(0.004) / 2.0;
        let camber = chord * ((0.07 + 0.04 * round.x) * round.y + 0.16 * (1.0 - round.x * round.x));
        let across = spar + Vec2::from_angle(slope(span)).perp() * camber;
        let x = leading.midpoint(trailing) + chord * round.x + ruffle - 0.36 * hand;
        let colour = Vec3::splat(0.3).lerp(Vec3::new(0.5, 0.42, 0.34), (0.4 - 0.6 * round.x).max(0.0));
        (Vec3::new(x, 0.025 + bob + across.y, side * across.x), colour)
    })
}

fn fish(beat: Beat) -> Vec<Loft> {
    // A wave runs down the body, and grows towards the tail.
    let at = |place: f32, y: f32, z: f32| {
        let sway = beat.map_or(0.0, |phase| (0.012 + 0.1 * place * place) * (phase - 4.0 * place).sin());
        Vec3::new(0.5 - place, y, z + sway)
    };
    let half_height = |place: f32| 0.3 * (place / 0.9).powf(0.6) * (1.0 - place / 0.9) + 0.012 * place + 0.002;
    let stations = [0.0, 0.025, 0.08, 0.17, 0.29, 0.43, 0.57, 0.7, 0.8, 0.86];
    let body = Loft::new(&stations, 10, |place, round| {
        // Dark above and silver below, with flat flanks.
        let back = profile(&[(-1.0, 0.0), (0.3, 0.0), (0.8, 0.9), (1.0, 1.0)], round.x);
        let flank = round.y.signum() * round.y.abs().powf(0.6);
        let colour = Vec3::splat(0.95).lerp(Vec3::new(0.08, 0.17, 0.24), back);
        (at(place, half_height(place) * round.x, 0.44 * half_height(place) * flank), colour)
    });
    // From a root between two places on the body to a tip.
    let fin = |[front, rear]: [f32; 2], root: Vec2, tip: Vec3| {
        let blade = Loft::new(&[0.0, 0.55, 1.0], 4, |out, round| {
            let place = front.midpoint(rear) + (front - rear) / 2.0 * round.x;
            let point = Vec3::new(place, root.x, root.y + 0.006 * round.y).lerp(tip, out);
            (at(point.x, point.y, point.z), Vec3::new(0.25, 0.33, 0.38))
        });
        blade.faceted()
    };
    let mut lofts = vec![
        body,
        fin([0.36, 0.53], Vec2::new(0.075, 0.0), Vec3::new(0.47, 0.165, 0.0)),
        fin([0.63, 0.76], Vec2::new(-0.04, 0.0), Vec3::new(0.71, -0.1, 0.0)),
    ];
    for side in [1.0, -1.0] {
        lofts.push(fin([0.8, 0.91], Vec2::ZERO, Vec3::new(1.0, 0.135 * side, 0.0)));
        lofts.push(fin([0.19, 0.26], Vec2::new(-0.035, 0.034 * side), Vec3::new(0.34, -0.085, 0.12 * side)));
        lofts.push(Loft::new(&[0.0, 1.0], 6, |out, round| {
            let rim = 0.015 * (1.0 - out) * round;
            (at(0.075 + rim.x, 0.014 + rim.y, side * (0.029 + 0.16 * rim.x + 0.005 * out)), Vec3::splat(0.01))
        }));
    }
    lofts
}

/// Four vanes, so that it looks much the same from every side. They meet at x = `notch`.
fn dart(notch: f32) -> Vec<Loft> {
    let dart = Loft::new(&[0.0, 1.0, 2.0], 8, |station, round| {
        let is_vane = (round.x * round.y).abs() < 0.1;
        let rim = if is_vane {
            (0.56 * round).extend(-0.5)
        } else {
            (0.13 * round).extend(notch - 0.05 * (1.0 + 2.0 * notch))
        };
        let point = [Vec3::new(0.0, 0.0, 0.5), rim, Vec3::new(0.0, 0.0, notch)][station as usize];
        (Vec3::new(point.z, point.x, point.y), Vec3::ONE)
    });
    vec![dart.faceted()]
}
