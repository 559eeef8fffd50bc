"""Several tests in a script, their annotations, and functions that would never run."""

import json

import pytest

from support.project import ping

CARTS = """//! @tags carts
let items = [1];
/// starts with one
/// @tags smoke, carts
fn test_one() { items.push(2); assert_eq(items, [1, 2]); }
fn test_fresh() { assert_eq(items, [1]); assert(base_url != ""); }
"""

ONE_FAILS = "fn test_a() { } fn test_b() { assert(false); } fn test_c() { }"


def ids(project, *arguments):
    return [test["test_id"] for test in project.listed(*arguments)]


def statuses(results):
    return {name: test["status"] for name, test in results.items()}


def test_each_function_is_a_test_in_source_order_with_a_fresh_top_level(project):
    project.suite(t=(CARTS, 'tags = ["all"]'))
    tests = project.results("-j", "1")
    assert [(name, test["name"], test["tags"]) for name, test in tests.items()] == [
        ("t::one", "starts with one", ["all", "carts", "smoke"]),
        ("t::fresh", "t::fresh", ["all", "carts"]),
    ]


def test_each_function_has_the_whole_lifecycle(project):
    script = """import "lib" as lib; print("top"); let made = "nothing";
        fn setup() { print("setup"); }
        fn teardown() { print(`teardown of ${made}`); }
        fn test_a() { made = lib::name(); on_teardown(|| print("callback")); }
        private fn test_b() { throw "no"; }"""
    files = {"in.snag": 'print("in");', "out.snag": 'print("out");', "lib.snag": 'fn name() { "a" }'}
    project.suite('setup = "in.snag"\nteardown = "out.snag"', files, t=script)
    tests = project.results(code=1)
    assert tests["t::a"]["output"] == ["in", "setup", "top", "callback", "teardown of a", "out"]
    assert tests["t::b"]["output"] == ["in", "setup", "top", "teardown of nothing", "out"]
    assert "no (line 5" in tests["t::b"]["message"]


def test_listing_runs_nothing(project):
    project.suite(t=ping("top") + "fn test_a() { }")
    assert ids(project) == ["t::a"]
    assert not project.server.seen


@pytest.mark.parametrize(
    "reference",
    [
        "test_a();",
        'Fn("test_a").call();',
        "let f = test_a; f.call();",
        'eval("test_a()");',
        'for name in ["test_a"] { Fn(name).call(); }',
        'for name in ["a"] { Fn(`test_${name}`).call(); }',
        "for f in get_fn_metadata_list() { Fn(f.name).call(); }",
    ],
)
def test_a_function_that_the_script_refers_to_is_no_test(project, reference):
    assert project.passes('fn test_a() { print("ran"); }' + reference) == ["ran"]


def test_a_function_that_a_hook_calls_is_no_test(project):
    script = 'fn test_a() { print("ran"); }'
    assert project.passes(script, top='setup = "h.snag"', files={"h.snag": "test_a();"}) == ["ran"]


@pytest.mark.parametrize(
    "rest",
    [
        "// test_a();",
        'print("test_a");',
        "let m = #{ test_a: 1 }; m.test_a;",
        "let test_a = 1; print(test_a);",
    ],
)
def test_the_same_word_elsewhere_does_not_hide_a_test(project, rest):
    project.suite(t='fn test_a() { print("test_a"); if false { test_a(); } }\n' + rest)
    assert ids(project) == ["t::a"]


@pytest.mark.parametrize("script", ["fn test_a() { } fn test_b() { let }", "fn test_a() { } fn test_a() { }"])
def test_a_script_that_does_not_compile_is_one_failed_test(project, script):
    assert "(line 1, position" in project.fails(script)


