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
    let wide =
        "seconds,x1,y1,x2,y2,x10,y10\n0,1,1,nan,nan,5,1\n0.04,2,1,2,3.5,5,2\n0.08,4,1,2,3,,\n0.12,7,1,2,2.5,7,5\n";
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
        (
            long("id,frame,track,x,y", |row, (frame, id, x, y)| format!("{row},{frame},{id},{x},{y}")),
            "--columns id=track",
        ),
        (
            long(trackmate, |row, (frame, id, x, y)| format!("ID{row},{row},{id},{x},{y},0.0,{frame}")),
            "--columns x=POSITION_X,y=POSITION_Y,z=POSITION_Z,id=TRACK_ID",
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
    for format in ["csv", "parquet", "xyz"] {
        let call = "busy.toml --set world.edges=open --steps 20 --every 5 --link 12";
        folder.murmur(&format!("run {call} --metrics run.csv --trajectory t.{format}"));
        assert!(!folder.messages(0, &format!("measure t.{format} --link 12 --out again.csv")).contains("warning"));
        let (run, again) = (folder.read("run.csv"), folder.read("again.csv"));
        for name in again.lines().next().unwrap().split(',') {
            if ["step", "species", "count", "flocks", "largest_flock"].contains(&name) {
                assert_eq!(column(&run, name), column(&again, name));
            } else {
                let mut pairs = numbers(&run, name).into_iter().zip(numbers(&again, name));
                assert!(pairs.all(|(one, other)| (one - other).abs() < 1e-4 * one.abs().max(1.0)), "{name}");
            }
        }
    }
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
        (b"t,x,y\n0,1,1\n1,2,2\n", 0, "all rows are one frame"),
        (b"frame,id,x,y\n0,1,1,1\n1,1,,\n", 0, "left out 1 whose positions are missing"),
    ] {
        folder.write("t.csv", text);
        assert_mentions(&folder.messages(status, "measure t.csv --out m.csv"), &[cause]);
    }
    assert_mentions(&folder.messages(2, "measure t.csv --out t.csv"), &["would overwrite the recording"]);
    assert_mentions(&folder.messages(2, "measure t.csv --link 0"), &["expected a distance"]);
}
