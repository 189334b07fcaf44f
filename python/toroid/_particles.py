"""Particles in memory, counted into bins."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays, _labels
from ._errors import BadInputError
from ._library import Handle, make


def are_listed(given: Mapping[str, Any]) -> bool:
    """Whether the keywords say that the source has a row for each particle."""
    return given.get("bins") is not None or given.get("cutoff") is not None


def _stated_axes(given: Mapping[str, Any]) -> int | None:
    def count(value: Any) -> int:
        if isinstance(value, str):
            return len(value.lower().replace("x", ",").replace(":", ",").split(","))
        return 0 if value is None else int(np.size(value))

    ranges = count(given.get("domain")) // 2
    return (
        count(given.get("bins")) or (ranges if ranges > 1 else count(given.get("periodic"))) or None
    )


def take_weights(source: Any, given: dict[str, Any]) -> tuple[Any, Any]:
    """Removes the keywords that weigh particles. Returns the other columns, and the weights."""
    weights = given.pop("weights", None)
    if weights is not None and (_arrays.is_name(source) or not are_listed(given)):
        raise BadInputError("`weights` is for particles in memory, with `bins` or `cutoff`")
    column = given.get("weight_column")
    if column is None or _arrays.is_name(source) or not are_listed(given):
        given["weight_column"] = None if column is None else str(column)
        return source, weights
    if weights is not None:
        raise BadInputError("give `weights` or `weight_column`, but not both")
    del given["weight_column"]
    table = source.to_pandas() if _arrays.is_xarray(source) else source
    if _arrays.is_pandas(table, "DataFrame") and column in table.columns:
        return table.drop(columns=column), table[column]
    count = np.shape(table)[1] if np.ndim(table) == 2 else 0
    if not str(column).isdigit() or int(column) >= count:
        raise BadInputError(f"weight_column: the points have no column {column!r}")
    others = np.arange(count) != int(column)
    cells = table.iloc if _arrays.is_pandas(table, "DataFrame") else np.asanyarray(table)
    return cells[:, others], cells[:, int(column)]


def binned(source: Any, weights: Any, given: Mapping[str, Any], options: Handle) -> Handle:
    if _arrays.is_sparse(source):
        keyword = "cutoff" if given.get("bins") is None else "bins"
        raise BadInputError(f"`{keyword}` is for particle positions, not for a sparse matrix")
    points = _labels.points(source, _stated_axes(given))
    if points.ndim > 2:
        raise BadInputError(f"the points: expected a row for each, not the shape {points.shape}")
    columns = points.shape[1] if points.ndim == 2 else 1
    if weights is None:
        return make("grid", "grid_from_points", points, len(points), columns, options)
    labelled = _arrays.is_pandas(weights, "Series") and _arrays.is_pandas(source, "DataFrame")
    if labelled and not weights.index.equals(source.index):
        raise BadInputError("weights: their index is not that of the points")
    each = _arrays.reals(weights, "weights")
    if each.shape != (len(points),):
        raise BadInputError(f"weights: expected one for each of {len(points)} points")
    return make("grid", "grid_from_weighted_points", points, each, len(points), columns, options)
