"""Slips in a script that must not pass, each beside the nearest correct script, which must."""

import json

import pytest

from support.server import response

GET = "let res = get(`${base_url}/x`).send();\n"
JSON = ["Content-Type: application/json"]
EVENTS = ["Content-Type: text/event-stream"]


@pytest.fixture(autouse=True)
def service(server):
    body = {"id": 7, "total": 30, "active": False, "note": None, "tags": ["b", "a"], "items": [{"n": 1}]}
    server.replies["/x"] = response(json.dumps(body), headers=JSON)
    server.replies["/broken"] = response("oops", 500)


@pytest.mark.parametrize(
    "script",
    [
        "res.status == 404;",
        "res.status == 404",
        "res.status == 404; print(1);",
        "!res.ok;",
        "res.json().active;",
        'res.text.contains("nope");',
        'contains(res.text, "nope");',
        'matches(res.text, "^x");',
        'for m in [#{ contains: |x| false }, #{}] { m.contains("a"); }',
        "let m = #{ contains: |x| 1 }; contains([2], m.contains(1));",
        '"c" in res.json().tags;',
        '"a" !in res.json().tags;',
        "res.ok && res.json().id > 9;",
        "!res.ok || res.status >= 400;",
        "get(`${base_url}/broken`).send().ok;",
        "res.json().items.all(|item| item.n > 1);",
        "res.json().items.all(|item| { let n = item.n; n > 1 });",
        "let fine = res.status == 404; fine; print(1);",
        "if res.ok { res.status == 404 }",
        "if res.ok { res.status == 404; } print(1);",
        'switch res.status { 200 => res.text == "", _ => () }',
        'for tag in res.json().tags { tag == "b" }',
        "fn check(r) { r.status == 404; print(1); } check(res);",
        "fn check(r) { r.status == 404; } check(res); print(1);",
        "fn check(r) { r.status == 404; } fn outer(r) { check(r) } outer(res);",
        "let check = |r| { r.status == 404; }; check.call(res);",
        'res.json().tags.for_each(|| this == "b");',
        'res.json().tags.map(|tag| tag == "b");',
        'eval("res.status == 404");',
        "on_teardown(|| res.status == 404);",
        "fn teardown() { res.status == 404 }",
        'eventually("20ms", || { res.status == 404; true });',
    ],
)
def test_a_dropped_check_that_is_false_fails(project, script):
    assert "this check is false; write `assert(…)` around it" in project.fails(GET + script)


@pytest.mark.parametrize(
    "script",
    [
        "res.status == 200; res.ok; res.text.contains(`30`); !res.json().active",
        "fn no() { false } no(); no()",
        "let m = #{ contains: |x| false, is_empty: || [1].is_empty() }; m.contains(1); m?.is_empty(); m.contains(2)",
        "fn ask(m) { m.contains(1); } ask(#{ contains: |x| false });",
        "fn is_gone(r) { r.status == 404 } is_gone(res); print(1);",
        "fn is_gone(r) { r.status == 404; } assert(!is_gone(res)); if is_gone(res) { fail(1); }",
        "fn act() { print(1); false } res.ok && act(); !res.ok && act();",
        "!res.ok && delete(base_url).send().ok;",
        "let flags = [false, false]; flags.pop(); flags.remove(0);",
        'field(res.json(), "active"); parse_json("false"); res.json().get("active");',
        "res.json().tags.filter(|tag| { tag == `a`; }); res.json().tags.some(|tag| { print(tag); false });",
        "let found = if res.ok { res.status == 404 } else { true }; loop { break false; }",
        "try { res.status == 404; } catch { } print(1);",
        "on_teardown(|| { if res.ok { return false; } fail(1) });",
    ],
)
def test_a_statement_that_hides_nothing_passes(project, script):
    project.passes(GET + script)


def test_a_hooks_function_with_the_name_of_a_predicate_may_return_false(project):
    files = {"h.snag": "fn matches(a, b) { false }"}
    project.passes("matches(1, 2); matches(1, 2)", top='setup = "h.snag"', files=files)


@pytest.mark.parametrize("key", ["setup", "before_each", "teardown"])
@pytest.mark.parametrize(
    ("slip", "message"),
    [("1 == 2;", "check is false"), ("return false;", "returned false"), ("get(base_url)", "never sent")],
)
def test_the_rules_hold_in_a_hook(project, key, slip, message):
    assert message in project.fails("", top=f'{key} = "h.snag"', files={"h.snag": slip})


