"""Machines, traffic and graphs in memory give what their files give."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xarray as xr

import toroid

COSTS = np.array([[0, 9, 1, 7], [2, 0, 8, 3], [9, 1, 0, 6], [4, 9, 5, 0]])
TRAFFIC = np.array([[0, 50, 0, 0], [0, 0, 3, 0], [1, 0, 0, 20], [7, 0, 0, 0]])
MIXED = [2, 0, 3, 1]


def hashes(plan):
    return [record["hash"] for record in plan["inputs"]]


def test_traffic_goes_by_its_labels():
    expected = hashes(toroid.place(COSTS, TRAFFIC))
    frame = pd.DataFrame(TRAFFIC)
    pairs = frame.stack().rename_axis(["from", "to"]).reset_index(name="bytes")
    for traffic in (
        frame.iloc[MIXED],
        frame.iloc[:, MIXED],
        frame.iloc[MIXED, MIXED],
        frame.rename(columns=str).iloc[MIXED].astype("Int64"),
        frame.rename(index="rank{}".format, columns="rank{}".format).iloc[MIXED, ::-1],
        xr.DataArray(frame.iloc[MIXED]),
        pairs[["bytes", "to", "from"]],
    ):
        assert hashes(toroid.place(COSTS, traffic)) == expected


def test_ranks_sorted_as_text_are_put_in_order():
    traffic = np.arange(144).reshape(12, 12)
    frame = pd.DataFrame(traffic).rename(index=str, columns=str).sort_index().sort_index(axis=1)
    plans = (toroid.place("torus:12", given, effort="fast") for given in (frame, traffic))
    assert hashes(next(plans)) == hashes(next(plans))


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ([0, 1, 2, 3], [1, 2, 3, 4]),
        ([0, 1, 2, 5], [0, 1, 2, 5]),
        ("abcd", "abdc"),
        ("abcc", "abcc"),
    ],
)
def test_labels_that_leave_the_ranks_in_doubt_are_refused(rows, columns):
    with pytest.raises(toroid.BadInputError, match="labels"):
        toroid.place(COSTS, pd.DataFrame(TRAFFIC, list(rows), list(columns)))


@pytest.mark.parametrize("values", [np.uint8([200, 200, 7]), np.array([300j, 100, 7])])
def test_repeated_entries_of_traffic_add_up(values, program):
    matrix = scipy.sparse.coo_matrix((values, ([0, 0, 1], [1, 1, 2])), (3, 3))
    scipy.io.mmwrite("traffic.mtx", matrix * 1.0, symmetry="general")
    assert toroid.place("mesh:3", matrix).cost == 407
    assert program("place --machine mesh:3 --pattern traffic.mtx")["cost"] == 407


@pytest.mark.parametrize(
    "labels",
    [["n3", "n1", "n4", "n2"], ["a:0", "a:1", "b:0", "b:1"], ["GPU0", "GPU1", "GPU2", "GPU3"]],
)
def test_a_machine_keeps_its_labels(labels, program):
    frame = pd.DataFrame(COSTS, labels, labels).iloc[MIXED]
    frame.to_csv("costs.csv")
    expected = program("place --machine costs.csv --pattern stencil:4")
    for machine in (frame, xr.DataArray(frame)):
        plan = toroid.place(machine, "stencil:4")
        assert hashes(plan) == hashes(expected)
        assert plan.machine.hosts.tolist() == expected["machine"]["hosts"]
        assert plan.machine.host_of_rank.tolist() == expected["machine"]["host_of_rank"]


@pytest.mark.parametrize(
    ("costs", "options"),
    [
        (np.triu(COSTS), {}),
        (COSTS, {"values": "bandwidth"}),
        (np.where(COSTS == 8, np.nan, COSTS), {"missing": "estimate"}),
    ],
)
def test_a_matrix_of_costs_follows_the_rules_of_its_file(costs, options, program):
    np.savetxt("costs.txt", costs)
    flags = " ".join(f"--{name} {value}" for name, value in options.items())
    expected = program(f"place --machine costs.txt --pattern stencil:4 {flags}")
    plan = toroid.from_json(toroid.place(costs, "stencil:4", **options).to_json())
    assert hashes(plan) == hashes(expected)
    plan.attach(costs)
    assert plan.verify().cost == expected["cost"] > 0


def test_a_placement_keeps_the_speeds_of_a_partition():
    parts = toroid.partition("mesh:12x12", 4, speeds=[9, 9, 1, 1])
    plan = toroid.place("torus:4", parts, speeds=[1, 1, 9, 9])
    assert sorted(plan.processor_of_rank[:2]) == [2, 3]
    loaded = toroid.from_json(plan.to_json())
    loaded.attach(pattern=parts)
    assert loaded.verify().cost == plan.cost


def test_edges_in_both_directions_need_a_decision():
    edges = nx.path_graph(5).to_directed().edges
    with pytest.raises(toroid.BadInputError, match="both directions"):
        toroid.decycle(edges=edges)
    for duplicates, cost in (("merge", 0), ("cycle", 2)):
        plan = toroid.from_json(toroid.decycle(edges=edges, duplicates=duplicates).to_json())
        plan.attach(edges=edges)
        assert plan.verify().cost == cost


def test_the_ends_of_edges_are_found_by_name():
    edges = pd.DataFrame({"id": [7, 8, 9], "target": [1, 2, 0], "source": [0, 1, 2]}, dtype="Int64")
    assert toroid.decycle(edges=edges).cost == 1
    assert toroid.decycle(edges=edges, failed_links=edges[:1]).cost == 0
    with pytest.raises(toroid.BadInputError, match="source and target"):
        toroid.decycle(edges=edges[["id", "source"]])


@pytest.mark.parametrize("names", ["abcde", [4, 3, 0, 1, 2], [5, 4, 1, 2, 3], [10, 30, 50, 20, 40]])
def test_an_adjacency_matrix_names_its_vertices(names):
    bow = nx.Graph(
        (names[a], names[b]) for a, b in [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (2, 4)]
    )
    assert toroid.decycle(nx.to_pandas_adjacency(bow)[::-1]).vertices.tolist() == [names[2]]


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("gap", [np.nan, np.inf])
def test_a_value_that_is_no_number_is_no_edge(form, gap):
    path = np.array([[gap, 1, gap], [1, gap, 1], [gap, 1, gap]])
    with pytest.raises(toroid.BadInputError, match=r"\[0, 2\]"):
        toroid.decycle(form(path))
    assert toroid.decycle(np.ma.masked_invalid(path)).cost == 0


def test_vertices_may_have_the_names_of_columns():
    assert toroid.decycle(nx.to_pandas_adjacency(nx.cycle_graph("uvw"))).cost == 1


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: toroid.decycle(edges=nx.grid_2d_graph(3, 3)), "NetworkX"),
        (lambda: toroid.place([0, 0, 1, 1], TRAFFIC, slots=3), "slots"),
        (lambda: toroid.place(xr.DataArray(COSTS, attrs={"units": "GB/s"}), TRAFFIC), "GB/s"),
        (lambda: toroid.place(pd.DataFrame(COSTS).rename_axis("Bandwidth"), TRAFFIC), "values="),
    ],
)
def test_what_would_be_misread_is_refused(job, words):
    with pytest.raises(toroid.BadInputError, match=words):
        job()
