//! A scenario's lesson: the step that a pupil is at, and the same card as a teacher writes it.

use egui::{Align, Layout, RichText, TextEdit, Ui};

use super::{
    Overlay,
    buttons::{self, Emphasis},
    icons::Icon,
    inputs::{self, Keyboard},
    panel::Tab,
    plots, theme,
};
use crate::{
    Scenario,
    scenario::LessonStep,
    viewer::{
        Command, Studio,
        document::{Edit, featured, lesson},
        tools::Tool,
    },
};

/// The share of the panel that a step's text may take before it scrolls.
const MOST_OF_PANEL: f32 = 0.3;

#[derive(Default)]
pub(super) struct Lesson {
    step: Option<usize>,
    is_writing: bool,
    /// While writing, the scenario as it was before the changes that have yet to be kept.
    before: Option<Scenario>,
}

impl Lesson {
    pub fn target<'a>(&self, studio: &'a Studio) -> Option<&'a str> {
        studio.document().scenario.lesson.get(self.step?)?.point.as_deref()
    }
}

impl Overlay {
    /// What the scenario is, and what to try.
    pub(super) fn introduction(&mut self, ui: &mut Ui, studio: &Studio) {
        let Scenario { description, notes, lesson, .. } = &studio.document().scenario;
        if self.lesson.step.is_some() {
            return;
        }
        ui.add_space(2.0);
        (!description.is_empty()).then(|| ui.label(RichText::new(description).size(15.0).strong()));
        if !notes.is_empty() || !lesson.is_empty() {
            theme::raised().show(ui, |ui| {
                ui.set_width(ui.available_width());
                (!notes.is_empty()).then(|| ui.label(notes));
                self.lesson_button(ui, studio);
            });
        }
    }

    pub(super) fn lesson_button(&mut self, ui: &mut Ui, studio: &Studio) {
        let has_one = !studio.document().scenario.lesson.is_empty();
        if has_one && buttons::labelled(ui, Icon::BOOK, "Start the lesson", Emphasis::Strong).clicked() {
            self.go_to_step(0, studio);
        }
    }

    pub(super) fn write_lesson(&mut self, studio: &Studio) {
        if studio.document().scenario.lesson.is_empty() {
            self.commands.push(Command::Edit(Edit::Lesson(vec![LessonStep::default()])));
        }
        self.go_to_step(self.lesson.step.unwrap_or(0), studio);
        self.lesson.is_writing = true;
    }

    fn go_to_step(&mut self, to: usize, studio: &Studio) {
        let (document, from) = (studio.document(), self.lesson.step.replace(to));
        if from != Some(to) {
            let edits =
                lesson::edits_for(&document.scenario, &document.defaults, to, from.is_some_and(|from| from < to));
            self.commands.extend(edits.into_iter().map(Command::Edit));
        }
        (self.panel_is_open, self.tab, self.lesson.before) = (true, Tab::Explore, None);
    }

    pub(super) fn lesson_card(&mut self, ui: &mut Ui, studio: &Studio) {
        let steps = &studio.document().scenario.lesson;
        // An undo may have taken steps away.
        self.lesson.step = self.lesson.step.and_then(|index| Some(index.min(steps.len().checked_sub(1)?)));
        let Some(index) = self.lesson.step else { return self.lesson = Lesson::default() };
        let height = MOST_OF_PANEL * ui.max_rect().height();
        theme::raised().show(ui, |ui| {
            ui.set_width(ui.available_width());
            let area = egui::ScrollArea::vertical().id_salt(("lesson", index)).min_scrolled_height(height);
            area.max_height(height).show(ui, |ui| match self.lesson.is_writing {
                true => self.step_editor(ui, index, studio),
                false => read_step(ui, &steps[index], studio),
            });
            ui.horizontal(|ui| self.step_buttons(ui, index, studio));
        });
    }

