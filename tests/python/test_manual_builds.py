"""The manual's commands that build, install or need Blender. `scripts/test --slow` runs them."""

import os
import shlex
import shutil
import subprocess
import venv
from pathlib import Path

import pytest
from conftest import TARGET
from manual import PAGES, PROJECT, SLOW, commands_of, run_until_it_shows

pytestmark = pytest.mark.slow

# The viewer is served on any free port, and the benchmark does one section. `scripts/test` is what runs this.
INSTEAD = {
    "scripts/web --serve": "scripts/web --serve 0",
    "scripts/web --serve [PORT]": "scripts/web --serve 0",
    "cargo bench": "cargo bench -- counts",
}
COMMANDS = dict.fromkeys(
    INSTEAD.get(command, command) for page in PAGES for command in commands_of(page) if command.startswith(SLOW)
)
del COMMANDS["scripts/test"]

# Blender as a Python module, from its own makers. This does with it what `blender --python` does.
BLENDER = """
import bpy, runpy, sys
runpy.run_path(sys.argv[sys.argv.index("--python") + 1], run_name="__main__")
bpy.context.scene.frame_set(2)
print(sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances))
"""


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """Of the project, to take what the commands leave behind."""
    built = shutil.ignore_patterns(".git", "dist", "node_modules", "target")
    return shutil.copytree(PROJECT, tmp_path_factory.mktemp("copy") / "murmuration", ignore=built)


@pytest.fixture(scope="module")
def environment(tmp_path_factory, display):
    root = tmp_path_factory.mktemp("installed")
    venv.create(root / "venv", with_pip=True)
    return {
        **{name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"},
        "PATH": f"{root / 'venv/bin'}{os.pathsep}{os.environ['PATH']}",
        "CARGO_INSTALL_ROOT": str(root),
        "CARGO_TARGET_DIR": str(TARGET),
        "DISPLAY": display,
        "XDG_DATA_HOME": str(root / "data"),
    }


@pytest.mark.parametrize("command", [command for command in COMMANDS if not command.startswith("blender")])
def test_it_builds_and_runs(command, copy, environment, monkeypatch):
    monkeypatch.chdir(copy)
    words = shlex.split(command)
    if words[0] == "scripts/run" or "--serve" in words:
        run_until_it_shows(words, environment)
    else:
        subprocess.run(words, env=environment, check=True)


@pytest.mark.parametrize("command", [command for command in COMMANDS if command.startswith("blender")])
def test_blender_shows_every_boid(command, murmur, environment):
    subprocess.run(["pip", "install", "--quiet", "bpy==5.0.1"], env=environment, check=True)
    os.symlink(PROJECT / "examples", "examples")
    Path("frames").mkdir()
    for trajectory in ("show.usda", "frames/f-%05d.ply"):
        murmur(f"run worms --steps 4 --every 2 --trajectory {trajectory}")
    through_module = command.replace("blender", f"python -c {shlex.quote(BLENDER)}", 1)
    shown = subprocess.run(through_module, shell=True, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    assert "50" in shown.stdout.splitlines()
