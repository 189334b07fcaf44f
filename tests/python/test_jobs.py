"""place, tile, shape and decycle, on arrays and on names."""

from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import xarray as xr

import toroid

COSTS = np.array([[0, 9, 1, 7], [2, 0, 8, 3], [9, 1, 0, 6], [4, 9, 5, 0]])
TRAFFIC = np.array([[0, 5, 0], [0, 0, 3], [1, 0, 0]])


@pytest.mark.parametrize(
    "form", [np.array, scipy.sparse.csc_matrix, xr.DataArray, lambda a: np.ma.masked_equal(a, 0)]
)
def test_traffic_and_costs_run_from_row_to_column(form):
    plan = toroid.place(np.ma.masked_equal(COSTS, 0), form(TRAFFIC), exact=True)
    where = plan.processor_of_rank
    assert plan.cost == (TRAFFIC * COSTS[np.ix_(where, where)]).sum() == 5 * 1 + 3 * 1 + 1 * 2
    assert plan.verify().cost == plan.cost


def test_a_partition_is_placed_and_launched(weights, program):
    parts = toroid.partition(weights, 6)
    parts.save("parts.json")
    plan = toroid.place("torus:3", parts, slots=2, nodes=["a", "b", "c"])
    expected = program("place --machine torus:3 --pattern parts.json --slots 2 --nodes a,b,c")
    assert plan.processor_of_rank.tolist() == expected["processor_of_rank"]
    assert plan.export("slurm").split() == ["abc"[at // 2] for at in plan.processor_of_rank]


def test_a_list_of_nodes_is_a_machine():
    node_of = np.array([0, 1, 0, 1])
    plan = toroid.place(node_of, [[0, 9, 0, 0], [0, 0, 1, 0], [0, 0, 0, 9], [0, 0, 0, 0]])
    nodes = node_of[plan.processor_of_rank]
    assert nodes[0] == nodes[1] != nodes[2] == nodes[3]


def test_tiles_have_the_areas_of_their_speeds():
    speeds = np.array([1, 2, 2, 7])
    Path("speeds.txt").write_text("1\n2\n2\n7\n")
    for given in (speeds, xr.DataArray(speeds), "1,2x2,7", "speeds.txt", Path("speeds.txt")):
        plan = toroid.tile(given, blocks=(4, 6))
        areas = [(zone[:, 2] * zone[:, 3]).sum() for zone in plan.zones]
        assert areas == pytest.approx(speeds / 12)
    assert plan.owner_map().shape == (4, 6)
    assert np.bincount(plan.owner_map().ravel()).tolist() == [2, 4, 4, 14]


def test_a_file_and_a_list_of_busy_hosts_both_count(tmp_path):
    (tmp_path / "busy.txt").write_text("n[0-1]\n")
    plan = toroid.shape("mesh:4", 1, busy=tmp_path / "busy.txt", busy_hosts=["n3"], nodes="n[0-3]")
    assert plan.cells.tolist() == [2]


def test_a_shape_avoids_busy_nodes():
    busy = np.zeros((4, 6), dtype=bool)
    busy[:2, 1] = True
    plan = toroid.shape("torus:4x6", 4, busy=busy)
    assert not busy.flat[plan.cells].any()
    assert (len(plan.cells), plan.cost, plan.problem.busy) == (4, 8, 2)
    assert toroid.shape("torus:4x6", 4, busy=[]).problem.busy == 0
    assert toroid.shape("torus:4x6", 4, most_internal=True).upper_bound == 4


def test_facts_about_a_topology():
    assert toroid.info("torus:4x6").diameter == 5
    assert toroid.shape_profile("torus:5").external_edges.tolist() == [0, 2, 2, 2, 2, 0]


def test_every_form_of_a_graph_is_decycled():
    edges = np.array([(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (2, 4)])
    upper = scipy.sparse.coo_matrix((np.ones(6), edges.T), (5, 5))
    full = upper + upper.T + scipy.sparse.eye(5)
    for graph in (upper, full, full.toarray(), xr.DataArray(full.toarray())):
        assert toroid.decycle(graph).vertices.tolist() == [2]
    assert toroid.decycle(edges=edges, keep=[2]).cost == 2
    assert toroid.decycle(edges=edges, keep=[2], failed_links=[(0, 1)]).cost == 1
    assert toroid.decycle(edges=[(0, 0), (1, 2), (2, 1)]).cost == 2
    assert toroid.decycle(edges=[]).cost == toroid.decycle(np.eye(3)).cost == 0
    Path("named.txt").write_text("a b\nb c\nc a\n")
    assert list(toroid.decycle("named.txt", keep_names=["a", "c"]).vertices) == ["b"]


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: toroid.place(np.ones((2, 3)), TRAFFIC), "square"),
        (lambda: toroid.place(COSTS, np.ones(3)), "square"),
        (lambda: toroid.place(np.ma.masked_equal(COSTS, 8), TRAFFIC), "from 1 to 2 is missing"),
        (lambda: toroid.place(scipy.sparse.csr_matrix(COSTS), TRAFFIC), "sparse"),
        (lambda: toroid.place(COSTS, -TRAFFIC), "-5"),
        (lambda: toroid.place(COSTS, TRAFFIC, measure="latency"), "applies to files"),
        (lambda: toroid.tile(np.ma.masked_equal([1, 2], 2)), "missing"),
        (lambda: toroid.tile([1, 0]), "speeds"),
        (lambda: toroid.tile([]), "speed"),
        (lambda: toroid.tile([1, 2]).owner_map(), "blocks"),
        (lambda: toroid.shape("torus:2x2", 5), "5"),
        (lambda: toroid.decycle(edges=[(0, 1.5)]), "1.5"),
        (lambda: toroid.decycle(edges=[(0, 1, 2)]), "a pair"),
        (lambda: toroid.decycle(edges=[(0, -1)]), "-1"),
    ],
)
def test_bad_input_is_named(job, words):
    with pytest.raises(toroid.BadInputError, match=words):
        job()


def test_vertices_may_be_listed_by_name():
    Path("bow.txt").write_text("a b\nb c\nc a\nc d\nd e\ne c\n")
    assert toroid.decycle("bow.txt", failed_names=["a", "d"]).cost == 0
    assert toroid.decycle("bow.txt", keep_names=["c"]).cost == 2


def test_sets_and_iterators_do_where_order_is_of_no_account():
    assert toroid.shape("mesh:6", 2, busy={0, 1, 4, 5}).cells.tolist() == [2, 3]
    assert toroid.decycle(edges=zip([0, 1, 2], [1, 2, 0]), keep={0, 2}).vertices.tolist() == [1]
    assert toroid.decycle(edges={(0, 1), (1, 2), (2, 0)}, failed_links={(0, 1)}).cost == 0
    assert toroid.partition("mesh:4x4", 4, no_cut=[]).boxes.size.tolist() == [[2, 2]] * 4
    with pytest.raises(toroid.BadInputError, match="speeds"):
        toroid.tile({1, 2, 8})


def test_a_list_is_read_with_the_decimal_mark_whatever_the_order_of_keywords():
    Path("speeds.txt").write_text("1,000\n3,000\n")
    plan = toroid.partition(np.ones(8), 2, speeds="speeds.txt", decimal="comma", halo=0)
    assert plan.cost == 2


def test_a_topology_must_be_text():
    with pytest.raises(TypeError, match="must be text"):
        toroid.shape((4, 4), 4)
