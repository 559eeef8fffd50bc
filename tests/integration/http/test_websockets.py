"""WebSocket, against Python's `websockets`, and against scripted servers for what no real one would send."""

import base64
import gzip
import hashlib
import signal

import pytest

from support import hang, ping, response, wait_until
from support.websocket_server import run_websocket_server


@pytest.fixture
def peer(tmp_path):
    with run_websocket_server(tmp_path) as server:
        yield server


def opened(peer, path, more=""):
    return f'let socket = get("{peer.url}{path}"){more}.websocket();\n'


def accept(*frames, headers=(), proof=None, then=hang):
    """A reply that agrees to the upgrade, sends the frames, and waits."""

    def reply(handler):
        key = handler.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        answer = proof or base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        lines = ["HTTP/1.1 101 Yes", "Upgrade: WebSocket", "Connection: keep-alive, Upgrade", *headers]
        handler.wfile.write(
            "\r\n".join([*lines, f"Sec-WebSocket-Accept: {answer}", "", ""]).encode() + b"".join(frames)
        )
        then(handler)

    return reply


SCRIPTED = "let socket = get(`${base_url}/ws`).websocket();\n"
ROUND_TRIPS = """
    socket.send("héllo");
    assert_eq(socket.receive("30s"), "héllo");
    socket.send(blob(3, 255));
    socket.send("");
    assert_eq([socket.receive("30s"), socket.receive("30s")], [blob(3, 255), ""]);
    socket.send_json(#{ n: [1] });
    assert_eq(socket.receive_json("30s"), #{ n: [1] });
    let large = blob(5000000, 7);
    for turn in 0..3 { socket.send(large); }
    for turn in 0..3 { assert(socket.receive("30s") == large); }
    socket.close(4000, "done");
    assert_eq(socket.closed("30s"), #{ code: 4000, reason: "done" });"""


@pytest.mark.slow
@pytest.mark.parametrize("proxied", [False, True], ids=["direct", "proxied"])
@pytest.mark.parametrize("scheme", ["ws", "wss", "http", "https"])
def test_messages_of_each_kind_and_size_come_back(project, peer, tinyproxy, scheme, proxied):
    address = (peer.tls_url if scheme in ("wss", "https") else peer.url).partition("://")[2]
    settings = f'ca_file: "{peer.ca_file}", proxy: "{tinyproxy.url if proxied else ""}"'
    project.passes(
        f'let socket = get("{scheme}://{address}/echo").config(#{{ {settings} }}).websocket();{ROUND_TRIPS}'
    )
    project.run("check")
    assert (f"CONNECT {address} " in tinyproxy.log()) == proxied
    wait_until(lambda: peer.closes == [(4000, "done")], "the server to see the close")


def test_an_untrusted_certificate_is_refused(project, peer):
    assert "certificate" in project.fails(f'get("{peer.tls_url}/echo").websocket();')


def test_the_upgrade_has_the_requests_headers_query_and_cookies(project, peer):
    project.server.replies["/login"] = response(headers=["Set-Cookie: user=ada"])
    more = '.query("a", "b c").bearer("t").header("sec-websocket-protocol", "other, chat")'
    project.passes(
        ping("login")
        + opened(peer, "/request", more)
        + """assert_eq(socket.protocol, "chat");
        assert_matches(socket.receive_json("30s"), #{
            path: "/request?a=b%20c",
            headers: #{ authorization: "Bearer t", cookie: "user=ada", "x-suite": "1" },
        });"""
        + ping("after"),
        top='http.headers.x-suite = "1"',
    )
    assert project.server.header("cookie") == ["user=ada; seat=12"]


def test_a_login_in_the_url_is_sent_and_no_subprotocol_is_an_empty_one(project, peer):
    project.passes(f"""let socket = get("{peer.url.replace("//", "//ada:p%40ss@")}/request").websocket();
        assert_eq(socket.receive_json("30s").headers.authorization, basic("ada", "p@ss"));
        assert_eq(socket.protocol, "");""")


def test_a_proxys_credentials_do_not_go_through_the_tunnel(project, peer, tinyproxy):
    more = f'.header("proxy-authorization", "Basic eDp5").config(#{{ proxy: "{tinyproxy.url}" }})'
    project.passes(
        opened(peer, "/request", more)
        + 'assert("proxy-authorization" !in socket.receive_json("30s").headers);'
    )


def test_fragments_are_joined_and_a_ping_between_them_is_answered(project, peer):
    project.passes(
        opened(peer, "/fragments")
        + 'assert_eq(socket.receive("30s"), "fragments é"); assert_eq(socket.receive("30s").to_array(), [0, 1, 255]);'
    )


