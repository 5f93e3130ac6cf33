//! The shapes that a picture holds.

use std::io::Cursor;

use glam::{IVec3, UVec2};
use resvg::tiny_skia::Pixmap;

use super::{
    Parsed,
    mark::Colours,
    mask::{Mask, SIDE},
};

pub(super) const LARGEST_PICTURE: u32 = 8192;

#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::geometry) struct Bitmap {
    /// Where it is opaque or, with no transparency, dark. An obstacle has this shape. It may be empty.
    pub outline: Mask,
    mark: Option<Mask>,
}

impl Bitmap {
    pub fn from_png(bytes: &[u8]) -> Parsed<Self> {
        let (pixels, size) = decode_png(bytes, png::Transformations::normalize_to_color8())?;
        Ok(Self::new(&pixels, size, |ink| Mask::resampled(ink, size)))
    }

    /// `pixmap` has a pixel for each cell of `blank`.
    pub fn drawn(blank: &Mask, pixmap: Pixmap) -> Self {
        Self::new(&pixmap.take_demultiplied(), blank.size, |ink| blank.inked(ink.iter().copied()))
    }

    pub fn check_shape(&self) -> Parsed<()> {
        let problem = "it has no shape: that is where it is more than half opaque or, with no transparency, dark";
        self.outline.has_cells().then_some(()).ok_or_else(|| problem.to_owned())
    }

    /// What a flock fills to show it.
    pub fn form(&self) -> &Mask {
        self.mark.as_ref().unwrap_or(&self.outline)
    }

    /// A pixel is grey or RGB, and then alpha.
    fn new(pixels: &[u8], size: UVec2, mask_of: impl Fn(&[u8]) -> Mask) -> Self {
        let channels = pixels.len() / size.element_product() as usize;
        let is_opaque = pixels.chunks(channels).all(|pixel| pixel[channels - 1] == u8::MAX);
        let level = |pixel: &[u8]| match is_opaque {
            true => !(colour_of(pixel).dot(IVec3::new(299, 587, 114)) / 1000) as u8,
            false => pixel[channels - 1],
        };
        let mut ink: Vec<_> = pixels.chunks(channels).map(level).collect();
        let outline = mask_of(&ink);
        if !outline.has_cells() && is_opaque {
            // A pale mark on white still counts.
            ink.fill(u8::MAX);
        }

        let stride = size.max_element().div_ceil(SIDE as u32);
        let coarse = (size + stride - 1) / stride;
        let colours = Colours::new(coarse, |cell| {
            let pixel = (stride * (cell.y * size.x + cell.x)) as usize;
            (ink[pixel] > 127).then(|| colour_of(&pixels[pixel * channels..][..channels]))
        });
        let mark = colours.mark().map(|is_kept| {
            for (pixel, level) in (0..).zip(&mut ink) {
                *level *= u8::from(is_kept[(pixel / size.x / stride * coarse.x + pixel % size.x / stride) as usize]);
            }
            mask_of(&ink)
        });
        match mark.filter(Mask::has_cells) {
            Some(mark) if !outline.has_cells() => Self { outline: mark, mark: None },
            mark => Self { outline, mark },
        }
    }
}

/// Each pixel is grey or RGB, and then alpha.
pub(super) fn decode_png(bytes: &[u8], transformations: png::Transformations) -> Parsed<(Vec<u8>, UVec2)> {
    let invalid = |error| format!("not a valid PNG file: {error}");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(transformations | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(invalid)?;
    let (width, height) = reader.info().size();
    if width.max(height) > LARGEST_PICTURE {
        return Err(format!("it is {width} by {height} pixels, and a side may have at most {LARGEST_PICTURE}"));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(invalid)?;
    pixels.truncate(frame.buffer_size());
    Ok((pixels, UVec2::new(frame.width, frame.height)))
}

fn colour_of(pixel: &[u8]) -> IVec3 {
    match *pixel {
        [red, green, blue, _] => IVec3::new(red.into(), green.into(), blue.into()),
        _ => IVec3::splat(pixel[0].into()),
    }
}
