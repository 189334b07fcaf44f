"""Grids from files, arrays, pandas and xarray data, sparse matrices and particles."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import c_double
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from . import _arrays, _axes, _labels, _netcdf, _particles
from ._errors import BadInputError
from ._graphs import Boxes, Graph, as_graph, boxes_handle, graph_handle
from ._library import Handle, c, call, make, read, texts
from ._options import keyword_of, names_with, new_options, refuse_for_arrays, set_no_cut

# In the order of toroid_type, which starts at 1.
_TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")
# The keywords that list further maps of the grid's shape.
_LISTED = ("phases", "features")


@contextmanager
def _about(what: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{what}: {error}") from None


@dataclass
class Grid:
    """The library's grid, with what Python alone knows of it."""

    handle: Handle
    axes: list[_labels.Axis] = field(default_factory=list)
    # The step that was picked from xarray data, and the keywords that named variables of a Dataset.
    time: int | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    # The mask, edge weights, further maps and weight column that the library did not read itself.
    companions: dict[str, Any] = field(default_factory=dict)
    is_masked_array: bool = False
    # The names of a graph's vertices, if it is in memory.
    vertices: Sequence[Any] | None = None

    @property
    def sides(self) -> list[int]:
        axes = range(c.toroid_grid_axes(self.handle))
        return [c.toroid_grid_side(self.handle, axis) for axis in axes]

    @property
    def names(self) -> list[str]:
        """Empty for an axis without one."""
        names = (c.toroid_grid_axis_name(self.handle, axis) for axis in range(len(self.sides)))
        return [(name or b"").decode(errors="replace") for name in names]

    @property
    def coordinates(self) -> list[Any]:
        """None for an axis without any."""
        found = []
        for axis, side in enumerate(self.sides):
            address = c.toroid_grid_coordinates(self.handle, axis)
            found.append(address and np.array((c_double * side).from_address(address)))
        return found

    def check_order(self, earlier: Grid) -> None:
        """Refuses new weights whose cells or vertices are an earlier plan's in another order."""
        _labels.check_order(self.axes, earlier.axes)
        ours, theirs = self.vertices, earlier.vertices
        if ours and theirs and ours != theirs:
            order = _labels.order_of(ours, theirs)
            if order is not None and order != sorted(order):
                raise BadInputError("the graph: its nodes are not in the earlier order")

    def companion(self, source: Any, what: str, reorder: bool = True) -> Handle:
        """A mask, edge weights, a phase or owners for this grid."""
        if isinstance(source, Handle):
            return source
        if _arrays.is_name(source):
            with _about(what):
                return read("grid", source, None)
        if self.vertices is not None:
            source = _labels.by_vertex(source, self.vertices, what)
        if _arrays.is_xarray(source):
            kept = [axis.name for axis in self.axes if axis.name is not None]
            fits = not kept and list(source.shape) == self.sides
            array = _netcdf.field(source, self.time, source.dims if fits else kept, what)
        else:
            array = source
        _labels.check_cells(array, what)
        handle = _dense(_labels.aligned(array, self.axes, self.sides, what, reorder), what)
        handle.files += _arrays.files_of(source)
        return handle

    def add_companions(self, mask: Any, edges: list[Any]) -> None:
        if mask is not None:
            self.companions["mask"] = self.companion(mask, "the mask")
            self.handle.files += self.companions["mask"].files
            with _about("mask"):
                call("grid_set_mask", self.handle, self.companions["mask"])
        if edges and len(edges) != len(self.sides):
            raise BadInputError(
                f"the edge weights: give an array or None for each of the {len(self.sides)} axes"
            )
        for axis, weights in enumerate(edges):
            if weights is not None:
                # An edge leads to the next cell, which is another one in another order.
                handle = self.companion(weights, "the edge weights", reorder=False)
                self.companions.setdefault("edge_weights", [None] * len(edges))[axis] = handle
                self.handle.borrowed.append(handle)
                self.handle.files += handle.files
                with _about("edge_weights"):
                    call("grid_set_edge_weights", self.handle, axis, handle)

    def add_listed(self, keyword: str, maps: list[Any]) -> None:
        """Adds the "phases" or the "features"."""
        kind = keyword[:-1]
        for number, values in enumerate(maps, start=int(kind == "phase")):
            handle = self.companion(values, f"{kind} {number}")
            self.companions.setdefault(keyword, []).append(handle)
            self.handle.borrowed.append(handle)
            self.handle.files += handle.files
            with _about(f"{kind} {number}"):
                call(f"grid_add_{kind}", self.handle, handle)


