"""The static binary needs nothing else. Each test runs it in a chroot that holds only what the test puts there."""

import os
import re
import select
import shutil
import socket
import struct
import subprocess
import threading
from urllib.parse import urlsplit

import pytest

from support import ROOT
from support.certificates import Authority
from support.preload import is_static
from support.server import response

# A resolver can be given no port, so the name server takes an address of its own on loopback.
NAME_SERVER = "127.53.53.53"
FEDORA_SERVICES = "hosts: files myhostname mdns4_minimal [NOTFOUND=return] resolve [!UNAVAIL=return] dns\n"


@pytest.fixture(autouse=True)
def packaged(binary):
    if not is_static(binary):
        pytest.skip("for the binary of scripts/package; see scripts/test-package")


@pytest.fixture
def jail(project, binary, tmp_path):
    """The project, whose folder is the root of every run."""
    shutil.copy(binary, project.dir / "snag")
    project.binary = tmp_path / "enter"
    project.binary.write_text('#!/bin/sh\nexec chroot . /snag "$@"\n')
    project.binary.chmod(0o755)
    return project


@pytest.fixture
def name_server():
    """Says that every name is 127.0.0.1, and has no other kind of record."""

    def serve():
        while True:
            query, client = listener.recvfrom(512)
            if not query:
                return
            question = query[12 : query.index(b"\0", 12) + 5]
            is_ipv4 = question.endswith(b"\0\1\0\1")
            record = struct.pack("!HHHIH4B", 0xC00C, 1, 1, 60, 4, 127, 0, 0, 1) if is_ipv4 else b""
            listener.sendto(
                query[:2] + struct.pack("!5H", 0x8180, 1, is_ipv4, 0, 0) + question + record, client
            )

    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind((NAME_SERVER, 53))
        thread = threading.Thread(target=serve)
        thread.start()
        yield
        listener.sendto(b"", (NAME_SERVER, 53))
        thread.join()


def test_it_is_static_and_hardened(binary):
    elf = subprocess.check_output(
        ["readelf", "--wide", "--program-headers", "--dynamic", binary],
        text=True,
        env=os.environ | {"LC_ALL": "C"},
    )
    assert "(NEEDED)" not in elf
    assert re.search(r"\(FLAGS_1\).*\bPIE\b", elf), "position independent"
    assert "GNU_RELRO" in elf and "BIND_NOW" in elf, "full RELRO"
    assert re.search(r"GNU_STACK.* RW ", elf), "a stack that cannot be executed"


@pytest.mark.parametrize("library", ["crypto", "ssl", "curl", "xml2", "microhttpd"])
def test_its_libraries_are_hardened(library):
    # The linked binary proves nothing, since the C library brings these functions in any case.
    archive = ROOT / f"build/package/root/usr/lib/lib{library}.a"
    called = subprocess.check_output(["nm", "--quiet", "--undefined-only", archive], text=True)
    assert "__stack_chk_fail" in called, "stack protector"
    assert re.search(r"__\w+_chk$", called, re.MULTILINE), "fortify"


def test_it_listens_and_reads_xml_in_a_legacy_charset(jail, server):
    feed = '<?xml version="1.0" encoding="Shift_JIS"?><feed><title>①日本語</title></feed>'
    server.replies["/feed"] = response(
        feed.encode("cp932"), headers=["Content-Type: text/xml; charset=Shift_JIS"]
    )
    jail.passes("""let titles = xpath(get(`${base_url}/feed`).send().text, "/feed/title");
        let inbox = listen();
        post(`${inbox.url}/titles`).json(titles).send();
        assert_eq(inbox.next("10s").json(), ["①日本語"]);""")


def test_it_is_not_broken_by_the_settings_of_another_openssl(jail, nginx):
    settings = (
        "config_diagnostics = 1\nopenssl_conf = a\n[a]\nproviders = b\n[b]\nfips = c\n[c]\nactivate = 1\n"
    )
    jail.write("etc/ssl/openssl.cnf", settings)
    jail.write("ca.pem", nginx.ca_file.read_bytes())
    jail.passes(f'sha256("a"); get("{nginx.tls_url}").send();', "--ca-file", "ca.pem")


