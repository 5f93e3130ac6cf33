//! Pictures, video and the replay's size.

use super::tools::{decode, probe};
use crate::running::Running;
use crate::support::{Folder, assert_mentions};

const SHAPE: &str = "stream=width,height,r_frame_rate,nb_read_frames";

fn mean_difference(one: &[u8], other: &[u8]) -> f64 {
    assert_eq!(one.len(), other.len());
    one.iter().zip(other).map(|(one, other)| f64::from(one.abs_diff(*other))).sum::<f64>() / one.len() as f64
}

#[test]
fn each_format_has_the_size_the_rate_and_the_pictures_that_were_asked_for() {
    let folder = Folder::new();
    let film = "render worms --set species.boid.look={length=150,colour='#e04020'} \
                --set species.boid.separation.radius=100 --skip 20 --steps 25 --every 2 --size 510x320";
    folder.murmur(&format!("{film} --out f-%03d.png"));
    let (pictures, frame) = (decode(&folder, "-i f-%03d.png"), 4 * 510 * 320);
    for (name, most_difference) in [("a.mp4", 2.0), ("a.webm", 3.0), ("a.GIF", 0.2)] {
        folder.murmur(&format!("{film} --out {name}"));
        assert_eq!(probe(&folder, name, SHAPE), "510,320,20/1,12", "{name}");
        let decoded = decode(&folder, &format!("-i {name}"));
        let difference = mean_difference(&decoded, &pictures);
        assert!(difference < most_difference, "{name} is off by {difference}");
        assert!(difference < mean_difference(&decoded[frame..], &pictures[..11 * frame]), "{name} should move");
    }
    folder.murmur("render worms --steps 40 --fps 30 --size 64x48 --out=-b:c.mp4");
    assert_eq!(
        probe(&folder, "./-b:c.mp4", "stream=pix_fmt,r_frame_rate,duration,nb_frames"),
        "yuv420p,30/1,1.000000,30"
    );
    // Twelve pictures, four films, and the provenance of five commands.
    assert_eq!(folder.path("").read_dir().unwrap().count(), 12 + 4 + 5, "a partial file is left");
}

#[test]
fn a_video_suits_every_player_and_says_what_its_colours_are() {
    let folder = Folder::new();
    assert_mentions(
        &folder.messages(0, "render worms --steps 2 --size 321x181 --out a.mp4"),
        &["--size 321x181", "322x182"],
    );
    folder.murmur("render worms --steps 2 --size 322x182 --out a.webm");
    for name in ["a.mp4", "a.webm"] {
        let found = probe(&folder, name, "stream=width,height,pix_fmt,color_space,color_transfer,color_primaries");
        assert_eq!(found, "322,182,yuv420p,bt709,iec61966-2-1,bt709", "{name}");
    }
}

#[test]
fn a_gif_keeps_the_pace_within_its_frame_rate_and_a_sky_its_colours() {
    let folder = Folder::new();
    let film = "render predators-3d --set look.sky={} --set steps_per_second=60 --steps 12 --size 160x90";
    folder.murmur(&format!("{film} --out a.gif"));
    assert_eq!(probe(&folder, "a.gif", "packet=duration").replace('\n', " "), "3 4 3 3 4 3");
    folder.murmur(&format!("{film} --every 2 --out %d.png"));
    let difference = mean_difference(&decode(&folder, "-i a.gif"), &decode(&folder, "-i %d.png"));
    assert!(difference < 1.5, "{difference}");
}

#[test]
fn a_moment_looks_the_same_at_any_frame_rate() {
    let folder = Folder::new();
    let film = "render predators-3d --count 100 --set look.trails=2 --set camera.orbit=10 --size 160x120";
    let read = |name: &str| std::fs::read(folder.path(name)).unwrap();
    folder.murmur(&format!("{film} --steps 12 --out last.png"));
    folder.murmur(&format!("{film} --skip 10 --steps 2 --fps 60 --out half-%d.png"));
    folder.murmur(&format!("{film} --steps 12 --fps 10 --out third-%d.png"));
    assert!(read("half-3.png") == read("last.png") && read("third-3.png") == read("last.png"));
    assert!(read("half-2.png") != read("half-1.png") && read("half-2.png") != read("half-3.png"));

    // After 0.4 seconds, the orbit has added 4 degrees.
    let turned = |camera: &str| {
        folder.murmur(&format!("{film} --set look.trails=0 --set camera={camera} --steps 12 --out turned.png"));
        read("turned.png")
    };
    let orbited = turned("{yaw=25,orbit=10}");
    assert!(orbited == turned("{yaw=29,orbit=0}"));
    assert!(orbited != read("last.png"), "there should be trails");
}

#[test]
fn png_webm_and_mov_can_be_transparent() {
    let folder = Folder::new();
    for (name, decoder) in [("a.png", "png"), ("a.webm", "libvpx-vp9"), ("a.mov", "prores")] {
        folder.murmur(&format!("render worms --steps 0 --size 200x200 --transparent --out {name}"));
        let alphas: Vec<u8> =
            decode(&folder, &format!("-c:v {decoder} -i {name}")).into_iter().skip(3).step_by(4).collect();
        assert!(alphas.iter().filter(|&&alpha| alpha < 4).count() > 37_000, "{name}");
        assert!(alphas.iter().any(|&alpha| alpha > 200), "{name}");
    }
}

