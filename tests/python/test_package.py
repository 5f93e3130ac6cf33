"""The installed package, as a researcher uses it."""

import contextlib
import copy
import html
import io
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib.image
import numpy as np
import pandas as pd
import pytest

import murmuration as mm

PROJECT = Path(__file__).parents[2]
SICK = """
world.size = [60, 40]
[species.boid]
count = 50
attributes = { sick = { share = 0.2 } }
[species.hawk]
count = 2
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def assert_same_floats(found, written):
    assert list(found) == list(written)
    for name in written:
        kind = np.float32 if written[name].dtype == float else object
        np.testing.assert_array_equal(found[name].astype(kind), written[name].astype(kind), name)


def test_python_and_the_command_give_the_same_bytes(murmur):
    call = "predators-3d --count 300 --seed 3 --set world.edges=open --steps 40"
    murmur(f"run {call} --out last.csv --checkpoint last.ckpt --metrics metrics.csv --every 40 --link 25")
    murmur(f"render {call} --size 160x90 --out last.png")
    flock = mm.Simulation("predators-3d", count=300, seed=3, set={"world.edges": "open"})
    flock.run(15)
    flock.run(25)
    for name in ["csv", "ckpt"]:
        flock.save(f"own.{name}")
        assert Path(f"own.{name}").read_bytes() == Path(f"last.{name}").read_bytes()

    state = pd.read_csv("last.csv")
    assert flock.positions.tobytes() == state[["x", "y", "z"]].to_numpy(np.float32).tobytes()
    assert flock.velocities.tobytes() == state[["vx", "vy", "vz"]].to_numpy(np.float32).tobytes()
    for name, own in [("id", flock.ids), ("species", flock.species), ("neighbours", flock.neighbours)]:
        assert list(own) == list(state[name])
    assert_same_floats(pd.DataFrame(flock.metrics(link=25).values()), pd.read_csv("metrics.csv").query("step == 40"))
    assert (flock.picture(160, 90)[..., :3] == (255 * matplotlib.image.imread("last.png")).round()).all()


def test_a_sweep_is_the_commands_table(murmur):
    murmur(
        "sweep vicsek --vary species.boid.noise=60,120.5 --vary count=30,50 --seeds 2 --steps 50 --link 0.4 --out s.csv"
    )
    vary = {"species.boid.noise": np.array([60, 120.5]), "count": range(30, 51, 20)}
    assert_same_floats(pd.DataFrame(mm.sweep("vicsek", vary=vary, seeds=2, steps=50, link=0.4)), pd.read_csv("s.csv"))


def test_the_package_brings_the_command(tmp_path):
    program = Path(sys.executable).with_name("murmur")
    arguments = ["run", "vicsek", "--steps", "3", "--out", str(tmp_path / "last.csv")]
    subprocess.run([program, *arguments], check=True)
    assert json.loads((tmp_path / "last.csv.provenance.json").read_text())["arguments"] == arguments
    assert subprocess.run([program, "run", "nowhere", "--steps", "1"]).returncode == 2
    assert [line.split()[0] for line in python("-m", "murmuration", "presets").stdout.splitlines()] == mm.presets()


def test_a_scenario_may_be_toml_a_dict_a_path_or_a_checkpoint(tmp_path):
    first = mm.Simulation(SICK)
    first.save(tmp_path / "a=1.toml")
    first.save(tmp_path / "start.ckpt")
    for scenario in [first.scenario, tmp_path / "a=1.toml", str(tmp_path / "a=1.toml"), tmp_path / "start.ckpt"]:
        again = mm.Simulation(scenario)
        assert again.scenario == first.scenario
        assert (again.positions == first.positions).all()


def test_a_saved_scenario_keeps_its_comments_and_finds_its_meshes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    Path("ring.obj").write_bytes((PROJECT / "tests/models/ring.obj").read_bytes())
    Path("mine.toml").write_text(
        "# Mine\nworld.size = [60, 60, 60]\nspecies.boid.count = 5 # few\n"
        'obstacles = [{ shape = "mesh", file = "ring.obj", centre = [30, 30, 30] }]\n'
    )
    flock = mm.Simulation("mine.toml", count=6)
    flock.save("out/x.toml")
    saved = Path("out/x.toml").read_text()
    assert saved.startswith("# Mine\n")
    assert "count = 6 # few" in saved
    assert (mm.Simulation("out/x.toml").positions == flock.positions).all()

    Path("out/x.toml").write_text("# Edited\n" + saved)
    flock.save("out/x.toml")
    assert Path("out/x.toml").read_text() == "# Edited\n" + saved
    with pytest.warns(mm.MurmurationWarning, match="needs ring.obj beside it"):
        copy.copy(flock).save("out/y.toml")


def test_a_message_names_keywords_and_leaves_the_users_own_words(tmp_path):
    path = tmp_path / "a--count.csv"
    path.write_text("frame,x,y\n0,1,1\n1,2,2\n")
    with pytest.raises(ValueError, match=r"a--count\.csv.* with frame N or frame last.* give columns frame="):
        mm.Simulation("vicsek", init=path)
    with pytest.raises(ValueError, match="give trust_tracks=True"):
        mm.measure(pd.DataFrame({"x1": [0, 1], "y1": [0, 1], "x2": [5, 6], "y2": [5, 6]}))


def test_arrays_are_read_only_copies_and_assigning_changes_the_flock():
    flock = mm.Simulation(SICK)
    flock.run(3)
    before = flock.positions
    assert (before.dtype, before.shape, len(flock)) == (np.float32, (52, 2), 52)
    with pytest.raises(ValueError, match="read-only"):
        flock.positions[0] = 1
    with pytest.raises(AttributeError):
        flock.position = before

    flock.positions = np.asfortranarray(before[::-1] / 2, float)
    flock.velocities = [0.5, 0]
    assert flock.attributes["sick"].sum() == 10
    flock.attributes["sick"] = flock.species == "boid"
    flock.run(2)
    assert flock.positions == pytest.approx(before[::-1] / 2 + [1, 0], abs=1e-5)
    assert (flock.step, flock.time, flock.metrics()["boid"]["mean_sick"]) == (5, 5, 1)

    for wrong, cause in [(before[:9], r"expected the shape \(52, 2\)"), (before * np.nan, "boid 0: its position")]:
        with pytest.raises(ValueError, match=cause):
            flock.positions = wrong
    assert np.isfinite(flock.positions).all()


def test_settings_change_on_the_way():
    flock = mm.Simulation("vicsek", count=50)
    flock.metrics()
    flock.set("species.boid.noise", np.float32(120))
    flock.set({"species.boid.count": 70, "world.size": (5, 6)})
    assert (flock.get("species.boid.noise"), flock.metrics()["boid"]["count"]) == (120, 70)


def test_a_pickle_or_a_copy_goes_on_alike():
    flock = mm.Simulation("worms")
    flock.run(20)
    others = [pickle.loads(pickle.dumps(flock)), copy.deepcopy(flock)]
    for each in [flock, *others]:
        each.run(20)
    assert all((other.positions == flock.positions).all() for other in others)


def test_events_are_the_commands(murmur):
    murmur("run worms --steps 200 --events events.jsonl")
    written = [json.loads(line) for line in Path("events.jsonl").read_text().splitlines()]
    flock = mm.Simulation("worms", events=True)
    flock.run(80)
    flock.positions = flock.positions
    flock.replay(50)
    flock.run(120)
    events = flock.take_events()
    assert len(events) > 10
    assert [(one["event_type"], one["t"], one["worm_id"]) for one in events] == [
        (one["event_type"], one["event_contents"]["t"], one["event_contents"]["worm_id"]) for one in written
    ]
    assert flock.take_events() == []


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: mm.Simulation("vicsec"), mm.ScenarioError, "did you mean `vicsek`"),
        (lambda: mm.Simulation({"world": {"sise": [9, 9]}}), mm.ScenarioError, r"^world\.sise: "),
        (lambda: mm.Simulation("\nworld.sise = [9, 9]"), mm.ScenarioError, r"^scenario, line 2: world\.sise: "),
        (lambda: mm.Simulation("nowhere.toml"), FileNotFoundError, "nowhere.toml"),
        (lambda: mm.Simulation("vicsek", count=-1), ValueError, "count: "),
        (lambda: mm.Simulation("vicsek", set={"species.boid.noise": None}), TypeError, "species.boid.noise"),
        (lambda: mm.Simulation("vicsek").set("species.boid.noise", np.nan), mm.ScenarioError, "species.boid.noise"),
        (lambda: mm.Simulation("vicsek").run(-1), ValueError, "steps: "),
        (lambda: mm.Simulation("vicsek").picture(9000, 10), ValueError, "8192"),
        (lambda: mm.Simulation("vicsek").save("flock.npy"), ValueError, r"\.ckpt"),
        (lambda: mm.Simulation("vicsek").take_events(), ValueError, "events=True"),
        (lambda: mm.sweep("vicsek", steps=5, burn_in=5), ValueError, "after burn_in 5"),
        (lambda: mm.sweep("vicsek", steps=5, vary={"species.boid.noise": 3}), ValueError, "expected a list"),
        (lambda: mm.sweep("vicsek", steps=5, vary={"dt": [1, -1]}), mm.ScenarioError, "with dt=-1"),
    ],
)
def test_an_exception_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_a_scenarios_error_has_its_key_and_changes_nothing():
    flock = mm.Simulation("vicsek")
    before = flock.scenario
    with pytest.raises(mm.ScenarioError, match="did you mean `noise`") as raised:
        flock.set({"dt": 2, "species.boid.nois": 1})
    assert pickle.loads(pickle.dumps(raised.value)).key == "species.boid.nois"
    assert flock.scenario == before


def test_a_warning_comes_once_and_points_at_the_caller(tmp_path):
    (tmp_path / "start.csv").write_text("x,y\n1,2\n")
    with pytest.warns(mm.MurmurationWarning, match="random ones were made up") as caught:
        flock = mm.Simulation("vicsek", init=tmp_path / "start.csv")
    assert [warning.filename for warning in caught] == [__file__]
    flock.run(2)


@pytest.mark.parametrize("work", ["flock.run(10**12)", "mm.sweep('vicsek', steps=10**12)"])
def test_long_work_shows_progress_and_stops_on_ctrl_c(work):
    script = f"""
