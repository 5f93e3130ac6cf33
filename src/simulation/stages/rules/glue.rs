//! Writes the modules `package::supplied::neighbour_rules` and `motion_rules`, which call the hooks of the rules that
//! are on, in order.

use std::fmt::Write;

use crate::{
    gpu::Module,
    scenario::rule::{Hook, Rule},
};

const IMPORTS: &str = "import package::base::counters::report_force;
import package::base::space::Motion;
import package::base::vector::Vector;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
";

/// For `shaders/step/flock.wesl`.
pub(super) fn of_neighbours(rules: &[&Rule]) -> Module {
    let each = |text: fn(&str) -> String| rules.iter().map(|rule| text(rule.name)).collect::<String>();
    // A struct can't be empty.
    let sums =
        if rules.is_empty() { "none: u32,".to_owned() } else { each(|name| format!("of_{name}: {name}::Sum, ")) };
    let added = each(|name| format!("{name}::add(sums.of_{name}, boid, neighbour), "));
    let forces = sum_of_forces(rules, None, |name| format!("{name}::force(sums.of_{name}, boid, around)"));
    module(
        rules,
        &format!(
            "struct RuleSums {{ {sums} }}
fn add_neighbour(sums: RuleSums, boid: Boid, neighbour: Neighbour) -> RuleSums {{ return RuleSums({added}); }}
fn neighbour_forces(sums: RuleSums, boid: Boid, around: Neighbourhood) -> Vector {{ {forces} }}
"
        ),
    )
}

/// For `shaders/step/motion.wesl` and `steer.wesl`.
pub(super) fn of_motion(rules: &[&Rule]) -> Module {
    let with = |hook| rules.iter().copied().filter(|rule| rule.hooks.contains(&hook)).collect::<Vec<_>>();
    let sum = sum_of_forces(&with(Hook::Force), Some("so_far"), |name| format!("{name}::force(boid)"));
    let mut text = format!("fn add_forces(boid: Boid, so_far: Vector) -> Vector {{ {sum} }}\n");
    let reshaping = |name: &str| format!("{name}::acceleration(boid, steering)");
    let sum = sum_of_forces(&with(Hook::Acceleration), Some("steering"), reshaping);
    let _ = writeln!(text, "fn reshaped(boid: Boid, steering: Vector) -> Vector {{ {sum} }}");
    // Each needs a name unlike its hook's: where a pass doesn't use one, the bundler would take its calls for recursion.
    for (hook, function, chain, kind) in [
        (Hook::Velocity, "new_velocity", "changed_velocity", "Vector"),
        (Hook::Heading, "new_heading", "changed_heading", "Vector"),
        (Hook::AfterMove, "after_move", "changed_motion", "Motion"),
    ] {
        let calls = with(hook)
            .iter()
            .fold("given".to_owned(), |inner, rule| format!("{}::{function}(boid, {inner})", rule.name));
        let _ = writeln!(text, "fn {chain}(boid: Boid, given: {kind}) -> {kind} {{ return {calls}; }}");
    }
    module(rules, &text)
}

/// The body of a function that adds up `first` and the rules' calls, and reports each force of the inspected boid.
fn sum_of_forces(rules: &[&Rule], first: Option<&str>, call: impl Fn(&str) -> String) -> String {
    let mut by_force = indexmap::IndexMap::<_, Vec<String>>::new();
    for rule in rules {
        by_force.entry(rule.force.map(|force| force.index())).or_default().push(call(rule.name));
    }
    let (mut body, mut reports, mut terms) = (String::new(), String::new(), Vec::from_iter(first.map(str::to_owned)));
    for (index, (place, calls)) in by_force.into_iter().enumerate() {
        let _ = write!(body, "let term_{index} = {}; ", calls.join(" + "));
        reports.extend(place.map(|place| format!("report_force({place}u, term_{index}); ")));
        terms.push(format!("term_{index}"));
    }
    let sum = if terms.is_empty() { "Vector()".to_owned() } else { terms.join(" + ") };
    format!("{body}if boid.is_inspected {{ {reports}}} return {sum};")
}

fn module(rules: &[&Rule], functions: &str) -> Module {
    let imports: String = rules.iter().map(|rule| format!("import package::rules::{};\n", rule.name)).collect();
    Module::generated("rules", format!("{IMPORTS}{imports}{functions}"))
}
