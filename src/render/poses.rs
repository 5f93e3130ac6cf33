//! How each boid is placed and holds itself, for a program that draws the flock with its own meshes.

use glam::Vec3;

use super::{Frame, Renderer};
use crate::{
    gpu::{Bindings, Gpu, Query, Readback, Target, gpu_struct, largest_buffer},
    simulation::{Error, Simulation, require_at_most},
};

gpu_struct!(
    /// One boid, in 64 bytes. WGSL lays out a struct of these fields in the same way.
    pub Pose in "lit/publish" {
        /// In 2D, z is 0.
        position: Vec3,
        /// From nose to tail. It shrinks while a boid fades, and is 0 where there is no boid.
        length: f32,
        /// A unit vector along its body.
        forward: Vec3,
        /// How far it is through a beat of its wings or tail, from 0 to 1.
        wing_phase: f32,
        /// A unit vector out of its back, which leans as it banks. A 2D world is seen from -z.
        up: Vec3,
        /// From 0 while it glides or sits, to 1.
        wing_amplitude: f32,
        /// Linear, and as the scenario's `colour_by` has it.
        colour: Vec3,
        /// The low 32 bits of its id. It is `u32::MAX` for one that has died, and where there is no boid.
        id: u32,
    }
);

/// Keeps a [`Pose`] and the attributes of each boid on the GPU, in the order of [`Simulation::slots`].
#[derive(Debug)]
pub struct Poses {
    renderer: Renderer,
    poses: wgpu::Buffer,
    attributes: wgpu::Buffer,
    count: u32,
    attribute_count: u64,
}

impl Poses {
    /// It has none until [`Poses::update`].
    pub fn new(gpu: &Gpu) -> Self {
        let [poses, attributes] = Self::buffers(gpu, 0, 0);
        Self { renderer: Renderer::new(gpu, Target::LIGHT), poses, attributes, count: 0, attribute_count: 0 }
    }

    fn buffers(gpu: &Gpu, count: u64, attribute_count: u64) -> [wgpu::Buffer; 2] {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
        [("Poses::poses", size_of::<Pose>() as u64), ("Poses::attributes", 4 * attribute_count)]
            .map(|(label, bytes)| gpu.buffer(label, count * bytes, usage))
    }

    /// Records the work for the flock as it is at `blend` of the way through its last step, from 0 to 1. The buffers
    /// are replaced only when the number of slots or of attributes has changed.
    ///
    /// # Errors
    /// If the adapter has no buffer that is large enough, or has failed.
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, flock: &Simulation, blend: f32) -> Result<(), Error> {
        let (gpu, scenario) = (flock.gpu(), flock.scenario());
        let (count, attribute_count) = (flock.slot_count(), scenario.attribute_names().len() as u64);
        if (self.count, self.attribute_count) != (count, attribute_count) {
            let widest = (size_of::<Pose>() as u64).max(4 * attribute_count);
            require_at_most("poses", count.into(), largest_buffer(&gpu.device().limits()) / widest)?;
            [self.poses, self.attributes] = Self::buffers(gpu, count.into(), attribute_count);
            (self.count, self.attribute_count) = (count, attribute_count);
        }
        let frame = Frame { blend, ..Frame::new(scenario, 1, 1) };
        Ok(self.renderer.publish_poses(encoder, flock, &frame, &self.published())?)
    }

    /// How many poses there are. Where a population can change, some of them have no boid.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// An array of [`Pose`], which binds as a vertex or a storage buffer.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.poses
    }

    /// Likewise, for each pose an `f32` for each of [`Scenario::attribute_names`](crate::Scenario::attribute_names).
    pub fn attributes(&self) -> &wgpu::Buffer {
        &self.attributes
    }

    /// Asks for what both buffers hold, for a host that draws on another device. First submit the update.
    pub fn read(&self) -> Readback<(Vec<Pose>, Vec<f32>)> {
        let attributes = Query::values(&self.attributes, u64::from(self.count) * self.attribute_count);
        Query::values(&self.poses, self.count.into()).and(attributes).ask(&self.renderer.gpu)
    }

    fn published(&self) -> Bindings {
        Bindings::from_pairs(&[("published_poses", &self.poses), ("published_attributes", &self.attributes)])
    }

    /// All of its buffers.
    #[cfg(page_engine)]
    pub(crate) fn bindings(&self) -> Bindings {
        self.published().and(&self.renderer.buffers())
    }
}
