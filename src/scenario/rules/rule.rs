//! What a rule tells the engine. It is plain data, from which `simulation` makes shaders and uniforms.

use std::{borrow::Cow, ops::Deref};

use glam::{Vec3, Vec4};

use super::RULES;
use crate::{
    scenario::{Colour, MAX_SPECIES, Scenario, Species, Varying},
    wgsl::{Flag, from_shader},
};

/// The most forces that the inspector tells apart, as `Report` in `shaders/base/types.wesl` has room for.
pub(crate) const MAX_FORCES: usize = from_shader!("base/types", MOST_FORCES);

pub(crate) struct Rule {
    /// Its shader module is `shaders/rules/NAME.wesl`.
    pub name: &'static str,
    /// What the inspector shows its part of the acceleration as. Rules may share one.
    pub force: Option<Force>,
    pub hooks: &'static [Hook],
    /// `None` where the rule is off, and then it costs nothing.
    pub setup: fn(&Scenario, Subject<'_>) -> Option<Setup>,
}

/// Where in a step a rule acts, and so which functions its shader module has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hook {
    /// The entry point `pointer`, which starts each boid's acceleration in the steps that have a push.
    Push,
    /// In the search for neighbours: the type `Sum`, `add(sum, boid, neighbour) -> Sum` for each, and then
    /// `force(sum, boid, neighbourhood) -> Vector`.
    Neighbours,
    /// In a pass of this name, which looks for the species of [`Setup::seeking`]. The module is a visitor for
    /// `shaders/step/within.wesl`.
    Search(&'static str),
    /// Likewise, but ahead of all other rules of all species.
    FirstSearch(&'static str),
    /// The entry point `notice_worms`, with a workgroup for each worm that pops up.
    NewWorms,
    /// `force(boid) -> Vector`
    Force,
    /// `acceleration(boid, steering) -> Vector`, a term that depends on the sum of all the others.
    Acceleration,
    /// `new_velocity(boid, velocity) -> Vector`, before the limits on speed.
    Velocity,
    /// `new_heading(boid, heading) -> Vector`, between unit vectors.
    Heading,
    /// `after_move(boid, motion) -> Motion`
    AfterMove,
}

/// A term of the acceleration, as the inspector lists it and draws its arrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Force {
    pub label: &'static str,
    pub colour: Colour,
}

impl Force {
    pub const fn new(label: &'static str, rgb: u32) -> Self {
        Self { label, colour: Colour::hex(rgb) }
    }

    /// Each once, in the order of the rules.
    pub fn all() -> impl Iterator<Item = Self> {
        let is_first =
            |&(index, rule): &(usize, &Rule)| RULES[..index].iter().all(|earlier| earlier.force != rule.force);
        RULES.iter().enumerate().filter(is_first).filter_map(|(_, rule)| rule.force)
    }

    /// Its place in [`Force::all`].
    pub fn index(self) -> usize {
        Self::all().take_while(|&earlier| earlier != self).count()
    }
}

/// The species that a rule is set up for.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    /// Its place in the scenario.
    pub index: usize,
    species: &'a Species,
}

impl Deref for Subject<'_> {
    type Target = Species;

    fn deref(&self) -> &Species {
        self.species
    }
}

/// A rule for one species. Names are the shader's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    /// Fields of `parameters`, which change at no cost.
    pub parameters: Vec<(Cow<'static, str>, Uniform)>,
    /// Items of `constants`. Another value compiles another shader.
    pub flags: Vec<(Flag, bool)>,
    pub variants: Vec<(&'static str, u32)>,
    /// Species, each with the radius in which its members are sought.
    pub sought: Vec<(usize, f64)>,
    /// It reads or writes a column of the store.
    pub uses_store: bool,
    /// The columns that it reads as they were before the step, which it may then do for other boids too.
    pub snapshots: Vec<StoredColumn>,
    pub modules: Vec<SuppliedModule>,
    /// For a rule that may cost far more than the search does: the most for each candidate, and for each boid.
    pub operations: [u64; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StoredColumn {
    BuiltIn(&'static str),
    /// By its place among the scenario's.
    Attribute(usize),
    /// The catches and worms of the last step.
    Meals,
    /// How far it has got with perching.
    Place,
}

/// The shader module `package::supplied::ROLE`.
#[derive(Clone, Debug)]
pub(crate) struct SuppliedModule {
    pub role: &'static str,
    /// What errors call it.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Uniform {
    Number(f32),
    /// A number that a shader gets from the function `NAME(id)`, with that boid's own factor if it varies.
    Varied(f32, Option<Varying>),
    Whole(u32),
    Vector(Vec3),
    /// An array, whose length is a part of the shader.
    Rows(Vec<Vec4>),
}

impl Setup {
    /// For a rule that writes the attribute `name`, whose place its shader knows as `constant`.
    pub fn for_attribute(scenario: &Scenario, constant: &'static str, name: &str) -> Self {
        Self::default().using_store().variant(constant, scenario.attribute_place(name).unwrap_or(0) as u32)
    }

    pub fn using_store(self) -> Self {
        Self { uses_store: true, ..self }
    }

    pub fn with_snapshot(mut self, column: StoredColumn) -> Self {
        self.snapshots.push(column);
        self.using_store()
    }

    pub fn number(mut self, name: impl Into<Cow<'static, str>>, number: f64) -> Self {
        self.parameters.push((name.into(), Uniform::Number(number as f32)));
        self
    }

    pub fn varied(mut self, name: &'static str, number: f64, varying: Option<Varying>) -> Self {
        self.parameters.push((name.into(), Uniform::Varied(number as f32, varying)));
        self
    }

    pub fn whole(mut self, name: &'static str, number: u32) -> Self {
        self.parameters.push((name.into(), Uniform::Whole(number)));
        self
    }

    pub fn vector(mut self, name: &'static str, vector: Vec3) -> Self {
        self.parameters.push((name.into(), Uniform::Vector(vector)));
        self
    }

    pub fn rows(mut self, name: impl Into<Cow<'static, str>>, rows: Vec<Vec4>) -> Self {
        self.parameters.push((name.into(), Uniform::Rows(rows)));
        self
    }

    /// A shader reads it as `name[species / 4u][species % 4u]`.
    pub fn by_species(self, name: &'static str, number: impl Fn(usize) -> f64) -> Self {
        let numbers: [f32; MAX_SPECIES] = std::array::from_fn(|species| number(species) as f32);
        self.rows(name, numbers.chunks(4).map(Vec4::from_slice).collect())
    }

    pub fn flag(mut self, flag: Flag, is_on: bool) -> Self {
        self.flags.push((flag, is_on));
        self
    }

    pub fn has_flag(&self, flag: Flag) -> bool {
        self.flags.contains(&(flag, true))
    }

    /// An enum's discriminant.
    pub fn variant(mut self, name: &'static str, number: u32) -> Self {
        self.variants.push((name, number));
        self
    }

    pub fn seeking(self, sought: impl Iterator<Item = (usize, f64)>) -> Self {
        Self { sought: sought.collect(), ..self }
    }
}

impl Scenario {
    /// The rules that are on for species `index`, in order.
    pub(crate) fn rules(&self, index: usize) -> Vec<(&'static Rule, Setup)> {
        let subject = Subject { index, species: &self.species[index] };
        RULES.iter().filter_map(|rule| Some((rule, (rule.setup)(self, subject)?))).collect()
    }
}

#[test]
fn the_inspector_has_room_for_every_force() {
    assert!(Force::all().count() <= MAX_FORCES);
}