@pytest.mark.parametrize(
    ("module", "message"),
    [("1 == 2;", "check is false"), ("exit(2);", "exit(2)"), ("fn run() { get(base_url); 1 }", "never sent")],
)
def test_the_rules_hold_in_a_module(project, module, message):
    assert message in project.fails('import "m" as m; m::run();', files={"m.snag": module})


def test_the_failure_names_the_line_of_the_slip(project):
    assert "(line 3, " in project.fails(GET + "res.ok;\nres.status == 404;\nprint(1);")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("return false;", "the script returned false"),
        ("fn no() { false } return no();", "the script returned false"),
        ("if 1 > 2 { true } else { false }", "the script returned false"),
        ("try { return false; } catch { }", "the script returned false"),
        ("fn setup() { return false; } print(1);", "the script returned false"),
        ("exit(1);", "the script ended with exit(1)"),
        ("fn stop() { try { exit(false); } catch { } } stop();", "the script ended with exit(false)"),
        ("fn check() { assert(false); } check; print(1);", "this function is never called"),
        ("|| assert(false);", "this function is never called"),
        ("fn clean() { } on_teardown(|| clean);", "this function is never called"),
    ],
)
def test_a_script_that_ends_by_saying_no_fails(project, script, message):
    assert message in project.fails(script)


@pytest.mark.parametrize("ending", ["exit();", "exit(0);", "exit(true);", "return;", "return true;"])
def test_a_script_may_end_early(project, ending):
    project.passes(ending + " fail(1);")


@pytest.mark.parametrize(
    "script",
    [
        "get(base_url);",
        "get(base_url); print(1);",
        'let req = get(base_url); req.bearer("abcdef"); req.send();',
        "let req = get(base_url); req; print(1);",
        'fn api(path) { get(base_url + path) } api("/x"); print(1);',
        'fn api(path) { return get(base_url + path); } api("/x")',
        "on_teardown(|| delete(base_url));",
        "on_teardown(|| { try { delete(base_url); } catch { } });",
        'on_teardown(Fn("delete").curry(base_url));',
        "fn teardown() { delete(base_url) } print(1);",
        "for id in [1] { delete(`${base_url}/${id}`) }",
        "[1].for_each(|| delete(base_url));",
        "[1].map(|id| delete(base_url));",
        "[get(base_url), get(base_url)]; print(1);",
        'eventually("1s", || get(base_url));',
        "assert_throws(|| { get(base_url); 1 });",
    ],
)
def test_a_dropped_request_fails(project, server, script):
    assert "this request is never sent; add `.send()`" in project.fails(script)
    assert server.seen == []


def test_a_request_that_is_kept_or_was_sent_may_be_let_go(project):
    project.passes("""let spare = get(base_url);
        fn run(request) { request.send(); request }
        run(get(base_url));
        let queue = [get(base_url)];
        queue.pop();
        send_all([1].map(|n| get(base_url)));""")


@pytest.mark.parametrize(
    "script",
    [
        "assert_eq(a.sort(), b.sort());",
        "assert_eq(sort(a), ());",
        "assert(a.sort() == b.sort());",
        "a.sort() == b.sort();",
        "assert_ne(a.sort(), b);",
        "let left = a.sort(); let right = b.sort(); assert_eq(left, right);",
        "fn ordered(list) { list.sort() } assert_matches(ordered(a), ordered(b));",
        "assert_throws(|| assert_eq(a.sort(), b));",
    ],
)
def test_an_assertion_on_the_result_of_an_in_place_function_fails(project, script):
    assert "`sort` changes its value in place and gives `()`" in project.fails(
        "let a = [1]; let b = [2];" + script
    )


def test_an_assertion_after_an_in_place_function_passes(project):
    project.passes(
        "let a = [2, 1]; a.sort(); assert_eq(a, [1, 2]); assert_eq(a.pop(), 2); assert_eq([].pop(), ());"
    )


@pytest.mark.parametrize(
    "script",
    [
        "assert_eq(body.totl, body.totl);",
        'assert_eq(body["totl"], body["totl"]);',
        'assert_ne(body.totl, "");',
        "assert(body.totl != 0);",
        "assert(!(body.totl > 0));",
        "assert(res.ok && res.json().totl != 0);",
        "assert(![1].contains(body.totl));",
        "assert_eq([body.totl], [body.totl]);",
        "assert_eq(`${body.totl}`, ``);",
        "assert_contains(body.totl, `x`);",
        "assert_matches(body.totl, anything());",
        "body.totl.assert_ne(1);",
        'assert_snapshot("s", body.totl);',
        "body.totl != 0;",
        "fn check(order) { assert_ne(order.totl, 0); } check(body);",
        "[body].for_each(|| assert_ne(this.totl, 0));",
        'eventually("20ms", || assert_ne(body.totl, 0));',
    ],
)
def test_an_assertion_on_a_missing_key_fails_with_the_keys_that_are_there(project, script):
    message = project.fails(GET + "let body = res.json();" + script, "--update-snapshots")
    assert "there is no key `totl`; the keys are " in message
    assert "`total`" in message
    assert "(did you mean `total`?)" in message


