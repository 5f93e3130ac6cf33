//! The panel under the flock, which holds one large thing at a time. The view makes room for it, so it hides no boid.

use egui::{Align, Layout, RichText, Ui};

use super::{Errand, Overlay, buttons, icons::Icon, inspector, sizing};
use crate::viewer::Studio;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Dock {
    /// The one of this name.
    Plot(String),
    Experiment,
    Rule,
}

impl Overlay {
    pub(super) fn toggle_dock(&mut self, dock: Dock) {
        self.dock = Some(dock).filter(|dock| self.dock.as_ref() != Some(dock));
    }

    /// A narrow screen has room for one of the two.
    pub(super) fn shows_panel(&self) -> bool {
        self.panel_is_open && !(self.sizing().is_narrow() && self.dock.is_some())
    }

    pub(super) fn show_dock(&mut self, ui: &mut Ui, studio: &Studio) {
        let Some(dock) = self.dock.clone() else { return };
        let share = if self.sizing().is_small() { 0.6 } else { 0.45 };
        let panel = egui::Panel::bottom("dock").exact_size((share * ui.max_rect().height()).min(520.0));
        sizing::plain(panel, ui.style()).show(ui, |ui| {
            let (title, kind) = match &dock {
                Dock::Plot(name) => (name.as_str(), "plot"),
                Dock::Experiment => ("Experiment", "experiment"),
                Dock::Rule => ("A rule of your own", "rule"),
            };
            ui.horizontal(|ui| {
                ui.label(RichText::new(title).size(15.0).strong());
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.dock.take_if(|_| buttons::icon(ui, Icon::CLOSE, &format!("Close the {kind}")).clicked());
                    let errand = match &dock {
                        Dock::Plot(_) => Some(Errand::SavePlots),
                        Dock::Experiment => studio.experiment().map(|_| Errand::SaveExperiment),
                        Dock::Rule => None,
                    };
                    self.errands.extend(errand.filter(|_| ui.button("Save as CSV").clicked()));
                });
            });
            match &dock {
                Dock::Plot(name) => _ = self.dock.take_if(|_| !self.plots.show_enlarged(ui, name, studio)),
                Dock::Experiment => self.commands.extend(self.experiment.show(ui, studio)),
                Dock::Rule => self.commands.extend(self.rule_editor.show(ui, studio)),
            }
        });
    }

    /// On a narrow screen a card would cover the boid that it is about.
    pub(super) fn dock_inspector(&mut self, ui: &mut Ui, studio: &Studio) {
        let boid = studio.player().inspection().filter(|_| self.sizing().is_narrow());
        let was_inspecting = std::mem::replace(&mut self.was_inspecting, boid.is_some());
        self.panel_is_open &= was_inspecting || boid.is_none();
        if let Some(boid) = boid.filter(|_| !self.panel_is_open && self.dock.is_none()) {
            let panel = sizing::plain(egui::Panel::bottom("inspector"), ui.style());
            panel.show(ui, |ui| inspector::show(ui, boid, studio, 2, &mut self.commands));
        }
    }
}
