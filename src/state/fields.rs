//! The values of the fields, and how they start.

use std::borrow::Cow;

use glam::Vec3Swizzles;

use super::{Purpose, State, attributes::draw_values};
use crate::{
    geometry::brightness,
    scenario::{Draw, Scenario, fnv1a},
};

impl State {
    /// The value of each cell of the scenario's field at `index`. If the state lacks that field, they are those of its
    /// seeded start.
    ///
    /// # Errors
    /// If the state's field has another number of cells, or one that is not finite.
    pub fn field(&self, scenario: &Scenario, index: usize) -> Result<Cow<'_, [f32]>, String> {
        let (name, cells) = (&scenario.fields.keys()[index], scenario.fields[index].cell_count());
        let Some(values) = self.fields.get(name) else { return start_of_field(scenario, index).map(Cow::Owned) };
        check_field(name, cells, values).map(|()| values.into())
    }
}

pub(crate) fn check_field(name: &str, cells: u64, values: &[f32]) -> Result<(), String> {
    if values.len() as u64 != cells {
        return Err(format!("the field `{name}` has {} values for {cells} cells", values.len()));
    }
    let is_finite = values.iter().all(|value| value.is_finite());
    is_finite.then_some(()).ok_or_else(|| format!("the values of the field `{name}` must be finite"))
}

/// Each name has its own random numbers.
pub(crate) fn start_of_field(scenario: &Scenario, index: usize) -> Result<Vec<f32>, String> {
    let (name, field) = (&scenario.fields.keys()[index], &scenario.fields[index]);
    let (shape, cells) = (field.shape(), field.cell_count());
    let Some(png) = field.picture().and_then(|file| scenario.files.get(file)?.png()) else {
        let (seed, draw) = (scenario.seed.bits() ^ fnv1a(name), field.draw().unwrap_or(Draw::Alike(0.0)));
        return Ok(draw_values(draw, seed, Purpose::Field, (0..cells as usize).map(|cell| cell as u64)));
    };
    Ok(match scenario.dimensions() {
        2 => brightness(png, shape.xy())?,
        // One layer is a ground, and the picture a map of it.
        _ if shape.y == 1 => brightness(png, shape.xz())?,
        // Otherwise the picture stands upright, where y is up, and goes right through the world.
        _ => {
            let front = brightness(png, shape.xy())?;
            Vec::from_iter(front.rchunks(shape.x as usize).flatten().copied()).repeat(shape.z as usize)
        }
    })
}
