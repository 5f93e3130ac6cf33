//! A flock in real time: its clock, its canvas, the pointer, and its poses for another renderer.

use std::time::Duration;

use glam::{UVec2, Vec2, Vec3};
use wasm_bindgen::prelude::*;

use super::{SimulationHandle, Standalone};
use crate::{
    Push,
    render::Poses,
    scenario::Falloff,
    studio::{CameraMove, Command, Viewport},
};

#[wasm_bindgen]
impl SimulationHandle {
    /// In pixels.
    pub fn resize(&self, width: u32, height: u32, pixels_per_point: f32) {
        let studio = &mut self.0.borrow_mut().studio;
        let (size, largest) = (UVec2::new(width, height), studio.gpu().device().limits().max_texture_dimension_2d);
        let share = (largest as f32 / size.max_element() as f32).min(1.0);
        let viewport = Viewport { pixels_per_point: pixels_per_point * share, hidden_left: 0.0, hidden_bottom: 0.0 };
        studio.perform(Command::Camera(CameraMove::Resize((size.as_vec2() * share).as_uvec2().max(UVec2::ONE))));
        studio.perform(Command::Camera(CameraMove::Fit(viewport)));
    }

    /// Takes the steps that are due after this long, unless it is paused.
    pub fn advance(&self, seconds: f64) -> Result<(), JsError> {
        let studio = &mut self.0.borrow_mut().studio;
        studio.advance(Duration::try_from_secs_f64(seconds)?);
        studio.end_frame();
        if let Some(failure) = studio.notice().filter(|notice| notice.is_error).cloned() {
            studio.perform(Command::Dismiss(failure.clone()));
            return Err(JsError::new(&failure.text));
        }
        Ok(studio.gpu().check()?)
    }

    /// While the flock warms up, only a few pictures are drawn, to be timed.
    pub fn draw(&self) -> Result<(), JsError> {
        let is_warming_up = self.is_warming_up();
        let Standalone { studio, canvas: Some(canvas), .. } = &mut *self.0.borrow_mut() else { return Ok(()) };
        if !is_warming_up || studio.player().wants_a_trial_picture() {
            canvas.draw(studio)?;
        }
        studio.end_frame();
        Ok(())
    }

    #[wasm_bindgen(js_name = isWarmingUp)]
    pub fn is_warming_up(&self) -> bool {
        self.0.borrow().studio.player().warm_up_progress().is_some()
    }

    /// Whether the next frame may differ from this one.
    #[wasm_bindgen(js_name = isBusy)]
    pub fn is_busy(&self) -> bool {
        self.0.borrow().studio.is_busy()
    }

    /// Pushes from a place on the canvas, as shares of its width and height.
    #[wasm_bindgen(js_name = pointAt)]
    pub fn point_at(&self, x: f32, y: f32, attracts: bool) {
        let studio = &mut self.0.borrow_mut().studio;
        let push = studio.push_at(Vec2::new(x, y) * studio.camera().frame.size.as_vec2(), attracts);
        studio.perform(Command::Push(Some(push)));
    }

    /// From a point, or along a line. Both vectors have three numbers.
    pub fn push(&self, position: &[f32], axis: &[f32], radius: f32, weight: f32) {
        let from_point = Push::new(Vec3::from_slice(position), radius, weight, Falloff::Spring);
        self.0.borrow_mut().studio.perform(Command::Push(Some(Push { axis: Vec3::from_slice(axis), ..from_point })));
    }

    #[wasm_bindgen(js_name = stopPushing)]
    pub fn stop_pushing(&self) {
        self.0.borrow_mut().studio.perform(Command::Push(None));
    }

    /// Updates the poses, and gives the browser's own buffers of them and of the attributes.
    pub fn poses(&self) -> Result<Vec<JsValue>, JsError> {
        let Standalone { studio, poses, .. } = &mut *self.0.borrow_mut();
        let (poses, gpu) = (poses.get_or_insert_with(|| Poses::new(studio.gpu())), studio.gpu());
        let (mut encoder, before) = (gpu.encoder("SimulationHandle::poses"), poses.bindings());
        poses.update(&mut encoder, studio.simulation(), studio.player().blend())?;
        gpu.queue().submit([encoder.finish()]);
        before.destroy_all_but(&poses.bindings());
        Ok([poses.buffer(), poses.attributes()].map(|buffer| buffer.as_webgpu().into()).into())
    }

    /// Where each species' poses end.
    #[wasm_bindgen(js_name = slotEnds)]
    pub fn slot_ends(&self) -> Vec<u32> {
        self.ask(|flock| flock.slots().map(|slots| slots.end).collect())
    }
}
