"""Animals with several points each, as the `movement` package and DeepLabCut hold them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def table_of_poses(source: Any) -> dict[str, NDArray[Any]] | None:
    """A row for each frame and individual, at the mean of its points. `None` for any other kind of source."""
    if hasattr(source, "dims") and hasattr(source, "coords"):
        return _of_xarray(source)
    if "coords" in getattr(getattr(source, "columns", None), "names", ()):
        return _of_deeplabcut(source)
    return None


def _of_xarray(source: Any) -> dict[str, NDArray[Any]]:
    variables = getattr(source, "data_vars", {"position": source})
    if "position" not in variables or "space" not in variables["position"].dims:
        raise ValueError("expected a `position` with the dimensions time, space, keypoints and individuals")

    def in_order(array: Any) -> Any:
        # Some releases of `movement` have these in the singular.
        array = array.rename({name: f"{name}s" for name in ("individual", "keypoint") if name in array.dims})
        order = ("time", "individuals", "keypoints", "space")
        return array.expand_dims([name for name in order if name not in array.dims]).transpose(*order)

    points = in_order(variables["position"])
    moves = in_order(variables["velocity"]).values if "velocity" in variables else None
    axes = [str(axis) for axis in points["space"].values] if "space" in points.coords else list("xyz")
    times = points["time"].values
    counts_frames = times.dtype.kind in "iuf" and (times % 1 == 0).all()
    if source.attrs.get("time_unit", "frames" if counts_frames else "seconds") == "frames":
        clock = {"frame": times}
    else:
        clock = {"frame": np.arange(len(times)), "time": times}
    return _table(clock, points["individuals"].values, axes, points.values, moves)


def _of_deeplabcut(frame: Any) -> dict[str, NDArray[Any]]:
    def level(name: str) -> NDArray[np.str_]:
        has_it = name in frame.columns.names
        return np.array(frame.columns.get_level_values(name) if has_it else [name] * frame.shape[1], str)

    # The individual `single` holds landmarks, such as the corners of the arena.
    kept = np.isin(level("coords"), list("xyz")) & (level("individuals") != "single")
    levels = [np.unique(level(name)[kept], return_inverse=True) for name in ("individuals", "bodyparts", "coords")]
    (ids, individual), (parts, part), (axes, axis) = levels
    points = np.full((len(frame), len(ids), len(parts), len(axes)), np.nan)
    points[:, individual, part, axis] = frame.to_numpy()[:, kept]
    frames = np.asarray(frame.index) if frame.index.dtype.kind in "iuf" else np.arange(len(frame))
    return _table({"frame": frames}, ids, list(axes), points, None)


def _table(
    clock: dict[str, NDArray[Any]], ids: NDArray[Any], axes: list[str], points: Floats, moves: Floats | None
) -> dict[str, NDArray[Any]]:
    """`points` and `moves` are by frame, individual, point and axis."""
    table = {name: np.repeat(values, len(ids)) for name, values in clock.items()}
    table["id"] = np.tile(ids, len(points))
    table |= zip(axes, _centres(points).reshape(-1, points.shape[-1]).T, strict=False)
    if moves is not None:
        table |= zip([f"v{axis}" for axis in axes], _mean(moves, 2).reshape(-1, points.shape[-1]).T, strict=False)
    return table


def _centres(points: Floats) -> Floats:
    """The mean of each animal's points.

    A mean of only those that are seen would leap whenever one is hidden, and that would count as speed. So a hidden
    point keeps its place on the body: its offset from the others goes from what it was when it was last seen to what
    it is when it is next seen.
    """
    points = np.where(np.isfinite(points).all(-1, keepdims=True), points, np.nan).astype(np.float64)
    # Some exports put a lost point at 0,0 or -1,-1. Of an animal with one point, the engine sees that for itself.
    if points.shape[2] > 1:
        points[(points == 0).all(-1) | (points == -1).all(-1)] = np.nan
    seen = ~np.isnan(points[..., 0])
    if (seen.all(2) == seen.any(2)).all():
        return _mean(points, 2)
    # The body's way, from the points that are seen in both of two frames in a row.
    steps = _mean(np.diff(points, axis=0), 2)
    steps = np.where(np.isnan(steps), np.diff(_filled(_mean(points, 2)), axis=0), steps)
    body = np.concatenate([np.zeros_like(points[:1, :, 0]), steps]).cumsum(0)
    centres = body + _mean(_filled(points - body[:, :, None]), 2)
    return np.where(seen.any(2, keepdims=True), centres, np.nan)


def _filled(values: Floats) -> Floats:
    """With the gaps along the first axis bridged by straight lines."""

    def bridged(track: Floats) -> Floats:
        known = np.flatnonzero(~np.isnan(track))
        return np.interp(np.arange(len(track)), known, track[known]) if len(known) else track

    return np.apply_along_axis(bridged, 0, values)


def _mean(values: Floats, axis: int) -> Floats:
    """Of those that are finite, or NaN."""
    means: Floats = np.ma.masked_invalid(values).mean(axis).filled(np.nan)
    return means
