//! Rules of one's own.

mod files;
mod given;
mod manual;
mod mistakes;
mod running;
mod safety;

use murmuration::{Scenario, scenario::ScenarioError};

pub const SEE: &str = "fn see(me: Me, other: Other) -> Sums";
pub const STEER: &str = "fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector";

/// The code starts on line 11. `SEE` and `STEER` in it stand for the signatures.
fn text_with(sums: &str, code: &str) -> String {
    let code = code.replace("SEE", SEE).replace("STEER", STEER);
    format!(
        "world.size = [100, 100]
parameters.gain = 0.5
[species.boid]
count = 400
speed.max = 2
vision.radius = 8
attributes = {{ age = 3, mood = {{ min = 0, max = 1 }} }}
[species.boid.custom]
sums = {{ {sums} }}
wgsl = '''
{code}
'''
"
    )
}

fn try_rule(sums: &str, code: &str) -> Result<Scenario, ScenarioError> {
    Scenario::from_toml(&text_with(sums, code), "mine.toml")
}

#[track_caller]
fn rule(sums: &str, code: &str) -> Scenario {
    try_rule(sums, code).unwrap_or_else(|error| panic!("{error}"))
}
