"""The hint that follows a common slip, in a failure's block and in `snag check`."""

import json

import pytest

GET = "let res = get(base_url).send();\n"
MAP = 'a map begins with `#`, as in `#{ name: "value" }`'
SEND = "this is still a request; `.send()` gives its response"


def hint(project, script):
    project.suite(t=script)
    return project.results(code=1)["t"]["hint"]


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("post(base_url).json({a: 1});", MAP),
        ('let name = "é"; let body = {"a": 1};', MAP),
        ("function f() {}", "`fn name(a, b)"),
        ("  def f():", "`fn name(a, b)"),
        ("[1].map(x => x);", "`|x| x + 1`"),
        ("assert(true and true);", "`&&` and `||`"),
        ("assert(true or true);", "`&&` and `||`"),
        ("for (let i = 0; i < 3; i += 1) {}", "`for i in 0..3"),
        *((f"let a = {word};", "null is written `()`") for word in ("null", "nil", "None", "undefined")),
        *((f"let a = {word};", "`true` and `false`") for word in ("True", "False")),
        ("var a = 1;", "`let`"),
        ("let res = await get(base_url).send();", "there is no `await`"),
        ("get('/orders');", "double quotes"),
        (r'matches("1", "\d");', "raw string"),
        ("# a comment", "`//`"),
        ("let a = true ? 1 : 2;", "`if condition { a } else { b }`"),
        ("console.log(1);", "`print(value)`"),
        ('JSON.parse("1");', "`parse_json(text)`"),
        ("expect(1);", "`assert_eq(actual, expected)`"),
        ("assert_true(true);", "`assert(condition)`"),
        ('"ab".includes("a");', "`.contains(…)`"),
        ('get(base_url).timeout("1s");', "request_timeout"),
        ('get(base_url).basic("a", "b");', '.header("authorization", basic(user, password))'),
        ('assert_eq(1, 1, "why");', "the built-in function is `assert_eq(actual: any, expected: any)`"),
    ],
)
def test_a_habit_from_elsewhere_gets_the_same_hint_from_run_and_check(project, script, advice):
    shown = hint(project, script)
    assert advice in shown
    project.run("check", code=2)
    assert f"^\n  hint: {shown}\n" in project.stderr


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        (GET + "res.body;", "a response has status, ok, text, bytes, json(), header(…), "),
        (GET + "fn id(res) { res.json.id } id(res);", "json()"),
        (GET + 'res["id"];', "the whole response"),
        (GET + "assert_eq(res, 200);", "the whole response"),
        (GET + "assert_status(200, res);", "`assert_status(response: Response, status: int)`"),
        (GET + 'assert_contains(res, "id");', "` or `assert_contains("),
        (GET + "assert_stauts(res, 200);", "the nearest built-in function is `assert_status`"),
        ("assert_equals(1, 1);", "the nearest built-in function is `assert_eq`"),
        ("[1].jion(1);", "the nearest built-in function is `join`"),
        ("[1].length();", "`.len()`"),
        ("assert_ok(get(base_url));", SEND),
        ("get(base_url).status;", SEND),
        ("get(base_url).json();", SEND),
        ("get(base_url).header(1, 2);", "`header(request: Request, name: string, value: any)`"),
        ("post(base_url).body(#{});", "`.json(map)`"),
        ("#{}.order.id;", "null or missing"),
        ("[1].length;", "`.len()`"),
        ('field(#{ a: [1] }, "a[0]");', "joined by dots"),
        ('field(#{ a: 1 }, "$.a");', "joined by dots"),
        ('get("${base_url}/a").send();', "only between backticks"),
        ('try { get(base_url + "x/${id}").send(); } catch { throw; }', "only between backticks"),
        (GET + "assert(res);", "the whole response"),
        ('get("{{base_url}}/a").send();', "`${base_url}/orders`"),
        ('get("https" + base_url.sub_string(4)).send();', "try http://"),
    ],
)
def test_a_slip_that_only_a_run_finds_gets_a_hint(project, script, advice):
    assert advice in hint(project, script)


@pytest.mark.parametrize(
    "script",
    [
        "assert_eq(1, 2);",
        'throw "Function not found: send (i64)";',
        'assert(false, "expected a page, got Response");',
        'throw "request failed: wrong version number";',
        'field(#{}, "a.b");',
        "print(base_ulr);",
        "let a = 1 let b = 2;",
        "#{} - 1;",
        "expected_total();",
        "login();",
        "get_id();",
        'parse_date("2030");',
    ],
)
def test_other_failures_get_none(project, script):
    assert hint(project, script) is None


def test_a_script_that_runs_alone_is_told_that_it_has_no_manifest(project):
    project.suite(files={"t.snag": "print(base_url);"})
    advice = project.results("t.snag", code=1)["t"]["hint"]
    assert advice.startswith("no suite.toml, snag.toml or *.snag.toml above this script uses it")
    assert "`tests` pattern" in advice
    project.run("check", "t.snag", code=2)
    assert "has no manifest's variables" in project.stderr


def test_a_script_that_a_pattern_matches_is_not_told_so(project):
    project.write("suite.toml", 'tests = ["*.snag"]')
    project.write("t.snag", "print(base_url);")
    output = project.run("t.snag", code=1)
    assert "Variable not found: base_url" in output
    assert "manifest" not in output


@pytest.mark.parametrize(("hook", "code"), [("setup", 1), ("before_all", 2), ("after_all", 1)])
def test_a_hook_gets_its_hint_under_the_caret(project, hook, code):
    project.suite(f'{hook} = "hook.snag"', {"hook.snag": "let a = {b: 1};"}, t="")
    assert f"^\n\n    hint:\n      {MAP}\n" in project.run(code=code)


def test_a_hint_survives_a_merge(project):
    project.suite(t="let a = {b: 1};")
    project.run("--report", "run.json", code=1)
    assert json.loads(project.run("merge", "run.json", "-f", "json", code=1))["tests"][0]["hint"] == MAP
