//! Has a new file in `shaders/` or `assets/models/` built in, and says whether the viewer is.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/models");
    // The feature `viewer` alone has no platform to run on.
    println!("cargo::rustc-check-cfg=cfg(viewer)");
    let has = |feature| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    if has("CLI") || (has("WEB") && env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32")) {
        println!("cargo::rustc-cfg=viewer");
    }
}
