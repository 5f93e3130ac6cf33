//! The panel's frame. Its head, a lesson's step and its foot are always in sight, and a tab scrolls between them.

use std::time::Duration;

use egui::{Align, Button, Color32, Layout, RichText, Ui};
use web_time::Instant;

use super::{
    Errand, Overlay,
    buttons::{self, Emphasis},
    focus,
    icons::Icon,
    sizing,
    theme::ACCENT,
    widgets,
};
use crate::{
    digits::grouped,
    viewer::{Command, Studio, player::Playback, studio::Direction},
};

const LONGEST_CLIP: Duration = Duration::from_secs(120);
const FILMING: Color32 = Color32::from_rgb(0xb3, 0x26, 0x2a);
const FOOT_HEIGHT: f32 = 43.0;
const FOOT_ICONS: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Default)]
pub(super) enum Tab {
    #[default]
    Explore,
    Build,
    Share,
}

impl Overlay {
    pub(super) fn panel(&mut self, ui: &mut Ui, studio: &Studio) {
        self.head(ui, studio);
        self.lesson_card(ui, studio);
        // An input that is being typed in needs this frame to act on its text.
        let shown = self.tab;
        self.tabs(ui, studio);
        // The foot comes last, as it should for the Tab key.
        let height = ui.available_height() - FOOT_HEIGHT;
        let area = egui::ScrollArea::vertical().id_salt(shown).auto_shrink(false).min_scrolled_height(0.0);
        focus::scrolled(ui, area.max_height(height.max(0.0)), |ui| {
            ui.set_max_width(ui.available_width() - 4.0);
            match shown {
                Tab::Explore => self.explore_tab(ui, studio),
                Tab::Build => self.build_tab(ui, studio),
                Tab::Share => self.errands.extend(self.sharing.show(ui, studio)),
            }
        });
        self.foot(ui, studio);
    }

    fn head(&mut self, ui: &mut Ui, studio: &Studio) {
        ui.horizontal(|ui| {
            self.title(ui, studio, 4.0);
            self.commands.extend(play_button(ui, studio));
            self.commands.extend(buttons::icon(ui, Icon::STEP, "Step").clicked().then_some(Command::Step(1)));
            self.commands.extend(buttons::icon(ui, Icon::RESTART, "Restart").clicked().then_some(Command::Restart));
            let away = if self.sizing().is_narrow() { Icon::DOWN } else { Icon::LEFT };
            self.panel_is_open &= !buttons::icon(ui, away, "Hide the panel").clicked();
        });
    }

    /// The way to the gallery, and the scenario's name. It leaves room in the row for this many icons.
    pub(super) fn title(&mut self, ui: &mut Ui, studio: &Studio, icons: f32) {
        ui.spacing_mut().item_spacing.x = 3.0;
        self.gallery.is_open |= buttons::icon_with(ui, Icon::GALLERY, "Presets", Emphasis::Plain).clicked();
        ui.add_space(5.0);
        let name = RichText::new(studio.document().short_name()).size(20.0).color(Color32::WHITE);
        let taken = icons * (buttons::side(ui) + 3.0);
        widgets::label_in(ui, name, (ui.available_width() - taken).max(0.0));
    }

    fn tabs(&mut self, ui: &mut Ui, studio: &Studio) {
        let row = ui.horizontal(|ui| {
            for tab in [Tab::Explore, Tab::Build, Tab::Share] {
                let text = RichText::new(format!("{tab:?}")).size(14.5);
                let button = Button::new(if self.tab == tab { text.strong() } else { text.weak() }).frame(false);
                let response = ui.add_sized([54.0, ui.spacing().interact_size.y], button);
                if self.tab == tab {
                    ui.painter().hline(response.rect.x_range(), response.rect.bottom() + 2.0, (2.0, ACCENT));
                }
                if widgets::named(response, &format!("{tab:?} tab")).clicked() {
                    self.tab = tab;
                }
            }
            let step = format!("step {}", grouped(studio.simulation().step_count()));
            let state = match studio.player().playback() {
                _ if studio.is_compiling() => "compiling…".to_owned(),
                Playback::Running => format!("{step} · {:.0}/s", self.rates.steps),
                _ => format!("{step} · paused"),
            };
            let label = egui::Label::new(RichText::new(state).size(11.5).weak()).truncate();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(label));
        });
        let rule = ui.visuals().widgets.noninteractive.bg_stroke;
        ui.painter().hline(ui.max_rect().x_range(), row.response.rect.bottom() + 3.5, rule);
    }

    fn foot(&mut self, ui: &mut Ui, studio: &Studio) {
        ui.add(egui::Separator::default().spacing(0.0));
        ui.horizontal(|ui| {
            let share = ui.available_width() / FOOT_ICONS;
            ui.spacing_mut().interact_size.y = ui.spacing().interact_size.y.min(share);
            ui.spacing_mut().item_spacing.x = (share - buttons::side(ui)).floor();
            for (icon, direction) in [(Icon::UNDO, Direction::Undo), (Icon::REDO, Direction::Redo)] {
                let button = |ui: &mut Ui| buttons::icon(ui, icon, &format!("{direction:?}")).clicked();
                let is_clicked = ui.add_enabled_ui(studio.history().can(direction), button).inner;
                self.commands.extend(is_clicked.then_some(Command::Go(direction)));
            }
            let errands = [
                (Icon::OPEN, "Open", Errand::Open),
                (Icon::SAVE, "Save scenario", Errand::SaveScenario),
                (Icon::LINK, "Copy link", Errand::CopyLink),
                (Icon::CAMERA, "Screenshot", Errand::Screenshot),
            ];
            for (icon, name, errand) in errands {
                self.errands.extend(buttons::icon(ui, icon, name).clicked().then_some(errand));
            }
            self.record_button(ui);
            buttons::icon(ui, Icon::TEXT, "Text size").clicked().then(|| sizing::enlarge(ui.ctx()));
            let fills_screen = buttons::icon(ui, Icon::FULL_SCREEN, "Full screen").clicked();
            self.errands.extend(fills_screen.then_some(Errand::FullScreen));
            if self.clip_began.is_none() {
                let name = if self.has_fingers(ui.ctx()) { "Gestures" } else { "Keys" };
                self.shows_keys ^= buttons::icon(ui, Icon::HELP, name).clicked();
            }
        });
    }

    pub(super) fn record_button(&mut self, ui: &mut Ui) {
        let response = match self.clip_began.map(|began| began.elapsed().as_secs()) {
            Some(seconds) => ui.add(
                Button::new(RichText::new(format!("Stop {}:{:02}", seconds / 60, seconds % 60)).size(11.0))
                    .fill(FILMING),
            ),
            None => buttons::icon(ui, Icon::RECORD, "Record"),
        };
        if response.clicked() {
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
}

pub(super) fn play_button(ui: &mut Ui, studio: &Studio) -> Option<Command> {
    let button = match studio.player().playback() {
        Playback::Running => buttons::icon(ui, Icon::PAUSE, "Pause"),
        _ => buttons::icon_with(ui, Icon::PLAY, "Play", Emphasis::Strong),
    };
    button.clicked().then_some(Command::PauseOrPlay)
}