@pytest.mark.parametrize(
    "script",
    [
        "let a = body.totl; let b = body.totl; assert_eq(a, b);",
        'let a = body.totl; assert(a != "");',
        "fn same(a, b) { assert_eq(a, b) } same(body.totl, body.totl);",
        "fn total(order) { order.totl } assert_ne(total(body), 0);",
    ],
)
def test_a_missing_key_is_traced_through_variables_and_helpers(project, script):
    assert "there was no key `totl` when line 2 read it" in project.fails(
        GET + "let body = res.json();" + script
    )


@pytest.mark.parametrize(
    "script",
    [
        "assert_eq(body.nope, ()); assert_eq((), body.nope); assert(body.nope == ());",
        "let expected = (); assert_eq(body.nope, expected); assert(body.nope == expected);",
        "let found = body.nope; assert_eq(found, ()); assert_eq(found, body.note);",
        "assert_eq(body.nope ?? 2, 2); assert_ne(body?.nope, 1); assert_ne(body.nope?.deeper, 1);",
        'assert_eq(body.get("a"), body.get("b"));',
        "assert(body.items.all(|item| item.deleted != true)); assert_ne(body.items.map(|item| item.x)[0], 1);",
        'assert(body.nope == "" || body.nope == ()); assert(body.nope in [(), ""]);',
        'assert_eq(type_of(body.nope), "()"); assert(body.nope.type_of() == "()");',
        "assert(res.ok, `failed with ${body.error}`);",
        'assert_eq(body.note, body.note); assert_ne(body.note, "");',
        "if body.nope != 0 { print(body.nope); }",
    ],
)
def test_a_missing_key_is_fine_where_absence_is_the_point(project, script):
    project.passes(GET + "let body = res.json();" + script)


@pytest.mark.parametrize(
    "script",
    [
        'assert_eq(res.header("etag"), res.header("etag"));',
        'assert(res.header("etag") == res.header("etag"));',
        'assert_ne(res.header("etag"), ());',
        'assert(res.header("etag") != ());',
        'assert_contains(res.text, res.header("x-id"));',
        'assert_body_contains(res, res.header("x-id"));',
    ],
)
def test_an_assertion_that_a_missing_header_could_not_fail_fails(project, script):
    assert "the response has no such header" in project.fails(GET + script)


def test_a_header_can_be_asserted_to_be_absent(project):
    project.passes(GET + 'assert_eq(res.header("etag"), ""); assert_ne(res.header("etag"), "x");')


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("`${base_url}/users/${user.id}`", "/users/()"),
        ("`${base_url}/users/${id}/posts`", "/users/()/posts"),
        ("`${base_url}/users/${id}?force=true`", "/users/()?force=true"),
        ("`${base_url}/users/x${id}/${id}/y`", "/users/x/()/y"),
        ('base_url + "/users/" + id', "/users/()"),
        ('base_url + "/users/" + id + "/posts"', "/users/()/posts"),
        ('base_url + "/users/" + id.to_string()', "/users/()"),
        ("`${base_url}/users/${url_encode(`${id}`)}`", "/users/()"),
        ("base_url + path(id)", "/users/()"),
        ("`${base_url}/users/` + `${id}/posts`", "/users/()/posts"),
        ('{ let url = base_url; url += "/users/"; url += id; url += "/posts"; url }', "/users/()/posts"),
        ('{ let url = base_url; url = url + "/users/" + id + "#f"; url }', "/users/()#f"),
        ("{ let url = base_url + ``; url = `${url}/users/${id}`; url }", "/users/()"),
        ("`${base_url}/users/${parse_json(`null`)}`", "/users/()"),
        ('{ let url = base_url + "/users/{id}"; url.replace("{id}", `${id}`); url }', "/users/()"),
        ('{ let url = base_url + "/{a}/{a}/b"; url.replace("{a}", `${id}`); url }', "/()//b"),
        ('{ let url = base_url + `/{a}/${id}/{a}`; url.replace("{a}", "long"); url }', "/long/()/long"),
        ("{ let url = ` ${base_url}/users/${id}/a `; url.trim(); url }", "/users/()/a"),
        ("`${base_url}/${path(id).sub_string(1)}`", "/users/()"),
        ('base_url + "/" + (path(id) + "/a")[1..]', "/users/()/a"),
        ("base_url + path(id).to_upper()", "/USERS/()"),
        ('base_url + "/users/{id}".split("{id}").join(`${id}`)', "/users/()"),
        ('base_url + `/users/${id}/a`.split("/").join("/")', "/users/()/a"),
        ('base_url + path(id).split(2).join("")', "/users/()"),
        ("base_url + url_decode(path(id))", "/users/()"),
        ('base_url + captures("v1" + path(id), "^v1(.*)")[1]', "/users/()"),
        ('base_url + captures_all(`/a /users/${id}/b`, "[^ ]+")[1][0]', "/users/()/b"),
        ('base_url + replace_regex("/users/:id", ":[a-z]+", `${id}`)', "/users/()"),
        ('base_url + replace_regex("/users/:id/a", "/([a-z]+)/:id/", `/$1/${id}/`)', "/users/()/a"),
        ('base_url + replace_regex(`/:v/${id}/a`, ":v", "long")', "/long/()/a"),
        ('base_url + replace_regex(`/users/:id${id}`, ":id$", `${id}`)', "/users/()"),
    ],
)
def test_a_url_with_nothing_for_a_segment_is_not_sent(project, server, url, shown):
    script = f"fn path(id) {{ `/users/${{id}}` }} let user = #{{}}; let id = user.id; delete({url}).send();"
    assert f"DELETE {server.url}{shown} has `()` for a segment of its path" in project.fails(script)
    assert server.seen == []


