//! A camera as another program has animated it.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CameraPath {
    /// In order of time, and so close together that a straight blend between two serves. There is at least one.
    pub(super) stations: Vec<Station>,
    /// In radians.
    pub vertical_angle: f32,
    /// The width of its picture over the height, if the file says.
    pub aspect: Option<f32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Station {
    pub(super) seconds: f32,
    pub position: Vec3,
    /// Unturned, it looks along -z with y up.
    pub rotation: Quat,
}

impl CameraPath {
    /// Before its first key and after its last, it stands still.
    pub fn at(&self, seconds: f32) -> Station {
        let next = self.stations.partition_point(|station| station.seconds <= seconds);
        let [from, to] = [next.saturating_sub(1), next.min(self.stations.len() - 1)].map(|place| self.stations[place]);
        let share =
            if to.seconds > from.seconds { (seconds - from.seconds) / (to.seconds - from.seconds) } else { 0.0 };
        let (position, rotation) = (from.position.lerp(to.position, share), from.rotation.slerp(to.rotation, share));
        Station { seconds, position, rotation }
    }
}