def test_a_lone_script_has_functions_and_a_name(project):
    project.write("a.snag", "\ufeff/// first\r\nfn test_x() { }\r\n")
    project.write("b.snag", "//! @author ada\n//! the name\n//! not this\nassert(true);")
    tests = project.results("a.snag", "b.snag")
    assert {name: test["name"] for name, test in tests.items()} == {"a::x": "first", "b": "the name"}


def test_a_manifest_keeps_its_names(project):
    project.suite(plain="//! ignored\n1;", named=("/// ignored\nfn test_a() { }", 'name = "Carts"'))
    assert [test["name"] for test in project.listed()] == ["plain", "Carts::a"]


def test_the_nearest_setting_wins(project):
    script = "//! @timeout 1s\nfn test_a() { }\n/// @timeout 3s\n/// @serial\nfn test_b() { }"
    project.suite('timeout = "9s"', s=script, t=(script, 'timeout = "2s"'))
    listed = [(test["timeout_ms"], test["parallel_safe"]) for test in project.listed()]
    assert listed == [(1000, True), (3000, False), (2000, True), (3000, False)]


def test_a_skipped_test_runs_nothing_and_is_not_rerun(project):
    project.suite(
        'before_each = "h.snag"',
        {"h.snag": ping("hook")},
        s=("assert(false);", 'skip = "not yet"'),
        t="/// @skip needs a card\nfn test_a() { assert(false); }",
    )
    project.run("run", "--report", "r.json")
    tests = project.results()
    assert {name: (test["status"], test["message"]) for name, test in tests.items()} == {
        "s": ("skipped", "not yet"),
        "t::a": ("skipped", "needs a card"),
    }
    assert not project.server.seen
    assert ids(project, "--rerun-failed", "r.json") == []


@pytest.mark.parametrize(("arguments", "attempts"), [([], [2, 3, 1]), (["--retries", "0"], [1, 1, 1])])
def test_retries_are_the_tests_own_unless_the_command_line_says(project, arguments, attempts):
    project.suite(
        s=("throw 1;", "retries = 1"), t="/// @retries 2\nfn test_a() { throw 1; } fn test_b() { throw 1; }"
    )
    assert [test["attempts"] for test in project.results("-j", "1", *arguments, code=1).values()] == attempts


def test_cases_of_the_manifest_and_of_a_function_multiply(project):
    project.write("sub/q.json", '[{"name": "x", "q": 1}, {"q": 2}]')
    project.write("sub/t.snag", "/// @cases q.json\nfn test_a() { print(n * q); }\nfn test_b() { print(n); }")
    project.write("suite.toml", '[[test]]\nid = "t"\nfile = "sub/t.snag"\ncases = [{ n = 10 }, { n = 100 }]')
    assert {name: test["output"] for name, test in project.results().items()} == {
        "t::a[1][x]": ["10"],
        "t::a[1][2]": ["20"],
        "t::a[2][x]": ["100"],
        "t::a[2][2]": ["200"],
        "t::b[1]": ["10"],
        "t::b[2]": ["100"],
    }
    project.run("check")
    assert project.stderr == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("@tag a", "unknown annotation `@tag`; did you mean `@tags`?"),
        ("@Skip", "did you mean `@skip`?"),
        ("@retry 2", "did you mean `@retries`?"),
        ("@timeout(3s)", "did you mean `@timeout`?"),
        ("@timeout 3", "`@timeout`: "),
        ("@retries many", "`@retries` needs a whole number"),
        ("@tags", "`@tags` needs a tag"),
        ("@tags a @serial", "on a line of its own"),
        ("@serial false", "nothing may follow `@serial`"),
        ("@cases gone.json", "cannot read cases from gone.json"),
    ],
)
@pytest.mark.parametrize("marker", ["///", "//!"])
def test_a_wrong_annotation_stops_the_run(project, marker, line, message):
    project.suite(t=f"\n{marker} {line}\nfn test_a() {{ }}")
    project.run("run", code=2)
    assert "parsing script t.snag: line 2, column 5: " in project.stderr
    assert message in project.stderr


