//! The program, run from an empty folder.

use murmuration::scenario::Preset;

use crate::support::{Folder, assert_mentions};

#[test]
fn the_default_is_a_quarter_of_a_million_boids() {
    let folder = Folder::new();
    let messages = folder.messages(0, "run --steps 2 --out last.csv");
    assert_mentions(&messages, &["250,060 boids, 2 steps"]);
    assert_eq!(folder.read("last.csv").lines().count(), 250_061);
}

#[test]
fn a_state_goes_out_and_in_again() {
    let folder = Folder::new();
    let start = folder.murmur("run worms --steps 0 --out -");
    assert!(
        start
            .starts_with("id,species,x,y,vx,vy,neighbours,fed\n0,boid,500,500,-1,1,0,0\n1,boid,499,501,-1.1,1.1,0,0\n")
    );
    folder.murmur("run shy --count 1k --seed 5 --steps 4 --out four.csv");
    assert_eq!(
        folder.murmur("run shy --set world.size=[9000,9000] --init four.csv --steps 0 --out -"),
        folder.read("four.csv")
    );
    assert_ne!(folder.murmur("run shy --count 1k --seed 6 --steps 4 --out -"), folder.read("four.csv"));
}

#[test]
fn a_printed_preset_runs_like_the_preset() {
    let folder = Folder::new();
    assert!(
        folder
            .murmur("presets")
            .lines()
            .map(|line| line.split(' ').next().unwrap())
            .eq(Preset::ALL.iter().map(|preset| preset.name))
    );
    folder.write("mine.toml", folder.murmur("presets MILL"));
    let link = murmuration::Scenario::preset("mill").unwrap().to_link("https://example.org/").unwrap();
    let [preset, file, link] =
        ["mill", "mine.toml", &link].map(|name| folder.murmur(&format!("run {name} --steps 3 --out -")));
    assert!(preset == file && preset == link);
}

#[test]
fn bad_input_exits_with_2_and_leaves_earlier_files_whole() {
    let folder = Folder::new();
    folder.write("last.csv", "earlier");
    folder.write("bad.toml", "[world]\nsize = [1, 1]\n[species.boid]\ncuont = 1\n");
    let calls = [
        ("medow", "did you mean `meadow`?"),
        ("missing.toml", "can't read missing.toml"),
        (".", "can't read ."),
        ("bad.toml", "bad.toml, line 4: species.boid.cuont: unknown key; did you mean `count`?"),
        ("worms --count lots", "250k"),
        ("worms --count 200M", "its maximum is"),
        ("worms --count 9 --init last.csv", "cannot be used with"),
        ("worms --init last.csv", "last.csv: there is no column called `x`, only `earlier`"),
        ("worms --set dt", "key=value"),
        ("worms --set dt=0", "dt: expected a number"),
        ("worms --set worms.rate=1e9", "worms at once"),
        ("worms --adapter nonesuch", "no adapter's name contains `nonesuch`"),
        ("worms --events no/such/folder.jsonl", "can't write no/such/folder.jsonl"),
        ("worms --events last.csv", "two outputs"),
    ];
    for (arguments, message) in calls {
        assert_mentions(&folder.messages(2, &format!("run {arguments} --steps 1 --out last.csv")), &[message]);
    }
    assert_eq!((folder.read("last.csv").as_str(), std::fs::read_dir(folder.path("")).unwrap().count()), ("earlier", 2));
}

#[test]
fn numbers_and_words_are_read_as_people_type_them() {
    let folder = Folder::new();
    let state = |more: &str| folder.murmur(&format!("run vicsek --out - {more}"));
    let expected = state("--steps 100 --set world.edges=bounce --set species.boid.count=20");
    assert_eq!(state("--steps 1e2 --set world.edges=Bounce --set species.boid.count=0.02k"), expected);
    assert_eq!(state("--steps 0.1k --set world.edges=BOUNCE --set species.boid.count=2e1"), expected);
    folder.murmur("sweep vicsek --count 5 --seeds 1e0 --steps 0.02k --burn-in 1e1 --every 1k");
    assert_mentions(&folder.messages(2, "run vicsek --steps 1.5"), &["whole number", "1k"]);
    for (line, advice) in [
        ("count = 250k", "write `count = 250000`"),
        ("count = 250,000 # many", "write `count = 250000`"),
        ("speed = { min = 0,5, max = 2 }", "write `min = 0.5`"),
        ("look.shape = fish", "write `look.shape = \"fish\"`"),
    ] {
        folder.write("typed.toml", format!("world.size = [9, 9]\n[species.boid]\n{line}\n"));
        assert_mentions(&folder.messages(2, "run typed.toml --steps 1"), &["line 3", advice]);
    }
}

