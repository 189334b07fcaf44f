"""Every kind of grid gives the plan that its values call for."""

import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import xarray as xr

import toroid


def loads_of(weights, owners, halo):
    """By the definition, on a grid that does not wrap."""
    loads = np.bincount(owners[owners >= 0], weights[owners >= 0])
    for axis in range(owners.ndim):
        lines = np.moveaxis(owners, axis, 0)
        cut = (lines[1:] != lines[:-1]) & (lines[1:] >= 0) & (lines[:-1] >= 0)
        np.add.at(loads, np.concatenate([lines[1:][cut], lines[:-1][cut]]), halo)
    return loads


def claims(plan):
    fields = json.loads(plan.to_json()) if isinstance(plan, toroid.Plan) else plan
    return [fields[name] for name in ("cost", "lower_bound", "boxes", "parts")] + [
        fields["inputs"][0]["hash"]
    ]


@pytest.mark.parametrize("method", ["boxes", "jagged", "rectilinear", "free"])
def test_the_loads_are_those_of_the_owners(weights, method):
    plan = toroid.partition(weights, 6, method=method, halo=2, effort="fast")
    loads = loads_of(weights, plan.owner_map(), 2)
    assert plan.parts.load.tolist() == loads.tolist()
    assert plan.lower_bound <= plan.cost == loads.max() == plan.verify().cost


def test_an_array_gives_the_plan_of_the_program(weights, program):
    np.save("weights.npy", weights)
    expected = program("partition weights.npy --parts 5 --periodic 0,1 --halo 3,1 --min-width 2")
    for source in (weights, weights.tolist(), "weights.npy"):
        plan = toroid.partition(source, 5, periodic=[False, True], halo=(3, 1), min_width=2)
        assert claims(plan) == claims(expected)


@pytest.mark.parametrize("dtype", [*"bBhHiIlLefdg", ">i4", ">f8"])
def test_every_type_of_number_is_read(weights, dtype):
    plan = toroid.partition(weights.astype(dtype), 3, effort="fast")
    assert claims(plan) == claims(toroid.partition(weights, 3, effort="fast"))


def test_the_layout_in_memory_does_not_matter(weights):
    for view in (weights.T, weights[::-1, ::2], np.broadcast_to(weights[0], (4, 14)), weights > 3):
        assert claims(toroid.partition(view, 3)) == claims(toroid.partition(view.tolist(), 3))


def test_a_plan_outlives_changes_to_its_array(weights):
    plan = toroid.partition(weights, 4)
    weights += 1
    assert plan.verify().cost == plan.cost


def test_masked_cells_are_holes(weights):
    land = weights == 2
    masked = np.ma.masked_invalid(np.where(land, np.nan, weights))
    plan = toroid.partition(masked, 4, halo=1)
    assert np.array_equal(plan.owner_map() == -1, land)
    assert plan.parts.load.tolist() == loads_of(weights, plan.owner_map(), 1).tolist()
    assert claims(toroid.partition(weights, 4, halo=1, mask=~land)) == claims(plan)
    np.save("sea.npy", ~land)
    np.save("weights.npy", weights)
    assert claims(toroid.partition(weights, 4, halo=1, mask="sea.npy")) == claims(plan)
    assert claims(toroid.partition("weights.npy", 4, halo=1, mask=~land)) == claims(plan)


def test_edge_weights_replace_the_halo_of_their_axis(weights):
    edges = [None, np.full(weights.shape, 7)]
    plan = toroid.score(weights, cuts=[[0, 4], [0, 5]], halo=1, edge_weights=edges)
    assert plan.parts[0].halo == 5 * 1 + 4 * 7
    assert [cuts.tolist() for cuts in plan.cuts] == [[0, 4], [0, 5]]


@pytest.fixture
def dataset(weights):
    axes = ("lat", "lon")
    return xr.Dataset(
        {"depth": (axes, np.where(weights == 2, np.nan, weights)), "wet": (axes, weights != 3)},
        {"lat": np.arange(9), "lon": np.arange(14)},
    )


def test_xarray_data_has_named_axes_and_holes(dataset, weights):
    expected = claims(toroid.partition(weights, 4, mask=(weights != 2) & (weights != 3)))
    plan = toroid.partition(dataset, 4, variable="depth", mask="wet")
    assert claims(plan) == expected
    assert list(plan.problem.axis_names) == ["lat", "lon"]
    assert claims(toroid.partition(dataset.depth, 4, mask=dataset.wet.T)) == expected
    band = toroid.partition(dataset.depth, 2, mask=dataset.lat > 2).owner_map()
    assert np.array_equal(band >= 0, (weights != 2) & (np.arange(9) > 2)[:, None])


def test_xarray_data_that_does_not_fit_is_refused(dataset):
    with pytest.raises(toroid.BadInputError, match="name one of depth, wet"):
        toroid.partition(dataset, 4)
    with pytest.raises(toroid.BadInputError, match="coordinate lat"):
        toroid.partition(dataset.depth, 4, mask=dataset.wet.assign_coords(lat=np.arange(1, 10)))
    with pytest.raises(toroid.BadInputError, match="has the axes"):
        toroid.partition(dataset.depth, 4, mask=dataset.wet.rename(lat="y"))


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok"])
def test_a_sparse_matrix_gives_the_plan_of_its_file(weights, program, form):
    matrix = scipy.sparse.coo_matrix(weights > 3, dtype=float)
    scipy.io.mmwrite("matrix.mtx", matrix)
    plan = toroid.partition(matrix.asformat(form), grid=(2, 3))
    assert claims(plan) == claims(program("partition matrix.mtx --grid 2x3"))


