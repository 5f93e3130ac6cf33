//! The two bars over the flock: its title while the panel is closed, and the tools.

use egui::{RichText, Ui};

use super::{
    Overlay,
    buttons::{self, Emphasis},
    icons::Icon,
    panel::{self, Tab},
};
use crate::viewer::{Command, Studio, studio::Direction, tools::Tool};

const WIDEST_TOOL: f32 = 54.0;
const WIDEST_TITLE: f32 = 400.0;

impl Overlay {
    pub(super) fn title_bar(&mut self, ui: &mut Ui, studio: &Studio, has_room: bool) {
        ui.set_width(ui.available_width().min(WIDEST_TITLE));
        let can_undo = studio.history().can(Direction::Undo);
        ui.horizontal(|ui| {
            self.title(ui, studio, 2.0 + f32::from(can_undo) + 2.2 * f32::from(self.clip_began.is_some()));
            if self.clip_began.is_some() {
                self.record_button(ui);
            }
            if can_undo && buttons::icon(ui, Icon::UNDO, "Undo").clicked() {
                self.commands.push(Command::Go(Direction::Undo));
            }
            self.commands.extend(panel::play_button(ui, studio));
            if buttons::icon_with(ui, Icon::SLIDERS, "Controls", Emphasis::Strong).clicked() {
                self.panel_is_open = true;
                self.dock.take_if(|_| self.sizing.is_some_and(|sizing| sizing.is_narrow()));
            }
        });
        // Once the user has begun, the flock gets the room.
        let scenario = &studio.document().scenario;
        if has_room && !self.has_begun {
            (!scenario.description.is_empty()).then(|| ui.add(egui::Label::new(&scenario.description).wrap()));
            self.lesson_button(ui, studio);
        }
    }

    /// Those for goals and paths come with the tab for building.
    pub(super) fn toolbar(&mut self, ui: &mut Ui, studio: &Studio, has_room: bool) {
        let builds = (self.panel_is_open && self.tab == Tab::Build) || Tool::FOR_BUILDING.contains(&self.hand.tool);
        let brush = (!studio.document().scenario.fields.is_empty()).then_some(Tool::Brush);
        let others = Tool::FOR_BUILDING.iter().filter(|_| builds);
        let tools: Vec<_> = Tool::FOR_PLAY.iter().chain(&brush).chain(others).copied().collect();
        let width = (ui.available_width() / tools.len() as f32).min(WIDEST_TOOL).floor();
        ui.set_width(width * tools.len() as f32);
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 3.0);
        if has_room && self.tool_in_use != Some(self.hand.tool) {
            let help = RichText::new(self.hand.tool.help(studio, self.has_fingers(ui.ctx()))).size(12.5);
            ui.vertical_centered(|ui| ui.add(egui::Label::new(help).wrap()));
        }
        ui.horizontal(|ui| {
            for tool in tools {
                let button =
                    buttons::tool(ui, Icon::of_tool(tool), &format!("{tool:?}"), self.hand.tool == tool, width);
                if button.clicked() {
                    (self.hand.tool, self.tool_in_use) = (tool, None);
                }
            }
        });
    }
}
