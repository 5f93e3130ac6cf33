//! `murmur sweep`. Its kills and interruptions are in `faults.rs`.

use super::*;
use crate::support::*;

const SWEEP: &str = "sweep vicsek --vary species.boid.noise=0:0.3:0.1 --vary count=10,20 --seeds 2 --steps 6";

#[test]
fn there_is_a_row_for_each_run_and_shards_share_them_out() {
    let folder = Folder::new();
    let table = folder.murmur(SWEEP);
    assert!(table.starts_with("run,species.boid.noise,count,seed,species,boids,polarisation,"));
    assert_eq!(column(&table, "species.boid.noise"), ["0", "0.1", "0.2", "0.3"].map(|noise| [noise; 4]).concat());
    assert_eq!(column(&table, "boids"), ["10", "10", "20", "20"].repeat(4));
    assert_eq!(column(&table, "seed"), ["0", "1"].repeat(8));

    let rows: Vec<&str> = without_header(&table).lines().collect();
    for shard in 1..=3 {
        let part = folder.murmur(&format!("{SWEEP} --shard {shard}/3"));
        assert!(without_header(&part).lines().eq(rows[shard - 1..].iter().copied().step_by(3)));
    }
    assert_eq!(without_header(&folder.murmur(&format!("{SWEEP} --shard 20/20"))), "");
}

#[test]
fn each_replicate_has_its_own_seed_which_repeats_its_run() {
    let folder = busy_folder();
    let table = folder.murmur("sweep busy.toml --vary worms.rate=2 --seeds 3 --steps 40 --burn-in 10");
    assert_eq!(column(&table, "seed"), ["busy", "busy_1", "busy_2"]);
    let order = numbers(&table, "polarisation");
    assert!(order[0] != order[1] && order[1] != order[2] && order[0] != order[2]);

    let metrics = folder.murmur("run busy.toml --set worms.rate=2 --seed busy_2 --steps 40 --every 10 --metrics -");
    let measured = |name| numbers(&metrics, name).into_iter().step_by(2).skip(2);
    let mean = |name| measured(name).sum::<f64>() / 3.0;
    for name in ["polarisation", "milling", "mean_speed", "mean_neighbours", "nearest_distance"] {
        assert!((numbers(&table, name)[2] / mean(name) - 1.0).abs() < 1e-6, "{name}");
    }
    let variance = measured("polarisation").map(|found| (found - order[2]).powi(2)).sum::<f64>() / 3.0;
    assert!((numbers(&table, "polarisation_std")[2] - variance.sqrt()).abs() < 1e-6);
    for name in ["worms_eaten", "catches"] {
        assert_eq!(numbers(&table, name)[2], numbers(&metrics, name)[8] - numbers(&metrics, name)[2]);
    }
}

#[test]
fn any_key_can_be_varied_and_any_species_measured() {
    let table = busy_folder().murmur(
        "sweep busy.toml --vary world.edges=wrap,open --vary world.size=[90,90],[80,70] --vary count=0.2k:0.25k:0.1k \
         --species hawk --steps 1",
    );
    assert_eq!(column(&table, "world.edges"), ["wrap", "wrap", "open", "open"]);
    assert_eq!(column(&table, "world.size"), ["[90, 90]", "[80, 70]"].repeat(2));
    assert_eq!(column(&table, "boids"), ["5"; 4]);
}

#[test]
fn a_count_scales_no_varied_value() {
    let folder = Folder::new();
    for count in ["--count 200", "--vary count=200"] {
        let table = folder.murmur(&format!(
            "sweep meadow {count} --vary species.hawk.count=300k,1,10 --species hawk --steps 1 --shard 2/3"
        ));
        assert_eq!(column(&table, "boids"), ["1"]);
        let table =
            folder.murmur(&format!("sweep meadow {count} --vary species.hawk.count=1,10,100 --species hawk --steps 1"));
        assert_eq!(column(&table, "boids"), ["1", "10", "100"]);
        let rival = format!("sweep meadow {count} --vary species.boid.count=1,10 --steps 1");
        assert_mentions(&folder.messages(2, &rival), &["both set species.boid.count"]);
    }
    let neighbours = |call: &str| column(&folder.murmur(&format!("sweep vicsek --steps 1 {call}")), "mean_neighbours");
    assert_eq!(
        neighbours("--count 100 --vary world.size=[7,7]"),
        neighbours("--set species.boid.count=100 --vary world.size=[7,7]")
    );
}

