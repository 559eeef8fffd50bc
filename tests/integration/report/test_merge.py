"""`snag merge`, and the reports that it reads."""

import json
from pathlib import Path

import pytest

from support.consumers import read_junit

REPORTS = Path(__file__).parent / "reports"


def result(test_id, status, message=None, path="suite.toml", **more):
    identity = {
        "id": f"{path}::{test_id}",
        "test_id": test_id,
        "name": test_id,
        "suite": "S",
        "suite_path": path,
    }
    return {**identity, "status": status, "message": message, **more}


def report(*tests, **summary):
    summary = {"type": "summary", "total": len(tests), **summary}
    return "".join(json.dumps(line) + "\n" for line in [*tests, summary])


def shard(index, count, partition="abc", **more):
    return report(
        result(f"t{index}", "passed"), shard={"index": index, "count": count, "partition": partition}, **more
    )


def merge(project, *contents, code=0):
    """Saves the reports as 1.json and so on, and returns the merged document, if there is one."""
    names = [project.write(f"{number}.json", content).name for number, content in enumerate(contents, 1)]
    return json.loads(project.run("merge", "-f", "json", *names, code=code) or "null")


def test_a_stored_v1_report_always_opens_and_loses_nothing(project):
    """v1.json is never edited or regenerated: it stands for the reports that people have kept."""

    def contains(new, old):
        if isinstance(old, dict):
            return all(contains(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return len(new) == len(old) and all(map(contains, new, old))
        return new == old

    stored = (REPORTS / "v1.json").read_bytes()
    assert contains(merge(project, stored, code=1), json.loads(stored))


def test_a_report_with_only_the_oldest_keys_opens_in_every_format(project):
    tests = [
        result("a", "failed", "broke", script="a.snag", tags=[], duration_ms=3, attempts=1, output=["x"]),
        result("b", "skipped", "skipped after an earlier failure", duration_ms=0, attempts=0, output=[]),
    ]
    summary = {"total": 2, "passed": 0, "failed": 1, "timed_out": 0, "skipped": 1, "duration_ms": 5}
    project.write(
        "old.json", json.dumps({"schema": "snag.run/v1", "summary": summary, "tests": tests, "new": 1})
    )
    for form in ["human", "jsonl", "json", "junit", "teamcity", "tap", "github", "html"]:
        assert "broke" in project.run("merge", "old.json", "-f", form, code=2)


def test_merged_shards_read_like_one_run(project):
    project.suite(**{f"t{number}": "throw 1;" if number % 3 == 0 else "" for number in [5, 3, 9, 1, 6, 2, 7]})
    for part in "123":
        project.start(
            "--shard", f"{part}/3", "--report", f"{'json' if part == '1' else 'jsonl'}:{part}"
        ).communicate()
    whole, merged = (
        project.run(code=1),
        project.run("merge", "3", "1", "2", "--report", "junit:out.xml", code=1),
    )
    assert merged.split("\n")[0] == "running 7 tests across 1 suite"
    assert merged[merged.index("failures:") : merged.index("finished in")] in whole
    names = [case.get("name") for case in read_junit(project.read("out.xml")).iter("testcase")]
    assert names == ["t5", "t3", "t9", "t1", "t6", "t2", "t7"]


def rerun_chain(*tests):
    """A report for each result, as if each were a rerun of the one before."""
    return [
        report(test | {"replaces": [str(older) for older in range(number)]}, instance=str(number))
        for number, test in enumerate(tests)
    ]


@pytest.mark.parametrize(
    ("statuses", "final", "earlier", "code"),
    [
        (["failed", "passed"], "passed", ["1"], 0),
        (["passed", "failed"], "failed", [], 1),
        (["timed_out", "skipped"], "timed_out", [], 1),
        (["skipped", "passed"], "passed", [], 0),
        (["failed", "timed_out", "skipped", "passed"], "passed", ["1", "2"], 0),
    ],
)
def test_a_rerun_wins_but_no_failure_is_forgotten(project, statuses, final, earlier, code):
    paths = ["suite.toml", "./suite.toml"]
    parts = rerun_chain(*(result("t", status, str(n), paths[n % 2]) for n, status in enumerate(statuses, 1)))
    (test,) = merge(project, *parts, code=code)["tests"]
    assert (test["status"], test["earlier_failures"]) == (final, earlier)


def test_the_failures_of_retries_stay_in_order(project):
    parts = rerun_chain(
        result("t", "failed", "b", earlier_failures=["a"]), result("t", "passed", earlier_failures=["c"])
    )
    assert merge(project, *parts)["tests"][0]["earlier_failures"] == ["a", "b", "c"]


def test_shards_count_as_side_by_side_and_a_rerun_as_after_them(project):
    parts = [shard(1, 2, duration_ms=30), shard(2, 2, duration_ms=50), report(duration_ms=7)]
    summary = merge(project, *parts)["summary"]
    assert (summary["duration_ms"], summary["shard"]) == (57, None)


def error(stage):
    return {"stage": stage, "suite_path": "suite.toml", "message": "broke"}


@pytest.mark.parametrize(
    ("summary", "code", "stderr"),
    [
        ({"after_all_failed": True}, 1, ""),
        ({"after_all_failed": True, "errors": [error("after_all")]}, 1, ""),
        (
            {"errors": [error("before_all")]},
            2,
            "Error: the run in 1.json was aborted: before_all of suite.toml failed\n",
        ),
        ({"interrupted": True}, 2, "Error: the run in 1.json was interrupted\n"),
    ],
)
def test_what_went_wrong_outside_the_tests_carries_over(project, summary, code, stderr):
    merged = merge(project, report(**summary), report(result("t", "passed")), code=code)["summary"]
    assert project.stderr == stderr
    for flag in ["after_all_failed", "interrupted"]:
        assert merged[flag] == summary.get(flag, False)
    assert len(merged["errors"]) == (0 if "interrupted" in summary else 1)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([shard(1, 3), shard(3, 3)], "missing shard 2/3 of the run that 1.json is part of"),
        ([report(), shard(2, 3), shard(2, 3)], "missing shard 1/3, 3/3 of the run that 2.json is part of"),
        ([shard(1, 2**31 - 1)], "11/2147483647 and more of the run"),
        (
            [shard(1, 2), shard(2, 2, "other")],
            "1.json (shard 1/2) and 2.json (shard 2/2) split the tests differently",
        ),
        ([shard(1, 2), shard(2, 3)], "split the tests differently"),
    ],
)
def test_shards_that_do_not_make_a_whole_are_refused(project, parts, message):
    assert merge(project, *parts, code=2) is None
    assert message in project.stderr