def test_a_pattern_passes_over_other_messages(project, peer):
    project.passes(
        opened(peer, "/feed")
        + """assert_eq(socket.receive_json("30s", #{ type: "order" }).id, 7);
        socket.send("one"); socket.send("two");
        assert_eq(socket.receive("30s", regex("^t")), "two");"""
    )


@pytest.mark.slow
def test_time_running_out_can_be_caught_and_shows_what_came(project, peer):
    script = """assert_eq(socket.receive("30s"), "hello");
        print(assert_throws(|| socket.receive_json("1s", #{ type: "refund" })));
        socket.send("still open");
        assert_eq(socket.receive("30s"), "still open");
        assert_contains(assert_throws(|| socket.closed("0s")), "no close came within 0s");"""
    assert project.passes(opened(peer, "/feed") + script) == [
        'assertion failed: no message came within 1s that matches #{"type": "refund"}; 4 messages were passed over:'
        '\n  {"type":"tick"}\n  (2 bytes of binary data)\n  {"type":"order","id":7}\n  bye'
    ]


def test_a_server_that_never_stops_talking_does_not_prolong_a_wait(project, peer):
    assert "no message came within 200ms" in project.fails(
        opened(peer, "/chatter") + 'socket.receive("200ms", "x");'
    )


@pytest.mark.parametrize("code", [1000, 1012, 4001])
def test_the_servers_close_comes_after_its_last_message_and_is_answered(project, peer, code):
    output = project.passes(
        opened(peer, "/close")
        + f"""socket.send("{code}");
        assert_eq(socket.receive("30s"), "last words");
        print(assert_throws(|| socket.receive("30s")));
        print(assert_throws(|| socket.send("more")));
        assert_eq(socket.closed("0s"), #{{ code: {code}, reason: "as asked" }});
        socket.close();"""
    )
    cause = f"the server closed the WebSocket with code {code} (as asked)"
    assert output == [f"assertion failed: no message came: {cause}", f"cannot send: {cause}"]
    wait_until(lambda: [close[0] for close in peer.closes] == [code], "the server to see the answer")


def test_sending_to_a_server_that_has_closed_tells_its_code(project):
    project.server.replies["/ws"] = accept(b"\x88\x02\x0f\xa0", then=lambda handler: None)
    message = project.fails(SCRIPTED + 'loop { socket.send("more"); sleep_ms(10); }')
    assert "cannot send: the server closed the WebSocket with code 4000" in message


@pytest.mark.parametrize("call", ["receive", "closed"])
def test_a_dropped_connection_is_an_error(project, peer, call):
    message = project.fails(
        opened(peer, "/drop") + f'socket.receive("30s"); socket.send("now"); socket.{call}("30s");'
    )
    assert "connection was dropped without a close" in message


def test_an_endless_message_meets_max_body(project, peer):
    message = project.fails(
        opened(peer, "/endless", '.config(#{ max_body: "2MiB" })') + 'socket.receive("50s");'
    )
    assert "a message is larger than the limit of 2 MiB (max_body)" in message


def test_an_endless_message_meets_the_memory_limit(project, peer):
    assert "memory" in project.fails(opened(peer, "/endless") + 'socket.receive("50s");', "--max-memory=4MiB")


def test_a_message_of_just_max_body_is_received(project, peer):
    more = ".config(#{ max_body: 1000 })"
    project.passes(
        opened(peer, "/echo", more) + 'socket.send(blob(1000)); assert_eq(socket.receive("30s").len(), 1000);'
    )


@pytest.mark.parametrize("script", ['socket.receive("10m");', "loop { socket.send(blob(1000000)); }"])
@pytest.mark.slow
def test_the_tests_timeout_ends_a_wait_and_cannot_be_caught(project, peer, script):
    project.suite('timeout = "500ms"', t=opened(peer, "/deaf") + f"try {{ {script} }} catch {{ }}")
    assert project.results(code=1)["t"]["status"] == "timed_out"


def test_an_interrupt_ends_a_wait_and_the_socket_is_closed(project, peer):
    project.suite(t=opened(peer, "/echo") + ping("up") + 'socket.receive("10m");')
    process = project.start()
    project.server.wait_for("/up")
    process.send_signal(signal.SIGINT)
    project.finish(process, code=130)
    wait_until(lambda: peer.closes == [(1001, "")], "the server to see the close")


