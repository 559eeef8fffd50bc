"""Reading a response: its members, its charset, and streams."""

import threading

import pytest

from support import response

GET = "let r = get(`${base_url}/x`).send();"
STREAM_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"


def test_the_members_of_a_response(project, server):
    headers = ["X-A: 1", "x-a:  2 ", "Folded: a", "\tb", "Empty:"]
    server.replies["/x"] = response(b"\xff\0", 404, headers)
    project.passes(
        GET
        + """assert_eq([r.status, r.ok, r.version, r.url, r.redirects], [404, false, "1.1", `${base_url}/x`, []]);
        assert_eq([r.text, to_hex(r.bytes), type_of(r)], ["\\uFFFD\\x00", "ff00", "Response"]);
        assert_eq([r.header("X-a"), r.header("none"), r.header_values("X-A")], ["1", "", ["1", "2"]]);
        assert_eq(r.headers, #{ "content-length": "2", "x-a": "1", folded: "a b", empty: "" });
        let bytes = r.bytes; bytes[0] = 1; assert_eq(r.bytes[0], 255);"""
    )


def test_interim_replies_and_trailers_are_not_headers(project, server):
    server.replies["/x"] = (
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\nSet-Cookie: early=1\r\n\r\n"
        b"HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nLate: 1\r\n\r\n"
    )
    project.passes(
        GET + 'assert_eq([r.status, r.text, r.headers.keys()], [201, "ok", ["transfer-encoding"]]);'
        "assert_eq(cookies(base_url), #{});"
    )


@pytest.mark.parametrize("request_source", ["head(url)", 'request("HEAD", url)', 'head(url).body("x")'])
def test_head_never_waits_for_a_body(project, server, request_source):
    server.replies["/x"] = b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n"
    project.passes(f'let url = `${{base_url}}/x`; assert_eq({request_source}.send().text, "");')


