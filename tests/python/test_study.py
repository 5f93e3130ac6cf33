"""A researcher's work: pairs, sweeps over time and on other machines, steering, and other libraries' recordings."""

import concurrent.futures
import functools
import multiprocessing
import os
import re
import signal
import types
import xml.etree.ElementTree
from pathlib import Path

import distributed
import nbclient
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray
from scipy.spatial.distance import pdist

import murmuration as mm

PROJECT = Path(__file__).parents[2]
NOISE = "species.boid.noise"
SWEEP = {"vary": {NOISE: [30, 150], "count": [20, 50]}, "seeds": 3, "steps": 25, "burn_in": 4, "series": True}


def test_the_notebook_recovers_a_hidden_noise_and_shows_hysteresis(tmp_path):
    notebook = nbformat.read(PROJECT / "examples/study.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    assert float(re.search(r"noise is (\d+)", printed)[1]) == pytest.approx(137, abs=8)
    assert float(re.search(r"polarised by ([\d.]+)\.", printed)[1]) > 0.4
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3


@pytest.mark.parametrize("box", [None, [7.0, 5.0], [7.0, 5.0, 6.0]])
def test_pairs_equal_those_of_scipy(box):
    random, sides = np.random.default_rng(3), np.array(box or [7.0, 5.0])
    positions = random.random((3, 2500, len(sides))) * sides
    velocities = np.sin(positions) + random.normal(0, 0.3, positions.shape)
    found = mm.pairs(positions, velocities, bin=0.25, reach=4, wrap=box, trust_tracks=True)

    counts, products, squares = np.zeros(16), np.zeros(16), []
    for places, moves in zip(positions, velocities, strict=True):
        gaps = np.stack([pdist(places[:, [axis]]) for axis in range(len(sides))], axis=1)
        bins = (np.linalg.norm(np.minimum(gaps, sides - gaps) if box else gaps, axis=1) / 0.25).astype(int)
        deviations = moves - moves.mean(axis=0)
        counts += np.bincount(bins, minlength=16)[:16]
        products += np.bincount(bins, (deviations @ deviations.T)[np.triu_indices(len(places), 1)], 16)[:16]
        squares.append((deviations**2).sum(axis=1))
    np.testing.assert_array_equal(found["r"], np.arange(16) * 0.25 + 0.125)
    np.testing.assert_array_equal(found["pairs"], counts)
    np.testing.assert_allclose(found["correlation"], products / counts / np.mean(squares), atol=1e-6)
    # An even scatter has a g of 1, also beyond half of the box.
    assert (abs(found["g"] - 1) < 5 / np.sqrt(counts)).all() if box else np.isnan(found["g"]).all()


def test_a_run_a_file_and_a_sweep_have_the_same_pairs(murmur):
    murmur("run vicsek --steps 20 --every 10 --trajectory run.csv")
    murmur("measure run.csv --out order.csv --pairs pairs.parquet --bin 0.2 --plot look.svg")
    film = mm.Simulation("vicsek").record(20, every=10)
    expected = pd.read_parquet("pairs.parquet")
    assert len(expected) == 50
    for source in ("run.csv", film, film.to_pandas()):
        pd.testing.assert_frame_equal(pd.DataFrame(mm.pairs(source, bin=0.2)), expected, check_dtype=False, atol=1e-5)
    _, swept = mm.sweep("vicsek", steps=20, pairs=True, bin=0.2)
    later = mm.pairs(film.to_pandas().query("step > 0"), bin=0.2)
    np.testing.assert_array_equal(swept["pairs"], later["pairs"])
    words = {node.text.strip() for node in xml.etree.ElementTree.parse("look.svg").iter() if node.text}
    assert {"polarisation", "time", "g", "correlation", "r"} <= words


def test_the_series_holds_each_runs_own_metrics():
    runs, series = map(pd.DataFrame, mm.sweep("vicsek", **SWEEP))
    assert list(series.columns[:8]) == ["run", NOISE, "count", "seed", "step", "time", "species", "boids"]
    assert series["step"].tolist() == [5, 15, 25] * 12
    np.testing.assert_allclose(series.groupby("run")["milling"].mean(), runs["milling"], rtol=1e-6)
    flock = mm.Simulation("vicsek", count=50, seed=2, set={NOISE: 150})
    flock.run(25)
    expected = flock.metrics()["boid"]
    expected["boids"] = expected.pop("count")
    assert series.iloc[-1][list(expected)].to_dict() == expected


def assert_same_tables(found, expected):
    for one, other in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(pd.DataFrame(one), pd.DataFrame(other), check_exact=True)


def test_a_pool_of_processes_gives_one_machines_rows(tmp_path, monkeypatch):
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        pool.submit(os.getcwd).result()
        monkeypatch.chdir(tmp_path)
        mm.Simulation("vicsek").save("mine.toml")
        found = mm.sweep("mine.toml", pairs=True, executor=pool, **SWEEP)
    assert_same_tables(found, mm.sweep("mine.toml", pairs=True, **SWEEP))


def test_dask_gives_them_too_though_a_worker_is_killed_half_way(tmp_path):
    grave = tmp_path / "killed"

    def deadly(work, batch):
        if batch[0] == 6 and not grave.exists():
            grave.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return work(batch)

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        plain = mm.sweep("vicsek", executor=client, **SWEEP)
        killing = types.SimpleNamespace(submit=functools.partial(client.submit, deadly))
        bereaved = mm.sweep("vicsek", executor=killing, **SWEEP)
    assert grave.exists()
    assert_same_tables(plain, mm.sweep("vicsek", **SWEEP))
    assert_same_tables(bereaved, plain)


def test_an_executors_failure_keeps_the_finished_runs():
    class Failing(concurrent.futures.ThreadPoolExecutor):
        def submit(self, work, batch):
            return super().submit(work if batch[0] < 5 else lambda _: 1 / 0, batch)

    with Failing(1) as pool, pytest.raises(ZeroDivisionError) as raised:
        mm.sweep("vicsek", executor=pool, **SWEEP)
    assert raised.value.runs[0]["run"].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("preset", "attribute"), [("panic", None), ("wolves", "energy")])
