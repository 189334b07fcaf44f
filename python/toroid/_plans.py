"""The plan of each job. One that was loaded reads its inputs from the files that it names."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _labels, _plot
from ._arrays import FileName, Integers, Reals, Source
from ._errors import BadInputError
from ._fields import Record, Table
from ._grids import Grid, grid_and_options, reading_options
from ._halo import exchanges_of
from ._library import Handle, c, call, make, make_text
from ._locate import positions
from ._networks import Nodes, new_graph, new_machine, new_pattern
from ._options import keyword_of, names_with, new_options
from ._plan import Plan, ProvenPlan


class PartitionPlan(ProvenPlan):
    """A grid cut into parts."""

    method: str
    parts: Table
    boxes: Table
    cuts: list[Integers]
    processor_of_rank: Integers
    _grid: Grid | None = None

    def attach(self, grid: Source, *, machine: Source | None = None, **options: Any) -> None:
        """Gives a loaded plan its grid, with any `variable`, `mask`, `edge_weights`, `phases`.

        `verify` also needs its `machine`, if that came from an array or has moved.
        """
        if machine is not None:
            made_with = self._fields.get("machine", {}).get("options", {})
            given = {key.replace("-", "_"): value for key, value in made_with.items()}
            self._machine = new_machine(machine, given, new_options("machine", given))
            self._note_files(self._machine)
        recorded = self._fields["options"]
        keywords = reading_options(grid, recorded, None)
        if _arrays.is_name(grid):
            names = set(names_with("reading")) - set(names_with("reread"))
            keywords.update({name: recorded[name] for name in names if name in recorded})
        self._grid, _ = grid_and_options(
            "partition", grid, {**keywords, **options}, self._axis_names
        )
        self._note_files(self._grid.handle)
        vars(self).pop("_labelled_axes", None)

    @property
    def _axis_names(self) -> list[str]:
        return list(self._fields["problem"].get("axis_names", ()))

    def _own_grid(self) -> Handle:
        if self._grid is None:
            if "path" not in self.inputs[0]:
                raise BadInputError(
                    "the plan was made from data in memory, so `attach` those first"
                )
            return self._named_grid
        return self._grid.handle

    @cached_property
    def _named_grid(self) -> Handle:
        return make("grid", "partition_read_grid", self._handle, None)

    def _grid_handle(self) -> Handle | None:
        return None if self._grid is None else self._grid.handle

    def owner_map(self) -> NDArray[np.int32]:
        """The part of each cell, in the grid's shape, with -1 for a hole."""
        if self.problem.sparse:
            raise BadInputError("a sparse matrix has no map of owners; use the cuts or the boxes")
        owners = np.empty(self.problem.sides, dtype=np.int32)
        call("partition_owners", self._handle, self._own_grid(), owners, owners.size)
        return owners

    def index(self, part: int) -> tuple[Any, ...]:
        """Selects a part's box, as in `grid[plan.index(rank)]`: slices, unless the box wraps."""
        if "boxes" not in self:
            raise BadInputError("free parts are no boxes; use owner_map()")
        starts, sides = self.boxes.start[part], self.problem.sides
        ends = starts + self.boxes.size[part]
        if np.all(ends <= sides):
            return tuple(map(slice, starts.tolist(), ends.tolist()))
        return np.ix_(*(np.arange(starts[at], ends[at]) % side for at, side in enumerate(sides)))

    def _map(self) -> tuple[NDArray[np.int32], list[_plot.Scale]]:
        """The owners and their two axes, the vertical one first. For particles, that is y."""
        grid = Grid(self._own_grid())
        if "bins" not in self.options:
            scales = map(_plot.scale_of, grid.names, grid.sides, grid.coordinates)
            return self.owner_map(), list(scales)
        domain = (self.options if "domain" in self.options else self.problem).domain
        ends = np.broadcast_to(np.reshape(domain, (-1, 2))[:2], (2, 2))
        x, y = (np.linspace(low, high, side + 1) for (low, high), side in zip(ends, grid.sides))
        owners = self.owner_map().reshape(grid.sides[:2])
        return owners.T, [_plot.Scale("y", y), _plot.Scale("x", x)]

    def plot(self, ax: Any = None, *, fill: bool = True, **line_style: Any) -> Any:
        """Draws the parts of a grid of two axes on a matplotlib axis, and returns that axis.

        Positions are the coordinates of the cells or particles, and else the indices of the cells.
        Without `fill`, only the borders are drawn, over what the axis shows. `line_style` goes to
        their LineCollection. Any other partition is shown as its picture.
        """
        sides = self.problem.sides.tolist()
        # LAMMPS gives a run in two dimensions a thin third.
        is_flat = len(sides) == 2 or (sides[2:] == [1] and "bins" in self.options)
        if is_flat and not self.problem.sparse:
            return _plot.parts(*self._map(), ax, fill, line_style)
        if not fill or line_style:
            raise BadInputError("`fill` and the style of lines need a dense grid of two axes")
        return super().plot(ax)

    @property
    def chunks(self) -> tuple[tuple[int, ...], ...]:
        """The widths of the slabs along each axis, which Dask takes as an array's chunks."""
        if "cuts" not in self or any(cuts[0] != 0 for cuts in self.cuts):
            raise BadInputError('chunks need method="rectilinear" or `grid`, without `wrap`')
        axes = zip(self.cuts, self.problem.sides)
        return tuple(tuple(np.diff(cuts, append=side).tolist()) for cuts, side in axes)

    @cached_property
    def _halos(self) -> dict[tuple[str | None, str | None], Handle]:
        return {}

    def exchanges(
        self, part: int, *, sent: bool = False, stencil: str | None = None, fold: str | None = None
    ) -> Table:
        """The boxes that fill a part's ghosts or, with `sent`, those whose cells come from it.

        A row fills the ghosts of "part" at "start" with the cells of "from" at "source". Both boxes
        have this "size", and "mirrored" reverses both axes. `stencil` and `fold` replace those of
        the plan.
        """
        if (stencil, fold) not in self._halos:
            options = new_options("partition", {"stencil": stencil, "fold": fold})
            self._halos[stencil, fold] = make("halo", "halo_new", self._handle, options)
        return exchanges_of(self._halos[stencil, fold], part, len(self.problem.sides), sent)

    @cached_property
    def _labelled_axes(self) -> list[_labels.Axis]:
        """Empty for a loaded plan whose grid was in memory, or has been attached without labels."""
        if self._grid is None and "path" not in self.inputs[0]:
            return []
        self.owner_map()  # which refuses a grid that is not the plan's
        if self._grid is not None and self._grid.axes:
            return self._grid.axes
        grid = Grid(self._own_grid())
        return list(map(_labels.Axis, grid.names, grid.coordinates)) if all(grid.names) else []

    def locate(
        self, points: ArrayLike | Mapping[str, ArrayLike], domain: ArrayLike | None = None
    ) -> NDArray[np.int32]:
        """The part in which each row of coordinates lies, or -1.

        The grid spans `domain`, or else the plan's. With neither, cell i spans i to i + 1; but
        where the grid has coordinates, the points must name them, as in `{"lat": .., "lon": ..}`.
        """
        axes = len(self.problem.sides)
        spanned = domain is not None or "domain" in self.options
        if self._axis_names and "bins" not in self.options:
            grid = [] if spanned and self._grid is None else self._labelled_axes
            array = positions(points, self._axis_names, grid, self.problem.periodic, spanned)
        else:
            array = _labels.points(points, axes)
        if array.shape[-1] != axes:
            raise BadInputError(f"a point needs {axes} coordinates, not {array.shape[-1]}")
        options = new_options("partition", {"domain": domain})
        locator = make("locator", "locator_new", self._handle, options)
        first = array.ctypes.data
        addresses = range(first, first + array.nbytes, axes * array.itemsize)
        parts = (c.toroid_locate_point(locator, address) for address in addresses)
        return np.fromiter(parts, dtype=np.int32).reshape(array.shape[:-1])


