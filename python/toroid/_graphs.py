"""Graphs and lists of boxes to partition."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Union

import numpy as np

from . import _arrays, _labels
from ._arrays import Reals, Source
from ._errors import BadInputError
from ._library import Handle, make

# As toroid_type has them.
_INT64, _DOUBLE = 7, 10


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph to partition.

    `adjacency` is a symmetric matrix, sparse or dense, whose values weigh the edges; or a NetworkX
    graph, whose nodes keep their order and whose nodes and edges may have a "weight". `weights` has
    a value for each vertex, or a row with one for each phase. `positions` has a row of 2 or 3
    coordinates for each vertex, for the picture. Both may be dictionaries or pandas data by node.
    """

    adjacency: Any
    weights: Any = None
    positions: Any = None


@dataclass(frozen=True, eq=False)
class Boxes:
    """Boxes that stay whole: a row for the lowest cell of each, and one for its highest.

    A box weighs its cost, or else its cells. An edge weighs the face that two boxes share.
    """

    low: Any
    high: Any
    costs: Any = None


GridSource = Union[Source, Graph, Boxes]


def is_networkx(source: Any) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(source, networkx.Graph)


def _square_entries(matrix: Any) -> tuple[int, Any, Any, Any]:
    shape = np.shape(matrix)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise BadInputError(f"the graph: expected a square matrix, not the shape {shape}")
    return shape[0], *_arrays.entries(matrix, "the graph")


@dataclass(frozen=True, eq=False)
class _Pattern:
    """As in a Matrix Market file: either triangle gives an edge, and the diagonal gives none."""

    matrix: Any


def as_graph(source: Any, form: str | None) -> Graph | None:
    """`form` is the keyword `format`."""
    if isinstance(source, Graph):
        return source
    if is_networkx(source):
        return Graph(source)
    return Graph(_Pattern(source)) if form == "mtx" and _arrays.is_sparse(source) else None


def _networkx_links(graph: Any) -> tuple[int, Any, Any, Any]:
    if graph.is_directed():
        raise BadInputError("the graph: a cut edge has no direction; give graph.to_undirected()")
    if graph.is_multigraph():
        raise BadInputError("the graph: merge the parallel edges, as networkx.Graph(graph) does")
    index = {node: at for at, node in enumerate(graph)}
    ends = [(index[a], index[b]) for a, near in graph.adjacency() for b in near]
    weights = [edge.get("weight", 1) for _, near in graph.adjacency() for edge in near.values()]
    rows, columns = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    return len(index), rows, columns, weights


def _links(adjacency: Any) -> tuple[int, Any, Any, Any]:
    """The vertices, and each link's two ends and weight."""
    if is_networkx(adjacency):
        return _networkx_links(adjacency)
    if _arrays.is_pandas(adjacency, "DataFrame"):
        return _square_entries(_labels.square(adjacency, "the graph")[0])
    if not isinstance(adjacency, _Pattern):
        return _square_entries(adjacency)
    vertices, rows, columns, _ = _square_entries(adjacency.matrix)
    ends = np.array([np.r_[rows, columns], np.r_[columns, rows]])
    rows, columns = _arrays.distinct(*ends[:, ends[0] != ends[1]])
    return vertices, rows, columns, np.ones(len(rows))


def _vertex_names(adjacency: Any, vertices: int) -> Sequence[Any]:
    if _arrays.is_pandas(adjacency, "DataFrame"):
        return _labels.square(adjacency, "the graph")[1] or range(vertices)
    return list(adjacency) if is_networkx(adjacency) else range(vertices)


def _vertex_weights(graph: Graph, given: Any, names: Sequence[Any]) -> Reals:
    """A row for each phase."""
    vertices = len(names)
    weights = graph.weights if given is None else given
    weights = _labels.by_vertex(weights, names, "the vertex weights")
    if weights is None and is_networkx(graph.adjacency):
        weights = [weight for _, weight in graph.adjacency.nodes(data="weight", default=1)]
    table = np.ones(vertices) if weights is None else _arrays.reals(weights, "the vertex weights")
    if table.ndim not in (1, 2) or len(table) != vertices or table.size < vertices:
        raise BadInputError(
            f"the vertex weights: expected one for each of the {vertices} vertices, "
            f"not the shape {table.shape}"
        )
    return np.array(np.atleast_2d(table.T), order="C")


def graph_handle(graph: Graph, weights: Any) -> tuple[Handle, Sequence[Any], list[Reals]]:
    """With the vertices' names, and the weights of the later phases. It borrows only copies."""
    vertices, rows, columns, values = _links(graph.adjacency)
    names = _vertex_names(graph.adjacency, vertices)
    order = np.argsort(rows, kind="stable")
    starts = np.searchsorted(rows[order], np.arange(vertices + 1)).astype(np.int64)
    edges = _arrays.reals(values, "the edge weights")[order]
    first, *later = _vertex_weights(graph, weights, names)
    arrays = [starts, columns[order], first, None if np.all(edges == 1) else edges]
    at = [None if array is None else array.ctypes.data for array in arrays]
    handle = make("grid", "grid_borrow_graph", vertices, *at[:2], _INT64, 0, *at[2:], _DOUBLE)
    handle.borrowed += arrays
    return handle, names, later


def boxes_handle(boxes: Boxes, options: Handle) -> Handle:
    low, high = (_arrays.integers(corners, "the boxes") for corners in (boxes.low, boxes.high))
    costs = None if boxes.costs is None else _arrays.reals(boxes.costs, "the costs")
    if (
        low.ndim != 2
        or low.shape != high.shape
        or (costs is not None and costs.shape != low.shape[:1])
    ):
        raise BadInputError("the boxes: give a row of `low`, a row of `high` and one cost for each")
    address = None if costs is None else costs.ctypes.data
    return make("grid", "grid_from_boxes", *low.shape, np.hstack([low, high]), address, options)
