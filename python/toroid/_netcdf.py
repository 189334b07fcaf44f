"""xarray data by the rules for a NetCDF file, where xarray does not apply them itself."""

from __future__ import annotations

import operator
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
    return str(variable.attrs.get(name, variable.encoding.get(name, "")))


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


def _valid(array: Any) -> Any:
    """Limits are on the stored values, unless they are real and those are packed integers."""
    stored_type = np.dtype(array.encoding.get("dtype", array.dtype))
    scale, offset = array.encoding.get("scale_factor", 1), array.encoding.get("add_offset", 0)
    packed = stored_type.kind in "iu" and (scale, offset) != (1, 0)

    def stored(values: Any) -> Any:
        values = values if (scale, offset) == (1, 0) else (np.float64(values) - offset) / scale
        return np.round(values) if packed else values

    values = stored(array.values)
    valid = np.ones(array.shape, dtype=bool)
    if "_FillValue" not in array.encoding and stored_type.str[1:] in _UNWRITTEN:
        valid &= values != _UNWRITTEN[stored_type.str[1:]]
    limits = array.attrs.get("valid_range", [array.attrs.get(f"valid_{e}") for e in ("min", "max")])
    for is_upper, limit in enumerate(limits):
        if limit is not None:
            unpacked = packed and np.asarray(limit).dtype.kind == "f"
            limit = stored(limit) if unpacked else limit
            valid &= ~(values > limit if is_upper != (unpacked and scale < 0) else values < limit)
    return valid


def decoded(array: Any) -> Any:
    """With NaN for every value that its attributes mark as missing."""
    if any(name in array.attrs for name in _PACKING):
        plain = array.to_dataset(name="values")
        array = sys.modules["xarray"].decode_cf(plain, decode_times=False)["values"]
    if array.dtype.kind not in "iuf":
        return array
    valid = _valid(array)
    return array if valid.all() else array.copy(data=np.where(valid, array.values, np.nan))


def field(array: Any, step: int | None, kept: Collection[Any], what: str) -> Any:
    """One time step, without the axes of length 1. The axes in `kept` stay whatever they are."""
    time = time_axis(array)
    if time is not None and time not in kept:
        array = _at_time(array, time, step, what)
    single = [name for name, size in array.sizes.items() if size == 1 and name not in kept]
    return decoded(array.squeeze(single[:-1] if len(single) == array.ndim else single))
