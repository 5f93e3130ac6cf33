//! The passes that follow the sort in a census.

use crate::{
    gpu::{Kernels, Shader, WORKGROUP_SIZE},
    measures::LinkDistance,
    scenario::{Scenario, rule::Setup},
    simulation::{
        passes::{
            Build, Grid, Parameters, Part, Pass, Room, WorldLayout, most_grids, tree_leaves, tree_words,
            work::{self, Work},
        },
        space,
        totals::reduction,
    },
    wgsl::{Flag, from_shader},
};

pub(super) const MOST_LISTED: u32 = from_shader!("census/findings", MOST_LISTED);
pub(super) const BINS: u32 = from_shader!("census/correlation", BINS);
pub(super) const BINS_PER_RECORD: u32 = from_shader!("census/correlation", BINS_PER_RECORD);
const MEMBERS_PER_THREAD: u32 = from_shader!("census/flocks", RUN);
const LINKING_WORK: u32 = from_shader!("census/flocks", MOST_WORK);
const IN_GRID: u32 = from_shader!("census/spacing", IN_GRID);
const IN_TREE: u32 = from_shader!("census/spacing", IN_TREE);
/// A thread of `correlate` draws up to 80 pairs, each of which costs about as much as ten candidates.
const DRAWING_WORK: f64 = 800.0;
/// The first radius of a search for the nearest, in mean spacings. Among evenly random boids, 0.1% must widen it.
const FIRST_RADIUS: f64 = 1.5;

/// What a census is to find out.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::simulation) struct Questions {
    pub spacing: bool,
    pub flocks: Option<Linking>,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::simulation) enum Linking {
    /// With the shape of the largest.
    Exact(LinkDistance),
    /// With a mark for each boid. It has a distance for each species, and samples crowds.
    ForPicture(Vec<f64>),
}

impl Questions {
    pub const SPACING: Self = Self { spacing: true, flocks: None };

    /// All that a run's metrics may ask.
    pub fn all() -> Self {
        Self { spacing: true, flocks: LinkDistance::try_from(1.0).ok().map(Linking::Exact) }
    }

    /// `None` unless the scenario colours its boids by their flocks.
    pub fn of_picture(scenario: &Scenario) -> Option<Self> {
        Some(Self { spacing: false, flocks: Some(Linking::ForPicture(scenario.shown_links()?)) })
    }

    pub fn is_for_picture(&self) -> bool {
        matches!(self.flocks, Some(Linking::ForPicture(_)))
    }
}

/// Those that a census of a lone world uses besides the sort's.
pub(in crate::simulation) fn shaders(scenario: &Scenario, build: Build, questions: &Questions) -> Vec<Shader> {
    let plan = CensusPlan::new(std::slice::from_ref(scenario), &Room::outline(scenario), build, questions);
    plan.in_grid.into_iter().chain(plan.in_trees).map(|pass| pass.shader).collect()
}

pub(super) struct CensusPlan {
    pub in_grid: Vec<Pass>,
    /// These see the trees in place of the spatial index, and `trees` in place of its grids.
    pub in_trees: Vec<Pass>,
    pub trees: Vec<Grid>,
    pub tree_words: u32,
    pub first_listed: Vec<u32>,
    /// Some flock may be too large to list.
    pub is_large: bool,
}

impl CensusPlan {
    pub fn new(scenarios: &[Scenario], room: &Room, build: Build, questions: &Questions) -> Self {
        let (mut trees, mut first_listed, mut first_slot, mut words) = (Vec::new(), vec![0], 0, 0);
        let lists = matches!(questions.flocks, Some(Linking::Exact(_)));
        for &count in &room.slots {
            let leaves = if questions.spacing { tree_leaves(count) } else { 0 };
            trees.push(Grid { first_slot, count, tree: words, leaves, ..Grid::default() });
            first_listed.push(first_listed[trees.len() - 1] + if lists { count.min(MOST_LISTED) } else { 0 });
            (first_slot, words) = (first_slot + count, words + tree_words(leaves));
        }
        let per_world = scenarios[0].species.len();
        let of_worlds = |passes: fn(&Segment<'_>) -> Vec<Pass>| {
            build.join(scenarios.iter().zip(trees.chunks(per_world)).zip(first_listed.chunks(per_world)).map(
                |((scenario, grids), first_listed)| {
                    let world = WorldLayout { scenario, rows: 0, grids, cells: 0 };
                    let segment = |index| Segment { world, index, first_listed: first_listed[index], questions, build };
                    (0..per_world)
                        .filter(|&index| grids[index].count > 0)
                        .map(segment)
                        .flat_map(|own| passes(&own))
                        .collect()
                },
            ))
        };
        let (in_grid, in_trees) = (of_worlds(|segment| segment.in_grid()), of_worlds(|segment| segment.in_trees()));
        let is_large = lists && trees.iter().any(|tree| tree.count > MOST_LISTED);
        trees.resize(most_grids(build.is_ensemble), Grid::default());
        Self { in_grid, in_trees, trees, tree_words: words, first_listed, is_large }
    }
}

