"""An option means what its shape and type say, or is refused."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import toroid

SLAB = np.ones((2, 2, 8))
TRIANGLE = [(0, 1), (1, 2), (2, 0)]
MARKS = np.arange(24).reshape(4, 6) % 7 == 2


@pytest.mark.parametrize("no_cut", [(False, False, True), np.arange(3) == 2, 2, [2], {2}, "2"])
def test_a_protected_axis_is_not_cut(no_cut):
    assert toroid.partition(SLAB, 4, no_cut=no_cut).boxes.size.tolist() == [[1, 1, 8]] * 4


@pytest.mark.parametrize(
    "busy",
    [
        MARKS,
        MARKS.ravel(),
        pd.DataFrame(MARKS),
        pd.DataFrame(MARKS)[::-1],
        pd.DataFrame(MARKS).iloc[:, ::-1],
        pd.Series(MARKS.ravel())[::-1],
        pd.Series(MARKS.ravel(), dtype="boolean"),
        np.argwhere(MARKS.ravel()),
        pd.Series([2, 9, 16, 23], index=list("abcd"), dtype="Int64"),
    ],
)
def test_nodes_are_listed_or_marked(busy):
    assert toroid.shape("torus:4x6", 4, busy=busy).options.busy.tolist() == [2, 9, 16, 23]
    assert toroid.decycle("torus:4x6", failed=busy).options.failed.tolist() == [2, 9, 16, 23]


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        (MARKS.astype(int), "make them booleans"),
        (MARKS.ravel() * 1.0, "make them booleans"),
        (MARKS.T, r"shape \(4, 6\)"),
        (MARKS[0], r"shape \(4, 6\)"),
        (True, r"shape \(4, 6\)"),
        (np.argwhere(MARKS), "ravel_multi_index"),
        (np.nonzero(MARKS), "ravel_multi_index"),
        ([(1, 2)], "ravel_multi_index"),
        (pd.Series(MARKS.ravel(), index=range(1, 25)), "labels"),
    ],
)
def test_nodes_that_could_be_misread_are_refused(nodes, words):
    for job in (
        lambda: toroid.shape("torus:4x6", 4, busy=nodes),
        lambda: toroid.shape_profile("torus:4x6", busy=nodes),
        lambda: toroid.decycle("torus:4x6", failed=nodes),
        lambda: toroid.decycle("torus:4x6", keep=nodes),
    ):
        with pytest.raises(toroid.BadInputError, match=words):
            job()


def test_booleans_mark_only_vertices_that_count_from_0():
    assert toroid.decycle(edges=TRIANGLE, keep=[True, False, True]).vertices.tolist() == [1]
    Path("edges.txt").write_text("1 2\n2 3\n3 1\n")
    with pytest.raises(toroid.BadInputError, match="own vertex numbers"):
        toroid.decycle("edges.txt", keep=[False, True, True])


def test_speeds_go_by_the_ranks_that_label_them():
    for speeds in ([[7], [1], [2]], pd.Series([7, 1, 2]).sort_values()):
        assert toroid.tile(speeds).problem.speeds.tolist() == [7, 1, 2]
    assert toroid.tile(pd.Series([7, 1], index=["n2", "n1"])).problem.speeds.tolist() == [7, 1]


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: toroid.partition(SLAB, 2, no_cut=(0, 0, 1)), "make them booleans"),
        (lambda: toroid.partition(SLAB, 2, no_cut=(False, True)), r"shape \(3,\)"),
        (lambda: toroid.sweep(SLAB, [2], no_cut=True), r"shape \(3,\)"),
        (lambda: toroid.partition(SLAB, 2, min_width=(True, True, True)), "True or False"),
        (lambda: toroid.partition(SLAB, 2, time_limit=False), "True or False"),
        (lambda: toroid.partition(SLAB, 2, halo=pd.Series({"z": 1, "y": 2, "x": 3})), "labels"),
        (lambda: toroid.partition(SLAB, 2, move_cost=1), "rebalance"),
        (lambda: toroid.partition(SLAB, 2, edge_weights=[SLAB]), "each of the 3 axes"),
        (lambda: toroid.partition(SLAB, 4, speeds=[[1, 2], [3, 4]]), "flat list"),
        (lambda: toroid.partition(SLAB[0], 2, domain=[[0, 1, 0, 1]] * 2), "flat list"),
        (lambda: toroid.tile([[0.5, 2], [1, 4]]), "flat list"),
        (lambda: toroid.tile(pd.DataFrame({"cores": [4, 8], "speed": [1, 2]})), "flat list"),
        (lambda: toroid.sweep(SLAB, [True, True]), "booleans"),
        (lambda: toroid.place("torus:2", "stencil:2", nodes={"a", "b"}), "not a set"),
        (lambda: toroid.decycle(edges=TRIANGLE, keep_names=["0,1"]), "comma"),
        (lambda: toroid.decycle("torus:4x4", failed_links=[((0, 0), (0, 1))]), "a pair"),
        (lambda: toroid.decycle("torus:4x4", failed_links=[(0, 1, 2), (1, 2, 3)]), "a pair"),
    ],
)
def test_what_would_be_misread_is_refused(job, words):
    with pytest.raises(toroid.BadInputError, match=words):
        job()


def test_a_code_is_named_without_the_reserved_word(tmp_path):
    path = tmp_path / "mask.npy"
    np.save(path, np.ones((12, 16)))
    for source in (np.load(path), path):
        plan = toroid.partition(source, 12, for_="nemo")
        assert plan.cost == 8 * 8
        assert "jpni = 4" in plan.export("nemo")
