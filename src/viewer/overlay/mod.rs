//! The egui overlay: a panel at the side, a dock and a few cards over the flock, and all input. It only reads the studio, and
//! gives commands, which take effect once the frame's widgets are all done.

mod bars;
mod build;
mod buttons;
mod cards;
mod code_box;
mod dock;
mod experiment;
mod explore;
mod featured;
mod finger;
mod focus;
mod gallery;
mod guides;
mod icons;
pub(super) mod inputs;
mod inspector;
mod keys;
mod legend;
pub(super) mod lesson;
mod lists;
pub(super) mod numbers;
mod panel;
mod plots;
mod pointing;
mod rates;
mod rule_editor;
mod settings;
pub(super) mod sharing;
mod sizing;
mod species;
mod strip;
mod theme;
mod viewport;
mod widgets;

use egui::Ui;
use web_time::Instant;

use super::{
    Command, Studio,
    document::{Changes, Edit},
    studio::{CameraMove, Grip, Viewport},
    tools::{Hand, Tool},
};
use dock::Dock;
use sizing::Sizing;

/// What only the platform can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    Open,
    SaveScenario,
    #[cfg(not(target_arch = "wasm32"))]
    SaveScenarioAs,
    SaveCheckpoint,
    SavePlots,
    SaveExperiment,
    Screenshot,
    StartClip,
    FinishClip,
    FullScreen,
    /// The one at this place.
    AcceptOffer(usize),
    /// The file at this place among the recent ones.
    OpenRecent(usize),
    /// Up to this many.
    DeclineOffers(usize),
    CopyLink,
    #[cfg(not(target_arch = "wasm32"))]
    Quit,
}

#[derive(Default)]
pub(super) struct Overlay {
    /// For the platform to take.
    pub errands: Vec<Errand>,
    /// Shows nothing but the flock, and errors.
    pub is_hidden: bool,
    /// The platform knows that there is no mouse.
    pub is_handheld: bool,
    /// A swipe up or down is for the page round the viewer.
    pub is_amid_page: bool,
    /// The names of unsaved scenarios from earlier visits. The first is on offer.
    pub offers: Vec<String>,
    /// The paths of scenarios that were lately open, the latest first.
    pub recent_files: Vec<String>,
    pub sharing: sharing::Sharing,
    /// When the clip that is being recorded began.
    pub clip_began: Option<Instant>,
    pub rates: rates::Rates,
    commands: Vec<Command>,
    /// `None` until the screen's size is known.
    sizing: Option<Sizing>,
    panel_is_open: bool,
    tab: panel::Tab,
    dock: Option<Dock>,
    /// The user has touched this scenario's flock, or opened the panel.
    has_begun: bool,
    /// The tool that the user has tried, and needs no more help with.
    tool_in_use: Option<Tool>,
    was_inspecting: bool,
    shows_keys: bool,
    shows_guides: bool,
    /// The document's opening that the tool and the strip are for.
    opening: u32,
    /// The document's origin that the lesson and the experiment are for.
    origin: u32,
    hand: Hand,
    /// Counts the presses of a button, a finger or Enter.
    presses: u64,
    /// Enter is down, and stands for the pointer's button in the middle of the view.
    holds_enter: bool,
    strip: strip::Strip,
    gallery: gallery::Gallery,
    plots: plots::Plots,
    rule_editor: rule_editor::RuleEditor,
    experiment: experiment::ExperimentView,
    lesson: lesson::Lesson,
}

impl Overlay {
    pub fn new() -> Self {
        Self { shows_guides: true, ..Self::default() }
    }

    #[must_use]
    pub fn show(&mut self, ui: &mut Ui, studio: &Studio) -> Vec<Command> {
        let (screen, context) = (ui.max_rect(), &ui.ctx().clone());
        let sizing = self.take_sizing(context, Sizing::of(screen.size(), self.is_handheld));
        self.follow_opening(studio, sizing);
        self.presses += u64::from(context.input(|input| input.pointer.any_pressed()));
        finger::follow(context, self.is_amid_page);
        self.take_keys(context, studio);
        self.end_long_clip(context);
        if let Some(progress) = studio.player().warm_up_progress() {
            self.veil(ui, studio, progress);
        }
        if !self.is_hidden {
            self.panels(ui, studio);
        }
        let viewport = ui.available_rect_before_wrap();
        let fitting = Viewport {
            pixels_per_point: ui.pixels_per_point(),
            hidden_left: (viewport.left() - screen.left()) * ui.pixels_per_point(),
            hidden_bottom: (screen.bottom() - viewport.bottom()) * ui.pixels_per_point(),
        };
        if fitting != studio.camera().viewport() {
            self.commands.push(Command::Camera(CameraMove::Fit(fitting)));
        }
        self.viewport(ui, viewport, studio);
        self.cards(context, viewport, studio);
        if !self.is_hidden {
            self.show_gallery(context, studio);
        }
        focus::last_stop(ui, viewport);
        self.commands.extend(inputs::complaint(context).map(Command::complain));
        self.take_commands(context)
    }

