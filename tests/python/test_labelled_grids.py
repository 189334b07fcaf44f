"""Grids of pandas and xarray give what their files give, and a later plan keeps their holes."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import toroid

LAT, LON = np.arange(70, -71, -20.0), np.arange(22.5, 360, 45)
VALUES = (1 + np.arange(64).reshape(8, 8) ** 2 % 23).astype("f4")
SEA = VALUES % 4 > 0


def ocean(values=VALUES, **attributes):
    return xr.DataArray(values, {"lat": LAT, "lon": LON}, ("lat", "lon"), "depth", attributes)


def outcome(plan):
    return [plan.inputs.hash, repr(plan.problem), plan.cost, plan.owner_map().tolist()]


def test_nullable_numbers_are_numbers():
    expected = outcome(toroid.partition(VALUES, 3, mask=SEA))
    frame, sea = pd.DataFrame(VALUES).convert_dtypes(), pd.DataFrame(SEA).convert_dtypes()
    assert outcome(toroid.partition(frame, 3, mask=sea)) == expected
    assert outcome(toroid.partition(frame.astype({0: float}), 3, mask=sea[::-1])) == expected
    assert outcome(toroid.partition(frame.where(SEA), 3, cells="finite"))[1:] == expected[1:]
    assert toroid.tile(pd.array([1, 3])).problem.speeds.tolist() == [1, 3]
    with pytest.raises(toroid.BadInputError, match="finite"):
        toroid.partition(frame.where(SEA), 3)


def test_a_table_of_more_than_cells_is_refused():
    long = ocean().to_dataframe().reset_index()
    with pytest.raises(toroid.BadInputError, match="'lat' holds no cells"):
        toroid.partition(long, 2)
    with pytest.raises(toroid.BadInputError, match="'All' seems to sum up"):
        toroid.partition(long.pivot_table("depth", "lat", "lon", margins=True), 2)
    for listed in (ocean().to_dataframe(), ocean().stack(cell=["lat", "lon"])):
        with pytest.raises(toroid.BadInputError, match="unstack"):
            toroid.partition(listed, 2)


def test_a_transposed_table_is_refused():
    frame = pd.DataFrame(VALUES).rename_axis(index="j", columns="i")
    with pytest.raises(toroid.BadInputError, match="has the axes"):
        toroid.partition(frame, 2, mask=frame.T > 3)
    with pytest.raises(toroid.BadInputError, match="has the axes"):
        toroid.rebalance(frame.T, toroid.partition(frame, 2))


def test_particles_go_by_the_names_of_their_columns():
    points = np.random.default_rng(1).random((200, 3)) ** [1, 2, 3]
    frame = pd.DataFrame(points, columns=list("xyz")).assign(id=range(200))[["id", "z", "y", "x"]]
    plan = toroid.partition(frame, 4, bins="4x5x6", domain=(0, 1))
    assert (
        plan.inputs.hash == toroid.partition(points, 4, bins=(4, 5, 6), domain=(0, 1)).inputs.hash
    )
    assert np.bincount(plan.locate(frame)).tolist() == plan.parts.weight.tolist()
    with pytest.raises(toroid.BadInputError, match="'id' is no coordinate"):
        toroid.partition(frame[["id", "x", "y"]], 4, bins=(4, 5, 6), domain=(0, 200))


def test_masks_and_owners_are_matched_by_their_coordinates():
    plan = toroid.partition(ocean(), 3, mask=SEA)
    assert outcome(toroid.partition(ocean(), 3, mask=ocean(SEA)[::-1].T)) == outcome(plan)
    scored = toroid.score(ocean(), ocean(plan.owner_map())[::-1].T, mask=SEA)
    assert np.array_equal(scored.owner_map(), plan.owner_map())
    with pytest.raises(toroid.BadInputError, match="edge weights"):
        toroid.partition(ocean(), 3, edge_weights=[ocean()[::-1], None])


def test_points_are_located_by_the_coordinates_of_the_grid():
    plan = toroid.partition(ocean(), 9, periodic=(0, 1))
    lat, lon = np.meshgrid(LAT + 9, LON - 380, indexing="ij")
    assert np.array_equal(plan.locate({"lon": lon, "lat": lat}), plan.owner_map())
    points = pd.DataFrame({"lon": [0, 0, 0, 0], "lat": [81, 80, -80, -81]})
    assert plan.locate(points).tolist() == [-1, *plan.owner_map()[[0, 7], 0], -1]
    for unsure in (plan, toroid.from_json(plan.to_json())):
        with pytest.raises(toroid.BadInputError, match="coordinates lat, lon"):
            unsure.locate([[5, 3]])
    plain = toroid.partition(xr.DataArray(VALUES), 9)
    assert plain.locate([[5, 3]]) == plain.owner_map()[5, 3]


def test_rebalancing_keeps_the_mask_and_the_edge_weights():
    kept = {"mask": SEA, "edge_weights": [None, VALUES]}
    earlier = toroid.partition(VALUES, 4, **kept)
    loaded = toroid.from_json(earlier.to_json())
    expected = outcome(toroid.rebalance(VALUES.T, loaded, **kept))
    assert outcome(toroid.rebalance(VALUES.T, earlier)) == expected
    twice = toroid.rebalance(VALUES, toroid.rebalance(VALUES.T, earlier))
    assert twice.inputs.hash == earlier.inputs.hash
    bare = toroid.rebalance(VALUES, earlier, mask="", edge_weights="")
    assert (bare.problem.cells, len(bare.inputs)) == (64, 1)
    for name in kept:
        with pytest.raises(toroid.BadInputError, match=f"give `{name}` again"):
            toroid.rebalance(VALUES.T, loaded, **{**kept, name: None})
    loaded.attach(VALUES, **kept)
    assert outcome(toroid.rebalance(VALUES.T, loaded)) == expected


def test_a_lost_mask_is_told_from_missing_values():
    holed = ocean().where(VALUES != 5)
    for mask in (None, SEA):
        loaded = toroid.from_json(toroid.partition(holed, 4, mask=mask, cells="above:1").to_json())
        assert loaded.inputs[0].get("masked") == (None if mask is None else True)
    with pytest.raises(toroid.BadInputError, match="give `mask` again"):
        toroid.rebalance(holed, loaded)
    with pytest.raises(toroid.BadInputError, match="give `mask` again"):
        toroid.rebalance(VALUES, toroid.partition(np.ma.array(VALUES, mask=~SEA), 4))


def test_rebalancing_keeps_a_mask_that_was_named():
    np.save("sea.npy", SEA)
    np.save("values.npy", VALUES)
    for source in ("values.npy", VALUES):
        earlier = toroid.partition(source, 4, mask="sea.npy")
        for later in ("values.npy", VALUES):
            assert toroid.rebalance(later, earlier).problem.cells == SEA.sum()
    earlier = toroid.partition(xr.Dataset({"depth": ocean(), "wet": ocean(SEA)}), 4, mask="wet")
    later = toroid.rebalance(xr.Dataset({"depth": ocean(), "wet": ocean(SEA.T)}), earlier)
    assert np.array_equal(later.owner_map() >= 0, SEA.T)


def test_rebalancing_refuses_cells_in_another_order():
    earlier = toroid.partition(ocean(), 4)
    with pytest.raises(toroid.BadInputError, match="lon is the grid's axis 0"):
        toroid.rebalance(ocean().T, toroid.from_json(earlier.to_json()))
    with pytest.raises(toroid.BadInputError, match="lat is not in the earlier order"):
        toroid.rebalance(ocean()[::-1], earlier)


def stored(dtype, **attributes):
    return ocean((VALUES * 10).astype(int).astype(dtype), **attributes)


def on_axes(first, second):
    coordinates = {"i": ("i", LON / 9, first), "j": ("j", LON, second)}
    return xr.DataArray(VALUES, coordinates, ("i", "j"), "depth")


FILES = {
    "longitudes that wrap": ocean(),
    "longitudes first": ocean().T,
    "a region": ocean()[:, :5],
    "longitudes that jump": ocean().roll(lon=3, roll_coords=True),
    "axis attributes": on_axes({"axis": "X"}, {"axis": "Y"}),
    "units": on_axes({"units": "degrees_north"}, {"units": "degrees_east"}),
    "modulo": on_axes({"modulo": 40.0}, {"modulo": 500}),
    "blank modulo": on_axes({"modulo": " "}, {}),
    "axes of length 1": ocean().expand_dims(["time", "level"]),
    "a valid range": ocean(valid_range=np.float32([2, 17])),
    "a fill value": stored("i2", _FillValue=np.int16(20)),
    "cells never written": ocean(np.where(SEA, VALUES, 9.96921e36).astype("f4")),
    "packing": stored("i2", scale_factor=0.5, valid_min=np.int16(20), valid_max=85.0),
    "unsigned bytes": stored("i1", _Unsigned="true", valid_range=np.int8([20, -80])),
    "a range of unsigned bytes": stored("i1", valid_range=np.int16([0, 255])),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_data_array_gives_what_its_file_gives(kind):
    never_fill = {} if "_FillValue" in FILES[kind].attrs else {"depth": {"_FillValue": None}}
    FILES[kind].to_netcdf("grid.nc", encoding=never_fill)
    expected = toroid.partition("grid.nc", grid=(3, 2))
    for source in (FILES[kind], xr.load_dataset("grid.nc")):
        plan = toroid.partition(source, grid=(3, 2))
        assert outcome(plan) == outcome(expected)
        assert plan.export("petsc") == expected.export("petsc")
        loaded = toroid.from_json(expected.to_json())
        loaded.attach(source)
        assert loaded.verify().cost == plan.cost


def test_longitudes_wrap_unless_told_otherwise():
    assert toroid.partition(ocean(), 2).problem.periodic.tolist() == [0, 1]
    flat = toroid.partition(ocean(), 2, periodic=(0, 0))
    assert toroid.rebalance(ocean(), flat).problem.periodic.tolist() == [0, 0]


def test_time_is_no_axis_of_a_grid():
    steps = xr.concat([ocean(), ocean(VALUES.T * 2)], "time")
    with pytest.raises(toroid.BadInputError, match="2 time steps"):
        toroid.partition(steps, 2)
    plan = toroid.partition(steps, 2, time=-1, mask=steps > 4)
    assert outcome(plan) == outcome(toroid.partition(steps[1], 2, mask=steps[1] > 4))


def test_depths_are_not_taken_for_heights():
    with pytest.raises(toroid.BadInputError, match="selects land"):
        toroid.partition(ocean(VALUES - 5, positive="down"), 2, cells="below:0", weight=1)


@pytest.mark.parametrize(
    "wrong", [ocean(SEA).T, ocean(SEA)[::-1], ocean(SEA).roll(lon=1, roll_coords=True)]
)
def test_a_file_and_a_data_array_must_have_the_same_coordinates(wrong):
    ocean().to_netcdf("grid.nc")
    wrong.astype("i1").to_netcdf("wrong.nc")
    for job in (
        lambda: toroid.partition("grid.nc", 2, mask=wrong),
        lambda: toroid.partition(ocean(), 2, mask="wrong.nc"),
        lambda: toroid.score("grid.nc", "wrong.nc"),
    ):
        with pytest.raises(toroid.BadInputError, match="the grid's"):
            job()
    rounded = ocean(SEA).assign_coords(lat=LAT + 1e-6)
    for grid in ("grid.nc", ocean()):
        assert toroid.partition(grid, 2, mask=rounded).problem.cells == SEA.sum()