def test_the_gap_is_found_in_a_url_from_before_all_and_from_a_missing_header(project, server):
    files = {"all.snag": "let user = #{}; let url = `${base_url}/users/${user.id}`;"}
    assert "request not sent" in project.fails(
        "send_all([delete(url)]);", top='before_all = "all.snag"', files=files
    )
    assert "request not sent" in project.fails(GET + 'get(`${base_url}/a/${res.header("x-id")}`).lines();')
    assert server.paths() == ["/x"]


def test_a_template_may_be_filled_with_nothing_where_that_is_no_segment(project, server):
    project.passes("""let none = `${#{}.nope}`;
        get(replace_regex("/a:x/", ":x", none)).send();
        get(replace_regex("/b/?c=:x", ":x", none)).send();
        get(replace_regex(`/c/${none}`, "$", "1")).send();
        get(replace_regex("/d/", ":x", none)).send();
        get("/e/:x1".split(":x").join(none)).send();""")
    assert server.paths() == ["/a/", "/b/?c=", "/c/1", "/d/", "/e/1"]


def test_nothing_may_stand_for_anything_but_a_whole_segment(project, server):
    project.passes("""let none = #{}.nope;
        for url in [`/a/`, `/a?cursor=${none}`, `/a?next=/${none}/`, `${none}/a`, `/${none}a`, `/a${none}/`,
                    `/a/${none ?? ""}`, `/a/${none}` + "b", `/a/${none}${1}`, `/a/b/${none}`[..3]] {
            get(base_url + url).send();
        }""")
    assert server.paths() == [
        "/a/",
        "/a?cursor=",
        "/a?next=//",
        "/a",
        "/a",
        "/a/",
        "/a/",
        "/a/b",
        "/a/1",
        "/a/",
    ]


@pytest.mark.parametrize(
    ("closure", "message"),
    [
        ("sing_in()", "Function not found: sing_in ()"),
        ("sign_in(1)", "Function not found: sign_in (i64)"),
        ("wrapped()", "Function not found: sing_in ()"),
        ("{ try { sing_in() } catch { throw; } }", "Function not found: sing_in ()"),
        ("unknown()", "Variable not found: nobody"),
        ("auth::sign_in()", "Module not found: auth"),
        ("get(base_url).sned()", "Function not found: sned (Request)"),
        ("get(base_url).send().statsu", "Unknown property 'statsu'"),
        ("assert_matches([1], containing(|item| sing_in()))", "Function not found: sing_in ()"),
        ('eventually("10ms", || sing_in())', "Function not found: sing_in ()"),
        ("get(`${base_url}/users/${()}`).send()", "request not sent"),
    ],
)
def test_a_slip_is_not_the_error_that_assert_throws_awaits(project, closure, message):
    helpers = "fn sign_in() { throw 1; } fn wrapped() { sing_in() } fn unknown() { nobody }"
    assert message in project.fails(f"{helpers} assert_throws(|| {closure});")


