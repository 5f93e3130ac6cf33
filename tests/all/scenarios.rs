//! Scenario files, overrides and links.

use murmuration::{Scenario, scenario::Preset};

use crate::support::{assert_mentions, changed, scenario};

const SMALL: &str = "version = 1
[world]
size = [100, 100]

[species.boid]
count = 50
speed = { min = 1, max = 2 }
vision = { radius = 10 }
flee = { from = ['boid'], radius = 3, weight = 1 }
";

#[test]
fn a_fault_names_its_line_its_key_and_what_would_be_right() {
    let faults = [
        ("vision =", "visoin =", "line 8: species.boid.visoin: unknown key; did you mean `vision`?"),
        (
            "radius = 10",
            "radius = nan",
            "line 8: species.boid.vision.radius: expected a number from 0 to 1e9, found nan",
        ),
        ("radius = 10", "radius = -1", "found -1"),
        ("radius = 10", "radius = '10'", "expected a number"),
        ("radius = 10", "nearest = 33", "vision.nearest: expected a whole number from 0 to 32"),
        ("radius = 10", "angle = 90", "line 8: species.boid.vision: needs a radius"),
        ("min = 1", "min = 3", "line 7: species.boid.speed: min (3) is above max (2)"),
        ("version = 1", "version = 2\nnew_key = 1", "line 1: version: 2 is newer"),
        ("['boid']", "['boids']", "line 9: species.boid.flee.from: unknown species `boids`; did you mean `boid`?"),
        (", weight = 1", "", "line 9: species.boid.flee.weight: missing"),
        ("count = 50", "count = 50.5", "line 6: species.boid.count: expected a whole number"),
        ("count = 50", "count = = 50", "line 6"),
        ("[100, 100]", "[100, 0]", "line 3: world.size: every side must be above 0"),
        ("[100, 100]", "[100]", "world.size: expected a list of 2 or 3 numbers"),
        ("[100, 100]", "[100, 100]\nwind = [1, 2, 3]", "line 4: world.wind: expected a list of 2 numbers"),
        ("[100, 100]", "[100, 100]\nedges = 'torus'", "expected one of wrap, bounce, open"),
        (
            "[world]",
            "[species.'=1+1']\ncount = 1\n[world]",
            "line 2: species.\"=1+1\": a species' name starts with a letter",
        ),
        (
            "[world]",
            "[[obstacles]]\nshape = 'ball'\ncentre = [1, 1]\n[world]",
            "line 2: obstacles.0.radius: a ball takes exactly centre, radius",
        ),
        ("speed = { min = 1, max = 2 }", "wander.weight = 1", "line 7: species.boid.wander: needs speed.max"),
    ];
    for (right, wrong, message) in faults {
        assert_mentions(
            &Scenario::from_toml(&SMALL.replace(right, wrong), "mine.toml").unwrap_err().to_string(),
            &["mine.toml", message],
        );
    }
}

#[test]
fn a_name_that_a_table_would_not_keep_as_text_is_refused() {
    let named = |name: &str| Scenario::from_toml(&format!("world.size = [9, 9]\nspecies.'{name}'.count = 1"), "test");
    for name in ["TRUE", "false", "NA", "NaN", "None", "null", "Inf", "SEPT2", "March 1", "dec-12", "Jan-1-2020"] {
        assert_mentions(&named(name).unwrap_err().to_string(), &[name, "choose another name"]);
    }
    for name in ["may", "marlin2", "mayfly-1", "F", "s1", "flock-2", "nanny", "none", "Möwe", "鳥"] {
        assert!(named(name).is_ok(), "{name}");
    }
}

