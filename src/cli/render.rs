//! `murmur render`

use std::path::PathBuf;

use anyhow::Result;

use super::{failure::bad_input, flock::Flock, outputs::Outputs, progress::Progress};
use crate::render::{Canvas, Frame};

/// Draws a run into a file
#[derive(clap::Args)]
pub(super) struct Render {
    #[command(flatten)]
    flock: Flock,
    /// How many steps to take
    #[arg(long, value_name = "N")]
    steps: u64,
    /// A .png file, for the last frame
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: (u32, u32),
}

impl Render {
    pub fn run(self) -> Result<()> {
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(bad_input(format!("{}: expected a name that ends in .png", self.out.display())));
        }
        let mut simulation = self.flock.simulation()?;
        let progress = Progress::new(self.steps, "steps")?;
        let mut file = Outputs::default().create(&self.out)?;
        let frame = Frame::new(simulation.scenario(), self.size.0, self.size.1);
        let mut canvas = Canvas::new(simulation.gpu());

        // Only the last steps leave a trail that still shows.
        let traced = self.steps.min(2 * simulation.scenario().look.trails.ceil() as u64);
        progress.run(&mut simulation, self.steps - traced, |_| Ok(()))?;
        for _ in 0..traced {
            progress.run(&mut simulation, 1, |simulation| Ok(canvas.renderer.trace(simulation, &frame)?))?;
        }
        canvas.draw(&simulation, &frame)?.wait()?.write_png(&mut file)?;
        file.finish()?;
        progress.conclude(&simulation)
    }
}

pub(super) fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Canvas::MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| format!("expected a width and a height from 1 to {}, such as 1920x1080", Canvas::MAX_SIDE))
}
