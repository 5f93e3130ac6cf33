//! An honest mistake is named by the user's own line and word.

use super::{rule, try_rule};
use crate::support::*;

const CODE: &str = "// Pulls boids together. /* not a block
SEE {
    let pull = unit(other.offset); /* two
    lines */
    return Sums(pull);
}
STEER {
    (*next).age += dt;
    return parameters.gain * sums.pull;
}";

#[test]
fn an_error_has_the_line_in_the_file_and_in_the_code() {
    for (right, wrong, line, words) in [
        ("unit(", "unot(", 3, "unknown name `unot`; did you mean `unit`?"),
        ("other.offset", "other.ofset", 3, "`Other` has no `ofset`; did you mean `offset`?"),
        ("let pull", "let target", 3, "`target` is a reserved word"),
        ("Sums(pull);", "Sums(pull)", 6, "unexpected `}`; is a `;` missing"),
        ("Sums(pull)", "Sums(pull, 1.0)", 5, "Sums(pull, 1.0)"),
        (".age +=", ".aje +=", 8, "`Attributes` has no `aje`; did you mean `age`?"),
        ("+= dt", "+= me.id", 8, "u32"),
        ("(*next).age +=", "me.attributes.age +=", 8, "assign"),
        ("(*next).age +=", "parameters.gain +=", 8, "`parameters` is the scenario's"),
        ("parameters.gain", "parameters.gian", 9, "did you mean `gain`?"),
        ("gain * sums.pull", "gain", 9, "return"),
        ("gain * sums.pull", "gain * me.id * sums.pull", 9, "Multiply can't work with `f32` and `u32`"),
        ("return parameters", "let a = parameters", 7, "can end without a `return`"),
        ("+= dt", "= sums.pull", 8, "differ in type"),
        ("+= dt", "= f32(me.id == 1.0)", 8, "convert it with `f32()`"),
        ("+= dt", "= true ? 1 : 2", 8, "select("),
        ("+= dt", "= $dt", 8, "`$` (U+0024) is not WGSL"),
        ("Sums(pull)", "Sums(1.0)", 5, "cannot convert a fraction to `vec2<f32>`"),
        ("gain * sums", "gain × sums", 9, "`×` (U+00D7) is not WGSL"),
        ("STEER {", "fn steer(sums: Sums) -> Vector {", 7, "expected `fn steer(me: Me) -> Vector` or"),
        ("STEER {", "fn steer(me: Me, sums: Sums) -> Vector {", 8, "third argument, `next: ptr<function, Attributes>`"),
        ("STEER {", "fn unit() {} STEER {", 7, "`unit` is given to every rule"),
        ("sums.pull;\n}", "sums.pull;", 9, "is a `}` missing?"),
        ("lines */", "lines", 3, "has no `*/`"),
    ] {
        let error = try_rule("pull = 'vector'", &CODE.replace(right, wrong)).unwrap_err().to_string();
        assert_mentions(
            &error,
            &[&format!("mine.toml, line {}: species.boid.custom.wgsl, line {line}: ", line + 10), words],
        );
    }
}

#[test]
fn the_table_and_the_code_must_agree() {
    let steer = "STEER { return Vector(); }";
    for (sums, code, words) in [
        ("", "SEE { return Sums(); } STEER { return Vector(); }", "custom.sums: missing"),
        ("", CODE, "there are no `sums`"),
        ("pull = 'vector'", steer, "custom.sums: they need `fn see("),
        ("pull = 'vektor'", CODE, "expected one of number, vector"),
        ("self = 'vector'", CODE, "reserved word"),
        ("", "", "there is no `fn steer("),
    ] {
        assert_mentions(&try_rule(sums, code).unwrap_err().to_string(), &[words]);
    }
}

#[test]
fn code_as_people_type_it_means_the_same() {
    let after = |code: &str| state_of(&run(&rule("pull = 'vector'", code), 3));
    let spelled = CODE.replace("STEER", "fn steer(i: Me, sums: Sums, next: ptr< function,Attributes >,) -> vec2<f32>");
    let typed = spelled
        .replace("(*next).", "next.")
        .replace("    ", "\u{a0}\t")
        .replace('\n', "\r\n")
        .replace("two", "zwölf @ a::b");
    assert!(after(&typed) == after(CODE));
    // The engine's shaders have constants of these names too.
    let scaled = CODE.replace("* sums.pull", "* sums.pull * (PI * UNDER_PI + 0.0 * gaussian(me, 0u))");
    assert!(after(&format!("const PI = 1.0; const UNDER_PI = 1.0;\n{scaled}")) == after(CODE));
}

#[test]
fn what_has_no_effect_warns() {
    let warnings = |changes: &[&str]| {
        changed(&rule("pull = 'vector'", CODE), changes).warnings().iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(warnings(&[]), "");
    assert_mentions(&warnings(&["parameters.spare=1"]), &["no rule reads `spare`"]);
    let copy = format!(
        "species.blind={{ count = 1, custom = {{ sums.pull = 'vector', wgsl = {:?} }} }}",
        rule("pull = 'vector'", CODE).species[0].custom.as_ref().unwrap().wgsl.as_ref().unwrap()
    );
    assert_mentions(&warnings(&[&copy]), &["no call of `see`", "species.blind.attributes: its rule assigns to `age`"]);
}
