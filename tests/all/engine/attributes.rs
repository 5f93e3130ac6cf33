//! Attributes: how they start, and that they stay with their boids through steps, changes and files.

use murmuration::{
    Error, Scenario, Simulation, State,
    render::{Canvas, Frame},
    state::Checkpoint,
};

use crate::support::*;

const HERD: &str = "world.size = [300, 200]
[species.deer]
count = 3000
speed = { min = 1, max = 2 }
vision.radius = 5
cohesion.weight = 0.01
[species.deer.attributes]
age = 7
sick = { share = 0.0105 }
boldness = { mean = 0.5, spread = 0.1 }
luck = { min = -3, max = 1 }
[species.wolf]
count = 20
attributes = { hunger = { min = 1, max = 2 }, age = 1e9 }";

fn herd() -> Scenario {
    scenario(HERD)
}

fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
}

#[test]
fn they_start_as_declared_and_are_zero_elsewhere() {
    let attributes = State::start(&herd()).attributes;
    assert!(attributes.keys().eq(["age", "sick", "boldness", "luck", "hunger"]));
    let [(age, old), (sick, _), (boldness, _), (luck, no_luck), (no_hunger, hunger)] =
        std::array::from_fn(|index| attributes[index].split_at(3000));
    assert_eq!((age, old, no_luck, no_hunger), (&[7.0; 3000][..], &[1e9; 20][..], &[0.0; 20][..], &[0.0; 3000][..]));
    assert_eq!([0.0, 1.0].map(|value| sick.iter().filter(|&&own| own == value).count()), [2968, 32]);
    let within_one = boldness.iter().filter(|&&own| (own - 0.5).abs() < 0.1).count();
    assert!((mean(boldness) - 0.5).abs() < 0.006 && (1970..2130).contains(&within_one), "{within_one}");
    assert!((mean(luck) + 1.0).abs() < 0.07 && luck.iter().all(|own| (-3.0..=1.0).contains(own)));
    assert!(hunger.iter().all(|own| (1.0..=2.0).contains(own)));
}

#[test]
fn each_name_and_seed_has_its_own_draw() {
    let start = |changes: &[&str]| State::start(&changed(&herd(), changes));
    let twins =
        start(&["species.deer.attributes={ a = { share = 0.5 }, b = { share = 0.5 }, luck = { min = -3, max = 1 } }"]);
    let both = twins.attributes["a"].iter().zip(&twins.attributes["b"]).filter(|&(a, b)| a * b == 1.0).count();
    assert!((680..820).contains(&both), "{both}");
    assert_eq!((&twins.attributes["luck"], &twins.boids), (&start(&[]).attributes["luck"], &start(&[]).boids));
    assert_ne!(start(&["seed=1"]).attributes["sick"], start(&[]).attributes["sick"]);
}

#[test]
fn a_wrong_declaration_is_refused_by_its_key() {
    let seventeen = format!("{{ {} }}", (0..17).map(|index| format!("a_{index} = 0")).collect::<Vec<_>>().join(", "));
    for (attributes, words) in [
        ("{ fed = 0 }", "attributes.fed: it clashes with the column `fed`"),
        ("{ VX = 0 }", "column `vx`"),
        ("{ speed = 0 }", "mean_speed"),
        ("{ Hunger = 0 }", "column `Hunger`"),
        ("{ class = 0 }", "reserved word"),
        ("{ loop = 0 }", "reserved word"),
        ("{ 'my age' = 0 }", "starts with a letter"),
        ("{ nan = 0 }", "spreadsheet"),
        ("{ a = { share = 2 } }", "a.share: expected a number from 0 to 1"),
        ("{ a = { mean = 1 } }", "a mean and a spread"),
        ("{ a = { min = 2, max = 1 } }", "a max above it"),
        ("{ a = { sprad = 1 } }", "did you mean `spread`"),
        ("{ a = 'old' }", "a number or a table"),
        (&seventeen, "at most 16"),
    ] {
        let error = herd().with(&[format!("species.deer.attributes={attributes}").parse().unwrap()]).unwrap_err();
        assert_mentions(&error.to_string(), &[words]);
    }
}

