//! Rows that several parts of the panel share.

use std::ops::RangeInclusive;

use egui::{Color32, Slider, SliderClamping, Ui};

use crate::{
    scenario::parse_count,
    viewer::{numbers::grouped, numbers::significant},
};

pub(super) const LABEL_WIDTH: f32 = 88.0;
/// Beside a slider: its number, and the reset button.
const NUMBER_WIDTH: f32 = 94.0;
pub(super) const KEYED: Color32 = Color32::from_rgb(0xff, 0xc9, 0x4d);

pub(super) struct Outcome {
    pub changed: bool,
    pub reset: bool,
}

/// A label, a slider that fills the row, and a button to reset it if `can_reset`.
pub(super) fn row(ui: &mut Ui, label: &str, help: &str, slider: Slider<'_>, can_reset: bool) -> Outcome {
    ui.horizontal(|ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(label).wrap()).on_hover_text(help)
        });
        let changed = fill(ui, slider).labelled_by(label.inner.id).changed();
        Outcome { changed, reset: can_reset && reset_button(ui) }
    })
    .inner
}

pub(super) fn fill(ui: &mut Ui, slider: Slider<'_>) -> egui::Response {
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(40.0);
    ui.add(slider.update_while_editing(false))
}

/// An arrow that turns back, at the end of the row. The font has none.
pub(super) fn reset_button(ui: &mut Ui) -> bool {
    let place =
        |ui: &mut Ui| ui.allocate_response(egui::vec2(16.0, ui.spacing().interact_size.y), egui::Sense::click());
    let response = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), place).inner.on_hover_text("Reset");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Reset"));
    let on_circle = |step: u8| response.rect.center() + 5.0 * egui::Vec2::angled(0.33 * f32::from(step) - 2.6);
    let (tip, stroke) = (on_circle(0), egui::Stroke::new(1.3, ui.style().interact(&response).text_color()));
    ui.painter().line((0..16).map(on_circle).collect(), stroke);
    ui.painter().line(vec![tip - egui::vec2(0.5, 4.0), tip, tip + egui::vec2(4.0, 0.0)], stroke);
    response.clicked()
}

/// A label that takes just this room.
pub(super) fn label_in(ui: &mut Ui, text: egui::RichText, size: egui::Vec2) -> egui::Response {
    let label = |ui: &mut Ui| {
        ui.set_min_size(size);
        ui.add(egui::Label::new(text).truncate())
    };
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), label).inner
}

/// A key's mark. With no colour it is hollow.
pub(super) fn diamond(painter: &egui::Painter, middle: egui::Pos2, fill: Option<Color32>) {
    let corners = [egui::Vec2::UP, egui::Vec2::RIGHT, egui::Vec2::DOWN, egui::Vec2::LEFT].map(|way| middle + 5.0 * way);
    painter.add(egui::Shape::convex_polygon(
        corners.to_vec(),
        fill.unwrap_or_default(),
        (1.0, fill.unwrap_or(Color32::from_gray(170))),
    ));
}

/// It is filled if the setting has a track.
pub(super) fn key_button(ui: &mut Ui, name: &str, is_keyed: bool) -> bool {
    let response = ui.allocate_response(egui::vec2(16.0, ui.spacing().interact_size.y), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Key {name}")));
    diamond(ui.painter(), response.rect.center(), is_keyed.then_some(KEYED));
    response.on_hover_text("Keys it at the present step.").clicked()
}

/// A typed number may lie outside the range.
pub(super) fn slider(value: &mut f64, range: RangeInclusive<f64>, whole: bool) -> Slider<'_> {
    let slider = Slider::new(value, range).clamping(SliderClamping::Never);
    let brief = |number: f64, _| significant(4, number).to_string();
    if whole { slider.step_by(1.0).fixed_decimals(0) } else { slider.custom_formatter(brief) }
}

pub(super) fn count_slider(count: &mut u32, range: RangeInclusive<u32>) -> Slider<'_> {
    Slider::new(count, range)
        .logarithmic(true)
        .clamping(SliderClamping::Never)
        .custom_formatter(|count, _| grouped(count as u64))
        .custom_parser(|text| parse_count(text).ok().map(f64::from))
}
