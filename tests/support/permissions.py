"""Makes the modes of files count even when the tests run as root."""

import ctypes
import os


def obey_permissions() -> None:
    """Run in a child: takes from root the two capabilities that let it ignore a file's mode."""
    drop_from_bounding_set, override, read_and_search = 24, 1, 2
    for capability in (override, read_and_search) if os.geteuid() == 0 else ():
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0
