//! The real window, on a virtual X server or in a Wayland compositor there, driven by xdotool.

use std::{
    fs::{self, Permissions},
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use murmuration::Scenario;

use crate::support::{Folder, assert_mentions, changed, project_path, scenario, systems_lavapipe, wait_until};

/// The screen has room for the window's first size. The tests move that to its corner.
const SCREEN: [usize; 2] = [1600, 1000];
const WIDTH: usize = 1440;
const HEIGHT: usize = 810;
/// The panel is no wider.
const PANEL: usize = 350;
/// The panel's title and tabs end above this row.
const HEADER: usize = 80;

const FLOCK: &str = "world.size = [400, 300]
look.background = '#123456'
species.boid = { count = 200, speed = { min = 1, max = 1 }, look = { length = 12, colour = '#558cf4' } }";

const UNSAVED: &str = "data/murmuration/unsaved.toml";

/// Stands in for the system's file dialog: it answers with what the file `answer` holds.
const DIALOG: &str = "#!/bin/sh\ncat answer";

struct Desktop {
    folder: Folder,
    display: String,
    /// The X server and its other clients.
    helpers: Vec<Child>,
    murmur: Child,
}

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    X11,
    Wayland,
}

impl Desktop {
    fn open(protocol: Protocol) -> Self {
        let folder = Folder::new();
        folder.write("mine.toml", FLOCK);
        Self::run(protocol, folder, "mine.toml")
    }

    fn run(protocol: Protocol, folder: Folder, arguments: &str) -> Self {
        let mut server = Command::new("Xvfb")
            // It would otherwise restart when xdotool leaves, just as the program connects.
            .args([
                "-noreset",
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                &format!("{}x{}x24", SCREEN[0], SCREEN[1]),
                "-fbdir",
            ])
            .arg(folder.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .expect("scripts/test installs Xvfb");
        let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        folder.write("zenity", DIALOG);
        fs::set_permissions(folder.path("zenity"), Permissions::from_mode(0o755)).unwrap();
        let (mut helpers, mut murmur) = (vec![server], folder.command(arguments));
        murmur.env("PATH", format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap()));
        // With no bus there is no portal, and the tester's own desktop shows no dialog.
        murmur.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", folder.path("no-bus").display()));
        murmur.env("XDG_DATA_HOME", folder.path("data")).env("MURMUR_SHADERS", folder.path("shaders"));
        if protocol == Protocol::Wayland {
            helpers.push(start_compositor(&folder, &display));
            murmur.env("WAYLAND_DISPLAY", folder.path("wayland")).env_remove("DISPLAY");
            // conda-forge's lavapipe is built without Wayland.
            if std::env::var_os("MURMUR_TEST_GPU").is_none() {
                murmur.env("VK_DRIVER_FILES", systems_lavapipe());
            }
        } else {
            murmur.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
        }
        let desktop = Self { murmur: murmur.spawn().unwrap(), folder, display, helpers };
        if protocol == Protocol::Wayland {
            desktop.xdotool("search --name Weston windowmove %1 0 0 mousemove 1430 800");
        } else {
            desktop.await_title(", 200 boids -");
            desktop.on_window("windowmove --sync %1 0 0 windowfocus %1 mousemove 1430 800");
        }
        desktop
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    fn on_window(&self, arguments: &str) -> String {
        self.xdotool(&format!("search --name Murmuration {arguments}"))
    }

    #[track_caller]
    fn await_title(&self, part: &str) {
        wait_until(|| self.on_window("getwindowname").contains(part));
    }

    /// The window's part of it. The server's file ends with its pixels, as blue, green, red and a spare byte.
    fn screen(&self) -> Vec<[u8; 3]> {
        let dump = fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let rows = dump[dump.len() - 4 * SCREEN[0] * SCREEN[1]..].as_chunks::<4>().0.chunks(SCREEN[0]);
        rows.take(HEIGHT).flat_map(|row| &row[..WIDTH]).map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    /// The screen right of the panel.
    fn viewport(&self) -> Vec<[u8; 3]> {
        self.screen().chunks(WIDTH).flat_map(|row| &row[PANEL..]).copied().collect()
    }

    /// The left end of each slider, from the top, found by the colour that fills it up to its handle.
    fn sliders(&self) -> Vec<(usize, usize)> {
        let start_of_fill = |row: &[[u8; 3]]| row[..PANEL].windows(12).position(|run| run == [[0x2f, 0x6f, 0xd0]; 12]);
        let rows: Vec<_> = self.screen().chunks(WIDTH).map(start_of_fill).zip(0..).skip(HEADER).collect();
        let bands = rows.chunk_by(|above, below| above.0.is_some() == below.0.is_some());
        bands.map(|band| band[band.len() / 2]).filter_map(|(left, middle)| Some((left?, middle))).collect()
    }

    #[track_caller]
    fn await_colour(&self, colour: [u8; 3], pixels: usize) {
        wait_until(|| self.viewport().iter().filter(|&&pixel| pixel == colour).count() > pixels);
    }

    /// Until a running flock has flown some way.
    #[track_caller]
    fn await_motion(&self) {
        let before = self.viewport();
        wait_until(|| self.viewport().iter().zip(&before).filter(|(now, then)| now != then).count() > 20_000);
    }

    /// Until a running flock has been drawn a few more times.
    fn await_frames(&self) {
        for _ in 0..4 {
            let before = self.viewport();
            wait_until(|| self.viewport() != before);
        }
    }

    /// The time that the program and its software driver have run, in clock ticks.
    fn ticks(&self) -> String {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.murmur.id())).unwrap();
        status.split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ")
    }

