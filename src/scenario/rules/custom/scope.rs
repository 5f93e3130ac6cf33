//! Writes the WGSL round a user's code, since that depends on the names in the scenario. `shaders/rules/custom.wesl`
//! and `shaders/fields/spread.wesl` are the parts that don't.

use std::fmt::Write;

use glam::Vec4;

use crate::scenario::{
    Key, Parameter, Scenario, SumKind,
    code::{CheckedCode, CodeKind, Scope},
    rule::{Setup, SuppliedModule},
};

const IMPORT_VECTOR: &str = "import package::base::vector::Vector;\n";

/// What all code is given, and what a rule is given besides. Imports share the code's first line, so that errors have
/// the user's own line numbers.
const IMPORT_SCOPE: &str = "import package::base::space::unit; import package::base::vector::Vector; \
    import package::supplied::custom_scope::{Parameters, dt, parameters, time}; ";
const IMPORT_RULE_SCOPE: &str = "import package::rules::custom_random::{gaussian, random, random_direction}; \
    import package::supplied::custom_scope::{Attributes, Me, Other, Sums}; ";

/// The signatures of the functions among those.
const FUNCTIONS: &str = "fn unit(v: Vector) -> Vector { return v; }\n";
const RULE_FUNCTIONS: &str = "fn random(me: Me, n: u32) -> f32 { return 0.0; }
fn gaussian(me: Me, n: u32) -> f32 { return 0.0; }
fn random_direction(me: Me, n: u32) -> Vector { return Vector(); }
";

