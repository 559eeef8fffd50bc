"""The human format: its exact text, its commands, and the live line.

The files in reports/ pin the text. After a deliberate change, run with UPDATE_SNAPSHOTS=1 and read the diff.
"""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import termios
import threading
from pathlib import Path

import pytest

from support import ROOT, hang, markdown, ping, response
from support.waiting import PATIENCE

REPORTS = Path(__file__).parent / "reports"


def assert_snapshot(name, text):
    path = REPORTS / name
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


def steady(project, text):
    """Without what changes from run to run."""
    text = text.replace(project.server.url, "http://server")
    text = re.sub(r"snag/[\d.]+", "snag/VERSION", text)
    text = re.sub(r"(accept-encoding: )[\w, ]+", r"\1ENCODINGS", text, flags=re.I)
    return re.sub(r"(\[|finished in )(\d+ms|\d+\.\d\ds)", r"\1TIME", text)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain", []),
        ("quiet", ["-q"]),
        ("verbose", ["-v"]),
        ("exchanges", ["-vv"]),
        ("color", ["--color", "always"]),
    ],
)
def test_a_stored_run_is_shown_exactly_so(project, name, options):
    text = project.run("merge", REPORTS / "v1.json", *options, code=1)
    assert_snapshot(f"human-{name}.txt", text.replace("\x1b", "␛"))


def test_a_real_failure_is_shown_exactly_so(project):
    project.server.replies["/login"] = response("welcome")
    project.server.replies["/orders"] = response(
        '{"error": "no stock"}', 409, ["Content-Type: application/json"]
    )
    order = """get(`${base_url}/login`).send();
print("signed in");
let res = post(`${base_url}/orders`).bearer("s3cr3t-token").json(#{ sku: "mug" }).send();
assert_status(res, 201);
"""
    project.suite(fine="", order=(order, 'name = "creates an order"'), later='skip("not yet");')
    assert_snapshot("human-run.txt", steady(project, project.run("-j1", code=1)))


def test_the_manual_shows_that_same_run(project):
    [shown] = [
        block.text
        for block in markdown.blocks(ROOT / "docs/reference/reports.md")
        if block.text.startswith("running ")
    ]
    shown = shown.replace("http://localhost:8080", project.server.url)
    assert steady(project, shown) == (REPORTS / "human-run.txt").read_text(encoding="utf-8")


def test_one_test_and_one_suite_are_singular(project):
    project.suite(only="")
    assert steady(project, project.run()) == (
        "running 1 test across 1 suite\nPASS only [TIME]\n\n"
        "test result: ok. 1 passed; 0 failed; 0 timed out; 0 skipped; finished in TIME\n"
    )


def test_a_timeout_shows_where_the_script_was(project):
    project.suite('timeout = "300ms"', slow="let a = 1;\n  sleep_ms(60000);")
    text = project.run(code=1)
    assert "    timed out after 300ms\n" in text
    assert "    at slow.snag:2:3\n      2 |   sleep_ms(60000);\n            ^\n" in text


@pytest.mark.parametrize(
    ("top", "script", "place"),
    [
        ('setup = ["lib.rhai"]', "outer(1);\nouter(2);", "2:1"),
        ("", 'import "lib" as lib;\nlib::outer(2);', "2:6"),
    ],
)
def test_a_failure_in_a_helper_shows_the_line_of_the_test_too(project, top, script, place):
    helpers = "fn outer(n) { inner(n) }\nfn inner(n) { assert_eq(n, 1) }"
    project.suite(top, {"lib.rhai": helpers}, t=script)
    text = project.run("--report", "run.json", code=1)
    assert "    at lib.rhai:2:15\n      2 | fn inner(n) {" in text
    assert f"^\n    called from t.snag:{place}\n      2 | {script.splitlines()[1]}\n" in text
    assert project.run("merge", "run.json", code=1) == text


def test_a_timeout_in_a_helper_shows_its_caller_and_a_failure_on_one_line_shows_none(project):
    project.suite(
        slow=("fn wait() { sleep_ms(60000) }\nwait();", 'timeout = "300ms"'),
        inline="[1].map(|n| fail(`no`));",
    )
    assert re.findall("called from .*", project.run(code=1)) == ["called from slow.snag:2:1"]


def test_the_caret_allows_for_a_secret_that_is_masked_before_it(project):
    project.suite(t='let key = secret("a-rather-long-key"); throw 1;')
    text = project.run("--report", "run.json", code=1)
    assert f'at t.snag:1:40\n      1 | let key = secret("***"); throw 1;\n{" " * 35}^\n' in text
    assert project.run("merge", "run.json", code=1) == text


