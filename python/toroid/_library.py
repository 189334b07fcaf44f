"""libtoroid through ctypes: its prototypes, its handles, and statuses as exceptions."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Mapping, Sequence
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from . import _errors

LIBRARY = Path(os.environ.get("TOROID_LIBRARY") or Path(__file__).with_name("libtoroid.so"))
# CDLL, unlike PyDLL, releases the GIL for the length of each call.
c = ctypes.CDLL(str(LIBRARY))

ProgressFunction = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p, c_void_p)
MESSAGE_SIZE = 1024

_TYPES: dict[str, Any] = {
    "void": None,
    "i32": c_int32,
    "i64": c_int64,
    "real": c_double,
    "text": c_char_p,
    "texts": POINTER(c_char_p),
    "ptr": c_void_p,
    "out": POINTER(c_void_p),
    "handles": POINTER(c_void_p),
    "function": ProgressFunction,
    "i32s": np.ctypeslib.ndpointer(np.int32, flags="C"),
    "i64s": np.ctypeslib.ndpointer(np.int64, flags="C"),
    "reals": np.ctypeslib.ndpointer(np.float64, flags="C"),
}

# The result, then the arguments. "status" implies a last argument, the error.
PROTOTYPES = {
    "version": "text",
    "option_info": "text text i64 text",
    "options_new": "status out",
    "options_set": "status ptr text text",
    "options_set_list": "status ptr text reals i64",
    "options_read_list": "status ptr text text",
    "options_set_progress": "void ptr function ptr",
    "options_free": "void ptr",
    "progress_seconds": "real ptr",
    "progress_cost": "real ptr",
    "progress_bound": "real ptr",
    "progress_nodes": "i64 ptr",
    "plan_to_json": "status ptr out",
    "plan_from_json": "status text out",
    "plan_save": "status ptr text",
    "plan_save_certificate": "status ptr text",
    "plan_load": "status text out",
    "check_output": "status text text text ptr",
    "plan_free": "void ptr",
    "text_free": "void ptr",
    "verify": "status ptr ptr ptr out",
    "draw": "status ptr ptr ptr text",
    "export": "status ptr ptr ptr text",
    "export_text": "status ptr ptr ptr out",
    "grid_borrow": "status ptr i32 i32 i64s ptr out",
    "grid_borrow_graph": "status i64 ptr ptr i32 i32 ptr ptr i32 out",
    "grid_from_boxes": "status i64 i32 i64s ptr ptr out",
    "grid_set_positions": "status ptr ptr",
    "grid_from_entries": "status i64 i64 i64 i64s i64s out",
    "grid_from_points": "status reals i64 i32 ptr out",
    "grid_from_weighted_points": "status reals reals i64 i32 ptr out",
    "grid_read": "status text ptr out",
    "grid_set_mask": "status ptr ptr",
    "grid_set_missing": "status ptr ptr",
    "grid_add_phase": "status ptr ptr",
    "grid_add_feature": "status ptr ptr",
    "grid_set_edge_weights": "status ptr i32 ptr",
    "grid_set_axis": "status ptr i32 text i32",
    "grid_set_coordinate": "status ptr i32 ptr texts",
    "grid_axes": "i32 ptr",
    "grid_side": "i64 ptr i32",
    "grid_axis_name": "text ptr i32",
    "grid_coordinates": "ptr ptr i32",
    "grid_free": "void ptr",
    "partition": "status ptr i64 ptr out",
    "rebalance": "status ptr ptr ptr out",
    "sweep": "status ptr i64s i64 ptr out",
    "score": "status ptr ptr ptr out",
    "partition_on": "status ptr ptr i64 ptr out",
    "score_on": "status ptr ptr ptr ptr out",
    "partition_read_grid": "status ptr text out",
    "partition_owners": "status ptr ptr i32s i64",
    "times_read": "status text out",
    "fit": "status i64 handles handles handles handles ptr out",
    "halo_new": "status ptr ptr out",
    "halo_receives": "status ptr i32 ptr i64 ptr",
    "halo_sends": "status ptr i32 ptr i64 ptr",
    "halo_free": "void ptr",
    "locator_new": "status ptr ptr out",
    "locate_point": "i32 ptr ptr",
    "locator_free": "void ptr",
    "machine_read": "status text ptr out",
    "machine_from_costs": "status reals i64 ptr out",
    "machine_from_table": "status reals i64 texts ptr out",
    "machine_from_nodes": "status i64s i64 ptr out",
    "machine_processors": "i64 ptr",
    "machine_cost": "real ptr i64 i64",
    "machine_free": "void ptr",
    "pattern_read": "status text ptr out",
    "pattern_from_traffic": "status i64 i64 i64s i64s reals out",
    "pattern_from_plan": "status ptr out",
    "pattern_free": "void ptr",
    "place": "status ptr ptr ptr out",
    "tile": "status ptr i64 ptr out",
    "tile_owners": "status ptr i32s i64",
    "info": "status text ptr out",
    "shape": "status text i64 ptr out",
    "shape_profile": "status text ptr out",
    "graph_from_edge_list": "status i64 texts i64 i64s ptr out",
    "graph_read": "status text ptr out",
    "graph_free": "void ptr",
    "decycle": "status ptr ptr out",
    "decycle_read_graph": "status ptr text out",
}

_EXCEPTIONS = {
    1: _errors.BadInputError,
    2: _errors.NoMemoryError,
    3: _errors.BadPlanError,
    4: _errors.StoppedError,
    5: _errors.SystemFailureError,
}


def declare(library: ctypes.CDLL, prototypes: Mapping[str, str]) -> None:
    for name, prototype in prototypes.items():
        result, *arguments = prototype.split()
        if result == "status":
            result, arguments = "i32", [*arguments, "text"]
        function = getattr(library, f"toroid_{name}")
        function.restype = _TYPES[result]
        function.argtypes = [_TYPES[argument] for argument in arguments]


declare(c, PROTOTYPES)


class Handle:
    """Owns an object of the library, and keeps alive what that object borrows."""

    def __init__(self, kind: str) -> None:
        self._as_parameter_ = c_void_p()
        self._free = getattr(c, f"toroid_{kind}_free")
        self.borrowed: list[object] = []
        # Those that it was made from, which no plan of it may overwrite.
        self.files: list[str] = []

    def __del__(self) -> None:
        self._free(self._as_parameter_)


def _argument(value: object) -> object:
    if isinstance(value, (str, os.PathLike)):
        text = os.fsencode(value)
        if b"\0" in text:
            raise _errors.BadInputError(f"{value!r} holds a NUL character")
        return text
    # ctypes would drop the high bits without a word.
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise _errors.BadInputError(f"{value} does not fit in 64 bits")
    return value


def call(name: str, *arguments: object, library: ctypes.CDLL = c) -> None:
    """Calls toroid_NAME, and raises the error that it reports."""
    message = ctypes.create_string_buffer(MESSAGE_SIZE)
    try:
        status = getattr(library, f"toroid_{name}")(*map(_argument, arguments), message)
    except ctypes.ArgumentError as error:
        raise TypeError(f"{name}: a topology or a file's name must be text or a path") from error
    if status != 0:
        raise _EXCEPTIONS.get(status, _errors.Error)(message.value.decode(errors="replace"))


def make(kind: str, name: str, *arguments: object, library: ctypes.CDLL = c) -> Handle:
    """Calls a function whose last argument before the error receives a new object."""
    handle = Handle(kind)
    call(name, *arguments, ctypes.byref(handle._as_parameter_), library=library)
    return handle


def read(kind: str, source: str | os.PathLike[str], options: Handle | None) -> Handle:
    handle = make(kind, f"{kind}_read", source, options)
    handle.files.append(os.path.realpath(source))
    return handle


def texts(names: Sequence[str] | None) -> object:
    """A C array of strings, ended by NULL."""
    encoded: list[Any] = [_argument(name) for name in names or ()]
    return None if names is None else (c_char_p * (len(encoded) + 1))(*encoded)


def handles(listed: Sequence[Handle | None]) -> object:
    """A C array of objects, ended by NULL."""
    pointers = (None if handle is None else handle._as_parameter_ for handle in listed)
    return (c_void_p * (len(listed) + 1))(*pointers)


def make_text(name: str, *arguments: object) -> str:
    text = make("text", name, *arguments)
    return ctypes.string_at(text._as_parameter_).decode(errors="replace")
