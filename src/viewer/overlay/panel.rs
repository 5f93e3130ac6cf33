//! The panel, from top to bottom.

use egui::{RichText, Ui};

use super::{Overlay, Request, featured, legend, plots, widgets};
use crate::{
    Scenario,
    scenario::Preset,
    simulation::most_boids,
    viewer::{
        Command, Opening, Session, clock::Playback, command::SPEEDS, document::Edit, numbers::grouped, tools::Tool,
    },
};

impl Overlay {
    pub(super) fn panel(&mut self, ui: &mut Ui, session: &Session) {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Murmuration").size(20.0).strong());
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Close").on_hover_text("Closes this panel. H hides the whole overlay.").clicked() {
                    self.panel_is_open = Some(false);
                }
                self.commands.extend(presets(ui, session));
            });
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.weak(&session.document().scenario.description);
            self.figures(ui, session);
            transport(ui, session, &mut self.commands);
            ui.separator();
            self.commands.extend(flock_size(ui, session));
            let (present, defaults) = (session.present(), &session.document().defaults);
            self.commands.extend(featured::show(ui, &present, defaults));
            self.commands.extend(featured::parameters(ui, &present, defaults));
            ui.horizontal(|ui| self.editors(ui, &present));
            ui.separator();
            self.tools(ui, session);
            ui.separator();
            self.commands.extend(legend::controls(ui, session));
            ui.separator();
            egui::CollapsingHeader::new("Plots")
                .default_open(true)
                .show_unindented(ui, |ui| plots::show(ui, session.player().readings()));
            egui::CollapsingHeader::new("All settings")
                .show_unindented(ui, |ui| self.commands.extend(self.settings.show(ui, session)));
            ui.separator();
            self.files(ui);
        });
    }

    fn figures(&self, ui: &mut Ui, session: &Session) {
        let [frames, steps] = self.rates;
        let step = grouped(session.simulation().step_count());
        ui.label(match session.player().playback() {
            _ if session.is_compiling() => format!("Step {step}  ·  compiling shaders…"),
            Playback::Running => format!("Step {step}  ·  {frames:.0} frames/s  ·  {steps:.0} steps/s"),
            _ => format!("Step {step}  ·  paused"),
        });
        ui.add(egui::Label::new(RichText::new(session.gpu().description()).small().weak()).truncate());
        if let sampled @ 1.. = session.player().readings().status.sampled {
            let warning = format!("{} boids are so crowded that they sample their neighbours", grouped(sampled.into()));
            ui.colored_label(ui.visuals().warn_fg_color, warning)
                .on_hover_text("Set neighbour_budget to 0 to be exact at any cost.");
        }
    }

    fn editors(&mut self, ui: &mut Ui, scenario: &Scenario) {
        let has_rule = scenario.species.values().any(|species| species.custom.is_some());
        let rule = if has_rule { "Edit the rule" } else { "Write a rule" };
        for (label, is_open) in [(rule, &mut self.rule_editor.is_open), ("Timeline", &mut self.strip.is_open)] {
            *is_open ^= ui.add(egui::Button::new(label).selected(*is_open)).clicked();
        }
        if !scenario.goals.is_empty() {
            ui.checkbox(&mut self.shows_guides, "Guides");
        }
    }

    fn tools(&mut self, ui: &mut Ui, session: &Session) {
        for row in Tool::ALL.chunks(4) {
            ui.columns(4, |columns| {
                for (ui, &tool) in columns.iter_mut().zip(row) {
                    let button = egui::Button::new(format!("{tool:?}")).selected(self.tool == tool);
                    if ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).clicked() {
                        self.tool = tool;
                    }
                }
            });
        }
        ui.weak(self.tool.help(session));
    }

    fn files(&mut self, ui: &mut Ui) {
        let buttons = [
            ("Open", Request::Open),
            ("Save scenario", Request::SaveScenario),
            ("Save checkpoint", Request::SaveCheckpoint),
            ("Screenshot", Request::Screenshot),
            ("Full screen", Request::FullScreen),
            #[cfg(target_arch = "wasm32")]
            ("Copy link", Request::CopyLink),
        ];
        ui.horizontal_wrapped(|ui| {
            self.requests.extend(
                buttons.into_iter().filter(|(label, _)| ui.button(*label).clicked()).map(|(_, request)| request),
            );
            self.shows_keys ^= ui.button("Keys").clicked();
        });
    }
}

fn presets(ui: &mut Ui, session: &Session) -> Option<Command> {
    let name = session.document().name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let menu = egui::ComboBox::from_id_salt("preset").selected_text(&name).truncate().height(400.0).show_ui(ui, |ui| {
        let chosen =
            Preset::ALL.iter().filter(|preset| ui.selectable_label(preset.name == name, preset.name).clicked());
        chosen.fold(None, |_, preset| Some(Command::open(Opening::preset(preset.name))))
    });
    menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Preset"));
    menu.inner.flatten()
}

fn transport(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let (playback, mut speed) = (session.player().playback(), session.player().speed());
    ui.horizontal(|ui| {
        let label = if playback == Playback::Running { "Pause" } else { "Play" };
        if ui.add(egui::Button::new(label).min_size(egui::vec2(64.0, 0.0))).clicked() {
            commands.push(Command::PauseOrPlay);
        }
        for (label, command) in
            [("Step", Command::Step(1)), ("Restart", Command::Restart), ("New seed", Command::Reseed)]
        {
            commands.extend(ui.button(label).clicked().then_some(command));
        }
    });
    let can_reset = speed != 1.0;
    let slider = egui::Slider::new(&mut speed, SPEEDS[0]..=SPEEDS[1]).logarithmic(true).max_decimals(2).suffix("×");
    let outcome =
        widgets::row(ui, "Playback", "Slow motion and fast forward. The steps stay the same.", slider, can_reset);
    commands.extend((outcome.changed || outcome.reset).then_some(Command::Speed(if outcome.reset {
        1.0
    } else {
        speed
    })));
}

fn flock_size(ui: &mut Ui, session: &Session) -> Option<Command> {
    let scenario = &session.document().scenario;
    // The other species grow too, and each may round up.
    let share = f64::from(scenario.flock_size().max(1)) / scenario.total_count().max(1) as f64;
    let most = (most_boids(session.gpu(), scenario) as f64 * share) as u32 / 1000 * 1000;
    let mut count = scenario.flock_size();
    let slider = widgets::count_slider(&mut count, 1..=most.max(1));
    let help = "Boids in the largest species. The world grows with it, so the density stays.";
    widgets::row(ui, "Flock size", help, slider, false).changed.then_some(Command::Edit(Edit::FlockSize(count)))
}
