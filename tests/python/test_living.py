"""Births, deaths and fields."""

import pickle

import numpy as np
import pytest

import murmuration as mm


def test_the_arrays_follow_a_population_that_changes():
    flock = mm.Simulation("wolves", count=100, events=True)
    flock.run(20)
    rows, events = flock.metrics(), flock.take_events()
    assert len(flock) == rows["sheep"]["count"] + rows["wolf"]["count"] != 150
    assert flock.positions.shape == (len(flock), 2)
    assert flock.ids.dtype == np.int64
    births = {one["boid_id"]: (one["parent_id"], one["t"]) for one in events if one["event_type"] == "BoidBorn"}
    assert [births.get(own, (-1, 0)) for own in flock.ids] == list(zip(flock.parents, flock.born, strict=True))

    copy = pickle.loads(pickle.dumps(flock))
    flock.positions = flock.positions
    film = flock.record(10, every=5)
    copy.run(10)
    assert np.array_equal(film["positions"][2], copy.positions)
    assert np.array_equal(film["ids"][2], copy.ids)
    assert len({len(frame) for frame in film["velocities"]}) > 1

    flock.attributes["energy"] = -99
    flock.run(1)
    assert len(flock) == 0
    assert flock.positions.shape == (0, 2)
    assert len(flock.ids) == 0


def test_a_field_is_an_array_that_rules_sense():
    rule = """fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
        (*next).found = sense(fields.heat, me.position);
        return Vector();
    }"""
    boid = {"count": 50, "attributes": {"found": 0}, "custom": {"wgsl": rule}}
    scenario = {"world": {"size": [4, 3, 2]}, "species": {"boid": boid}, "fields": {"heat": {"cells": [4, 3, 2]}}}
    flock, heat = mm.Simulation(scenario), np.arange(24).reshape(2, 3, 4)
    flock.fields["heat"] = heat
    x, y, z = flock.positions.astype(int).T
    flock.run(1)
    assert np.array_equal(flock.attributes["found"], heat[z, y, x])
    assert np.array_equal(flock.fields["heat"], heat)
    assert flock.metrics()["boid"]["mean_heat"] == 11.5
    assert list(flock.fields) == ["heat"]

    flock.fields["heat"] = 2
    assert (flock.fields["heat"] == 2).all()
    for name, values, words in [("heat", heat.T, "shape"), ("heat", np.nan, "finite"), ("hat", 1, "`heat`")]:
        with pytest.raises(ValueError, match=words):
            flock.fields[name] = values
