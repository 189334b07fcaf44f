"""Partitions on a machine."""

import numpy as np
import pytest

import toroid

LINKS = {"link_costs": 10, "slot_cost": 1}


def test_a_list_of_nodes_prices_each_border():
    plan = toroid.partition(np.ones(40), machine=[0, 1, 0, 1], halo=1, **LINKS)
    assert plan.cost == 16
    assert sorted(plan.processor_of_rank) == [0, 1, 2, 3]
    assert plan.verify().bound_checked

    loaded = toroid.from_json(plan.to_json())
    loaded.attach(np.ones(40), machine=[0, 1, 0, 1])
    assert loaded.verify().cost == 16


def test_a_score_has_part_r_on_processor_r():
    plan = toroid.score(np.ones(40), np.arange(40) // 10, machine=[0, 1, 0, 1], halo=1, **LINKS)
    assert plan.cost == 10 + 2 * 10


def test_the_options_of_a_machine_need_one():
    with pytest.raises(toroid.BadInputError, match="`slots` needs a `machine`"):
        toroid.partition(np.ones(40), 4, slots=2)
