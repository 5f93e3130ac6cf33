"""The tools that researchers and animators use find the right values in our files."""

import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import ase.io
import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
from plyfile import PlyData
from pxr import Gf, Usd, UsdGeom
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

EXAMPLES = Path(__file__).parents[2] / "examples"
WORLDS = {
    "2d": "world.size = [40, 30]",
    "3d": "world.size = [40, 30, 20]",
    "3d-bounce": "world = { size = [40, 30, 20], edges = 'bounce' }",
}
SPECIES = """
dt = 0.5
species."mésange bleue" = { count = 150, speed = { min = 1, max = 3 }, vision.radius = 5, alignment.weight = 0.3 }
species.hawk = { count = 4, speed = { min = 4, max = 4 }, catch = { prey = ["mésange bleue"], radius = 3 } }
"""
RUN = "run flock.toml --steps 6 --every 3 --out last.csv"


@pytest.fixture(params=WORLDS)
def world(request, murmur):
    Path("flock.toml").write_text(WORLDS[request.param] + SPECIES, encoding="utf-8")
    return request.param


def read_table(path):
    return pd.read_csv(path, dtype=dict.fromkeys(["x", "y", "z", "vx", "vy", "vz"], "float32"))


def vectors(table, prefix=""):
    return table.reindex(columns=[prefix + axis for axis in "xyz"], fill_value=0).to_numpy("float32")


def test_pandas_reads_the_same_trajectory_from_csv_and_parquet(murmur, world):
    murmur(f"{RUN} --trajectory run.csv")
    murmur(f"{RUN} --trajectory run.parquet")
    table = pd.read_parquet("run.parquet", engine="pyarrow")
    pd.testing.assert_frame_equal(table, read_table("run.csv"), check_dtype=False, check_exact=True)
    assert table.groupby(["step", "time"]).size().to_dict() == {(0, 0): 154, (3, 1.5): 154, (6, 3): 154}
    last = table[table.step == 6].drop(columns=["step", "time"]).reset_index(drop=True)
    pd.testing.assert_frame_equal(last, read_table("last.csv"), check_dtype=False, check_exact=True)
    assert last.fed.sum() > 0


@pytest.mark.parametrize(("count", "groups"), [(0, 0), (100_000, 3)])
def test_parquet_is_written_a_group_at_a_time(murmur, count, groups):
    murmur(f"run vicsek --count {count} --steps 2 --trajectory run.parquet")
    assert pyarrow.parquet.ParquetFile("run.parquet").num_row_groups == groups
    assert np.array_equal(pd.read_parquet("run.parquet").id, np.tile(np.arange(count), 3))


def test_a_failed_run_leaves_parquet_that_can_be_read(murmur):
    with pytest.raises(subprocess.CalledProcessError):
        murmur(
            "run worms --set worms.rate=0 --set worms.planned=[{step=9,position=[1,1]}] --steps 99 "
            "--events /dev/full --trajectory run.parquet"
        )
    # The worm's step ends at frame 10, and its event is written while the next step runs.
    assert np.array_equal(pd.read_parquet("run.parquet").step, np.repeat(np.arange(12), 50))


