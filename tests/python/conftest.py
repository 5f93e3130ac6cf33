import os
import subprocess
from pathlib import Path

import pytest

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")).resolve()


@pytest.fixture
def murmur(tmp_path, monkeypatch):
    """Runs the debug build in an empty folder. Arguments are split at spaces."""
    monkeypatch.chdir(tmp_path)
    return lambda arguments: subprocess.run([TARGET / "debug/murmur", *arguments.split()], check=True)


@pytest.fixture(scope="module")
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24"], stdout=subprocess.PIPE) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()
