//! Who sits where. The places are laid out on the CPU, far enough apart, and each boid claims one on the GPU.
//! `shaders/perch/places.wesl` reads both textures.

mod layout;
mod lookup;
mod surface;

use super::{
    obstacles::with_obstacles,
    stage::{Change, Planning, Playing, Stage, Starting},
};
use crate::{
    gpu::{Bindings, Gpu, GpuError, Shader, Staging, Texels},
    scenario::Scenario,
    simulation::{
        passes::{Parameters, Part, Pass},
        space,
    },
};
use layout::{Layout, most_places};

#[derive(Debug)]
pub(in crate::simulation) struct Perches {
    /// What `places` was made from.
    layout: Option<Layout>,
    places: Texels,
    frames: Texels,
    claims: wgpu::Buffer,
}

impl Stage for Perches {
    fn new(&Starting { gpu, scenarios, .. }: &Starting<'_>) -> Self {
        let [places, frames] = ["Perches::places", "Perches::frames"].map(|label| Texels::new(gpu, label, Vec::new()));
        let mut perches = Self { layout: None, places, frames, claims: gpu.storage("Perches::claims", 0) };
        perches.set(gpu, &scenarios[0]);
        perches
    }

    fn passes(Planning { world, scenario, planes, .. }: Planning<'_>) -> Vec<Pass> {
        let present = (0..scenario.species.len()).filter(|&index| !world.slots(index).is_empty());
        let setups: Vec<_> = present.filter_map(|index| Some((index, scenario.perching(index)?))).collect();
        if setups.is_empty() {
            return Vec::new();
        }
        let (none, constants) = Parameters::new([], planes.constants(space(scenario)));
        let [clear, claim] =
            ["clear_claims", "claim_places"].map(|name| Shader::compute("perch/claim", name, constants.clone()));
        let room = most_places(scenario);
        let mut passes = vec![Pass::new(clear, room, Part::of(0..room), &none)];
        passes.extend(setups.iter().map(|(index, _)| world.pass_over(*index, claim.clone(), &none)));
        for (index, setup) in &setups {
            let (parameters, constants) = Parameters::new([setup], with_obstacles(constants.clone(), scenario));
            let shader = Shader::compute("perch/decide", "plan_perching", constants);
            passes.push(world.pass_over(*index, shader, &parameters));
        }
        passes
    }

    fn bindings(&self) -> Bindings {
        let places = Bindings::of_texels("places", &self.places).with("claims", &self.claims);
        places.and(&Bindings::of_texels("perch_frames", &self.frames))
    }

    fn change(&mut self, change: &Change<'_>) -> Result<(), GpuError> {
        self.set(change.gpu, change.scenario);
        Ok(())
    }

    fn play(&mut self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, playing: &mut Playing<'_>) {
        if playing.scenario.has_perching() && playing.scenario.has_moving_obstacles() {
            self.frames.upload(staging, encoder, surface::frame_texels(playing.present));
        }
    }
}

impl Perches {
    fn set(&mut self, gpu: &Gpu, scenario: &Scenario) {
        if !scenario.has_perching() {
            return;
        }
        self.frames.set(gpu, surface::frame_texels(scenario));
        let layout = Layout::of(&scenario.at(0.0));
        if self.layout.as_ref() != Some(&layout) {
            self.places.set(gpu, layout.texels());
            self.layout = Some(layout);
        }
        let bytes = 4 * u64::from(most_places(scenario));
        if self.claims.size() != bytes {
            self.claims = gpu.storage("Perches::claims", bytes);
        }
    }
}
