//! The keyboard. One table both binds the keys and lists them.

use egui::{Context, Event, Key, Modifiers, Ui};
use glam::Vec2;

use super::{Errand, Overlay, focus, strip};
use crate::{
    Scenario,
    viewer::{
        Command, Opening, Studio,
        document::Edit,
        studio::{CameraMove, Direction},
        tools::Tool,
    },
};

/// The keys, how the list names them, what they do, and the action itself.
type KeyBinding = (&'static [Key], &'static str, &'static str, Action);

#[derive(Clone, Copy)]
enum Action {
    Command(fn(&Studio) -> Command),
    Errand(Errand),
    Overlay(fn(&mut Overlay, Key)),
    /// It gets the key, and whether Shift is down.
    Camera(fn(&Studio, Key, bool) -> CameraMove),
}

/// How far an arrow moves the view, in points, and how much I and O zoom.
const STRIDE: f32 = 24.0;
const ZOOM: f32 = 1.15;
const ARROWS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

const TOOL_KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];

const BINDINGS: &[KeyBinding] = &[
    (&[Key::Space, Key::P], "Space, P", "Pause or play", Action::Command(|_| Command::PauseOrPlay)),
    (&[Key::Period], ".", "One step", Action::Command(|_| Command::Step(1))),
    (&[Key::Minus], "-", "Slower", Action::Command(|_| Command::ScaleSpeed(0.5))),
    (&[Key::Plus, Key::Equals], "+", "Faster", Action::Command(|_| Command::ScaleSpeed(2.0))),
    (&[Key::R], "R", "Restart", Action::Command(|_| Command::Restart)),
    (&[Key::N], "N", "Restart with a new seed", Action::Command(|_| Command::Reseed)),
    (&TOOL_KEYS, "1 to 0", "Choose a tool", Action::Overlay(choose_tool)),
    (
        &[Key::B],
        "B",
        "The brush, where there is a field",
        Action::Overlay(|overlay, _| overlay.hand.tool = Tool::Brush),
    ),
    (&[Key::Enter], "Enter", "Use it in the middle of the view", Action::Overlay(press_enter)),
    (&ARROWS, "Arrows", "Pan, or orbit in 3D. With Shift, pan", Action::Camera(steer)),
    (&[Key::I, Key::O], "I, O", "Zoom in or out", Action::Camera(zoom)),
    (
        &[Key::G],
        "G",
        "The gallery of presets",
        Action::Overlay(|overlay, _| overlay.gallery.is_open = !overlay.is_hidden),
    ),
    (&[Key::T], "T", "Show or hide the timeline", Action::Overlay(|overlay, _| overlay.strip.is_open ^= true)),
    (&[Key::K], "K", "Key the camera", Action::Command(strip::key_camera)),
    (&[Key::OpenBracket], "[", "To the key before", Action::Command(|studio| strip::to_key(studio, false))),
    (&[Key::CloseBracket], "]", "To the next key", Action::Command(|studio| strip::to_key(studio, true))),
    (&[Key::C], "C", "Next colour mode", Action::Command(|_| Command::Edit(Edit::NextColourMode))),
    (&[Key::V, Key::Home], "V", "Reset the view", Action::Command(reset_view)),
    (&[Key::S], "S", "Screenshot", Action::Errand(Errand::Screenshot)),
    (&[Key::M], "M", "Record a clip, or stop", Action::Overlay(|overlay, _| overlay.start_or_finish_clip())),
    (&[Key::F, Key::F11], "F", "Full screen", Action::Errand(Errand::FullScreen)),
    (&[Key::H], "H", "Hide or show the overlay", Action::Overlay(|overlay, _| overlay.is_hidden ^= true)),
    (
        &[Key::Questionmark, Key::Slash, Key::F1],
        "?",
        "This list",
        Action::Overlay(|overlay, _| overlay.shows_keys ^= true),
    ),
    (&[Key::Escape], "Esc", "Close this list or a message, or stop inspecting", Action::Command(escape)),
    #[cfg(not(target_arch = "wasm32"))]
    (&[Key::Q], "Q", "Quit", Action::Errand(Errand::Quit)),
];

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// With Ctrl, or Cmd on a Mac. Those with Shift come first, since egui matches a shortcut whatever Shift does.
const SHORTCUTS: &[(Modifiers, KeyBinding)] = &[
    (SHIFTED, (&[Key::Z], "Ctrl+Shift+Z", "Redo", Action::Command(|_| Command::Go(Direction::Redo)))),
    #[cfg(not(target_arch = "wasm32"))]
    (SHIFTED, (&[Key::S], "Ctrl+Shift+S", "Save the scenario as another file", Action::Errand(Errand::SaveScenarioAs))),
    (Modifiers::COMMAND, (&[Key::Y], "Ctrl+Y", "Redo", Action::Command(|_| Command::Go(Direction::Redo)))),
    (Modifiers::COMMAND, (&[Key::Z], "Ctrl+Z", "Undo", Action::Command(|_| Command::Go(Direction::Undo)))),
    // In a browser these two are the browser's.
    #[cfg(not(target_arch = "wasm32"))]
    (Modifiers::COMMAND, (&[Key::O], "Ctrl+O", "Open a file", Action::Errand(Errand::Open))),
    #[cfg(not(target_arch = "wasm32"))]
    (Modifiers::COMMAND, (&[Key::S], "Ctrl+S", "Save the scenario", Action::Errand(Errand::SaveScenario))),
];

