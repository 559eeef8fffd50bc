"""A loopback HTTP server that records every request and says exactly what a test tells it to."""

import json
import socket
import ssl
import sys
import threading
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from support.waiting import wait_until


def response(body: str | bytes = "", status: int = 200, headers: Iterable[str] = ()) -> bytes:
    """The bytes of a whole HTTP/1.1 response. Each header is a line, such as "Location: /next"."""
    content = body.encode() if isinstance(body, str) else body
    lines = [f"HTTP/1.1 {status} Scripted", f"Content-Length: {len(content)}", *headers, "", ""]
    return "\r\n".join(lines).encode() + content


class Handler(BaseHTTPRequestHandler):
    """One connection. A reply function may use its `wfile`, `connection`, `headers` and `body`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"
    body: bytes

    def __getattr__(self, name: str) -> Callable[[], None]:
        """The base class looks for `do_METHOD`, and any method is welcome here."""
        if name.startswith("do_"):
            return self.answer
        raise AttributeError(name)

    def answer(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = {
            "method": self.command,
            "path": self.path,
            "headers": [[name.lower(), value] for name, value in self.headers.items()],
            "body": self.body.decode(errors="replace"),
            "port": self.client_address[1],
        }
        self.server.seen.append({**request, "bytes": self.body})

        reply = self.server.replies.get(self.path.partition("?")[0])
        if reply is None:
            self.echo(request)
        elif isinstance(reply, bytes):
            self.wfile.write(reply)
        else:
            self.close_connection = True
            self.wfile.write(reply(self) or b"")

    def echo(self, request: dict[str, Any]) -> None:
        body = "" if self.command == "HEAD" else json.dumps(request)
        self.wfile.write(response(body, headers=["Content-Type: application/json"]))

    def log_message(self, format: str, *args: Any) -> None:
        """`Server.seen` is the log."""


def hang(handler: Handler) -> None:
    """A reply that never comes: `server.replies["/slow"] = hang`."""
    handler.server.closing.wait()


class Server(ThreadingHTTPServer):
    """Echoes each request as JSON, unless `replies` has an entry for its path.

    url      "http://127.0.0.1:PORT"
    seen     The requests so far, as dicts: `method`, `path` (with the query), `headers` (pairs, names
             in lower case), `body` (text), `bytes`, and the client's `port`, which tells connections
             apart. The echo is the same, less `bytes`.
    replies  By path, without the query. Bytes are sent as they are, and the connection stays open. A
             function gets the Handler and may write to it; what it returns is sent, and then the
             connection is closed.
    closing  An event that is set when the test ends, for replies that would go on for ever.
    """

    request_queue_size = 1024

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self.seen: list[dict[str, Any]] = []
        self.replies: dict[str, bytes | Callable[[Handler], bytes | None]] = {}
        self.closing = threading.Event()
        self._is_open = True
        self._acceptor = threading.Thread(target=self._accept_all, daemon=True)
        self._acceptor.start()

    def _accept_all(self) -> None:
        """`serve_forever` polls for its end, which would hold up every test."""
        while self._is_open:
            self.handle_request()

    def paths(self) -> list[str]:
        """The path and query of every request so far, in order."""
        return [request["path"] for request in self.seen]

    def pings(self) -> list[str]:
        """What was given to `ping` in each statement that has run, in order."""
        return [path[1:] for path in self.paths()]

    def header(self, name: str, request: int = -1) -> list[str]:
        """Every value of that header in a request, by default the last."""
        return [value for key, value in self.seen[request]["headers"] if key == name.lower()]

    def wait_for(self, path: str, count: int = 1) -> None:
        """Returns once `path` has been requested `count` times."""
        wait_until(lambda: self.paths().count(path) >= count, f"a request for {path}")

    def close(self) -> None:
        if not self._is_open:
            return
        self._is_open = False
        self.closing.set()
        self.socket.shutdown(socket.SHUT_RDWR)  # wakes the acceptor
        self._acceptor.join()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Clients may hang up at any moment. Anything else is a mistake in a reply, and is shown."""
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(request, client_address)
