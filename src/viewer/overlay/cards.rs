//! What floats over the flock: the bars, the inspector, warnings, notices, the Start button and the list of keys.

use egui::{Align2, Context, Rect, RichText, Ui};

use super::{
    Errand, Overlay, focus, inspector, keys,
    theme::{self, ACCENT, AMBER, RED},
};
use crate::viewer::{Command, Studio, player::Playback, studio::Notice};

const MARGIN: f32 = 10.0;
const MESSAGES: &str = "messages";
/// Over a lower view of the flock, the bars leave out their texts. Over a still lower one there are no tools.
const HEIGHTS: [f32; 2] = [340.0, 250.0];
/// How long a notice stays, unless it is an error.
const NOTICE_SECONDS: f64 = 8.0;

impl Overlay {
    pub(super) fn cards(&mut self, context: &Context, viewport: Rect, studio: &Studio) {
        let (mut room, has_fingers) = (viewport.shrink(MARGIN), self.has_fingers(context));
        let (is_narrow, has_room) = (self.sizing().is_narrow(), viewport.height() >= HEIGHTS[0]);
        if !self.is_hidden && !self.shows_panel() {
            let bar = card(context, "title", Align2::LEFT_TOP, room, |ui| self.title_bar(ui, studio, has_room));
            // On a narrow screen the inspector goes below it.
            if room.width() - bar.width() < 220.0 {
                room.min.y = bar.bottom() + MARGIN / 2.0;
            }
        }
        if !self.is_hidden && viewport.height() >= HEIGHTS[1] && !(is_narrow && self.dock.is_some()) {
            let bar = card(context, "tools", Align2::CENTER_BOTTOM, room, |ui| self.toolbar(ui, studio, has_room));
            room.max.y = bar.top() - MARGIN / 2.0;
        }
        let notice = studio.notice().filter(|notice| notice.is_error || !self.is_hidden);
        let has_warnings = !self.is_hidden && studio.player().warnings.shown().next().is_some();
        let offer = self.offers.first().cloned().filter(|_| !self.is_hidden);
        if notice.is_some() || has_warnings || offer.is_some() {
            card(context, MESSAGES, Align2::CENTER_BOTTOM, room, |ui| {
                if has_warnings {
                    self.commands.extend(warnings(ui, studio));
                }
                self.commands.extend(notice.filter(|notice| !stays(ui, notice)).cloned().map(Command::Dismiss));
                self.errands.extend(offer.and_then(|name| answer_to_offer(ui, &name, self.offers.len())));
            });
        }
        if self.shows_keys {
            card(context, "keys", Align2::CENTER_CENTER, room, |ui| {
                let height = room.height() - 2.0 * ui.spacing().interact_size.y;
                let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                focus::scrolled(ui, area, |ui| keys::list(ui, has_fingers));
                self.shows_keys = !ui.button("Got it").clicked();
            });
        } else if studio.player().playback() == Playback::Waiting {
            card(context, "start", Align2::CENTER_CENTER, viewport, |ui| {
                let start = egui::Button::new(RichText::new("Start").size(24.0)).fill(ACCENT);
                self.commands
                    .extend(ui.add_sized([140.0, 48.0], start).clicked().then_some(Command::Play(Playback::Running)));
            });
        }
        if let Some(boid) = studio.player().inspection().filter(|_| !self.is_hidden && !is_narrow) {
            card(context, "inspector", Align2::RIGHT_TOP, room, |ui| {
                ui.set_width(200.0);
                inspector::show(ui, boid, studio, 1, &mut self.commands);
            });
        }
    }

    /// Stands in for the picture while the flock warms up.
    pub(super) fn veil(&self, ui: &Ui, studio: &Studio, progress: f32) {
        let (screen, painter) = (ui.max_rect(), ui.painter());
        let middle = egui::Pos2::from(studio.projection().middle.to_array()) / ui.pixels_per_point();
        let bar = Rect::from_center_size(middle + egui::vec2(0.0, 22.0), egui::vec2(180.0, 3.0));
        painter.rect_filled(screen, 0.0, egui::Color32::from_rgb(0x0a, 0x10, 0x18));
        let font = egui::FontId::proportional(15.0);
        painter.text(middle, Align2::CENTER_CENTER, "The flock is gathering", font, ui.visuals().text_color());
        painter.rect_filled(bar, 1.5, ui.visuals().widgets.inactive.bg_fill);
        painter.rect_filled(bar.with_max_x(bar.left() + progress * bar.width()), 1.5, ACCENT);
    }
}

/// Returns where it lies.
fn card(context: &Context, name: &str, corner: Align2, room: Rect, contents: impl FnOnce(&mut Ui)) -> Rect {
    let area = egui::Area::new(egui::Id::unique(("card", name))).pivot(corner).fixed_pos(corner.pos_in_rect(&room));
    let framed = |ui: &mut Ui| {
        ui.set_max_width(room.width().clamp(100.0, 620.0));
        theme::floating(if name == "tools" { 4 } else { 8 }).show(ui, contents);
    };
    // Messages lie over all else. Left to egui, their place would depend on what was shown or clicked last.
    let order = if name == MESSAGES { egui::Order::Foreground } else { egui::Order::Middle };
    area.order(order).sense(egui::Sense::CLICK).show(context, framed).response.rect
}

/// `count` pieces of work are waiting, of which this is the first.
fn answer_to_offer(ui: &mut Ui, name: &str, count: usize) -> Option<Errand> {
    let place =
        if count > 1 { format!(" This is the latest of {count} pieces of unsaved work.") } else { String::new() };
    ui.add(egui::Label::new(format!("Your changes to {name} were not saved.{place}")).wrap());
    let answers = [("Bring them back", Errand::AcceptOffer(0)), ("Discard them", Errand::DeclineOffers(1))];
    let answers = answers.into_iter().chain((count > 1).then_some(("Discard all", Errand::DeclineOffers(usize::MAX))));
    let row = |ui: &mut Ui| {
        answers.fold(None, |chosen, (label, errand)| ui.button(label).clicked().then_some(errand).or(chosen))
    };
    ui.horizontal_wrapped(row).inner
}

fn warnings(ui: &mut Ui, studio: &Studio) -> Option<Command> {
    for warning in studio.player().warnings.shown() {
        ui.add(egui::Label::new(RichText::new(warning.to_string()).color(AMBER)).wrap());
    }
    ui.button("Understood").clicked().then_some(Command::DismissWarnings)
}

/// Shows a notice, and returns whether it should stay.
fn stays(ui: &mut Ui, notice: &Notice) -> bool {
    let (id, now) = (egui::Id::unique(&notice.text), ui.input(|input| input.time));
    let age = now - ui.data_mut(|data| *data.get_temp_mut_or(id, now));
    let colour = if notice.is_error { RED } else { ui.visuals().text_color() };
    ui.add(egui::Label::new(RichText::new(&notice.text).color(colour)).wrap());
    let stays = if notice.is_error { !ui.button("Dismiss").clicked() } else { age < NOTICE_SECONDS };
    if !stays {
        ui.data_mut(|data| data.remove::<f64>(id));
        ui.ctx().request_repaint();
    } else if !notice.is_error {
        ui.ctx().request_repaint_after_secs((NOTICE_SECONDS - age) as f32);
    }
    stays
}
