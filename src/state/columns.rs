//! The one list of what a boid holds. Its buffers, its accessors in shaders, checkpoints and the columns of files all
//! follow from it.

use glam::Vec3;

use crate::scenario::MAX_BOIDS;

// A column is in the store unless it says otherwise. The first four are required.
columns! {
    /// Its id, which it keeps for life. It passes 32 bits only where a population can change.
    id: u64 => in_tables(&["id"]).at_most(MAX_BOIDS - 1).stored(Storage::Slot { buffer: "rows", bits: u32::MAX }),
    /// Its species' place in the scenario.
    species: usize => in_tables(&["species"]).stored(Storage::Segment),
    /// Where it is.
    position: Vec3 => in_tables(&["x", "y", "z"])
        .stored(Storage::Motion { buffer: "positions", old: "old_positions" }),
    /// How it moves.
    velocity: Vec3 => in_tables(&["vx", "vy", "vz"])
        .stored(Storage::Motion { buffer: "velocities", old: "old_velocities" }),
    /// How many neighbours it had in the last step.
    neighbours: u32 => in_tables(&["neighbours"]).at_most(MAX_BOIDS)
        .stored(Storage::Slot { buffer: "senses", bits: MAX_BOIDS }),
    /// How many worms it has eaten and boids it has caught.
    fed: u32 => in_tables(&["fed"]),
    /// The worm that it is going for, as an index into [`State::worms`](super::State::worms).
    target: Option<u32>,
}

impl Boid {
    /// A boid that is unfed and has no target.
    pub fn new(id: u64, species: usize, position: Vec3, velocity: Vec3) -> Self {
        Self { id, species, position, velocity, ..Self::default() }
    }
}

pub(crate) const ID: Column = COLUMNS[0];
pub(crate) const POSITION: Column = COLUMNS[2];
pub(crate) const VELOCITY: Column = COLUMNS[3];
pub(crate) const REQUIRED: &[Column] = COLUMNS.split_at(4).0;
/// The columns that default to zero, and that a file may lack.
pub(crate) const OPTIONAL: &[Column] = COLUMNS.split_at(4).1;

/// A value as the GPU and checkpoints hold it. Only a vector uses all three, and only an id two.
pub(crate) type Words = [u32; 3];

/// One thing that every [`Boid`] has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    /// The column's name in checkpoints and in shaders.
    pub name: &'static str,
    pub kind: ColumnKind,
    pub storage: Storage,
    /// The names of its words in tables. A column with none appears only in checkpoints.
    pub components: &'static [&'static str],
    /// The largest value of a whole number.
    pub most: u32,
    pub get: fn(&Boid) -> Words,
    pub set: fn(&mut Boid, Words),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    Whole,
    /// A whole number, for which tables have the species' name.
    Species,
    Float,
    Vector,
}

/// Where a column is on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// In the store, by id, so the sort needn't move it. Attributes are there too.
    Store,
    /// By slot, in these bits of a buffer of its own. A step must move it or write it anew.
    Slot { buffer: &'static str, bits: u32 },
    /// Likewise, with a second buffer that has it as it was before the step.
    Motion { buffer: &'static str, old: &'static str },
    /// Not stored: it follows from the segment that the boid's slot is in.
    Segment,
}

impl Storage {
    /// The names of the buffers that it has to itself.
    pub fn buffers(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::Slot { buffer, .. } => [Some(buffer), None],
            Self::Motion { buffer, old } => [Some(buffer), Some(old)],
            Self::Store | Self::Segment => [None, None],
        };
        names.into_iter().flatten()
    }
}

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident: $type:ty $(=> $($method:ident $arguments:tt).+)?,)+) => {
        /// One boid. In 2D, z is 0.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Boid {
            $($(#[$doc])* pub $name: $type,)+
        }

        pub(crate) const COLUMNS: &[Column] = &[$(Column {
            name: stringify!($name),
            kind: <$type>::KIND,
            storage: Storage::Store,
            components: &[],
            most: u32::MAX,
            get: |boid| boid.$name.to_words(),
            set: |boid, words| boid.$name = <$type>::from_words(words),
        }$($(.$method $arguments)+)?,)+];
    };
}
use columns;

impl Column {
    const fn at_most(self, most: u32) -> Self {
        Self { most, ..self }
    }

    const fn in_tables(self, components: &'static [&'static str]) -> Self {
        Self { components, ..self }
    }

    const fn stored(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    pub fn words(&self) -> usize {
        if self.kind == ColumnKind::Vector { 3 } else { 1 }
    }
}

/// The types that a column can have. The words of each one's default are zeros.
trait Value {
    const KIND: ColumnKind;

    fn to_words(self) -> Words;
    fn from_words(words: Words) -> Self;
}

impl Value for u32 {
    const KIND: ColumnKind = ColumnKind::Whole;

    fn to_words(self) -> Words {
        [self, 0, 0]
    }

    fn from_words([word, ..]: Words) -> Self {
        word
    }
}

/// Its column is the low word.
impl Value for u64 {
    const KIND: ColumnKind = ColumnKind::Whole;

    fn to_words(self) -> Words {
        [self as u32, (self >> 32) as u32, 0]
    }

    fn from_words([low, high, _]: Words) -> Self {
        Self::from(low) | Self::from(high) << 32
    }
}

impl Value for Option<u32> {
    const KIND: ColumnKind = ColumnKind::Whole;

    fn to_words(self) -> Words {
        self.map_or(0, |index| index.saturating_add(1)).to_words()
    }

    fn from_words([word, ..]: Words) -> Self {
        word.checked_sub(1)
    }
}

impl Value for usize {
    const KIND: ColumnKind = ColumnKind::Species;

    fn to_words(self) -> Words {
        (self as u32).to_words()
    }

    fn from_words([word, ..]: Words) -> Self {
        word as Self
    }
}

impl Value for f32 {
    const KIND: ColumnKind = ColumnKind::Float;

    fn to_words(self) -> Words {
        self.to_bits().to_words()
    }

    fn from_words([word, ..]: Words) -> Self {
        Self::from_bits(word)
    }
}

impl Value for Vec3 {
    const KIND: ColumnKind = ColumnKind::Vector;

    fn to_words(self) -> Words {
        bytemuck::cast(self)
    }

    fn from_words(words: Words) -> Self {
        bytemuck::cast(words)
    }
}

#[test]
fn no_attribute_can_take_the_name_of_a_component() {
    for name in COLUMNS.iter().flat_map(|column| column.components) {
        assert!(crate::scenario::COLUMN_NAMES.contains(name), "{name}");
    }
}
