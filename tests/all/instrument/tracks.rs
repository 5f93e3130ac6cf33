//! `murmur measure` and `--init --frame`, on files as trackers write them.

use super::*;
use crate::support::*;

/// Frame, individual, x and y. The second starts late, and the third has a gap, so it has no velocity in frame 3.
const SEEN: [(u32, u32, f64, f64); 10] = [
    (0, 1, 1.0, 1.0),
    (0, 10, 5.0, 1.0),
    (1, 1, 2.0, 1.0),
    (1, 2, 2.0, 3.5),
    (1, 10, 5.0, 2.0),
    (2, 1, 4.0, 1.0),
    (2, 2, 2.0, 3.0),
    (3, 1, 7.0, 1.0),
    (3, 2, 2.0, 2.5),
    (3, 10, 7.0, 5.0),
];

fn long(header: &str, row: impl Fn(usize, (u32, u32, f64, f64)) -> String) -> String {
    SEEN.iter().enumerate().fold(format!("{header}\n"), |text, (index, &seen)| text + &row(index, seen) + "\n")
}

fn clean() -> String {
    long("frame,id,x,y", |_, (frame, id, x, y)| format!("{frame},{id},{x},{y}"))
}

/// Each with the flags that it needs.
fn as_trackers_write() -> Vec<(String, &'static str)> {
    let backwards: String = without_header(&clean()).lines().rev().map(|line| format!("{line}\n")).collect();
    let wide = "x1,y1,x2,y2,x10,y10\n1,1,nan,nan,5,1\n2,1,2,3.5,5,2\n4,1,2,3,,\n7,1,2,2.5,7,5\n";
    let trackmate = "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,FRAME\nLabel,Spot ID,Track ID,X,Y,Z,Frame\n\
                     Label,Spot ID,Track ID,X,Y,Z,Frame\n,,,(micron),(micron),(micron),";
    vec![
        (format!("frame,id,x,y\n{backwards}"), ""),
        (long("Frame,ID,X,Y,Z,area", |_, (frame, id, x, y)| format!("{frame}.000,{id}.0,{x},{y},0.0,12")), ""),
        (long("id,frame,y,x", |_, (frame, id, x, y)| format!("fish {id},{frame},{y},{x}")), ""),
        (clean() + "0,2,nan,NaN\n2,10,inf,-inf\n", ""),
        (clean() + "0,2,,\n2,10,3,NA\n", ""),
        (clean().replace(',', ";").replace('.', ",").replace('\n', "\r\n"), ""),
        (long("# frame id x y", |_, (frame, id, x, y)| format!("{frame}.0e+00 {id}.0e+00 {x:e} {y:e}")), ""),
        (long("id,frame,track,x,y", |row, (frame, id, x, y)| format!("{row},{frame},{id},{x},{y}")), ""),
        (long(trackmate, |row, (frame, id, x, y)| format!("ID{row},{row},{id},{x},{y},0.0,{frame}")), ""),
        (
            long(trackmate, |row, (frame, id, x, y)| format!("ID{row},{row},{id},{x},{y},0.0,{frame}")),
            "--columns x=POSITION_X,y=POSITION_Y,z=POSITION_Z,id=TRACK_ID",
        ),
        (
            long("frame,Track ID,X (cm),y [cm],frame", |_, (frame, id, x, y)| format!("{frame},{id},{x},{y},{frame}")),
            "",
        ),
        (
            long("frame,id,x1,y1,x2,y2", |_, (frame, id, x, y)| {
                format!("{frame},{id},{},{y},{},{y}", x - 0.5, x + 0.5)
            }),
            "--columns x=x1+x2,y=y1+y2",
        ),
        (wide.to_owned(), ""),
        (wide.replace(',', "\t").replace('x', "X_").replace('y', "Y_"), ""),
    ]
}

