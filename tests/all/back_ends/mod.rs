//! Every shader as DirectX 12, Metal and Vulkan would get it, with no GPU.
//!
//! `MURMUR_KEEP_HLSL=FOLDER` keeps the HLSL, for `scripts/fxc`.

mod guards;
mod metal;
mod translate;

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

use murmuration::{Scenario, scenario::Preset};
use naga::ShaderStage;
use rayon::prelude::*;

use crate::{
    dice::{Dice, random_case, rolls},
    engine::flight::with_flight,
    support::{Folder, assert_mentions, changed},
};
use translate::Parsed;

/// It uses all that such a rule is given.
const OWN_RULE: &str = "{ sums = { weight = 'number', pull = 'vector', least = 'min' }, wgsl = '''
fn see(me: Me, other: Other) -> Sums {
    let kin = f32(other.species == me.species && other.id > me.id) / f32(me.neighbours);
    return Sums(kin * other.attributes.mood / other.distance, unit(other.offset) + other.velocity, other.distance);
}
fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
    var shares = array(0.0, 0.0, 0.0);
    for (var n = 0u; n < 3u; n++) { shares[n] = random(me, n); }
    (*next).mood += dt * sums.weight * gaussian(me, 0u) + f32(me.fed + me.peers) * sin(time + sums.least + world.size.x);
    return shares[me.id % 3u] * sums.pull + parameters.whim[me.id % 2u][me.fed % 2u] * random_direction(me, 0u) + Vector();
}''' }";

/// With what `random_case` leaves out.
fn random_scenario(dice: &mut Dice) -> Scenario {
    let case = random_case(dice);
    let (scenario, _) = if dice.chance(0.4) { with_flight(dice, case) } else { case };
    let centre = dice.place(&scenario.world.size);
    let colours = ["species", "heading", "speed", "force", "effort", "crowding", "fed", "alarm", "flock"];
    let colour = if dice.chance(0.3) { "mood" } else { dice.pick(&colours) };
    let mut changes = vec![format!("look.colour_by={colour}")];
    let (has_attributes, has_rules) = (colour == "mood" || dice.chance(0.3), dice.chance(0.7));
    let mut sometimes = vec![
        format!(
            "obstacles=[{{ shape = 'ball', centre = {centre:?}, radius = 1 }},
            {{ shape = 'ball', centre = {centre:?}, radius = 2, look = 'holdout' }}]"
        ),
        format!(
            "goals=[{{ kind = 'vortex', weight = 1 }}, {{ kind = 'turbulence', weight = 1, radius = 1 }},
            {{ kind = 'form', weight = 1, text = 'A' }}, {{ kind = 'path', weight = 1, radius = 1, points = [{centre:?}, {centre:?}] }}]"
        ),
        "look.trails=10".to_owned(),
        "look.grid=true".to_owned(),
        dice.pick(&["look.sky={}", "look.sea={}", "look.sky={ terrain = 'land', file = 'builtin:town-roof.png' }"]).to_owned(),
        "camera.aperture=0.1".to_owned(),
    ];
    for (name, species) in &scenario.species {
        changes.push(format!("species.{name}.count={}", dice.pick(&[1, 300, 50_000, 2_000_000])));
        changes.push(format!(
            "species.{name}.look.shape={}",
            dice.pick(&["triangle", "chevron", "bird", "fish", "raptor"])
        ));
        if has_attributes {
            changes.push(format!("species.{name}.attributes.mood={{ min = 0, max = 1 }}"));
        }
        if has_attributes && has_rules {
            changes.extend([
                format!("species.{name}.custom={OWN_RULE}"),
                "parameters.whim=[[0.1, 0], [0, 0.2]]".to_owned(),
            ]);
        }
        sometimes.push(format!("species.{name}.variation.size=0.3"));
        sometimes.push(format!("species.{name}.noise=20"));
        sometimes.extend((centre.len() == 3).then(|| format!("species.{name}.perch={{ urge = 1, spacing = 1 }}")));
        sometimes.push(format!("species.{name}.look.model=builtin:lighthouse.obj"));
        sometimes.extend(species.speed.max.map(|_| format!("species.{name}.wander.weight=0.3")));
    }
    let scenery = dice.chance(0.4).then(|| {
        let track = format!("{{ key = 'obstacles.0.centre', steps = [0], values = [{centre:?}] }}");
        [
            "obstacles=[{ shape = 'mesh', file = 'builtin:lighthouse.obj' }]".to_owned(),
            format!("timeline=[{track}]"),
            "camera.ride=0".to_owned(),
        ]
    });
    changes.extend(sometimes.into_iter().filter(|_| dice.chance(0.5)));
    changes.extend(scenery.into_iter().flatten());
    changed(&scenario, &changes.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The names and texts of what `murmur shaders` writes for a scenario.
fn shaders_of(name: &str, text: &str) -> Vec<(String, String)> {
    let folder = Folder::new();
    folder.write("scenario.toml", text);
    folder.murmur("shaders scenario.toml --out wgsl");
    let paths = fs::read_dir(folder.path("wgsl")).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (format!("{name}-{}", path.file_stem().unwrap().display()), fs::read_to_string(path).unwrap()))
        .collect()
}

/// glslang reads HLSL too, and refuses much of what Microsoft's compilers do.
fn compile_hlsl(hlsl: &str, stage: ShaderStage, entry_point: &str) -> Result<(), String> {
    let folder = Folder::new();
    // It wrongly refuses a zero that is cast to an array, so a private array goes without its first value.
    // It also takes a constant that a function makes for recursion.
    let without_cast = |line: &str| match line.split_once(" = (") {
        None if line.starts_with("static const ") && line.contains(" = Construct") => {
            format!("{};\n", line.split(" = ").next().unwrap().replace(" const", ""))
        }
        Some((array, cast)) if array.starts_with("static ") && cast.ends_with("])0;") => format!("{array};\n"),
        _ => format!("{line}\n"),
    };
    folder.write("shader.hlsl", hlsl.lines().map(without_cast).collect::<String>());
    let stage = match stage {
        ShaderStage::Vertex => "vert",
        ShaderStage::Fragment => "frag",
        _ => "comp",
    };
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["-D", "-V", "-Od", "-S", stage, "-e", entry_point, "shader.hlsl"]).current_dir(folder.path(""));
    let output = glslang.output().expect("scripts/test installs glslang");
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stdout).into_owned()) }
}

/// What is wrong with a shader on some back end.
fn faults(name: &str, wgsl: &str) -> Vec<String> {
    let (mut faults, metal) = translated(name, wgsl);
    faults.extend(metal::compile(&metal).err().map(|fault| format!("{name}: {fault}")));
    faults
}

/// Likewise for many. They share one run of clang, which saves most of its time, unless that finds something.
fn faults_among(shaders: &[(&String, &String)]) -> Vec<String> {
    let (found, metal): (Vec<_>, Vec<_>) = shaders.iter().map(|(wgsl, name)| translated(name, wgsl)).unzip();
    match metal::compile(&metal.concat()) {
        Ok(()) => found.concat(),
        Err(together) => shaders.iter().flat_map(|(wgsl, name)| faults(name, wgsl)).chain([together]).collect(),
    }
}

/// All faults but those that clang finds, and the texts for clang.
fn translated(name: &str, wgsl: &str) -> (Vec<String>, Vec<String>) {
    let mut metal = Vec::new();
    let whole = Parsed::new(wgsl);
    let mut faults = [guards::passed_on_workgroup_counts(&whole), guards::unaddressable_writes(&whole)].concat();
    faults.extend(guards::surplus_uniforms(&whole).into_iter().chain(guards::bare_vectors_of_three(&whole)));
    faults.extend(guards::surplus_storage(&whole));
    for entry_point in &whole.module.entry_points {
        let (hlsl, hlsl_name) = whole.to_hlsl(entry_point);
        if let Some(folder) = std::env::var_os("MURMUR_KEEP_HLSL").map(PathBuf::from) {
            fs::write(folder.join(format!("{name}.{:?}.{hlsl_name}.hlsl", entry_point.stage)), &hlsl).unwrap();
        }
        faults.extend(guards::repeated_definitions(&hlsl));
        faults.extend(compile_hlsl(&hlsl, entry_point.stage, &hlsl_name).err());
        for is_safe in [false, true] {
            faults.extend(whole.to_msl(entry_point, is_safe).map(|text| metal.push(text)).err());
        }
        faults.extend(whole.to_spirv(entry_point).err());
    }
    (faults.iter().map(|fault| format!("{name}: {fault}")).collect(), metal)
}

#[test]
fn every_shader_suits_every_back_end() {
    let presets = Preset::ALL.iter().map(|preset| (preset.name.to_owned(), preset.text.to_owned()));
    let random = rolls(3, 12, random_scenario).into_iter().zip(0..);
    let solid =
        ["world.size=[9, 9, 9]", "world.edges=exit", "fields.grass.cells=[4, 1, 4]", "fields.scent.cells=[4, 4, 4]"];
    let pasture = changed(&crate::support::scenario(include_str!("../../../src/check/pasture.toml")), &solid);
    let living = [("pasture", changed(&pasture, &["look.trails=9"])), ("lit", changed(&pasture, &["look.sky={}"]))];
    let counting = [
        &format!("species.boid.custom={OWN_RULE}"),
        "parameters.whim=[[1, 0], [0, 1]]",
        "species.boid.attributes.mood=0",
    ];
    let voronoi =
        changed(&Scenario::preset("vicsek").unwrap(), &[&counting[..], &["species.boid.vision.voronoi=true"]].concat());
    let presets = presets
        .chain([("voronoi".to_owned(), voronoi.to_toml())])
        .chain(living.map(|(name, scenario)| (name.to_owned(), scenario.to_toml())));
    let scenarios: Vec<_> =
        presets.chain(random.map(|(scenario, index)| (format!("random{index}"), scenario.to_toml()))).collect();
    let shaders: Vec<_> = scenarios.par_iter().flat_map(|(name, text)| shaders_of(name, text)).collect();
    let distinct: BTreeMap<_, _> = shaders.iter().rev().map(|(name, wgsl)| (wgsl, name)).collect();
    assert!(distinct.len() > 200, "only {} shaders", distinct.len());
    let faults: Vec<String> = Vec::from_iter(distinct).par_chunks(24).flat_map(faults_among).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_living_world_leaves_every_shader_within_its_bindings() {
    let living = rolls(5, 16, |dice| {
        let scenario = random_scenario(dice);
        let (name, cells) = (&scenario.species.keys()[0], vec![3; scenario.dimensions()]);
        changed(&scenario, &[&format!("species.{name}.arrivals=1"), &format!("fields.heat.cells={cells:?}")]).to_toml()
    });
    let shaders: Vec<_> = living.par_iter().flat_map(|text| shaders_of("living", text)).collect();
    let faults_of = |(wgsl, name): (&String, &String)| {
        let whole = Parsed::new(wgsl);
        let faults = guards::surplus_storage(&whole).into_iter().chain(guards::surplus_uniforms(&whole));
        Vec::from_iter(faults.map(|fault| format!("{name}: {fault}")))
    };
    let distinct: BTreeMap<_, _> = shaders.iter().map(|(name, wgsl)| (wgsl, name)).collect();
    assert_eq!(distinct.into_par_iter().flat_map(faults_of).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_users_rule_may_join_bools_in_any_constructor() {
    let rule = "struct Flags { near: bool, count: u32, both: array<bool, 2> }
        alias Truth = bool;
        fn is_odd(id: u32) -> Truth { return (id & 1u) == 1u; }
        fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
            let low = me.position.x < 1.0;
            var high: Truth = me.position.y > 1.0;
            let flags = Flags(low & high, me.id & 3u, array<bool, 2>((low | high), select(low, low & high, high)));
            let more = array(flags.near & flags.both[0], is_odd(me.id) | low);
            for (var turn = 0; turn < 2; turn++) {
                let low = me.id;
                let numbers = array(low & 1u, low | 2u);
                let sides = array((me.position < Vector(2.0)) & (me.position > Vector(1.0)));
                high = array(all(sides[0]) & (numbers[turn] > 0u))[0];
            }
            return select(Vector(f32(flags.count)), me.velocity, more[0] | more[1] | high);
        }";
    let text = format!("world.size = [9, 9, 9]\n[species.boid]\ncount = 9\ncustom.wgsl = '''{rule}'''");
    let with_rule: Vec<_> = shaders_of("rule", &text).into_iter().filter(|(_, wgsl)| wgsl.contains("is_odd")).collect();
    let faults: Vec<_> = with_rule.iter().flat_map(|(name, wgsl)| faults(name, wgsl)).collect();
    assert!(!with_rule.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_metal_and_safari_refuse_is_found() {
    let found = |declarations: &str, statements: &str| {
        let wgsl = format!(
            "struct Thread {{ @builtin(local_invocation_index) lane: u32 }}
            @group(0) @binding(0) var<storage, read_write> out: u32;
            {declarations}
            @compute @workgroup_size(4) fn main(thread: Thread) {{ {statements} }}"
        );
        faults("shader", &wgsl).concat()
    };
    let narrowing = found("struct Flag { on: bool }", "let flag = Flag((out > 1u) & (out < 9u)); out = u32(flag.on);");
    assert_mentions(&narrowing, &["Metal", "cannot be narrowed"]);
    let zeroing = "var<workgroup> shared_words: array<u32, 4>; fn at(lane: u32) -> u32 { return shared_words[lane]; }";
    assert_mentions(&found(zeroing, "out = at(thread.lane);"), &["Metal", "undeclared identifier 'lane'"]);
    assert_mentions(&found("@group(0) @binding(1) var<uniform> size: vec3u;", "out = size.x;"), &["bare vec3"]);
}

#[test]
fn a_helper_that_is_defined_twice_is_found() {
    let wgsl = "alias Vector = vec2f;
        @group(0) @binding(0) var<storage, read_write> out: array<vec2f>;
        @compute @workgroup_size(1) fn main() { out[0] = max(out[1], Vector()); out[2] = max(out[3], vec2f()); }";
    assert_mentions(&faults("twice", wgsl).concat(), &["ZeroValuefloat2() is defined twice", "ERROR"]);
}

#[test]
fn a_count_of_workgroups_in_a_struct_is_found() {
    let wgsl = "struct Thread { @builtin(num_workgroups) groups: vec3u }
        @group(0) @binding(0) var<storage, read_write> out: u32;
        fn stride(thread: Thread) -> u32 { return thread.groups.x; }
        @compute @workgroup_size(1) fn main(thread: Thread) { out = stride(thread); }";
    assert_mentions(&faults("struct", wgsl).concat(), &["num_workgroups"]);
}

#[test]
fn writes_that_fxc_refuses_are_found() {
    let count = |statements: &str| {
        let wgsl = format!(
            "struct List {{ items: array<u32, 4> }}
            fn through(vector: ptr<function, vec4u>, at: u32) {{ (*vector).x = at; }}
            @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) at: u32) {{ {statements} }}"
        );
        guards::unaddressable_writes(&Parsed::new(&wgsl)).len()
    };
    assert_eq!(count("var vector = vec4u(); if at > 1 { loop { vector[at] = 1; break; } }"), 1);
    assert_eq!(count("var list = List(); list.items[at] = 1;"), 1);
    assert_eq!(count("var items: array<vec4u, 4>; items[1][at] = 1;"), 1);
    assert_eq!(count("var items: array<vec4u, 4>; items[at].x = 1; var one = vec4u(); through(&one, at);"), 0);
}
