"""What `Simulation.record` gives."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Recording(dict[str, NDArray[Any]]):
    """An array for each name, with an item for each frame. `measure`, `pairs` and `init` take it as it is."""

    def __init__(self, arrays: dict[str, NDArray[Any]], labels: dict[str, Any], wrap: list[float]) -> None:
        super().__init__(arrays)
        # The time, the ids and the species of each frame.
        self._labels = labels
        self.wrap = wrap

    def table(self) -> dict[str, NDArray[Any]]:
        """The columns of a trajectory's file, with a row for each frame and boid."""
        counts = [len(ids) for ids in self._labels["id"]]
        table = {"step": np.repeat(self["step"], counts), "time": np.repeat(self._labels["time"], counts)}
        table |= {name: np.concatenate(self._labels[name]) for name in ("id", "species")}
        for name, prefix in (("positions", ""), ("velocities", "v")):
            table |= zip([prefix + axis for axis in "xyz"], np.concatenate(self[name]).T, strict=False)
        others = [name for name in self if name not in ("step", "ids", "positions", "velocities")]
        return table | {name: np.concatenate(self[name]) for name in others}

    def to_pandas(self) -> Any:
        """That table as a data frame, which remembers how the world wraps. It needs pandas."""
        import pandas  # type: ignore[import-untyped]

        frame = pandas.DataFrame(self.table())
        frame.attrs["murmuration_wrap"] = self.wrap
        return frame


def own_wrap(source: Any) -> list[float] | None:
    """`None` unless the source is a run's."""
    wrap: list[float] | None = (
        source.wrap if isinstance(source, Recording) else getattr(source, "attrs", {}).get("murmuration_wrap")
    )
    return wrap
