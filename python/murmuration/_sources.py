"""Recordings that other libraries hold, as the tables that the engine reads. None of those libraries is imported."""

import csv
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._poses import table_of_poses
from ._recording import Recording

Table = list[tuple[Any, NDArray[Any]]]


def table_of(source: Any) -> Table | None:
    """Each column with its name. An array has none, and nor has a data frame that was made from one."""
    if isinstance(source, Recording):
        return list(source.table().items())
    if poses := table_of_poses(source):
        return list(poses.items())
    if isinstance(source, Mapping):
        return [(name, np.asarray(column)) for name, column in source.items()]
    if not has_named_columns(source):
        return None
    # A named index, as pandas may have the frames and ids in, counts as columns.
    levels = [name for name in getattr(getattr(source, "index", None), "names", ()) if name is not None]
    if missing := [name for name in levels if name not in source.columns]:
        source = source.reset_index(missing)
    columns = [column for _, column in source.items()] if hasattr(source, "items") else source.get_columns()
    return [(name, np.asarray(column)) for name, column in zip(source.columns, columns, strict=True)]


def table_of_array(array: NDArray[np.float64]) -> Table:
    """Its last axis has a position, and may go on with a velocity."""
    headings = {2: "x y", 3: "x y z", 4: "x y vx vy", 6: "x y z vx vy vz"}
    if array.ndim not in (2, 3) or array.shape[-1] not in headings:
        expected = "([frames,] boids, 2 or 3), or 4 or 6 with the velocities"
        raise ValueError(f"init: expected the shape {expected}, found {array.shape}")
    places = zip(("frame", "id")[3 - array.ndim :], np.indices(array.shape[:-1]), strict=True)
    numbers = zip(headings[array.shape[-1]].split(), np.moveaxis(array, -1, 0), strict=True)
    return [(name, column.ravel()) for name, column in (*places, *numbers)]


def has_named_columns(table: object) -> bool:
    return any(isinstance(name, str) for name in getattr(table, "columns", ()))


def doubles_of(values: Any, prefix: str = "") -> NDArray[np.float64]:
    """A mask becomes NaN. Of a data frame it takes the columns x, y and z, each after `prefix`."""
    if has_named_columns(values):
        names = [prefix + axis for axis in "xyz"][: len(values.columns)]
        if set(names) != set(values.columns):
            raise ValueError(f"expected just the columns {', '.join(names)}; or give one data frame that has all")
        values = values[names].to_numpy()
    doubles: NDArray[np.float64] = np.ma.filled(np.ma.asarray(values, np.float64), np.nan)
    return doubles


def as_csv(table: Table) -> bytes:
    if any(column.ndim != 1 or len(column) != len(table[0][1]) for _, column in table):
        shapes = ", ".join(f"{name} {column.shape}" for name, column in table)
        raise ValueError(f"expected an array, or columns of one length, found {shapes}")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(name for name, _ in table)
    writer.writerows(zip(*(_cells(column) for _, column in table), strict=True))
    return text.getvalue().encode()


def _cells(values: NDArray[Any]) -> list[Any]:
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "s")
    elif values.dtype.kind == "M":
        values = np.where(np.isnat(values), "", np.datetime_as_string(values, "us"))
    cells: list[Any] = values.tolist()
    return cells
