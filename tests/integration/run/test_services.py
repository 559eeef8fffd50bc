"""Several harnesses, the four kinds of `ready`, `stop_timeout` and `{temp}`."""

import json
import signal
import sys
from pathlib import Path

import pytest

from support import wait_until
from support.harness import STUBBORN_FAMILY, alive, family
from support.restrictions import obey_permissions

WAIT = "exec sleep 600"
UP = '{ log = "^up$" }'
# For a shell with a trap. The child says "up" itself: one that is still being forked would miss the SIGTERM.
UP_UNTIL_STOPPED = f"sh -c 'echo up; {WAIT}' & wait"
FILES = f"exec {sys.executable} -m http.server -b 127.0.0.1 -d {{temp}}"


def service(name, command, ready=None, more=""):
    """One `[[harness]]`. `ready` and `more` are TOML."""
    lines = ["[[harness]]", f"command = {json.dumps(command)}", more]
    lines += [f'name = "{name}"'] if name else []
    lines += [f"ready = {ready}"] if ready else []
    return "\n".join(lines) + "\n"


def noting(name, before=""):
    """A service that notes in `events` when it starts, is up and stops."""
    stop = f"trap 'sleep 0.05; echo stop {name} >> events; exit' TERM"
    start = f"echo start {name} >> events; {before}sleep 0.05; echo up {name} >> events"
    return service(name, f"{stop}; {start}; {UP_UNTIL_STOPPED}", UP)


@pytest.fixture
def temp_home(project, tmp_path_factory):
    """Where snag is to make its `{temp}`."""
    home = tmp_path_factory.mktemp("home")
    project.env["TMPDIR"] = str(home)
    return home


def test_each_starts_once_the_one_before_is_ready_and_they_stop_in_reverse(project):
    project.suite(noting("db") + noting("app"), t="")
    project.run()
    assert project.read("events").splitlines() == [
        *("start db", "up db", "start app", "up app"),
        *("stop app", "stop db"),
    ]


def test_one_that_fails_is_named_and_those_before_it_are_stopped(project):
    project.suite(noting("db") + service("app", "echo no schema; exit 3", UP) + noting("last"), t="")
    project.run(code=2)
    assert "harness `app` of ./suite.toml exited with status 3 before it was ready" in project.stderr
    assert "| no schema" in project.stderr
    assert project.read("events").splitlines() == ["start db", "up db", "stop db"]


def test_one_without_a_name_goes_by_its_place(project):
    project.suite(service(None, WAIT) + service(None, "exit 1", UP), t="")
    project.run(code=2)
    assert "harness `2` of ./suite.toml exited with status 1" in project.stderr


def test_one_that_dies_during_the_run_is_named(project):
    dying = "echo $$ > pid; echo up; until [ -e die ]; do sleep 0.01; done; exit 4"
    killer = (
        "touch die; while kill -0 $(cat pid) && ! grep -q ') Z' /proc/$(cat pid)/stat; do sleep 0.01; done"
    )
    project.suite(service("db", dying, UP) + service("app", f"{killer}; echo up; {WAIT}", UP), t="")
    assert project.results(code=1)["t"]["status"] == "passed"
    messages = [error["message"] for error in project.summary["errors"]]
    assert messages == ["harness `db` of ./suite.toml exited with status 4 during the run"]


def test_a_tcp_address_is_waited_for_and_the_services_share_temp(project):
    files = service(
        "files", f"echo hello > {{temp}}/a; sleep 0.2; {FILES} {{port:f}}", '"tcp://localhost:{port:f}"'
    )
    reader = service("reader", f"cat {{temp}}/a; {WAIT}", '{ log = "hello" }')
    script = "assert_eq(get(`${files}/a`).send().text, read_text(`${folder}/a`));"
    project.suite(
        files + reader, t=(script, 'variables = { files = "http://127.0.0.1:{port:f}", folder = "{temp}" }')
    )
    assert project.results()["t"]["status"] == "passed"


@pytest.mark.parametrize(
    "prints",
    [
        "echo ready on {port} >&2",
        r"printf 'ready on {port}\r\n'",
        "printf 'ready on {port}'",
        r"printf '\033[1;32mready\033[0m on \033[36m{port}\033[m\n'",
        "printf 'rea'; sleep 0.1; echo dy on {port}",
        r"printf '\377 ready on {port}\n'",
        "seq 100000; echo ready on {port}; seq 100000",
        "head -c 1000000 /dev/zero; echo; echo ready on {port}",
    ],
)
def test_a_line_of_the_log_is_found_however_it_is_printed(project, prints):
    project.suite(service("app", f"{prints}; {WAIT}", '{ log = "ready on {port}$" }'), t="")
    assert project.results()["t"]["status"] == "passed"


