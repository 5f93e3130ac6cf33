"""A flock on the GPU."""

import pathlib
import tempfile
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._arguments import Columns, Path, Scenario, columns_of, scenario_of
from ._errors import warn
from ._progress import progress_bar
from ._replay import Replay


class Simulation:
    """A running scenario: a preset's name, the path of a scenario or a checkpoint, a link, TOML or a dict.

    The keywords mean what `murmur run`'s flags of the same names do. `set` has dotted keys, and applies after `count`.
    With `events`, those are kept for `take_events`. Arrays are read-only copies in id order; assign one to change the
    flock.
    """

    __slots__ = ("__weakref__", "_arguments", "_session")

    def __init__(
        self,
        scenario: Scenario = "meadow",
        *,
        count: int | str | None = None,
        seed: int | str | None = None,
        set: Mapping[str, Any] | None = None,
        init: Path | None = None,
        frame: float | str | None = None,
        columns: Columns | None = None,
        trust_tracks: bool = False,
        events: bool = False,
        adapter: str | None = None,
    ) -> None:
        self._arguments = {"events": bool(events), "adapter": adapter}
        start = {"count": count, "seed": seed, "set": set, "init": init, "frame": frame, "columns": columns_of(columns)}
        given = {"scenario": scenario_of(scenario), "trust_tracks": bool(trust_tracks), **start, **self._arguments}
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

    def record(self, steps: int, every: int = 1, *, progress: bool = True) -> dict[str, NDArray[Any]]:
        """Takes some steps, and gives `step`, `positions` and `velocities` for now and after each `every` of them."""
        total, stride = _whole(steps, "steps"), _whole(every, "every", least=1)
        frames = total // stride + 1
        numbers = self.step + stride * np.arange(frames)
        positions, velocities = np.empty((2, frames, *self._session.shape()), np.float32)
        with progress_bar("frame", progress) as report:
            for frame in range(frames):
                positions[frame], velocities[frame] = self.positions, self.velocities
                self.run(min(stride, total - frame * stride), progress=False)
                report(frame + 1, frames)
        return {"step": numbers, "positions": positions, "velocities": velocities}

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
        self._session.set_positions(_floats(positions, self._session.shape(), "positions"))
        self._warn()

    @property
    def velocities(self) -> NDArray[np.float32]:
        """(boids, dimensions)"""
        return self._vectors(self._session.velocities())

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        self._session.set_velocities(_floats(velocities, self._session.shape(), "velocities"))
        self._warn()

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Each boid's id, rising."""
        return self._wholes("id")

    @property
    def species(self) -> NDArray[np.str_]:
        """The name of each boid's species."""
        return np.array(self._session.species_names())[self._wholes("species")]

    @property
    def neighbours(self) -> NDArray[np.uint32]:
        """How many each had in the last step."""
        return self._wholes("neighbours")

    @property
    def fed(self) -> NDArray[np.uint32]:
        """How many worms each has eaten, and boids it has caught."""
        return self._wholes("fed")

    @property
    def attributes(self) -> "Attributes":
        """An array for each attribute's name, which can be assigned to."""
        return Attributes(self._session)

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
        return np.frombuffer(floats, np.float32).reshape(-1, self._session.shape()[1])

    def _wholes(self, column: str) -> NDArray[np.uint32]:
        return np.frombuffer(self._session.column(column), np.uint32)


class Attributes(Mapping[str, NDArray[np.float32]]):
    """A view of a simulation's attributes. One that a species doesn't declare is 0 there."""

    def __init__(self, session: _engine.Session) -> None:
        self._session = session

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in self._session.attribute_names():
            raise KeyError(name)
        return np.frombuffer(self._session.column(name), np.float32)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._session.set_attribute(name, _floats(values, self._session.shape()[:1], name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._session.attribute_names())

    def __len__(self) -> int:
        return len(self._session.attribute_names())

    def __repr__(self) -> str:
        return repr(dict(self))


def _floats(values: ArrayLike, shape: tuple[int, ...], name: str) -> bytes:
    """One value, or one vector, may stand for all the boids."""
    array = np.asarray(values, np.float32)
    if array.shape not in (shape, shape[1:], ()):
        raise ValueError(f"{name}: expected the shape {shape}, found {array.shape}")
    return np.broadcast_to(array, shape).tobytes()


def _whole(number: float, name: str, least: int = 0) -> int:
    if not (least <= number < 2**63 and number == int(number)):
        raise ValueError(f"{name}: expected a whole number from {least} up, found {number}")
    return int(number)