def test_a_block_comment_holds_annotations_as_its_lines_would(project):
    script = """/*! @tags all */
        /** @skip not yet **/ fn test_a() { fail(1); }
        /**
         * counts
         *
         * @cases c.csv
           @tags slow
         */
        fn test_b() { assert_eq(n, "1"); }
        /* @skip */ /*** @skip */ /**/ /*!*/ fn test_c() { }"""
    project.suite(files={"c.csv": "n\n1\n2\n"}, t=script)
    assert statuses(project.results("-t", "all", code=1)) == {
        "t::a": "skipped",
        "t::b[1]": "passed",
        "t::b[2]": "failed",
        "t::c": "passed",
    }
    assert [test["name"] for test in project.listed("-t", "slow")] == ["counts [1]", "counts [2]"]


def test_a_slip_in_a_block_comment_is_placed(project):
    project.suite(t="/**\n * @retry 2\n */\nfn test_a() { }")
    project.run("run", code=2)
    assert "line 2, column 4: unknown annotation `@retry`" in project.stderr
    project.suite(t="/** @serial */ 1;")
    project.listed()
    assert "line 1: this annotation has no effect" in project.stderr


def test_other_tools_annotations_and_plain_comments_are_left_alone(project):
    project.suite(t="/// @returns nothing\n/// @see x\n// @skip\n//// @skip\nfn test_a() { }")
    assert statuses(project.results()) == {"t::a": "passed"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("skip = true", "`skip` must be the reason"),
        ('skip = ""', "needs a reason"),
        ("retries = -1", "from 0 to"),
    ],
)
def test_a_wrong_skip_or_retries_stops_the_run(project, setting, message):
    project.suite(t=("1;", setting))
    project.run("run", code=2)
    assert message in project.stderr


def test_functions_are_filtered_sharded_and_rerun_apart(project):
    project.suite(t=ONE_FAILS)
    assert ids(project, "-k", "::c") == ["t::c"]
    assert sorted(ids(project, "--shard", "1/2") + ids(project, "--shard", "2/2")) == ["t::a", "t::b", "t::c"]
    assert "snag run ./suite.toml::t::b\n" in project.run("run", "--report", "r.json", code=1)
    assert statuses(project.results("--rerun-failed", "r.json", code=1)) == {"t::b": "failed"}


def test_each_function_has_its_own_snapshots(project):
    project.suite(t='fn test_a() { assert_snapshot("s", 1); } fn test_b() { assert_snapshot("s", 2); }')
    project.run("run", "--update-snapshots")
    project.run("run")
    assert sorted(json.loads(path.read_text()) for path in project.dir.glob("snapshots/**/s.json")) == [1, 2]


def test_check_knows_what_a_test_function_sees(project):
    project.suite(t=CARTS)
    project.run("check")
    assert project.stderr == ""
    project.suite(t="fn test_a() { let mine = 1; }\nfn test_b() { print(mine); }")
    project.run("check", code=2)
    assert "Variable not found: mine" in project.stderr


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("fn main() { assert(true); }", "add `main();`"),
        ('let url = env_or("U", "u"); fn main() { }', "add `main();`"),
        ("fn login() { }", "nothing else to run"),
        ("const A = 1; fn inner() { } fn login() { inner(); }", "`fn login`"),
        ('let url = base_url + "/a"; fn login() { get(base_url).send(); }', "nothing else to run"),
        ('print(1); fn teardown(context) { print("teardown"); }', "write `fn teardown()`"),
        ("print(1); fn setup(context) { }", "write `fn setup()`"),
        ("print(1); fn tearDown() { }", "write `fn teardown()`"),
        ("print(1); fn afterEach() { }", "write `fn teardown()`"),
        ("print(1); fn before_each() { }", "write `fn setup()`"),
        ("print(1); fn beforeAll() { }", "as `before_all` in the manifest"),
        ("print(1); fn test_login(client) { assert(client); }", "write `fn test_login()`"),
        ("print(1); fn testLogin() { assert(true); }", "name it `fn test_NAME()`"),
        ("print(1); fn test() { assert(true); }", "name it `fn test_NAME()`"),
    ],
)
def test_a_function_that_would_never_run_fails_the_test_and_the_check(project, script, advice):
    message = project.fails("\n" + script)
    assert advice in message
    assert "(line 2, position" in message
    project.run("check", code=2)
    assert advice in project.stderr


