//! Births and deaths, at the end of a step.
//!
//! `judge` marks the dying and the parents, a bit each. A prefix sum over those bits lists them, and lists the free rows
//! of the store. The nth child then gets the nth id, the nth free row and the slot of the nth dead. So ids follow from
//! the state alone, and only the few boids that must move do.

mod arrivals;

use glam::{UVec2, Vec2};

use super::stage::{Change, Mark, Planning, Stage, Starting, Upcoming};
use super::with_obstacles;
use crate::{
    gpu::{Bindings, Gpu, GpuError, Query, Scan, Shader, Staging, Texels, gpu_struct},
    scenario::{Edges, MAX_SPECIES, Scenario},
    simulation::{
        Error,
        error::require_at_most,
        passes::{Layout, Parameters, Part, Pass, Room},
        shared::split_time,
        space,
    },
    state::{self, State},
    wgsl::{Flag, from_shader},
};
use arrivals::{arrive, texels_per_arrival};

const SETS: u32 = from_shader!("turnover/marks", SETS);
const BOIDS_PER_THREAD: u32 = from_shader!("turnover/crew", BOIDS_PER_THREAD);
/// The prefix sum knows its buffers by the names of the sort's.
const SCAN_OF_MARKS: &[[&str; 2]] = &[["counts", "mark_counts"], ["starts", "marks"], ["summary", "mark_summary"]];
/// An age that is short of the lifespan by this share of a step has reached it, since times are rounded.
const ROUNDING: f64 = 1e-4;

gpu_struct!(Terms in "turnover/agenda" {
    last_old_birth: Vec2,
    capacity: u32,
    arrivals: u32,
    first_arrival: u32,
    _padding: [u32; 3],
});

gpu_struct!(Agenda in "turnover/agenda" {
    species: [Terms; MAX_SPECIES],
    time_after: Vec2,
    _padding: Vec2,
});

gpu_struct!(Reckoning in "turnover/agenda" {
    first_slot: u32,
    room: u32,
    living: u32,
    deaths: u32,
    first_dying: u32,
    first_parent: u32,
    first_free: u32,
    parents: u32,
    candidates: u32,
    births: u32,
    first_id: UVec2,
    earlier_deaths: u32,
    first_arrival: u32,
    time_after: Vec2,
});

/// A fixed population has no buffers for it.
#[derive(Debug)]
pub(in crate::simulation) struct Turnover(Option<Register>);

#[derive(Debug)]
struct Register {
    /// For each species. The GPU has the births and deaths.
    so_far: Vec<state::Turnover>,
    arrivals: Texels,
    agenda: wgpu::Buffer,
    reckonings: wgpu::Buffer,
    sets: Sets,
}

/// As `shaders/turnover/marks.wesl` has them.
#[derive(Debug)]
struct Sets {
    rows: u32,
    flags: wgpu::Buffer,
    scan: Scan,
}

fn words_per_set(rows: u32) -> u32 {
    rows / u32::BITS + 1
}

impl Sets {
    fn new(gpu: &Gpu, rows: u32) -> Self {
        let words = SETS * words_per_set(rows);
        let flags = gpu.storage("Turnover::flags", 4 * u64::from(words) + 12 * u64::from(rows));
        Self { rows, flags, scan: Scan::with_room(gpu, words, 4 * u64::from(words)) }
    }
}

impl Stage for Turnover {
    fn new(&Starting { gpu, scenarios, states, room, lives, .. }: &Starting<'_>) -> Self {
        let Some(lives) = lives else { return Self(None) };
        let (sets, mut taken) = (Sets::new(gpu, room.rows[0]), vec![0_u32; words_per_set(room.rows[0]) as usize]);
        lives
            .iter()
            .filter_map(|life| life.row)
            .for_each(|row| taken[(row / u32::BITS) as usize] |= 1 << (row % u32::BITS));
        gpu.write(&sets.flags, 0, &taken);
        let so_far = |species| states[0].turnover.get(species).copied().unwrap_or_default();
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        let mut register = Register {
            so_far: (0..scenarios[0].species.len()).map(so_far).collect(),
            arrivals: Texels::new(gpu, "Turnover::arrivals", Vec::new()),
            agenda: gpu.uniform("Turnover::agenda", &Agenda::default()),
            reckonings: gpu.buffer("Turnover::reckonings", size_of::<[Reckoning; MAX_SPECIES]>() as u64, usage),
            sets,
        };
        register.arrivals.make_room(gpu, most_texels(&scenarios[0]) as usize);
        Self(Some(register))
    }

    fn passes(Planning { world, scenario, planes, .. }: Planning<'_>) -> Vec<Pass> {
        if !planes.has_lives {
            return Vec::new();
        }
        let constants = (world.constants(planes.constants(with_obstacles(space(scenario), scenario))))
            .number("EXITS", scenario.world.axes_with(Edges::Exit));
        let (none, constants) = Parameters::new([], constants);
        let (species, words) = (0..scenario.species.len(), SETS * words_per_set(world.rows));
        let over = |index: usize, module, name| {
            let ages = scenario.species[index].lifespan.is_some();
            let constants = constants.clone().flag(Flag::AGES, ages).flag(Flag::BREEDS, scenario.breeds(index));
            world.pass_over(index, Shader::compute(module, name, constants), &none)
        };
        let plain = |(shader, threads)| Pass::new(shader, threads, Part::default(), &none);
        let with_lists = |pass| Pass { aliases: &[["lists", "keys"]], ..pass };

        let mut passes = Vec::from_iter(species.clone().map(|index| over(index, "turnover/judge", "judge")));
        passes.push(plain((Shader::compute("turnover/count", "count_marks", constants.clone()), words)));
        passes.extend(
            Scan::passes(words).map(|(shader, threads)| Pass { aliases: SCAN_OF_MARKS, ..plain((shader, threads)) }),
        );
        passes.push(plain((Shader::compute("turnover/reckon", "reckon", constants.clone()), 1)));
        passes.push(with_lists(plain((Shader::compute("turnover/lists", "list_members", constants.clone()), words))));
        for index in species {
            let arrivals = world.scenario.most_arrivals(index);
            let births = [("turnover/births", "enrol_births"), ("turnover/births", "place_births")];
            let births = births.into_iter().filter(|_| scenario.breeds(index) || arrivals > 0);
            let all = [("turnover/deaths", "leave_ghosts")]
                .into_iter()
                .chain(births)
                .chain([("turnover/deaths", "close_ranks")]);
            passes.extend(all.map(|(module, name)| {
                with_lists(over(index, module, name).following(index, BOIDS_PER_THREAD, arrivals))
            }));
        }
        passes
    }

