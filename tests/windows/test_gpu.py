"""Vulkan, DirectX 12 and the window. Wine runs DirectX 12 on the same software driver, with Microsoft's compiler."""

import os
import subprocess

import numpy as np
import pytest
from conftest import wait_until
from PIL import Image
from xvfb import SCREEN

BACKENDS = ["vulkan", "dx12"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_check_passes(murmur, backend):
    report = murmur("check", backend=backend)
    assert backend in report.lower()
    assert "15 of 15 checks passed" in report


def test_a_flock_that_starts_in_one_cell_takes_the_same_steps_on_both(murmur):
    for backend in BACKENDS:
        assert backend in murmur(f"run worms --steps 9 --out {backend}.csv", backend=backend).lower()
    vulkan, dx12 = (np.loadtxt(f"{name}.csv", delimiter=",", skiprows=1, usecols=range(2, 7)) for name in BACKENDS)
    np.testing.assert_allclose(dx12, vulkan, atol=1e-3)


def test_an_adapter_that_will_not_open_is_passed_over(murmur):
    # With Wine's own compiler, DirectX 12 has an adapter and can compile nothing for it.
    overrides = os.environ["WINEDLLOVERRIDES"].replace("d3dcompiler_47=n", "d3dcompiler_47=b")
    said = murmur("run shy --steps 1 --out a.csv", backend="dx12", WINEDLLOVERRIDES=overrides)
    assert "won't open" in said
    assert "Vulkan" in said.splitlines()[-1]


def xdotool(text):
    return subprocess.run(["xdotool", *text.split()], capture_output=True, text=True, check=False).stdout


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_default_flock_steps_draws_and_saves_in_a_window_that_fits(murmur, screen, backend):
    def pixels():
        dump = (screen / "Xvfb_screen0").read_bytes()
        return np.frombuffer(dump[-4 * SCREEN[0] * SCREEN[1] :], np.uint8).reshape(SCREEN[1], SCREEN[0], 4)[..., :3]

    def right_half():
        return pixels()[200:600, 640:1100]

    window = murmur.start("", backend=backend)
    number = wait_until(lambda: xdotool("search --onlyvisible --name meadow.*boids").split())[0]
    place = dict(line.split("=") for line in xdotool(f"getwindowgeometry --shell {number}").split())
    for start, length, most in zip("XY", ["WIDTH", "HEIGHT"], SCREEN, strict=True):
        assert 0 <= int(place[start]) <= most - int(place[length])

    # The veil of the warm-up has a few greys, and the meadow has many colours.
    wait_until(lambda: len(np.unique(right_half().reshape(-1, 3), axis=0)) > 1000)
    before = right_half()
    wait_until(lambda: (right_half() != before).any(axis=2).mean() > 0.02)
    # Wine looks for keys only now and then while a window is busy drawing, so both go at once.
    xdotool(f"windowfocus --sync {number} key s q")
    murmur.finish(window)
    assert len(Image.open("murmuration-1.png").getcolors(1 << 24)) > 1000
