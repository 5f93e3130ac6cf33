//! Every setting of the scenario, as a tree that is derived from [`Setting`].

use egui::{RichText, Ui, collapsing_header::CollapsingState};
use toml::Value;

use super::{
    edit_of,
    inputs::{self, Keyboard, Numbers},
    lists, species, widgets,
};
use crate::{
    Scenario,
    scenario::{Colour, Key, Number, Setting, ValueKind, as_number, keyable},
    studio::document::featured::HEADROOM,
    viewer::{
        Command, Studio,
        document::{Changes, Edit, Relation, Tie, edits, placing, switches},
    },
};

/// What is of no use to change while running, and what has an editor of its own.
const LEFT_OUT: [&str; 9] = ["version", "shelf", "controls", "lesson", "timeline", "sums", "wgsl", "file", "same_as"];
const MOST_LISTED: usize = 40;
/// A setting with limits this close together gets a slider from one to the other.
const SHORT_RANGE: f64 = 1000.0;

pub(super) fn show(ui: &mut Ui, studio: &Studio) -> Vec<Command> {
    let scenario = &Scenario { camera: studio.present_camera(), ..studio.present().into_owned() };
    let defaults = &studio.document().defaults;
    let mut tree = SettingsTree { studio, scenario, defaults, changes: Vec::new(), commands: Vec::new() };
    tree.contents(ui, Setting::root(), &Key::default());
    tree.commands.into_iter().chain(edit_of(tree.changes)).collect()
}

struct SettingsTree<'a> {
    studio: &'a Studio,
    scenario: &'a Scenario,
    defaults: &'a Scenario,
    changes: Changes,
    commands: Vec<Command>,
}

