//! Our own birds, fish and darts. Their outlines follow those of `shaders/draw/outline.wesl`, which takes over from them
//! at a distance. The nose is at x = 0.5 and the tail at -0.5.

mod bird;
mod fish;
mod part;
mod plumage;

use std::{
    f32::consts::TAU,
    sync::{Arc, LazyLock},
};

use glam::Vec3;

use super::{
    Creature, Model, Paint,
    creature::{Clip, Clips},
};
use bird::{Build, Stance};
use part::Part;

/// In one beat.
const FRAMES: u32 = 16;

pub(crate) static BIRD: LazyLock<Arc<Creature>> = LazyLock::new(|| of_bird(&bird::STARLING));
pub(crate) static RAPTOR: LazyLock<Arc<Creature>> = LazyLock::new(|| of_bird(&bird::FALCON));
pub(crate) static FISH: LazyLock<Arc<Creature>> = LazyLock::new(|| {
    let clips = Clips::only(beat(2.6, fish::fish));
    Arc::new(Creature::new(model_of(&fish::fish(0.0)).into(), clips, 0.5))
});
pub(crate) static DART: LazyLock<Arc<Creature>> = LazyLock::new(|| of_dart(-0.5));
pub(crate) static NOTCHED_DART: LazyLock<Arc<Creature>> = LazyLock::new(|| of_dart(-0.22));

fn of_bird(build: &Build) -> Arc<Creature> {
    let held = |stance| Some(clip([build.parts(stance)], 1.0));
    // It looks about, and holds each look for a while.
    let gazes = [0.0, 0.0, 0.0, 0.9, 0.9, 0.3, 0.3, 0.3, -0.8, -0.8, -0.8, -0.3, 0.5, 0.5, 0.5, 0.0];
    let clips = Clips {
        moving: beat(build.beats_per_second, |phase| build.parts(Stance::Beating(phase))),
        gliding: held(Stance::Gliding),
        sitting: Some(clip(gazes.map(|gaze| build.parts(Stance::Sitting(gaze))), 4.0)),
        diving: held(Stance::Diving),
    };
    let model = Model { textures: vec![plumage::texture(build.markings)], ..model_of(&build.parts(Stance::Gliding)) };
    Arc::new(Creature::new(model.into(), clips, build.span))
}

fn of_dart(notch: f32) -> Arc<Creature> {
    Arc::new(Creature::new(model_of(&dart(notch)).into(), Clips::only(clip([dart(notch)], f32::INFINITY)), 1.0))
}

/// `parts` takes the phase in radians.
fn beat(per_second: f32, parts: impl Fn(f32) -> Vec<Part>) -> Clip {
    clip((0..FRAMES).map(|frame| parts(TAU * frame as f32 / FRAMES as f32)), per_second.recip())
}

fn clip(frames: impl IntoIterator<Item = Vec<Part>>, seconds: f32) -> Clip {
    Clip { frames: frames.into_iter().map(|parts| parts.iter().flat_map(Part::vertices).collect()).collect(), seconds }
}

fn model_of(parts: &[Part]) -> Model {
    let mut model = Model::default();
    for part in parts {
        let first = model.vertices.len() as u32;
        model.triangles.extend(part.triangles().into_iter().map(|triangle| triangle.map(|index| first + index)));
        model.paints.extend(part.paints());
        model.vertices.extend(part.vertices());
    }
    model
}

/// Four vanes, so that it looks much the same from every side. They meet at x = `notch`.
fn dart(notch: f32) -> Vec<Part> {
    let dart = Part::tube(&[0.0, 1.0, 2.0], 8, |station, round| {
        let is_vane = (round.x * round.y).abs() < 0.1;
        let rim = if is_vane {
            (0.56 * round).extend(-0.5)
        } else {
            (0.13 * round).extend(notch - 0.05 * (1.0 + 2.0 * notch))
        };
        let point = [Vec3::new(0.0, 0.0, 0.5), rim, Vec3::new(0.0, 0.0, notch)][station as usize];
        (Vec3::new(point.z, point.x, point.y), Paint::plain(Vec3::ONE))
    });
    vec![dart.faceted()]
}
