"""The engine's tables, as dicts of arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def arrays_of(table: dict[str, list[Any]]) -> Arrays:
    return {name: _array(values) for name, values in table.items()}


def _array(values: list[Any]) -> NDArray[Any]:
    """Varied lists, tables and mixed values stay as they are, one in each item."""
    kinds = {type(value) for value in values}
    if kinds <= {int, float} or kinds in ({str}, {bool}):
        return np.array(values)
    return np.fromiter(values, object, len(values))
