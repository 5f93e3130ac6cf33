//! Which planes a scenario's store has. `shaders/base/store.wesl` explains its layout.
//!
//! | Planes | Hold |
//! |---|---|
//! | By row | The built-in columns. Where a population can change, each boid's id and time of birth. The attributes. Its [`memory`] |
//! | Snapshots | Some of those, by slot |
//! | Scratch | By slot, for a later pass of the step: its fate, a hunter's quarry, a parent's child, its deposits and takes |

use std::ops::Range;

use crate::{
    gpu::Constants,
    scenario::{Scenario, members, rule::StoredColumn},
    state::{
        columns::{COLUMNS, Column, Storage},
        memory,
    },
    wgsl::Flag,
};

/// As in `shaders/base/identity.wesl`.
pub(super) const LIFE_PLANES: usize = 4;
const MEALS: &str = "meals";

/// The built-in columns of the store, each with its planes.
pub(super) fn stored_columns() -> impl Iterator<Item = (&'static Column, Range<usize>)> {
    let columns = COLUMNS.iter().filter(|column| column.storage == Storage::Store);
    columns.scan(0, |end, column| Some((column, std::mem::replace(end, *end + column.words())..*end)))
}

pub(super) fn built_in_planes() -> usize {
    stored_columns().map(|(_, planes)| planes.len()).sum()
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::simulation) struct Planes {
    pub has_lives: bool,
    pub attributes: Vec<String>,
    /// By its names in a state.
    pub memory: Vec<String>,
    /// A bit for each plane that has a snapshot.
    snapshots: u32,
    /// How many the fate, the quarry and the child take.
    scratch: [usize; 3],
    /// A bit for each field that some species deposits in, and for each that some species takes from.
    pub deposited: u32,
    pub taken: u32,
}

impl Planes {
    pub fn of(scenario: &Scenario) -> Self {
        let species = || 0..scenario.species.len();
        let read: Vec<_> =
            species().flat_map(|index| scenario.rules(index)).flat_map(|(_, setup)| setup.snapshots).collect();
        let [deposited, taken] = ["deposit", "take"]
            .map(|deed| species().fold(0, |fields, index| fields | scenario.fields_for(index, deed)));
        let meals = read.iter().any(|column| matches!(column, StoredColumn::Meals)).then(|| MEALS.to_owned());
        let of_bodies = [(memory::OF_WINGS, scenario.has_wings()), (memory::OF_PERCHING, scenario.has_perching())];
        let memory = (of_bodies.into_iter().filter(|&(_, is_kept)| is_kept).flat_map(|(names, _)| names))
            .map(str::to_owned)
            .chain(meals)
            .chain(members(taken).map(|field| format!("taken.{}", scenario.fields.keys()[field])));
        let attributes: Vec<_> = scenario.attribute_names().into_iter().map(str::to_owned).collect();
        let aims = scenario.species.values().any(|own| own.catch.as_ref().is_some_and(|catch| catch.one_at_a_time));
        let child = if species().any(|index| scenario.breeds(index)) {
            2 * scenario.dimensions() + attributes.len()
        } else {
            0
        };
        let has_lives = scenario.has_turnover();
        let scratch = [has_lives.into(), aims.into(), child];
        let planes = Self { has_lives, attributes, memory: memory.collect(), snapshots: 0, scratch, deposited, taken };
        let snapshots =
            read.into_iter().flat_map(|column| planes.holding(column)).fold(0, |mask, plane| mask | 1 << plane);
        Self { snapshots, ..planes }
    }

    pub fn has_snapshots(&self) -> bool {
        self.snapshots != 0
    }

    /// `constants` with what a pass of the step needs to read and write the store.
    pub fn constants(&self, constants: Constants) -> Constants {
        let names = ["FATE", "QUARRY", "LITTER", "FIRST_DEPOSIT", "FIRST_TAKE"];
        let scratch = names.into_iter().zip(self.scratch_starts());
        let first_taken = self.by_row() - self.taken.count_ones() as usize;
        let meals = self.plane_of(MEALS);
        let numbers = [
            ("PLANES", self.by_row()),
            ("ATTRIBUTES", self.attributes.len()),
            ("MEALS", meals.unwrap_or(first_taken)),
            ("FIRST_TAKEN", first_taken),
        ];
        (numbers.into_iter().chain(scratch).fold(constants, |all, (name, plane)| all.number(name, plane as u32)))
            .flag(Flag::WRITES_STORE, true)
            .flag(Flag::COUNTS_MEALS, meals.is_some())
            .number("SNAPSHOTS", self.snapshots)
            .number("DEPOSITED", self.deposited)
            .number("TAKEN", self.taken)
    }

    pub fn bytes_per_row(&self) -> u64 {
        4 * self.scratch_starts().last().unwrap_or_default() as u64
    }

    pub fn first_attribute(&self) -> usize {
        built_in_planes() + if self.has_lives { LIFE_PLANES } else { 0 }
    }

    pub fn first_memory(&self) -> usize {
        self.first_attribute() + self.attributes.len()
    }

    pub fn by_row(&self) -> usize {
        self.first_memory() + self.memory.len()
    }

    fn plane_of(&self, word: &str) -> Option<usize> {
        Some(self.first_memory() + self.memory.iter().position(|name| name == word)?)
    }

    /// Where each kind of scratch starts, and where the last ends.
    fn scratch_starts(&self) -> impl Iterator<Item = usize> {
        let orders = [self.deposited, self.taken].map(|fields| fields.count_ones() as usize);
        let lengths = self.scratch.into_iter().chain(orders).chain([0]);
        let first = self.by_row() + self.snapshots.count_ones() as usize;
        lengths.scan(first, |start, length| Some(std::mem::replace(start, *start + length)))
    }

    fn holding(&self, column: StoredColumn) -> Range<usize> {
        let one = |plane: usize| plane..plane + 1;
        match column {
            StoredColumn::BuiltIn(name) => {
                stored_columns().find(|(own, _)| own.name == name).map_or(0..0, |(_, planes)| planes)
            }
            StoredColumn::Attribute(place) => one(self.first_attribute() + place),
            StoredColumn::Meals => self.plane_of(MEALS).map_or(0..0, one),
            StoredColumn::Place => self.plane_of(memory::OF_PERCHING[0]).map_or(0..0, one),
        }
    }
}

#[test]
fn the_mask_of_snapshots_has_a_bit_for_every_plane() {
    use crate::scenario::{MAX_ATTRIBUTES, MAX_FIELDS};
    let most_memory = memory::OF_WINGS.len() + memory::OF_PERCHING.len() + 1 + MAX_FIELDS;
    assert!(built_in_planes() + LIFE_PLANES + MAX_ATTRIBUTES + most_memory <= u32::BITS as usize);
}
