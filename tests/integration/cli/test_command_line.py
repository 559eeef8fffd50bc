"""How arguments are read, and the commands that run no test."""

import json
import os
import re
import shlex
import subprocess

import pytest

from support import ROOT, ping

COMMANDS = ["run", "list", "check", "init", "import", "merge", "completions", "help"]
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "run",
        ".",
        "-t smoke",
        "-k list .",
        ". -k list",
        "-klist run",
        "-k=list",
        "-j4 -vv",
        "--jobs=4 run . --jobs 2",
        "-qj 1 -- .",
    ],
)
def test_run_is_the_default_and_options_stand_anywhere(project, arguments):
    project.suite(list=(ping("ran"), 'tags = ["smoke"]'))
    project.env["POSIXLY_CORRECT"] = "1"
    project.run(*arguments.split())
    assert project.server.paths() == ["/ran"]


@pytest.mark.parametrize("arguments", ["-- list", ". list", "run list"])
def test_only_the_first_operand_can_be_the_command(project, arguments):
    project.run(*arguments.split(), code=2)
    assert project.stderr == "Error: path does not exist: list\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--jbos 4", "unknown option `--jbos`; did you mean `--jobs`?"),
        ("--job=4", "unknown option `--job`; did you mean `--jobs`?"),
        ("--fail_fast", "unknown option `--fail_fast`; did you mean `--fail-fast`?"),
        ("--zebra", "unknown option `--zebra`; `snag --help` lists the options"),
        ("-vx", "unknown option `-x`"),
        ("-é", "unknown option `-é`"),
        ("-dry-run", "unknown option `-dry-run`; did you mean `--dry-run`?"),
        ("-tag smoke", "unknown option `-tag`; did you mean `--tag`?"),
        ("--regex=yes", "`--regex` takes no value"),
        ("-j", "`--jobs` needs a value: --jobs N"),
        ("--report --fail-fast", "`--report` needs a value"),
        ("--env-file=", "`--env-file` needs a value"),
        (
            "-f jnit",
            "invalid value `jnit` for --format: expected one of human, jsonl, json, teamcity, junit, tap, github, html; did you mean `junit`?",
        ),
        ("--color no", "invalid value `no` for --color: expected one of auto, always, never"),
        ("-j -1", "invalid value `-1` for --jobs: expected a whole number from 0 to 4096"),
        ("-j 4097", "invalid value `4097` for --jobs: expected a whole number from 0 to 4096"),
        ("--retries 1.5", "invalid value `1.5` for --retries: expected a whole number"),
        ("--seed 18446744073709551616", "invalid value `18446744073709551616` for --seed"),
        ("--timeout 10", "a number needs a unit"),
        ("--timeout 0s", "invalid value `0s` for --timeout: a timeout must be greater than zero"),
        ("--max-memory lots", "invalid value `lots` for --max-memory"),
        *[
            (f"--shard {bad}", f"invalid value `{bad}` for --shard: expected I/N")
            for bad in ("0/2", "3/2", "2", "1/", "1/2/3")
        ],
        ("--var token", "invalid value for --var: expected NAME=VALUE, but `token` has no `=`"),
        ("--var =1", "the name is empty"),
        ("--var 'a =1'", "the name `a ` has a space in it"),
        ("--var a=\udcff", "invalid value for --var: `a` is not UTF-8"),
        ("-q -v", "`--quiet` cannot be used with `--verbose`"),
        ("--shard 1/2 --rerun-failed r.json", "`--rerun-failed` cannot be used with `--shard`"),
        ("--long", "`--long` is not an option of `run`, only of list"),
        ("-k a init", "`--filter` is not an option of `init`, only of run, list, check"),
        ("merge", "missing argument; usage: snag merge REPORT..."),
        ("init a b", "unexpected argument `b`; usage: snag init [PATH]"),
        (
            "completions bsah",
            "unknown shell `bsah`: expected one of bash, zsh, fish, elvish, powershell; did you mean `bash`?",
        ),
        ("help chek", "did you mean `check`?"),
        ("help assert_staus", "did you mean `assert_status`?"),
        ("help zebracrossing", "`snag help --reference` the functions"),
    ],
)
def test_a_usage_error_names_the_mistake(project, arguments, message):
    project.suite(t=ping("ran"))
    assert project.run(*shlex.split(arguments), code=2) == ""
    assert project.stderr.startswith("Error: ")
    assert message in project.stderr
    assert project.server.seen == []


def test_the_largest_seed_is_accepted(project):
    project.suite(t="")
    assert list(project.results("--seed", str(2**64 - 1))) == ["t"]


@pytest.mark.parametrize("arguments", ["-V", "--version", "list --version"])
def test_the_version(project, arguments):
    assert re.fullmatch(r"snag \d+\.\d+\.\d+\n", project.run(*arguments.split()))


