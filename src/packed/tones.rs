//! The few colours that a packed boid can have, and what they stand for.

use glam::Vec3;

use crate::{
    render::palette::{self, Appearance},
    scenario::{Colour, ColourBy, Look, Scenario},
};

pub(super) const ABSENT: u32 = 2;
const FIRST_SHADE: u32 = 3;
const SHADES: u32 = 13;
/// A boid's colour in 4 bits: its species' own, gold, none as it is out of range, or a shade of the look's ramp.
pub(super) const TONES: [(&str, u32); 5] =
    [("OWN", 0), ("FED", 1), ("ABSENT", ABSENT), ("FIRST_SHADE", FIRST_SHADE), ("SHADES", SHADES)];

pub(super) fn shades(look: &Look) -> Vec<Colour> {
    (0..SHADES as usize).map(|index| shade(look, index)).collect()
}

/// Gold, unless another colour of the picture could be taken for that.
pub(super) fn fed_colour(scenario: &Scenario) -> Colour {
    const LEAST_DISTANCE: f32 = 90.0;
    let mut others: Vec<_> = (0..scenario.species.len()).map(|index| Appearance::of(scenario, index).colour).collect();
    match scenario.look.colour_by {
        ColourBy::Fed => return palette::FED,
        ColourBy::Species => {}
        _ => others.extend(shades(&scenario.look)),
    }
    others.push(scenario.look.background);
    let place = |Colour(channels): &Colour| Vec3::from(channels.map(f32::from));
    let room = |own: &Colour| others.iter().map(|other| place(own).distance(place(other))).fold(f32::MAX, f32::min);
    let choices = [palette::FED, Colour::hex(0xffffff), Colour::hex(0xff00ff), Colour::hex(0x808080)];
    choices.into_iter().find(|own| room(own) > LEAST_DISTANCE).unwrap_or(palette::FED)
}

/// What a species' first and last shades stand for, if they are the ends of a scale.
pub(super) fn shade_range(look: &Look, appearance: &Appearance) -> Option<[f64; 2]> {
    match look.colour_by {
        ColourBy::Speed => Some(appearance.speed_range),
        ColourBy::Force => Some([0.0, appearance.most_force]),
        ColourBy::Crowding => Some([0.0, appearance.most_neighbours]),
        ColourBy::Attribute => Some(appearance.attribute_range).filter(|[low, high]| low < high),
        _ => None,
    }
}

/// Matches `tone_of` in `shaders/packed/pack.wesl`.
fn shade(look: &Look, index: usize) -> Colour {
    if look.colour_by == ColourBy::Effort {
        let [rest, force, speed] = palette::EFFORT.map(|Colour(channels)| Vec3::from(channels.map(f32::from)));
        let mixed = rest + (force - rest) * (index / 3).min(3) as f32 / 3.0 + (speed - rest) * (index % 3) as f32 / 2.0;
        return Colour(mixed.round().to_array().map(|channel| channel as u8));
    }
    let ramp = palette::ramp(look);
    let (Colour(below), Colour(above)) = (ramp[index / 2], ramp[index.div_ceil(2)]);
    Colour(std::array::from_fn(|channel| below[channel].midpoint(above[channel])))
}
