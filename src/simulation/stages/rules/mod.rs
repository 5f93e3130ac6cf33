//! The passes that apply the rules. Each is put together from the rules that a species has, so it pays only for those.

mod glue;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::{
    obstacles::with_obstacles,
    stage::{Planning, Stage, Starting},
};
use crate::{
    gpu::{Constants, Kernels, Module, Shader},
    scenario::{
        Scenario, Speed, Vision, members, most_candidates,
        rule::{Hook, Rule, Setup},
    },
    simulation::{
        NONE,
        passes::{Build, Extent, Parameters, Part, Pass, WorldLayout, first_radius, work},
        population::Planes,
        space,
    },
    state::LARGEST_COORDINATE,
    wgsl::Flag,
};

/// Stands for a radius or a speed without limit.
const UNLIMITED: f64 = 10.0 * LARGEST_COORDINATE as f64;
/// How much fuller than the mean a boid's row must be before its search for the nearest starts smaller.
const CROWDED_ROW: f64 = 1.8;
/// The lengths that the list of nearest boids comes in.
const SHORTLISTS: [u32; 6] = [1, 4, 8, 16, 24, 32];
/// A survey asks for at least this many boids, and for some of each workgroup.
const FEWEST_SURVEYED: u32 = 4096;
const LONGEST_SURVEY_STRIDE: u32 = 64;
/// The most new worms in one step that work is planned for.
const MOST_NEW_WORMS: usize = 1 << 22;
/// The hooks that act as a boid moves.
const IN_MOTION: &[Hook] = &[Hook::Force, Hook::Acceleration, Hook::Velocity, Hook::Heading, Hook::AfterMove];

#[derive(Debug)]
pub(in crate::simulation) struct Rules;

impl Stage for Rules {
    fn new(_: &Starting<'_>) -> Self {
        Self
    }

    fn passes(Planning { world, scenario, planes, build }: Planning<'_>) -> Vec<Pass> {
        let present = (0..scenario.species.len()).filter(|&index| !world.slots(index).is_empty());
        let all: Vec<_> = present
            .map(|index| SpeciesPasses { scenario, world, build, planes, index, rules: scenario.rules(index) })
            .collect();
        let mut passes = if planes.has_snapshots() { snapshot(world, planes) } else { Vec::new() };
        for species in &all {
            for (rule, setup) in &species.rules {
                if let &[Hook::FirstSearch(name)] = rule.hooks {
                    passes.extend(species.search(name, rule, setup));
                }
            }
        }
        for species in &all {
            passes.extend(species.push());
            passes.extend(species.flock());
            for (rule, setup) in &species.rules {
                for hook in rule.hooks {
                    match hook {
                        Hook::Search(name) => passes.extend(species.search(name, rule, setup)),
                        Hook::NewWorms => passes.push(species.notice_worms(rule, setup)),
                        _ => {}
                    }
                }
            }
        }
        // Every catch comes before these, since a hunter that is itself caught ends the step unfed.
        passes.extend(all.iter().filter(|species| !species.moves_as_it_flocks()).flat_map(SpeciesPasses::advance));
        passes
    }

    /// One for each boid of a fixed population that is hunted.
    fn most_events(&self, scenario: &Scenario, _: u64) -> u64 {
        let hunted = scenario.species.values().enumerate().filter(|&(index, _)| scenario.is_hunted(index));
        hunted.map(|(_, species)| u64::from(species.count)).sum()
    }
}

fn snapshot(world: WorldLayout<'_>, planes: &Planes) -> Vec<Pass> {
    let (none, constants) = Parameters::new([], planes.constants(space(world.scenario)));
    world.passes_over_all(&Shader::compute("step/snapshot", "snapshot", constants), &none)
}

/// How far a species sees, and how many nearest it follows.
pub(super) fn sight(scenario: &Scenario, index: usize) -> (f64, u32) {
    scenario.species[index]
        .vision
        .as_ref()
        .map_or((0.0, 0), |vision| (vision.radius.unwrap_or(UNLIMITED), vision.nearest))
}

struct SpeciesPasses<'a> {
    scenario: &'a Scenario,
    world: WorldLayout<'a>,
    build: Build,
    planes: &'a Planes,
    index: usize,
    rules: Vec<(&'static Rule, Setup)>,
}

