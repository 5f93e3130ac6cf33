"""Arguments that several calls share, in the form that the engine takes."""

import os
from collections.abc import Mapping
from typing import Any

Path = str | os.PathLike[str]
Scenario = Path | Mapping[str, Any]
Columns = str | Mapping[str, str]


def scenario_of(scenario: Scenario) -> Scenario:
    """A path object is a file, even if a preset has its name."""
    if isinstance(scenario, os.PathLike):
        return os.path.abspath(scenario)
    return scenario


def columns_of(columns: Columns | None) -> str | None:
    if isinstance(columns, Mapping):
        return ",".join(f"{role}={name}" for role, name in columns.items())
    return columns
