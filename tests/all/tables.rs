//! State files as other programs write them.

use murmuration::{
    Scenario, State,
    glam::Vec3,
    state::{Boid, ReadOptions},
};

use crate::support::{assert_mentions, scenario};

fn two_species() -> Scenario {
    scenario("world.size = [5000, 5000]\nspecies.hawk.count = 1\nspecies.'Möwe 2'.count = 5")
}

fn read(text: impl AsRef<[u8]>) -> Result<State, String> {
    let read = State::read_csv_with(&two_species(), text.as_ref(), "flock.csv", &ReadOptions::default());
    read.map(|(state, _)| state).map_err(|error| error.to_string())
}

const CLEAN: &str = "id,species,x,y,vx,vy\n0,hawk,1.5,2000,-0.25,0\n1,Möwe 2,3,4.125,1,1e-3\n";

#[test]
fn files_from_spreadsheets_pandas_numpy_and_r_give_the_same_flock() {
    let expected = State::from_boids(vec![
        Boid::new(0, 0, Vec3::new(1.5, 2000.0, 0.0), Vec3::new(-0.25, 0.0, 0.0)),
        Boid::new(1, 1, Vec3::new(3.0, 4.125, 0.0), Vec3::new(1.0, 1e-3, 0.0)),
    ]);
    let texts = [
        CLEAN.to_owned(),
        format!("\u{feff}sep=;\r\n{}", CLEAN.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        CLEAN.replace(',', " , ").to_uppercase(),
        format!("My flock,,,,,\n,,,,,\n{}", CLEAN.replace('\n', ",\n,,,,,\n\n")),
        "\"\",\"vy\",\"vx\",\"y\",\"x\",\"note\",\"species\",\"id\"\n\"1\",0.001,1,4.125,3,\"a, b\",\"Möwe 2\",1.0\n\"2\",0,-0.25,2e+03,1.5,,\"hawk\",0".to_owned(),
    ];
    for text in texts {
        assert_eq!(read(&text), Ok(expected.clone()), "{text}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16), Ok(expected));
}

#[test]
fn a_title_or_a_comment_that_mentions_x_and_y_is_not_the_header() {
    let (header, rows) = ("# x y vx vy\n", "1 2 3 4\n5 6 7 8\n");
    for remark in ["# positions x and y in metres\n", "# the x and y\n", "# id, x, y, speed\n", "# y x\n"] {
        let with_commas = [&header[2..], rows].map(|text| text.replace(' ', ","));
        for (header, rows) in [(header, rows), (&with_commas[0], &with_commas[1])] {
            for text in [[remark, header, rows], [header, remark, rows], [&remark[2..], header, rows]] {
                assert_eq!(read(text.concat()), read([header, rows].concat()), "{text:?}");
            }
        }
    }
    assert_eq!(read("y,x\n# x,y\n2,1\n").unwrap().boids[0].position.x, 1.0);
    assert_eq!(read([header, rows].concat()).unwrap().boids[1].position.x, 5.0);
}

#[test]
fn what_is_ignored_or_made_up_is_told() {
    let told = |text: &str, columns: &str| {
        let mut options = ReadOptions::default();
        options.columns = columns.parse().unwrap();
        let (_, warnings) = State::read_csv_with(&two_species(), text.as_bytes(), "flock.csv", &options).unwrap();
        warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>()
    };
    let renamed = CLEAN.replace("vx,vy", "vel_x,vel_y");
    assert_mentions(&told(&renamed, ""), &["ignored `vel_x`, `vel_y`", "random ones were made up"]);
    assert_mentions(&told("x,y,heading\n1,2,3\n", ""), &["ignored `heading`", "all are `Möwe 2`"]);
    let gapped = "species,x,y,vx,vy\nhawk,1,2,3,4\n,,,,\nhawk,1,2,3,4\n";
    assert_mentions(&told(gapped, ""), &["line 3", "ids of later rows shift"]);
    for (text, columns) in [
        (CLEAN, ""),
        (&renamed, "vx=vel_x, vy=VEL_Y"),
        (&CLEAN.replace('\n', "\n,,,,,\n"), ""),
        (",species,x,y,vx,vy\n0,hawk,1,2,3,4\n\n1,hawk,1,2,3,4\n,,,,,\n", ""),
    ] {
        assert_eq!(told(text, columns), "", "{text}");
    }
}

#[test]
fn positions_alone_are_enough() {
    let boids = read("# x y\n1.000000000000000000e+00  2.500000000000000000e+00\n3 4\n").unwrap().boids;
    assert_eq!(
        boids.iter().map(|boid| (boid.id, boid.species, boid.position.y)).collect::<Vec<_>>(),
        [(0, 1, 2.5), (1, 1, 4.0)]
    );
    assert!(boids[0].velocity.length() > 0.0 && boids[0].velocity != boids[1].velocity);
}

#[test]
fn what_could_be_misread_is_refused_with_its_cause() {
    let faults = [
        ("1,2\n3,4\n", "no names for its columns"),
        ("", "empty"),
        ("A title\npx,py\n1,2\n", "no column called `x`, only `px`, `py`"),
        ("frame,x,y\n0,1,2\n0,3,4\n1,1,2\n", "line 4: `frame` goes from `0` to `1`"),
        ("t,id,x,y\n0,0,1,2\n1,0,3,4\n", "choose one with --frame"),
        ("# positions x and y in metres\n1 2 3 4\n", "4 cells under the 6 words"),
        ("x,y,X\n1,2,3\n", "line 2: there are two columns called `x`, and they differ"),
        ("x,y,z\n1,2,3\n", "the scenario's world is 2D"),
        ("x,y,vx\n1,2,3\n", "no `vy` column"),
        ("x,y\n1,5,2,5\n", "line 2: 4 cells under a header of 2"),
        ("title\r\nx,y\r\n1,2\r\n\r\n3,NA\r\n", "line 5: y: expected a number"),
        ("x,y\n1,nan\n", "found `nan`"),
        ("x,y\n1\n", "line 2: y: expected a number"),
        ("x,y\n1,2\n#N/A,3\n", "line 3: x: expected a number"),
        ("x,y,note\n1,2,\"open\n3,4,\n5,6,", "line 2: a cell runs on over the rows below it; close its quote"),
        ("x,y,note\n1,2,\n3,4,\"open\n5,6,\n7,8,\n", "line 3: a cell runs on"),
        ("species,x,y\nMo\u{308}we 2,1,2\n", "`Mo\\u{308}we 2`; did you mean `Möwe 2`?"),
        ("x,y\n\u{1b}[32m1\u{a0}000,2\n", "found `\\u{1b}[32m1\\u{a0}000`"),
        ("x\ty\n1,234\t5\n", "may mark decimals or thousands"),
        ("x;y\n1.234;5,5\n", "different decimal marks"),
        ("id,x,y\n7,1,2\n7,3,4\n", "line 3: id 7 is there twice"),
        ("id,x,y\n-1,1,2\n", "id: expected a whole number"),
        ("species,x,y\nhwak,1,2\n", "unknown species `hwak`; did you mean `hawk`?"),
    ];
    for (text, message) in faults {
        assert_mentions(&read(text).expect_err(text), &["flock.csv", message]);
    }
}

#[test]
fn numbers_and_names_read_back_the_same() {
    let mut state = State::start(&two_species());
    state.boids[0].velocity = Vec3::new(f32::MIN_POSITIVE, -1e15, 0.0);
    (state.boids[1].fed, state.boids[1].neighbours) = (u32::MAX, 12);
    let mut text = Vec::new();
    state.write_csv(&two_species(), &mut text).unwrap();
    assert!(text.starts_with(b"id,species,x,y,vx,vy,neighbours,fed\n0,hawk,"));
    assert_eq!(read(text), Ok(state));
}

#[test]
fn a_frame_with_grouped_thousands_is_not_taken_for_an_early_one() {
    let mut options = ReadOptions::default();
    options.frame = Some("last".parse().unwrap());
    let text = "frame\tx\ty\n999\t1\t1\n1,000\t2\t2\n";
    let error = State::read_csv_with(&two_species(), text.as_bytes(), "flock.csv", &options).unwrap_err();
    assert_mentions(&error.to_string(), &["`1,000` may mark decimals or thousands"]);
}

#[test]
fn a_track_takes_the_short_way_only_across_edges_that_wrap() {
    let mut options = ReadOptions::default();
    options.frame = Some("last".parse().unwrap());
    let world = scenario("world = { size = [100, 100], edges = ['wrap', 'bounce'] }\nspecies.a.count = 1");
    let (state, _) = State::read_csv_with(&world, &b"frame,id,x,y\n0,0,99,99\n1,0,2,2"[..], "a", &options).unwrap();
    assert_eq!(state.boids[0].velocity, Vec3::new(3.0, -97.0, 0.0));
}