const OF_MOUSE: [(&str, &str); 5] = [
    ("Ctrl+V", "Open a copied link"),
    ("Tab", "Go through the controls"),
    ("Right-drag", "Pan, or orbit in 3D"),
    ("Shift-drag", "Pan"),
    ("Scroll", "Zoom"),
];
const OF_FINGERS: [(&str, &str); 4] = [
    ("One finger", "Use the chosen tool"),
    ("Two fingers", "Pan, or orbit in 3D"),
    ("Pinch", "Zoom"),
    ("Tap a number", "Type it"),
];

impl Overlay {
    pub(super) fn take_keys(&mut self, context: &Context, studio: &Studio) {
        // An input that is being typed in, or a dialog, has the keys for itself.
        if context.text_edit_focused() || context.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.trim().to_owned()) } else { None };
        self.commands.extend(context.input(|input| input.events.iter().find_map(pasted)).map(open_pasted));
        for &(modifiers, (keys, .., action)) in SHORTCUTS {
            for _ in 0..context.input_mut(|input| input.count_and_consume_key(modifiers, keys[0])) {
                self.act(action, keys[0], false, studio);
            }
        }
        // Another control keeps those that work it.
        let is_on_control = context.egui_wants_keyboard_input() && !focus::is_on_flock(context);
        let is_its_own = |key| is_on_control && (ARROWS.contains(&key) || matches!(key, Key::Space | Key::Enter));
        let pressed = |event: &Event| match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. }
                if !(modifiers.command || modifiers.ctrl || modifiers.alt) =>
            {
                (!is_its_own(key)).then_some((key, repeat, modifiers.shift))
            }
            _ => None,
        };
        for (key, repeats, shift) in context.input(|input| input.events.iter().filter_map(pressed).collect::<Vec<_>>())
        {
            match BINDINGS.iter().find(|(keys, ..)| keys.contains(&key)) {
                Some((.., action)) if repeats && key != Key::Period && !matches!(action, Action::Camera(_)) => {}
                Some(_) if key == Key::Escape && self.shows_keys => self.shows_keys = false,
                Some(&(keys, .., action)) => {
                    self.shows_keys &= keys.contains(&Key::F1);
                    self.act(action, key, shift, studio);
                }
                None => self.shows_keys |= key != Key::Tab && !is_modifier(key),
            }
        }
    }

    fn act(&mut self, action: Action, key: Key, shift: bool, studio: &Studio) {
        match action {
            Action::Command(command) => self.commands.push(command(studio)),
            Action::Errand(errand) => self.errands.push(errand),
            Action::Overlay(act) => act(self, key),
            Action::Camera(movement) => self.commands.push(Command::Camera(movement(studio, key, shift))),
        }
    }
}

fn open_pasted(text: String) -> Command {
    let opening = |scenario| Opening::new(&Scenario::title_of_link(&text), scenario);
    match Scenario::is_link(&text) {
        true => Command::open(Scenario::from_link(&text).map(opening)),
        false => Command::say("That is not a link to a flock. To paste a number or a word, click its box first."),
    }
}

/// The view goes the arrow's way, as if the world were dragged the other.
fn steer(studio: &Studio, key: Key, shift: bool) -> CameraMove {
    let drags = ARROWS.into_iter().zip([Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]);
    let way: Vec2 = drags.filter(|&(arrow, _)| arrow == key).map(|(_, way)| way).sum();
    let pixels = way * STRIDE * studio.camera().frame.pixels_per_point;
    if shift { CameraMove::Pan(pixels) } else { CameraMove::Drag(pixels) }
}

fn zoom(studio: &Studio, key: Key, _: bool) -> CameraMove {
    CameraMove::Zoom { factor: if key == Key::I { ZOOM } else { ZOOM.recip() }, pixel: studio.projection().middle }
}

fn press_enter(overlay: &mut Overlay, _: Key) {
    (overlay.holds_enter, overlay.presses) = (true, overlay.presses + 1);
}

pub(super) fn reset_view(studio: &Studio) -> Command {
    Command::Camera(CameraMove::JumpTo(studio.document().defaults.camera.clone().into()))
}

fn choose_tool(overlay: &mut Overlay, key: Key) {
    let chosen = TOOL_KEYS.into_iter().zip(Tool::ALL).find(|(own, _)| *own == key);
    overlay.hand.tool = chosen.map_or(overlay.hand.tool, |(_, tool)| tool);
}

fn escape(studio: &Studio) -> Command {
    studio.notice().filter(|notice| notice.is_error).cloned().map_or(Command::StopInspecting, Command::Dismiss)
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}

pub(super) fn list(ui: &mut Ui, has_fingers: bool) {
    let bindings = BINDINGS.iter().chain(SHORTCUTS.iter().rev().map(|(_, binding)| binding));
    let of_keys = bindings.map(|&(_, keys, meaning, _)| (keys, meaning)).chain(OF_MOUSE);
    let command = if ui.ctx().os().is_mac() { "Cmd" } else { "Ctrl" };
    egui::Grid::new("keys").min_row_height(0.0).spacing([18.0, 3.0]).show(ui, |ui| {
        for (keys, meaning) in if has_fingers { OF_FINGERS.to_vec() } else { of_keys.collect() } {
            ui.strong(keys.replace("Ctrl", command));
            ui.label(meaning);
            ui.end_row();
        }
    });
}
