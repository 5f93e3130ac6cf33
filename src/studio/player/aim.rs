//! Finds where the boid under a pixel is, so that in 3D a tool can put things as far ahead as that.

use glam::{Vec2, Vec3};

use super::arrived;
use crate::{GpuError, Readback, Simulation};

#[derive(Debug, Default)]
pub(crate) struct Aim {
    /// The pixel that was last asked about.
    pub pixel: Option<Vec2>,
    /// The latest answer. `None` if no boid was near.
    pub boid: Option<Vec3>,
    asked_id: Option<Readback<Option<u32>>>,
    asked_place: Option<Readback<Option<[Vec3; 2]>>>,
}

impl Aim {
    pub fn ask(&mut self, pixel: Vec2, id: Readback<Option<u32>>) {
        (self.pixel, self.asked_id, self.asked_place) = (Some(pixel), Some(id), None);
    }

    pub fn is_waiting(&self) -> bool {
        self.asked_id.is_some() || self.asked_place.is_some()
    }

    pub fn update(&mut self, simulation: &Simulation) -> Result<(), GpuError> {
        if let Some(id) = arrived(&mut self.asked_id)? {
            self.asked_place = id.map(|id| simulation.locate(id));
            self.boid.take_if(|_| id.is_none());
        }
        if let Some(found) = arrived(&mut self.asked_place)? {
            self.boid = found.map(|[position, _]| position);
        }
        Ok(())
    }
}
