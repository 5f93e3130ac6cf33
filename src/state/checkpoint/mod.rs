//! A run in a file, to go on from.
//!
//! Format 3 is little-endian and unpadded. It has a `Preamble`, the scenario as TOML, and the boids' columns as text
//! such as `id:u32 attribute.age:f32`. Then come the count of the scenario's files as a `u32`, and each one's name and
//! contents, both after a `u32` length. Last are the columns' words for each boid, a `WormRecord` for each worm, and a
//! CRC-32 of it all.
//!
//! Format 4 has the `appendix` before the CRC-32. A run that has nothing to put there is written in format 3.
//!
//! Earlier formats are only read. Format 2 has no files and no count of them. Format 1 has no text for the columns
//! either: they are `FORMAT_1_COLUMNS`, and any laps come after the worms.

mod appendix;

use std::io::{self, BufReader, BufWriter, Read, Write};

use bytemuck::{Pod, Zeroable};
use glam::IVec3;

use super::{
    Boid, State, StateError, Worm,
    columns::{self, COLUMNS, Column, ColumnKind, Words},
};
use crate::{
    geometry::SourceFile,
    scenario::{Folder, MAX_BOIDS, MAX_SCENARIO_BYTES, Scenario},
};

const _: () = assert!(cfg!(target_endian = "little"), "records are written as they lie in memory");

/// As in PNG's signature, the first byte rules out text, and the newline detects line-ending conversion.
pub(super) const MAGIC: [u8; 8] = *b"\x89MURMUR\n";
const VERSION: u32 = 4;
const WITHOUT_APPENDIX: u32 = 3;
const FORMAT_1_COLUMNS: &str = "id:u32 species:u32 position:f32x3 velocity:f32x3 neighbours:u32 fed:u32 target:u32";
/// How often a boid has gone round a wrapping world. Only `--unwrap` keeps it, and no step depends on it.
const LAPS: &str = "laps:i32x3";
const MAX_COLUMN_BYTES: u64 = 1 << 16;

/// All that a run needs to go on: give it to [`Simulation::from_state`](crate::Simulation::from_state).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The rules.
    pub scenario: Scenario,
    /// The flock.
    pub state: State,
    /// How often each boid has gone round a wrapping world. It is empty unless the run counted that.
    pub laps: Vec<IVec3>,
    /// It was read from a format that only earlier releases wrote.
    pub(crate) is_of_earlier_release: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Preamble {
    magic: [u8; 8],
    version: u32,
    scenario_bytes: u32,
    boids: u32,
    worms: u32,
    /// The length of the column declarations. In format 1, the number of boids that have laps: all or none.
    column_bytes: u64,
    step: u64,
    unplanned_worms: u64,
    worms_eaten: u64,
    catches: u64,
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
        Self { scenario, state, laps: Vec::new(), is_of_earlier_release: false }
    }

    /// Whether a file that starts with these bytes, eight or more, means to be a checkpoint.
    pub fn is_checkpoint(first_bytes: &[u8]) -> bool {
        first_bytes.starts_with(&MAGIC)
    }

    /// Reads a checkpoint of this or any earlier format. `origin` names the input in errors.
    ///
    /// # Errors
    /// If it is not a checkpoint, is damaged or has a newer format.
    pub fn read(input: impl Read, origin: &str) -> Result<Self, StateError> {
        let decoder = CheckpointReader { input: BufReader::new(input), checksum: crc32fast::Hasher::new() };
        decoder.checkpoint().map_err(|problem| StateError { origin: origin.to_owned(), line: None, problem })
    }

    /// Writes it, with the files that its scenario names.
    ///
    /// # Errors
    /// If writing fails, the attributes or laps don't fit, or the scenario's text would be too long to read back.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let (text, state, laps) = (self.scenario.to_toml(), &self.state, &self.laps);
        if ![0, state.boids.len()].contains(&laps.len()) {
            return Err(io::Error::other("a checkpoint has laps for every boid, or for none"));
        }
        if text.len() > MAX_SCENARIO_BYTES {
            return Err(io::Error::other("the scenario is too long for a checkpoint"));
        }
        let attributes = state.attribute_columns(&self.scenario).map_err(io::Error::other)?;
        let of_attributes = self.scenario.attribute_names().into_iter().map(|name| format!("attribute.{name}:f32"));
        let declarations =
            COLUMNS.iter().map(declaration).chain(of_attributes).chain((!laps.is_empty()).then(|| LAPS.to_owned()));
        let declarations = declarations.collect::<Vec<_>>().join(" ");
        let (files, appendix) =
            (self.scenario.files.sources(), appendix::of(&self.scenario, state).map_err(io::Error::other)?);
        let header = Preamble {
            magic: MAGIC,
            version: if appendix.is_empty() { WITHOUT_APPENDIX } else { VERSION },
            scenario_bytes: text.len() as u32,
            boids: state.boids.len() as u32,
            worms: state.worms.len() as u32,
            column_bytes: declarations.len() as u64,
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
        put(declarations.as_bytes())?;
        put(&(files.len() as u32).to_le_bytes())?;
        for part in files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
            put(&(part.len() as u32).to_le_bytes())?;
            put(part)?;
        }
        let mut row: Vec<u32> = Vec::new();
        for (index, boid) in state.boids.iter().enumerate() {
            row.clear();
            COLUMNS.iter().for_each(|column| row.extend(&(column.get)(boid)[..column.words()]));
            row.extend(attributes.iter().map(|values| values[index].to_bits()));
            row.extend(laps.get(index).into_iter().flat_map(|&laps| bytemuck::cast::<_, Words>(laps)));
            put(bytemuck::cast_slice(&row))?;
        }
        for &Worm { id, position, popped_up } in &state.worms {
            put(bytemuck::bytes_of(&WormRecord { id, popped_up, position: position.into() }))?;
        }
        if !appendix.is_empty() {
            put(&(appendix.len() as u32).to_le_bytes())?;
            for part in appendix.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
                put(&(part.len() as u64).to_le_bytes())?;
                put(part)?;
            }
        }
        output.write_all(&checksum.finalize().to_le_bytes())?;
        output.flush()
    }
}

