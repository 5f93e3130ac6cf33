//! A model as a boid wears it: facing x with y up, 1 long, and with its motion as frames.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::{Model, Outcome, Vertex, bounds_of, silhouette::silhouettes};

/// Each boid near the eye draws them all.
const MAX_CREATURE_TRIANGLES: usize = 20_000;
/// About this many frames of a beat give its mean silhouette.
const SILHOUETTES: usize = 5;

/// A model's vertices at even times through a loop.
pub(super) struct Clip {
    pub frames: Vec<Vec<Vertex>>,
    pub seconds: f32,
}

#[derive(Debug)]
pub(crate) struct Creature {
    pub model: Arc<Model>,
    /// At rest, and then through one beat.
    pub frames: Vec<Vec<Vertex>>,
    /// At an ordinary effort.
    pub beats_per_second: f32,
    /// From side to side.
    pub width: f32,
    /// The area that it covers when seen along each axis, on average through a beat.
    pub silhouette: Vec3,
    /// The linear mean over its surface.
    pub colour: Vec3,
}

impl Creature {
    /// `frames` are in its own axes already.
    pub(super) fn new(model: Arc<Model>, frames: Vec<Vec<Vertex>>, beats_per_second: f32, width: f32) -> Self {
        let corners = |frame: &[Vertex], triangle: [u32; 3]| triangle.map(|index| frame[index as usize].position);
        let sampled = frames.iter().step_by((frames.len() / SILHOUETTES).max(1));
        let seen = sampled.clone().map(|frame| {
            silhouettes(&model.triangles.iter().map(|&triangle| corners(frame, triangle)).collect::<Vec<_>>())
        });
        let silhouette = seen.sum::<Vec3>() / sampled.len() as f32;
        let weighted = (model.triangles.iter())
            .map(|&triangle| {
                let [first, second, third] = corners(&frames[0], triangle);
                (second - first).cross(third - first).length() * model.colour_of(triangle).extend(1.0)
            })
            .sum::<glam::Vec4>();
        let colour = (weighted.truncate() / weighted.w).max(Vec3::splat(0.002)).min(Vec3::ONE);
        Self { silhouette, colour, model, frames, beats_per_second, width }
    }

    /// Refuses a model before its clip is played, which would take long.
    pub(super) fn check_size(model: &Model) -> Outcome<()> {
        let (triangles, most) = (model.triangles.len().max(model.vertices.len().div_ceil(3)), MAX_CREATURE_TRIANGLES);
        if triangles <= most {
            Ok(())
        } else {
            Err(format!("it has {triangles} triangles, and a boid may have {most}"))
        }
    }

    /// Turns, centres and scales a user's model, whose nose points along `forward`.
    pub(super) fn fitted(model: Arc<Model>, clip: Option<Clip>, forward: Vec3) -> Outcome<Self> {
        let Clip { mut frames, seconds } = clip.unwrap_or(Clip { frames: vec![model.vertices.clone()], seconds: 1.0 });
        let up = if forward.y == 0.0 { Vec3::Y } else { Vec3::Z };
        let turn = Mat3::from_cols(forward, up, forward.cross(up)).transpose();
        let used = model.triangles.as_flattened().iter();
        let (centre, size) = bounds_of(used.map(|&index| turn * frames[0][index as usize].position));
        if size.x <= 1e-3 * size.max_element() {
            return Err("it has no length in the direction of `forward`".to_owned());
        }
        for Vertex { position, normal } in frames.iter_mut().flatten() {
            (*position, *normal) = ((turn * *position - centre) / size.x, turn * *normal);
        }
        if !frames.iter().flatten().all(|vertex| vertex.position.abs().cmplt(Vec3::splat(1e4)).all()) {
            return Err("its clip takes a vertex far away, or to a place that is not a number".to_owned());
        }
        frames.insert(0, frames[0].clone());
        Ok(Self::new(model, frames, seconds.recip(), size.z / size.x))
    }
}