def test_the_block_says_how_many_requests_it_leaves_out(project):
    project.suite(t="for n in 0..53 { get(`${base_url}/${n}`).send(); } throw 1;")
    text = steady(project, project.run(code=1))
    assert "    requests:\n      … 47 requests not shown\n      GET http://server/47 -> 200" in text
    assert text.count("not shown") == 1


def test_failures_are_listed_in_manifest_order_whatever_the_seed(project):
    project.suite(**dict.fromkeys("edcba", "throw 1;"))
    assert re.findall(r"^  (\w) \(", project.run("--seed", "3", code=1), re.M) == list("edcba")


def run_rerun_command(project, text):
    """Gives the printed command to a shell, and returns the ids of the tests that it ran."""
    (command,) = re.findall(r"^ +(snag .*)$", text, re.M)
    environment = {**project.env, "PATH": f"{project.binary.parent}:{project.env['PATH']}"}
    ran = subprocess.run(
        f"{command} -f jsonl", shell=True, cwd=project.dir, env=environment, capture_output=True
    )
    assert ran.returncode == 1, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()[:-1]]


def write_manifest(project, path, *tests):
    """Each test is its id, its name and its script."""
    folder = Path(path).parent
    tables = []
    for number, (test_id, name, script) in enumerate(tests):
        project.write(f"{folder}/{number}.snag", script)
        tables.append(
            f'[[test]]\nid = {json.dumps(test_id)}\nname = {json.dumps(name)}\nfile = "{number}.snag"\n'
        )
    project.write(path, "".join(tables))


@pytest.mark.parametrize(
    "test_id", ["a", "a.c", "a[1] (b|c)+", "it's $HOME `x` \\d", "-k", "café\tx\ny", "##teamcity[x] ##[y]"]
)
def test_the_rerun_command_selects_that_test_and_no_other(project, test_id):
    neighbours = [(other, other, "") for other in ["abc", f"{test_id}x", f"x{test_id}"]]
    write_manifest(project, "suite.toml", *neighbours, (test_id, "red", "throw 1;"), ("twin", test_id, ""))
    write_manifest(project, "other/suite.toml", (test_id, "green", ""))
    assert [test["name"] for test in run_rerun_command(project, project.run(code=1))] == ["red"]


@pytest.mark.parametrize("path", ["it's [a] *dir/suite.toml", "-x.toml", "list", "a\x1b##[b/suite.toml"])
def test_the_rerun_command_survives_any_manifest_path(project, path):
    write_manifest(project, path, ("t", "red", "throw 1;"))
    assert len(run_rerun_command(project, project.run("run", "--", path, code=1))) == 1


def test_the_rerun_command_repeats_the_options_that_shape_a_test(project):
    project.suite(t="throw `${region} ${size}`;", files={"env.toml": '[variables]\nregion = "north"'})
    text = project.run("--env-file", "env.toml", "--var", "size=very large", code=1)
    assert "north very large" in run_rerun_command(project, text)[0]["message"]


def test_the_rerun_command_hides_a_value_that_the_script_made_secret(project):
    project.suite(t="get(base_url).bearer(pin).send(); throw 1;")
    text = project.run("--var", "pin=zebra-1234", code=1)
    assert "--var 'pin=***'" in text
    assert "zebra" not in text


def test_the_curl_command_still_works_when_it_holds_a_service_message(project):
    project.suite(t='post(base_url).body("##teamcity[a] ##[b]").send(); throw 1;')
    text = project.run(code=1)
    assert "##teamcity[" not in text
    subprocess.run(
        re.search(r"^ +(curl .*)$", text, re.M)[1], shell=True, env=project.env, capture_output=True
    )
    assert [request["body"] for request in project.server.seen] == ["##teamcity[a] ##[b]"] * 2


