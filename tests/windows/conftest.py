"""The Windows program under Wine, on a virtual screen. scripts/test builds it and sets Wine up."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from xvfb import virtual_display

ROOT = Path(__file__).parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PROGRAM = Path(os.environ.get("MURMUR_EXE", TARGET / "x86_64-pc-windows-gnu/debug/murmur.exe"))
# In seconds. Only a hang takes this long.
PATIENCE = 400


def wait_until(is_so):
    started = time.monotonic()
    while not (found := is_so()):
        assert time.monotonic() - started < PATIENCE, "it never came to that"
        time.sleep(0.05)
    return found


@pytest.fixture(scope="session")
def screen(tmp_path_factory):
    """The folder in which the X server keeps its pixels."""
    folder = tmp_path_factory.mktemp("screen")
    with virtual_display("-fbdir", folder) as display:
        os.environ.update(DISPLAY=display, LC_ALL="C.UTF-8")
        # Wine's own processes stay up between the tests, and must not hold any test's pipes.
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
        subprocess.run(["wineserver", "--persistent"], **quiet)
        subprocess.run(["wineboot"], **quiet)
        yield folder
        subprocess.run(["wineserver", "--kill"], check=False)


class Murmur:
    """Text is split at spaces, and further arguments are passed as they are."""

    def __init__(self):
        # Each process with what it says. That is in a file, since Wine's own processes would hold a pipe open.
        self.started = {}

    def start(self, text, *more, backend="vulkan", **environment):
        # Wine offers DirectX 12 only beside Vulkan, and then puts it first.
        environment = os.environ | {"WGPU_BACKEND": {"dx12": "dx12,vulkan"}.get(backend, backend)} | environment
        said = tempfile.TemporaryFile("w+")  # noqa: SIM115
        streams = {"stdin": subprocess.DEVNULL, "stdout": said, "stderr": said}
        process = subprocess.Popen(["wine", PROGRAM, *text.split(), *more], env=environment, **streams)
        self.started[process] = said
        return process

    def finish(self, process, status=0):
        """Gives the program's output and its messages."""
        process.wait(PATIENCE)
        self.started[process].seek(0)
        said = self.started[process].read()
        assert process.returncode == status, said
        return said

    def __call__(self, text, *more, status=0, **options):
        return self.finish(self.start(text, *more, **options), status)


@pytest.fixture
def murmur(screen, tmp_path, monkeypatch):
    """Runs the Windows program in an empty folder."""
    monkeypatch.chdir(tmp_path)
    program = Murmur()
    yield program
    for process, said in program.started.items():
        process.kill()
        process.wait()
        said.close()


@pytest.fixture
def on_linux(murmur):
    """Runs the Linux program in the same folder."""
    return lambda text: subprocess.run([TARGET / "debug/murmur", *text.split()], check=True)
