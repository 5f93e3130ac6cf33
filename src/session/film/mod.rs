//! Draws a run as a picture, a video or a page that replays it.

mod format;
mod record;

pub(super) use record::{record, replay_header};

use std::path::PathBuf;

use super::{
    Headway, OptionNames, Result, StartOptions, Watcher, bad_input,
    outputs::{Content, Ending, Outputs},
};
use crate::{
    Gpu, Simulation, Warning, WarningKind,
    output::{
        Numbering, Provenance, WarningLog,
        film::{Animation, Cadence, Codec, Film, Replay, Shoot, Shutter, Sink, Stills, Video},
    },
    render::Frame,
};
use format::Format;

/// An option that is left out takes the value that suits the file's format.
pub(crate) struct FilmOptions {
    pub steps: u64,
    /// Its ending chooses the format.
    pub out: PathBuf,
    pub size: Option<(u32, u32)>,
    /// The steps to take before those that are filmed.
    pub skip: u64,
    pub every: Option<u64>,
    pub fps: Option<f64>,
    pub transparent: bool,
    /// In degrees, of which a frame has 360.
    pub shutter: Option<u32>,
    /// The pictures in a blurred frame.
    pub samples: Option<u32>,
    pub quality: Option<u8>,
    pub max_megabytes: Option<u64>,
}

impl FilmOptions {
    /// Gives the flock, and whether a stop cut the film short. `gpu` is called once the inputs and outputs are checked.
    pub fn make(
        &self,
        options: &StartOptions,
        gpu: impl FnOnce() -> Result<Gpu>,
        watcher: &dyn Watcher,
    ) -> Result<(Simulation, bool)> {
        let (format, option) = (Format::of(&self.out)?, options.names.out);
        let start = options.open()?;
        let mut outputs = Outputs::new(options, &start);
        self.check(format, options.names, &mut outputs.warnings)?;
        let numbering = Numbering::find(&self.out).filter(|_| format == Format::Sequence);
        match &numbering {
            Some(names) => outputs.claim_frames(option, names, Content::Film)?,
            None if format == Format::Picture => outputs.claim(option, &self.out, Content::Picture)?,
            None => outputs.claim(option, &self.out, Content::Film)?,
        }
        let mut simulation = start.simulation(&gpu()?, self.skip + self.steps, &mut outputs.warnings)?;
        drop(start);
        let first_step = simulation.step_count();
        let (cadence, frame_rate) = self.timing(format, &simulation, &mut outputs.warnings);
        outputs.arm(watcher)?;
        let mut film = match numbering {
            Some(names) => {
                let frames = outputs.open_frames(&names, None, Provenance::of_run(&simulation, first_step))?;
                let frame = self.frame(format, &simulation, options.names, &mut outputs.warnings);
                let shutter = self.shutter(format, &simulation, &cadence);
                Box::new(Shoot::new(&simulation, frame, shutter, Box::new(Stills::Numbered(frames))))
            }
            None => self.open(format, options, &mut simulation, &cadence, frame_rate, &mut outputs)?,
        };

        let headway = Headway::new(cadence.last_step() - first_step, watcher)?;
        let outcome = record(&mut *film, &mut simulation, &cadence, &headway);
        outputs
            .warnings
            .extend(film.shortfall().map(|message| Warning::new(WarningKind::Sampled, self.out.display(), message)));
        let (is_cut_short, provenance) = (headway.is_cut_short(), Provenance::of_run(&simulation, first_step));
        let outcome = outcome.and(outputs.warnings.ask(&simulation).map_err(Into::into));
        // A film that has failed stays in its partial file, which plays as far as it got.
        let (ending, closed) = (Ending::of(&outcome, is_cut_short), outcome.is_ok().then(|| Ok(film.close()?)));
        outputs.finish(closed, outcome, ending, &provenance)?;
        Ok((simulation, is_cut_short))
    }

    fn check(&self, format: Format, names: &OptionNames, warnings: &mut WarningLog) -> Result<()> {
        let (out, top) = (self.out.display(), format.top_frame_rate());
        if self.transparent
            && !matches!(format, Format::Picture | Format::Sequence | Format::Video(Codec::Vp9 | Codec::ProRes))
        {
            return Err(bad_input(format!("{out} can't be transparent; .png, .webm and .mov can")));
        }
        if self.fps.is_some_and(|rate| rate > top) {
            return Err(bad_input(format!("{out} can't have more than {top} frames a second; lower {}", names.fps)));
        }
        let is_sharp_still = format == Format::Picture && self.shutter.is_none();
        let has_quality = matches!(format, Format::Gif | Format::Video(Codec::H264 | Codec::Vp9));
        let idle_options = [
            (names.size, self.size.is_some() && format == Format::Replay),
            (names.every, self.every.is_some() && format == Format::Picture),
            (names.fps, self.fps.is_some() && (format == Format::Replay || is_sharp_still)),
            (names.shutter, self.shutter.is_some() && format == Format::Replay),
            (names.quality, self.quality.is_some() && !has_quality),
            (names.max_megabytes, self.max_megabytes.is_some() && format != Format::Replay),
        ];
        for (option, _) in idle_options.into_iter().filter(|&(_, is_idle)| is_idle) {
            warnings.idle(option, &format!("on {out}"));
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

    fn frame(&self, format: Format, simulation: &Simulation, names: &OptionNames, warnings: &mut WarningLog) -> Frame {
        let (mut width, mut height) =
            self.size.unwrap_or(if format == Format::Gif { (800, 450) } else { (1920, 1080) });
        if format == Format::Video(Codec::H264) && (width % 2 == 1 || height % 2 == 1) {
            let asked = format!("{} {width}x{height}", names.size);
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
        options: &StartOptions,
        simulation: &mut Simulation,
        cadence: &Cadence,
        rate: f64,
        outputs: &mut Outputs,
    ) -> Result<Box<dyn Film>> {
        let (file, frame) =
            (outputs.open(&self.out)?, self.frame(format, simulation, options.names, &mut outputs.warnings));
        let (scenario, quality) = (simulation.scenario(), self.quality.unwrap_or(75));
        let sink: Box<dyn Sink> = match format {
            Format::Picture | Format::Sequence => Box::new(Stills::One(file)),
            Format::Gif => Box::new(Animation::new(file, frame.size.into(), rate, quality, scenario.look.background)?),
            Format::Video(codec) => Box::new(Video::new(file, codec, &frame, rate, quality)?),
            Format::Replay => {
                let megabytes = self.max_megabytes.unwrap_or(100);
                let (header, warning) =
                    replay_header(scenario, options.name(), cadence, megabytes, self.out.display(), options.names)?;
                outputs.warnings.extend(warning);
                return Ok(Box::new(Replay::new(file, simulation, header, rate)?));
            }
        };
        Ok(Box::new(Shoot::new(simulation, frame, self.shutter(format, simulation, cadence), sink)))
    }
}
