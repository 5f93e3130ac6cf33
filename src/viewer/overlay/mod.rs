//! The egui overlay: a panel at the side, a few cards over the flock, and all input. It only reads the session, and
//! gives commands, which take effect once the frame's widgets are all done.

mod cards;
mod code_box;
mod featured;
mod guides;
mod keys;
mod legend;
mod panel;
mod plots;
mod rule_editor;
mod settings;
mod strip;
mod viewport;
mod widgets;

use std::time::Duration;

use egui::{Color32, Ui};

use super::{
    Command, Session,
    camera::{CameraMove, Viewport},
    document::Edit,
    edits::Changes,
    tools::{Gesture, Tool},
};

const PANEL_WIDTH: f32 = 330.0;
/// On a screen narrower than this the panel would hide the flock, so it starts closed and opens from the bottom.
const NARROW: f32 = 700.0;
const ACCENT: Color32 = Color32::from_rgb(0x3d, 0x7e, 0xd8);
const RED: Color32 = Color32::from_rgb(0xff, 0x8a, 0x80);
/// Rates are averaged over this long.
const RATE_WINDOW: Duration = Duration::from_millis(500);

/// What only the platform can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Open,
    SaveScenario,
    SaveCheckpoint,
    Screenshot,
    FullScreen,
    #[cfg(target_arch = "wasm32")]
    CopyLink,
    #[cfg(not(target_arch = "wasm32"))]
    Quit,
}

#[derive(Debug)]
pub(super) struct Overlay {
    /// For the platform to take.
    pub requests: Vec<Request>,
    commands: Vec<Command>,
    /// Shows nothing but the flock, and errors.
    pub is_hidden: bool,
    /// `None` until the screen's size is known.
    panel_is_open: Option<bool>,
    shows_keys: bool,
    /// The session's count of openings that the tool and the settings are for.
    opening: u32,
    tool: Tool,
    gesture: Gesture,
    shows_guides: bool,
    strip: strip::Strip,
    settings: settings::Settings,
    rule_editor: rule_editor::RuleEditor,
    /// Frames and steps a second.
    rates: [f64; 2],
    counted: (Duration, [u64; 2]),
}

impl Overlay {
    pub fn new() -> Self {
        Self {
            requests: Vec::new(),
            commands: Vec::new(),
            is_hidden: false,
            panel_is_open: None,
            shows_keys: false,
            opening: 0,
            tool: Tool::Scare,
            gesture: Gesture::None,
            shows_guides: true,
            strip: strip::Strip::default(),
            settings: settings::Settings::default(),
            rule_editor: rule_editor::RuleEditor::default(),
            rates: [0.0; 2],
            counted: Default::default(),
        }
    }

    #[must_use]
    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Vec<Command> {
        let screen = ui.max_rect();
        let is_narrow = screen.width() < NARROW;
        if self.panel_is_open.is_none() {
            set_style(ui.ctx(), is_narrow);
            ui.ctx().request_discard("the style has changed");
        }
        let document = session.document();
        if std::mem::replace(&mut self.opening, document.openings) != document.openings {
            self.settings = settings::Settings::default();
            self.rule_editor.forget_drafts();
            self.strip = strip::Strip::default();
            self.strip.is_open = !document.scenario.timeline.is_empty() && !is_narrow;
            self.tool = if document.scenario.pointer.is_some() { Tool::Scare } else { Tool::Move };
        }
        self.take_keys(ui.ctx(), session);
        if *self.panel_is_open.get_or_insert(!is_narrow) && !self.is_hidden {
            let panel = if is_narrow {
                egui::Panel::bottom("panel").exact_size(0.55 * screen.height())
            } else {
                egui::Panel::left("panel").exact_size(PANEL_WIDTH)
            };
            let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(12);
            panel.resizable(false).show_separator_line(false).frame(frame).show(ui, |ui| self.panel(ui, session));
        }
        if self.strip.is_open && !self.is_hidden {
            let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(12, 8));
            let panel = egui::Panel::bottom("strip").resizable(false).show_separator_line(false).frame(frame);
            panel.show(ui, |ui| self.commands.extend(self.strip.show(ui, session)));
        }
        let viewport = ui.available_rect_before_wrap();
        let fitting = Viewport {
            pixels_per_point: ui.pixels_per_point(),
            hidden_left: (viewport.left() - screen.left()) * ui.pixels_per_point(),
            hidden_bottom: (screen.bottom() - viewport.bottom()) * ui.pixels_per_point(),
        };
        if fitting != session.camera().viewport() {
            self.commands.push(Command::Camera(CameraMove::Fit(fitting)));
        }
        self.viewport(ui, viewport, session);
        self.cards(ui.ctx(), viewport, session);
        if !self.is_hidden {
            self.commands.extend(self.rule_editor.show(ui.ctx(), viewport, session));
        }
        for command in &self.commands {
            match command {
                Command::Edit(Edit::Adjust(changes)) => {
                    self.strip.last_changed = changes.iter().map(|(key, _)| key.clone()).collect()
                }
                Command::Edit(Edit::Key(_) | Edit::KeyCamera(_)) => self.strip.is_open = true,
                _ => {}
            }
        }
        std::mem::take(&mut self.commands)
    }

    pub fn count_frame(&mut self, elapsed: Duration, steps: u64) {
        let (time, [frames, all_steps]) = self.counted;
        self.counted = (time + elapsed, [frames + 1, all_steps + steps]);
        if elapsed.is_zero() {
            self.counted = Default::default();
        } else if self.counted.0 >= RATE_WINDOW {
            let (time, counts) = std::mem::take(&mut self.counted);
            self.rates = counts.map(|count| count as f64 / time.as_secs_f64());
        }
    }
}

/// `None` if nothing changes.
fn edit_of(changes: Changes) -> Option<Command> {
    (!changes.is_empty()).then_some(Command::Edit(Edit::Adjust(changes)))
}

fn set_style(context: &egui::Context, for_fingers: bool) {
    context.set_theme(egui::Theme::Dark);
    // A finger that rests is still pressing, and on a slow frame a tap is still a tap.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgba_unmultiplied(17, 21, 29, 246);
        visuals.window_fill = visuals.panel_fill;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.popup_shadow = egui::Shadow::NONE;
        visuals.slider_trailing_fill = true;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(42, 49, 62);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(52, 60, 76);
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.interact_size.y = if for_fingers { 30.0 } else { 20.0 };
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
    });
}