def test_steering_some_boids_equals_assigning_whole_arrays(preset, attribute):
    some, whole = (mm.Simulation(preset, count=300) for _ in range(2))
    attribute = attribute or next(iter(some.attributes))
    for _ in range(3):
        some.run(7)
        whole.run(7)
        places = np.array([40, 3, 4, 5, len(some) // 2])
        positions, velocities, values = (
            whole.positions.copy(),
            whole.velocities.copy(),
            whole.attributes[attribute].copy(),
        )
        positions[places], velocities[places], values[places] = positions[places + 1] * 0.99, [0.5, -0.25], 1
        some.assign(some.ids[places], positions=positions[places], velocities=[0.5, -0.25], attributes={attribute: 1})
        whole.positions, whole.velocities, whole.attributes[attribute] = positions, velocities, values
        np.testing.assert_array_equal(some.positions, positions)
        np.testing.assert_array_equal(some.velocities, velocities)
        np.testing.assert_array_equal(some.attributes[attribute], values)
    assert some.__getstate__() == whole.__getstate__()


def test_wrong_steering_changes_nothing():
    flock = mm.Simulation("vicsek", count=20)
    before = flock.positions
    for ids, velocities, words in [
        ([3, 20], [0, 0], "no boid has the id 20"),
        ([3, 4, 3], [0, 0], "3 is given twice"),
        ([3, 4], [[0, 0], [0, np.nan]], "boid 4: its velocity"),
        ([-1], [0, 0], "ids"),
        ([3], [0, 0, 0], "shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            flock.assign(ids, positions=[1, 1], velocities=velocities)
    flock.assign([], positions=[1, 1])
    np.testing.assert_array_equal(flock.positions, before)
    flock.assign(before[:, 0] < 1, velocities=0)
    np.testing.assert_array_equal((flock.velocities == 0).all(axis=1), before[:, 0] < 1)


def test_a_reset_equals_a_fresh_start():
    flock = mm.Simulation("worms", count=100, events=True)
    flock.run(50)
    flock.set("worms.rate", 2)
    flock.reset(9)
    fresh = mm.Simulation("worms", count=100, events=True, seed=9, set={"worms.rate": 2})
    for own in (flock, fresh):
        own.run(30)
    assert flock.take_events() == fresh.take_events()
    assert flock.__getstate__() == fresh.__getstate__()


@pytest.mark.parametrize("preset", ["panic", "wolves"])
def test_a_recording_is_the_commands_trajectory(murmur, preset):
    murmur(f"run {preset} --count 200 --set world.edges=wrap --steps 90 --every 30 --unwrap --trajectory run.parquet")
    flock = mm.Simulation(preset, count=200, set={"world.edges": "wrap"})
    table = flock.record(90, every=30, unwrap=True, attributes=True).to_pandas()
    assert table["x"].min() < 0
    assert set(flock.attributes) < set(table.columns)
    pd.testing.assert_frame_equal(table, pd.read_parquet("run.parquet")[table.columns], check_dtype=False)


def test_a_flock_starts_from_arrays_and_tables():
    film = mm.Simulation("vicsek", count=30).record(2)
    both, table = np.concatenate([film["positions"], film["velocities"]], axis=2), film.to_pandas()
    for init, frame in [(both[1], None), (both, 1), (film, 1), (table, 1), (pl.from_pandas(table), 1)]:
        flock = mm.Simulation("vicsek", init=init, frame=frame)
        np.testing.assert_array_equal(np.hstack([flock.positions, flock.velocities]), both[1])
    flock.run(3)
    flock.reset()
    np.testing.assert_array_equal(flock.positions, film["positions"][1])
    with pytest.warns(mm.MurmurationWarning, match="velocities"):
        assert len(mm.Simulation("vicsek", init=film["positions"][0])) == 30
    with pytest.raises(ValueError, match=r"init: expected the shape"):
        mm.Simulation("vicsek", init=np.zeros((4, 5)))


def poses():
    """Three animals that swim straight, with a nose and a tail each, as (time, space, keypoints, individuals)."""
    velocities = np.array([[1, 0], [0, 2], [3, 4]]).T
    centres = np.arange(20)[:, None, None] * velocities + [10, 200, 400]
    return centres[:, :, None] + np.array([9.0, -9.0])[:, None], centres.transpose(0, 2, 1)


@pytest.mark.parametrize("ending", ["s", ""])
def test_movements_datasets_are_measured_at_the_middle_of_each_animal(ending):
    points, centres = poses()
    # A hidden tail must not make its animal leap.
    points[5:8, :, 1, 0], points[0, :, 0, 2] = np.nan, 0
    names = {"space": ["x", "y"], f"keypoint{ending}": ["nose", "tail"], f"individual{ending}": ["a", "b", "c"]}
    position = xarray.DataArray(points, {"time": np.arange(20) / 10, **names})
    dataset = xarray.Dataset({"position": position}, attrs={"time_unit": "seconds"})
    expected = mm.measure(centres, fps=10)
    for source in (dataset, position):
        found = mm.measure(source)
        for name in ("time", "mean_speed", "polarisation", "nearest_distance"):
            np.testing.assert_allclose(found[name], expected[name], rtol=1e-6)
    assert mm.pairs(dataset)["pairs"].sum() > 20
    with pytest.warns(mm.MurmurationWarning, match="differences over frames"), pytest.warns(match="`a` is 0"):
        flock = mm.Simulation("vicsek", init=dataset, frame=6, set={"world.size": [500, 500]})
    np.testing.assert_allclose(flock.positions, centres[6], rtol=1e-6)


def test_deeplabcuts_table_is_too():
    points, centres = poses()
    levels = {
        "scorer": ["net"],
        "individuals": "abc",
        "bodyparts": ["nose", "tail"],
        "coords": ["x", "y", "likelihood"],
    }
    columns = pd.MultiIndex.from_product(map(list, levels.values()), names=list(levels))
    table = pd.DataFrame(np.insert(points, 2, 1, axis=1).transpose(0, 3, 2, 1).reshape(20, -1), columns=columns)
    table["net", "single", "corner", "x"] = table["net", "single", "corner", "y"] = 5.0
    np.testing.assert_allclose(
        mm.measure(table)["nearest_distance"], mm.measure(centres)["nearest_distance"], rtol=1e-6
    )


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["location-long", "location-lat"], None),
        (["Longitude", "Latitude"], {"x": "Longitude", "y": "Latitude"}),
        (["gps_lat", "gps_lon"], "x=gps_lat,y=gps_lon"),
        (["x (deg)", "y (deg)"], None),
    ],
)
def test_longitude_and_latitude_are_refused(names, columns):
    table = pd.DataFrame([[8.5, 47.1], [8.6, 47.2]], columns=names)
    for call in (mm.measure, mm.pairs, lambda table, columns: mm.Simulation("vicsek", init=table, columns=columns)):
        with pytest.raises(ValueError, match=r"not lengths.*pyproj"):
            call(table, columns=columns)
