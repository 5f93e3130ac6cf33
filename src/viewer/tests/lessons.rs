//! Lessons, as a pupil follows them and as a teacher writes them.

use super::*;
use crate::viewer::overlay::lesson::targets;

#[test]
fn each_step_of_the_presets_lessons_sets_its_values_and_points_at_a_control() {
    for preset in ["meadow", "vicsek", "wolves"] {
        let mut viewer = Viewer::open(preset);
        let opened = viewer.scenario();
        viewer.click("Start the lesson");
        for (index, step) in opened.lesson.iter().enumerate() {
            (index > 0).then(|| viewer.click("Next"));
            assert!(viewer.shows(&step.text) && viewer.studio().notice().is_none_or(|notice| !notice.is_error));
            assert!(step.point.iter().all(|label| targets(viewer.studio()).contains(label)), "{preset} {index}");
            for (key, value) in &step.set {
                let own = viewer.scenario().get(&key.parse().unwrap()).unwrap();
                assert_eq!(scenario::numbers_in(&own), scenario::numbers_in(value), "{preset} {key}");
            }
        }
        (1..opened.lesson.len()).for_each(|_| viewer.click("Back"));
        assert_eq!(viewer.scenario(), opened, "{preset}");
    }
}

#[test]
fn a_rule_that_the_pupil_switched_off_raises_no_warning_and_comes_back_for_its_step() {
    let mut viewer = Viewer::open("meadow");
    viewer.0.get_by_role_and_label(Role::CheckBox, "Separation").click();
    viewer.settle();
    assert!(viewer.scenario().species[0].separation.is_none() && viewer.scenario().warnings().is_empty());
    viewer.click("Start the lesson");
    assert_eq!(viewer.scenario().species[0], Scenario::preset("meadow").unwrap().scaled_to(5000).species[0]);
}

#[test]
fn a_teacher_writes_a_lesson_and_a_pupil_follows_it_from_a_link() {
    let mut teacher = Viewer::open("worms");
    let usual = teacher.scenario().species[0].cohesion.clone().unwrap().weight;
    teacher.click_all(&["Build tab", "Write a lesson"]);
    teacher.type_into(Role::MultilineTextInput, "The step's text", "Look first.");
    teacher.click("Add a step");
    teacher.type_into(Role::MultilineTextInput, "The step's text", "Now they cling.");
    teacher.type_into(Role::SpinButton, "Cohesion", "200%");
    teacher.click_all(&["Keep my changes", "Share tab"]);
    teacher.0.get_by_role_and_label(Role::ComboBox, "Point at").click();
    teacher.settle();
    teacher.click("Polarisation");
    teacher.type_into(Role::TextInput, "Title", "Year 9");
    let (overlay, studio) = teacher.0.state();
    let link = overlay.sharing.link(studio).unwrap();

    let mut pupil = Viewer::new(&GPU, cold("shy"), PHONE);
    pupil.0.event(Event::Paste(link));
    pupil.settle();
    let weight = |viewer: &mut Viewer| viewer.scenario().species[0].cohesion.clone().unwrap().weight;
    pupil.click("Start the lesson");
    assert!(pupil.shows("Year 9") && pupil.shows("Look first.") && weight(&mut pupil) == usual);
    pupil.click("Next");
    assert!(pupil.shows("Now they cling.") && weight(&mut pupil) == 2.0 * usual);
    assert_eq!(pupil.scenario().lesson[1].point.as_deref(), Some("Polarisation"));
    let plot = pupil.0.get_by_label("Enlarge Polarisation").rect();
    assert!(plot.bottom() < PHONE[1], "the plot has not been brought into sight");
}

#[test]
fn what_a_later_step_keeps_is_undone_at_the_start() {
    let mut viewer = Viewer::open("vicsek");
    viewer.click_all(&["Build tab", "Edit the lesson", "Next", "Next"]);
    viewer.slide("Noise", 200.0);
    viewer.0.get_by_role_and_label(Role::CheckBox, "Cohesion").click();
    viewer.settle();
    viewer.click_all(&["Keep my changes", "Done"]);
    let boid = viewer.scenario().species[0].clone();
    assert!(boid.noise == 57.3 && boid.cohesion.is_none_or(|rule| rule.weight == 0.0));
    viewer.click_all(&["Start the lesson", "Next", "Next"]);
    let boid = viewer.scenario().species[0].clone();
    assert!(boid.noise == 200.0 && boid.cohesion.unwrap().weight > 0.0);
}

#[test]
fn a_step_that_cant_be_set_gets_a_warning_as_the_file_opens() {
    for set in ["'species.biod.noise' = 3", "'species.boid.noise' = 'loud'", "'obstacles.7.radius' = 1"] {
        let text =
            format!("world.size = [9, 9]\nspecies.boid.count = 9\nlesson = [{{ text = '', set = {{ {set} }} }}]");
        let warnings = Scenario::from_toml(&text, "mine").unwrap().warnings();
        assert!(warnings.len() == 1 && warnings[0].subject == "lesson.0", "{set}");
    }
}
