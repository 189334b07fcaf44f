"""The jobs. Their options are the program's flags, with underscores for dashes."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _labels
from ._arrays import FileName, Source
from ._errors import BadInputError
from ._graphs import GridSource
from ._grids import Grid, each_map, grid_and_options, reading_options
from ._library import Handle, handles, make
from ._networks import Nodes, new_graph, new_machine, new_pattern
from ._options import documented, names_with, new_options, refuse_for_arrays
from ._plan import Plan
from ._plans import (
    DecyclePlan,
    Model,
    PartitionPlan,
    PlacePlan,
    ShapePlan,
    ShapeProfile,
    Sweep,
    TilePlan,
    load,
)
from ._search import AnyPlan, Watcher, search


def _run(
    kind: type[AnyPlan],
    call: tuple[Any, ...],
    options: Handle,
    progress: Watcher,
    **inputs: Handle | Grid | Nodes | None,
) -> AnyPlan:
    """`call` is a function's name and its arguments up to the options. The plan keeps `inputs`."""

    def job() -> AnyPlan:
        plan = kind(make("plan", *call, options))
        vars(plan).update(inputs)
        # A rebalanced plan may replace the file of the earlier one.
        read = call[:2] if call[0] == "rebalance" else call
        plan._note_files(*(argument for argument in read if isinstance(argument, Handle)))
        return plan

    return search(job, options, progress)


def optional_machine(
    machine: Source | None, given: dict[str, Any], options: Handle
) -> Handle | None:
    if machine is not None:
        return new_machine(machine, given, options)
    for name in names_with("machine", "partition"):
        if given.get(name.replace("-", "_")) is not None:
            raise BadInputError(f"`{name.replace('-', '_')}` needs a `machine`")
    return None


def _with_model(model: Model | FileName | None, options: dict[str, Any]) -> dict[str, Any]:
    if model is None:
        return options
    loaded = model if isinstance(model, Plan) else load(model)
    if not isinstance(loaded, Model):
        raise BadInputError(f"`model` is a result of fit, not of {loaded.job}")
    return loaded._under(options)


@documented("partition")
def partition(
    source: GridSource,
    parts: int = 0,
    *,
    model: Model | FileName | None = None,
    machine: Source | None = None,
    progress: Watcher = None,
    **options: Any,
) -> PartitionPlan:
    """Cuts a weighted grid into parts, keeping the heaviest light.

    `source` is an array, a masked array, xarray data, a sparse matrix, a file or a topology; with
    `bins` or `cutoff`, it lists particles, and `weights` may have a number for each. It may also be
    a `Graph`, a NetworkX graph or `Boxes`.

    Masked cells are holes. `grid=(8, 4)` may stand in for `parts`. So may a `machine`, as
    `place` takes it: each border then costs as its link does, and the plan is a placement too.
    A `model` from `fit` gives the prices that the options do not.
    """
    if options.get("move_cost") is not None:
        raise BadInputError("`move_cost` applies to rebalance, which starts from an earlier plan")
    grid, settings = grid_and_options("partition", source, _with_model(model, options))
    links = optional_machine(machine, options, settings)
    call = ("partition_on", grid.handle, links, operator.index(parts))
    return _run(PartitionPlan, call, settings, progress, _grid=grid, _machine=links)


def _check_companions(source: Any, earlier: PartitionPlan, given: dict[str, Any]) -> None:
    """A plan's file holds no arrays, but shows that there were some."""
    inputs = earlier._fields["inputs"]
    was_masked = earlier._grid is not None and earlier._grid.is_masked_array
    had = {
        "mask": "masked" in inputs[0] or (was_masked and not np.ma.isMaskedArray(source)),
        "edge_weights": any(x["role"].startswith("edge weights") for x in inputs),
        "phases": "phases" in earlier._fields,
        "features": "feature-weights" in earlier._fields["options"],
    }
    weighted = " weighted points " in inputs[0].get("description", "")
    if weighted and not {"weights", "weight_column"} & given.keys():
        raise BadInputError("the earlier plan's particles had weights; give `weights` again")
    for keyword in had:
        if had[keyword] and keyword not in given:
            raise BadInputError(
                f'the earlier plan had {keyword}; give `{keyword}` again, or "" for none'
            )


@documented("partition")
def rebalance(
    source: GridSource,
    earlier: PartitionPlan,
    *,
    model: Model | FileName | None = None,
    progress: Watcher = None,
    **options: Any,
) -> PartitionPlan:
    """Partitions new weights, moving little from an earlier plan, whose options carry over.

    So do its mask, edge weights, phases and features, unless you give others, or "" for none.
    """
    if not isinstance(earlier, PartitionPlan):
        raise TypeError(f"rebalance needs a PartitionPlan, not {type(earlier).__name__}")
    given = reading_options(source, earlier._fields["options"], earlier._grid)
    options = _with_model(model, options)
    given.update({keyword: value for keyword, value in options.items() if value is not None})
    _check_companions(source, earlier, given)
    grid, settings = grid_and_options("partition", source, given, earlier._axis_names)
    if earlier._grid is not None:
        grid.check_order(earlier._grid)
    call = ("rebalance", grid.handle, earlier._handle)
    return _run(PartitionPlan, call, settings, progress, _grid=grid)


@documented("sweep")
def sweep(
    source: GridSource,
    parts: ArrayLike,
    *,
    model: Model | FileName | None = None,
    progress: Watcher = None,
    **options: Any,
) -> Sweep:
    """Partitions a grid for each of several numbers of parts."""
    counts = _arrays.integers(parts, "parts")
    grid, settings = grid_and_options("sweep", source, _with_model(model, options))
    return _run(Sweep, ("sweep", grid.handle, counts, counts.size), settings, progress)


