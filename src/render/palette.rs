//! The colours and scales that the renderer and its legend share.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    geometry::{Creature, Panorama, srgb_of},
    scenario::{BANK, Colour, ColourBy, Draw, Look, MAX_FIELDS, Scenario, Sea, Shape, Sky},
};

/// For species that name no colour. Each shows on a dark and on a light background.
const SPECIES: [u32; 8] = [0x6fb1ff, 0xff6b57, 0xffc94d, 0x52d6a4, 0xc792ff, 0xff8fc7, 0xa3d95b, 0x4dd4e8];
/// For fields that name none. The species show on each.
const FIELDS: [u32; MAX_FIELDS] = [0x2f7d4f, 0x8a5a2b, 0x5d4a9c, 0x2a6f8a];
const SEQUENCE: [u32; 7] = [0x4a4fc4, 0x3b84e0, 0x25b3c4, 0x4fcf7f, 0xe3cb3a, 0xf58f2c, 0xec4540];
/// Round the compass from the right, through up.
const HUES: [u32; 7] = [0xff6a5c, 0xf2c53d, 0x5fd97a, 0x35d0dd, 0x6b8cff, 0xdc78f0, 0xff6a5c];
pub(crate) const FED: Colour = Colour::hex(0xffd700);
pub(crate) const PREDATOR_IN_SIGHT: Colour = Colour::hex(0x2ea84f);
pub(crate) const PREDATOR_CLOSE: Colour = Colour::hex(0xff9420);
/// The effort mode's colours for rest, full force and full speed.
pub(crate) const EFFORT: [Colour; 3] = [Colour::hex(0x000026), Colour::hex(0xff0026), Colour::hex(0x00b226)];

pub(crate) fn ramp(look: &Look) -> [Colour; 7] {
    let own = look.attribute.as_ref().map_or(&[][..], |attribute| &attribute.colours);
    match look.colour_by {
        ColourBy::Attribute if !own.is_empty() => stops_through(own),
        ColourBy::Heading | ColourBy::Flock => HUES.map(Colour::hex),
        ColourBy::Effort => std::array::from_fn(|stop| EFFORT[stop.min(2)]),
        ColourBy::Fed => [FED; 7],
        ColourBy::Alarm => std::array::from_fn(|stop| if stop < 3 { PREDATOR_IN_SIGHT } else { PREDATOR_CLOSE }),
        _ => SEQUENCE.map(Colour::hex),
    }
}

/// A ramp's seven stops, from one or more colours.
fn stops_through(colours: &[Colour]) -> [Colour; 7] {
    std::array::from_fn(|stop| {
        let (below, sixths) = (stop * (colours.len() - 1) / 6, stop * (colours.len() - 1) % 6);
        let [Colour(low), Colour(high)] = [colours[below], colours[below + usize::from(sixths > 0)]];
        let mixed = |channel: usize| usize::from(low[channel]) * (6 - sixths) + usize::from(high[channel]) * sixths;
        Colour(std::array::from_fn(|channel| (mixed(channel) / 6) as u8))
    })
}

/// The values of the shown attribute at the two ends of the ramp.
pub(crate) fn attribute_range(scenario: &Scenario) -> Option<[f64; 2]> {
    let name = scenario.attribute_names()[scenario.shown_attribute()?];
    let starts = scenario.species.values().enumerate().filter_map(|(index, species)| match &species.flight {
        Some(flight) if name == BANK => Some([-flight.max_bank, flight.max_bank]),
        _ => Some(scenario.attribute_draw(index, name)?.range()),
    });
    let given = scenario.look.attribute.as_ref().and_then(|look| look.range);
    given.or(starts.reduce(|[low, high], [least, most]| [low.min(least), high.max(most)])).map(widened)
}

/// What starts alike for all will presumably change by about its own size.
fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    match low {
        _ if (low as f32) < high as f32 => [low, high],
        0.0 => [0.0, 1.0],
        _ => [low - low.abs(), low + low.abs()],
    }
}

/// Only a 3D world has a sky.
pub(crate) fn sky(scenario: &Scenario) -> Option<&Sky> {
    scenario.look.sky.as_ref().filter(|_| scenario.dimensions() == 3 && scenario.look.sea.is_none())
}

pub(super) fn panorama(scenario: &Scenario) -> Option<&Arc<Panorama>> {
    scenario.files.get(sky(scenario)?.file.as_ref()?)?.panorama().ok()
}

pub(crate) fn sea(scenario: &Scenario) -> Option<&Sea> {
    scenario.look.sea.as_ref()
}

/// From 0 to 1, in sRGB.
pub(crate) fn rgb(Colour(channels): Colour) -> Vec3 {
    Vec3::from_array(channels.map(f32::from)) / 255.0
}

