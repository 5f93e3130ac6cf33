//! A stranger's rule can't hang the GPU, reach the engine, or keep the compiler busy.

use proptest::prelude::*;

use super::{rule, try_rule};
use crate::support::*;

fn in_steer(statements: &str) -> String {
    format!("STEER {{ var x = me.position.x; {statements} return Vector(x); }}")
}

#[track_caller]
fn assert_refused(code: &str, words: &str) {
    match try_rule("", code) {
        Ok(_) => panic!("it passed: {code:.300}"),
        Err(error) => assert_mentions(&error.to_string(), &["species.boid.custom.wgsl", words]),
    }
}

#[test]
fn a_loop_that_might_not_end_is_refused() {
    for statements in [
        "loop {}",
        "while x > 0.0 { x += 1.0; }",
        "for (;;) {}",
        "for (var i = 0; ; i++) {}",
        "for (var i = 0; i < 4; ) {}",
        "for (var i = 0; i < 4; i += 0) {}",
        "for (var i = 0; i < 4; i--) {}",
        "for (var i = 0; i < 4; i *= 2) {}",
        "for (var i = 0; i != 5; i += 2) {}",
        "for (var i = 0; i < 4 || true; i++) {}",
        "for (var i = 3u; i >= 0; i--) {}",
        "for (var i: u32 = 3; i >= 0; i--) {}",
        "for (var i = 2147483640; i <= 2147483647; i++) {}",
        "for (var i = 0u; i < me.id; i++) {}",
        "for (var i = 0; i < i32(parameters.gain); i++) {}",
        "for (var i = 0.0; i < 1e9; i += 1.0) {}",
        "for (var i: f32 = 16777216; i < 16777218; i += 1) {}",
        "for (var i = 0; i < 1000000000; i++) {}",
        "var j = 0; for (var i = 0; i < 4; j++) {}",
        "var n = 4; for (var i = 0; i < n; i++) { n++; }",
        "let a = 3u; let n = a - 5; for (var i = 0u; i < n; i++) {}",
        "const n = 4; { let n = me.id; for (var i = 0u; i < n; i++) {} }",
        "for (var i = 0; i < 4; i++) { for (var j = 0; j < i; j++) {} }",
    ] {
        assert_refused(&in_steer(statements), "constant bounds");
    }
    for change in ["i = 0;", "i--;", "(i) -= 1;", "let p = &i; *p = 0;", "*&(i) = 0;", "if x > 0.0 { i = 0; }"] {
        assert_refused(&in_steer(&format!("for (var i = 0; i < 4; i++) {{ {change} }}")), "`i` counts a loop");
    }
    let hidden_cast = "fn u32(n: i32) -> i32 { return 2000000000; }";
    assert_refused(&(in_steer("for (var i = 0; i < u32(4); i++) {}") + hidden_cast), "constant bounds");
    assert_refused(&(in_steer("f();") + "fn f() { g(); } fn g() { f(); }"), "no recursion");
}

#[test]
fn the_loops_that_pass_take_the_turns_that_were_counted() {
    for (header, turns) in [
        ("for (var i = 0; i < 8; i++)", 8.0),
        ("for (var i: u32 = 1; i <= u32(N); i = i + 1u)", 6.0),
        ("for (var i = N; i >= 0; i -= 2)", 4.0),
        ("for (var i = 1u; 100 > i; i *= 3)", 5.0),
        ("let n = 2 * N; for (var i = -n; i != n; i += 1)", 24.0),
        ("for (var i = 0; i < 1000 && x < 40.0; i++)", 40.0),
        ("for (var i = 0; i < 100; i++) { for (var j = 0; j < 50; j++) { x += 1.0; } } if false", 5000.0),
        // The linker must resolve each name as the check did.
        ("{ let N = 9999; } for (var i = 0; i < N; i++)", 6.0),
        ("let BIG = 2; for (var i = 0; i < BIG; i++)", 2.0),
        ("for (var BIG = 0; BIG < 3; BIG++)", 3.0),
        ("for (var i = 0; i < N; i++) { let N = BIG; var i = 0; x += 1.0; } if false", 6.0),
        ("for (var N = N; N < 8; N++) {} for (var i = 0; i < N; i++)", 6.0),
    ] {
        let code = format!(
            "const N = M + 1; const M = 5; const BIG = 500;
            STEER {{ var x = 0.0; {header} {{ x += 1.0; }} (*next).age = x; return Vector(); }}"
        );
        assert_eq!(state_of(&run(&rule("", &code), 1)).attributes["age"][0], turns, "{header}");
    }
}

