//! The examples of docs/rules.md and docs/living.md do what those pages say.

use murmuration::{Scenario, glam::Vec3};

use crate::support::*;

/// Each scenario on the page, with the command that follows it, if one does.
fn examples() -> Vec<(&'static str, &'static str)> {
    let block = |text: &'static str| text.split("```").next().unwrap();
    let sections = include_str!("../../../docs/rules.md").split("```toml\n").skip(1);
    let command = |section: &'static str| section.split_once("```sh\nmurmur ").map_or("", |(_, rest)| block(rest));
    sections.map(|section| (block(section), command(section).split('#').next().unwrap())).collect()
}

/// Runs an example's command, and gives some columns of the table that it writes.
fn columns<const N: usize>(example: usize, table: &str, names: [&str; N]) -> [Vec<f64>; N] {
    let (folder, (text, command)) = (Folder::new(), examples()[example]);
    folder.write("mine.toml", text);
    assert!(!folder.messages(0, command).contains("warning"));
    let table = folder.read(table);
    names.map(|name| {
        let place = table.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
        table.lines().skip(1).map(|row| row.split(',').nth(place).unwrap().parse().unwrap()).collect()
    })
}

#[test]
fn moths_stay_by_the_lamp() {
    assert_eq!(examples().len(), 5);
    // Flying straight, they would be 1,000 from where they started.
    let moths = state_of(&run(&scenario(examples()[0].0), 1000)).boids;
    assert!(moths.iter().all(|moth| moth.position.distance(Vec3::new(200.0, 150.0, 0.0)) < 500.0));
}

#[test]
fn mice_keep_away_from_cats_and_gather() {
    let chase = scenario(examples()[4].0);
    let [first, later] = [1, 300].map(|steps| run(&chase, steps).read_metrics().wait().unwrap()[1].mean_neighbours);
    assert!(later > 1.5 * first, "{first}, {later}");
}

#[test]
fn conformity_brings_order() {
    let [order] = columns(1, "order.csv", ["polarisation"]);
    assert!(order[0] < 0.1 && order[2] > 0.6, "{order:?}");
}

#[test]
fn the_epidemic_rises_and_burns_out() {
    let [sick, immune] = columns(2, "epidemic.csv", ["mean_sick", "mean_immune"]);
    let peak = sick.iter().copied().fold(0.0, f64::max);
    assert!(sick[0] == 0.01 && peak > 0.3 && sick[100] < 0.1 && immune[100] > 0.8, "{sick:?} {immune:?}");
}

#[test]
fn couzins_model_is_the_preset_and_has_four_states() {
    let [page, preset] = [scenario(examples()[3].0), Scenario::preset("couzin").unwrap()];
    assert_eq!(state_of(&run(&page, 50)).boids, state_of(&run(&preset, 50)).boids);

    let [polarisation, milling] = columns(3, "states.csv", ["polarisation", "milling"]);
    // From an all-pairs float64 program of the paper's model, over the same steps.
    for (state, expected) in [(0.16, 0.14), (0.09, 0.90), (0.90, 0.03), (1.00, 0.02)].into_iter().enumerate() {
        let mean = |column: &[f64]| column[4 * state..][..4].iter().sum::<f64>() / 4.0;
        let found = (mean(&polarisation), mean(&milling));
        assert!((found.0 - expected.0).abs() < 0.07 && (found.1 - expected.1).abs() < 0.07, "{state}: {found:?}");
    }
}

#[test]
fn the_page_on_a_living_world_builds_the_preset_wolves() {
    let page = include_str!("../../../docs/living.md");
    let blocks = |kind| Vec::from_iter(page.split(kind).skip(1).map(|rest| rest.split("```").next().unwrap()));
    let [starving, grazing, wolves] = blocks("```toml\n")[..] else { panic!("the page has other blocks") };
    let count_after = |text, steps| state_of(&run(&scenario(text), steps)).boids.len();
    assert!(count_after(starving, 7) > 0 && count_after(starving, 8) == 0 && count_after(grazing, 200) > 200);

    let (folder, whole) = (Folder::new(), format!("{grazing}\n{wolves}"));
    let preset = Scenario::preset("wolves").unwrap().scaled_to(100);
    assert_eq!(state_of(&run(&scenario(&whole), 40)).boids, state_of(&run(&preset, 40)).boids);
    folder.write("mine.toml", whole);
    assert!(!folder.messages(0, blocks("```sh\nmurmur ")[0]).contains("warning"));
}
