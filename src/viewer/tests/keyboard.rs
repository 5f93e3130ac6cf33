//! The viewer with no pointer.

use super::*;
use egui_kittest::kittest::NodeT;

#[test]
fn keys_work_and_one_that_does_nothing_lists_them() {
    let mut viewer = Viewer::open("vicsek");
    let start = viewer.state();
    [Key::Period, Key::Period, Key::Plus, Key::C].into_iter().for_each(|key| viewer.press(key));
    assert_eq!(viewer.state().step, 2);
    assert_eq!((viewer.studio().player().playback(), viewer.studio().player().speed()), (Playback::Paused, 2.0));
    assert!(viewer.scenario().look.colour_by == scenario::ColourBy::Speed && !viewer.studio().is_busy());
    viewer.press(Key::R);
    assert!(viewer.state() == start);
    viewer.press(Key::N);
    assert!(viewer.state() != start && !viewer.shows("Pause or play"));
    viewer.press(Key::J);
    assert!(viewer.shows("Pause or play"));
    [Key::H, Key::S, Key::F, Key::Q].into_iter().for_each(|key| viewer.press(key));
    assert!(!viewer.shows("Presets") && !viewer.shows("Pause or play"));
    assert_eq!(viewer.0.state().0.errands, [Errand::Screenshot, Errand::FullScreen, Errand::Quit]);
}

#[test]
fn keys_that_come_in_one_frame_all_count() {
    let mut viewer = Viewer::open("vicsek");
    let press = |key| {
        [true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        })
    };
    let presses = [Key::Plus, Key::Space, Key::C].into_iter().flat_map(|key| [key; 2]).flat_map(press);
    viewer.0.input_mut().events.extend(presses);
    viewer.settle();
    let player = viewer.studio().player();
    assert_eq!((player.speed(), player.playback()), (4.0, Playback::Running));
    assert_eq!(viewer.scenario().look.colour_by, scenario::ColourBy::Force);
}

#[test]
fn the_keys_move_the_camera() {
    let mut flat = Viewer::open("worms");
    [Key::ArrowRight, Key::ArrowDown, Key::I].into_iter().for_each(|key| flat.press(key));
    let camera = flat.scenario().camera;
    assert!(camera.centre.unwrap().iter().all(|&coordinate| coordinate > 510.0) && camera.zoom > 1.1);

    let mut deep = Viewer::open("predators-3d");
    deep.press(Key::ArrowRight);
    assert!(deep.scenario().camera.yaw > 30.0 && deep.scenario().camera.centre.is_none());
    deep.press_with(Modifiers::SHIFT, Key::ArrowRight);
    assert!(deep.scenario().camera.centre.is_some());
}

#[test]
fn tab_reaches_each_control_brings_it_into_sight_and_ends_at_the_flock_where_enter_uses_the_tool() {
    let mut viewer = Viewer::new(&GPU, cold("worms"), [1366.0, 520.0]);
    viewer.press(Key::Num5);
    let mut seen = Vec::new();
    while !seen.last().is_some_and(|label: &String| label.starts_with("The flock")) {
        viewer.0.key_press(Key::Tab);
        viewer.0.run_steps(4);
        let focused = viewer.0.get_by(|node| node.is_focused());
        seen.push(focused.accesskit_node().label().unwrap_or_default());
        assert!(egui::Rangef::new(0.0, 520.0).contains(focused.rect().center().y) && seen.len() < 80, "{seen:?}");
    }
    for label in ["Presets", "Build tab", "Cohesion", "Inspect", "Enlarge Polarisation", "New seed", "Record"] {
        assert!(seen.iter().any(|own| own == label), "{label} is not among {seen:?}");
    }
    // Passing through the inputs has changed nothing.
    assert_eq!(viewer.scenario(), Scenario::preset("worms").unwrap());

    viewer.0.key_down(Key::Enter);
    [Key::ArrowRight, Key::ArrowRight].into_iter().for_each(|key| viewer.press(key));
    viewer.0.key_up(Key::Enter);
    viewer.settle();
    assert_eq!(viewer.scenario().obstacles.len(), 3);
    viewer.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(viewer.scenario().obstacles.len(), 0);
}
