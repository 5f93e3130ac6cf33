//! Buttons with icons. How loud one is says how much it matters.

use egui::{Align2, Color32, FontId, Response, Sense, Ui, WidgetInfo, vec2};

use super::{icons::Icon, pointing, theme::ACCENT};

const ICON_SIDE: f32 = 16.0;
const TOOL_HEIGHT: f32 = 46.0;
/// A narrower tool has no room for its name.
const NAMED_TOOL_WIDTH: f32 = 38.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Emphasis {
    /// It has no ground until it is pointed at.
    Quiet,
    Plain,
    /// What to do next, or what is chosen.
    Strong,
}

impl Emphasis {
    pub fn strong_if(is_on: bool) -> Self {
        if is_on { Self::Strong } else { Self::Plain }
    }
}

/// The height of a button, and the width of one with an icon alone.
pub(super) fn side(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y.max(28.0)
}

/// An icon alone. Its name is its tooltip.
pub(super) fn icon(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_with(ui, icon, name, Emphasis::Quiet)
}

pub(super) fn icon_with(ui: &mut Ui, icon: Icon, name: &str, emphasis: Emphasis) -> Response {
    let side = side(ui);
    let (response, colour) = ground(ui, vec2(side, side), name, emphasis);
    icon.paint(ui.painter(), response.rect.center(), ICON_SIDE, colour);
    response.on_hover_text(name)
}

pub(super) fn labelled(ui: &mut Ui, icon: Icon, label: &str, emphasis: Emphasis) -> Response {
    let text = ui.painter().layout_no_wrap(label.to_owned(), FontId::proportional(13.5), Color32::PLACEHOLDER);
    let size = vec2(text.size().x + 42.0, side(ui));
    let (response, colour) = ground(ui, size, label, emphasis);
    let left = response.rect.left_center();
    icon.paint(ui.painter(), left + vec2(17.0, 0.0), ICON_SIDE - 1.0, colour);
    ui.painter().galley(left + vec2(31.0, -text.size().y / 2.0), text, colour);
    response
}

/// Its name is under its icon.
pub(super) fn tool(ui: &mut Ui, icon: Icon, name: &str, is_chosen: bool, width: f32) -> Response {
    let emphasis = if is_chosen { Emphasis::Strong } else { Emphasis::Quiet };
    let (response, colour) = ground(ui, vec2(width, TOOL_HEIGHT), name, emphasis);
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_chosen, name));
    let (middle, is_named) = (response.rect.center(), width >= NAMED_TOOL_WIDTH);
    icon.paint(ui.painter(), middle - vec2(0.0, if is_named { 7.0 } else { 0.0 }), 18.0, colour);
    if is_named {
        let font = FontId::proportional((width / 4.3).min(11.5));
        ui.painter().text(middle + vec2(0.0, 13.0), Align2::CENTER_CENTER, name, font, colour);
    }
    response
}

/// Also gives the colour for what goes on it.
fn ground(ui: &mut Ui, size: egui::Vec2, name: &str, emphasis: Emphasis) -> (Response, Color32) {
    let response = ui.allocate_response(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), name));
    let visuals = ui.style().interact(&response);
    let (fill, colour) = match emphasis {
        Emphasis::Quiet if !response.hovered() => (Color32::TRANSPARENT, visuals.text_color()),
        Emphasis::Quiet | Emphasis::Plain => (visuals.weak_bg_fill, visuals.text_color()),
        Emphasis::Strong => {
            (ACCENT.lerp_to_gamma(Color32::WHITE, 0.12 * f32::from(response.hovered())), Color32::WHITE)
        }
    };
    ui.painter().rect_filled(response.rect, 7.0, fill);
    pointing::offer(ui, name, response.rect);
    (response, colour)
}
