"""A flock on the GPU."""

import pathlib
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._arguments import Columns, Path, Scenario, columns_of, scenario_of
from ._arrays import Attributes, Fields, floats_of
from ._errors import warn
from ._progress import progress_bar
from ._recording import Recording
from ._replay import Replay
from ._starts import start_of


class Simulation:
    """A running scenario: a preset's name, the path of a scenario or a checkpoint, a link, TOML or a dict.

    The keywords mean what `murmur run`'s flags of the same names do. `set` has dotted keys, and applies after `count`.
    `init` may also be an array of positions, or anything else that `measure` takes. With `events`, those are kept for
    `take_events`. Arrays are read-only copies in id order; assign one to change the flock.
    """

    __slots__ = ("__weakref__", "_arguments", "_session")

    def __init__(
        self,
        scenario: Scenario = "meadow",
        *,
        count: int | str | None = None,
        seed: int | str | None = None,
        set: Mapping[str, Any] | None = None,
        init: Any = None,
        frame: float | str | None = None,
        columns: Columns | None = None,
        trust_tracks: bool = False,
        events: bool = False,
        adapter: str | None = None,
    ) -> None:
        self._arguments = {"events": bool(events), "adapter": adapter}
        start = {"count": count, "seed": seed, "set": set, "frame": frame, "columns": columns_of(columns)}
        given = {"scenario": scenario_of(scenario), **start_of(init, trust_tracks), **start, **self._arguments}
        self._session = _engine.Session(given, None)
        self._warn()

    def run(self, steps: int = 1, *, progress: bool = True) -> None:
        """Takes some steps. After Ctrl-C the flock is whole, at `step`, and can go on."""
        total = _whole(steps, "steps")
        done = 0
        try:
            with progress_bar("step", progress) as report:
                while done < total:
                    done += self._session.advance(total - done)
                    report(done, total)
        finally:
            self._session.settle()
        self._warn()

    def record(
        self,
        steps: int,
        every: int = 1,
        *,
        unwrap: bool = False,
        attributes: bool | str | Iterable[str] = False,
        progress: bool = True,
    ) -> Recording:
        """Takes some steps, and gives `step`, `positions` and `velocities` for now and after each `every` of them.

        With `unwrap`, positions run on across the edges that wrap. `attributes` names those to add, or is True for all.
        Where the population can change, each frame is an array of its own length, and so is each of `ids`.
        """
        total, stride, names = _whole(steps, "steps"), _whole(every, "every", least=1), self._named(attributes)
        frames, is_ragged, shape = total // stride + 1, self._session.has_turnover(), self._session.shape()
        shapes = {"positions": shape, "velocities": shape} | dict.fromkeys(names, shape[:1])
        arrays: dict[str, NDArray[Any]] = {"step": self.step + stride * np.arange(frames)}
        arrays |= {name: np.empty(frames, object) for name in ("ids", *shapes)} if is_ragged else {}
        arrays |= {name: np.empty((frames, *own), np.float32) for name, own in shapes.items() if not is_ragged}
        times, rolls = [], [(self.ids, self.species)] * (0 if is_ragged else frames)
        self._session.count_laps(bool(unwrap))
        try:
            with progress_bar("frame", progress) as report:
                for frame in range(frames):
                    arrays["positions"][frame] = self._vectors(self._session.unwrapped_positions())
                    arrays["velocities"][frame] = self.velocities
                    for name in names:
                        arrays[name][frame] = self.attributes[name]
                    times.append(self.time)
                    if is_ragged:
                        rolls.append((self.ids, self.species))
                        arrays["ids"][frame] = rolls[-1][0]
                    self.run(min(stride, total - frame * stride), progress=False)
                    report(frame + 1, frames)
        finally:
            self._session.count_laps(False)
        ids, species = zip(*rolls, strict=True)
        return Recording(arrays, {"time": times, "id": ids, "species": species}, self._session.wrap())

    def assign(
        self,
        ids: ArrayLike | None = None,
        *,
        positions: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        """Changes some boids, which `ids` or a mask over all of them names. Only their values go to the GPU.

        Each array has an item for each of them, or one for all. After an error nothing has changed.
        """
        chosen = None if ids is None else self._chosen(ids)
        shape = self._session.shape() if chosen is None else (len(chosen), self._session.dimensions())
        given = {"positions": positions, "velocities": velocities}
        vectors = [None if values is None else floats_of(values, shape, name) for name, values in given.items()]
        numbers = [(name, floats_of(values, shape[:1], name)) for name, values in (attributes or {}).items()]
        self._session.assign(None if chosen is None else chosen.tobytes(), vectors, numbers)
        self._warn()

    def reset(self, seed: int | str | None = None) -> None:
        """Starts again at step 0, with the present settings and with this seed or else the same one."""
        self._session.reset({"seed": seed})
        self._warn()

    @property
    def step(self) -> int:
        """How many steps have been taken."""
        return self._session.clock()[0]

    @property
    def time(self) -> float:
        """The sum of their `dt`."""
        return self._session.clock()[1]

    @property
    def adapter(self) -> str:
        """The adapter's name and driver."""
        return self._session.adapter()

    @property
    def positions(self) -> NDArray[np.float32]:
        """(boids, dimensions)"""
        return self._vectors(self._session.positions())

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self.assign(positions=np.asarray(positions, np.float32))

    @property
    def velocities(self) -> NDArray[np.float32]:
        """(boids, dimensions)"""
        return self._vectors(self._session.velocities())

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        self.assign(velocities=np.asarray(velocities, np.float32))

    @property
    def ids(self) -> NDArray[np.uint32] | NDArray[np.int64]:
        """Each boid's id, rising. They have 64 bits where the population can change."""
        ids = _twos(self._session.roll())[:, 0]
        return ids if self._session.has_turnover() else np.frombuffer(ids.astype(np.uint32).tobytes(), np.uint32)

    @property
    def parents(self) -> NDArray[np.int64]:
        """The id of each boid's parent. Founders and arrivals have -1."""
        return _twos(self._session.lives())[:, 0]

    @property
    def born(self) -> NDArray[np.int64]:
        """The first step at which each boid was there."""
        return _twos(self._session.lives())[:, 1]

    @property
    def species(self) -> NDArray[np.str_]:
        """The name of each boid's species."""
        return np.array(self._session.species_names())[_twos(self._session.roll())[:, 1]]

    @property
    def neighbours(self) -> NDArray[np.uint32]:
        """How many each had in the last step."""
        return self._wholes("neighbours")

    @property
    def fed(self) -> NDArray[np.uint32]:
        """How many worms each has eaten, and boids it has caught."""
        return self._wholes("fed")

    @property
    def attributes(self) -> Attributes:
        """An array for each attribute's name, which can be assigned to."""
        return Attributes(self._session)

    @property
    def fields(self) -> Fields:
        """An array for each field's name, which can be assigned to."""
        return Fields(self._session)

    @property
    def scenario(self) -> dict[str, Any]:
        """A copy of all its settings, which starts another `Simulation`."""
        settings: dict[str, Any] = self._session.get(None)
        return settings

    def get(self, key: str) -> Any:
        """The setting at a dotted key."""
        return self._session.get(key)

    def set(self, key: str | Mapping[str, Any], value: object = None) -> None:
        """Changes the setting at a dotted key, or all of a dict of them at once, and keeps the flock."""
        self._session.set({"set": {key: value} if isinstance(key, str) else key})
        self._warn()

    def metrics(self, link: float | None = None) -> dict[str, dict[str, Any]]:
        """For each species' name, its row of `murmur run --metrics`. With `link`, its flocks too."""
        rows = self._session.metrics({"link": link})
        self._warn()
        return {row["species"]: row for row in rows}

    def take_events(self) -> list[dict[str, Any]]:
        """The events since the last call, each with its `event_type` and contents."""
        return [{"event_type": one["event_type"], **one["event_contents"]} for one in self._session.take_events()]

    def picture(self, width: int = 800, height: int = 450, *, transparent: bool = False) -> NDArray[np.uint8]:
        """(height, width, 4) of sRGB and alpha, from the scenario's camera."""
        pixels = self._session.picture({"width": width, "height": height, "transparent": bool(transparent)})
        return np.frombuffer(pixels, np.uint8).reshape(int(height), int(width), 4).copy()

    def replay(self, steps: int, every: int = 1, *, max_megabytes: int = 10, progress: bool = True) -> Replay:
        """Plays the next steps. A copy takes them, so this flock stays where it is."""
        with tempfile.TemporaryDirectory() as folder, progress_bar("step", progress) as report:
            path = pathlib.Path(folder, "replay.html")
            self._session.replay(path, {"steps": steps, "every": every, "max_megabytes": max_megabytes}, report)
            self._warn()
            return Replay(path.read_text(encoding="utf-8"))

    def save(self, path: Path) -> None:
        """Writes a checkpoint (.ckpt), the scenario (.toml) or the boids (.csv, .parquet, .xyz, .ply or .usda)."""
        self._session.save(path)
        self._warn()

    def __len__(self) -> int:
        return self._session.shape()[0]

    def __repr__(self) -> str:
        boids, dimensions = self._session.shape()
        return f"<Simulation of {boids:,} boids in {dimensions}D at step {self.step:,}>"

    def _repr_png_(self) -> bytes:
        return self._session.png({"width": 800, "height": 450})

    def __getstate__(self) -> tuple[dict[str, Any], bytes]:
        return self._arguments, self._session.checkpoint()

    def __setstate__(self, state: tuple[dict[str, Any], bytes]) -> None:
        self._arguments, checkpoint = state
        self._session = _engine.Session({"scenario": {}, **self._arguments}, checkpoint)

    def _warn(self) -> None:
        warn(self._session.take_warnings())

    def _vectors(self, floats: bytes) -> NDArray[np.float32]:
        return np.frombuffer(floats, np.float32).reshape(-1, self._session.dimensions())

    def _named(self, attributes: bool | str | Iterable[str]) -> list[str]:
        if isinstance(attributes, bool):
            attributes = self.attributes if attributes else ()
        names = [attributes] if isinstance(attributes, str) else list(attributes)
        for name in names:
            if name not in list(self.attributes):
                raise ValueError(f"attributes: there is no `{name}`, only {list(self.attributes)}")
            if name in ("ids", "positions", "velocities"):
                raise ValueError(f"attributes: a recording has `{name}` of its own; rename the attribute")
        return names

    def _chosen(self, ids: ArrayLike) -> NDArray[np.uint64]:
        array = np.atleast_1d(ids)
        if array.dtype == bool and array.shape == (len(self),):
            array = self.ids[array]
        if array.ndim != 1 or (array.size > 0 and (array.dtype.kind not in "iu" or array.min() < 0)):
            raise ValueError(f"ids: expected a list of ids, or a mask of {len(self)} booleans")
        return array.astype(np.uint64)

    def _wholes(self, column: str) -> NDArray[np.uint32]:
        return np.frombuffer(self._session.column(column), np.uint32)


def _twos(words: bytes) -> NDArray[np.int64]:
    return np.frombuffer(words, np.int64).reshape(-1, 2)


def _whole(number: float, name: str, least: int = 0) -> int:
    if not (least <= number < 2**63 and number == int(number)):
        raise ValueError(f"{name}: expected a whole number from {least} up, found {number}")
    return int(number)
