//! The passes that apply the rules. Each is put together from the rules that a species has, so it pays only for those.

mod glue;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::{
    index::{Layout, first_radius},
    parameters::Parameters,
    pass::{Extent, Part, Passes},
    space, work,
};
use crate::{
    gpu::{Constants, Module, Shader},
    scenario::{
        Scenario, Vision, members,
        rule::{Hook, Rule, Setup},
    },
    state::LARGEST_COORDINATE,
};

/// Stands for a radius or a speed without limit.
const UNLIMITED: f64 = 10.0 * LARGEST_COORDINATE as f64;
/// How much fuller than the mean a boid's row must be before its search for the nearest starts smaller.
const CROWDED_ROW: f64 = 1.8;
/// The lengths that the list of nearest boids comes in.
const SHORTLISTS: [u32; 4] = [1, 4, 8, 16];
// As in `shaders/step/flock_nearest.wesl`.
const QUICK_ROUND: u32 = 1;
const SECOND_ROUND: u32 = 2;

/// Adds every species' rule passes. With `count_candidates`, the searches also count the candidates they visit.
pub(super) fn add_passes(scenario: &Scenario, layout: &Layout, count_candidates: bool, passes: &mut Passes) {
    let present = (0..scenario.species.len()).filter(|&index| scenario.species[index].count > 0);
    let all: Vec<_> = present
        .map(|index| Species { scenario, layout, count_candidates, index, rules: scenario.rules(index) })
        .collect();
    for species in &all {
        species.flock(passes);
        for (rule, setup) in &species.rules {
            for hook in rule.hooks {
                match hook {
                    Hook::Search(name) => species.search(name, rule, setup, passes),
                    Hook::NewWorms => species.notice_worms(rule, setup, passes),
                    _ => {}
                }
            }
        }
    }
    // Every catch comes before any boid advances, since a hunter that is itself caught ends the step unfed.
    all.iter().for_each(|species| species.advance(passes));
}

struct Species<'a> {
    scenario: &'a Scenario,
    layout: &'a Layout,
    count_candidates: bool,
    index: usize,
    rules: Vec<(&'static Rule, Setup)>,
}