def test_the_overview_lists_every_command(project):
    overview = project.run("--help")
    assert overview == project.run("-h") == project.run("help")
    assert re.findall(r"^  ([a-z]+) ", overview, re.M) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_that_fits_a_terminal(project, command):
    page = project.run("help", command)
    assert page == project.run(command, "--help")
    assert f"Usage: snag {command} " in page
    assert max(map(len, (page + project.run("help")).splitlines())) <= 80


def options_in_the_help(project):
    return {option for command in COMMANDS for option in OPTION.findall(project.run("help", command))}


def test_the_manual_documents_exactly_the_options_in_the_help(project):
    page = (ROOT / "docs/reference/command-line.md").read_text()
    first_cells = re.findall(r"^\| (`-.*?) \|", page, re.M)
    assert set(OPTION.findall(" ".join(first_cells))) == options_in_the_help(project)
    assert re.findall(r"^\| `snag (\w+)", page, re.M) == COMMANDS


def test_the_man_page_renders_cleanly_with_every_option(project):
    page = project.write("snag.1", project.run("help", "--man"))
    shown = subprocess.run(
        ["man", "--warnings", "-l", page],
        capture_output=True,
        text=True,
        check=True,
        env=project.env | {"LC_ALL": "C.UTF-8"},
    )
    assert shown.stderr == ""
    assert set(OPTION.findall(shown.stdout)) == options_in_the_help(project)


def test_the_reference_describes_script_functions(project):
    assert "assert_status" in project.run("help", "--reference")


def test_help_on_a_function_gives_each_of_its_forms(project):
    forms = re.findall(r"^\| `(assert_status\(.*?)` \|", project.run("help", "--reference"), re.M)
    page = project.run("help", "assert_status")
    assert forms
    assert re.findall(r"^\S.*", page, re.M) == [form.replace("\\|", "|") for form in forms]
    assert "It changes its first argument." in project.run("help", "push")
    assert "It is also a property." in project.run("help", "status")


def test_errors_are_coloured_only_when_asked(project):
    project.run("nowhere", "--color=always", code=2)
    assert re.match(r"\x1b\[[\d;]*31mError\x1b\[0m: ", project.stderr)


def test_list_prints_names_and_a_count(project):
    project.suite(a=("", 'name = "first"\ntags = ["p", "q"]'), b="")
    assert project.run("list") == "first\nb\n\n2 test(s)\n"
    assert project.run("list", "-q") == "first\nb\n"
    assert project.run("list", "--long", "suite.toml") == (
        "suite.toml::a\n    name:   first\n    tags:   p, q\n    script: a.snag\n"
        "suite.toml::b\n    name:   b\n    tags:   -\n    script: b.snag\n\n2 test(s)\n"
    )


@pytest.mark.parametrize("form", ["json", "teamcity", "junit", "tap", "github", "html"])
def test_list_prints_one_json_array_for_any_machine_format(project, form):
    project.suite(a=("", "parallel_safe = false"), b="")
    lines = [json.loads(line) for line in project.run("list", "-f", "jsonl").splitlines()]
    assert [test["parallel_safe"] for test in lines] == [False, True]
    assert json.loads(project.run("list", "-f", form)) == lines


def test_list_keeps_a_hostile_name_on_its_line(project):
    project.suite(t=("", r'name = "a\n\u001b[2J"' "\n" r'tags = ["\r"]'))
    assert project.run("list", "-q") == "a\\n\\x1b[2J\n"
    assert "\\r" in project.run("list", "--long")
    assert project.listed()[0]["name"] == "a\n\x1b[2J"


def test_check_runs_nothing(project):
    project.suite('harness.command = "touch started"', a=ping("a"), b="1;")
    assert (project.run("check"), project.stderr) == ("checked 2 test(s): no errors\n", "")
    assert project.run("check", "-q") == ""
    project.run("check", "-v")
    assert project.stderr == "ok: ./suite.toml::a\nok: ./suite.toml::b\n"
    assert project.server.seen == []
    assert not (project.dir / "started").exists()


def test_check_shows_a_syntax_error_with_its_line(project):
    project.suite(a="let x = ;", b="1;")
    assert project.run("check", "suite.toml", code=2) == ""
    finding, source, caret, verdict = project.stderr.splitlines()
    assert re.fullmatch(r"error: suite.toml::a: .*\(line 1, position 9\) \(a.snag\)", finding)
    assert source.index(";") == caret.index("^")
    assert verdict == "Error: 1 of 2 test(s) failed to compile"


@pytest.mark.parametrize(
    "hook", ["before_all", "before_each", "setup", "teardown", "after_each", "after_all"]
)
def test_check_shows_a_shared_files_finding_once(project, hook):
    project.suite('extends = "common.toml"', {"common.toml": f'{hook} = "gone.snag"'}, a="", b="")
    project.run("check", code=2)
    assert project.stderr == (
        "error: ./suite.toml::a: script gone.snag does not exist (gone.snag)\n"
        "Error: 2 of 2 test(s) failed to compile\n"
    )