@pytest.mark.parametrize(
    "closure", ["throw 1", "1 + true", "len(())", "#{}.a.b", "assert_eq(#{}.a, 1)", "[][0]"]
)
def test_assert_throws_awaits_any_other_error(project, closure):
    project.passes(f"assert_throws(|| {closure}); try {{ sing_in(); }} catch {{ }}")


@pytest.mark.parametrize(
    ("result", "shown"),
    [
        ("get(`${base_url}/broken`).send()", "a response with status 500"),
        ("[]", "[]"),
        ("#{}", "#{}"),
        ('""', '""'),
    ],
)
def test_eventually_waits_past_a_bad_or_empty_answer(project, result, shown):
    assert f"last result: {shown}" in project.fails(f'assert(true); eventually("20ms", || {result});')


def test_eventually_takes_any_answer_from_a_try_that_asserted(project):
    project.passes("""fn gone() { let res = get(`${base_url}/broken`).send(); assert_status(res, 500); res }
        assert_eq(eventually("1s", || gone()).status, 500);
        assert_eq(eventually("1s", || { assert(true); [] }), []);
        assert_ok(eventually("1s", || get(`${base_url}/x`).send()));
        assert_eq(eventually("1s", || 0), 0);""")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            'events(|e| e.event == "done")',
            'after 1 event, and the closure was true for none; `.events()` reads to the end\n  #{"data": "one"',
        ),
        ("events(2)", "after 1 event, of the 2 that were awaited"),
        ("lines(3)", 'after 2 lines, of the 3 that were awaited; `.lines()` reads to the end\n  "data: one"'),
    ],
)
def test_a_stream_that_ends_first_fails_with_what_came(project, server, call, message):
    server.replies["/feed"] = response("data: one\n\n", headers=EVENTS)
    assert message in project.fails(f"get(`${{base_url}}/feed`).{call};")
    project.passes("let feed = get(`${base_url}/feed`); assert_eq(feed.events().len(), 1); feed.lines(2);")


@pytest.mark.parametrize(
    ("body", "content_type", "kind"),
    [
        ("Sign in", "text/HTML; charset=utf-8", "HTML"),
        ('"no"', "application/problem+json", "JSON"),
        ("\n<!doctype html>", "text/plain", "HTML"),
        ('{"error": 1}', "text/event-stream", "JSON"),
    ],
)
def test_a_document_is_no_event_stream(project, server, body, content_type, kind):
    server.replies["/feed"] = response(body, headers=[f"Content-Type: {content_type}"])
    assert f"the answer is {kind}, and no event stream" in project.fails("get(`${base_url}/feed`).events();")
    project.passes("get(`${base_url}/feed`).lines();")


@pytest.mark.parametrize(
    "loop",
    [
        "for id in [1, 2, 3] { on_teardown(|| print(id)); }",
        "for id in 1..4 { on_teardown(|| print(id)); continue; }",
        "for (item, index) in [0, 0, 0] { on_teardown(|| print(index + 1)); }",
        "for id in [1, 2, 3] { let remove = || print(id); on_teardown(|| remove.call()); }",
        "fn later(action) { on_teardown(action); } for id in [1, 2, 3] { later(|| print(id)); }",
        "for id in [1, 2, 3] { for once in [0] { on_teardown(|| print(id + once)); } }",
        "for id in [0, 1, 2] { on_teardown(|| print(id)); id += 1; }",
        "let id = 1; while id <= 3 { on_teardown(|| print(id)); id += 1; }",
    ],
)
def test_a_cleanup_keeps_the_loop_variable_of_its_own_turn(project, loop):
    assert project.passes(loop) == ["3", "2", "1"]


def test_other_variables_and_other_closures_stay_shared(project):
    output = project.passes("""let total = 0;
        let later = [];
        for id in [1, 2] { total += id; on_teardown(|| print(total)); }
        for id in [1, 2] { later.push(|| id); }
        print(later.map(|f| f.call()));""")
    assert output == ["[2, 2]", "3", "3"]


def test_parse_json_keeps_the_digits_of_large_integers(project):
    project.passes('assert_ne(parse_json("[18446744073709551615]"), parse_json("[18446744073709551614]"));')


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("assert(res.ok, false);", "the second argument of `assert` is a message"),
        ('regex("^x");', "this pattern is never matched with anything"),
        ('assert_throws(|| assert_status(res, "404"));', "Function not found: assert_status"),
        ('fn ready() { false } eventually("1s", || ready);', "the closure of `eventually` gave a function"),
        (
            'eventually("20ms", || send_all([get(base_url), get(`${base_url}/broken`)]));',
            "a response with status 500",
        ),
    ],
)
def test_a_call_that_could_not_fail_fails(project, script, message):
    assert message in project.fails(GET + script)
