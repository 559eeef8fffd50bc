"""`--watch`: which tests run again, and what stays up meanwhile."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from support import ping, wait_until
from support.harness import FAMILY, SERVE, SERVICE, alive, family, harness
from support.waiting import PATIENCE

PROMPT = "Watching for changes."


class Watching:
    """A snag under `--watch`, with its results and its diagnostics in one pipe, so that their order is known."""

    def __init__(self, project, *arguments):
        self.project = project
        self.process = project.start(
            "--watch", "-f", "jsonl", *arguments, stdin=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.said = ""
        self.errors = []

    def next_pass(self):
        """Waits for the prompt, and returns the status of each test that ran before it."""
        statuses = {}
        self.said = ""
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail(f"no pass came\n{self.said}"))
        signal.alarm(int(PATIENCE))
        try:
            while not (line := self.process.stdout.readline()).startswith(PROMPT):
                assert line, self.said
                self.said += line
                result = json.loads(line) if line.startswith("{") else {}
                self.errors = result.get("errors", self.errors)
                if "test_id" in result:
                    statuses[result["test_id"]] = result["status"]
        finally:
            signal.alarm(0)
        return statuses

    def save(self, name, text=None):
        """Saves a file by rename, as it is if there is no text, and returns the pass that follows."""
        self.project.write(".saving", self.project.read(name) if text is None else text)
        (self.project.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project.dir / ".saving").replace(self.project.dir / name)
        return self.next_pass()

    def edit(self, name, old, new):
        assert old in self.project.read(name)
        return self.save(name, self.project.read(name).replace(old, new))

    def enter(self):
        self.process.stdin.write("\n")
        self.process.stdin.flush()
        return self.next_pass()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.project.finish(self.process, code=130)


def passed(*ids):
    return dict.fromkeys(ids, "passed")


def service(name):
    """A harness that notes in `events` when it starts and stops."""
    command = f"trap 'echo stop {name} >> events; exit' TERM; echo start {name} >> events; sh {name}.sh"
    return f'[[harness]]\nname = "{name}"\ncommand = "{command} & wait"\nready.log = "^up"\n'


SERVICES = {"db.sh": "echo up; exec sleep 600", "app.sh": "echo up; exec sleep 600", "events": ""}
HOOKS = {"start.snag": ping("before_all") + "let token = 1;", "end.snag": ping("after_all")}
STACK = 'before_all = "start.snag"\nafter_all = "end.snag"\n' + service("db") + service("app")


def take_events(project):
    events = project.read("events").splitlines()
    project.write("events", "")
    return events


def test_only_the_tests_that_use_a_file_run_again(project):
    files = {"lib.snag": 'import "deep" as deep;', "deep.snag": "", "own.snag": "", "each.snag": ""}
    project.suite(
        'before_each = "each.snag"',
        files | {"data/rows.json": '[{"n": 1}]'},
        plain="",
        importing='import "lib" as lib;',
        hooked=("", 'setup = "own.snag"'),
        rows=("assert(n > 0);", 'cases = "data/rows.json"'),
    )
    everything = passed("plain", "importing", "hooked", "rows[1]")
    watching = Watching(project)
    assert watching.next_pass() == everything

    assert watching.save("plain.snag", "assert(false);") == {"plain": "failed"}
    assert watching.save("plain.snag", "") == passed("plain")
    assert watching.save("deep.snag") == passed("importing")
    assert watching.save("own.snag") == passed("hooked")
    assert watching.save("each.snag") == everything
    assert watching.save("suite.toml") == everything
    assert watching.enter() == everything
    assert watching.save("data/rows.json", '[{"n": 1}, {"n": 0}]') == {
        "rows[1]": "passed",
        "rows[2]": "failed",
    }
    watching.stop()


@pytest.mark.parametrize("ending", [".snag", ".rhai"])
def test_a_module_whose_name_is_computed_counts(project, ending):
    project.suite(files={f"lib{ending}": ""}, t='let name = "l" + "ib"; import name as lib;', other="")
    watching = Watching(project)
    watching.next_pass()
    assert watching.save(f"lib{ending}", "throw 1;") == {"t": "failed"}
    watching.stop()


def test_a_file_that_no_test_uses_brings_no_pass(project):
    project.suite(a="", b="")
    watching = Watching(project)
    watching.next_pass()
    for name in ("notes.txt", "unused.snag", "new/folder/x.log", ".#a.snag"):
        project.write(name, "")
    assert watching.save("b.snag") == passed("b")
    watching.stop()


def test_new_tests_and_new_suites_are_found_and_the_filter_still_holds(project):
    project.suite(old="fn test_one() { assert(true); }")
    watching = Watching(project, "-e", "unwanted")
    assert watching.next_pass() == passed("old::one")
    more = "fn test_one() { assert(true); } fn test_two() { assert(true); } fn test_unwanted() { assert(false); }"
    assert watching.save("old.snag", more) == passed("old::one", "old::two")

    project.write("a/b/new.snag", "")
    assert watching.save("a/b/suite.toml", '[[test]]\nid = "new"\nfile = "new.snag"') == passed("new")
    watching.stop()


def test_a_pattern_finds_new_scripts_and_a_csv_file_counts(project):
    project.write("suite.toml", 'tests = ["tests/**/*.snag"]')
    project.write("tests/a.snag", '/// @cases rows.csv\nfn test_row() { assert_eq(n, "1"); }')
    project.write("tests/rows.csv", "n\n1\n")
    watching = Watching(project)
    assert list(watching.next_pass().values()) == ["passed"]
    assert watching.save("tests/new/deep/b.snag", "assert(true);") == passed("tests/new/deep/b")
    assert list(watching.save("tests/rows.csv", "n\n2\n").values()) == ["failed"]
    watching.stop()


def test_a_script_that_is_named_alone_is_watched_with_its_suite(project):
    project.suite('setup = "hook.snag"', {"hook.snag": ""}, a="get(base_url).send();", b="")
    watching = Watching(project, "a.snag")
    assert watching.next_pass() == watching.save("hook.snag") == watching.save("a.snag") == passed("a")
    watching.stop()


def test_an_edited_dotenv_file_is_read_afresh_and_the_real_environment_still_wins(project):
    top = harness("echo $SIZE >> sizes; echo up; exec sleep 600") + 'ready.log = "up"'
    project.suite(top, {".env": "SIZE=1\nREAL=file"}, t='print(env("SIZE") + env("REAL"));')
    project.env["REAL"] = "real"
    watching = Watching(project, "--env-file", ".env")
    watching.next_pass()
    assert watching.edit(".env", "SIZE=1", "SIZE=2") == passed("t")
    assert '"2real"' in watching.said
    assert project.read("sizes") == "1\n2\n"
    watching.stop()


def test_a_script_that_goes_and_comes_back_is_noticed(project):
    project.suite(t="", other="")
    watching = Watching(project)
    watching.next_pass()
    (project.dir / "t.snag").unlink()
    assert watching.next_pass() == {"t": "failed"}
    assert watching.save("t.snag", "") == passed("t")
    watching.stop()


def test_a_save_during_a_pass_brings_another(project):
    project.suite(files={"go": ""}, t=ping("began") + 'eventually("30s", || read_text("go") == "yes");')
    watching = Watching(project)
    wait_until(project.server.paths)
    project.write(".saving", "assert(false);").replace(project.dir / "t.snag")
    project.write("go", "yes")
    assert (watching.next_pass(), watching.next_pass()) == (passed("t"), {"t": "failed"})
    watching.stop()


def test_tests_that_fail_fast_passed_over_are_still_due(project):
    project.suite(a="assert(false);", b="")
    watching = Watching(project, "--fail-fast", "-j1")
    assert watching.next_pass() == {"a": "failed", "b": "skipped"}
    assert watching.save("a.snag", "") == passed("a", "b")
    watching.stop()


@pytest.mark.slow
def test_each_part_restarts_only_for_its_own_files(project):
    project.suite(STACK, SERVICES | HOOKS, t="assert_eq(token, 1);", other="")
    watching = Watching(project)
    watching.next_pass()
    assert (take_events(project), project.server.paths()) == (["start db", "start app"], ["/before_all"])

    assert watching.save("t.snag") == passed("t")
    assert watching.enter() == passed("t", "other")
    assert watching.edit("suite.toml", 'id = "other"', 'id = "renamed"') == passed("t", "renamed")
    assert (take_events(project), project.server.paths()) == ([], ["/before_all"])

    assert watching.edit("start.snag", "token = 1", "token = 2") == {"t": "failed", "renamed": "passed"}
    assert (take_events(project), project.server.paths()[1:]) == ([], ["/after_all", "/before_all"])

    assert len(watching.save("app.sh")) == 2
    assert (take_events(project), len(project.server.paths())) == (["stop app", "start app"], 5)

    watching.edit("suite.toml", 'name = "db"', 'name = "db"\nenv.SIZE = 2')
    assert take_events(project) == ["stop app", "stop db", "start db", "start app"]

    watching.stop()
    assert take_events(project) == ["stop app", "stop db"]
    assert project.server.paths() == ["/before_all", "/after_all"] * 4


def test_the_defaults_of_before_all_hold_in_later_passes(project):
    files = {"start.snag": 'http_defaults(#{ headers: #{ "x-seen": cached("key", "1h", || "yes") } });'}
    project.suite('before_all = "start.snag"\nhttp.keep_alive = true', files, t='get("/").send();')
    watching = Watching(project)
    assert watching.next_pass() == watching.save("t.snag") == watching.enter() == passed("t")
    assert [project.server.header("x-seen", number) for number in range(3)] == [["yes"]] * 3
    watching.stop()


def test_a_changed_variable_reaches_before_all_and_the_service_keeps_its_port(project):
    top = 'before_all = "start.snag"\n' + harness(f"echo >> starts; {SERVE}", ready="http://127.0.0.1:{port}")
    script = "assert_ok(get(url).send()); assert_eq(seen, wanted);"
    files = {"service.py": SERVICE, "start.snag": "let seen = wanted;"}
    project.suite(top, files, t=(script, 'variables.url = "http://127.0.0.1:{port}"'))
    project.write("suite.toml", project.read("suite.toml").replace("[variables]", "[variables]\nwanted = 1"))
    watching = Watching(project)
    assert watching.next_pass() == passed("t")
    assert watching.edit("suite.toml", "wanted = 1", "wanted = 2") == passed("t")
    assert watching.edit(
        "suite.toml", "variables.url", 'variables.new = "{port:new}"\nvariables.url'
    ) == passed("t")
    assert project.read("starts") == "\n"
    watching.stop()


def test_a_parent_takes_its_children_with_it_and_a_child_leaves_its_parent(project):
    for name, text in (SERVICES | {"start.snag": "", "t.snag": ""}).items():
        project.write(name, text)
    project.write("parent.toml", 'before_all = "start.snag"\n' + service("db"))
    project.write("a.toml", f'extends = "parent.toml"\n{service("app")}[[test]]\nid = "a"\nfile = "t.snag"')
    project.write("b.toml", 'extends = "parent.toml"\n[[test]]\nid = "b"\nfile = "t.snag"')
    watching = Watching(project, "a.toml", "b.toml")
    watching.next_pass()
    take_events(project)

    assert (watching.save("app.sh"), take_events(project)) == (passed("a"), ["stop app", "start app"])
    assert (watching.save("start.snag"), take_events(project)) == (passed("a", "b"), [])
    assert watching.save("db.sh") == passed("a", "b")
    assert take_events(project) == ["stop app", "stop db", "start db", "start app"]
    assert (watching.save("a.toml", ""), take_events(project)) == ({}, ["stop app"])
    watching.stop()


def test_a_broken_manifest_is_waited_out_with_everything_up(project):
    project.suite(STACK, SERVICES | HOOKS, t="")
    whole = project.read("suite.toml")
    project.write("suite.toml", "[[test]")
    watching = Watching(project)
    assert watching.next_pass() == {}
    assert "Error: parsing suite ./suite.toml: line 1" in watching.said
    assert watching.save("suite.toml", whole) == passed("t")

    assert watching.save("suite.toml", "titel = 1\n" + whole) == {}
    assert "unknown key `titel`" in watching.said
    assert watching.save("suite.toml", whole) == passed("t")
    assert (take_events(project), project.server.paths()) == (["start db", "start app"], ["/before_all"])
    watching.stop()


def test_a_suite_that_fails_to_start_is_tried_again_once_it_is_mended(project):
    project.suite(STACK, SERVICES | HOOKS | {"app.sh": "echo broken", "start.snag": "throw 1;"}, t="")
    watching = Watching(project)
    assert watching.next_pass() == {"t": "skipped"}
    assert "harness `app` of ./suite.toml exited" in watching.said
    assert watching.save("app.sh", SERVICES["app.sh"]) == {"t": "skipped"}
    assert "Error: before_all start.snag" in watching.said
    assert watching.save("start.snag", "") == passed("t")
    assert take_events(project) == ["start db", "start app", "start app"]
    watching.stop()


def test_a_service_that_dies_is_reported_in_its_pass_and_started_for_the_next(project):
    top = harness(SERVE, ready="http://127.0.0.1:{port}")
    url = 'variables.url = "http://127.0.0.1:{port}"'
    project.suite(top, {"service.py": SERVICE}, t=("get(`${url}/die`).send();", url))
    watching = Watching(project)
    assert watching.next_pass() == {"t": "failed"}
    assert "exited with status 3 during the run" in watching.errors[0]["message"]
    assert (watching.save("t.snag", "assert_ok(get(url).send());"), watching.errors) == (passed("t"), [])
    watching.stop()


def test_an_after_all_that_fails_is_told_of_with_its_secrets_masked(project):
    files = {"start.snag": 'let key = secret("hunter2-hunter2");', "end.snag": "fail(`left ${key}`);"}
    project.suite('before_all = "start.snag"\nafter_all = "end.snag"', files, t="")
    watching = Watching(project)
    watching.next_pass()
    assert watching.save("start.snag") == passed("t")
    assert "warning: after_all end.snag: Runtime error: left ***" in watching.said
    assert "Error: after_all end.snag: Runtime error: left ***" in watching.stop()


def test_ctrl_c_during_a_pass_cleans_up_once(project):
    project.suite(STACK, SERVICES | HOOKS, t=ping("began") + "loop {}")
    watching = Watching(project)
    wait_until(lambda: "/began" in project.server.paths())
    assert PROMPT not in watching.stop()
    assert project.server.paths() == ["/before_all", "/began", "/after_all"]
    assert take_events(project) == ["start db", "start app", "stop app", "stop db"]


def test_it_ends_when_nobody_reads_its_output(project):
    project.suite(t="")
    watching = Watching(project)
    watching.next_pass()
    watching.process.stdout.close()
    project.write("t.snag", "1;")
    assert watching.process.wait(PATIENCE) == 128 + signal.SIGPIPE
    watching.process.stdin.close()


@pytest.mark.slow
def test_a_thousand_passes_leak_neither_memory_nor_descriptors(project):
    project.suite(STACK, SERVICES | HOOKS, t=ping("t") + 'assert_eq(read_text("status"), "passed");')
    project.write("status", "passed")
    # A sanitizer holds freed memory back on purpose.
    project.env["ASAN_OPTIONS"] += ":quarantine_size_mb=0"
    watching = Watching(project, "--report", "json:run.json")
    watching.next_pass()
    process = Path(f"/proc/{watching.process.pid}")

    def measure_after(passes):
        for number in range(passes):
            status = "failed" if number % 10 == 5 else "passed"
            project.write("status", status)
            saved = {0: "db.sh", 15: "start.snag", 30: "suite.toml"}.get(number % 50)
            assert (watching.save(saved) if saved else watching.enter()) == {"t": status}
        resident = int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        return resident, len(list((process / "fd").iterdir())), len(list((process / "task").iterdir()))

    memory, *counts = measure_after(100)
    later_memory, *later_counts = measure_after(1000)
    print(f"resident bytes: {memory}, then {later_memory}; descriptors and threads: {counts}")
    assert later_counts == counts
    assert later_memory - memory < 1 << 20
    watching.stop()


@pytest.fixture
def terminal(project, tmp_path_factory):
    """Runs a command of tmux, on a server of the test's own with a shell in the project's folder."""
    socket = tmp_path_factory.mktemp("tmux") / "socket"

    def tmux(*arguments):
        command = ["tmux", "-S", socket, "-f", "/dev/null", *arguments]
        return subprocess.run(command, env=project.env, check=True, capture_output=True, text=True).stdout

    tmux("new-session", "-d", "-x", "120", "-y", "200", "-c", project.dir, "/bin/sh")
    yield tmux
    tmux("kill-server")


def test_in_a_terminal(project, terminal):
    passes = 0

    def next_pass():
        nonlocal passes
        passes += 1
        wait_until(lambda: terminal("capture-pane", "-p").count(PROMPT) == passes, f"pass {passes}")
        return terminal("capture-pane", "-p").split(PROMPT)[-2]

    top = 'after_all = "end.snag"\n' + harness(f"echo {{temp}} > temp; {FAMILY}")
    project.suite(top, HOOKS, apple="", berry="")
    terminal("send-keys", f"{shlex.quote(str(project.binary))} --watch", "Enter")
    assert "2 passed" in next_pass()
    pids = family(project)

    project.write("apple.snag", 'fail("edited");')
    assert "edited" in (shown := next_pass())
    assert "berry" not in shown

    project.write("apple.snag~", 'fail("renamed");').replace(project.dir / "apple.snag")
    assert "renamed" in next_pass()

    project.write("more/cherry.snag", "")
    project.write("more/suite.toml", '[[test]]\nid = "cherry"\nfile = "cherry.snag"')
    assert "cherry" in (shown := next_pass())
    assert "apple" not in shown

    whole = project.read("suite.toml")
    project.write("suite.toml", "[[test]")
    assert "Error: parsing suite ./suite.toml" in next_pass()
    project.write("suite.toml", whole)
    assert "berry" in next_pass()

    terminal("send-keys", "Enter")
    assert "2 passed" in next_pass()
    assert (alive(pids), project.server.paths()) == (pids, [])

    terminal("send-keys", "C-c")
    wait_until(lambda: not alive(pids) and not Path(project.read("temp").strip()).exists(), "the cleanup")
    assert project.server.paths() == ["/after_all"]
    terminal("send-keys", "echo exit code $?", "Enter")
    wait_until(lambda: "exit code 130" in terminal("capture-pane", "-p"), "the shell to come back")


def test_a_changed_description_runs_its_tests_again_and_a_part_is_not_held_to_min_coverage(project):
    api = "openapi: 3.1.0\npaths: {/a: {get: {responses: {200: {}}}}, /b: {get: {}}}\n"
    top = 'openapi = { source = "api.yaml", min_coverage = 100 }\nbefore_all = "hook.snag"'
    project.suite(top, {"api.yaml": api, "hook.snag": ping("a")}, a=ping("a"), b=ping("b"))
    watching = Watching(project, "--report", "tap:last.tap")
    assert watching.next_pass() == passed("a", "b")
    assert watching.save("a.snag", ping("a?again")) == passed("a")
    assert "not ok" not in project.read("last.tap")
    assert watching.edit("api.yaml", "200", "201") == {"a": "failed", "b": "passed"}
    watching.stop()


def test_the_files_that_a_description_or_a_schema_refers_to_are_watched(project):
    files = {
        "api.yaml": "openapi: 3.1.0\npaths: {/a: {$ref: 'api/the%20paths.yaml#/a'}}\n",
        "api/the paths.yaml": "a: {get: {responses: {200: {}}}}\n",
        "schemas/order.json": '{"$defs": {"id": {"$ref": "id.json"}}}',
        "schemas/id.json": '{"type": "integer", "not": {"type": "array", "$ref": "../schemas/id.json#/x"}, "x": {}}',
    }
    project.suite(
        'openapi = "api.yaml"',
        files,
        a=ping("a"),
        named='assert_schema(1, "schemas/order.json#/$defs/id");',
        inline='assert_schema(1, #{ "$ref": "schemas/id.json" });',
    )
    watching = Watching(project)
    assert watching.next_pass() == passed("a", "named", "inline")
    assert watching.edit("api/the paths.yaml", "200", "201") == {"a": "failed"} | passed("named", "inline")
    assert watching.edit("schemas/id.json", "integer", "string") == {"named": "failed", "inline": "failed"}
    watching.stop()
