//! What a script can change of the boids and the fields.

use wasm_bindgen::prelude::*;

use super::SimulationHandle;
use crate::{
    Assigned, Simulation,
    page::{act, venue::caught_up},
    session::reading,
};

/// New values for some columns.
#[wasm_bindgen]
#[derive(Default)]
pub struct Columns {
    positions: Option<Vec<f32>>,
    velocities: Option<Vec<f32>>,
    attributes: Vec<(String, Vec<f32>)>,
}

#[wasm_bindgen]
impl Columns {
    #[wasm_bindgen(constructor)]
    pub fn new(positions: Option<Vec<f32>>, velocities: Option<Vec<f32>>) -> Self {
        Self { positions, velocities, attributes: Vec::new() }
    }

    #[wasm_bindgen(js_name = addAttribute)]
    pub fn add_attribute(&mut self, name: String, values: Vec<f32>) {
        self.attributes.push((name, values));
    }
}

#[wasm_bindgen]
impl SimulationHandle {
    /// As [`Simulation::assign_among`]. A column may hold one value for all of the boids.
    pub async fn assign(&self, ids: Option<Vec<u64>>, columns: Columns) -> Result<Vec<String>, JsError> {
        caught_up(&*self.0).await?;
        let roll = self.ask(Simulation::read_roll).await?;
        let (count, dimensions) = (ids.as_ref().map_or_else(|| roll.ids().count(), Vec::len), self.dimensions());
        let vectors = [(Assigned::Position, &columns.positions), (Assigned::Velocity, &columns.velocities)];
        let vectors = vectors.into_iter().filter_map(|(column, values)| Some((column, values.as_ref()?, dimensions)));
        let numbers = columns.attributes.iter().map(|(name, values)| (Assigned::Attribute(name), values, 1));
        let for_each = |(column, values, width): (_, &Vec<f32>, _)| {
            (column, values.repeat(if values.len() == width { count } else { 1 }))
        };
        let whole: Vec<_> = vectors.chain(numbers).map(for_each).collect();
        let whole: Vec<_> = whole.iter().map(|(column, values)| (*column, &values[..])).collect();
        let warnings = act(&self.0, |own| own.studio.simulation_mut().assign_among(&roll, ids.as_deref(), &whole))?;
        Ok(warnings.iter().map(ToString::to_string).collect())
    }

    /// There may be one value for all of its cells.
    #[wasm_bindgen(js_name = setField)]
    pub async fn set_field(&self, name: &str, values: Vec<f32>) -> Result<(), JsError> {
        caught_up(&*self.0).await?;
        let index = self.ask(|flock| reading::field_index(flock.scenario(), name))?;
        let cells = self.ask(|flock| flock.scenario().fields[index].cell_count());
        let values = values.repeat(if values.len() == 1 { cells as usize } else { 1 });
        Ok(act(&self.0, |own| own.studio.simulation_mut().set_field(index, &values))?)
    }
}
