import os
import subprocess
from pathlib import Path

import pytest
from xvfb import virtual_display

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")).resolve()


@pytest.fixture
def murmur(tmp_path, monkeypatch):
    """Runs the debug build in an empty folder. Arguments are split at spaces."""
    monkeypatch.chdir(tmp_path)
    return lambda arguments: subprocess.run([TARGET / "debug/murmur", *arguments.split()], check=True)


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name
