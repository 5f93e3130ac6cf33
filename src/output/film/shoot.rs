//! Draws a run's frames with the viewer's renderer.

use anyhow::Result;

use super::{Film, Shutter, shutter::Exposure};
use crate::{
    Readback, Simulation,
    output::Closed,
    render::{Canvas, Director, Frame, Picture},
};

/// Takes pictures into a file of some format.
pub(crate) trait Sink {
    fn add(&mut self, picture: &Picture) -> Result<()>;

    /// Completes what has been written.
    fn close(self: Box<Self>) -> Result<Closed>;
}

pub(crate) struct Shoot {
    canvas: Canvas,
    director: Director,
    trails: f64,
    shutter: Shutter,
    exposure: Exposure,
    sink: Box<dyn Sink>,
    /// The sink takes each picture while the GPU works on the next.
    in_flight: Option<Readback<Picture>>,
}

impl Shoot {
    pub fn new(simulation: &Simulation, frame: Frame, shutter: Shutter, sink: Box<dyn Sink>) -> Self {
        Self {
            canvas: Canvas::new(simulation.gpu()),
            director: Director::new(frame),
            trails: simulation.scenario().at_most().look.trails,
            shutter,
            exposure: Exposure::default(),
            sink,
            in_flight: None,
        }
    }

    fn pass_on(&mut self, next: Option<Readback<Picture>>) -> Result<()> {
        let arrived = std::mem::replace(&mut self.in_flight, next).map(Readback::wait).transpose()?;
        let frame = arrived.and_then(|picture| self.exposure.add(picture, self.shutter));
        frame.map_or(Ok(()), |picture| self.sink.add(&picture))
    }
}

impl Film for Shoot {
    /// After four times its length, less than a hundred-thousandth of a trail is left.
    fn lead_in(&self) -> u64 {
        (4.0 * self.trails).ceil() as u64
    }

    fn follow(&mut self, simulation: &mut Simulation, is_lead_in: bool) -> Result<()> {
        if is_lead_in {
            let frame = self.director.frame_at(simulation, 1.0)?;
            self.canvas.renderer.trace(simulation, &frame)?;
        }
        Ok(())
    }

    fn add_frame(&mut self, simulation: &Simulation, blend: f32) -> Result<()> {
        // Before the last step, boids are taken back along their velocities.
        self.shutter.lags().try_for_each(|lag| {
            let frame = self.director.frame_at(simulation, blend - lag)?;
            let picture = self.canvas.draw(simulation, &frame)?;
            self.pass_on(Some(picture))
        })
    }

    fn catch_up(&mut self) -> Result<()> {
        self.pass_on(None)
    }

    fn close(self: Box<Self>) -> Result<Closed> {
        self.sink.close()
    }
}
