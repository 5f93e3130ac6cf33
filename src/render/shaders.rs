//! Each drawing pass's shader.

use super::{palette, scratch::DrawList};
use crate::{
    gpu::{Constants, Scan, Shader},
    scenario::Scenario,
    simulation::{space, with_attributes, with_obstacles},
};

/// What a shader that colours boids is compiled with.
pub(crate) fn shading(scenario: &Scenario) -> Constants {
    let Some(place) = scenario.shown_attribute() else { return space(scenario) };
    with_attributes(space(scenario), scenario).flag("SHOWS_ATTRIBUTE", true).number("SHOWN_ATTRIBUTE", place as u32)
}

/// What decides the shaders of a picture.
#[derive(Clone, Copy)]
pub(crate) struct Shaders<'a> {
    pub scenario: &'a Scenario,
    pub format: wgpu::TextureFormat,
    pub is_transparent: bool,
    pub is_inspecting: bool,
}

impl Shaders<'_> {
    /// Every one that such a picture may use.
    #[cfg(viewer)]
    pub fn all(self) -> Vec<Shader> {
        let scenario = self.scenario;
        let has_worms = scenario.worms.is_some() || scenario.species.values().any(|species| species.forage.is_some());
        let mut all = vec![self.classify(), self.backdrop(), self.layer("draw/boids"), self.layer("draw/guides")];
        all.extend(self.listing().into_iter().map(|(shader, _)| shader));
        all.extend((!scenario.obstacles.is_empty()).then(|| self.obstacles()));
        all.extend(has_worms.then(|| self.layer("draw/worms")));
        all.extend(self.trails().into_iter().filter(|_| scenario.has_trails()));
        all.extend(self.pick().into_iter().chain([self.show_marked()]).filter(|_| self.is_inspecting));
        all
    }

    pub(super) fn classify(self) -> Shader {
        self.compute("draw/classify", "classify")
    }

    pub(super) fn show_marked(self) -> Shader {
        self.compute("draw/show_marked", "show_marked")
    }

    /// The passes that list the boids with a shape, each with its threads.
    pub(super) fn listing(self) -> Vec<(Shader, u32)> {
        let words = DrawList::words(self.scenario.total_count() as u32);
        let over_words = |name| (Shader::compute("draw/list", name, Constants::default()), words);
        [over_words("count_shown")].into_iter().chain(Scan::passes(words)).chain([over_words("list_shown")]).collect()
    }

    pub(super) fn trails(self) -> [Shader; 2] {
        ["fade_trails", "lay_trails"].map(|name| self.compute("draw/trail", name))
    }

    pub(super) fn pick(self) -> [Shader; 2] {
        ["pick_distance", "pick_id"].map(|name| self.compute("draw/pick", name))
    }

    pub(super) fn backdrop(self) -> Shader {
        let look = &self.scenario.look;
        let constants = self
            .drawing()
            .flag("HAS_SKY", palette::sky(self.scenario).is_some() && !self.is_transparent)
            .flag("HAS_TRAILS", self.scenario.has_trails())
            .flag("HAS_GUIDES", look.grid || self.is_inspecting);
        Shader::draw("draw/backdrop", self.format, constants)
    }

    pub(super) fn obstacles(self) -> Shader {
        Shader::draw("draw/obstacles", self.format, with_obstacles(self.drawing(), self.scenario))
    }

    pub(super) fn layer(self, module: &'static str) -> Shader {
        Shader::draw(module, self.format, self.drawing())
    }

    fn drawing(self) -> Constants {
        self.constants().flag("LINEAR_TARGET", self.format.is_srgb())
    }

    fn compute(self, module: &'static str, entry_point: &'static str) -> Shader {
        Shader::compute(module, entry_point, self.constants())
    }

    fn constants(self) -> Constants {
        let sizes_vary = self.scenario.species.values().any(|species| species.varying("size").is_some());
        shading(self.scenario).flag("SIZES_VARY", sizes_vary)
    }
}
