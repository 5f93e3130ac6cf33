//! The overlay, driven through its accessibility tree, on a real simulation.

use std::time::Duration;

use egui::{Key, Pos2, Role, pos2};
use egui_kittest::{Harness, kittest::Queryable};
use glam::Vec2;

use super::{Command, Opening, Overlay, Request, Session, camera::CameraMove, clock::Playback, document::Edit, edits};
use crate::{
    Gpu, Scenario, State,
    scenario::{self, Kind, Setting},
    state::Checkpoint,
};

const MIDDLE: Pos2 = pos2(800.0, 1000.0);

/// Its screen is tall, so that nothing needs scrolling to.
struct Viewer(Harness<'static, (Overlay, Session)>);

impl Viewer {
    fn open(preset: &str) -> Self {
        static GPU: std::sync::LazyLock<Gpu> =
            std::sync::LazyLock::new(|| Gpu::new().expect("the tests need an adapter: use scripts/test"));
        Self::open_on(&GPU, preset)
    }

    fn open_on(gpu: &Gpu, preset: &str) -> Self {
        let mut session = pollster::block_on(Session::new(
            gpu,
            wgpu::TextureFormat::Rgba8Unorm,
            Opening::preset(preset).unwrap(),
            Some(5000),
        ))
        .unwrap();
        session.perform(Command::Camera(CameraMove::Resize([1270, 2000].into())));
        let show = |ui: &mut egui::Ui, (overlay, session): &mut (Overlay, Session)| {
            ui.ctx().all_styles_mut(|style| style.animation_time = 0.0);
            overlay.show(ui, session).into_iter().for_each(|command| session.perform(command));
        };
        // Screen readers are not connected, and the deeper settings are named by the text beside them.
        Self(
            Harness::builder()
                .with_accessibility_check(false)
                .with_size([1270.0, 2000.0])
                .build_ui_state(show, (Overlay::new(), session)),
        )
    }

    fn session(&mut self) -> &mut Session {
        &mut self.0.state_mut().1
    }

    fn scenario(&mut self) -> Scenario {
        self.session().scenario()
    }

    fn state(&mut self) -> State {
        self.session().simulation().read_state().wait().unwrap()
    }

    /// Lets input take effect and answers arrive, with no time passing for the flock.
    fn settle(&mut self) {
        for _ in 0..6 {
            self.0.step();
            self.await_shaders();
            self.session().advance(Duration::ZERO);
            self.session().gpu().wait().unwrap();
        }
    }

    fn await_shaders(&mut self) {
        while self.session().is_compiling() {
            std::thread::sleep(Duration::from_millis(5));
            self.session().advance(Duration::ZERO);
        }
    }

    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn slide(&mut self, label: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.settle();
    }

    fn stroke(&mut self, points: &[Pos2]) {
        self.0.hover_at(points[0]);
        self.0.drag_at(points[0]);
        points.iter().for_each(|&point| self.0.hover_at(point));
        self.0.drop_at(points[points.len() - 1]);
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn place_at(&mut self, point: Pos2) -> glam::Vec3 {
        self.session().projection().position_at(Vec2::new(point.x, point.y))
    }
}

impl Viewer {
    /// Replaces what is in one of the editor's boxes, and waits until it has been tried.
    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).focus();
        self.0.step();
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.0.key_press(Key::Backspace);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.settle();
    }

    fn typed(&self, label: &str) -> String {
        self.0.get_by_label(label).value().unwrap()
    }

    fn running_rule(&mut self) -> Option<String> {
        self.session().running_scenario().species[0].custom.clone()?.wgsl
    }
}