    /// All that takes room from the flock.
    fn panels(&mut self, ui: &mut Ui, studio: &Studio) {
        pointing::point_at(ui.ctx(), self.lesson.target(studio));
        self.commands.extend(self.rule_editor.follow(ui.ctx(), studio, || self.dock = Some(Dock::Rule)));
        self.dock_inspector(ui, studio);
        if self.shows_panel() {
            self.has_begun = true;
            self.sizing().panel(ui.style(), ui.max_rect().size()).show(ui, |ui| self.panel(ui, studio));
        }
        self.show_dock(ui, studio);
        if self.strip.is_open {
            let panel = sizing::plain(egui::Panel::bottom("strip"), ui.style());
            panel.show(ui, |ui| self.commands.extend(self.strip.show(ui, studio)));
        }
    }

    fn sizing(&self) -> Sizing {
        self.sizing.unwrap_or_default()
    }

    /// Whether Tab has nowhere left to go in the overlay, so that a page should take the focus.
    #[cfg(target_arch = "wasm32")]
    pub fn is_out_of_stops(&self, context: &egui::Context, is_backwards: bool) -> bool {
        self.is_hidden || if is_backwards { !context.egui_wants_keyboard_input() } else { focus::is_on_flock(context) }
    }

    fn take_sizing(&mut self, context: &egui::Context, sizing: Sizing) -> Sizing {
        if self.sizing.is_none() {
            self.panel_is_open = !sizing.is_small();
        }
        if self.sizing.replace(sizing) != Some(sizing) {
            sizing.set_style(context);
            context.request_discard("the style has changed");
        }
        sizing
    }

    fn follow_opening(&mut self, studio: &Studio, sizing: Sizing) {
        let document = studio.document();
        if self.hand.tool == Tool::Brush && document.scenario.fields.is_empty() {
            self.hand.tool = Tool::Move;
        }
        if std::mem::replace(&mut self.origin, document.origin) != document.origin {
            (self.experiment, self.lesson, self.has_begun, self.tool_in_use) = Default::default();
        }
        if std::mem::replace(&mut self.opening, document.opening) != document.opening {
            self.strip = strip::Strip::default();
            self.rule_editor = Default::default();
            self.sharing.forget_title();
            self.strip.is_open = !document.scenario.timeline.is_empty() && !sizing.is_small();
            self.hand = Hand::holding(if document.scenario.pointer.is_some() { Tool::Scare } else { Tool::Move });
        }
    }

    fn has_fingers(&self, context: &egui::Context) -> bool {
        self.is_handheld || context.input(egui::InputState::has_touch_screen)
    }

    /// That of the latest press.
    fn grip(&self) -> Grip {
        Grip(egui::Id::unique(self.presses).value())
    }

    /// The frame's commands. Edits by a drag, or by the keys in one input or slider, are parts of one change.
    fn take_commands(&mut self, context: &egui::Context) -> Vec<Command> {
        let (is_dragging, is_nudging) = context.input(|input| {
            let arrows = [egui::Key::ArrowLeft, egui::Key::ArrowRight];
            (input.pointer.any_down() || input.pointer.any_released(), arrows.iter().any(|&key| input.key_pressed(key)))
        });
        let focused = context.memory(egui::Memory::focused).filter(|_| is_nudging || context.text_edit_focused());
        let grip = is_dragging.then(|| self.grip()).or(focused.map(|id| Grip(id.with(self.presses).value())));
        let mut commands = Vec::new();
        for command in std::mem::take(&mut self.commands) {
            if let Command::Edit(edit) | Command::EditWithin(_, edit) = &command {
                self.strip.take_note(edit);
            }
            commands.push(command.within(grip));
        }
        commands
    }
}

/// `None` if nothing changes.
fn edit_of(changes: Changes) -> Option<Command> {
    (!changes.is_empty()).then_some(Command::Edit(Edit::Adjust(changes)))
}
