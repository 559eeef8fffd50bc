"""Ways to start snag with less than it would have: `project.run(preexec_fn=obey_permissions)`."""

import ctypes
import os
import resource
from collections.abc import Callable


def obey_permissions() -> None:
    """Takes from root the two capabilities that let it ignore a file's mode."""
    drop_from_bounding_set, override, read_and_search = 24, 1, 2
    for capability in (override, read_and_search) if os.geteuid() == 0 else ():
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0


def limit(kind: int, soft: int, hard: int | None = None) -> Callable[[], None]:
    """Sets a limit on a resource, such as RLIMIT_NOFILE."""
    return lambda: resource.setrlimit(kind, (soft, hard or soft))
