"""Measures snag against a bare libcurl loop and against the peers on PATH, and prints Markdown tables.

The peers are hurl, k6, newman, rhai-run, lua5.4, node, Ajv, jsonschema-rs and schemathesis.
Any that is missing is left out. The targets are for the binary of scripts/package.
"""

import argparse
import os
import platform
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import evidence_workloads
import generate_workloads
import http_workloads
import openapi_workloads
import schema_workloads
import script_workloads
import service_workloads
import size_workloads
from arena import Arena, installed, open_arena
from measure import Contestant, Results, Verdict, Workload, WorkNotDone, at_most, measure, ratio

RELEASE = Path(__file__).resolve().parents[1] / "build/release"

WORKLOADS: dict[str, Callable[[Arena], Workload]] = {
    "http/startup": http_workloads.startup,
    "http/tests": http_workloads.many_tests,
    "http/https": http_workloads.https,
    "http/keep-alive": http_workloads.keep_alive,
    "http/requests": http_workloads.many_requests,
    "http/concurrency": http_workloads.concurrency,
    "services/listeners": service_workloads.listeners,
    "services/listeners-at-once": service_workloads.listeners_at_once,
    "services/websocket": service_workloads.round_trips,
    **{f"script/{name}": partial(script_workloads.script, name) for name in script_workloads.PROGRAMS},
    "json": size_workloads.big_json,
    "schema": schema_workloads.large_document,
    "openapi/checking": openapi_workloads.checking,
    "openapi/large": openapi_workloads.large_description,
    "openapi/operations": openapi_workloads.many_operations,
    "generate": generate_workloads.random_requests,
    "evidence/pass": evidence_workloads.large_pass,
    "evidence/failures": evidence_workloads.many_failures,
    "suite/scripts": size_workloads.many_scripts,
    "suite/csv": size_workloads.many_rows,
    **{f"suite/{name}": partial(size_workloads.big_suite, name) for name in size_workloads.PASS_MARKS},
}

# One start takes milliseconds, so its median needs more runs to settle.
RUN_MULTIPLES = {"http/startup": 5, "openapi/large": 5}

# rhai-run has no option that prints its version.
VERSION_OPTIONS = {
    "hurl": "--version",
    "k6": "--version",
    "newman": "--version",
    "lua5.4": "-v",
    "node": "--version",
    "schemathesis": "--version",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add(
        "workloads",
        nargs="*",
        metavar="WORKLOAD",
        help=f"http, services, script, openapi, suite, or any of: {', '.join(WORKLOADS)}",
    )
    add("--runs", type=int, default=5, help="timed runs of each contestant (default: 5)")
    add("--scale", type=float, default=1, help="multiplies every size; the targets are meant for 1")
    add("--without", action="append", default=[], metavar="PEER", help="leave out this program; repeats")
    add("--snag", type=Path, default=RELEASE / "snag", help="the binary to measure")
    add("--against", type=Path, metavar="SNAG", help="another build of snag, to run side by side")
    add(
        "--description",
        type=Path,
        help="an OpenAPI file in YAML for openapi/large (default: a generated one)",
    )
    arguments = parser.parse_args()

    if arguments.runs < 1 or not arguments.scale > 0:
        parser.error("--runs and --scale must be above zero")
    if not installed(str(arguments.snag.resolve())):
        parser.error(f"{arguments.snag} is not a program")
    if arguments.description and not arguments.description.is_file():
        parser.error(f"{arguments.description} is not a file")
    for word in arguments.workloads:
        if not selected([word]):
            parser.error(f"there is no workload {word}")
    return arguments


def selected(words: list[str]) -> list[str]:
    return [name for name in WORKLOADS if not words or name in words or name.partition("/")[0] in words]


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(cells)
    print_row("---" for _ in cells)


def print_machine(arguments: argparse.Namespace) -> None:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    print(f"{len(os.sched_getaffinity(0))} × {processor[0]}, {platform.system()} {platform.release()}.")
    versions = []
    for program, option in VERSION_OPTIONS.items():
        if installed(program) and program not in arguments.without:
            banner = subprocess.check_output([program, option], text=True)
            versions.append(f"{program} " + re.findall(r"\d+\.\d+\.\d+", banner)[0])
    print(f"Medians of {arguments.runs} interleaved runs. Versions: {', '.join(versions) or 'no peers'}.")


def print_results(workload: Workload, results: Results) -> None:
    for position, (name, result) in enumerate(results.items()):
        bound = "over " if result.contestant.reduced else ""
        print_row(
            [
                workload.title if position == 0 else "",
                name,
                f"{result.seconds * 1000:,.1f} ms",
                f"{min(result.times) * 1000:,.1f} to {max(result.times) * 1000:,.1f}",
                f"{bound}{ratio(results, name, workload.baseline):.2f} ×"
                if workload.baseline in results
                else "",
                f"{result.peak_megabytes:,.1f} MB",
            ]
        )


def other_builds(arena: Arena, contestants: list[Contestant], other: Path | None) -> dict[str, Contestant]:
    """For each contestant that runs snag, by its name, the same one with the other build."""
    return {
        one.name: replace(one, name=f"{one.name} (other build)", command=[other.resolve(), *one.command[1:]])
        for one in contestants
        if other and str(one.command[0]) == str(arena.snag)
    }


def run_workloads(arena: Arena, arguments: argparse.Namespace) -> list[tuple[str, Verdict]]:
    """Prints each workload's figures as they come, and returns the verdicts with their titles."""
    verdicts: list[tuple[str, Verdict]] = []
    against_lua = []
    print_header("Workload", "Contestant", "Median", "Range", "Ratio", "Peak memory")
    given = {"openapi/large": partial(openapi_workloads.large_description, given=arguments.description)}
    for name in selected(arguments.workloads):
        workload = (WORKLOADS | given)[name](arena)
        contestants = [one for one in workload.contestants if one.command[0] not in arguments.without]
        others = other_builds(arena, contestants, arguments.against)
        results = measure(
            arena, [*contestants, *others.values()], arguments.runs * RUN_MULTIPLES.get(name, 1)
        )
        print_results(workload, results)
        for own, other in others.items():
            verdict = at_most(f"{own} against the other build", ratio(results, own, other.name), 1.05)
            verdicts.append((workload.title, verdict))
            del results[other.name]
        if workload.baseline in results:
            verdicts += [(workload.title, verdict) for verdict in workload.judge(results)]
        if script_workloads.LUA in results:
            against_lua.append(ratio(results, "snag", script_workloads.LUA))

    if len(against_lua) == len(script_workloads.PROGRAMS):
        mean = statistics.geometric_mean(against_lua)
        verdicts.append(("All scripts", at_most("geometric mean against Lua", mean, 1)))
    return verdicts


def main() -> None:
    arguments = parse_arguments()
    print_machine(arguments)
    try:
        with open_arena(arguments.snag.resolve(), RELEASE / "bench_floor", arguments.scale) as arena:
            verdicts = run_workloads(arena, arguments)
    except WorkNotDone as fault:
        sys.exit(f"scripts/bench: a run did not do its work: {fault}")

    print_header("Workload", "Target", "Measured", "Met")
    for title, verdict in verdicts:
        print_row([title, verdict.target, verdict.measured, "yes" if verdict.met else "**no**"])


if __name__ == "__main__":
    main()
