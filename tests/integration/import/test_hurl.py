"""An imported Hurl file gets the verdict that Hurl gives it."""

import json

import pytest

from support import response
from support.hurl_cases import MOODS, VERDICTS, serving, write_cases


@pytest.mark.slow
@pytest.mark.parametrize("mood", MOODS)
def test_every_case_gets_the_verdict_that_was_recorded_from_hurl(project, mood):
    titles = write_cases(project.dir)
    project.run("import", *(f"{stem}.hurl" for stem in titles), "--out", "out")
    assert "no errors" in project.run("check", "out")
    assert project.stderr == ""

    with serving(mood, project.dir) as variables:
        options = [f"--var={name}={value}" for name, value in variables.items()]
        results = project.results("out", "--env-file", "out/.env", *options, code=1)
    passed = {title: results[f"tests/{stem}"]["status"] == "passed" for stem, title in titles.items()}
    assert passed == {title: mood in moods for title, moods in json.loads(VERDICTS.read_text()).items()}


def test_a_missing_key_is_told_from_null_and_no_redirect_is_followed(project):
    url = project.server.url
    project.write(
        "a.hurl",
        f'GET {url}/x\nHTTP 302\n[Captures]\nid: jsonpath "$.id"\n[Asserts]\njsonpath "$.gone" not exists\n\n'
        f"GET {url}/o/{{{{id}}}}\nHTTP 200\n",
    )
    project.run("import", "a.hurl", "--out", "out")
    for body, code in [('{"id": 7}', 0), ('{"id": 7, "gone": null}', 1)]:
        project.server.replies["/x"] = response(body, 302, ["Location: /y"])
        project.run("run", "out", code=code)
    assert project.server.paths() == ["/x", "/o/7", "/x"]


ORDERS = """\
# Place an order.
POST https://shop.test/orders
Authorization: Bearer k7-Hq2-zz
{"sku": "{{sku}}"}
HTTP 201
[Captures]
id: jsonpath "$.id"
[Asserts]
jsonpath "$.state" == "open" # not paid yet

GET https://shop.test/orders/{{id}}
HTTP 200
"""

ORDERS_SCRIPT = """\
import "../lib/hurl.snag" as hurl;

http_defaults(#{ follow_redirects: false, strict_text: true });

// Place an order.
let res = post("/orders")
    .bearer(token)
    .header("Content-Type", "application/json")
    .body(`{"sku": "${hurl::escaped(sku)}"}`)
    .send();
assert_status(res, 201);
let id = hurl::text(field(res.json(), "id"));
// not paid yet
assert_eq(field(res.json(), "state"), "open");

let res = get(`/orders/${id}`).send();
assert_status(res, 200);
"""


@pytest.mark.parametrize(
    "text", [ORDERS, "\ufeff" + ORDERS.replace("\n", "\r\n")], ids=["clean", "BOM and CRLF"]
)
def test_the_script_keeps_names_and_comments(project, text):
    project.write("orders.hurl", text)
    assert "Set these environment variables first: SKU" in project.run(
        "import", "orders.hurl", "--out", "out"
    )
    assert project.read("out/tests/orders.snag") == ORDERS_SCRIPT
    assert 'base_url = "https://shop.test"' in project.read("out/suite.toml")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("[Options]\nntlm: true", "snag has nothing like the option `ntlm`"),
        ("[Options]\nlocation: true", "after a 301 or a 302 Hurl would send a GET"),
        ("\nfile,gone.txt;", "cannot read the file gone.txt"),
        ("\nfile,../a.hurl;", "the file is outside the folder of the Hurl file"),
        ("\nHTTP/3 200", "snag does not speak HTTP/3"),
        ("HTTP *\n[Asserts]\nbody matches /[a-z&&[^b]]/", "the regular expression combines classes"),
        ("HTTP *\n[Asserts]\nbody matches /a(?!b)/", "the regular expression has a kind of group"),
        ("HTTP *\n[Asserts]\nbody matches /.*+a/", "the regular expression repeats a repetition"),
        ('HTTP *\n[Asserts]\nbody toDate "%+" == 5', "`==` cannot take this kind of value"),
        (
            'HTTP *\n[Captures]\nat: body toDate "%v"',
            "the format of the date has a specifier that snag lacks",
        ),
    ],
)
def test_what_is_not_translated_is_listed_and_fails(project, lines, reason):
    project.write("in/a.hurl", f"PUT {project.server.url}\n{lines}\n")
    project.write("a.hurl", "")
    report = json.loads(project.run("import", "in/a.hurl", "--out", "out", "-f", "json", code=1))
    [gap] = report["not_imported"]
    assert (report["tests"], gap["file"], gap["line"]) == (1, "in/a.hurl", lines.count("\n") + 2)
    assert gap["reason"].startswith(reason)
    assert "// " + lines.split("\n")[-1] + '\nfail("not imported: ' in project.read("out/tests/a.snag")
    assert f"not imported: {reason}" in project.run("run", "out", code=1)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("get http://a.test", "2:1: expected a request"),
        ("HTTP/* 200", "2:1: expected HTTP, HTTP/1.0"),
        ("HTTP 200 OK", "2:10: expected the end of the line"),
        ("[Assert]", "2:1: a request has no such section"),
        ("[Options]\nspeed: 1", "3:1: Hurl 8 has no option `speed`"),
        ("[Options]\ndelay: soon", "3:8: expected a duration"),
        ("A: {{b", "2:7: expected `}}`"),
        ("[1,\n2,]", "3:3: invalid JSON"),
        ("[" * 600 + "]" * 600, "invalid JSON"),
        ("```\nopen", "3:1: this string has no closing ```"),
        ("<a><b></b>", "2:1: this XML has no end"),
        ('HTTP *\n[Asserts]\nbody equals "a"', "4:6: expected a filter, or a predicate"),
        ("HTTP *\n[Asserts]\nbody" + " toString" * 33 + " exists", "a query may have at most 32 filters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_is_refused_with_its_place_and_nothing_is_written(project, lines, message):
    project.write("good.hurl", "GET http://a.test\n")
    project.write("bad.hurl", f"GET http://a.test\n{lines}\n")
    project.run("import", "good.hurl", "bad.hurl", "--out", "out", code=2)
    assert "bad.hurl:" in project.stderr
    assert message in project.stderr
    assert not (project.dir / "out").exists()


def test_a_file_that_is_not_beside_the_hurl_file_is_sought_in_the_working_directory(project):
    project.write("e2e/a.hurl", f"POST {project.server.url}\nfile,e2e/data/a.txt;\n")
    project.write("e2e/data/a.txt", "hello")
    project.run("import", "e2e/a.hurl", "--out", "out")
    project.run("run", "out")
    assert project.server.seen[0]["body"] == "hello"


@pytest.mark.slow
def test_a_long_file_imports_and_runs(project):
    entry = "# {0}\nGET {1}/a\nX-Token: t-{0}-abcdef\nHTTP 200\n[Captures]\nv{0}: status\n"
    project.write("a.hurl", "".join(entry.format(number, project.server.url) for number in range(1000)))
    project.run("import", "a.hurl", "--out", "out")
    project.run("run", "out", "--env-file", "out/.env")
    assert (len(project.server.seen), project.server.header("x-token")) == (1000, ["t-999-abcdef"])