#[test]
fn velocities_are_central_differences_and_one_sided_at_ends_and_gaps() {
    let folder = Folder::new();
    folder.write("t.csv", clean());
    let table = folder.murmur("measure t.csv");
    assert!(table.starts_with("step,species,count,polarisation,milling,mean_speed,nearest_distance\n0,animal,2,"));
    assert_eq!(numbers(&table, "count"), [2.0, 3.0, 2.0, 3.0]);
    assert_eq!(numbers(&table, "mean_speed"), [1.0, 1.0, 1.5, 1.75]);
    assert_eq!(numbers(&table, "nearest_distance")[3] as f32, ((8.0 + 27.25_f64.sqrt()) / 3.0) as f32);
    let timed = folder.murmur("measure t.csv --fps 20");
    assert_eq!([numbers(&timed, "time")[1], numbers(&timed, "mean_speed")[2]], [0.05, 30.0]);
    assert_mentions(&folder.messages(0, "measure t.csv --out m.csv"), &["1 of 10 positions have none", "per frame"]);

    // Every tenth frame, with one that is missing altogether.
    folder.write("t.csv", "frame,id,x,y\n0,0,0,0\n10,0,10,0\n20,0,30,0\n40,0,500,0\n50,0,540,0\n");
    assert_eq!(numbers(&folder.murmur("measure t.csv"), "mean_speed"), [1.0, 1.5, 2.0, 4.0, 4.0]);
}

#[test]
fn every_trackers_layout_gives_the_same_measures_and_the_same_start() {
    let folder = Folder::new();
    let results = |text: &str, flags: &str| {
        folder.write("t.csv", text);
        let start = folder.murmur(&format!("run vicsek --init t.csv --frame 2 {flags} --steps 0 --out -"));
        (
            folder.murmur(&format!("measure t.csv --link 3 {flags}")),
            ["x", "y", "vx", "vy"].map(|name| numbers(&start, name)),
        )
    };
    let expected = results(&clean(), "");
    assert_eq!(expected.1, [[4.0, 2.0], [1.0, 3.0], [2.5, 0.0], [0.0, -0.5]]);
    for (text, flags) in as_trackers_write() {
        assert_eq!(results(&text, flags), expected, "{text}");
    }
}

#[test]
fn a_runs_own_trajectory_measures_as_the_run_did() {
    let folder = busy_folder();
    for (format, edges) in [("csv", "open"), ("csv", "wrap"), ("parquet", "wrap"), ("xyz", "wrap")] {
        let call = format!("busy.toml --set world.edges={edges} --steps 20 --every 5 --link 12");
        folder.murmur(&format!("run {call} --metrics run.csv --trajectory t.{format}"));
        let messages = folder.messages(0, &format!("measure t.{format} --link 12 --out again.csv"));
        assert_mentions(&messages, &["velocities are the file's own"]);
        let (run, again) = (folder.read("run.csv"), folder.read("again.csv"));
        for name in again.lines().next().unwrap().split(',') {
            if ["step", "species", "count", "flocks", "largest_flock"].contains(&name) {
                assert_eq!(column(&run, name), column(&again, name));
            } else {
                let mut pairs = numbers(&run, name).into_iter().zip(numbers(&again, name));
                let agree = |(one, other): (f64, f64)| {
                    (one - other).abs() < 1e-4 * one.abs().max(1.0) || (one.is_nan() && other.is_nan())
                };
                assert!(pairs.all(agree), "{name} from {format}");
            }
        }
    }
}

/// 8 animals circle at a speed of 1 for 40 frames. `row` gets the frame, the animal and its place.
fn circling(header: &str, row: impl Fn(u32, u32, f64, f64) -> String) -> String {
    let line = |index: u32| {
        let (frame, animal) = (index / 8, index % 8);
        let radius = 40.0 + 5.0 * f64::from(animal);
        let (sine, cosine) = (f64::from(animal) + f64::from(frame) / radius).sin_cos();
        row(frame, animal, 200.0 + radius * cosine, 150.0 + radius * sine) + "\n"
    };
    format!("{header}\n{}", (0..320).map(line).collect::<String>())
}

#[track_caller]
fn assert_speeds(table: &str, speed: f64) {
    let found = numbers(table, "mean_speed");
    assert!(found.iter().all(|own| (own / speed - 1.0).abs() < 0.002), "{found:?}");
}

