//! Draws a run's frames with the viewer's renderer.

use anyhow::Result;

use super::{Film, Shutter, shutter::Exposure};
use crate::{
    Readback, Simulation,
    gpu::InFlight,
    output::Closed,
    render::{Canvas, Chase, Frame, Picture},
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
    chase: Chase,
    /// Of the last frame, in steps.
    moment: f64,
    trails: f64,
    shutter: Shutter,
    exposure: Exposure,
    sink: Box<dyn Sink>,
    /// The sink takes each picture while the GPU works on the next.
    pictures: InFlight<Picture>,
}

impl Shoot {
    pub fn new(simulation: &Simulation, frame: Frame, shutter: Shutter, sink: Box<dyn Sink>) -> Self {
        Self {
            canvas: Canvas::new(simulation.gpu()),
            frame,
            chase: Chase::default(),
            moment: 0.0,
            trails: simulation.scenario().at_most().look.trails,
            shutter,
            exposure: Exposure::default(),
            sink,
            pictures: InFlight::default(),
        }
    }

    fn pass_on(&mut self, next: Option<Readback<Picture>>) -> Result<()> {
        let frame = self.pictures.exchange(next)?.and_then(|picture| self.exposure.add(picture, self.shutter));
        frame.map_or(Ok(()), |picture| self.sink.add(&picture))
    }

    fn frame_at(&mut self, simulation: &Simulation, blend: f32) -> Result<Frame> {
        let (scenario, frame) = (simulation.scenario(), Frame { blend, ..self.frame.clone() });
        let moment = frame.moment(simulation);
        let seconds = (moment - std::mem::replace(&mut self.moment, moment)).abs() / scenario.steps_per_second;
        let camera = scenario.directed(frame.camera.clone(), moment);
        let ago = (blend - 1.0) * simulation.present_dt() as f32;
        let subject = match (camera.ride, camera.track.as_ref().and_then(|name| scenario.species.get_index_of(name))) {
            (Some(id), _) => simulation.locate(id).wait()?.map(|[position, velocity]| {
                self.chase.turn_with(velocity, seconds);
                position + ago * velocity
            }),
            (None, Some(species)) => {
                let metrics = simulation.read_metrics().wait()?[species];
                (metrics.count > 0).then(|| metrics.centre_after(ago))
            }
            (None, None) => None,
        };
        Ok(Frame {
            camera: subject.map_or(camera.clone(), |subject| self.chase.aimed(camera, subject, scenario)),
            ..frame
        })
    }
}

impl Film for Shoot {
    /// After four times its length, less than a hundred-thousandth of a trail is left.
    fn lead_in(&self) -> u64 {
        (4.0 * self.trails).ceil() as u64
    }

    fn follow(&mut self, simulation: &mut Simulation, is_lead_in: bool) -> Result<()> {
        if is_lead_in {
            let frame = self.frame_at(simulation, 1.0)?;
            self.canvas.renderer.trace(simulation, &frame)?;
        }
        Ok(())
    }

    fn add_frame(&mut self, simulation: &Simulation, blend: f32) -> Result<()> {
        // Before the last step, boids are taken back along their velocities.
        self.shutter.lags().try_for_each(|lag| {
            let frame = self.frame_at(simulation, blend - lag)?;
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
