"""The benchmark still runs, and refuses a run that skipped its work. Nothing here looks at a time."""

import subprocess
import sys

import pytest

from support import ROOT

pytestmark = pytest.mark.release_only

PEERS = ["hurl", "k6", "newman", "rhai-run", "lua5.4", "node", "schemathesis"]


def bench(project, snag, *workloads):
    options = ["--runs=1", "--scale=0.002", f"--snag={snag}", *(f"--without={peer}" for peer in PEERS)]
    command = [sys.executable, ROOT / "bench/main.py", *options, *workloads]
    environment = project.env | {"PYTHONPATH": str(ROOT / "tests")}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_snag_does_the_work_of_every_workload(project):
    result = bench(project, project.binary)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("| snag |") == 19
    assert result.stdout.count("| OpenAPI: ") == 6
    assert result.stdout.count("| snag, listening |") == 2
    assert result.stdout.count("| snag, 200 tests |") == 8


@pytest.mark.parametrize(
    ("workload", "impostor", "complaint"),
    [
        ("http/startup", "echo 'test result: ok. 1 passed'", "snag made Traffic(connections=0, requests=0)"),
        ("script/calls", "echo result=1", "0 times, not 1"),
        ("script/calls", "echo result=6765; exit 1", "snag exited with 1"),
    ],
)
def test_a_run_that_skips_its_work_gets_no_figure(project, workload, impostor, complaint):
    script = project.write("impostor", f"#!/bin/sh\n{impostor}\n")
    script.chmod(0o755)
    result = bench(project, script, workload)
    assert result.returncode == 1
    assert complaint in result.stderr
    assert "| snag |" not in result.stdout
