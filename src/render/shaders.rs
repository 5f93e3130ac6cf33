//! What each drawing shader is compiled with.

use glam::UVec2;

use super::{Hosting, palette, shadows};
use crate::{
    gpu::{Constants, DepthTest, Shader, Target},
    scenario::{BANK, ColourBy, Scenario, Terrain},
    simulation::{Simulation, space, with_attributes},
    wgsl::Flag,
};

/// What a shader that colours boids is compiled with.
pub(crate) fn shading(scenario: &Scenario) -> Constants {
    if scenario.look.colour_by == ColourBy::Flock {
        return space(scenario).flag(Flag::SHOWS_FLOCK, true);
    }
    let Some(place) = scenario.shown_attribute() else { return space(scenario) };
    space(scenario).flag(Flag::SHOWS_ATTRIBUTE, true).number("SHOWN_ATTRIBUTE", place as u32)
}

/// What decides the shaders of a picture.
#[derive(Clone, Copy)]
pub(crate) struct Shaders<'a> {
    pub scenario: &'a Scenario,
    /// The flock's, filled or not.
    pub slots: u32,
    pub format: wgpu::TextureFormat,
    /// For each pixel of the target.
    pub target_samples: u32,
    pub is_transparent: bool,
    pub is_inspecting: bool,
    /// Only in 3D.
    pub host: Option<Hosting>,
    /// For each pixel of the solids.
    pub samples: u32,
    pub has_lens: bool,
    /// That of the maps of ink.
    pub map_size: UVec2,
}

impl<'a> Shaders<'a> {
    /// For a flock that has yet to start, drawn by itself into an ordinary target.
    pub fn new(scenario: &'a Scenario, format: wgpu::TextureFormat, samples: u32) -> Self {
        let slots = Simulation::first_slots(scenario);
        let (is_transparent, is_inspecting) = (false, false);
        let (has_lens, map_size) = (scenario.dimensions() == 3 && scenario.has_lens(), UVec2::ONE);
        Self {
            scenario,
            slots,
            format,
            target_samples: 1,
            is_transparent,
            is_inspecting,
            host: None,
            samples,
            has_lens,
            map_size,
        }
    }

    pub(super) fn trails(self) -> [Shader; 2] {
        ["fade_trails", "lay_trails"].map(|name| self.compute("draw/trail", name))
    }

    pub(super) fn appear(self) -> Shader {
        self.compute("draw/appear", "appear")
    }

    pub(super) fn pick(self) -> [Shader; 2] {
        ["pick_distance", "pick_id"].map(|name| self.compute("draw/pick", name))
    }

    pub(super) fn compute(self, module: &'static str, entry_point: &'static str) -> Shader {
        Shader::compute(module, entry_point, self.constants())
    }

    /// For a layer that blends straight into the picture.
    pub(super) fn onto_picture(self, module: &'static str, constants: Constants) -> Shader {
        Shader::draw(module, self.target(), constants.flag(Flag::LINEAR_TARGET, self.has_linear_target()))
    }

    pub(super) fn target(self) -> Target {
        Target::Flat(self.format, self.target_samples)
    }

    /// Whether it holds light that may pass 1, which its owner has yet to tone-map.
    pub(super) fn has_hdr_target(self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        matches!(self.format, Rg11b10Ufloat | Rgba16Float | Rgba32Float)
    }

    pub(super) fn has_linear_target(self) -> bool {
        self.format.is_srgb() || self.has_hdr_target()
    }

    pub(super) fn host_depth(self) -> Option<(DepthTest, u32)> {
        self.host?.depth
    }

    pub(super) fn constants(self) -> Constants {
        let sizes_vary = self.scenario.species.values().any(|species| species.varying("size").is_some());
        (shading(self.scenario).flag(Flag::SIZES_VARY, sizes_vary))
            .flag(Flag::PERCHES, self.scenario.has_perching())
            .flag(Flag::HAS_LENS, self.has_lens)
            .flag(Flag::HAS_SHADOWS, self.has_shadows())
            .flag(Flag::HAS_HOST_DEPTH, self.host_depth().is_some())
            .flag(Flag::HOST_IS_MULTISAMPLED, self.host_depth().is_some_and(|(_, samples)| samples > 1))
    }

    /// Adds what `shaders/draw/ground.wesl` needs.
    pub(super) fn with_ground(self, constants: Constants) -> Constants {
        (constants.number("FIELDS", self.scenario.fields.len() as u32))
            .flag(Flag::HAS_FIELDS, !self.scenario.fields.is_empty())
            .flag(Flag::HAS_TRAILS, self.scenario.has_trails())
            .flag(Flag::HAS_GUIDES, self.scenario.look.grid || self.is_inspecting)
    }

    /// For a shader that works out light.
    pub(super) fn lit(self) -> Constants {
        let has_own_light = self.host.is_none_or(|host| !host.has_lighting);
        self.constants()
            .flag(Flag::LINEAR_TARGET, true)
            .flag(Flag::HAS_SKY, has_own_light && palette::sky(self.scenario).is_some())
            .flag(Flag::HAS_SEA, has_own_light && palette::sea(self.scenario).is_some())
            .flag(Flag::HAS_PANORAMA, has_own_light && palette::panorama(self.scenario).is_some())
            .flag(Flag::HAS_LAKE, self.terrain() == Some(Terrain::Lake))
            .flag(Flag::HAS_LAND, self.terrain() == Some(Terrain::Land))
    }

    /// `None` unless the picture shows a sky.
    pub(super) fn terrain(self) -> Option<Terrain> {
        palette::sky(self.scenario).filter(|_| !self.is_transparent).map(|sky| sky.terrain())
    }

    pub(super) fn shows_sea(self) -> bool {
        palette::sea(self.scenario).is_some() && !self.is_transparent
    }

    pub(super) fn draws_scenery(self) -> bool {
        self.host.is_none_or(|host| host.draws_scenery)
    }

    pub(super) fn has_shadows(self) -> bool {
        self.scenario.dimensions() == 3 && self.draws_scenery() && shadows::casters(self.scenario).next().is_some()
    }

    pub(super) fn pose(self) -> Shader {
        let flies = self.scenario.species.values().any(|species| species.flight.is_some());
        let constants =
            with_attributes(self.constants(), self.scenario).flag(Flag::HAS_WINGS, self.scenario.has_wings());
        let constants = match self.scenario.attribute_place(BANK).filter(|_| flies) {
            Some(place) => constants.flag(Flag::HAS_BANK, true).number("BANK", place as u32),
            None => constants,
        };
        Shader::compute("lit/pose", "pose", constants)
    }

    /// All that [`Poses`](super::Poses) runs, in order.
    pub fn of_poses(self) -> [Shader; 2] {
        [self.pose(), Shader::compute("lit/publish", "publish_poses", with_attributes(self.constants(), self.scenario))]
    }
}
