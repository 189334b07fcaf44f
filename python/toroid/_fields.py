"""A plan's tree of fields, with its lists of numbers as NumPy arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

# Lists of records, which only their name gives away when they are empty.
_TABLES = ("boxes", "moves", "transfers")
# Columns with an entry per axis. Other lists may differ in length, so they are never stacked.
_PER_AXIS = ("start", "size", "source")


def _array(values: list[Any]) -> Any:
    array = np.array(values) if values else np.zeros(0, dtype=np.int64)
    array.flags.writeable = False
    return array


def _convert(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    if not isinstance(value, list):
        return value
    if name in _TABLES or (value and isinstance(value[0], dict)):
        return Table(value)
    if name in ("cuts", "zones") and all(isinstance(item, list) for item in value):
        return [_array(item) for item in value]
    return _array(value)


class Record(Mapping[str, Any]):
    """Named fields, read as `record.name` or `record["name"]`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        self._converted: dict[str, Any] = {}
        if "values" in fields:  # the field comes before the method of a mapping
            vars(self)["values"] = self["values"]

    # A mapping would compare the fields, and arrays have no single truth value.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getitem__(self, name: str) -> Any:
        if name not in self._converted:
            self._converted[name] = _convert(name, self._fields[name])
        return self._converted[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._fields:
            raise AttributeError(f"there is no field {name!r}, only {', '.join(self._fields)}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"cannot set {name!r}: a plan never changes")
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return len(self._fields)

    def __contains__(self, name: object) -> bool:
        return name in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{name}={self[name]!r}' for name in self)})"


class Table:
    """A list of records. `table[3]` is a row; `table.load` and `table["load"]` are a column.

    A column of numbers is an array, with NaN where a row lacks it. "start" and "size" are arrays
    with a row per box. Any other column is a list.
    """

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self._rows = rows
        self._columns: dict[str, Any] = {}

    def _column(self, name: str) -> Any:
        values = [row.get(name) for row in self._rows]
        if values and not any(name in row for row in self._rows):
            raise KeyError(name)
        if name in _PER_AXIS or all(isinstance(v, (int, float, type(None))) for v in values):
            return _array([np.nan if value is None else value for value in values])
        return [_convert(name, value) for value in values]

    def __getitem__(self, key: int | slice | str) -> Any:
        if isinstance(key, slice):
            return Table(self._rows[key])
        if not isinstance(key, str):
            return Record(self._rows[operator.index(key)])
        if key not in self._columns:
            self._columns[key] = self._column(key)
        return self._columns[key]

    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self._rows for name in row))

    def __getattr__(self, name: str) -> Any:
        # An empty table has every column, but must not pass for an array.
        if name.startswith("_") or name in ("ndim", "shape", "dtype"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError:
            known = ", ".join(self._names())
            raise AttributeError(f"there is no column {name!r}, only {known}") from None

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Record]:
        return map(Record, self._rows)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._names()]

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self._names())}>"
