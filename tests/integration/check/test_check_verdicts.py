"""What `snag check` says of the slips that spoil a verdict. Each script is run as well."""

import pytest

from support.checker import findings
from support.server import response

GET = "let res = get(`${base_url}/x`).send();\n"
UNSENT = "This request is built and never sent; add `.send()`"
CHECK = "Nothing uses the result of this check; write `assert(…)` around it"
FALSE = (
    'Returning false fails the test without saying why; write `fail("why")`, or `return;` to end it as passed'
)
EXIT = (
    '`exit` with this value fails the test without saying why; write `fail("why")`, '
    "or `exit()` to end it as passed"
)
PATTERN = "This pattern is never matched with anything; write `assert_matches(value, pattern)`"
CLOSURE = "This closure is never called; call it with `.call()`"
IN_PLACE = (
    "`sort` changes its value in place and gives `()`; call it on a variable first, "
    "and then assert on that variable"
)
# By the start of a finding, what a run says of the same slip.
WHEN_RUN = {
    "This request is built": "request is never sent",
    "Nothing uses the result": "this check is false",
    "Returning false": "returned false",
    "`exit` with this value": "ended with exit(",
    "This function is never called": "is never called",
    "This pattern is never matched": "pattern is never matched",
    "This closure is never called": "is never called",
    "The second argument": "second argument of `assert` is a message",
    "This is a number": "is a number, and is compared with a string",
    "This parameter is the index": "which is the index and not the item",
}
API = "fn api(path) { get(base_url + path) } "


def when_run(finding):
    """A finding that is not listed is worded as the run's failure is, up to its advice."""
    reasons = (reason for start, reason in WHEN_RUN.items() if start in finding)
    return next(reasons, finding.split(";")[0])


@pytest.fixture(autouse=True)
def service(server):
    server.replies["/x"] = response('{"active": false, "tags": ["a"]}')


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("get(base_url);", UNSENT),
        ('post(base_url).header("a", "b").json(1); print(1);', UNSENT),
        ("return get(base_url);", UNSENT),
        (
            'let req = get(base_url); req.bearer("abcdef"); req.send();',
            UNSENT + ", or keep it by writing `req = ` before it",
        ),
        (API + 'api("/x"); print(1);', UNSENT),
        (API + 'fn users() { return api("/users"); } users()', UNSENT),
        ('fn signed() { this.bearer("abcdef") } get(base_url).signed();', UNSENT),
        ("fn clean() { delete(base_url); 1 } clean();", UNSENT),
        ("on_teardown(|| delete(base_url));", UNSENT),
        ("on_teardown(|| { return delete(base_url); });", UNSENT),
        (API + 'on_teardown(|| api("/x"));', UNSENT),
        ('eventually("1s", || get(base_url));', UNSENT),
        ("fn teardown() { delete(base_url); } print(1);", UNSENT),
        ("return false;", FALSE),
        ("print(1); false", FALSE),
        ("fn setup() { return false; } print(1);", FALSE),
        ("exit(1);", EXIT),
        ("exit(-1);", EXIT),
        ("fn stop() { exit(false); } stop();", EXIT),
        ("fn check() { } check; print(1);", "This function is never called; write `check()`"),
        ("fn clean() { } on_teardown(|| clean);", "This function is never called; write `clean()`"),
        ("|| assert(false);", CLOSURE),
        ('regex("a"); print(1);', PATTERN),
        ("[1].unordered()", PATTERN),
        ("let a = [1]; assert_eq(a.sort(), a);", IN_PLACE),
        ("let a = [1]; assert_eq(sort(a), ());", IN_PLACE),
        ("let a = [1]; assert(a != a.sort());", IN_PLACE),
        ("let a = [1]; assert(a.sort() == ());", IN_PLACE),
        (
            "assert(true, false);",
            "The second argument of `assert` is a message; to compare two values, write `assert_eq(actual, expected)`",
        ),
        ("assert_throws(|| zzz());", "Function not found: zzz"),
        ("assert_throws(|| zzz);", "Variable not found: zzz"),
        ("assert_throws(|| get(base_url).sned());", "Function not found: sned; did you mean `send`?"),
    ],
)
def test_a_slip_that_fails_every_run_is_an_error(project, script, message):
    assert when_run(message) in project.fails(script)
    assert findings(project) == [f"error: {message}"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("if res.ok { get(base_url) }", UNSENT),
        ("[1].for_each(|| delete(base_url));", UNSENT),
        ("[1].map(|id| delete(base_url));", UNSENT),
        ("try { delete(base_url); } catch { }", UNSENT),
        ("fn api(real) { if real { get(base_url) } else { 1 } } api(true);", UNSENT),
        ("if res.ok { return false; }", FALSE),
        ("if !res.ok { true } else { false }", FALSE),
        ("if res.ok { exit(1); }", EXIT),
        ("let check = || 1; check; print(1);", CLOSURE),
        ("let a = [1]; let sorted = a.sort(); assert_eq(sorted, a);", IN_PLACE),
        ("fn wrapped() { zzz() } assert_throws(|| wrapped());", "Function not found: zzz"),
        (
            'assert(res.status != "500");',
            "This is a number, and is compared with a string; leave out the quotes",
        ),
        (
            '["a"].for_each(|tag| assert_ne(tag, ""));',
            "This parameter is the index and not the item; write `for item in list { … }`",
        ),
        ("res.status == 404; print(1);", CHECK),
        ("res.status == 404", CHECK),
        ("!res.ok;", CHECK),
        ("let a = true; let b = false; a & b;", CHECK),
        ("!res.ok | (res.status == 404);", CHECK),
        ('let pattern = of_type("null"); pattern; print(1);', PATTERN),
        ("res.json().active;", CHECK),
        ('res.text.contains("nope");', CHECK),
        ('"c" in res.json().tags;', CHECK),
        ("res.ok && res.status > 200;", CHECK),
        ("let fine = res.status == 404; fine; print(1);", CHECK),
        ("if res.ok { res.status < 200 }", CHECK),
        ("fn check(r) { r.status == 404; } check(res);", CHECK),
        ('res.json().tags.for_each(|| this == "b");', CHECK),
        ("on_teardown(|| res.status == 404);", CHECK),
        ("fn teardown() { res.status == 404 }", CHECK),
    ],
)
def test_a_slip_that_may_fail_the_run_is_a_warning(project, script, message):
    assert when_run(message) in project.fails(GET + script)
    assert findings(project) == [f"warning: {message}"]


