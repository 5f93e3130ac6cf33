//! A species' model in each of its poses. An instancer can't bend a mesh, so each boid takes the pose nearest to its own.

use std::{
    io::{self, Write},
    sync::Arc,
};

use glam::{Vec3, Vec3Swizzles};

use super::{
    mesh::{BINDS, write_material, write_points, write_surface},
    text::{list, triple},
};
use crate::{
    Scenario,
    geometry::{Creature, Vertex, linear_of},
    render::palette::{Appearance, rgb},
    state::memory::Bearing,
};

/// The most poses of one beat.
const MOST_BEATING: usize = 16;

/// Those of its beat come first. After them are gliding, diving and sitting, if the steps keep its wings.
pub(super) struct Prototypes {
    creature: Arc<Creature>,
    beating: usize,
    is_winged: bool,
}

impl Prototypes {
    pub fn of(scenario: &Scenario, species: usize) -> Self {
        let (creature, is_winged) = (scenario.creature(species), scenario.is_winged(species));
        let beating = if is_winged { creature.clips.moving.frames.len().min(MOST_BEATING) } else { 1 };
        Self { creature, beating, is_winged }
    }

    pub fn place_for(&self, Bearing { phase, amplitude, posture, .. }: Bearing) -> usize {
        match posture {
            _ if !self.is_winged => 0,
            1.5.. => self.beating + 2,
            ..-0.5 => self.beating + 1,
            _ if amplitude < 0.5 => self.beating,
            _ => (phase * self.beating as f32).round() as usize % self.beating,
        }
    }

    /// Each with its name, its vertices, and the height of its middle.
    fn poses(&self) -> Vec<(String, &[Vertex], f32)> {
        let Creature { clips, stand, .. } = &*self.creature;
        let beat = |pose: usize| {
            let name = if pose == 0 { "Boid".to_owned() } else { format!("Beat_{pose}") };
            (name, &clips.moving.frames[pose * clips.moving.frames.len() / self.beating][..], 0.0)
        };
        let diving = clips.diving.as_ref().or(clips.gliding.as_ref());
        let held = [
            ("Gliding", clips.gliding.as_ref(), 0.0),
            ("Diving", diving, 0.0),
            ("Sitting", clips.sitting.as_ref(), *stand),
        ];
        let held = held.map(|(name, clip, rise)| (name.to_owned(), &clip.unwrap_or(&clips.moving).frames[0][..], rise));
        (0..self.beating).map(beat).chain(held.into_iter().filter(|_| self.is_winged)).collect()
    }
}

/// They fly along +z, with their backs to +y.
pub(super) fn write(file: &mut impl Write, instancer: &str, scenario: &Scenario, species: usize) -> io::Result<()> {
    let (prototypes, appearance) = (Prototypes::of(scenario, species), Appearance::of(scenario, species));
    let (scope, creature, poses) = (format!("/Flock/{instancer}/Prototypes"), &prototypes.creature, prototypes.poses());
    writeln!(file, "    rel prototypes = {}", list(poses.iter().map(|(name, ..)| format!("<{scope}/{name}>"))))?;
    writeln!(file, "    def Scope \"Prototypes\"\n    {{")?;
    for (place, (name, vertices, rise)) in poses.into_iter().enumerate() {
        if place == 0 {
            writeln!(file, "    def Mesh \"{name}\" ({BINDS})\n    {{\n        rel material:binding = <{scope}/Look>")?;
            write_surface(file, &creature.model, linear_of(rgb(appearance.colour)) / creature.colour)?;
            writeln!(file, "        float3 xformOp:scale = {}", triple(appearance.scale_of(creature).zyx()))?;
            writeln!(file, "        uniform token[] xformOpOrder = [\"xformOp:scale\"]")?;
        } else {
            writeln!(file, "    def Mesh \"{name}\" (references = <{scope}/Boid>)\n    {{")?;
        }
        let turned = |own: Vec3| Vec3::new(-own.z, own.y, own.x);
        let vertex =
            |own: &Vertex| Vertex { position: turned(own.position + rise * Vec3::Y), normal: turned(own.normal) };
        write_points(file, &creature.model, &Vec::from_iter(vertices.iter().map(vertex)))?;
        writeln!(file, "    }}")?;
    }
    write_material(file, &format!("{scope}/Look"))?;
    writeln!(file, "    }}")
}
