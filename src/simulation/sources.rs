//! Each pass's shader, specialised to the structure of a scenario so that a flock pays only for the rules it has.
//!
//! A variant of a rule reaches WGSL as the constant of its own name in capitals.

use std::fmt::Debug;

use crate::{
    gpu::{Source, wgsl},
    scenario::{AlignmentMode, CohesionMode, Excludes, Falloff, Scenario},
};

/// Up to this many boids, every cell is ordered by comparing all pairs and no merging is dispatched.
pub(super) const SMALL_FLOCK: u64 = 512;
/// The runs that merging starts from in larger flocks.
pub(super) const RUN: u32 = 64;
/// The lengths that the list of nearest boids comes in.
const SHORTLISTS: [u32; 4] = [1, 4, 8, 16];

/// The types and geometry of a world, which every shader that reads boids starts from.
pub(crate) fn space(scenario: &Scenario) -> Source {
    types(scenario).with(wgsl!["shared/space"]).constant("EDGES", capitals(scenario.world.edges))
}

fn types(scenario: &Scenario) -> Source {
    let vectors = if scenario.dimensions() == 2 { wgsl!["shared/2d"] } else { wgsl!["shared/3d"] };
    Source::default().with(vectors).with(wgsl!["shared/dispatch", "shared/types"])
}

/// A pass that looks for other boids.
pub(super) struct Search {
    pub source: Source,
    pub boids_per_thread: u32,
}

pub(super) struct Sources<'a> {
    pub scenario: &'a Scenario,
    pub count_candidates: bool,
}

impl Sources<'_> {
    pub fn sort(&self, pass: &[&'static str]) -> Source {
        let run = if self.scenario.total_count() <= SMALL_FLOCK { SMALL_FLOCK as u32 } else { RUN };
        space(self.scenario)
            .with(wgsl!["grid/cells", "grid/sort"])
            .with(pass)
            .constant("SPECIES_COUNT", unsigned(self.scenario.species.len()))
            .constant("RUN", unsigned(run))
    }

    pub fn fit(&self) -> Source {
        types(self.scenario).with(wgsl!["grid/fit"])
    }

    pub fn bound(&self) -> Source {
        space(self.scenario).with(wgsl!["grid/bound"])
    }

    pub fn flock(&self, index: usize) -> Search {
        let species = &self.scenario.species[index];
        let (vision, separation) = (species.vision.as_ref(), species.separation.as_ref());
        let nearest = vision.map_or(0, |vision| vision.nearest);
        let search = match nearest {
            0 => self.within(self.scenario.flock_mask(index), wgsl!["step/flock_within"]),
            _ => self.nearest(index, nearest, wgsl!["step/flock_nearest"]),
        };
        let source = search
            .source
            .with(wgsl!["step/push", "step/part", "step/flock"])
            .constant("SEEKS_NEAREST", nearest > 0)
            .constant("HAS_BLIND_ANGLE", vision.is_some_and(|vision| vision.angle < 360.0))
            .constant("SEPARATES", separation.is_some())
            .constant("AVERAGES", separation.is_some_and(|separation| separation.average))
            .constant(
                "SEPARATION_FALLOFF",
                capitals(separation.map_or(Falloff::Linear, |separation| separation.falloff)),
            )
            .constant(
                "EXCLUDES",
                format!("EXCLUDE_{}", capitals(separation.map_or(Excludes::None, |separation| separation.excludes))),
            )
            .constant("ALIGNS", species.alignment.is_some())
            .constant(
                "ALIGNMENT_MODE",
                capitals(species.alignment.as_ref().map_or(AlignmentMode::Match, |alignment| alignment.mode)),
            )
            .constant(
                "COHESION_MODE",
                capitals(species.cohesion.as_ref().map_or(CohesionMode::Mean, |cohesion| cohesion.mode)),
            );
        Search { source, ..search }
    }

    /// `None` here and below: the species has no such pass.
    pub fn flee(&self, index: usize) -> Option<Search> {
        let flee = self.scenario.species[index].flee.as_ref()?;
        let search = self.within(self.scenario.species_mask(&flee.from), wgsl!["step/push", "step/part", "step/flee"]);
        Some(Search { source: search.source.constant("FLEE_FALLOFF", capitals(flee.falloff)), ..search })
    }

    pub fn catch(&self, index: usize) -> Option<Search> {
        let hunters = self.scenario.hunter_mask(index);
        (hunters != 0).then(|| self.within(hunters, wgsl!["shared/log", "step/catch"]))
    }

    pub fn notice(&self, index: usize) -> Option<Source> {
        self.scenario.species[index].forage.as_ref()?;
        let source = self.rule().with(wgsl!["grid/cells", "grid/walk", "step/worms", "step/notice"]);
        Some(source.constant("SPECIES", unsigned(index)))
    }

    pub fn advance(&self, index: usize) -> Source {
        let species = &self.scenario.species[index];
        self.rule()
            .with(wgsl!["shared/solid", "step/push", "step/obstacles", "step/worms", "step/forage", "step/advance"])
            .constant("FORAGES", species.forage.is_some())
            .constant("SPECIES", unsigned(index))
            .constant("WANDERS", species.wander.is_some())
            .constant("LIMITS_TURN", species.max_turn.is_some_and(|turn| turn * self.scenario.dt < 180.0))
            .constant("HAS_NOISE", species.noise > 0.0)
            .constant("HAS_OBSTACLES", !self.scenario.obstacles.is_empty())
            .constant("IS_HUNTED", self.scenario.hunter_mask(index) != 0)
    }

    pub fn settle(&self) -> Source {
        self.tallying().with(wgsl!["shared/log", "step/worms", "step/settle"])
    }

    fn tallying(&self) -> Source {
        space(self.scenario).with(wgsl!["shared/tally"]).constant("COUNT_CANDIDATES", self.count_candidates)
    }

    fn rule(&self) -> Source {
        self.tallying().with(wgsl!["shared/random", "step/boid"])
    }

    fn search(&self, sought: u32) -> Source {
        self.rule().with(wgsl!["grid/cells", "grid/walk", "step/senses"]).constant("SOUGHT", unsigned(sought))
    }

    fn within(&self, sought: u32, pass: &[&'static str]) -> Search {
        let source = self.search(sought).with(wgsl!["step/batch", "step/chart", "step/within"]).with(pass);
        Search { source, boids_per_thread: 2 }
    }

    fn nearest(&self, seeker: usize, count: u32, pass: &[&'static str]) -> Search {
        let sought = self.scenario.flock_mask(seeker);
        let source = self
            .search(sought)
            .with(wgsl!["step/nearest"])
            .with(pass)
            .constant("SEEKS_OWN", sought >> seeker & 1 == 1)
            .constant("SHORTLIST", unsigned(SHORTLISTS.into_iter().find(|&length| length >= count).unwrap_or(count)));
        Search { source, boids_per_thread: 1 }
    }
}

fn capitals(variant: impl Debug) -> String {
    format!("{variant:?}").to_uppercase()
}

fn unsigned(number: impl std::fmt::Display) -> String {
    format!("{number}u")
}
