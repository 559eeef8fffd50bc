"""`listen`: rules, received requests, limits, and that no port outlives the attempt."""

import json
import signal
import socket
import threading
from contextlib import suppress

import pytest

from support import ping, wait_until
from support.daemon import is_listening

OPEN = "let inbox = listen();\nfn at(path) { `${this.url}${path}` }\n"
# Tells the test's own server where the listener is.
ANNOUNCE = 'get(`${base_url}/at`).query("url", inbox.url).send();'


def announced_port(project):
    wait_until(lambda: any(path.startswith("/at?") for path in project.server.paths()), "the listener")
    return int(next(path for path in project.server.paths() if path.startswith("/at?")).rpartition("%3A")[2])


def started(project, script, *arguments, top=""):
    project.suite(top, t=OPEN + ANNOUNCE + script)
    process = project.start("run", "--format", "jsonl", *arguments)
    return process, announced_port(project)


def result_of(project, process, code=1):
    return json.loads(project.finish(process, code=code).split("\n")[0])


def test_a_received_request_has_all_that_was_sent(project):
    project.passes(
        OPEN
        + """
        let answer = put(inbox.at("/a%20b?x=1+2&y=%26&y=3&flag")).header("X-Mark", ["one", "two"]).json(#{ n: 5 }).send();
        assert_eq([answer.status, answer.text], [200, ""]);
        let call = inbox.next("0s");
        assert_eq([call.method, call.path, call.text, call.bytes.len()], ["PUT", "/a%20b", `{"n":5}`, 7]);
        assert_eq(call.query, #{ x: "1 2", y: ["&", "3"], flag: "" });
        assert_eq([call.header("X-MARK"), call.headers["x-mark"], call.header("none")], ["one", "one", ""]);
        assert_eq(call.json(), #{ n: 5 });
        assert_matches(inbox.requests, [#{ method: "PUT", json: #{ n: 5 } }]);
        assert_matches(inbox.url, regex("^http://127.0.0.1:[0-9]+$"));"""
    )
    project.run("check")


def test_the_first_rule_that_matches_and_is_not_used_up_answers(project):
    project.passes(
        OPEN
        + """
        inbox.on("POST", "/charges", #{ status: 503, times: 2 });
        inbox.on("post", "/charges", #{ status: 201, json: #{ id: 1 }, headers: #{ "x-try": [1, ""] } });
        inbox.on("GET", regex("^/users/[0-9]+$"), #{ body: "a user" });
        inbox.on("GET", "/a b", #{ status: 204 });
        inbox.on("*", anything(), #{ status: 418, json: [], headers: #{ "Content-Type": "text/x" } });
        let charge = post(inbox.at("/charges?retry=1"));
        assert_eq([charge.send().status, charge.send().status], [503, 503]);
        let made = charge.send();
        assert_eq([made.status, made.json(), made.header("content-type")], [201, #{ id: 1 }, "application/json"]);
        assert_eq(made.header_values("x-try"), ["1", ""]);
        assert_eq(get(inbox.at("/users/7")).send().text, "a user");
        assert_status(get(inbox.at("/a b")).send(), 204);
        assert_eq(get(inbox.at("/users/x")).send().header_values("content-type"), ["text/x"]);"""
    )
    project.run("check")


@pytest.mark.slow
def test_a_delayed_answer_holds_up_no_other_and_not_the_end_of_the_test(project):
    project.passes(
        OPEN
        + """
        inbox.on("GET", "/never", #{ delay: "10m" });
        inbox.on("GET", "/slow", #{ delay: "200ms" });
        inbox.on("GET", "/quick", #{});
        let impatient = get(inbox.at("/never")).config(#{ request_timeout: "300ms" });
        assert_contains(assert_throws(|| impatient.send()), "request_timeout");
        assert(get(inbox.at("/slow")).send().duration_ms >= 200);
        assert_ok(get(inbox.at("/quick")).send());"""
    )


def test_next_takes_the_oldest_that_matches_and_leaves_the_others(project):
    project.passes(
        OPEN
        + """
        post(inbox.at("/text")).body("no json").send();
        for n in 1..=3 { post(inbox.at(`/${n}`)).json(#{ n: n }).send(); }
        assert_eq(inbox.next("0s", #{ json: #{ n: 2 } }).path, "/2");
        assert_eq(inbox.next("0s", |call| call.json.n > 1).path, "/3");
        assert_eq([inbox.next("0s").path, inbox.next("0s").path], ["/text", "/1"]);
        assert_contains(assert_throws(|| inbox.next("10ms")), "no further request came");
        try { inbox.next("0s"); } catch (error) { assert_contains(error, "(taken already)"); }
        assert_eq(inbox.requests.len(), 4);"""
    )


def test_next_fails_when_time_is_up_and_shows_what_came(project):
    message = project.fails(
        OPEN + 'post(inbox.at("/a")).json(#{ n: 1 }).send(); inbox.next("50ms", #{ path: "/b" });'
    )
    assert 'within 50ms that matches #{"path": "/b"}; 1 came:\n  POST /a {"n":1}' in message