#[test]
fn nothing_of_the_engine_is_in_reach() {
    for name in ["positions[0].x", "attributes[0]", "store[0]", "f32(seat.world)", "visit_slots()", "search"] {
        assert_refused(&in_steer(&format!("x = {name};")), "unknown name");
    }
    for (code, words) in [
        (in_steer("x = parameters.part.first;"), "`Parameters` has no `part`"),
        (in_steer("x = world.dt;"), "`world` has no `dt`"),
        (in_steer("world.size.x = 1.0;"), "can't be changed"),
        (in_steer("x = space__world.dt;"), "`__`"),
        (in_steer("x = package::base::space::world.dt;"), "`::`"),
        (in_steer("workgroupBarrier();"), "unknown name"),
        (in_steer("x = subgroupAdd(x);"), "unknown name"),
        (in_steer("var a: atomic<u32>;"), "unknown name"),
        (in_steer("dt = 0.0;"), "can't be changed"),
        (in_steer("let p = &time;"), "can't be changed"),
        (in_steer("discard;"), "`discard`"),
        (in_steer("// harmless\u{2028}loop {}\n"), "constant bounds"),
        (in_steer("/* /* */ // */ loop {}\n"), "constant bounds"),
        ("import package::base::space::world;".to_owned() + &in_steer(""), "`::`"),
        ("import constants;".to_owned() + &in_steer(""), "`import`"),
        ("enable f16;".to_owned() + &in_steer(""), "`enable`"),
        ("var<storage, read_write> positions: array<f32>;".to_owned() + &in_steer(""), "must be a `const`"),
        ("var<workgroup> pool: f32;".to_owned() + &in_steer(""), "must be a `const`"),
        ("var<private> memory: f32;".to_owned() + &in_steer(""), "must be a `const`"),
        ("override knob: f32;".to_owned() + &in_steer(""), "must be a `const`"),
        ("@compute @workgroup_size(1) fn search() {}".to_owned() + &in_steer(""), "`@`"),
    ] {
        assert_refused(&code, words);
    }
}

/// Each function calls the one before it twice.
fn doubling(levels: u32, first: &str) -> String {
    let later =
        (1..=levels).map(|level| format!("fn g{level}(x: f32) -> f32 {{ return g{0}(g{0}(x)); }}\n", level - 1));
    format!("fn g0(x: f32) -> f32 {{ return {first}; }}\n") + &later.collect::<String>()
}

#[test]
fn code_that_would_take_long_to_compile_or_run_is_refused() {
    let nested_structs: String =
        (1..40).map(|level| format!("struct S{level} {{ a: S{0}, b: S{0} }}", level - 1)).collect();
    let nested_arrays: String =
        (1..40).map(|level| format!("const c{level} = array(c{0}, c{0});", level - 1)).collect();
    let chain: String = (1..120).rev().map(|level| format!("const c{level} = c{};", level - 1)).collect();
    let cube = "for (var i = 0; i < 99; i++) { for (var j = 0; j < 99; j++) { for (var k = 0; k < 99; k++) {} } }";
    for (code, words) in [
        (doubling(20, "sin(x)") + &in_steer("x = g20(x);"), "the limit is 4000"),
        (in_steer(cube), "must end within"),
        (in_steer("for (var i = 0; i < 30; i++) { for (var j = 0; j < 30; j++) { x = sin(x); } }"), "written out"),
        (in_steer("var a: array<f32, 100000000>;"), "at most 256"),
        (in_steer("var a: array<array<vec4f, 200>, 200>;"), "at most 256"),
        (in_steer(&("var a: array<vec4f, 256>;".to_owned() + &"x += a[me.id].x;".repeat(20))), "the limit is 4000"),
        ("struct S0 { a: f32 }".to_owned() + &nested_structs + &in_steer(""), "at most 256"),
        ("const c0 = 1.0;".to_owned() + &nested_arrays + &in_steer(""), "at most 256"),
        (chain + "const c0 = 1;" + &in_steer(""), "nested"),
        ("const a = 1;".repeat(200), "twice"),
        (";".repeat(200) + &in_steer(""), "at most 128"),
        (in_steer(&" ".repeat(40_000)), "at most 32 KiB"),
    ] {
        assert_refused(&code, words);
    }
    for (open, middle, close) in
        [("(", "x", ")"), ("-", "x", ""), ("", "x", "+x"), ("", "x", ".x"), ("", "x", "[0]"), ("array<f32,", "1", ">")]
    {
        for depth in [99, 2500] {
            assert_refused(
                &in_steer(&format!("x = {}{middle}{};", format!("{open} ").repeat(depth), close.repeat(depth))),
                "nested",
            );
        }
    }
    for opening in ["x < x, ", "x < f(x > x, ", "x < (x && x, ", "x << x < "] {
        assert_refused(&in_steer(&format!("f({});", opening.repeat(40))), "`<` are nested");
    }
    assert_refused(&in_steer(&("{".repeat(9000) + &"}".repeat(9000))), "nested");
    assert_refused(&in_steer(&("if x < 0.0 {}".to_owned() + &"else if true {}".repeat(900))), "nested");
}

