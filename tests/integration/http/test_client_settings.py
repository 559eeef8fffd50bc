"""Each client setting, against a real server."""

import gzip
import shutil
import socket
import subprocess
import zlib
from urllib.parse import urlsplit

import brotli
import pytest

from support import hang, response
from support.certificates import Authority
from support.curl_line import repeat
from support.daemon import reserved_port
from support.nginx import nginx_daemon
from support.preload import preload


def test_the_layers_weakest_first(project, server, nginx):
    project.suite(
        '[http]\nheaders = { a = "suite", b = "suite", c = "suite", d = "suite", accept = "text/csv" }\n'
        "insecure = false",
        t=(
            f"""get(base_url).config(#{{ headers: #{{ C: "config", d: "config" }} }}).header("d", "request").send();
            assert_ok(get("{nginx.tls_url}").send());
            assert_throws(|| get("{nginx.tls_url}").config(#{{ insecure: false }}).send());""",
            'http = { headers = { b = "test", c = "test" }, insecure = false }',
        ),
    )
    project.run("--insecure")
    sent = [server.header(name) for name in ["a", "b", "c", "d", "accept"]]
    assert sent == [["suite"], ["test"], ["config"], ["request"], ["text/csv"]]


def test_request_timeout_is_an_ordinary_error(project, server):
    server.replies["/slow"] = hang
    output = project.passes(
        """try { get(`${base_url}/slow`).config(#{ request_timeout: "50ms" }).send(); } catch (e) { print(e); }
        assert_ok(get(base_url).send());"""
    )
    assert output == [f"request failed: GET {server.url}/slow: timed out after 50ms (request_timeout)"]


def test_an_unknown_authority_is_refused_unless_insecure(project, nginx):
    assert "certificate" in project.fails(f'get("{nginx.tls_url}").send();')
    project.passes(f'get("{nginx.tls_url}").send(); get("{nginx.wrong_host_url}").send();', "--insecure")


def test_ca_file_is_relative_to_where_it_is_written(project, nginx):
    files = {"ca.pem": nginx.ca_file.read_bytes(), "deep/own.pem": nginx.ca_file.read_bytes()}
    files["deep/hook.snag"] = f'get("{nginx.tls_url}").config(#{{ ca_file: "own.pem" }}).send();'
    project.suite(
        'setup = "deep/hook.snag"\nhttp = { ca_file = "ca.pem" }', files, t=f'get("{nginx.tls_url}").send();'
    )
    project.run(project.dir, cwd=project.dir.parent)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "SSL_CERT_DIR"])
def test_the_environment_names_the_roots_and_ca_file_replaces_them(project, nginx, tmp_path, variable):
    roots = tmp_path / "roots"
    roots.mkdir()
    shutil.copy(nginx.ca_file, roots / "ca.pem")
    subprocess.run(["openssl", "rehash", roots], check=True)
    project.env[variable] = str(roots if variable == "SSL_CERT_DIR" else roots / "ca.pem")
    stranger = Authority(tmp_path, "stranger").file
    project.passes(f"""let r = get("{nginx.tls_url}"); assert_ok(r.send());
        assert_contains(assert_throws(|| r.config(#{{ ca_file: "{stranger}" }}).send()), "certificate");""")


def test_the_system_s_bundle_counts_where_its_directory_lacks_the_root(project, nginx, tmp_path):
    # The library stands in for a system whose OpenSSL has this bundle as its default.
    bundle = tmp_path / "bundle.pem"
    preload(project, f'const char *X509_get_default_cert_file(void) {{ return "{bundle}"; }}')
    project.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
    ask = f'get("{nginx.tls_url}").send();'
    assert "certificate" in project.fails(ask)

    shutil.copy(nginx.ca_file, bundle)
    project.suite(**{f"t{n}": ask for n in range(8)})
    project.run("-j", "8")
    assert "expired" in project.fails(f'get("{nginx.expired_url}").send();')
    assert "127.0.0.1'" in project.fails(f'get("{nginx.wrong_host_url}").send();')
    assert "certificate" in project.fails(ask, "--ca-file", str(Authority(tmp_path, "stranger").file))