#[test]
fn times_are_used_and_a_rate_must_agree_with_them() {
    let folder = Folder::new();
    let uneven = [0.0, 0.04, 0.12, 0.24, 0.28];
    let rows = |time: &dyn Fn(f64) -> String| -> String {
        uneven.iter().enumerate().map(|(frame, at)| format!("{frame},{},1,{},3\n", time(*at), 25.0 * at)).collect()
    };
    for text in [
        format!("frame,time,id,x,y\n{}", rows(&|time| time.to_string())),
        format!("frame,time (ms),id,x,y\n{}", rows(&|time| (1000.0 * time).to_string())),
        format!("row,timestamp,id,x,y\n{}", rows(&|time| format!("2024-05-01 10:00:{time:06.3}"))),
    ] {
        folder.write("t.csv", &text);
        let table = folder.murmur("measure t.csv");
        assert_speeds(&table, 25.0);
        assert_eq!(numbers(&table, "time"), uneven, "{text}");
        assert_mentions(&folder.messages(2, "measure t.csv --fps 10"), &["--fps 10", "--columns time="]);
    }
    folder.write("t.csv", format!("n,time,id,x,y\n{}", rows(&|time| time.to_string())));
    assert_speeds(&folder.murmur("measure t.csv --columns frame=time --fps 25"), 25.0);
}

#[test]
fn tracks_that_are_not_continuous_are_mended_or_refused() {
    let folder = Folder::new();
    for mark in ["0,0", "-1,-1"] {
        let place =
            |frame, animal, x, y| if (frame + 3 * animal) % 11 == 5 { mark.to_owned() } else { format!("{x},{y}") };
        folder.write(
            "t.csv",
            circling("frame,id,x,y", |frame, id, x, y| format!("{frame},{id},{}", place(frame, id, x, y))),
        );
        assert_speeds(&folder.murmur("measure t.csv"), 1.0);
    }
    let shuffled = |frame: u32, animal: u32| (animal * (2 * frame + 1) + 3 * frame) % 8;
    for (text, refusal, flags) in [
        (
            circling("frame,id,tag,x,y", |frame, id, x, y| format!("{frame},{},{id},{x},{y}", shuffled(frame, id))),
            "--columns id=NAME",
            "--columns id=tag",
        ),
        (
            circling("frame,id,x,y", |frame, id, x, y| format!("{frame},{id},{},{}", x % 12.0, y % 12.0)),
            "--wrap",
            "--wrap 12,12",
        ),
        (
            circling("frame,x1,y1,x2,y2", |frame, id, x, y| match id {
                0 => format!("{frame},{},{},{},{}", x - 4.0, y - 2.0, x + 4.0, y + 2.0),
                _ => String::new(),
            }),
            "--columns x=x1+x2,y=y1+y2",
            "--columns x=x1+x2,y=y1+y2",
        ),
    ] {
        folder.write("t.csv", text);
        assert_mentions(&folder.messages(2, "measure t.csv"), &[refusal, "--trust-tracks"]);
        folder.murmur("measure t.csv --trust-tracks");
        assert_speeds(&folder.murmur(&format!("measure t.csv {flags}")), 1.0);
    }
}

#[test]
fn a_file_for_each_animal_is_one_recording_and_a_track_may_split() {
    let folder = Folder::new();
    for animal in 0..8 {
        let row = |frame, id, x, y| if id == animal { format!("{frame},{x},{y},{frame}") } else { String::new() };
        folder.write(&format!("fish{animal}.csv"), circling("frame,X#wcentroid (cm),Y#wcentroid (cm),frame", row));
    }
    folder.write("all.csv", circling("frame,id,x,y", |frame, id, x, y| format!("{frame},{id},{x},{y}")));
    let files: String = (0..8).map(|animal| format!(" fish{animal}.csv")).collect();
    assert_eq!(folder.murmur(&format!("measure{files}")), folder.murmur("measure all.csv"));

    let spots = "ID,TRACK_ID,POSITION_X,POSITION_Y,FRAME\n1,0,5,5,0\n2,0,6,5,1\n3,0,7,6,2\n4,0,7,4,2\n";
    folder.write("spots.csv", spots);
    let table = folder.murmur("measure spots.csv");
    assert_eq!([numbers(&table, "count")[2], numbers(&table, "nearest_distance")[2]], [2.0; 2]);
}