impl SettingsTree<'_> {
    fn contents(&mut self, ui: &mut Ui, setting: &Setting, key: &Key) {
        match &setting.kind {
            ValueKind::Table(children) => {
                let own = self.keys_of_its_kind(key);
                let is_shown = |child: &&Setting| {
                    let name = child.name.as_str();
                    !LEFT_OUT.contains(&name)
                        && (child.required
                            || ["species", "look"].contains(&name)
                            || own.as_ref().is_none_or(|own| own.contains(&name)))
                };
                for child in children.iter().filter(is_shown) {
                    self.entry(ui, child, &key.child(&child.name));
                }
                if *key == Key::of("camera")
                    && self.scenario.dimensions() == 3
                    && ui.button("Copy position and lens").clicked()
                {
                    ui.ctx().copy_text(self.studio.camera().as_placed(self.studio.simulation().scenario()));
                    self.commands.push(Command::say("Copied this view, as keys for the table [camera]."));
                }
            }
            ValueKind::NumberOrTable(children) => {
                let children = children.iter().filter(|child| !LEFT_OUT.contains(&child.name.as_str()));
                for child in children.filter(|child| self.scenario.find(&key.child(&child.name)).is_some()) {
                    self.value(ui, child, &key.child(&child.name));
                }
            }
            ValueKind::Named(item) if *key == Key::of("species") => {
                self.folds(ui, item, key, self.scenario.species.keys())
            }
            ValueKind::Named(item) if *key == Key::of("fields") => {
                self.folds(ui, item, key, self.scenario.fields.keys())
            }
            ValueKind::Named(item) => self.named(ui, item, key),
            ValueKind::List(item) => self.list(ui, item, key),
            _ => self.value(ui, setting, key),
        }
    }

    /// Those that the goal or obstacle at `key` may have, besides the ones that all do.
    fn keys_of_its_kind(&self, key: &Key) -> Option<Vec<&'static str>> {
        let [list, index] = key.parts() else { return None };
        let (_, needed, optional) = match (list.as_str(), index.parse::<usize>().ok()?) {
            ("goals", index) => self.scenario.goals.get(index)?.kind.keys(),
            ("obstacles", index) => self.scenario.obstacles.get(index)?.shape.keys(),
            _ => return None,
        };
        Some([needed, optional].concat())
    }

    fn entry(&mut self, ui: &mut Ui, setting: &Setting, key: &Key) {
        let is_row = matches!(&setting.kind, ValueKind::List(item) if matches!(item.kind, ValueKind::Number(_)));
        let is_list = matches!(setting.kind, ValueKind::List(_) | ValueKind::Named(_)) && !is_row;
        let is_group = is_list || matches!(setting.kind, ValueKind::Table(_));
        let is_optional =
            !setting.required && setting.default.is_none() && !is_list && !matches!(setting.kind, ValueKind::Text);
        let (held, name) = (self.scenario.find(key), key.parts().last().map_or("", String::as_str));
        // Returns whether its label was clicked.
        let heading = |tree: &mut Self, ui: &mut Ui| {
            if is_optional {
                tree.switch(ui, name, key);
            }
            !is_optional && ui.add(egui::Label::new(name).sense(egui::Sense::click())).clicked()
        };
        if is_group {
            let state = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(key), false);
            let mut was_clicked = false;
            let mut header = state.show_header(ui, |ui| was_clicked = heading(self, ui));
            if was_clicked {
                header.toggle();
            }
            header.body(|ui| {
                explain(ui, setting);
                if held.is_some() {
                    self.contents(ui, setting, key);
                }
            });
            return;
        }
        let value = held.and_then(|held| held.value());
        ui.horizontal(|ui| {
            heading(self, ui);
            if value.is_some() {
                self.key_button(ui, key);
            }
            let default = self.defaults.get(key).or_else(|| setting.default.clone());
            if default.is_some() && value.is_some() && default != value && widgets::reset_button(ui) {
                self.changes.push((key.clone(), default));
            }
        });
        if self.scenario.get(key).is_some_and(|value| value.is_table()) {
            self.contents(ui, setting, key);
        }
        self.value(ui, setting, key);
    }

    fn value(&mut self, ui: &mut Ui, setting: &Setting, key: &Key) {
        let editor = |value| ui.push_id(key, |ui| self.editor(ui, setting, key, &value)).inner;
        if let Some(new) = self.scenario.get(key).and_then(editor) {
            // A goal of another kind has other keys.
            self.changes.push(match new.as_str().filter(|_| setting.name == "kind") {
                Some(kind) => (key.parent(), Some(placing::new_goal(self.scenario, kind, &key.parent()).into())),
                None => (key.clone(), Some(new)),
            });
        }
        if !setting.name.is_empty() {
            explain(ui, setting);
        }
    }

    fn key_button(&mut self, ui: &mut Ui, key: &Key) {
        if keyable(key).is_ok() && widgets::key_button(ui, &key.to_string(), self.scenario.is_keyed(key)) {
            self.commands.push(Command::Edit(Edit::Key(vec![key.clone()])));
        }
    }

    /// Those that there are. The rule's editor adds and removes them.
    fn named(&mut self, ui: &mut Ui, item: &Setting, key: &Key) {
        let Some(Value::Table(entries)) = self.scenario.get(key) else { return };
        for (name, value) in entries {
            let key = &key.child(&name);
            ui.horizontal(|ui| {
                ui.label(&name);
                self.key_button(ui, key);
            });
            match value {
                Value::Table(_) => self.contents(ui, item, key),
                Value::Array(_) => self.changes.extend(lists::show(ui, &name, self.scenario, self.defaults)),
                _ => self.value(ui, item, key),
            }
        }
    }

    fn switch(&mut self, ui: &mut Ui, name: &str, key: &Key) {
        let scenario = self.scenario;
        if !ui.checkbox(&mut scenario.find(key).is_some(), name).changed() {
            return;
        }
        // To catch anybody, a species has to chase it too.
        let who = edits::species_of(scenario, key);
        let is_new_hunter =
            name == "catch" && scenario.find(key).is_none() && !switches::has_been_on(key, scenario, self.defaults);
        let others = (0..scenario.species.len()).filter(|&other| is_new_hunter && other != who);
        match others.max_by_key(|&other| scenario.species[other].count) {
            Some(whom) => {
                self.commands.extend(species::relating(scenario, Tie { who, relation: Relation::Hunts, whom }, true))
            }
            None => self.commands.push(Command::Edit(Edit::Switch(vec![key.clone()]))),
        }
    }

    fn folds<'a>(&mut self, ui: &mut Ui, setting: &Setting, key: &Key, names: impl Iterator<Item = &'a String>) {
        for name in names {
            ui.collapsing(RichText::new(name).strong(), |ui| self.contents(ui, setting, &key.child(name)));
        }
    }

    fn list(&mut self, ui: &mut Ui, item: &Setting, key: &Key) {
        let items = self.scenario.find(key).map_or_else(Vec::new, |list| list.items());
        for index in 0..items.len().min(MOST_LISTED) {
            ui.collapsing(index.to_string(), |ui| {
                self.contents(ui, item, &key.child(index));
                if ui.button("Remove").clicked() {
                    self.changes.push((key.child(index), None));
                }
            });
        }
        if items.len() > MOST_LISTED {
            ui.weak(format!("and {} more", items.len() - MOST_LISTED));
        }
        ui.horizontal(|ui| {
            if ui.button("Add").clicked() {
                let new = edits::suggestion(self.scenario, &key.child(items.len()));
                let longer = items.iter().filter_map(|item| item.value()).chain(new);
                self.changes.push((key.clone(), Some(Value::Array(longer.collect()))));
            }
            if !items.is_empty() && ui.button("Remove all").clicked() {
                self.changes.push((key.clone(), None));
            }
        });
    }

    /// The new value, if the user has changed it.
    fn editor(&self, ui: &mut Ui, setting: &Setting, key: &Key, value: &Value) -> Option<Value> {
        let label = &key.to_string();
        match (&setting.kind, value) {
            (ValueKind::Number(_) | ValueKind::NumberOrTable(_) | ValueKind::Numbers, _) => {
                let allowed = if let ValueKind::Number(allowed) = setting.kind { allowed } else { Number::ANY };
                let mut number = as_number(value)?;
                let (range, numbers) = (self.range(setting, allowed, key), Numbers::whole_if(allowed.whole));
                ui.horizontal(|ui| inputs::slider(ui, label, &mut number, range, numbers)).inner.then(|| number.into())
            }
            (ValueKind::List(_), Value::Array(items)) => numbers(ui, label, items, None),
            (ValueKind::Angles, Value::Array(items)) => numbers(ui, label, items, Some(1.0)),
            (ValueKind::Vector | ValueKind::Range(_), Value::Array(items)) => {
                let typical = setting.typical(self.scenario, edits::species_of(self.scenario, key));
                let pace = typical.unwrap_or(self.defaults.world.size[0] / 4.0) / 100.0;
                let is_whole = matches!(setting.kind, ValueKind::Range(allowed) if allowed.whole);
                numbers(ui, label, items, (!is_whole).then_some(pace))
            }
            (ValueKind::Switch, &Value::Boolean(mut is_on)) => {
                ui.checkbox(&mut is_on, "on").changed().then(|| is_on.into())
            }
            (ValueKind::Choice(words), Value::String(chosen)) => {
                buttons(ui, words, |word| word == chosen).map(|word| word.as_str().into())
            }
            (ValueKind::ChoiceByAxis(words), _) => choices_by_axis(ui, words, value, self.scenario.dimensions()),
            (ValueKind::SpeciesName, Value::String(chosen)) => {
                buttons(ui, self.scenario.species.keys(), |name| name == chosen).map(|name| name.as_str().into())
            }
            (ValueKind::SpeciesNames, Value::Array(listed)) => {
                let is_listed = |name: &String| listed.iter().any(|item| item.as_str() == Some(name));
                let toggled = buttons(ui, self.scenario.species.keys(), is_listed)?;
                let names = self.scenario.species.keys().filter(|name| is_listed(name) != (*name == toggled));
                Some(names.cloned().collect::<Vec<_>>().into())
            }
            (ValueKind::Colour, Value::String(text)) => {
                let mut colour = Colour::try_from(text.clone()).ok()?;
                ui.color_edit_button_srgb(&mut colour.0).changed().then(|| String::from(colour).into())
            }
            (ValueKind::Text | ValueKind::Seed, _) => {
                let mut text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                let response = inputs::text(ui.text_edit_singleline(&mut text), label, &text, Keyboard::Line);
                response.changed().then(|| text.into())
            }
            _ => None,
        }
    }

    /// It comes from the scenario as it was opened, so that it holds still under a drag.
    fn range(&self, setting: &Setting, allowed: Number, key: &Key) -> std::ops::RangeInclusive<f64> {
        if allowed.max - allowed.min <= SHORT_RANGE {
            return allowed.min..=allowed.max;
        }
        if *key == Key::of("camera.yaw") {
            return -360.0..=360.0;
        }
        let opened = self.defaults.get(key).or_else(|| setting.default.clone());
        let opened = opened.as_ref().and_then(as_number).filter(|&number| number != 0.0);
        let usual =
            opened.or_else(|| setting.typical(self.defaults, edits::species_of(self.defaults, key))).unwrap_or(10.0);
        let (reach, is_signed) = (HEADROOM * usual.abs(), usual < 0.0 || *key == Key::of("pointer.weight"));
        let high = reach.max(if allowed.whole { 20.0 } else { 0.0 });
        allowed.min.max(if is_signed { -reach } else { 0.0 })..=allowed.max.min(high)
    }
}

