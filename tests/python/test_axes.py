"""Axes by name, and drawing on a matplotlib axis."""

import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure

import toroid


@pytest.fixture
def field(weights):
    coords = {"lat": np.arange(9) * 10.0 - 40, "lon": np.arange(14) * 2.0}
    return xr.DataArray(weights, coords, ("lat", "lon"), name="work")


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize(
    ("named", "listed"),
    [
        ({"periodic": "lon"}, {"periodic": (0, 1)}),
        ({"periodic": ["lon", "lat"]}, {"periodic": "1,1"}),
        ({"halo": {"lon": 9, "lat": 2}}, {"halo": (2, 9)}),
        ({"grid": {"lon": 4}}, {"grid": (1, 4)}),
        ({"min_width": {"lon": 3}, "block": {"lat": 3}}, {"min_width": (1, 3), "block": (3, 1)}),
        ({"max_size": {"lon": 7}}, {"max_size": (9, 7)}),
        ({"no_cut": "lon"}, {"no_cut": [1]}),
        ({"strips": "lon", "method": "jagged"}, {"strips": 1, "method": "jagged"}),
    ],
)
def test_names_give_the_plan_that_positions_give(field, in_file, named, listed):
    field.to_netcdf("work.nc")
    source = "work.nc" if in_file else field
    by_name, by_position = (
        toroid.partition(source, 4, effort="fast", **o) for o in (named, listed)
    )
    assert by_name.to_json() == by_position.to_json()


def test_edge_weights_go_to_the_named_axis(field):
    by_name = toroid.partition(field, 3, edge_weights={"lon": field})
    assert by_name.cost == toroid.partition(field, 3, edge_weights=[None, field]).cost
    assert by_name.cost != toroid.partition(field, 3, edge_weights=[field, None]).cost


def test_names_that_do_not_fit_are_refused(field):
    with pytest.raises(toroid.BadInputError, match=r"no axis 'x'; its axes are \['lat', 'lon'\]"):
        toroid.partition(field, 2, periodic="x")
    with pytest.raises(toroid.BadInputError, match="the axis 'lat' too"):
        toroid.partition(field, 2, halo={"lon": 1})
    with pytest.raises(toroid.BadInputError, match="have no names"):
        toroid.partition(field.to_numpy(), 2, no_cut="lon")
    with pytest.raises(
        toroid.BadInputError, match="stencil: this option takes no dictionary; give star:W"
    ):
        toroid.partition(field, 2, stencil={"lat": 1, "lon": 2})


def plans_of(array, folder):
    """From memory, from its file, and loaded again."""
    array.to_netcdf(folder / "work.nc")
    plans = [toroid.score(source, cuts=[[0, 2], [0, 5]]) for source in (array, folder / "work.nc")]
    return [*plans, toroid.from_json(plans[1].to_json())]


@pytest.mark.parametrize("source", range(3))
def test_borders_lie_between_the_coordinates_of_cells(field, tmp_path, source):
    plan = plans_of(field, tmp_path)[source]
    ax = plan.plot(Figure().subplots(), fill=False, color="red")
    (lines,) = ax.collections
    ends = np.array(lines.get_segments())
    assert len(ends) == 9 + 14
    assert np.all((ends[:, :, 0] == 9).all(axis=1) | (ends[:, :, 1] == -25).all(axis=1))
    assert (ax.get_xlabel(), ax.get_ylim()) == ("lon", (-45, 45))
    assert lines.get_color().tolist() == [[1, 0, 0, 1]]


def test_a_named_axis_without_a_coordinate_points_up(field, tmp_path):
    for plan in plans_of(field.drop_vars(["lat", "lon"]), tmp_path):
        assert plan.plot(Figure().subplots()).get_ylim() == (-0.5, 8.5)


def test_points_are_located_by_the_coordinates_of_a_file(field, tmp_path):
    for plan in plans_of(field, tmp_path):
        assert plan.locate({"lat": [-26, -26, -24], "lon": [8.9, 9.1, 9.1]}).tolist() == [0, 1, 3]


def test_coordinates_that_would_mislead_are_refused(field, tmp_path):
    falling = field.assign_coords(lat=-field.lat)
    in_memory, from_file, loaded = plans_of(falling, tmp_path)
    for plan in (in_memory, from_file):
        with pytest.raises(toroid.BadInputError, match="'lat' falls"):
            plan.locate([[0, 0]], domain=(-45, 45, -1, 27))
        with pytest.raises(toroid.BadInputError, match=r"the keys \['lat', 'lon'\]"):
            plan.locate({"y": 0, "x": 0})
    falling[::-1].to_netcdf(tmp_path / "work.nc")
    with pytest.raises(toroid.Error, match="not what the plan was made from"):
        loaded.locate({"lat": 0, "lon": 0})
    with pytest.raises(toroid.BadInputError, match="`attach` those"):
        toroid.from_json(in_memory.to_json()).plot(Figure().subplots())


def test_an_esri_grid_has_the_coordinates_y_and_x(tmp_path):
    path = tmp_path / "sea.asc"
    path.write_text("ncols 2\nnrows 2\nxllcorner 10\nyllcorner 50\ncellsize 2\n1 2\n3 4\n")
    plan = toroid.score(path, cuts=[[0, 1], [0, 1]])
    assert plan.locate({"y": [53, 51], "x": [13, 11]}).tolist() == [1, 2]
    with pytest.raises(toroid.BadInputError, match="coordinates y, x"):
        plan.locate([0, 1])


@pytest.mark.parametrize("axes", [2, 3])
def test_particles_are_drawn_in_their_domain_with_x_across(axes):
    points = np.array([[1, 1.5, 0], [2, 2.5, 0], [8, 1.5, 0], [9, 2.5, 0]])[:, :axes]
    domain = [(0, 10), (1, 3), (-1, 1)][:axes]
    plan = toroid.score(
        points, bins=(10, 2, 1)[:axes], domain=domain, cuts=[[0, 4], [0], [0]][:axes]
    )
    assert plan.locate({"z": 0, "y": 2, "x": [3, 5]}).tolist() == [0, 1]
    ax = plan.plot(Figure().subplots(), fill=False)
    assert (ax.get_xlim(), ax.get_ylim(), ax.get_xlabel()) == ((0, 10), (1, 3), "x")
    assert np.all(np.array(ax.collections[0].get_segments())[:, :, 0] == 4)


def test_a_plain_array_is_drawn_as_imshow_draws_it(weights):
    ax = toroid.partition(weights, 3).plot(Figure().subplots())
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 13.5), (8.5, -0.5))


def test_any_other_plan_shows_its_picture():
    (image,) = toroid.tile([1, 2, 3]).plot(Figure().subplots()).images
    assert image.get_array().std() > 0
