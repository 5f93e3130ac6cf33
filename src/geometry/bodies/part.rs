//! The tubes and sheets that our own bodies are made of.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::geometry::{Paint, Vertex};

/// Rows of points, each joined to the next. A point's colour multiplies the species' own.
pub(super) struct Part {
    rows: Vec<Vec<(Vec3, Paint)>>,
    /// Each row is a ring.
    is_closed: bool,
    is_smooth: bool,
}

impl Part {
    /// `point` takes one of `stations`, and the cosine and sine of the angle round the ring.
    pub fn tube(stations: &[f32], round: u32, point: impl Fn(f32, Vec2) -> (Vec3, Paint)) -> Self {
        let ring =
            |&station| (0..round).map(|at| point(station, Vec2::from_angle(TAU * at as f32 / round as f32))).collect();
        Self { rows: stations.iter().map(ring).collect(), is_closed: true, is_smooth: true }
    }

    /// `point` takes one of each list.
    pub fn sheet(along: &[f32], across: &[f32], point: impl Fn(f32, f32) -> (Vec3, Paint)) -> Self {
        let row = |&station| across.iter().map(|&aside| point(station, aside)).collect();
        Self { rows: along.iter().map(row).collect(), is_closed: false, is_smooth: true }
    }

    /// For a blade, across whose sharp edges normals would cancel.
    pub fn faceted(self) -> Self {
        Self { is_smooth: false, ..self }
    }

    pub fn moved(mut self, to: impl Fn(Vec3) -> Vec3) -> Self {
        self.rows.iter_mut().flatten().for_each(|(position, _)| *position = to(*position));
        self
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let row = self.rows[0].len() as u32;
        let quad = |here: u32| {
            let beside = here - here % row + (here + 1) % row;
            [[here, beside, here + row], [beside, beside + row, here + row]]
        };
        let corners = (0..row * (self.rows.len() as u32 - 1)).filter(|here| self.is_closed || (here + 1) % row != 0);
        corners.flat_map(quad).collect()
    }

    pub fn paints(&self) -> impl Iterator<Item = Paint> {
        self.rows.iter().flatten().map(|&(_, paint)| paint)
    }

    pub fn vertices(&self) -> Vec<Vertex> {
        let points = self.rows.iter().flatten();
        let mut vertices: Vec<_> = points.map(|&(position, _)| Vertex { position, normal: Vec3::ZERO }).collect();
        for triangle in self.triangles().into_iter().filter(|_| self.is_smooth) {
            let [first, second, third] = triangle.map(|index| vertices[index as usize].position);
            triangle.iter().for_each(|&index| vertices[index as usize].normal += (second - first).cross(third - first));
        }
        vertices.iter().map(|vertex| Vertex { normal: vertex.normal.normalize_or_zero(), ..*vertex }).collect()
    }
}

/// Straight lines through these points, in order of their first numbers.
pub(super) fn profile(points: &[(f32, f32)], at: f32) -> f32 {
    let next = points.partition_point(|&(place, _)| place < at).clamp(1, points.len() - 1);
    let [(from, low), (to, high)] = [points[next - 1], points[next]];
    low + (high - low) * (at - from) / (to - from)
}
