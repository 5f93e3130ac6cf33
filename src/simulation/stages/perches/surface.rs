//! The upward surfaces of one obstacle. Points on them are in a frame that goes with it, so its sitters do too.

use std::sync::Arc;

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{
    geometry::{Asset, Model, bounds_of},
    scenario::{Scenario, Solid},
    state::Random,
};

/// The sine of the steepest slope of a ball or a capsule that a boid sits on, which is 40°.
const STEEPEST_CURVE: f32 = 0.64;
/// The cosine of the steepest triangle, which is 55°.
const STEEPEST_FACE: f32 = 0.57;
/// The gate lies this many cells above a mesh, which is outside its distance field even on such a slope.
const GATE_CELLS: f32 = 2.2;
/// The columns along each side, in which a mesh's darts are sorted to find those that it covers.
const COLUMNS: u32 = 128;

#[derive(Debug, PartialEq)]
pub(super) struct Surface {
    /// Its place in the scenario.
    pub obstacle: usize,
    pub frame: Affine3A,
    form: Form,
}

/// In its frame, each of the first three reaches from -1 to 1.
#[derive(Debug, PartialEq)]
enum Form {
    /// A ball, or the top of a post.
    Dome,
    Slab,
    /// A capsule that lies along x.
    Wire,
    /// With the size of its distance field's cells.
    Mesh(Arc<Asset>, f32),
}

impl Surface {
    pub fn of(scenario: &Scenario, obstacle: usize) -> Self {
        let own = &scenario.obstacles[obstacle];
        let Solid { centre, half_segment, half_size, radius, distances } = scenario.solid(own);
        let asset = own.file.as_deref().and_then(|name| scenario.files.get(name));
        let along = half_segment.normalize_or(Vec3::Y);
        let (form, axes, origin) = match asset.zip(distances) {
            Some((asset, (_, rotation))) => {
                let axes = Mat3::from_quat(rotation) * own.scale.unwrap_or(1.0) as f32;
                (Form::Mesh(asset.clone(), radius), axes, centre)
            }
            None if half_size != Vec3::ZERO => (Form::Slab, Mat3::from_diagonal(half_size), centre),
            None if along.y.abs() > STEEPEST_CURVE => {
                (Form::Dome, radius * Mat3::IDENTITY, centre + along.y.signum() * half_segment)
            }
            None => {
                let side = along.cross(Vec3::Y).normalize();
                (Form::Wire, Mat3::from_cols(half_segment, radius * side.cross(along), radius * side), centre)
            }
        };
        Self { obstacle, frame: Affine3A::from_mat3_translation(axes, origin), form }
    }

    /// About how many boids with this spacing it could hold.
    pub fn room(&self, spacing: f32) -> f32 {
        match &self.form {
            Form::Mesh(asset, _) => self.faces(asset).map(|face| self.room_on(face, spacing)).sum(),
            _ => (2.0 * self.usable(spacing) * self.half_sides() / spacing).max(Vec2::ONE).element_product(),
        }
    }

    /// Random points, `density` of them for each boid that it could hold. Those on a wire come in order, which packs
    /// them closer, so fewer serve and leave uneven gaps.
    pub fn darts(&self, spacing: f32, density: f32, random: &mut Random) -> Vec<Vec3> {
        if let Form::Mesh(asset, cell) = &self.form {
            return self.darts_on_mesh(asset, *cell, [spacing, density], random);
        }
        let density = if self.form == Form::Wire { density.min(2.5) } else { density };
        let (count, usable) = (rounded(density * self.room(spacing), random), self.usable(spacing));
        let dart = |index: usize| {
            let shares = random.in_cube(2).xy();
            let Vec2 { x, y: z } = (2.0 * shares.with_x((index as f32 + shares.x) / count as f32) - 1.0) * usable;
            match self.form {
                Form::Dome => {
                    (x * x + z * z <= usable.x * usable.x).then(|| Vec3::new(x, (1.0 - x * x - z * z).sqrt(), z))
                }
                Form::Wire => Some(Vec3::new(x, (1.0 - z * z).sqrt(), z)),
                _ => Some(Vec3::new(x, 1.0, z)),
            }
        };
        (0..count).filter_map(dart).collect()
    }

    /// How far above a place its gate is.
    fn clearance(&self, spacing: f32) -> f32 {
        if let Form::Mesh(_, cell) = self.form { spacing.max(GATE_CELLS * cell) } else { spacing }
    }

    fn half_sides(&self) -> Vec2 {
        Vec2::new(self.frame.x_axis.length(), self.frame.z_axis.length())
    }

    /// How far from its middle a boid may sit, along its frame's x and z. On a thin wire that leaves only the top.
    fn usable(&self, spacing: f32) -> Vec2 {
        let margin = 0.25 * spacing / self.half_sides();
        let whole = match self.form {
            Form::Dome => Vec2::splat(STEEPEST_CURVE),
            Form::Wire => Vec2::new(1.0, STEEPEST_CURVE),
            _ => Vec2::ONE,
        };
        (whole - margin).max(Vec2::ZERO)
    }

    /// Its triangles, in its frame.
    fn triangles(asset: &Asset) -> impl Iterator<Item = [Vec3; 3]> {
        asset.model().into_iter().flat_map(|model: &Arc<Model>| {
            let corner = |&index: &u32| model.vertices[index as usize].position;
            let (centre, _) = bounds_of(model.triangles.as_flattened().iter().map(corner));
            model.triangles.iter().map(move |triangle| triangle.each_ref().map(|index| corner(index) - centre))
        })
    }

