"""The Hurl files whose verdicts are recorded, and the server that they run against.

scripts/compare-hurl records what Hurl says of each. The server answers in one of three moods: `right`,
`wrong` with other values, and `odd` with other types or with nothing at all.
"""

import gzip
import json
import re
import socketserver
import ssl
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from support import ROOT
from support.certificates import Authority, Identity
from support.server import Handler, Server, hang, response

FOLDER = ROOT / "tests/integration/import/hurl"
VERDICTS = FOLDER / "verdicts.json"
MOODS = ["right", "wrong", "odd"]

# Each member in the first two moods, and in the third if it is there.
MEMBERS: dict[str, list[Any]] = {
    "name": ["Ada", "Aa\n", {"d": 1}],
    "id": [7, 8.5, "7"],
    "word": ["café", "a b", 1],
    "price": [1.5, 2, "1.5"],
    "big": [123456789012345678901234567890, 123456789012345678901234567891],
    "ok": [True, False, "true"],
    "nothing": [None, ""],
    "tags": [["a", "b"], ["c"], {"a": 1, "b": 2}],
    "items": [[{"sku": "A-1"}, {"sku": "B-2"}], [{"sku": "C-3"}], {"0": {"sku": "A-1"}}],
    "user": [{"role": "admin"}, {"role": "guest"}, ["admin"]],
    "none": [[], [0], None],
    "at": ["2020-01-02T03:04:05.250Z", "2020-02-30T03:04:05Z", "Thu, 02 Jan 2020 03:04:05 GMT"],
    "uuid": ["550e8400-e29b-41d4-a716-446655440000", "550e8400-e29b-41d4-a716", 5],
    "address": ["2001:db8::1", "2001:db8::1::2", "127.0.0.1"],
    "digits": ["12", "13", " 12"],
    "base64": ["PD8/Pg==", "PD8/Pw==", "PD8_Pg"],
    "html": ["<b>&copy; 'x'</b>", "<i>x</i>"],
    "link": ["http://a.test/?q=a%20b", "http://a.test/?r=c", "/?q=a%20b"],
    "inner": ['{"a": 1}', '{"b": 1}', {"a": 1}],
    "script": ["\u0663\u00a0", "3x"],
    "loose": ['{"a": 1}', '{"a": 1,}'],
    "stamp": ["2020-01-02T03:04:05.250Z", "2020-01-02T03:04:05.250001Z"],
    "last": [1, 2],
}
HEADERS: list[list[str]] = [
    [
        "X-One: a",
        "X-Two: a",
        "X-Two: b",
        "X-Date: Thu, 02 Jan 2020 03:04:05 GMT",
        "Set-Cookie: theme=dark; Max-Age=60; Expires=Sat, 13 Jan 2091 02:00:00 GMT; Path=/; HttpOnly; SameSite=Lax",
    ],
    [
        "X-One: b",
        "X-Two: a",
        "X-Date: Sat, 13 Jan 2091 02:00:00 GMT",
        "Set-Cookie: theme=light; Max-Age=5; Expires=Thu, 02 Jan 2020 03:04:05 GMT; Path=/a; Domain=a.test; Secure",
    ],
    [],
]
XML = (
    '<?xml version="1.0"?>\n<a xmlns="urn:a" xmlns:p="urn:p" t="x>">'
    "<!-- </a> --><b>1</b><p:c/><b><![CDATA[</a>]]></b></a>"
)
HTML = "<h1> Shop </h1><table><tr><td>1<td>2</table>"


def cases() -> dict[str, str]:
    """The text of each Hurl file, by its title."""
    found = {}
    for line in (FOLDER / "asserts.txt").read_text(encoding="utf-8").splitlines()[1:]:
        for check in (line.replace(" ~ ", " "), line.replace(" ~ ", " not ")):
            found[check] = f"GET {{{{host}}}}/json\nHTTP *\n[Asserts]\n{check}\n"
    pieces = re.split(r"^### (.*)\n", (FOLDER / "entries.txt").read_text(encoding="utf-8"), flags=re.M)
    return found | dict(zip(pieces[1::2], pieces[2::2], strict=True))


def write_cases(folder: Path) -> dict[str, str]:
    """Returns the title of each case by the stem of its file."""
    titles = {}
    for number, (title, text) in enumerate(cases().items()):
        titles[f"case-{number}"] = title
        (folder / f"case-{number}.hurl").write_text(text, encoding="utf-8")
    (folder / "hello.txt").write_text("hello Ada\n")
    return titles