def marked(index, started_at="2026-03-01T09:00:00Z", **marks):
    return shard(index, 2, started_at=started_at, **({"digest": "d"} | marks))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([marked(1), marked(2, "2026-03-01T15:00:01Z")], "over 6 hours apart"),
        ([marked(1, "2026-03-02T09:00:00Z"), marked(2)], "over 6 hours apart"),
        ([marked(1), marked(2, "2026-03-01T09:00:00.5-07:00")], "over 6 hours apart"),
        ([marked(1, run_id="7"), marked(2, run_id="8")], "their run ids are `7` and `8`"),
        ([marked(1), marked(2, run_id="8")], "their run ids are none and `8`"),
        ([marked(1, run_id="7"), marked(2, run_id="7", digest="e")], "their manifests or scripts differ"),
        (
            [marked(1, env_files=["prod"]), marked(2, env_files=["prod"]), marked(1, env_files=["staging"])],
            "missing shard 2/2 of the run that 3.json is part of",
        ),
    ],
)
def test_shards_of_different_runs_are_refused(project, parts, message):
    assert merge(project, *parts, code=2) is None
    assert message in project.stderr


@pytest.mark.parametrize(
    "second",
    [marked(2, "2026-03-01T15:00:00Z"), marked(2, env_files=["second-database"]), shard(2, 2)],
    ids=["six hours later", "with its own environment", "from an older snag"],
)
def test_shards_of_one_run_may_differ_in_other_ways(project, second):
    summary = merge(project, second, marked(1))["summary"]
    assert (summary["total"], summary["started_at"]) == (2, "2026-03-01T09:00:00Z")


