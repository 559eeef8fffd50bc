"""A report never costs an input, and an earlier one never outlives a run that could not be made."""

import os

import pytest

from support import ping
from support.harness import harness

FORMATS = ["human", "json", "jsonl", "junit", "teamcity", "tap", "github", "html"]

# None has the ending of a manifest or a script, which is refused by itself.
INPUTS = {
    "parent.cfg": "manifest",
    "cases.json": "cases file",
    "staging.env": "environment file",
    "other.txt": "script",
    "hook.txt": "hook",
    "ca.pem": "certificate",
    "flag.pem": "certificate",
    "snapshots/suite/t/order.json": "snapshot",
    "data/order.json": "data file",
    "app.sh": "harness's file",
    "api/paths.yaml": "referenced file",
    "api/order.json": "referenced file",
    "data/line.json": "referenced file",
}


@pytest.fixture
def green(project):
    project.suite(t=ping("ran"))
    return project


@pytest.fixture
def rich(project):
    """A suite with an input of each kind."""
    files = dict.fromkeys(INPUTS, "\n") | {
        "parent.cfg": '[http]\nca_file = "ca.pem"',
        "cases.json": '[{"a": 1}]',
        "helpers.snag": "fn help() {}",
        "api.json": '{"paths": {"/a": {"$ref": "api/paths.yaml#/a"}}}',
        "api/paths.yaml": "a:\n  - $ref: paths.yaml\n  - { $ref: ./order.json }",
        "data/order.json": '{"$ref":"line.json"}',
    }
    top = 'extends = "parent.cfg"\nopenapi = "api.json"\nafter_each = "hook.txt"\n'
    top += harness("sh app.sh; sleep 600")
    other = 'cases = "cases.json"\n[[test]]\nid = "other"\nfile = "other.txt"'
    project.suite(top, files, t='import "helpers" as h; read_text("data/order.json");', c=("", other))
    return project


def refused(project, report):
    arguments = ["--env-file", "staging.env", "--ca-file", "flag.pem", "-k", "c"]
    assert project.run(*arguments, "--report", report, code=2) == ""
    return project.stderr


@pytest.mark.parametrize(("name", "kind"), INPUTS.items())
def test_a_report_is_not_written_over_an_input_even_of_an_unselected_test(rich, name, kind):
    before = rich.read(name)
    message = refused(rich, name)
    assert message.startswith(f"Error: cannot write report to {name}: it would overwrite the {kind} ")
    assert message.endswith(f"{name}; give --report another file\n")
    assert rich.read(name) == before


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("name", ["cases.json", "helpers.snag", "suite.toml", "snapshots/suite/t/order.json"])
def test_a_link_to_an_input_is_that_input(rich, name, link):
    before = rich.read(name)
    link(rich.dir / name, rich.dir / "out")
    assert "it would overwrite the " in refused(rich, "tap:data/../out")
    assert rich.read(name) == rich.read("out") == before


def test_a_file_that_is_no_input_is_replaced_though_an_input_has_its_name(green):
    green.suite(t='read_text("out.json");', files={"out.json": "input", "reports/out.json": "junk"})
    green.run("--report", "reports/out.json")
    assert "snag.run/v1" in green.read("reports/out.json")


@pytest.mark.parametrize(
    "script",
    [
        "read_text(`${name}.json`);",
        'let path = name + ".json"; path.read_bytes();',
        "assert_schema(1, `${name}.json`);",
    ],
)
def test_where_a_script_computes_a_files_name_only_a_report_or_an_empty_file_is_replaced(project, script):
    project.suite(files={"order.json": "{}", "made.json": ""}, t='let name = "order";' + script)
    project.run("--report", "order.json", code=2)
    assert "may be one that t.snag reads by a computed name; remove it, or" in project.stderr
    assert project.read("order.json") == "{}"
    for _ in range(2):
        project.run("--report", "made.json")


def test_a_quiet_report_of_a_failed_hook_is_known_as_a_report(project):
    project.suite('before_all = "hook.snag"', {"hook.snag": "throw 1;"}, t="")
    project.run("-q", "--report", "human:out", code=2)
    assert project.read("out").startswith("\nfailures:\n")
    project.run("--bogus", "--report", "human:out", code=2)
    assert not (project.dir / "out").exists()


def test_a_schema_with_a_pointer_is_an_input(project):
    project.suite(files={"s.json": '{"$defs": {"a": {}}}'}, t='assert_schema(1, "s.json#/$defs/a");')
    project.run("--report", "s.json", code=2)
    assert "it would overwrite the data file s.json" in project.stderr


@pytest.mark.parametrize("option", ["--rerun-failed", "--timings"])
def test_a_report_may_replace_the_one_that_was_read(project, option):
    project.suite(t="throw 1;")
    project.run("--report", "r.json", code=1)
    project.write("t.snag", "")
    project.run(option, "r.json", "--report", "r.json")
    assert '"passed": 1' in project.read("r.json")


@pytest.mark.parametrize("mistake", [["--shard", "/4"], ["--env-file", "absent.toml"], ["absent"], []])
def test_an_input_outlives_a_run_that_failed_before_it_was_known(project, mistake):
    project.write("cases.json", '[{"a": 1}]')
    project.write("suite.toml", 'cases = "cases.json" broken')
    project.run(*mistake, "--report", "cases.json", code=2)
    assert project.read("cases.json") == '[{"a": 1}]'


@pytest.mark.parametrize(
    "line",
    [
        "--report junit:r --shard /4",
        "--shard /4 --report junit:r",
        "--bogus --report=junit:r",
        "--timeout --report r",
        "--report --report r",
        "--report suite.toml --report r",
        "--report r -q -v",
        "--report r --long",
        "merge --report r",
    ],
)
def test_a_usage_error_removes_an_earlier_report_wherever_it_stands(green, line):
    green.run("--report", "junit:r")
    green.run(*line.split(), code=2)
    assert sorted(os.listdir(green.dir)) == ["suite.toml", "t.snag"]


@pytest.mark.parametrize("options", [[], ["-q"], ["-k", "none"]])
@pytest.mark.parametrize(("script", "code"), [("", 0), ("throw 1;", 1), ("loop {}", 1)])
def test_an_earlier_report_is_known_in_every_format(project, options, script, code):
    project.suite(t=script)
    reports = [f"--report={form}:{form}" for form in FORMATS]
    limit = ["--timeout", "10ms"] if "loop" in script else []
    project.run(*reports, *options, *limit, code=0 if "none" in options else code)
    project.run("--bogus", *reports, code=2)
    assert [form for form in FORMATS if (project.dir / form).exists() and project.read(form)] == []


@pytest.mark.parametrize(
    "line",
    [
        "--bogus --rerun-failed r.json --report r.json",
        "--rerun-faild=./r.json --report r.json",
        "--report r.json --timings r.json --shard /4",
        "--report r.json --rerun-failed r.json absent",
        "merge r.json --report r.json --bogus",
        "--bogus -- --report r.json",
    ],
)
def test_a_report_that_was_to_be_read_outlives_a_mistake(green, line):
    green.run("--report", "r.json")
    before = green.read("r.json")
    green.run(*line.split(), code=2)
    assert green.read("r.json") == before
