//! A *census* finds out how the boids lie to each other as they are now: how far each is from its nearest, which form
//! flocks, and what the largest flock is like. It changes nothing.
//!
//! The step's own sort puts a copy of the boids into the step's own grid, which is free between two steps. `passes`
//! lists what then runs on that copy, and `answers` makes figures of the few words that come back. `marks` gives each
//! boid its flock, for a picture.
//!
//! The work of every pass has a bound. A crowd that is beyond it goes to the float64 code in `measures`, whose tree is
//! quick in crowds. So does a flock whose correlation has no clear zero. Which does the work follows from the state alone.

mod answers;
mod marks;
mod passes;
#[cfg(test)]
mod tests;

pub(crate) use answers::Censuses;
pub(super) use answers::Reports;
pub(crate) use marks::FlockMarks;
pub(super) use passes::{Linking, Questions, shaders};

use std::{collections::HashMap, sync::Arc};

use glam::Vec3;

use super::{
    Simulation,
    passes::{Pass, Program},
    shared::CounterBuffer,
    submit::{capacity, portioned},
    totals::Totals,
};
use crate::{
    gpu::{Bindings, GpuError, Uniforms, gpu_struct},
    wgsl::from_shader,
};
use passes::CensusPlan;

const RECORDS: usize = from_shader!("census/findings", RECORDS);
const BUCKETS: usize = from_shader!("census/members", BUCKETS);

gpu_struct!(Findings in "census/findings" {
    deferred: u32,
    lacks_spacing: u32,
    is_crowded: u32,
    flocks: u32,
    largest: u32,
    not_lowest_id: u32,
    root: u32,
    listed: u32,
    outermost: u32,
    top_speed: f32,
    longest: f32,
    rings: u32,
    cuts: [f32; 3],
    farthest: [u32; 3],
});

gpu_struct!(Member in "census/members" {
    position: Vec3,
    id: u32,
    velocity: Vec3,
    _padding: u32,
});

