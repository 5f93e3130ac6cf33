//! The pointer over the flock: the camera's gestures, and the tool's.

use egui::{Color32, Key, PointerButton, Rect, Response, Sense, Ui};
use glam::Vec2;

use super::{
    Overlay,
    finger::{self, Intent},
    focus, guides,
};
use crate::viewer::{
    Command, Studio,
    studio::CameraMove,
    tools::{Gesture, Tool, Touch},
};

const ZOOM_PER_SCROLLED_POINT: f32 = 0.0025;
const CURSOR: Color32 = Color32::from_rgba_premultiplied(77, 77, 77, 140);

impl Overlay {
    pub(super) fn viewport(&mut self, ui: &mut Ui, rect: Rect, studio: &Studio) {
        let (response, intent) = (ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), finger::intent(ui.ctx()));
        let is_abandoned = matches!(intent, Intent::Pinch | Intent::Cancelled);
        let moves_view = self.move_view(ui, &response, intent, studio);
        let touch = self
            .touch_of_keys(ui, studio)
            .or_else(|| self.touch(ui, &response, intent).filter(|_| !moves_view && !is_abandoned));
        // What the first finger of a pinch did was not meant.
        if is_abandoned {
            self.hand.let_go();
            self.commands.extend(rect.contains(finger::origin(ui.ctx())).then(|| Command::Retract(self.grip())));
        }
        if response.clicked() || response.drag_stopped() {
            (self.has_begun, self.tool_in_use) = (true, Some(self.hand.tool));
        }
        let grip = Some(self.grip());
        self.commands.extend(self.hand.commands(studio, touch).into_iter().map(|command| command.within(grip)));
        if self.hand.is_waiting() || studio.player().aim.is_waiting() {
            ui.ctx().request_repaint();
        }
        if !self.is_hidden {
            self.paint_guides(&ui.painter_at(rect), studio, touch);
        }
    }

    /// Returns whether a drag is the camera's.
    fn move_view(&mut self, ui: &Ui, response: &Response, intent: Intent, studio: &Studio) -> bool {
        let pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * ui.pixels_per_point();
        let (pinch, shift) = ui.input(|input| (input.multi_touch(), input.modifiers.shift));
        let (by, tool_drags) =
            (|button| response.dragged_by(button), self.hand.tool.takes_drags(studio, intent != Intent::None));
        let moves_view = by(PointerButton::Secondary)
            || by(PointerButton::Middle)
            || (by(PointerButton::Primary) && (shift || !tool_drags));
        let mut camera = |movement| self.commands.push(Command::Camera(movement));
        if let Some(pinch) = pinch.filter(|pinch| response.rect.contains(pinch.start_pos)) {
            camera(CameraMove::Drag(pixels(pinch.translation_delta)));
            camera(CameraMove::Zoom { factor: pinch.zoom_delta, pixel: pixels(pinch.center_pos.to_vec2()) });
        } else if matches!(intent, Intent::Pinch | Intent::Cancelled) {
            return false;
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
        moves_view
    }

    fn touch(&self, ui: &Ui, response: &Response, intent: Intent) -> Option<Touch> {
        let point = response.interact_pointer_pos().or(response.hover_pos())? * ui.pixels_per_point();
        // A second finger may be about to land, so the scenario is not changed yet.
        let is_sure = intent != Intent::Undecided || matches!(self.hand.tool, Tool::Scare | Tool::Attract);
        let is_pressed = ui.input(|input| input.pointer.primary_down() && !input.modifiers.shift);
        let is_down = response.is_pointer_button_down_on() && is_pressed && is_sure;
        Some(Touch { pixel: Vec2::new(point.x, point.y), is_down, clicked: response.clicked() })
    }

    fn touch_of_keys(&mut self, ui: &Ui, studio: &Studio) -> Option<Touch> {
        let is_press = |event: &egui::Event| {
            matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
        };
        let (clicked, is_down) = ui.input(|input| (input.events.iter().any(is_press), input.key_down(Key::Enter)));
        self.holds_enter &= is_down || clicked;
        self.holds_enter.then_some(Touch { pixel: studio.projection().middle, is_down, clicked })
    }

    fn paint_guides(&self, painter: &egui::Painter, studio: &Studio, touch: Option<Touch>) {
        let (tool, scale) = (self.hand.tool, painter.pixels_per_point());
        let is_editing = Tool::FOR_BUILDING.contains(&tool);
        if studio.player().warm_up_progress().is_some() {
            return;
        }
        if self.shows_guides || is_editing {
            guides::paint(painter, studio, is_editing, &self.hand.gesture);
        }
        // A finger can't hover, so its guide stays where it last was.
        let last_aim = studio.player().aim.pixel.filter(|_| self.has_fingers(painter.ctx()));
        let is_placing = self.hand.needs_aim(studio) && !matches!(self.hand.gesture, Gesture::Moving(..));
        if let Some(pixel) = touch.map(|touch| touch.pixel).or(last_aim).filter(|_| is_placing) {
            guides::paint_depth(painter, studio, tool.place_at(studio, pixel));
        }
        let point_of = |pixel: Vec2| egui::Pos2::from((pixel / scale).to_array());
        if let Some((touch, reach)) = touch.zip(tool.reach(studio, &self.hand.brush)) {
            painter.circle_stroke(point_of(touch.pixel), reach / scale, (1.0, CURSOR));
        }
        if focus::is_on_flock(painter.ctx()) {
            guides::paint_cross(painter, point_of(studio.projection().middle));
        }
    }
}
