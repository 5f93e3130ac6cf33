//! How a scenario is drawn. None of this changes the motion.

use crate::{
    scenario::{Colour, Key, Scenario, Unit, Vector, apply, choice, positive, table, typical},
    wgsl::from_shader,
};

/// Colours and effects.
#[apply(table!)]
#[serde(default)]
pub struct Look {
    /// What a boid's colour shows. It may also be an attribute's name.
    pub colour_by: ColourBy,
    /// How `colour_by` shows an attribute.
    pub attribute: Option<AttributeLook>,
    /// Boids that are nearer than this are coloured as one flock; left out, it suits each species' vision.
    #[schemars(transform = positive, transform = typical(1.0, Unit::LENGTH))]
    pub link: Option<f64>,
    /// The colour behind the boids.
    pub background: Colour,
    /// How many steps a trail lasts; 0 is none.
    #[schemars(range(min = 0, max = 300))]
    pub trails: f64,
    /// How many steps a newborn takes to fade in, and the dead to fade out.
    #[schemars(range(min = 0, max = 120))]
    pub fade: f64,
    /// Outline the world.
    pub outline: bool,
    /// Show the cells in which the largest species looks for neighbours.
    pub grid: bool,
    /// How much distant boids fade in 3D.
    #[schemars(range(min = 0, max = 1))]
    pub haze: f64,
    /// The colour of worms.
    pub worm_colour: Colour,
    /// Their radius; left out, it suits the boids.
    #[schemars(range(min = 0), transform = typical(0.08, Unit::LENGTH))]
    pub worm_radius: Option<f64>,
    /// The colour of obstacles.
    pub obstacle_colour: Colour,
    /// The id of a boid to inspect from the start.
    pub inspect: Option<u32>,
    /// In 3D, a sky and a landscape in place of the background.
    pub sky: Option<Sky>,
    /// Open water in place of the background and the sky. In 2D it is seen from above.
    pub sea: Option<Sea>,
    /// In 3D, the direction towards the sun; left out, it suits the sky or the sea.
    pub sun: Option<Vector>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            colour_by: ColourBy::Species,
            attribute: None,
            link: None,
            background: Colour::hex(0x0d1420),
            trails: 0.0,
            fade: 6.0,
            outline: true,
            grid: false,
            haze: 0.5,
            worm_colour: Colour::hex(0xff8fb1),
            worm_radius: None,
            obstacle_colour: Colour::hex(0x5b6779),
            inspect: None,
            sky: None,
            sea: None,
            sun: None,
        }
    }
}

/// What a boid's colour shows.
#[apply(choice!)]
pub enum ColourBy {
    /// Its species' own colour.
    Species = from_shader!("base/shade", BY_SPECIES),
    /// Its direction, as a hue.
    Heading = from_shader!("base/shade", BY_HEADING),
    /// Its speed.
    Speed = from_shader!("base/shade", BY_SPEED),
    /// How much its velocity changed in the last step.
    Force = from_shader!("base/shade", BY_FORCE),
    /// Force as red and speed as green.
    Effort = from_shader!("base/shade", BY_EFFORT),
    /// Its number of neighbours.
    Crowding = from_shader!("base/shade", BY_CROWDING),
    /// Gold once it has eaten.
    Fed = from_shader!("base/shade", BY_FED),
    /// Green with a predator in sight, orange with one close.
    Alarm = from_shader!("base/shade", BY_ALARM),
    /// A hue for each flock. A boid that is alone has its species' colour.
    Flock = from_shader!("base/shade", BY_FLOCK),
    /// The attribute that `look.attribute` names.
    Attribute = from_shader!("base/shade", BY_ATTRIBUTE),
}

impl ColourBy {
    /// Whether a boid mostly has its species' own colour.
    pub(crate) fn shows_species(self) -> bool {
        matches!(self, Self::Species | Self::Fed | Self::Alarm)
    }
}

/// How an attribute is shown as a colour.
#[apply(table!)]
#[derive(Default)]
pub struct AttributeLook {
    /// Which one; left out, the first.
    pub name: Option<String>,
    /// The values at the two ends of the colours; left out, those that it starts with.
    pub range: Option<[f64; 2]>,
    /// Up to 7 colours, from low to high; left out, blue to red.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<Colour>,
}

impl Scenario {
    /// At any step.
    pub(crate) fn has_trails(&self) -> bool {
        self.look.trails > 0.0 || self.is_keyed(&Key::of("look.trails"))
    }

    /// For each species, the distance that links its flocks, if the boids are coloured by those.
    pub(crate) fn shown_links(&self) -> Option<Vec<f64>> {
        let link = |species| self.look.link.unwrap_or_else(|| self.scale(species).length);
        (self.look.colour_by == ColourBy::Flock).then(|| (0..self.species.len()).map(link).collect())
    }

    /// The place among [`Scenario::attribute_names`] of the one that boids are coloured by.
    pub(crate) fn shown_attribute(&self) -> Option<usize> {
        let wanted = self.look.attribute.as_ref().and_then(|look| look.name.as_deref());
        let place = self.attribute_names().iter().position(|&name| wanted.is_none_or(|wanted| wanted == name));
        place.filter(|_| self.look.colour_by == ColourBy::Attribute)
    }
}