def echo(handler: Handler) -> bytes:
    headers = {name.lower(): value for name, value in handler.headers.items()}
    request = {
        "method": handler.command,
        "path": handler.path,
        "headers": headers,
        "cookies": "; ".join(handler.headers.get_all("cookie", [])),
        "body": handler.body.decode(),
    }
    return response(json.dumps(request), headers=["Connection: close"])


def counter(step: int) -> Callable[[Handler], bytes]:
    counts = iter(range(step, 1000, step))
    return lambda handler: response(json.dumps({"count": next(counts)}), headers=["Connection: close"])


def digest(handler: Handler) -> bytes:
    status = 200 if 'username="ada"' in handler.headers.get("authorization", "") else 401
    return response("", status, ['WWW-Authenticate: Digest realm="r", nonce="n"', "Connection: close"])


def page(html: str) -> bytes:
    return response(html, headers=["Content-Type: text/html"])


class SocketHandler(socketserver.StreamRequestHandler):
    server: "SocketServer"

    def handle(self) -> None:
        while self.rfile.readline().strip():
            pass
        self.wfile.write(response("", self.server.status, ["Connection: close"]))


class SocketServer(socketserver.UnixStreamServer):
    """Answers every request with one status."""

    def __init__(self, path: Path, status: int) -> None:
        super().__init__(str(path), SocketHandler)
        self.status = status
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


def tls_context(identity: Identity, clients: Authority | None = None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(identity.certificate, identity.key)
    if clients:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(clients.file)
    return context


def fill(server: Server, mood: str) -> None:
    index = MOODS.index(mood)
    is_right = mood == "right"
    members = {name: values[index] for name, values in MEMBERS.items() if index < len(values)}
    text = b"hello Ada\n" if is_right else b"hello Ada"
    server.replies = {
        "/json": response(json.dumps(members), 200 if is_right else 201, HEADERS[index]),
        "/small": response('{"a": 7, "b": ["Ada"]}' if is_right else '{"b":["Ada"],"a":7}'),
        "/text": response(text),
        "/gzip": response(gzip.compress(text), headers=["Content-Encoding: gzip"]),
        "/xml": response(XML if is_right else XML.replace(">1<", ">2<"), headers=["Content-Type: text/xml"]),
        "/html": page(HTML if is_right else HTML + "<h2>"),
        "/old": lambda handler: response(headers=["Connection: close"]).replace(
            b"1.1", b"1.0" if is_right else b"1.1"
        ),
        "/moved": response("", 302, ["Location: /again" if is_right else "Location: /text"]),
        "/again": response("", 302, ["Location: /text"]),
        "/elsewhere": response("", 302, ["Location: /text" if is_right else "Location: /json"]),
        "/bytes": response([b'{"a": "\xef\xbf\xbd"}', b'{"a": "\xff"}', b'\xef\xbb\xbf{"a": 1}'][index]),
        "/charset": response(
            "a", headers=[f"Content-Type: text/plain; charset={'utf-8' if is_right else 'x'}"]
        ),
        "/table": page("<title>a</title><table><tbody><tr><td>1</table>" if is_right else HTML),
        "/rows": page(["<tr><td>4</td></tr>", "<tr><td>5</td></tr>", ""][index]),
        "/digest": digest if is_right else response("", 401),
        "/slow": hang if mood == "wrong" else response(),
    }
    for name in ("enough", "few", "repeat"):
        server.replies[f"/count/{name}"] = counter(1 if is_right else 2)
    for path in ("/echo", "/echo/7/null", f"{server.url}/echo"):
        server.replies[path] = echo if is_right else response("{}")


@contextmanager
def serving(mood: str, folder: Path) -> Iterator[dict[str, str]]:
    """Gives the variables that the cases read."""
    authority = Authority(folder)
    identity = authority.issue(mood)
    is_right = mood == "right"
    client = authority.issue("client")
    clients = authority if is_right else Authority(folder, "other-ca")
    with (
        closing(Server()) as server,
        closing(Server(tls_context(identity))) as secure,
        closing(Server(tls_context(identity, clients))) as guarded,
        tempfile.TemporaryDirectory() as short_path,
        closing(SocketServer(Path(short_path, "s"), 201 if is_right else 500)),
    ):
        fill(server, mood)
        fill(secure, mood)
        yield {
            "host": server.url,
            "port": str(server.port),
            "secure": secure.url.replace("http:", "https:"),
            "guarded": guarded.url.replace("http:", "https:"),
            "client": str(client.key.with_suffix("")),
            "socket": f"{short_path}/s",
            "address": "127.0.0.1" if is_right else "127.0.0.2",
            "longest": "100000" if is_right else "0",
            "authority": str(authority.file),
            "who": "Ada",
            "number": "7",
        }