#[test]
fn many_comparisons_and_templates_are_not_taken_for_nesting() {
    let [chained, bracketed] =
        ["x < 1.0 && ", "(x < 1.0) | "].map(|comparison| format!("if {}(x > 2.0) {{}}", comparison.repeat(20)));
    let listed = format!("let a = array({});", "vec2<f32>(1.0, 2.0), ".repeat(20));
    rule("", &in_steer(&format!("{chained} {bracketed} {listed} {}", "if x < 1.0 {}".repeat(150))));
}

#[test]
fn the_deepest_and_largest_code_that_passes_runs() {
    for statements in [format!("x = x{};", "+x".repeat(92)), format!("x = {}x{};", "abs(".repeat(92), ")".repeat(92))] {
        run(&rule("", &in_steer(&statements)), 1);
    }
    let largest = doubling(8, "x + 1.0")
        + "SEE { return Sums(g7(0.0)); } STEER { (*next).age = g8(g8(sums.s)); return Vector(); }";
    let after = state_of(&run(&rule("s = 'number'", &largest), 1));
    assert!(
        after
            .boids
            .iter()
            .zip(&after.attributes["age"])
            .all(|(boid, &age)| age == (128 * boid.neighbours + 512) as f32)
    );
}

#[test]
fn many_species_share_one_limit() {
    let mut herd = rule("", &in_steer(&"x = sin(x);".repeat(150)));
    for (name, is_valid) in [("second", true), ("third", false)] {
        herd.species.insert(name.to_owned(), herd.species[0].clone());
        assert_eq!(
            herd.validate().map_err(|error| assert_mentions(&error.problem, &["the limit is 8000"])).is_ok(),
            is_valid
        );
    }
}

#[test]
fn a_costly_rule_needs_a_budget_in_a_large_flock() {
    let code = "SEE { var x = other.distance; for (var i = 0; i < 300; i++) { x = sin(x); } return Sums(x); } STEER { return Vector(); }";
    let large = rule("s = 'number'", code).scaled_to(1_000_000);
    large.validate().unwrap();
    for budget in [0, 1_000_000] {
        let error = large.with(&[format!("neighbour_budget={budget}").parse().unwrap()]).unwrap_err();
        assert_mentions(&error.to_string(), &["neighbour_budget: ", "could hang a GPU; set it from 1 to"]);
    }
    large.scaled_to(500).with(&["neighbour_budget=0".parse().unwrap()]).unwrap();
}

#[test]
fn mangled_code_is_passed_or_refused_without_a_panic() {
    let code = "const N = 3; struct Pair { a: f32, b: array<f32, N> } alias Real = f32;
        fn twice(pair: Pair) -> Real { return 2.0 * pair.a + pair.b[1]; } // é
        SEE { return Sums(twice(Pair(other.distance, array(1.0, 2.0, 3.0)))); }
        STEER { var x = sums.s; for (var i = 0; i < N; i += 1) { switch i { case 1: { x += 1.0; } default: {} } }
            if x > 1.0 { (*next).age = x; } else { /* none */ } return Vector(x); }";
    let words: Vec<&str> = code.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
    some_of_each(5, 1500, (0..words.len(), 0..words.len(), any::<bool>()), |(place, other, replaces)| {
        let mut mangled = words.clone();
        mangled.splice(place..place + usize::from(replaces), [words[other]]);
        try_rule("s = 'number'", &mangled.concat()).ok().map(drop)
    });
}

#[test]
fn a_fields_code_is_held_to_the_same_rules_and_deeds_are_for_steer_alone() {
    let with_growth = |statements: &str| {
        let code = format!("fn grow(value: f32, position: Vector) -> f32 {{ var x = value; {statements} return x; }}");
        let text =
            format!("world.size = [9, 9]\nspecies.boid.count = 1\nfields.a = {{ cells = [2, 2], wgsl = '{code}' }}");
        murmuration::Scenario::from_toml(&text, "mine.toml")
    };
    assert!(with_growth("x += sense(fields.a, position) + slope(7u, position).x * time * dt;").is_ok());
    for (statements, words) in [
        ("loop {}", "constant bounds"),
        ("x = field_values[0];", "unknown name"),
        ("x = settled[0];", "unknown name"),
        ("die();", "`die`"),
        ("deposit(fields.a, 1.0);", "`deposit`"),
        ("x = sense(fields.b, position);", "`b`"),
    ] {
        assert_mentions(&with_growth(statements).unwrap_err().to_string(), &["fields.a.wgsl", words]);
    }
    for name in ["wishes", "deposits", "old_field_values", "lattices[0].first", "headcounts.next_id"] {
        assert_refused(&in_steer(&format!("die(); x = f32({name});")), "unknown name");
    }
    let in_see =
        try_rule("a = 'number'", "fn end() { die(); } SEE { end(); return Sums(1.0); } STEER { return Vector(); }");
    assert_mentions(&in_see.unwrap_err().to_string(), &["`die`", "`see`"]);
}
