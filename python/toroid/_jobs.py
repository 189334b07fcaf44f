"""The jobs. Their options are the program's flags, with underscores for dashes."""

from __future__ import annotations

import operator
from typing import Any

from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import FileName, Source
from ._grids import companion, grid_and_options, reading_options
from ._library import Handle, make
from ._networks import new_graph, new_machine, new_pattern
from ._options import documented, new_options, refuse_for_arrays
from ._plan import Plan
from ._plans import (
    DecyclePlan,
    PartitionPlan,
    PlacePlan,
    ShapePlan,
    ShapeProfile,
    Sweep,
    TilePlan,
)
from ._search import AnyPlan, Watcher, search


def _run(
    kind: type[AnyPlan],
    call: tuple[Any, ...],
    options: Handle,
    progress: Watcher,
    **inputs: Handle,
) -> AnyPlan:
    """`call` is a function's name and its arguments up to the options. The plan keeps `inputs`."""

    def job() -> AnyPlan:
        plan = kind(make("plan", *call, options))
        vars(plan).update(inputs)
        return plan

    return search(job, options, progress)


@documented("partition")
def partition(
    source: Source, parts: int = 0, *, progress: Watcher = None, **options: Any
) -> PartitionPlan:
    """Cuts a weighted grid into parts, keeping the heaviest light.

    `source` is an array, a masked array, xarray data, a sparse matrix, a file or a topology; with
    `bins`, it lists particles. Masked cells are holes. `grid=(8, 4)` may stand in for `parts`.
    """
    grid, settings = grid_and_options("partition", source, options)
    call = ("partition", grid, operator.index(parts))
    return _run(PartitionPlan, call, settings, progress, _grid=grid)


@documented("partition")
def rebalance(
    source: Source, earlier: PartitionPlan, *, progress: Watcher = None, **options: Any
) -> PartitionPlan:
    """Partitions new weights, moving little from an earlier plan, whose options carry over.

    A mask or edge weights that were arrays must be given again.
    """
    if not isinstance(earlier, PartitionPlan):
        raise TypeError(f"rebalance needs a PartitionPlan, not {type(earlier).__name__}")
    recorded = reading_options(source, earlier._fields["options"])
    grid, settings = grid_and_options("partition", source, {**recorded, **options})
    return _run(PartitionPlan, ("rebalance", grid, earlier._handle), settings, progress, _grid=grid)


@documented("sweep")
def sweep(source: Source, parts: ArrayLike, *, progress: Watcher = None, **options: Any) -> Sweep:
    """Partitions a grid for each of several numbers of parts."""
    counts = _arrays.integers(parts, "parts")
    grid, settings = grid_and_options("sweep", source, options)
    return _run(Sweep, ("sweep", grid, counts, counts.size), settings, progress)


@documented("score")
def score(
    source: Source, owners: Source | None = None, *, progress: Watcher = None, **options: Any
) -> PartitionPlan:
    """Makes a plan, with a cost and a bound, of the `owners` of the cells or of `cuts`."""
    grid, settings = grid_and_options("score", source, options)
    given = None if owners is None else companion(owners, source, "the owners")
    return _run(PartitionPlan, ("score", grid, given), settings, progress, _grid=grid)


@documented("place")
def place(
    machine: Source, pattern: Source | PartitionPlan, *, progress: Watcher = None, **options: Any
) -> PlacePlan:
    """Puts each rank on a processor, keeping the traffic cheap.

    `machine` is a topology, a file, a matrix of costs from row to column, or a list of each
    processor's node. `pattern` is a text such as "stencil:8x8", a file, a partition, or a dense or
    sparse matrix of traffic from row to column.
    """
    if not _arrays.is_name(machine):
        refuse_for_arrays(options, "values", "measure", "message_size", "repeats", "missing")
    settings = new_options("place", options)
    links, traffic = new_machine(machine, settings), new_pattern(pattern, settings)
    call = ("place", links, traffic)
    return _run(PlacePlan, call, settings, progress, _machine=links, _pattern=traffic)


@documented("tile")
def tile(speeds: ArrayLike | FileName, *, progress: Watcher = None, **options: Any) -> TilePlan:
    """Shares a matrix among processors of these speeds, keeping what they receive small."""
    settings = new_options("tile", {**options, "speeds": speeds})
    return _run(TilePlan, ("tile", None, 0), settings, progress)


@documented("shape")
def shape(topology: str, size: int, *, progress: Watcher = None, **options: Any) -> ShapePlan:
    """Finds `size` nodes of a topology such as "torus:8x8x4" with the fewest edges to the rest."""
    call = ("shape", topology, operator.index(size))
    return _run(ShapePlan, call, new_options("shape", options), progress)


@documented("shape")
def shape_profile(topology: str, *, progress: Watcher = None, **options: Any) -> ShapeProfile:
    """The edge count of the best shape, and its bound, for every size."""
    return _run(ShapeProfile, ("shape_profile", topology), new_options("shape", options), progress)


@documented("info")
def info(topology: str, **options: Any) -> Plan:
    """The nodes, edges, degree, diameter, mean distance and bisection width of a topology."""
    return _run(Plan, ("info", topology), new_options("info", options), None)


@documented("decycle")
def decycle(
    graph: Source | None = None,
    *,
    edges: ArrayLike | None = None,
    progress: Watcher = None,
    **options: Any,
) -> DecyclePlan:
    """Removes few vertices, so that no cycle is left.

    `graph` is a topology, a file, or a dense or sparse adjacency matrix, whose diagonal is ignored.
    In its place, `edges` may list pairs of vertices, with loops and repeats as cycles.
    """
    if not _arrays.is_name(graph):
        refuse_for_arrays(options, "format", "duplicates")
    settings = new_options("decycle", options)
    network = new_graph(graph, edges, settings)
    return _run(DecyclePlan, ("decycle", network), settings, progress, _graph=network)
