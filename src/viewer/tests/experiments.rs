//! Experiments, and the marks that changes leave on plots.

use super::*;
use crate::{
    Sampling, Summary,
    studio::{document::featured::sliders, experiment::Design},
};

impl Viewer {
    fn finish_experiment(&mut self) {
        while self.studio().experiment().unwrap().progress().is_some() {
            self.studio().advance(Duration::ZERO);
            self.studio().gpu().wait().unwrap();
        }
        self.settle();
    }

    fn experiment_on(&mut self, label: &str, steps: u64) {
        let scenario = self.scenario();
        let slider = sliders(&scenario, &scenario).into_iter().find(|slider| slider.label == label).unwrap();
        let design = Design { seeds: 1, steps, boids: 200, ..Design::new(slider, &scenario) };
        self.studio().perform(Command::Experiment(Box::new(design)));
    }
}

#[test]
fn two_clicks_find_vicseks_transition_and_a_third_opens_a_run() {
    let mut viewer = Viewer::open("vicsek");
    let before = viewer.state();
    viewer.click_all(&["Experiment", "Run"]);
    viewer.finish_experiment();
    assert!(viewer.state() == before);
    let experiment = viewer.studio().experiment().unwrap();
    let mean = |noise| {
        let runs = experiment.runs.iter().filter(|run| run.value == noise);
        runs.map(|run| run.result(0).unwrap()).sum::<f64>() / 3.0
    };
    assert!(mean(60.0) > 0.85 && (0.25..0.7).contains(&mean(180.0)) && mean(300.0) < 0.12);

    // The run with the second seed at 180 degrees is that of a sweep.
    let scenario = experiment.document_of(19).unwrap().scenario;
    let runs = [(scenario.clone(), State::start(&scenario))];
    let swept = &Summary::of_runs(&GPU, &runs, "boid", Sampling::new(600, 300, 15.try_into().unwrap())).unwrap()[0];
    assert!((swept.polarisation - experiment.runs[19].result(0).unwrap()).abs() < 1e-6);
    let mut table = Vec::new();
    experiment.write_csv(&mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    assert!(table.starts_with("species.boid.noise,replicate,boid_polarisation,") && table.lines().count() == 40);

    viewer.0.get_by_label("Watch Noise 240, seed 1").click_accesskit();
    viewer.settle();
    assert!(viewer.scenario().species[0].noise == 240.0 && viewer.studio().experiment().is_some());
    assert_eq!(viewer.studio().document().name, "vicsek run");
    viewer.click("Undo");
    assert_eq!(viewer.scenario(), Scenario::preset("vicsek").unwrap());
}

#[test]
fn an_experiment_takes_a_living_world_and_ends_when_another_scenario_opens() {
    let mut viewer = Viewer::open("wolves");
    viewer.experiment_on("Sheep's births", 20);
    viewer.finish_experiment();
    let sheep = |run: usize, viewer: &mut Viewer| viewer.studio().experiment().unwrap().runs[run].result(0).unwrap();
    assert!(sheep(0, &mut viewer) < 200.0 && sheep(6, &mut viewer) > 1.3 * sheep(0, &mut viewer));

    viewer.experiment_on("Sheep's births", 100_000);
    viewer.settle();
    viewer.studio().perform(Command::open(Ok::<_, String>(cold("shy"))));
    viewer.settle();
    assert!(viewer.studio().experiment().is_none() && viewer.studio().notice().is_none());
}

#[test]
fn the_table_of_the_plots_says_with_which_settings_each_row_was_taken() {
    let mut viewer = Viewer::open("vicsek");
    viewer.shrink_picture();
    viewer.settle();
    let steps = |viewer: &mut Viewer| {
        viewer.studio().perform(Command::Step(50));
        viewer.settle();
    };
    steps(&mut viewer);
    viewer.slide("Noise", 100.0);
    viewer.slide("Noise", 300.0);
    viewer.studio().perform(set("look.trails", 3));
    steps(&mut viewer);
    viewer.0.get_by_role_and_label(Role::CheckBox, "Alignment").click();
    viewer.settle();
    steps(&mut viewer);
    let mut table = Vec::new();
    viewer.studio().write_plots(&mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    let ends: Vec<_> = table.lines().map(|row| row.splitn(4, ',').last().unwrap()).collect();
    assert_eq!(ends, ["species.boid.noise,species.boid.alignment", "57.3,on", "57.3,on", "300,on", "300,off"]);
    assert_eq!(table.lines().nth(1).unwrap().split(',').nth(2), Some(""), "no neighbours are counted at step 0");
    let marks = viewer.studio().player().readings().adjustments.marks();
    assert_eq!(marks.iter().map(|mark| mark.steps).collect::<Vec<_>>(), [[50, 50], [100, 100]]);
    assert!(viewer.shows("boid polarisation against Noise"));
}

#[test]
fn watching_a_run_loses_no_work_and_a_run_that_cant_fit_is_refused() {
    let mut viewer = Viewer::open("vicsek");
    viewer.experiment_on("Noise", 4);
    viewer.finish_experiment();
    viewer.slide("Radius", 2.0);
    let changed = viewer.scenario();
    viewer.studio().perform(Command::OpenRun(3));
    viewer.settle();
    assert_eq!(Vec::from_iter(viewer.studio().unsaved().into_iter().map(|own| own.scenario)), [changed]);

    let design = Design { boids: 200_000_000, ..viewer.studio().experiment().unwrap().design.clone() };
    viewer.studio().perform(Command::Experiment(Box::new(design)));
    viewer.finish_experiment();
    assert!(viewer.shows("its maximum is"));
}
