//! The real window, on a virtual X server, driven by xdotool.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::support::{Folder, wait_until};

const WIDTH: usize = 1440;
const HEIGHT: usize = 810;

const FLOCK: &str = "world.size = [400, 300]
look.background = '#123456'
species.boid = { count = 200, speed = { min = 1, max = 1 }, look = { length = 12, colour = '#558cf4' } }";

struct Desktop {
    folder: Folder,
    display: String,
    server: Child,
    murmur: Child,
}

impl Desktop {
    fn open() -> Self {
        let folder = Folder::new();
        folder.write("mine.toml", FLOCK);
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
                &format!("{WIDTH}x{HEIGHT}x24"),
                "-fbdir",
            ])
            .arg(folder.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .expect("scripts/test installs Xvfb");
        let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let murmur = folder
            .command("mine.toml")
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap();
        let desktop = Self { folder, display, server, murmur };
        desktop.await_title("mine.toml, 200 boids -");
        desktop.on_window("windowfocus %1 mousemove 1430 800");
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

    /// The screen right of the panel. The server's file ends with its pixels, as blue, green, red and a spare byte.
    fn stage(&self) -> Vec<[u8; 3]> {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let rows = dump[dump.len() - 4 * WIDTH * HEIGHT..].as_chunks::<4>().0.chunks(WIDTH);
        rows.flat_map(|row| &row[340..]).map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    #[track_caller]
    fn await_colour(&self, colour: [u8; 3], pixels: usize) {
        wait_until(|| self.stage().iter().filter(|&&pixel| pixel == colour).count() > pixels);
    }

    /// The time that the program and its software driver have run, in clock ticks.
    fn ticks(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.murmur.id())).unwrap();
        status.split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ")
    }

    fn quit(mut self) {
        self.xdotool("key q");
        wait_until(|| self.murmur.try_wait().unwrap().is_some());
        assert!(self.murmur.wait().unwrap().success());
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for child in [&mut self.murmur, &mut self.server] {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[test]
fn it_draws_moves_takes_a_slider_change_and_quits() {
    let desktop = Desktop::open();
    // The colours are the file's to the bit, as they are in a PNG.
    desktop.await_colour([0x12, 0x34, 0x56], 500_000);
    desktop.await_colour([0x55, 0x8c, 0xf4], 5000);
    let before = desktop.stage();
    wait_until(|| desktop.stage().iter().zip(&before).filter(|(now, then)| now != then).count() > 20_000);

    desktop.xdotool("key space");
    desktop.await_title("paused");
    // A whole second passes with no work.
    wait_until(|| {
        let ticks = desktop.ticks();
        sleep(Duration::from_secs(1));
        ticks == desktop.ticks()
    });
    // The left end of the flock-size slider.
    desktop.xdotool("mousemove 110 176 sleep 0.3 mousedown 1");
    desktop.await_title("mine.toml, 1 boids, paused");
    desktop.xdotool("mouseup 1");
    desktop.quit();
}

#[test]
fn it_keeps_its_state_through_resizing_and_a_bad_edit_and_reloads_a_good_one() {
    let desktop = Desktop::open();
    desktop.xdotool("key p key h");
    desktop.await_title("paused");
    let screenshot = |number: u32| {
        desktop.xdotool("key s");
        let path = desktop.folder.path(&format!("murmuration-{number}.png"));
        wait_until(|| path.exists());
        std::fs::read(path).unwrap()
    };
    let before = screenshot(1);
    // X has no window of size zero; `Screen` treats that like any frame that it can't draw.
    for size in ["800 1", "1 1", "1440 810"] {
        desktop.on_window(&format!("windowsize --sync %1 {size} sleep 0.3"));
    }
    desktop.folder.write("mine.toml", FLOCK.replace("count = 200", "cuont = 300"));
    desktop.await_colour([0xff, 0x8a, 0x80], 3);
    assert!(screenshot(2) == before);

    desktop.folder.write("mine.toml", FLOCK.replace("count = 200", "count = 300").replace("123456", "402010"));
    desktop.await_title("300 boids");
    desktop.await_colour([0x40, 0x20, 0x10], 500_000);
    desktop.quit();
}
