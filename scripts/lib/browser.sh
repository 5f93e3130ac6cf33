# shellcheck shell=bash
# What the tests of the web pages and of video need. Source setup.sh first, and call these from the project's root.

NODE_VERSION=20.19

node_is_recent() {
    has node && has npm &&
        printf '%s\n' "$NODE_VERSION" "$(node --print process.versions.node)" | sort --check=quiet --version-sort
}

need_node() {
    node_is_recent && return
    # Debian 12's own Node is too old for the linter.
    if need_conda node 'nodejs>=22'; then
        export PATH="$CACHE/node/bin:$PATH"
    else
        need_packages nodejs npm
    fi
    node_is_recent ||
        fail "Node $NODE_VERSION or newer is needed; with micromamba or conda on the PATH, it would be installed"
}

need_npm_packages() {
    need_node
    [[ ! node_modules/.package-lock.json -nt package-lock.json ]] || return 0
    say "Installing with npm into node_modules"
    npm ci --no-audit --no-fund --loglevel=error >&2
}

need_chromium() {
    [[ -n ${CHROMIUM:-} ]] || has chromium || need_packages chromium fonts-dejavu-core
}

need_firefox() {
    { has firefox && has geckodriver; } && return
    need_conda firefox firefox geckodriver ||
        fail "Firefox and geckodriver are needed; with micromamba or conda on the PATH, they would be installed"
    need_packages libasound2 libdbus-glib-1-2 libgtk-3-0
    # Last, since the folder holds many other programs.
    export PATH="$PATH:$CACHE/firefox/bin"
}

need_ffmpeg() {
    { has ffmpeg && has ffprobe; } || need_packages ffmpeg
}
