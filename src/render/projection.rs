//! Between the world and pixels. A 2D world is a plane seen head-on, with y down as on a page; in 3D, y is up.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::scenario::{Camera, Fit, Scenario};

/// Nothing is drawn nearer than this share of the distance to the centre, as `nearest_depth` in the shaders has it.
const NEAREST: f32 = 0.01;

/// A camera placed for a viewport. It matches `project` in `shaders/draw/scene.wesl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub(crate) centre: Vec3,
    pub(crate) right: Vec3,
    pub(crate) down: Vec3,
    pub(crate) forward: Vec3,
    pub(crate) distance: f32,
    pub(crate) focal: f32,
    pub(crate) middle: Vec2,
}

impl Projection {
    pub(super) fn new(scenario: &Scenario, camera: &Camera, corner: Vec2, viewport: Vec2) -> Self {
        let (size, camera) = (scenario.world.size.to_vec3(), camera.orbiting(&scenario.world));
        let centre = scenario.world.or_middle(&camera.centre);
        let (middle, zoom) = (corner + viewport / 2.0, camera.zoom as f32);
        if scenario.dimensions() == 2 {
            let scales = viewport / size.truncate();
            let focal = zoom * if camera.fit == Fit::Fill { scales.max_element() } else { scales.min_element() };
            return Self { centre, right: Vec3::X, down: Vec3::Y, forward: Vec3::Z, distance: 1.0, focal, middle };
        }
        let [yaw, pitch, roll, angle] =
            [camera.yaw, camera.pitch, camera.roll, camera.field_of_view].map(|degrees| degrees.to_radians() as f32);
        let forward = -Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
        let level = Vec3::new(yaw.cos(), 0.0, -yaw.sin());
        let right = roll.cos() * level + roll.sin() * forward.cross(level);
        // At this distance the world's bounding sphere just fits the view's height, however the camera turns.
        let distance = size.length() / 2.0 / (angle / 2.0).sin() / zoom;
        let of_lens = camera.focal_length.map(|length| viewport.x * (length / Camera::SENSOR_WIDTH) as f32);
        let focal = of_lens.unwrap_or(viewport.y / 2.0 / (angle / 2.0).tan());
        Self { centre, right, down: forward.cross(right), forward, distance, focal, middle }
    }

    pub(crate) fn nearest_depth(&self) -> f32 {
        NEAREST * self.distance
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.centre - self.distance * self.forward
    }

    /// The same mapping, from an offset from the centre to the clip space of a picture of this size. Depth is reversed
    /// and has no far plane, which keeps its precision at every distance.
    pub(super) fn clip_from_world(&self, size: Vec2) -> Mat4 {
        let depth = self.forward.extend(self.distance);
        let x = (self.middle.x * depth + self.focal * self.right.extend(0.0)) * 2.0 / size.x - depth;
        let y = depth - (self.middle.y * depth + self.focal * self.down.extend(0.0)) * 2.0 / size.y;
        Mat4::from_cols(x, y, Vec4::W * self.nearest_depth(), depth).transpose()
    }

    /// The pixel that shows `position`, unless it is behind the eye.
    pub fn pixel_of(&self, position: Vec3) -> Option<Vec2> {
        let offset = position - self.centre;
        let depth = offset.dot(self.forward) + self.distance;
        (depth > 0.0)
            .then(|| self.middle + Vec2::new(offset.dot(self.right), offset.dot(self.down)) * self.focal / depth)
    }

    /// The point that `pixel` shows. In 3D it lies as far ahead as the camera's centre.
    pub fn position_at(&self, pixel: Vec2) -> Vec3 {
        let flat = (pixel - self.middle) / self.pixels_per_unit();
        self.centre + flat.x * self.right + flat.y * self.down
    }

    /// Likewise, but as far ahead as `other` is.
    pub fn position_beside(&self, pixel: Vec2, other: Vec3) -> Vec3 {
        let ahead = (other - self.centre).dot(self.forward);
        self.centre + ahead * self.forward + (self.position_at(pixel) - self.centre) * (1.0 + ahead / self.distance)
    }

    /// In 3D, the direction from the eye through `pixel`.
    pub fn ray_through(&self, pixel: Vec2) -> Vec3 {
        (self.position_at(pixel) - self.centre + self.distance * self.forward).normalize()
    }

    /// In 3D, the point of the ground that `pixel` shows, unless that is sky.
    pub(crate) fn ground_at(&self, pixel: Vec2) -> Option<Vec3> {
        let (eye, ray) = (self.eye(), self.ray_through(pixel));
        (eye.y * ray.y < 0.0).then(|| eye - eye.y / ray.y * ray)
    }

    /// The scale at the camera's centre.
    pub fn pixels_per_unit(&self) -> f32 {
        self.focal / self.distance
    }

    /// The scale at `position`.
    pub(crate) fn pixels_per_unit_at(&self, position: Vec3) -> f32 {
        self.focal / ((position - self.centre).dot(self.forward) + self.distance).max(self.nearest_depth())
    }
}
