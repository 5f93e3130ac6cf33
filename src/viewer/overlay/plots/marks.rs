//! Marks on a plot over time, where settings were changed.

use egui::{Align2, FontId, Rect, Ui, pos2};
use egui_plot::PlotTransform;

use crate::{
    scenario::Key,
    viewer::{
        Studio,
        document::featured::{keys_of, sliders, three_rules},
        overlay::{featured::numbers_of, theme::AMBER},
        player::adjustments::{Level, Mark},
    },
};

/// Labels take turns on this many lines, so that neighbours don't overlap.
const LINES: usize = 4;
const MOST_LABELS: usize = 24;

/// A line at each change, and a band over the steps of a drag.
pub(super) fn paint(ui: &Ui, transform: &PlotTransform, studio: &Studio, has_labels: bool) {
    let (frame, marks) = (*transform.frame(), studio.player().readings().adjustments.marks());
    let painter = ui.painter_at(frame);
    for (index, mark) in marks.iter().enumerate() {
        let [first, last] =
            mark.steps.map(|step| transform.position_from_point_x(step as f64).min(frame.right() - 1.0));
        painter.rect_filled(Rect::from_x_y_ranges(first..=last, frame.y_range()), 0.0, AMBER.gamma_multiply(0.1));
        painter.vline(last, frame.y_range(), (1.0, AMBER.gamma_multiply(0.7)));
        if has_labels && marks.len() - index <= MOST_LABELS && last >= frame.left() {
            let text = painter.layout_no_wrap(label(mark, studio), FontId::proportional(12.0), AMBER);
            let top = frame.top() + 4.0 + 16.0 * (index % LINES) as f32;
            let rect = match last + text.size().x + 4.0 < frame.right() {
                true => Align2::LEFT_TOP.anchor_size(pos2(last + 4.0, top), text.size()),
                false => Align2::RIGHT_TOP.anchor_size(pos2(last - 4.0, top), text.size()),
            };
            painter.rect_filled(rect.expand(1.0), 2.0, ui.visuals().extreme_bg_color.gamma_multiply(0.8));
            painter.galley(rect.min, text, AMBER);
        }
    }
}

/// The label of the slider that has this setting, or its switch.
pub(super) fn slider_of(key: &Key, studio: &Studio) -> Option<String> {
    let (scenario, defaults) = (&studio.document().scenario, &studio.document().defaults);
    let mut all = three_rules(scenario, defaults).into_iter().chain(sliders(scenario, defaults));
    all.find(|slider| keys_of(slider).any(|own| own.overlaps(key))).map(|slider| slider.label)
}

/// Of several settings, it names one that has a slider.
fn label(Mark { settings, .. }: &Mark<'_>, studio: &Studio) -> String {
    let named = settings.iter().take(8).find_map(|&(key, level)| Some((slider_of(key, studio)?, key, level)));
    let (name, key, level) = named.unwrap_or_else(|| (settings[0].0.to_string(), settings[0].0, settings[0].1));
    match level {
        Level::Number(number) => format!("{name} {}", numbers_of(key, &studio.document().defaults).text(*number)),
        Level::Text(text) => format!("{name} {text}"),
    }
}
