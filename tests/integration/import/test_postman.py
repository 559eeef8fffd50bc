"""`snag import` on Postman's collections and environments."""

import json
import random
import re

import pytest

from support import postman, response


def event(listen, source):
    return {"listen": listen, "script": {"exec": source.split("\n")}}


def request(name, script="", path="/x", **more):
    return {"name": name, "request": {"url": "{{host}}" + path, **more}, "event": [event("test", script)]}


def write(project, *items, **more):
    variables = [{"key": "host", "value": project.server.url}]
    project.write(
        "c.json", json.dumps({"info": {"name": "c"}, "variable": variables, "item": items, **more}, indent=1)
    )


def gaps(project, code=1):
    return json.loads(project.run("import", "c.json", "--out", "out", "-f", "json", code=code))[
        "not_imported"
    ]


def failure(project, *arguments):
    return project.results("out", *arguments, code=1)["tests/c"]["message"]


def files(folder):
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_every_construct_has_the_verdict_that_newman_gave(project):
    cases = postman.read_cases()
    postman.write_inputs(project.dir, cases)
    project.run("import", "collection.json", "environment.json", "--out", "out")
    settings = ["--env-file", "out/.env", "--env-file", "out/environments/local.toml"]
    assert "warning" not in project.run("check", "out", *settings) + project.stderr

    with postman.serving() as origin:
        for index, mode in enumerate(postman.MODES):
            report = project.run(
                "run", "out", *settings, "--var", f"base={origin}/{mode}", "-f", "json", code=1
            )
            failures = postman.failures_by_line(report)
            assert set(failures) == {case.line for case in cases if case.verdicts[index] == "fail"}
            assert [reason for reason in failures.values() if "not imported" in reason] == []


def spellings():
    """A pattern for each row of the translator's tables, which a script that uses the row matches."""
    folder = postman.CASES.parents[3] / "src/import/postman/translate"
    rows = re.findall(
        r'^    (?:{|SETTER\()"([^"]+)"(?!.*MANY, 0})', (folder / "library.c").read_text(), re.MULTILINE
    )
    for row in rows:
        if row.startswith("require "):
            yield re.escape(f'require("{row[8:]}")')
        elif row.startswith("@lodash."):
            yield re.escape("_" + row[7:].rstrip(")"))
        elif not re.fullmatch(r"(new )?@\w+(\(\))?", row):
            yield re.escape(re.sub(r"^(@\w+|CryptoJS)", "", row).rstrip(")"))
    for words in re.findall(r'^    {"([^"]+)"', (folder / "assertions.c").read_text(), re.MULTILINE):
        yield from (rf"\.{word}\b" for word in words.split())


def test_every_row_of_the_tables_is_in_a_case_that_tells_right_from_wrong():
    telling = "\n".join(case.source for case in postman.read_cases() if len(set(case.verdicts)) == 2)
    patterns = list(spellings())
    assert len(patterns) > 400
    assert [pattern for pattern in patterns if not re.search(pattern, telling)] == []


def test_the_suite_is_named_after_its_collection(project):
    write(project, request("one"), info={"name": 'The "shop"\\ API'})
    assert gaps(project, code=0) == []
    [result] = project.results("out").values()
    assert result["suite"] == 'The "shop"\\ API'


def test_a_helper_on_the_prototype_reaches_later_scripts(project):
    helper = event("prerequest", "Object.prototype.twice = n => n * 2;")
    write(project, request("one", "pm.expect(twice(2)).to.eql(5);"), event=[helper])
    assert gaps(project, code=0) == []
    assert "expected 4 to deep equal 5" in failure(project)