    fn step_buttons(&mut self, ui: &mut Ui, index: usize, studio: &Studio) {
        let (count, is_writing) = (studio.document().scenario.lesson.len(), self.lesson.is_writing);
        ui.weak(format!("Step {} of {count}", index + 1));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let loud = |ui: &mut Ui, label| ui.add(egui::Button::new(label).selected(true)).clicked();
            let is_last = index + 1 == count;
            let ends = match is_writing {
                true => loud(ui, "Done"),
                false if is_last => loud(ui, "Finish"),
                false => buttons::icon(ui, Icon::CLOSE, "Leave the lesson").clicked(),
            };
            if !is_last && ui.add(egui::Button::new("Next").selected(!is_writing)).clicked() {
                self.go_to_step(index + 1, studio);
            }
            if index > 0 && ui.button("Back").clicked() {
                self.go_to_step(index - 1, studio);
            }
            if ends {
                is_writing.then(|| self.go_to_step(0, studio));
                self.lesson = Lesson::default();
            }
        });
    }

    fn step_editor(&mut self, ui: &mut Ui, index: usize, studio: &Studio) {
        let scenario = &studio.document().scenario;
        let mut steps = scenario.lesson.clone();
        let LessonStep { text, set, point } = &mut steps[index];
        let input = TextEdit::multiline(text).desired_rows(3).desired_width(f32::INFINITY);
        inputs::text(
            ui.add(input.hint_text("What should the pupil do, or notice?")),
            "The step's text",
            text,
            Keyboard::Lines,
        );
        ui.horizontal(|ui| {
            let choices = || [None].into_iter().chain(targets(studio).into_iter().map(Some));
            let label = |choice: Option<String>| choice.unwrap_or_else(|| "nothing".to_owned());
            if let Some(chosen) = super::widgets::menu(ui, "Point at", &label(point.clone()), choices().map(label)) {
                *point = choices().nth(chosen).flatten();
            }
        });
        set.retain(|key, value| {
            let row = |ui: &mut Ui| {
                let is_dropped = buttons::icon(ui, Icon::CLOSE, &format!("Don't set {key}")).clicked();
                ui.add(egui::Label::new(RichText::new(format!("{key} = {value}")).size(12.0).weak()).truncate());
                is_dropped
            };
            !ui.horizontal(row).inner
        });
        let differences =
            lesson::settable_differences(self.lesson.before.get_or_insert_with(|| scenario.clone()), scenario);
        ui.horizontal_wrapped(|ui| {
            let keep = ui.add_enabled(!differences.is_empty(), egui::Button::new("Keep my changes"));
            let help = "Move some sliders below. This step will then set them as you have.";
            if keep.on_hover_text(help).on_disabled_hover_text(help).clicked() {
                lesson::keep_in(&mut steps, index, differences, &studio.document().defaults);
                self.lesson.before = None;
            }
            if ui.button("Add a step").clicked() {
                steps.insert(index + 1, LessonStep::default());
                self.lesson.step = Some(index + 1);
            }
            ui.button("Remove").clicked().then(|| steps.remove(index));
        });
        self.commands.extend((steps != scenario.lesson).then_some(Command::Edit(Edit::Lesson(steps))));
    }
}

fn read_step(ui: &mut Ui, step: &LessonStep, studio: &Studio) {
    ui.label(RichText::new(&step.text).size(14.5).strong());
    let is_unknown = |label: &&String| !targets(studio).iter().any(|own| own.eq_ignore_ascii_case(label.trim()));
    if let Some(label) = step.point.as_ref().filter(is_unknown) {
        ui.colored_label(theme::AMBER, format!("This step points at “{label}”, and no control has that label."));
    }
}

/// The labels that a step can point at.
pub(in crate::viewer) fn targets(studio: &Studio) -> indexmap::IndexSet<String> {
    let (scenario, defaults) = (&studio.document().scenario, &studio.document().defaults);
    let controls = featured::three_rules(scenario, defaults).into_iter().chain(scenario.controls.clone());
    let sliders =
        controls.map(|control| control.label).chain(featured::plain_parameters(scenario).into_iter().cloned());
    let tools = Tool::FOR_PLAY.iter().map(|tool| format!("{tool:?}"));
    let others = ["Experiment", "Flock size", "Colour by", "Playback", "Restart"].map(str::to_owned);
    sliders.chain(plots::names(studio)).chain(tools).chain(others).collect()
}
