//! The panel's third tab: the scenario as a link, and that as a QR code.

use egui::{Color32, Rect, RichText, Sense, TextEdit, Ui, Vec2, vec2};
use qrcodegen::{QrCode, QrCodeEcc};

use super::{
    Errand,
    buttons::{self, Emphasis},
    icons::Icon,
    inputs::{self, Keyboard},
    widgets::{self, section},
};
use crate::{
    scenario::{Camera, ScenarioError},
    viewer::Studio,
};

/// The white modules round a code, which a reader needs.
const QUIET_ZONE: i32 = 4;
const SMALL_CODE: f32 = 240.0;
/// In seconds, how long a code stays once the scenario has changed, and once only the view has. A view may keep
/// moving by itself, and the code must hold still to be read.
const LIFETIMES: [f64; 2] = [0.5, 5.0];

#[derive(Default)]
pub(in crate::viewer) struct Sharing {
    /// Where the viewer is on the web. Without it, a link opens only where it is pasted into a viewer.
    pub page: String,
    /// Left out, the scenario's name.
    title: Option<String>,
    shown: Option<Shown>,
    is_enlarged: bool,
}

/// A code, with all that it was made from.
struct Shown {
    source: (u64, String, String),
    view: Camera,
    made_at: f64,
    code: Result<QrCode, String>,
}

impl Sharing {
    pub fn link(&self, studio: &Studio) -> Result<String, ScenarioError> {
        let page = self.page.trim().split('#').next().unwrap_or_default();
        studio.scenario().to_titled_link(page, &self.title(studio))
    }

    /// What to tell the user about a link that has been made. A browser may have refused the clipboard.
    pub fn news(studio: &Studio, is_copied: bool) -> String {
        let outcome = match is_copied {
            true => "Copied a link to this scenario and view.",
            false => "The browser refused the clipboard, so the link is in the address bar.",
        };
        match studio.document().scenario.files.names().collect::<Vec<_>>().join(", ") {
            files if files.is_empty() => outcome.to_owned(),
            files => format!("{outcome} It can't carry {files}. Send that too, or a checkpoint, which has everything."),
        }
    }

    pub(super) fn forget_title(&mut self) {
        self.title = None;
    }

    fn title(&self, studio: &Studio) -> String {
        self.title.clone().unwrap_or_else(|| studio.document().short_name().trim_end_matches(".toml").to_owned())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, studio: &Studio) -> Option<Errand> {
        section(ui, "A link");
        ui.label("A link holds this scenario, its view and any lesson. It opens the flock at its start.");
        let mut title = self.title(studio);
        if line(ui, "Title", &mut title, "") {
            self.title = Some(title);
        }
        if cfg!(not(target_arch = "wasm32")) {
            line(ui, "Web viewer", &mut self.page, "https://…");
        }
        let mut errand = None;
        if buttons::labelled(ui, Icon::LINK, "Copy the link", Emphasis::Strong).clicked() {
            errand = Some(Errand::CopyLink);
        }
        match self.page.trim() {
            "" => drop(ui.weak(
                "Paste it into any viewer with Ctrl+V. For a link that opens in a browser, and a QR code, type the address \
                 where you have put the web viewer.",
            )),
            _ => self.code(ui, studio),
        }
        section(ui, "A file");
        ui.horizontal_wrapped(|ui| {
            let files = [
                ("Save", Errand::SaveScenario),
                #[cfg(not(target_arch = "wasm32"))]
                ("Save as", Errand::SaveScenarioAs),
            ];
            for (label, own) in files {
                errand = buttons::labelled(ui, Icon::SAVE, label, Emphasis::Plain).clicked().then_some(own).or(errand);
            }
        });
        errand
    }

    fn code(&mut self, ui: &mut Ui, studio: &Studio) {
        let (source, now) = ((studio.revision(), self.page.clone(), self.title(studio)), ui.input(|input| input.time));
        let view = &studio.camera().view;
        let time_left = self.shown.as_ref().map_or(0.0, |shown| match () {
            () if shown.source != source => shown.made_at + LIFETIMES[0] - now,
            () if shown.view != *view && !self.is_enlarged => shown.made_at + LIFETIMES[1] - now,
            () => f64::INFINITY,
        });
        if time_left > 0.0 {
            time_left.is_finite().then(|| ui.ctx().request_repaint_after_secs(time_left as f32));
        } else {
            let too_long = |_| "This link is too long for a QR code. Copy it instead.".to_owned();
            let link = self.link(studio).map_err(|error| error.to_string());
            let code = link.and_then(|link| QrCode::encode_text(&link, QrCodeEcc::Low).map_err(too_long));
            self.shown = Some(Shown { source, view: view.clone(), made_at: now, code });
        }
        let code = match self.shown.as_ref().map(|shown| &shown.code) {
            Some(Ok(code)) => code,
            Some(Err(problem)) => return drop(ui.weak(problem)),
            None => return,
        };
        let small =
            paint_code(ui, code, ui.available_width().min(SMALL_CODE)).on_hover_cursor(egui::CursorIcon::ZoomIn);
        let is_asked = widgets::named(small, "Enlarge the QR code").clicked();
        ui.weak("Click the code to fill the screen with it.");
        let mut stays = false;
        if self.is_enlarged {
            let side = ui.ctx().content_rect().size().min_elem() - 90.0;
            let modal = egui::Modal::new(egui::Id::unique("code")).show(ui.ctx(), |ui| {
                ui.set_max_width(side);
                ui.label(RichText::new(self.title(studio)).size(22.0).strong());
                widgets::named(paint_code(ui, code, side), "Close the QR code").clicked()
            });
            stays = !modal.should_close() && !modal.inner;
        }
        self.is_enlarged = is_asked || stays;
    }
}

/// Returns whether it has changed.
fn line(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> bool {
    let row = |ui: &mut Ui| {
        widgets::label_in(ui, label.into(), 76.0);
        let input =
            TextEdit::singleline(text).hint_text(hint).align(egui::Align2::LEFT_CENTER).desired_width(f32::INFINITY);
        inputs::text(ui.add(input), label, text, Keyboard::Line).changed()
    };
    ui.horizontal(row).inner
}

/// Each module takes a whole number of pixels, so that its edges are sharp.
fn paint_code(ui: &mut Ui, code: &QrCode, most_side: f32) -> egui::Response {
    let (modules, scale) = ((code.size() + 2 * QUIET_ZONE) as f32, ui.pixels_per_point());
    let module = (most_side * scale / modules).floor().max(1.0) / scale;
    let response = ui.allocate_response(Vec2::splat(module * modules), Sense::click());
    let (corner, mut mesh) = ((response.rect.min * scale).round() / scale, egui::Mesh::default());
    mesh.add_colored_rect(Rect::from_min_size(corner, response.rect.size()), Color32::WHITE);
    let places = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    for (x, y) in places.filter(|&(x, y)| code.get_module(x, y)) {
        let offset = module * vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32);
        mesh.add_colored_rect(Rect::from_min_size(corner + offset, Vec2::splat(module)), Color32::BLACK);
    }
    ui.painter().add(mesh);
    response
}
