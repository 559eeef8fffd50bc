"""Runs the language cases through the binary, a topic a run.

The debug and sanitizer builds assert that each attempt's heap ends empty, so there every case is also a
test for leaks.
"""

import pytest
from case_files import TOPICS, read_topic

each_topic = pytest.mark.parametrize("topic", TOPICS, ids=lambda path: path.stem)


def write_suite(project, cases):
    manifest = []
    for case in cases:
        manifest += ["[[test]]", f'id = "{case.name}"', f'file = "{case.name}.snag"']
        for name, lines in {f"{case.name}.snag": case.script, **case.files}.items():
            project.write(name, "\n".join(lines) + "\n")
    project.write("suite.toml", "\n".join(manifest))


def expected(case):
    return {"status": "failed" if case.error else "passed", "output": case.output, "error": case.error}


def observed(result):
    return {
        "status": result["status"],
        "output": [line for text in result["output"] for line in text.split("\n")],
        "error": result["message"].split("\n") if result.get("message") else [],
    }


@each_topic
def test_each_case_prints_and_fails_as_recorded(project, topic):
    cases = read_topic(topic)
    write_suite(project, cases)
    results = project.results(code=int(any(case.error for case in cases)))
    wrong = [case for case in cases if observed(results[case.name]) != expected(case)]
    assert {case.name: observed(results[case.name]) for case in wrong} == {
        case.name: expected(case) for case in wrong
    }


@pytest.mark.parametrize(
    "topic", [t for t in TOPICS if t.stem != "syntax-errors"], ids=lambda path: path.stem
)
def test_check_finds_no_error_in_a_case_that_passes(project, topic):
    cases = [case for case in read_topic(topic) if not case.error]
    write_suite(project, cases)
    assert f"checked {len(cases)} test(s): no errors" in project.run("check")
