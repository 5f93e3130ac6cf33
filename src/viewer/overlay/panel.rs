//! The panel's frame. Its head and foot are always in sight, and a tab scrolls between them.

use std::time::Duration;

use egui::{Button, Color32, RichText, Ui};
use web_time::Instant;

use super::{Errand, Overlay, focus, widgets};
use crate::{
    digits::grouped,
    viewer::{Command, Studio, player::Playback, studio::Direction, tools::Tool},
};

const LONGEST_CLIP: Duration = Duration::from_secs(120);
const FILMING: Color32 = Color32::from_rgb(0xb3, 0x26, 0x2a);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Default)]
pub(super) enum Tab {
    #[default]
    Play,
    Build,
}

impl Overlay {
    pub(super) fn panel(&mut self, ui: &mut Ui, studio: &Studio) {
        self.title(ui, studio);
        self.transport(ui, studio);
        // An input that is being typed in needs this frame to act on its text.
        let shown = self.tab;
        self.tabs(ui, studio);
        // The foot comes last, as it should for the Tab key.
        let height = ui.available_height() - ui.spacing().interact_size.y - 2.0 * ui.spacing().item_spacing.y - 2.0;
        let area = egui::ScrollArea::vertical().id_salt(shown).auto_shrink(false).min_scrolled_height(0.0);
        focus::scrolled(ui, area.max_height(height.max(0.0)), |ui| match shown {
            Tab::Play => self.play_tab(ui, studio),
            Tab::Build => self.build_tab(ui, studio),
        });
        ui.add(egui::Separator::default().spacing(2.0));
        ui.horizontal(|ui| self.files(ui));
    }

    fn title(&mut self, ui: &mut Ui, studio: &Studio) {
        ui.horizontal(|ui| {
            let name = RichText::new(studio.document().short_name()).size(18.0).strong();
            widgets::label_in(ui, name, ui.available_width() - 116.0);
            self.gallery.is_open |= ui.button("Presets").clicked();
            self.panel_is_open &= !ui.button("Close").on_hover_text("H hides the whole overlay.").clicked();
        });
    }

    fn transport(&mut self, ui: &mut Ui, studio: &Studio) {
        let buttons = [
            (play_label(studio), Command::PauseOrPlay, true),
            ("Step", Command::Step(1), true),
            ("Restart", Command::Restart, true),
            ("Undo", Command::Go(Direction::Undo), studio.history().can(Direction::Undo)),
            ("Redo", Command::Go(Direction::Redo), studio.history().can(Direction::Redo)),
        ];
        let count = buttons.len() as f32;
        let width = (ui.available_width() - (count - 1.0) * ui.spacing().item_spacing.x) / count;
        let size = egui::vec2(width.floor(), ui.spacing().interact_size.y);
        ui.horizontal(|ui| {
            for (label, command, is_enabled) in buttons {
                let button = ui.add_enabled_ui(is_enabled, |ui| ui.add_sized(size, Button::new(label))).inner;
                self.commands.extend(button.clicked().then_some(command));
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui, studio: &Studio) {
        ui.horizontal(|ui| {
            for tab in [Tab::Play, Tab::Build] {
                let text = RichText::new(format!("{tab:?}")).size(15.0);
                let button = Button::new(if self.tab == tab { text.strong() } else { text.weak() }).frame(false);
                let response = ui.add_sized([52.0, ui.spacing().interact_size.y], button);
                if self.tab == tab {
                    ui.painter().hline(response.rect.x_range(), response.rect.bottom() + 1.0, (2.0, super::ACCENT));
                }
                if widgets::named(response, &format!("{tab:?} tab")).clicked() {
                    self.tab = tab;
                }
            }
            let state = match studio.player().playback() {
                _ if studio.is_compiling() => "compiling…".to_owned(),
                Playback::Running => format!("{:.0} steps/s", self.rates.steps),
                _ => "paused".to_owned(),
            };
            let figures = format!("Step {}  ·  {state}", grouped(studio.simulation().step_count()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.weak(figures));
        });
    }

    fn files(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 6.0;
        let buttons = [
            ("Open", "Open", Errand::Open),
            ("Save", "Save scenario", Errand::SaveScenario),
            #[cfg(not(target_arch = "wasm32"))]
            ("Save as", "Save as", Errand::SaveScenarioAs),
            #[cfg(target_arch = "wasm32")]
            ("Copy link", "Copy link", Errand::CopyLink),
            ("Screenshot", "Screenshot", Errand::Screenshot),
        ];
        for (label, name, errand) in buttons {
            self.errands.extend(widgets::named(ui.button(label), name).clicked().then_some(errand));
        }
        self.record_button(ui);
    }

    pub(super) fn record_button(&mut self, ui: &mut Ui) {
        let button = match self.clip_began.map(|began| began.elapsed().as_secs()) {
            Some(seconds) => Button::new(format!("Stop {}:{:02}", seconds / 60, seconds % 60)).fill(FILMING),
            None => Button::new("Record"),
        };
        if ui.add(button).clicked() {
            self.start_or_finish_clip();
        }
    }

    pub(super) fn start_or_finish_clip(&mut self) {
        self.clip_began = self.clip_began.xor(Some(Instant::now()));
        self.errands.push(if self.clip_began.is_some() { Errand::StartClip } else { Errand::FinishClip });
    }

    /// A clip also needs frames while the flock is paused.
    pub(super) fn end_long_clip(&mut self, context: &egui::Context) {
        match self.clip_began {
            Some(began) if began.elapsed() >= LONGEST_CLIP => self.start_or_finish_clip(),
            Some(_) => context.request_repaint(),
            None => {}
        }
    }

    /// In rows of four, with the help for the one in hand.
    pub(super) fn tools(&mut self, ui: &mut Ui, studio: &Studio, tools: &[Tool]) {
        for row in tools.chunks(4) {
            ui.columns(4, |columns| {
                for (ui, &tool) in columns.iter_mut().zip(row) {
                    let button = Button::new(format!("{tool:?}")).selected(self.hand.tool == tool);
                    if ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).clicked() {
                        self.hand.tool = tool;
                    }
                }
            });
        }
        if tools.contains(&self.hand.tool) {
            ui.weak(self.hand.tool.help(studio, self.has_fingers(ui.ctx())));
        }
    }
}

pub(super) fn play_label(studio: &Studio) -> &'static str {
    if studio.player().playback() == Playback::Running { "Pause" } else { "Play" }
}
