//! Writes the WGSL round a rule of one's own, since that depends on the names in the scenario.
//! `shaders/rules/custom.wesl` is the part that doesn't.

use std::fmt::Write;

use crate::scenario::{Scenario, SumKind, code::CheckedCode, rule::SuppliedModule};

const IMPORT_VECTOR: &str = "import package::base::vector::Vector;\n";

/// All that the code is given. It shares the code's first line, so that errors have the user's own line numbers.
const IMPORT_SCOPE: &str = "import package::base::space::unit; import package::base::vector::Vector; \
    import package::rules::custom_random::{gaussian, random, random_direction}; \
    import package::supplied::custom_scope::{Attributes, Me, Other, Parameters, Sums, dt, parameters, time}; ";

/// The signatures of the functions among those.
const FUNCTIONS: &str = "fn unit(v: Vector) -> Vector { return v; }
fn random(me: Me, n: u32) -> f32 { return 0.0; }
fn gaussian(me: Me, n: u32) -> f32 { return 0.0; }
fn random_direction(me: Me, n: u32) -> Vector { return Vector(); }
";

const MEMBER_IMPORTS: &str = "import package::base::attributes::old_attribute;
import package::rules::custom_guards::{added_number, added_vector, keep_attribute};
import package::supplied::custom_scope::{Attributes, Sums, parameters as given};
import package::supplied::parameters::parameters;
";

/// A parameter's name among a pass's uniforms.
pub(super) fn uniform_name(parameter: &str) -> String {
    format!("own_{parameter}")
}

/// What the code of species `index` is given, as WGSL that needs nothing else.
pub(super) fn alone(scenario: &Scenario, index: usize) -> String {
    let parameters = scenario.parameters.keys().map(String::as_str).collect();
    format!("alias Vector = vec{}f;\n{}{FUNCTIONS}", scenario.dimensions(), declarations(scenario, index, parameters))
}

pub(super) fn modules(scenario: &Scenario, index: usize, code: &CheckedCode) -> Vec<SuppliedModule> {
    let parameters: Vec<_> =
        scenario.parameters.keys().map(String::as_str).filter(|name| code.uses("Parameters", name)).collect();
    let generated = |role, text| SuppliedModule { role, name: format!("<{role}>"), text };
    vec![
        generated("custom_members", members(scenario, index, &parameters)),
        generated("custom_scope", IMPORT_VECTOR.to_owned() + &declarations(scenario, index, parameters)),
        SuppliedModule {
            role: "custom_code",
            name: scenario.species_key(index).child("custom").child("wgsl").to_string(),
            text: IMPORT_SCOPE.to_owned() + &code.text,
        },
    ]
}

fn sums(scenario: &Scenario, index: usize) -> impl Iterator<Item = (&str, SumKind)> {
    scenario.species[index].custom.iter().flat_map(|rule| &rule.sums).map(|(name, &kind)| (name.as_str(), kind))
}

fn declarations(scenario: &Scenario, index: usize, parameters: Vec<&str>) -> String {
    let structure = |name: &str, members: Vec<(&str, SumKind)>| {
        let member = |(name, kind)| format!("{name}: {}, ", if kind == SumKind::Vector { "Vector" } else { "f32" });
        // A struct can't be empty.
        let members =
            if members.is_empty() { "_none: f32 ".to_owned() } else { members.into_iter().map(member).collect() };
        format!("struct {name} {{ {members}}}\n")
    };
    let numbers = |names: Vec<_>| names.into_iter().map(|name| (name, SumKind::Number)).collect();
    structure("Attributes", numbers(scenario.attribute_names()))
        + &structure("Parameters", numbers(parameters))
        + &structure("Sums", sums(scenario, index).collect())
        + "struct Me { id: u32, species: u32, position: Vector, velocity: Vector, neighbours: u32, fed: u32, attributes: Attributes }
struct Other { id: u32, species: u32, offset: Vector, distance: f32, velocity: Vector, attributes: Attributes }
var<private> parameters: Parameters;
var<private> time: f32;
var<private> dt: f32;
"
}

/// What is done member by member.
fn members(scenario: &Scenario, index: usize, parameters: &[&str]) -> String {
    let (mut copied, mut read, mut kept) = (String::new(), String::new(), String::new());
    for name in parameters {
        let _ = write!(copied, "given.{name} = parameters.{}; ", uniform_name(name));
    }
    for (place, name) in scenario.attribute_names().into_iter().enumerate() {
        let _ = write!(read, "old_attribute({place}u, slot), ");
        if scenario.species[index].attributes.contains_key(name) {
            let _ = write!(kept, "keep_attribute({place}u, id, old.{name}, next.{name}); ");
        }
    }
    let (mut added, mut scaled) = (String::new(), String::new());
    for (name, kind) in sums(scenario, index) {
        let kind = if kind == SumKind::Vector { "vector" } else { "number" };
        let _ = write!(added, "added_{kind}(sums.{name}, term.{name}, is_seen, is_sound), ");
        let _ = write!(scaled, "factor * sums.{name}, ");
    }
    format!(
        "{MEMBER_IMPORTS}fn copy_parameters() {{ {copied}}}
fn attributes_at(slot: u32) -> Attributes {{ return Attributes({read}); }}
fn keep_attributes(id: u32, old: Attributes, next: Attributes) {{ {kept}}}
fn added(sums: Sums, term: Sums, is_seen: bool, is_sound: ptr<function, bool>) -> Sums {{ return Sums({added}); }}
fn scaled(sums: Sums, factor: f32) -> Sums {{ return Sums({scaled}); }}
"
    )
}