/// A sky and a landscape.
#[apply(table!)]
#[serde(default)]
pub struct Sky {
    /// The colour overhead.
    pub zenith: Colour,
    /// The colour at the horizon.
    pub horizon: Colour,
    /// The colour of the low sun's glow.
    pub glow: Colour,
    /// The colour of the lake's depths and of the far shore.
    pub ground: Colour,
    /// The colour of the land, as it would look in white light.
    pub land: Colour,
    /// An equirectangular picture (HDR, EXR, JPEG or PNG) that is both the sky and the light. Its path is relative to the scenario's.
    pub file: Option<String>,
    /// How far that picture is turned about the vertical, in degrees.
    #[schemars(range(min = -360, max = 360))]
    pub turn: f64,
    /// A factor on its light.
    #[schemars(range(min = 0, max = 1000))]
    pub brightness: f64,
    /// What lies at y = 0; left out, a lake, or with a `file` nothing.
    pub terrain: Option<Terrain>,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            zenith: Colour::hex(0x4d6592),
            horizon: Colour::hex(0xf0b48c),
            glow: Colour::hex(0xffd9a0),
            ground: Colour::hex(0x14121a),
            land: Colour::hex(0x66704a),
            file: None,
            turn: 0.0,
            brightness: 1.0,
            terrain: None,
        }
    }
}

impl Sky {
    pub(crate) fn terrain(&self) -> Terrain {
        self.terrain.unwrap_or(if self.file.is_some() { Terrain::None } else { Terrain::Lake })
    }
}

/// What lies under a sky. It is only drawn, so boids pass through it.
#[apply(choice!)]
pub enum Terrain {
    /// Still water that mirrors the flock.
    Lake,
    /// Level fields.
    Land,
    /// Only more of the sky.
    None,
}

/// Open water, lit from above. Its floor is the world's.
#[apply(table!)]
#[serde(default)]
pub struct Sea {
    /// The colour of the water towards the surface.
    pub shallow: Colour,
    /// The colour of the water towards the floor.
    pub deep: Colour,
    /// The colour of the floor.
    pub floor: Colour,
    /// The distance at which a twentieth of a thing's colour is left; left out, twice the world's diagonal.
    #[schemars(transform = positive, transform = typical(30.0, Unit::LENGTH))]
    pub visibility: Option<f64>,
}

impl Default for Sea {
    fn default() -> Self {
        Self {
            shallow: Colour::hex(0x2f9fd0),
            deep: Colour::hex(0x04203f),
            floor: Colour::hex(0xb9b394),
            visibility: None,
        }
    }
}

/// How a species' members are drawn.
#[apply(table!)]
#[derive(Default)]
#[serde(default)]
pub struct SpeciesLook {
    /// The outline.
    pub shape: Shape,
    /// From nose to tail, in world units; left out, it suits the spacing.
    #[schemars(range(min = 0), transform = typical(0.2, Unit::LENGTH))]
    pub length: Option<f64>,
    /// From side to side; left out, it suits the shape.
    #[schemars(range(min = 0), transform = typical(0.13, Unit::LENGTH))]
    pub width: Option<f64>,
    /// The species' colour; left out, one from a palette.
    pub colour: Option<Colour>,
    /// Keep that colour whatever `look.colour_by` says, and stay visible from afar.
    pub stand_out: bool,
    /// In 3D, a glTF, GLB or OBJ file to draw in place of the shape. Its path is relative to the scenario's.
    pub model: Option<String>,
    /// The way that the model's nose points in its file; left out, "+z". Its up is y, or z if it faces along y.
    pub forward: Option<Axis>,
    /// The name of the model's animation to play; left out, one that swims or flies, or else the first.
    pub clip: Option<String>,
    /// The one to play while it glides or dives; left out, it never glides.
    pub glide_clip: Option<String>,
    /// The one to play while it sits; left out, it holds still.
    pub perch_clip: Option<String>,
    /// In 3D, beats of its wings or tail in a second of playing, at an ordinary effort; left out, it suits the shape or clip.
    #[schemars(range(min = 0, max = 30))]
    pub beat: Option<f64>,
    /// In 3D, how much of a mirror it is; left out, a fish is silver and the others are nearly matt.
    #[schemars(range(min = 0, max = 1))]
    pub shine: Option<f64>,
}

impl SpeciesLook {
    /// For moving, gliding and sitting, each with its key.
    pub(crate) fn clips(&self) -> [(&'static str, &Option<String>); 3] {
        [("clip", &self.clip), ("glide_clip", &self.glide_clip), ("perch_clip", &self.perch_clip)]
    }
}

/// A direction in a model's file.
#[apply(choice!)]
pub enum Axis {
    /// Along z, as glTF has a model's front.
    #[serde(rename = "+z")]
    PlusZ,
    /// Against z.
    #[serde(rename = "-z")]
    MinusZ,
    /// Along x.
    #[serde(rename = "+x")]
    PlusX,
    /// Against x.
    #[serde(rename = "-x")]
    MinusX,
    /// Along y.
    #[serde(rename = "+y")]
    PlusY,
    /// Against y.
    #[serde(rename = "-y")]
    MinusY,
}

/// The outline of a boid.
#[apply(choice!)]
#[derive(Default)]
pub enum Shape {
    /// A plain triangle.
    Triangle = from_shader!("draw/outline", TRIANGLE),
    /// An arrowhead with a notch.
    #[default]
    Chevron = from_shader!("draw/outline", CHEVRON),
    /// A bird that flaps.
    Bird = from_shader!("draw/outline", BIRD),
    /// A fish that beats its tail.
    Fish = from_shader!("draw/outline", FISH),
    /// A bird of prey, with long wings and a long tail.
    Raptor = from_shader!("draw/outline", RAPTOR),
}
