//! The presets, each with a picture and a few lines.

use egui::{Color32, Context, RichText, Sense, TextureHandle, Ui, UiBuilder, vec2};

use super::{ACCENT, focus, widgets};
use crate::{
    Scenario,
    scenario::Preset,
    viewer::{Command, Opening, Studio},
};

/// `scripts/gallery` draws them.
static PICTURES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/gallery");

const WIDEST: f32 = 1100.0;
const LEAST_CARD_WIDTH: f32 = 160.0;
const MOST_COLUMNS: usize = 4;
const GAP: f32 = 14.0;

#[derive(Default)]
pub(super) struct Gallery {
    pub is_open: bool,
    /// Made when it is first opened.
    cards: Vec<Card>,
}

struct Card {
    name: &'static str,
    description: String,
    notes: String,
    picture: TextureHandle,
}

impl Gallery {
    pub fn show(&mut self, context: &Context, studio: &Studio) -> Option<Command> {
        if !self.is_open {
            return None;
        }
        if self.cards.is_empty() {
            self.cards = Preset::ALL.iter().filter_map(|preset| Card::of(preset, context)).collect();
        }
        let (room, mut chosen) = (context.content_rect().size() - vec2(36.0, 36.0), None);
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(12);
        let modal = egui::Modal::new(egui::Id::unique("gallery")).frame(frame).show(context, |ui| {
            ui.set_width(room.x.min(WIDEST));
            ui.horizontal(|ui| {
                ui.label(RichText::new("Presets").size(18.0).strong());
                let close = |ui: &mut Ui| widgets::named(ui.button("Close"), "Close the presets").clicked();
                self.is_open = !ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), close).inner;
            });
            let height = (room.y - ui.spacing().interact_size.y - 10.0).max(0.0);
            focus::scrolled(ui, egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height), |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let count = ((ui.available_width() / LEAST_CARD_WIDTH) as usize).clamp(1, MOST_COLUMNS);
                for row in self.cards.chunks(count) {
                    ui.columns(count, |columns| {
                        for (ui, card) in columns.iter_mut().zip(row) {
                            chosen = card.show(ui, card.name == studio.document().name).then_some(card.name).or(chosen);
                        }
                    });
                }
            });
        });
        self.is_open &= chosen.is_none() && !modal.should_close();
        chosen.map(|name| Command::open(Opening::preset(name)))
    }
}

impl Card {
    fn of(preset: &Preset, context: &Context) -> Option<Self> {
        let Scenario { description, notes, .. } = Scenario::preset(preset.name).ok()?;
        let file = PICTURES.get_file(format!("{}.jpg", preset.name))?;
        let pixels = image::load_from_memory(file.contents()).ok()?.into_rgba8();
        let size = [pixels.width(), pixels.height()].map(|side| side as usize);
        let image = egui::ColorImage::from_rgba_unmultiplied(size, &pixels);
        let picture = context.load_texture(preset.name, image, egui::TextureOptions::LINEAR);
        Some(Self { name: preset.name, description, notes, picture })
    }

    /// Returns whether it was chosen.
    fn show(&self, ui: &mut Ui, is_current: bool) -> bool {
        let builder = UiBuilder::new().sense(Sense::click()).layout(egui::Layout::top_down(egui::Align::Min));
        let card = ui.scope_builder(builder, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let size = vec2(1.0, 1.0 / self.picture.aspect_ratio()) * ui.available_width();
            let picture = ui.add(egui::Image::new((self.picture.id(), size)).corner_radius(5.0)).rect;
            if is_current || ui.response().hovered() {
                let colour = if is_current { ACCENT } else { Color32::from_gray(200) };
                ui.painter().rect_stroke(picture, 5.0, (2.0, colour), egui::StrokeKind::Inside);
            }
            ui.label(RichText::new(self.name).size(15.0).strong());
            ui.label(RichText::new(&self.description).size(12.0));
            ui.label(RichText::new(&self.notes).size(11.5).weak());
        });
        let response = card.response.on_hover_cursor(egui::CursorIcon::PointingHand);
        widgets::named(response, &format!("Open {}", self.name)).clicked()
    }
}

#[test]
fn every_preset_has_a_picture_and_notes() {
    let context = Context::default();
    for preset in Preset::ALL {
        assert!(Card::of(preset, &context).is_some_and(|card| card.notes.len() > 40), "{}", preset.name);
    }
    assert_eq!(PICTURES.files().count(), Preset::ALL.len());
}
