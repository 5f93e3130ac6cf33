//! Readers meet damaged input with an error or a valid result, never a panic.

use std::path::Path;

use murmuration::{
    Scenario, Simulation, State,
    scenario::{Key, Override, Preset},
    state::{Checkpoint, ColumnNames, FrameChoice, ReadOptions, Recording},
};
use proptest::{prelude::*, sample::Index};

use crate::{
    scenery::models::{cube, obj, text_stl},
    support::{Folder, assert_mentions, changed, gpu, project_path, scenario, seeded, some_of_each, state_of},
};

/// `MURMUR_DEPTH=100` tries a hundred times as many cases.
fn cases(usual: u32) -> u32 {
    usual * std::env::var("MURMUR_DEPTH").map_or(1, |depth| depth.parse().unwrap())
}

const INTRUDERS: [&[u8]; 16] = [
    b"",
    b"\n",
    b"\"",
    b",",
    b"=",
    b"[",
    b"]",
    b"{",
    b"-",
    b"nan",
    b"1e39",
    b"99999999999999999999",
    b"0",
    b".",
    b"\xff\0",
    "é".as_bytes(),
];

/// Each edit replaces a few bytes somewhere.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static [u8])>> {
    prop::collection::vec((any::<Index>(), 0..6_usize, prop::sample::select(&INTRUDERS[..])), 1..4)
}

fn mangle(text: &[u8], edits: &[(Index, usize, &[u8])]) -> Vec<u8> {
    edits.iter().fold(text.to_vec(), |mut text, (place, length, intruder)| {
        let start = place.index(text.len().max(1));
        text.splice(start..(start + length).min(text.len()), intruder.iter().copied());
        text
    })
}

#[test]
fn scenarios() {
    some_of_each(9, cases(1500), (prop::sample::select(Preset::ALL), edits()), |(preset, edits)| {
        let text = Scenario::read_text(&mangle(preset.text.as_bytes(), &edits)[..]).unwrap();
        let read = Scenario::from_toml(&text, "mangled");
        match &read {
            Ok(scenario) => assert_eq!(Scenario::from_toml(&scenario.to_toml(), "again"), read),
            Err(error) => assert!(error.to_string().starts_with("mangled") && !error.problem.is_empty()),
        }
        read.ok().map(drop)
    });
}

#[test]
fn state_files() {
    let text = b"id,species,x,y,vx,vy,neighbours,fed\n0,boid,1.5,2,3,4,5,6\n1,boid,7,8.25,9,10,11,12\n";
    let mill = Scenario::preset("mill").unwrap();
    some_of_each(9, cases(1500), edits(), |edits| {
        let (state, _) =
            State::read_csv_with(&mill, &mangle(text, &edits)[..], "mangled", &ReadOptions::default()).ok()?;
        assert!(state.boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()), "{edits:?}");
        Some(())
    });
}

proptest! {
    #![proptest_config(seeded(9, cases(1500)))]

    /// A link has a checksum, so nearly all damage is refused.
    #[test]
    fn links(edits in edits()) {
        let scenario = Scenario::preset("mill").unwrap();
        let link = scenario.to_link("").unwrap();
        prop_assert_eq!(Scenario::from_link(&link), Ok(scenario.clone()));
        let link = mangle(link.as_bytes(), &edits);
        prop_assert!(Scenario::from_link(&String::from_utf8_lossy(&link)).ok().is_none_or(|read| read == scenario));
    }
}

/// One of `samples`, with a few edits.
fn mangled_text(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    (prop::sample::select(samples), edits(), 0..3_usize).prop_map(|(sample, edits, most)| {
        String::from_utf8_lossy(&mangle(sample.as_bytes(), &edits[..edits.len().min(most)])).into_owned()
    })
}

#[test]
fn overrides_give_a_valid_scenario_or_name_a_fault() {
    const OVERRIDES: [&str; 10] = [
        "species.boid.count=2.5k",
        "species.\"a hawk\"={count=1,catch={prey=['boid'],radius=2}}",
        "species.boid.speed={min=1,max=2}",
        "world.size.1=300",
        "world.edges=['wrap','bounce']",
        "look.background=#102030",
        "obstacles=[{shape='ball',centre=[1,2],radius=3}]",
        "goals=[{kind='path',weight=1,radius=2,points=[[0,0],[9,9]]}]",
        "timeline=[{key='world.wind',steps=[0,9],values=[[0,1],[1,0]]}]",
        "species.boid.attributes.age={mean=1,spread=2}",
    ];
    let base = scenario("world.size = [100, 100]\nspecies.boid.count = 5");
    some_of_each(3, cases(1500), prop::collection::vec(mangled_text(&OVERRIDES), 1..3), |texts| {
        let overrides: Vec<Override> = texts.iter().map(|text| text.parse().ok()).collect::<Option<_>>()?;
        let changed = base.with(&overrides).map_err(|error| assert!(!error.problem.is_empty())).ok()?;
        assert_eq!(Scenario::from_toml(&changed.to_toml(), "again"), Ok(changed), "{texts:?}");
        Some(())
    });
}

