# shellcheck shell=bash
# What builds for other platforms. Source setup.sh first, and call these from the project's root.

WASM_TARGET=wasm32-unknown-unknown
MAC_TARGET=aarch64-apple-darwin
# conda-forge lacks their standard libraries in the version that RUST_VERSION names.
CONDA_RUST_VERSION=1.96.0

has_target() { [[ -d $(rustc --print target-libdir --target "$1") ]]; }

# Leaves a Rust that builds for this target first on the PATH. It may be another than before, so use a subshell.
need_target() {
    local target libraries=()
    need_rust
    ! has_target "$1" || return 0
    [[ -e $CACHE/rust-cross/.packages ]] || ! rustup target add "$1" >&2 || return 0
    for target in "$WASM_TARGET" "$MAC_TARGET"; do
        libraries+=("rust-std-$target=$CONDA_RUST_VERSION")
    done
    need_conda rust-cross "rust=$CONDA_RUST_VERSION" "${libraries[@]}" ||
        fail "Rust's $1 target is needed, and neither rustup nor conda could install it"
    export PATH="$CACHE/rust-cross/bin:$PATH"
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

# wasm_cargo FEATURE COMMAND ARGUMENT... runs a cargo command on one of the WebAssembly modules.
wasm_cargo() {
    cargo "$2" --locked --lib --target "$WASM_TARGET" --profile web --no-default-features --features "$1" "${@:3}"
}