/// The first step alone would fit, and the call is for more steps than could be waited for.
#[test]
fn worms_that_will_not_fit_are_refused_before_any_work() {
    let folder = Folder::new();
    for command in [
        "run --steps 1M --metrics m.csv",
        "sweep --steps 1M --out s.csv",
        "render --steps 1M --out a.gif",
        "serve --port 0",
    ] {
        let messages = folder.messages(2, &format!("{command} worms --set worms={{rate=1e5,lifetime=1e4}}"));
        assert_mentions(&messages, &["1000100000 worms at once"]);
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
    folder.murmur("run worms --set worms={rate=1e5,lifetime=1e4} --steps 1");
}

#[test]
fn sampling_is_never_silent() {
    let folder = Folder::new();
    assert_mentions(
        &folder.messages(0, "run vicsek --set neighbour_budget=8 --steps 1"),
        &["crowds were sampled", "neighbour_budget=0"],
    );
    assert!(!folder.messages(0, "run vicsek --steps 1").contains("sampled"));
}

#[test]
fn timings_name_their_adapter_and_say_if_it_is_software() {
    let folder = Folder::new();
    let results: serde_json::Value = folder.murmur("bench vicsek --steps 2 --json").parse().unwrap();
    let adapter = results["adapter"].as_str().unwrap();
    assert_eq!(
        [results["software"] == true, adapter.contains("software, not a GPU")],
        [crate::support::gpu().is_software(); 2]
    );
    assert!(results["ms_per_step"].as_f64().unwrap() > 0.0 && results["boids"] == 400);
    assert!(results["passes"].as_array().unwrap().iter().any(|pass| pass["name"] == "flock"));
    assert_mentions(&folder.murmur("adapters"), &[adapter.split("; MURMUR_KERNELS").next().unwrap(), "up to"]);
    assert_mentions(&folder.murmur("bench vicsek --steps 2"), &[adapter, "ms a step", "flock"]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_or_no_display_it_says_what_to_do() {
    let folder = Folder::new();
    for (arguments, advice) in [("run worms --steps 1", "Install"), ("adapters", "Install"), ("worms", "murmur render")]
    {
        let output = folder
            .command(arguments)
            .env("VK_DRIVER_FILES", "none.json")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[advice]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_systems_own_lavapipe_steps_and_draws_every_preset() {
    for Preset { name, .. } in Preset::ALL {
        let folder = Folder::new();
        let mut command = folder.command(&format!("render {name} --count 600 --steps 2 --size 64x64 --out a.png"));
        let output = command.env("VK_DRIVER_FILES", crate::support::systems_lavapipe()).output().unwrap();
        assert!(output.status.success() && folder.path("a.png").exists(), "{name}: {output:?}");
    }
}

/// Debian 12's lavapipe cuts loops short. A newer one must give the right result.
#[test]
#[cfg(target_os = "linux")]
fn on_the_systems_own_lavapipe_a_long_loop_is_right_or_refused() {
    let driver = crate::support::systems_lavapipe();
    let folder = Folder::new();
    let watcher = "neighbour_budget = 0\nworld.size = [1, 1]\nspecies.watcher = { count = 1, flocks_with = ['boid'], vision.radius = 9 }\n";
    for count in [1000, 70_000] {
        folder.write("crowd.toml", format!("{watcher}species.boid.count = {count}"));
        let output =
            folder.command("run crowd.toml --steps 1 --out -").env("VK_DRIVER_FILES", &driver).output().unwrap();
        assert!(output.status.success() || count > 1000, "{output:?}");
        if output.status.success() {
            assert_mentions(String::from_utf8_lossy(&output.stdout).lines().nth(1).unwrap(), &[&format!(",{count},0")]);
        } else {
            assert!(output.status.code() == Some(1) && output.stdout.is_empty());
            assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cut a shader's loop short"]);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn input_past_a_limit_is_refused_under_a_memory_cap() {
    let calls = [
        ("run --count 250M --steps 1", "maximum"),
        ("run /dev/zero --steps 1", "16 MiB"),
        ("run worms --init /dev/zero --steps 1", "not text"),
        ("render worms --steps 1 --size 99999x99999 --out a.png", "8192"),
    ];
    for (arguments, message) in calls {
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &format!("ulimit -d 2000000; exec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_murmur")])
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[message]);
    }
}

#[test]
fn help_has_examples_and_there_are_completions() {
    let folder = Folder::new();
    assert_mentions(&folder.murmur("--help"), &["Examples:", "murmur run worms"]);
    assert_mentions(&folder.murmur("completions bash"), &["--steps", "complete -F"]);
}
