"""The manual's quick commands run, its scenarios load, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import TARGET
from manual import PAGES, PROJECT, SLOW, commands_of, run_until_it_shows

import murmuration

# Each command is run as it is written, but for less work.
AT_MOST = {"--steps": 20, "--burn-in": 10, "--skip": 4, "--every": 5, "--seeds": 2, "--count": 400}
SUBCOMMANDS = {"measure", "presets", "render", "run", "sweep"}
LARGE_PRESETS = {"starlings", "roost", "show"}


def shortened(words):
    words = list(words)
    for place, word in enumerate(words):
        if word in AT_MOST:
            words[place + 1] = str(min(int(words[place + 1].replace("k", "000")), AT_MOST[word]))
    if words[1] != "presets" and LARGE_PRESETS & {*words} and "--count" not in words:
        words += ["--count", "400"]
    if words[1] == "render" and "--size" not in words and not words[-1].endswith(".html"):
        words += ["--size", "160x90"]
    return [*words, "--port", "0"] if words[1] == "serve" else words


@pytest.fixture
def readers_files(murmur, tmp_path):
    """What the pages suppose that the reader has."""
    os.symlink(PROJECT / "examples", "examples")
    Path("mine.toml").write_text((PROJECT / "assets/presets/worms.toml").read_text())
    murmur("run mine.toml --steps 500 --every 250 --trajectory run.parquet")
    rows = [(frame, fish, 3 * fish + frame, fish * fish % 7 + 0.5 * frame) for frame in range(6) for fish in range(12)]
    plain = "".join(f"{frame},{fish},{x},{y}\n" for frame, fish, x, y in rows)
    boxes = "".join(f"{frame},{fish},{x - 1},{x + 1},{y - 1},{y + 1}\n" for frame, fish, x, y in rows)
    for name in ("tracks.csv", "trajectories.csv"):
        Path(name).write_text(f"frame,id,x,y\n{plain}")
    Path("boxes.csv").write_text(f"frame,animal,left,right,top,bottom\n{boxes}")
    return lambda: Path("tracks.csv").write_text(f"frame,tag,east,north\n{plain}")


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name)
def test_every_command_runs(page, readers_files, display, tmp_path):
    path = f"{TARGET / 'debug'}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "DISPLAY": display, "XDG_DATA_HOME": str(tmp_path / "data")}
    environment.pop("WAYLAND_DISPLAY", None)
    for command in commands_of(page):
        if command.startswith(SLOW):
            continue
        if "x=east" in command:
            readers_files()
        write_the_pages_scenario(page, command)
        call, _, output = command.partition(" > ")
        words = shortened(shlex.split(call)) if call.startswith("murmur") else shlex.split(call)
        if words[0] == "murmur" and words[1] not in SUBCOMMANDS:
            run_until_it_shows(words, environment)
            continue
        result = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, f"{command}\n{result.stderr}"
        if output:
            Path(output).write_text(result.stdout)


def write_the_pages_scenario(page, command):
    """A page that shows whole scenarios means the last one before the command by `mine.toml`."""
    before = page.read_text().partition(command)[0]
    blocks = re.findall(r"```toml\n(.*?)```", before, flags=re.DOTALL)
    if "mine.toml" in command and blocks and page.name == "rules.md":
        Path("mine.toml").write_text(blocks[-1])


def test_the_lesson_in_the_manual_loads():
    (text,) = re.findall(r"```toml\n(.*?)```", (PROJECT / "docs/teaching.md").read_text(), flags=re.DOTALL)
    assert murmuration.Simulation(text).positions.shape == (400, 2)


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, PROJECT / "CHANGELOG.md", PROJECT / "CONTRIBUTING.md"], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link