#[test]
fn runs_branch_from_a_checkpoint() {
    let folder = busy_folder();
    folder.murmur("run busy.toml --steps 20 --checkpoint c");
    let table = folder.murmur("sweep c --vary species.boid.noise=20,90 --steps 10");
    let metrics = folder.murmur("run c --set species.boid.noise=90 --steps 10 --every 10 --metrics -");
    assert_eq!(column(&table, "polarisation")[1], column(&metrics, "polarisation")[0]);
    assert_mentions(&folder.messages(2, "sweep c --vary count=10,20 --steps 1"), &["can't be changed"]);
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let folder = Folder::new();
    let call = r#"sweep vicsek --count 5 --steps 1 --seed =1+1 --vary description="@a","b,\"c\"\nd","-2" --out s.csv"#;
    folder.murmur(call);
    assert_eq!(column(&folder.read("s.csv"), "seed"), ["'=1+1"; 3]);
    assert_eq!(column(&folder.read("s.csv"), "description"), ["'@a", "b,\"c\"\nd", "'-2"]);
    assert_mentions(&folder.messages(0, call), &["3 of 3 runs were done"]);
}

#[test]
fn a_finished_sweep_is_kept_and_another_takes_none_of_its_rows() {
    let (folder, call) = (Folder::new(), "sweep vicsek --count 20 --seeds 2 --out s.csv --steps");
    folder.murmur(&format!("{call} 5"));
    let table = folder.read("s.csv");
    assert_mentions(&folder.messages(0, &format!("{call} 5")), &["2 of 2 runs were done"]);
    assert_eq!(folder.read("s.csv"), table);

    folder.murmur(&format!("{call} 6"));
    assert_eq!(folder.read("s.csv"), folder.murmur("sweep vicsek --count 20 --seeds 2 --steps 6"));
    assert_eq!(provenance(&folder, "s.csv")["sweep"]["steps"], 6);
    assert_eq!(names(&folder), ["s.csv", "s.csv.provenance.json"]);
}

#[test]
fn a_wrong_sweep_is_refused_before_any_run() {
    let folder = Folder::new();
    for (more, cause) in [
        ("--vary species.boid.nois=1,2", "did you mean `noise`"),
        ("--vary species.boid.noise=0:400:100", "noise=400"),
        ("--vary dt", "KEY=start:stop:step"),
        ("--vary dt=", "at least one"),
        ("--vary dt=1:2", "start:stop:step"),
        ("--vary dt=1:2:0", "don't lead"),
        ("--vary dt=2:1:1", "don't lead"),
        ("--vary dt=1:nan:1", "`nan`"),
        ("--vary dt=1:1e12:1", "at most 1000000"),
        ("--vary dt=1,2 --seeds 600000", "at most 1000000"),
        ("--vary dt=1,1", "twice"),
        ("--vary dt=1 --vary dt=2", "earlier --vary"),
        ("--vary count=1,000", "1k"),
        ("--vary count=10 --count 5", "--count"),
        ("--vary seed=1,2 --seeds 2", "--seeds"),
        ("--shard 0/4", "from 1 to N"),
        ("--burn-in 5", "nothing to measure"),
        ("--species bird", "unknown species"),
        ("--init -", "must be a file"),
    ] {
        assert_mentions(&folder.messages(2, &format!("sweep vicsek --steps 5 --out s.csv {more}")), &[cause]);
    }
    assert_mentions(&folder.messages(2, "sweep vicsek --steps 5 --out nowhere/s.csv"), &["nowhere/s.csv"]);
    assert_eq!(names(&folder), [""; 0]);
}

#[test]
fn a_series_goes_on_from_its_own_last_whole_run_and_the_plot_has_every_row() {
    let folder = busy_folder();
    let sweep =
        "sweep busy.toml --vary worms.rate=1,2 --vary world.edges=wrap,open --seeds 2 --steps 30 --out runs.csv";
    let all = format!("{sweep} --series series.csv --pairs pairs.csv --plot look.svg");
    folder.murmur(sweep);
    let runs = folder.read("runs.csv");
    folder.murmur(&all);
    let whole = ["series.csv", "pairs.csv", "look.svg"].map(|name| folder.read(name));
    assert_eq!(folder.read("runs.csv"), runs);
    assert_eq!(column(&whole[0], "step"), ["10", "10", "20", "20", "30", "30"].repeat(8));
    assert_mentions(&whole[2], &["worms.rate", "edges = open", "rate = 2, edges = wrap, hawk", "correlation"]);

    // As a kill leaves it, in the middle of a run's rows.
    folder.write("series.csv", whole[0].split_inclusive('\n').take(1 + 3 * 6 + 2).collect::<String>());
    assert_mentions(&folder.messages(0, &all), &["3 of 8 runs were done before"]);
    assert_eq!(["series.csv", "pairs.csv", "look.svg"].map(|name| folder.read(name)), whole);
    assert_eq!(folder.read("runs.csv"), runs);

    folder.murmur(&format!("{all} --bin 1 --reach 3"));
    assert_eq!(column(&folder.read("pairs.csv"), "r"), ["0.5", "1.5", "2.5"].repeat(16));
    assert_mentions(&folder.messages(2, &format!("{sweep} --plot look.png")), &["ends in .svg"]);
    assert_mentions(&folder.messages(2, &format!("{sweep} --series runs.csv")), &["two outputs"]);
}
