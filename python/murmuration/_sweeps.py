"""Sweeps, on this machine or through an executor."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from . import _engine
from ._arguments import Columns, Scenario, columns_of, scenario_of
from ._errors import warn
from ._progress import progress_bar
from ._starts import start_of
from ._tables import Arrays, arrays_of

# Each table with its warnings, and the adapter.
Part = tuple[list[tuple[dict[str, list[Any]], list[tuple[str, str]]]], str]


class Executor(Protocol):
    """One of `concurrent.futures`, or a Dask client."""

    def submit(self, work: Callable[..., Any], /, *arguments: Any) -> Any: ...


def sweep(
    scenario: Scenario = "meadow",
    *,
    steps: int,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int = 1,
    burn_in: int = 0,
    every: int = 10,
    species: str | None = None,
    link: float | None = None,
    series: bool = False,
    pairs: bool = False,
    bin: float | None = None,
    reach: float | None = None,
    count: int | str | None = None,
    seed: int | str | None = None,
    set: Mapping[str, Any] | None = None,
    init: Any = None,
    frame: float | str | None = None,
    columns: Columns | None = None,
    trust_tracks: bool = False,
    adapter: str | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Any:
    """Runs every combination of the values in `vary`, with `seeds` seeds each, as `murmur sweep` does.

    The result has an array for each column, with an item for each run, and goes into `pandas.DataFrame`. With `series`
    or `pairs` it is a tuple: that table, then the one of every measured step, then the one of pairs.
    An `executor` takes the runs in batches, and gives the same rows.
    After Ctrl-C, or an executor's failure, the exception has the result for the finished runs in its `runs`.
    """
    if not pairs and (bin, reach) != (None, None):
        raise ValueError("bin and reach are about pairs, so they need pairs=True")
    start = {"count": count, "seed": seed, "set": set, "frame": frame, "columns": columns_of(columns)}
    sampling = {"steps": steps, "burn_in": burn_in, "every": every, "species": species, "link": link}
    tables = {"series": bool(series), "pairs": bool(pairs), "bin": bin, "reach": reach}
    given: dict[str, Any] = {"scenario": scenario_of(scenario), "vary": vary, "seeds": seeds, "adapter": adapter}
    given |= start | start_of(init, trust_tracks) | sampling | tables
    if executor is None:
        with progress_bar("step", progress) as report:
            answers, used, stop = _engine.sweep(given, None, report)
        parts = [(answers, used)]
    else:
        parts, stop = _hand_out(given, executor, progress)
    if stop is None:
        return _joined(parts)
    # Not a subclass, since Python exits as if by the signal only for KeyboardInterrupt itself.
    vars(stop)["runs"] = _joined(parts) if parts else {}
    raise stop


def _hand_out(given: dict[str, Any], executor: Executor, progress: bool) -> tuple[list[Part], BaseException | None]:
    """Gives the batches that were finished, in order, and what stopped the others."""
    # A worker may be in another folder.
    for name in ("scenario", "init"):
        path = given[name]
        if isinstance(path, str | os.PathLike) and os.path.isfile(path) and path not in _engine.presets():
            given[name] = os.path.abspath(path)
    batches, futures = _engine.batches(given), []
    parts: dict[int, Part] = {}
    stop = None
    try:
        futures += [executor.submit(functools.partial(_take_batch, given), batch) for batch in batches]
        with progress_bar("run", progress) as report:
            for index, future in enumerate(futures):
                parts[index] = future.result()
                report(batches[index][1], batches[-1][1])
    except (Exception, KeyboardInterrupt) as error:
        stop = error
        for index, future in enumerate(futures):
            if future.done() and not future.cancelled() and future.exception() is None:
                parts[index] = future.result()
            future.cancel()
    return [parts[index] for index in sorted(parts)], stop


def _take_batch(given: dict[str, Any], batch: tuple[int, int]) -> Part:
    answers, adapter, stop = _engine.sweep(given, batch, lambda *_: None)
    if stop is not None:
        raise stop
    return answers, adapter


def _joined(parts: list[Part]) -> Arrays | tuple[Arrays, ...]:
    """Also warns, of each thing once."""
    tables: list[dict[str, list[Any]]] = [{} for _ in parts[0][0]]
    warnings: dict[str, str] = {}
    for answers, _ in parts:
        for table, (rows, keyed) in zip(tables, answers, strict=True):
            for name, values in rows.items():
                table.setdefault(name, []).extend(values)
            warnings |= {key: text for key, text in keyed if key not in warnings}
    adapters = sorted({adapter for _, adapter in parts})
    if len(adapters) > 1:
        warnings["adapters"] = (
            f"executor: its workers differ, so the rows won't repeat to the byte: {' and '.join(adapters)}"
        )
    warn(warnings.values())
    return arrays_of(tables[0]) if len(tables) == 1 else tuple(map(arrays_of, tables))
