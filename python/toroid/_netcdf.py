"""xarray data by the rules for a NetCDF file, where xarray does not apply them itself."""

from __future__ import annotations

import operator
import re
import sys
from collections.abc import Collection
from typing import Any

import numpy as np

from ._errors import BadInputError

_TIMES = ("t", "time", "times", "time_counter", "ocean_time", "valid_time")
_PACKING = ("_FillValue", "missing_value", "scale_factor", "add_offset", "_Unsigned")
# What libnetcdf gives for cells that were never written. Any byte may be data.
_UNWRITTEN = {
    "i2": 1 - 2**15,
    "u2": 2**16 - 1,
    "i4": 1 - 2**31,
    "u4": 2**32 - 1,
    "i8": 2 - 2**63,
    "u8": 2**64 - 2,
    "f4": 15 * 2.0**119,
    "f8": 15 * 2.0**119,
}


def attribute(variable: Any, name: str) -> str:
    """xarray moves those that it has applied to the encoding."""
    return str(variable.attrs.get(name, variable.encoding.get(name, ""))).rstrip()


def attributes(coordinate: Any) -> list[str]:
    """A name and a text for each."""
    return [str(part) for pair in coordinate.attrs.items() for part in pair]


def variable(dataset: Any, name: str | None, taken: Collection[str]) -> Any:
    """Without a name, the only one that is not `taken` and is no other's bounds."""
    bounds = [attribute(other, "bounds") for other in dataset.variables.values()]
    names = [str(name) for name in dataset.data_vars if name not in (*taken, *bounds)]
    if name is None and len(names) == 1:
        return dataset[names[0]]
    if name is None or name not in dataset:
        raise BadInputError(f"variable: name one of {', '.join(names)}")
    return dataset[name]


def _is_time(array: Any, name: Any) -> bool:
    coordinate = array[name]
    return (
        str(name).lower() in _TIMES
        or coordinate.dtype.kind == "M"
        or attribute(coordinate, "axis").lower() == "t"
        or attribute(coordinate, "standard_name") == "time"
        or " since " in attribute(coordinate, "units")
    )


def time_axis(array: Any) -> Any:
    return next((name for name in array.dims if _is_time(array, name)), None)


def _at_time(array: Any, name: Any, step: int | None, what: str) -> Any:
    steps = array.sizes[name]
    if steps == 1 and (step is None or what != "the grid"):
        return array.isel({name: 0})
    if step is None or not -steps <= operator.index(step) < steps:
        raise BadInputError(
            f"{what}: it has {steps} time steps; choose one with `time`, from 0 to {steps - 1}, "
            "or -1 for the last"
        )
    return array.isel({name: step})


def _limits(array: Any) -> list[Any]:
    ends = [array.attrs.get("valid_min"), array.attrs.get("valid_max")]
    return (
        list(array.attrs["valid_range"]) if np.size(array.attrs.get("valid_range")) == 2 else ends
    )


def _is_real(limit: Any) -> bool:
    return bool(np.asarray(limit).dtype.kind == "f")


def _has_unsigned_range(array: Any, stored_type: Any, packed: bool) -> bool:
    """CF's older mark of unsigned bytes and shorts: a valid range that only those can span."""
    low, high = _limits(array)
    if stored_type.str[1:] not in ("i1", "i2") or high is None or (packed and _is_real(high)):
        return False
    if attribute(array, "_Unsigned") or (low is not None and low < 0):
        return False
    half = 2 ** (8 * stored_type.itemsize - 1)
    if high < 0:
        return low is not None and np.asarray(high).dtype == stored_type
    return bool(half <= high < 2 * half)


def _with_limits(array: Any) -> Any:
    """Limits are on the stored values, unless they are real and those are packed integers."""
    stored_type = np.dtype(array.encoding.get("dtype", array.dtype))
    scale, offset = array.encoding.get("scale_factor", 1), array.encoding.get("add_offset", 0)
    scaled = (scale, offset) != (1, 0)
    packed = scaled and stored_type.kind in "iu"

    def stored(values: Any) -> Any:
        values = (np.float64(values) - offset) / scale if scaled else values
        return np.round(values) if packed else values

    data, turn = array.values, 0.0
    by_range = _has_unsigned_range(array, stored_type, packed)
    if by_range or attribute(array, "_Unsigned").lower() == "true":
        turn = 2.0 ** (8 * stored_type.itemsize)
        data = np.where(stored(data) < 0, data + turn * scale, data)
    values, holes = stored(data), np.zeros(array.shape, dtype=bool)
    if "_FillValue" not in array.encoding and not turn and stored_type.str[1:] in _UNWRITTEN:
        holes |= values == _UNWRITTEN[stored_type.str[1:]]
    for is_upper, limit in enumerate(_limits(array)):
        if limit is not None:
            unpacked = packed and _is_real(limit)
            limit = stored(limit) if unpacked else limit + turn if limit < 0 else limit
            holes |= values > limit if is_upper != (unpacked and scale < 0) else values < limit
    return array.copy(deep=False, data=np.where(holes, np.nan, data) if holes.any() else data)


def decoded(array: Any) -> Any:
    """With NaN for every value that its attributes mark as missing."""
    if any(name in array.attrs for name in _PACKING):
        plain = array.to_dataset(name="values")
        array = sys.modules["xarray"].decode_cf(plain, decode_times=False)["values"]
    return _with_limits(array) if array.dtype.kind in "iuf" else array


def check_depths(array: Any, cells: Any) -> None:
    """Some files carry the mark of a depth on heights, and then have no value above 0."""
    selects_land = isinstance(cells, str) and re.fullmatch(r"below:(-.*|[0.]+)", cells)
    if selects_land and attribute(array, "positive").lower() == "down" and (array > 0).any():
        raise BadInputError(
            f'the values are depths, marked positive = "down", so {cells} selects land; the sea '
            "is above:0, and if land is meant, give a limit above 0, such as below:1e-9"
        )


def field(array: Any, step: int | None, kept: Collection[Any], what: str) -> Any:
    """One time step, without the axes of length 1. The axes in `kept` stay whatever they are."""
    time = time_axis(array)
    if time is not None and time not in kept:
        array = _at_time(array, time, step, what)
    single = [name for name, size in array.sizes.items() if size == 1 and name not in kept]
    return decoded(array.squeeze(single[:-1] if len(single) == array.ndim else single))
