//! Recent work, and then the presets in their groups, each with a picture and a line.

use egui::{Color32, Context, RichText, Sense, TextureHandle, Ui, UiBuilder, vec2};

use super::{
    Errand, Overlay,
    buttons::{self, Emphasis},
    focus,
    icons::Icon,
    theme::{self, ACCENT},
    widgets::{self, section},
};
use crate::{
    Scenario,
    scenario::{Preset, last_part},
    viewer::{Command, Opening, Studio},
};

/// `scripts/gallery` draws them.
static PICTURES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/gallery");

const WIDEST: f32 = 1200.0;
const LEAST_CARD_WIDTH: f32 = 150.0;
const MOST_COLUMNS: usize = 5;
const GAP: f32 = 14.0;

#[derive(Default)]
pub(super) struct Gallery {
    pub is_open: bool,
    /// Made when it is first opened.
    cards: Vec<Card>,
}

struct Card {
    name: &'static str,
    group: &'static str,
    description: String,
    notes: String,
    picture: TextureHandle,
}

impl Overlay {
    pub(super) fn show_gallery(&mut self, context: &Context, studio: &Studio) {
        if !self.gallery.is_open {
            return;
        }
        if self.gallery.cards.is_empty() {
            self.gallery.cards = Preset::ALL.iter().filter_map(|preset| Card::of(preset, context)).collect();
        }
        let (room, asked) =
            (context.content_rect().size() - vec2(36.0, 36.0), self.commands.len() + self.errands.len());
        let frame = theme::floating(12).fill(theme::PANEL);
        let modal = egui::Modal::new(egui::Id::unique("gallery")).frame(frame).show(context, |ui| {
            ui.set_width(room.x.min(WIDEST));
            ui.horizontal(|ui| {
                ui.label(RichText::new("Presets").size(20.0).strong());
                let close = |ui: &mut Ui| buttons::icon(ui, Icon::CLOSE, "Close the presets").clicked();
                self.gallery.is_open = !ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), close).inner;
            });
            let height = (room.y - 42.0).max(0.0);
            focus::scrolled(ui, egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height), |ui| {
                self.recent_work(ui, studio);
                self.commands.extend(self.gallery.presets(ui, studio));
            });
        });
        self.gallery.is_open &= self.commands.len() + self.errands.len() == asked && !modal.should_close();
    }

    fn recent_work(&mut self, ui: &mut Ui, studio: &Studio) {
        if studio.left_unsaved().next().is_none() && self.offers.is_empty() && self.recent_files.is_empty() {
            return;
        }
        section(ui, "Recent work");
        ui.horizontal_wrapped(|ui| {
            let mut button = |icon, label: &str| buttons::labelled(ui, icon, label, Emphasis::Plain);
            for document in studio.left_unsaved() {
                let is_chosen = button(Icon::UNDO, &format!("{}, unsaved", document.short_name())).clicked();
                self.commands.extend(is_chosen.then_some(Command::Resume(document.opening)));
            }
            for (index, name) in self.offers.iter().enumerate() {
                let is_chosen = button(Icon::UNDO, &format!("{name}, unsaved from an earlier visit")).clicked();
                self.errands.extend(is_chosen.then_some(Errand::AcceptOffer(index)));
            }
            for (index, path) in self.recent_files.iter().enumerate() {
                let is_chosen = button(Icon::OPEN, last_part(path)).on_hover_text(path).clicked();
                self.errands.extend(is_chosen.then_some(Errand::OpenRecent(index)));
            }
        });
    }
}

impl Gallery {
    fn presets(&self, ui: &mut Ui, studio: &Studio) -> Option<Command> {
        let (count, mut chosen) = (((ui.available_width() / LEAST_CARD_WIDTH) as usize).clamp(1, MOST_COLUMNS), None);
        ui.spacing_mut().item_spacing = vec2(GAP, 10.0);
        for group in self.cards.chunk_by(|one, next| one.group == next.group) {
            section(ui, group[0].group);
            for row in group.chunks(count) {
                ui.columns(count, |columns| {
                    for (ui, card) in columns.iter_mut().zip(row) {
                        chosen = card.show(ui, card.name == studio.document().name).then_some(card.name).or(chosen);
                    }
                });
            }
        }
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
        Some(Self { name: preset.name, group: preset.group, description, notes, picture })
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
            ui.label(RichText::new(&self.description).size(12.5).weak());
        });
        let response = card.response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(&self.notes);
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
