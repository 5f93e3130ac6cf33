//! Shader modules: their errors, `murmur shaders` and `murmur check`.

use murmuration::{
    Gpu, GpuError, Scenario, ShaderError, Simulation,
    internals::{Bindings, Constants, Dispatch, Module, Shader},
};

use crate::support::{Folder, assert_mentions};

const MAIN: &str = "import package::base::dispatch::{Thread, thread_index};
import package::supplied::rule::twice;

@compute @workgroup_size(1)
fn main(thread: Thread) {
    _ = twice(thread_index(thread));
}";

const RULE: &str = "// Doubles a number.
import package::base::types::LEAF;

fn twice(number: u32) -> u32 {
    var sum = number;
    if number < LEAF {
        sum += number;
    }
    return sum;
}";

fn compile(gpu: &Gpu, main: &str, rule: &str) -> Result<Dispatch, GpuError> {
    let module = |name: &str, text: &str| Module::Text { name: name.into(), text: text.into() };
    let constants = Constants::default().supplying("rule", module("rule.wesl", rule));
    Dispatch::new(gpu, &Shader::compute(module("main.wesl", main), "main", constants), &Bindings::default(), 1)
}

#[test]
fn an_error_names_its_file_and_line_and_leaves_the_device_usable() {
    let gpu = Gpu::new().unwrap();
    let mistakes = [
        ("rule.wesl", "sum += number;", "sum += ;", 7, ";"),
        ("rule.wesl", "sum += number;", "sum += nomber;", 7, "nomber"),
        ("rule.wesl", "sum += number;", "sum += 1.5;", 7, "u32"),
        ("rule.wesl", "return sum;", "return sum.x;", 9, "x"),
        ("rule.wesl", "return sum;", "return f32(sum);", 9, "return"),
        ("rule.wesl", "(number: u32)", "(number: Whole)", 4, "Whole"),
        ("rule.wesl", "base::types", "base::typos", 2, "typos"),
        ("rule.wesl", "base::types", "base::part", 2, "LEAF"),
        ("rule.wesl", "sum += number;", "@if(IS_4D) sum += number;", 7, "IS_4D"),
        ("main.wesl", "thread_index(thread)", "thread_index(thread).lane", 6, "lane"),
        ("main.wesl", "thread_index(thread)", "thread", 6, "Argument 0 value doesn't match the type"),
    ];
    for (file, right, wrong, line, word) in mistakes {
        let [main, rule] = [("main.wesl", MAIN), ("rule.wesl", RULE)]
            .map(|(name, text)| if name == file { text.replace(right, wrong) } else { text.to_owned() });
        let Err(GpuError::Shader(error)) = compile(&gpu, &main, &rule) else { panic!("`{wrong}` is no shader error") };
        let ShaderError { file: named, line: found, problem, .. } = &error;
        assert_eq!((named.as_str(), *found), (file, Some(line)), "`{wrong}`: {error}");
        assert_mentions(problem, &[word]);
        assert!(!problem.contains("__"), "{error} has a name from the bundler");
    }
    compile(&gpu, MAIN, RULE).unwrap();
    Simulation::new(&gpu, &Scenario::preset("shy").unwrap()).unwrap().run(1).unwrap();
}

#[test]
fn the_shaders_are_written_without_an_adapter() {
    let folder = Folder::new();
    let status = folder.command("shaders starlings --out deep/wgsl").env("WGPU_BACKEND", "noop").status().unwrap();
    assert!(status.success());
    for name in ["count", "gather", "flock", "flee", "advance", "measure_motion", "classify", "outlines", "compose"] {
        let wgsl = folder.read(&format!("deep/wgsl/{name}.wgsl"));
        assert!(wgsl.contains("@binding(0)") && !wgsl.contains("import"), "{name}");
    }
}

#[test]
fn the_check_passes_here_and_fails_without_an_adapter() {
    let folder = Folder::new();
    let report = folder.murmur("check");
    assert_mentions(&report, &["match float64", "repeat to the byte", "ms a step", "15 of 15 checks passed"]);
    assert_eq!(folder.command("check").env("WGPU_BACKEND", "noop").output().unwrap().status.code(), Some(1));
}
