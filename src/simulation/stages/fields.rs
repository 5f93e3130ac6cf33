//! The fields: grids of numbers that boids take from and add to, and that diffuse, decay and grow.

use std::ops::Range;

use super::stage::{Change, Planning, Stage, Starting, Upcoming};
use crate::{
    gpu::{Bindings, Gpu, GpuError, Query, Shader, Staging, WordTexture, largest_buffer},
    scenario::{Scenario, rule::Setup},
    simulation::{
        Error,
        error::require_at_most,
        passes::{Parameters, Part, Pass, work},
        population::Planes,
        shared::field_places,
        space,
    },
    state::State,
    wgsl::Flag,
};

/// A scenario without fields has no buffers for them.
#[derive(Debug)]
pub(in crate::simulation) struct Fields(Option<Buffers>);

#[derive(Debug)]
struct Buffers {
    /// Each field's name, and where its values are.
    places: Vec<(String, Range<u32>)>,
    values: wgpu::Buffer,
    /// What the rules sense.
    old_values: WordTexture,
    /// The entries of the ledger and the cells of `settled`, which `scratch` has room for.
    scratch_sizes: [u64; 2],
    scratch: Bindings,
}

/// Of all fields together.
pub(crate) fn most_field_cells(gpu: &Gpu) -> u64 {
    let (limits, row) = (gpu.device().limits(), u64::from(WordTexture::WORDS_A_ROW));
    (largest_buffer(&limits) / 4 / row).min(limits.max_texture_dimension_2d.into()) * row
}

/// Refuses more cells than the adapter holds.
pub(in crate::simulation) fn require_room_for_fields(gpu: &Gpu, scenario: &Scenario) -> Result<(), Error> {
    if scenario.fields.is_empty() {
        return Ok(());
    }
    let most = most_field_cells(gpu);
    require_at_most("cells of fields", scenario.field_cells(), most)?;
    require_at_most("cells of a field that is both taken from and added to", scratch_sizes(scenario)[0] / 2, most / 2)
}

fn scratch_sizes(scenario: &Scenario) -> [u64; 2] {
    let (planes, widest) = (Planes::of(scenario), scenario.at_most());
    let of_field = |(index, field): (usize, &crate::scenario::Field)| {
        let uses = (planes.deposited >> index & 1) + (planes.taken >> index & 1);
        [uses.into(), (field.diffuse > 0.0).into()].map(|times: u64| times * field.cell_count())
    };
    widest.fields.values().enumerate().map(of_field).fold([0, 0], |most, own| [0, 1].map(|at| most[at].max(own[at])))
}

impl Stage for Fields {
    fn new(&Starting { gpu, scenarios, fields, .. }: &Starting<'_>) -> Self {
        let stage = Self(Buffers::new(gpu, &scenarios[0]));
        fields.iter().enumerate().for_each(|(index, values)| stage.write(gpu, index, values));
        stage
    }

    fn passes(planning: Planning<'_>) -> Vec<Pass> {
        (0..planning.scenario.fields.len()).flat_map(|index| passes_of_field(planning, index)).collect()
    }

    fn bindings(&self) -> Bindings {
        let Some(own) = &self.0 else { return Bindings::default() };
        let buffers = Bindings::from_pairs(&[("field_values", &own.values)]);
        buffers.and(&Bindings::of_words("old_field_values", &own.old_values)).and(&own.scratch)
    }

    fn change(&mut self, &Change { gpu, scenario, fields, .. }: &Change<'_>) -> Result<(), GpuError> {
        let suits =
            |own: &Buffers| own.places == named_places(scenario) && own.scratch_sizes == scratch_sizes(scenario);
        if !self.0.as_ref().is_some_and(suits)
            && let (Some(old), Some(new)) = (std::mem::replace(&mut self.0, Buffers::new(gpu, scenario)), &self.0)
        {
            let mut encoder = gpu.encoder("Fields::change");
            for ((name, to), _) in new.places.iter().zip(fields).filter(|(_, fresh)| fresh.is_none()) {
                for (_, from) in old.places.iter().filter(|(old_name, _)| old_name == name) {
                    let [from, to, length] = [from.start, to.start, to.len() as u32].map(|cells| 4 * u64::from(cells));
                    encoder.copy_buffer_to_buffer(&old.values, from, &new.values, to, length);
                }
            }
            gpu.queue().submit([encoder.finish()]);
        }
        for (index, values) in fields.iter().enumerate() {
            values.iter().for_each(|values| self.write(gpu, index, values));
        }
        Ok(())
    }