#[test]
fn a_typed_rule_runs_on_the_same_flock_and_a_wrong_one_leaves_the_last_running() {
    let mut viewer = Viewer::open("shy");
    viewer.click("Step");
    let before = viewer.state();
    ["Write a rule", "Start from an example"].into_iter().for_each(|label| viewer.click(label));
    assert!(viewer.shows("The flock runs this rule") && viewer.running_rule() == Some(viewer.typed("Code")));

    let (example, declarations) = (viewer.running_rule(), "attributes={age=3}\nparameters.rate=2");
    let code = "fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
        (*next).age += parameters.rate;
        return Vector();
    }";
    viewer.type_into("Code", code);
    assert!(viewer.shows("Line 2: `Parameters` has no `rate`") && viewer.running_rule() == example);
    viewer.type_into("Declarations", declarations);
    assert_eq!((viewer.running_rule().as_deref(), viewer.typed("Declarations").as_str()), (Some(code), declarations));
    assert_eq!(viewer.state().boids, before.boids);

    // A slider's change reaches the declarations, and leaves code that is still wrong alone.
    viewer.type_into("Code", &code.replace("Vector()", "1.0"));
    viewer.slide("rate", 5.0);
    assert!(
        viewer.shows("Line 3: ")
            && viewer.typed("Declarations").contains("rate = 5.0")
            && viewer.typed("Code").contains("1.0")
    );
    viewer.click("Revert");
    assert!(viewer.shows("The flock runs this rule") && viewer.typed("Code") == code);

    (0..10).for_each(|_| viewer.session().perform(Command::Step(1)));
    viewer.settle();
    assert!(viewer.shows("Mean age  53"));
    viewer.type_into("Code", "");
    assert!(viewer.running_rule().is_none() && viewer.state().attributes["age"][0] == 53.0);
}

#[test]
fn an_attribute_is_inspected_and_chosen_as_the_colour() {
    let mut viewer = Viewer::open("shy");
    viewer.session().perform(set("species.boid.attributes", toml::toml! { luck = { min = 2, max = 3 } }));
    viewer.session().perform(set("look.inspect", 4));
    ["Restart", "Step"].into_iter().for_each(|label| viewer.click(label));
    let luck = viewer.state().attributes["luck"].clone();
    assert!(viewer.shows(&super::numbers::brief(luck[4])));
    let mut presses = 0;
    while viewer.scenario().shown_attribute().is_none() && presses < 9 {
        viewer.press(Key::C);
        presses += 1;
    }
    viewer.click("Fit");
    let ends = [f32::min, f32::max].map(|pick| luck.iter().copied().reduce(pick).unwrap());
    assert_eq!(viewer.scenario().look.attribute.unwrap().range.unwrap().map(|end| end as f32), ends);
}

#[test]
fn the_camera_tracks_a_species_until_it_is_panned() {
    let mut viewer = Viewer::open("couzin");
    viewer.session().perform(set("parameters.orientation", 10));
    viewer.await_shaders();
    viewer.session().perform(Command::Step(600));
    viewer.settle();
    viewer.session().perform(Command::Play(Playback::Running));
    for _ in 0..40 {
        viewer.session().advance(Duration::from_millis(30));
        viewer.session().gpu().wait().unwrap();
    }
    let centre = viewer.session().simulation().read_metrics().wait().unwrap()[0].centre;
    let [middle, view] = [viewer.scenario().world.size.to_vec3() / 2.0, viewer.session().projection().centre];
    assert!(centre.distance(middle) > 100.0 && centre.distance(view) < 4.0, "{centre} from {view}");
    viewer.session().perform(Command::Camera(CameraMove::Pan(Vec2::X)));
    assert_eq!(viewer.scenario().camera.track, None);
}

fn set(key: &str, value: impl Into<toml::Value>) -> Command {
    Command::Edit(Edit::Set(vec![(key.parse().unwrap(), Some(value.into()))]))
}

#[test]
fn a_featured_slider_acts_at_once_keeps_the_flock_and_resets() {
    let mut viewer = Viewer::open("shy");
    viewer.click("Step");
    let before = viewer.state();
    viewer.slide("Speed", 350.0);
    let speed = viewer.scenario().species[0].speed.clone();
    assert_eq!((speed.min, speed.max, viewer.state() == before), (350.0, Some(350.0), true));
    viewer.slide("Count", 260.0);
    let grown = viewer.state();
    assert_eq!((grown.boids.len(), grown.boids[199].position, grown.step), (260, before.boids[199].position, 1));
    viewer.click("Reset");
    viewer.click("Reset");
    assert_eq!(viewer.scenario(), Scenario::preset("shy").unwrap());
}