def test_a_state_and_metrics_that_go_on_after_a_checkpoint_are_parquet_too(murmur, world):
    murmur(f"{RUN} --metrics m.csv")
    murmur("run flock.toml --steps 4 --every 3 --metrics m.parquet --checkpoint c")
    murmur("run c --steps 2 --every 3 --metrics m.parquet --out last.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("m.parquet"), pd.read_csv("m.csv"), check_dtype=False)
    pd.testing.assert_frame_equal(pd.read_parquet("last.parquet"), read_table("last.csv"), check_dtype=False)


def test_a_run_starts_from_parquet_that_pandas_wrote(murmur):
    tracks = {"t": [0.5, 1.5, 1.5], "fish": [0, 1, 0], "px": [None, 2.25, 3], "y": [1, 2, 3], "seen": [True] * 3}
    pd.DataFrame(tracks, index=[7, 3, 5]).to_parquet("tracks.parquet")
    murmur("run vicsek --init tracks.parquet --columns frame=t,id=fish,x=px --frame last --steps 0 --out s.csv")
    assert pd.read_csv("s.csv")[["id", "x", "y"]].to_numpy().tolist() == [[0, 3, 3], [1, 2.25, 2]]


def test_ase_reads_extended_xyz(murmur, world):
    murmur(f"{RUN} --trajectory run.xyz")
    frames, last = ase.io.read("run.xyz", index=":"), read_table("last.csv")
    assert [(frame.info["step"], frame.info["Time"]) for frame in frames] == [(0, 0), (3, 1.5), (6, 3)]
    atoms = frames[-1]
    assert np.array_equal(atoms.cell, np.diag([40, 30, 1 if world == "2d" else 20]))
    assert list(atoms.pbc) == {"2d": [True, True, False], "3d": [True] * 3, "3d-bounce": [False] * 3}[world]
    assert np.array_equal(atoms.positions.astype("float32"), vectors(last))
    assert np.array_equal(atoms.arrays["velo"].astype("float32"), vectors(last, "v"))
    for column in ["id", "neighbours", "fed"]:
        assert np.array_equal(atoms.arrays[column], last[column])
    names = dict(pair.split(":") for pair in atoms.info["species_names"].split(","))
    assert [names[symbol] for symbol in atoms.symbols] == list(last.species)


def test_plyfile_reads_a_frame(murmur, world):
    murmur(f"{RUN} --trajectory f-%03d.ply")
    assert sorted(path.name for path in Path().glob("*.ply")) == ["f-000.ply", "f-001.ply", "f-002.ply"]
    points, last = pd.DataFrame(PlyData.read("f-002.ply")["vertex"].data), read_table("last.csv")
    assert np.array_equal(vectors(points), vectors(last))
    assert np.array_equal(vectors(points, "v"), vectors(last, "v"))
    assert np.array_equal(points.boid_id, last.id)
    assert np.array_equal(points.species, last.species == "hawk")


def test_metrics_agree_with_scipy_on_the_trajectory(murmur, world):
    murmur(f"{RUN} --trajectory run.csv --metrics metrics.csv")
    metrics = pd.read_csv("metrics.csv", index_col=["step", "species"])
    assert len(metrics) == 6
    for key, boids in read_table("run.csv").groupby(["step", "species"]):
        places, velocities = vectors(boids), vectors(boids, "v").astype("float64")
        distances, _ = KDTree(places, boxsize=None if "bounce" in world else [40, 30, 20]).query(places, k=2)
        speeds = np.linalg.norm(velocities, axis=1)
        expected = {
            "count": len(boids),
            "polarisation": np.linalg.norm((velocities / speeds[:, None]).mean(axis=0)),
            "mean_speed": speeds.mean(),
            "mean_neighbours": boids.neighbours.mean() if key[0] else np.nan,
            "nearest_distance": distances[:, 1].mean(),
        }
        assert metrics.loc[key, list(expected)].to_dict() == pytest.approx(expected, rel=1e-5, nan_ok=True)


def test_the_example_plots_a_sweep(murmur):
    murmur("sweep vicsek --vary species.boid.noise=10,350 --count 50 --seeds 2 --steps 200 --burn-in 100 --out s.csv")
    order = pd.read_csv("s.csv").groupby("species.boid.noise").polarisation.mean()
    assert order[10] > 0.9
    assert order[350] < 0.3
    subprocess.run([sys.executable, EXAMPLES / "plot_vicsek.py", "s.csv", "curve.png"], check=True)
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_usd_has_each_species_with_its_motion_and_attributes(murmur, world):
    more = "--set steps_per_second=30 --set species.hawk.attributes.age={min=0,max=9}"
    more += " --set species.hawk.variation.size=0.5"
    murmur(f"{RUN} {more} --trajectory run.csv")
    murmur(f"{RUN} {more} --trajectory run.usda")
    table, stage = read_table("run.csv"), Usd.Stage.Open("run.usda")
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()) == (0, 6, 30)
    assert UsdGeom.GetStageUpAxis(stage) == "Y"
    instancers = [UsdGeom.PointInstancer(prim) for prim in stage.GetDefaultPrim().GetChildren()]
    assert [instancer.GetPrim().GetDisplayName() for instancer in instancers] == ["mésange bleue", "hawk"]
    for instancer in instancers:
        assert instancer.GetPositionsAttr().GetTimeSamples() == [0, 3, 6]
        for step, rows in table[table.species == instancer.GetPrim().GetDisplayName()].groupby("step"):
            positions, velocities = vectors(rows), vectors(rows, "v")
            assert np.array_equal(instancer.GetPositionsAttr().Get(step), positions)
            assert list(instancer.GetIdsAttr().Get(step)) == list(rows.id)
            assert np.allclose(UsdGeom.PrimvarsAPI(instancer).GetPrimvar("age").Get(step), rows.age)
            # USD itself moves each instance on by one time code, which is a step of dt = 0.5.
            matrices = np.array(instancer.ComputeInstanceTransformsAtTime(step + 1, step))
            assert np.allclose(matrices[:, 3, :3], positions + 0.5 * velocities, atol=1e-4)
            noses = matrices[:, 2, :3] / np.linalg.norm(matrices[:, 2, :3], axis=1, keepdims=True)
            assert np.allclose(noses, velocities / np.linalg.norm(velocities, axis=1, keepdims=True), atol=5e-3)
    assert len({scale[0] for scale in instancers[1].GetScalesAttr().Get(0)}) == 4
    corner = UsdGeom.Xformable(stage.GetDefaultPrim()).GetLocalTransformation().Transform(Gf.Vec3d(1, 0, 0))
    assert np.allclose(corner, (1, 30, 0) if world == "2d" else (1, 0, 0))