fn explain(ui: &mut Ui, setting: &Setting) {
    ui.label(RichText::new(setting.help.replace('`', "")).size(11.0).weak());
}

/// With no `pace`, whole numbers.
fn numbers(ui: &mut Ui, label: &str, items: &[Value], pace: Option<f64>) -> Option<Value> {
    let mut numbers: Vec<f64> = items.iter().filter_map(as_number).collect();
    let mut changed = false;
    ui.horizontal(|ui| {
        for number in &mut numbers {
            changed |= inputs::number(ui, label, number, pace.unwrap_or(1.0), Numbers::whole_if(pace.is_none()), true);
        }
    });
    changed.then(|| numbers.into())
}

/// A row of buttons for all axes at once, and a row for each.
fn choices_by_axis(ui: &mut Ui, words: &[String], value: &Value, dimensions: usize) -> Option<Value> {
    let mut each = value.as_array().cloned().unwrap_or_else(|| vec![value.clone(); dimensions]);
    let mut new = buttons(ui, words, |word| value.as_str() == Some(word)).map(|word| word.as_str().into());
    for (axis, name) in ["along x", "along y", "along z"].into_iter().enumerate().take(dimensions) {
        ui.horizontal(|ui| {
            ui.weak(name);
            if let Some(word) = buttons(ui, words, |word| each[axis].as_str() == Some(word)) {
                each[axis] = word.as_str().into();
                new = Some(each.clone().into());
            }
        });
    }
    new
}

/// The one that was clicked.
fn buttons<'a>(
    ui: &mut Ui,
    words: impl IntoIterator<Item = &'a String>,
    is_selected: impl Fn(&String) -> bool,
) -> Option<&'a String> {
    let row = |ui: &mut Ui| {
        words.into_iter().filter(|word| ui.add(egui::Button::new(*word).selected(is_selected(word))).clicked()).last()
    };
    ui.horizontal_wrapped(row).inner
}
