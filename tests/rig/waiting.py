"""Waiting for a condition, never for a length of time."""

import time


def until(condition, timeout=30, explain=None):
    """The first true value of `condition()`. `explain()` adds to the message if there is none in time."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Still {value!r} after {timeout} s.\n{explain() if explain else ''}")
        time.sleep(0.02)
    return value
