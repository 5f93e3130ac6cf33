//! The controls that the scenario names, and a slider for each of its parameters.

use egui::Ui;

use super::{edit_of, settings::HEADROOM, widgets};
use crate::{
    Scenario,
    scenario::{Control, Key, Kind, MAX_LETTERS, Setting, as_number},
    viewer::{Command, edits::Changes},
};

/// The most parameters whose sliders show at once.
const MOST_UNFOLDED: usize = 8;

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, defaults: &Scenario) -> Option<Command> {
    let show = |control: &Control| match control.range {
        _ if !control.choices.is_empty() => choices(ui, control, scenario),
        Some(_) => slider(ui, control, scenario, defaults),
        None => text(ui, control, scenario),
    };
    edit_of(scenario.controls.iter().filter_map(show).flatten().collect())
}

/// Those that no control has. A long list is folded away.
pub(super) fn parameters(ui: &mut Ui, scenario: &Scenario, defaults: &Scenario) -> Option<Command> {
    let is_featured = |key: &String| scenario.controls.iter().any(|control| control.keys.contains(key));
    let names: Vec<_> = scenario.parameters.keys().filter(|name| !is_featured(&format!("parameters.{name}"))).collect();
    let sliders = |ui: &mut Ui| {
        let show = |&name: &&String| {
            // The range comes from a value that holds still under a drag: the file's, or else the first that was seen.
            let id = egui::Id::unique(("parameter", name));
            let first_seen = ui.data_mut(|data| *data.get_temp_mut_or(id, scenario.parameters[name]));
            let usual = defaults.parameters.get(name).copied().unwrap_or(first_seen);
            let reach = if usual == 0.0 { 1.0 } else { HEADROOM * usual.abs() };
            let range = Some([if usual > 0.0 { 0.0 } else { -reach }, reach]);
            let control =
                Control { label: name.clone(), keys: vec![format!("parameters.{name}")], range, choices: Vec::new() };
            slider(ui, &control, scenario, defaults)
        };
        names.iter().filter_map(show).flatten().collect()
    };
    let changes =
        if names.len() > MOST_UNFOLDED { ui.collapsing("Parameters", sliders).body_returned? } else { sliders(ui) };
    edit_of(changes)
}

/// Nothing is shown for a rule that is switched off.
fn slider(ui: &mut Ui, control: &Control, current: &Scenario, defaults: &Scenario) -> Option<Changes> {
    let keys: Vec<Key> =
        control.keys.iter().filter_map(|key| key.parse().ok()).filter(|key| current.field(key).is_some()).collect();
    let (first, [low, high]) = (keys.first()?, control.range?);
    let (setting, value) = (Setting::find(first)?, current.get(first)?);
    let mut number = as_number(&value)?;
    let slider =
        widgets::slider(&mut number, low..=high, matches!(setting.kind, Kind::Number(allowed) if allowed.whole));
    let can_reset = defaults.get(first).is_some_and(|default| default != value);
    let outcome = widgets::row(ui, &control.label, &setting.help, slider, can_reset);
    let value = |key: &Key| defaults.get(key).filter(|_| outcome.reset).unwrap_or(number.into());
    (outcome.changed || outcome.reset).then(|| keys.iter().map(|key| (key.clone(), Some(value(key)))).collect())
}

fn text(ui: &mut Ui, control: &Control, current: &Scenario) -> Option<Changes> {
    let keys: Vec<Key> = control.keys.iter().filter_map(|key| key.parse().ok()).collect();
    let mut text: String = current.get(keys.first()?)?.try_into().ok()?;
    let field = |ui: &mut Ui| {
        let label = widgets::label_in(
            ui,
            control.label.as_str().into(),
            egui::vec2(widgets::LABEL_WIDTH, ui.spacing().interact_size.y),
        );
        let field = egui::TextEdit::multiline(&mut text).desired_rows(1).char_limit(MAX_LETTERS);
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id).changed()
    };
    ui.horizontal(field).inner.then(|| keys.into_iter().map(|key| (key, Some(text.as_str().into()))).collect())
}

fn choices(ui: &mut Ui, control: &Control, current: &Scenario) -> Option<Changes> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.label(&control.label);
        for choice in &control.choices {
            let changes: Changes =
                choice.set.iter().filter_map(|(key, value)| Some((key.parse().ok()?, Some(value.clone())))).collect();
            let holds = |(key, value): &(Key, Option<toml::Value>)| {
                let own = current.get(key);
                let numbers = [&own, value].map(|value| value.as_ref().and_then(as_number));
                own == *value || (numbers[0].is_some() && numbers[0] == numbers[1])
            };
            if ui.add(egui::Button::new(&choice.label).selected(changes.iter().all(holds))).clicked() {
                chosen = Some(changes);
            }
        }
    });
    chosen
}
