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
