//! The card of the inspected boid.

use egui::{RichText, Ui};

use super::{legend, numbers::brief};
use crate::{
    Inspection,
    scenario::rule::Force,
    viewer::{Command, Studio, document::edits::THREE_RULES, studio::CameraMove},
};

/// It has this many `columns` of names and values.
pub(super) fn show(ui: &mut Ui, boid: &Inspection, studio: &Studio, columns: usize, commands: &mut Vec<Command>) {
    let scenario = studio.simulation().scenario();
    let species = scenario.species.get_index(boid.species).map_or("", |(name, _)| name);
    let place: Vec<String> =
        boid.position.to_array()[..scenario.dimensions()].iter().map(|&number| brief(number)).collect();
    ui.strong(format!("{species} {}", boid.id));
    egui::Grid::new("inspector").min_row_height(14.0).spacing([10.0, 2.0]).show(ui, |ui| {
        let mut cells = 0_usize;
        let mut end_cell = |ui: &mut Ui| {
            cells += 1;
            cells.is_multiple_of(columns).then(|| ui.end_row());
        };
        let neighbours = format!("{}{}", if boid.sampled { "about " } else { "" }, boid.neighbours);
        let declared =
            |name: &&String| scenario.species.get_index(boid.species).is_some_and(|(_, own)| own.has_attribute(name));
        let attributes = boid.attributes.iter().filter(|(name, _)| declared(name));
        let attributes = attributes.map(|(name, &value)| (name.as_str(), brief(value)));
        let rows = [
            ("at", place.join(", ")),
            ("speed", brief(boid.velocity.length())),
            ("neighbours", neighbours),
            ("fed", boid.fed.to_string()),
        ];
        for (name, text) in rows.into_iter().chain(attributes) {
            ui.weak(name);
            ui.label(text);
            end_cell(ui);
        }
        for ((name, force), Force { colour, .. }) in boid.forces.iter().zip(Force::all()) {
            // Another force gets its row once it has acted on this boid.
            let id = egui::Id::unique((studio.document().opening, boid.id, name));
            let has_acted = ui.data_mut(|data| {
                let has_acted = data.get_temp_mut_or(id, THREE_RULES.contains(&name));
                *has_acted |= force != glam::Vec3::ZERO;
                *has_acted
            });
            if has_acted {
                legend::swatch(ui, colour, name);
                ui.label(RichText::new(brief(force.length())).size(12.0));
                end_cell(ui);
            }
        }
    });
    ui.horizontal(|ui| {
        let mut follows = studio.camera().follows;
        commands.extend(
            ui.checkbox(&mut follows, "Follow").changed().then_some(Command::Camera(CameraMove::Follow(follows))),
        );
        commands.extend(ui.button("Stop inspecting").clicked().then_some(Command::StopInspecting));
    });
}
