//! One field: what rules sense of it, and its step.

use glam::{BVec3, DVec3, IVec3};

use super::{vector, wrapping_axes};
use crate::{Scenario, scenario::Field};

/// A field's cells in their world. A 2D world counts as one unit deep.
pub(super) struct Cells<'a> {
    field: &'a Field,
    shape: IVec3,
    size: DVec3,
    wraps: BVec3,
    is_flat: bool,
}

impl<'a> Cells<'a> {
    pub fn new(scenario: &'a Scenario, index: usize) -> Self {
        let (field, is_flat, size) =
            (&scenario.fields[index], scenario.dimensions() == 2, vector(&scenario.world.size));
        let size = if is_flat { size.with_z(1.0) } else { size };
        Self { field, shape: field.shape().as_ivec3(), size, wraps: wrapping_axes(scenario), is_flat }
    }

    /// A point in cells. `None` outside the world.
    fn place_of(&self, position: DVec3) -> Option<DVec3> {
        let inside = DVec3::select(self.wraps, position.rem_euclid(self.size), position);
        (inside.cmpge(DVec3::ZERO) & inside.cmple(self.size)).all().then(|| inside / self.size * self.shape.as_dvec3())
    }

    /// `None` beyond an edge that doesn't wrap.
    fn index_of(&self, cell: IVec3) -> Option<usize> {
        let cell = IVec3::select(self.wraps, cell.rem_euclid(self.shape), cell);
        let is_inside = (cell.cmpge(IVec3::ZERO) & cell.cmplt(self.shape)).all();
        is_inside.then(|| ((cell.z * self.shape.y + cell.y) * self.shape.x + cell.x) as usize)
    }

    pub fn holding(&self, position: DVec3) -> Option<usize> {
        self.index_of(self.place_of(position)?.as_ivec3().min(self.shape - 1))
    }

    /// Whether float32 might put the point in another cell.
    pub fn is_borderline(&self, position: DVec3) -> bool {
        let margin = 5e-7 * self.size * if self.is_flat { DVec3::ONE.with_z(0.0) } else { DVec3::ONE };
        self.holding(position - margin) != self.holding(position + margin)
    }

    /// From a cell to itself and its neighbours.
    fn steps(&self) -> impl Iterator<Item = IVec3> {
        let all = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        all.filter(|step| step.z == 0 || !self.is_flat)
    }

    /// The quadratic B-spline through the values. The last cell goes on beyond an edge that doesn't wrap.
    fn smoothed(&self, values: &[f32], place: DVec3) -> f64 {
        let weight =
            |distance: f64| if distance < 0.5 { 0.75 - distance.powi(2) } else { (1.5 - distance).powi(2) / 2.0 };
        let term = |step: IVec3| {
            let cell = place.floor().as_ivec3() + step;
            let weights = (cell.as_dvec3() + 0.5 - place).abs().map(weight);
            let value = self.index_of(IVec3::select(self.wraps, cell, cell.clamp(IVec3::ZERO, self.shape - 1)));
            f64::from(values[value.unwrap_or(0)]) * weights.x * weights.y * if self.is_flat { 1.0 } else { weights.z }
        };
        self.steps().map(term).sum()
    }

    pub fn slope(&self, values: &[f32], position: DVec3) -> DVec3 {
        const STEP: f64 = 1e-6;
        let Some(place) = self.place_of(position) else { return DVec3::ZERO };
        let along =
            |axis: DVec3| self.smoothed(values, place + STEP * axis) - self.smoothed(values, place - STEP * axis);
        DVec3::from_array(DVec3::AXES.map(along)) / (2.0 * STEP) * self.shape.as_dvec3() / self.size
    }

    /// Each order is where a boid ends the step, what it takes and what it deposits. Gives the values after the step,
    /// and what each boid got.
    pub fn step(
        &self,
        values: &[f32],
        orders: &[(DVec3, f64, f64)],
        grow: impl Fn(f64, DVec3) -> f64,
    ) -> (Vec<f64>, Vec<f64>) {
        let mut values: Vec<f64> = values.iter().copied().map(f64::from).collect();
        let placed = || orders.iter().map(|&(end, take, deposit)| Some((self.holding(end)?, take.max(0.0), deposit)));
        let mut asked = vec![0.0; values.len()];
        placed().flatten().for_each(|(cell, take, _)| asked[cell] += take);
        let share = |(cell, take, _): (usize, f64, f64)| take * (values[cell].max(0.0) / asked[cell]).min(1.0);
        let got = placed().map(|order| order.map_or(0.0, share)).collect();
        values.iter_mut().zip(asked).for_each(|(value, asked)| *value -= asked.min(value.max(0.0)));
        placed().flatten().for_each(|(cell, _, deposit)| values[cell] += deposit);

        let cell_of = |index: usize| {
            let (index, IVec3 { x: width, y: height, .. }) = (index as i32, self.shape);
            IVec3::new(index % width, index / width % height, index / width / height)
        };
        let (mut spread, neighbours) = (values.clone(), self.steps().count() as f64 - 1.0);
        for (from, value) in values.iter().enumerate() {
            for to in self.steps().filter_map(|step| self.index_of(cell_of(from) + step)) {
                spread[from] -= value * self.field.diffuse / neighbours;
                spread[to] += value * self.field.diffuse / neighbours;
            }
        }
        let middle = |index| {
            let middle = (cell_of(index).as_dvec3() + 0.5) / self.shape.as_dvec3() * self.size;
            if self.is_flat { middle.with_z(0.0) } else { middle }
        };
        let grown =
            spread.iter().enumerate().map(|(index, value)| grow(value * (1.0 - self.field.decay), middle(index)));
        (grown.collect(), got)
    }
}
