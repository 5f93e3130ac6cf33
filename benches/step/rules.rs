//! The few numbers of a benchmark scenario that the baselines need.

use murmuration::Scenario;

#[derive(Clone, Copy)]
pub struct Rules {
    pub dimensions: usize,
    /// The world is a wrapping square or cube, this many cells across.
    pub cells: usize,
    pub size: f32,
    pub radius: f32,
    pub separation_radius: f32,
    pub separation: f32,
    pub alignment: f32,
    pub cohesion: f32,
    pub speed: f32,
}

impl Rules {
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let (species, size) = (&scenario.species[0], scenario.world.size[0] as f32);
        let radius = species.vision.as_ref()?.radius? as f32;
        Some(Self {
            dimensions: scenario.dimensions(),
            cells: (size / radius) as usize,
            size,
            radius,
            separation_radius: species.separation.as_ref()?.radius as f32,
            separation: species.separation.as_ref()?.weight as f32,
            alignment: species.alignment.as_ref()?.weight as f32,
            cohesion: species.cohesion.as_ref()?.weight as f32,
            speed: species.speed.max? as f32,
        })
    }

    pub fn cell_count(&self) -> usize {
        self.cells.pow(self.dimensions as u32)
    }
}
