"""Splitting a run over many machines, joining the parts, and running the failures again."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from support import ROOT, markdown, ping
from support.waiting import PATIENCE


def selected(project, *arguments):
    return [test["test_id"] for test in project.listed(*arguments)]


def rewrite_tests(project, name, change):
    report = json.loads(project.read(name))
    for test in report["tests"]:
        test.update(change(test))
    project.write(name, json.dumps(report))


@pytest.fixture
def ten(project):
    project.suite(
        **{f"t{number}": ping(f"t{number}") + ("throw 1;" if number == 5 else "") for number in range(10)}
    )
    return project


def test_parts_are_even_and_the_same_for_any_seed_spelling_or_command(ten):
    parts = [selected(ten, "--shard", f"{index}/3") for index in (1, 2, 3)]
    assert parts == [["t0", "t3", "t6", "t9"], ["t1", "t4", "t7"], ["t2", "t5", "t8"]]
    assert sorted(ten.results("suite.toml", "--shard", "2/3", "--seed", "9")) == parts[1]
    assert ten.run("check", "--shard", "2/3") == "checked 3 test(s): no errors\n"


def test_it_is_the_selection_that_is_split(ten):
    assert selected(ten, "--regex", "-k", "[036]", "--shard", "2/3") == ["t3"]


def test_serial_tests_go_to_the_first_part(project):
    serial = ("", "parallel_safe = false")
    project.suite(a="", b=serial, c=serial, d=serial, e="")
    assert [selected(project, "--shard", part) for part in ("1/2", "2/2")] == [["b", "c", "d"], ["a", "e"]]


def test_a_part_runs_only_the_hooks_of_its_own_suites(project):
    project.write("t.snag", "")
    for name in "ab":
        project.write(f"{name}.snag", ping(name))
        project.write(
            f"{name}.snag.toml", f'before_all = "{name}.snag"\ntest = [{{ id = "t", file = "t.snag" }}]'
        )
    project.run("--shard", "2/2", "--var", f"base_url={project.server.url}")
    assert project.server.paths() == ["/b"]


def test_an_empty_part_still_writes_a_report_to_merge(project):
    project.suite(t="")
    for index in (1, 2):
        project.run("--shard", f"{index}/2", "--report", f"{index}.json")
    assert "1 passed" in project.run("merge", "1.json", "2.json")
    assert selected(project, "--shard", "2000000000/2000000000") == []


def test_timings_balance_the_parts(ten):
    ten.run("suite.toml", "--report", "old.json", code=1)
    rewrite_tests(ten, "old.json", lambda test: {"duration_ms": 900 if test["test_id"] == "t7" else 100})
    assert selected(ten, "--shard", "1/2", "--timings", "old.json") == ["t7"]
    assert len(selected(ten, "--shard", "2/2", "--timings", "old.json")) == 9


@pytest.mark.parametrize("option", ["--timings", "--rerun-failed"])
@pytest.mark.parametrize("content", [None, "{", "<testsuites/>"])
def test_an_earlier_report_that_cannot_be_read_is_an_error(ten, option, content):
    if content:
        ten.write("old.json", content)
    ten.run(option, "old.json", code=2)
    assert "old.json" in ten.stderr
    assert ten.server.seen == []


def test_parts_of_different_splits_do_not_merge(ten):
    ten.run("--dry-run", "--shard", "1/2", "--report", "1.json")
    ten.run("--dry-run", "--shard", "2/2", "--report", "2.json", "-e", "t0")
    ten.run("merge", "1.json", "2.json", code=2)
    assert "2.json" in ten.stderr


@pytest.fixture
def two(project):
    files = {"hook.snag": "", "lib.snag": "fn f() {\n}\n", "env.toml": ""}
    project.suite('before_each = "hook.snag"', files, a='import "lib" as lib;\nlib::f();', b="")
    return project


@pytest.mark.parametrize("name", ["suite.toml", "a.snag", "b.snag", "hook.snag", "lib.snag"])
def test_parts_that_ran_on_different_files_do_not_merge(two, name):
    two.run("--shard", "1/2", "--report", "1.json")
    two.write(name, two.read(name) + "\n")
    two.run("--shard", "2/2", "--report", "2.json")
    two.run("merge", "1.json", "2.json", code=2)
    assert "1.json and 2.json are shards of different runs: their manifests or scripts differ" in two.stderr


def test_parts_merge_from_another_folder_line_end_and_environment(two):
    other = shutil.copytree(two.dir, two.dir.parent / "other")
    (other / "lib.snag").write_bytes(b"fn f() {\r\n}\r\n")
    two.run("--shard", "1/2", "--report", "1.json")
    two.run("suite.toml", "--shard", "2/2", "--env-file", "env.toml", "--report", "2.json", cwd=other)
    assert "2 passed" in two.run("merge", "1.json", other / "2.json")


def test_the_run_id_comes_from_the_option_or_else_the_environment(two):
    two.env["SNAG_RUN_ID"] = "7"
    two.run("--shard", "1/2", "--report", "1.json")
    two.run("--shard", "2/2", "--report", "2.json", "--run-id", "8")
    two.run("merge", "1.json", "2.json", code=2)
    assert "their run ids are `7` and `8`" in two.stderr
    two.run("--shard", "2/2", "--report", "2.json", "--run-id", "7")
    assert "2 passed" in two.run("merge", "1.json", "2.json")


def test_each_documented_recipe_for_shards_sets_a_run_id():
    blocks = [block.text for block in markdown.blocks(ROOT / "docs/guides/ci.md") if "--shard" in block.text]
    assert len(blocks) == 5
    assert all("--run-id" in block or "SNAG_RUN_ID" in block for block in blocks)


def test_the_github_recipe_lets_a_cancelled_job_clean_up_and_report():
    (recipe,) = [
        block.text for block in markdown.blocks(ROOT / "docs/guides/ci.md") if "runs-on" in block.text
    ]
    for job in yaml.safe_load(recipe)["jobs"].values():
        *earlier, command, upload = job["steps"]
        assert any("-C /usr/local" in step.get("run", "") for step in earlier)
        assert command["run"].startswith("exec snag ")
        assert upload["if"] == "always()"


@pytest.mark.slow
def test_the_documented_gnu_parallel_recipe_runs_each_test_once(ten):
    (recipe,) = [
        block.text for block in markdown.blocks(ROOT / "docs/guides/ci.md") if "\nparallel " in block.text
    ]
    environment = ten.env | {"PATH": f"{ten.binary.parent}:{ten.env['PATH']}", "HOME": str(ten.dir.parent)}
    result = subprocess.run(
        ["sh", "-c", recipe], cwd=ten.dir, env=environment, capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.returncode == 1, result.stderr
    assert "9 passed; 1 failed" in result.stdout.splitlines()[-1]
    assert sorted(ten.server.paths()) == [f"/t{number}" for number in range(10)]


@pytest.mark.parametrize("form", ["json", "jsonl"])
def test_rerun_failed_keeps_what_failed_or_never_started(project, form):
    project.suite(passes="", skips='skip("not today");', fails="throw 1;", waits="")
    project.run("-j", "1", "--fail-fast", "--report", f"{form}:old", code=1)
    assert selected(project, "suite.toml", "--rerun-failed", "old") == ["fails", "waits"]
    assert selected(project, "--rerun-failed", "old", "-e", "fails") == ["waits"]


def test_a_rerun_can_replace_the_report_that_it_reads(ten):
    ten.run("--report", "last.json", code=1)
    ten.write("t5.snag", "")
    assert "1 passed" in ten.run("--rerun-failed", "last.json", "--report", "last.json")
    assert selected(ten, "--rerun-failed", "last.json") == []


def test_a_failed_test_that_has_gone_is_an_error(project):
    project.suite(a="throw 1;", b="throw 1;", c="")
    project.run("-j", "1", "--report", "old.json", code=1)
    project.suite(a="", b="")
    assert selected(project, "--rerun-failed", "old.json") == ["a", "b"]
    project.suite(c="")
    project.run("--rerun-failed", "old.json", code=2)
    assert project.stderr == (
        "Error: cannot rerun `./suite.toml::a` from old.json: no such test was found (1 of 2 missing)\n"
    )


def test_a_test_is_found_again_in_a_folder_whose_name_is_not_utf_8(project):
    project.suite(a="throw 1;", b="")
    folder = project.dir / os.fsdecode(b"caf\xe9")
    files = list(project.dir.iterdir())
    folder.mkdir()
    for path in files:
        path.rename(folder / path.name)
    project.run("--report", "old.json", code=1)
    assert selected(project, "--rerun-failed", "old.json") == ["a"]