class Terminal:
    """A pseudo-terminal, and the little that it takes to tell what is left on its screen."""

    def __init__(self, columns):
        self.reader, self.writer = pty.openpty()
        fcntl.ioctl(self.writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.received = b""

    def start(self, project, *arguments, **options):
        project.env.setdefault("TERM", "xterm")
        process = project.start(*arguments, **{"stdout": self.writer, "stderr": self.writer, **options})
        os.close(self.writer)
        return process

    def read_until(self, wanted=None):
        """With nothing wanted, reads to the end."""
        while not (wanted and wanted.encode() in self.received):
            assert select.select([self.reader], [], [], PATIENCE)[0], self.received
            try:
                self.received += os.read(self.reader, 4096)
            except OSError:
                assert not wanted, self.received
                os.close(self.reader)
                break
        return self.received.decode(errors="replace")

    def screen(self):
        text = re.sub(r"\x1b\[\d+m", "", self.received.decode())
        return [line.split("\r\x1b[K")[-1] for line in text.split("\r\n")]


@pytest.mark.parametrize("columns", [80, 50])
def test_the_live_line_shows_progress_fits_and_leaves_no_trace(project, columns):
    release = threading.Event()
    project.server.replies["/wait"] = lambda _: release.wait(PATIENCE) and response()
    slow = ("get(`${base_url}/wait`).send();", f'name = "slow {"wide " * 30}"')
    project.suite(quick="", red="throw 1;", slow=slow)
    project.env["TERM"] = "xterm"
    terminal = Terminal(columns)
    process = terminal.start(project, "-j1")
    terminal.read_until("s  slow")
    release.set()
    drawn = re.findall(r"\x1b\[K([━─]+[^\r]*)", re.sub(r"\x1b\[\d+m", "", terminal.read_until()))
    assert process.wait() == 1

    wanted = r"━+─+ 2/3, 1 failed  \d+\.\ds  slow.*… \(\d+\.\ds\)"
    assert any(re.fullmatch(wanted, line) for line in drawn), drawn
    assert max(map(len, drawn)) < columns
    screen = terminal.screen()
    assert [line[:4] for line in screen[:4]] == ["runn", "PASS", "FAIL", "PASS"]
    assert not re.search("[━─]", "".join(screen))
    assert screen[-2].startswith("test result: FAILED.")
    assert screen[-1] == ""


def test_a_long_source_line_is_cut_to_the_terminal_so_that_its_caret_stays_under_it(project):
    project.suite(t=f"let a = [{'1, ' * 30}]; throw a.len(); // {'-' * 40}")
    terminal = Terminal(60)
    process = terminal.start(project, "-q")
    terminal.read_until()
    assert process.wait() == 1
    screen = terminal.screen()
    source, caret = screen[screen.index("    at t.snag:1:103") + 1 :][:2]
    assert (len(source), source.index("throw")) == (60, caret.index("^"))


def test_a_terminal_gets_long_text_broken_between_words_and_a_file_gets_it_whole(project):
    printed = f"{'漢字 ' * 8}{'x' * 50} y"
    project.suite(t=f'print("{printed}"); throw "the quick brown fox ::error::jumps";')
    terminal = Terminal(40)
    process = terminal.start(project, "-q", "--report", "human:out.txt")
    terminal.read_until()
    assert process.wait() == 1
    screen = terminal.screen()
    assert screen[screen.index("  t (./suite.toml::t)") + 1 :][:6] == [
        "    Runtime error: the quick brown fox",
        "      :\\:error::jumps (line 1, position",
        "      88)",
        "    | 漢字 漢字 漢字 漢字 漢字 漢字 漢字",
        "    |   漢字",
        f"    |   {'x' * 50} y",
    ]
    assert f"    | {printed}\n" in project.read("out.txt")


def test_a_requests_result_moves_to_the_next_row_of_a_terminal_if_it_does_not_fit(project):
    project.suite(t=ping("a") + ping("b" * 20) + "throw 1;")
    terminal = Terminal(60)
    process = terminal.start(project, "-q")
    terminal.read_until()
    assert process.wait() == 1
    screen = [steady(project, row) for row in terminal.screen()]
    assert screen[screen.index("    requests:") + 1 :][:3] == [
        "      GET http://server/a -> 200 [TIME]",
        f"      GET http://server/{'b' * 20}",
        "        -> 200 [TIME]",
    ]


@pytest.mark.parametrize(("terminal_name", "options"), [("dumb", []), ("xterm", ["-q"])])
def test_there_is_no_live_line_on_a_dumb_terminal_or_when_quiet(project, terminal_name, options):
    project.server.replies["/"] = hang
    project.suite('timeout = "400ms"', t="get(base_url).send();")
    project.env["TERM"] = terminal_name
    terminal = Terminal(80)
    process = terminal.start(project, *options, stdout=subprocess.DEVNULL)
    assert terminal.read_until() == ""
    assert process.wait() == 1


@pytest.mark.parametrize(("no_color", "colored"), [(None, True), ("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(project, no_color, colored):
    project.suite(t="")
    if no_color is not None:
        project.env["NO_COLOR"] = no_color
    terminal = Terminal(80)
    process = terminal.start(project, "--report", "human:out.txt")
    assert ("\x1b[32mPASS\x1b[0m t" in terminal.read_until()) == colored
    assert process.wait() == 0
    assert "\x1b" not in project.read("out.txt")