def _copy(values: Any) -> Handle:
    """A plan draws and verifies itself later, by when the caller's array may have changed."""
    code = "u1" if values.dtype == bool else values.dtype.str[1:]
    code = code if code in _TYPES else "f8"
    copy = np.array(values, dtype=code, order="C", subok=False)
    sides = np.array(copy.shape, dtype=np.int64)
    kind = _TYPES.index(code) + 1
    grid = make("grid", "grid_borrow", copy.ctypes.data, kind, copy.ndim, sides, None)
    grid.borrowed.append(copy)
    return grid


def _describe_axis(grid: Handle, at: int, coordinate: Any, labelled: bool) -> None:
    ascends = not (labelled and coordinate.to_index().is_monotonic_decreasing)
    call("grid_set_axis", grid, at, str(coordinate.name), ascends)
    if labelled:
        numeric = coordinate.dtype.kind in "iuf"
        values = np.ascontiguousarray(coordinate, dtype=np.float64) if numeric else None
        address = None if values is None else values.ctypes.data
        call("grid_set_coordinate", grid, at, address, texts(_netcdf.attributes(coordinate)))


def _dense(source: Any, what: str) -> Handle:
    array = _arrays.numbers(source, what)
    grid = _copy(array.data)
    if np.ma.is_masked(array):
        missing = np.ascontiguousarray(np.ma.getmaskarray(array))
        call("grid_set_missing", grid, missing.ctypes.data)
    for at, name in enumerate(source.dims if _arrays.is_xarray(source) else ()):
        _describe_axis(grid, at, source[name], name in source.coords)
    return grid


def _of_xarray(source: Any, time: int | None, cells: Any, kept: Collection[str]) -> Grid:
    array = _netcdf.field(source, time, kept, "the grid")
    _labels.check_cells(array, "the grid")
    _netcdf.check_depths(array, cells)
    return Grid(_dense(array, "the grid"), _labels.axes_of(array), time)


def _sparse(matrix: Any) -> Handle:
    rows, columns, _ = _arrays.entries(matrix, "the grid")
    cells = _arrays.distinct(rows, columns)
    return make("grid", "grid_from_entries", *matrix.shape, cells.shape[1], *cells)


def _per_axis(edge_weights: Any) -> list[Any]:
    if _arrays.is_name(edge_weights):
        names = [name or None for name in str(edge_weights).split(",")]
        return names if any(names) else []
    return [] if edge_weights is None else list(edge_weights)


def each_map(maps: Any) -> list[Any]:
    if isinstance(maps, (list, tuple)):
        return list(maps)
    if isinstance(maps, str):
        return maps.split(",") if maps else []
    return [] if maps is None else [maps]


