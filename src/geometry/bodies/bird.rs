//! A bird with separate flight feathers, which fan out and fold as a real wing's do.
//!
//! A wing is first laid out flat, with x forwards and y out from the spine. It is then bent up and down for a beat, or
//! wrapped round the flank for sitting.

use glam::{FloatExt, Quat, Vec2, Vec3};

use super::{
    part::{Part, profile},
    plumage::{self, Markings},
};

const PRIMARIES: u32 = 9;
const SECONDARIES: u32 = 6;
const TAIL_FEATHERS: u32 = 6;
/// Feathers that overlap lie this far apart.
const LAYER: f32 = 0.0012;
/// How far a sitting bird's body points up, in radians.
const UPRIGHT: f32 = 0.55;

/// One kind of bird. Angles are in degrees, from straight out towards the tail.
pub(super) struct Build {
    pub beats_per_second: f32,
    pub span: f32,
    pub markings: Markings,
    /// The body's radius at some distances from the tip of the beak. The first two end the beak.
    girth: [(f32, f32); 11],
    /// How far the tip of the beak lies below the head.
    hook: f32,
    shoulder: f32,
    /// The lengths of the arm and of the hand.
    bones: [f32; 2],
    secondaries: f32,
    /// From the innermost primary to the outermost.
    primaries: [(f32, f32); 3],
    outermost_sweep: f32,
    /// A primary's width at its tip, over that at its middle. Narrow tips part like fingers.
    taper: f32,
    tail_root: f32,
}

pub(super) const STARLING: Build = Build {
    beats_per_second: 5.5,
    span: 1.6,
    markings: Markings::Spotted,
    girth: [
        (0.0, 0.002),
        (0.105, 0.019),
        (0.13, 0.044),
        (0.175, 0.062),
        (0.23, 0.068),
        (0.29, 0.082),
        (0.38, 0.104),
        (0.5, 0.106),
        (0.63, 0.08),
        (0.76, 0.042),
        (0.87, 0.004),
    ],
    hook: 0.008,
    shoulder: 0.15,
    bones: [0.27, 0.2],
    secondaries: 0.32,
    primaries: [(0.0, 0.3), (0.75, 0.35), (1.0, 0.36)],
    outermost_sweep: 30.0,
    taper: 0.4,
    tail_root: 0.7,
};

pub(super) const FALCON: Build = Build {
    beats_per_second: 3.0,
    span: 2.3,
    markings: Markings::Barred,
    girth: [
        (0.0, 0.002),
        (0.028, 0.022),
        (0.05, 0.052),
        (0.1, 0.072),
        (0.16, 0.078),
        (0.22, 0.094),
        (0.31, 0.112),
        (0.42, 0.104),
        (0.55, 0.074),
        (0.67, 0.044),
        (0.79, 0.004),
    ],
    hook: 0.04,
    shoulder: 0.24,
    bones: [0.45, 0.27],
    secondaries: 0.37,
    primaries: [(0.0, 0.34), (0.8, 0.46), (1.0, 0.39)],
    outermost_sweep: 6.0,
    taper: 0.22,
    tail_root: 0.58,
};

#[derive(Clone, Copy)]
pub(super) enum Stance {
    /// With the phase in radians.
    Beating(f32),
    Gliding,
    Diving,
    /// With the turn of its head in radians.
    Sitting(f32),
}

impl Stance {
    /// How far the arm, the hand and the tail are spread.
    fn spreads(self) -> Vec3 {
        match self {
            // On the way up the hand folds back.
            Self::Beating(phase) => {
                let fold = (phase - 0.3).cos().max(0.0).powi(2);
                Vec3::new(1.0 - 0.2 * fold, 1.0 - 0.6 * fold, 0.6)
            }
            Self::Gliding => Vec3::ONE,
            Self::Diving => Vec3::new(0.4, 0.14, 0.15),
            Self::Sitting(_) => Vec3::ZERO,
        }
    }

    /// The wing's slope at this share of its length. The hand lags the arm.
    fn slope(self, out: f32) -> f32 {
        match self {
            Self::Beating(phase) => 0.1 + (0.68 + 0.4 * out) * (phase + 0.4 - out).sin(),
            Self::Gliding => 0.16 - 0.24 * out,
            _ => 0.1 - out,
        }
    }
}

