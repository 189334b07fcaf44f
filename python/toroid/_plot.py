"""Drawing on a matplotlib axis. Only these calls import matplotlib."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


def _axis_or_current(ax: Any) -> Any:
    return import_module("matplotlib.pyplot").gca() if ax is None else ax


def picture(draw: Callable[[Path], None], ax: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.png")
        draw(path)
        image = import_module("matplotlib.image").imread(path)
    ax = _axis_or_current(ax)
    ax.imshow(image)
    ax.set_axis_off()
    return ax


class Scale(NamedTuple):
    """An axis of the figure. `edges` has the ends of the cells, and `rises` points it up."""

    label: str
    edges: Any
    rises: bool = True


def scale_of(name: str, side: int, centres: Any) -> Scale:
    """Only an axis with no name and no coordinate points down, as the rows do in imshow."""
    steps = np.zeros(1) if centres is None else np.diff(centres)
    if not (np.all(steps > 0) or np.all(steps < 0)):
        return Scale(name, np.arange(side + 1) - 0.5, bool(name))
    padded = np.pad(centres, 1, "reflect", reflect_type="odd")
    return Scale(name, (padded[:-1] + padded[1:]) / 2)


def _borders(owners: Any) -> tuple[Any, Any]:
    """The row and the column of each cell whose left neighbour is in another part."""
    left, right = owners[:, :-1], owners[:, 1:]
    rows, columns = np.nonzero((left != right) & (left >= 0) & (right >= 0))
    return rows, columns + 1


def _segments(owners: Any, y: Any, x: Any) -> Any:
    rows, columns = _borders(owners)
    upright = np.stack([x[columns], y[rows], x[columns], y[rows + 1]], axis=1)
    columns, rows = _borders(owners.T)
    level = np.stack([x[columns], y[rows], x[columns + 1], y[rows]], axis=1)
    return np.concatenate([upright, level]).reshape(-1, 2, 2)


def parts(owners: Any, scales: list[Scale], ax: Any, fill: bool, style: dict[str, Any]) -> Any:
    """The first axis of `owners` is vertical, as in imshow and in xarray's plots."""
    ax = _axis_or_current(ax)
    y, x = (scale.edges for scale in scales)
    if not ax.has_data():
        ax.set_xlim(x.min(), x.max())
        ax.set_ylim((y.min(), y.max()) if scales[0].rises else (y.max(), y.min()))
        ax.set(ylabel=scales[0].label, xlabel=scales[1].label)
    if fill:
        colours = np.ma.masked_where(owners < 0, owners % 12)
        ax.pcolormesh(x, y, colours, cmap="Set3", vmin=-0.5, vmax=11.5, rasterized=True)
    lines = import_module("matplotlib.collections").LineCollection(
        _segments(owners, y, x), color="black", linewidth=0.7
    )
    lines.set(**style)
    ax.add_collection(lines)
    return ax
