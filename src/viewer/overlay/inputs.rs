//! All that can be typed into or slid. An input says what it can't read, and tells a phone which keyboard it needs.

use std::ops::RangeInclusive;

use egui::{Context, DragValue, Id, Response, Slider, SliderClamping, TextEdit, Ui, WidgetInfo};

use super::{
    finger::{self, Intent},
    numbers::parse_real,
};
use crate::{
    digits::{grouped, significant},
    scenario::{parse_amount, parse_count},
};

const NUMBER_WIDTH: f32 = 62.0;
/// At the end of a slider's row.
const RESET_WIDTH: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Numbers {
    Real,
    Whole,
    /// Of boids.
    Count,
    /// A multiple of the pace.
    Factor,
    /// Shown as a share of this number.
    Percent(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::viewer) enum Keyboard {
    /// With no minus on some phones.
    Decimal,
    Line,
    Lines,
}

/// The input that has the focus.
#[derive(Clone, Debug, serde::Serialize)]
pub(in crate::viewer) struct Typing {
    label: String,
    text: String,
    keyboard: Keyboard,
}

impl Numbers {
    pub fn whole_if(is_whole: bool) -> Self {
        if is_whole { Self::Whole } else { Self::Real }
    }

    pub fn text(self, number: f64) -> String {
        match self {
            Self::Real => significant(4, number).to_string(),
            Self::Whole => format!("{number:.0}"),
            Self::Count => grouped(number as u64),
            Self::Factor => format!("{}×", significant(3, number)),
            Self::Percent(usual) => format!("{}%", significant(3, 100.0 * number / usual)),
        }
    }

    fn parse(self, text: &str) -> Result<f64, String> {
        match self {
            Self::Real => parse_real(text),
            Self::Whole => parse_amount(text)
                .map(|amount| amount as f64)
                .ok_or(format!("expected a whole number, found `{text:.40}`")),
            Self::Count => parse_count(text).map(f64::from).map_err(|error| error.problem),
            Self::Factor => parse_real(text.trim_end_matches(['×', 'x', ' '])),
            Self::Percent(usual) => parse_real(text.trim_end_matches(['%', ' '])).map(|share| usual * (share / 100.0)),
        }
    }
}

/// A slider and its number, which fill the row but for a reset button. A typed number may lie outside the range.
pub(super) fn slider(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>, numbers: Numbers) -> bool {
    let taken = NUMBER_WIDTH + RESET_WIDTH + 2.0 * ui.spacing().item_spacing.x;
    ui.spacing_mut().slider_width = (ui.available_width() - taken).max(40.0);
    let (before, may_slide) = (*value, may_slide(ui.ctx()));
    let access = |new: Option<f64>| {
        *value = new.filter(|_| may_slide).unwrap_or(*value);
        *value
    };
    let rail = Slider::from_get_set(range.clone(), access).clamping(SliderClamping::Never).show_value(false);
    let response = ui.add(match numbers {
        Numbers::Real | Numbers::Percent(_) => rail,
        Numbers::Whole => rail.max_decimals(0),
        Numbers::Count => rail.logarithmic(true).max_decimals(0),
        Numbers::Factor => rail.logarithmic(true).max_decimals(2),
    });
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), *value, label));
    pass_on_swipe(ui, &response);
    let pace = match numbers {
        Numbers::Real | Numbers::Whole | Numbers::Percent(_) => (range.end() - range.start()) / 200.0,
        Numbers::Count | Numbers::Factor => *value / 50.0,
    };
    number(ui, label, value, pace, numbers, *range.start() < 0.0);
    *value != before
}

/// A drag changes it by `pace` for each point.
pub(super) fn number(ui: &mut Ui, label: &str, value: &mut f64, pace: f64, numbers: Numbers, is_signed: bool) -> bool {
    number_in(ui, NUMBER_WIDTH, label, value, pace, numbers, is_signed)
}

/// Likewise, at this width.
pub(super) fn number_in(
    ui: &mut Ui,
    width: f32,
    label: &str,
    value: &mut f64,
    pace: f64,
    numbers: Numbers,
    is_signed: bool,
) -> bool {
    let (before, shown, context) = (*value, numbers.text(*value), ui.ctx().clone());
    // Text that is as it was shown must not round the value.
    let parse = |text: &str| {
        let complain =
            |problem| context.data_mut(|data| data.insert_temp(complaint_id(), format!("{label}: {problem}")));
        (text != shown).then(|| numbers.parse(text).map_err(complain).ok()).flatten()
    };
    let input = DragValue::new(value).speed(pace).update_while_editing(false).custom_parser(parse);
    let mut input = input.custom_formatter(|number, _| numbers.text(number));
    if matches!(numbers, Numbers::Whole | Numbers::Count) {
        input = input.speed(pace.max(1.0)).max_decimals(0);
    }
    let response = ui.add_sized([width, ui.spacing().interact_size.y], input);
    if response.dragged() && !may_slide(ui.ctx()) {
        *value = before;
    }
    pass_on_swipe(ui, &response);
    response.widget_info(|| WidgetInfo {
        label: Some(label.to_owned()),
        ..WidgetInfo::drag_value(ui.is_enabled(), *value)
    });
    note_typing(&response, label, &shown, if is_signed { Keyboard::Line } else { Keyboard::Decimal });
    *value != before
}

/// Names a text input that has just been added.
pub(super) fn text(response: Response, label: &str, text: &str, keyboard: Keyboard) -> Response {
    let role = if keyboard == Keyboard::Lines { egui::Role::MultilineTextInput } else { egui::Role::TextInput };
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(text.to_owned()),
        ..WidgetInfo::labeled(role, true, label)
    });
    note_typing(&response, label, text, keyboard);
    response
}

/// A word that counts only once it is finished. Returns it then, if it has changed.
pub(super) fn word(ui: &mut Ui, label: &str, word: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id();
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| word.to_owned());
    let input = TextEdit::singleline(&mut typed).align(egui::Align2::LEFT_CENTER);
    let response = text(ui.add_sized([width, ui.spacing().interact_size.y], input), label, &typed, Keyboard::Line);
    if ui.memory(|memory| memory.has_focus(response.id)) {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_finished = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (is_finished && typed.trim() != word).then(|| typed.trim().to_owned())
}

#[cfg(target_arch = "wasm32")]
pub(in crate::viewer) fn typing(context: &Context) -> Option<Typing> {
    let (id, typing) = context.data(|data| data.get_temp::<(Id, Typing)>(Id::NULL))?;
    context.memory(|memory| memory.has_focus(id)).then_some(typing)
}

/// What an input could not read in this frame.
pub(super) fn complaint(context: &Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp(complaint_id()))
}

fn complaint_id() -> Id {
    Id::unique("complaint")
}

fn note_typing(response: &Response, label: &str, text: &str, keyboard: Keyboard) {
    if response.ctx.memory(|memory| memory.has_focus(response.id)) {
        let typing = Typing { label: label.to_owned(), text: text.to_owned(), keyboard };
        response.ctx.data_mut(|data| data.insert_temp(Id::NULL, (response.id, typing)));
    }
}

fn may_slide(context: &Context) -> bool {
    matches!(finger::intent(context), Intent::None | Intent::Tap | Intent::Sideways)
}

/// A finger that moves up or down scrolls the panel, wherever it landed.
fn pass_on_swipe(ui: &Ui, response: &Response) {
    if response.dragged() && finger::intent(ui.ctx()) == Intent::Upright {
        ui.scroll_with_delta_animation(egui::vec2(0.0, response.drag_delta().y), egui::style::ScrollAnimation::none());
    }
}
