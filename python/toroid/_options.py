"""Keyword arguments as the library's options. Their names and help come from its table."""

from __future__ import annotations

import difflib
import functools
import itertools
import math
import os
import textwrap
from collections.abc import Callable, Mapping, Set
from typing import Any, NamedTuple, Optional, TypeVar

import numpy as np

from . import _arrays, _labels
from ._errors import BadInputError
from ._library import Handle, c, call, make

Function = TypeVar("Function", bound=Callable[..., Any])

# The shape of an array that has an entry for each node, where there is one. It is called at need.
NodeShape = Callable[[], Optional[tuple[int, ...]]]


class Option(NamedTuple):
    name: str
    value: str
    default: str
    help: str


def keyword_of(name: str) -> str:
    """Python reserves the word "for"."""
    return "for_" if name == "for" else name.replace("-", "_")


@functools.cache
def options_of(job: str) -> dict[str, Option]:
    """A job's options, by keyword."""
    found: dict[str, Option] = {}
    while c.toroid_option_info(job.encode(), len(found), b"name") is not None:
        texts = (c.toroid_option_info(job.encode(), len(found), f.encode()) for f in Option._fields)
        option = Option(*(text.decode() for text in texts))
        found[keyword_of(option.name)] = option
    return found


@functools.cache
def names_with(trait: str, job: str = "") -> tuple[str, ...]:
    """The options that have a trait, among those of one job or of all."""
    info = functools.partial(c.toroid_option_info, job.encode())
    rows = itertools.takewhile(lambda at: info(at, b"name"), itertools.count())
    return tuple(info(at, b"name").decode() for at in rows if info(at, trait.encode()) == b"1")


def documented(job: str) -> Callable[[Function], Function]:
    """Adds a job's options to a docstring."""

    def add_options(function: Function) -> Function:
        lines = [textwrap.dedent("    " + (function.__doc__ or "")).rstrip(), "", "Options:"]
        for keyword, option in options_of(job).items():
            default = f" (default {option.default})" if option.value and option.default else ""
            lines.append(f"    {keyword}: {option.value or 'True|False'}")
            lines += [" " * 8 + line for line in textwrap.wrap(option.help + default, 72)]
        function.__doc__ = "\n".join(lines)
        return function

    return add_options


def _set_text(options: Handle, option: Option, value: Any) -> None:
    names_file = isinstance(value, os.PathLike) or value.strip("0123456789.,:xXeE+- ") != ""
    reads = option.value == "LIST|FILE" and names_file
    call("options_read_list" if reads else "options_set", options, option.name, value)


def _set_numbers(options: Handle, name: str, values: Any) -> None:
    listed = np.ascontiguousarray(values, dtype=np.float64)
    call("options_set_list", options, name, listed, listed.size)


def _flat(values: Any, name: str) -> Any:
    """A row or a column will do. Anything wider has a meaning that flattening would lose."""
    if values.size not in (0, 1, *values.shape):
        raise BadInputError(f"{name}: expected a flat list, not the shape {values.shape}")
    return values.ravel()


def _set_members(options: Handle, name: str, value: Any, shape_of: NodeShape) -> None:
    """A set of nodes or axes, which are listed by number or marked by booleans."""
    values = _arrays.complete(_arrays.members(value), name)
    if values.dtype == bool:
        shape = shape_of()
        if shape is None:
            raise BadInputError(f"{name}: this graph has its own vertex numbers, so list those")
        if values.shape not in (shape, (math.prod(shape),)):
            raise BadInputError(f"{name}: booleans need the shape {shape}, not {values.shape}")
        values = np.flatnonzero(_labels.by_position(value, name))
    elif values.size > 2 and np.isin(values, (0, 1)).all():
        raise BadInputError(f"{name}: it has only 0 and 1; if those are marks, make them booleans")
    elif values.ndim > 1 and values.size != len(values):
        raise BadInputError(
            f"{name}: expected a flat list, not the shape {values.shape}; "
            "numpy.ravel_multi_index turns coordinates into numbers"
        )
    if values.size > 0:
        _set_numbers(options, name, values)


def set_no_cut(options: Handle, value: Any, axes: int) -> None:
    """Booleans must match the axes, which are known only once the grid is read."""
    if isinstance(value, str):
        call("options_set", options, "no-cut", value)
    else:
        _set_members(options, "no-cut", value, lambda: (axes,))


def _set_links(options: Handle, name: str, value: Any) -> None:
    ends = _arrays.integers(_labels.pairs(_arrays.members(value), name), name)
    if ends.size > 0 and ends.shape[1:] not in ((), (2,)):
        raise BadInputError(f"{name}: expected a pair for each, not the shape {ends.shape}")
    if ends.size > 0:
        _set_numbers(options, name, ends)


def _set_names(options: Handle, name: str, value: Any) -> None:
    if name == "nodes" and isinstance(value, Set):
        raise BadInputError("nodes: their order counts, so give a list and not a set")
    names = [_labels.text_of(item) for item in value]
    if name != "nodes" and any("," in item for item in names):
        raise BadInputError(f"{name}: a name that holds a comma cannot be listed")
    if names or name == "nodes":
        call("options_set", options, name, ",".join(names))


def _cuts(value: Any) -> str:
    axes = (_flat(_arrays.integers(cuts, "cuts"), "cuts") for cuts in value)
    return "/".join(",".join(map(str, cuts)) for cuts in axes)


def _plain_numbers(option: Option, value: Any) -> Any:
    name = option.name
    if name == "speeds":
        values = _arrays.complete(_labels.by_rank(value), name)
    else:
        values = _labels.by_position(value, name)
    if values.dtype == bool and option.value and name != "periodic":
        raise BadInputError(f"{name}: expected {option.value}, not True or False")
    return values if name == "domain" and values.shape[1:] == (2,) else _flat(values, name)


def _set(options: Handle, option: Option, value: Any, shape_of: NodeShape) -> None:
    if isinstance(value, Mapping):
        hint = f"; give {option.value} as text" if ":" in option.value else ""
        raise BadInputError(f"{option.name}: this option takes no dictionary{hint}")
    if _arrays.is_name(value):
        _set_text(options, option, value)
    elif option.name == "cuts":
        _set_text(options, option, _cuts(value))
    elif option.name in names_with("names"):
        _set_names(options, option.name, value)
    elif option.name in names_with("nodes"):  # which an array of booleans may mark
        _set_members(options, option.name, value, shape_of)
    elif option.name == "failed-links":
        _set_links(options, option.name, value)
    else:
        _set_numbers(options, option.name, _plain_numbers(option, value))


def new_options(job: str, given: Mapping[str, Any], shape_of: NodeShape = lambda: None) -> Handle:
    """Refuses the options of other jobs, which the library would ignore. None is the default."""
    known = options_of(job)
    given = {"for_" if key == "for" else key: value for key, value in given.items()}
    options = make("options", "options_new")
    for keyword in given:
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known, 1)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"{job} has no option {keyword!r}{hint}")
    # The table has the options for reading text before those that may name a file.
    for keyword, option in known.items():
        if given.get(keyword) is not None:
            _set(options, option, given[keyword], shape_of)
    return options


def refuse_for_arrays(given: Mapping[str, Any], *keywords: str) -> None:
    for keyword in keywords:
        if given.get(keyword) is not None:
            raise BadInputError(f"the option {keyword!r} applies to files, not to these data")
