"""Voronoi neighbours against Qhull, and where that has no single answer against their definition in fractions."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial import Delaunay

import murmuration as mm

# Two sums that tell sets of ids apart, and stay whole in float32.
RULE = """
fn see(me: Me, other: Other) -> Sums {
    return Sums(f32(other.id), f32(other.id * other.id % 1009u), f32(me.neighbours));
}

fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
    *next = Attributes(sums.ids, sums.squares, sums.counts);
    return Vector();
}
"""
SIZE = (100.0, 60.0)
EDGES = [["open", "open"], ["wrap", "wrap"], ["wrap", "open"]]


def assert_neighbours(points, edges, expected):
    sums = ["ids", "squares", "counts"]
    boid = {
        "count": len(points),
        "vision": {"voronoi": True},
        "start": {"speed": 0},
        "attributes": dict.fromkeys(sums, 0),
        "custom": {"sums": dict.fromkeys(sums, "number"), "wgsl": RULE},
    }
    flock = mm.Simulation({"world": {"size": SIZE, "edges": edges}, "species": {"boid": boid}})
    flock.positions = points
    flock.run(1)
    found = np.stack([flock.neighbours, *(flock.attributes[name] for name in sums)], axis=1)
    wanted = [[len(own), sum(own), sum(id * id % 1009 for id in own), len(own) ** 2] for own in expected]
    np.testing.assert_array_equal(found, wanted)


def shifts(edges):
    laps = [[0, side, -side] if kind == "wrap" else [0] for side, kind in zip(SIZE, edges, strict=True)]
    return list(itertools.product(*laps))


def by_qhull(points, edges):
    count = len(points)
    triangles = Delaunay(np.concatenate([points.astype(float) + shift for shift in shifts(edges)]))
    assert len(triangles.coplanar) == 0
    starts, all = triangles.vertex_neighbor_vertices
    return [set(all[starts[id] : starts[id + 1]] % count) - {id} for id in range(count)]


def by_definition(points, edges):
    # Scaled to whole numbers, since those are faster.
    scale = max(Fraction(float(number)).denominator for number in points.flat)
    whole = [[int(Fraction(float(number)) * scale) for number in point] for point in points]
    sites = [
        (x + int(dx) * scale, y + int(dy) * scale, id) for dx, dy in shifts(edges) for id, (x, y) in enumerate(whole)
    ]

    def has_border(x, y, others):
        low, high = -float("inf"), float("inf")
        for u, v, _ in others:
            along, across = u * (u - x) + v * (v - y), x * v - y * u
            if across > 0:
                high = min(high, Fraction(along, across))
            elif across < 0:
                low = max(low, Fraction(along, across))
            if low >= high or (across == 0 and along < 0):
                return False
        return True

    def neighbours(own):
        offsets = [(x - whole[own][0], y - whole[own][1], id) for x, y, id in sites]
        offsets.sort(key=lambda site: site[0] ** 2 + site[1] ** 2)
        return {id for x, y, id in offsets if has_border(x, y, offsets)} - {own}

    return [neighbours(own) for own in range(len(points))]


def scatter(name, random):
    even = random.random((3000, 2)) * SIZE
    clumps = [centre + random.normal(0, spread, (500, 2)) for centre, spread in zip(even, [3, 0.3, 0.03], strict=False)]
    return {
        "even": even,
        "clumps and stragglers": np.concatenate([*clumps, even[:40]]),
        "a clump across a corner": random.normal(0, 2, (1500, 2)),
        "a thin band": even * [1, 0.01],
        "a few": even[:7],
    }[name] % SIZE


@pytest.mark.parametrize("edges", EDGES, ids="-".join)
@pytest.mark.parametrize("name", ["even", "clumps and stragglers", "a clump across a corner", "a thin band", "a few"])
def test_they_equal_qhulls(name, edges):
    points = np.unique(scatter(name, np.random.default_rng(5)).astype(np.float32), axis=0)
    assert_neighbours(points, edges, by_qhull(points, edges))


def lattice(*sides):
    return np.stack(np.meshgrid(*map(np.arange, sides)), axis=-1).reshape(-1, 2).astype(float)


TURNS = np.linspace(0, 2 * np.pi, 40, endpoint=False)
PATTERNS = {
    "squares": lattice(10, 6) * 10,
    "squares that float32 rounds": lattice(8, 7) * 0.1 + 33.3,
    "turned squares": lattice(7, 7) @ [[0.6, 0.8], [-0.8, 0.6]] * 1.3 + 20,
    "a level line": lattice(30, 1) * 1.7 + 3,
    "a slanting line": lattice(30, 1)[:, :1] * [2, 1] + 5,
    "a ring and its centre": np.concatenate([np.stack([np.cos(TURNS), np.sin(TURNS)], 1) * 9, [[0, 0]]]) + 30,
    "one place": np.full((40, 2), 7.0),
    "piles": np.repeat(np.random.default_rng(1).random((12, 2)) * SIZE, range(1, 13), axis=0),
    "as near as can be": np.concatenate([lattice(5, 4) * 2.0**-18 + 50, lattice(3, 3) * 1e-12, [[90, 5]]]),
    "one": np.array([[5.0, 5.0]]),
    "two, half a world apart": np.array([[5.0, 5.0], [55.0, 35.0]]),
}


@pytest.mark.parametrize("edges", EDGES, ids="-".join)
@pytest.mark.parametrize("name", PATTERNS)
def test_patterns_get_the_stated_answer_which_is_symmetric(name, edges):
    points = PATTERNS[name].astype(np.float32)
    expected = by_definition(points, edges)
    assert all(id in expected[other] for id, own in enumerate(expected) for other in own)
    assert_neighbours(points, edges, expected)


def test_on_a_torus_the_mean_is_six_at_every_step():
    flock = mm.Simulation("vicsek", count=5000, set={"species.boid.vision": {"voronoi": True, "include_self": True}})
    for _ in range(10):
        flock.run(30)
        assert flock.neighbours.sum() == 6 * len(flock)
    assert flock.metrics()["boid"]["polarisation"] > 0.3
