"""The labels of pandas and xarray data, which count as those of a file do."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _arrays
from ._errors import BadInputError

_SENDERS = ("source", "src", "from", "sender", "tail", "node1", "vertex1")
_RECEIVERS = ("target", "dst", "to", "receiver", "head", "node2", "vertex2", "dest", "destination")
_NO_COORDINATES = ("id", "index", "unnamed: 0", "type", "mass", "weight", "charge", "time")
_POSITIONS = ("x", "y", "z", "lon", "lat", "longitude", "latitude")
_SUMS = ("all", "total", "totals", "sum", "mean", "average", "grand total")


class Axis(NamedTuple):
    """Only xarray names an axis. `labels` is a pandas.Index, or None where there are none."""

    name: str | None
    labels: Any


def axes_of(source: Any) -> list[Axis]:
    """Empty for data without labels."""
    if _arrays.is_xarray(source):
        return [Axis(str(name), source.indexes.get(name)) for name in source.dims]
    if _arrays.is_pandas(source, "DataFrame", "Series"):
        return [Axis(None, index) for index in source.axes]
    return []


def text_of(label: Any) -> str:
    """A column of whole numbers easily turns into floats, and a header into text."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _is_default(labels: Any) -> bool:
    if _arrays.is_pandas(labels, "RangeIndex"):
        return bool(labels.start == 0 and labels.step == 1)
    return labels is None


def order_of(labels: Any, wanted: Any) -> list[int] | None:
    """Where each wanted label is among `labels`, if those are the same in some order."""
    place = {text_of(label): at for at, label in enumerate(labels)}
    order = [place.get(text_of(label), -1) for label in wanted]
    return order if sorted(order) == list(range(len(labels))) else None


def counting_order(labels: Any, prefixed: bool = False) -> list[int] | None:
    """The same for labels that count from 0 or 1, as 2, 0, 1 do, or `prefixed` ones like r2."""
    pattern = r"(\D*)(\d+)" if prefixed else r"()(\d+)"
    found = [re.fullmatch(pattern, text_of(label)) for label in labels]
    if not all(found) or len({match[1] for match in found if match}) != 1:
        return None
    numbers = [int(match[2]) for match in found if match]
    first = min(1, *numbers)
    return order_of(numbers, range(first, first + len(numbers)))


def _taken(source: Any, order: list[int], axis: int) -> Any:
    if _arrays.is_xarray(source):
        return source.isel({source.dims[axis]: order})
    return source.take(order, axis=axis)


def by_rank(source: Any) -> Any:
    """A list with an item for each rank, whose labels may be the ranks in another order."""
    axes = axes_of(source)
    if not axes or _is_default(axes[0].labels):
        return source
    order = counting_order(axes[0].labels)
    if order is None:
        return source
    return _taken(source, order, 0)


def by_position(source: Any, what: str) -> Any:
    """The values of an array whose positions have a meaning, so that labels can only be those."""
    values = _arrays.complete(source, what)
    for at, axis in enumerate(axes_of(source)):
        if not _is_default(axis.labels):
            order = order_of(axis.labels, range(len(axis.labels)))
            if order is None:
                raise BadInputError(
                    f"{what}: its labels do not count from 0; give its values alone"
                )
            values = values.take(order, axis=at)
    return values


def square(source: Any, what: str) -> tuple[Any, list[str] | None]:
    """A square matrix with its rows in the order of its columns, and their labels."""
    if ends_of(source) is not None:
        raise BadInputError(f"{what}: expected a square matrix, not a list of pairs")
    matrix = source if _arrays.is_sparse(source) else _arrays.numbers(source, what)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise BadInputError(f"{what}: expected a square matrix, not the shape {matrix.shape}")
    rows, columns = [axis.labels for axis in axes_of(source)] or [None, None]
    if _is_default(rows) and _is_default(columns):
        return matrix, None
    _refuse_sums(source, what)
    order = None if rows is None or columns is None else order_of(rows, columns)
    if order is not None:
        return matrix[order], list(map(text_of, columns))
    if _is_default(rows) or _is_default(columns):
        return matrix, list(map(text_of, rows if _is_default(columns) else columns))
    raise BadInputError(f"{what}: its rows and its columns must have the same labels, each once")


def _names(frame: Any) -> list[str]:
    is_frame = _arrays.is_pandas(frame, "DataFrame")
    return [str(name).strip().lower() for name in frame.columns] if is_frame else []


