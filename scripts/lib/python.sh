# shellcheck shell=bash
# What the tests in Python need. Source setup.sh first, and call these from the project's root.

python_is_usable() {
    python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

need_python() {
    python_is_usable || need_packages python3 python3-venv
    python_is_usable && return
    need_conda python python=3.11 pip || fail "Python 3.11 or newer is needed, with its venv module"
    PATH="$CACHE/python/bin:$PATH"
}

# need_venv FOLDER PIN... puts those packages into $CACHE/FOLDER, and that on the PATH.
need_venv() {
    local venv="$CACHE/$1"
    shift
    if [[ $(cat "$venv/.packages" 2>/dev/null) != "$*" || ! -x $venv/bin/python ]]; then
        need_python
        say "Installing with pip into $venv: $*"
        python3 -m venv --clear "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement <(printf '%s\n' "$@") >&2
        echo "$*" >"$venv/.packages"
    fi
    PATH="$venv/bin:$PATH"
}

need_ruff() { need_venv ruff "$(grep '^ruff==' tests/python/requirements.txt)"; }

need_python_packages() { need_venv venv "$(cat tests/python/requirements.txt)"; }

# Installs the package as users do, but without optimising. Then checks its types and tests it.
test_python() {
    MATURIN_PEP517_ARGS="--profile dev --features as-tested" \
        pip install --quiet --disable-pip-version-check --no-build-isolation --no-deps --force-reinstall .
    mypy python/murmuration
    python -m mypy.stubtest --mypy-config-file pyproject.toml murmuration._engine
    PYTHONDONTWRITEBYTECODE=1 pytest --quiet -p no:cacheprovider tests/python
}
