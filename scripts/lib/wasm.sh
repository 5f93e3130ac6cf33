# shellcheck shell=bash
# What builds the viewer for browsers. Source setup.sh first, and call these from the project's root.

WASM_TARGET=wasm32-unknown-unknown
# conda-forge has no standard library for WebAssembly in the version that RUST_VERSION names.
CONDA_RUST_VERSION=1.96.0

# Leaves a Rust that builds WebAssembly first on the PATH. It may be another than before, so use a subshell.
need_wasm_target() {
    need_rust
    [[ ! -d $(rustc --print target-libdir --target "$WASM_TARGET") ]] || return 0
    [[ -e $CACHE/rust-wasm/.packages ]] || ! rustup target add "$WASM_TARGET" >&2 || return 0
    need_conda rust-wasm "rust=$CONDA_RUST_VERSION" "rust-std-$WASM_TARGET=$CONDA_RUST_VERSION" ||
        fail "Rust's $WASM_TARGET target is needed, and neither rustup nor conda could install it"
    export PATH="$CACHE/rust-wasm/bin:$PATH"
}

# The program must have the very version of the library in Cargo.lock.
need_wasm_bindgen() {
    local version folder
    version=$(cargo pkgid --locked wasm-bindgen)
    version=${version##*@}
    folder="$CACHE/wasm-bindgen-$version"
    export PATH="$folder/bin:$PATH"
    [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]] || return 0
    say "Installing wasm-bindgen $version with cargo into $folder"
    # It runs for seconds, and an optimised build would take minutes more.
    cargo install --debug --config profile.dev.debug=false --root "$folder" \
        --bin wasm-bindgen --version "$version" wasm-bindgen-cli >&2
}

# wasm_cargo COMMAND ARGUMENT... runs a cargo command on the web viewer.
wasm_cargo() {
    cargo "$1" --locked --lib --target "$WASM_TARGET" --profile web --no-default-features --features web "${@:2}"
}
