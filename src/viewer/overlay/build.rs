//! The panel's second tab: species, rules, lessons, the timeline and every setting.

use egui::{RichText, Ui};

use super::{
    Errand, Overlay,
    buttons::{self, Emphasis},
    dock::Dock,
    explore,
    icons::Icon,
    settings, species,
    widgets::section,
};
use crate::viewer::Studio;

impl Overlay {
    pub(super) fn build_tab(&mut self, ui: &mut Ui, studio: &Studio) {
        let scenario = &studio.document().scenario;
        section(ui, "Species");
        self.commands.extend(species::show(ui, scenario));
        if explore::features_its_count(scenario) {
            self.commands.extend(explore::flock_size(ui, studio));
        }
        section(ui, "Make");
        ui.horizontal_wrapped(|ui| {
            let has_rule = scenario.species.values().any(|species| species.custom.is_some());
            let rule = if has_rule { "Edit the rule" } else { "Write a rule" };
            if buttons::labelled(ui, Icon::CODE, rule, Emphasis::strong_if(self.dock == Some(Dock::Rule))).clicked() {
                self.toggle_dock(Dock::Rule);
            }
            let lesson = if scenario.lesson.is_empty() { "Write a lesson" } else { "Edit the lesson" };
            if buttons::labelled(ui, Icon::BOOK, lesson, Emphasis::Plain).clicked() {
                self.write_lesson(studio);
            }
            let emphasis = Emphasis::strong_if(self.strip.is_open);
            self.strip.is_open ^= buttons::labelled(ui, Icon::TIMELINE, "Timeline", emphasis).clicked();
            if !scenario.goals.is_empty() {
                ui.checkbox(&mut self.shows_guides, "Guides");
            }
        });
        ui.separator();
        egui::CollapsingHeader::new("All settings")
            .show_unindented(ui, |ui| self.commands.extend(settings::show(ui, studio)));
        ui.separator();
        let checkpoint = ui.button("Save checkpoint").on_hover_text("Saves the boids as well as the settings.");
        self.errands.extend(checkpoint.clicked().then_some(Errand::SaveCheckpoint));
        let device = format!("{:.0} frames/s on {}", self.rates.frames, studio.gpu().description());
        ui.label(RichText::new(device).size(11.0).weak());
    }
}