#[test]
fn they_stay_with_their_boids_and_are_measured() {
    let (mut state, herd) = (State::start(&herd()), herd());
    state.boids.iter_mut().for_each(|boid| boid.id = 3 * boid.id + 2);
    state.attributes["hunger"][3000..3002].copy_from_slice(&[f32::MAX, -1e38]);
    let mut simulation = run_from(&herd, &state, 5);
    assert_eq!(state_of(&simulation).attributes, state.attributes);
    for (metrics, members) in simulation.read_metrics().wait().unwrap().iter().zip([0..3000, 3000..3020]) {
        for (found, values) in metrics.attributes.iter().zip(state.attributes.values()) {
            let values = &values[members.clone()];
            let [min, max] = [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
            assert_eq!((found.min, found.max), (min, max));
            assert!((f64::from(found.mean) - mean(values)).abs() <= 1e-6 * mean(values).abs(), "{found:?}");
        }
    }
    simulation.inspect(Some(state.boids[9].id as u32));
    simulation.run(1).unwrap();
    let shown = simulation.read_status().wait().unwrap().inspection.unwrap().attributes;
    assert!(shown.into_iter().eq(state.attributes.iter().map(|(name, values)| (name.clone(), values[9]))));
}

#[test]
fn a_state_that_does_not_fit_is_refused() {
    type Mistake = fn(&mut State);
    let mistakes: [(Mistake, &str); 4] = [
        (|state| state.attributes["age"][4] = f32::NAN, "boid 4: its age must be finite"),
        (|state| state.attributes["hunger"][4] = 1.0, "doesn't declare it"),
        (|state| state.boids.truncate(5), "3020 values for 5 boids"),
        (|state| drop(state.attributes.insert("mood".to_owned(), Vec::new())), "`mood`"),
    ];
    for (mistake, words) in mistakes {
        let mut state = State::start(&herd());
        mistake(&mut state);
        assert_mentions(&Simulation::from_state(&gpu(), &herd(), &state).unwrap_err().to_string(), &[words]);
    }
    let sixteen = (0..11).map(|index| format!("species.wolf.attributes.a_{index}=0")).collect::<Vec<_>>();
    let laden = changed(&herd(), &sixteen.iter().map(String::as_str).collect::<Vec<_>>()).scaled_to(4_000_000);
    assert!(matches!(Simulation::new(&gpu(), &laden), Err(Error::TooMany { max: 1_000_000.., .. })));
}

#[test]
fn a_live_change_keeps_the_values_that_it_does_not_concern() {
    let mut state = State::start(&herd());
    state.attributes["age"][..3000].fill(40.0);
    let mut simulation = run_from(&herd(), &state, 2);
    let mut after = |changes: &[&str]| {
        simulation.set_scenario(&changed(simulation.scenario(), changes)).unwrap();
        simulation.run(1).unwrap();
        state_of(&simulation).attributes
    };
    let sicker = after(&["species.deer.attributes.sick.share=0.5", "species.deer.attributes.mood=3"]);
    assert_eq!(
        (mean(&sicker["sick"][..3000]), &sicker["age"], sicker["mood"][0]),
        (0.5, &state.attributes["age"], 3.0)
    );

    // The 3,100 deer have the ids up to 2,999 and from 3,020 on.
    let grown =
        after(&["species.deer.count=3100", "species.deer.attributes={ luck = { min = -3, max = 1 }, age = 7 }"]);
    assert!(grown.keys().eq(["luck", "age", "hunger"]));
    assert_eq!((&grown["age"][..3020], &grown["age"][3020..]), (&state.attributes["age"][..], &[7.0; 100][..]));
    assert_eq!(grown["luck"][..3020], state.attributes["luck"]);

    // A deer that takes a wolf's id has nothing of the wolf.
    after(&["species.wolf.count=1", "species.deer.count=3000"]);
    let heirs = after(&["species.deer.count=3010"]);
    assert_eq!((&heirs["age"][3001..], &heirs["hunger"][3001..]), (&[7.0; 10][..], &[0.0; 10][..]));
}

#[test]
fn every_file_of_boids_has_them_and_reads_back() {
    let folder = Folder::new();
    folder.write("herd.toml", HERD);
    folder.murmur("run herd.toml --steps 2 --out s.csv --checkpoint s.ckpt --metrics m.csv --trajectory t.parquet");
    let csv = folder.read("s.csv");
    assert!(csv.starts_with("id,species,x,y,vx,vy,neighbours,fed,age,sick,boldness,luck,hunger\n"));
    let saved = Checkpoint::read(std::fs::File::open(folder.path("s.ckpt")).unwrap(), "").unwrap();
    assert_eq!(saved.state.attributes, State::start(&herd()).attributes);
    folder.murmur("run herd.toml --steps 2 --out s.xyz --trajectory t-%d.ply");
    for file in ["s.csv", "s.xyz", "s.ckpt", "t.parquet --frame last", "t-2.ply"] {
        // Another seed would draw other values.
        assert!(
            !folder
                .messages(0, &format!("run herd.toml --seed 9 --init {file} --steps 0 --out back.csv"))
                .contains("warning")
        );
        let (read, _) =
            State::read_csv_with(&herd(), folder.read("back.csv").as_bytes(), file, &Default::default()).unwrap();
        assert_eq!(read.attributes, saved.state.attributes, "{file}");
    }
    let metrics = folder.read("m.csv");
    assert!(
        metrics.lines().next().unwrap().ends_with(",catches,mean_age,mean_sick,mean_boldness,mean_luck,mean_hunger")
    );
    assert_mentions(metrics.lines().nth(1).unwrap(), &[",7,0.010666667,"]);

    let sweep = folder.murmur("sweep herd.toml --vary species.deer.attributes.sick.share=0.1,0.25 --steps 2 --out -");
    assert_mentions(&sweep, &["catches,mean_age,mean_sick,", ",0,0,7,0.1,", ",0,0,7,0.25,"]);
    let resumed = folder.messages(0, "run s.ckpt --set species.deer.attributes.age=9 --steps 1");
    assert_mentions(&resumed, &["species.deer.attributes.age: the boids keep the checkpoint's values"]);
}

#[test]
fn a_table_gives_those_that_it_has_and_says_what_it_lacks() {
    let read = |csv: &str| State::read_csv_with(&herd(), csv.as_bytes(), "file", &Default::default());
    let (state, warnings) =
        read("id,species,x,y,vx,vy,Sick,age\n9,deer,1,1,1,0,TRUE,3e20\n4,wolf,2,2,1,0,,5\n5,wolf,3,3,1,0,1,6").unwrap();
    assert_eq!((&state.attributes["sick"], &state.attributes["age"]), (&vec![0.0, 0.0, 1.0], &vec![5.0, 6.0, 3e20]));
    let said = warnings.iter().map(ToString::to_string).collect::<String>();
    assert_mentions(&said, &["no column for `boldness`, `luck`, `hunger`", "1 values became 0"]);
    for cell in ["", "nan", "inf", "old"] {
        assert_mentions(
            &read(&format!("x,y,age\n1,1,{cell}")).unwrap_err().to_string(),
            &["line 2: age: expected a finite"],
        );
    }
}

#[test]
fn boids_take_the_colours_of_an_attribute() {
    let pair = scenario(
        "world.size = [40, 20]
        species.boid = { count = 0, attributes = { alarm = 0, heat = 0 }, look = { shape = 'triangle', length = 12 } }
        look = { colour_by = 'heat', attribute = { range = [10, 20], colours = ['#ff0000', '#0000ff'] } }",
    );
    assert_eq!(scenario(&pair.to_toml()), pair);
    let mut state = flat_state(&[[10.0, 10.0, 1.0, 0.0], [30.0, 10.0, 1.0, 0.0]]);
    state.attributes.insert("heat".to_owned(), vec![5.0, 20.0]);
    state.attributes.insert("alarm".to_owned(), vec![1.0, 0.0]);
    let reds = |scenario: &Scenario| {
        let picture = Canvas::new(&gpu())
            .draw(&run_from(scenario, &state, 0), &Frame::new(scenario, 80, 40))
            .unwrap()
            .wait()
            .unwrap();
        [20, 60].map(|x| picture.pixels[80 * 20 + x][0])
    };
    assert_eq!(reds(&pair), [255, 0]);
    // The other's range and colours go, and it hides the mode of its name.
    assert_eq!(reds(&changed(&pair, &["look.colour_by=alarm"])), [0xec, 0x4a]);
    assert_mentions(&changed(&pair, &["look.attribute.name=haet"]).warnings()[0].to_string(), &["did you mean `heat`"]);
}
