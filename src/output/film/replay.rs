//! One web page that plays a run. Its reader is `assets/web/chunks.js`.
//!
//! Packed frames are written in short chunks, each of which unpacks alone: memory is constant here and in the
//! browser, and a file that was cut off still plays. A chunk keeps the high bits of each word, takes
//! differences from frame to frame, and deflates them a byte plane at a time.

use std::{
    collections::VecDeque,
    io::{self, Write},
};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::json;

use super::{Cadence, Film};
use crate::{
    Scenario, Simulation,
    output::{Closed, OutputFile},
    packed::{AskedFrame, Header, PackedFrame, Packer, Page, WormsOut},
    scenario::ColourBy,
    simulation::AskedEvents,
};

/// Room for the page itself and for what is said about each frame.
const PAGE_BYTES: u64 = 112_000;
const FRAME_BYTES: u64 = 4;
const MOST_BOIDS: u64 = 1_000_000;
/// With no more than this, deflate's window reaches back to the same worm in the frame before.
const MOST_WORMS: u64 = 5_000;
/// A chunk holds about this many records, within these numbers of frames.
const CHUNK_RECORDS: usize = 1 << 19;
const CHUNK_FRAMES: (usize, usize) = (4, 256);
/// The latest frame and its events are left on their way, so that the GPU works while earlier ones are packed.
const LEFT_IN_FLIGHT: usize = 2;

/// How one word of a boid's record is stored.
#[derive(Clone, Copy)]
struct Channel {
    kept_bits: u16,
    /// Added before bits are dropped.
    rounding: u16,
    /// The order of delta coding between frames: 1 removes a constant value, 2 also a constant rate of change.
    differences: usize,
}

impl Channel {
    /// In 2D these keep at most 34 bits, which stay under 6 bytes of base64 even if nothing is predictable.
    fn all(scenario: &Scenario) -> Vec<Self> {
        use ColourBy::{Alarm, Fed, Heading, Species};
        let has_few_tones = matches!(scenario.look.colour_by, Species | Heading | Fed | Alarm);
        let position = |bits: u32| Self { kept_bits: u16::MAX << (16 - bits), rounding: 0, differences: 2 };
        let angle = Self { kept_bits: 0xfc00, rounding: 1 << 9, differences: 1 };
        // Its lowest bit says whether a boid sits.
        let climb = Self { kept_bits: angle.kept_bits | u16::from(scenario.has_perching()), ..angle };
        let tone = Self { kept_bits: u16::MAX, rounding: 0, differences: 0 };
        match scenario.dimensions() {
            2 => [position(if has_few_tones { 13 } else { 12 }); 2].into_iter().chain([angle, tone]).collect(),
            _ => vec![position(14), position(14), angle, tone, position(14), climb],
        }
    }
}

pub(crate) struct Replay {
    file: OutputFile,
    packer: Packer,
    channels: Vec<Channel>,
    worms: WormsOut,
    /// The frames that are not yet written.
    chunk: Vec<PackedFrame>,
    /// Oldest first.
    in_flight: VecDeque<Awaited>,
}

enum Awaited {
    Events(Box<AskedEvents>),
    Frame(Box<AskedFrame>),
}

impl Replay {
    /// As much of the flock as is sure to fit in `bytes`. `None` if that is too little to show each species.
    pub fn header(scenario: &Scenario, name: &str, cadence: &Cadence, bytes: u64) -> Option<Header> {
        let record_bytes = if scenario.dimensions() == 2 { 6 } else { 10 };
        let empty = Header::new(scenario, name, [0; 3]);
        let fixed = PAGE_BYTES + empty.scenery_bytes() + 6 * scenario.description.len() as u64;
        let of_frame = (bytes.checked_sub(fixed)? / cadence.frames())
            .checked_sub(FRAME_BYTES + scene_bytes(&empty, scenario, cadence))?;
        // The fields may take half. A cell is a byte, in base64.
        let cells = (of_frame / 3 / scenario.fields.len().max(1) as u64).min(Header::FIELD_CELLS);
        let of_fields: u64 = scenario.fields.values().map(|field| field.cell_count().min(cells) * 3 / 2).sum();
        let records = (of_frame - of_fields) / record_bytes;
        let spare = records.saturating_sub(Header::wanted_boids(scenario)).max(records / 8);
        let worms = Header::most_worms(scenario).min(MOST_WORMS).min(spare);
        let header = Header::new(scenario, name, [(records - worms).min(MOST_BOIDS), worms, cells]);
        header.species.iter().all(|species| species.shown > 0 || species.count == 0).then_some(header)
    }

    pub fn new(mut file: OutputFile, simulation: &mut Simulation, header: Header, frame_rate: f64) -> Result<Self> {
        let scenario = simulation.scenario();
        let channels = Channel::all(scenario);
        let differences: Vec<usize> = channels.iter().map(|channel| channel.differences).collect();
        let about = json!({ "header": header, "frame_rate": frame_rate, "differences": differences });
        file.write_all(Page::REPLAY.html(&Page::data("replay", &about)?).as_bytes())?;
        file.flush()?;
        if scenario.worms.is_some() {
            simulation.record_events();
        }
        let packer = Packer::new(simulation, header);
        Ok(Self {
            file,
            packer,
            channels,
            worms: WormsOut::of(simulation)?,
            chunk: Vec::new(),
            in_flight: VecDeque::new(),
        })
    }