def converters():
    """Each converter of charset.c, with its first label."""
    source = (ROOT / "src/wire/charset.c").read_text().replace("{EUC_JP,", '{"EUC-JP-MS",')
    found = re.findall(r'\{"([^"]+)", FORM_\w+,\s+"([^" ]+)', source)
    assert len(found) > 40
    return found


@pytest.mark.parametrize(("converter", "label"), converters())
def test_it_decodes_as_the_machine_s_iconv_does(jail, server, converter, label):
    def iconv(source, target, content):
        command = ["iconv", "-c", "-f", source, "-t", target]
        return subprocess.run(command, input=content, capture_output=True).stdout

    # Versions of glibc differ over a few characters of GB18030, between these ranges.
    characters = "".join(map(chr, [*range(0x20, 0x9FA6), *range(0xAC00, 0xD7A4), 0x1F600]))
    encoded = iconv("UTF-8", converter, characters.encode())
    expected = iconv(converter, "UTF-8", encoded).decode()
    assert not expected.isascii()

    server.replies["/text"] = response(encoded, headers=[f"Content-Type: text/plain; charset={label}"])
    jail.passes("post(`${base_url}/copy`).body(get(`${base_url}/text`).send().text).send();")
    assert server.seen[-1]["body"] == expected


@pytest.mark.parametrize("services", [None, "hosts: files dns\n", FEDORA_SERVICES])
def test_it_resolves_names_from_the_hosts_file_and_from_dns(jail, server, name_server, services):
    jail.write("etc/hosts", "127.0.0.1 listed.test\n")
    jail.write("etc/resolv.conf", f"nameserver {NAME_SERVER}\n")
    if services:
        jail.write("etc/nsswitch.conf", services)
    jail.passes(
        f'get("http://listed.test:{server.port}").send(); get("http://served.test:{server.port}").send();'
    )
    hosts = [server.header("host", request)[0] for request in (0, 1)]
    assert hosts == [f"listed.test:{server.port}", f"served.test:{server.port}"]


@pytest.mark.parametrize(
    "place",
    [
        "etc/ssl/certs/HASH.0",
        "etc/ssl/certs/ca-certificates.crt",
        "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "etc/pki/tls/certs/ca-bundle.crt",
        "etc/ssl/ca-bundle.pem",
        "etc/ssl/cert.pem",
    ],
)
def test_it_finds_the_roots_where_each_system_keeps_them(jail, nginx, tmp_path, place):
    subject = subprocess.check_output(["openssl", "x509", "-hash", "-noout", "-in", nginx.ca_file], text=True)
    place = place.replace("HASH", subject.strip())
    ask = f'get("{nginx.tls_url}").send();'
    assert "certificate" in jail.fails(ask)

    jail.write(place, Authority(tmp_path, "stranger").file.read_bytes())
    assert "certificate" in jail.fails(ask)

    jail.write(place, nginx.ca_file.read_bytes())
    jail.passes(ask)
    assert "expired" in jail.fails(f'get("{nginx.expired_url}").send();')


def test_it_stops_making_a_post_quantum_key_for_a_server_that_passed_it_over(project, nginx):
    hellos = []

    def relay():
        for _ in range(2):
            client, _ = listener.accept()
            with client, socket.create_connection(("127.0.0.1", urlsplit(nginx.tls_url).port)) as upstream:
                head = client.recv(5, socket.MSG_WAITALL)
                hellos.append(client.recv(int.from_bytes(head[3:], "big"), socket.MSG_WAITALL))
                upstream.sendall(head + hellos[-1])
                other = {client: upstream, upstream: client}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=relay, daemon=True)
        thread.start()
        url = f"https://localhost:{listener.getsockname()[1]}"
        ask = f'get("{url}").config(#{{ ca_file: "{nginx.ca_file}" }}).send();'
        project.suite(first=ask, second=ask)
        project.run("--jobs=1")

    offer = bytes.fromhex("11ec001d")  # X25519MLKEM768, then X25519
    key = bytes.fromhex("11ec04c0")  # that group, then the length of its key
    assert [offer in hello for hello in hellos] == [True, True]
    assert [key in hello for hello in hellos] == [True, False]
