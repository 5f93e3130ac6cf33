//! A GIF that loops.
//!
//! A frame paints only the pixels that have changed, from a palette fitted to just those, so a sky costs
//! its bytes and its colours once. Dither is a fixed pattern, since diffused errors would flicker.

use std::collections::HashSet;

use anyhow::Result;
use color_quant::NeuQuant;

use super::Sink;
use crate::{
    output::{Closed, OutputFile},
    render::Picture,
    scenario::Colour,
};

type Pixel = [u8; 4];

const TRAINING_PIXELS: usize = 20_000;
/// How many times each rare colour is shown to the quantiser.
const RARE_WEIGHT: usize = 6;
const DITHER_RANKS: [[usize; 2]; 2] = [[0, 2], [3, 1]];

pub(crate) struct Animation {
    encoder: gif::Encoder<OutputFile>,
    frame_rate: f64,
    frames: u64,
    background: Pixel,
    colours: usize,
    /// A pixel that has changed by no more than this in any channel is left as it is.
    tolerance: u8,
    /// The colour that each pixel was meant to have when it was last painted.
    painted: Vec<Pixel>,
}

impl Animation {
    /// GIF delays are in hundredths of a second, and browsers play a delay below 2 as 10.
    pub const TOP_FRAME_RATE: f64 = 50.0;

    pub fn new(file: OutputFile, size: (u32, u32), frame_rate: f64, quality: u8, background: Colour) -> Result<Self> {
        let mut encoder = gif::Encoder::new(file, size.0.try_into()?, size.1.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let Colour([red, green, blue]) = background;
        Ok(Self {
            encoder,
            frame_rate,
            frames: 0,
            background: [red, green, blue, u8::MAX],
            colours: (4.0 + f64::from(quality) / 25.0).exp2() as usize,
            tolerance: (100 - quality) / 6,
            // No picture is transparent, so the first differs everywhere.
            painted: vec![[0; 4]; size.0 as usize * size.1 as usize],
        })
    }

    /// Rounds the time of each frame, not its delay, so that the pace holds.
    fn next_delay(&mut self) -> u16 {
        let start = |frame: u64| (100.0 * frame as f64 / self.frame_rate).round();
        let delay = start(self.frames + 1) - start(self.frames);
        self.frames += 1;
        delay as u16
    }
}

impl Sink for Animation {
    fn add(&mut self, picture: &Picture) -> Result<()> {
        let (background, tolerance) = (self.background, self.tolerance);
        let differs = |new: &Pixel, old: &Pixel| new.iter().zip(old).any(|(new, old)| new.abs_diff(*old) > tolerance);
        let fresh =
            picture.pixels.iter().zip(&self.painted).filter(|&(new, old)| *new != background && differs(new, old));
        // The first frame has the backdrop, which stays in view. Two more indices are the background and no paint.
        let fitted = if self.frames == 0 { 256 } else { self.colours } - 2;
        let palette = fit_palette(&fresh.map(|(new, _)| *new).collect::<Vec<_>>(), fitted);
        let (plain, unpainted) = (fitted as u8, fitted as u8 + 1);

        let width = picture.width as usize;
        let paint = |(index, (new, old)): (usize, (&Pixel, &mut Pixel))| {
            // A plain background is always painted: one long run is cheaper than a hole where each boid was.
            if *new != background && !differs(new, old) {
                return unpainted;
            }
            *old = *new;
            if *new == background {
                plain
            } else {
                dither(&palette, *new, DITHER_RANKS[index / width % 2][index % width % 2])
            }
        };
        let indices = picture.pixels.iter().zip(&mut self.painted).enumerate().map(paint).collect();
        let frame = gif::Frame {
            width: picture.width.try_into()?,
            height: picture.height.try_into()?,
            delay: self.next_delay(),
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(unpainted),
            palette: Some([&palette.color_map_rgb(), &background[..3], &background[..3]].concat()),
            buffer: indices,
            ..gif::Frame::default()
        };
        Ok(self.encoder.write_frame(&frame)?)
    }

    fn close(self: Box<Self>) -> Result<Closed> {
        Ok(Closed::File(self.encoder.into_inner()?))
    }
}

/// Trains on an even sample, and on one of each distinct colour, or a lone hawk would get the colour of the flock.
fn fit_palette(pixels: &[Pixel], colours: usize) -> NeuQuant {
    let mut seen = HashSet::new();
    let distinct: Vec<Pixel> =
        pixels.iter().copied().filter(|pixel| seen.insert(pixel.map(|level| level >> 4))).collect();
    let even = pixels.iter().step_by(pixels.len().div_ceil(TRAINING_PIXELS).max(1)).cycle().take(TRAINING_PIXELS);
    let sample: Vec<Pixel> = even.copied().chain(distinct.repeat(RARE_WEIGHT)).collect();
    NeuQuant::new(1, colours, sample.as_flattened())
}

/// The palette's entry for a pixel of this rank in the pattern. Each rank makes up for the error of those before it.
fn dither(palette: &NeuQuant, pixel: Pixel, rank: usize) -> u8 {
    let mut aim = pixel;
    for _ in 0..rank {
        let found = palette.lookup(palette.index_of(&aim)).unwrap_or(aim);
        for channel in 0..3 {
            aim[channel] =
                (i16::from(aim[channel]) + i16::from(pixel[channel]) - i16::from(found[channel])).clamp(0, 255) as u8;
        }
    }
    palette.index_of(&aim) as u8
}
