//! A parameter that is a list, or a list of lists, as a grid of cells to drag. Each is tinted by its number.

use egui::{Color32, Ui, vec2};

use super::inputs::{self, Numbers};
use crate::{
    Scenario,
    render::palette::Appearance,
    scenario::{Key, Parameter},
    viewer::document::Changes,
};

const CELL_WIDTH: f32 = 44.0;
const DOT_WIDTH: f32 = 12.0;
const BELOW_ZERO: Color32 = Color32::from_rgb(0xb0, 0x45, 0x38);
const ABOVE_ZERO: Color32 = Color32::from_rgb(0x1f, 0x7a, 0x8c);
/// A drag of this many points changes a cell by the largest number that the list was opened with.
const POINTS_TO_LARGEST: f64 = 100.0;

pub(super) fn show(ui: &mut Ui, name: &str, scenario: &Scenario, defaults: &Scenario) -> Changes {
    let (list, key) = (&scenario.parameters[name], Key::of("parameters").child(name));
    let (shape, mut numbers, mut changes) = (list.shape(), list.numbers(), Changes::new());
    let opened = defaults.parameters.get(name).map(Parameter::numbers).unwrap_or_default();
    let largest = opened.into_iter().map(f64::abs).reduce(f64::max).filter(|&most| most > 0.0).unwrap_or(1.0);
    // A list with an item for each species is most likely indexed by them.
    let is_by_species = |length: usize| length == scenario.species.len() && length > 1;
    let (columns, has_rows) = (shape[shape.len() - 1], shape.len() == 2);
    let grid = |ui: &mut Ui| {
        let names_rows = has_rows && is_by_species(shape[0]);
        if is_by_species(columns) {
            names_rows.then(|| ui.allocate_space(vec2(DOT_WIDTH, 0.0)));
            (0..columns).for_each(|species| dot(ui, scenario, species, CELL_WIDTH));
            ui.end_row();
        }
        for (row, numbers) in numbers.chunks_mut(columns).enumerate() {
            names_rows.then(|| dot(ui, scenario, row, DOT_WIDTH));
            for (column, number) in numbers.iter_mut().enumerate() {
                let key = if has_rows { key.child(row).child(column) } else { key.child(column) };
                if ui.scope(|ui| cell(ui, &key.to_string(), number, largest)).inner {
                    changes.push((key, Some((*number).into())));
                }
            }
            ui.end_row();
        }
    };
    let scrolled = egui::ScrollArea::horizontal().id_salt(name);
    scrolled.show(ui, |ui| egui::Grid::new(name).min_col_width(0.0).spacing([2.0, 2.0]).show(ui, grid));
    changes
}

fn cell(ui: &mut Ui, label: &str, number: &mut f64, largest: f64) -> bool {
    let (tint, share) = (if *number < 0.0 { BELOW_ZERO } else { ABOVE_ZERO }, (number.abs() / largest).min(1.0));
    let fill = &mut ui.visuals_mut().widgets.inactive.weak_bg_fill;
    *fill = fill.lerp_to_gamma(tint, share as f32);
    ui.spacing_mut().button_padding.x = 1.0;
    ui.spacing_mut().interact_size.x = CELL_WIDTH;
    inputs::number_in(ui, CELL_WIDTH, label, number, largest / POINTS_TO_LARGEST, Numbers::Real, true)
}

fn dot(ui: &mut Ui, scenario: &Scenario, species: usize, width: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, DOT_WIDTH), egui::Sense::hover());
    let [red, green, blue] = Appearance::of(scenario, species).colour.0;
    ui.painter().circle_filled(rect.center(), 4.5, Color32::from_rgb(red, green, blue));
    response.on_hover_text(&scenario.species.keys()[species]);
}
