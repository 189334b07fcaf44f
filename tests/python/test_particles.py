"""Particles with weights and a cutoff, and the chunks of a plan."""

import itertools

import numpy as np
import pandas as pd
import pytest

import toroid

POINTS = np.random.default_rng(2).random((60, 2)) ** 2 * [8, 5]
WEIGHTS = np.arange(60) % 7 + 0.5
BOX = {"domain": [(0, 8), (0, 5)], "periodic": (1, 1), "cutoff": 1.3}


def cost_by_hand(plan, weights):
    steps = itertools.product((-8, 0, 8), (-5, 0, 5))
    images = np.concatenate([POINTS + step for step in steps])
    size = np.array([8, 5]) / plan.problem.sides

    def within(low, high):
        return np.tile(weights, 9)[((images >= low) & (images < high)).all(axis=1)].sum()

    boxes = zip(plan.boxes.start * size, (plan.boxes.start + plan.boxes.size) * size)
    return max(0.85 * within(a, b) + 0.15 * within(a - 1.3, b + 1.3) for a, b in boxes)


def test_weights_come_as_an_array_or_as_a_column():
    plan = toroid.partition(POINTS, 4, weights=WEIGHTS, **BOX)
    assert plan.cost == pytest.approx(cost_by_hand(plan, WEIGHTS))
    assert np.bincount(plan.locate(POINTS), WEIGHTS).tolist() == plan.parts.weight.tolist()
    plan.verify()
    frame = pd.DataFrame({"work": WEIGHTS, "y": POINTS[:, 1], "x": POINTS[:, 0]})
    named = toroid.partition(frame, 4, weight_column="work", **BOX)
    numbered = toroid.partition(np.c_[WEIGHTS, POINTS], 4, weight_column=0, **BOX)
    assert named.cost == numbered.cost == plan.cost
    assert toroid.rebalance(frame[:50], named).problem.total_weight == WEIGHTS[:50].sum()
    assert toroid.sweep(POINTS, [4], weights=WEIGHTS, **BOX).rows.cost[0] == plan.cost


def test_weights_are_never_dropped():
    plan = toroid.partition(POINTS, 2, weights=WEIGHTS, **BOX)
    for words, job in [
        ("give `weights` again", lambda: toroid.rebalance(POINTS, plan)),
        ("one for each", lambda: toroid.partition(POINTS, 2, weights=WEIGHTS[1:], **BOX)),
        ("point 0: its weight", lambda: toroid.partition(POINTS, 2, weights=-WEIGHTS, **BOX)),
        ("no column 'w'", lambda: toroid.partition(POINTS, 2, weight_column="w", **BOX)),
        ("is for particles", lambda: toroid.partition(POINTS, 2, weights=WEIGHTS)),
        ("is for particles", lambda: toroid.partition(POINTS, 2, weight_column=0)),
    ]:
        with pytest.raises(toroid.BadInputError, match=words):
            job()


def test_a_code_is_named_with_an_underscore():
    plan = toroid.partition(POINTS, 4, for_="lammps", **BOX)
    assert "processors" in plan.export("lammps")
    assert toroid.rebalance(POINTS[:40], plan).code.name == "LAMMPS"


def test_chunks_are_the_widths_of_the_slabs():
    assert toroid.score(np.ones((5, 9)), cuts=[[0, 2], [0, 1, 5]]).chunks == ((2, 3), (1, 4, 4))
    with pytest.raises(toroid.BadInputError, match="rectilinear"):
        _ = toroid.partition(np.ones((5, 9)), 3).chunks