#[test]
fn flock_size_keeps_the_density_and_a_size_too_large_changes_nothing() {
    let mut viewer = Viewer::open("meadow");
    assert!(viewer.shows("the flock starts with 5,000 boids"));
    viewer.slide("Flock size", 25_000.0);
    let expected = Scenario::preset("meadow").unwrap().scaled_to(25_000);
    assert_eq!(viewer.scenario(), expected);
    viewer.session().perform(Command::Edit(Edit::FlockSize(scenario::MAX_BOIDS - 100_000)));
    viewer.settle();
    assert!(viewer.shows("its maximum is") && viewer.scenario() == expected);
}

#[test]
fn a_preset_that_waits_starts_by_its_button_and_has_choices() {
    let mut viewer = Viewer::open("worms");
    viewer.0.get_all_by_role(Role::ComboBox).next().unwrap().click();
    viewer.settle();
    viewer.click("nearest");
    assert_eq!(viewer.session().advance(Duration::from_millis(50)), 0);
    viewer.click("Start");
    assert!(viewer.session().advance(Duration::from_millis(50)) > 0);
    viewer.click("Off");
    viewer.click("Wrap");
    assert_eq!((viewer.state().boids.len(), viewer.scenario().world.edges), (550, scenario::Edges::Wrap));
}

#[test]
fn keys_work_and_one_that_does_nothing_lists_them() {
    let mut viewer = Viewer::open("vicsek");
    let start = viewer.state();
    [Key::Period, Key::Period, Key::Plus, Key::C].into_iter().for_each(|key| viewer.press(key));
    assert_eq!(
        (viewer.state().step, viewer.session().player().playback(), viewer.session().player().speed()),
        (2, Playback::Paused, 2.0)
    );
    assert!(viewer.scenario().look.colour_by == scenario::ColourBy::Speed && !viewer.session().is_busy());
    viewer.press(Key::R);
    assert!(viewer.state() == start);
    viewer.press(Key::N);
    assert!(viewer.state() != start && !viewer.shows("Pause or play"));
    viewer.press(Key::J);
    assert!(viewer.shows("Pause or play"));
    [Key::H, Key::S, Key::F, Key::Q].into_iter().for_each(|key| viewer.press(key));
    assert!(!viewer.shows("Murmuration") && !viewer.shows("Pause or play"));
    assert_eq!(viewer.0.state().0.requests, [Request::Screenshot, Request::FullScreen, Request::Quit]);
}

#[test]
fn keys_that_come_in_one_frame_all_count() {
    let mut viewer = Viewer::open("vicsek");
    let press = |key| {
        [true, false].map(|pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        })
    };
    viewer
        .0
        .input_mut()
        .events
        .extend([Key::Plus, Key::Space, Key::C].into_iter().flat_map(|key| [key; 2]).flat_map(press));
    viewer.settle();
    let player = viewer.session().player();
    assert_eq!((player.speed(), player.playback()), (4.0, Playback::Running));
    assert_eq!(viewer.scenario().look.colour_by, scenario::ColourBy::Force);
}

#[test]
fn rules_switch_off_and_on_and_species_come_and_go() {
    let mut viewer = Viewer::open("worms");
    ["All settings", "species", "Add a species"].into_iter().for_each(|label| viewer.click(label));
    assert_eq!(viewer.state().boids.len(), 63);
    viewer.0.get_all_by_label("boid").last().unwrap().click();
    viewer.settle();
    let cohesion = viewer.scenario().species[0].cohesion.clone();
    for expected in [None, cohesion] {
        viewer.click("cohesion");
        assert_eq!(viewer.scenario().species[0].cohesion, expected);
    }
    viewer.0.get_by_label("Remove boid").click_accesskit();
    viewer.settle();
    assert!(viewer.state().boids.iter().map(|boid| boid.id).eq(50..63) && viewer.scenario().controls.len() == 1);
}

