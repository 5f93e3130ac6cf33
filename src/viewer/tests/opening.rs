//! Presets, links, checkpoints and edited files.

use super::*;

#[test]
fn a_preset_that_waits_starts_by_its_button_and_has_choices() {
    let mut viewer = Viewer::open("worms");
    viewer.click_all(&["Presets", "Open nearest"]);
    assert_eq!(viewer.studio().advance(Duration::from_millis(50)), 0);
    viewer.click("Start");
    assert!(viewer.studio().advance(Duration::from_millis(50)) > 0);
    viewer.click("Off");
    viewer.click("Wrap");
    assert_eq!((viewer.state().boids.len(), viewer.scenario().world.edges), (550, scenario::Edges::Wrap.into()));
}

#[test]
fn a_pasted_link_opens_and_other_text_changes_nothing() {
    let (mut viewer, mill) = (Viewer::open("shy"), Scenario::preset("mill").unwrap());
    for (text, expected) in
        [("mill".to_owned(), viewer.scenario()), (mill.to_link("https://example.org/").unwrap(), mill)]
    {
        viewer.0.event(Event::Paste(text));
        viewer.settle();
        assert_eq!(viewer.scenario(), expected);
    }
}

#[test]
fn the_flock_runs_on_while_a_change_waits_for_its_shaders_and_no_frame_compiles() {
    let gpu = Gpu::new().unwrap();
    let mut viewer = Viewer::new(&gpu, cold("starlings"), TALL);
    viewer.shrink_picture();
    let changes = [
        "species.starling.vision.nearest=12",
        "species.starling.noise=5",
        "look.trails=9",
        "world.edges=wrap",
        "worms.rate=1",
    ];
    for change in changes {
        let studio = viewer.studio();
        let (before, wanted) = (studio.scenario(), studio.scenario().with(&[change.parse().unwrap()]).unwrap());
        studio.try_perform(Command::Edit(Edit::Reload(Box::new([before.clone(), wanted.clone()])))).unwrap();
        if studio.is_compiling() {
            studio.try_perform(Command::Step(1)).unwrap();
            assert_eq!((studio.running_scenario(), studio.scenario()), (before, wanted.clone()), "{change}");
        }
        viewer.await_shaders();
        let (studio, compiled) = (viewer.studio(), gpu.pipeline_count());
        studio.try_perform(Command::Step(11)).unwrap();
        studio.advance(Duration::ZERO);
        studio.screenshot().unwrap().wait().unwrap();
        assert_eq!((studio.running_scenario(), gpu.pipeline_count()), (wanted, compiled), "{change}");
    }
    assert!(viewer.studio().step() > 11 * changes.len() as u64, "no change had to wait");
}

#[test]
fn a_warning_shows_while_its_cause_lasts_or_until_it_is_understood() {
    let mut viewer = Viewer::open("nearest");
    let mut set_margin = |margin: i64| {
        viewer.studio().perform(set("world.walls.margin", margin));
        viewer.settle();
        viewer.shows("overlap")
    };
    assert_eq!([50, 400, 50, 400].map(&mut set_margin), [false, true, false, true]);
    viewer.click("Understood");
    assert!(!viewer.shows("overlap"));
}

#[test]
fn a_preset_warms_up_to_the_state_that_its_steps_give_and_a_pause_ends_that() {
    let mut viewer = Viewer::new(&GPU, Opening::preset("couzin").unwrap(), TALL);
    viewer.shrink_picture();
    while viewer.studio().player().warm_up_progress().is_some() {
        viewer.settle();
    }
    let mut plain = crate::Simulation::new(&GPU, &Scenario::preset("couzin").unwrap()).unwrap();
    plain.run(300).unwrap();
    assert!(viewer.state() == plain.read_state().wait().unwrap());
    viewer.click("Restart");
    assert_eq!(viewer.studio().step(), 0);

    viewer.studio().perform(Command::open(Opening::preset("couzin")));
    assert!(viewer.studio().player().warm_up_progress().is_some());
    viewer.studio().perform(Command::PauseOrPlay);
    assert!(viewer.studio().player().warm_up_progress().is_none());
}

#[test]
fn a_pace_that_no_device_holds_shrinks_a_preset_but_not_a_count_that_was_asked_for() {
    for (may_shrink, least, count) in [(true, None, 2000), (true, Some(3000), 3000), (false, None, 5000)] {
        let mut opening = Opening { may_shrink, ..Opening::preset("meadow").unwrap() };
        opening.scenario = Scenario { least_flock: least, ..opening.scenario.scaled_to(5000) };
        (opening.scenario.steps_per_second, opening.scenario.warm_up) = (10_000.0, 1_000_000);
        let mut viewer = Viewer::new(&GPU, opening, PHONE);
        // They make the mean slow on any device, and are too few to be trusted until real steps are timed too.
        (0..3).for_each(|_| viewer.studio().player().note_step(Duration::from_millis(290)));
        (0..4).for_each(|_| viewer.settle());
        let notice = format!("starts with {},000 boids", count / 1000);
        assert_eq!((viewer.scenario().flock_size(), viewer.shows(&notice)), (count, may_shrink));
        // However slow it still is, it doesn't start again.
        (0..3).for_each(|_| viewer.studio().player().note_step(Duration::from_millis(290)));
        let step = viewer.studio().step();
        (0..2).for_each(|_| viewer.settle());
        assert!(viewer.studio().step() > step);
        // Its time is up.
        viewer.studio().advance(Duration::from_secs(4));
        assert!(viewer.studio().player().warm_up_progress().is_none());
    }
}

#[test]
fn an_edit_to_the_file_keeps_what_was_changed_in_the_viewer() {
    let (mut viewer, file) = (Viewer::open("worms"), Scenario::preset("worms").unwrap());
    viewer.slide("Trails", 9.0);
    let edited = file.with(&["species.boid.count=60".parse().unwrap()]).unwrap();
    for after in [&file, &edited] {
        viewer.studio().perform(Command::Edit(Edit::Reload(Box::new([file.clone(), after.clone()]))));
        viewer.settle();
        assert_eq!((viewer.scenario().look.trails, viewer.scenario().flock_size()), (9.0, after.flock_size()));
    }
}

#[test]
fn the_files_and_the_transport_are_in_sight_on_any_screen() {
    for size in [PHONE, [844.0, 390.0], [1366.0, 680.0]] {
        let mut viewer = Viewer::new(&GPU, cold("worms"), size);
        viewer.0.state_mut().0.is_handheld = size[0] < 1000.0;
        if size[0] < 1000.0 {
            viewer.click("Controls");
            assert!(viewer.shows("Pinch to zoom") && viewer.shows("Gestures"));
        }
        for label in ["Pause", "Undo", "Open", "Save scenario", "Record"] {
            let screen = egui::Rect::from_min_size(Pos2::ZERO, size.into());
            assert!(screen.contains_rect(viewer.0.get_by_label(label).rect()), "{label} at {size:?}");
        }
    }
}

#[test]
fn a_message_stays_clear_of_a_plot_that_is_enlarged_after_it() {
    let mut viewer = Viewer::new(&GPU, cold("shy"), [900.0, 2000.0]);
    viewer.studio().perform(Command::complain("something is wrong"));
    viewer.settle();
    viewer.click("Enlarge Polarisation");
    let [message, plot] = ["something is wrong", "Close the plot"].map(|label| viewer.0.get_by_label(label).rect());
    assert!(message.bottom() < plot.top());
}
