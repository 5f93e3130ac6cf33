//! A run in a file, to go on from.
//!
//! Version 1 is little-endian and unpadded: a `Header`, the scenario as TOML, a `BoidRecord` for each boid, a
//! `WormRecord` for each worm, three `i32` laps for each boid or for none, and the CRC-32 of all that.

use std::io::{self, BufReader, BufWriter, Read, Write};

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

use super::{Boid, State, StateError, Worm};
use crate::scenario::{MAX_BOIDS, MAX_SCENARIO_BYTES, Scenario};

const _: () = assert!(cfg!(target_endian = "little"), "records are written as they lie in memory");

/// No text starts with this byte, and the line end shows a transfer that has changed line ends.
pub(super) const MAGIC: [u8; 8] = *b"\x89MURMUR\n";
const VERSION: u32 = 1;
const NO_TARGET: u32 = u32::MAX;

/// All that a run needs to go on: give it to [`Simulation::from_state`](crate::Simulation::from_state).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The rules.
    pub scenario: Scenario,
    /// The flock.
    pub state: State,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    magic: [u8; 8],
    version: u32,
    scenario_bytes: u32,
    boids: u32,
    worms: u32,
    laps: u64,
    step: u64,
    unplanned_worms: u64,
    worms_eaten: u64,
    catches: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BoidRecord {
    id: u32,
    species: u32,
    position: Vec3,
    velocity: Vec3,
    neighbours: u32,
    fed: u32,
    target: u32,
}

#[repr(C, packed)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct WormRecord {
    id: u64,
    popped_up: u64,
    position: [f32; 3],
}

impl Checkpoint {
    /// The usual ending of a checkpoint's file name.
    pub(crate) const EXTENSION: &str = "ckpt";

    /// A run that has come to `state`.
    pub fn new(scenario: Scenario, state: State) -> Self {
        Self { scenario, state }
    }

    /// Whether a file that starts with these bytes, eight or more, means to be a checkpoint.
    pub fn is_checkpoint(first_bytes: &[u8]) -> bool {
        first_bytes.starts_with(&MAGIC)
    }

    /// Writes it in the newest format.
    ///
    /// # Errors
    /// If writing fails, or the scenario's text would be too long to read back.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        self.write_with_laps(&[], output)
    }

    /// Reads a checkpoint of this or any earlier format. `origin` names the input in errors.
    ///
    /// # Errors
    /// If it is not a checkpoint, is damaged or has a newer format.
    pub fn read(input: impl Read, origin: &str) -> Result<Self, StateError> {
        Ok(Self::read_with_laps(input, origin)?.0)
    }

    /// `laps` is empty, or says how often each boid has gone round a wrapping world. No step depends on it.
    pub(crate) fn write_with_laps(&self, laps: &[IVec3], output: impl Write) -> io::Result<()> {
        let (text, state) = (self.scenario.to_toml(), &self.state);
        if text.len() > MAX_SCENARIO_BYTES {
            return Err(io::Error::other("the scenario is too long for a checkpoint"));
        }
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            scenario_bytes: text.len() as u32,
            boids: state.boids.len() as u32,
            worms: state.worms.len() as u32,
            laps: laps.len() as u64,
            step: state.step,
            unplanned_worms: state.unplanned_worms,
            worms_eaten: state.worms_eaten,
            catches: state.catches,
        };
        let (mut output, mut checksum) = (BufWriter::new(output), crc32fast::Hasher::new());
        let mut put = |bytes: &[u8]| {
            checksum.update(bytes);
            output.write_all(bytes)
        };
        put(bytemuck::bytes_of(&header))?;
        put(text.as_bytes())?;
        state.boids.iter().try_for_each(|boid| put(bytemuck::bytes_of(&BoidRecord::from(boid))))?;
        state.worms.iter().try_for_each(|worm| put(bytemuck::bytes_of(&WormRecord::from(worm))))?;
        put(bytemuck::cast_slice(laps))?;
        output.write_all(&checksum.finalize().to_le_bytes())?;
        output.flush()
    }

    pub(crate) fn read_with_laps(input: impl Read, origin: &str) -> Result<(Self, Vec<IVec3>), StateError> {
        let reader = Reader { input: BufReader::new(input), checksum: crc32fast::Hasher::new() };
        reader.checkpoint().map_err(|problem| StateError { origin: origin.to_owned(), line: None, problem })
    }
}