/// One wing, laid out flat.
struct Skeleton {
    shoulder: Vec2,
    wrist: Vec2,
    tip: Vec2,
}

fn swept(degrees: f32) -> Vec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Vec2::new(-sin, cos)
}

/// `place` takes a point of the flat feather, and the side that it is on.
fn feather(root: Vec2, reach: Vec2, widths: [f32; 2], place: impl Fn(Vec2, f32) -> Vec3) -> Part {
    Part::sheet(&[0.0, 0.74, 1.0], &[-1.0, 1.0], |along, aside| {
        let half = profile(&[(0.0, 0.7 * widths[0]), (0.74, widths[0]), (1.0, widths[1])], along) / 2.0;
        let point = root + along * reach + aside * half * reach.normalize().perp();
        (place(point, aside), plumage::on_feather(along, aside))
    })
}

impl Build {
    pub fn parts(&self, stance: Stance) -> Vec<Part> {
        let mut parts = vec![self.body(stance)];
        parts.extend(self.tail(stance));
        for side in [1.0, -1.0] {
            parts.extend(self.wing(stance).map(|part| part.moved(|point| point.with_z(side * point.z))));
        }
        // The body rises as the wings beat down.
        let carried = |point: Vec3| match stance {
            Stance::Beating(phase) => point - 0.02 * phase.sin() * Vec3::Y,
            Stance::Sitting(_) => Quat::from_rotation_z(UPRIGHT) * point,
            _ => point,
        };
        let legs = [1.0, -1.0].map(|side| leg(side, matches!(stance, Stance::Sitting(_))));
        parts.into_iter().map(|part| part.moved(carried)).chain(legs).collect()
    }

    /// A sitting bird is fluffed up.
    fn radius(&self, place: f32, stance: Stance) -> f32 {
        let fluff = profile(&[(0.0, 1.0), (self.girth[1].0, 1.0), (0.3, 1.26), (1.0, 1.26)], place);
        profile(&self.girth, place) * if let Stance::Sitting(_) = stance { fluff } else { 1.0 }
    }

    fn spine(&self, place: f32) -> f32 {
        profile(&[(0.0, 0.02 - self.hook), (self.girth[1].0, 0.02), (0.2, 0.02), (0.45, -0.018), (1.0, 0.004)], place)
    }

    fn body(&self, stance: Stance) -> Part {
        let (neck, beak) = (self.girth[5].0, self.girth[1].0);
        Part::tube(&self.girth.map(|(place, _)| place), 8, |place, round| {
            let out = self.radius(place, stance) * round;
            let mut point = Vec3::new(0.5 - place, self.spine(place) + out.x, 0.92 * out.y);
            if let Stance::Sitting(gaze) = stance {
                // It holds its head level.
                let (pivot, share) = (Vec3::new(0.57 - neck, 0.0, 0.0), ((neck - place) / 0.11).clamp(0.0, 1.0));
                let turn = Quat::from_rotation_z(-0.85 * UPRIGHT * share) * Quat::from_rotation_y(gaze * share);
                point = pivot + turn * (point - pivot);
            }
            (point, plumage::on_body(place - beak, round.x))
        })
    }

    fn tail(&self, stance: Stance) -> impl Iterator<Item = Part> {
        let fan = 2.5.lerp(21.0, stance.spreads().z);
        (0..TAIL_FEATHERS).map(move |index| {
            let aside = 2.0 * index as f32 / (TAIL_FEATHERS - 1) as f32 - 1.0;
            let reach = (1.0 - self.tail_root) * swept(90.0 - fan * aside);
            let height = -6.0 * LAYER * aside.abs() + LAYER * aside;
            let root = Vec2::new(0.5 - self.tail_root, 0.018 * aside);
            feather(root, reach, [0.056, 0.042], |point, _| Vec3::new(point.x, height, point.y))
        })
    }