#[test]
fn every_table_can_be_switched_on_with_a_valid_suggestion() {
    let bare =
        Scenario::from_toml("world.size = [9, 9, 9]\nspecies.boid.count = 9\nspecies.other.count = 1", "bare").unwrap();
    for parent in [
        scenario::Key::default(),
        scenario::Key::of("world"),
        scenario::Key::of("species.boid"),
        scenario::Key::of("look"),
    ] {
        let Some(Kind::Table(children)) = Setting::find(&parent).map(|setting| &setting.kind) else {
            panic!("{parent}")
        };
        for child in children.iter().filter(|child| {
            !child.required
                && child.default.is_none()
                && !matches!(child.kind, Kind::List(_) | Kind::Named(_) | Kind::Text)
        }) {
            let key = parent.child(&child.name);
            let switched_on = edits::apply(&bare, &[(key.clone(), edits::suggestion(&bare, &key))]);
            assert!(switched_on.is_ok_and(|scenario| scenario != bare), "{key}");
        }
    }
}

#[test]
fn each_tool_works_in_2d_and_3d() {
    for preset in ["wander", "predators-3d"] {
        let mut viewer = Viewer::open(preset);
        viewer.click("Pause");
        // The whole world, and no tracking, so that every boid is in view and the view stays.
        viewer.session().perform(set("camera", toml::Table::new()));
        viewer.settle();
        let (place, unit) = (viewer.place_at(MIDDLE), viewer.scenario().world.size[0] as f32);
        viewer.click("Worm");
        viewer.stroke(&[MIDDLE]);
        let state = viewer.state();
        assert!(state.worms_eaten == 1 || state.worms[0].position.distance(place) < 1e-4 * unit, "{preset}");

        viewer.click("Predator");
        viewer.stroke(&[MIDDLE]);
        let predator = viewer.state().boids[state.boids.len()];
        assert!(
            predator.position.distance(place) < 1e-4 * unit
                && viewer.scenario().species.get_index_of("predator") == Some(predator.species)
        );

        viewer.click("Paint");
        viewer.stroke(&[pos2(600.0, 900.0), pos2(640.0, 900.0), pos2(680.0, 900.0), pos2(720.0, 900.0)]);
        assert_eq!(viewer.scenario().obstacles.len(), 4, "{preset}");
        viewer.click("Erase");
        viewer.stroke(&[pos2(722.0, 905.0)]);
        assert_eq!(viewer.scenario().obstacles.len(), 3, "{preset}");

        viewer.click("Inspect");
        let boid = viewer.state().boids[7];
        let pixel = viewer.session().projection().pixel_of(boid.position).unwrap();
        viewer.stroke(&[pos2(pixel.x, pixel.y)]);
        assert!(viewer.shows("boid 7") && viewer.shows("alignment"), "{preset}");

        for (tool, sign) in [("Scare", -1.0), ("Attract", 1.0)] {
            viewer.click(tool);
            let beside = pos2(pixel.x + 30.0, pixel.y);
            viewer.0.hover_at(beside);
            viewer.0.drag_at(beside);
            viewer.settle();
            viewer.session().try_perform(Command::Step(1)).unwrap();
            viewer.0.drop_at(beside);
            viewer.settle();
            let push = viewer.session().player().readings().status.inspection.as_ref().unwrap().forces.pointer;
            assert!(sign * push.dot(viewer.session().projection().right) > 0.0, "{preset}: {tool} gave {push}");
        }
        viewer.click("Follow");
        viewer.session().perform(Command::Speed(1e-6));
        viewer.session().perform(Command::Play(Playback::Running));
        viewer.session().advance(Duration::from_secs(5));
        let followed = viewer.state().boids[7].position;
        assert!(viewer.session().projection().centre.distance(followed) < 0.1 * unit, "{preset}");
        assert!(viewer.session().notice().is_none_or(|notice| !notice.is_error));
    }
}