@pytest.mark.parametrize("command", ['"test -e $MARK"', '["test", "-e", "mark"]'])
def test_a_command_is_tried_until_it_succeeds(project, command):
    top = service("db", f"sleep 0.2; echo > mark; {WAIT}", f"{{ command = {command} }}", 'env.MARK = "mark"')
    project.suite(top, t='read_text("mark");')
    assert project.results()["t"]["status"] == "passed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ready", "reason"),
    [
        ('"tcp://127.0.0.1:{port}"', ": Connection refused"),
        ('{ log = "not.this" }', "`not.this`: no line of its output matches"),
        ('{ command = "echo not yet; exit 2" }', "its `ready` command: exited with status 2: not yet"),
    ],
)
def test_one_that_is_late_says_what_was_asked(project, ready, reason):
    project.suite(service("db", f"echo not; echo this; {WAIT}", ready, 'timeout = "1s"'), t="")
    project.run(code=2)
    assert "harness `db` of ./suite.toml was not ready after 1.00s: " in project.stderr
    assert reason in project.stderr


@pytest.mark.slow
def test_a_ready_command_that_hangs_is_stopped(project):
    hangs = '{ command = "echo $$ >> probes; exec sleep 600" }'
    project.suite(service("db", WAIT, hangs, 'timeout = "500ms"'), t="")
    project.run(code=2)
    assert "was not ready after 500ms: its `ready` command: no answer" in project.stderr
    assert alive([int(pid) for pid in project.read("probes").split()]) == []


def test_a_ready_command_that_does_not_exist_is_not_waited_for(project):
    project.suite(service("db", WAIT, '{ command = ["./absent"] }', 'timeout = "1h"'), t="")
    project.run(code=2)
    assert "cannot be asked whether it is ready: its `ready` command: cannot run `./absent`" in project.stderr


@pytest.mark.parametrize("ready", ['"http://ADDRESS"', '"tcp://ADDRESS"', '{ command = "true" }'])
def test_an_old_copy_of_any_of_them_is_refused(project, ready):
    ready = ready.replace("ADDRESS", project.server.url.removeprefix("http://"))
    project.suite(service("db", WAIT) + service("app", "touch started", ready), t="")
    project.run(code=2)
    assert "harness `app` of ./suite.toml was not started: " in project.stderr
    assert "already, so an old copy of the service would be tested" in project.stderr
    assert not (project.dir / "started").exists()


def test_the_port_of_each_passes_by_the_proxy_of_the_environment(project):
    top = service("a", f"{FILES} {{port:a}}", '"tcp://127.0.0.1:{port:a}"')
    top += service("b", f"{FILES} {{port:b}}", '"http://127.0.0.1:{port:b}"')
    script = "for port in ports { assert_ok(get(`http://127.0.0.1:${port}`).send()); } get(base_url).send();"
    project.suite(top, t=(script, 'variables.ports = ["{port:a}", "{port:b}"]'))
    project.env["http_proxy"] = project.server.url
    project.run()
    assert len(project.server.paths()) == 1


def test_log_lines_name_their_service_and_stay_masked(project):
    key = "first-half-of-the-key\\nsecond-half-of-the-key"
    prints = 'echo up; until [ -e go ]; do sleep 0.01; done; echo "$KEY"; echo from $0; echo >> done; ' + WAIT
    top = 'secrets = ["KEY"]\n'
    for name in ("db", "app"):
        top += service(name, ["sh", "-c", prints, name], UP, f'env.KEY = "{key}"')
    script = 'get(base_url).send(); eventually("30s", || read_text("done").len() == 2); fail("no");'
    project.suite(top, {"done": ""}, t=script)
    project.server.replies["/"] = lambda _: project.write("go", "") and b"HTTP/1.1 204 No Content\r\n\r\n"
    lines = project.results(code=1)["t"]["service_log"]
    assert lines == ["[db] ***", "[db] from db", "[app] ***", "[app] from app"]


@pytest.mark.slow
def test_stop_timeout_is_the_time_before_sigkill(project):
    slow = f"trap 'sleep 2; touch finished; exit' TERM; {UP_UNTIL_STOPPED}"
    project.suite(service("db", slow, UP, 'stop_timeout = "50ms"'), t="")
    project.run()
    assert not (project.dir / "finished").exists()

    project.suite(service("db", slow, UP, 'stop_timeout = "1m"'), t="")
    project.run()
    assert (project.dir / "finished").exists()


def test_cleanup_that_outlives_the_command_is_waited_for_and_gets_no_signal(project):
    leaving = f"trap '(sleep 0.2; touch finished) & exit' TERM; {UP_UNTIL_STOPPED}"
    project.suite(service("db", leaving, UP, 'stop_timeout = "30s"'), t="")
    project.run()
    assert (project.dir / "finished").exists()


