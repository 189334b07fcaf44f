"""The exceptions, one for each status of the C library."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._plan import Plan


class Error(Exception):
    """Any failure that the library reports."""


class BadInputError(Error, ValueError):
    """Bad usage, bad data, or a request that no plan can meet."""


class NoMemoryError(Error, MemoryError):
    """Memory ran out."""


class BadPlanError(Error):
    """A plan breaks a rule of its problem or makes a false claim."""


class StoppedError(Error):
    """The search was ended before it had any plan."""


class SystemFailureError(Error, OSError):
    """The system failed, as when a disk is full or a library cannot be loaded."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search. `plan` is the best so far, or None if there was none yet."""

    def __init__(self, plan: Plan | None = None) -> None:
        super().__init__()
        self.plan = plan
