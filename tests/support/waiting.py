"""Waiting for something to happen, without a fixed sleep."""

import time
from collections.abc import Callable

# Seconds after which a test gives up. Only a broken test waits this long, so it is generous enough
# for a sanitizer build on a loaded machine.
PATIENCE = 60.0


def wait_until(condition: Callable[[], object], what: str = "a condition", timeout: float = PATIENCE) -> None:
    """Returns once `condition()` is true, and fails the test if it never is."""
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