struct Segment<'a> {
    world: WorldLayout<'a>,
    index: usize,
    first_listed: u32,
    questions: &'a Questions,
    build: Build,
}

impl Segment<'_> {
    fn in_grid(&self) -> Vec<Pass> {
        let mut passes = Vec::new();
        if self.questions.spacing {
            let (scenario, count) = (self.world.scenario, self.count());
            let spacing = (scenario.world.volume() / f64::from(scenario.species[self.index].count.max(1)))
                .powf(1.0 / scenario.dimensions() as f64);
            let setup = Setup::default().number("first_radius", FIRST_RADIUS * spacing);
            let search = self.pass("census/spacing", "nearest_in_grid", count, &setup);
            passes.push(search.costing(count, work::bounded(IN_GRID)));
        }
        match &self.questions.flocks {
            Some(Linking::Exact(link)) => {
                passes.extend(self.linking((*link).into(), false));
                passes.extend(self.measuring((*link).into()));
            }
            Some(Linking::ForPicture(links)) => {
                passes.extend(self.linking(links[self.index], true));
                passes.push(self.pass("census/flocks", "mark_flocks", self.count(), &Setup::default()));
            }
            None => {}
        }
        passes
    }

    fn in_trees(&self) -> Vec<Pass> {
        if !self.questions.spacing {
            return Vec::new();
        }
        let (count, none) = (self.count(), Setup::default());
        let nearest = Setup::default().whole("nearest", 1).number("cos_half_view", -2.0);
        let nearest = nearest.variant("SHORTLIST", 1).flag(Flag::HAS_BLIND_ANGLE, false);
        let mut passes = self.world.build_tree(self.index);
        passes.push(
            self.pass("census/spacing", "nearest_in_tree", count, &nearest).costing(count, work::in_tree(IN_TREE)),
        );
        passes.extend(["longest_spacing", "sum_spacings"].map(|name| self.reducing("census/spacing", name, &none)));
        passes
    }

    fn linking(&self, link: f64, samples: bool) -> [Pass; 2] {
        let (count, setup) = (self.count(), Setup::default().number("link", link).flag(Flag::SAMPLES, samples));
        [
            self.pass("census/flocks", "link", count, &setup).costing(count, work::bounded(LINKING_WORK)),
            self.pass("census/flocks", "count_members", count.div_ceil(MEMBERS_PER_THREAD), &Setup::default()),
        ]
    }

    /// Of the largest flock.
    fn measuring(&self, link: f64) -> Vec<Pass> {
        let is_large = self.count() > MOST_LISTED;
        let setup = Setup::default().number("link", link).whole("first_listed", self.first_listed);
        let mut passes = vec![
            self.reducing("census/flocks", "choose_largest", &Setup::default()),
            self.reducing("census/members", "list_members", &setup.clone().flag(Flag::IS_LARGE, is_large)),
        ];
        if is_large {
            // A GPU draws many pairs in the time that it takes to begin, and so gets a finer estimate.
            let drawing = BINS_PER_RECORD * WORKGROUP_SIZE * if self.build.kernels == Kernels::Gpu { 16 } else { 4 };
            let round = |round| self.reducing("census/shape", "find_farthest", &Setup::default().whole("round", round));
            passes
                .extend(self.world.scenario.world.wraps().then(|| self.pass("census/members", "find_cuts", 1, &setup)));
            passes.extend([round(0), round(1), self.reducing("census/shape", "sum_moments", &setup)]);
            let correlate = |round| {
                let pass = self.pass("census/correlation", "correlate", drawing, &setup.clone().whole("round", round));
                Pass { work: Work { each: DRAWING_WORK, ..pass.work }, ..pass }
            };
            passes.extend((0..BINS / BINS_PER_RECORD).map(correlate));
            passes.push(self.reducing("census/shape", "list_outermost", &setup));
        }
        passes.push(self.pass("census/members", "copy_members", self.count().min(MOST_LISTED), &setup));
        passes
    }

    fn reducing(&self, module: &'static str, name: &'static str, setup: &Setup) -> Pass {
        self.pass(module, name, self.part().stride, setup)
    }

    fn pass(&self, module: &'static str, name: &'static str, threads: u32, setup: &Setup) -> Pass {
        // A row tells one boid from another as well as an id does, and needs no binding for the store.
        let constants = space(self.world.scenario).flag(Flag::LOOKS_UP_IDS, false);
        let (parameters, constants) = Parameters::new([setup], self.world.constants(constants));
        Pass::new(Shader::compute(module, name, constants), threads, self.part(), &parameters)
    }

    fn part(&self) -> Part {
        reduction(self.world.slots(self.index), self.index as u32)
    }

    fn count(&self) -> u32 {
        self.world.grids[self.index].count
    }
}