@pytest.mark.parametrize("url", ["tls_url", "tls_http1_url"])
def test_a_trusted_connection_is_not_reused_under_other_roots(project, nginx, url):
    project.passes(f"""let r = get("{getattr(nginx, url)}");
        r.config(#{{ insecure: true }}).send(); assert_throws(|| r.send());
        r.config(#{{ ca_file: "{nginx.ca_file}" }}).send(); assert_throws(|| r.send());""")


def test_tests_share_no_tls_session_on_any_number_of_workers(project, nginx):
    script = f"""let echo = get("{nginx.tls_url}").send().json();
        assert_eq([echo.session_reused, echo.connection_requests], [".", 1]);"""
    project.suite(f'http = {{ ca_file = "{nginx.ca_file}" }}', **{f"t{n}": script for n in range(24)})
    project.run("-j", "8")


def test_a_client_certificate(project, nginx):
    project.write("both.pem", nginx.client_cert.read_bytes() + nginx.client_key.read_bytes())
    project.passes(
        f"""let r = get("{nginx.client_cert_url}");
        let pair = #{{ client_cert: "{nginx.client_cert}", client_key: "{nginx.client_key}" }};
        assert_eq(r.config(pair).send().json().client, "CN=client");
        assert_status(r.send(), 400);
        assert_ok(r.config(#{{ client_cert: "both.pem" }}).send());""",
        "--ca-file",
        str(nginx.ca_file),
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('ca_file: "absent.pem"', "cannot read ca_file absent.pem: No such file"),
        ('ca_file: "suite.toml"', "cannot read ca_file suite.toml: it holds no PEM certificate"),
        ('client_cert: "absent.pem"', "cannot read client_cert absent.pem: No such file"),
        ('client_cert: "suite.toml"', "client certificate"),
        ('client_key: "suite.toml"', "`client_key` is set, but `client_cert` is not"),
    ],
)
def test_a_bad_tls_file_is_named(project, nginx, settings, message):
    assert message in project.fails(f'get("{nginx.tls_url}").config(#{{ {settings} }}).send();')


def test_the_version_holds_whatever_connections_are_open(project, nginx):
    project.passes(
        f"""let r = get("{nginx.tls_url}"); let old = get("{nginx.tls_http1_url}");
        for pair in [["1.1", "1.1"], [(), "2"], ["1.1", "1.1"], ["2", "2"]] {{
            let res = r.config(#{{ version: pair[0] }}).send();
            assert_eq(res.version, pair[1]); assert_contains(res.json().protocol, `HTTP/${{pair[1]}}`);
        }}
        assert_eq(send_all([r, r, post("{nginx.tls_url}").json(1)]).map(|res| res.version), ["2", "2", "2"]);
        assert_eq(old.send().version, "1.1");
        assert_contains(assert_throws(|| old.config(#{{ version: "2" }}).send()), "answered in HTTP/1.1");""",
        "--insecure",
    )


def test_http_2_without_tls(project, server, tmp_path):
    with reserved_port() as port:
        site = f"server {{ listen 127.0.0.1:{port} http2; location / {{ proxy_pass {server.url}; }} }}"
        with nginx_daemon(tmp_path, site, port):
            project.passes(
                f"""for n in 0..3 {{
                    let res = post("http://127.0.0.1:{port}").json(n).send();
                    assert_eq([res.version, res.json().body], ["2", `${{n}}`]);
                }}""",
                top='http = { version = "2" }',
            )


def test_an_http_2_server_may_answer_without_reading_a_large_body(project, nginx):
    project.passes(
        f"""for n in 0..3 {{
            let res = post("{nginx.tls_url}").body(blob(500000)).send();
            assert_eq([res.version, res.json().method], ["2", "POST"]);
        }}""",
        "--insecure",
        "--timeout=20s",
    )


