"""Graphs and lists of boxes to partition."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toroid


@pytest.fixture
def mesh():
    return nx.grid_2d_graph(18, 20)


def loads(matrix, weights, owners, halo, speeds=1):
    edges = matrix.tocoo()
    cut = edges.data * (owners[edges.row] != owners[edges.col])
    return np.bincount(owners, weights) / speeds + halo * np.bincount(owners[edges.row], cut)


def test_networkx_scipy_and_a_file_agree(mesh, program):
    matrix = nx.to_scipy_sparse_array(mesh)
    rows = (" ".join(str(at + 1) for at in row) for row in matrix.tolil().rows)
    with Path("mesh.graph").open("w") as file:
        print(len(mesh), mesh.size(), file=file)
        print(*rows, sep="\n", file=file)
    expected = program("partition mesh.graph --parts 6")
    for source in ("mesh.graph", toroid.Graph(matrix), toroid.Graph(matrix.toarray())):
        assert toroid.partition(source, 6).cost == expected["cost"]
    plan = toroid.partition(mesh, 6)
    assert plan.cost == loads(matrix, None, plan.owner_map(), 1).max()
    assert plan.inputs[0].hash == expected["inputs"][0]["hash"]
    assert toroid.score(mesh, plan.owner_map()).cost == plan.cost


def test_networkx_weights_count():
    path = nx.path_graph("abcd")
    path.nodes["a"]["weight"] = 4
    path.edges["a", "b"]["weight"] = 9
    plan = toroid.partition(path, 2, halo=1)
    assert plan.cost == 6
    assert list(plan.owner_map() == plan.owner_map()[0]) == [True, True, False, False]


def test_a_matrix_gives_its_pattern_under_the_format_mtx(mesh):
    matrix = nx.laplacian_matrix(mesh)
    plan = toroid.partition(matrix, 4, format="mtx")
    assert plan.problem.graph.edges == mesh.size()
    assert toroid.rebalance(matrix, plan).problem.graph.edges == mesh.size()
    with pytest.raises(toroid.BadInputError, match="vertex 0 lists 0, which is itself"):
        toroid.partition(toroid.Graph(matrix), 4)


def test_unequal_speeds_and_rebalancing(mesh):
    matrix, speeds = nx.to_scipy_sparse_array(mesh), np.array([3, 1, 1, 1])
    plan = toroid.partition(toroid.Graph(matrix), 4, speeds=speeds, halo=0.5)
    assert plan.cost == pytest.approx(loads(matrix, None, plan.owner_map(), 0.5, speeds).max())
    assert plan.parts.cells[0] > 2 * plan.parts.cells[1]
    weights = 1 + (plan.owner_map() == 1)
    later = toroid.rebalance(toroid.Graph(matrix, weights), plan)
    assert later.cost == pytest.approx(loads(matrix, weights, later.owner_map(), 0.5, speeds).max())
    assert later.cost < 0.75 * later.rebalance.earlier_cost
    assert later.rebalance.moved_cells == np.sum(later.owner_map() != plan.owner_map()) < 120
    later.verify()


def test_columns_of_weights_are_phases(mesh):
    left = np.array([column < 10 for _, column in mesh])
    plan = toroid.partition(toroid.Graph(mesh, np.c_[left, ~left], list(mesh)), 2, halo=0.1)
    assert plan.cost <= 2 * (90 + 0.1 * 24)
    plan.draw("mesh.svg")


def test_boxes():
    low = np.array([[0, 0], [4, 0], [8, 0]])
    boxes = toroid.Boxes(low, low + 3, costs=[10, 30, 20])
    assert toroid.partition(boxes, 2, halo=1).cost == 30 + 8
    assert toroid.partition(boxes, 3, halo=1, periodic=[1, 0]).parts.halo[0] == 8
    with pytest.raises(toroid.BadInputError, match="boxes 0 and 1 overlap"):
        toroid.partition(toroid.Boxes(low, low + 4), 2)


@pytest.mark.parametrize("labelled", [dict, pd.Series])
def test_values_go_to_the_nodes_that_they_name(labelled):
    path = nx.path_graph("abcd")
    for graph in (path, toroid.Graph(nx.to_pandas_adjacency(path).iloc[::-1])):
        owners = labelled({"a": 0, "c": 1, "b": 0, "d": 1})
        assert toroid.score(graph, owners).owner_map().tolist() == [0, 0, 1, 1]
        with pytest.raises(toroid.BadInputError, match="must be the graph's vertices"):
            toroid.score(graph, labelled(dict.fromkeys("abcx", 0)))
    heavy_end = toroid.Graph(path, labelled({"d": 30, "a": 10, "b": 10, "c": 10}))
    owners = toroid.partition(heavy_end, 2).owner_map()
    assert owners[0] == owners[2] != owners[3]


def test_an_order_of_nodes_that_is_in_doubt_is_refused():
    shuffled = nx.Graph([(2, 0), (0, 3), (3, 1)])
    plan = toroid.score(shuffled, {0: 0, 1: 1, 2: 0, 3: 1})
    assert plan.owner_map().tolist() == [0, 0, 1, 1]
    with pytest.raises(toroid.BadInputError, match="positions or nodes"):
        toroid.score(shuffled, pd.Series([0, 1, 0, 1]))
    with pytest.raises(toroid.BadInputError, match="not in the earlier order"):
        toroid.rebalance(nx.path_graph(4), plan)


def test_bad_graphs_are_refused(mesh):
    with pytest.raises(toroid.BadInputError, match="1 does not list 0"):
        toroid.partition(toroid.Graph([[0, 1], [0, 0]]), 2)
    with pytest.raises(toroid.BadInputError, match="to_undirected"):
        toroid.partition(nx.DiGraph([(0, 1)]), 2)
    with pytest.raises(toroid.BadInputError, match="parallel edges"):
        toroid.partition(nx.MultiGraph(mesh), 2)
    with pytest.raises(toroid.BadInputError, match="each of the 360 vertices"):
        toroid.partition(mesh, 2, vertex_weights=[1, 2])


@pytest.mark.parametrize("name", [lambda at: at, lambda at: 50 - 3 * at, lambda at: (at, "a,b")])
def test_decycle_gives_the_nodes_of_a_networkx_graph(name):
    graph = nx.relabel_nodes(nx.petersen_graph(), name)
    plan = toroid.decycle(graph, keep=[name(0), name(1)], failed_links=[(name(2), name(3))])
    assert not {name(0), name(1)} & set(plan.vertices)
    loaded = toroid.from_json(plan.to_json())
    loaded.attach(graph)
    assert loaded.verify().cost == len(plan.vertices)
    assert list(loaded.vertices) == list(plan.vertices)
    graph.remove_edge(name(2), name(3))
    graph.remove_nodes_from(plan.vertices)
    assert nx.is_forest(graph)


def test_decycle_counts_loops_and_parallel_edges_but_refuses_directions():
    graph = nx.MultiGraph([("a", "b"), ("b", "a"), ("c", "c"), ("c", "d")])
    assert sorted(toroid.decycle(graph, keep=["a"]).vertices) == ["b", "c"]
    with pytest.raises(toroid.BadInputError, match="no node 'e'"):
        toroid.decycle(graph, keep=["e"])
    with pytest.raises(toroid.BadInputError, match="undirected"):
        toroid.decycle(nx.DiGraph(graph))
