"""A plan shows, saves, loads and checks itself."""

import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import toroid

JOBS = {
    "partition": lambda: toroid.partition("torus:6x8", 3),
    "place": lambda: toroid.place("torus:2x3", "stencil:6"),
    "tile": lambda: toroid.tile([1, 2, 3]),
    "shape": lambda: toroid.shape("torus:4x6", 5),
    "decycle": lambda: toroid.decycle("torus:3x4"),
}
CHARTS = {
    "sweep": lambda: toroid.sweep("torus:6x8", [2, 3]),
    "profile": lambda: toroid.shape_profile("torus:3x4"),
}


@pytest.mark.parametrize("job", JOBS)
def test_a_plan_survives_a_file_a_text_and_a_pickle(job, program):
    plan = JOBS[job]()
    plan.save(Path("plan.json"))
    assert program("verify plan.json")["cost"] == plan.cost
    copies = toroid.load("plan.json"), toroid.from_json(plan.to_json())
    for copy in (*copies, pickle.loads(pickle.dumps(plan))):
        assert type(copy) is type(plan)
        assert copy.to_json() == plan.to_json()
        assert copy.verify().cost == plan.cost


@pytest.mark.parametrize("job", JOBS)
def test_a_false_claim_is_rejected(job):
    fields = json.loads(JOBS[job]().to_json())
    fields["cost"] -= 1
    with pytest.raises(toroid.BadPlanError, match="cost"):
        toroid.from_json(json.dumps(fields)).verify()


@pytest.mark.parametrize("job", [*JOBS, *CHARTS])
def test_a_plan_draws_itself_in_a_notebook(job):
    plan = {**JOBS, **CHARTS}[job]()
    for shown in (plan, toroid.from_json(plan.to_json())):
        picture = ElementTree.fromstring(shown._repr_svg_())
        assert picture.tag.endswith("svg")
        assert len(picture) > 3


def test_a_loaded_plan_needs_the_arrays_that_it_came_from(weights):
    costs, traffic, edges = weights[:3, :3], weights[3:6, :3], [(0, 1), (1, 2), (2, 0)]
    for plan, arguments, keywords in [
        (toroid.partition(weights, 3, mask=weights > 1), [weights], {"mask": weights > 1}),
        (toroid.place(costs, traffic), [costs, traffic], {}),
        (toroid.decycle(edges=edges), [], {"edges": edges}),
    ]:
        loaded = toroid.from_json(plan.to_json())
        assert loaded._repr_svg_() is None
        with pytest.raises(toroid.Error, match="give"):
            loaded.verify()
        loaded.attach(*arguments, **keywords)
        assert loaded.verify().cost == plan.cost
        assert loaded._repr_svg_() == plan._repr_svg_()


def test_fields_are_arrays_that_cannot_change(weights):
    plan = toroid.partition(weights, grid=(2, 2))
    assert plan.boxes.start.shape == plan.boxes["size"].shape == (4, 2)
    assert plan.boxes.size.prod(axis=1).tolist() == [part.cells for part in plan.parts]
    assert plan.parts.neighbours[0].tolist() == plan["parts"][np.int64(0)].neighbours.tolist()
    assert {"cuts", "verify"} <= set(dir(plan))
    assert repr(plan).startswith(f"<PartitionPlan method='rectilinear', cost={plan.cost},")
    with pytest.raises(ValueError, match="read-only"):
        plan.parts.load[0] = 0
    with pytest.raises(AttributeError, match="no field 'zones'"):
        _ = plan.zones
    with pytest.raises(AttributeError, match="no column 'lode'"):
        _ = plan.parts.lode


def test_an_export_is_text_or_a_file(weights):
    plan = toroid.partition(weights, 3, mask=weights > 1)
    plan.export("metis", "plan.part")
    owners = plan.owner_map()
    assert np.loadtxt("plan.part").tolist() == owners[owners >= 0].tolist()
    assert plan.export("metis") == Path("plan.part").read_text()
    with pytest.raises(OSError, match="absent"):
        plan.export("metis", "absent/plan.part")


def test_the_help_lists_the_options():
    assert "min_width: N[,N...]" in toroid.partition.__doc__
    assert "min_width" not in toroid.tile.__doc__


@pytest.mark.parametrize("job", JOBS)
def test_every_report_has_the_same_fields(job):
    plan = JOBS[job]()
    report = dict(plan.verify())
    assert {"format", "version", "bound_checked"} <= report.keys()
    assert (report["job"], report["cost"]) == ("verify", plan.cost)


def test_fields_can_be_sliced_but_not_set():
    plan = JOBS["partition"]()
    assert plan.boxes[1:].start.tolist() == plan.boxes.start[1:].tolist()
    with pytest.raises(AttributeError, match="never changes"):
        plan.cost = 1


def test_an_attached_file_is_read_as_the_plan_read_its_own():
    Path("old.csv").write_text("7,8,9\n1,2,3\n4,5,6\n")
    plan = toroid.from_json(toroid.partition("old.csv", 2, header="row").to_json())
    plan.attach(Path("old.csv").rename("new.csv"))
    assert plan.verify().cost == plan.cost


def test_a_file_that_cannot_be_written_is_a_failure_of_the_system():
    with pytest.raises(toroid.SystemFailureError, match="cannot write absent/plan"):
        JOBS["tile"]().save("absent/plan.json")