def _from_dataset(dataset: Any, given: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Puts variables in place of their names. Returns the grid's, and the keywords with names."""

    def is_variable(name: Any) -> bool:
        return isinstance(name, str) and name in dataset

    mask, edges = given.get("mask"), _per_axis(given.get("edge_weights"))
    listed = {keyword: each_map(given.get(keyword)) for keyword in _LISTED}
    taken = list(filter(is_variable, [mask, *edges, *chain(*listed.values())]))
    array = _netcdf.variable(dataset, given.pop("variable", None), taken)
    variables = {"variable": array.name}
    if is_variable(mask):
        variables["mask"], given["mask"] = mask, dataset[mask]
    if all(name is None or is_variable(name) for name in edges):
        variables["edge_weights"] = edges
    given["edge_weights"] = [dataset[name] if is_variable(name) else name for name in edges]
    for keyword, names in listed.items():
        if names and all(map(is_variable, names)):
            variables[keyword] = names
        given[keyword] = [dataset[name] if is_variable(name) else name for name in names]
    return array, variables


def _take_companions(source: Any, given: dict[str, Any]) -> tuple[Any, list[Any]]:
    """Removes from the options what the library cannot read beside a file."""
    mask, edges = given.pop("mask", None), _per_axis(given.pop("edge_weights", None))
    mask = None if isinstance(mask, str) and not mask else mask
    if not _arrays.is_name(source):
        return mask, edges
    if _arrays.is_name(mask):
        given["mask"], mask = mask, None
    if edges and all(name is None or _arrays.is_name(name) for name in edges):
        given["edge_weights"], edges = ",".join(str(name or "") for name in edges), []
    return mask, edges


def _take_listed(source: Any, given: dict[str, Any], keyword: str) -> list[Any]:
    """The same for the phases or the features."""
    maps = each_map(given.pop(keyword, None))
    if maps and _particles.are_listed(given):
        raise BadInputError(f"`{keyword}` has no meaning for particles, which `bins` counts")
    if maps and _arrays.is_name(source) and all(map(_arrays.is_name, maps)):
        given[keyword] = ",".join(map(str, maps))
        return []
    return maps


def _of_graph(graph: Graph, given: Mapping[str, Any]) -> Grid:
    """The keywords go before the graph's own weights and positions."""
    weights, positions = given.get("vertex_weights"), given.get("positions")
    handle, vertices, later_phases = graph_handle(graph, weights)
    for phase in later_phases:
        handle.borrowed.append(_copy(phase))
        call("grid_add_phase", handle, handle.borrowed[-1])
    positions = graph.positions if positions is None else positions
    if positions is not None:
        positions = _labels.by_vertex(positions, vertices, "the positions")
        call("grid_set_positions", handle, _dense(positions, "the positions"))
    return Grid(handle, vertices=vertices)


def _in_memory(source: Any) -> Grid:
    if _arrays.is_sparse(source):
        return Grid(_sparse(source))
    _labels.check_cells(source, "the grid")
    masked = np.ma.isMaskedArray(source) and np.ma.is_masked(source)
    return Grid(_dense(source, "the grid"), _labels.axes_of(source), is_masked_array=masked)


def _by_position(
    job: str, source: Any, keywords: Mapping[str, Any], kept: Collection[str]
) -> tuple[Grid, Handle]:
    given = dict(keywords)
    variables: dict[str, Any] = {}
    if _arrays.is_xarray(source, "Dataset"):
        source, variables = _from_dataset(source, given)
    mask, edges = _take_companions(source, given)
    listed = {keyword: _take_listed(source, given, keyword) for keyword in _LISTED}
    column = given.get("weight_column")
    rows, weights = _particles.take_weights(source, given)
    is_field = _arrays.is_xarray(source) and not _particles.are_listed(given)
    arrays = filter(_arrays.is_xarray, (source, mask, *chain(*listed.values())))
    timed = is_field and any(map(_netcdf.time_axis, arrays))
    time = given.pop("time", None) if timed else None
    no_cut = given.pop("no_cut", None) if job != "score" else None
    graph = as_graph(source, given.get("format"))
    in_memory = ("vertex_weights", "positions") if graph is not None else ()
    of_graph = {keyword: given.pop(keyword, None) for keyword in in_memory}
    options = new_options(job, given)
    if graph is not None:
        refuse_for_arrays(given, "variable", "time", "header", "bins")
        grid = _of_graph(graph, of_graph)
    elif isinstance(source, Boxes):
        grid = Grid(boxes_handle(source, options))
    elif _arrays.is_name(source):
        grid = Grid(read("grid", source, options))
    else:
        refuse_for_arrays(given, "variable", "time", "header")
        if is_field:
            grid = _of_xarray(source, time, given.get("cells"), kept)
        elif _particles.are_listed(given):
            grid = Grid(_particles.binned(rows, weights, given, options))
            grid.companions.update({} if column is None else {"weight_column": column})
        else:
            grid = _in_memory(source)
        grid.handle.files += _arrays.files_of(source)
    grid.variables = variables
    grid.add_companions(mask, edges)
    for keyword, maps in listed.items():
        grid.add_listed(keyword, maps)
    if no_cut is not None:
        set_no_cut(options, no_cut, len(grid.sides))
    return grid, options


def grid_and_options(
    job: str, source: Any, keywords: Mapping[str, Any], kept: Collection[str] = ()
) -> tuple[Grid, Handle]:
    """`kept` names the axes of a plan that the grid is to fit."""
    named = [keyword for keyword, value in keywords.items() if _axes.are_named(keyword, value)]
    if named and _particles.are_listed(keywords):
        raise BadInputError(f"{named[0]}: the axes of particles go by position, as x, y and z")
    if named:
        # The names are known only once the grid is read, which these options may influence.
        others = {keyword: value for keyword, value in keywords.items() if keyword not in named}
        grid, _ = _by_position(job, source, others, kept)
        listed = {
            key: _axes.by_position(key, keywords[key], grid.names, grid.sides) for key in named
        }
        keywords = {**others, **listed}
    return _by_position(job, source, keywords, kept)


def reading_options(source: Any, recorded: Mapping[str, Any], grid: Grid | None) -> dict[str, Any]:
    """The keywords that read `source` as a plan with these options read its own `grid`."""
    is_dataset = _arrays.is_xarray(source, "Dataset")
    has_variables = is_dataset or _arrays.is_name(source)
    names = [name for name in names_with("reread") if has_variables or name != "variable"]
    keywords = {keyword_of(name): recorded[name] for name in names if name in recorded}
    if grid is not None:
        keywords.update(grid.companions)
        keywords.update(grid.variables if is_dataset else {})
    return keywords
