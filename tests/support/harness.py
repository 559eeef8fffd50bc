"""A small service for `[harness]` to start, and ways to tell whether it is still there."""

import json
import sys
from pathlib import Path

from support.project import Project
from support.waiting import wait_until

# usage: service.py PORT. It answers with its arguments, and `/die` ends it.
SERVICE = """
import http.server, os, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/die":
            print("last words", flush=True)
            os._exit(3)
        self.send_response(503 if self.path == "/unwell" else 200)
        self.end_headers()
        self.wfile.write(" ".join(sys.argv[1:] + self.headers.get_all("x-port", [])).encode())

    def log_message(self, *_):
        pass

http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""
SERVE = f"{sys.executable} -S service.py {{port}}"

# A shell, its child and its grandchild. None of them heeds SIGTERM in the stubborn kind.
FAMILY = "echo $$ >> pids; sh -c 'echo $$ >> pids; sleep 600 & echo $! >> pids; wait' & wait"
STUBBORN_FAMILY = f"trap '' TERM; {FAMILY}"


def harness(command: str | list[str], **settings: str) -> str:
    """The `[harness]` table for a manifest."""
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in {"command": command, **settings}.items())
    return "[harness]\n" + "".join(lines)


def family(project: Project) -> list[int]:
    """Waits until a FAMILY is complete, and returns its process ids."""
    path = project.dir / "pids"
    wait_until(lambda: path.exists() and path.read_text().count("\n") == 3, "the harness to start")
    return [int(line) for line in path.read_text().split()]


def alive(pids: list[int]) -> list[int]:
    """Those that still run. An orphan that nobody has collected does not."""

    def runs(pid: int) -> bool:
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
        except OSError:
            return False

    return [pid for pid in pids if runs(pid)]
