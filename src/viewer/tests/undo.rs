//! Going back and forward through changes.

use super::*;
use crate::viewer::{keeper::kept, studio::Direction};

#[test]
fn every_kind_of_change_is_undone_and_redone_and_a_drag_is_one() {
    let mut viewer = Viewer::open("worms");
    let drag_slider = |viewer: &mut Viewer| {
        let rail = viewer.0.get_by_role_and_label(Role::Slider, "Cohesion").rect();
        viewer.stroke(&[0.3, 0.5, 0.7, 0.9].map(|share| rail.lerp_inside(vec2(share, 0.5))));
    };
    let changes: [&dyn Fn(&mut Viewer); 9] = [
        &drag_slider,
        &|viewer| viewer.type_into(Role::SpinButton, "Cohesion", "0.003"),
        &|viewer| viewer.stroke(&[0.0, 40.0, 80.0, 120.0].map(|along| MIDDLE + vec2(along, 0.0))),
        &|viewer| viewer.slide("Flock size", 300.0),
        &|viewer| viewer.click("New seed"),
        &|viewer| viewer.press(Key::C),
        &|viewer| viewer.press(Key::K),
        &|viewer| viewer.click_all(&["Build tab", "Add a species"]),
        &|viewer| viewer.click_all(&["Presets", "Open predators-3d"]),
    ];
    viewer.press(Key::Num5);
    let mut versions = vec![viewer.scenario()];
    for change in changes {
        change(&mut viewer);
        assert_ne!(Some(&viewer.scenario()), versions.last(), "change {}", versions.len());
        versions.push(viewer.scenario());
    }
    assert!(viewer.shows("Undo brings back worms"));
    for version in versions.iter().rev().skip(1) {
        viewer.press_with(Modifiers::COMMAND, Key::Z);
        assert_eq!([&viewer.scenario(), &viewer.studio().running_scenario()], [version; 2]);
    }
    assert!(!viewer.studio().history().can(Direction::Undo));
    for version in &versions[1..] {
        viewer.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(&viewer.scenario(), version);
    }
}

#[test]
fn undo_keeps_the_flock_and_the_view_and_a_new_change_ends_redo() {
    let mut viewer = Viewer::open("worms");
    viewer.slide("Cohesion", 0.01);
    viewer.press(Key::I);
    viewer.click("Step");
    let (state, camera) = (viewer.state(), viewer.scenario().camera);
    viewer.click("Undo");
    assert!(viewer.state() == state && viewer.scenario() == Scenario { camera, ..Scenario::preset("worms").unwrap() });
    assert!(viewer.studio().history().can(Direction::Redo));
    viewer.slide("Trails", 5.0);
    assert!(!viewer.studio().history().can(Direction::Redo));
}

#[test]
fn each_unsaved_scenario_outlasts_a_preset_until_it_is_saved() {
    let mut viewer = Viewer::open("worms");
    let names = |viewer: &mut Viewer| viewer.studio().unsaved().into_iter().map(|own| own.name).collect::<Vec<_>>();
    assert!(!viewer.studio().has_unsaved());
    viewer.slide("Trails", 5.0);
    viewer.slide("Trails", 7.0);
    let changed = viewer.scenario();
    viewer.click_all(&["Presets", "Open shy"]);
    viewer.slide("Trails", 3.0);
    assert_eq!(names(&mut viewer), ["worms", "shy"]);
    let unsaved = viewer.studio().unsaved().remove(0);
    let text = kept::text_of(&unsaved.name, &unsaved.scenario);
    let opening = kept::opening(&text, &mut scenario::Folder::holding(Vec::new(), "there is none")).unwrap();
    assert_eq!((opening.name.as_str(), opening.scenario), ("worms", changed));

    viewer.click("Undo");
    viewer.studio().perform(Command::Saved("shy.toml".to_owned()));
    viewer.click("Undo");
    viewer.studio().perform(Command::Saved("mine.toml".to_owned()));
    assert!(!viewer.studio().has_unsaved());
    viewer.click("Undo");
    assert_eq!(viewer.studio().unsaved()[0].scenario.look.trails, 5.0);
}

#[test]
fn a_rule_that_was_switched_off_comes_back_from_a_link_as_it_was() {
    let mut viewer = Viewer::open("worms");
    viewer.slide("Cohesion", 0.0123);
    viewer.studio().perform(Command::Edit(Edit::Key(vec!["species.boid.cohesion.weight".parse().unwrap()])));
    let on = viewer.scenario();
    viewer.0.get_by_role_and_label(Role::CheckBox, "Cohesion").click();
    viewer.settle();
    let off = viewer.scenario();
    assert!(off.species[0].cohesion.is_none() && off.timeline.is_empty());

    let reopened = Opening::new("link", Scenario::from_link(&off.to_link("").unwrap()).unwrap());
    let mut viewer = Viewer::new(&GPU, reopened, TALL);
    viewer.0.get_by_role_and_label(Role::CheckBox, "Cohesion").click();
    viewer.settle();
    assert_eq!(viewer.scenario(), on);
}