def test_the_run_goes_on_past_a_failure_and_names_each(project):
    first = (
        "pm.test('is ok', () => pm.response.to.be.ok);\npm.test('has n', () => pm.expect(1).to.be.above(2));"
    )
    write(
        project,
        request("one", first + "\npm.variables.set('half', 7 / 2);"),
        request("two", path="/o/{{half}}"),
    )
    project.server.replies["/x"] = response("", 201)
    assert gaps(project, code=0) == []
    message = failure(project)
    assert "2 failed:\none / is ok: expected status 200, got 201\n" in message
    assert "\none / has n: expected 1 to be above 2" in message
    assert project.server.paths() == ["/x", "/o/3.5"]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("eval(pm.response.text());", "`eval(…)`"),
        ("try { eval('1'); } catch (e) {}", "`eval(…)`"),
        ("setTimeout(() => { eval('1'); });", "`eval(…)`"),
        ("pm.expect(() => { eval('1'); }).to.throw();", "`eval(…)`"),
        ("const x = require('xml2js'); pm.expect(1).to.eql(1);", 'the module "xml2js"'),
        ("pm.expect(1).to.be.frozen;", "the assertion `frozen`"),
        ("class A {}", "a script that cannot be read: classes, modules and `with` are not read"),
        ("x = " + "[" * 5000, "a script that cannot be read: it nests more than 100 levels deep"),
        ("x = 1" + " + 1" * 5000, "a script that cannot be read: it nests more than 100 levels deep"),
        ("function add(list) { list.push(1); } add([]);", "a function that changes its argument `list`"),
        ("const a = [], b = { a }; a.push(1);", "a second name for `a`, which is changed afterwards"),
        (
            "const l = [{}], o = l.find(x => x); o.a = 1; console.log(l);",
            "a change to `o`, which `l` may share",
        ),
        (
            "const a = [], f = () => a; f().pop();",
            "`pop` on what a call gives, which a variable may hold too",
        ),
        (
            "const a = [], f = x => x, c = f(a); a.pop();",
            "a second name for `a`, which is changed afterwards",
        ),
        ("const a = 1; a = 2;", "a change to the constant `a`"),
        ("for (const i = 0; i < 2; i++) {}", "a change to the constant `i`"),
        ("pm.test('t', () => pm.expect(a).to.not.be.ok); const a = 1;", "`a` before its declaration"),
        ("const m = {}; (m.a = m.a || []).push(1);", "`push` on the value of an assignment"),
        ("while (/a/g.exec('a')) {}", "a loop over the matches of `exec`"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_translated_is_listed_and_fails(project, script, reason):
    write(project, request("one", "// first\n" + script))
    [gap] = gaps(project)
    assert gap["reason"] == reason
    assert json.dumps(script)[:20] in project.read("c.json").split("\n")[gap["line"] - 1]
    project.run("check", "out")
    assert f"not imported: {reason}" in failure(project)


def test_an_unknown_kind_of_authorization_fails(project):
    write(project, request("one"), auth={"type": "ntlm"})
    assert [gap["reason"] for gap in gaps(project)] == ["authorization of the type `ntlm`"]
    assert "not imported" in failure(project)
    assert project.server.paths() == []


def test_a_script_that_nothing_listens_for_is_listed(project):
    write(project, {**request("one"), "event": [event("Test", "pm.response.to.be.ok;")]})
    [gap] = gaps(project)
    assert gap["reason"] == "a script that never runs, since its `listen` is not `test` or `prerequest`"
    assert "not imported" in failure(project)


def test_functions_have_readable_names_in_any_language(project):
    url = {"host": ["{{host}}"], "path": ["movies", "7", "cast"]}
    write(project, request("Créer un élève"), {"name": "Запрос", "request": {"method": "GET", "url": url}})
    assert gaps(project, code=0) == []
    assert re.findall(r"fn (\w+)", project.read("out/tests/c.snag")) == ["creer_un_eleve", "get_movies_cast"]


def test_a_path_that_would_be_sent_otherwise_fails(project):
    write(project, request("one", path="/files/../secret"))
    assert [gap["reason"] for gap in gaps(project)] == ["a path with `/../`, which Postman sends as it is"]
    assert "not imported" in failure(project)


def test_the_groups_of_a_match_are_not_found_missing(project):
    write(project, request("one", "if ('a'.match(/(?<x>a)/).groups) { pm.expect(1).to.eql(2); }"))
    assert gaps(project, code=0) == []
    assert "not imported: the groups of a match" in failure(project)


def test_credentials_go_to_dotenv_alone(project):
    script = "const token = 'k1-Hq2-zz'; pm.environment.set('password', 'k2-Hq2-zz'); // password=k1-Hq2-zz"
    body = {"mode": "raw", "raw": '{"password": "k3-Hq2-zz"}'}
    one = request("one", script, "/x?api_key=k4-Hq2-zz", method="POST", body=body)
    write(project, one, auth={"type": "bearer", "bearer": [{"key": "token", "value": "k5-Hq2-zz"}]})
    assert gaps(project, code=0) == []
    assert [path.name for path, text in files(project.dir / "out").items() if "Hq2" in text] == [".env"]
    project.run("run", "out", "--env-file", "out/.env")
    assert project.server.paths() == ["/x?api_key=k4-Hq2-zz"]
    assert project.server.header("authorization") == ["Bearer k5-Hq2-zz"]


def test_a_variable_that_nothing_defines_comes_from_outside(project):
    write(
        project, request("one", "pm.expect(pm.environment.get('mayLack')).to.not.eql('no');", "/{{userId}}")
    )
    assert gaps(project, code=0) == []
    assert "USER_ID" in project.run("run", "out", code=2) + project.stderr
    project.run("run", "out", env={**project.env, "USER_ID": "7"})
    assert "to not deep equal" in failure(project, "--var", "user_id=8", "--var", "may_lack=no")
    assert project.server.paths() == ["/7", "/8"]


def test_an_environment_becomes_an_environment_file(project):
    write(project, request("one", path="/{{shop-id}}"))
    values = [{"key": "shop-id", "value": "7"}, {"key": "host", "value": "off", "enabled": False}]
    project.write("e.json", json.dumps({"name": "local", "values": values}))
    project.run("import", "c.json", "e.json", "--out", "out")
    project.run("run", "out", "--env-file", "out/environments/local.toml")
    assert project.server.paths() == ["/7"]


def test_names_stay_text(project):
    names = [
        'a"); fail("x',
        "`${fail(1)}`",
        "../up",
        "@skip\n*/ x",
        "send",
        "send",
        "teardown",
        "test_a",
        "",
        "é",
    ]
    write(
        project,
        *[
            {"name": name, "item": [request(name, f"pm.test({json.dumps(name)}, () => {{}});")]}
            for name in names
        ],
    )
    assert gaps(project, code=0) == []
    project.run("check", "out")
    assert list(project.results("out")) == ["tests/c"]
    assert len(project.server.paths()) == len(names)


def test_a_byte_order_mark_and_crlf_change_nothing(project):
    write(project, request("one", "// note\npm.response.to.be.ok;"))
    project.run("import", "c.json", "--out", "clean")
    saved = project.read("c.json").replace("\n", "\r\n").replace('note"', 'note\\r"')
    project.write("c.json", b"\xef\xbb\xbf" + saved.encode())
    project.run("import", "c.json", "--out", "out")
    assert files(project.dir / "out") == files(project.dir / "clean")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"item": [\n{"name": "x"}]}', "c.json:2:1: an item needs a `request`"),
        ('{"requests": [], "order": []}', "no collection in format 2.0 or 2.1"),
    ],
)
def test_a_malformed_collection_writes_nothing(project, content, message):
    project.write("c.json", content)
    project.run("import", "c.json", "--out", "out", code=2)
    assert message in project.stderr
    assert not (project.dir / "out").exists()


