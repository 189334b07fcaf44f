"""The labels of pandas and xarray data, which count as those of a file do."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _arrays
from ._errors import BadInputError

_SENDERS = "src|source|from|sender|origin|tail|start|u|node1|vertex1|id1"
_RECEIVERS = "dst|dest|destination|to|receiver|target|head|end|v|node2|vertex2|id2"
_INDEXES = "id|index|unnamed: 0"
_NO_COORDINATES = _INDEXES + "|type|mass|weight|charge|radius|cost|element|species|name|time"
_POSITIONS = "x|y|z|lon|lat|longitude|latitude"
_HOSTS = r"(host|hostname|node)(?![a-z])"
_KINDS = ("processor", "proc", "device", "gpu", "cpu", "core")
_SUMS = "all|total|totals|sum|mean|average|grand total"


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


def counting_order(labels: Any, prefix: str = "") -> list[int] | None:
    """The same for numbers without gaps, each after one word that matches `prefix`."""
    found = [re.fullmatch(rf"({prefix})(\d+)", text_of(label)) for label in labels]
    if not all(found) or len({match[1] for match in found if match}) != 1:
        return None
    numbers = [int(match[2]) for match in found if match]
    return order_of(numbers, range(min(numbers), min(numbers) + len(numbers)))


def _taken(source: Any, order: list[int], axis: int) -> Any:
    if _arrays.is_xarray(source):
        return source.isel({source.dims[axis]: order})
    return source.take(order, axis=axis)


def by_rank(source: Any) -> Any:
    """A list with an item for each rank, whose labels may be the ranks in another order."""
    axes = axes_of(source)
    if not axes or _is_default(axes[0].labels):
        return source
    order = counting_order(axes[0].labels, r"|rank\D*")
    if order is None:
        return source
    return _taken(source, order, 0)


def by_vertex(source: Any, vertices: Sequence[Any], what: str) -> Any:
    """A list with an item for each vertex, which a dictionary or labelled data name."""
    axes = axes_of(source)
    labels: Any = list(source) if isinstance(source, Mapping) else axes[0].labels if axes else None
    order = None if labels is None else order_of(labels, vertices)
    if _is_default(labels):
        if order is not None and order != sorted(order):
            raise BadInputError(
                f"{what}: its index could be positions or nodes; give its values alone in the "
                "graph's order, or a dictionary by node"
            )
        return source
    if order is None:
        raise BadInputError(f"{what}: its labels must be the graph's vertices, each once")
    if isinstance(source, Mapping):
        return [source[labels[at]] for at in order]
    return _taken(source, order, 0)


def hosts_of(speeds: Any) -> Any:
    """The labels of speeds, if they name hosts, in the order of `by_rank`; else None."""
    axes = axes_of(by_rank(speeds))
    if not axes or _is_default(axes[0].labels):
        return None
    name, labels = axes[0].name or axes[0].labels.name, axes[0].labels
    if name is not None:
        return labels if re.match(_HOSTS, str(name), re.IGNORECASE) else None
    names = all(isinstance(label, str) and label.lower() not in _KINDS for label in labels)
    return labels if names and not labels.is_unique else None


def numbered(names: Any) -> list[int]:
    """A number for each name, in the order in which they first come."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(text_of(name), len(numbers)) for name in names]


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


def _find(names: list[str], wanted: str) -> int | None:
    """A name may go on after a break, as "src_rank" and "x (m)" do."""
    for pattern in (wanted, rf"({wanted})[ _(\[].*"):
        for at, name in enumerate(names):
            if re.fullmatch(pattern, name):
                return at
    return None


def ends_of(frame: Any) -> list[int] | None:
    """The columns of the sender and the receiver, where a DataFrame names them."""
    sender, receiver = (_find(_names(frame), words) for words in (_SENDERS, _RECEIVERS))
    if sender is None or receiver is None or frame.columns[sender] in frame.index:
        return None
    return [sender, receiver]


def pairs(source: Any, what: str) -> Any:
    """Of a DataFrame, the two columns that hold the ends of each edge."""
    ends = ends_of(source)
    if ends is None and _find(_names(source), _NO_COORDINATES) is not None:
        raise BadInputError(f"{what}: call the columns of the two ends source and target")
    return source if ends is None else source.iloc[:, ends]


def points(source: Any, axes: int | None) -> _arrays.Reals:
    """A row of coordinates for each point. Columns called x, y and z are taken in that order."""
    if _arrays.is_xarray(source) and source.ndim == 2:
        source = source.to_pandas()
    if isinstance(source, Mapping):
        wanted = list("xyz"[: axes or len(source)])
        if not set(wanted) <= set(source):
            raise BadInputError(f"the points: expected the keys {wanted}, not {list(source)}")
        each = (_arrays.complete(source[name], f"the points' {name}") for name in wanted)
        source = np.stack(np.broadcast_arrays(*each), axis=-1)
    names = _names(source)
    columns = [_find(names, name) for name in "xyz"]
    found = [column for column in columns if column is not None]
    if len(found) >= (axes or 1):
        source = source.iloc[:, found[:axes]]
    elif (stray := _find(names, _NO_COORDINATES)) is not None:
        raise BadInputError(f"the points: the column {names[stray]!r} is no coordinate")
    return _arrays.reals(source, "the points")


def _refuse_sums(source: Any, what: str) -> None:
    for axis in axes_of(source):
        if axis.labels is not None and len(axis.labels) > 1:
            last = axis.labels[-1]
            if re.fullmatch(_SUMS, str(last).lower()):
                raise BadInputError(f"{what}: {last!r} seems to sum up the others; remove it")


def check_cells(source: Any, what: str) -> None:
    """Refuses a table that holds more than the values of cells, or has them in a list."""
    dims = source.dims if _arrays.is_xarray(source) else ()
    axes = axes_of(source)[: len(dims) or 1]
    stacked = any(_arrays.is_pandas(axis.labels, "MultiIndex") for axis in axes)
    if stacked or any("compress" in source[name].attrs for name in dims):
        raise BadInputError(f"{what}: one axis lists the cells of several; unstack it")
    _refuse_sums(source, what)
    for name in _names(source):
        if re.fullmatch(f"{_POSITIONS}|{_INDEXES}", name):
            raise BadInputError(
                f"{what}: the column {name!r} holds no cells; make it the index or pivot the "
                "table, or give `bins` if the rows are particles"
            )


def _check_names(ours: list[Axis], theirs: list[Axis], what: str) -> None:
    """pandas names an axis by its index. On a square grid, a transposed table would pass."""
    names = [[getattr(axis.labels, "name", None) for axis in axes] for axes in (ours, theirs)]
    if len(set(names[0]) - {None}) == 2 and names[0] == names[1][::-1]:
        raise BadInputError(f"{what}: it has the axes {names[0]}, which should be {names[1]}")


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
    _check_names(ours, grid, what)
    for at, axis in enumerate(ours):
        order = _matching(axis, grid[at], what)
        if order is not None and not reorder:
            raise BadInputError(f"{what}: axis {at} is not in the grid's order")
        source = source if order is None else _taken(source, order, at)
    return source


def check_order(grid: list[Axis], earlier: list[Axis]) -> None:
    """Refuses new weights whose cells are those of an earlier plan in another order."""
    _check_names(grid, earlier, "the grid")
    for at, (ours, theirs) in enumerate(zip(grid, earlier)):
        if ours.name != theirs.name or ours.labels is None or theirs.labels is None:
            continue
        order = order_of(ours.labels, theirs.labels)
        if order is not None and order != sorted(order):
            raise BadInputError(f"the grid: axis {ours.name or at} is not in the earlier order")
