//! The files of `tests/formats` still open. Checkpoints are in `instrument`, and the compact stream in `watch`.

use murmuration::Scenario;

use crate::support::{Folder, project_path, scenario};

fn stored(name: &str) -> String {
    std::fs::read_to_string(project_path(&format!("tests/formats/{name}"))).unwrap()
}

#[test]
fn stored_scenarios_and_links_of_version_1_still_open() {
    let file = scenario(&stored("scenario-1.toml"));
    assert_eq!(Scenario::from_link(&stored("link-1.txt")).unwrap(), file);
    assert_eq!(
        (file.total_count(), file.obstacles.len(), file.species["shark"].catch.as_ref().unwrap().radius),
        (3502, 10, 8.0)
    );
}

#[test]
fn stored_states_still_start_a_run() {
    let (folder, expected) = (Folder::new(), stored("checkpoint-1.csv"));
    folder.write("mine.toml", "world.size = [1000, 1000]\nspecies.boid.count = 1");
    let read = |ending| {
        let name = format!("checkpoint-1.{ending}");
        std::fs::copy(project_path(&format!("tests/formats/{name}")), folder.path(&name)).unwrap();
        folder.murmur(&format!("run mine.toml --init {name} --steps 0 --out -"))
    };
    for ending in ["csv", "parquet", "xyz"] {
        assert_eq!(read(ending), expected, "{ending}");
    }
    // PLY has no `neighbours` or `fed`.
    let motion = |text: &str| Vec::from_iter(text.lines().map(|row| row.rsplitn(3, ',').last().unwrap().to_owned()));
    assert_eq!(motion(&read("ply")), motion(&expected));
}