@pytest.mark.parametrize(
    "script",
    [
        "assert_ok(get(base_url));",
        "print(post(base_url).json(1).status);",
        "let other = get(base_url); assert_status(other, 200);",
        API + 'let other = api("/x"); print(other.status); other.json();',
    ],
)
def test_a_request_that_is_taken_for_a_response_is_a_warning(project, script):
    assert "Request" in project.fails(script)
    assert findings(project) == [f"warning: {UNSENT}"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("res.ok;", CHECK),
        ("let gone = delete(base_url);", UNSENT),
        (API + 'let gone = api("/x");', UNSENT),
        ("assert_throws(|| { assert(false); zzz(); });", "Function not found: zzz"),
        ("fn f() { assert(false); zzz(); } assert_throws(|| f());", "Function not found: zzz"),
        ("assert_throws(|| { base_url = 1; });", "Cannot modify constant base_url"),
        ('assert_throws(|| { get(base_url).header("bad name", 1); 1 });', UNSENT),
        ('try { res.json(); fail("no error"); } catch { }', "The `catch` also catches this `fail`"),
        (
            'try { assert_ok(res); fail("no"); } catch (e) { print(e); }',
            "The `catch` also catches this `fail`",
        ),
        ('try { res.json(); throw "no error"; } catch { }', "The `catch` also catches this `throw`"),
        ('let threw; try { fail("no"); } catch { threw = true; }', "The `catch` also catches this `fail`"),
        (
            "try { assert(false); assert_ok(res); } catch { }",
            "The `catch` swallows a failure of this `assert`",
        ),
        ('try { if res.ok { fail("no"); } } catch { }', "The `catch` swallows a failure of this `fail`"),
        ('assert(res.header("content-length") != ());', '`header` gives `""` when there is none'),
        ('assert_ne(res.header("content-length"), ());', '`header` gives `""` when there is none'),
        ('let tag = res.header("etag"); if () == tag { fail(1); }', '`header` gives `""` when there is none'),
        ('print(res.header("etag") ?? "none");', '`header` gives `""` when there is none'),
    ],
)
def test_a_slip_that_a_run_survives_is_a_warning(project, script, message):
    project.passes(GET + script)
    (finding,) = findings(project)
    assert finding.startswith(f"warning: {message}")