    fn begin_step(&mut self, _: &mut Staging, encoder: &mut wgpu::CommandEncoder, _: &mut Upcoming<'_>) {
        self.0.iter().for_each(|own| own.old_values.copy_from(encoder, &own.values));
    }

    fn save(&self, state: Query<State>) -> Query<State> {
        let names = self.0.iter().flat_map(|own| &own.places).map(|(name, _)| name.clone());
        names.enumerate().fold(state, |state, (index, name)| {
            state.and(self.query(index)).map(|(mut state, values)| {
                state.fields.insert(name, values);
                state
            })
        })
    }
}

impl Fields {
    /// Replaces all values of one.
    pub fn write(&self, gpu: &Gpu, index: usize, values: &[f32]) {
        self.0.iter().for_each(|own| gpu.write(&own.values, own.places[index].1.start.into(), values));
    }

    /// The values of one.
    pub fn query(&self, index: usize) -> Query<Vec<f32>> {
        match self.0.as_ref().and_then(|own| Some((&own.values, &own.places.get(index)?.1))) {
            Some((values, place)) => Query::values_among(values, place.start.into()..place.end.into()),
            None => Query::new(Vec::new(), |_| Vec::new()),
        }
    }
}

impl Buffers {
    fn new(gpu: &Gpu, scenario: &Scenario) -> Option<Self> {
        let cells = (!scenario.fields.is_empty()).then(|| scenario.field_cells())?;
        let values = gpu.storage("Fields::values", 4 * cells.next_multiple_of(WordTexture::WORDS_A_ROW.into()));
        let scratch_sizes @ [entries, settled] = scratch_sizes(scenario);
        let sizes = [("exponents", entries), ("low_sums", entries), ("high_sums", entries), ("settled", settled)];
        let add = |all: Bindings, (name, words): (_, u64)| {
            all.with(name, &gpu.storage(&format!("Fields::{name}"), 4 * words))
        };
        Some(Self {
            places: named_places(scenario),
            old_values: WordTexture::new(gpu, "Fields::old_values", &values),
            values,
            scratch_sizes,
            scratch: sizes.into_iter().fold(Bindings::default(), add),
        })
    }
}

fn named_places(scenario: &Scenario) -> Vec<(String, Range<u32>)> {
    scenario.fields.keys().cloned().zip(field_places(scenario)).collect()
}

fn passes_of_field(Planning { world, scenario, planes, .. }: Planning<'_>, index: usize) -> Vec<Pass> {
    let (field, widest) = (&scenario.fields[index], &world.scenario.fields[index]);
    let (cells, mut passes) = (field.cell_count() as u32, Vec::new());
    let [has_deposits, has_takes] = [planes.deposited, planes.taken].map(|fields| fields >> index & 1 == 1);
    let first_take = if has_deposits { cells } else { 0 };
    let constants = space(scenario).number("FIELD", index as u32);
    for (deed, first_entry, names) in [
        ("take", first_take, &["weigh_orders", "add_orders", "hand_out"][..]),
        ("deposit", 0, &["weigh_orders", "add_orders"]),
    ] {
        let setup = Setup::default().whole("first_entry", first_entry).flag(Flag::TAKES, deed == "take");
        let (parameters, constants) = Parameters::new([&setup], planes.constants(constants.clone()));
        let species: Vec<_> =
            (0..scenario.species.len()).filter(|&own| scenario.fields_for(own, deed) >> index & 1 == 1).collect();
        for name in names {
            let shader = Shader::compute("fields/exchange", name, constants.clone());
            passes.extend(species.iter().map(|&own| world.pass_over(own, shader.clone(), &parameters)));
        }
    }

    let (growth, diffuses) = (scenario.growth_setup(index), widest.diffuse > 0.0);
    if passes.is_empty() && growth.is_none() && !diffuses && widest.decay == 0.0 {
        return passes;
    }
    let setup = (Setup::default().number("diffuse", field.diffuse).number("decay", field.decay))
        .whole("first_take", first_take)
        .flag(Flag::TAKES, has_takes)
        .flag(Flag::DEPOSITS, has_deposits)
        .flag(Flag::DIFFUSES, diffuses)
        .flag(Flag::GROWS, growth.is_some());
    let cost = work::cell_of_field(growth.as_ref().map_or(0, |growth| growth.operations[1]));
    let (parameters, constants) = Parameters::new([&setup].into_iter().chain(&growth), constants);
    let pass = |name| {
        Pass::new(Shader::compute("fields/spread", name, constants.clone()), cells, Part::default(), &parameters)
    };
    let names = ["settle_field"].into_iter().chain(diffuses.then_some("diffuse_field"));
    passes.extend(names.map(|name| pass(name).costing(cells, cost)));
    passes
}
