//! Triangles, from OBJ and STL files.

use std::io::Cursor;

use glam::Vec3;

use super::Outcome;

pub(super) const MAX_TRIANGLES: usize = 1 << 22;

/// They need not be joined, closed or wound in any one way.
#[derive(Default)]
pub(super) struct Mesh {
    pub triangles: Vec<[Vec3; 3]>,
}

impl Mesh {
    pub fn from_obj(bytes: &[u8]) -> Outcome<Self> {
        let options =
            tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
            .map_err(|error| format!("not a valid OBJ file: {error}"))?;
        let mut mesh = Self::default();
        for tobj::Mesh { positions, indices, .. } in models.into_iter().map(|model| model.mesh) {
            mesh.add(bytemuck::cast_slice(&positions), indices.as_chunks().0)?;
        }
        Ok(mesh)
    }

    pub fn from_stl(bytes: &[u8]) -> Outcome<Self> {
        const HEADER: usize = 80;
        // Many programs start a binary file with "solid", as a text one starts. Its length tells it.
        let count = bytes.get(HEADER..HEADER + 4).map(bytemuck::pod_read_unaligned::<u32>);
        let mut bytes = bytes.to_vec();
        if count.is_some_and(|count| HEADER as u64 + 4 + 50 * u64::from(count) == bytes.len() as u64) {
            bytes[..HEADER].fill(0);
        }
        let corners = |triangle: stl_io::Triangle| triangle.vertices.map(|vertex| Vec3::from(vertex.0));
        let triangles = stl_io::create_stl_reader(&mut Cursor::new(bytes))
            .and_then(|reader| reader.take(MAX_TRIANGLES + 1).map(|triangle| triangle.map(corners)).collect());
        Ok(Self { triangles: triangles.map_err(|error| format!("not a valid STL file: {error}"))? })
    }

    pub fn add(&mut self, positions: &[Vec3], triangles: &[[u32; 3]]) -> Outcome<()> {
        check_count(self.triangles.len() + triangles.len())?;
        if triangles.as_flattened().iter().any(|&index| index as usize >= positions.len()) {
            return Err("a triangle names a vertex that is not there".to_owned());
        }
        self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| positions[index as usize])));
        Ok(())
    }

    pub fn checked(self) -> Outcome<Self> {
        check_count(self.triangles.len())?;
        if self.triangles.is_empty() {
            return Err("it has no triangles".to_owned());
        }
        if !self.triangles.as_flattened().iter().all(|corner| corner.abs().cmple(Vec3::splat(1e12)).all()) {
            return Err("it has a coordinate that is not a number within ±1e12".to_owned());
        }
        if self.bounds().1.max_element() < 1e-12 {
            return Err("its triangles all lie at one point".to_owned());
        }
        Ok(self)
    }

    /// The centre and the size of its bounding box.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let corners = self.triangles.as_flattened().iter();
        let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        (low.midpoint(high), high - low)
    }
}

fn check_count(triangles: usize) -> Outcome<()> {
    if triangles <= MAX_TRIANGLES { Ok(()) } else { Err(format!("it has more than {MAX_TRIANGLES} triangles")) }
}
