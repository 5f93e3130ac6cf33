//! The box in which a species' own rule is typed. A pause in the typing swaps the rule.

use std::collections::HashMap;

use egui::{Color32, Context, RichText, Ui};

use super::{code_box, edit_of, featured, focus, theme::RED};
use crate::{
    Scenario,
    scenario::ScenarioError,
    viewer::{
        Command, Studio,
        document::{
            Draft,
            starters::{STARTERS, Starter},
        },
    },
};

/// The seconds after the last key at which the rule is tried.
const PAUSE: f64 = 0.4;
/// A dock that is this wide has a column beside the code.
const WIDE: f32 = 640.0;
const COLUMN_WIDTH: f32 = 320.0;
const GREEN: Color32 = Color32::from_rgb(0x52, 0xd6, 0xa4);

const HELP: &str = "me: id, species, position, velocity, neighbours, fed, meals, age, peers, taken, attributes
other: id, species, offset, distance, velocity, attributes
Also: Vector, world.size, parameters, time, dt, unit(v), random(me, n), gaussian(me, n), random_direction(me, n)
Life: die(), breed(attributes, position, velocity). Fields: sense, slope, deposit, take";

#[derive(Debug, Default)]
pub(super) struct RuleEditor {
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
    /// Call it in each frame, shown or not. `on_draft` is called if the scenario brings code that doesn't run yet.
    pub fn follow(&mut self, context: &Context, studio: &Studio, mut on_draft: impl FnMut()) -> Vec<Command> {
        let scenario = &studio.document().scenario;
        self.drafts.retain(|name, _| scenario.species.contains_key(name));
        for (index, name) in scenario.species.keys().enumerate() {
            if scenario.shelf.drafts.contains_key(name) && !self.drafts.contains_key(name) {
                self.drafts.insert(name.clone(), (Draft::new(scenario, index), DraftState::Typed(0.0)));
                self.species.clone_from(name);
                on_draft();
            }
        }
        if !scenario.species.contains_key(&self.species) {
            let with_rule = scenario.species.values().position(|species| species.custom.is_some());
            self.species.clone_from(&scenario.species.keys()[with_rule.unwrap_or_else(|| scenario.largest_species())]);
        }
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

    pub fn show(&mut self, ui: &mut Ui, studio: &Studio) -> Option<Command> {
        let scenario = &studio.document().scenario;
        if scenario.species.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for name in scenario.species.keys() {
                    ui.selectable_value(&mut self.species, name.clone(), name);
                }
            });
        }
        let index = scenario.rule_owner(scenario.species.get_index_of(&self.species)?);
        let owner = &scenario.species.keys()[index];
        let (draft, progress) =
            self.drafts.entry(owner.clone()).or_insert_with(|| (Draft::new(scenario, index), DraftState::Runs));
        let (before, mut command) = (draft.typed.clone(), None);
        let (column, gap) = match ui.available_width() >= WIDE {
            true => (
                egui::Panel::left("rule's column").exact_size(COLUMN_WIDTH),
                egui::Margin { right: 10, ..Default::default() },
            ),
            false => (
                egui::Panel::top("rule's row").exact_size(0.36 * ui.available_height()),
                egui::Margin { bottom: 6, ..Default::default() },
            ),
        };
        let bare = |panel: egui::Panel, gap| {
            panel.frame(egui::Frame::NONE.inner_margin(gap)).show_separator_line(false).resizable(false)
        };
        bare(column, gap).show(ui, |ui| {
            focus::scrolled(ui, egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0), |ui| {
                if *owner != self.species {
                    ui.weak(format!("It shares this rule with {owner}."));
                }
                starters(ui, draft, scenario);
                command = featured::parameters(ui, &studio.present(), &studio.document().defaults);
                code_box::declarations(ui, &mut draft.typed.declarations);
                ui.label(RichText::new(HELP).size(11.5).weak());
            });
        });
        bare(egui::Panel::bottom("rule's state"), egui::Margin { top: 4, ..Default::default() })
            .show(ui, |ui| ui.horizontal_wrapped(|ui| state(ui, draft, progress)));
        let wrong_line = if let DraftState::Failed(line, _) = progress { *line } else { None };
        code_box::code(ui, &mut draft.typed.code, wrong_line);
        if draft.typed != before {
            *progress = DraftState::Typed(ui.input(|input| input.time));
        }
        command
    }
}

/// They are on offer only while they would replace nothing of the user's.
fn starters(ui: &mut Ui, draft: &mut Draft, scenario: &Scenario) {
    let present = Starter::with_code(&draft.typed.code).map(|starter| starter.name);
    if present.is_some() || draft.typed.code.trim().is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label("Start from");
            for starter in &STARTERS {
                if ui.add(egui::Button::new(starter.name).selected(present == Some(starter.name))).clicked() {
                    draft.start_from(starter, scenario);
                }
            }
        });
    }
}

fn state(ui: &mut Ui, draft: &mut Draft, progress: &DraftState) {
    match progress {
        DraftState::Failed(_, problem) => {
            ui.colored_label(RED, problem);
            if ui.button("Revert").on_hover_text("Goes back to the rule that is running.").clicked() {
                draft.revert();
            }
        }
        DraftState::Typed(_) | DraftState::Compiles => drop(ui.weak("Compiling…")),
        DraftState::Runs if draft.typed.code.trim().is_empty() => {
            drop(ui.weak("Choose a rule to start from, or type one."))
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
