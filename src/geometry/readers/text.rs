//! Text as a shape, in a font that is built in.

use epaint_default_fonts::UBUNTU_LIGHT;
use glam::Vec2;
use resvg::tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Stroke, Transform};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};

use super::mask::Mask;

/// Lengths here are in thousandths of the font's size.
const EM: f32 = 1000.0;
const LINE_HEIGHT: f32 = 1150.0;
/// The font is light, and a flock reads better in a heavy one. So each stroke is widened by this much.
const EMBOLDENING: f32 = 60.0;

/// Each line is centred.
pub(super) fn mask_of_text(text: &str) -> Option<Mask> {
    let mut all = PathBuilder::new();
    for (line, row) in text.lines().zip(0..) {
        let mut pen = Pen::default();
        line.chars().filter_map(glyph_of).for_each(|glyph| pen.write(glyph));
        let placed = Transform::from_translate(-pen.x / 2.0, LINE_HEIGHT * row as f32);
        pen.path.finish().and_then(|line| line.transform(placed)).inspect(|line| all.push_path(line));
    }
    all.finish().map(|outline| mask_of(&outline))
}

pub(super) fn missing_letters(text: &str) -> String {
    let missing = text.chars().filter(|&letter| glyph_of(letter).is_none());
    missing.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn font() -> FontRef<'static> {
    FontRef::new(UBUNTU_LIGHT).expect("the built-in font is sound")
}

fn glyph_of(letter: char) -> Option<GlyphId> {
    font().charmap().map(if letter.is_whitespace() { ' ' } else { letter })
}

fn mask_of(outline: &Path) -> Mask {
    let bounds = outline.compute_tight_bounds().unwrap_or(outline.bounds());
    let mask = Mask::blank(Vec2::new(bounds.width(), bounds.height()) + EMBOLDENING);
    let to_cells = Transform::from_translate(EMBOLDENING / 2.0 - bounds.left(), EMBOLDENING / 2.0 - bounds.top())
        .post_scale(mask.cell_size.recip(), mask.cell_size.recip());
    let (mut pixmap, black) = (mask.pixmap(), Paint::default());
    pixmap.fill_path(outline, &black, FillRule::Winding, to_cells, None);
    let stroke = Stroke { width: EMBOLDENING, line_join: LineJoin::Round, ..Stroke::default() };
    pixmap.stroke_path(outline, &black, &stroke, to_cells, None);
    mask.inked(pixmap.pixels().iter().map(|pixel| pixel.alpha()))
}

/// Writes one line from the left, with y down.
#[derive(Default)]
struct Pen {
    path: PathBuilder,
    x: f32,
}

impl Pen {
    fn write(&mut self, glyph: GlyphId) {
        let (font, size, location) = (font(), Size::new(EM), LocationRef::default());
        if let Some(outline) = font.outline_glyphs().get(glyph) {
            outline.draw((size, location), self).expect("the built-in font is sound");
        }
        self.x += font.glyph_metrics(size, location).advance_width(glyph).unwrap_or_default() + EMBOLDENING;
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, -y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + control_x, -control_y, self.x + x, -y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + first_x, -first_y, self.x + second_x, -second_y, self.x + x, -y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
