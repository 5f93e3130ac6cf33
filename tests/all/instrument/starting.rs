//! `--init`, `--frame` and `--columns`, on the program's own files and on other people's.

use super::*;
use crate::support::*;

const TRACKS: &str = "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,FRAME
Label,Spot ID,Track ID,X,Y,Z,Frame
a,100,1,5,6,0,10
b,101,0,1,2,0,9
c,102,0,3,4,0,10
d,103,1,NaN,NaN,0,9
";

#[test]
fn every_file_of_boids_that_a_run_writes_starts_another() {
    for size in ["[200,150]", "[200,150,90]"] {
        let (folder, world) = (Folder::new(), format!("flock.toml --set world.size={size}"));
        folder
            .write("flock.toml", BUSY.replace("position = [5, 5] }", "}").replace(", planned = [{ step = 70, }]", ""));
        let state = |more: &str| folder.murmur(&format!("run {world} --out - {more}"));
        let [fourth, sixth] = ["--steps 4", "--steps 6"].map(state);
        for format in ["csv", "parquet", "xyz"] {
            folder.murmur(&format!(
                "run {world} --steps 6 --every 2 --trajectory t.{format} --out s.{format} --checkpoint c"
            ));
            assert_eq!(state(&format!("--steps 0 --init t.{format} --frame 4")), fourth, "{format}");
            assert_eq!(state(&format!("--steps 0 --init t.{format} --frame last")), sixth, "{format}");
            assert_eq!(state(&format!("--steps 0 --init s.{format}")), sixth, "{format}");
            let refusal = |more| folder.messages(2, &format!("run {world} --steps 0 --init t.{format} {more}"));
            assert_mentions(&refusal(""), &["several frames", "--frame"]);
            assert_mentions(&refusal("--frame 5"), &["the nearest is 4"]);
        }
        assert_eq!(state("--steps 0 --init c"), sixth);
        folder.murmur(&format!("run {world} --steps 6 --out s.ply"));
        for name in ["id", "species", "x", "vy"] {
            assert_eq!(column(&state("--steps 0 --init s.ply"), name), column(&sixth, name));
        }
    }
}

#[test]
fn a_tracking_file_is_read_by_the_names_and_the_frame_that_are_given() {
    let folder = Folder::new();
    folder.write("tracks.csv", TRACKS);
    let call = "run vicsek --init tracks.csv --steps 0 --columns x=POSITION_X,y=position_y,id=TRACK_ID";
    let messages = folder.messages(0, &format!("{call} --frame last --trajectory t.csv"));
    assert_mentions(&messages, &["ignored `LABEL`, `ID`", "1 random ones were made up", "names or units"]);
    let table = folder.read("t.csv");
    assert_eq!(
        ["step", "id", "x", "y"].map(|name| numbers(&table, name)),
        [[0.0, 0.0], [0.0, 1.0], [3.0, 5.0], [4.0, 6.0]]
    );
    assert_mentions(
        &folder.messages(0, &format!("{call} --frame 9")),
        &["left out 1 of the rows, whose positions are missing"],
    );
    for (more, cause) in [("", "--frame N"), ("--frame x", "`last`")] {
        assert_mentions(&folder.messages(2, &format!("{call} {more}")), &[cause]);
    }
}

#[test]
fn a_file_in_the_wrong_place_is_named_for_what_it_is() {
    let folder = Folder::new();
    folder.write("a.csv.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03");
    folder.write("a.npy", b"\x93NUMPY\x01\0");
    folder.write("a.xlsx", b"PK\x03\x04\x14\0");
    folder.write("places.csv", "east,north\n1,2\n");
    folder.write("other.xyz", "1\nwater\nO 0 0 0\n");
    folder.write("tracks.csv", TRACKS.replace("X,Y,Z", "(m),(m),(m)"));
    folder.murmur("run vicsek --steps 0 --out s.parquet");
    folder.write("cut.parquet", &bytes(&folder, "s.parquet")[..500]);
    for (arguments, cause) in [
        ("--init a.csv.gz", "gzip"),
        ("--init a.npy", "NumPy"),
        ("--init a.xlsx", ".xlsx"),
        ("--init other.xyz", "only those that murmur wrote"),
        ("--init cut.parquet", "Parquet"),
        ("--init places.csv", "no column called `x`, only `east`, `north`"),
        ("--init tracks.csv --columns x=POSITION_X,y=POS_Y", "no column called `POS_Y`"),
        ("--init tracks.csv --columns speed=V", "unknown value `speed`"),
        ("--init s.parquet --frame 0", "no column called `frame`"),
        ("--frame 0", "--init"),
        ("s.parquet", "a Parquet file, not a scenario"),
        ("tracks.csv", "--init tracks.csv"),
    ] {
        assert_mentions(&folder.messages(2, &format!("run {arguments} --steps 0")), &[cause]);
    }
}