def test_next_wakes_for_a_chunked_request_whose_sender_gets_its_answer_though_the_test_ends(project):
    process, port = started(project, 'assert_eq(inbox.next("50s").text, "abcd");')
    with socket.create_connection(("127.0.0.1", port)) as sender:
        sender.sendall(b"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n")
        sender.sendall(b"2\r\ncd\r\n0\r\n\r\n")
        assert sender.recv(100).startswith(b"HTTP/1.1 200")
    project.finish(process)


def test_a_request_that_no_rule_answers_gets_404_and_fails_the_test_at_its_end(project):
    script = """inbox.on("GET", "/a", #{ times: 1 });
        for path in ["/a", "/a", "/other?x=1"] { print(get(inbox.at(path)).send().status); }"""
    project.suite(t=OPEN + script)
    result = project.results(code=1)["t"]
    assert result["output"] == ["200", "404", "404"]
    assert result["message"].endswith("to 2 requests that no rule was left for:\n  GET /a\n  GET /other?x=1")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ('inbox.on("GET", "a", #{})', "must begin with `/`"),
        ('inbox.on("GET", "/a?b=1", #{})', "have no query"),
        ('inbox.on("GET", |path| true, #{})', "must be a string, `regex(…)` or `anything()`"),
        ('inbox.on("GET", "/", #{ stauts: 1 })', "unknown option `stauts` of a reply"),
        ('inbox.on("GET", "/", #{ status: 99 })', "must be from 200 to 599"),
        ('inbox.on("GET", "/", #{ json: 1, body: "" })', "not both"),
        ('inbox.on("GET", "/", #{ headers: #{ a: "b\\r\\nc: d" } })', "cannot hold a line break"),
        ('inbox.next("1s", #{ body: "" })', "no request could match a pattern with the key `body`"),
        ('assert_throws(|| inbox.next("soon"))', "soon"),
        ('listen(#{ port: "{port:bank}" })', 'must be a number, not "{port:bank}"'),
        ("listen(#{ port: 65536 })", "must be from 0 to 65535"),
        ('listen(#{ host: "snag.test" })', "the host must be an IP address"),
        ('listen(#{ port: inbox.url.split(":")[2] })', "Address already in use; tests that share a port"),
    ],
)
def test_a_mistaken_call_says_what_is_wrong(project, call, complaint):
    assert complaint in project.fails(OPEN + call)


def test_tests_in_turn_can_listen_on_one_port(project, closed_port):
    script = f'let bank = listen(#{{ port: "{closed_port}", host: "localhost" }}); assert_ok(get(bank.url).send());'
    project.suite(a=script, b=script, c=script)
    project.run("--jobs=1")


def test_a_listener_is_not_reached_through_the_environments_proxy(project, servers):
    proxy = servers()
    project.env["http_proxy"] = proxy.url
    project.passes('for inbox in [listen(), listen()] { get(inbox.url).send(); inbox.next("0s"); }')
    assert proxy.seen == []


def test_one_from_before_all_serves_the_tests_and_is_judged_after_after_all(project):
    files = {
        "before.snag": 'let bank = listen(); bank.on("GET", "/rate", #{ json: 2 }); let bank_url = bank.url;',
        "after.snag": "assert_eq(bank.requests.len(), 8);",
    }
    hooks = 'before_all = "before.snag"\nafter_all = "after.snag"'
    tests = {f"t{n}": "assert_eq(get(`${bank_url}/rate`).send().json(), 2);" for n in range(8)}
    project.suite(hooks, files, **tests)
    project.run("--jobs=4")
    project.write("t0.snag", "get(`${bank_url}/stray`).send();")
    assert "GET /stray" in project.run(code=1)


@pytest.mark.slow
def test_the_port_closes_when_the_test_times_out(project):
    project.suite(
        first=(OPEN + ANNOUNCE + 'try { inbox.next("10m"); } catch { }', 'timeout = "1s"'),
        second=ping("second") + 'eventually("50s", || read_text("go") != "");',
    )
    process = project.start("--jobs=1")
    project.server.wait_for("/second")
    assert not is_listening(announced_port(project))
    project.write("go", "on")
    assert "timed out" in project.finish(process, code=1)


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_the_port_closes_with_snag_though_a_command_was_started_beside_it(project, number, code):
    process, port = started(project, 'exec(["sh", "-c", "sleep 600 &"]);' + ping("up") + 'inbox.next("10m");')
    project.server.wait_for("/up")
    assert is_listening(port)
    process.send_signal(number)
    project.finish(process, code=code)
    assert not is_listening(port)