#[test]
fn a_drag_pans_or_orbits_and_a_zoom_holds_its_point() {
    let drag = [MIDDLE, pos2(820.0, 1000.0), pos2(900.0, 1000.0)];
    let mut flat = Viewer::open("shy");
    let grabbed = flat.place_at(MIDDLE);
    flat.stroke(&drag);
    assert!(flat.place_at(drag[2]).distance(grabbed) < 0.01);
    flat.session().perform(Command::Camera(CameraMove::Zoom { factor: 5.0, pixel: Vec2::new(900.0, 1000.0) }));
    assert!(flat.place_at(drag[2]).distance(grabbed) < 0.01 && flat.scenario().camera.zoom == 5.0);

    let mut deep = Viewer::open("predators-3d");
    deep.stroke(&drag);
    assert!((deep.scenario().camera.yaw + 5.0).abs() < 1e-3);
}

#[test]
fn plots_fill_and_a_checkpoint_opens_where_it_was() {
    let mut viewer = Viewer::open("worms");
    for _ in 0..3 {
        viewer.session().try_perform(Command::Step(40)).unwrap();
        viewer.settle();
    }
    let (saved, mut bytes) = (Checkpoint { scenario: viewer.scenario(), state: viewer.state() }, Vec::new());
    assert!(
        viewer.session().player().readings().history.len() >= 3
            && viewer.shows(&format!("Worms eaten  {}", saved.state.worms_eaten))
    );
    saved.write(&mut bytes).unwrap();
    viewer.click("Restart");
    viewer.session().perform(Command::open(Opening::from_file("saved", &bytes[..], None)));
    viewer.await_shaders();
    assert!(viewer.state() == saved.state && viewer.session().player().readings().history.is_empty());
}

#[test]
fn the_flock_runs_on_while_a_change_waits_for_its_shaders_and_no_frame_compiles() {
    let gpu = Gpu::new().unwrap();
    let mut viewer = Viewer::open_on(&gpu, "starlings");
    let session = viewer.session();
    session.perform(Command::Camera(CameraMove::Resize([64, 64].into())));
    let changes = [
        "species.starling.vision.nearest=12",
        "species.starling.noise=5",
        "look.trails=9",
        "world.edges=wrap",
        "worms.rate=1",
    ];
    for change in changes {
        let (before, wanted) = (session.scenario(), session.scenario().with(&[change.parse().unwrap()]).unwrap());
        session.try_perform(Command::Edit(Edit::Reload(Box::new(wanted.clone())))).unwrap();
        if session.is_compiling() {
            session.try_perform(Command::Step(1)).unwrap();
            assert_eq!((session.running_scenario(), session.scenario()), (before, wanted.clone()), "{change}");
        }
        while session.is_compiling() {
            session.advance(Duration::ZERO);
        }
        let compiled = gpu.pipeline_count();
        session.try_perform(Command::Step(11)).unwrap();
        session.advance(Duration::ZERO);
        session.screenshot().unwrap().wait().unwrap();
        assert_eq!((session.running_scenario(), gpu.pipeline_count()), (wanted, compiled), "{change}");
    }
    assert!(session.simulation().step_count() > 11 * changes.len() as u64, "no change had to wait");
}

#[test]
fn a_pasted_link_opens_and_other_text_changes_nothing() {
    let (mut viewer, mill) = (Viewer::open("shy"), Scenario::preset("mill").unwrap());
    for (text, expected) in
        [("mill".to_owned(), viewer.scenario()), (mill.to_link("https://example.org/").unwrap(), mill)]
    {
        viewer.0.event(egui::Event::Paste(text));
        viewer.settle();
        assert_eq!(viewer.scenario(), expected);
    }
}

#[test]
fn a_warning_shows_while_its_cause_lasts_or_until_it_is_understood() {
    let mut viewer = Viewer::open("nearest");
    let mut set_margin = |margin: i64| {
        viewer.session().perform(set("world.walls.margin", margin));
        viewer.settle();
        viewer.shows("overlap")
    };
    assert_eq!([50, 400, 50, 400].map(&mut set_margin), [false, true, false, true]);
    viewer.click("Understood");
    assert!(!viewer.shows("overlap"));
}

