//! `murmur render`

use std::path::PathBuf;

use super::{progress::Bar, start::StartArgs};
use crate::{
    render::Canvas,
    session::{film::FilmOptions, parse::amount},
};

/// Far beyond any film, and exact as a float.
const MOST_STEPS: u64 = 1_000_000_000_000_000;

const EXAMPLES: &str = "Examples:
  murmur render reef --steps 600 --out reef.png --size 3840x2160
  murmur render starlings --skip 300 --steps 600 --fps 30 --out dusk.mp4
  murmur render baitball --skip 300 --steps 300 --fps 24 --shutter 180 --transparent --out fish.mov
  murmur render worms --steps 200 --every 2 --size 480x480 --out worms.gif
  murmur render shy --steps 100 --transparent --out f-%05d.png
  murmur render worms --steps 1000 --out boids.html";

/// Draws a run as a picture, a video or a web page that replays it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Render {
    #[command(flatten)]
    start: StartArgs,
    /// How many steps to film
    #[arg(long, value_name = "N", value_parser = amount::<u64>(0..=MOST_STEPS))]
    steps: u64,
    /// A .png for the last frame, a name like f-%05d.png for every frame, or a .gif, .mp4, .webm, .mov or .html
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The size in pixels [default: 1920x1080, and 800x450 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Takes this many steps first, without filming them
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = amount::<u64>(0..=MOST_STEPS))]
    skip: u64,
    /// Makes a frame after every K steps [default: 1, or as many as keep the pace within the format's frame rate]
    #[arg(long, value_name = "K", value_parser = amount::<u64>(1..=MOST_STEPS))]
    every: Option<u64>,
    /// Frames a second. Alone it keeps the scenario's pace; with --every it sets another
    #[arg(long, value_name = "RATE", value_parser = parse_frame_rate)]
    fps: Option<f64>,
    /// Leaves out the background, in PNG, WebM and MOV
    #[arg(long)]
    transparent: bool,
    /// Blurs motion: the shutter is open for this many 360ths of a frame. A still's frame is 1/24 s, or that of --fps
    #[arg(long, value_name = "DEGREES", value_parser = amount::<u32>(0..=360))]
    shutter: Option<u32>,
    /// How many pictures make up a blurred frame [default: 16]
    #[arg(long, value_name = "N", requires = "shutter", value_parser = amount::<u32>(2..=256))]
    samples: Option<u32>,
    /// From 1 for the smallest GIF, MP4 or WebM to 100 for the best [default: 75]
    #[arg(long, value_name = "Q", value_parser = amount::<u8>(1..=100))]
    quality: Option<u8>,
    /// The most that a replay may take; a larger flock is sampled by id [default: 100]
    #[arg(long, value_name = "MB", value_parser = amount::<u64>(1..=2000))]
    max_megabytes: Option<u64>,
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { start, steps, out, size, skip, every, fps, transparent, shutter, samples, quality, max_megabytes } =
            self;
        let film =
            FilmOptions { steps, out, size, skip, every, fps, transparent, shutter, samples, quality, max_megabytes };
        let bar = Bar("steps");
        let (simulation, is_cut_short) = film.make(&start.options(), || start.gpu(), &bar)?;
        bar.conclude(&simulation, is_cut_short)
    }
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Canvas::MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| format!("expected a width and a height from 1 to {}, such as 1920x1080", Canvas::MAX_SIDE))
}

fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.1..=1000.0).contains(rate)).ok_or("expected a number from 0.1 to 1000")
}