#[test]
fn a_mov_is_prores_4444_and_keeps_the_colours() {
    let (folder, film) = (Folder::new(), "render baitball --count 500 --steps 3 --size 160x90 --transparent");
    folder.murmur(&format!("{film} --out a.mov"));
    folder.murmur(&format!("{film} --out %d.png"));
    assert_eq!(probe(&folder, "a.mov", "stream=codec_name,profile,nb_read_frames"), "prores,4444,3");
    let difference = mean_difference(&decode(&folder, "-i a.mov"), &decode(&folder, "-i %d.png"));
    assert!(difference < 1.0, "{difference}");
}

#[test]
fn an_open_shutter_spreads_a_boid_along_its_path_in_stills_and_films_alike() {
    let folder = Folder::new();
    folder.write(
        "one.toml",
        "steps_per_second = 48\nworld.size = [200, 20]\nlook.outline = false
        species.boid = { count = 1, look = { shape = 'triangle', length = 10 } }",
    );
    folder.write("one.csv", "x,y,vx,vy\n20,10,30,0");
    // The first and last column that it touches, and the pixels' worth that it covers.
    let smear = |flags: &str, name: &str| {
        folder.murmur(&format!("render one.toml --init one.csv --steps 4 --size 200x20 --transparent {flags}"));
        let alphas: Vec<u8> = decode(&folder, &format!("-i {name}")).into_iter().skip(3).step_by(4).collect();
        let columns = || (0..alphas.len()).filter(|&pixel| alphas[pixel] > 0).map(|pixel| pixel % 200);
        (
            columns().min().unwrap(),
            columns().max().unwrap(),
            alphas.iter().map(|&alpha| f64::from(alpha) / 255.0).sum::<f64>(),
        )
    };
    let (tail, nose, area) = smear("--out a.png", "a.png");
    // A frame is two steps, or 60 pixels. The last of 16 pictures is at the frame's own moment.
    for (degrees, length) in [(180, 28), (360, 56)] {
        let blurred = smear(&format!("--shutter {degrees} --out a.png"), "a.png");
        assert!(blurred.0.abs_diff(tail - length) <= 1 && blurred.1.abs_diff(nose) <= 1, "{blurred:?}");
        assert!((blurred.2 / area - 1.0).abs() < 0.03, "{blurred:?} against {area}");
        assert_eq!(smear(&format!("--shutter {degrees} --fps 24 --out %d.png"), "1.png"), blurred);
    }
}

#[test]
fn wrong_calls_name_their_cause_and_write_nothing() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("--out a.avi", ".mov or .html"),
        ("--out a.gif --transparent", "can't be transparent"),
        ("--out a.gif --fps 60", "more than 50 frames"),
        ("--out a.mp4 --fps nan", "from 0.1 to 1000"),
        ("--out a.mp4 --every 0", "--every"),
        ("--out a.png --size 8193x10", "8192"),
        ("--out nowhere/f-%d.png", "nowhere/f-0.png"),
        ("--out a.html --max-megabytes 1", "--max-megabytes or --every"),
    ] {
        assert_mentions(&folder.messages(2, &format!("render worms --steps 1000000 {arguments}")), &[cause]);
    }
    let without_ffmpeg = Running::start(folder.command("render worms --steps 1000000 --out a.mp4").env("PATH", ""));
    assert_mentions(&without_ffmpeg.ending_with(1), &["need ffmpeg", "Install"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_replay_stays_within_six_bytes_a_boid_and_frame_and_within_its_size() {
    let folder = Folder::new();
    let size = || std::fs::metadata(folder.path("a.html")).unwrap().len();
    folder.murmur("render worms --steps 1000 --out a.html");
    assert!(size() <= 6 * 50 * 1000, "{}", size());

    let page_bytes = folder.read("a.html").find(r#"<script type="text/plain""#).unwrap();
    assert!(page_bytes < 106_000, "the page has outgrown the room that PAGE_BYTES keeps for it: {page_bytes}");

    // Nothing here can be predicted from the frame before.
    let noise =
        "world.size = [100, 100]\nspecies.boid = { count = 20000, noise = 360, speed = { min = 900, max = 900 } }";
    folder.write("noise.toml", noise);
    let messages = folder.messages(0, "render noise.toml --steps 20 --max-megabytes 2 --out a.html");
    assert_mentions(&messages, &["15,732 of 20,000 boids, sampled by id"]);
    assert!((1_500_000..=2_000_000).contains(&size()), "{}", size());
}

#[test]
fn memory_does_not_grow_with_the_length_of_a_film() {
    let folder = Folder::new();
    let peak = |steps: u32, output: &str| {
        let arguments = format!("render worms --set species.boid.count=8 --steps {steps} {output}");
        Running::start(&mut folder.command(&arguments)).peak_memory_at_end()
    };
    for output in ["--every 20 --size 160x120 --out a.mp4", "--every 4 --out a.html"] {
        // The first run may compile shaders, which takes more memory than any film.
        let [_, short, long] = [20, 1_000, 10_000].map(|steps| peak(steps, output));
        assert!(long <= short + short / 10, "{output}: {short} kB, then {long} kB");
    }
}
