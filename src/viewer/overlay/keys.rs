//! The keyboard. One table both binds the keys and lists them.

use egui::{Context, Event, Key, Modifiers, Ui};

use super::{Overlay, Request, legend};
use crate::{
    Scenario,
    viewer::{Opening, Session, tools::Tool},
};

/// The slowest and fastest playback.
pub(super) const SPEEDS: [f64; 2] = [1.0 / 16.0, 16.0];

type Binding = (&'static [Key], &'static str, &'static str, fn(&mut Overlay, &mut Session, Key));

const TOOL_KEYS: [Key; 8] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];

const BINDINGS: &[Binding] = &[
    (&[Key::Space, Key::P], "Space, P", "Pause or play", |_, session, _| session.toggle_pause()),
    (&[Key::Period], ".", "One step", |_, session, _| session.attempt(|session| session.single_step(1))),
    (&[Key::Minus], "-", "Slower", |_, session, _| session.speed = (session.speed / 2.0).max(SPEEDS[0])),
    (&[Key::Plus, Key::Equals], "+", "Faster", |_, session, _| session.speed = (session.speed * 2.0).min(SPEEDS[1])),
    (&[Key::R], "R", "Restart", |_, session, _| session.attempt(Session::restart)),
    (&[Key::N], "N", "Restart with a new seed", |_, session, _| session.attempt(Session::reseed)),
    (&TOOL_KEYS, "1 to 8", "Choose a tool", |overlay, _, key| {
        overlay.tool =
            TOOL_KEYS.into_iter().zip(Tool::ALL).find(|(own, _)| *own == key).map_or(overlay.tool, |(_, tool)| tool);
    }),
    (&[Key::C], "C", "Next colour mode", |_, session, _| legend::next_colour_mode(session)),
    (&[Key::V, Key::Home], "V", "Reset the view", |_, session, _| session.reset_camera()),
    (&[Key::S], "S", "Screenshot", |overlay, _, _| overlay.requests.push(Request::Screenshot)),
    (&[Key::F, Key::F11], "F", "Full screen", |overlay, _, _| overlay.requests.push(Request::FullScreen)),
    (&[Key::H], "H", "Hide or show the overlay", |overlay, _, _| overlay.is_hidden ^= true),
    (&[Key::Questionmark, Key::Slash, Key::F1], "?", "This list", |overlay, _, _| overlay.shows_keys ^= true),
    (&[Key::Escape], "Esc", "Close this list, and stop inspecting", |overlay, session, _| {
        if !std::mem::take(&mut overlay.shows_keys) {
            session.simulation.inspect(None);
        }
    }),
    #[cfg(not(target_arch = "wasm32"))]
    (&[Key::Q], "Q", "Quit", |overlay, _, _| overlay.requests.push(Request::Quit)),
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
    pub(super) fn take_keys(&mut self, context: &Context, session: &mut Session) {
        // A widget with the focus, or a dialog, has the keys for itself.
        if context.egui_wants_keyboard_input() || context.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.trim().to_owned()) } else { None };
        match context.input(|input| input.events.iter().find_map(pasted)) {
            Some(link) if Scenario::is_link(&link) => {
                session.attempt(|session| session.open(Opening::new("link", Scenario::from_link(&link)?)));
            }
            Some(_) => {
                session.say("That is not a link to a flock. To paste a number or a word, click its field first.")
            }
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
                    action(self, session, key);
                }
                None => self.shows_keys |= key != Key::Tab && !is_modifier(key),
            }
        }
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
