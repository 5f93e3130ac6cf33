//! Short rules to start one's own from. Each works in 2D and in 3D, and its parameters become sliders.

use crate::{
    Scenario,
    digits::significant,
    scenario::{Custom, SumKind},
};

pub(crate) struct Starter {
    pub name: &'static str,
    /// Each is a vector.
    sums: &'static [&'static str],
    pub parameters: &'static [(&'static str, Size)],
    pub code: &'static str,
}

/// A parameter's first value, in units that suit the species.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    Acceleration(f64),
    Rate(f64),
    Number(f64),
}

pub(crate) const STARTERS: [Starter; 5] = [
    Starter {
        name: "Gather",
        sums: &["towards"],
        parameters: &[("pull", Size::Acceleration(0.1))],
        code: "// Called for each neighbour. What it returns is added up.
fn see(me: Me, other: Other) -> Sums {
    return Sums(unit(other.offset));
}

// Called once. What it returns is added to the acceleration.
fn steer(me: Me, sums: Sums) -> Vector {
    return parameters.pull * unit(sums.towards);
}
",
    },
    Starter {
        name: "Follow the fast",
        sums: &["heading"],
        parameters: &[("following", Size::Acceleration(0.5))],
        code: "// Only a neighbour that is faster than I am counts.
fn see(me: Me, other: Other) -> Sums {
    let is_faster = length(other.velocity) > length(me.velocity);
    return Sums(f32(is_faster) * unit(other.velocity));
}

fn steer(me: Me, sums: Sums) -> Vector {
    return parameters.following * unit(sums.heading);
}
",
    },
    Starter {
        name: "Shun crowds",
        sums: &["towards"],
        parameters: &[("urge", Size::Acceleration(0.5)), ("crowd", Size::Number(6.0))],
        code: "fn see(me: Me, other: Other) -> Sums {
    return Sums(unit(other.offset));
}

// Seek company, but leave once there is too much of it.
fn steer(me: Me, sums: Sums) -> Vector {
    let wish = sign(parameters.crowd - f32(me.neighbours));
    return parameters.urge * wish * unit(sums.towards);
}
",
    },
    Starter {
        name: "Whirlpool",
        sums: &[],
        parameters: &[("inflow", Size::Acceleration(0.2)), ("swirl", Size::Acceleration(0.3))],
        code: "// Turn towards the middle of the world, and round it.
fn steer(me: Me) -> Vector {
    let inwards = unit(world.size / 2.0 - me.position);
    var around = Vector();
    around.x = -inwards.y;
    around.y = inwards.x;
    return parameters.inflow * inwards + parameters.swirl * around;
}
",
    },
    Starter {
        name: "Chase a lamp",
        sums: &[],
        parameters: &[("lure", Size::Acceleration(0.4)), ("lamp_speed", Size::Rate(0.05))],
        code: "// The lamp goes round in a circle.
fn steer(me: Me) -> Vector {
    let angle = parameters.lamp_speed * time;
    var lamp = world.size / 2.0;
    lamp.x *= 1.0 + 0.5 * cos(angle);
    lamp.y *= 1.0 + 0.5 * sin(angle);
    return parameters.lure * unit(lamp - me.position);
}
",
    },
];

impl Starter {
    /// The one that has just this code.
    pub fn with_code(code: &str) -> Option<&'static Self> {
        STARTERS.iter().find(|starter| starter.code == code)
    }

    pub fn rule(&self) -> Custom {
        let sums = self.sums.iter().map(|&name| (name.to_owned(), SumKind::Vector)).collect();
        Custom { sums, wgsl: Some(self.code.to_owned()), ..Custom::default() }
    }

    pub fn values(&self, scenario: &Scenario, species: usize) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let scale = scenario.scale(species);
        let value = move |size| match size {
            Size::Acceleration(share) => share * scale.length / scale.time.powi(2),
            Size::Rate(share) => share / scale.time,
            Size::Number(number) => number,
        };
        self.parameters.iter().map(move |&(name, size)| (name, significant(2, value(size))))
    }

    /// With numbers in place of its parameters, so that it needs nothing else of the scenario.
    pub fn standing_alone(&self, scenario: &Scenario, species: usize) -> Custom {
        let written = |code: String, (name, value)| code.replace(&format!("parameters.{name}"), &format!("{value:?}"));
        Custom { wgsl: Some(self.values(scenario, species).fold(self.code.to_owned(), written)), ..self.rule() }
    }
}
