//! How the overlay fits the screen: where the panel goes, and how large the controls are.

use egui::{Color32, Context, Vec2};

use super::ACCENT;

const PANEL_WIDTH: f32 = 344.0;
/// Beside the panel, a screen narrower than this would have no room for the flock.
const NARROW: f32 = 700.0;
/// A phone that is held sideways is lower than this.
const LOW: f32 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sizing {
    is_narrow: bool,
    is_low: bool,
    is_for_fingers: bool,
}

impl Sizing {
    pub fn of(screen: Vec2, is_handheld: bool) -> Self {
        let is_narrow = screen.x < NARROW && screen.x < 1.5 * screen.y;
        Self { is_narrow, is_low: screen.y < LOW, is_for_fingers: is_handheld || is_narrow }
    }

    /// Whether the flock should have the screen to itself at first.
    pub fn is_small(self) -> bool {
        self.is_narrow || self.is_low
    }

    /// On a narrow screen it rises from the bottom.
    pub fn panel(self, style: &egui::Style, screen: Vec2) -> egui::Panel {
        let panel = match self.is_narrow {
            true => egui::Panel::bottom("sheet").exact_size((0.56 * screen.y).max(screen.y.min(320.0))),
            false => egui::Panel::left("panel").exact_size(PANEL_WIDTH),
        };
        plain(panel, style)
    }

    pub fn set_style(self, context: &Context) {
        context.set_theme(egui::Theme::Dark);
        // A finger that rests is still pressing, and on a slow frame a tap is still a tap.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        context.global_style_mut(|style| {
            let visuals = &mut style.visuals;
            visuals.panel_fill = Color32::from_rgb(17, 21, 29);
            visuals.window_fill = visuals.panel_fill;
            visuals.selection.bg_fill = ACCENT;
            visuals.selection.stroke.color = Color32::WHITE;
            (visuals.popup_shadow, visuals.window_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
            visuals.slider_trailing_fill = true;
            visuals.weak_text_color = Some(Color32::from_gray(155));
            visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
            visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
            visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(42, 49, 62);
            visuals.widgets.inactive.bg_fill = Color32::from_rgb(52, 60, 76);
            style.spacing.item_spacing = egui::vec2(6.0, 6.0);
            style.spacing.button_padding = egui::vec2(7.0, 3.0);
            style.spacing.interact_size.y = if self.is_for_fingers { 32.0 } else { 21.0 };
            style.spacing.icon_width = if self.is_for_fingers { 20.0 } else { 14.0 };
            style.spacing.scroll = egui::style::ScrollStyle::solid();
            style.interaction.selectable_labels = false;
        });
    }
}

/// With our margins, and no edge to see or drag.
pub(super) fn plain(panel: egui::Panel, style: &egui::Style) -> egui::Panel {
    let frame = egui::Frame::side_top_panel(style).inner_margin(egui::Margin::symmetric(12, 8));
    panel.resizable(false).show_separator_line(false).frame(frame)
}
