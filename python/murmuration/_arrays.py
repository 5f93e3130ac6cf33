"""A simulation's arrays by name, which can be read and assigned."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine


class Attributes(Mapping[str, NDArray[np.float32]]):
    """A view of a simulation's attributes. One that a species doesn't declare is 0 there."""

    def __init__(self, session: _engine.Session) -> None:
        self._session = session

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in self._session.attribute_names():
            raise KeyError(name)
        return np.frombuffer(self._session.column(name), np.float32)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._session.assign(None, (None, None), [(name, floats_of(values, self._session.shape()[:1], name))])

    def __iter__(self) -> Iterator[str]:
        return iter(self._session.attribute_names())

    def __len__(self) -> int:
        return len(self._session.attribute_names())

    def __repr__(self) -> str:
        return repr(dict(self))


class Fields(Mapping[str, NDArray[np.float32]]):
    """A view of a simulation's fields, each indexed [y, x] or [z, y, x]."""

    def __init__(self, session: _engine.Session) -> None:
        self._session = session

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        shape = self._shapes()[name]
        return np.frombuffer(self._session.field(name), np.float32).reshape(shape)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        array = np.asarray(values, np.float32)
        # The engine says what is wrong with an unknown name.
        shape = self._shapes().get(name, array.shape)
        if array.shape not in (shape, ()):
            raise ValueError(f"{name}: expected the shape {shape}, found {array.shape}")
        self._session.set_field(name, np.broadcast_to(array, shape).tobytes())

    def __iter__(self) -> Iterator[str]:
        return iter(self._shapes())

    def __len__(self) -> int:
        return len(self._shapes())

    def __repr__(self) -> str:
        return repr(dict(self))

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: tuple(reversed(cells)) for name, cells in self._session.field_cells()}


def floats_of(values: ArrayLike, shape: tuple[int, ...], name: str) -> bytes:
    """One value, or one vector, may stand for all the boids."""
    array = np.asarray(values, np.float32)
    if array.shape not in (shape, shape[1:], ()):
        raise ValueError(f"{name}: expected the shape {shape}, found {array.shape}")
    return (array if array.shape == shape else np.broadcast_to(array, shape)).tobytes()
