//! The goals' curves and shapes, as `shaders/goals/path.wesl` and `form.wesl` read them. Each texture starts with a
//! header for every goal of the scenario. A goal's other numbers are parameters of its rule.

use std::sync::Arc;

use glam::DVec3;

use super::stage::{Change, Playing, Stage, Starting};
use crate::{
    geometry::{Curve, Filling, filling_of_text},
    gpu::{Bindings, Gpu, GpuError, Staging, Texels},
    scenario::{Goal, Scenario},
};

#[derive(Debug)]
pub(in crate::simulation) struct Goals {
    paths: Texels,
    forms: Texels,
    /// What `forms` holds for each goal, with the text that it was made from.
    fillings: Vec<Option<(Option<String>, Arc<Filling>)>>,
}

impl Stage for Goals {
    fn new(&Starting { gpu, scenarios, .. }: &Starting<'_>) -> Self {
        let [paths, forms] = ["Goals::paths", "Goals::forms"].map(|label| Texels::new(gpu, label, Vec::new()));
        let mut goals = Self { paths, forms, fillings: Vec::new() };
        goals.set(gpu, &scenarios[0]);
        goals
    }

    fn bindings(&self) -> Bindings {
        Bindings::of_texels("paths", &self.paths).and(&Bindings::of_texels("forms", &self.forms))
    }

    fn change(&mut self, change: &Change<'_>) -> Result<(), GpuError> {
        self.set(change.gpu, change.scenario);
        Ok(())
    }

    /// A path that moves keeps its number of points.
    fn play(&mut self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, playing: &mut Playing<'_>) {
        if playing.has_changed && playing.scenario.has_moving_paths() {
            self.paths.upload(staging, encoder, path_texels(&playing.present.goals));
        }
    }
}

impl Goals {
    fn set(&mut self, gpu: &Gpu, scenario: &Scenario) {
        if scenario.goals.is_empty() {
            return;
        }
        self.paths.set(gpu, path_texels(&scenario.goals));
        let filling = |goal: &Goal| match &goal.text {
            Some(text) => {
                let known = self.fillings.iter().flatten().find(|(known, _)| *known == goal.text).cloned();
                Some(known.unwrap_or_else(|| (goal.text.clone(), Arc::new(filling_of_text(text)))))
            }
            None => Some((None, scenario.files.get(goal.file.as_ref()?)?.filling(scenario.dimensions()).clone())),
        };
        let fillings: Vec<_> = scenario.goals.iter().map(filling).collect();
        let address = |entry: &Option<(_, Arc<Filling>)>| entry.as_ref().map(|(_, filling)| Arc::as_ptr(filling));
        if !fillings.iter().map(address).eq(self.fillings.iter().map(address)) {
            self.fillings = fillings;
            self.forms.set(gpu, self.form_texels());
        }
    }

    fn form_texels(&self) -> Vec<[u32; 4]> {
        let mut texels = vec![[0; 4]; 2 * self.fillings.len()];
        for (place, entry) in self.fillings.iter().enumerate() {
            let Some(Filling { cells, extent, middle }) = entry.as_ref().map(|(_, filling)| &**filling) else {
                continue;
            };
            texels[2 * place] = bytemuck::cast::<_, glam::UVec3>(*extent).extend(cells.len() as u32).into();
            texels[2 * place + 1] = bytemuck::cast::<_, glam::UVec3>(*middle).extend(texels.len() as u32).into();
            texels.extend(cells.chunks(4).map(|four| std::array::from_fn(|index| four[index.min(four.len() - 1)])));
        }
        texels
    }
}

/// A path has a ball round each run of segments, and then its points.
fn path_texels(goals: &[Goal]) -> Vec<[u32; 4]> {
    let mut texels = vec![[0; 4]; goals.len()];
    let texel = |point: DVec3, fourth: f64| point.extend(fourth).as_vec4().to_array().map(f32::to_bits);
    for (place, goal) in goals.iter().enumerate() {
        let Some(Curve { points, segment_length }) = goal.curve() else { continue };
        let (runs, is_closed) = (points.len() / Curve::SEGMENTS, goal.closed == Some(true));
        texels[place] = [texels.len() as u32, runs as u32, is_closed.into(), (segment_length as f32).to_bits()];
        let radius = segment_length * (Curve::SEGMENTS / 2) as f64;
        texels.extend(
            points.iter().skip(Curve::SEGMENTS / 2).step_by(Curve::SEGMENTS).map(|&middle| texel(middle, radius)),
        );
        texels.extend(points.iter().map(|&point| texel(point, 0.0)));
    }
    texels
}