def test_a_sparse_matrix_stays_sparse_and_unchanged():
    side = 100_000
    matrix = scipy.sparse.coo_matrix(([1, 1, 1], ([0, 0, side - 1], [5, 5, 9])), (side, side))
    plan = toroid.partition(matrix, grid=(2, 1), effort="fast")
    assert (plan.cost, plan.problem.total_weight, matrix.nnz) == (1, 2, 3)
    with pytest.raises(toroid.BadInputError, match="sparse"):
        plan.owner_map()


def test_particles_are_counted_and_located():
    points = np.random.default_rng(1).random((500, 2)) ** 2 * [1, 3]
    plan = toroid.partition(points, 5, bins=(8, 12), domain=[(0, 1), (0, 3)])
    assert np.bincount(plan.locate(points)).tolist() == plan.parts.weight.tolist()
    assert plan.locate([2.0, 0.0]) == -1
    assert toroid.rebalance(points[::2], plan).problem.total_weight == 250


def test_an_index_selects_its_box_even_where_that_wraps():
    ring = np.array([[1, 9, 9, 1, 1, 1, 1, 1]])
    wrapped = toroid.partition(ring, grid=(1, 3), periodic=(0, 1), wrap=True, halo=0, exact=True)
    assert wrapped.cost == 9
    for part in range(3):
        assert ring[wrapped.index(part)].sum() == wrapped.parts.weight[part]
    assert toroid.partition(ring, 1).index(0) == (slice(0, 1), slice(0, 8))


def test_rebalancing_reports_what_moves(weights):
    earlier = toroid.partition(weights, 4, halo=1)
    later = toroid.rebalance(weights[::-1], earlier)
    moved = earlier.owner_map() != later.owner_map()
    assert later.rebalance.moves.cells.sum() == moved.sum() > 0
    assert later.problem.halo.tolist() == [1, 1]
    assert toroid.rebalance(weights, earlier, move_cost=1e6).rebalance.moves.cells.sum() == 0


def test_owners_are_scored(weights):
    owners = np.arange(weights.size).reshape(weights.shape) % 3
    assert toroid.score(weights, owners, halo=2).cost == loads_of(weights, owners, 2).max()


def test_a_sweep_has_a_column_of_costs(weights):
    rows = toroid.sweep(weights, [1, 4, 1000]).rows
    assert rows.cost[:2].tolist() == [weights.sum(), toroid.partition(weights, 4).cost]
    assert np.isnan(rows.cost[2])
    assert "refused" in rows[2]


@pytest.mark.parametrize(
    ("grid", "options", "words"),
    [
        ([[1, -2], [3, 4]], {}, r"\(0, 1\)"),
        ([[1, np.nan], [3, 4]], {}, r"\(0, 1\)"),
        ([1j, 2], {}, "complex"),
        (["a", "b"], {}, "real numbers"),
        (np.ones((0, 3)), {}, "axis 0"),
        (np.ones((1,) * 7), {}, "axes"),
        (5, {}, "axes"),
        ("absent.npy", {}, "absent.npy"),
        ("a\0b", {}, "NUL"),
        ([1, 2], {"time": 0}, "applies to files"),
        ([1, 2], {"mask": [1, 1, 1]}, "mask is 3"),
        ([1, 2], {"halo": -1}, "halo"),
        ([1, 2], {"halo": []}, "halo"),
        ([1, 2], {"seed": 1.5}, "seed"),
        ([1, 2], {"method": "round"}, "round"),
        ([1, 2], {"method": 3}, "method"),
    ],
)
def test_bad_input_is_named(grid, options, words):
    with pytest.raises(toroid.BadInputError, match=words):
        toroid.partition(grid, 2, **options)


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match="did you mean 'min_width'"):
        toroid.partition([1, 2], 2, minwidth=1)
    with pytest.raises(TypeError, match="no option 'scheme'"):
        toroid.partition([1, 2], 2, scheme="grid")
    with pytest.raises(TypeError, match="float"):
        toroid.partition([1, 2], 2.5)
    with pytest.raises(ValueError, match="64 bits"):
        toroid.partition([1, 2], 2**64 + 2)


def test_phases_are_arrays_or_files_and_carry_over(tmp_path) -> None:
    first, second = np.array([4, 4, 0, 0]), np.array([0, 0, 3, 3])
    plan = toroid.partition(first, 2, phases=[second], halo=0, method="free")
    assert plan.cost == 7
    plan.verify()
    assert toroid.rebalance(2 * first, plan).cost == 11
    assert toroid.rebalance(first, plan, phases="").cost == 4
    np.save(tmp_path / "second.npy", second)
    seasons = {"phases": tmp_path / "second.npy", "combine": "max", "halo": 0}
    assert toroid.score(first, [0, 0, 1, 1], **seasons).cost == 8
    with pytest.raises(toroid.BadInputError, match="phase 1"):
        toroid.partition(first, 2, phases=[second[:3]])


def test_each_part_may_have_its_own_cap() -> None:
    plan = toroid.partition(np.ones(10), 2, halo=0, max_cells=[3, 9])
    assert list(plan.parts["cells"]) == [3, 7]
