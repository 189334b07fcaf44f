"""Keyword arguments as the library's options. Their names and help come from its table."""

from __future__ import annotations

import difflib
import functools
import os
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _arrays
from ._errors import BadInputError
from ._library import Handle, c, call, make

Function = TypeVar("Function", bound=Callable[..., Any])

# These list nodes or vertices, which an array of booleans may mark instead.
_SETS = ("busy", "failed", "keep")


class Option(NamedTuple):
    name: str
    value: str
    default: str
    help: str


@functools.cache
def options_of(job: str) -> dict[str, Option]:
    """A job's options, by keyword."""
    found: dict[str, Option] = {}
    while c.toroid_option_info(job.encode(), len(found), b"name") is not None:
        texts = (c.toroid_option_info(job.encode(), len(found), f.encode()) for f in Option._fields)
        option = Option(*(text.decode() for text in texts))
        found[option.name.replace("-", "_")] = option
    return found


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


def _set_numbers(options: Handle, option: Option, value: Any) -> None:
    unordered = option.name in (*_SETS, "failed-links", "no-cut")
    values = _arrays.complete(_arrays.members(value) if unordered else value, option.name)
    if option.name in _SETS and values.dtype == bool:
        values = np.flatnonzero(values)
    if values.size > 0 or not unordered:
        listed = np.ascontiguousarray(values, dtype=np.float64)
        call("options_set_list", options, option.name, listed, listed.size)


def _set(options: Handle, option: Option, value: Any) -> None:
    if _arrays.is_name(value):
        _set_text(options, option, value)
    elif option.name == "cuts":
        axes = (",".join(map(str, _arrays.integers(cuts, "cuts"))) for cuts in value)
        _set_text(options, option, "/".join(axes))
    elif option.name in ("nodes", "failed-names", "keep-names"):
        _set_text(options, option, ",".join(map(str, value)))
    else:
        _set_numbers(options, option, value)


def new_options(job: str, given: Mapping[str, Any]) -> Handle:
    """Refuses the options of other jobs, which the library would ignore. None is the default."""
    known = options_of(job)
    options = make("options", "options_new")
    for keyword in given:
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known, 1)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"{job} has no option {keyword!r}{hint}")
    # The table has the options for reading text before those that may name a file.
    for keyword, option in known.items():
        if given.get(keyword) is not None:
            _set(options, option, given[keyword])
    return options


def refuse_for_arrays(given: Mapping[str, Any], *keywords: str) -> None:
    for keyword in keywords:
        if given.get(keyword) is not None:
            raise BadInputError(f"the option {keyword!r} applies to files, not to data in memory")
