//! The panel's first tab: what there is to try with a scenario as it stands.

use egui::Ui;

use super::{
    Overlay,
    buttons::{self, Emphasis},
    dock::Dock,
    featured,
    icons::Icon,
    inputs::Numbers,
    legend,
    widgets::{self, SliderRow, section},
};
use crate::{
    Scenario,
    digits::grouped,
    render::palette::FieldAppearance,
    simulation::{most_boids, most_field_cells},
    viewer::{
        Command, Studio,
        document::Edit,
        studio::SPEEDS,
        tools::{Brush, Tool},
    },
};

impl Overlay {
    pub(super) fn explore_tab(&mut self, ui: &mut Ui, studio: &Studio) {
        let (present, defaults) = (studio.present(), &studio.document().defaults);
        self.introduction(ui, studio);
        if let sampled @ 1.. = studio.player().readings().status.sampled {
            let warning = format!("{} boids are so crowded that they sample their neighbours", grouped(sampled.into()));
            ui.colored_label(ui.visuals().warn_fg_color, warning)
                .on_hover_text("Set neighbour_budget to 0 to be exact at any cost.");
        }
        if self.hand.tool == Tool::Brush {
            section(ui, "The brush");
            brush_settings(ui, &mut self.hand.brush, &present);
        }
        section(ui, "Change");
        self.commands.extend(featured::show(ui, &present, defaults));
        // The rule's editor has these while it is open.
        if self.dock != Some(Dock::Rule) {
            self.commands.extend(featured::parameters(ui, &present, defaults));
        }
        if !features_its_count(&present) {
            self.commands.extend(flock_size(ui, studio));
        }
        section(ui, "Measure");
        if let Some(name) = self.plots.show(ui, studio) {
            self.toggle_dock(Dock::Plot(name));
        }
        let emphasis = Emphasis::strong_if(self.dock == Some(Dock::Experiment));
        let experiment = buttons::labelled(ui, Icon::FLASK, "Experiment", emphasis);
        if experiment.on_hover_text("Tries a slider at many values, and plots what comes of it.").clicked() {
            self.toggle_dock(Dock::Experiment);
        }
        section(ui, "View");
        self.commands.extend(legend::controls(ui, studio));
        self.commands.extend(playback(ui, studio));
        ui.horizontal_wrapped(|ui| {
            self.commands.extend(ui.button("New seed").clicked().then_some(Command::Reseed));
            self.commands.extend(ui.button("Reset view").clicked().then(|| super::keys::reset_view(studio)));
        });
    }
}

/// Flock size would then seem to repeat that slider, so it moves to the second tab.
pub(super) fn features_its_count(scenario: &Scenario) -> bool {
    let count = scenario.species_key(scenario.largest_species()).child("count").to_string();
    scenario.controls.iter().any(|control| control.keys.contains(&count))
}

fn brush_settings(ui: &mut Ui, brush: &mut Brush, scenario: &Scenario) {
    let Some((index, value)) = brush.paint(scenario) else { return };
    if scenario.fields.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            widgets::label_in(ui, "Field".into(), widgets::LABEL_WIDTH);
            for (place, name) in scenario.fields.keys().enumerate() {
                if ui.add(egui::Button::new(name).selected(place == index)).clicked() {
                    (brush.field, brush.value) = (name.clone(), None);
                }
            }
        });
    }
    let (help, [low, high]) = ("What the painted cells get.", FieldAppearance::of(scenario, index).range);
    let row = SliderRow { label: "Value", help, range: low..=high, numbers: Numbers::Real, default: Some(high) };
    brush.value = row.show(ui, value).or(brush.value);
    let help = "The brush's radius on the screen.";
    let row = SliderRow { label: "Brush size", help, range: 1.0..=150.0, numbers: Numbers::Whole, default: None };
    brush.radius = row.show(ui, brush.radius.into()).map_or(brush.radius, |radius| radius.max(0.0) as f32);
}

fn playback(ui: &mut Ui, studio: &Studio) -> Option<Command> {
    let (help, [slowest, fastest]) = ("Slow motion and fast forward. The steps stay the same.", SPEEDS);
    let row =
        SliderRow { label: "Playback", help, range: slowest..=fastest, numbers: Numbers::Factor, default: Some(1.0) };
    row.show(ui, studio.player().speed()).map(|speed| Command::Speed(speed.max(0.0)))
}

pub(super) fn flock_size(ui: &mut Ui, studio: &Studio) -> Option<Command> {
    let scenario = &studio.document().scenario;
    // The other species grow too, and each may round up.
    let share = f64::from(scenario.flock_size().max(1)) / scenario.total_count().max(1) as f64;
    // So do the fields, on each axis.
    let by_fields = 0.99 * most_field_cells(studio.gpu()) as f64 / scenario.field_cells() as f64;
    let by_boids = most_boids(studio.gpu(), scenario) as f64 * share;
    let most = by_boids.min(by_fields * f64::from(scenario.flock_size().max(1))) as u32 / 1000 * 1000;
    let help = match scenario.world.keeps_size {
        true => "Boids in the largest species.",
        false => "Boids in the largest species. The world grows with it, so the density stays.",
    };
    let range = 1.0..=most.max(1).into();
    let row = SliderRow { label: "Flock size", help, range, numbers: Numbers::Count, default: None };
    row.show(ui, scenario.flock_size().into()).map(|count| Command::Edit(Edit::FlockSize(count as u32)))
}
