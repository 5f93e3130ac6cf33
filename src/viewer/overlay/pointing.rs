//! A lesson's way to point at a control: a ring round whichever has that label.

use egui::{Context, Id, Rect, StrokeKind, Ui};

use super::theme::AMBER;

#[derive(Clone, Default)]
struct Target {
    label: String,
    /// It is brought into sight once, and the user may then scroll away.
    has_been_shown: bool,
}

fn id() -> Id {
    Id::unique("pointing")
}

/// Call it in each frame, before the controls.
pub(super) fn point_at(context: &Context, label: Option<&str>) {
    context.data_mut(|data| {
        let (target, label) = (data.get_temp_mut_or_default::<Target>(id()), label.unwrap_or_default().trim());
        if target.label != label {
            *target = Target { label: label.to_owned(), has_been_shown: false };
        }
    });
}

/// Says where the control with this label is.
pub(super) fn offer(ui: &Ui, label: &str, rect: Rect) {
    let was_shown = ui.data_mut(|data| {
        let target = data.get_temp_mut_or_default::<Target>(id());
        let is_it = !label.is_empty() && target.label.eq_ignore_ascii_case(label);
        is_it.then(|| std::mem::replace(&mut target.has_been_shown, true))
    });
    if let Some(was_shown) = was_shown {
        let painter =
            ui.ctx().layer_painter(ui.layer_id()).with_clip_rect(ui.clip_rect().expand2(egui::vec2(5.0, 0.0)));
        painter.rect_stroke(rect.expand(1.5), 7.0, (2.0, AMBER), StrokeKind::Outside);
        if !was_shown && !ui.clip_rect().contains_rect(rect) {
            ui.scroll_to_rect(rect.expand(12.0), None);
        }
    }
}
