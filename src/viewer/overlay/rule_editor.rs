//! The window in which a species' own rule is typed. A pause in the typing swaps the rule.

use std::collections::HashMap;

use egui::{Color32, Context, Rect, RichText, Ui};

use super::{RED, code_box, edit_of};
use crate::{
    Scenario,
    scenario::ScenarioError,
    viewer::{
        Command, Studio,
        document::{Draft, edits},
    },
};

/// The seconds after the last key at which the rule is tried.
const PAUSE: f64 = 0.4;
const FIRST_SIZE: egui::Vec2 = egui::vec2(640.0, 500.0);
const GREEN: Color32 = Color32::from_rgb(0x52, 0xd6, 0xa4);

const HELP: &str = "me: id, species, position, velocity, neighbours, fed, meals, age, peers, taken, attributes
other: id, species, offset, distance, velocity, attributes
Also: Vector, world.size, parameters, time, dt, unit(v), random(me, n), gaussian(me, n), random_direction(me, n)
Life: die(), breed(attributes, position, velocity). Fields: sense, slope, deposit, take";

#[derive(Debug, Default)]
pub(super) struct RuleEditor {
    pub is_open: bool,
    /// The name of the one that is shown.
    species: String,
    /// By the species' name, so that a look at another loses nothing.
    drafts: HashMap<String, (Draft, DraftState)>,
}

#[derive(Debug)]
enum DraftState {
    Runs,
    /// Since this time.
    Typed(f64),
    Compiles,
    /// With the line of the code, if it is about one.
    Failed(Option<usize>, String),
}

impl RuleEditor {
    /// For when another scenario has been opened.
    pub fn forget_drafts(&mut self) {
        *self = Self { is_open: self.is_open, ..Self::default() };
    }

    pub fn show(&mut self, context: &Context, viewport: Rect, studio: &Studio) -> Vec<Command> {
        let scenario = &studio.document().scenario;
        self.drafts.retain(|name, _| scenario.species.contains_key(name));
        for (index, name) in scenario.species.keys().enumerate() {
            if scenario.shelf.drafts.contains_key(name) && !self.drafts.contains_key(name) {
                self.drafts.insert(name.clone(), (Draft::new(scenario, index), DraftState::Typed(0.0)));
                (self.species, self.is_open) = (name.clone(), true);
            }
        }
        if !scenario.species.contains_key(&self.species) {
            let with_rule = scenario.species.values().position(|species| species.custom.is_some());
            self.species.clone_from(&scenario.species.keys()[with_rule.unwrap_or_else(|| scenario.largest_species())]);
        }
        let mut is_open = self.is_open;
        let room = context.content_rect().shrink(4.0);
        let window = egui::Window::new("Rule").open(&mut is_open).collapsible(false).constrain_to(room);
        let placed = window
            .default_size(FIRST_SIZE.min(room.size() - egui::vec2(16.0, 60.0)))
            .default_pos(viewport.left_top() + egui::vec2(12.0, 48.0));
        placed.show(context, |ui| self.contents(ui, scenario));
        self.is_open = is_open;
        let mut commands = Vec::new();
        for (name, (draft, progress)) in &mut self.drafts {
            commands.extend(advance(context, draft, progress, studio));
            let ahead = draft.is_ahead().then_some(&draft.typed);
            if ahead != scenario.shelf.drafts.get(name) {
                commands.push(Command::Shelve(name.clone(), ahead.cloned()));
            }
        }
        commands
    }

    fn contents(&mut self, ui: &mut Ui, scenario: &Scenario) {
        if scenario.species.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for name in scenario.species.keys() {
                    ui.selectable_value(&mut self.species, name.clone(), name);
                }
            });
        }
        let Some(index) = scenario.species.get_index_of(&self.species).map(|own| scenario.rule_owner(own)) else {
            return;
        };
        let owner = &scenario.species.keys()[index];
        if *owner != self.species {
            ui.weak(format!("It shares this rule with {owner}."));
        }
        let (draft, progress) =
            self.drafts.entry(owner.clone()).or_insert_with(|| (Draft::new(scenario, index), DraftState::Runs));
        let before = draft.typed.clone();
        code_box::declarations(ui, &mut draft.typed.declarations);
        let footer =
            egui::Panel::bottom("rule's footer").frame(egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 4)));
        footer.show_separator_line(false).resizable(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| state(ui, draft, progress, scenario, index));
            ui.label(RichText::new(HELP).size(11.0).weak());
        });
        let wrong_line = if let DraftState::Failed(line, _) = progress { *line } else { None };
        code_box::code(ui, &mut draft.typed.code, wrong_line);
        if draft.typed != before {
            *progress = DraftState::Typed(ui.input(|input| input.time));
        }
    }
}

fn state(ui: &mut Ui, draft: &mut Draft, progress: &DraftState, scenario: &Scenario, species: usize) {
    match progress {
        DraftState::Failed(_, problem) => {
            ui.colored_label(RED, problem);
            if ui.button("Revert").on_hover_text("Goes back to the rule that is running.").clicked() {
                draft.revert();
            }
        }
        DraftState::Typed(_) | DraftState::Compiles => drop(ui.weak("Compiling…")),
        DraftState::Runs if draft.typed.code.trim().is_empty() => {
            if ui.button("Start from an example").clicked() {
                draft.start_from(&edits::first_rule(scenario, species));
            }
        }
        DraftState::Runs => drop(ui.colored_label(GREEN, "The flock runs this rule.")),
    }
}

/// Returns the edit that is due, if one is.
fn advance(context: &Context, draft: &mut Draft, progress: &mut DraftState, studio: &Studio) -> Option<Command> {
    match *progress {
        DraftState::Typed(when) => {
            let wait = when + PAUSE - context.input(|input| input.time);
            context.request_repaint_after_secs(wait.max(0.0) as f32);
            if wait <= 0.0 {
                match draft.changes(&studio.document().scenario) {
                    Ok(changes) => {
                        *progress = DraftState::Compiles;
                        return edit_of(changes);
                    }
                    Err(ScenarioError { code_line: Some(line), problem, .. }) => {
                        *progress = DraftState::Failed(Some(line), format!("Line {line}: {problem}"));
                    }
                    Err(error) => *progress = DraftState::Failed(None, error.to_string()),
                }
            }
        }
        _ if studio.is_compiling() => {}
        _ => {
            draft.follow(studio.simulation().scenario());
            if !draft.is_ahead() {
                *progress = DraftState::Runs;
            } else if matches!(progress, DraftState::Compiles) {
                // A browser checks types only as it compiles.
                let notice = studio.notice().filter(|notice| notice.is_error)?;
                *progress = DraftState::Failed(notice.line, notice.text.clone());
                return Some(Command::Dismiss(notice.clone()));
            }
        }
    }
    None
}