import signal, murmuration as mm
signal.signal(signal.SIGINT, signal.default_int_handler)
flock = mm.Simulation('vicsek')
try:
    {work}
except KeyboardInterrupt:
    step = flock.step
    flock.run(5)
    print(flock.step - step)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        bar = child.stderr.read(40)
        child.send_signal(signal.SIGINT)
        assert (child.communicate(timeout=120)[0], child.returncode) == (b"5\n", 0)
    assert b"%|" in bar


def test_a_stopped_sweep_keeps_its_finished_runs(monkeypatch):
    def stop_in_the_second_run(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    whole = mm.sweep("vicsek", vary={"count": [10]}, steps=500)
    monkeypatch.setattr("murmuration._sweeps.progress_bar", lambda *_: contextlib.nullcontext(stop_in_the_second_run))
    # The second is too large to share the first one's batch.
    with pytest.raises(KeyboardInterrupt) as raised:
        mm.sweep("vicsek", vary={"count": [10, "600k"]}, steps=500)
    assert pd.DataFrame(raised.value.runs).equals(pd.DataFrame(whole))


def test_another_thread_runs_while_the_engine_works():
    flock, is_started, turns = mm.Simulation("vicsek", count="50k"), threading.Event(), []
    worker = threading.Thread(target=lambda: turns.append(is_started.wait()))
    worker.start()
    # Now the interpreter never takes the GIL from this thread, so only the engine can give it away.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        is_started.set()
        flock.run(20, progress=False)
        assert turns == [True]
    finally:
        sys.setswitchinterval(usual)
        worker.join()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_an_error_and_does_not_hang():
    flock = mm.Simulation("vicsek")
    if (child := os.fork()) == 0:
        try:
            flock.run(1)
        except RuntimeError as error:
            os._exit(7 if "spawn" in str(error) else 1)
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_a_notebook_gets_a_picture_and_a_replay():
    flock = mm.Simulation("worms", set={"description": '"></iframe><script>alert(1)</script>'})
    picture = matplotlib.image.imread(io.BytesIO(flock._repr_png_()))
    assert picture.shape[:2] == (450, 800)
    assert picture.std(axis=(0, 1)).max() > 0.01
    replay = flock.replay(30, every=3)
    page = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', replay._repr_html_())[1]
    assert html.unescape(page) == replay.html
    assert ('data-frames="10"' in replay.html, flock.step) == (True, 0)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_python_runs(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)
    assert blocks
    result = python("-c", "\n".join(blocks), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
