//! Aims the camera as the scenario says: by its timeline, after a species' centre, or riding with a boid.

use glam::Vec3;

use super::{Chase, Frame};
use crate::{Metrics, Readback, Simulation};

pub(crate) struct Director {
    frame: Frame,
    chase: Chase,
    /// Of the last frame, in steps.
    moment: f64,
}

/// What the camera goes with.
pub(crate) enum Subject {
    /// Its position and velocity.
    Boid([Vec3; 2]),
    Species(Box<Metrics>),
}

impl Director {
    pub fn new(frame: Frame) -> Self {
        Self { frame, chase: Chase::default(), moment: 0.0 }
    }

    /// The frame at `blend` of the way through the last step. It waits for the subject.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn frame_at(&mut self, simulation: &Simulation, blend: f32) -> Result<Frame, crate::Error> {
        let subject = self.find_subject(simulation, blend).map(Readback::wait).transpose()?;
        Ok(self.frame_with(simulation, blend, subject.flatten()))
    }

    /// `None` if the camera goes with nothing.
    pub fn find_subject(&self, simulation: &Simulation, blend: f32) -> Option<Readback<Option<Subject>>> {
        let camera = self.unaimed(simulation, blend).camera;
        if let Some(id) = camera.ride {
            return Some(simulation.locate(id).map(|found| found.map(Subject::Boid)));
        }
        let species = simulation.scenario().species.get_index_of(camera.track.as_ref()?)?;
        let of_species =
            move |all: Vec<Metrics>| (all[species].count > 0).then(|| Subject::Species(all[species].into()));
        Some(simulation.read_metrics().map(of_species))
    }

    pub fn frame_with(&mut self, simulation: &Simulation, blend: f32, subject: Option<Subject>) -> Frame {
        let (scenario, frame) = (simulation.scenario(), self.unaimed(simulation, blend));
        let moment = frame.moment(simulation.step_count());
        let seconds = (moment - std::mem::replace(&mut self.moment, moment)).abs() / scenario.steps_per_second;
        let ago = (blend - 1.0) * simulation.present_dt() as f32;
        let place = match subject {
            Some(Subject::Boid([position, velocity])) => {
                self.chase.turn_with(velocity, seconds);
                position + ago * velocity
            }
            Some(Subject::Species(metrics)) => metrics.centre_after(ago),
            None => return frame,
        };
        Frame { camera: self.chase.aimed(frame.camera.clone(), place, scenario), ..frame }
    }

    fn unaimed(&self, simulation: &Simulation, blend: f32) -> Frame {
        let frame = Frame { blend, ..self.frame.clone() };
        let camera = simulation.scenario().directed(frame.camera.clone(), frame.moment(simulation.step_count()));
        Frame { camera, ..frame }
    }
}
