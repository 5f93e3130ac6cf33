//! The baseline on the CPU: the plain grid with rayon, its inner loop without branches and four boids wide.

use anyhow::Result;
use murmuration::{
    State,
    glam::{Vec3, Vec4},
};
use rayon::prelude::*;

use crate::{Contender, rules::Rules};

const LANES: usize = 4;

/// `D` is the number of dimensions.
pub struct CpuGrid<const D: usize> {
    rules: Rules,
    /// Position and velocity.
    boids: Vec<[Vec3; 2]>,
    cells: Vec<u32>,
    starts: Vec<u32>,
    /// In cell order, an array for each axis, padded so that a row's last load stays inside.
    positions: [Vec<f32>; D],
    velocities: [Vec<f32>; D],
}

impl<const D: usize> CpuGrid<D> {
    pub fn new(rules: Rules, state: &State) -> Self {
        let axes = || std::array::from_fn(|_| vec![0.0; state.boids.len() + LANES]);
        let boids = state.boids.iter().map(|boid| [boid.position, boid.velocity]).collect();
        Self {
            rules,
            boids,
            cells: Vec::new(),
            starts: vec![0; rules.cell_count() + 2],
            positions: axes(),
            velocities: axes(),
        }
    }

    /// The state is nearly sorted already, so one thread streams through it.
    fn sort(&mut self) {
        let rules = self.rules;
        self.boids
            .par_iter()
            .map(|[position, _]| index_of(rules, cell_of(rules, *position)) as u32)
            .collect_into_vec(&mut self.cells);
        self.starts.fill(0);
        self.cells.iter().for_each(|&cell| self.starts[cell as usize + 2] += 1);
        (1..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        for (&cell, [position, velocity]) in self.cells.iter().zip(&self.boids) {
            let slot = &mut self.starts[cell as usize + 1];
            for axis in 0..D {
                (self.positions[axis][*slot as usize], self.velocities[axis][*slot as usize]) =
                    (position[axis], velocity[axis]);
            }
            *slot += 1;
        }
    }

    fn steer(&self, slot: usize) -> [Vec3; 2] {
        let rules = self.rules;
        let [position, mut velocity] =
            [&self.positions, &self.velocities].map(|axes| vector::<D>(|axis| axes[axis][slot]));
        let ([x, y, z], cells, depth) = (cell_of(rules, position), rules.cells as i32, D as i32 - 2);
        let across = i32::from(x == cells - 1) - i32::from(x == 0);
        let mut sums =
            Sums { push: [Vec4::ZERO; D], offsets: [Vec4::ZERO; D], velocities: [Vec4::ZERO; D], count: Vec4::ZERO };
        for z in z - depth..z + depth + 1 {
            for y in y - 1..y + 2 {
                let [y_laps, z_laps] = [y, z].map(|cell| i32::from(cell >= cells) - i32::from(cell < 0));
                let row = index_of(rules, [0, y - y_laps * cells, z - z_laps * cells]);
                let here = position - Vec3::new(0.0, y_laps as f32, z_laps as f32) * rules.size;
                self.add_cells(&mut sums, here, row + (x - 1).max(0), row + (x + 1).min(cells - 1));
                if across != 0 {
                    let far = row + x - across * (cells - 1);
                    self.add_cells(&mut sums, here - Vec3::X * across as f32 * rules.size, far, far);
                }
            }
        }
        // The boid has counted itself, at offset zero.
        let neighbours = sums.count.element_sum() - 1.0;
        if neighbours > 0.0 {
            let [push, offsets, velocities] =
                [sums.push, sums.offsets, sums.velocities].map(|sum| vector::<D>(|axis| sum[axis].element_sum()));
            velocity += rules.alignment * ((velocities - velocity) / neighbours - velocity)
                + rules.cohesion * offsets / neighbours
                - rules.separation * push;
        }
        velocity = rules.speed * velocity.normalize();
        let wrap = |place: f32| place + rules.size * (f32::from(place < 0.0) - f32::from(place >= rules.size));
        [(position + velocity).map(wrap), velocity]
    }

    #[inline(always)]
    fn add_cells(&self, sums: &mut Sums<D>, here: Vec3, first_cell: i32, last_cell: i32) {
        let (mut first, end) =
            (self.starts[first_cell as usize] as usize, self.starts[last_cell as usize + 1] as usize);
        while first < end {
            let offsets: [Vec4; D] =
                std::array::from_fn(|axis| Vec4::from_slice(&self.positions[axis][first..first + LANES]) - here[axis]);
            let squared = offsets.iter().fold(Vec4::ZERO, |sum, offset| sum + *offset * *offset);
            let in_row = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((end - first) as u32 as f32));
            let [seen, close] = [self.rules.radius, self.rules.separation_radius]
                .map(|radius| in_row & squared.cmplt(Vec4::splat(radius * radius)));
            sums.count += Vec4::select(seen, Vec4::ONE, Vec4::ZERO);
            for (axis, offset) in offsets.into_iter().enumerate() {
                sums.push[axis] += Vec4::select(close, offset, Vec4::ZERO);
                sums.offsets[axis] += Vec4::select(seen, offset, Vec4::ZERO);
                sums.velocities[axis] +=
                    Vec4::select(seen, Vec4::from_slice(&self.velocities[axis][first..first + LANES]), Vec4::ZERO);
            }
            first += LANES;
        }
    }
}

impl<const D: usize> Contender for CpuGrid<D> {
    fn run(&mut self, steps: u64) -> Result<()> {
        for _ in 0..steps {
            self.sort();
            let mut boids = std::mem::take(&mut self.boids);
            boids.par_iter_mut().enumerate().for_each(|(slot, boid)| *boid = self.steer(slot));
            self.boids = boids;
        }
        Ok(())
    }

    fn x_velocities(&self) -> Result<Vec<f32>> {
        Ok(self.boids.iter().map(|[_, velocity]| velocity.x).collect())
    }
}

struct Sums<const D: usize> {
    push: [Vec4; D],
    offsets: [Vec4; D],
    velocities: [Vec4; D],
    count: Vec4,
}

fn vector<const D: usize>(component: impl Fn(usize) -> f32) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| if axis < D { component(axis) } else { 0.0 }))
}

fn cell_of(rules: Rules, position: Vec3) -> [i32; 3] {
    position.to_array().map(|place| ((place * (rules.cells as f32 / rules.size)) as i32).min(rules.cells as i32 - 1))
}

fn index_of(rules: Rules, [x, y, z]: [i32; 3]) -> i32 {
    (z * rules.cells as i32 + y) * rules.cells as i32 + x
}
