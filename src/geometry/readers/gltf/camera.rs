//! A glTF file's first camera, and how its animations move that.

use ::gltf::{Node, camera::Projection};
use glam::{Mat3, Mat4, Quat};

use super::{File, clip::Pose, invalid};
use crate::geometry::{CameraPath, Parsed, camera_path::Station};

/// Between keys, a curve or a parent's turn is followed this often.
const STATIONS_PER_SECOND: f32 = 120.0;
const MOST_STATIONS: usize = 1 << 20;
/// The most nodes that a camera may hang from.
const DEEPEST: usize = 64;

impl File {
    pub fn camera_path(&self) -> Parsed<CameraPath> {
        let found = self.document.nodes().find_map(|node| Some((node.camera()?, node)));
        let (camera, node) = found.ok_or("it has no camera; Blender exports one only if Cameras is ticked")?;
        let Projection::Perspective(lens) = camera.projection() else {
            return Err("its camera is orthographic; give one with a perspective".to_owned());
        };
        let (vertical_angle, aspect) = (lens.yfov(), lens.aspect_ratio());
        if !(1e-4..3.1).contains(&vertical_angle) || aspect.is_some_and(|aspect| !(1e-3..1e3).contains(&aspect)) {
            return Err(invalid("its camera's field of view or aspect ratio is impossible"));
        }
        let parent = |child: &Node<'_>| {
            self.document.nodes().find(|node| node.children().any(|own| own.index() == child.index()))
        };
        let chain: Vec<_> = std::iter::successors(Some(node), parent).take(DEEPEST + 1).collect();
        if chain.len() > DEEPEST {
            return Err(format!("its camera hangs from more than {DEEPEST} nodes"));
        }
        // Blender gives each object's action a clip of its own, and they play together.
        let clips = 0..self.document.animations().len();
        let tracks = self.tracks(clips, |node| chain.iter().any(|own| own.index() == node))?;

        let mut times: Vec<f32> = tracks.iter().flat_map(|track| track.times.iter().copied()).chain([0.0]).collect();
        let end = times.iter().copied().fold(0.0, f32::max);
        if 2 * times.len() + (end * STATIONS_PER_SECOND) as usize > MOST_STATIONS {
            return Err("its camera's animation is too long; give one of under an hour".to_owned());
        }
        // One just before each key keeps a cut sharp.
        times.extend(times.clone().into_iter().map(|time| (time - 1e-4).next_down()));
        times.extend((0..(end * STATIONS_PER_SECOND) as u32).map(|station| station as f32 / STATIONS_PER_SECOND));
        times.sort_by(f32::total_cmp);
        times.dedup();
        let station = |seconds: f32| {
            let pose = Pose::of(&tracks, seconds);
            let matrix: Mat4 = chain.iter().rev().map(|node| pose.matrix(node)).product();
            // A camera takes no scale from its nodes.
            let back = matrix.z_axis.truncate().try_normalize()?;
            let right = matrix.y_axis.truncate().cross(back).try_normalize()?;
            let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize();
            let position = matrix.w_axis.truncate();
            (position.length() < 1e9).then_some(Station { seconds, position, rotation })
        };
        let stations = times.into_iter().map(station).collect::<Option<_>>();
        let stations = stations.ok_or_else(|| invalid("its camera is far away, or has no direction"))?;
        Ok(CameraPath { stations, vertical_angle, aspect })
    }
}