struct CheckpointReader<R> {
    input: BufReader<R>,
    checksum: crc32fast::Hasher,
}

impl<R: Read> CheckpointReader<R> {
    fn checkpoint(mut self) -> Result<Checkpoint, String> {
        let header = self.header()?;
        let text = self.bytes(header.scenario_bytes.into())?;
        let declarations = match header.version {
            1 => FORMAT_1_COLUMNS.into(),
            _ => self.bytes(header.column_bytes)?,
        };
        let files = if header.version >= 3 { self.files()? } else { Vec::new() };
        let (State { boids, attributes, .. }, mut laps) =
            self.boids(header.boids, &String::from_utf8_lossy(&declarations))?;
        let worm = |WormRecord { id, popped_up, position }| Worm { id, position: position.into(), popped_up };
        let mut state = State {
            step: header.step,
            boids,
            attributes,
            worms: self.records(header.worms.into())?.into_iter().map(worm).collect(),
            unplanned_worms: header.unplanned_worms,
            worms_eaten: header.worms_eaten,
            catches: header.catches,
            ..State::default()
        };
        for _ in 0..if header.version > WITHOUT_APPENDIX { self.record::<u32>()? } else { 0 } {
            let mut part = || self.record::<u64>().and_then(|length| self.bytes(length));
            let (name, bytes) = (String::from_utf8_lossy(&part()?).into_owned(), part()?);
            appendix::take_in(&mut state, &name, &bytes)?;
        }
        if header.version == 1 {
            laps = self.records(header.column_bytes)?;
            // Format 1 stored the worm's index itself, or all ones for none. Format 2 stores the index plus 1.
            for boid in &mut state.boids {
                boid.target = Some(boid.target.map_or(0, |below| below + 1)).filter(|&word| word != u32::MAX);
            }
        }
        if self.checksum.clone().finalize() != self.record::<u32>()? {
            return Err(damaged("its checksum is wrong"));
        }
        if self.input.bytes().next().is_some() {
            return Err(damaged("it goes on past its end"));
        }
        let mut carried = Folder::holding(files, "the checkpoint doesn't carry it");
        let scenario = Scenario::from_toml_in(&String::from_utf8_lossy(&text), "its scenario", &[], Some(&mut carried));
        let scenario = scenario.map_err(|error| error.to_string())?;
        Ok(Checkpoint { scenario, state, laps, is_of_earlier_release: header.version < WITHOUT_APPENDIX })
    }

    fn header(&mut self) -> Result<Preamble, String> {
        let mut start = Vec::new();
        (&mut self.input).take(size_of::<Preamble>() as u64).read_to_end(&mut start).map_err(unreadable)?;
        self.checksum.update(&start);
        if !Checkpoint::is_checkpoint(&start) {
            return Err("not a checkpoint; `murmur run --checkpoint FILE` writes one".to_owned());
        }
        let header: Preamble = bytemuck::try_pod_read_unaligned(&start).map_err(|_| damaged("it ends early"))?;
        if !(1..=VERSION).contains(&header.version) {
            let version = header.version;
            return Err(format!("a checkpoint of format {version}, but this program reads up to format {VERSION}"));
        }
        let is_possible = header.scenario_bytes as usize <= MAX_SCENARIO_BYTES
            && header.boids.max(header.worms) <= MAX_BOIDS
            && match header.version {
                1 => [0, header.boids.into()].contains(&header.column_bytes),
                _ => header.column_bytes <= MAX_COLUMN_BYTES,
            };
        if is_possible { Ok(header) } else { Err(damaged("its counts are beyond any run's")) }
    }

