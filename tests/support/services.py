"""Debian's httpbin, nginx and tinyproxy, set up to run as any user from a scratch folder."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.certificates import Authority, Identity
from support.daemon import daemon, program, reserved_port
from support.nginx import nginx_daemon

LOCATIONS = Path(__file__).with_name("nginx-locations.conf")


@dataclass(frozen=True)
class Httpbin:
    url: str


@contextmanager
def run_httpbin(directory: Path) -> Iterator[Httpbin]:
    with reserved_port() as port:
        options = [f"--bind=127.0.0.1:{port}", "--threads=32", "--graceful-timeout=1", "--preload"]
        with daemon([sys.executable, "-m", "gunicorn", *options, "httpbin:app"], port, directory / "log"):
            yield Httpbin(f"http://127.0.0.1:{port}")


@dataclass(frozen=True)
class Nginx:
    """One nginx, reached in several ways. nginx-locations.conf has what it serves."""

    url: str  # plain HTTP/1.1
    tls_url: str  # offers HTTP/2; its certificate is for 127.0.0.1, localhost and snag.test
    tls_http1_url: str  # offers HTTP/1.1 only
    client_cert_url: str  # answers 400 unless shown `client_cert`
    expired_url: str
    wrong_host_url: str
    unix_socket: Path
    ca_file: Path  # signed every certificate here
    client_cert: Path  # its subject is CN=client
    client_key: Path
    files: Path  # the folder behind /files/


def nginx_server(listen: str, identity: Identity | None = None, settings: str = "") -> str:
    if identity:
        settings += f"ssl_certificate {identity.certificate}; ssl_certificate_key {identity.key};"
    return f'server {{ listen {listen}; {settings} include "{LOCATIONS}"; }}'


@contextmanager
def run_nginx(directory: Path) -> Iterator[Nginx]:
    authority = Authority(directory)
    valid, client = authority.issue("server"), authority.issue("client")
    expired, wrong_host = authority.issue("expired", expired=True), authority.issue("other", ("other.test",))
    verify_client = f"ssl_verify_client on; ssl_client_certificate {authority.file};"
    with ExitStack() as stack:
        ports = [stack.enter_context(reserved_port()) for _ in range(6)]
        addresses = [f"127.0.0.1:{port}" for port in ports]
        servers = [
            nginx_server(f"unix:{directory}/socket"),
            nginx_server(addresses[0]),
            nginx_server(f"{addresses[1]} ssl http2", valid),
            nginx_server(f"{addresses[2]} ssl", valid),
            nginx_server(f"{addresses[3]} ssl", valid, verify_client),
            nginx_server(f"{addresses[4]} ssl", expired),
            nginx_server(f"{addresses[5]} ssl", wrong_host),
        ]
        (directory / "files").mkdir()
        stack.enter_context(nginx_daemon(directory, "\n".join(servers), ports[-1]))
        yield Nginx(
            url=f"http://{addresses[0]}",
            tls_url=f"https://{addresses[1]}",
            tls_http1_url=f"https://{addresses[2]}",
            client_cert_url=f"https://{addresses[3]}",
            expired_url=f"https://{addresses[4]}",
            wrong_host_url=f"https://{addresses[5]}",
            unix_socket=directory / "socket",
            ca_file=authority.file,
            client_cert=client.certificate,
            client_key=client.key,
            files=directory / "files",
        )


@dataclass(frozen=True)
class Proxy:
    """A forward proxy. It adds a `Via` header that names tinyproxy to plain requests."""

    url: str
    log_file: Path

    def log(self) -> str:
        """Holds the first line of every request so far, such as `CONNECT 127.0.0.1:443 HTTP/1.1`."""
        return self.log_file.read_text(errors="replace")


@contextmanager
def run_tinyproxy(directory: Path) -> Iterator[Proxy]:
    with reserved_port() as port:
        settings, log = directory / "tinyproxy.conf", directory / "log"
        settings.write_text(f"Listen 127.0.0.1\nPort {port}\nTimeout 60\nMaxClients 100\nLogLevel Connect\n")
        with daemon([program("tinyproxy"), "-d", "-c", settings], port, log):
            yield Proxy(f"http://127.0.0.1:{port}", log)