#[test]
fn a_species_name_stays_text_and_an_absent_one_has_its_row() {
    let folder = Folder::new();
    folder.write("t.csv", "frame,id,species,x,y\n0,1,\"=1,2\",0,0\n0,1,cod,5,5\n1,1,cod,6,5\n");
    let table = folder.murmur("measure t.csv");
    assert_eq!(column(&table, "species"), ["'=1,2", "cod", "'=1,2", "cod"]);
    assert_eq!(numbers(&table, "count"), [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn what_could_be_misread_is_refused_or_told() {
    let folder = Folder::new();
    for (text, status, cause) in [
        (&b"frame,id,x,y\n0,1,1,1\n1,1,2,2\n0,1,3,3\n"[..], 2, "line 4: id 1 is there twice in frame 0"),
        (b"frame,id,x,y\n0,1,1,1\n1,1,2,lost\n", 2, "line 3: y: expected a number"),
        (b"frame,id,x1,y1,x2,y2\n0,1,1,1,2,2\n", 2, "--columns x=NAME,y=NAME"),
        (b"x1,y1,x2\n1,1,2\n", 2, "no column `y2`"),
        (b"frame,id,x,y\n0,1,nan,nan\n", 2, "no row has a position"),
        (b"scorer,DLC,DLC\nbodyparts,nose,nose\ncoords,x,y\n0,1,2\n", 2, "murmuration.measure"),
        (b"\x89HDF\r\n\x1a\n", 2, "Python"),
        (b"PK\x03\x04", 2, "Python"),
        (b"frame,id,x,y\n0,1,1,1\n1,2,2,2\n", 0, "none is in two frames; --columns id=NAME"),
        (b"species,x,y\ngull,1,1\nGull,2,2\nhawk,3,3\n", 0, "`Gull`, `gull` differ only in letter case"),
        (b"picture,x,y\n0,1,1\n1,2,2\n", 0, "all rows are one frame"),
        (b"frame,id,x,y\n0,1,1,1\n1,1,,\n", 0, "left out 1 of the rows, whose positions are missing"),
    ] {
        folder.write("t.csv", text);
        assert_mentions(&folder.messages(status, "measure t.csv --out m.csv"), &[cause]);
    }
    assert_mentions(&folder.messages(2, "measure t.csv --out t.csv"), &["would overwrite the recording"]);
    assert_mentions(&folder.messages(2, "measure t.csv --link 0"), &["expected a distance"]);
}

#[test]
fn times_that_were_rounded_give_the_steady_speed_and_a_dropped_frame_is_no_rounding() {
    let folder = Folder::new();
    let steady = |rate: f64| (0..90).map(|frame| f64::from(frame) / rate).collect::<Vec<_>>();
    let mut dropped = steady(100.0);
    dropped.remove(45);
    let limping = (0..90).map(|frame| f64::from(3 * frame / 2) / 10.0).collect();
    for (times, flags) in
        [(steady(30.0), ""), (steady(120.0), ""), (steady(120.0), "--fps 120"), (dropped, ""), (limping, "")]
    {
        let rows = times.iter().enumerate().map(|(frame, time)| format!("{frame},{time:.2},0,{},1\n", 3.0 * time));
        folder.write("t.csv", "frame,time,id,x,y\n".to_owned() + &rows.collect::<String>());
        let speeds = numbers(&folder.murmur(&format!("measure t.csv {flags}")), "mean_speed");
        assert!(speeds.iter().all(|speed| (speed - 3.0).abs() < 0.01), "{flags} {speeds:?}");
    }
}

#[test]
fn a_trajectory_that_has_lost_its_provenance_gives_no_flocks_cut_in_two() {
    let folder = Folder::new();
    folder.write("t.csv", folder.murmur("run vicsek --steps 300 --every 10 --trajectory -"));
    assert_mentions(&folder.messages(2, "measure t.csv --link 1"), &["--wrap"]);
    assert_mentions(&folder.messages(0, "measure t.csv"), &["left empty", "--wrap"]);
    let table = folder.murmur("measure t.csv");
    let first = ["polarisation", "milling", "nearest_distance"].map(|name| numbers(&table, name)[0]);
    assert_eq!(first.map(f64::is_nan), [false, true, true]);
}
