//! Aims the camera as the scenario says: by its timeline, after a species' centre, or riding with a boid.

use super::{Chase, Frame};
use crate::{Error, Simulation};

pub(crate) struct Director {
    frame: Frame,
    chase: Chase,
    /// Of the last frame, in steps.
    moment: f64,
}

impl Director {
    pub fn new(frame: Frame) -> Self {
        Self { frame, chase: Chase::default(), moment: 0.0 }
    }

    /// The frame at `blend` of the way through the last step.
    pub fn frame_at(&mut self, simulation: &Simulation, blend: f32) -> Result<Frame, Error> {
        let (scenario, frame) = (simulation.scenario(), Frame { blend, ..self.frame.clone() });
        let moment = frame.moment(simulation.step_count());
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
