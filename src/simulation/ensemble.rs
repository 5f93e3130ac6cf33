//! Steps many small runs at once, each in a world of its own, since one alone leaves a GPU idle.
//!
//! A run's result doesn't depend on which others it is stepped with: whether it gets an ensemble's shaders follows from
//! the run alone, and those shaders give each world its own cells, ids, worms and numbers.

use super::{
    Error, Simulation, admission,
    census::{self, Questions},
    passes::{Build, MOST_SEGMENTS},
    plan::Plan,
    shared::MOST_WORLDS,
};
use crate::{
    Gpu, Scenario, State,
    gpu::{Kernels, Shader},
    scenario::{Files, Key, Obstacle, Track, Vector},
    wgsl::Flag,
};

const GPU_BOIDS: u64 = 1 << 19;
const CPU_BOIDS: u64 = 1 << 14;

/// Some runs that are stepped together.
pub(crate) struct Ensemble {
    /// Their places in the list that they were chosen from.
    pub runs: Vec<usize>,
    scenarios: Vec<Scenario>,
    /// `None` for a run that goes alone.
    structure: Option<Structure>,
    load: Load,
}

/// What the runs of an ensemble have in common.
#[derive(PartialEq)]
struct Structure {
    /// Of a step, and of a census.
    shaders: Vec<Shader>,
    step: u64,
    landscape: Landscape,
    attributes: Vec<String>,
}

/// All that decides the texels of obstacles and goals, which the worlds have in common.
#[derive(PartialEq)]
struct Landscape {
    obstacles: Vec<Obstacle>,
    /// A mesh or picture may take its place from it.
    world: Option<Vector>,
    /// Of each goal: its points and whether they are closed, and its file and text.
    paths: Vec<(Vec<Vector>, Option<bool>)>,
    forms: Vec<[Option<String>; 2]>,
    tracks: Vec<Track>,
    files: Files,
}

impl Landscape {
    fn of(scenario: &Scenario) -> Self {
        let writes_them = |track: &&Track| track.moves_a_path() || track.target().overlaps(&Key::of("obstacles"));
        Self {
            obstacles: scenario.obstacles.clone(),
            world: scenario.has_distance_fields().then(|| scenario.world.size.clone()),
            paths: scenario.goals.iter().map(|goal| (goal.points.clone(), goal.closed)).collect(),
            forms: scenario.goals.iter().map(|goal| [goal.file.clone(), goal.text.clone()]).collect(),
            tracks: scenario.timeline.iter().filter(writes_them).cloned().collect(),
            files: scenario.files.clone(),
        }
    }
}

/// What some runs take, each as a share of what an ensemble holds.
#[derive(Clone, Copy)]
struct Load([f64; 5]);

/// How many boids an ensemble holds. A GPU needs many to be busy, but an interruption loses all of its runs.
pub(crate) fn ensemble_boids(gpu: &Gpu) -> u64 {
    if gpu.kernels == Kernels::Gpu { GPU_BOIDS } else { CPU_BOIDS }
}

/// The worlds of an ensemble have no fields or places to sit, and buffers that never grow.
pub(crate) fn can_share(scenario: &Scenario) -> bool {
    scenario.fields.is_empty() && !scenario.has_turnover() && !scenario.has_perching()
}

/// Every shader that runs of a scenario are stepped and measured with, alone and in an ensemble.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn run_shaders(scenario: &Scenario, kernels: Kernels) -> Vec<Shader> {
    let mut all = Vec::new();
    for is_ensemble in
        [false, true].into_iter().filter(|&is| !is || (can_share(scenario) && scenario.total_count() <= GPU_BOIDS / 2))
    {
        let build = Build { is_ensemble, ..Build::lone(kernels) };
        all.extend(Plan::outline(scenario, build).shaders().chain(census::shaders(scenario, build, &Questions::all())));
        all.extend(metrics_shaders(scenario, build));
    }
    all
}

fn metrics_shaders(scenario: &Scenario, build: Build) -> impl Iterator<Item = Shader> {
    let all = super::measure::shaders(scenario).into_iter();
    all.map(move |shader| if build.is_ensemble { shader.flagged(Flag::ENSEMBLE) } else { shader })
}

impl Ensemble {
    /// Sorts runs of `steps` steps into ensembles.
    pub fn group(gpu: &Gpu, runs: &[(Scenario, State)], steps: u64) -> Result<Vec<Self>, Error> {
        let mut all: Vec<Self> = Vec::new();
        for (run, (scenario, state)) in runs.iter().enumerate() {
            let scenario = admission::admit(gpu, scenario, state)?;
            admission::check_worms_fit(gpu, &scenario, steps)?;
            let build = Build::lone(gpu.kernels);
            let plan = Plan::outline(&scenario, build);
            let load = Load::of(gpu, &scenario, state, &plan, steps);
            let structure = (can_share(&scenario) && load.and(load).fits()).then(|| Structure {
                shaders: plan.shaders().chain(census::shaders(&scenario, build, &Questions::all())).collect(),
                step: state.step,
                landscape: Landscape::of(&scenario),
                attributes: scenario.attribute_names().into_iter().map(str::to_owned).collect(),
            });
            let has_room =
                |other: &&mut Self| structure.is_some() && other.load.and(load).fits() && other.structure == structure;
            match all.iter_mut().find(has_room) {
                Some(ensemble) => {
                    ensemble.runs.push(run);
                    ensemble.scenarios.push(scenario);
                    ensemble.load = ensemble.load.and(load);
                }
                None => all.push(Self { runs: vec![run], scenarios: vec![scenario], structure, load }),
            }
        }
        Ok(all)
    }

    /// `runs` is the list that it was chosen from.
    pub fn start(&self, gpu: &Gpu, runs: &[(Scenario, State)]) -> Result<Simulation, Error> {
        let states: Vec<_> = self.runs.iter().map(|&run| &runs[run].1).collect();
        Simulation::build(gpu, self.scenarios.clone(), &states, self.build(gpu))
    }

    /// Those of its steps and its metrics.
    pub fn shaders(&self, gpu: &Gpu) -> Vec<Shader> {
        let (scenario, build) = (&self.scenarios[0], self.build(gpu));
        let of_step = Plan::outline(scenario, build).shaders().collect::<Vec<_>>().into_iter();
        of_step.chain(super::submit::gating_shaders(scenario)).chain(metrics_shaders(scenario, build)).collect()
    }

    fn build(&self, gpu: &Gpu) -> Build {
        Build { is_ensemble: self.structure.is_some(), ..Build::lone(gpu.kernels) }
    }
}

impl Load {
    fn of(gpu: &Gpu, scenario: &Scenario, state: &State, plan: &Plan, steps: u64) -> Self {
        /// With this many in each, the rings of a full ensemble fit any adapter.
        const MOST_WORMS: u64 = 1 << 14;
        /// What a uniform buffer is sure to hold.
        const UNIFORM_BYTES: usize = 64 << 10;
        let planned = scenario.worms.as_ref().map_or(0, |worms| worms.planned.len());
        let worms = admission::most_worms_out(scenario, steps) + (planned + state.worms.len()) as u64;
        Self([
            1.0 / MOST_WORLDS as f64,
            scenario.species.len() as f64 / MOST_SEGMENTS as f64,
            f64::from(state.id_limit()) / ensemble_boids(gpu) as f64,
            f64::from(worms >= MOST_WORMS),
            f64::from(plan.passes.iter().any(|pass| pass.parameters.len() * MOST_WORLDS > UNIFORM_BYTES)),
        ])
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }

    fn fits(self) -> bool {
        self.0.iter().all(|&share| share <= 1.0)
    }
}