#[test]
fn a_tick_of_a_slider_and_the_frames_round_it_make_nothing_and_serialise_nothing() {
    let gpu = Gpu::new().unwrap();
    let mut viewer = Viewer::open_on(&gpu, "reef");
    ["Pause", "All settings", "world", "obstacles"].into_iter().for_each(|label| viewer.click(label));
    viewer.session().perform(Command::Camera(CameraMove::Resize([64, 64].into())));
    // A screenshot is a frame, with a texture to draw it into and a buffer to read it from.
    let picture = |viewer: &mut Viewer| viewer.session().screenshot().unwrap().wait().unwrap();
    let (before, first_picture) = (viewer.scenario(), picture(&mut viewer));
    let counts = [gpu.creations(), scenario::SERIALISED.get()];

    let control = before.controls.iter().find(|control| control.keys[0].ends_with(".weight")).unwrap();
    viewer.slide(&control.label, control.range.unwrap()[1]);
    let radius = format!("species.{}.separation.radius", before.species.keys()[0]);
    for command in [set(&radius, 1.5), set("obstacles.0.centre", vec![50.0, 60.0]), set("look.background", "#203040")] {
        let earlier = viewer.scenario();
        viewer.session().perform(command);
        viewer.settle();
        assert!(earlier != before && earlier != *viewer.session().simulation().scenario());
    }
    assert_ne!(picture(&mut viewer), first_picture);
    assert_eq!([gpu.creations() - 2, scenario::SERIALISED.get()], counts);
}

#[test]
fn a_command_that_fails_leaves_the_document_as_it_was() {
    let mut viewer = Viewer::open("shy");
    let before = viewer.scenario();
    viewer.session().perform(set("species.boid.vision.radius", -1));
    assert!(viewer.session().notice().is_some_and(|notice| notice.is_error && notice.text.contains("vision.radius")));
    assert_eq!([viewer.scenario(), viewer.session().running_scenario()], [before.clone(), before]);
    viewer.session().perform(set("species.boid.vision.radius", 9));
    assert_eq!(viewer.session().notice(), None);
}

impl Viewer {
    fn seek(&mut self, step: u64) {
        self.slide("Timeline", step as f64);
        while self.session().player().destination().is_some() {
            self.settle();
        }
    }

    /// The state that a film of the present scenario has at the present step.
    fn filmed_state(&mut self) -> State {
        let mut fresh = crate::Simulation::new(&self.session().gpu().clone(), &self.scenario()).unwrap();
        fresh.run(self.session().step()).unwrap();
        fresh.read_state().wait().unwrap()
    }

    fn point_of(&mut self, place: glam::Vec3) -> Pos2 {
        self.session().projection().pixel_of(place).unwrap().to_array().into()
    }
}

#[test]
fn a_setting_is_keyed_and_dragging_the_strip_replays_what_a_film_would_show() {
    let mut viewer = Viewer::open("worms");
    viewer.click("Timeline");
    viewer.seek(30);
    viewer.slide("Trails", 0.5);
    viewer.session().perform(set(
        "goals",
        toml::toml! { goals = [{ kind = "direction", direction = [1, 0], weight = 0.1 }] }["goals"].clone(),
    ));
    viewer.session().perform(Command::Edit(Edit::Key(vec!["goals.0.weight".parse().unwrap()])));
    viewer.click("Key look.trails");
    viewer.seek(130);
    viewer.slide("Trails", 40.0);
    viewer.session().perform(Command::Edit(Edit::Adjust(vec![("goals.0.weight".parse().unwrap(), Some(2.0.into()))])));
    viewer.settle();
    let timeline = viewer.scenario().timeline;
    assert!(
        timeline.iter().all(|track| track.steps == [30, 130]) && timeline[0].values == [0.1.into(), 2.0.into()],
        "{timeline:?}"
    );

    for step in [200, 95, 96, 7, 180] {
        viewer.seek(step);
        assert!(viewer.state().step == step && viewer.state() == viewer.filmed_state(), "{step}");
    }
    // It starts from the snapshot of step 160.
    viewer.session().perform(Command::Seek(161));
    viewer.session().advance(Duration::ZERO);
    assert!(viewer.session().simulation().step_count() >= 160);

    viewer.click("goals.0.weight at step 130");
    assert_eq!(viewer.session().step(), 130);
    ["Hold", "Remove key"].into_iter().for_each(|label| viewer.click(label));
    assert_eq!(
        (&viewer.scenario().timeline[0].steps[..], viewer.scenario().timeline[0].ease),
        (&[30][..], scenario::Ease::Hold)
    );
    viewer.seek(190);
    assert!(viewer.state() == viewer.filmed_state());
}