def test_a_missing_unix_socket_is_named(project):
    message = project.fails('get(base_url).config(#{ unix_socket: "absent.sock" }).send();')
    assert "cannot connect to unix_socket absent.sock: No such file" in message


def test_a_unix_socket(project, nginx):
    project.passes(
        'assert_eq(get("http://localhost/a").send().json().host, "localhost");',
        top=f'http = {{ unix_socket = "{nginx.unix_socket}" }}',
    )


def test_resolve_keeps_the_name_and_holds_for_one_request(project, nginx):
    port = urlsplit(nginx.tls_url).port
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.2", port))
        project.passes(
            f"""let r = get("https://snag.test:{port}").config(#{{ resolve: ["snag.test:{port}:127.0.0.1"] }});
            assert_eq(r.send().json().server_name, "snag.test");
            let local = get("{nginx.tls_url}");
            assert_throws(|| local.config(#{{ resolve: ["*:{port}:127.0.0.2"] }}).send());
            assert_ok(local.send());""",
            "--ca-file",
            str(nginx.ca_file),
        )


def test_the_proxy_setting_beats_the_environment(project, server, nginx, tinyproxy):
    project.env["NO_PROXY"] = "127.0.0.1"
    project.passes(
        f"""get(base_url).send(); get(base_url).config(#{{ proxy: "" }}).send();
        let r = get("{nginx.tls_url}").send(); assert_eq([r.status, r.header("proxy-agent")], [200, ""]);""",
        *["--proxy", tinyproxy.url, "--ca-file", str(nginx.ca_file)],
    )
    assert "tinyproxy" in server.header("via", 0)[0]
    assert server.header("via", 1) == []
    assert f"CONNECT {urlsplit(nginx.tls_url).netloc}" in tinyproxy.log()


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "ALL_PROXY"])
def test_the_proxy_variables(project, server, tinyproxy, variable):
    project.env[variable] = tinyproxy.url
    project.passes("get(base_url).send();")
    project.env["no_proxy"] = "127.0.0.1"
    project.passes("get(base_url).send();")
    assert [len(server.header("via", n)) for n in range(2)] == [1, 0]


def test_a_proxy_gets_its_login_and_nothing_else_added(project, server, servers):
    proxy = servers()
    project.passes("get(base_url).send();", "--proxy", f"http://me:pw@127.0.0.1:{proxy.port}")
    assert sorted(dict(proxy.seen[0]["headers"])) == ["accept", "host", "proxy-authorization", "user-agent"]
    assert (proxy.paths(), server.seen) == ([f"{server.url}/"], [])


def zstd_frame(content):
    """A frame with one uncompressed block, which Python cannot otherwise make."""
    return (
        b"\x28\xb5\x2f\xfd\x20"
        + bytes([len(content)])
        + (len(content) << 3 | 1).to_bytes(3, "little")
        + content
    )


@pytest.mark.parametrize(
    ("coding", "encode"),
    [
        ("GZIP", gzip.compress),
        ("deflate", zlib.compress),
        ("br", brotli.compress),
        ("zstd", zstd_frame),
        ("br, gzip", lambda content: gzip.compress(brotli.compress(content))),
        ("identity", bytes),
        ("utf-8", bytes),
        ("gzip, secret-sauce", bytes),
    ],
)
def test_a_known_coding_is_undone_and_another_passed_through(project, server, coding, encode):
    server.replies["/x"] = response(encode(b"hello"), headers=[f"Content-Encoding: {coding}"])
    output = project.passes("""let r = get(`${base_url}/x`); print(r.send().text);
        print(to_hex(r.config(#{ decompress: false }).send().bytes)); print(r.lines(1)[0]);""")
    assert output == ["hello", server.replies["/x"].partition(b"\r\n\r\n")[2].hex(), "hello"]
    assert server.header("accept-encoding") == []


