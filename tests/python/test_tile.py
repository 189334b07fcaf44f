"""Tilings for nodes and for factorisations."""

import pytest

import toroid

SPEEDS = [9, 9, 1, 2, 2]
HOSTS = ["b", "a", "b", "a", "a"]


def test_hosts_may_be_names():
    plan = toroid.tile(SPEEDS, hosts=HOSTS)
    assert plan.nodes.of_processor.tolist() == [0, 1, 0, 1, 1]
    assert plan.nodes.speeds.tolist() == [10, 13]
    assert plan.verify().cost == pytest.approx(3)


def test_labels_name_hosts_as_those_of_a_file_do():
    pandas = pytest.importorskip("pandas")
    speeds = pandas.Series(SPEEDS, HOSTS)
    assert toroid.tile(speeds).nodes.speeds.tolist() == [10, 13]
    assert toroid.tile(speeds.rename_axis("host")).nodes.speeds.tolist() == [10, 13]
    assert "nodes" not in toroid.tile(speeds, slots=1)
    assert "nodes" not in toroid.tile(speeds.rename_axis("model"))
    assert "nodes" not in toroid.tile(pandas.Series([9, 9, 1, 1], ["gpu", "gpu", "cpu", "cpu"]))


def test_a_factorisation_is_a_pattern_that_keeps_its_speeds():
    plan = toroid.tile(SPEEDS, blocks=12, cholesky=True, effort="fast")
    owners = plan.owner_map()
    assert (owners == owners.T).all()
    placed = toroid.place("mesh:5", plan, speeds=[2, 9, 1, 9, 2])
    assert [[2, 9, 1, 9, 2][at] for at in placed.processor_of_rank] == SPEEDS