    /// Reads `count` boids and their laps. The laps are empty if the file has no such column.
    fn boids(&mut self, count: u32, declarations: &str) -> Result<(State, Vec<IVec3>), String> {
        let (columns, mut state) = (declared_columns(declarations)?, State::default());
        let (mut laps, mut row) = (Vec::new(), vec![0_u32; columns.iter().map(Declared::words).sum()]);
        for column in &columns {
            if let Declared::Attribute(name) = column {
                state.attributes.insert((*name).to_owned(), Vec::new());
            }
        }
        for _ in 0..count {
            self.fill(bytemuck::cast_slice_mut(&mut row))?;
            let (mut boid, mut rest) = (Boid::default(), row.iter().copied());
            for column in &columns {
                let mut value = Words::default();
                value.iter_mut().take(column.words()).zip(&mut rest).for_each(|(word, read)| *word = read);
                match column {
                    Declared::Column(column) => (column.set)(&mut boid, value),
                    Declared::Attribute(name) => state.attributes[*name].push(f32::from_bits(value[0])),
                    Declared::Laps => laps.push(bytemuck::cast(value)),
                }
            }
            state.boids.push(boid);
        }
        Ok((state, laps))
    }

    fn files(&mut self) -> Result<Vec<SourceFile>, String> {
        let count = self.record::<u32>()?;
        let mut part = || self.record::<u32>().and_then(|length| self.bytes(length.into()));
        (0..count).map(|_| Ok((String::from_utf8_lossy(&part()?).into_owned(), part()?.into()))).collect()
    }

    fn bytes(&mut self, count: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        (&mut self.input).take(count).read_to_end(&mut bytes).map_err(unreadable)?;
        self.checksum.update(&bytes);
        if bytes.len() as u64 == count { Ok(bytes) } else { Err(damaged("it ends early")) }
    }

    /// Reads records one at a time, so that a corrupt `count` can't cause a huge allocation.
    fn records<Record: Pod>(&mut self, count: u64) -> Result<Vec<Record>, String> {
        (0..count).map(|_| self.record()).collect()
    }

    fn record<Record: Pod>(&mut self) -> Result<Record, String> {
        let mut record = Record::zeroed();
        self.fill(bytemuck::bytes_of_mut(&mut record))?;
        Ok(record)
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        self.input.read_exact(bytes).map_err(unreadable)?;
        self.checksum.update(bytes);
        Ok(())
    }
}

fn declaration(column: &Column) -> String {
    let words = match column.kind {
        ColumnKind::Whole | ColumnKind::Species => "u32",
        ColumnKind::Float => "f32",
        ColumnKind::Vector => "f32x3",
    };
    format!("{}:{words}", column.name)
}

enum Declared<'a> {
    Column(&'static Column),
    Attribute(&'a str),
    Laps,
}

impl<'a> Declared<'a> {
    fn find(text: &'a str) -> Option<Self> {
        let attribute = || text.strip_prefix("attribute.")?.strip_suffix(":f32").map(Self::Attribute);
        let column = COLUMNS.iter().find(|column| declaration(column) == text).map(Self::Column);
        column.or_else(attribute).or((text == LAPS).then_some(Self::Laps))
    }

    fn words(&self) -> usize {
        match self {
            Self::Column(column) => column.words(),
            Self::Attribute(_) => 1,
            Self::Laps => 3,
        }
    }
}

/// An unknown column is refused, since to skip it would lose it.
fn declared_columns<'a>(declarations: &'a str) -> Result<Vec<Declared<'a>>, String> {
    let declared: Vec<&str> = declarations.split(' ').collect();
    let find = |&wanted: &&'a str| match Declared::find(wanted) {
        None => Err(format!(
            "the checkpoint is damaged or from a newer program: its boids have `{:.64}`, which this one doesn't know",
            wanted.escape_default().to_string()
        )),
        _ if declared.iter().filter(|&&other| other == wanted).count() > 1 => Err(damaged("it has a column twice")),
        Some(column) => Ok(column),
    };
    let found = declared.iter().map(find).collect::<Result<_, _>>()?;
    match columns::REQUIRED.iter().find(|column| !declared.contains(&declaration(column).as_str())) {
        Some(column) => Err(damaged(&format!("its boids have no {}", column.name))),
        None => Ok(found),
    }
}

fn damaged(sign: &str) -> String {
    format!("the checkpoint is damaged: {sign}")
}

fn unreadable(error: io::Error) -> String {
    if error.kind() == io::ErrorKind::UnexpectedEof { damaged("it ends early") } else { error.to_string() }
}