/// The functions that code is offered: each one's name, module and signature.
type Offer = (&'static str, &'static str, &'static str);
const SENSES: [Offer; 2] = [
    ("sense", "fields::sense", "(field: u32, position: Vector) -> f32 { return 0.0; }"),
    ("slope", "fields::sense", "(field: u32, position: Vector) -> Vector { return position; }"),
];
const DEEDS: [Offer; 4] = [
    ("die", "rules::custom_life", "() {}"),
    ("breed", "rules::custom_life", "(attributes: Attributes, position: Vector, velocity: Vector) {}"),
    ("deposit", "rules::custom_fields", "(field: u32, amount: f32) {}"),
    ("take", "rules::custom_fields", "(field: u32, amount: f32) {}"),
];

const ME: &str =
    "id: u32, species: u32, position: Vector, velocity: Vector, neighbours: u32, fed: u32, attributes: Attributes";
/// The members of `Me` that a pass has only if its rule reads them.
const EXTRAS: [(&str, &str); 4] = [("age", "f32"), ("meals", "u32"), ("peers", "u32"), ("taken", "Taken")];
/// Code that has a `World` of its own never has this name.
const WORLD: &str = "struct _World { size: Vector }\nvar<private> world: _World;\n";

const MEMBER_IMPORTS: &str = "import package::base::space::world_size;
import package::supplied::custom_scope::{parameters as given, world};
import package::supplied::parameters::parameters;
";
const RULE_MEMBER_IMPORTS: &str = "import package::base::attributes::old_attribute;
import package::fields::orders::taken_from;
import package::rules::custom_guards::{added_max, added_min, added_number, added_vector, keep_attribute};
import package::rules::custom_life::bequeath;
import package::supplied::custom_scope::{Attributes, Sums};
@if(READS_TAKEN) import package::supplied::custom_scope::Taken;
";

/// What the code of species `index` is checked against.
pub(super) fn of_rule(scenario: &Scenario, index: usize, has_extras: bool) -> Scope {
    let has = |extra: &str| has_extras && (extra != "taken" || !scenario.fields.is_empty());
    let mut scope = of_growth(scenario);
    scope.declarations += &(rule_declarations(scenario, index, has) + RULE_FUNCTIONS);
    scope.offers.extend(DEEDS.map(signature));
    Scope { kind: CodeKind::Rule, ..scope }
}

/// What a field's code is checked against.
pub(super) fn of_growth(scenario: &Scenario) -> Scope {
    let parameters = scenario.parameters.keys().map(String::as_str).collect();
    let declarations =
        format!("alias Vector = vec{}f;\n{}{FUNCTIONS}", scenario.dimensions(), declarations(scenario, parameters));
    let offers = SENSES
        .map(signature)
        .into_iter()
        .chain(fields(scenario).map(|text| ("fields", text)))
        .chain([("world", WORLD.to_owned())]);
    Scope { kind: CodeKind::Growth, declarations, offers: offers.collect() }
}

/// Adds those that the code reads.
pub(super) fn with_parameters(setup: Setup, scenario: &Scenario, code: &CheckedCode) -> Setup {
    let add = |setup: Setup, name: &str| match &scenario.parameters[name] {
        &Parameter::Number(number) => setup.number(uniform_name(name), number),
        list => {
            let four =
                |numbers: &[f64]| Vec4::from_array(std::array::from_fn(|at| *numbers.get(at).unwrap_or(&0.0) as f32));
            setup.rows(uniform_name(name), list.numbers().chunks(4).map(four).collect())
        }
    };
    read_parameters(scenario, code).into_iter().fold(setup, add)
}

pub(super) fn rule_modules(scenario: &Scenario, index: usize, code: &CheckedCode) -> Vec<SuppliedModule> {
    let declared = rule_declarations(scenario, index, |extra| code.uses("Me", extra));
    let (key, members) = (scenario.rule_key(index), rule_members(scenario, index));
    modules(scenario, code, &key, [IMPORT_RULE_SCOPE, &declared, RULE_MEMBER_IMPORTS, &members])
}

pub(super) fn growth_modules(scenario: &Scenario, index: usize, code: &CheckedCode) -> Vec<SuppliedModule> {
    modules(scenario, code, &scenario.field_key(index), [""; 4])
}

/// `key` is that of the table with the code. The texts are what its kind of code has besides.
fn modules(
    scenario: &Scenario,
    code: &CheckedCode,
    key: &Key,
    [imports, declared, member_imports, members]: [&str; 4],
) -> Vec<SuppliedModule> {
    let parameters = read_parameters(scenario, code);
    let copy =
        |name: &&str| format!("given.{name} = {}; ", from_uniforms(name, &scenario.parameters[*name], &mut (0..)));
    let copied: String = parameters.iter().map(copy).collect();
    let import = |name: &&str| {
        let function = SENSES.iter().chain(&DEEDS).find(|(own, ..)| own == name);
        format!("import package::{}::{name}; ", function.map_or("supplied::custom_scope", |(_, module, _)| module))
    };
    let offered: String = code.offers.iter().map(import).collect();
    let (shared, fields) = (declarations(scenario, parameters), fields(scenario).unwrap_or_default());
    let generated = |role, text| SuppliedModule { role, name: format!("<{role}>"), text };
    vec![
        generated(
            "custom_members",
            format!(
                "{MEMBER_IMPORTS}{member_imports}fn copy_parameters() {{ world.size = world_size(); {copied}}}\n{members}"
            ),
        ),
        generated("custom_scope", format!("{IMPORT_VECTOR}{shared}{WORLD}{fields}{declared}")),
        SuppliedModule {
            role: "custom_code",
            name: key.child("wgsl").to_string(),
            text: format!("{IMPORT_SCOPE}{imports}{offered}{}", code.text),
        },
    ]
}

fn read_parameters<'a>(scenario: &'a Scenario, code: &CheckedCode) -> Vec<&'a str> {
    scenario.parameters.keys().map(String::as_str).filter(|name| code.uses("Parameters", name)).collect()
}

/// A parameter's name among a pass's uniforms.
fn uniform_name(parameter: &str) -> String {
    format!("own_{parameter}")
}

/// An expression for a parameter. A list has its numbers in rows of four, at the next `places`.
fn from_uniforms(name: &str, parameter: &Parameter, places: &mut std::ops::RangeFrom<usize>) -> String {
    let uniform = format!("parameters.{}", uniform_name(name));
    let Parameter::List(items) = parameter else { return uniform };
    let item = |item: &Parameter| match item {
        Parameter::Number(_) => {
            places.next().map(|at| format!("{uniform}[{}][{}], ", at / 4, at % 4)).unwrap_or_default()
        }
        Parameter::List(_) => from_uniforms(name, item, places) + ", ",
    };
    format!("{}({})", type_of(parameter), items.iter().map(item).collect::<String>())
}

fn type_of(parameter: &Parameter) -> String {
    parameter.shape().iter().rfold("f32".to_owned(), |item, length| format!("array<{item}, {length}>"))
}

fn signature((name, _, rest): Offer) -> (&'static str, String) {
    (name, format!("fn {name}{rest}\n"))
}

/// The constant `fields`, which has each field's place.
fn fields(scenario: &Scenario) -> Option<String> {
    let places: String = (0..scenario.fields.len()).map(|place| format!("{place}u, ")).collect();
    (!places.is_empty()).then(|| format!("const fields = Fields({places});\n"))
}