@pytest.mark.parametrize(
    "script",
    [
        'eventually("1s", || res.status == 200);',
        "fn is_gone(r) { r.status == 404 } is_gone(res); print(1);",
        "fn is_gone(r) { r.status == 404; } assert(!is_gone(res));",
        "let same = if res.ok { res.status == 1 } else { false }; assert_matches(1, |v| v >= 1);",
        "res.ok || fail(`not ok`);",
        "fn act() { false } res.ok && act();",
        "let flags = [false]; flags.pop(); res.status; 1 + 2;",
        "return res.ok;",
        'let body = #{ status: "ok" }; assert(body.status == "ok"); assert(res.json()?.status != "500");',
        '["a"].for_each(|index| assert_eq(index, 0));',
        "fn no() { return false; } no(); false; print(1);",
        "on_teardown(|| { if res.ok { return false; } });",
        "exit(0);",
        "let code = 0; exit(code);",
        API + 'api("/x").send(); let kept = api("/x"); kept.send();',
        "fn run(request) { request.send(); request } run(get(base_url));",
        "fn again(n) { if n > 0 { again(n - 1) } } again(2);",
        'let req = get(base_url); req = req.bearer("abcdef"); req.send();',
        'assert_throws(|| get(base_url).header("bad name", 1));',
        "fn double(n) { n * 2 } fn pick() { double } fn make() { || 1 } print([pick(), make()]);",
        "fn base_url() { } base_url; print(1);",
        "let a = [2, 1]; a.sort(); assert_eq(a.pop(), 2); assert(true, a.sort());",
        "let a; assert_eq(a?.sort(), ());",
        'try { throw "boom"; fail("no"); } catch (error) { assert_eq(error, "boom"); }',
        "try { assert_ok(res); } catch { print(res.text); throw; }",
        "let ready = false; try { assert_ok(res); ready = true; } catch { } assert(ready);",
        "try { on_teardown(|| assert_ok(res)); } catch { }",
        'assert_eq(res.header("etag"), ""); assert_eq(res.headers["etag"], ());',
        'let none; assert_eq(none?.header("etag"), ());',
        "for id in [1, 2] { on_teardown(|| print(id)); }",
    ],
)
def test_it_is_quiet_about_the_nearest_correct_script(project, script):
    project.passes(GET + script)
    assert findings(project) == []


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ('api("/x");', f"error: {UNSENT}"),
        ('import "m" as m; m::api("/x");', f"error: {UNSENT}"),
        ("api;", "error: This function is never called; write `api()`"),
        ("is_one(2);", f"warning: {CHECK}"),
    ],
)
def test_a_slip_is_seen_through_the_functions_of_a_hook_or_module(project, script, finding):
    files = {"h.snag": API + "fn is_one(n) { n == 1; }", "m.snag": API}
    assert when_run(finding) in project.fails(script, top='setup = "h.snag"', files=files)
    assert findings(project) == [finding]


@pytest.mark.parametrize(("hook", "message"), [("return false;", FALSE), ("exit(2);", EXIT)])
def test_a_hooks_own_code_is_judged_like_a_tests(project, hook, message):
    assert when_run(message) in project.fails("print(1);", top='setup = "h.snag"', files={"h.snag": hook})
    assert findings(project) == [f"error: {message}"]


def test_a_function_of_a_hook_is_not_taken_for_the_built_in_of_its_name(project):
    files = {"h.snag": "fn matches(a, b) { false } fn delete(url) { 1 } fn exit(code) { }"}
    project.passes("matches(1, 2); delete(1); exit(1);", top='setup = "h.snag"', files=files)
    assert findings(project) == []
