"""A flocking simulator that runs on the GPU, and measures for real flocks."""

from ._engine import VERSION, presets
from ._errors import MurmurationWarning, ScenarioError
from ._replay import Replay
from ._simulation import Simulation
from ._tables import measure, sweep

__version__ = VERSION
__all__ = ["MurmurationWarning", "Replay", "ScenarioError", "Simulation", "measure", "presets", "sweep"]