@pytest.mark.parametrize(
    ("arguments", "manifest"),
    [
        ([], "suite.toml"),
        (["a/b c/it's.toml"], "a/b c/it's.toml"),
        (["api/"], "api/suite.toml"),
        (["v1.0/api"], "v1.0/api/suite.toml"),
    ],
)
def test_init_writes_a_suite_that_runs_as_it_advises(project, arguments, manifest):
    advice = project.run("init", *arguments)
    assert "localhost" in project.read(manifest)
    assert project.run("check", manifest) == "checked 1 test(s): no errors\n"
    command = shlex.split(re.search(r"^ +snag (.*)", advice, re.M)[1])
    assert "1 passed" in project.run(*command, "--var", f"base_url={project.server.url}")


def test_init_overwrites_nothing_unless_forced(project):
    project.write("tests/status.snag", "mine")
    assert "kept tests/status.snag" in project.run("init")
    project.write("suite.toml", "mine")
    project.run("init", code=2)
    assert project.stderr == "Error: suite.toml already exists (use --force to overwrite)\n"
    assert project.read("suite.toml") == project.read("tests/status.snag") == "mine"
    assert project.run("init", "--force", "-q") == ""
    assert "mine" not in (project.read("suite.toml"), project.read("tests/status.snag"))


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("file/suite.toml", "cannot write file/tests/status.snag: Not a directory"),
        ("pipe", "cannot write pipe: it is not a regular file"),
        ("t.snag", "`t.snag` cannot be a manifest"),
    ],
)
def test_init_says_why_it_cannot_write(project, path, message):
    project.write("file", "")
    os.mkfifo(project.dir / "pipe")
    project.run("init", "--force", path, code=2)
    assert project.stderr.startswith(f"Error: {message}")


@pytest.fixture(
    params=[
        "run",
        "list",
        "list -f json",
        "check",
        "init new/",
        "merge old.json",
        "completions zsh",
        "--help",
        "--version",
    ]
)
def printing_command(project, request):
    project.suite(t="1;")
    if "merge" in request.param:
        project.run("--report", "old.json")
    return request.param.split()


def test_a_closed_pipe_is_no_error_unless_it_cuts_a_run_short(project, printing_command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        project.run(*printing_command, stdout=pipe, code=141 if printing_command == ["run"] else 0)
    assert project.stderr == ""


def test_closed_standard_streams_are_no_error(project, printing_command):
    project.run(*printing_command, preexec_fn=lambda: os.closerange(0, 2))
    assert project.stderr == ""


def test_a_full_disk_is_an_error(project, printing_command):
    with open("/dev/full", "wb") as full:
        project.run(*printing_command, stdout=full, code=2)
    assert re.fullmatch(r"Error: .*No space left on device\n", project.stderr)


def test_a_run_that_cannot_be_made_leaves_no_earlier_report(project):
    project.suite(t="")
    project.run("--report", "old.json", "--report", "junit:old.xml")
    project.write("suite.toml", "nonsense")
    project.run("--report", "old.json", "--report", "junit:old.xml", "--rerun-failed", "old.json", code=2)
    assert project.stderr.startswith("Error: parsing suite ./suite.toml: line 1")
    assert sorted(path.name for path in project.dir.glob("old.*")) == ["old.json"]


def rerun_command(project, *arguments):
    return shlex.split(re.search(r"\bsnag run (\./suite\.toml::.*)", project.run(*arguments, code=1))[1])


def test_the_rerun_command_repeats_what_shapes_a_test(project):
    project.suite(files={"e f.toml": "variables.a = 1"}, t="throw `${a} ${b}`;", other="")
    shaping = [
        "--env-file",
        "e f.toml",
        "--var",
        "b=it's",
        "--insecure",
        "--no-harness",
        "--timeout",
        "90500ms",
        "--max-memory",
        "50000000",
    ]
    command = rerun_command(project, *shaping, "--retries", "1", "--report", "r.json")
    assert command[-len(shaping) :] == shaping
    assert "--report" not in command
    assert [test["message"] for test in project.results(*command, code=1).values()] == [
        "Runtime error: 1 it's (line 1, position 1)"
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        "--var listed=zebra",
        "--var apiToken=zebra",
        "--var signing_key=zebra",
        "--var url=http://me:zebra@localhost/",
        "--var url=http://localhost/?token=zebra",
        "--var marked=zebra",
        "--proxy http://me:zebra@localhost:1",
        "--proxy me:zebra@localhost:1",
    ],
)
def test_the_rerun_command_holds_no_secret(project, arguments):
    project.suite(
        'secrets = ["listed"]',
        t='let unused = "listed"; if is_def_var("marked") { secret(marked); } throw 1;',
    )
    command = " ".join(rerun_command(project, *arguments.split()))
    assert "***" in command
    assert "zebra" not in project.stdout
    assert "zebra" in " ".join(rerun_command(project, *arguments.split(), "--show-secrets"))
