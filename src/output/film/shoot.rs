//! Draws a run's frames with the viewer's renderer.

use anyhow::Result;

use super::Film;
use crate::{
    Readback, Simulation,
    gpu::InFlight,
    output::Closed,
    render::{Canvas, Frame, Picture},
    scenario::Vector,
};

/// Takes pictures into a file of some format.
pub(crate) trait Sink {
    fn add(&mut self, picture: &Picture) -> Result<()>;

    /// Completes what has been written.
    fn close(self: Box<Self>) -> Result<Closed>;
}

pub(crate) struct Shoot {
    canvas: Canvas,
    frame: Frame,
    trails: f64,
    sink: Box<dyn Sink>,
    /// The sink takes each picture while the GPU works on the next.
    pictures: InFlight<Picture>,
}

impl Shoot {
    pub fn new(simulation: &Simulation, frame: Frame, sink: Box<dyn Sink>) -> Self {
        Self {
            canvas: Canvas::new(simulation.gpu()),
            frame,
            trails: simulation.scenario().look.trails,
            sink,
            pictures: InFlight::default(),
        }
    }

    fn pass_on(&mut self, next: Option<Readback<Picture>>) -> Result<()> {
        self.pictures.exchange(next)?.map_or(Ok(()), |picture| self.sink.add(&picture))
    }

    /// The camera's orbit goes by the run's own clock.
    fn frame_at(&self, simulation: &Simulation, blend: f32) -> Result<Frame> {
        let seconds =
            (simulation.step_count() as f64 - f64::from(1.0 - blend)) / simulation.scenario().steps_per_second;
        let mut frame = Frame { blend, ..self.frame.clone() };
        frame.camera.orbit_for(seconds);
        let scenario = simulation.scenario();
        if let Some(species) = frame.camera.tracked(scenario) {
            let centre = simulation.read_metrics().wait()?[species].centre_after((blend - 1.0) * scenario.dt as f32);
            frame.camera.centre = Some(Vector::truncated(centre, scenario.dimensions()));
        }
        Ok(frame)
    }
}

impl Film for Shoot {
    /// After four times its length, less than a hundred-thousandth of a trail is left.
    fn lead_in(&self) -> u64 {
        (4.0 * self.trails).ceil() as u64
    }

    fn follow(&mut self, simulation: &mut Simulation, is_lead_in: bool) -> Result<()> {
        if is_lead_in {
            self.canvas.renderer.trace(simulation, &self.frame_at(simulation, 1.0)?)?;
        }
        Ok(())
    }

    fn add_frame(&mut self, simulation: &Simulation, blend: f32) -> Result<()> {
        let picture = self.canvas.draw(simulation, &self.frame_at(simulation, blend)?)?;
        self.pass_on(Some(picture))
    }

    fn catch_up(&mut self) -> Result<()> {
        self.pass_on(None)
    }

    fn close(self: Box<Self>) -> Result<Closed> {
        self.sink.close()
    }
}
