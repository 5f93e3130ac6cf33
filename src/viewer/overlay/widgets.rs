//! Rows that several parts of the panel share.

use std::ops::RangeInclusive;

use egui::{Color32, Response, Ui};

use super::inputs::{self, Numbers};

pub(super) const LABEL_WIDTH: f32 = 96.0;
pub(super) const KEYED: Color32 = Color32::from_rgb(0xff, 0xc9, 0x4d);

/// A label, a slider that fills the rest, and a button to reset it.
pub(super) struct SliderRow<'a> {
    pub label: &'a str,
    pub help: &'a str,
    pub range: RangeInclusive<f64>,
    pub numbers: Numbers,
    /// What a reset goes back to.
    pub default: Option<f64>,
}

impl SliderRow<'_> {
    /// Returns the new value, if there is one.
    pub fn show(&self, ui: &mut Ui, value: f64) -> Option<f64> {
        let row = |ui: &mut Ui| {
            self.heading(ui, egui::Label::new(self.label).wrap());
            self.slider(ui, value)
        };
        ui.horizontal(row).inner
    }

    pub fn heading(&self, ui: &mut Ui, widget: impl egui::Widget) -> Response {
        cell(ui, LABEL_WIDTH, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            ui.add(widget).on_hover_text(self.help)
        })
    }

    pub fn slider(&self, ui: &mut Ui, mut value: f64) -> Option<f64> {
        let default = self.default.filter(|&default| default != value);
        let has_changed = inputs::slider(ui, self.label, &mut value, self.range.clone(), self.numbers);
        default.filter(|_| reset_button(ui)).or(has_changed.then_some(value))
    }
}

/// Gives a button whose text is short, or is none, a name for screen readers.
pub(super) fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), name));
    response
}

/// An arrow that turns back, at the end of the row. The font has none.
pub(super) fn reset_button(ui: &mut Ui) -> bool {
    let place =
        |ui: &mut Ui| ui.allocate_response(egui::vec2(16.0, ui.spacing().interact_size.y), egui::Sense::click());
    let response = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), place).inner.on_hover_text("Reset");
    let response = named(response, "Reset");
    let on_circle = |step: u8| response.rect.center() + 5.0 * egui::Vec2::angled(0.33 * f32::from(step) - 2.6);
    let (tip, stroke) = (on_circle(0), egui::Stroke::new(1.3, ui.style().interact(&response).text_color()));
    ui.painter().line((0..16).map(on_circle).collect(), stroke);
    ui.painter().line(vec![tip - egui::vec2(0.5, 4.0), tip, tip + egui::vec2(4.0, 0.0)], stroke);
    response.clicked()
}

/// A label that takes just this width.
pub(super) fn label_in(ui: &mut Ui, text: egui::RichText, width: f32) -> Response {
    cell(ui, width, |ui| ui.add(egui::Label::new(text).truncate()))
}

/// A part of a row that is at least this wide.
fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> Response) -> Response {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let filled = |ui: &mut Ui| {
        ui.set_min_size(size);
        contents(ui)
    };
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), filled).inner
}

/// A key's mark. With no colour it is hollow.
pub(super) fn diamond(painter: &egui::Painter, middle: egui::Pos2, fill: Option<Color32>) {
    let corners = [egui::Vec2::UP, egui::Vec2::RIGHT, egui::Vec2::DOWN, egui::Vec2::LEFT].map(|way| middle + 5.0 * way);
    let rim = (1.0, fill.unwrap_or(Color32::from_gray(170)));
    painter.add(egui::Shape::convex_polygon(corners.to_vec(), fill.unwrap_or_default(), rim));
}

/// It is filled if the setting has a track.
pub(super) fn key_button(ui: &mut Ui, name: &str, is_keyed: bool) -> bool {
    let response = ui.allocate_response(egui::vec2(16.0, ui.spacing().interact_size.y), egui::Sense::click());
    let response = named(response, &format!("Key {name}"));
    diamond(ui.painter(), response.rect.center(), is_keyed.then_some(KEYED));
    response.on_hover_text("Keys it at the present step.").clicked()
}
