"""Measures of recordings, as dicts of columns."""

import os
from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._arguments import Columns, columns_of
from ._errors import warn
from ._progress import progress_bar
from ._recording import own_wrap
from ._sources import as_csv, doubles_of, has_named_columns, table_of
from ._tables import arrays_of


def measure(
    positions: Any,
    velocities: ArrayLike | None = None,
    *,
    link: float | None = None,
    fps: float | None = None,
    columns: Columns | None = None,
    wrap: Sequence[float] | None = None,
    trust_tracks: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Measures individuals as `murmur measure` does. With `link`, their flocks too. NaN is no value.

    Arrays of (individuals, dimensions) give a dict of numbers, and of (frames, individuals, dimensions) a dict of
    arrays. NaN, or a mask, marks what is missing. Missing velocities are differences over frames, per second with
    `fps`. A data frame, a dataset of `movement`, a `Recording`, or the paths of one or more tracking files, give an
    item for each frame and species.
    """
    given = {"link": link, "fps": fps, "columns": columns_of(columns), "wrap": wrap, "trust_tracks": bool(trust_tracks)}
    table, axes = _measured(positions, velocities, given, progress)
    if axes == 2:
        return {name: values[0] for name, values in table.items() if name not in ("step", "time")}
    return arrays_of(table)


def pairs(
    positions: Any,
    velocities: ArrayLike | None = None,
    *,
    bin: float | None = None,
    reach: float | None = None,
    fps: float | None = None,
    columns: Columns | None = None,
    wrap: Sequence[float] | None = None,
    trust_tracks: bool = False,
    progress: bool = True,
) -> dict[str, NDArray[Any]]:
    """Counts the pairs at each distance over all frames, as `murmur measure --pairs` does.

    It takes what `measure` does. The result has `r`, `pairs`, `g` and `correlation`, with an item for each bin. Unless
    it is of arrays, it has those for each `species`.
    """
    given = {"fps": fps, "columns": columns_of(columns), "wrap": wrap, "trust_tracks": bool(trust_tracks)}
    return arrays_of(
        _measured(positions, velocities, {"pairs": True, "bin": bin, "reach": reach, **given}, progress)[0]
    )


def _measured(
    source: Any, velocities: ArrayLike | None, given: dict[str, Any], progress: bool
) -> tuple[dict[str, list[Any]], int | None]:
    """Also gives the number of the source's axes, if it is an array."""
    items = source if isinstance(source, list | tuple) else [source]
    paths = [item for item in items if isinstance(item, str | os.PathLike)]
    table = None if paths or (has_named_columns(source) and velocities is not None) else table_of(source)
    if (paths or table) and velocities is not None:
        raise ValueError("velocities: a file or a dataset has its own; leave them out")
    if wrap := own_wrap(source):
        given |= {"wrap": wrap if given["wrap"] is None else given["wrap"], "trust_tracks": True}
    axes = None
    with progress_bar("frame", progress) as report:
        if paths:
            found, warnings = _engine.measure_files(paths, given, report)
        elif table:
            found, warnings = _engine.measure_text(as_csv(table), given, report)
        elif given["columns"] is not None:
            raise ValueError("columns: only a file or a data frame has columns to name")
        else:
            places, moves = doubles_of(source), None if velocities is None else doubles_of(velocities, "v")
            if places.ndim not in (2, 3):
                raise ValueError(f"positions: expected the shape ([frames,] individuals, 2 or 3), found {places.shape}")
            if moves is not None and moves.shape != places.shape:
                raise ValueError(f"velocities: expected the shape {places.shape}, found {moves.shape}")
            shape, move_bytes = (1, *places.shape)[-3:], None if moves is None else moves.tobytes()
            found, warnings = _engine.measure_arrays(shape, places.tobytes(), move_bytes, given, report)
            axes = places.ndim
            del found["species"]
    warn(text for _, text in warnings)
    return found, axes
