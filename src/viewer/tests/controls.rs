//! Sliders, switches, inputs and plots.

use super::*;
use crate::{
    scenario::{Setting, ValueKind},
    session::{InputFile, ScenarioSource, StartOptions},
    state::Checkpoint,
    viewer::{document::edits, player::quantities::quantities},
};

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
    viewer.studio().perform(Command::Edit(Edit::FlockSize(scenario::MAX_BOIDS - 100_000)));
    viewer.settle();
    assert!(viewer.shows("its maximum is") && viewer.scenario() == expected);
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
        let Some(ValueKind::Table(children)) = Setting::find(&parent).map(|setting| &setting.kind) else {
            panic!("{parent}")
        };
        for child in children.iter().filter(|child| {
            !child.required
                && child.name != "shelf"
                && child.default.is_none()
                && !matches!(child.kind, ValueKind::List(_) | ValueKind::Named(_) | ValueKind::Text)
        }) {
            let key = parent.child(&child.name);
            let switched_on = edits::apply(&bare, &[(key.clone(), edits::suggestion(&bare, &key))]);
            assert!(switched_on.is_ok_and(|scenario| scenario != bare), "{key}");
        }
    }
}

#[test]
fn plots_fill_and_a_checkpoint_opens_where_it_was() {
    let mut viewer = Viewer::open("worms");
    for _ in 0..3 {
        viewer.studio().try_perform(Command::Step(40)).unwrap();
        viewer.settle();
    }
    let (saved, mut bytes) = (Checkpoint::new(viewer.scenario(), viewer.state()), Vec::new());
    assert!(viewer.studio().player().readings().history.len() >= 3);
    assert!(viewer.shows(&format!("Worms eaten  {}", saved.state.worms_eaten)));
    saved.write(&mut bytes).unwrap();
    viewer.click("Restart");
    let options = StartOptions::of(ScenarioSource::File(InputFile::Memory("saved".to_owned(), bytes.into())));
    viewer.studio().perform(Command::open(options.open().map(|start| Opening::of(&options, start))));
    viewer.await_shaders();
    assert!(viewer.state() == saved.state && viewer.studio().player().readings().history.is_empty());
}

#[test]
fn a_tick_of_a_slider_and_the_frames_round_it_make_nothing_and_serialise_nothing() {
    let gpu = Gpu::new().unwrap();
    let mut viewer = Viewer::new(&gpu, cold("reef"), TALL);
    viewer.click_all(&["Pause", "Build tab", "All settings", "world", "obstacles", "Explore tab"]);
    viewer.studio().perform(Command::Camera(CameraMove::Resize([64, 64].into())));
    // A screenshot is a frame, with a texture to draw it into.
    let picture = |viewer: &mut Viewer| viewer.studio().screenshot().unwrap().wait().unwrap();
    let (before, first_picture) = (viewer.scenario(), picture(&mut viewer));
    let counts = [gpu.creations(), scenario::SERIALISED.get()];

    let control = before.controls.iter().find(|control| control.keys[0].ends_with(".weight")).unwrap();
    viewer.slide(&control.label, control.range.unwrap()[1]);
    viewer.click("Build tab");
    let radius = format!("species.{}.separation.radius", before.species.keys()[0]);
    for command in [set(&radius, 1.5), set("obstacles.0.centre", vec![50.0, 60.0]), set("look.background", "#203040")] {
        let earlier = viewer.scenario();
        viewer.studio().perform(command);
        viewer.settle();
        assert!(earlier != before && earlier != *viewer.studio().simulation().scenario());
    }
    assert_ne!(picture(&mut viewer), first_picture);
    assert_eq!([gpu.creations() - 1, scenario::SERIALISED.get()], counts);
}

#[test]
fn a_command_that_fails_leaves_the_document_as_it_was() {
    let mut viewer = Viewer::open("shy");
    let before = viewer.scenario();
    viewer.studio().perform(set("species.boid.vision.radius", -1));
    assert!(viewer.studio().notice().is_some_and(|notice| notice.is_error && notice.text.contains("vision.radius")));
    assert_eq!([viewer.scenario(), viewer.studio().running_scenario()], [before.clone(), before]);
    viewer.studio().perform(set("species.boid.vision.radius", 9));
    assert_eq!(viewer.studio().notice(), None);
}

