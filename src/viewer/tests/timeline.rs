//! Keys, and replays of the run.

use super::*;

impl Viewer {
    fn seek(&mut self, step: u64) {
        self.slide("Timeline", step as f64);
        while self.studio().player().destination().is_some() {
            self.settle();
        }
    }

    /// The state that a film of the present scenario has at the present step.
    fn filmed_state(&mut self) -> State {
        let mut fresh = crate::Simulation::new(&self.studio().gpu().clone(), &self.scenario()).unwrap();
        fresh.run(self.studio().step()).unwrap();
        fresh.read_state().wait().unwrap()
    }
}

#[test]
fn a_setting_is_keyed_and_dragging_the_strip_replays_what_a_film_would_show() {
    let mut viewer = Viewer::open("worms");
    viewer.shrink_picture();
    viewer.press(Key::T);
    viewer.seek(30);
    viewer.slide("Trails", 1.0);
    let mut added = toml::toml! { goals = [{ kind = "direction", direction = [1, 0], weight = 0.1 }] };
    viewer.studio().perform(set("goals", added.remove("goals").unwrap()));
    viewer.studio().perform(Command::Edit(Edit::Key(vec!["goals.0.weight".parse().unwrap()])));
    viewer.click("Key look.trails");
    viewer.seek(130);
    viewer.slide("Trails", 40.0);
    viewer.studio().perform(Command::Edit(Edit::Adjust(vec![("goals.0.weight".parse().unwrap(), Some(2.0.into()))])));
    viewer.settle();
    let timeline = viewer.scenario().timeline;
    assert!(timeline.iter().all(|track| track.steps == [30, 130]), "{timeline:?}");
    assert_eq!(timeline[0].values, [0.1.into(), 2.0.into()]);

    for step in [200, 95, 96, 7, 180] {
        viewer.seek(step);
        assert!(viewer.state().step == step && viewer.state() == viewer.filmed_state(), "{step}");
    }
    // It starts from the bookmark of step 160.
    viewer.studio().perform(Command::Seek(161));
    viewer.studio().advance(Duration::ZERO);
    assert!(viewer.studio().simulation().step_count() >= 160);

    viewer.click("goals.0.weight at step 130");
    assert_eq!(viewer.studio().step(), 130);
    viewer.click_all(&["Hold", "Remove key"]);
    assert_eq!(viewer.scenario().timeline[0].steps, [30]);
    assert_eq!(viewer.scenario().timeline[0].ease, scenario::Ease::Hold);
    viewer.seek(190);
    assert!(viewer.state() == viewer.filmed_state());
}

#[test]
fn the_camera_is_keyed_as_it_is_and_the_user_can_look_round_without_changing_the_shot() {
    let mut viewer = Viewer::open("predators-3d");
    viewer.studio().perform(set("camera.orbit", 30));
    viewer.press(Key::K);
    let first = viewer.studio().projection();
    viewer.seek(60);
    viewer.studio().perform(Command::Camera(CameraMove::Drag(Vec2::new(90.0, 40.0))));
    let (second, shot) = (viewer.studio().projection(), viewer.scenario());
    viewer.click("Key camera");
    viewer.seek(0);
    assert!(viewer.studio().projection().forward.distance(first.forward) < 1e-4 && viewer.scenario() != shot);

    let shot = viewer.scenario();
    viewer.studio().perform(Command::Camera(CameraMove::Pan(Vec2::splat(200.0))));
    viewer.press(Key::CloseBracket);
    viewer.seek(60);
    assert!(viewer.scenario() == shot && viewer.studio().projection().centre != second.centre);
    viewer.click("Back to the keyed camera");
    assert!(viewer.studio().projection().forward.distance(second.forward) < 1e-4);
}

#[test]
fn the_arrows_move_a_key_that_has_the_focus() {
    let mut viewer = Viewer::open("shy");
    viewer.press(Key::K);
    viewer.0.get_by_label("camera.zoom at step 0").focus();
    viewer.settle();
    [Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft].into_iter().for_each(|key| viewer.press(key));
    assert_eq!(viewer.scenario().timeline[1].steps, [2]);
}
