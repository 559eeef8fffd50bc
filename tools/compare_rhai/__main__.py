"""Runs the same scripts on snag and on rhai-run, and shows where they differ.

    python3 -m tools.compare_rhai programs --count 5000
    python3 -m tools.compare_rhai calls
    python3 -m tools.compare_rhai lines FILE

Exits with 1 on any difference, except those among the calls that known.py explains.
"""

import argparse
import sys
from collections import Counter
from itertools import zip_longest
from pathlib import Path

from . import calls, known, programs
from .engines import Engine, Outcome, Rhai, Snag, run_lines
from .grammar import MODULES

ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--snag", default=ROOT / "build/release/snag", help="default: the release build")
    parser.add_argument("--rhai", default="rhai-run", help="default: rhai-run on the PATH")
    parser.add_argument("--show", type=int, default=20, help="how many differences to print")
    kinds = parser.add_subparsers(dest="kind", required=True)
    generated = kinds.add_parser("programs", help="generated programs")
    generated.add_argument("--count", type=int, default=5000)
    generated.add_argument("--seed", type=int, default=0, help="of the first program; each next one adds 1")
    edges = kinds.add_parser("calls", help="every standard function and operator, with edge arguments")
    edges.add_argument("--only", default="", help="keep the calls that contain this text")
    kinds.add_parser("lines", help="your own scripts, one a line").add_argument("file", type=Path)
    return parser.parse_args()


def collect_scripts(options: argparse.Namespace) -> list[str]:
    if options.kind == "programs":
        return [programs.generate(options.seed + index) for index in range(options.count)]
    if options.kind == "calls":
        return [script for script in calls.generate(ROOT / "src/lang/stdlib") if options.only in script]
    return [line for line in options.file.read_text("utf-8").split("\n") if line]


def show_difference(script: str, rhai: Outcome, snag: Outcome) -> None:
    pairs = zip_longest(rhai.lines(), snag.lines(), fillvalue="(nothing)")
    theirs, ours = next(pair for pair in pairs if pair[0] != pair[1])
    print(f"{script}\n    rhai: {theirs}\n    snag: {ours}")


def report(scripts: list[str], rhai: list[Outcome], snag: list[Outcome], options: argparse.Namespace) -> int:
    """Prints the first differences and the totals. Returns the number that are unexplained."""
    explained: Counter[str] = Counter()
    unexplained = 0
    for script, theirs, ours in zip(scripts, rhai, snag, strict=True):
        if theirs.lines() == ours.lines():
            continue
        if options.kind == "calls" and (reason := known.explain(script, theirs, ours)):
            explained[reason] += 1
            continue
        unexplained += 1
        if unexplained <= options.show:
            show_difference(script, theirs, ours)
    for reason, count in explained.most_common():
        print(f"{count:7} known: {reason}")
    finished = sum(not outcome.error for outcome in rhai)
    print(f"{len(scripts)} scripts, of which {finished} ran to their end on Rhai: ", end="")
    print(f"{explained.total()} known differences, {unexplained} unexplained")
    return unexplained


def main() -> int:
    options = parse_arguments()
    scripts = collect_scripts(options)
    try:
        engines: list[Engine] = [Rhai(options.rhai, MODULES), Snag(options.snag, MODULES)]
    except FileNotFoundError as error:
        sys.exit(str(error))
    rhai, snag = (
        run_lines(engine, scripts) if options.kind == "calls" else engine.run(scripts) for engine in engines
    )
    return int(report(scripts, rhai, snag, options) > 0)


if __name__ == "__main__":
    sys.exit(main())
