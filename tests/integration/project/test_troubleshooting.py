"""Provokes each message that docs/start/troubleshooting.md quotes, by the cause that the page gives."""

import re
from dataclasses import dataclass

import pytest

from support import ROOT, hang, response
from support.harness import SERVE, SERVICE, harness

pytestmark = pytest.mark.release_only

PAGE = (ROOT / "docs/start/troubleshooting.md").read_text()
TABLES = re.findall(r"^\| Message \|.*\n\|[-|]+\n((?:\|.*\n)+)", PAGE, re.M)
QUOTED = [re.match(r"\| (`+)(.+?)\1 \|", row)[2].strip() for table in TABLES for row in table.splitlines()]


@dataclass
class Cause:
    """A suite of one test, and the commands to run on it. The last must print the message and exit with `code`.

    In the texts, SERVER stands for the URL of the scripted server, PLAIN and TLS for those of nginx, and CLOSED
    for one that refuses connections.
    """

    script: str = "get(base_url).send();"
    top: str = ""
    commands: tuple[str, ...] = ("run",)
    code: int = 1


def refused(*commands, top=""):
    return Cause(top=top, commands=commands or ("run",), code=2)


OWN_PORT = "http://127.0.0.1:{port}"
OK = "let res = get(base_url).send(); "

# By a part of the quoted message that no other has.
CAUSES = {
    "no suite files": refused("run empty"),
    "no tests selected": Cause(commands=("run -k T",), code=0),
    "has the tag": Cause(commands=("run -t smok",), code=0),
    "unknown key": refused(top='timout = "5s"'),
    "must be a duration": refused(top="timeout = 5"),
    "is a variable here": refused("run misplaced.toml"),
    "replaces nothing": refused("run --var base_ulr=x"),
    "is no variable": refused(top='secrets = ["api_tokn"]'),
    "in [from_env]": refused(top='from_env.key = "SHOP_KEY"'),
    "cannot redefine": refused(top='openapi = "openapi.yaml"\n[openapi]\nallow = []'),
    "cannot write report": refused("run --report absent/report.json"),
    "would overwrite": refused("run --report suite.toml"),
    "before it was ready": refused(top=harness("exit 3", ready=OWN_PORT)),
    "was not ready": refused(top=harness("sleep 600", ready=OWN_PORT, timeout="50ms")),
    "answers already": refused(top=harness("sleep 600", ready="SERVER")),
    "still holds": refused("run --no-harness own-port.toml"),
    "the tests do not go to": Cause("", commands=("run bypassed.toml --var base_url=x",), code=0),
    "during the run": Cause("get(`${url}/die`).send();", commands=("run own-port.toml",)),
    "Connection refused": Cause('get("CLOSED").send();'),
    "must begin with": Cause('get("orders").send();'),
    "answer in TLS": Cause('let url = "PLAIN"; url.replace("http", "https"); get(url).send();'),
    "local issuer": Cause('get("TLS").send();'),
    "too many redirects": Cause("get(`${base_url}/loop`).send();"),
    "(request_timeout)": Cause("get(`${base_url}/slow`).send();", 'http.request_timeout = "50ms"'),
    "(max_body)": Cause(top='http.max_body = "10B"'),
    "not valid JSON": Cause("get(`${base_url}/page`).send().json();"),
    "for a segment": Cause("let user = #{}; delete(`${base_url}/users/${user.id}`).send();"),
    "script … does": Cause(top='setup = "absent.snag"'),
    "Expecting ';'": Cause("let order = { a: 1 };"),
    "reserved keyword": Cause("let coupon = null;"),
    "never closed": Cause("/* not /admin/* here */"),
    "Variable not found": Cause("let id = 1; fn path() { id } path();"),
    "Function not found": Cause(OK + "assert_status(200, res);"),
    "type 'Response'": Cause(OK + "print(res.body);"),
    "type '()'": Cause("let user = #{}; print(user.address.city);"),
    "Cannot modify": Cause('base_url += "/v2";'),
    "Module not found": Cause('import "auth" as auth;'),
    "is not set": Cause('env("A_NAME_THAT_NOBODY_SETS");'),
    "timed out after …$": Cause("loop {}", 'timeout = "50ms"'),
    "Out of memory": Cause("let a = [1]; loop { a += a; }", commands=("run --max-memory 16MiB",)),
    "never sent": Cause("get(base_url);"),
    "check is false": Cause(OK + "res.status == 404;"),
    "there is no key": Cause("let order = #{ total: 1 }; assert_ne(order.totl, 0);"),
    "in place": Cause("assert_eq([1].sort(), [2].sort());"),
    "is a number": Cause(OK + 'assert(res.status != "500");'),
    "Nothing calls": Cause("fn main() { assert(true); }"),
    "--update-snapshots": Cause('assert_snapshot("order", 1);'),
    '"***"': Cause('assert_eq(secret("Zq81-x7Lw"), secret("02mK-9pQr"));'),
    "missing shard": refused("--shard 1/2 --report 1.json", "merge 1.json"),
    "different runs": refused(
        "--shard 1/2 --run-id a --report 1.json",
        "--shard 2/2 --run-id b --report 2.json",
        "merge 1.json 2.json",
    ),
    "never ran": refused("--dry-run --report 1.json", "merge 1.json"),
}

TEST = '[[test]]\nid = "t"\nfile = "t.snag"\n'
FILES = {
    "empty/notes.txt": "",
    "misplaced.toml": f'[variables]\ntimeout = "5s"\n{TEST}',
    "own-port.toml": f'{harness(SERVE, ready=OWN_PORT)}[variables]\nurl = "{OWN_PORT}"\n{TEST}',
    "bypassed.toml": f'{harness("sleep 600")}[variables]\nbase_url = "{OWN_PORT}"\n{TEST}',
    "service.py": SERVICE,
}


def quotes_with(part):
    """A `$` ends the part where the quote must end."""
    return [quote for quote in QUOTED if part in quote + "$"]


def test_each_quoted_message_has_one_cause():
    assert sorted(quote for part in CAUSES for quote in quotes_with(part)) == sorted(QUOTED)


@pytest.mark.parametrize("part", CAUSES)
def test_the_cause_gives_the_quoted_message(project, server, nginx, closed_port, part):
    [quote] = quotes_with(part)
    cause = CAUSES[part]
    urls = {
        "SERVER": server.url,
        "PLAIN": nginx.url,
        "TLS": nginx.tls_url,
        "CLOSED": f"http://127.0.0.1:{closed_port}",
    }
    top, script = (
        re.sub("|".join(urls), lambda name: urls[name[0]], text) for text in (cause.top, cause.script)
    )
    server.replies["/loop"] = response(status=302, headers=["Location: /loop"])
    server.replies["/page"] = response("<html></html>")
    server.replies["/slow"] = hang
    project.suite(top, FILES, t=script)

    *preparations, command = cause.commands
    for preparation in preparations:
        project.run(*preparation.split())
    project.run(*command.split(), code=cause.code)

    pattern = ".*".join(map(re.escape, quote.split("…")))
    assert re.search(pattern, project.stdout + project.stderr)
