//! The controls that the scenario names.

use egui::Ui;
use toml::Value;

use super::widgets;
use crate::{
    scenario::{Control, Key, Kind, Setting, as_number},
    viewer::Session,
};

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let scenario = session.wanted();
    let (current, defaults) = (scenario.to_value(), session.defaults.to_value());
    let show = |control: &Control| {
        if control.choices.is_empty() {
            slider(ui, control, &current, &defaults)
        } else {
            choices(ui, control, &current)
        }
    };
    let changes: Vec<_> = scenario.controls.iter().filter_map(show).flatten().collect();
    session.edit(&changes);
}

type Changes = Vec<(Key, Option<Value>)>;

/// Nothing is shown for a rule that is switched off.
fn slider(ui: &mut Ui, control: &Control, current: &Value, defaults: &Value) -> Option<Changes> {
    let keys: Vec<Key> =
        control.keys.iter().filter_map(|key| key.parse().ok()).filter(|key: &Key| key.get(current).is_some()).collect();
    let (first, [low, high]) = (keys.first()?, control.range?);
    let (setting, mut number) = (Setting::find(first)?, as_number(first.get(current)?)?);
    let slider =
        widgets::slider(&mut number, low..=high, matches!(setting.kind, Kind::Number(allowed) if allowed.whole));
    let can_reset = first.get(defaults).is_some_and(|default| Some(default) != first.get(current));
    let outcome = widgets::row(ui, &control.label, &setting.help, slider, can_reset);
    let value = |key: &Key| key.get(defaults).filter(|_| outcome.reset).cloned().unwrap_or(number.into());
    (outcome.changed || outcome.reset).then(|| keys.iter().map(|key| (key.clone(), Some(value(key)))).collect())
}

fn choices(ui: &mut Ui, control: &Control, current: &Value) -> Option<Changes> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.label(&control.label);
        for choice in &control.choices {
            let changes: Changes =
                choice.set.iter().filter_map(|(key, value)| Some((key.parse().ok()?, Some(value.clone())))).collect();
            let holds = |(key, value): &(Key, Option<Value>)| {
                let numbers = [key.get(current), value.as_ref()].map(|value| value.and_then(as_number));
                key.get(current) == value.as_ref() || (numbers[0].is_some() && numbers[0] == numbers[1])
            };
            if ui.add(egui::Button::new(&choice.label).selected(changes.iter().all(holds))).clicked() {
                chosen = Some(changes);
            }
        }
    });
    chosen
}
