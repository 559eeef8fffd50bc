"""Running contestants in turn, and believing a time only when the run did its work."""

import re
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena import Arena, Traffic, installed


class WorkNotDone(Exception):
    pass


@dataclass(frozen=True)
class Contestant:
    """A command, and the evidence that it must leave besides its exit code."""

    name: str
    command: Sequence[str | Path]
    traffic: Traffic = field(default_factory=Traffic)  # exactly what nginx must have seen
    prints: str = ""  # a pattern that its output must match...
    times: int = 1  # ...this often
    self_timed: bool = False  # its time is the `milliseconds=N` that it prints, not the whole process
    reduced: bool = False  # it does only a part of the work, so its ratio is a lower bound
    exit_code: int = 0
    cpu_timed: bool = False  # its time is the CPU that it used, so that the server's does not count


@dataclass(frozen=True)
class Result:
    contestant: Contestant
    times: list[float]
    peak_megabytes: float

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


Results = dict[str, Result]


@dataclass(frozen=True)
class Verdict:
    target: str
    measured: str
    met: bool


@dataclass(frozen=True)
class Workload:
    title: str
    contestants: list[Contestant]
    baseline: str  # the contestant that ratios are taken against
    judge: Callable[[Results], list[Verdict]]  # called only if the baseline is installed


def at_most(target: str, measured: float, limit: float, unit: str = "×") -> Verdict:
    return Verdict(f"{target}: at most {limit:.4g} {unit}", f"{measured:.2f} {unit}", measured <= limit)


def ratio(results: Results, name: str, baseline: str) -> float:
    return results[name].seconds / results[baseline].seconds


def fault_in_run(contestant: Contestant, code: int, output: str, traffic: Traffic) -> str | None:
    if code != contestant.exit_code:
        return f"exited with {code}"
    if traffic != contestant.traffic:
        return f"made {traffic}, not {contestant.traffic}"
    if contestant.prints and (times := len(re.findall(contestant.prints, output))) != contestant.times:
        return f"printed {contestant.prints!r} {times} times, not {contestant.times}"
    return None


def cpu_of_children() -> float:
    """Of those that have ended, which the servers have not."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(arena: Arena, contestant: Contestant, wrapper: Sequence[str] = ()) -> float:
    """Returns the seconds that it took."""
    log = arena.directory / "output"
    before = arena.traffic()
    cpu_before = cpu_of_children()
    with log.open("wb") as file:
        started = time.perf_counter()
        code = subprocess.call(
            [*wrapper, *contestant.command],
            cwd=arena.directory,
            env=arena.environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
        seconds = time.perf_counter() - started

    output = log.read_text(errors="replace")
    if fault := fault_in_run(contestant, code, output, arena.traffic_since(before)):
        raise WorkNotDone(f"{contestant.name} {fault}\n{output[-2000:]}")
    if contestant.self_timed:
        return float(re.findall(r"milliseconds=([\d.]+)", output)[0]) / 1000
    return cpu_of_children() - cpu_before if contestant.cpu_timed else seconds


def peak_megabytes(arena: Arena, contestant: Contestant) -> float:
    """From a run of its own, which is also the warm-up.

    A child's peak starts from its parent's, so the parent must be smaller than Python. The timed runs
    go without it, since it would add the same millisecond to everyone and flatter the ratios.
    """
    run_once(arena, contestant, ["time", "--quiet", "--format=%M", "--output=peak"])
    return int((arena.directory / "peak").read_text()) * 1024 / 1e6


def measure(arena: Arena, contestants: list[Contestant], runs: int) -> Results:
    """Runs those that are installed in rounds, so that a machine's moods fall on all alike."""
    present = [contestant for contestant in contestants if installed(str(contestant.command[0]))]
    results = [Result(contestant, [], peak_megabytes(arena, contestant)) for contestant in present]
    for round_number in range(runs):
        first = round_number % len(results)
        for result in results[first:] + results[:first]:
            result.times.append(run_once(arena, result.contestant))
    return {result.contestant.name: result for result in results}
