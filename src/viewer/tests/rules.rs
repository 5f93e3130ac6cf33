//! Rules of one's own, and attributes.

use super::*;
use crate::viewer::overlay::numbers::brief;

impl Viewer {
    fn typed(&self, label: &str) -> String {
        self.0.get_by_label(label).value().unwrap()
    }

    fn running_rule(&mut self) -> Option<String> {
        self.studio().running_scenario().species[0].custom.clone()?.wgsl
    }
}

#[test]
fn a_typed_rule_runs_on_the_same_flock_and_a_wrong_one_leaves_the_last_running() {
    let mut viewer = Viewer::open("shy");
    viewer.click("Step");
    let before = viewer.state();
    viewer.click_all(&["Build tab", "Write a rule", "Gather"]);
    assert!(viewer.shows("The flock runs this rule") && viewer.running_rule() == Some(viewer.typed("Code")));

    let (example, declarations) = (viewer.running_rule(), "attributes={age=3}\nparameters.rate=2");
    let code = "fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
        (*next).age += parameters.rate;
        return Vector();
    }";
    viewer.type_into(Role::MultilineTextInput, "Code", code);
    assert!(viewer.shows("Line 2: `Parameters` has no `rate`") && viewer.running_rule() == example);
    viewer.type_into(Role::MultilineTextInput, "Declarations", declarations);
    assert_eq!((viewer.running_rule().as_deref(), viewer.typed("Declarations").as_str()), (Some(code), declarations));
    assert_eq!(viewer.state().boids, before.boids);

    // A slider's change reaches the declarations, and leaves code that is still wrong alone.
    viewer.type_into(Role::MultilineTextInput, "Code", &code.replace("Vector()", "1.0"));
    viewer.click("Explore tab");
    viewer.slide("rate", 5.0);
    assert!(viewer.shows("Line 3: "));
    assert!(viewer.typed("Declarations").contains("rate = 5.0") && viewer.typed("Code").contains("1.0"));
    viewer.click("Revert");
    assert!(viewer.shows("The flock runs this rule") && viewer.typed("Code") == code);

    (0..10).for_each(|_| viewer.studio().perform(Command::Step(1)));
    viewer.settle();
    assert!(viewer.shows("Mean age  53"));
    viewer.type_into(Role::MultilineTextInput, "Code", "");
    assert!(viewer.running_rule().is_none() && viewer.state().attributes["age"][0] == 53.0);
}

#[test]
fn an_attribute_is_inspected_and_chosen_as_the_colour() {
    let mut viewer = Viewer::open("shy");
    viewer.studio().perform(set("species.boid.attributes", toml::toml! { luck = { min = 2, max = 3 } }));
    viewer.studio().perform(set("look.inspect", 4));
    viewer.click_all(&["Restart", "Step"]);
    let luck = viewer.state().attributes["luck"].clone();
    assert!(viewer.shows(&brief(luck[4])));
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
fn code_with_a_typo_is_saved_and_is_in_the_box_again() {
    let mut viewer = Viewer::open("shy");
    viewer.click_all(&["Build tab", "Write a rule", "Gather"]);
    let (sound, typo) = (viewer.scenario(), viewer.typed("Code").replace("unit(sums", "unti(sums"));
    viewer.type_into(Role::MultilineTextInput, "Code", &typo);
    let saved = Scenario::from_toml(&viewer.scenario().to_toml(), "saved").unwrap();

    let mut viewer = Viewer::new(&GPU, Opening::new("saved", saved), TALL);
    viewer.settle();
    assert!(viewer.typed("Code") == typo && viewer.shows("Line 8: ") && !viewer.studio().has_unsaved());
    viewer.click("Revert");
    assert_eq!(viewer.scenario(), sound);
}

#[test]
fn a_table_of_parameters_is_a_grid_and_a_shared_rule_outlives_its_owner() {
    let mut viewer = Viewer::open("life");
    viewer.type_into(Role::SpinButton, "parameters.likings.1.2", "0.75");
    assert_eq!(viewer.scenario().parameters["likings"].numbers()[7], 0.75);

    let rule = viewer.scenario().species["red"].custom.clone();
    viewer.studio().perform(Command::Edit(crate::viewer::document::Edit::RemoveSpecies("red".to_owned())));
    viewer.settle();
    assert_eq!((&viewer.scenario().species["gold"].custom, viewer.scenario().rule_owner(3)), (&rule, 0));
}

#[test]
fn each_starter_runs_in_2d_and_3d_with_its_own_sliders_alone() {
    for preset in ["shy", "predators-3d"] {
        let mut viewer = Viewer::open(preset);
        viewer.click_all(&["Build tab", "Write a rule"]);
        for starter in &crate::studio::document::starters::STARTERS {
            viewer.click(starter.name);
            let scenario = viewer.studio().running_scenario();
            let rule = scenario.species["boid"].custom.as_ref().unwrap();
            assert!(rule.wgsl.as_deref() == Some(starter.code) && scenario.warnings().is_empty(), "{}", starter.name);
            for (name, _) in starter.parameters {
                viewer.0.get_by_role_and_label(Role::Slider, name);
            }
        }
    }
}
