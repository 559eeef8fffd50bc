"""Slips of a first day, each of which gets what was meant or a message that says what to do."""

import pytest

HARNESSED = """
tests = ["a.snag"]
variables.base_url = "http://127.0.0.1:{port}"
harness.command = "exec sleep 60"
"""


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["--report", "r.xml"], "<?xml"),
        (["--report", "r.html"], "<!doctype html"),
        (["--report", "r.txt"], "{"),
        (["-f", "tap", "--report", "r.xml"], "tap version"),
    ],
)
def test_a_report_without_a_format_takes_that_of_its_name(project, arguments, start):
    project.suite(a="")
    project.run(*arguments)
    assert project.read(arguments[-1]).lower().startswith(start)


@pytest.mark.parametrize("arguments", [["shop.json"], ["--env-file", "shop.json"]])
def test_a_file_of_postman_is_sent_to_import(project, arguments):
    project.suite(files={"shop.json": '{"item": []}'}, a="")
    project.run(*arguments, code=2)
    assert "`snag import` converts" in project.stderr


def test_a_missing_environment_variable_says_that_dotenv_is_not_read_unasked(project):
    project.suite('from_env.key = "SHOP_KEY"', {".env": "SHOP_KEY=1"}, a="key")
    project.run(code=2)
    assert "only if --env-file names it" in project.stderr
    project.run("--env-file", ".env")


def test_a_script_that_the_suite_beside_it_leaves_out_gets_a_warning(project):
    project.write("stray.snag", "")
    project.run("stray.snag")
    assert project.stderr == ""
    project.suite(a="")
    project.run("stray.snag")
    assert project.stderr.startswith("warning: no manifest uses stray.snag, so it runs without")
    project.run("a.snag")
    assert project.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "source"),
    [
        (["--env-file", "local.toml"], "local.toml"),
        (["--var", "base_url=elsewhere"], "--var"),
        (["--var", "base_url=http://localhost:{port}"], None),
        (["--env-file", "local.toml", "--no-harness"], None),
        ([], None),
    ],
)
def test_a_base_url_that_leads_past_the_harness_gets_a_warning(project, arguments, source):
    project.write("suite.toml", HARNESSED)
    project.write("a.snag", "")
    project.write("local.toml", f'variables.base_url = "{project.server.url}"')
    project.run(*arguments)
    if source:
        assert project.stderr.startswith(f"warning: the `base_url` of {source} has no {{port}}, so the tests")
    else:
        assert project.stderr == ""


@pytest.mark.parametrize(("variables", "warns"), [("", True), ('variables.mock = "{port}"', False)])
def test_so_does_one_beside_a_harness_that_no_variable_leads_to(project, variables, warns):
    project.write("suite.toml", f'tests = ["a.snag"]\n{variables}\nharness.command = "exec sleep {{port}}"')
    project.write("a.snag", "base_url")
    project.run("--var", f"base_url={project.server.url}")
    assert ("the tests do not go to" in project.stderr) == warns


def test_a_long_list_of_requests_is_cut_to_the_neighbours_of_the_failing_one(project):
    project.suite(
        a="let all = []; for n in 0..30 { all.push(get(`/n${n}`).send()); } assert_status(all[10], 418);"
    )
    shown = project.run(code=1)
    listed = [number for number in range(30) if f"/n{number} -> " in shown]
    assert listed == [*range(5, 16), 29]
    assert "… 5 requests not shown" in shown
    assert "… 13 requests not shown" in shown
    assert "not shown" not in project.run("-vv", code=1)