#[test]
fn letters_spells_what_is_typed() {
    let mut viewer = Viewer::open("letters");
    viewer.type_into(Role::MultilineTextInput, "Text", "I");
    viewer.shrink_picture();
    viewer.studio().perform(Command::Step(300));
    let middle = viewer.scenario().world.size.to_vec3().x / 2.0;
    assert!(viewer.state().boids.iter().all(|boid| (boid.position.x - middle).abs() < 0.15 * middle));
}

#[test]
fn a_switch_takes_a_rule_away_and_brings_it_back_as_it_was() {
    let mut viewer = Viewer::open("predators-2d");
    viewer.slide("Alignment", 0.125);
    let before = viewer.scenario();
    for is_on in [false, true] {
        viewer.0.get_by_role_and_label(Role::CheckBox, "Alignment").click();
        viewer.settle();
        assert!(viewer.scenario().species.values().all(|species| species.alignment.is_some() == is_on));
    }
    assert_eq!(viewer.scenario(), before);

    let bare = Scenario::from_toml("world.size = [99, 99]\nspecies.moth.count = 50", "bare").unwrap();
    let mut viewer = Viewer::new(&GPU, Opening::new("bare", bare), TALL);
    viewer.0.get_by_role_and_label(Role::CheckBox, "Cohesion").click();
    viewer.settle();
    assert!(viewer.scenario().species[0].cohesion.is_some() && viewer.scenario().species[0].vision.is_some());
}

#[test]
fn a_number_is_typed_with_a_comma_and_what_is_no_number_gets_a_message() {
    let mut viewer = Viewer::open("worms");
    let usual = viewer.scenario().species[0].alignment.as_ref().unwrap().weight;
    for (text, complaint) in
        [("12,5 %", None), ("fast", Some("Alignment: expected a number")), ("1,500", Some("1.500 or 1500"))]
    {
        viewer.type_into(Role::SpinButton, "Alignment", text);
        assert_eq!(viewer.scenario().species[0].alignment.as_ref().unwrap().weight, usual / 8.0);
        assert!(complaint.is_none_or(|complaint| viewer.shows(complaint)), "{text}");
    }
    viewer.type_into(Role::SpinButton, "Flock size", "1.5k");
    assert_eq!(viewer.scenario().flock_size(), 1500);
}

#[test]
fn plots_suit_the_scenario_and_their_table_has_the_flocks_own_numbers() {
    let names = |preset| {
        quantities(&Scenario::preset(preset).unwrap()).into_iter().map(|quantity| quantity.name).collect::<Vec<_>>()
    };
    assert_eq!(names("vicsek"), ["Polarisation", "Neighbours"]);
    assert_eq!(names("mill"), ["Polarisation", "Milling", "Neighbours"]);
    assert_eq!(names("meadow"), ["Polarisation", "Neighbours", "Speed", "Catches", "Worms eaten"]);

    let mut viewer = Viewer::open("vicsek");
    viewer.settle();
    viewer.studio().perform(Command::Step(30));
    viewer.settle();
    viewer.click_all(&["Enlarge Polarisation", "Save as CSV"]);
    assert_eq!(viewer.0.state().0.errands, [Errand::SavePlots]);
    let (metrics, mut table) = (viewer.studio().simulation().read_metrics().wait().unwrap()[0], Vec::new());
    viewer.studio().write_plots(&mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    assert!(table.starts_with("step,boid_polarisation,boid_mean_neighbours\n0,"), "{table}");
    assert!(table.ends_with(&format!("\n30,{},{}\n", metrics.polarisation, metrics.mean_neighbours)), "{table}");
}

#[test]
fn flocks_are_counted_while_the_boids_are_coloured_by_them() {
    let mut viewer = Viewer::open("vicsek");
    for command in [set("look.colour_by", "flock"), set("look.link", 0.4)] {
        viewer.studio().perform(command);
        viewer.settle();
    }
    viewer.studio().perform(Command::Step(20));
    viewer.settle();
    assert!(viewer.shows("Enlarge Flocks") && viewer.shows("Link"));
    let flocks = viewer.studio().simulation().read_flocks(0.4.try_into().unwrap()).wait().unwrap()[0].count;
    assert!(flocks > 1 && viewer.studio().player().readings().history.back().unwrap().flocks["boid"] == flocks);
}
