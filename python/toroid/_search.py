"""Runs a search so that Ctrl-C can end it.

Python handles a signal only in the main thread, between bytecodes, and an exception in a ctypes
callback is lost. So the search gets a thread of its own, while the caller's waits for it. OpenMP's
workers end with that thread, which also keeps a later fork safe.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple, Optional, TypeVar, cast

from ._errors import Interrupted
from ._library import Handle, ProgressFunction, c
from ._plan import Plan

AnyPlan = TypeVar("AnyPlan", bound=Plan)


class Progress(NamedTuple):
    """The state of a search. `cost` is infinite while there is no plan."""

    seconds: float
    cost: float
    bound: float
    nodes: int


Watcher = Optional[Callable[[Progress], object]]


class _Search:
    def __init__(self, job: Callable[[], Plan], options: Handle, watcher: Watcher) -> None:
        self.job = job
        self.options = options
        self.watcher = watcher
        self.stop = False
        self.done = threading.Event()
        self.plan: Plan | None = None
        self.failures: list[BaseException] = []

    def report(self, state: int, _user: int) -> bool:
        if self.watcher is not None and not self.stop:
            figures = (getattr(c, f"toroid_progress_{name}")(state) for name in Progress._fields)
            try:
                if self.watcher(Progress(*figures)):
                    self.stop = True
            except BaseException as failure:
                self.failures.append(failure)
                self.stop = True
        return self.stop

    def run(self) -> None:
        callback = ProgressFunction(self.report)
        try:
            c.toroid_options_set_progress(self.options, callback, None)
            self.plan = self.job()
        except BaseException as failure:
            self.failures.append(failure)
        finally:
            self.done.set()

    def wait(self) -> None:
        # A signal that another thread receives wakes no one, so look up now and then.
        while not self.done.wait(0.1):
            pass


def search(job: Callable[[], AnyPlan], options: Handle, watcher: Watcher) -> AnyPlan:
    """Runs `job`, which must use `options`. A second Ctrl-C leaves it to end by itself."""
    running = _Search(job, options, watcher)
    thread = threading.Thread(target=running.run, name="toroid", daemon=True)
    try:
        thread.start()
        running.wait()
    except KeyboardInterrupt:
        running.stop = True
        if thread.ident is not None:
            running.wait()
        raise Interrupted(running.plan) from None
    finally:
        running.stop = True
    thread.join()
    if running.failures:
        raise running.failures[0]
    return cast(AnyPlan, running.plan)