def _find(names: list[str], wanted: Sequence[str]) -> int | None:
    """A name may go on after a break, as "src_rank" and "x (m)" do."""
    stems = [re.split(r"[ _(\[]", name)[0] for name in names]
    return next(
        (at for row in (names, stems) for at, name in enumerate(row) if name in wanted), None
    )


def ends_of(frame: Any) -> list[int] | None:
    """The columns of the sender and the receiver, where a DataFrame names them."""
    sender, receiver = (_find(_names(frame), words) for words in (_SENDERS, _RECEIVERS))
    return None if sender is None or receiver is None else [sender, receiver]


def pairs(source: Any, what: str) -> Any:
    """Of a DataFrame, the two columns that hold the ends of each edge."""
    ends = ends_of(source)
    if ends is None and set(_names(source)) & set(_NO_COORDINATES):
        raise BadInputError(f"{what}: call the columns of the two ends source and target")
    return source if ends is None else source.iloc[:, ends]


def points(source: Any, axes: int) -> _arrays.Reals:
    """A row of coordinates for each point. Columns called x, y and z are taken in that order."""
    if _arrays.is_xarray(source) and source.ndim == 2:
        source = source.to_pandas()
    names = _names(source)
    columns = [_find(names, [name]) for name in "xyz"]
    found = [column for column in columns if column is not None]
    if len(found) >= axes:
        source = source.iloc[:, found]
    elif strays := [name for name in names if name in _NO_COORDINATES]:
        raise BadInputError(f"the points: the column {strays[0]!r} is no coordinate")
    return _arrays.reals(source, "the points")


def _refuse_sums(source: Any, what: str) -> None:
    for axis in axes_of(source):
        if axis.labels is not None and len(axis.labels) > 1:
            last = axis.labels[-1]
            if str(last).lower() in _SUMS:
                raise BadInputError(f"{what}: {last!r} seems to sum up the others; remove it")


def check_cells(source: Any, what: str) -> None:
    """Refuses a DataFrame that holds more than the values of cells."""
    _refuse_sums(source, what)
    for name in _names(source):
        if name in (*_POSITIONS, "id", "index", "unnamed: 0"):
            raise BadInputError(
                f"{what}: the column {name!r} holds no cells; make it the index or pivot the "
                "table, or give `bins` if the rows are particles"
            )


def _has_numbers(axis: Axis) -> bool:
    return axis.name is not None and axis.labels.dtype.kind in "iuf"


def _matching(ours: Axis, theirs: Axis, what: str) -> list[int] | None:
    """The order that gives `ours` the labels of `theirs`; None to leave them as they are."""
    if ours.labels is None or theirs.labels is None or ours.labels.equals(theirs.labels):
        return None
    order = order_of(ours.labels, theirs.labels)
    # The library compares coordinates, which may differ by rounding.
    may_differ = _has_numbers(ours) and _has_numbers(theirs)
    if order is None and not (may_differ or _is_default(ours.labels) or _is_default(theirs.labels)):
        raise BadInputError(f"{what}: its labels are not the grid's")
    return None if order == list(range(len(ours.labels))) else order


def aligned(source: Any, grid: list[Axis], sides: list[int], what: str, reorder: bool) -> Any:
    """`source`, matched to the grid's cells by dimension and by label."""
    names = [axis.name for axis in grid]
    if _arrays.is_xarray(source) and any(names):
        if not set(source.dims) <= set(names):
            raise BadInputError(f"{what}: it has the axes {source.dims}, but the grid has {names}")
        lacking = {name: side for name, side in zip(names, sides) if name not in source.dims}
        source = source.expand_dims(lacking).transpose(*names)
    ours = axes_of(source)
    if len(ours) != len(grid):
        return by_rank(source) if len(ours) == 1 and len(sides) > 1 else source
    for at, axis in enumerate(ours):
        order = _matching(axis, grid[at], what)
        if order is not None and not reorder:
            raise BadInputError(f"{what}: axis {at} is not in the grid's order")
        source = source if order is None else _taken(source, order, at)
    return source


def check_order(grid: list[Axis], earlier: list[Axis]) -> None:
    """Refuses new weights whose cells are those of an earlier plan in another order."""
    for at, (ours, theirs) in enumerate(zip(grid, earlier)):
        if ours.name != theirs.name or ours.labels is None or theirs.labels is None:
            continue
        order = order_of(ours.labels, theirs.labels)
        if order is not None and order != sorted(order):
            raise BadInputError(f"the grid: axis {ours.name or at} is not in the earlier order")