#[test]
fn limits_are_refused_with_the_maximum() {
    let species: String = (0..8).map(|index| format!("species.s{index}.count = 1\n")).collect();
    let obstacles = "[[obstacles]]\nshape = 'ball'\ncentre = [1, 1]\nradius = 1\n".repeat(65_537);
    let texts = [
        (SMALL.replace("[world]", &(species + "[world]")), "1 to 8 species"),
        (SMALL.to_owned() + &obstacles, "at most 65536"),
        ("#".repeat(17 << 20), "16 MiB"),
    ];
    for (text, message) in texts {
        assert_mentions(&Scenario::from_toml(&text, "large").unwrap_err().to_string(), &[message]);
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{SMALL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", SMALL.replace('\n', "\r\n")),
        SMALL.replace("count = 50", "count = 5e1"),
        SMALL.replace("min = 1", "min = 1.0"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, [b"# caf\xe9\n", SMALL.as_bytes()].concat()]) {
        assert_eq!(scenario(&Scenario::read_text(&bytes[..]).unwrap()), scenario(SMALL));
    }
    assert_eq!(Scenario::preset("Predators-3D"), Scenario::preset("predators-3d"));
}

#[test]
fn overrides_take_toml_or_a_bare_word() {
    let overridden = changed(
        &scenario(SMALL),
        &["world.edges=bounce", "world.size.1 = 40", "seed=Reynolds", "species.boid.cohesion.weight=2"],
    );
    let written =
        SMALL.replace("[100, 100]", "[100, 40]\nedges = 'bounce'").replace("version = 1", "seed = 'Reynolds'")
            + "cohesion.weight = 2";
    assert_eq!(overridden, scenario(&written));
}

#[test]
fn every_preset_comes_back_from_its_text_and_its_link() {
    for Preset { name, .. } in Preset::ALL {
        let preset = Scenario::preset(name).unwrap().scaled_to(777);
        assert_eq!(scenario(&preset.to_toml()), preset);
        assert_eq!(Scenario::from_link(&preset.to_link("https://example.org/flock/").unwrap()).unwrap(), preset);
    }
}

/// A link has its text's checksum, so this fails if any base has changed.
#[test]
fn links_on_every_base_still_open() {
    let links = include_str!("../formats/link-2.txt");
    for base in std::fs::read_dir(crate::support::project_path("assets/links")).unwrap() {
        let base = base.unwrap().path();
        let start = format!("#flock=2.{}.", base.file_stem().unwrap().display());
        let link = links.lines().find(|link| link.starts_with(&start)).expect("each base needs a link in that file");
        assert_eq!(Scenario::from_link(link).unwrap(), scenario(&std::fs::read_to_string(base).unwrap()));
    }
}

#[test]
fn a_link_that_is_cut_off_or_newer_is_refused() {
    let link = scenario(SMALL).to_link("").unwrap();
    for length in "#flock=".len()..link.len() {
        assert_mentions(&Scenario::from_link(&link[..length]).unwrap_err().to_string(), &["cut off or damaged"]);
    }
    assert_mentions(&Scenario::from_link(&link.replace("=2.", "=3.")).unwrap_err().to_string(), &["version is `3`"]);
    assert_mentions(&Scenario::from_link(&link.repeat(1000)).unwrap_err().to_string(), &["at most 128 KiB"]);
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (line, cause) in [
        ("dt\u{a0}= 2", "(U+00A0) only looks like ` `"),
        ("description = “Gulls”", "(U+201C) only looks like `\"`"),
        ("seed = −3", "(U+2212) only looks like `-`"),
        ("look.colour_by = 'spe\u{ad}cies'", "`spe\\u{ad}cies`"),
        ("dt = 0,5 # “slow”", "write `dt = 0.5`"),
    ] {
        let error = Scenario::from_toml(&format!("{line}\n{SMALL}"), "mine").unwrap_err();
        assert_mentions(&error.to_string(), &["line 1", cause]);
    }
}

#[test]
fn a_track_that_adds_half_a_table_is_named_unless_another_adds_the_rest() {
    let with_tracks = |keys: &[&str]| {
        let track = |key| format!("[[timeline]]\nkey = '{key}'\nsteps = [0]\nvalues = [1]\n");
        Scenario::from_toml(&format!("{SMALL}{}", keys.iter().map(track).collect::<String>()), "mine")
    };
    let error = with_tracks(&["dt", "world.walls.margin", "world.centre_pull"]).unwrap_err();
    assert_mentions(&error.to_string(), &["timeline.1.key", "world.walls.weight: missing"]);
    assert_eq!(with_tracks(&["world.walls.margin", "world.walls.weight"]).unwrap().world.walls.unwrap().margin, 1.0);
}

#[test]
fn a_choice_holds_no_nan() {
    let with =
        |wind| format!("{SMALL}[[controls]]\nlabel = 'a'\nchoices = [{{ label = 'b', set.'world.wind' = {wind} }}]");
    assert_eq!(scenario(&with("[0, 1]")).controls.len(), 1);
    assert_mentions(
        &Scenario::from_toml(&with("[0, nan]"), "mine").unwrap_err().problem,
        &["`world.wind` can't be nan"],
    );
}
