//! The keyboard. One table both binds the keys and lists them.

use egui::{Context, Event, Key, Modifiers, Ui};

use super::{Overlay, Request, strip};
use crate::{
    Scenario,
    viewer::{Command, Opening, Session, camera::CameraMove, document::Edit, tools::Tool},
};

/// The keys, how the list names them, what they do, and the action itself.
type Binding = (&'static [Key], &'static str, &'static str, Action);

#[derive(Clone, Copy)]
enum Action {
    Command(fn(&Session) -> Command),
    Request(Request),
    Overlay(fn(&mut Overlay, Key)),
}

const TOOL_KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];

const BINDINGS: &[Binding] = &[
    (&[Key::Space, Key::P], "Space, P", "Pause or play", Action::Command(|_| Command::PauseOrPlay)),
    (&[Key::Period], ".", "One step", Action::Command(|_| Command::Step(1))),
    (&[Key::Minus], "-", "Slower", Action::Command(|_| Command::ScaleSpeed(0.5))),
    (&[Key::Plus, Key::Equals], "+", "Faster", Action::Command(|_| Command::ScaleSpeed(2.0))),
    (&[Key::R], "R", "Restart", Action::Command(|_| Command::Restart)),
    (&[Key::N], "N", "Restart with a new seed", Action::Command(|_| Command::Reseed)),
    (&TOOL_KEYS, "1 to 0", "Choose a tool", Action::Overlay(choose_tool)),
    (&[Key::T], "T", "Show or hide the timeline", Action::Overlay(|overlay, _| overlay.strip.is_open ^= true)),
    (&[Key::K], "K", "Key the camera", Action::Command(strip::key_camera)),
    (&[Key::OpenBracket], "[", "To the key before", Action::Command(|session| strip::to_key(session, false))),
    (&[Key::CloseBracket], "]", "To the next key", Action::Command(|session| strip::to_key(session, true))),
    (&[Key::C], "C", "Next colour mode", Action::Command(|_| Command::Edit(Edit::NextColourMode))),
    (&[Key::V, Key::Home], "V", "Reset the view", Action::Command(reset_view)),
    (&[Key::S], "S", "Screenshot", Action::Request(Request::Screenshot)),
    (&[Key::F, Key::F11], "F", "Full screen", Action::Request(Request::FullScreen)),
    (&[Key::H], "H", "Hide or show the overlay", Action::Overlay(|overlay, _| overlay.is_hidden ^= true)),
    (
        &[Key::Questionmark, Key::Slash, Key::F1],
        "?",
        "This list",
        Action::Overlay(|overlay, _| overlay.shows_keys ^= true),
    ),
    (&[Key::Escape], "Esc", "Close this list, and stop inspecting", Action::Overlay(escape)),
    #[cfg(not(target_arch = "wasm32"))]
    (&[Key::Q], "Q", "Quit", Action::Request(Request::Quit)),
];

/// With Ctrl, or Cmd on a Mac. In a browser these keys are the browser's.
const SHORTCUTS: &[(Key, &str, &str, Request)] = match cfg!(target_arch = "wasm32") {
    true => &[],
    false => &[
        (Key::O, "Ctrl+O", "Open a file", Request::Open),
        (Key::S, "Ctrl+S", "Save the scenario", Request::SaveScenario),
    ],
};

const GESTURES: [(&str, &str); 4] = [
    ("Ctrl+V", "Open a copied link"),
    ("Right-drag", "Pan, or orbit in 3D"),
    ("Shift-drag", "Pan"),
    ("Scroll, pinch", "Zoom"),
];

impl Overlay {
    pub(super) fn take_keys(&mut self, context: &Context, session: &Session) {
        // A widget with the focus, or a dialog, has the keys for itself.
        if context.egui_wants_keyboard_input() || context.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.trim().to_owned()) } else { None };
        match context.input(|input| input.events.iter().find_map(pasted)) {
            Some(link) if Scenario::is_link(&link) => {
                self.commands
                    .push(Command::open(Scenario::from_link(&link).map(|scenario| Opening::new("link", scenario))));
            }
            Some(_) => self.commands.push(Command::say(
                "That is not a link to a flock. To paste a number or a word, click its field first.",
            )),
            None => {}
        }
        for &(key, .., request) in SHORTCUTS {
            self.requests
                .extend(context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)).then_some(request));
        }
        let pressed = |event: &Event| match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } if !modifiers.command && !modifiers.alt => {
                (!repeat || key == Key::Period).then_some(key)
            }
            _ => None,
        };
        for key in context.input(|input| input.events.iter().filter_map(pressed).collect::<Vec<_>>()) {
            match BINDINGS.iter().find(|(keys, ..)| keys.contains(&key)) {
                Some((keys, .., action)) => {
                    self.shows_keys &= keys.contains(&Key::F1) || key == Key::Escape;
                    match *action {
                        Action::Command(command) => self.commands.push(command(session)),
                        Action::Request(request) => self.requests.push(request),
                        Action::Overlay(act) => act(self, key),
                    }
                }
                None => self.shows_keys |= key != Key::Tab && !is_modifier(key),
            }
        }
    }
}

fn reset_view(session: &Session) -> Command {
    Command::Camera(CameraMove::JumpTo(session.document().defaults.camera.clone()))
}

fn choose_tool(overlay: &mut Overlay, key: Key) {
    overlay.tool =
        TOOL_KEYS.into_iter().zip(Tool::ALL).find(|(own, _)| *own == key).map_or(overlay.tool, |(_, tool)| tool);
}

fn escape(overlay: &mut Overlay, _: Key) {
    if !std::mem::take(&mut overlay.shows_keys) {
        overlay.commands.push(Command::StopInspecting);
    }
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}

pub(super) fn list(ui: &mut Ui) {
    egui::Grid::new("keys").spacing([18.0, 2.0]).show(ui, |ui| {
        let shortcuts = SHORTCUTS.iter().map(|&(_, keys, meaning, _)| (keys, meaning));
        for (keys, meaning) in
            BINDINGS.iter().map(|&(_, keys, meaning, _)| (keys, meaning)).chain(shortcuts).chain(GESTURES)
        {
            ui.strong(keys);
            ui.label(meaning);
            ui.end_row();
        }
    });
}
