//! Plays a glTF file's animations.

use std::{collections::HashMap, ops::Range};

use ::gltf::{
    Animation, Node,
    accessor::{DataType, Dimensions},
    animation::{Channel, Interpolation, Property, util::ReadOutputs},
    json::validation::Checked,
};
use glam::{Mat4, Quat, Vec3};

use super::{File, check, cut_short, invalid};
use crate::geometry::{Parsed, Vertex, creature::Clip};

const FRAMES_PER_SECOND: f32 = 30.0;
const FEWEST_FRAMES: f32 = 16.0;
const MOST_FRAMES: f32 = 64.0;
/// Over all of a clip's channels, which may use the same ones again and again.
const MOST_KEYS: usize = 1 << 23;

/// The values that a clip gives some nodes at one moment.
#[derive(Default)]
pub(super) struct Pose(HashMap<usize, Vec<(Property, Vec<f32>)>>);

impl Pose {
    pub fn of(tracks: &[Keyframes], time: f32) -> Self {
        let mut pose = Self::default();
        tracks.iter().for_each(|track| pose.0.entry(track.node).or_default().push((track.property, track.at(time))));
        pose
    }

    fn value(&self, node: &Node<'_>, property: Property) -> Option<&[f32]> {
        self.0.get(&node.index())?.iter().find(|(own, _)| *own == property).map(|(_, value)| &value[..])
    }

    /// From the node's space to its parent's.
    pub fn matrix(&self, node: &Node<'_>) -> Mat4 {
        if !self.0.contains_key(&node.index()) {
            return Mat4::from_cols_array_2d(&node.transform().matrix());
        }
        let (translation, rotation, scale) = node.transform().decomposed();
        Mat4::from_scale_rotation_translation(
            Vec3::from_slice(self.value(node, Property::Scale).unwrap_or(&scale)),
            Quat::from_slice(self.value(node, Property::Rotation).unwrap_or(&rotation)).normalize(),
            Vec3::from_slice(self.value(node, Property::Translation).unwrap_or(&translation)),
        )
    }

    /// Of its mesh's morph targets.
    pub fn weights(&self, node: &Node<'_>) -> Vec<f32> {
        let own = self.value(node, Property::MorphTargetWeights).or(node.weights());
        own.or(node.mesh().and_then(|mesh| mesh.weights())).unwrap_or_default().to_vec()
    }
}

/// One property of one node, over time.
pub(super) struct Keyframes {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    pub times: Vec<f32>,
    /// For each time a value, which a spline has between two tangents.
    numbers: Vec<f32>,
}

impl File {
    /// One that has no name goes by its place, from 0.
    pub fn clip_names(&self) -> Vec<String> {
        let name = |clip: Animation<'_>| clip.name().map_or(clip.index().to_string(), str::to_owned);
        self.document.animations().map(name).collect()
    }

    /// The model's vertices with the places `kept`, at even times through a clip, which loops.
    pub fn play(&self, clip: usize, kept: &[u32]) -> Parsed<Clip> {
        let tracks = self.tracks(clip..clip + 1, |_| true)?;
        let times = tracks.iter().flat_map(|track| &track.times);
        let (start, end) = times.fold((f32::MAX, 0.0_f32), |(start, end), &time| (start.min(time), end.max(time)));
        let seconds = (end - start).max(1e-3);
        let count = (seconds * FRAMES_PER_SECOND).round().clamp(FEWEST_FRAMES, MOST_FRAMES);
        let frame = |frame: u32| {
            let (pose, mut all) = (Pose::of(&tracks, start + seconds * frame as f32 / count), Vec::<Vertex>::new());
            self.for_each_primitive(&pose, |_, vertices| {
                all.extend(vertices);
                Ok(())
            })?;
            Ok(kept.iter().map(|&place| all[place as usize]).collect::<Vec<_>>())
        };
        let clip = Clip { frames: (0..count as u32).map(&frame).collect::<Parsed<_>>()?, seconds };
        Ok(clip.on_the_spot(&frame(count as u32)?))
    }

