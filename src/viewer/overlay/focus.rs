//! The keyboard's focus: it is always in sight, and its last stop is the flock.

use egui::{Color32, Context, EventFilter, Id, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo};

const RING: Stroke = Stroke { width: 1.5, color: Color32::from_rgb(0x8c, 0xc4, 0xff) };

fn flock() -> Id {
    Id::unique("flock")
}

pub(super) fn is_on_flock(context: &Context) -> bool {
    context.memory(|memory| memory.has_focus(flock()))
}

/// Call it after all other widgets. It also rings whichever has the focus.
pub(super) fn last_stop(ui: &Ui, viewport: Rect) {
    let response = ui.interact(viewport.shrink(3.0), flock(), Sense::focusable_noninteractive());
    let label = "The flock. The arrows move the view, I and O zoom, and Enter uses the tool";
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, label));
    let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(flock(), arrows));
    let focused = ui.memory(egui::Memory::focused).and_then(|id| ui.ctx().read_response(id));
    if let Some(focused) = focused.filter(|focused| focused.interact_rect.is_positive()) {
        ui.ctx().layer_painter(focused.layer_id).rect_stroke(focused.interact_rect, 3.0, RING, StrokeKind::Outside);
    }
}

/// A vertical scroll area that brings a control into sight when Tab reaches it.
pub(super) fn scrolled(ui: &mut Ui, area: egui::ScrollArea, contents: impl FnOnce(&mut Ui)) {
    area.show(ui, |ui| {
        contents(ui);
        let focused = ui.memory(egui::Memory::focused).and_then(|id| ui.ctx().read_response(id));
        let is_cut_off = |focused: &egui::Response| {
            focused.layer_id == ui.layer_id()
                && ui.min_rect().contains(focused.rect.center())
                && focused.interact_rect.height() < focused.rect.height()
        };
        if let Some(focused) = focused.filter(|focused| focused.gained_focus() && is_cut_off(focused)) {
            ui.scroll_to_rect(focused.rect.expand(8.0), None);
        }
    });
}
