//! The panel's second tab: species, rules, goals, the timeline and every setting.

use egui::{RichText, Ui};

use super::{Errand, Overlay, settings, species};
use crate::viewer::{Studio, tools::Tool};

impl Overlay {
    pub(super) fn build_tab(&mut self, ui: &mut Ui, studio: &Studio) {
        let scenario = &studio.document().scenario;
        self.commands.extend(species::show(ui, scenario));
        ui.separator();
        ui.horizontal(|ui| {
            let has_rule = scenario.species.values().any(|species| species.custom.is_some());
            let rule = if has_rule { "Edit the rule" } else { "Write a rule" };
            for (label, is_open) in [(rule, &mut self.rule_editor.is_open), ("Timeline", &mut self.strip.is_open)] {
                *is_open ^= ui.add(egui::Button::new(label).selected(*is_open)).clicked();
            }
            if !scenario.goals.is_empty() {
                ui.checkbox(&mut self.shows_guides, "Guides");
            }
        });
        self.tools(ui, studio, Tool::FOR_BUILDING);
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
