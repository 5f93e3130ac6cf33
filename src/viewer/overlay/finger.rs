//! What a finger is up to. egui takes the first one for a mouse from the moment that it lands, but only its way shows
//! whether it means to slide a slider, scroll the panel, or be one of two that pinch.

use egui::{Context, Event, Id, Pos2, TouchId, TouchPhase};

/// How far a finger may stray, in points, and still be tapping.
const SLOP: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Intent {
    /// No finger is down.
    #[default]
    None,
    Undecided,
    /// It has just lifted without having moved.
    Tap,
    Sideways,
    Upright,
    /// A second finger has joined it. That holds until all have lifted.
    Pinch,
    /// The browser has taken it over, to scroll the page.
    Cancelled,
}

#[derive(Clone, Default)]
struct Fingers {
    intent: Intent,
    origin: Pos2,
    down: Vec<TouchId>,
}

impl Fingers {
    fn take(&mut self, id: TouchId, phase: TouchPhase, place: Pos2) {
        let way = (place - self.origin).abs();
        self.intent = match (phase, self.intent) {
            (TouchPhase::Start, _) if self.down.is_empty() => Intent::Undecided,
            (TouchPhase::Start, _) => Intent::Pinch,
            (TouchPhase::Cancel, _) => Intent::Cancelled,
            (_, Intent::Undecided) if way.length() > SLOP && way.x > way.y => Intent::Sideways,
            (_, Intent::Undecided) if way.length() > SLOP => Intent::Upright,
            (TouchPhase::End, Intent::Undecided) => Intent::Tap,
            (_, decided) => decided,
        };
        match phase {
            TouchPhase::Start if self.down.is_empty() => (self.origin, self.down) = (place, vec![id]),
            TouchPhase::Start => self.down.push(id),
            TouchPhase::Move => {}
            TouchPhase::End | TouchPhase::Cancel => self.down.retain(|&other| other != id),
        }
    }
}

/// Call it at the start of each frame.
pub(super) fn follow(context: &Context, is_amid_page: bool) {
    let mut fingers = Some(fingers(context)).filter(|fingers| !fingers.down.is_empty()).unwrap_or_default();
    context.input_mut(|input| {
        for event in &input.events {
            if let Event::Touch { id, phase, pos, .. } = *event {
                fingers.take(id, phase, pos);
            }
        }
        // The browser is about to say so.
        if is_amid_page && fingers.intent == Intent::Upright {
            fingers.intent = Intent::Cancelled;
        }
        // egui would hold its button down for ever.
        if fingers.intent == Intent::Cancelled {
            input.pointer = egui::PointerState::default();
        }
    });
    context.data_mut(|data| data.insert_temp(Id::NULL, fingers));
}

pub(super) fn intent(context: &Context) -> Intent {
    fingers(context).intent
}

/// Where the first finger landed.
pub(super) fn origin(context: &Context) -> Pos2 {
    fingers(context).origin
}

fn fingers(context: &Context) -> Fingers {
    context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}
