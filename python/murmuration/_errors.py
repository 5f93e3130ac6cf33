"""What the engine raises and warns of."""

import inspect
import warnings
from collections.abc import Iterable


class ScenarioError(ValueError):
    """A scenario that can't be used. `key` is the dotted key at fault, or empty for the whole."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


class MurmurationWarning(UserWarning):
    """Something was ignored, made up or moved, or a figure is an estimate."""


def warn(messages: Iterable[str]) -> None:
    """Each points at the caller's line, outside this package."""
    for message in messages:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, MurmurationWarning, stacklevel=level)