#[test]
fn keys_read_back_as_they_are_shown() {
    some_of_each(3, cases(1500), mangled_text(&["species.'Möwe 2'.count", "\"a.b\".0", "world . size"]), |text| {
        let key: Key = text.parse().ok()?;
        assert_eq!(key.to_string().parse::<Key>(), Ok(key), "{text}");
        Some(())
    });
}

#[test]
fn a_count_is_the_same_in_each_spelling() {
    let base = scenario("world.size = [100, 100]\nspecies.boid.count = 5");
    let count =
        |text: &str| Some(base.with(&[format!("species.boid.count='{text}'").parse().ok()?]).ok()?.total_count());
    some_of_each(3, cases(300), 1000..400_000_000_u64, |number| {
        let (thousands, rest) = (number / 1000, number % 1000);
        let spellings = [
            format!("{number:e}"),
            format!("{thousands},{rest:03}"),
            format!("{thousands}_{rest:03}"),
            format!("{thousands}.{rest:03}k"),
            format!("{}M", number as f64 / 1e6),
        ];
        let expected = (number < 1 << 28).then_some(number);
        spellings.iter().for_each(|text| assert_eq!(count(text), expected, "{text}"));
        expected.map(drop)
    });
}

/// Reads it as `--init` and as `measure` do. `None` if both refuse it.
fn read_both_ways(bytes: &[u8], path: &Path, options: &ReadOptions) -> Option<()> {
    let flock = scenario("world.size = [100, 100]\nspecies.boid = { count = 5, attributes.age = 0 }");
    let state = State::read_file(&flock, bytes, path, options).map(|(State { boids, .. }, _)| {
        assert!(boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()), "{boids:?}");
        assert!(boids.is_sorted_by(|one, next| one.id < next.id), "{boids:?}");
    });
    let recording = Recording::read_files([(bytes, path)], &options.columns).map(|(mut recording, _)| {
        // A refusal leaves it as sound as it was.
        drop(recording.complete(&Default::default()));
        let groups =
            recording.frames().iter().flat_map(|&frame| (0..recording.species().len()).map(move |own| (frame, own)));
        let all: Vec<_> = groups.flat_map(|(frame, species)| recording.present(frame, species)).collect();
        assert_eq!(all.len(), recording.counts()[0]);
        assert!(all.iter().all(|one| one.position.is_finite() && one.velocity.is_none_or(|own| own.is_finite())));
    });
    state.or(recording).ok()
}

#[test]
fn trackers_files_with_their_columns_and_frames() {
    const TABLES: [&str; 4] = [
        "frame,id,species,x,y,age\n0,fish1,boid,1.5,2,0\n0,fish2,boid,3,nan,1\n\
         1,fish1,boid,2,3,true\n1,fish2,boid,4,5,2\n",
        "A title\nx1;y1;x2;y2\nmm;mm;mm;mm\n1,5;2;3;4\n;;;\n2;3;;\n3;4;5;6\n",
        "# step id x y z vx vy vz\n0 7 1 2 0 1 1 0\n1 7 2 3 0 1 1 0\n1 8 5 5 0 0 1 0\n",
        "\"T\",\"TRACK\",\"X\",\"Y\"\n0.0,1,1,2\n1.0,1,2,3\n1.0,,4,4\n",
    ];
    let flags = (mangled_text(&["z=", "species=,vx=,vy=", "frame=T,id=TRACK"]), mangled_text(&["last", "1", "0.0"]));
    some_of_each(3, cases(3000), (mangled_text(&TABLES), flags), |(table, (columns, frame))| {
        let mut options = ReadOptions::default();
        options.columns = columns.parse::<ColumnNames>().unwrap_or_default();
        options.frame = frame.parse::<FrameChoice>().ok();
        read_both_ways(table.as_bytes(), Path::new("tracks.csv"), &options)
    });
}

