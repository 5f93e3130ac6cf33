"""A flocking simulator that runs on the GPU, and measures for real flocks."""

from ._engine import VERSION, presets
from ._errors import MurmurationWarning, ScenarioError
from ._measures import measure, pairs
from ._recording import Recording
from ._replay import Replay
from ._simulation import Simulation
from ._sweeps import sweep

__version__ = VERSION
__all__ = [
    "MurmurationWarning",
    "Recording",
    "Replay",
    "ScenarioError",
    "Simulation",
    "measure",
    "pairs",
    "presets",
    "sweep",
]