    fn quit(mut self) {
        self.press_quit();
    }

    fn press_quit(&mut self) {
        self.xdotool("key q");
        wait_until(|| self.murmur.try_wait().unwrap().is_some());
        assert!(self.murmur.wait().unwrap().success());
    }
}

/// It fills the X server's screen, and gives its one client all of that.
fn start_compositor(folder: &Folder, display: &str) -> Child {
    let mut weston = Command::new("weston");
    weston.args([
        "--backend=x11-backend.so",
        "--shell=kiosk-shell.so",
        "--use-pixman",
        "--no-config",
        "--socket=wayland",
    ]);
    weston.args([format!("--width={WIDTH}"), format!("--height={HEIGHT}")]).stderr(Stdio::null());
    weston.env("DISPLAY", display).env("XDG_RUNTIME_DIR", folder.path("")).env_remove("WAYLAND_DISPLAY");
    let compositor = weston.spawn().expect("scripts/test installs weston");
    wait_until(|| folder.path("wayland").exists());
    compositor
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for child in std::iter::once(&mut self.murmur).chain(self.helpers.iter_mut().rev()) {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[test]
fn it_draws_moves_takes_a_slider_change_and_quits() {
    let desktop = Desktop::open(Protocol::X11);
    // The colours are the file's to the bit, as they are in a PNG.
    desktop.await_colour([0x12, 0x34, 0x56], 500_000);
    desktop.await_colour([0x55, 0x8c, 0xf4], 5000);
    desktop.await_motion();

    desktop.xdotool("key space");
    desktop.await_title("paused");
    // A whole second passes with no work.
    wait_until(|| {
        let ticks = desktop.ticks();
        sleep(Duration::from_secs(1));
        ticks == desktop.ticks()
    });
    // With the three rules off, the first that has a fill is the flock's size.
    let (left, middle) = desktop.sliders()[0];
    // Its handle lights up under the pointer, whose own picture is at the left end.
    let handle = || desktop.screen()[middle * WIDTH..][left + 40..PANEL].to_vec();
    let at_rest = handle();
    desktop.xdotool(&format!("mousemove {left} {middle}"));
    wait_until(|| handle() != at_rest);
    desktop.xdotool("mousedown 1");
    desktop.await_title("mine.toml, 1 boids, paused");
    desktop.xdotool("mouseup 1");
    desktop.quit();
}

#[test]
fn it_keeps_its_state_through_resizing_and_a_bad_edit_and_reloads_a_good_one() {
    let desktop = Desktop::open(Protocol::X11);
    desktop.xdotool("key p key h");
    desktop.await_title("paused");
    let screenshot = |number: u32| {
        desktop.xdotool("key s");
        let path = desktop.folder.path(&format!("murmuration-{number}.png"));
        wait_until(|| path.exists());
        fs::read(path).unwrap()
    };
    let before = screenshot(1);
    // X has no window of size zero; `Screen` treats that like any frame that it can't draw.
    for (number, [width, height]) in (2..).zip([[800_u32, 1], [1, 1], [1440, 810]]) {
        desktop.on_window(&format!("windowsize --sync %1 {width} {height}"));
        // A PNG's header shows that the viewer has drawn a frame of that size.
        assert_eq!(screenshot(number)[16..24], [width.to_be_bytes(), height.to_be_bytes()].concat());
    }
    desktop.folder.write("mine.toml", FLOCK.replace("count = 200", "cuont = 300"));
    desktop.await_colour([0xff, 0x8a, 0x80], 3);
    assert!(screenshot(5) == before);

    desktop.folder.write("mine.toml", FLOCK.replace("count = 200", "count = 300").replace("123456", "402010"));
    desktop.await_title("300 boids");
    desktop.await_colour([0x40, 0x20, 0x10], 500_000);
    desktop.quit();
}

#[test]
fn a_saved_shader_takes_effect_and_a_broken_one_is_reported() {
    let desktop = Desktop::open(Protocol::X11);
    desktop.await_colour([0x12, 0x34, 0x56], 500_000);
    let save = |module: &str, old: &str, new: &str| {
        let path = format!("shaders/{module}.wesl");
        let text = fs::read_to_string(project_path(&path)).unwrap();
        assert!(text.contains(old), "{module} has no `{old}`");
        fs::create_dir_all(desktop.folder.path(&path).parent().unwrap()).unwrap();
        desktop.folder.write(&path, text.replace(old, new));
    };
    save("draw/scene", "return vec4f(colour, 1.0)", "return vec4f(color, 1.0)");
    desktop.await_colour([0xff, 0x8a, 0x80], 3);
    desktop.await_motion();
    save("draw/scene", "return vec4f(colour, 1.0)", "return vec4f(colour.bgr, 1.0)");
    desktop.await_colour([0x56, 0x34, 0x12], 500_000);

    // A shader of the step, which now puts all boids in one place.
    let boids = || desktop.viewport().iter().filter(|&&pixel| pixel == [0xf4, 0x8c, 0x55]).count();
    wait_until(|| boids() > 10_000);
    save("step/motion", "positions[boid.slot] = motion.position;", "positions[boid.slot] = Vector(150.0);");
    wait_until(|| boids() < 3_000);
    desktop.quit();
}

#[test]
fn under_wayland_it_draws_moves_opens_a_file_and_quits() {
    let desktop = Desktop::open(Protocol::Wayland);
    desktop.await_colour([0x12, 0x34, 0x56], 500_000);
    desktop.await_colour([0x55, 0x8c, 0xf4], 5000);
    desktop.await_motion();
    desktop.folder.write("other.toml", FLOCK.replace("123456", "402010"));
    desktop.folder.write("answer", "other.toml");
    desktop.xdotool("key ctrl+o");
    desktop.await_colour([0x40, 0x20, 0x10], 500_000);
    desktop.quit();
}

#[test]
fn a_pasted_link_opens_and_the_systems_dialog_saves_it() {
    let mut desktop = Desktop::open(Protocol::X11);
    let shared = changed(&scenario(FLOCK), &["species.boid.count=77"]);
    desktop.folder.write("link", shared.to_link("https://example.org/").unwrap());
    let mut xclip = Command::new("xclip");
    xclip.args(["-quiet", "-selection", "clipboard"]).arg(desktop.folder.path("link")).stderr(Stdio::null());
    desktop.helpers.push(xclip.env("DISPLAY", &desktop.display).spawn().expect("scripts/test installs xclip"));
    // It takes a moment to own the clipboard.
    let mut paste = Command::new("xclip");
    paste.args(["-out", "-selection", "clipboard"]).env("DISPLAY", &desktop.display);
    wait_until(|| paste.output().unwrap().stdout.starts_with(b"https:"));
    desktop.xdotool("key ctrl+v");
    desktop.await_title("link, 77 boids");

    desktop.folder.write("answer", "saved.toml");
    desktop.xdotool("key ctrl+s");
    wait_until(|| desktop.folder.path("saved.toml").exists());
    assert_eq!(Scenario::from_toml(&desktop.folder.read("saved.toml"), "saved"), Ok(shared));
    desktop.quit();
}

#[test]
fn it_goes_on_from_a_checkpoint_and_shows_its_warnings() {
    let folder = Folder::new();
    folder.write("mine.toml", FLOCK);
    folder.murmur(
        "run mine.toml --set look.background=#402010 --set species.boid.cohesion.weight=1 --steps 3 --checkpoint c",
    );
    let desktop = Desktop::run(Protocol::X11, folder, "--resume c");
    desktop.await_colour([0x40, 0x20, 0x10], 500_000);
    desktop.await_colour([0xff, 0xd1, 0x80], 3);
    desktop.quit();
}

#[test]
fn saving_a_rules_file_swaps_the_rule_and_a_bad_one_leaves_it_running() {
    let rule = |statement: &str| {
        format!(
            "fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {{ {statement} return Vector(); }}"
        )
    };
    let folder = Folder::new();
    let species = "attributes.warmth = 0, custom.file = 'rule.wgsl', speed";
    let look = "look.colour_by = 'warmth'\nlook.attribute = { range = [0, 1], colours = ['#2040c0', '#e0a020'] }";
    folder.write("mine.toml", format!("{}\n{look}", FLOCK.replace("speed", species)));
    folder.write("rule.wgsl", rule(""));
    let desktop = Desktop::run(Protocol::X11, folder, "mine.toml");
    desktop.await_colour([0x20, 0x40, 0xc0], 5000);
    desktop.folder.write("rule.wgsl", rule("(*next).warmth = 1.0;"));
    desktop.await_colour([0xe0, 0xa0, 0x20], 5000);
    desktop.folder.write("rule.wgsl", rule("(*next).wramth = 0.0;"));
    desktop.await_colour([0xff, 0x8a, 0x80], 3);
    desktop.await_motion();
    desktop.await_colour([0xe0, 0xa0, 0x20], 5000);
    desktop.quit();
}

#[test]
fn a_change_outlasts_an_edit_to_the_file_and_saving_keeps_the_comments() {
    let desktop = Desktop::open(Protocol::X11);
    desktop.xdotool("key c");
    wait_until(|| desktop.folder.path(UNSAVED).exists());
    let commented = format!("# Mine\n{} # a few more\n", FLOCK.replace("200", "300"));
    desktop.folder.write("mine.toml", &commented);
    desktop.await_title("300 boids");
    desktop.xdotool("key ctrl+s");
    wait_until(|| !desktop.folder.path(UNSAVED).exists());
    let saved = commented.replace("'\nspecies", "'\nlook.colour_by = \"heading\"\nspecies");
    assert_eq!(desktop.folder.read("mine.toml"), saved);
    desktop.quit();
}

#[test]
fn saving_keeps_an_edit_that_does_not_load_and_asks_about_a_clash() {
    let desktop = Desktop::open(Protocol::X11);
    desktop.xdotool("key c");
    desktop.await_title("(unsaved work)");
    let misspelt = format!("{FLOCK}\nspecies.bat.cuont = 5\n");
    desktop.folder.write("mine.toml", &misspelt);
    desktop.xdotool("key ctrl+s");
    let joined = misspelt.replace("'\nspecies", "'\nlook.colour_by = \"heading\"\nspecies");
    wait_until(|| desktop.folder.read("mine.toml") == joined);

    let clashing = joined.replace("heading", "fed");
    desktop.folder.write("mine.toml", &clashing);
    desktop.folder.write("answer", "other.toml");
    desktop.xdotool("key c key ctrl+s");
    desktop.await_title("other.toml");
    assert_eq!(desktop.folder.read("mine.toml"), clashing);
    desktop.quit();
}

#[test]
fn the_next_start_offers_what_was_not_saved_and_joins_it_with_later_edits() {
    let mut first = Desktop::open(Protocol::X11);
    first.xdotool("key c");
    first.await_title("(unsaved work)");
    first.press_quit();
    let edited = FLOCK.replace("200", "300");
    first.folder.write("mine.toml", &edited);

    let folder = Folder::new();
    fs::create_dir_all(folder.path(UNSAVED).parent().unwrap()).unwrap();
    folder.write(UNSAVED, first.folder.read(UNSAVED));
    folder.write("other.toml", FLOCK.replace("123456", "402010"));
    let second = Desktop::run(Protocol::X11, folder, "other.toml");
    second.await_colour([0x40, 0x20, 0x10], 500_000);
    // Work that goes on beside the offer is kept apart from it.
    second.xdotool("key c");
    wait_until(|| second.folder.path("data/murmuration/unsaved-2.toml").exists());
    // From the end, the stops are the flock and the offer's two answers. The focus moves by one in a frame.
    for key in ["shift+Tab", "shift+Tab", "shift+Tab", "Return"] {
        second.xdotool(&format!("key {key}"));
        second.await_frames();
    }
    second.await_title("mine.toml, 300 boids");
    second.xdotool("key ctrl+s");
    wait_until(|| !second.folder.path(UNSAVED).exists());
    assert_eq!(scenario(&first.folder.read("mine.toml")), changed(&scenario(&edited), &["look.colour_by=heading"]));
    assert_mentions(&second.folder.read("data/murmuration/unsaved-2.toml"), &["other.toml", "heading"]);
    second.quit();
}

#[test]
fn a_clip_has_the_flock_without_the_panel_and_is_finished_on_quitting() {
    let mut desktop = Desktop::open(Protocol::X11);
    desktop.await_colour([0x12, 0x34, 0x56], 500_000);
    desktop.xdotool("key m");
    // The button has turned red.
    wait_until(|| desktop.screen().contains(&[0xb3, 0x26, 0x2a]));
    (0..3).for_each(|_| desktop.await_motion());
    desktop.press_quit();
    let mut decoding = Command::new("ffmpeg");
    decoding.args(["-loglevel", "error", "-i"]).arg(desktop.folder.path("murmuration-1.mp4"));
    // A slow viewer repeats frames, of which one each is enough.
    decoding.args(["-vf", "mpdecimate,setpts=N/FRAME_RATE/TB"]);
    let video = decoding.args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]).output().unwrap().stdout;
    let frames: Vec<_> = video.chunks(3 * (WIDTH - 344) * HEIGHT).map(|frame| frame.as_chunks::<3>().0).collect();
    assert!(
        frames.len() >= 2
            && frames.iter().all(|frame| frame.len() == frames[0].len())
            && frames[0] != frames[frames.len() - 1]
    );
    let is_background =
        |pixel: &&[u8; 3]| pixel.iter().zip([0x12, 0x34, 0x56]).all(|(level, own)| level.abs_diff(own) < 6);
    assert!(frames[0].iter().step_by(WIDTH - 344).filter(is_background).count() > HEIGHT / 2);
}
