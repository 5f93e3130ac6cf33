//! The phases of a picture, in order. They are plain data, and planning them needs no device.

use std::ops::Range;

use super::{
    Shaders,
    layers::VOLUME_COLUMNS,
    model::Drawn,
    scenery,
    scratch::{self, DrawList},
    shadows,
};
use crate::{
    geometry::Model,
    gpu::{Constants, Scan, Shader, Target},
    scenario::{
        ObstacleLook, Terrain,
        rule::{Force, MAX_FORCES},
    },
    simulation::with_obstacles,
    wgsl::{Flag, from_shader},
};

const WORLD_EDGES: u32 = from_shader!("draw/guides", WORLD_EDGES);
const STROKES_PER_ARROW: u32 = from_shader!("draw/guides", STROKES_PER_ARROW);
const BLUR_LEVELS: u32 = from_shader!("draw/maps", BLUR_LEVELS);

/// One pass of the GPU's, after its name, which shows in debuggers and profilers.
pub(super) type Phase = (&'static str, PhaseWork);

pub(super) enum PhaseWork {
    /// What they add into, which is cleared first, and shaders with their threads.
    Compute(SumBuffer, Vec<(Shader, u32)>),
    Draw(Surface, Vec<(Shader, DrawCall)>),
}

#[derive(Clone, Copy)]
pub(super) enum SumBuffer {
    Density,
    MirroredDensity,
    Volumes,
}

#[derive(Clone, Copy)]
pub(super) enum Surface {
    Shadows,
    Solids,
    MirroredSolids,
    Outlines,
    Picture,
    HostDepth,
}

pub(super) enum DrawCall {
    /// One triangle over everything.
    Whole,
    Quads(u32),
    /// A quad for each worm that is out.
    Worms,
    /// A quad for each boid that has an outline.
    Outlines,
    /// This species' boids that have a mesh.
    Creatures(Drawn, usize),
    /// These of the placements.
    Scenery(Drawn, Range<u32>),
}

impl PhaseWork {
    pub fn models(&self) -> impl Iterator<Item = &Drawn> {
        let calls = if let Self::Draw(_, calls) = self { &calls[..] } else { &[] };
        calls.iter().filter_map(|(_, call)| call.model())
    }
}

impl DrawCall {
    pub fn model(&self) -> Option<&Drawn> {
        if let Self::Creatures(source, _) | Self::Scenery(source, _) = self { Some(source) } else { None }
    }
}

impl Shaders<'_> {
    pub(super) fn phases(self) -> Vec<Phase> {
        if self.scenario.dimensions() == 2 { self.flat_phases() } else { self.lit_phases() }
    }

    /// Every shader that such a picture may use.
    pub fn all(self) -> Vec<Shader> {
        let scenario = self.scenario;
        let has_worms = scenario.worms.is_some() || scenario.species.values().any(|species| species.forage.is_some());
        let mut all = Vec::from_iter(scenario.has_turnover().then(|| self.appear()));
        for (_, work) in self.phases() {
            match work {
                PhaseWork::Compute(_, passes) => all.extend(passes.into_iter().map(|(shader, _)| shader)),
                PhaseWork::Draw(_, calls) => {
                    let may_run = calls.into_iter().filter(|(_, call)| has_worms || !matches!(call, DrawCall::Worms));
                    all.extend(may_run.map(|(shader, _)| shader));
                }
            }
        }
        all.extend(self.trails().into_iter().filter(|_| scenario.has_trails()));
        all.extend(self.pick().into_iter().filter(|_| self.is_inspecting));
        all
    }

    fn flat_phases(self) -> Vec<Phase> {
        let mut sorting = vec![(self.compute("draw/classify", "classify"), self.slots)];
        sorting.extend(self.is_inspecting.then(|| (self.compute("draw/show_marked", "show_marked"), self.slots)));
        sorting.extend(self.listing(None));
        let constants = self.constants().flag(Flag::SHOWS_SEA, self.shows_sea());
        let things = |constants: Constants| {
            let count = self.scenario.obstacles.len() as u32;
            let obstacles = self.onto_picture("draw/obstacles", self.for_quads(constants.clone(), ObstacleLook::Solid));
            let boids = (self.onto_picture("draw/boids", constants), DrawCall::Outlines);
            ((count > 0).then_some((obstacles, DrawCall::Quads(2 * count))), boids)
        };
        let mut layers =
            vec![(self.onto_picture("draw/backdrop", self.with_ground(constants.clone())), DrawCall::Whole)];
        if self.shows_sea() {
            let (obstacles, boids) = things(constants.clone().flag(Flag::CASTS_SHADOW, true));
            layers.extend(obstacles.into_iter().chain([boids]));
        }
        let (obstacles, boids) = things(constants);
        layers.extend(obstacles.into_iter().chain([self.worms(), boids, self.guides()]));
        vec![
            ("classify", PhaseWork::Compute(SumBuffer::Density, sorting)),
            ("picture", PhaseWork::Draw(Surface::Picture, layers)),
        ]
    }

    fn lit_phases(self) -> Vec<Phase> {
        let marking = |constants: Constants| constants.flag(Flag::IS_INSPECTING, self.is_inspecting);
        let mut sorting = vec![
            (self.pose(), self.slots),
            (self.compute("lit/opacity", "gather_opacity"), self.slots),
            (self.compute("lit/opacity", "integrate_opacity"), VOLUME_COLUMNS),
            (self.compute("lit/opacity", "find_reach"), 1),
            (Shader::compute("lit/classify", "classify", marking(self.constants())), self.slots),
        ];
        sorting.extend(self.listing(Some(self.compute("lit/mesh_calls", "call_meshes"))));
        let specks = |constants| vec![(Shader::compute("lit/specks", "splat_specks", constants), self.slots)];
        let outlines = Shader::draw("lit/outlines", Target::Flat(Target::LIGHT, 1), marking(self.lit()));
        let holdout = || (Shader::draw("lit/holdout", Target::Solid(self.samples), self.lit()), DrawCall::Whole);
        let solids = self.host_depth().map(|_| holdout()).into_iter();
        let solids = solids.chain(self.obstacles(&self.lit(), Target::Solid(self.samples))).chain(self.creatures());
        let casting = self.constants().flag(Flag::CASTS_SHADOW, true);
        let casters = || ("shadows", PhaseWork::Draw(Surface::Shadows, self.obstacles(&casting, shadows::TARGET)));
        let mut phases = Vec::from_iter(self.has_shadows().then(casters));
        phases.extend([
            ("pose, shade and classify", PhaseWork::Compute(SumBuffer::Volumes, sorting)),
            ("solids", PhaseWork::Draw(Surface::Solids, solids.collect())),
            ("specks", PhaseWork::Compute(SumBuffer::Density, [specks(self.lit()), self.blurring()].concat())),
            ("outlines", PhaseWork::Draw(Surface::Outlines, vec![(outlines, DrawCall::Outlines)])),
        ]);
        if self.terrain() == Some(Terrain::Lake) {
            let mirrored = self.lit().flag(Flag::MIRRORED, true);
            phases.push((
                "mirrored solids",
                PhaseWork::Draw(Surface::MirroredSolids, self.obstacles(&mirrored, Target::Solid(1))),
            ));
            phases.push(("mirrored specks", PhaseWork::Compute(SumBuffer::MirroredDensity, specks(mirrored))));
        }
        let composing = (self.with_ground(self.lit()))
            .flag(Flag::SHOWS_SKY, self.terrain().is_some())
            .flag(Flag::SHOWS_SEA, self.shows_sea())
            .flag(Flag::MAPS_TONES, !self.has_hdr_target())
            .flag(Flag::ENCODES, !self.has_linear_target());
        let compose = (Shader::draw("lit/compose", self.target(), composing), DrawCall::Whole);
        phases.push(("picture", PhaseWork::Draw(Surface::Picture, vec![compose, self.worms(), self.guides()])));
        phases.extend(self.onto_host_depth().map(|calls| ("host's depth", PhaseWork::Draw(Surface::HostDepth, calls))));
        phases
    }

    /// The passes that follow the specks' in a picture that has a lens.
    fn blurring(self) -> Vec<(Shader, u32)> {
        let collapse = |[level, last]: [u32; 2]| {
            let constants = self.constants().number("LEVEL", level).number("LAST_LEVEL", last);
            (Shader::compute("lit/defocus", "collapse_blurs", constants), scratch::texels_at(level, self.map_size))
        };
        let tiles = || (self.compute("lit/defocus", "find_blurred_solids"), scratch::tiles_in(self.map_size));
        if self.has_lens { vec![collapse([3, BLUR_LEVELS]), collapse([1, 3]), tiles()] } else { Vec::new() }
    }

    fn onto_host_depth(self) -> Option<Vec<(Shader, DrawCall)>> {
        let (test, samples) = self.host_depth()?;
        let constants = self.lit().flag(Flag::WRITES_DEPTH, true);
        let draw = |module| Shader::draw(module, Target::Depth(test, samples), constants.clone());
        Some(vec![(draw("lit/solids_to_host"), DrawCall::Whole), (draw("lit/outlines"), DrawCall::Outlines)])
    }

    /// The passes that list the boids with a shape. `with_starts` runs while their bits and prefix sums are both there.
    fn listing(self, with_starts: Option<Shader>) -> impl Iterator<Item = (Shader, u32)> {
        let words = DrawList::words(self.slots);
        let [count, list] =
            ["count_shown", "list_shown"].map(|name| Shader::compute("draw/list", name, Constants::default()));
        let summing = [(count, words)].into_iter().chain(Scan::passes(words));
        summing.chain(with_starts.map(|shader| (shader, 1))).chain([(list, words)])
    }

    fn obstacles(self, constants: &Constants, target: Target) -> Vec<(Shader, DrawCall)> {
        if !self.draws_scenery() {
            return Vec::new();
        }
        scenery::DRAWN_LOOKS.into_iter().flat_map(|look| self.obstacles_with(look, constants, target)).collect()
    }

    fn obstacles_with(self, look: ObstacleLook, constants: &Constants, target: Target) -> Vec<(Shader, DrawCall)> {
        let obstacles = &self.scenario.obstacles;
        let constants = &constants.clone().flag(Flag::HOLDS_OUT, look == ObstacleLook::Holdout);
        let traced = obstacles.iter().any(|obstacle| obstacle.file.is_none() && obstacle.look() == look).then(|| {
            let shader = Shader::draw("lit/obstacles", target, self.for_quads(constants.clone(), look));
            (shader, DrawCall::Quads(obstacles.len() as u32))
        });
        let meshes = scenery::models(self.scenario, look).into_iter().map(|(model, placements)| {
            let constants = for_model(constants.clone(), &model).flag(Flag::IS_COLOURED, model.is_coloured);
            (Shader::draw("lit/scenery", target, constants), DrawCall::Scenery(Drawn::Still(model), placements))
        });
        meshes.chain(traced).collect()
    }

    /// Adds what `shaders/draw/obstacle_quad.wesl` needs.
    fn for_quads(self, constants: Constants, look: ObstacleLook) -> Constants {
        (with_obstacles(constants, self.scenario).number("DRAWN_LOOK", look as u32))
            .flag(Flag::LOOKS_VARY, scenery::looks_vary(self.scenario))
    }

    fn creatures(self) -> impl Iterator<Item = (Shader, DrawCall)> {
        (0..self.scenario.species.len()).map(move |species| {
            let creature = self.scenario.creature(species);
            let constants = for_model(self.lit(), &creature.model).number("SPECIES", species as u32);
            let shader = Shader::draw("lit/creatures", Target::Solid(self.samples), constants);
            (shader, DrawCall::Creatures(Drawn::Moving(creature), species))
        })
    }

    fn worms(self) -> (Shader, DrawCall) {
        (self.onto_picture("draw/worms", self.constants()), DrawCall::Worms)
    }

    fn guides(self) -> (Shader, DrawCall) {
        // A rim for every arrow that there may be, and then those that there are.
        let strokes = WORLD_EDGES + STROKES_PER_ARROW * (MAX_FORCES + Force::all().count()) as u32;
        (self.onto_picture("draw/guides", self.constants()), DrawCall::Quads(strokes))
    }
}

/// Adds what `shaders/lit/model.wesl` needs.
fn for_model(constants: Constants, model: &Model) -> Constants {
    constants.flag(Flag::HAS_TEXTURES, !model.textures.is_empty()).flag(Flag::HAS_CUT_OUTS, model.has_cut_outs)
}
