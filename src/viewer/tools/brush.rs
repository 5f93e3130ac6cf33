//! The tool that paints a field.

use glam::Vec2;

use super::{Gesture, Tool};
use crate::{
    Scenario,
    render::palette::FieldAppearance,
    simulation::Stroke,
    viewer::{Command, Studio},
};

#[derive(Clone, Debug)]
pub(crate) struct Brush {
    /// Without a field of this name, it paints the last.
    pub field: String,
    /// Without one, it paints the top of the field's colours.
    pub value: Option<f64>,
    /// In points.
    pub radius: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self { field: String::new(), value: None, radius: 20.0 }
    }
}

impl Brush {
    /// The field's place, and the value.
    pub fn paint(&self, scenario: &Scenario) -> Option<(usize, f64)> {
        let index = scenario.fields.get_index_of(&self.field).or(scenario.fields.len().checked_sub(1))?;
        Some((index, self.value.unwrap_or(FieldAppearance::of(scenario, index).range[1])))
    }

    /// From where the gesture has got to, up to `pixel`.
    pub(super) fn stroke_to(&self, studio: &Studio, pixel: Vec2, gesture: &mut Gesture) -> Option<Command> {
        let (scenario, view) = (&*studio.present(), studio.projection());
        let (index, value) = self.paint(scenario)?;
        let place = match scenario.dimensions() == 3 && scenario.fields[index].cells[1] == 1 {
            true => view.ground_at(pixel)?,
            false => Tool::Brush.place_at(studio, pixel),
        };
        let last =
            if let Gesture::Line(last) = std::mem::replace(gesture, Gesture::Line(place)) { last } else { place };
        let radius = self.radius * studio.camera().frame.pixels_per_point / view.pixels_per_unit_at(place);
        let (field, ends) = (scenario.fields.keys()[index].clone(), [last, place]);
        Some(Command::Paint(Stroke { field, ends, radius, value: value as f32 }))
    }
}