pub(crate) fn worm_radius(scenario: &Scenario) -> f64 {
    scenario.look.worm_radius.unwrap_or_else(|| 0.3 * Appearance::of(scenario, scenario.largest_species()).length)
}

/// How one species is drawn, with what its look leaves out filled in.
pub(crate) struct Appearance {
    pub colour: Colour,
    /// What it looks like from afar.
    pub outline: Shape,
    pub length: f64,
    pub width: f64,
    /// The share of length times width that the shape covers; in 3D, on average as it turns.
    pub fill: f64,
    /// The ends of the colour ramp.
    pub speed_range: [f64; 2],
    pub most_force: f64,
    pub most_neighbours: f64,
    /// Empty unless it has the attribute that is shown.
    pub attribute_range: [f64; 2],
}

impl Appearance {
    pub fn of(scenario: &Scenario, index: usize) -> Self {
        let (species, scale) = (&scenario.species[index], scenario.scale(index));
        let (aspect, [flat_fill, turning_fill]) = match species.look.shape {
            Shape::Triangle => (0.67, [0.5, 0.4]),
            Shape::Chevron => (0.7, [0.36, 0.29]),
            Shape::Bird => (1.6, [0.3, 0.22]),
            Shape::Raptor => (2.3, [0.32, 0.23]),
            Shape::Fish => (0.5, [0.42, 0.33]),
        };
        let model = scenario.own_creature(index);
        let aspect = model.as_ref().map_or(aspect, |creature| creature.width.into());
        let outline = match (species.look.shape, &model) {
            (Shape::Triangle | Shape::Chevron, Some(own)) if own.is_winged => Shape::Bird,
            (Shape::Triangle | Shape::Chevron, Some(_)) => Shape::Fish,
            (shape, _) => shape,
        };
        let of_model = model.filter(|creature| creature.model.is_coloured);
        let of_model = of_model.map(|creature| Colour((srgb_of(creature.colour) * 255.0).round().as_u8vec3().into()));
        let length = species.look.length.unwrap_or(0.25 * scale.length);
        let speed = scale.length / scale.time;
        let top_speed = species.speed.max.map_or(2.0 * speed, |max| max * (1.0 + species.speed_spread())).max(1e-9);
        let least_speed = species.speed.min * (1.0 - species.speed_spread());
        let is_fixed = top_speed <= 1.001 * least_speed;

        // Few have more Voronoi neighbours.
        let nearest = species.vision.as_ref().map_or(0, |vision| if vision.voronoi { 10 } else { vision.nearest });
        let mean_neighbours = f64::from(species.count) * scenario.world.share_within(scale.length);
        let has_shown = |place: usize| species.has_attribute(scenario.attribute_names()[place]);
        Self {
            attribute_range: attribute_range(scenario)
                .filter(|_| scenario.shown_attribute().is_some_and(has_shown))
                .unwrap_or_default(),
            colour: species.look.colour.or(of_model).unwrap_or(Colour::hex(SPECIES[index])),
            outline,
            length,
            width: species.look.width.unwrap_or(aspect * length),
            fill: if scenario.dimensions() == 2 { flat_fill } else { turning_fill },
            speed_range: if is_fixed { [0.0, 2.0 * top_speed] } else { [least_speed, top_speed] },
            most_force: 0.1 * speed / scenario.dt,
            most_neighbours: if nearest > 0 { nearest.into() } else { (8.0 * mean_neighbours).max(10.0).round() },
        }
    }

    /// From the axes of the species' creature, which are forward, up and right, to the world's units.
    pub fn scale_of(&self, creature: &Creature) -> Vec3 {
        let length = self.length as f32;
        let across = if creature.width > 1e-3 { self.width as f32 / creature.width } else { length };
        Vec3::new(length, across, across)
    }
}

/// How one field is drawn, with what its look leaves out filled in.
pub(crate) struct FieldAppearance {
    /// The values at the two ends of the ramp.
    pub range: [f64; 2],
    pub colours: [Colour; 7],
    pub opacities: [f64; 7],
}

impl FieldAppearance {
    pub fn of(scenario: &Scenario, index: usize) -> Self {
        let (field, look) = (&scenario.fields[index], &scenario.fields[index].look);
        let at_first = field.draw().filter(|_| field.picture().is_none()).map_or([0.0, 1.0], Draw::range);
        let own = if look.colours.is_empty() { &[Colour::hex(FIELDS[index])] } else { &look.colours[..] };
        let opacity = |stop: usize| look.opacity * if own.len() == 1 { stop as f64 / 6.0 } else { 1.0 };
        Self {
            range: widened(look.range.unwrap_or(at_first)),
            colours: stops_through(own),
            opacities: std::array::from_fn(opacity),
        }
    }
}
