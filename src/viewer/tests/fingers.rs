//! Swipes and pinches on a phone.

use super::*;
use egui::TouchPhase::{self, Cancel, End, Move, Start};

impl Viewer {
    /// As egui-winit reports it: the first finger is the pointer too.
    fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let touch =
            Event::Touch { device_id: egui::TouchDeviceId(0), id: egui::TouchId(finger), phase, pos, force: None };
        let of_pointer = match phase {
            _ if finger > 0 => vec![],
            Start => vec![Event::PointerMoved(pos), button(true)],
            Move => vec![Event::PointerMoved(pos)],
            End => vec![button(false), Event::PointerGone],
            Cancel => vec![Event::PointerGone],
        };
        self.0.input_mut().events.extend([touch].into_iter().chain(of_pointer));
        self.0.step();
        self.await_shaders();
    }

    fn swipe(&mut self, from: Pos2, way: egui::Vec2, ending: TouchPhase) {
        self.touch(0, Start, from);
        [0.02, 0.3, 0.6, 1.0].into_iter().for_each(|share| self.touch(0, Move, from + share * way));
        self.touch(0, ending, from + way);
        self.settle();
    }
}

#[test]
fn a_swipe_up_from_a_slider_or_its_number_only_scrolls_and_one_along_it_slides() {
    for role in [Role::Slider, Role::SpinButton] {
        let mut viewer = Viewer::new(&GPU, cold("worms"), PHONE);
        viewer.click("Controls");
        let place = |viewer: &Viewer| viewer.0.get_by_role_and_label(role, "Cohesion").rect().center();
        let (before, from) = (viewer.scenario(), place(&viewer));
        viewer.swipe(from, vec2(12.0, -60.0), End);
        assert!(viewer.scenario() == before && place(&viewer).y < from.y - 50.0, "{role:?}");
        viewer.swipe(place(&viewer), vec2(30.0, 4.0), End);
        assert_ne!(viewer.scenario(), before, "{role:?}");
    }
}

#[test]
fn a_pinch_only_zooms_whatever_the_tool_and_however_late_the_second_finger() {
    let mut viewer = Viewer::new(&GPU, cold("worms"), PHONE);
    let (before, [left, right]) = (viewer.scenario(), [pos2(170.0, 400.0), pos2(220.0, 400.0)]);
    for (key, head_start) in [(Key::Num5, 0.0), (Key::Num5, 30.0), (Key::Num4, 0.0), (Key::Num0, 90.0)] {
        viewer.press(Key::V);
        viewer.press(key);
        viewer.touch(0, Start, left);
        viewer.touch(0, Move, left - vec2(head_start / 2.0, 0.0));
        viewer.touch(0, Move, left - vec2(head_start, 0.0));
        viewer.touch(1, Start, right);
        [20.0, 60.0].into_iter().for_each(|along| viewer.touch(1, Move, right + vec2(along, 0.0)));
        // The first finger lingers.
        viewer.touch(1, End, right + vec2(60.0, 0.0));
        viewer.touch(0, Move, left - vec2(head_start, 3.0));
        viewer.touch(0, End, left - vec2(head_start, 3.0));
        viewer.settle();
        let after = viewer.scenario();
        assert!(after.camera.zoom > 1.2, "{key:?}");
        assert_eq!(Scenario { camera: before.camera.clone(), ..after }, before, "{key:?} after {head_start}");
    }
    viewer.press(Key::Num5);
    viewer.swipe(left, vec2(0.0, 90.0), Cancel);
    assert!(viewer.scenario().obstacles.is_empty());
    viewer.swipe(left, vec2(0.0, 90.0), End);
    assert_eq!(viewer.scenario().obstacles.len(), 3);
}

#[test]
fn a_phone_opens_with_a_title_a_hint_and_the_tools_and_nothing_covers_the_subject() {
    let mut viewer = Viewer::new(&GPU, cold("meadow"), PHONE);
    viewer.settle();
    assert!(["meadow", "Flocks form", "Scare"].iter().all(|text| viewer.shows(text)) && viewer.shows("the pointer"));
    assert!(viewer.0.get_by_label("Move").rect().right() <= PHONE[0]);
    viewer.studio().perform(set("look.inspect", 4));
    viewer.press(Key::R);
    viewer.press(Key::Period);
    let middle = |viewer: &mut Viewer| viewer.studio().projection().middle.y;
    assert!(viewer.0.get_by_label("boid 4").rect().top() > 1.9 * middle(&mut viewer));
    viewer.click_all(&["Controls", "Build tab", "Write a rule"]);
    assert!(viewer.0.get_by_label("Code").rect().top() > 2.0 * middle(&mut viewer) && middle(&mut viewer) > 150.0);
}
