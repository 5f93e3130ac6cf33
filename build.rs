//! Has a new file in `shaders/` built in.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
}
