//! One web page that plays a run. Its reader is `assets/web/reels.js`.
//!
//! Sketches are written in short reels, each of which unpacks alone: memory is constant here and in the
//! browser, and a file that was cut off still plays. A reel keeps the high bits of each word, takes
//! differences from frame to frame, and deflates them a byte plane at a time.

use std::io::{self, Write};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::json;

use super::{Film, Timeline};
use crate::{
    Scenario, Simulation,
    output::{Closed, OutputFile},
    scenario::ColourBy,
    sketch::{Page, Sketcher, Stage, WormsOut},
};

/// Room for the page itself and for what is said about each frame.
const PAGE_BYTES: u64 = 64_000;
const FRAME_BYTES: u64 = 4;
const MOST_BOIDS: u64 = 1_000_000;
/// With no more than this, deflate's window reaches back to the same worm in the frame before.
const MOST_WORMS: u64 = 5_000;
/// A reel holds about this many records, within these numbers of frames.
const REEL_RECORDS: usize = 1 << 19;
const REEL_FRAMES: (usize, usize) = (4, 256);

/// How one word of a boid's record is stored.
#[derive(Clone, Copy)]
struct Channel {
    dropped_bits: u32,
    /// Added before bits are dropped.
    rounding: u16,
    /// Once leaves what changes; twice leaves what doesn't change steadily.
    differences: usize,
}

impl Channel {
    /// In 2D these keep at most 34 bits, which stay under 6 bytes of base64 even if nothing is predictable.
    fn all(scenario: &Scenario) -> Vec<Self> {
        use ColourBy::{Alarm, Fed, Heading, Species};
        let has_few_tones = matches!(scenario.look.colour_by, Species | Heading | Fed | Alarm);
        let position = |bits: u32| Self { dropped_bits: 16 - bits, rounding: 0, differences: 2 };
        let angle = Self { dropped_bits: 10, rounding: 1 << 9, differences: 1 };
        let tone = Self { dropped_bits: 0, rounding: 0, differences: 0 };
        match scenario.dimensions() {
            2 => [position(if has_few_tones { 13 } else { 12 }); 2].into_iter().chain([angle, tone]).collect(),
            _ => vec![position(14), position(14), angle, tone, position(14), angle],
        }
    }
}

pub(crate) struct Replay {
    file: OutputFile,
    sketcher: Sketcher,
    channels: Vec<Channel>,
    worms: WormsOut,
    /// The frames that are not yet written.
    reel: Vec<Sketch>,
}

struct Sketch {
    step: u64,
    boids: Vec<u16>,
    worms: Vec<u16>,
}

impl Replay {
    /// As much of the flock as is sure to fit in `bytes`. `None` if that is too little to show each species.
    pub fn stage(scenario: &Scenario, name: &str, timeline: &Timeline, bytes: u64) -> Option<Stage> {
        let record_bytes = if scenario.dimensions() == 2 { 6 } else { 10 };
        let fixed = PAGE_BYTES + 200 * scenario.obstacles.len() as u64 + 6 * scenario.description.len() as u64;
        let records = (bytes.checked_sub(fixed)? / timeline.frames()).checked_sub(FRAME_BYTES)? / record_bytes;
        let spare = records.saturating_sub(scenario.total_count()).max(records / 8);
        let worms = Stage::most_worms(scenario).min(MOST_WORMS).min(spare);
        let stage = Stage::new(scenario, name, (records - worms).min(MOST_BOIDS), worms);
        stage.species.iter().all(|species| species.shown > 0 || species.count == 0).then_some(stage)
    }

    pub fn new(mut file: OutputFile, simulation: &mut Simulation, stage: Stage, frame_rate: f64) -> Result<Self> {
        let scenario = simulation.scenario();
        let channels = Channel::all(scenario);
        let differences: Vec<usize> = channels.iter().map(|channel| channel.differences).collect();
        let about = json!({ "stage": stage, "frame_rate": frame_rate, "differences": differences });
        write!(file, "{}{}", Page::REPLAY.html(), Page::data("replay", &about)?)?;
        file.flush()?;
        if scenario.worms.is_some() {
            simulation.record_events();
        }
        let sketcher = Sketcher::new(simulation, stage)?;
        Ok(Self { file, sketcher, channels, worms: WormsOut::of(simulation)?, reel: Vec::new() })
    }

    fn write_reel(&mut self) -> io::Result<()> {
        let reel = std::mem::take(&mut self.reel);
        let (Some(first), Some(last)) = (reel.first(), reel.last()) else { return Ok(()) };
        let text = BASE64_STANDARD.encode(&pack(&reel, &self.channels)?);
        writeln!(
            self.file,
            r#"<script type="text/plain" class="reel" data-frames="{}" data-first-step="{}" data-last-step="{}" data-length="{}">{text}</script>"#,
            reel.len(),
            first.step,
            last.step,
            text.len(),
        )?;
        self.file.flush()
    }
}

impl Film for Replay {
    fn follow(&mut self, simulation: &mut Simulation, _: bool) -> Result<()> {
        simulation.take_events()?.iter().for_each(|event| drop(self.worms.note(event)));
        Ok(())
    }

    fn add_frame(&mut self, simulation: &Simulation, _: f32) -> Result<()> {
        let (boids, worms) = (self.sketcher.boids()?, self.sketcher.worms(&self.worms));
        let frames = (REEL_RECORDS * self.channels.len() / boids.len().max(1)).clamp(REEL_FRAMES.0, REEL_FRAMES.1);
        self.reel.push(Sketch { step: simulation.step_count(), boids, worms });
        if self.reel.len() >= frames {
            self.write_reel()?;
        }
        Ok(())
    }

    fn close(mut self: Box<Self>) -> Result<Closed> {
        self.write_reel()?;
        Ok(Closed::File(self.file))
    }
}

/// Each channel's high bytes and then its low ones, and last the worms of each frame after their number of words.
fn pack(reel: &[Sketch], channels: &[Channel]) -> io::Result<Vec<u8>> {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::new(4));
    let count = reel[0].boids.len() / channels.len();
    for (index, channel) in channels.iter().enumerate() {
        let words = reel.iter().flat_map(|sketch| sketch.boids.iter().skip(index).step_by(channels.len()));
        let mut words: Vec<u16> =
            words.map(|word| word.wrapping_add(channel.rounding) & u16::MAX << channel.dropped_bits).collect();
        for round in 1..=channel.differences {
            for at in (round * count..words.len()).rev() {
                words[at] = words[at].wrapping_sub(words[at - count]);
            }
        }
        for byte in [0, 1] {
            packed.write_all(&words.iter().map(|word| word.to_be_bytes()[byte]).collect::<Vec<_>>())?;
            // Ends the block, so that each plane gets codes of its own.
            packed.flush()?;
        }
    }
    for sketch in reel {
        packed.write_all(&(sketch.worms.len() as u32).to_le_bytes())?;
        packed.write_all(bytemuck::cast_slice(&sketch.worms))?;
    }
    packed.finish()
}