@pytest.mark.parametrize("start", [None, obey_permissions], ids=["as it is", "without privileges"])
def test_temp_is_private_and_removed_with_all_it_holds_but_not_what_it_links_to(project, temp_home, start):
    fill = "mkdir -p a/b; touch a/b/c; ln -s $OLDPWD/kept link; chmod 0 a/b; chmod 500 a ."
    command = f"ls -ld {{temp}} > listing; cd {{temp}}; {fill}; echo up; {WAIT}"
    project.suite(service("db", command, UP, 'log = "{temp}/db.log"'), {"kept/file": "text"}, t="")
    project.run(preexec_fn=start)
    assert project.read("listing").startswith("drwx------")
    assert f" {temp_home}/snag-" in project.read("listing")
    assert (list(temp_home.iterdir()), project.read("kept/file"), project.stderr) == ([], "text", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ready", "arguments", "code"),
    [(UP, ["--timeout", "50ms"], 1), ('{ log = "never" }', [], 2), (UP, ["--dry-run"], 0)],
)
def test_temp_is_removed_however_the_run_goes(project, temp_home, ready, arguments, code):
    project.suite(service("db", f"touch {{temp}}/a; echo up; {WAIT}", ready, 'timeout = "1s"'), t="loop {}")
    project.run(*arguments, code=code)
    assert list(temp_home.iterdir()) == []


@pytest.mark.parametrize("stop_timeout", ["50ms", "1h"], ids=["once", "twice"])
def test_temp_is_removed_after_ctrl_c(project, temp_home, stop_timeout):
    top = service("db", f"touch {{temp}}/a; {STUBBORN_FAMILY}", more=f'stop_timeout = "{stop_timeout}"')
    project.suite(top, t="loop {}")
    snag = project.start()
    pids = family(project)
    assert len(list(temp_home.glob("*/a"))) == 1

    wait_until(lambda: snag.send_signal(signal.SIGINT) or snag.poll() is not None, "snag to end")
    project.finish(snag, code=130)
    assert (list(temp_home.iterdir()), alive(pids)) == ([], [])


def test_temp_never_needs_quotes_and_the_shells_own_variable_is_left_alone(project):
    project.env["TMPDIR"] = str(project.write("my files/kept", "").parent)
    project.suite(
        service("db", f"temp=own; printf '%s\\n' {{temp}} ${{temp}} > words; echo up; {WAIT}", UP), t=""
    )
    project.run()
    folder, own = project.read("words").splitlines()
    assert (Path(folder).parent, Path(folder).exists(), own) == (Path("/tmp"), False, "own")


def test_no_harness_wants_temp_replaced(project):
    project.suite(service("db", WAIT), t=("print(folder);", 'variables.folder = "{temp}"'))
    project.run("--no-harness", code=2)
    assert "variable `folder` of ./suite.toml still holds {temp}" in project.stderr
    assert project.results("--no-harness", "--var", "folder=here")["t"]["output"] == ["here"]


@pytest.mark.parametrize(
    ("top", "message"),
    [
        (service("a", "x") * 2, "two harnesses are named `a`"),
        (service(None, "x", more='log = "a"') * 2, "two harnesses have the log a"),
        (service(None, "x") * 65, "a manifest may have at most 64 harnesses"),
        ('harness = ["x"]', "each item of `harness` must be a table, not a string"),
        (service(None, "x", more='name = ""'), "`name` must be one line of text"),
        (service("a", "x", '"tcp://localhost"'), "`ready` must have a host and a port"),
        (service("a", "x", '"tcp://localhost:70000"'), "`ready` must have a host and a port"),
        (service("a", "x", '"localhost:80"'), "a tcp:// address"),
        (service("a", "x", "{}"), "`ready` must have either `log` or `command`"),
        (service("a", "x", '{ log = "a", command = "b" }'), "`ready` must have either `log` or `command`"),
        (service("a", "x", '{ logs = "a" }'), "unknown key `logs` in `ready`; did you mean `log`?"),
        (service("a", "x", '{ log = "(" }'), "`log` is not a valid regular expression: missing closing"),
        (service("a", "x", more="stop_timeout = 5"), "`stop_timeout` must be a duration"),
        (service("a", "x") + service("b", "x", more='env.ready = "tcp://a:1"'), "directly below [harness]"),
    ],
)
def test_a_mistake_is_refused_with_its_place(project, top, message):
    project.suite(top, t="")
    project.run("check", code=2)
    assert "suite.toml: line " in project.stderr
    assert message in project.stderr
