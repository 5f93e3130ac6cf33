//! Has a new file in `shaders/` or `assets/models/` built in, says which front ends are, and sizes Windows's stack.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/models");
    let has = |feature| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let in_browser = |feature| has(feature) && env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    // The feature `viewer` alone has no platform to run on.
    let viewer = has("CLI") || in_browser("WEB");
    let page_engine = in_browser("WEB_ENGINE") && !viewer;
    let page_readers = in_browser("WEB_READERS") && !page_engine;
    for (name, is_on) in [("viewer", viewer), ("page_engine", page_engine), ("page_readers", page_readers)] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_on {
            println!("cargo::rustc-cfg={name}");
        }
    }
    // The limits on a rule's nesting assume the 8 MiB that other systems give the main thread. Windows gives it 1 MiB.
    if env::var("CARGO_CFG_WINDOWS").is_ok() {
        let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc");
        println!("cargo::rustc-link-arg-bins={}{}", if is_msvc { "/STACK:" } else { "-Wl,--stack," }, 8 << 20);
    }
}