fn sums(scenario: &Scenario, index: usize) -> impl Iterator<Item = (&str, SumKind)> {
    scenario.rule_of(index).into_iter().flat_map(|rule| &rule.sums).map(|(name, &kind)| (name.as_str(), kind))
}

/// Each member is a name and a type.
fn structure<'a>(name: &str, members: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let members: String = members.into_iter().map(|(name, kind)| format!("{name}: {kind}, ")).collect();
    // A struct can't be empty.
    format!("struct {name} {{ {}}}\n", if members.is_empty() { "_none: f32 " } else { &members })
}

/// With a member for each field. Without fields there is none, and a rule may use its name.
fn for_each_field(scenario: &Scenario, name: &str, kind: &str) -> String {
    let members = scenario.fields.keys().map(|name| (name.as_str(), kind));
    if scenario.fields.is_empty() { String::new() } else { structure(name, members) }
}

fn declarations(scenario: &Scenario, parameters: Vec<&str>) -> String {
    let types: Vec<_> = parameters.iter().map(|&name| type_of(&scenario.parameters[name])).collect();
    structure("Parameters", parameters.into_iter().zip(types.iter().map(String::as_str)))
        + &for_each_field(scenario, "Fields", "u32")
        + "var<private> parameters: Parameters;\nvar<private> time: f32;\nvar<private> dt: f32;\n"
}

/// `has` says which of the [`EXTRAS`] there are.
fn rule_declarations(scenario: &Scenario, index: usize, has: impl Fn(&str) -> bool) -> String {
    let of_sum = |(name, kind)| (name, if kind == SumKind::Vector { "Vector" } else { "f32" });
    let extras: String =
        EXTRAS.iter().filter(|(name, _)| has(name)).map(|(name, kind)| format!(", {name}: {kind}")).collect();
    structure("Attributes", scenario.attribute_names().into_iter().map(|name| (name, "f32")))
        + &structure("Sums", sums(scenario, index).map(of_sum))
        + &for_each_field(scenario, "Taken", "f32")
        + &format!("struct Me {{ {ME}{extras} }}\n")
        + "struct Other { id: u32, species: u32, offset: Vector, distance: f32, velocity: Vector, attributes: Attributes }\n"
}

/// What is done member by member.
fn rule_members(scenario: &Scenario, index: usize) -> String {
    let (mut read, mut kept, mut passed_on) = (String::new(), String::new(), String::new());
    for (place, name) in scenario.attribute_names().into_iter().enumerate() {
        let _ = write!(read, "old_attribute({place}u, slot), ");
        let mut inherited = "0.0, 0.0".to_owned();
        if scenario.species[index].attributes.contains_key(name) {
            let _ = write!(kept, "keep_attribute({place}u, row, old.{name}, next.{name}); ");
            inherited = format!("old.{name}, child.{name}");
        }
        let _ = write!(passed_on, "bequeath({place}u, slot, {inherited}); ");
    }
    let (mut added, mut scaled) = (String::new(), String::new());
    for (name, kind) in sums(scenario, index) {
        // A sample's extreme stands for itself alone.
        let (kind, first, factor) = match kind {
            SumKind::Number => ("number", "", "factor * "),
            SumKind::Vector => ("vector", "", "factor * "),
            SumKind::Min => ("min", "is_first, ", ""),
            SumKind::Max => ("max", "is_first, ", ""),
        };
        let _ = write!(added, "added_{kind}(sums.{name}, term.{name}, is_seen, {first}is_sound), ");
        let _ = write!(scaled, "{factor}sums.{name}, ");
    }
    let taken: String = (0..scenario.fields.len()).map(|place| format!("taken_from({place}u, row), ")).collect();
    format!(
        "fn attributes_at(slot: u32) -> Attributes {{ return Attributes({read}); }}
fn keep_attributes(row: u32, old: Attributes, next: Attributes) {{ {kept}}}
fn bequeath_attributes(slot: u32, old: Attributes, child: Attributes) {{ {passed_on}}}
@if(READS_TAKEN) fn taken_by(row: u32) -> Taken {{ return Taken({taken}); }}
fn added(sums: Sums, term: Sums, is_seen: bool, is_first: bool, is_sound: ptr<function, bool>) -> Sums {{
    return Sums({added});
}}
fn scaled(sums: Sums, factor: f32) -> Sums {{ return Sums({scaled}); }}
"
    )
}