def test_one_from_before_all_is_open_in_after_all(project, peer):
    files = {
        "before.snag": opened(peer, "/echo") + 'socket.send("kept");',
        "after.snag": 'assert_eq(socket.receive("30s"), "kept");',
    }
    project.passes("", top='before_all = "before.snag"\nafter_all = "after.snag"', files=files)


BODY = b'{"error":"no seat"}'
REFUSALS = {
    "length": response(BODY, 403),
    "chunked": b"HTTP/1.1 403 No\r\nTransfer-Encoding: chunked\r\n\r\n4\r\n%b\r\nf\r\n%b\r\n0\r\n\r\n"
    % (BODY[:4], BODY[4:]),
    "compressed": response(gzip.compress(BODY), 403, ["Content-Encoding: gzip"]),
    "until closed": lambda handler: b"HTTP/1.1 403 No\r\n\r\n" + BODY,
}


@pytest.mark.parametrize("reply", REFUSALS.values(), ids=REFUSALS)
def test_a_refused_upgrade_shows_the_response(project, reply):
    project.server.replies["/ws"] = reply
    project.suite(t=SCRIPTED)
    result = project.results(code=1)["t"]
    assert f"refused the WebSocket upgrade with status 403\n  {BODY.decode()}" in result["message"]
    assert result["exchanges"][0]["response"]["body"] == BODY.decode()
    assert project.server.header("upgrade") == ["websocket"]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (response("", 302, ["Location: /elsewhere"]), "refused the WebSocket upgrade with status 302"),
        (accept(proof="x"), "does not answer the key that was sent"),
        (accept(headers=["Sec-WebSocket-Protocol: chat"]), "a subprotocol that was not offered"),
        (accept(headers=["Sec-WebSocket-Extensions: permessage-deflate"]), "chose a WebSocket extension"),
        (lambda handler: b"HTTP/1.1 101 Yes\r\n", "closed before the end of the response's headers"),
        (lambda handler: b"x" * 2_000_000, "headers are larger than the limit of 1 MiB"),
        (accept(b"\x81\x02\xff\xfe"), "text that is not UTF-8"),
        (accept(b"\x83\x00"), "a malformed frame"),
        (accept(b"\x82\x7f\x7f" + b"\xff" * 7 + b"x"), "larger than the limit of 256 MiB (max_body)"),
        (accept(b"\x81\x02hi"), "the message is not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_server_that_breaks_the_rules_gets_a_clear_error(project, reply, complaint):
    project.server.replies["/ws"] = reply
    assert complaint in project.fails(SCRIPTED + 'socket.receive_json("30s");')


def test_request_timeout_bounds_the_upgrade(project):
    project.server.replies["/ws"] = hang
    assert "(request_timeout)" in project.fails(SCRIPTED, top='http.request_timeout = "200ms"')


def test_a_closed_port_is_an_error_of_the_request(project, closed_port):
    assert "Connection refused" in project.fails(f'get("ws://127.0.0.1:{closed_port}").websocket();')


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ("post(base_url).websocket()", "only a GET with no body"),
        ('socket.receive("1s", #{ a: 1 })', "use `receive_json`"),
        ('socket.close(1006, "")', "a close code must be from"),
        ('socket.close(); socket.send("a")', "the script has closed this WebSocket"),
    ],
)
def test_a_mistaken_call_says_what_is_wrong(project, peer, call, complaint):
    assert complaint in project.fails(opened(peer, "/echo") + call)


def test_a_failure_shows_the_upgrade_and_the_latest_messages_masked(project, peer):
    project.server.replies["/ws"] = accept(b'\x81\x1b{"token":"received-7f3a9c"}')
    project.write("hello", '{"password":"sent-41c9d2"}')
    script = (
        'socket.send(read_text("hello")); let seen = socket.receive("30s"); fail(seen.sub_string(10, 15));'
    )
    project.suite(t=SCRIPTED + script)
    stdout = project.run(code=1)
    assert f"GET {project.server.url}/ws -> 101" in stdout
    assert 'socket 1 sent: {"password":"***"} socket 1 received: {"token":"***"}' in " ".join(stdout.split())
    assert "7f3a9c" not in stdout
    assert "41c9d2" not in stdout


def test_base_url_may_be_a_websocket_address(project, peer):
    script = """
        http_defaults(#{ bearer: "token-5e1f0a" });
        let headers = get("/request").websocket().receive_json("30s").headers;
        assert_eq(headers.authorization, "Bearer token-5e1f0a");"""
    project.passes(script, "--var", "base_url=ws://" + peer.url.partition("://")[2])