def test_usd_rolls_a_flier_by_its_bank(murmur):
    murmur("run starlings --count 300 --steps 40 --every 40 --trajectory run.usda")
    stage = Usd.Stage.Open("run.usda")
    birds = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Flock/starling"))
    banks = np.radians(UsdGeom.PrimvarsAPI(birds).GetPrimvar("bank").Get(40))
    matrices = np.array(birds.ComputeInstanceTransformsAtTime(40, 40))
    backs, noses = matrices[:, 1, :3], matrices[:, 2, :3]
    backs /= np.linalg.norm(backs, axis=1, keepdims=True)
    rights = np.cross(noses, (0, 1, 0))
    leans = np.sum(backs * rights, axis=1) / np.linalg.norm(rights, axis=1)
    assert np.abs(banks).max() > 0.3
    assert np.allclose(leans, np.sin(banks), atol=5e-3)


def test_no_value_is_null_in_parquet(murmur):
    murmur("run vicsek --count 1 --steps 1 --metrics m.parquet")
    assert pyarrow.parquet.read_table("m.parquet")["nearest_distance"].null_count == 2


def test_the_blender_script_turns_each_boid_as_usd_does(murmur, monkeypatch):
    murmur("run starlings --count 500 --steps 200 --every 200 --out a.ply --trajectory a.usda")
    monkeypatch.setitem(sys.modules, "bpy", Mock())
    script = runpy.run_path(str(EXAMPLES / "blender_flock.py"))
    ours = Rotation.from_euler("xyz", script["rotations"](script["read_boids"](Path("a.ply"))))[:500]
    stage = Usd.Stage.Open("a.usda")
    birds = next(UsdGeom.PointInstancer(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.PointInstancer))
    theirs = Rotation.from_quat([[*own.imaginary, own.real] for own in birds.GetOrientationsAttr().Get(200)])
    assert (ours * theirs.inv()).magnitude().max() < 0.01


def test_usd_has_the_camera_the_scenery_and_each_birds_pose(murmur):
    camera = "--set camera={position=[9,20,90],target=[30,10,20],roll=10,focal_length=50,aperture=0.1,focus=40}"
    more = "--set timeline=[] --set species.starling.attributes.perched={share=0.5}"
    murmur(f"run roost --count 400 --steps 30 --every 15 {camera} {more} --trajectory run.usda")
    stage = Usd.Stage.Open("run.usda")

    lens = UsdGeom.Camera(stage.GetPrimAtPath("/Camera")).GetCamera(30)
    assert np.allclose(lens.frustum.position, (9, 20, 90), atol=1e-3)
    assert np.allclose(lens.frustum.ComputeViewDirection(), Gf.Vec3d(21, -10, -70).GetNormalized(), atol=1e-5)
    assert np.allclose((lens.focalLength / lens.horizontalAperture, lens.fStop, lens.focusDistance), (50 / 36, 0.5, 40))

    # The town and its wires, without the hidden ground.
    kinds = [prim.GetTypeName() for prim in stage.GetPrimAtPath("/Scenery").GetChildren()]
    assert kinds == ["Material", "Xform", *36 * ["Capsule"]]
    town = UsdGeom.BBoxCache(30, ["default"]).ComputeWorldBound(stage.GetPrimAtPath("/Scenery/Obstacle_0"))
    assert np.allclose(town.ComputeAlignedRange().min[1], 0, atol=1e-3)

    birds = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Flock/starling"))
    poses = np.array([path.name for path in birds.GetPrototypesRel().GetTargets()])[birds.GetProtoIndicesAttr().Get(30)]
    phases, perched = (
        np.array(UsdGeom.PrimvarsAPI(birds).GetPrimvar(name).Get(30)) for name in ("wing_phase", "perched")
    )
    assert 150 < perched.sum() <= 200
    assert np.array_equal(poses == "Sitting", perched == 1)
    beating = [(int(pose[5:]), phase) for pose, phase in zip(poses, phases, strict=True) if pose.startswith("Beat_")]
    assert len(beating) > 50
    assert all(abs(pose - 16 * phase) < 0.51 for pose, phase in beating)
    spans = [
        np.ptp(UsdGeom.Mesh.Get(stage, f"{birds.GetPath()}/Prototypes/{name}").GetPointsAttr().Get(), axis=0)[0]
        for name in ("Gliding", "Sitting")
    ]
    # In body lengths: the shoulder, the arm, the hand and the outermost feather, each swept by its angle.
    wing = np.dot((0.05, 0.27, 0.2, 0.385), np.cos(np.radians((0, 11, 21, 30))))
    assert np.allclose(spans, (2 * wing, 0.27), atol=0.02)
