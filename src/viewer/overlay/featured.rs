//! The three rules with their switches, the controls that the scenario names, and a slider or a grid for each of its parameters.

use egui::Ui;

use super::{
    edit_of,
    inputs::{self, Keyboard, Numbers},
    lists, pointing,
    widgets::{self, SliderRow},
};
use crate::{
    Scenario,
    scenario::{Control, Key, MAX_LETTERS, Parameter, Setting, ValueKind, as_number},
    viewer::{
        Command,
        document::{
            Changes, Edit,
            featured::{changes_of, is_chosen, keys_of, of_parameter, others, plain_parameters, three_rules},
        },
    },
};

/// The most parameters whose sliders show at once.
const MOST_UNFOLDED: usize = 8;

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, defaults: &Scenario) -> Option<Command> {
    let (mut changes, mut flipped) = (Changes::new(), Vec::new());
    for control in three_rules(scenario, defaults) {
        changes.extend(switched(ui, &control, scenario, defaults, &mut flipped).unwrap_or_default());
    }
    let show = |control: &Control| match control.range {
        _ if !control.choices.is_empty() => choices(ui, control, scenario),
        Some(_) => slider(ui, control, scenario, defaults),
        None => text(ui, control, scenario),
    };
    changes.extend(others(scenario).filter_map(show).flatten());
    if flipped.is_empty() { edit_of(changes) } else { Some(Command::Edit(Edit::Switch(flipped))) }
}

/// Those that no control has. A long list is folded away.
pub(super) fn parameters(ui: &mut Ui, scenario: &Scenario, defaults: &Scenario) -> Option<Command> {
    let names = plain_parameters(scenario);
    let sliders = |ui: &mut Ui| {
        let show = |&name: &&String| {
            let Parameter::Number(number) = scenario.parameters[name] else {
                ui.label(name);
                return Some(lists::show(ui, name, scenario, defaults));
            };
            let opened = defaults.get(&Key::of("parameters").child(name));
            let control = of_parameter(name, opened.as_ref().and_then(as_number).unwrap_or(number));
            slider(ui, &control, scenario, defaults)
        };
        names.iter().filter_map(show).flatten().collect()
    };
    let changes =
        if names.len() > MOST_UNFOLDED { ui.collapsing("Parameters", sliders).body_returned? } else { sliders(ui) };
    edit_of(changes)
}

/// Those of its keys that the scenario has.
fn keys_in(control: &Control, scenario: &Scenario) -> Vec<Key> {
    keys_of(control).filter(|key| scenario.find(key).is_some()).collect()
}

/// A weight's size depends on the scenario's units, and means little by itself. So it is shown against its usual one.
pub(super) fn numbers_of(key: &Key, defaults: &Scenario) -> Numbers {
    let usual = defaults.get(key).as_ref().and_then(as_number).filter(|&usual| usual > 0.0);
    match (key.parts(), usual, Setting::find(key).map(|setting| &setting.kind)) {
        ([.., last], Some(usual), _) if last == "weight" => Numbers::Percent(usual),
        (.., kind) => Numbers::whole_if(matches!(kind, Some(ValueKind::Number(allowed)) if allowed.whole)),
    }
}

fn row_of<'a>(control: &'a Control, key: &Key, defaults: &Scenario) -> Option<SliderRow<'a>> {
    let (setting, [low, high]) = (Setting::find(key)?, control.range?);
    Some(SliderRow {
        label: &control.label,
        help: &setting.help,
        range: low..=high,
        numbers: numbers_of(key, defaults),
        default: defaults.get(key).as_ref().and_then(as_number),
    })
}

/// Back at the first key's default, each key gets its own.
fn setting_all(keys: Vec<Key>, number: f64, row: &SliderRow<'_>, defaults: &Scenario) -> Changes {
    let value = |key: &Key| defaults.get(key).filter(|_| row.default == Some(number)).unwrap_or(number.into());
    keys.into_iter().map(|key| (key.clone(), Some(value(&key)))).collect()
}

/// Nothing is shown for a rule that is switched off.
fn slider(ui: &mut Ui, control: &Control, current: &Scenario, defaults: &Scenario) -> Option<Changes> {
    let keys = keys_in(control, current);
    let row = row_of(control, keys.first()?, defaults)?;
    let number = row.show(ui, as_number(&current.get(&keys[0])?)?)?;
    Some(setting_all(keys, number, &row, defaults))
}

/// The slider of a rule's weight, with a switch for the whole rule. Rules that are switched go into `flipped`.
fn switched(
    ui: &mut Ui,
    control: &Control,
    current: &Scenario,
    defaults: &Scenario,
    flipped: &mut Vec<Key>,
) -> Option<Changes> {
    let first = keys_of(control).find(|key| current.find(&key.parent().parent()).is_some())?;
    let (row, weight) = (row_of(control, &first, defaults)?, current.get(&first).as_ref().and_then(as_number));
    let contents = |ui: &mut Ui| {
        let is_switched = row.heading(ui, egui::Checkbox::new(&mut weight.is_some(), row.label)).changed();
        let slider = |ui: &mut Ui| row.slider(ui, weight.or(row.default).unwrap_or(0.0));
        let number = ui.add_enabled_ui(weight.is_some(), slider).inner;
        let rules = keys_of(control).map(|key| key.parent()).filter(|rule| {
            is_switched && current.find(&rule.parent()).is_some() && current.find(rule).is_some() == weight.is_some()
        });
        flipped.extend(rules);
        number.map(|number| setting_all(keys_in(control, current), number, &row, defaults))
    };
    ui.horizontal(contents).inner
}

fn text(ui: &mut Ui, control: &Control, current: &Scenario) -> Option<Changes> {
    let keys: Vec<Key> = keys_of(control).collect();
    let mut text: String = current.get(keys.first()?)?.try_into().ok()?;
    let input = |ui: &mut Ui| {
        widgets::label_in(ui, control.label.as_str().into(), widgets::LABEL_WIDTH);
        let input = egui::TextEdit::multiline(&mut text).desired_rows(1).char_limit(MAX_LETTERS);
        inputs::text(ui.add(input.desired_width(f32::INFINITY)), &control.label, &text, Keyboard::Lines).changed()
    };
    ui.horizontal(input).inner.then(|| keys.into_iter().map(|key| (key, Some(text.as_str().into()))).collect())
}

fn choices(ui: &mut Ui, control: &Control, current: &Scenario) -> Option<Changes> {
    let mut chosen = None;
    let row = ui.horizontal_wrapped(|ui| {
        widgets::label_in(ui, control.label.as_str().into(), widgets::LABEL_WIDTH);
        for choice in &control.choices {
            if ui.add(egui::Button::new(&choice.label).selected(is_chosen(choice, current))).clicked() {
                chosen = Some(changes_of(choice));
            }
        }
    });
    pointing::offer(ui, &control.label, row.response.rect);
    chosen
}