impl Species<'_> {
    /// The search for neighbours.
    fn flock(&self, passes: &mut Passes) {
        let (sought, vision) = (self.scenario.flock_mask(self.index), self.vision());
        let (rules, setups) = self.with_hooks(&[Hook::Neighbours]);
        let constants = self.searching(sought).supplying("rules", glue::of_neighbours(&rules));
        let (parameters, constants) = Parameters::new(setups.into_iter().chain([&vision]), constants);
        if self.nearest() == 0 {
            return self.search_within("flock", "step/flock_within".into(), sought, &parameters, constants, passes);
        }
        let shader = Shader::compute("step/flock_nearest", "flock", constants);
        let [quick, whole] = work::nearest(self.scenario, self.counts(sought));
        let is_short = whole * self.slots().len() as u64 <= work::PER_SUBMIT || quick == whole;
        let rounds: &[_] = if is_short { &[(0, whole)] } else { &[(QUICK_ROUND, quick), (SECOND_ROUND, whole)] };
        for &(level, work_each) in rounds {
            for slots in work::shares(self.slots(), work_each) {
                let (boids, part) = (slots.len() as u32, Part { level, ..Part::of(slots) });
                passes.add_with(shader.clone(), boids, part, &parameters).work = work_each * u64::from(boids);
            }
        }
    }

    fn vision(&self) -> Setup {
        let (species, nearest) = (&self.scenario.species[self.index], self.nearest());
        let vision = species.vision.as_ref();
        let setup = Setup::default()
            .number("vision_radius", vision.map_or(0.0, |vision| vision.radius.unwrap_or(UNLIMITED)))
            .number("cos_half_view", vision.map_or(0.0, Vision::cos_half_angle))
            .number("self_share", vision.is_some_and(|vision| vision.include_self).into())
            .flag("SEEKS_NEAREST", nearest > 0)
            .flag("HAS_BLIND_ANGLE", vision.is_some_and(|vision| vision.angle < 360.0))
            .flag("SEPARATES", species.separation.is_some());
        if nearest == 0 {
            return setup;
        }
        let radius = first_radius(self.scenario, self.index);
        setup
            .whole("nearest", nearest)
            .whole("first_slot", self.slots().start)
            .whole("count", species.count)
            .number("first_radius", radius)
            .number("first_count", CROWDED_ROW * self.layout.row_count(self.scenario, self.index, radius) + 1.0)
            .flag("SEEKS_OWN", self.scenario.flock_mask(self.index) >> self.index & 1 == 1)
            .variant("SHORTLIST", SHORTLISTS.into_iter().find(|&length| length >= nearest).unwrap_or(nearest))
    }

    /// A rule's own search.
    fn search(&self, name: &'static str, rule: &Rule, setup: &Setup, passes: &mut Passes) {
        let sought = setup.sought.iter().fold(0, |mask, (species, _)| mask | 1 << species);
        let constants = self.searching(sought).number("FORCE", rule.force.map_or(0, |force| force.index() as u32));
        let (parameters, constants) = Parameters::new([setup], constants);
        self.search_within(name, module_of(rule), sought, &parameters, constants, passes);
    }

    fn search_within(
        &self,
        name: &'static str,
        visitor: Module,
        sought: u32,
        parameters: &Parameters,
        constants: Constants,
        passes: &mut Passes,
    ) {
        let shader = Shader::compute("step/within", "search", constants.supplying("visitor", visitor)).named(name);
        let work_each = work::within(self.scenario, self.counts(sought).sum());
        for slots in work::shares(self.slots(), work_each) {
            // A thread takes two boids.
            let boids = slots.len() as u32;
            passes.add_with(shader.clone(), boids.div_ceil(2), Part::of(slots), parameters).work =
                work_each * u64::from(boids);
        }
    }

    fn notice_worms(&self, rule: &Rule, setup: &Setup, passes: &mut Passes) {
        let own = Setup::default().whole("species", self.index as u32);
        let (parameters, constants) = Parameters::new([setup, &own], self.layout.constants(space(self.scenario)));
        let shader = Shader::compute(module_of(rule), "notice_worms", constants);
        let usual = self.scenario.worms.as_ref().map_or(0, |worms| worms.rate.ceil() as usize + worms.planned.len());
        // A worm may be in reach of the whole species.
        let (usual, work_each) = (usual.clamp(1, work::MOST_NEW_WORMS) as u32, self.slots().len() as u64);
        for share in work::shares(0..usual, work_each) {
            // The last share also takes any number that the user drops.
            let worms = share.start..if share.end == usual { u32::MAX } else { share.end };
            let pass = passes.add_with(shader.clone(), 0, Part::of(worms.clone()), &parameters);
            (pass.extent, pass.work) = (Extent::NewWorms(worms), work_each * share.len() as u64);
        }
    }

    fn advance(&self, passes: &mut Passes) {
        let (rules, setups) = self.with_hooks(&[Hook::Force, Hook::Velocity, Hook::Heading, Hook::AfterMove]);
        let speed = &self.scenario.species[self.index].speed;
        let own = Setup::default()
            .whole("species", self.index as u32)
            .number("min_speed", speed.min)
            .number("max_speed", speed.max.unwrap_or(UNLIMITED))
            .flag("HAS_OBSTACLES", !self.scenario.obstacles.is_empty())
            .flag("TURNS", rules.iter().any(|rule| rule.hooks.contains(&Hook::Heading)));
        let constants = space(self.scenario).supplying("rules", glue::of_advance(&rules));
        let (parameters, constants) = Parameters::new(setups.into_iter().chain([&own]), constants);
        let (shader, work_each) = (Shader::compute("step/advance", "advance", constants), work::advance(self.scenario));
        for slots in work::shares(self.slots(), work_each) {
            let boids = slots.len() as u32;
            passes.add_with(shader.clone(), boids, Part::of(slots), &parameters).work = work_each * u64::from(boids);
        }
    }

    fn with_hooks(&self, hooks: &[Hook]) -> (Vec<&'static Rule>, Vec<&Setup>) {
        let acting = self.rules.iter().filter(|(rule, _)| rule.hooks.iter().any(|hook| hooks.contains(hook)));
        acting.map(|(rule, setup)| (*rule, setup)).unzip()
    }

    /// `sought` has a bit for each species.
    fn searching(&self, sought: u32) -> Constants {
        self.layout
            .constants(space(self.scenario))
            .number("SOUGHT", sought)
            .flag("COUNT_CANDIDATES", self.count_candidates)
    }

    fn nearest(&self) -> u32 {
        self.scenario.species[self.index].vision.as_ref().map_or(0, |vision| vision.nearest)
    }

    fn slots(&self) -> Range<u32> {
        self.layout.slots(self.index)
    }

    fn counts(&self, species: u32) -> impl Iterator<Item = u64> {
        members(species).map(|index| self.scenario.species[index].count.into())
    }
}

fn module_of(rule: &Rule) -> Module {
    Module::File(format!("rules/{}", rule.name).into())
}
