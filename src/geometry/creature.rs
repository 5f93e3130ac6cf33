//! A model as a boid wears it: facing x with y up, 1 long, and with its motion as frames.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::{Model, Parsed, Vertex, bounds_of, silhouette::silhouettes};

/// A clip that takes the whole body further than this share of its size was meant to move it through a scene.
const MOST_BOBBING: f32 = 0.25;
/// Its feet sink this far into a perch, so that they touch a round or sloping one.
const GRIP: f32 = 0.025;
/// About this many frames of a beat give its mean silhouette.
const SILHOUETTES: usize = 5;

/// A model's vertices at even times through a loop.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Clip {
    pub frames: Vec<Vec<Vertex>>,
    pub seconds: f32,
}

impl Clip {
    /// Keeps the model at its boid. `end` is the pose at which the clip ends, where a loop has its first again.
    pub(super) fn on_the_spot(mut self, end: &[Vertex]) -> Self {
        // Limbs move about, so the body's own shift is the median.
        let shift = |frame: &[Vertex]| {
            Vec3::from([0, 1, 2].map(|axis| {
                let moves = frame.iter().zip(&self.frames[0]).map(|(now, first)| (now.position - first.position)[axis]);
                let mut moves: Vec<_> = moves.collect();
                moves.sort_by(f32::total_cmp);
                moves.get(moves.len() / 2).copied().unwrap_or_default()
            }))
        };
        let (drift, count) = (shift(end), self.frames.len() as f32);
        let steady: Vec<_> = (0..self.frames.len()).map(|frame| drift * frame as f32 / count).collect();
        let whole: Vec<_> = self.frames.iter().map(|frame| shift(frame)).collect();
        let size = bounds_of(self.frames[0].iter().map(|vertex| vertex.position)).1.max_element();
        let strays = whole.iter().zip(&steady).any(|(whole, steady)| whole.distance(*steady) > MOST_BOBBING * size);
        for (frame, travel) in self.frames.iter_mut().zip(if strays { whole } else { steady }) {
            frame.iter_mut().for_each(|vertex| vertex.position -= travel);
        }
        self
    }
}

/// What a creature does. It can do without any but the first.
#[derive(Debug)]
pub(crate) struct Clips {
    /// One beat, at an ordinary effort.
    pub moving: Clip,
    pub gliding: Option<Clip>,
    pub sitting: Option<Clip>,
    pub diving: Option<Clip>,
}

impl Clips {
    pub fn only(moving: Clip) -> Self {
        Self { moving, gliding: None, sitting: None, diving: None }
    }

    /// In the order that `shaders/lit/creatures.wesl` numbers them.
    pub fn each(&self) -> [Option<&Clip>; 4] {
        [Some(&self.moving), self.gliding.as_ref(), self.sitting.as_ref(), self.diving.as_ref()]
    }

    fn each_mut(&mut self) -> impl Iterator<Item = &mut Clip> {
        [&mut self.moving].into_iter().chain(&mut self.gliding).chain(&mut self.sitting).chain(&mut self.diving)
    }
}

#[derive(Debug)]
pub(crate) struct Creature {
    pub model: Arc<Model>,
    pub clips: Clips,
    /// The height of its middle above a perch.
    pub stand: f32,
    /// From side to side.
    pub width: f32,
    /// Whether it gets about as wide as it is long.
    pub is_winged: bool,
    /// The area that it covers when seen along each axis, on average through a beat.
    pub silhouette: Vec3,
    /// The linear mean over its surface.
    pub colour: Vec3,
}

impl Creature {
    /// Each boid near the eye draws them all.
    pub const MOST_TRIANGLES: usize = 20_000;

    /// `clips` are in its own axes already.
    pub(super) fn new(model: Arc<Model>, clips: Clips, width: f32) -> Self {
        let frames = &clips.moving.frames;
        let corners = |frame: &[Vertex], triangle: [u32; 3]| triangle.map(|index| frame[index as usize].position);
        let sampled = frames.iter().step_by((frames.len() / SILHOUETTES).max(1));
        let seen = sampled.clone().map(|frame| {
            silhouettes(&model.triangles.iter().map(|&triangle| corners(frame, triangle)).collect::<Vec<_>>())
        });
        let mean = seen.sum::<Vec3>() / sampled.len() as f32;
        let area = |&triangle: &[u32; 3]| {
            let [first, second, third] = corners(&frames[0], triangle);
            (second - first).cross(third - first).length()
        };
        let weighted: glam::Vec4 = model.triangles.iter().map(|own| area(own) * model.colour_of(*own)).sum();
        let silhouette = mean * (weighted.w / model.triangles.iter().map(area).sum::<f32>()).min(1.0);
        let colour = (weighted.truncate() / weighted.w).max(Vec3::splat(0.002)).min(Vec3::ONE);
        let bounds =
            |frame: &[Vertex]| bounds_of(model.triangles.as_flattened().iter().map(|&at| frame[at as usize].position));
        let is_winged = frames.iter().any(|frame| bounds(frame).1.z >= 0.9);
        let (centre, size) = bounds(&clips.sitting.as_ref().unwrap_or(&clips.moving).frames[0]);
        Self { is_winged, silhouette, colour, stand: size.y / 2.0 - centre.y - GRIP, model, clips, width }
    }

    /// Turns, centres and scales a user's model, whose nose points along `forward`.
    pub(super) fn fitted(model: Arc<Model>, mut clips: Clips, forward: Vec3) -> Parsed<Self> {
        let up = if forward.y == 0.0 { Vec3::Y } else { Vec3::Z };
        let turn = Mat3::from_cols(forward, up, forward.cross(up)).transpose();
        let used = model.triangles.as_flattened().iter();
        let (centre, size) = bounds_of(used.map(|&index| turn * clips.moving.frames[0][index as usize].position));
        if size.x <= 1e-3 * size.max_element() {
            return Err("it has no length in the direction of `forward`".to_owned());
        }
        for Vertex { position, normal } in clips.each_mut().flat_map(|clip| &mut clip.frames).flatten() {
            (*position, *normal) = ((turn * *position - centre) / size.x, turn * *normal);
            if !position.abs().cmplt(Vec3::splat(1e4)).all() {
                return Err("its clip takes a vertex far away, or to a place that is not a number".to_owned());
            }
        }
        Ok(Self::new(model, clips, size.z / size.x))
    }

    /// Whether it holds still when it has little to do.
    pub fn glides(&self) -> bool {
        self.clips.gliding.is_some()
    }
}
