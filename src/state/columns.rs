//! The one table of what a boid holds. Its buffers, its accessors in shaders, checkpoints and the columns of files all
//! follow from it.

use glam::Vec3;

use super::Boid;
use crate::scenario::MAX_BOIDS;

/// The required ones come first.
pub(crate) const COLUMNS: &[Column] = &[
    ID,
    SPECIES,
    POSITION,
    VELOCITY,
    of_field!(neighbours: u32).at_most(MAX_BOIDS).stored(Storage::Slot { buffer: "senses", bits: MAX_BOIDS }),
    of_field!(fed: u32),
    of_field!(target: Option<u32>).headed(&[]),
];

pub(crate) const ID: Column =
    of_field!(id: u32).at_most(MAX_BOIDS - 1).stored(Storage::Slot { buffer: "ids", bits: u32::MAX });
pub(crate) const SPECIES: Column = of_field!(species: usize).stored(Storage::Segment);
pub(crate) const POSITION: Column = of_field!(position: Vec3)
    .headed(&["x", "y", "z"])
    .stored(Storage::Motion { buffer: "positions", old: "old_positions" });
pub(crate) const VELOCITY: Column = of_field!(velocity: Vec3)
    .headed(&["vx", "vy", "vz"])
    .stored(Storage::Motion { buffer: "velocities", old: "old_velocities" });

pub(crate) const REQUIRED: &[Column] = COLUMNS.split_at(4).0;
/// The columns that default to zero, and that a file may lack.
pub(crate) const OPTIONAL: &[Column] = COLUMNS.split_at(4).1;

/// A value as the GPU and checkpoints hold it. Only a vector uses all three.
pub(crate) type Words = [u32; 3];

/// One field of [`Boid`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    /// The column's name in checkpoints and in shaders.
    pub name: &'static str,
    pub kind: Kind,
    pub storage: Storage,
    /// Its headings in tables, one per word. A column with none appears only in checkpoints.
    pub headings: &'static [&'static str],
    /// The largest value of a whole number.
    pub most: u32,
    pub get: fn(&Boid) -> Words,
    pub set: fn(&mut Boid, Words),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Whole,
    /// A whole number, for which tables have the species' name.
    Species,
    Float,
    Vector,
}

/// Where a column is on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// In the boid's record. Records are by id, in one buffer, so the sort needn't move them and one more column takes
    /// none of a pass's 8 storage buffers.
    Record,
    /// By slot, in these bits of a buffer of its own. A step must move it or write it anew.
    Slot { buffer: &'static str, bits: u32 },
    /// Likewise, with a second buffer that has it as it was before the step.
    Motion { buffer: &'static str, old: &'static str },
    /// Not stored: it follows from the segment that the boid's slot is in.
    Segment,
}

macro_rules! of_field {
    ($field:ident: $type:ty) => {
        Column {
            name: stringify!($field),
            kind: <$type>::KIND,
            storage: Storage::Record,
            headings: &[stringify!($field)],
            most: u32::MAX,
            get: |boid| boid.$field.to_words(),
            set: |boid, words| boid.$field = <$type>::from_words(words),
        }
    };
}
use of_field;

impl Column {
    const fn at_most(self, most: u32) -> Self {
        Self { most, ..self }
    }

    const fn headed(self, headings: &'static [&'static str]) -> Self {
        Self { headings, ..self }
    }

    const fn stored(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    pub fn words(&self) -> usize {
        if self.kind == Kind::Vector { 3 } else { 1 }
    }
}

/// The types that a column can have. The words of each one's default are zeros.
trait Value {
    const KIND: Kind;

    fn to_words(self) -> Words;
    fn from_words(words: Words) -> Self;
}

impl Value for u32 {
    const KIND: Kind = Kind::Whole;

    fn to_words(self) -> Words {
        [self, 0, 0]
    }

    fn from_words([word, ..]: Words) -> Self {
        word
    }
}

impl Value for Option<u32> {
    const KIND: Kind = Kind::Whole;

    fn to_words(self) -> Words {
        self.map_or(0, |index| index.saturating_add(1)).to_words()
    }

    fn from_words([word, ..]: Words) -> Self {
        word.checked_sub(1)
    }
}

impl Value for usize {
    const KIND: Kind = Kind::Species;

    fn to_words(self) -> Words {
        (self as u32).to_words()
    }

    fn from_words([word, ..]: Words) -> Self {
        word as Self
    }
}

impl Value for f32 {
    const KIND: Kind = Kind::Float;

    fn to_words(self) -> Words {
        self.to_bits().to_words()
    }

    fn from_words([word, ..]: Words) -> Self {
        Self::from_bits(word)
    }
}

impl Value for Vec3 {
    const KIND: Kind = Kind::Vector;

    fn to_words(self) -> Words {
        bytemuck::cast(self)
    }

    fn from_words(words: Words) -> Self {
        bytemuck::cast(words)
    }
}

#[test]
fn no_attribute_can_take_a_columns_name() {
    for name in COLUMNS.iter().flat_map(|column| column.headings.iter().chain([&column.name])) {
        assert!(crate::scenario::COLUMN_NAMES.contains(name), "{name}");
    }
}