struct Reader<R> {
    input: BufReader<R>,
    checksum: crc32fast::Hasher,
}

impl<R: Read> Reader<R> {
    fn checkpoint(mut self) -> Result<(Checkpoint, Vec<IVec3>), String> {
        let header = self.header()?;
        let text: Vec<u8> = self.records::<u8, _>(header.scenario_bytes.into())?;
        let state = State {
            step: header.step,
            boids: self.records::<BoidRecord, _>(header.boids.into())?,
            worms: self.records::<WormRecord, _>(header.worms.into())?,
            unplanned_worms: header.unplanned_worms,
            worms_eaten: header.worms_eaten,
            catches: header.catches,
        };
        let laps = self.records::<IVec3, _>(header.laps)?;
        if self.checksum.clone().finalize() != self.record::<u32>()? {
            return Err(damaged("its checksum is wrong"));
        }
        if self.input.bytes().next().is_some() {
            return Err(damaged("it goes on past its end"));
        }
        let scenario = Scenario::from_toml(&String::from_utf8_lossy(&text), "its scenario");
        Ok((Checkpoint { scenario: scenario.map_err(|error| error.to_string())?, state }, laps))
    }

    fn header(&mut self) -> Result<Header, String> {
        let mut start = Vec::new();
        (&mut self.input).take(size_of::<Header>() as u64).read_to_end(&mut start).map_err(unreadable)?;
        self.checksum.update(&start);
        if !Checkpoint::is_checkpoint(&start) {
            return Err("not a checkpoint; `murmur run --checkpoint FILE` writes one".to_owned());
        }
        let header: Header = bytemuck::try_pod_read_unaligned(&start).map_err(|_| damaged("it ends early"))?;
        if header.version != VERSION {
            return Err(format!("a checkpoint of format {}, but this program reads format {VERSION}", header.version));
        }
        let is_possible = header.scenario_bytes as usize <= MAX_SCENARIO_BYTES
            && header.boids.max(header.worms) <= MAX_BOIDS
            && [0, header.boids.into()].contains(&header.laps);
        if is_possible { Ok(header) } else { Err(damaged("its counts are beyond any run's")) }
    }

    /// Memory grows with what is really there, whatever the header claims.
    fn records<Record: Pod, T: From<Record>>(&mut self, count: u64) -> Result<Vec<T>, String> {
        (0..count).map(|_| self.record::<Record>().map(T::from)).collect()
    }

    fn record<Record: Pod>(&mut self) -> Result<Record, String> {
        let mut record = Record::zeroed();
        self.input.read_exact(bytemuck::bytes_of_mut(&mut record)).map_err(unreadable)?;
        self.checksum.update(bytemuck::bytes_of(&record));
        Ok(record)
    }
}

fn damaged(sign: &str) -> String {
    format!("the checkpoint is damaged: {sign}")
}

fn unreadable(error: io::Error) -> String {
    if error.kind() == io::ErrorKind::UnexpectedEof { damaged("it ends early") } else { error.to_string() }
}

impl From<&Boid> for BoidRecord {
    fn from(&Boid { id, species, position, velocity, neighbours, fed, target }: &Boid) -> Self {
        Self { id, species: species as u32, position, velocity, neighbours, fed, target: target.unwrap_or(NO_TARGET) }
    }
}

impl From<BoidRecord> for Boid {
    fn from(BoidRecord { id, species, position, velocity, neighbours, fed, target }: BoidRecord) -> Self {
        let target = (target != NO_TARGET).then_some(target);
        Self { id, species: species as usize, position, velocity, neighbours, fed, target }
    }
}

impl From<&Worm> for WormRecord {
    fn from(&Worm { id, position, popped_up }: &Worm) -> Self {
        Self { id, popped_up, position: position.into() }
    }
}

impl From<WormRecord> for Worm {
    fn from(WormRecord { id, popped_up, position }: WormRecord) -> Self {
        Self { id, position: position.into(), popped_up }
    }
}
