//! What a script can read of a flock. Arrays are in id order, and tables are JSON.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{SimulationHandle, Standalone};
use crate::{
    Simulation,
    measures::LinkDistance,
    page::venue::caught_up,
    render::{Canvas, Director, Frame},
    scenario::{Control, Setting, ValueKind},
    session::{bad_input, reading},
    simulation::Meter,
    state::Checkpoint,
    studio::document::featured,
};

#[wasm_bindgen]
impl SimulationHandle {
    pub fn step(&self) -> f64 {
        self.ask(Simulation::step_count) as f64
    }

    pub fn time(&self) -> f64 {
        self.ask(|flock| flock.scenario().time_at(flock.step_count()))
    }

    pub fn dimensions(&self) -> usize {
        self.ask(|flock| flock.scenario().dimensions())
    }

    #[wasm_bindgen(js_name = speciesNames)]
    pub fn species_names(&self) -> Vec<String> {
        self.ask(|flock| flock.scenario().species.keys().cloned().collect())
    }

    #[wasm_bindgen(js_name = attributeNames)]
    pub fn attribute_names(&self) -> Vec<String> {
        self.ask(|flock| flock.scenario().attribute_names().into_iter().map(str::to_owned).collect())
    }

    /// The whole scenario, or the setting at a dotted key.
    pub fn get(&self, key: Option<String>) -> Result<String, JsError> {
        let scenario = self.0.borrow().studio.running_scenario();
        Ok(serde_json::to_string(&reading::setting(&scenario, key.as_deref())?)?)
    }

    /// Those that the viewer's first tab has, as `Control` in `engine/sliders.js`.
    pub fn controls(&self) -> Result<String, JsError> {
        let studio = &self.0.borrow().studio;
        let (scenario, defaults) = (&studio.document().scenario, &studio.document().defaults);
        let describe = |control: &Control| {
            let keys: Vec<_> = featured::keys_of(control).filter(|key| scenario.find(key).is_some()).collect();
            let kind = keys.first().and_then(Setting::find).map(|setting| &setting.kind);
            let value = keys.first().and_then(|key| scenario.get(key));
            let chosen = control.choices.iter().position(|choice| featured::is_chosen(choice, scenario));
            (value.is_some() || !control.choices.is_empty()).then(|| {
                json!({
                    "label": control.label,
                    "keys": Vec::from_iter(keys.iter().map(ToString::to_string)),
                    "range": control.range,
                    "isWhole": matches!(kind, Some(ValueKind::Number(allowed)) if allowed.whole),
                    "value": value,
                    "choices": control.choices,
                    "chosen": chosen,
                })
            })
        };
        let of_rules = featured::three_rules(scenario, defaults);
        Ok(serde_json::to_string(&Vec::from_iter(
            of_rules.iter().chain(featured::others(scenario)).filter_map(describe),
        ))?)
    }

    pub async fn counts(&self) -> Result<Vec<u32>, JsError> {
        Ok(self.ask(Simulation::read_counts).await?)
    }

    pub async fn positions(&self) -> Result<Vec<f32>, JsError> {
        Ok(self.ask(Simulation::read_positions).await?)
    }

    pub async fn velocities(&self) -> Result<Vec<f32>, JsError> {
        Ok(self.ask(Simulation::read_velocities).await?)
    }

    pub async fn ids(&self) -> Result<Vec<f64>, JsError> {
        Ok(self.ask(Simulation::read_roll).await?.ids().map(|id| id as f64).collect())
    }

    pub async fn species(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.ask(Simulation::read_roll).await?.species().map(|species| species as u8).collect())
    }

    /// Of the state file, one that holds whole numbers.
    pub async fn column(&self, name: &str) -> Result<Vec<u32>, JsError> {
        Ok(reading::column(&self.ask(Simulation::read_state).await?, name)?)
    }

    pub async fn attribute(&self, name: &str) -> Result<Vec<f32>, JsError> {
        Ok(reading::attribute(&self.ask(Simulation::read_state).await?, name)?.to_vec())
    }

    /// Part 0 is each boid's parent, and part 1 the step of its birth.
    pub async fn lives(&self, part: usize) -> Result<Vec<f64>, JsError> {
        Ok(reading::lives(&self.ask(Simulation::read_state).await?).iter().map(|life| life[part] as f64).collect())
    }

    pub async fn field(&self, name: &str) -> Result<Vec<f32>, JsError> {
        Ok(self.ask(|flock| reading::field_index(flock.scenario(), name).map(|index| flock.read_field(index)))?.await?)
    }

    /// A row for each species, and the warnings about those figures.
    pub async fn metrics(&self, link: Option<f64>) -> Result<String, JsError> {
        let link =
            link.map(LinkDistance::try_from).transpose().map_err(|problem| bad_input(format!("link: {problem}")))?;
        let scenario = self.ask(|flock| flock.scenario().clone());
        let mut meter = Meter::new(&scenario, link);
        let asked = {
            let Standalone { studio, censuses, .. } = &mut *self.0.borrow_mut();
            meter.ask(studio.simulation(), censuses)
        };
        let rows = reading::metrics(&mut meter, &scenario, asked.await?.observed().await?);
        Ok(serde_json::to_string(&(rows, Vec::from_iter(meter.warnings.iter().map(ToString::to_string))))?)
    }

    /// How many steps may pass between two calls of `gatherEvents`.
    #[wasm_bindgen(js_name = batchSize)]
    pub fn batch_size(&self) -> u32 {
        self.ask(Simulation::batch_size) as u32
    }

    /// Moves the events so far off the GPU, and has it keep those to come. The flock must hold still meanwhile.
    #[wasm_bindgen(js_name = gatherEvents)]
    pub async fn gather_events(&self) -> Result<(), JsError> {
        caught_up(&*self.0).await?;
        let asked = self.0.borrow_mut().studio.simulation_mut().ask_events();
        self.0.borrow_mut().studio.simulation_mut().record_events();
        if let Some(asked) = asked {
            let events = asked.arrival().await?;
            self.0.borrow_mut().events.extend(events);
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&std::mem::take(&mut self.0.borrow_mut().events))?)
    }

    /// sRGB and alpha, row by row.
    pub async fn picture(&self, width: u32, height: u32, transparent: bool) -> Result<Vec<u8>, JsError> {
        let frame =
            self.ask(|flock| Frame { transparent, is_film: true, ..Frame::new(flock.scenario(), width, height) });
        let mut director = Director::new(frame);
        let subject = match self.ask(|flock| director.find_subject(flock, 1.0)) {
            Some(asked) => asked.await?,
            None => None,
        };
        let mut canvas = self.ask(|flock| Canvas::new(flock.gpu()));
        let picture = self.ask(|flock| canvas.draw(flock, &director.frame_with(flock, 1.0, subject)))?;
        canvas.renderer.buffers().destroy_all_but(&Default::default());
        Ok(picture.await?.pixels.into_flattened())
    }

    pub async fn checkpoint(&self) -> Result<Vec<u8>, JsError> {
        let (scenario, mut bytes) = (self.0.borrow().studio.running_scenario(), Vec::new());
        Checkpoint::new(scenario, self.ask(Simulation::read_state).await?).write(&mut bytes)?;
        Ok(bytes)
    }
}