#[test]
fn the_camera_is_keyed_as_it_is_and_the_user_can_look_round_without_changing_the_shot() {
    let mut viewer = Viewer::open("predators-3d");
    viewer.session().perform(set("camera.orbit", 30));
    viewer.press(Key::K);
    let first = viewer.session().projection();
    viewer.seek(60);
    viewer.session().perform(Command::Camera(CameraMove::Drag(Vec2::new(90.0, 40.0))));
    let (second, shot) = (viewer.session().projection(), viewer.scenario());
    viewer.click("Key camera");
    viewer.seek(0);
    assert!(viewer.session().projection().forward.distance(first.forward) < 1e-4 && viewer.scenario() != shot);

    let shot = viewer.scenario();
    viewer.session().perform(Command::Camera(CameraMove::Pan(Vec2::splat(200.0))));
    viewer.press(Key::CloseBracket);
    viewer.seek(60);
    assert!(viewer.scenario() == shot && viewer.session().projection().centre != second.centre);
    viewer.click("Back to the keyed camera");
    assert!(viewer.session().projection().forward.distance(second.forward) < 1e-4);
}

#[test]
fn a_path_is_drawn_its_point_is_dragged_and_erasing_an_obstacle_takes_its_track() {
    let mut viewer = Viewer::open("shy");
    viewer.click("Path");
    viewer.stroke(&(0..=20).map(|step| MIDDLE + egui::vec2(15.0 * step as f32 - 150.0, 0.0)).collect::<Vec<_>>());
    let points = viewer.scenario().goals[0].points.clone();
    assert!(points.len() == 5 && viewer.point_of(points[4].to_vec3()).distance(MIDDLE + egui::vec2(150.0, 0.0)) < 1.0);

    viewer.click("Goal");
    let held = viewer.point_of(points[2].to_vec3());
    viewer.stroke(&[held + egui::vec2(4.0, 0.0), held + egui::vec2(4.0, 30.0), held + egui::vec2(4.0, 90.0)]);
    let moved = viewer.scenario().goals[0].points[2].to_vec3();
    assert!(viewer.point_of(moved).distance(held + egui::vec2(0.0, 90.0)) < 1.0);
    viewer.stroke(&[MIDDLE - egui::vec2(0.0, 200.0)]);
    assert_eq!(viewer.scenario().goals[1].kind, scenario::GoalKind::Point);

    let scenery = toml::toml! {
        obstacles = [{ shape = "mesh", file = "builtin:lighthouse.obj", scale = 4 }, { shape = "ball", centre = [9, 9], radius = 5 }]
        timeline = [{ key = "obstacles.0.scale", steps = [0], values = [4] }, { key = "obstacles.1.radius", steps = [0], values = [6] }]
    };
    scenery.into_iter().for_each(|(key, value)| viewer.session().perform(set(&key, value)));
    viewer.click("Erase");
    let middle = viewer.scenario().world.size.to_vec3() / 2.0;
    let at = viewer.point_of(middle);
    viewer.stroke(&[at, at + egui::vec2(9.0, 0.0)]);
    assert_eq!(
        viewer.scenario().timeline.iter().map(|track| track.key.as_str()).collect::<Vec<_>>(),
        ["obstacles.0.radius"]
    );
}

#[test]
fn letters_spells_what_is_typed() {
    let mut viewer = Viewer::open("letters");
    viewer.type_into("Text", "I");
    viewer.session().perform(Command::Step(300));
    let middle = viewer.scenario().world.size.to_vec3().x / 2.0;
    assert!(viewer.state().boids.iter().all(|boid| (boid.position.x - middle).abs() < 0.15 * middle));
}
