//! Each pass's shader, specialised to the structure of a scenario so that a flock pays only for the rules it has.

use crate::{
    gpu::{Constants, Shader},
    scenario::{FleeFalloff, Scenario},
};

/// Up to this many boids, every cell is ordered by comparing all pairs and no merging is dispatched.
pub(super) const SMALL_FLOCK: u64 = 512;
/// The runs that merging starts from in larger flocks.
pub(super) const RUN: u32 = 64;
/// The lengths that the list of nearest boids comes in.
const SHORTLISTS: [u32; 4] = [1, 4, 8, 16];

/// What every shader that reads boids must know of the world.
pub(crate) fn space(scenario: &Scenario) -> Constants {
    Constants::default().flag("IS_3D", scenario.dimensions() == 3).number("EDGES", scenario.world.edges as u32)
}

pub(super) struct Shaders<'a> {
    pub scenario: &'a Scenario,
    pub count_candidates: bool,
}

impl Shaders<'_> {
    pub fn plain(&self, module: &'static str, entry_point: &'static str) -> Shader {
        Shader::compute(module, entry_point, space(self.scenario))
    }

    pub fn sort(&self, module: &'static str, entry_point: &'static str) -> Shader {
        let run = if self.scenario.total_count() <= SMALL_FLOCK { SMALL_FLOCK as u32 } else { RUN };
        let species = self.scenario.species.len() as u32;
        Shader::compute(module, entry_point, space(self.scenario).number("SPECIES_COUNT", species).number("RUN", run))
    }

    pub fn flock(&self, index: usize) -> Shader {
        let (species, sought) = (&self.scenario.species[index], self.scenario.flock_mask(index));
        let (vision, separation) = (species.vision.as_ref(), species.separation.as_ref());
        let nearest = vision.map_or(0, |vision| vision.nearest);
        let constants = self
            .search(sought)
            .flag("SEEKS_NEAREST", nearest > 0)
            .flag("HAS_BLIND_ANGLE", vision.is_some_and(|vision| vision.angle < 360.0))
            .flag("SEPARATES", separation.is_some())
            .flag("AVERAGES", separation.is_some_and(|rule| rule.average))
            .number("SEPARATION_FALLOFF", separation.map_or(0, |rule| rule.falloff as u32))
            .number("EXCLUDES", separation.map_or(0, |rule| rule.excludes as u32))
            .flag("ALIGNS", species.alignment.is_some())
            .number("ALIGNMENT_MODE", species.alignment.as_ref().map_or(0, |rule| rule.mode as u32))
            .number("COHESION_MODE", species.cohesion.as_ref().map_or(0, |rule| rule.mode as u32));
        if nearest == 0 {
            return within("flock", "step/flock_within", constants);
        }
        let shortlist = SHORTLISTS.into_iter().find(|&length| length >= nearest).unwrap_or(nearest);
        let constants = constants.flag("SEEKS_OWN", sought >> index & 1 == 1).number("SHORTLIST", shortlist);
        Shader::compute("step/flock_nearest", "flock", constants)
    }

    pub fn flee(&self, feared: u32, falloff: FleeFalloff) -> Shader {
        within("flee", "step/flee", self.search(feared).number("FLEE_FALLOFF", falloff as u32))
    }

    pub fn catch(&self, hunters: u32) -> Shader {
        within("catch_prey", "step/capture", self.search(hunters))
    }

    pub fn notice(&self, index: usize) -> Shader {
        Shader::compute("step/notice", "notice_worms", space(self.scenario).number("SPECIES", index as u32))
    }

    pub fn advance(&self, index: usize) -> Shader {
        let species = &self.scenario.species[index];
        let constants = space(self.scenario)
            .number("SPECIES", index as u32)
            .flag("FORAGES", species.forage.is_some())
            .flag("WANDERS", species.wander.is_some())
            .flag("LIMITS_TURN", species.max_turn.is_some_and(|turn| turn * self.scenario.dt < 180.0))
            .flag("HAS_NOISE", species.noise > 0.0)
            .flag("HAS_OBSTACLES", !self.scenario.obstacles.is_empty())
            .flag("IS_HUNTED", self.scenario.hunter_mask(index) != 0);
        Shader::compute("step/advance", "advance", constants)
    }

    fn search(&self, sought: u32) -> Constants {
        space(self.scenario).number("SOUGHT", sought).flag("COUNT_CANDIDATES", self.count_candidates)
    }
}

fn within(name: &'static str, visitor: &'static str, constants: Constants) -> Shader {
    Shader::compute("step/within", "search", constants).supplying("visitor", visitor).named(name)
}

#[test]
fn variants_have_the_numbers_that_the_shaders_give_them() {
    use crate::{gpu::assert_constants, scenario::*};
    macro_rules! agree {
        ($file:literal: $($name:literal $variant:expr),+) => { assert_constants($file, &[$(($name, $variant as u32)),+]) };
    }
    agree!("base/types": "WRAP" Edges::Wrap, "BOUNCE" Edges::Bounce, "OPEN" Edges::Open);
    agree!("step/push": "LINEAR" Falloff::Linear, "INVERSE" Falloff::Inverse, "SPRING" Falloff::Spring);
    agree!("step/push": "LINEAR" FleeFalloff::Linear, "INVERSE" FleeFalloff::Inverse, "SPRING" FleeFalloff::Spring);
    agree!("step/push": "EXPONENTIAL" Falloff::Exponential, "EXPONENTIAL" FleeFalloff::Exponential);
    agree!("step/push": "SIDESTEP" FleeFalloff::Sidestep);
    agree!("step/flock": "EXCLUDE_NONE" Excludes::None, "EXCLUDE_PAIR" Excludes::Pair, "EXCLUDE_ALL" Excludes::All);
    agree!("step/flock": "MATCH" AlignmentMode::Match, "MEAN" AlignmentMode::Mean, "UNIT" AlignmentMode::Unit);
    agree!("step/flock": "MEAN_OFFSET" CohesionMode::Mean, "UNIT_OFFSET" CohesionMode::Unit);
}
