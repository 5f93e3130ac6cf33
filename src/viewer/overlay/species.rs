//! The species: their names and counts, and a table of who flocks with, hunts and flees whom.

use egui::{
    PopupCloseBehavior, RichText, Ui, Vec2,
    containers::menu::{MenuButton, MenuConfig},
    vec2,
};

use super::{
    edit_of,
    inputs::{self, Numbers},
    widgets,
};
use crate::{
    Scenario,
    render::palette::Appearance,
    scenario::{MAX_SPECIES, members},
    viewer::{
        Command,
        document::{Edit, Relation, Tie},
    },
};

pub(super) fn show(ui: &mut Ui, scenario: &Scenario) -> Vec<Command> {
    let mut commands = Vec::new();
    for index in 0..scenario.species.len() {
        ui.horizontal(|ui| commands.extend(identity(ui, scenario, index)));
    }
    if ui.add_enabled(scenario.species.len() < MAX_SPECIES, egui::Button::new("Add a species")).clicked() {
        let news =
            (!scenario.look.colour_by.shows_species()).then(|| Command::say("Boids now have their species' colours."));
        commands.extend(news.into_iter().chain([Command::Edit(Edit::AddSpecies)]));
    }
    let width = ((ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0).floor();
    ui.horizontal(|ui| {
        for heading in ["Who"].into_iter().chain(Relation::ALL.map(|(_, verb)| verb)) {
            widgets::label_in(ui, RichText::new(heading).weak(), width);
        }
    });
    for (who, name) in scenario.species.keys().enumerate() {
        ui.horizontal(|ui| {
            let size = vec2(width, ui.spacing().interact_size.y);
            widgets::label_in(ui, name.into(), width);
            for relation in Relation::ALL {
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                ui.allocate_ui_with_layout(size, layout, |ui| commands.extend(cell(ui, scenario, who, relation, size)));
            }
        });
    }
    commands
}

/// The commands that make a tie or undo it, and say what else that changes.
pub(super) fn relating(scenario: &Scenario, tie: Tie, holds: bool) -> impl Iterator<Item = Command> + use<> {
    let names = scenario.species.keys();
    let (hunter, prey) = (&names[tie.who], &names[tie.whom]);
    let news = (holds && tie.makes_a_hunter(scenario)).then(|| {
        Command::say(format!(
            "{hunter} is now a hunter: few, large and fast. It chases the nearest {prey}, which flees it."
        ))
    });
    news.into_iter().chain([Command::Edit(Edit::Relate(tie, holds))])
}

fn identity(ui: &mut Ui, scenario: &Scenario, index: usize) -> Vec<Command> {
    let (name, key, mut changes) = (&scenario.species.keys()[index], scenario.species_key(index), Vec::new());
    let (mut colour, mut count) = (Appearance::of(scenario, index).colour, f64::from(scenario.species[index].count));
    if widgets::named(ui.color_edit_button_srgb(&mut colour.0), &format!("Colour of {name}")).changed() {
        changes.push((key.child("look").child("colour"), Some(String::from(colour).into())));
    }
    let new_name = inputs::word(ui, &format!("Name of {name}"), name, ui.available_width() - 140.0);
    let pace = count / 50.0;
    if inputs::number(ui, &format!("Count of {name}"), &mut count, pace, Numbers::Count, false) {
        changes.push((key.child("count"), Some(count.max(0.0).into())));
    }
    let removal = ui.add_enabled(scenario.species.len() > 1, egui::Button::new("Remove"));
    let removal = widgets::named(removal, &format!("Remove {name}"));
    let edits = [
        new_name.map(|new| Edit::RenameSpecies(name.clone(), new)),
        removal.clicked().then(|| Edit::RemoveSpecies(name.clone())),
    ];
    edit_of(changes).into_iter().chain(edits.into_iter().flatten().map(Command::Edit)).collect()
}

/// It names those to whom the species stands so, and opens a list to tick them in.
fn cell(ui: &mut Ui, scenario: &Scenario, who: usize, (relation, verb): (Relation, &str), size: Vec2) -> Vec<Command> {
    let (names, mask, mut commands) = (scenario.species.keys(), relation.mask(scenario, who), Vec::new());
    let listed = members(mask).map(|whom| names[whom].as_str()).collect::<Vec<_>>().join(", ");
    let text = match mask.count_ones() {
        0 => RichText::new("nobody").weak(),
        1 => RichText::new(&listed),
        several => RichText::new(format!("{several} kinds")),
    };
    let button = MenuButton::from_button(egui::Button::new(text).truncate().min_size(size))
        .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside));
    let (response, _) = button.ui(ui, |ui| {
        for tie in (0..names.len()).map(|whom| Tie { who, relation, whom }) {
            let mut holds = tie.holds(scenario);
            let is_of_use = holds || tie.whom != who || relation == Relation::FlocksWith;
            let label = format!("{} {verb} {}", names[who], names[tie.whom]);
            if ui.add_enabled(is_of_use, egui::Checkbox::new(&mut holds, label)).changed() {
                commands.extend(relating(scenario, tie, holds));
            }
        }
    });
    widgets::named(response, &format!("Whom {} {verb}", names[who]));
    commands
}