class Sweep(Plan):
    """A summary of the partition for each number of parts."""

    rows: Table


class Model(Plan):
    """Prices that were fitted to the times of real runs."""

    fitted: Record
    constant: float
    error: float
    prices: Table
    runs: Table

    def _under(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The model's options as keywords, under those that are given."""
        own = {**self._fields["fitted"], **self._fields.get("form", {})}
        keywords = {keyword_of(name): value for name, value in own.items()}
        return keywords | {key: value for key, value in given.items() if value is not None}


class PlacePlan(ProvenPlan):
    """Ranks placed on the processors of a machine."""

    processor_of_rank: Integers
    processors: int
    costs: Record
    default_costs: Record

    def attach(
        self, machine: Source | None = None, pattern: Source | PartitionPlan | None = None
    ) -> None:
        """Gives a loaded plan its machine, its pattern or both."""
        recorded = {key.replace("-", "_"): value for key, value in self._fields["options"].items()}
        options = new_options("place", recorded)
        if machine is not None:
            self._machine = self._same_machine(machine, options)
            self._note_files(self._machine)
        if pattern is not None:
            self._pattern = new_pattern(pattern, options)
            self._note_files(self._pattern)

    def _same_machine(self, source: Source, options: Handle) -> Handle:
        """toroid_machine_from_costs takes no notice of labels or of a triangle of zeros."""
        if _arrays.is_name(source) or not self.machine.description.startswith("matrix of costs"):
            return new_machine(source, self.options, options)
        matrix, _ = _labels.square(_arrays.numbers(source, "the machine"), "the machine")
        return make("machine", "machine_from_costs", _arrays.with_nan(matrix), len(matrix), options)


class TilePlan(ProvenPlan):
    """A matrix shared among unequal processors. A factorisation has zones only with a `scheme`."""

    zones: list[Reals]
    half_perimeters: Reals

    def owner_map(self) -> NDArray[np.int32]:
        """The processor of each block, for a plan made with `blocks`."""
        if "blocks" not in self:
            raise BadInputError("the plan has no blocks; give tile the option `blocks`")
        owners = np.empty(self.problem.blocks, dtype=np.int32)
        call("tile_owners", self._handle, owners, owners.size)
        return owners


class ShapePlan(ProvenPlan):
    """A compact set of nodes. Where it maximises, `upper_bound` replaces the cost and its bound."""

    cells: Integers
    boxes: Table
    internal_edges: int
    external_edges: int


class ShapeProfile(Plan):
    """The edge count and its bound for every size of set."""

    sizes: Integers


class DecyclePlan(ProvenPlan):
    """Vertices whose removal leaves no cycle: numbers, names, or the nodes of a NetworkX graph."""

    vertices: NDArray[Any]
    _nodes: Nodes | None = None

    def attach(self, graph: Source | None = None, *, edges: ArrayLike | None = None) -> None:
        """Gives a loaded plan its graph."""
        if _arrays.is_name(graph):
            self._graph = make("graph", "decycle_read_graph", self._handle, graph)
            self._graph.files.append(os.path.realpath(str(graph)))
        else:
            merged = self.options.get("duplicates") == "merge"
            options = new_options("decycle", {"duplicates": "merge" if merged else "cycle"})
            self._graph, _ = new_graph(graph, edges, options)
        self._note_files(self._graph)
        self._nodes = Nodes.of(graph)

    def __getitem__(self, name: str) -> Any:
        if name == "vertices" and self._nodes is not None:
            return self._nodes.with_numbers(self._fields[name])
        return super().__getitem__(name)


_KINDS: dict[str, type[Plan]] = {
    "partition": PartitionPlan,
    "sweep": Sweep,
    "fit": Model,
    "place": PlacePlan,
    "tile": TilePlan,
    "shape": ShapePlan,
    "shape-profile": ShapeProfile,
    "decycle": DecyclePlan,
}


def _of_its_job(handle: Handle) -> Plan:
    fields = json.loads(make_text("plan_to_json", handle))
    return _KINDS.get(str(fields.get("job")), Plan)(handle, fields)


def load(path: FileName) -> Plan:
    """Reads a saved plan of any job, as the class of that job."""
    handle = make("plan", "plan_load", path)
    handle.files.append(os.path.realpath(path))
    return _of_its_job(handle)


def from_json(text: str) -> Plan:
    """The same from the text of `to_json`."""
    return _of_its_job(make("plan", "plan_from_json", text))
