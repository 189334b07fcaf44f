"""Progress, Ctrl-C and threads. The search here would run for years, so only a stop ends it."""

import os
import signal
import threading

import numpy as np
import pytest

import toroid


def endless(progress):
    rows, columns = np.indices((40, 40))
    costs, traffic = 1 + (rows * columns * 37 + rows) % 101, (rows * 53 + columns**3) % 97
    return toroid.place(costs, traffic, exact=True, effort="fast", progress=progress)


def test_the_callback_stops_a_search():
    seen = []
    plan = endless(lambda state: seen.append(state) or state.nodes > 0)
    assert plan.search.stopped
    assert 0 < seen[-1].bound <= plan.cost <= seen[-1].cost
    assert plan.verify().cost == plan.cost


def test_an_exception_in_the_callback_comes_out():
    with pytest.raises(ZeroDivisionError):
        endless(lambda state: 1 / 0)


def test_ctrl_c_raises_and_keeps_the_best_plan():
    pressed = []

    def press_once(state):
        if state.nodes > 0 and not pressed:
            pressed.append(os.kill(os.getpid(), signal.SIGINT))

    # A shell has its background jobs ignore the signal.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            endless(press_once)
    finally:
        signal.signal(signal.SIGINT, previous)
    plan = caught.value.plan
    assert plan.search.stopped
    assert plan.verify().cost == plan.cost


def test_python_runs_while_the_library_does():
    """The library waits to read a pipe, which only another Python thread can fill."""
    os.mkfifo("pipe")

    def fill():
        descriptor = os.open("pipe", os.O_WRONLY)
        os.write(descriptor, b"1,2\n3,4\n")
        os.close(descriptor)

    writer = threading.Thread(target=fill)
    writer.start()
    assert toroid.partition("pipe", 1).cost == 10
    writer.join()


def test_threads_change_no_plan_and_spoil_no_fork(weights):
    expected = toroid.partition(weights, 7).to_json()
    assert toroid.partition(weights, 7, threads=2).to_json() == expected
    child = os.fork()
    if child == 0:
        try:
            os._exit(toroid.partition(weights, 7, threads=2).to_json() != expected)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