def test_thousands_of_requests_with_one_name_import_and_pass_the_check(project):
    write(project, *[request("same", "pm.test('ok', () => pm.response.to.be.ok);")] * 2000)
    assert gaps(project, code=0) == []
    assert project.read("out/tests/c.snag").count("assert_status") == 2000
    project.run("check", "out")


LEVELS = [["||"], ["&&"], ["==", "!="], ["<", ">"], ["+", "-"], ["*"]]


def random_expression(chance, depth):
    """Its source with as few brackets as JavaScript needs, how tightly it binds, and its value."""
    if depth == 0:
        number = chance.randrange(4)
        return (
            chance.choice([str(number), hex(number), f"{number}.0", f"/* c */ {number}e0"]),
            len(LEVELS),
            number,
        )
    level = chance.randrange(len(LEVELS))
    symbol = chance.choice(LEVELS[level])
    left, left_level, a = random_expression(chance, chance.randrange(depth))
    right, right_level, b = random_expression(chance, chance.randrange(depth))
    results = {"||": a or b, "&&": a and b, "==": a == b, "!=": a != b, "<": a < b, ">": a > b}
    results |= {"+": a + b, "-": a - b, "*": a * b}
    left = left if left_level >= level else f"({left})"
    right = right if right_level > level else f"({right})"
    return f"{left} {symbol}{chance.choice([' ', chr(10)])}{right}", level, results[symbol]


def test_random_expressions_keep_their_values(project):
    chance = random.Random(1)
    expressions = [random_expression(chance, 5) for _ in range(300)]
    lines = [f"pm.expect(String({source})).to.eql('{json.dumps(value)}')" for source, _, value in expressions]
    write(project, request("one", "\n".join(lines)))
    assert gaps(project, code=0) == []
    project.run("run", "out")


def test_the_report_shows_the_request_of_the_first_failure_however_many_follow(project):
    check = "pm.test('is ok', () => pm.response.to.be.ok);"
    later = [request(f"later {number}", check, f"/later/{number}") for number in range(60)]
    write(project, request("health", check, "/health"), request("sign in", check, "/login"), *later)
    project.server.replies["/login"] = response("", 401)
    project.server.replies["/later/59"] = response("", 500)
    assert gaps(project, code=0) == []

    output = project.run("out", code=1)
    assert "The first came after a 401, whose request is shown." in output
    assert f"curl {project.server.url}/login " in output
