"""The boids that a run is to start from."""

import os
from typing import Any

from ._recording import own_wrap
from ._sources import as_csv, doubles_of, table_of, table_of_array


def start_of(init: Any, trust_tracks: bool) -> dict[str, Any]:
    """The engine takes a path, or the bytes of a table."""
    trust_tracks = bool(trust_tracks) or own_wrap(init) is not None
    if init is not None and not isinstance(init, str | os.PathLike):
        init = as_csv(table_of(init) or table_of_array(doubles_of(init)))
    return {"init": init, "trust_tracks": trust_tracks}