/// The buffers and programs for some questions, while a simulation stays as it is.
#[derive(Debug)]
struct Census {
    edition: Arc<()>,
    questions: Questions,
    /// The sorted copy of the rows, the positions and the velocities.
    sorted: [wgpu::Buffer; 3],
    /// The bytes from one position or velocity to the next.
    stride: u64,
    /// Where the population can change, a copy of its counts.
    headcounts: Option<wgpu::Buffer>,
    /// Its own, so that the step's stay as they are.
    counters: CounterBuffer,
    findings: wgpu::Buffer,
    totals: wgpu::Buffer,
    members: wgpu::Buffer,
    parents: wgpu::Buffer,
    /// Where each segment's start in `members`, and where the last one's end.
    first_listed: Vec<u32>,
    marks: wgpu::Buffer,
    /// All of its buffers.
    own: Bindings,
    by_name_and_size: HashMap<(&'static str, u64), wgpu::Buffer>,
    /// Those that each census starts with zeros in.
    cleared: Vec<wgpu::Buffer>,
    /// The passes that walk the grid, and those that walk the trees.
    programs: [Program; 2],
}

impl Census {
    /// It takes over those buffers of `earlier` that have the right size.
    fn new(simulation: &Simulation, questions: Questions, earlier: Option<Self>) -> Result<Self, GpuError> {
        let (gpu, flock) = (&simulation.gpu, simulation.buffers());
        let CensusPlan { in_grid, in_trees, trees, tree_words, first_listed, is_large } =
            CensusPlan::new(&simulation.scenarios, &simulation.population.room, simulation.build, &questions);
        let (segments, slots) = (first_listed.len() as u64 - 1, flock.ids.size() / 4);
        let listed = u64::from(first_listed[segments as usize]);
        let [spaces, links] = [questions.spacing, questions.flocks.is_some()].map(u64::from);
        let ids = if questions.is_for_picture() { simulation.population.room.rows[0].into() } else { 0 };

        let (mut own, mut by_name_and_size, mut cleared) = (Bindings::default(), HashMap::new(), Vec::new());
        let mut buffer = |name, bytes, is_cleared: bool| {
            let kept = earlier.as_ref().and_then(|earlier| earlier.by_name_and_size.get(&(name, bytes)).cloned());
            let made = kept.unwrap_or_else(|| gpu.storage(&format!("Census::{name}"), bytes));
            by_name_and_size.insert((name, bytes), made.clone());
            own = own.with(name, &made);
            cleared.extend(is_cleared.then(|| made.clone()));
            made
        };
        let [positions, velocities] =
            ["old_positions", "old_velocities"].map(|name| buffer(name, flock.positions.size(), false));
        let sorted = [buffer("rows", flock.ids.size(), false), positions, velocities];
        let headcounts = simulation.population.headcounts().map(|own| buffer("counted", own.size(), false));
        let findings = buffer("findings", segments * size_of::<Findings>() as u64, true);
        let totals = buffer("totals", segments * (RECORDS * size_of::<Totals>()) as u64, true);
        let members = buffer("members", listed * size_of::<Member>() as u64, false);
        let parents = buffer("parents", 4 * links * slots, true);
        let marks = buffer("flock_marks", 4 * ids, false);
        let tree_buffer = buffer("trees", 4 * u64::from(tree_words), false);
        for (name, words, is_cleared) in [
            ("distances", spaces * slots, false),
            ("deferred", spaces * slots, false),
            ("sizes", links * slots, true),
            ("not_lowest_ids", links * slots, true),
            ("listed", listed, false),
            ("buckets", u64::from(is_large) * segments * 6 * BUCKETS as u64, true),
            ("far_slots", u64::from(is_large) * slots / 8, false),
        ] {
            buffer(name, 4 * words, is_cleared);
        }
        let counters = CounterBuffer::zeroed(gpu, simulation.scenarios.len());
        let in_grid_bindings = simulation.bindings.and(&own).and(&counters.bindings());
        let tree_grids = Uniforms::new(gpu, "Census::grids", &trees).buffer;
        let in_trees_bindings = in_grid_bindings.with("spatial_index", &tree_buffer).with("grids", &tree_grids);

        let sort = simulation.program.passes.iter().map(|(pass, _)| pass).filter(|pass| pass.sorts).cloned();
        let in_grid: Vec<Pass> = sort.chain(in_grid).collect();
        gpu.compile_all(in_grid.iter().chain(&in_trees).map(|pass| pass.shader.clone()))?;
        let program = |passes, bindings| {
            let passes = if questions.is_for_picture() { passes } else { portioned(gpu, passes)? };
            let mut program = Program::new(gpu);
            program.set_passes(gpu, passes, bindings).map(|()| program)
        };
        let programs = [program(in_grid, &in_grid_bindings)?, program(in_trees, &in_trees_bindings)?];
        let edition = simulation.edition.clone();
        Ok(Self {
            edition,
            questions,
            sorted,
            stride: flock.stride,
            headcounts,
            counters,
            findings,
            totals,
            members,
            parents,
            first_listed,
            marks,
            own,
            by_name_and_size,
            cleared,
            programs,
        })
    }

    fn suits(&self, simulation: &Simulation, questions: &Questions) -> bool {
        Arc::ptr_eq(&self.edition, &simulation.edition) && self.questions == *questions
    }

    /// Except for a picture, it submits what it has recorded whenever that fills a submit.
    fn record(&self, simulation: &Simulation, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_buffer(simulation.population.rows(), 0, &self.sorted[0], 0, None);
        for (own, copy) in simulation.population.headcounts().iter().zip(&self.headcounts) {
            encoder.copy_buffer_to_buffer(own, 0, copy, 0, None);
        }
        self.cleared.iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None));
        let gpu = &simulation.gpu;
        let (capacity, mut filled) = (if self.questions.is_for_picture() { f64::INFINITY } else { capacity(gpu) }, 0.0);
        self.programs.iter().for_each(|program| program.record_within(gpu, encoder, capacity, &mut filled));
    }
}