@pytest.mark.parametrize(
    ("body", "charset", "text"),
    [
        (b"\xef\xbb\xbf\xc3\xa9", "UTF-8", "é"),
        (b"\xe9", '"ISO-8859-1";', "é"),
        (b"\x80", "windows-1252", "€"),
        ("\ufeffé😀".encode("utf-16-be"), "utf-16", "é😀"),
        ("\ufeffa".encode("utf-16-le") + b"\0\xdcb\0c", "utf-16le", "a\ufffdb\ufffd"),
        ("日本".encode("shift_jis") * 3000, "Shift_JIS", "日本" * 3000),
        (b"a\xe9b", "us-ascii", "aéb"),
        (b"\x80\x81\x9f", "iso-8859-1", "€\x81Ÿ"),
        (b"\x80\xd0", "latin5", "€Ğ"),
        (b"\xa1\xdb", "tis-620", "ก\ufffd"),
        (b"\x80", "x-mac-cyrillic", "\u0410"),
        ("\\~①表".encode("cp932"), "x-sjis", "\\~①表"),
        (b'\x85\x9f\\\x81"', "Shift_JIS", '\ufffd\\\ufffd"'),
        (b'\xa2\xe8"\xb0\xa1\xa2\xe8', "euc-kr", '\ufffd"가\ufffd'),
        ("똠방".encode("cp949"), "ks_c_5601-1987", "똠방"),
        ("镕😀".encode("gb18030") + b"\x80", "GB2312", "镕😀€"),
        ("香港".encode("big5"), "csbig5", "香港"),
        (b"\\\xad\xa1", "euc-jp", "\\①"),
        ("日本".encode("iso2022_jp"), "csiso2022jp", "日本"),
        ("é".encode("utf-16-le"), "unicode", "é"),
        ("\ufeffé".encode("utf-32-be"), "utf-32", "é"),
        (b"+AOk-", "utf-7", "+AOk-"),
        (b"\xef\xbb\xbf", "latin1", "ï»¿"),
        (b"\xc3\xa9\xff", "no-such-charset", "é\ufffd"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_text_follows_the_declared_charset(project, server, body, charset, text):
    server.replies["/x"] = response(body, headers=[f"Content-Type: text/plain; Charset={charset}"])
    assert project.passes(GET + "print(r.text);") == [text]


def test_json_keeps_every_digit(project, server):
    server.replies["/x"] = response('{"a": 1, "a": [null, 9007199254740993, 18446744073709551615]}')
    assert project.passes(GET + "print(r.json().to_json());") == [
        '{"a":[null,9007199254740993,18446744073709551615]}'
    ]


def test_a_body_that_is_not_json_says_where(project, server):
    server.replies["/x"] = response("[1,\n<html>")
    message = project.fails(GET + "r.json();")
    assert "response body is not valid JSON: " in message
    assert "line 2 column 1" in message


def test_timings_are_in_order_and_a_reused_connection_has_no_phases(project, nginx):
    project.passes(
        f"""let r = get("{nginx.tls_url}").send(); let t = r.timings;
        assert(t.tls_ms > 0.0 && t.dns_ms + t.connect_ms + t.tls_ms <= t.first_byte_ms, `${{t}}`);
        assert(t.first_byte_ms <= t.total_ms && r.duration_ms == t.total_ms.to_int(), `${{t}}`);
        assert_matches(get("{nginx.tls_url}").send().timings, #{{ dns_ms: 0.0, connect_ms: 0.0, tls_ms: 0.0 }});""",
        "--insecure",
    )


def test_events_end_at_a_count_a_match_or_the_end(project, server):
    events = b": hi\n\nid: 1\nevent: a\ndata: 1\ndata: 2\n\ndata: \xff\r\n\r\ndata: three\n\n"
    server.replies["/open"] = STREAM_HEAD + events
    server.replies["/closed"] = lambda _: STREAM_HEAD + events + b"data: unfinished"
    project.passes("""let open = get(`${base_url}/open`);
        assert_eq(open.events(2),
                  [#{ event: "a", data: "1\\n2", id: "1" }, #{ event: "message", data: "\\uFFFD", id: "1" }]);
        assert_eq(open.events(|e| e.data == "three").len(), 3);
        assert_eq(open.events(0), []);
        assert_eq(get(`${base_url}/closed`).events().len(), 3);""")


def test_lines_come_from_a_real_server(project, httpbin):
    project.passes(f"""let stream = get("{httpbin.url}/stream/5");
        assert_eq(stream.lines().map(|line| parse_json(line).id), [0, 1, 2, 3, 4]);
        assert_eq(stream.lines(|line| parse_json(line).id == 1).len(), 2);""")


def test_the_closure_may_send_the_request_that_causes_the_next_event(project, server):
    triggered = threading.Event()

    def feed(handler):
        handler.wfile.write(STREAM_HEAD + b"data: ready\n\n")
        triggered.wait(10)
        handler.wfile.write(b"data: done\n\n")
        server.closing.wait()

    server.replies["/feed"] = feed
    server.replies["/trigger"] = lambda _: triggered.set() or response()
    project.passes("""let events = get(`${base_url}/feed`).events(|e| {
            if e.data == "ready" { assert_ok(post(`${base_url}/trigger`).send()); }
            e.data == "done"
        });
        assert_eq(events.len(), 2);""")
    assert server.paths() == ["/feed", "/trigger"]


def test_a_stream_follows_redirects(project, server):
    server.replies["/old"] = response("not this\n", 307, ["Location: /new"])
    server.replies["/new"] = response("this\n")
    project.passes('assert_eq(get(`${base_url}/old`).lines(), ["this"]);')


def test_a_cut_stream_fails_only_if_more_was_wanted(project, server):
    server.replies["/x"] = lambda _: b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\na\nb\n\r\n"
    project.passes('assert_eq(get(`${base_url}/x`).lines(2), ["a", "b"]);')
    assert "request failed: GET" in project.fails("get(`${base_url}/x`).lines(3);")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("get(`${base_url}/denied`).events(1)", "expected a 2xx status for a stream, got 403"),
        ("get(`${base_url}/open`).lines(-1)", "cannot be negative"),
        ('get(`${base_url}/open`).lines(|line| throw "mine")', "mine"),
        ('get(`${base_url}/open`).config(#{ request_timeout: "50ms" }).lines(9)', "timed out after 50ms"),
        ("get(`ws${base_url.sub_string(4)}`).events(1)", "request failed: GET ws://127.0.0.1"),
    ],
)
def test_the_errors_of_a_stream(project, server, call, message):
    server.replies["/denied"] = response("data: no\n\n", 403)
    server.replies["/open"] = STREAM_HEAD + b"one\n"
    assert message in project.fails(f"{call};")


@pytest.mark.parametrize("lead", range(4))
@pytest.mark.parametrize("unit", ["😀".encode(), b"\xf0\x9f\x98", b"\x80", b"\xc3\xa9\xff"])
def test_a_long_body_is_repaired_as_a_short_one_is(project, server, lead, unit):
    body = b"a" * lead + unit * 70000
    server.replies["/"] = response(body)
    script = 'assert(get(base_url).send().text == read_text("expected"));'
    project.passes(script, files={"expected": body.decode(errors="replace")})


def test_json_in_shift_jis_keeps_its_backslashes(project, server):
    body = '{"a": "在庫 \\"~\\""}'.encode("cp932")
    server.replies["/"] = response(body, headers=["Content-Type: application/json; charset=Shift_JIS"])
    assert project.passes("print(get(base_url).send().json().a);") == ['在庫 "~"']
