"""A part's halo exchange as a table."""

from __future__ import annotations

import ctypes
import operator
from typing import ClassVar

from ._errors import BadInputError
from ._fields import Table
from ._library import Handle, call

_Position = ctypes.c_int64 * 6


class _Exchange(ctypes.Structure):
    _fields_: ClassVar = [
        *((name, ctypes.c_int32) for name in ("part", "sender", "mirrored")),
        *((name, _Position) for name in ("start", "size", "source")),
    ]


def exchanges_of(halo: Handle, part: int, axes: int, sent: bool) -> Table:
    part = operator.index(part)
    if ctypes.c_int32(part).value != part:
        raise BadInputError(f"the plan has no part {part}")
    function = "halo_sends" if sent else "halo_receives"
    count = ctypes.c_int64()
    call(function, halo, part, None, 0, ctypes.byref(count))
    rows = (_Exchange * count.value)()
    call(function, halo, part, rows, count.value, None)
    return Table(
        [
            {
                "part": row.part,
                "from": row.sender,
                "start": row.start[:axes],
                "size": row.size[:axes],
                "source": row.source[:axes],
                "mirrored": bool(row.mirrored),
            }
            for row in rows
        ]
    )