@pytest.mark.parametrize(
    ("body", "charset", "message"),
    [
        (b'"\xff"', "utf-8", "response body has bytes that are not in its charset (strict_text)"),
        (b'"\x81"', "shift_jis", "response body has bytes that are not in its charset (strict_text)"),
        (b"1", "nope", "response body is in an unknown charset (strict_text)"),
        (b"\xef\xbb\xbf1", "utf-8", "response body is not valid JSON"),
    ],
)
def test_strict_text_reads_no_body_that_needs_repair(project, server, body, charset, message):
    server.replies["/x"] = response(body, headers=[f"Content-Type: text/plain; charset={charset}"])
    [error] = project.passes("""get("/x").send().json();
        let res = get("/x").config(#{ strict_text: true }).send();
        assert_status(res, 200);
        try { res.json(); } catch (error) { print(error); }""")
    assert message in error


def test_nginx_compresses_for_a_script_that_asks(project, nginx):
    (nginx.files / "long.txt").write_text("x" * 100000)
    project.passes(f"""let r = get("{nginx.url}/files/long.txt").header("accept-encoding", "gzip").send();
        assert_eq([r.header("content-encoding"), r.text.len()], ["gzip", 100000]);""")


def test_max_body_is_exact(project, httpbin):
    project.passes(
        f"""for kind in ["bytes", "stream-bytes"] {{
            assert_eq(get(`{httpbin.url}/${{kind}}/1024`).send().bytes.len(), 1024);
            let error = assert_throws(|| get(`{httpbin.url}/${{kind}}/1025`).send());
            assert_contains(error, "larger than the limit of 1 KiB (max_body)");
        }}""",
        top='http = { max_body = "1KiB" }',
    )


@pytest.mark.parametrize("algorithm", ["MD5", "SHA-256"])
def test_digest(project, httpbin, algorithm):
    project.passes(f"""let r = get("{httpbin.url}/digest-auth/auth/me/pass-1/{algorithm}");
        let right = r.config(#{{ digest: #{{ user: "me", password: "pass-1" }} }});
        let res = right.send(); assert_eq([res.json().user, res.header("www-authenticate")], ["me", ""]);
        assert_contains(right.lines(|line| line.contains("authenticated"))[-1], "authenticated");
        assert_status(r.config(#{{ digest: #{{ user: "me", password: "wrong" }} }}).send(), 401);
        assert_status(r.send(), 401);""")


def test_digest_sends_a_post_again_only_when_challenged(project, server):
    def guarded(handler):
        challenge = ['WWW-Authenticate: Digest realm="r", nonce="n", qop="auth"', "Connection: close"]
        return response("in") if "authorization" in handler.headers else response("out", 401, challenge)

    server.replies["/guarded"] = guarded
    project.passes(
        'post(base_url).body("a").send(); assert_eq(post(`${base_url}/guarded`).body("b").send().text, "in");',
        top='http = { digest = { user = "me", password = "word" } }',
    )
    assert [request["body"] for request in server.seen] == ["a", "b", "b"]


def test_the_answer_to_a_challenge_has_its_cookie_and_names_the_target_as_sent(project, server):
    def guarded(handler):
        challenge = [
            'WWW-Authenticate: Digest realm="r", nonce="n"',
            "Set-Cookie: node=7",
            "Connection: close",
        ]
        return response("in") if "authorization" in handler.headers else response("out", 401, challenge)

    server.replies["/a%2Fb"] = guarded
    project.suite(
        'http = { digest = { user = "me", password = "word" } }',
        t="get(`${base_url}/a%2fb?c=%2f`).send();\nthrow 1;",
    )
    repeat(project)
    assert server.paths() == ["/a%2Fb?c=%2F"] * 4
    assert 'uri="/a%2Fb?c=%2F"' in server.header("authorization", 1)[0]
    assert [server.header("cookie", n) for n in range(4)] == [[], ["node=7"]] * 2