@pytest.mark.slow
def test_a_flood_of_requests_fails_the_test_at_the_limit(project):
    process, port = started(project, 'eventually("10m", || read_text("go") != "");')
    with socket.create_connection(("127.0.0.1", port)) as sender:

        def discard_answers():
            with suppress(OSError):
                while sender.recv(1 << 16):
                    pass

        reader = threading.Thread(target=discard_answers)
        reader.start()
        with suppress(OSError):
            sender.sendall(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n" * 100_010)
        reader.join()
    project.write("go", "on")
    result = result_of(project, process)
    assert "received more than the limit of 100000 requests" in result["message"]
    assert [request["number"] for request in result["activities"]] == list(range(99_981, 100_001))


def test_a_body_past_the_limit_is_cut_off_and_cannot_be_polled_away(project):
    process, port = started(project, 'eventually("10m", || inbox.next("10m"));')
    with socket.create_connection(("127.0.0.1", port)) as sender, pytest.raises(OSError):
        sender.sendall(b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1000000000\r\n\r\n")
        for _ in range(200):
            sender.sendall(bytes(1 << 20))
    assert "received more than the limit of 128 MiB" in result_of(project, process)["message"]


def test_many_tests_listen_and_are_called_from_many_connections_at_once(project):
    script = """
        inbox.on("POST", regex("^/[0-4]$"), #{ status: 201, delay: "5ms" });
        inbox.on("POST", anything(), #{ status: 202 });
        let calls = [];
        for n in 0..10 { calls.push(post(inbox.at(`/${n}`)).json(n)); }
        assert_eq(send_all(calls).filter(|answer| answer.status == 201).len(), 5);
        for n in 0..10 { assert_eq(inbox.next("0s", #{ path: `/${n}` }).json(), n); }"""
    project.suite(**{f"t{n}": OPEN + script for n in range(40)})
    assert len(project.results("--jobs=20")) == 40


def test_rules_are_added_and_requests_read_while_others_arrive(project):
    script = """for n in 0..200 { inbox.on("*", anything(), #{ delay: `${n % 2}ms`, times: if n < 199 { 1 } else { 999 } }); inbox.requests; }
        get(`${base_url}/ready`).send();
        inbox.next("50s", #{ path: "/last" });"""
    process, port = started(project, 'inbox.on("GET", "/early", #{ delay: "1ms" });' + script)

    def call(path):
        with socket.create_connection(("127.0.0.1", port)) as sender:
            sender.sendall(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
            return sender.recv(100)

    project.server.wait_for("/at?url=" + f"http%3A%2F%2F127.0.0.1%3A{port}")
    while "/ready" not in project.server.paths():
        assert call("/early").startswith(b"HTTP/1.1 200")
    call("/last")
    project.finish(process)


def test_a_failure_shows_the_received_requests_masked_though_the_script_never_looked(project):
    process, port = started(project, 'eventually("50s", || read_text("go") != ""); fail(read_text("go"));')
    body = b'{"event":"paid","client_secret":"body-41c9d2"}'
    head = b"POST /hook?token=query-8d21e7 HTTP/1.0\r\nAuthorization: Bearer header-7f3a9c\r\nContent-Length: %d\r\n\r\n"
    with socket.create_connection(("127.0.0.1", port)) as sender:
        sender.sendall(head % len(body) + body)
        sender.recv(100)
    project.write("ready", "saw body-41c9d2 query-8d21e7 header-7f3a9c").rename(project.dir / "go")
    result = result_of(project, process)
    assert "saw *** *** *** (line" in result["message"]
    assert result["activities"] == [
        {
            "kind": "request",
            "number": 1,
            "summary": f"POST http://127.0.0.1:{port}/hook?token=*** -> 200",
            "detail": 'authorization: ***\ncontent-length: 46\n\n{"event":"paid","client_secret":"***"}',
        }
    ]


def test_a_rule_can_have_several_paths(project):
    script = """
        inbox.on("GET", one_of(["/a", regex("^/b/")]), #{ status: 201 });
        inbox.on("GET", of_type("string"), #{ status: 202 });
        print(["/a", "/b/1", "/c"].map(|path| get(inbox.at(path)).send().status));
        print(assert_throws(|| inbox.on("GET", one_of(["/a", |path| true]), #{})));"""
    statuses, refusal = project.passes(OPEN + script)
    assert statuses == "[201, 201, 202]"
    assert "a rule's path must be a string, `regex(…)` or `anything()`, or `one_of` those" in refusal


def test_a_reply_may_state_its_true_length(project):
    script = """
        inbox.on("GET", "/a", #{ body: "é", headers: #{ "Content-Length": 2 } });
        assert_eq(get(inbox.at("/a")).send().text, "é");
        inbox.on("GET", "/b", #{ body: "é", headers: #{ "Content-Length": 1 } });"""
    assert "cannot send header `Content-Length` with that value (line 6," in project.fails(OPEN + script)


def test_a_pattern_names_a_header_in_any_letter_case(project):
    script = """
        get(inbox.url).header("x-trace", "7").send();
        let call = inbox.next("0s", #{ headers: #{ "X-Trace": "7", "X-Other": absent() } });
        assert_matches(inbox.requests, [#{ headers: #{ "X-Trace": absent() } }]);"""
    message = project.fails(OPEN + script)
    assert "X-Trace" in message
    assert "(line 6," in message