    /// Takes in all that was asked for, but for the `latest`.
    fn receive_all_but(&mut self, latest: usize) -> Result<()> {
        while self.in_flight.len() > latest
            && let Some(asked) = self.in_flight.pop_front()
        {
            match asked {
                Awaited::Events(events) => events.wait()?.iter().for_each(|event| drop(self.worms.note(event))),
                Awaited::Frame(asked) => {
                    let frame = self.packer.receive(*asked, &self.worms)?;
                    self.add_to_chunk(frame)?;
                }
            }
        }
        Ok(())
    }

    fn add_to_chunk(&mut self, frame: PackedFrame) -> io::Result<()> {
        let words = frame.boids.len() + frame.scene.get("fields").map_or(0, |fields| fields.to_string().len());
        let frames = (CHUNK_RECORDS * self.channels.len() / words.max(1)).clamp(CHUNK_FRAMES.0, CHUNK_FRAMES.1);
        self.chunk.push(frame);
        if self.chunk.len() >= frames { self.write_chunk() } else { Ok(()) }
    }

    fn write_chunk(&mut self) -> io::Result<()> {
        let chunk = std::mem::take(&mut self.chunk);
        let (Some(first), Some(last)) = (chunk.first(), chunk.last()) else { return Ok(()) };
        let text = BASE64_STANDARD.encode(&pack(&chunk, &self.channels)?);
        let steps = format!(r#"data-first-step="{}" data-last-step="{}""#, first.step, last.step);
        let about = format!(r#"data-frames="{}" {steps} data-length="{}""#, chunk.len(), text.len());
        writeln!(self.file, r#"<script type="text/plain" class="chunk" {about}>{text}</script>"#)?;
        self.file.flush()
    }
}

impl Film for Replay {
    fn follow(&mut self, simulation: &mut Simulation, _: bool) -> Result<()> {
        self.in_flight.extend(simulation.ask_events().map(|events| Awaited::Events(events.into())));
        self.receive_all_but(LEFT_IN_FLIGHT)
    }

    fn add_frame(&mut self, simulation: &Simulation, _: f32) -> Result<()> {
        self.in_flight.push_back(Awaited::Frame(self.packer.ask(simulation)?.into()));
        self.receive_all_but(LEFT_IN_FLIGHT)
    }

    fn shortfall(&self) -> Option<String> {
        self.packer.outgrown()
    }

    fn catch_up(&mut self) -> Result<()> {
        self.receive_all_but(0)
    }

    fn close(mut self: Box<Self>) -> Result<Closed> {
        self.write_chunk()?;
        // Without this the page knows that it was cut short, even between two chunks.
        writeln!(self.file, r#"<template id="end"></template>"#)?;
        Ok(Closed::File(self.file))
    }
}

/// The most that a frame says of its scene, from a sample of them. Deflating saves more than the sample can miss.
fn scene_bytes(header: &Header, scenario: &Scenario, cadence: &Cadence) -> u64 {
    const SAMPLES: u64 = 64;
    const CHASE_BYTES: u64 = 150;
    /// For a species' count, or round a field's picture.
    const TOLD_BYTES: u64 = 30;
    let of_sample = |sample: u64| {
        let step = cadence
            .moment((cadence.frames() - 1) / SAMPLES * sample + sample.min((cadence.frames() - 1) % SAMPLES))
            .0 as f64;
        json!(header.changes(&scenario.at(step), &scenario.camera_at(step))).to_string().len() as u64
    };
    let is_chasing = scenario.camera.track.is_some() || scenario.camera.ride.is_some();
    let told = scenario.fields.len() + if scenario.has_turnover() { scenario.species.len() } else { 0 };
    (0..=SAMPLES).map(of_sample).max().unwrap_or_default()
        + TOLD_BYTES * told as u64
        + if is_chasing { CHASE_BYTES } else { 0 }
}

/// Each channel's high bytes and then its low ones, then the worms of each frame after their number of words, and last
/// the frames' scenes as a list in JSON.
fn pack(chunk: &[PackedFrame], channels: &[Channel]) -> io::Result<Vec<u8>> {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::new(4));
    let count = chunk[0].boids.len() / channels.len();
    for (index, channel) in channels.iter().enumerate() {
        let words = chunk.iter().flat_map(|frame| frame.boids.iter().skip(index).step_by(channels.len()));
        let mut words: Vec<u16> = words.map(|word| word.wrapping_add(channel.rounding) & channel.kept_bits).collect();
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
    for frame in chunk {
        packed.write_all(&(frame.worms.len() as u32).to_le_bytes())?;
        packed.write_all(bytemuck::cast_slice(&frame.worms))?;
    }
    packed.write_all(&serde_json::to_vec(&chunk.iter().map(|frame| &frame.scene).collect::<Vec<_>>())?)?;
    packed.finish()
}