    fn bindings(&self) -> Bindings {
        let Some(Register { arrivals, agenda, reckonings, sets: Sets { flags, scan, .. }, .. }) = &self.0 else {
            return Bindings::default();
        };
        Bindings::of_texels("arrivals", arrivals).and(&Bindings::from_pairs(&[
            ("agenda", agenda),
            ("reckonings", reckonings),
            ("flags", flags),
            ("mark_counts", &scan.counts),
            ("marks", &scan.starts),
            ("mark_summary", &scan.summary),
        ]))
    }

    fn change(&mut self, &Change { gpu, scenario, .. }: &Change<'_>) -> Result<(), GpuError> {
        self.0.iter_mut().for_each(|own| own.arrivals.make_room(gpu, most_texels(scenario) as usize));
        Ok(())
    }

    fn resize(&mut self, gpu: &Gpu, _: &Layout, room: &Room) {
        let Some(Register { sets, .. }) = &mut self.0 else { return };
        let (old, mut encoder) =
            (std::mem::replace(sets, Sets::new(gpu, room.rows[0])), gpu.encoder("Turnover::resize"));
        encoder.copy_buffer_to_buffer(
            &old.flags,
            0,
            &sets.flags,
            0,
            4 * u64::from(words_per_set(old.rows.min(sets.rows))),
        );
        gpu.queue().submit([encoder.finish()]);
    }

    /// A boid may be caught and die, or breed and die. Arrivals fit the slots that are left.
    fn most_events(&self, _: &Scenario, _: u64) -> u64 {
        self.0.as_ref().map_or(0, |own| 2 * u64::from(own.sets.rows))
    }

    fn begin_step(&mut self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, upcoming: &mut Upcoming<'_>) {
        let (Some(own), present) = (&mut self.0, &upcoming.scenarios[0]) else { return };
        let (time_after, mut texels, mut first_arrival) = (upcoming.scenario.time_at(upcoming.step + 1), Vec::new(), 0);
        let mut agenda = Agenda { time_after: split_time(time_after), ..Agenda::default() };
        for (index, species) in present.species.values().enumerate() {
            let arrivals = arrive(present, index, &mut own.so_far[index], &mut texels);
            agenda.species[index] = Terms {
                last_old_birth: split_time(time_after - species.lifespan.unwrap_or_default() + ROUNDING * present.dt),
                capacity: species.capacity.unwrap_or(u32::MAX),
                arrivals,
                first_arrival,
                _padding: [0; 3],
            };
            first_arrival += arrivals;
        }
        if !texels.is_empty() {
            own.arrivals.upload(staging, encoder, texels);
        }
        staging.upload(encoder, &own.agenda, 0, &[agenda]);
    }

    fn mark(&self) -> Mark {
        Box::new(self.0.as_ref().map(|own| own.so_far.clone()).unwrap_or_default())
    }

    fn rewind(&mut self, mark: Mark) {
        if let (Some(own), Ok(so_far)) = (&mut self.0, mark.downcast()) {
            own.so_far = *so_far;
        }
    }

    fn save(&self, state: Query<State>) -> Query<State> {
        let so_far = self.0.as_ref().map(|own| own.so_far.clone()).unwrap_or_default();
        state.map(|mut state| {
            for (turnover, so_far) in state.turnover.iter_mut().zip(so_far) {
                (turnover.arrived, turnover.owed) = (so_far.arrived, so_far.owed);
            }
            state
        })
    }
}

impl Turnover {
    /// One above the highest row that is taken.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn query_row_limit(&self) -> Query<u32> {
        let Some(Register { sets, .. }) = &self.0 else { return Query::new(Vec::new(), |_| 0) };
        Query::values(&sets.flags, words_per_set(sets.rows).into()).map(|taken: Vec<u32>| {
            let last = taken.iter().rposition(|&word| word != 0);
            last.map_or(0, |last| (last as u32 + 1) * u32::BITS - taken[last].leading_zeros())
        })
    }
}

/// Refuses more in one step than the adapter holds.
pub(in crate::simulation) fn require_room_for_arrivals(gpu: &Gpu, scenario: &Scenario) -> Result<(), Error> {
    let each = texels_per_arrival(scenario) as u64;
    require_at_most("arrivals in one step", most_texels(scenario) / each, Texels::most(gpu) / each)
}

/// Of one step's arrivals.
fn most_texels(scenario: &Scenario) -> u64 {
    if scenario.species.values().all(|species| species.arrivals.is_none()) {
        return 0;
    }
    let widest = scenario.at_most();
    let arrivals: u64 = (0..scenario.species.len()).map(|species| u64::from(widest.most_arrivals(species))).sum();
    arrivals * texels_per_arrival(scenario) as u64
}
