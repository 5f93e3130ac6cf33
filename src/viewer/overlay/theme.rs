//! The overlay's colours, and the frames round its parts.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, TextStyle};

pub(super) const ACCENT: Color32 = Color32::from_rgb(0x2f, 0x6f, 0xd0);
pub(super) const PANEL: Color32 = Color32::from_rgb(17, 21, 29);
/// Of a part that stands out from the panel.
pub(super) const RAISED: Color32 = Color32::from_rgb(28, 38, 56);
pub(super) const RED: Color32 = Color32::from_rgb(0xff, 0x8a, 0x80);
pub(super) const AMBER: Color32 = Color32::from_rgb(0xff, 0xd1, 0x80);
/// For curves. A species' own colour may not show on the panel.
const CURVES: [u32; 8] = [0x6fb1ff, 0xff9420, 0x52d6a4, 0xc792ff, 0xff8fb1, 0xffe066, 0x4dd4e8, 0xd0d0d0];

pub(super) fn curve_colour(index: usize) -> Color32 {
    let [_, red, green, blue] = CURVES[index % CURVES.len()].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// For what floats over the flock.
pub(super) fn floating(margin: i8) -> Frame {
    let frame = Frame::NONE.fill(PANEL.gamma_multiply(0.94)).stroke((1.0, Color32::from_white_alpha(16)));
    frame.corner_radius(10).inner_margin(margin)
}

pub(super) fn raised() -> Frame {
    Frame::NONE.fill(RAISED).corner_radius(8).inner_margin(Margin::symmetric(10, 8))
}

pub(super) fn apply(context: &Context, is_for_fingers: bool) {
    context.set_theme(egui::Theme::Dark);
    // A finger that rests is still pressing, and on a slow frame a tap is still a tap.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        visuals.extreme_bg_color = Color32::from_rgb(10, 13, 19);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        (visuals.popup_shadow, visuals.window_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        visuals.weak_text_color = Some(Color32::from_rgb(158, 168, 184));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(226, 231, 240);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(38, 45, 58);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(226, 231, 240);
        widgets.inactive.weak_bg_fill = Color32::from_rgb(38, 45, 59);
        widgets.inactive.bg_fill = Color32::from_rgb(52, 60, 76);
        for state in [&mut widgets.hovered, &mut widgets.active] {
            (state.weak_bg_fill, state.bg_fill) = (Color32::from_rgb(56, 66, 86), Color32::from_rgb(76, 88, 112));
        }
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.corner_radius = CornerRadius::same(5);
        }
        for kind in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(kind, FontId::proportional(13.5));
        }
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.slider_rail_height = 5.0;
        style.spacing.interact_size.y = if is_for_fingers { 32.0 } else { 22.0 };
        style.spacing.icon_width = if is_for_fingers { 20.0 } else { 14.0 };
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
    });
}