@documented("score")
def score(
    source: GridSource,
    owners: Source | None = None,
    *,
    model: Model | FileName | None = None,
    machine: Source | None = None,
    progress: Watcher = None,
    **options: Any,
) -> PartitionPlan:
    """Makes a plan, with a cost and a bound, of the `owners` of the cells or of `cuts`."""
    grid, settings = grid_and_options("score", source, _with_model(model, options))
    given = None if owners is None else grid.companion(owners, "the owners")
    links = optional_machine(machine, options, settings)
    call = ("score_on", grid.handle, given, links)
    return _run(PartitionPlan, call, settings, progress, _grid=grid, _machine=links)


def _times(source: Source) -> Handle:
    if _arrays.is_name(source):
        return make("grid", "times_read", source)
    return grid_and_options("score", np.asarray(_labels.by_rank(source)), {})[0].handle


def fit(*runs: tuple[PartitionPlan, Source], features: Any = None) -> Model:
    """Fits the prices of the cost to real runs, for the keyword `model` of `partition`.

    A run is a plan and its times: the seconds of each rank, or a file with those or with a record.
    `features` lists further maps of the grid's shape, which get a price each.
    """
    if not all(isinstance(run, tuple) and isinstance(run[0], PartitionPlan) for run in runs):
        raise TypeError("fit takes pairs of a PartitionPlan and its times")
    plans = [plan for plan, _ in runs]
    times = [_times(source) for _, source in runs]
    grids = [plan._grid for plan in plans]
    maps = each_map(features)
    for grid in grids if features is None else ():
        maps = grid.companions.get("features", maps) if grid is not None else maps
    named = all(map(_arrays.is_name, maps)) and all(
        "path" in plan._fields["inputs"][0] for plan in plans
    )
    if maps and not named:
        owner = grids[0] or Grid(plans[0]._own_grid())
        maps = [owner.companion(values, f"feature {at}") for at, values in enumerate(maps)]
    names = ",".join(map(str, maps)) if named and maps else None
    arguments = (
        handles([plan._handle for plan in plans]),
        handles([plan._grid_handle() for plan in plans]),
        handles(times),
        handles(maps) if maps and not named else None,
    )
    return Model(
        make("plan", "fit", len(runs), *arguments, new_options("fit", {"features": names}))
    )


@documented("place")
def place(
    machine: Source,
    pattern: Source | PartitionPlan | TilePlan,
    *,
    progress: Watcher = None,
    **options: Any,
) -> PlacePlan:
    """Puts each rank on a processor, keeping the traffic cheap.

    `machine` is a topology, a file, a matrix of costs from row to column, or a list of each
    processor's node. `pattern` is a text such as "stencil:8x8", a file, a partition or tile plan,
    or a dense or sparse matrix of traffic from row to column.
    """
    settings = new_options("place", options)
    links, traffic = new_machine(machine, options, settings), new_pattern(pattern, settings)
    call = ("place", links, traffic)
    return _run(PlacePlan, call, settings, progress, _machine=links, _pattern=traffic)


@documented("tile")
def tile(speeds: ArrayLike | FileName, *, progress: Watcher = None, **options: Any) -> TilePlan:
    """Shares a matrix among processors of these speeds, keeping what they receive small.

    `hosts` may name each processor's node. So may the labels of `speeds`, as those of a file do.
    """
    hosts = options.get("hosts")
    if hosts is None and options.get("slots") is None:
        hosts = _labels.hosts_of(speeds)
    if hosts is not None and not _arrays.is_name(hosts):
        options["hosts"] = _labels.numbered(_labels.by_rank(hosts))
    settings = new_options("tile", {**options, "speeds": speeds})
    return _run(TilePlan, ("tile", None, 0), settings, progress)


def _sides(topology: str) -> tuple[int, ...]:
    return tuple(info(topology, effort="fast").problem.sides.tolist())


@documented("shape")
def shape(topology: str, size: int, *, progress: Watcher = None, **options: Any) -> ShapePlan:
    """Finds `size` nodes of a topology such as "torus:8x8x4" with the fewest edges to the rest."""
    call = ("shape", topology, operator.index(size))
    return _run(ShapePlan, call, new_options("shape", options, lambda: _sides(topology)), progress)


@documented("shape")
def shape_profile(topology: str, *, progress: Watcher = None, **options: Any) -> ShapeProfile:
    """The edge count of the best shape, and its bound, for every size."""
    settings = new_options("shape", options, lambda: _sides(topology))
    return _run(ShapeProfile, ("shape_profile", topology), settings, progress)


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
    It may be a NetworkX graph, whose nodes are then those of `keep`, `failed` and the result.
    In its place, `edges` may list pairs of vertices, by the rules of an edge list in a file.
    """
    if not _arrays.is_name(graph):
        refuse_for_arrays(options, "format")
    # Booleans must match the vertices, so the other options wait until the graph is read.
    reading = {key: options.get(key) for key in ("format", "duplicates", "decimal", "separator")}
    network, vertices = new_graph(graph, edges, new_options("decycle", reading))

    def shape_of() -> tuple[int, ...] | None:
        if vertices is not None:
            return (vertices,)
        is_topology = isinstance(graph, str) and graph.startswith(("torus:", "mesh:", "hypercube:"))
        return _sides(str(graph)) if is_topology else None

    nodes = Nodes.of(graph)
    settings = new_options("decycle", nodes.in_options(options) if nodes else options, shape_of)
    return _run(DecyclePlan, ("decycle", network), settings, progress, _graph=network, _nodes=nodes)
