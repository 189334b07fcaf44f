"""Grids from files, arrays, xarray data, sparse matrices and particles."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays
from ._errors import BadInputError
from ._library import Handle, call, make
from ._options import new_options, refuse_for_arrays

# In the order of toroid_type, which starts at 1.
_TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")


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


def _dense(source: Any, what: str) -> Handle:
    array = _arrays.numbers(source, what)
    grid = _copy(array.data)
    if np.ma.is_masked(array):
        call("grid_set_mask", grid, _copy(~np.ma.getmaskarray(array)))
    for axis, name in enumerate(source.dims if _arrays.is_xarray(source) else ()):
        index = source.indexes.get(name)
        ascends = index is None or not index.is_monotonic_decreasing
        call("grid_set_axis", grid, axis, str(name), ascends)
    return grid


def _sparse(matrix: Any) -> Handle:
    rows, columns, _ = _arrays.entries(matrix, "the grid")
    return make("grid", "grid_from_entries", *matrix.shape, len(rows), rows, columns)


def _binned(source: Any, options: Handle) -> Handle:
    points = _arrays.reals(source, "the points")
    if points.ndim > 2:
        raise BadInputError(f"the points: expected a row for each, not the shape {points.shape}")
    axes = points.shape[1] if points.ndim == 2 else 1
    return make("grid", "grid_from_points", points, len(points), axes, options)


def _variable(dataset: Any, name: str | None) -> Any:
    names = list(dataset.data_vars)
    if name is None and len(names) == 1:
        return dataset[names[0]]
    if name is None or name not in dataset:
        raise BadInputError(f"variable: name one of {', '.join(map(str, names))}")
    return dataset[name]


def _aligned(source: Any, like: Any, what: str) -> Any:
    """xarray data is matched by the names of its axes and by its coordinates, not by position."""
    if not set(source.dims) <= set(like.dims):
        raise BadInputError(f"{what}: it has the axes {source.dims}, but the grid has {like.dims}")
    for name in source.dims:
        ours, theirs = source.indexes.get(name), like.indexes.get(name)
        differ = ours is not None and theirs is not None and not ours.equals(theirs)
        if differ or source.sizes[name] != like.sizes[name]:
            raise BadInputError(f"{what}: its coordinate {name!r} is not the grid's")
    return source.broadcast_like(like).transpose(*like.dims)


def companion(source: Any, like: Any, what: str) -> Handle:
    """A mask, edge weights or owners for the grid made from `like`."""
    if _arrays.is_name(source):
        return make("grid", "grid_read", source, None)
    if _arrays.is_xarray(source) and _arrays.is_xarray(like):
        source = _aligned(source, like, what)
    return _dense(source, what)


def _from_dataset(dataset: Any, given: dict[str, Any]) -> Any:
    """Puts the variables that the options name in place of their names."""

    def look_up(name: Any) -> Any:
        return dataset[name] if isinstance(name, str) and name in dataset else name

    given["mask"] = look_up(given.get("mask"))
    given["edge_weights"] = [look_up(name) for name in _per_axis(given.get("edge_weights"))]
    return _variable(dataset, given.pop("variable", None))


def _per_axis(edge_weights: Any) -> list[Any]:
    if isinstance(edge_weights, str):
        return [name or None for name in edge_weights.split(",")]
    return [] if edge_weights is None else list(edge_weights)


def _take_companions(source: Any, given: dict[str, Any]) -> tuple[Any, list[Any]]:
    """Removes from the options what the library cannot read beside a file."""
    mask, edges = given.pop("mask", None), _per_axis(given.pop("edge_weights", None))
    if not _arrays.is_name(source):
        refuse_for_arrays(given, "variable", "time", "header")
        return mask, edges
    if _arrays.is_name(mask):
        given["mask"], mask = mask, None
    if edges and all(name is None or _arrays.is_name(name) for name in edges):
        given["edge_weights"], edges = ",".join(str(name or "") for name in edges), []
    return mask, edges


def grid_and_options(job: str, source: Any, keywords: Mapping[str, Any]) -> tuple[Handle, Handle]:
    given = dict(keywords)
    if _arrays.is_xarray(source, "Dataset"):
        source = _from_dataset(source, given)
    mask, edges = _take_companions(source, given)
    options = new_options(job, given)
    if _arrays.is_name(source):
        grid = make("grid", "grid_read", source, options)
    elif _arrays.is_sparse(source):
        grid = _sparse(source)
    elif given.get("bins") is not None:
        grid = _binned(source, options)
    else:
        grid = _dense(source, "the grid")
    if mask is not None:
        call("grid_set_mask", grid, companion(mask, source, "the mask"))
    for axis, weights in enumerate(edges):
        if weights is not None:
            grid.borrowed.append(companion(weights, source, "the edge weights"))
            call("grid_set_edge_weights", grid, axis, grid.borrowed[-1])
    return grid, options


def reading_options(source: Any, recorded: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a plan's options that are needed to read another grid as its own was read."""
    names = ["bins", "domain", "periodic"]
    if _arrays.is_name(source):
        names += ["variable", "mask", "edge-weights"]
    return {name.replace("-", "_"): recorded[name] for name in names if name in recorded}