@pytest.mark.parametrize(
    "script",
    [
        "",
        "fn main() { } main();",
        "fn unused() { assert(false); } print(1);",
        "let a = 1; fn double(x) { x * 2 }",
        "fn setup() { assert(true); }",
        "fn teardown(id) { } on_teardown(|| teardown(1));",
        "fn teardown(id) { } fn teardown() { teardown(1); }",
        "fn test_status(code) { assert(code > 0); } [200].map(test_status);",
        "fn test_user(name) { #{ name: name } } fn testimony() { assert(false); } print(1);",
        "fn testLogin() { } for f in get_fn_metadata_list() { Fn(f.name).call(); }",
    ],
)
def test_a_script_that_runs_what_it_means_to_passes(project, script):
    project.passes(script)
    project.run("check")


@pytest.mark.parametrize("key", ["before_all", "before_each", "setup", "teardown", "after_all"])
@pytest.mark.parametrize("name", ["teardown", "setup", "main", "test_login"])
def test_a_hooks_function_that_would_never_run_fails_its_tests(project, key, name):
    message = project.fails("1;", top=f'{key} = "h.snag"', files={"h.snag": f"fn {name}() {{ print(1); }}"})
    assert f"Nothing calls `fn {name}` in h.snag" in message


def test_a_hooks_function_is_fine_if_any_test_calls_it(project):
    project.suite(
        'setup = "h.snag"', {"h.snag": "fn teardown() { } fn unused() { }"}, a="teardown();", b="1;"
    )
    assert statuses(project.results("-k", "b")) == {"b": "passed"}


def test_a_cleanup_hook_must_do_something_but_another_may_only_lend_functions(project):
    files = {"h.snag": "fn clean() { delete(base_url).send(); }"}
    assert "the hook has nothing else to run" in project.fails("1;", top='teardown = "h.snag"', files=files)
    project.passes("clean();", top='teardown = "h.snag"', files=files)
    project.passes("1;", top='setup = "h.snag"', files=files)


def test_after_each_still_changes_no_outcome(project):
    project.passes("1;", top='after_each = "h.snag"', files={"h.snag": "fn teardown() { }"})


def test_a_comment_left_open_is_an_error_at_its_start(project):
    message = project.fails("1;\n  /* not /admin/* here */\nassert(false);")
    assert "comment is never closed" in message
    assert "(line 2, position 3)" in message
    assert project.passes("/* a /* nested */ one */ print(1); /**/") == ["1"]


@pytest.mark.parametrize(
    "script", ["\n/// @serial\nassert(true);", "fn test_a() { }\n/// @skip why\nlet a = 1;\nfn test_b() { }"]
)
def test_an_annotation_above_no_function_gets_a_warning(project, script):
    project.suite(t=script, other="/// @author a\nlet a = 1;\n/// @serial\nprivate fn test_a() { }")
    project.listed()
    assert project.stderr == (
        "warning: t.snag, line 2: this annotation has no effect, since its comment is for the function below it; "
        "for the whole script, write `//!`\n"
    )


def test_a_module_that_a_pattern_matches_is_told_how_to_stay_out(project):
    project.suite('tests = ["*.snag"]', {"lib.snag": "fn help() { }"}, t='import "lib" as lib; lib::help();')
    assert "if it is only a module, end its name in `.rhai`" in project.results(code=1)["lib"]["message"]