impl SpeciesPasses<'_> {
    /// Whether the search for neighbours can also take the step, which saves a pass over the boids. Obstacles would
    /// cost it registers, the other hooks need passes before the move, and the store is one more buffer than it has
    /// room for.
    fn moves_as_it_flocks(&self) -> bool {
        let mut hooks = self.rules.iter().flat_map(|(rule, _)| rule.hooks);
        self.scenario.obstacles.is_empty()
            && !self.planes.has_lives
            && self.rules.iter().all(|(_, setup)| !setup.uses_store)
            && hooks.all(|hook| {
                matches!(
                    hook,
                    Hook::FirstSearch(_) | Hook::Push | Hook::Neighbours | Hook::Force | Hook::Velocity | Hook::Heading
                )
            })
    }

    /// Most steps have no push. As a pass of its own it costs them nothing, and the search is the same code in all.
    fn push(&self) -> impl Iterator<Item = Pass> {
        self.rules.iter().filter(|(rule, _)| rule.hooks.contains(&Hook::Push)).map(|(rule, setup)| {
            let (parameters, constants) = Parameters::new([setup], with_force(space(self.scenario), rule));
            let shader = Shader::compute(module_of(rule), "pointer", constants);
            self.pass(shader, &parameters).only_if(|step| step.pointer_radius != 0.0)
        })
    }

    /// The search for neighbours.
    fn flock(&self) -> Vec<Pass> {
        let (sought, (rules, mut setups)) =
            (self.scenario.flock_mask(self.index), self.with_hooks(&[Hook::Neighbours]));
        let mut constants = self.searching(sought).supplying("neighbour_rules", glue::of_neighbours(&rules));
        setups.push(self.vision());
        if self.moves_as_it_flocks() {
            constants = self.add_motion(&mut setups, constants).flag(Flag::ADVANCES, true);
        }
        let operations = operations_of(&setups);
        let (parameters, constants) = self.parameters(setups, constants);
        if self.scenario.species[self.index].defers() {
            return self.search_deferring(sought, &parameters, constants, operations);
        }
        let search =
            self.search_within("flock", "step/flock_within".into(), &self.seen(), &parameters, constants, operations);
        [self.count_neighbours(sought), search].concat()
    }

    /// The species that it flocks with, each with the radius of its vision.
    fn seen(&self) -> Vec<(usize, f64)> {
        members(self.scenario.flock_mask(self.index)).map(|species| (species, self.vision_radius())).collect()
    }

    /// A search of its own, if a rule needs their number while it looks at each.
    fn count_neighbours(&self, sought: u32) -> Vec<Pass> {
        if !self.has_flag(Flag::COUNTS_FIRST) {
            return Vec::new();
        }
        let constants = self.searching(sought).supplying("neighbour_rules", glue::of_neighbours(&[]));
        let (parameters, constants) = self.parameters(vec![self.vision()], constants);
        let constants = constants.flag(Flag::SEPARATES, false).flag(Flag::PERCHES, self.has_flag(Flag::PERCHES));
        self.search_within("count_neighbours", "step/count_within".into(), &self.seen(), &parameters, constants, [0, 0])
    }

    fn has_flag(&self, flag: Flag) -> bool {
        self.rules.iter().any(|(_, setup)| setup.has_flag(flag))
    }

    fn vision(&self) -> Setup {
        let (species, nearest) = (&self.scenario.species[self.index], self.nearest());
        let vision = species.vision.as_ref();
        let narrowed = vision.filter(|vision| vision.angle < 360.0);
        let setup = Setup::default()
            .number("vision_radius", self.vision_radius())
            .number("cos_half_view", narrowed.map_or(-2.0, Vision::cos_half_angle))
            .number("self_share", vision.is_some_and(|vision| vision.include_self).into())
            .flag(Flag::SEEKS_NEAREST, nearest > 0)
            .flag(Flag::HAS_BLIND_ANGLE, narrowed.is_some() || self.scenario.has_keyed(self.index, "vision.angle"))
            .flag(Flag::SEPARATES, species.separation.is_some());
        if !species.defers() {
            return setup;
        }
        let radius = first_radius(self.scenario, self.index);
        setup
            .whole("nearest", nearest)
            .number("first_radius", radius)
            .number("first_count", CROWDED_ROW * self.world.row_count(self.index, radius) + 1.0)
            .flag(Flag::SEEKS_OWN, self.scenario.flock_mask(self.index) >> self.index & 1 == 1)
            .variant("SHORTLIST", SHORTLISTS.into_iter().find(|&length| length >= nearest).unwrap_or(nearest))
    }

    /// For the k nearest, or else for Voronoi neighbours.
    fn search_deferring(
        &self,
        sought: u32,
        parameters: &Parameters,
        constants: Constants,
        operations: [u64; 2],
    ) -> Vec<Pass> {
        let (boids, all) = (self.slots().len() as u32, self.counts(sought).sum());
        let (finder, [grid_cost, tree_cost]) = match self.nearest() {
            0 => ("step/flock_voronoi", work::voronoi(self.scenario, all, operations)),
            nearest => ("step/flock_nearest", work::nearest(self.scenario, nearest, self.counts(sought), operations)),
        };
        let most = most_candidates(operations[0]).filter(|_| self.nearest() == 0);
        let constants = constants.supplying("finder", finder).number("MOST_CANDIDATES", most.unwrap_or(NONE));
        let in_grid = Shader::compute("step/deferring", "flock", constants.clone());
        let (none, listing) = Parameters::new([], self.world.constants(space(self.scenario)));
        let listing = Shader::compute("step/list_deferred", "list_deferred", listing);
        let in_trees = Shader::compute("step/deferring", "flock_deferred", constants).flagged(Flag::BREAKS_TIES);
        vec![
            self.pass(in_grid, parameters).costing(boids, grid_cost),
            self.pass(listing, &none),
            Pass::new(in_trees, boids, Part::of(0..boids), parameters)
                .following(self.index, 1, 0)
                .costing(boids, tree_cost),
        ]
    }

    /// A rule's own search.
    fn search(&self, name: &'static str, rule: &Rule, setup: &Setup) -> Vec<Pass> {
        let constants = with_force(self.searching(mask_of(&setup.sought)), rule);
        let (parameters, constants) = Parameters::new([setup], constants.flag(Flag::WRITES_OTHERS, true));
        self.search_within(name, module_of(rule), &setup.sought, &parameters, constants, setup.operations)
    }

    /// With its survey, except in a browser, where no step is rationed.
    fn search_within(
        &self,
        name: &'static str,
        visitor: Module,
        sought: &[(usize, f64)],
        parameters: &Parameters,
        constants: Constants,
        operations: [u64; 2],
    ) -> Vec<Pass> {
        let (module, boids_per_thread) = match self.build.kernels {
            Kernels::Gpu => ("step/within", 1),
            Kernels::Cpu => ("step/within_pairs", 2),
        };
        let all: u64 = self.counts(mask_of(sought)).sum();
        // Where the number can change, so can the room, and the code mustn't.
        let most = most_candidates(operations[0]).filter(|&most| all > most.into() || self.planes.has_lives);
        let has_budget = self.build.budgeted(self.scenario).neighbour_budget.is_some_and(|budget| budget > 0);
        let sampling = |constants: Constants| {
            constants.number("MOST_CANDIDATES", most.unwrap_or(NONE)).flag(Flag::SAMPLES, has_budget || most.is_some())
        };
        let (part, boids) = (Part { level: self.index as u32, ..Part::of(self.slots()) }, self.slots().len() as u32);
        let cost = work::within(self.scenario, all, operations);
        let shader = Shader::compute(module, "search", sampling(constants).supplying("visitor", visitor)).named(name);
        let search = self.pass(shader, parameters).following(self.index, boids_per_thread, 0).costing(boids, cost);
        if cfg!(target_arch = "wasm32") {
            return vec![search];
        }

        let radius = |species| sought.iter().find(|own| own.0 == species).map_or(0.0, |&(_, radius)| radius);
        let constants =
            sampling(self.searching(mask_of(sought))).flag(Flag::PERCHES, search.shader.has_flag(Flag::PERCHES));
        let (radii, constants) = Parameters::new([&Setup::default().by_species("radii", radius)], constants);
        let stride = (boids / FEWEST_SURVEYED).clamp(1, LONGEST_SURVEY_STRIDE);
        let (shader, threads) = (Shader::compute("step/survey", "survey", constants), boids.div_ceil(stride));
        let survey = Pass::new(shader, threads, Part { stride, ..part }, &radii);
        vec![Pass { work: search.work.survey(threads), ..survey }, search]
    }

    fn notice_worms(&self, rule: &Rule, setup: &Setup) -> Pass {
        let constants = self.world.constants(self.constants()).flag(Flag::WRITES_OTHERS, true);
        let (parameters, constants) = self.parameters(vec![setup.clone()], constants);
        let shader = Shader::compute(module_of(rule), "notice_worms", constants);
        let usual =
            self.world.scenario.worms.as_ref().map_or(0, |worms| worms.rate.ceil() as usize + worms.planned.len());
        // A workgroup for each new worm.
        let extent = Extent::OfStep(|step| step.worm_end.wrapping_sub(step.first_new));
        let pass = Pass { extent, ..Pass::new(shader, 0, Part::default(), &parameters) };
        pass.costing(usual.clamp(1, MOST_NEW_WORMS) as u32, work::noticing(self.slots().len() as u32))
    }

    fn advance(&self) -> Vec<Pass> {
        let mut setups = Vec::new();
        let constants = self.add_motion(&mut setups, self.constants());
        let (boids, cost) =
            (self.slots().len() as u32, work::advance(self.world.scenario, self.index, operations_of(&setups)));
        let (parameters, constants) = self.parameters(setups, constants);
        let is_steered = !self.with_hooks(&[Hook::Acceleration]).0.is_empty();
        let steer = is_steered.then(|| Shader::compute("step/steer", "steer", constants.clone()));
        let advance = Shader::compute("step/advance", "advance", constants.flag(Flag::IS_STEERED, is_steered));
        let pass = |shader| self.pass(shader, &parameters).costing(boids, cost);
        steer.into_iter().chain([advance]).map(pass).collect()
    }

    fn pass(&self, shader: Shader, parameters: &Parameters) -> Pass {
        self.world.pass_over(self.index, shader, parameters)
    }

    /// Adds what `shaders/step/motion.wesl` needs.
    fn add_motion(&self, setups: &mut Vec<Setup>, constants: Constants) -> Constants {
        let ((rules, of_rules), species) = (self.with_hooks(IN_MOTION), &self.scenario.species[self.index]);
        let (Speed { min, max }, varying) = (species.speed.clone(), species.varying("speed"));
        let limits = Setup::default().varied("min_speed", min, varying);
        setups.extend(of_rules);
        setups.push(limits.varied("max_speed", max.unwrap_or(UNLIMITED), max.and(varying)));
        with_obstacles(constants, self.scenario)
            .flag(Flag::TURNS, rules.iter().any(|rule| rule.hooks.contains(&Hook::Heading)))
            .supplying("motion_rules", glue::of_motion(&rules))
    }

    fn parameters(&self, setups: Vec<Setup>, constants: Constants) -> (Parameters, Constants) {
        Parameters::new(setups.iter().chain([&Setup::default().whole("species", self.index as u32)]), constants)
    }

    fn with_hooks(&self, hooks: &[Hook]) -> (Vec<&'static Rule>, Vec<Setup>) {
        self.rules.iter().filter(|(rule, _)| rule.hooks.iter().any(|hook| hooks.contains(hook))).cloned().unzip()
    }

    /// `sought` has a bit for each species.
    fn searching(&self, sought: u32) -> Constants {
        self.world.constants(self.constants()).number("SOUGHT", sought)
    }

    fn constants(&self) -> Constants {
        self.planes.constants(space(self.scenario))
    }

    fn vision_radius(&self) -> f64 {
        sight(self.scenario, self.index).0
    }

    fn nearest(&self) -> u32 {
        sight(self.scenario, self.index).1
    }

    fn slots(&self) -> Range<u32> {
        self.world.slots(self.index)
    }

    fn counts(&self, species: u32) -> impl Iterator<Item = u64> {
        members(species).map(|index| self.world.grids[index].count.into())
    }
}

fn operations_of(setups: &[Setup]) -> [u64; 2] {
    setups.iter().fold([0, 0], |sum, setup| [0, 1].map(|index| sum[index] + setup.operations[index]))
}

fn mask_of(sought: &[(usize, f64)]) -> u32 {
    sought.iter().fold(0, |mask, (species, _)| mask | 1 << species)
}

fn with_force(constants: Constants, rule: &Rule) -> Constants {
    constants.number("FORCE", rule.force.map_or(0, |force| force.index() as u32))
}

fn module_of(rule: &Rule) -> Module {
    Module::File(format!("rules/{}", rule.name).into())
}