    fn wing(&self, stance: Stance) -> impl Iterator<Item = Part> {
        let Vec3 { x: arm, y: hand, .. } = stance.spreads();
        let shoulder = Vec2::new(self.shoulder, 0.02.lerp(0.05, arm));
        let wrist = shoulder + 0.12.lerp(self.bones[0], arm) * swept((-14.0).lerp(-11.0, arm));
        let tip = wrist + self.bones[1] * swept(91.0.lerp(0.7 * self.outermost_sweep, hand));
        let place = move |point: Vec2, layers: f32| self.on_wing(point, layers * LAYER, stance);

        let secondaries = (0..SECONDARIES).map(move |index| {
            let out = (index as f32 + 0.3) / SECONDARIES as f32;
            let width = 1.5 * self.bones[0] / SECONDARIES as f32;
            let reach = self.secondaries * (0.9 + 0.1 * out) * swept(94.0 - 9.0 * out * arm);
            let root = shoulder.lerp(wrist, out) - 0.03 * Vec2::X;
            feather(root, reach, [width, 0.6 * width], |point, aside| place(point, 2.0 - 2.0 * out + aside))
        });
        let primaries = (0..PRIMARIES).map(move |index| {
            let out = index as f32 / (PRIMARIES - 1) as f32;
            let sweep = (93.0 + 7.0 * out).lerp(81.0.lerp(self.outermost_sweep, out), hand);
            let widths = [0.072, 0.072 * 0.65.lerp(self.taper, out)];
            let root = wrist.lerp(tip, out) + 0.025 * swept(sweep);
            let reach = profile(&self.primaries, out) * swept(sweep);
            feather(root, reach, widths, |point, aside| place(point, -2.0 - 3.0 * out + aside))
        });
        let coverts = [1.0, -1.0].map(|face| self.coverts(&Skeleton { shoulder, wrist, tip }, face, stance));
        secondaries.chain(primaries).chain(coverts)
    }

    /// The small feathers that cover the bones and the roots of the large ones, from above or from below.
    fn coverts(&self, &Skeleton { shoulder, wrist, tip }: &Skeleton, face: f32, stance: Stance) -> Part {
        let hand = (tip - wrist).normalize();
        Part::sheet(&[0.0, 0.3, 0.6, 0.8, 1.0], &[0.0, 0.3, 1.0], |out, back| {
            let bone = if out < 0.6 { shoulder.lerp(wrist, out / 0.6) } else { wrist.lerp(tip, (out - 0.6) / 0.4) };
            let outwards = ((out - 0.6) / 0.4).max(0.0);
            let rearwards = Vec2::NEG_X.lerp(hand, 0.65 * outwards);
            let chord = self.secondaries * (0.62 - 0.2 * outwards);
            let thickness = profile(&[(0.0, 0.0), (0.3, 0.024 - 0.014 * out), (1.0, 0.0075)], back);
            let point = bone + (back * chord - 0.022 * (1.0 - outwards)) * rearwards;
            (self.on_wing(point, face * thickness, stance), plumage::on_coverts(out, back))
        })
    }

    /// From a point of the flat right wing, and a height above it.
    fn on_wing(&self, Vec2 { x, y: out }: Vec2, height: f32, stance: Stance) -> Vec3 {
        if let Stance::Sitting(_) = stance {
            let place = 0.5 - x;
            let radius = self.radius(place.min(self.girth[9].0), stance) + 0.005 + 0.4 * height;
            let round = radius * Vec2::from_angle(0.2 + 11.0 * out.max(0.0));
            return Vec3::new(x, self.spine(place) + round.x, 0.92 * round.y);
        }
        let share = 2.0 * out / self.span;
        let pieces = (0..8).map(|piece| Vec2::from_angle(stance.slope(share * (piece as f32 + 0.5) / 8.0)));
        // The wing is arched, and its leading edge dips on the way down.
        let behind = self.shoulder - x;
        let twist = if let Stance::Beating(phase) = stance { -0.45 * share * (phase + 0.4 - share).cos() } else { 0.0 };
        let rise = height + behind * (0.16 + twist - 0.75 * behind * (1.0 - share));
        let across = pieces.sum::<Vec2>() * out / 8.0 + Vec2::from_angle(stance.slope(share)).perp() * rise;
        Vec3::new(x, 0.04 + across.y, across.x)
    }
}

/// In flight it is drawn up into the body.
fn leg(side: f32, stands: bool) -> Part {
    let hip = Vec3::new(-0.04, -0.05, 0.035 * side);
    let foot = if stands { Vec3::new(0.0, -0.29, 0.035 * side) } else { hip - 0.05 * Vec3::X };
    Part::tube(&[0.0, 1.0], 3, |down, round| {
        (hip.lerp(foot, down) + (0.014 - 0.006 * down) * Vec3::new(round.x, 0.0, round.y), plumage::on_leg())
    })
}
