//! The pointer over the flock: the camera's gestures, and the tool's.

use egui::{Color32, PointerButton, Rect, Sense, Ui};
use glam::Vec2;

use super::{Overlay, guides};
use crate::viewer::{
    Command, Session,
    camera::CameraMove,
    tools::{Tool, Touch},
};

const ZOOM_PER_SCROLLED_POINT: f32 = 0.0025;

impl Overlay {
    pub(super) fn viewport(&mut self, ui: &mut Ui, rect: Rect, session: &Session) {
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        let scale = ui.pixels_per_point();
        let pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * scale;
        let (pinch, is_finger, shift) =
            ui.input(|input| (input.multi_touch(), input.any_touches(), input.modifiers.shift));
        let tool_drags = self.tool.takes_drags(session, is_finger);

        let by = |button| response.dragged_by(button);
        let moves_view = by(PointerButton::Secondary)
            || by(PointerButton::Middle)
            || (by(PointerButton::Primary) && (shift || !tool_drags));
        let mut camera = |movement| self.commands.push(Command::Camera(movement));
        if let Some(pinch) = pinch.filter(|pinch| rect.contains(pinch.start_pos)) {
            camera(CameraMove::Drag(pixels(pinch.translation_delta)));
            camera(CameraMove::Zoom { factor: pinch.zoom_delta, pixel: pixels(pinch.center_pos.to_vec2()) });
        } else if moves_view && (shift || by(PointerButton::Middle)) {
            camera(CameraMove::Pan(pixels(response.drag_delta())));
        } else if moves_view {
            camera(CameraMove::Drag(pixels(response.drag_delta())));
        } else if let Some(point) = response.hover_pos() {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * ZOOM_PER_SCROLLED_POINT).exp());
            if factor != 1.0 {
                camera(CameraMove::Zoom { factor, pixel: pixels(point.to_vec2()) });
            }
        }

        let point = response.interact_pointer_pos().or(response.hover_pos()).filter(|_| pinch.is_none() && !moves_view);
        let is_down = response.is_pointer_button_down_on() && !shift && ui.input(|input| input.pointer.primary_down());
        let touch = point.map(|point| Touch { pixel: pixels(point.to_vec2()), is_down, clicked: response.clicked() });
        self.commands.extend(self.tool.commands(session, touch, &mut self.gesture));
        let is_editing = matches!(self.tool, Tool::Goal | Tool::Path);
        if !self.is_hidden && (self.shows_guides || is_editing) {
            guides::paint(&ui.painter_at(rect), session, is_editing, &self.gesture);
        }
        if let Some((point, reach)) = point.zip(self.tool.reach(session)).filter(|_| !self.is_hidden) {
            ui.painter_at(rect).circle_stroke(
                point,
                reach / scale,
                (1.0, Color32::from_gray(140).gamma_multiply(0.55)),
            );
        }
    }
}
