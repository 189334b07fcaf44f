"""Points on a grid whose axes have names and coordinates."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays, _labels
from ._errors import BadInputError


def _cells(values: Any, axis: _labels.Axis, wraps: bool) -> Any:
    """Coordinates are the centres of cells. A point outside them all gets -1 or the side."""
    centres = _arrays.reals(axis.labels, f"the coordinate {axis.name!r}")
    sign = 1 if centres[-1] >= centres[0] else -1
    centres, values = sign * centres, sign * values
    steps = np.diff(centres)
    if len(steps) == 0 or not (steps > 0).all():
        raise BadInputError(f"the coordinate {axis.name!r} must rise or fall from cell to cell")
    edges = np.r_[centres[0] - steps[0] / 2, centres[:-1] + steps / 2, centres[-1] + steps[-1] / 2]
    if wraps:
        # Longitudes may repeat the first column at the end, or be stored inexactly.
        span = edges[-1] - edges[0]
        period = 360 if abs(span - 360) < 1.5 * steps.max() else span
        values = edges[0] + (values - edges[0]) % period
    cells = np.searchsorted(edges, values, side="right") - 1
    cells = np.where(wraps | (values == edges[-1]), np.minimum(cells, len(steps)), cells)
    # The middle of a cell, since the library counts the far end of the grid as inside it.
    return np.where(np.isnan(values), np.nan, cells + 0.5)


def _counts(axis: _labels.Axis) -> bool:
    return axis.labels is None or np.array_equal(axis.labels, np.arange(len(axis.labels)))


def _falls(axis: _labels.Axis) -> bool:
    labels = axis.labels
    return labels is not None and labels.dtype.kind in "iuf" and bool(labels[0] > labels[-1])


def positions(
    points: Any, names: list[str], grid: list[_labels.Axis], periodic: Any, spanned: bool
) -> _arrays.Reals:
    """The points as the library takes them: in the grid's domain if `spanned`, or else in cells.

    `grid` is empty where only the `names` of its axes are known.
    """
    if _arrays.is_xarray(points) and points.ndim == 2:
        points = points.to_pandas()
    has_columns = isinstance(points, Mapping) or _arrays.is_pandas(points, "DataFrame")
    named = has_columns and all(name in points for name in names)
    if isinstance(points, Mapping) and not named:
        raise BadInputError(f"the points: expected the keys {names}, not {list(points)}")
    if not spanned and not (grid and (named or all(map(_counts, grid)))):
        how = "give the points by those names" if grid else "attach it as xarray data"
        raise BadInputError(
            f"the grid has the coordinates {', '.join(names)}; {how}, or look indices up in "
            "owner_map()"
        )
    for axis in grid if spanned else ():
        if _falls(axis):
            raise BadInputError(
                f"the coordinate {axis.name!r} falls, but `domain` rises from cell 0; leave that "
                "out, and give the points by name"
            )
    if not named:
        return _labels.points(points, len(names))
    columns = [_arrays.complete(points[name], f"the points' {name}") * 1.0 for name in names]
    for at, axis in enumerate([] if spanned else grid):
        if axis.labels is not None:
            columns[at] = _cells(columns[at], axis, bool(periodic[at]))
    return _arrays.reals(np.stack(np.broadcast_arrays(*columns), axis=-1), "the points")
