//! How the overlay fits the screen: where the panel goes, and how large the controls are.

use egui::{Context, Vec2};

use super::theme;

const PANEL_WIDTH: f32 = 344.0;
/// Beside the panel, a screen narrower than this would have no room for the flock.
const NARROW: f32 = 700.0;
/// A phone that is held sideways is lower than this.
const LOW: f32 = 500.0;
const ZOOMS: [f32; 3] = [1.0, 1.25, 1.5];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

    pub fn is_narrow(self) -> bool {
        self.is_narrow
    }

    pub fn set_style(self, context: &Context) {
        theme::apply(context, self.is_for_fingers);
    }
}

/// Goes round the sizes of text, and of all else with it. The largest suits a projector.
pub(super) fn enlarge(context: &Context) {
    context.set_zoom_factor(ZOOMS.into_iter().find(|&zoom| zoom > context.zoom_factor()).unwrap_or(ZOOMS[0]));
}

/// With our margins, and no edge to see or drag.
pub(super) fn plain(panel: egui::Panel, style: &egui::Style) -> egui::Panel {
    let frame = egui::Frame::side_top_panel(style).inner_margin(egui::Margin::symmetric(12, 8));
    panel.resizable(false).show_separator_line(false).frame(frame)
}