/// Each edit replaces one byte, so that lengths and offsets still hold.
fn flips() -> impl Strategy<Value = Vec<(Index, u8)>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"\0\x01\x7f\xff-.019"[..])];
    prop::collection::vec((any::<Index>(), byte), 1..3)
}

fn stored_with(name: &str, flips: &[(Index, u8)]) -> Vec<u8> {
    let mut bytes = std::fs::read(project_path(&format!("tests/formats/{name}"))).unwrap();
    flips.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
    bytes
}

#[test]
fn the_programs_own_files_of_boids() {
    let folder = Folder::new();
    for name in ["checkpoint-1.xyz", "checkpoint-1.ply", "checkpoint-1.parquet"] {
        some_of_each(3, cases(500), flips(), |flips| {
            let bytes = stored_with(name, &flips);
            folder.write(name, &bytes);
            read_both_ways(&bytes, &folder.path(name), &ReadOptions::default())
        });
    }
}

#[test]
fn parquet_that_its_own_crate_trips_over_is_bad_input() {
    let folder = Folder::new();
    let mut bytes = stored_with("checkpoint-1.parquet", &[]);
    bytes[235] = 32;
    folder.write("m.parquet", bytes);
    let messages = folder.messages(2, "measure m.parquet --out -");
    assert_mentions(&messages, &["m.parquet", "it is damaged"]);
    assert_eq!(messages.lines().count(), 1, "{messages}");
}

#[test]
fn a_checkpoint_with_files_under_a_right_checksum() {
    some_of_each(3, cases(60), flips(), |flips| {
        let mut bytes = stored_with("checkpoint-3.ckpt", &flips);
        let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        Checkpoint::read(&bytes[..], "mangled").ok()?.scenario.validate().unwrap();
        Some(())
    });
}

#[test]
fn meshes_and_materials_in_text() {
    let (folder, triangles) = (Folder::new(), cube(murmuration::glam::Mat4::IDENTITY)[..2].to_vec());
    let painted = "mtllib m.mtl\nv 0 0 0\nv 1 0 0 # é\nv 0 1 0\nvt 0 1\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 \\\n3/1/1\n";
    let material = "newmtl a\nKd 0.5 0.25 1\nKa 1 1 1\nmap_Kd -s 1 1 1 m.png\n";
    for (name, sound) in [("m.obj", painted.to_owned()), ("n.obj", obj(&triangles)), ("m.stl", text_stl(&triangles))] {
        let goal = format!("{{ kind = 'form', weight = 1, file = '{name}' }}");
        folder.write("mine.toml", format!("world.size = [9, 9]\nspecies.a.count = 1\ngoals = [{goal}]"));
        some_of_each(3, cases(150), (edits(), edits()), |(of_mesh, of_material)| {
            folder.write(name, mangle(sound.as_bytes(), &of_mesh[..1]));
            folder.write("m.mtl", mangle(material.as_bytes(), &of_material));
            let read = Scenario::from_file(folder.path("mine.toml"));
            read.map(drop).map_err(|error| assert_mentions(&error.to_string(), &[name])).ok()
        });
    }
}

const NUMBERS: [&str; 14] = [
    "dt",
    "world.size.0",
    "world.size.1",
    "world.centre_pull",
    "worms.lifetime",
    "pointer.radius",
    "neighbour_budget",
    "species.boid.vision.radius",
    "species.boid.separation.radius",
    "species.boid.separation.weight",
    "species.boid.flee.radius",
    "species.boid.forage.radius",
    "species.hawk.cruise.speed",
    "species.hawk.catch.radius",
];

#[test]
fn extreme_but_valid_numbers_run_or_are_refused() {
    let meadow =
        changed(&Scenario::preset("meadow").unwrap().scaled_to(300), &["worms.rate=1", "pointer.position=[0, 0]"]);
    let change = (prop::sample::select(&NUMBERS[..]), prop::sample::select(&["1e-9", "1", "1e9"][..]));
    some_of_each(9, 40, prop::collection::vec(change, 1..5), |changes| {
        let changes: Vec<_> = changes.iter().map(|(key, value)| format!("{key}={value}").parse().unwrap()).collect();
        let mut simulation = Simulation::new(&gpu(), &meadow.with(&changes).ok()?).ok()?;
        simulation.run(4).unwrap();
        let boids = state_of(&simulation).boids;
        assert!(boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()), "{changes:?}");
        Some(())
    });
}
