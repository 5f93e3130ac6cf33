//! `murmur render`

mod format;

use std::path::PathBuf;

use super::{progress::Bar, start::StartArgs};
use crate::{
    Simulation, Warning, WarningKind,
    output::{
        Numbering, Provenance, WarningLog,
        film::{Animation, Cadence, Codec, Film, Replay, Shoot, Shutter, Sink, Stills, Video},
    },
    render::{Canvas, Frame},
    session::{
        Headway, Result, bad_input,
        film::{record, replay_header},
        outputs::{Content, Ending, Outputs},
        parse::amount,
    },
};
use format::Format;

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
        let (format, options, bar) = (Format::of(&self.out)?, self.start.options(), Bar("steps"));
        let start = options.open()?;
        let mut outputs = Outputs::new(&options, &start);
        self.check_flags(format, &mut outputs.warnings)?;
        let numbering = Numbering::find(&self.out).filter(|_| format == Format::Sequence);
        match &numbering {
            Some(names) => outputs.claim_frames("--out", names, Content::Film)?,
            None if format == Format::Picture => outputs.claim("--out", &self.out, Content::Picture)?,
            None => outputs.claim("--out", &self.out, Content::Film)?,
        }
        let mut simulation = start.simulation(&self.start.gpu()?, self.skip + self.steps, &mut outputs.warnings)?;
        drop(start);
        let first_step = simulation.step_count();
        let (cadence, frame_rate) = self.timing(format, &simulation, &mut outputs.warnings);
        outputs.arm(&bar)?;
        let mut film = match numbering {
            Some(names) => {
                let frames = outputs.open_frames(&names, None, Provenance::of_run(&simulation, first_step))?;
                let frame = self.frame(format, &simulation, &mut outputs.warnings);
                let shutter = self.shutter(format, &simulation, &cadence);
                Box::new(Shoot::new(&simulation, frame, shutter, Box::new(Stills::Numbered(frames))))
            }
            None => self.open(format, &mut simulation, &cadence, frame_rate, &mut outputs)?,
        };

        let headway = Headway::new(cadence.last_step() - first_step, &bar)?;
        let outcome = record(&mut *film, &mut simulation, &cadence, &headway);
        let (is_cut_short, provenance) = (headway.is_cut_short(), Provenance::of_run(&simulation, first_step));
        let outcome = outcome.and(outputs.warnings.ask(&simulation).map_err(Into::into));
        // A film that has failed stays in its partial file, which plays as far as it got.
        let (ending, closed) = (Ending::of(&outcome, is_cut_short), outcome.is_ok().then(|| Ok(film.close()?)));
        outputs.finish(closed, outcome, ending, &provenance)?;
        bar.conclude(&simulation, is_cut_short)
    }

    fn check_flags(&self, format: Format, warnings: &mut WarningLog) -> Result<()> {
        let (out, top) = (self.out.display(), format.top_frame_rate());
        if self.transparent
            && !matches!(format, Format::Picture | Format::Sequence | Format::Video(Codec::Vp9 | Codec::ProRes))
        {
            return Err(bad_input(format!("{out} can't be transparent; .png, .webm and .mov can")));
        }
        if self.fps.is_some_and(|rate| rate > top) {
            return Err(bad_input(format!("{out} can't have more than {top} frames a second; lower --fps")));
        }
        let is_sharp_still = format == Format::Picture && self.shutter.is_none();
        let idle_flags = [
            ("--size", self.size.is_some() && format == Format::Replay),
            ("--every", self.every.is_some() && format == Format::Picture),
            ("--fps", self.fps.is_some() && (format == Format::Replay || is_sharp_still)),
            ("--shutter", self.shutter.is_some() && format == Format::Replay),
            (
                "--quality",
                self.quality.is_some() && !matches!(format, Format::Gif | Format::Video(Codec::H264 | Codec::Vp9)),
            ),
            ("--max-megabytes", self.max_megabytes.is_some() && format != Format::Replay),
        ];
        for (flag, _) in idle_flags.into_iter().filter(|&(_, is_idle)| is_idle) {
            warnings.idle(flag, &format!("on {out}"));
        }
        Ok(())
    }

    /// The frames to make, and how many of them to show in a second.
    fn timing(&self, format: Format, simulation: &Simulation, warnings: &mut WarningLog) -> (Cadence, f64) {
        let pace = simulation.scenario().steps_per_second;
        let (top, fps) = (format.top_frame_rate(), self.fps.filter(|_| format != Format::Replay));
        let steps_per_frame = match (self.every, fps) {
            _ if format == Format::Picture => self.steps.max(1) as f64,
            (Some(every), _) => every as f64,
            (None, Some(rate)) => pace / rate,
            (None, None) => (pace / top).ceil().max(1.0),
        };
        let rate = fps.unwrap_or(pace / steps_per_frame);
        if rate > top {
            let message = format!("it plays at {top} frames a second, its most, and not at {rate}");
            warnings.add(Warning::new(WarningKind::Output, self.out.display(), message));
        }
        (Cadence { skip: simulation.step_count() + self.skip, steps: self.steps, steps_per_frame }, rate.min(top))
    }

    fn shutter(&self, format: Format, simulation: &Simulation, cadence: &Cadence) -> Shutter {
        let Some(degrees @ 1..) = self.shutter else { return Shutter::INSTANT };
        let of_still = simulation.scenario().steps_per_second / self.fps.unwrap_or(24.0);
        let steps_per_frame = if format == Format::Picture { of_still } else { cadence.steps_per_frame };
        Shutter { steps: (steps_per_frame * f64::from(degrees) / 360.0) as f32, pictures: self.samples.unwrap_or(16) }
    }

    fn frame(&self, format: Format, simulation: &Simulation, warnings: &mut WarningLog) -> Frame {
        let (mut width, mut height) =
            self.size.unwrap_or(if format == Format::Gif { (800, 450) } else { (1920, 1080) });
        if format == Format::Video(Codec::H264) && (width % 2 == 1 || height % 2 == 1) {
            let asked = format!("--size {width}x{height}");
            (width, height) = (width.next_multiple_of(2), height.next_multiple_of(2));
            let message = format!("the video is {width}x{height}, since many players need an MP4's sides to be even");
            warnings.add(Warning::new(WarningKind::Changed, asked, message));
        }
        Frame { transparent: self.transparent, is_film: true, ..Frame::new(simulation.scenario(), width, height) }
    }

    /// A film in one file.
    fn open(
        &self,
        format: Format,
        simulation: &mut Simulation,
        cadence: &Cadence,
        rate: f64,
        outputs: &mut Outputs,
    ) -> Result<Box<dyn Film>> {
        let (file, frame) = (outputs.open(&self.out)?, self.frame(format, simulation, &mut outputs.warnings));
        let (scenario, quality) = (simulation.scenario(), self.quality.unwrap_or(75));
        let sink: Box<dyn Sink> = match format {
            Format::Picture | Format::Sequence => Box::new(Stills::One(file)),
            Format::Gif => Box::new(Animation::new(file, frame.size.into(), rate, quality, scenario.look.background)?),
            Format::Video(codec) => Box::new(Video::new(file, codec, &frame, rate, quality)?),
            Format::Replay => {
                let (options, megabytes) = (self.start.options(), self.max_megabytes.unwrap_or(100));
                let (header, warning) =
                    replay_header(scenario, options.name(), cadence, megabytes, self.out.display(), options.names)?;
                outputs.warnings.extend(warning);
                return Ok(Box::new(Replay::new(file, simulation, header, rate)?));
            }
        };
        Ok(Box::new(Shoot::new(simulation, frame, self.shutter(format, simulation, cadence), sink)))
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
