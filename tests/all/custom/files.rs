//! Code in a file of its own, and code in links and checkpoints.

use murmuration::{Scenario, state::Checkpoint};

use super::{STEER, rule};
use crate::support::*;

const SCENARIO: &str = "world.size = [100, 100]
parameters.gain = 2
species.boid = { count = 1, attributes.age = 0, custom.file = 'rules/age.wgsl' }";

fn ageing(by: &str) -> String {
    format!("// Ages.\n{STEER} {{\n    (*next).age += {by};\n    return Vector();\n}}\n")
}

fn project() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("study/rules")).unwrap();
    folder.write("study/mine.toml", SCENARIO);
    folder.write("study/rules/age.wgsl", ageing("parameters.gain"));
    folder.write("study/rules/other.wgsl", ageing("7.0"));
    folder
}

fn age_after(folder: &Folder, arguments: &str) -> String {
    folder.murmur(&format!("run {arguments} --steps 1 --out -")).trim().rsplit(',').next().unwrap().to_owned()
}

#[test]
fn a_file_is_found_beside_its_scenario_and_its_code_travels_on() {
    let folder = project();
    assert_eq!(age_after(&folder, "study/mine.toml --checkpoint saved.ckpt"), "2");
    assert_eq!(age_after(&folder, "study/mine.toml --set species.boid.custom.file=rules\\other.wgsl"), "7");
    assert_eq!(age_after(&folder, "saved.ckpt --set species.boid.custom.file=study/rules/other.wgsl"), "9");
    let link = Scenario::from_file(folder.path("study/mine.toml")).unwrap().to_link("https://example.org/").unwrap();

    let utf16 = format!("\u{feff}{}", ageing("3.0").replace('\n', "\r\n"));
    folder.write("study/rules/age.wgsl", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(age_after(&folder, "study/mine.toml"), "3");

    std::fs::remove_dir_all(folder.path("study")).unwrap();
    assert_eq!([age_after(&folder, &link), age_after(&folder, "saved.ckpt --set parameters.gain=3")], ["2", "5"]);
}

#[test]
fn a_fault_names_the_file_and_nothing_overwrites_it() {
    let folder = project();
    assert_mentions(
        &folder.messages(2, "run study/mine.toml --steps 1 --out study/rules/age.wgsl"),
        &["would overwrite a file of the scenario"],
    );
    assert_mentions(
        &folder.messages(2, "run study/mine.toml --steps 1 --set parameters.gian=1"),
        &["did you mean `gain`"],
    );
    assert_mentions(
        &folder.messages(2, "sweep study/mine.toml --steps 1 --vary parameters.gian=1,2 --out -"),
        &["did you mean `gain`"],
    );
    folder.write("study/rules/age.wgsl", ageing("yeers"));
    assert_mentions(
        &folder.messages(2, "run study/mine.toml --steps 1"),
        &["age.wgsl, line 3: species.boid.custom: unknown name `yeers`"],
    );
    std::fs::remove_file(folder.path("study/rules/age.wgsl")).unwrap();
    assert_mentions(
        &folder.messages(2, "run study/mine.toml --steps 1"),
        &["mine.toml, line 3: species.boid.custom.file: can't read", "age.wgsl"],
    );
}

#[test]
fn a_sweep_over_files_runs_again_when_one_has_changed() {
    let folder = project();
    let ages = || {
        folder.murmur("sweep study/mine.toml --vary species.boid.custom.file=rules/age.wgsl,rules/other.wgsl --steps 1 --out s.csv");
        folder.read("s.csv").lines().map(|row| row.rsplit(',').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(ages(), ["mean_age", "2", "7"]);
    folder.write("study/rules/other.wgsl", ageing("8.0"));
    assert_eq!(ages(), ["mean_age", "2", "8"]);
}

#[test]
fn a_link_or_a_checkpoint_can_not_name_a_file() {
    let (folder, mut prying) = (project(), rule("", "STEER { return Vector(); }"));
    let state = murmuration::State::start(&prying);
    let custom = prying.species[0].custom.as_mut().unwrap();
    (custom.wgsl, custom.file) = (None, Some("study/rules/other.wgsl".to_owned()));
    Checkpoint::new(prying.clone(), state).write(std::fs::File::create(folder.path("prying.ckpt")).unwrap()).unwrap();
    for (source, reason) in [
        (prying.to_link("https://example.org/").unwrap(), "only a scenario that is opened from a folder"),
        ("prying.ckpt".to_owned(), "the checkpoint doesn't carry it"),
    ] {
        assert_mentions(&folder.messages(2, &format!("run {source} --steps 1")), &["custom.file: ", reason]);
    }
}

#[test]
fn any_code_is_saved_as_it_was_written() {
    let quoting = rule("", "// \"\"\" and \\n and '' and \t\nSTEER {\n    return Vector();\n}");
    assert_eq!(scenario(&quoting.to_toml()), quoting);
    assert_mentions(&quoting.to_toml(), &["[species.boid.custom]\n", "{\n    return Vector();\n}"]);
}
