"""Running somebody else's server on loopback for as long as a `with` block lasts."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from support.waiting import wait_until


def program(name: str) -> str:
    """Where a program is. Debian keeps servers in /usr/sbin, which is only on root's PATH."""
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert path, f"{name} is not installed; scripts/packages.txt lists what is needed"
    return path


@contextmanager
def reserved_port() -> Iterator[int]:
    """A loopback port that refuses connections until a server is told to listen on it.

    The socket stays bound, so that the kernel hands the port to no other test in the meantime.
    """
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def daemon(command: Sequence[str | Path], port: int, log: Path) -> Iterator[None]:
    """Runs a server in the foreground, with its output in `log`, and waits until `port` is open."""
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        wait_until(lambda: process.poll() is not None or is_listening(port), f"{command[0]} to listen")
        assert process.poll() is None, f"{command[0]} ended at once:\n{log.read_text()}"
        yield
    finally:
        process.terminate()
        try:
            process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