def test_a_run_id_joins_shards_that_began_days_apart(project):
    parts = [marked(1, run_id="7"), marked(2, "2026-03-04T09:00:00Z", run_id="7")]
    assert merge(project, *parts)["summary"]["total"] == 2


GOOD = report(result("a", "passed"), result("b", "failed", "broke"))
*TESTS, SUMMARY = map(json.loads, GOOD.splitlines())
DOCUMENT = json.dumps({"schema": "snag.run/v1", "summary": SUMMARY, "tests": TESTS})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is truncated, or is no JSON or JSONL report"),
        ("<testsuites/>", "is no JSON or JSONL report"),
        ("[]", "it is no snag report"),
        ('{"schema": "snag.run/v2"}', "its schema is `snag.run/v2`"),
        (GOOD[:-9], "it is truncated or damaged: line 3 is not JSON"),
        (GOOD[: GOOD.index('{"type"')], "it is truncated: it has no summary"),
        (GOOD[GOOD.index("\n") :], "its summary counts 2 tests, but it holds 1"),
        (GOOD + GOOD, "line 4 comes after the summary"),
        (GOOD.encode("utf-16"), "is not UTF-8"),
        (GOOD.replace('"failed"', '"flaky"'), "`flaky` is not a status in test number 2"),
        (report(result("a", "passed", duration_ms="3")), "`duration_ms` must be an integer, not a string"),
        (report(result("a", "passed", duration_ms=-1)), "`duration_ms` is out of range"),
        (report(result("a", "passed", output=[1])), "each item of `output` must be a string"),
        (report({"id": "a"}), "`test_id` is missing"),
        (shard(3, 2), "there is no shard 3/2"),
        (DOCUMENT[:-9], "it is truncated, or is no JSON or JSONL report"),
        (DOCUMENT.replace('"broke"', "broke"), "expected a value at line 1 column "),
        ('{"schema": "snag.run/v1", "tests": {}}', "`tests` must be an array, not a table"),
        ('{"schema": "snag.run/v1", "tests": [[]]}', "each item of `tests` must be a table"),
        ('{"tests": [1], "schema": "snag.run/v2"}', "its schema is `snag.run/v2`"),
        (report(result("a", "passed"), parts=[{"name": "x", "instance": "1"}]), "is not among its `parts`"),
        (report(parts=[{"name": "x"}]), "one of its `parts` has no `instance`"),
    ],
    ids=range(22),
)
def test_a_bad_report_is_refused_by_name(project, content, cause):
    assert merge(project, GOOD, content, code=2) is None
    assert project.stderr.startswith("Error: cannot read report 2.json: ")
    assert cause in project.stderr


@pytest.mark.parametrize("indent", [None, "\t"])
def test_a_document_that_another_tool_rewrote_reads_like_the_original(project, indent):
    document = {"tests": TESTS, "ci": {"tests": [1]}, "summary": SUMMARY, "schema": "snag.run/v1"}
    assert merge(project, json.dumps(document, indent=indent), code=1) == merge(project, GOOD, code=1)


def test_a_report_saved_on_windows_reads_like_a_clean_one(project):
    assert merge(project, "\ufeff" + GOOD.replace("\n", "\r\n").rstrip(), code=1) == merge(
        project, GOOD, code=1
    )


def test_an_input_may_be_the_output_and_survives_a_failed_merge(project):
    project.write("all", GOOD)
    project.write("more", report(result("c", "passed")))
    stale = project.write("stale.xml", "stale")
    project.run("merge", "all", "absent", "--report", "jsonl:all", "--report", "junit:stale.xml", code=2)
    assert "cannot read report absent: No such file or directory" in project.stderr
    project.run("merge", "all", "--report", "jsonl:all", "--report", "no/such/folder", code=2)
    assert (project.read("all"), stale.exists()) == (GOOD, False)

    project.run("merge", "all", "more", "--report", "jsonl:all", code=1)
    assert "2 passed; 1 failed" in project.run("merge", "all", code=1)
