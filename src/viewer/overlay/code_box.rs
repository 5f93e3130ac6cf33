//! Boxes for typing code.

use egui::{Color32, FontId, RichText, TextEdit, TextFormat, Ui, text::LayoutJob};

use super::inputs::{self, Keyboard};

const FONT: FontId = FontId::monospace(12.5);
const KEYWORDS: [&str; 13] =
    ["fn", "let", "var", "const", "return", "if", "else", "for", "break", "continue", "switch", "case", "struct"];

const PLAIN: Color32 = Color32::from_gray(225);
const COMMENT: Color32 = Color32::from_gray(140);
const KEYWORD: Color32 = Color32::from_rgb(0xc7, 0x92, 0xff);
const TYPE: Color32 = Color32::from_rgb(0x6f, 0xb1, 0xff);
const NUMBER: Color32 = Color32::from_rgb(0xff, 0xc9, 0x4d);
const WRONG_LINE: Color32 = Color32::from_rgb(0x5c, 0x1f, 0x24);

pub(super) fn declarations(ui: &mut Ui, text: &mut String) {
    egui::ScrollArea::vertical().id_salt("declarations").max_height(100.0).show(ui, |ui| {
        let response = ui.add(TextEdit::multiline(text).font(FONT).desired_rows(3).desired_width(f32::INFINITY));
        inputs::text(response, "Declarations", text, Keyboard::Lines);
    });
}

/// It fills what room is left. Lines don't wrap, so that each has one number.
pub(super) fn code(ui: &mut Ui, text: &mut String, wrong_line: Option<usize>) {
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
        ui.fonts_mut(|fonts| fonts.layout_job(coloured(text.as_str(), wrong_line)))
    };
    let numbers = (1..=text.split('\n').count()).map(|line| format!("{line:>3}")).collect::<Vec<_>>().join("\n");
    let room = ui.available_size();
    egui::Frame::NONE.fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
        egui::ScrollArea::both().id_salt("code").auto_shrink(false).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.add(egui::Label::new(RichText::new(numbers).font(FONT).color(COMMENT)).extend());
                // Tab moves on, as everywhere, so that a keyboard is not trapped here.
                let edit = TextEdit::multiline(text).font(FONT).frame(egui::Frame::NONE).layouter(&mut layouter);
                inputs::text(ui.add(edit.min_size(room - egui::vec2(48.0, 16.0))), "Code", text, Keyboard::Lines);
            });
        });
    });
}

fn coloured(text: &str, wrong_line: Option<usize>) -> LayoutJob {
    let mut job = LayoutJob::default();
    // The row after a last line break has a height too.
    job.append("", 0.0, TextFormat::simple(FONT, PLAIN));
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let background = if Some(number) == wrong_line { WRONG_LINE } else { Color32::TRANSPARENT };
        let mut add =
            |part, colour| job.append(part, 0.0, TextFormat { background, ..TextFormat::simple(FONT, colour) });
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        let is_mark = |letter: char| !letter.is_alphanumeric() && letter != '_';
        for part in code.split_inclusive(is_mark) {
            let (word, mark) = part.split_at(part.trim_end_matches(is_mark).len());
            let colour = match word {
                _ if KEYWORDS.contains(&word) => KEYWORD,
                _ if word.starts_with(char::is_uppercase) => TYPE,
                _ if word.starts_with(char::is_numeric) => NUMBER,
                _ => PLAIN,
            };
            add(word, colour);
            add(mark, if colour == NUMBER && mark == "." { NUMBER } else { PLAIN });
        }
        add(comment, COMMENT);
    }
    job
}
