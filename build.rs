//! Has the present `shaders/` and `assets/models/` built in, says which front ends are, and sizes Windows's stack.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/models");
    let has = |feature| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let is_for_browser = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    let in_browser = |feature| has(feature) && is_for_browser;
    // The feature `viewer` alone has no platform to run on.
    let viewer = has("CLI") || in_browser("WEB");
    let page_engine = in_browser("WEB_ENGINE") && !viewer;
    let page_readers = in_browser("WEB_READERS") && !page_engine;
    let remote_readers = is_for_browser && (viewer || page_engine) && !page_readers;
    let of_pages = [("page_engine", page_engine), ("page_readers", page_readers), ("remote_readers", remote_readers)];
    for (name, is_on) in [("viewer", viewer)].into_iter().chain(of_pages) {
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
    // A browser downloads the shaders, and comments are a third of that.
    let folder = |variable| Path::new(&env::var_os(variable).unwrap_or_default()).join("shaders");
    let shaders = folder(if is_for_browser { "OUT_DIR" } else { "CARGO_MANIFEST_DIR" });
    println!("cargo::rustc-env=SHADER_FOLDER={}", shaders.display());
    if is_for_browser { copy_without_comments(Path::new("shaders"), &shaders) } else { Ok(()) }
}

/// Each line keeps its number, for errors.
fn copy_without_comments(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        let code = |line: &str| format!("{}\n", line.split("//").next().unwrap_or_default().trim());
        return fs::write(to, fs::read_to_string(from)?.lines().map(code).collect::<String>());
    }
    // An earlier build may have left a file that is gone.
    drop(fs::remove_dir_all(to));
    fs::create_dir(to)?;
    from.read_dir()?
        .try_for_each(|entry| entry.and_then(|own| copy_without_comments(&own.path(), &to.join(own.file_name()))))
}
