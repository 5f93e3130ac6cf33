//! What floats over the flock: the inspector, warnings, notices, the Start button and the list of keys.

use egui::{Align2, Context, Rect, RichText, Ui};

use super::{ACCENT, NARROW, Overlay, RED, keys, legend};
use crate::{
    Inspection,
    scenario::rule::Force,
    viewer::{Command, Session, camera::CameraMove, clock::Playback, command::Notice, numbers::brief},
};

const MARGIN: f32 = 12.0;
const AMBER: egui::Color32 = egui::Color32::from_rgb(0xff, 0xd1, 0x80);
/// How long a notice stays, unless it is an error.
const NOTICE_SECONDS: f64 = 8.0;

impl Overlay {
    pub(super) fn cards(&mut self, context: &Context, viewport: Rect, session: &Session) {
        let card = |corner: Align2, contents: &mut dyn FnMut(&mut Ui)| {
            let area = egui::Area::new(egui::Id::unique(corner))
                .pivot(corner)
                .fixed_pos(corner.pos_in_rect(&viewport.shrink(MARGIN)));
            area.show(context, |ui| {
                ui.set_max_width((viewport.width() - 4.0 * MARGIN).clamp(100.0, 560.0));
                egui::Frame::popup(ui.style())
                    .inner_margin(if corner == Align2::LEFT_TOP { 2 } else { 8 })
                    .show(ui, contents);
            });
        };
        let notice = session.notice().filter(|notice| notice.is_error || !self.is_hidden);
        let has_warnings = !self.is_hidden && session.player().warnings().shown().next().is_some();
        if notice.is_some() || has_warnings {
            card(Align2::CENTER_BOTTOM, &mut |ui| {
                if has_warnings {
                    self.commands.extend(warnings(ui, session));
                }
                self.commands.extend(notice.filter(|notice| !stays(ui, notice)).cloned().map(Command::Dismiss));
            });
        }
        if self.shows_keys {
            card(Align2::CENTER_CENTER, &mut keys::list);
        } else if session.player().playback() == Playback::Waiting {
            card(Align2::CENTER_CENTER, &mut |ui| {
                if ui
                    .add_sized([140.0, 48.0], egui::Button::new(RichText::new("Start").size(24.0)).fill(ACCENT))
                    .clicked()
                {
                    self.commands.push(Command::Play(Playback::Running));
                }
            });
        }
        if self.is_hidden {
            return;
        }
        let (is_closed, is_phone) = (self.panel_is_open == Some(false), context.content_rect().width() < NARROW);
        if is_closed || !is_phone {
            card(Align2::LEFT_TOP, &mut |ui| {
                ui.horizontal(|ui| {
                    if is_closed && ui.button("Controls").clicked() {
                        self.panel_is_open = Some(true);
                    }
                    let hint = egui::Button::new(RichText::new("? for keys").size(11.5)).frame(false);
                    self.shows_keys ^= !is_phone && ui.add(hint).clicked();
                });
            });
        }
        if let Some(boid) = session
            .player()
            .readings()
            .status
            .inspection
            .as_ref()
            .filter(|boid| session.simulation().inspected() == Some(boid.id))
        {
            card(Align2::RIGHT_TOP, &mut |ui| inspector(ui, boid, session, &mut self.commands));
        }
    }
}

fn warnings(ui: &mut Ui, session: &Session) -> Option<Command> {
    for warning in session.player().warnings().shown() {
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

fn inspector(ui: &mut Ui, boid: &Inspection, session: &Session, commands: &mut Vec<Command>) {
    let scenario = session.simulation().scenario();
    let species = scenario.species.get_index(boid.species).map_or("", |(name, _)| name);
    let place: Vec<String> =
        boid.position.to_array()[..scenario.dimensions()].iter().map(|&number| brief(number)).collect();
    ui.set_width(190.0);
    ui.strong(format!("{species} {}", boid.id));
    egui::Grid::new("inspector").min_row_height(14.0).spacing([10.0, 2.0]).show(ui, |ui| {
        let neighbours = format!("{}{}", if boid.sampled { "about " } else { "" }, boid.neighbours);
        let declared =
            |name: &&String| scenario.species.get_index(boid.species).is_some_and(|(_, own)| own.has_attribute(name));
        let attributes = boid
            .attributes
            .iter()
            .filter(|(name, _)| declared(name))
            .map(|(name, &value)| (name.as_str(), brief(value)));
        let rows = [
            ("at", place.join(", ")),
            ("speed", brief(boid.velocity.length())),
            ("neighbours", neighbours),
            ("fed", boid.fed.to_string()),
        ];
        for (name, text) in rows.into_iter().chain(attributes) {
            ui.weak(name);
            ui.label(text);
            ui.end_row();
        }
        for ((name, force), Force { colour, .. }) in boid.forces.iter().zip(Force::all()) {
            legend::swatch(ui, colour, name);
            ui.label(RichText::new(brief(force.length())).size(12.0));
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        let mut follows = session.camera().follows();
        commands.extend(
            ui.checkbox(&mut follows, "Follow").changed().then_some(Command::Camera(CameraMove::Follow(follows))),
        );
        commands.extend(ui.button("Stop inspecting").clicked().then_some(Command::StopInspecting));
    });
}