    /// Those that are level enough. They may be wound either way, so the undersides are among them.
    fn faces(&self, asset: &Asset) -> impl Iterator<Item = [Vec3; 3]> {
        Self::triangles(asset).filter(|&[first, second, third]| {
            let normal = self.frame.transform_vector3((second - first).cross(third - first));
            normal.normalize_or_zero().y.abs() >= STEEPEST_FACE
        })
    }

    /// A wire's slivers have hardly any area, and count by their length.
    fn room_on(&self, [first, second, third]: [Vec3; 3], spacing: f32) -> f32 {
        let sides =
            [second - first, third - second, first - third].map(|side| self.frame.transform_vector3(side) / spacing);
        let longest = sides.iter().map(|side| side.length()).fold(0.0, f32::max);
        (sides[0].cross(sides[1]).length() / 2.0).max(longest * longest.min(1.0) / 4.0)
    }

    fn darts_on_mesh(&self, asset: &Asset, cell: f32, [spacing, density]: [f32; 2], random: &mut Random) -> Vec<Vec3> {
        let (clearance, distances) = (self.clearance(spacing), asset.distance_field(3));
        let rise = self.frame.matrix3.inverse() * (clearance * Vec3::Y);
        let mut darts = Vec::new();
        for face @ [first, second, third] in self.faces(asset) {
            for _ in 0..rounded(density * self.room_on(face, spacing), random) {
                let shares = random.in_cube(2).xy();
                let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
                let dart = first + shares.x * (second - first) + shares.y * (third - first);
                darts.extend((distances.distance((dart + rise) / distances.cell_size) > 0.0).then_some(dart));
            }
        }
        let points: Vec<_> = darts.iter().map(|&dart| self.frame.transform_point3(dart)).collect();
        let triangles = Self::triangles(asset).map(|corners| corners.map(|own| self.frame.transform_point3(own)));
        let is_covered = covered(&points, triangles, 0.002 * cell..clearance);
        darts.into_iter().zip(is_covered).filter(|&(_, is_covered)| !is_covered).map(|(dart, _)| dart).collect()
    }
}

/// Up or down by chance, so that many small surfaces get their share.
fn rounded(count: f32, random: &mut Random) -> usize {
    (f64::from(count) + random.fraction()) as usize
}

/// For each point, whether some triangle lies straight above it by one of these heights.
fn covered(points: &[Vec3], triangles: impl Iterator<Item = [Vec3; 3]>, heights: std::ops::Range<f32>) -> Vec<bool> {
    let (centre, size) = bounds_of(points.iter().copied());
    let column_of = |point: Vec3| {
        (((point - centre).xz() / size.xz() + 0.5) * COLUMNS as f32).as_uvec2().min(UVec2::splat(COLUMNS - 1))
    };
    let mut columns = vec![Vec::new(); (COLUMNS * COLUMNS) as usize];
    for (index, &point) in points.iter().enumerate() {
        columns[column_of(point).dot(UVec2::new(1, COLUMNS)) as usize].push(index);
    }
    let mut is_covered = vec![false; points.len()];
    for [first, second, third] in triangles {
        let (one, other) = (second - first, third - first);
        let area = one.xz().perp_dot(other.xz());
        let [low, high] = [first.min(second).min(third), first.max(second).max(third)].map(column_of);
        let rows = (low.y..=high.y).filter(|_| area != 0.0).map(|row| (row * COLUMNS) as usize);
        for &index in rows.flat_map(|row| &columns[row + low.x as usize..=row + high.x as usize]).flatten() {
            let offset = (points[index] - first).xz();
            let shares = Vec2::new(offset.perp_dot(other.xz()), one.xz().perp_dot(offset)) / area;
            let height = first.y + shares.dot(Vec2::new(one.y, other.y)) - points[index].y;
            is_covered[index] |=
                shares.min_element() >= 0.0 && shares.element_sum() <= 1.0 && heights.contains(&height);
        }
    }
    is_covered
}

/// For each obstacle, the three axes and the origin of its frame, and the half size of its bulk. Beside the axes are the
/// height of its gates, whether it is a perch, and whether it is a wire.
pub(super) fn frame_texels(scenario: &Scenario) -> Vec<[u32; 4]> {
    let spacings = scenario.species.values().filter_map(|species| Some(species.perch.as_ref()?.spacing as f32));
    let spacing = spacings.fold(f32::MAX, f32::min);
    let mut texels = vec![[[0; 4]; 5]; scenario.obstacles.len()];
    for (index, obstacle) in scenario.perches() {
        let surface = Surface::of(scenario, index);
        let (frame, is_wire) = (surface.frame, surface.form == Form::Wire);
        let bulk = if obstacle.from.is_some() { Vec3::ZERO } else { scenario.solid(obstacle).half_extent() };
        let rows = [
            frame.x_axis.extend(surface.clearance(spacing)),
            frame.y_axis.extend(1.0),
            frame.z_axis.extend(is_wire.into()),
            frame.translation.extend(0.0),
            bulk.extend(0.0),
        ];
        texels[index] = rows.map(bytemuck::cast);
    }
    texels.into_flattened()
}