    /// Those of some clips, for the nodes whose indices are wanted.
    pub(super) fn tracks(&self, clips: Range<usize>, is_wanted: impl Fn(usize) -> bool) -> Parsed<Vec<Keyframes>> {
        let is_sound = |channel: &::gltf::json::animation::Channel| {
            matches!(channel.target.path, Checked::Valid(_))
                && channel.target.node.value() < self.document.nodes().len()
        };
        if !self.document.as_json().animations[clips.clone()].iter().flat_map(|clip| &clip.channels).all(is_sound) {
            return Err(invalid("a clip moves something that is not there"));
        }
        let chosen: Vec<_> = self.document.animations().skip(clips.start).take(clips.len()).collect();
        let channels = chosen.iter().flat_map(Animation::channels);
        let channels: Vec<_> = channels.filter(|channel| is_wanted(channel.target().node().index())).collect();
        let keys = |channel: &Channel<'_>| channel.sampler().input().count().max(channel.sampler().output().count());
        if channels.iter().map(keys).fold(0, usize::saturating_add) > MOST_KEYS {
            return Err(format!("its clip has more than {MOST_KEYS} keys"));
        }
        channels.iter().map(|channel| self.track(channel)).collect()
    }

    fn track(&self, channel: &Channel<'_>) -> Parsed<Keyframes> {
        use DataType::{F32, I8, I16, U8, U16};
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let (dimensions, types): (_, &[_]) = match property {
            Property::Translation | Property::Scale => (Dimensions::Vec3, &[F32]),
            Property::Rotation => (Dimensions::Vec4, &[F32, I8, I16, U8, U16]),
            Property::MorphTargetWeights => (Dimensions::Scalar, &[F32, I8, I16, U8, U16]),
        };
        check(Some(sampler.input()), Dimensions::Scalar, &[F32])?;
        check(Some(sampler.output()), dimensions, types)?;
        let reader = channel.reader(|buffer| self.contents(&buffer));
        let times: Vec<f32> = reader.read_inputs().ok_or_else(cut_short)?.collect();
        let numbers: Vec<f32> = match reader.read_outputs().ok_or_else(cut_short)? {
            ReadOutputs::Translations(values) | ReadOutputs::Scales(values) => values.flatten().collect(),
            ReadOutputs::Rotations(values) => values.into_f32().flatten().collect(),
            ReadOutputs::MorphTargetWeights(values) => values.into_f32().collect(),
        };
        let (node, interpolation) = (channel.target().node().index(), sampler.interpolation());
        let track = Keyframes { node, property, interpolation, times, numbers };
        let is_whole =
            track.width() > 0 && (dimensions == Dimensions::Scalar || track.width() == dimensions.multiplicity());
        if is_whole && track.times.is_sorted() && track.times.iter().all(|time| time.abs() < 1e9) {
            Ok(track)
        } else {
            Err(invalid("a clip's times are out of order, or don't match its values"))
        }
    }
}

impl Keyframes {
    fn parts(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    /// The numbers in one value.
    fn width(&self) -> usize {
        self.numbers.len() / (self.parts() * self.times.len()).max(1)
    }

    /// As appendix C of the glTF 2.0 specification has it.
    fn at(&self, time: f32) -> Vec<f32> {
        let next = self.times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let share = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let part =
            |key: usize, part: usize| &self.numbers[(key * self.parts() + part) * self.width()..][..self.width()];
        let terms = match self.interpolation {
            Interpolation::Step => vec![(1.0, part(before, 0))],
            Interpolation::Linear if self.property == Property::Rotation => {
                let [from, to] = [before, after].map(|key| Quat::from_slice(part(key, 0)).normalize());
                return from.slerp(to, share).to_array().to_vec();
            }
            Interpolation::Linear => vec![(1.0 - share, part(before, 0)), (share, part(after, 0))],
            Interpolation::CubicSpline => {
                let (eased, rest) = (share * share * (3.0 - 2.0 * share), 1.0 - share);
                let tangents = [span * share * rest * rest, -span * share * share * rest];
                vec![
                    (1.0 - eased, part(before, 1)),
                    (tangents[0], part(before, 2)),
                    (eased, part(after, 1)),
                    (tangents[1], part(after, 0)),
                ]
            }
        };
        (0..self.width()).map(|index| terms.iter().map(|(weight, value)| weight * value[index]).sum()).collect()
    }
}
