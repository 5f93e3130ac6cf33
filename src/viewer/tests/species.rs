//! The table of species.

use super::*;

#[test]
fn rules_switch_off_and_on_and_species_come_and_go() {
    let mut viewer = Viewer::open("worms");
    viewer.click_all(&["Build tab", "Add a species", "All settings", "species"]);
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
fn a_new_species_that_is_told_to_hunt_is_a_hunter() {
    let by_table = ["Whom flock hunts", "flock hunts boid"];
    for (preset, is_by_table) in [("worms", true), ("worms", false), ("meadow", true), ("couzin", true)] {
        let mut viewer = Viewer::open(preset);
        viewer.click_all(&["Build tab", "Add a species"]);
        if is_by_table {
            viewer.click_all(&by_table);
        } else {
            viewer.click_all(&["All settings", "species"]);
            viewer.0.get_all_by_label("flock").last().unwrap().click();
            viewer.settle();
            viewer.click("catch");
        }
        // So that all catches are the newcomer's.
        if preset == "meadow" {
            viewer.studio().perform(set("species.hawk.count", 0));
        }
        viewer.settle();
        let scenario = viewer.scenario();
        let (prey, hunter) = (&scenario.species["boid"], &scenario.species["flock"]);
        assert!(hunter.look.stand_out && hunter.look.colour != prey.look.colour && hunter.count <= 8, "{preset}");
        assert!(prey.flee.as_ref().unwrap().from.contains(&"flock".to_owned()) && viewer.shows("is now a hunter"));
        viewer.shrink_picture();
        viewer.studio().perform(Command::Step(600));
        let catches = viewer.studio().simulation().read_status().wait().unwrap().catches;
        assert!(catches > 0, "{preset}");
    }
}

#[test]
fn a_name_that_is_left_for_the_other_tab_counts() {
    let mut viewer = Viewer::open("worms");
    viewer.click_all(&["Build tab", "Name of boid"]);
    viewer.0.event(Event::Text("s".to_owned()));
    viewer.click("Explore tab");
    assert_eq!(viewer.scenario().species.keys()[0], "boids");
}

#[test]
fn the_table_ties_and_unties_species() {
    let mut viewer = Viewer::open("reef");
    let names = |list: &[String]| list.join(" ");
    viewer.click_all(&["Build tab", "Whom sardine flocks with", "sardine flocks with shark"]);
    assert_eq!(names(viewer.scenario().species["sardine"].flocks_with.as_ref().unwrap()), "sardine shark");
    viewer.press(Key::Escape);
    viewer.click_all(&["Whom sardine flees", "sardine flees shark"]);
    assert_eq!(names(&viewer.scenario().species["sardine"].flee.as_ref().unwrap().from), "anthias tang barracuda");
    viewer.press(Key::Escape);
    viewer.click_all(&["Whom shark hunts", "shark hunts sardine"]);
    let shark = viewer.scenario().species["shark"].clone();
    assert!(!names(&[shark.catch.unwrap().prey, shark.flocks_with.unwrap()].concat()).contains("sardine"));
}

#[test]
fn a_renamed_species_keeps_its_boids_and_its_sliders_and_a_bad_name_is_refused() {
    let mut viewer = Viewer::open("predators-2d");
    viewer.click_all(&["Step", "Build tab"]);
    let before = viewer.state();
    viewer.type_into(Role::TextInput, "Name of predator", " red kite ");
    assert!(viewer.state() == before && viewer.scenario().species["boid"].flee.as_ref().unwrap().from == ["red kite"]);
    for (name, complaint) in [("boid", "already"), ("=1+1", "starts with a letter")] {
        viewer.type_into(Role::TextInput, "Name of red kite", name);
        assert!(viewer.shows(complaint) && viewer.scenario().species.contains_key("red kite"));
    }
    viewer.click("Explore tab");
    viewer.slide("Predators", 5.0);
    assert_eq!(viewer.scenario().species["red kite"].count, 5);
    viewer.click_all(&["Undo", "Undo"]);
    let places = |state: &State| state.boids.iter().map(|boid| boid.position).collect::<Vec<_>>();
    assert!(
        places(&viewer.state()) == places(&before) && viewer.scenario() == Scenario::preset("predators-2d").unwrap()
    );
}
