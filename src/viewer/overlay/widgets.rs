//! Rows that several parts of the panel share.

use std::ops::RangeInclusive;

use egui::{Color32, Response, Ui};

use super::{
    icons::Icon,
    inputs::{self, Numbers},
    pointing,
};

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
        let help = match self.numbers {
            Numbers::Percent(usual) => format!("{} Here 100% is {}.", self.help, Numbers::Real.text(usual)),
            _ => self.help.to_owned(),
        };
        let row = ui.available_rect_before_wrap();
        pointing::offer(ui, self.label, row.with_max_y(row.top() + ui.spacing().interact_size.y));
        cell(ui, LABEL_WIDTH, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            ui.add(widget).on_hover_text(help.replace('`', ""))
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

/// At the end of the row.
pub(super) fn reset_button(ui: &mut Ui) -> bool {
    let place =
        |ui: &mut Ui| ui.allocate_response(egui::vec2(16.0, ui.spacing().interact_size.y), egui::Sense::click());
    let response = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), place).inner.on_hover_text("Reset");
    let response = named(response, "Reset");
    Icon::RESTART.paint(ui.painter(), response.rect.center(), 12.0, ui.style().interact(&response).text_color());
    response.clicked()
}

/// A label and a list to choose from. Returns the place of what was chosen.
pub(super) fn menu(ui: &mut Ui, label: &str, shown: &str, choices: impl Iterator<Item = String>) -> Option<usize> {
    ui.label(label);
    let list = |ui: &mut Ui| {
        let chosen = choices.enumerate().filter(|(_, choice)| ui.selectable_label(choice == shown, choice).clicked());
        chosen.map(|(index, _)| index).last()
    };
    let menu = egui::ComboBox::from_id_salt(label).selected_text(shown).height(400.0).show_ui(ui, list);
    menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, label));
    menu.inner.flatten()
}

/// The heading of a part of a tab.
pub(super) fn section(ui: &mut Ui, name: &str) {
    ui.add_space(8.0);
    ui.label(egui::RichText::new(name.to_uppercase()).size(11.0).extra_letter_spacing(1.0).weak());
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
