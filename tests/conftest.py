"""The fixtures of the tests that run the binary, which the variable SNAG names:

    SNAG=build/debug/snag /usr/bin/python3 -m pytest tests/integration/project/test_shop.py

The real servers start when a test first asks for them, once in each pytest process.
"""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from support import ROOT, Project, Server
from support.daemon import reserved_port
from support.generated import GeneratedSuites
from support.services import Httpbin, Nginx, Proxy, run_httpbin, run_nginx, run_tinyproxy


@pytest.fixture(scope="session")
def binary() -> Path:
    """The snag under test: $SNAG, or else the release build."""
    path = Path(os.environ.get("SNAG", ROOT / "build/release/snag")).resolve()
    assert path.is_file(), f"{path} does not exist; run scripts/build, or set SNAG"
    return path


@pytest.fixture(scope="session")
def sanitized(binary: Path) -> bool:
    """Whether the binary has ASan or TSan, which cannot start under a limit on address space."""
    content = binary.read_bytes()
    return b"__asan_init" in content or b"__tsan_init" in content


@pytest.fixture
def unsanitized(sanitized: bool) -> None:
    """For a test that limits snag's address space."""
    if sanitized:
        pytest.skip("a sanitizer cannot start under a limit on address space")


@pytest.fixture
def tmp_path(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """In place of pytest's own, which lists the folders of all earlier tests to number the next."""
    prefix = re.sub(r"\W", "_", request.node.name, flags=re.ASCII)[:30]
    return Path(tempfile.mkdtemp(prefix=prefix, dir=tmp_path_factory.getbasetemp()))


@pytest.fixture
def servers() -> Iterator[Callable[[], Server]]:
    """Call it for a further scripted server, on a port of its own."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Server()))


@pytest.fixture
def server(servers: Callable[[], Server]) -> Server:
    """The scripted server behind the project's `base_url`."""
    return servers()


@pytest.fixture
def project(binary: Path, server: Server, tmp_path: Path) -> Iterator[Project]:
    """An empty folder inside `tmp_path`, and the ways to run snag in it."""
    directory, sanitizer_logs = tmp_path / "project", tmp_path / "sanitizer"
    directory.mkdir()
    sanitizer_logs.mkdir()
    with closing(Project(binary, directory, server, sanitizer_logs)) as project:
        yield project


@pytest.fixture
def closed_port() -> Iterator[int]:
    """A loopback port that refuses connections for as long as the test lasts."""
    with reserved_port() as port:
        yield port


@pytest.fixture(scope="session")
def httpbin(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Httpbin]:
    with run_httpbin(tmp_path_factory.mktemp("httpbin")) as service:
        yield service


@pytest.fixture(scope="session")
def nginx() -> Iterator[Nginx]:
    # Pytest's own folders can be too deep for the path of a Unix socket.
    with tempfile.TemporaryDirectory(prefix="nginx-") as directory, run_nginx(Path(directory)) as service:
        yield service


@pytest.fixture(scope="session")
def tinyproxy(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Proxy]:
    with run_tinyproxy(tmp_path_factory.mktemp("tinyproxy")) as service:
        yield service


@pytest.fixture
def serve(project: Project) -> Iterator[GeneratedSuites]:
    suites = GeneratedSuites(project)
    yield suites
    suites.close()
