"""Machines, traffic patterns and graphs, from names and from arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _arrays
from ._errors import BadInputError
from ._library import Handle, make
from ._plan import Plan


def new_machine(source: Any, options: Handle) -> Handle:
    if _arrays.is_name(source):
        return make("machine", "machine_read", source, options)
    if _arrays.is_sparse(source):
        raise BadInputError("the machine: every pair needs a cost, so the matrix cannot be sparse")
    array = _arrays.numbers(source, "the machine")
    if array.ndim == 1:
        node_of = _arrays.integers(array, "the nodes")
        return make("machine", "machine_from_nodes", node_of, len(node_of), options)
    count = _arrays.square_side(array.shape, "the machine")
    costs = _arrays.reals(np.ma.where(np.eye(count, dtype=bool), 0, array), "the machine")
    return make("machine", "machine_from_costs", costs, count, options)


def new_pattern(source: Any, options: Handle) -> Handle:
    if _arrays.is_name(source):
        return make("pattern", "pattern_read", source, options)
    if isinstance(source, Plan):
        return make("pattern", "pattern_from_plan", source._handle)
    ranks = _arrays.square_side(np.shape(source), "the traffic")
    senders, receivers, values = _arrays.entries(source, "the traffic")
    amounts = _arrays.reals(values, "the traffic")
    return make("pattern", "pattern_from_traffic", ranks, len(amounts), senders, receivers, amounts)


def new_graph(source: Any, edges: Any, options: Handle | None) -> Handle:
    if (source is None) == (edges is None):
        raise TypeError("give either a graph or `edges`")
    if _arrays.is_name(source):
        return make("graph", "graph_read", source, options)
    if edges is None:
        vertices = _arrays.square_side(np.shape(source), "the adjacency matrix")
        rows, columns, _ = _arrays.entries(source, "the adjacency matrix")
        # As in a Matrix Market file: either triangle gives an edge, and the diagonal gives none.
        pairs = np.sort(np.column_stack([rows, columns])[rows != columns], axis=1)
        ends = np.ascontiguousarray(np.unique(pairs, axis=0))
    else:
        ends = _arrays.integers(_arrays.members(edges), "the edges")
        if ends.size > 0 and ends.shape[1:] != (2,):
            raise BadInputError(f"the edges: expected a pair for each, not the shape {ends.shape}")
        vertices = int(ends.max(initial=0)) + 1
    return make("graph", "graph_from_edges", vertices, len(ends), ends)
