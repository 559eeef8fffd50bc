"""Runs many scripts in few processes, on either engine, and brings the results into one form."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

SCRIPTS_PER_PROCESS = 100
LINES_PER_SCRIPT = 200
SECONDS_PER_PROCESS = 30
MEMORY_MIB = 256
CRASHED = "the engine crashed or hung"
NEXT_SCRIPT = "@@ next script"
NEXT_LINE = "@@ next line"

# What differs for a reason outside the language: rhai-run names each script and has its own form of
# `debug`, the names of closures are hashes, and some of Rhai's errors give a type's name in Rust.
NOISE = [
    (re.compile(r" @ 'script\d+\.rhai'| \(from 'script\d+\.rhai'\)|, \"source\": \"[^\"]*\""), ""),
    (re.compile(r"^script\d+\.rhai @ (\d+):(\d+) \| "), r"[debug line \1, position \2] "),
    (re.compile(r"anon\$[0-9a-f]+"), "anon$"),
    (re.compile(r"core::ops::range::Range<i64>|rhai::packages::iter_basic::StepRange<i64>"), "range"),
    (re.compile(r"core::ops::range::RangeInclusive<i64>"), "range="),
]
RHAI_REPORT = re.compile(r"^=+\nscript\d+\.rhai\n=+\n\n", re.MULTILINE)
RHAI_EXCERPT = re.compile(r"(\d+): [^\n]*\n( *)\^ (.*)", re.DOTALL)


@dataclass
class Outcome:
    output: list[str] = field(default_factory=list)
    error: str = ""

    def lines(self) -> list[str]:
        error = self.error.removeprefix("Syntax error: ").replace("\n", " / ")
        lines = [*self.output, *([f"error: {error}"] if error else [])]
        for pattern, replacement in NOISE:
            lines = [pattern.sub(replacement, line) for line in lines]
        return lines


class Engine(ABC):
    def __init__(self, program: str | Path, modules: Mapping[str, str]) -> None:
        found = shutil.which(program)
        if not found:
            raise FileNotFoundError(f"{program} is not a program")
        self.program = os.path.abspath(found)
        self.modules = modules

    def run(self, scripts: list[str]) -> list[Outcome]:
        """One outcome a script. After a crash it goes on with the next."""
        outcomes: list[Outcome] = []
        while len(outcomes) < len(scripts):
            batch = scripts[len(outcomes) : len(outcomes) + SCRIPTS_PER_PROCESS]
            files = {f"script{index}.rhai": script for index, script in enumerate(batch)}
            with tempfile.TemporaryDirectory() as directory:
                for name, text in {**self.modules, **files}.items():
                    Path(directory, name).write_text(text, "utf-8")
                outcomes += self.run_files(Path(directory), list(files))
        return outcomes

    @abstractmethod
    def run_files(self, directory: Path, names: list[str]) -> list[Outcome]:
        """The outcomes up to and including the first crash."""


def output_of(directory: Path, command: list[str]) -> str:
    process = subprocess.run(
        ["timeout", "--signal=KILL", str(SECONDS_PER_PROCESS), *command],
        cwd=directory,
        env=os.environ | {"RUST_BACKTRACE": "0"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return process.stdout.decode(errors="replace")


class Rhai(Engine):
    def run_files(self, directory: Path, names: list[str]) -> list[Outcome]:
        Path(directory, "next.rhai").write_text(f'print("{NEXT_SCRIPT}")')
        files = [file for name in names for file in (name, "next.rhai")]
        text = output_of(directory, ["prlimit", f"--as={MEMORY_MIB << 20}", self.program, *files])
        *finished, rest = text.split(f"{NEXT_SCRIPT}\n")
        outcomes = [self.read_outcome(part) for part in finished]
        if len(outcomes) < len(names):
            outcomes.append(Outcome(rest.split("\n"), CRASHED))
        return outcomes

    @staticmethod
    def read_outcome(text: str) -> Outcome:
        """rhai-run shows an error's last position as a caret under its line. This puts it back."""
        printed, *report = RHAI_REPORT.split(text)
        error = "".join(report).rstrip("\n")
        if excerpt := RHAI_EXCERPT.fullmatch(error):
            line, indent, message = excerpt.groups()
            message = message.replace(f"\n{indent}| ", "\n")
            error = f"{message} (line {line}, position {len(indent) - len(line) - 1})"
        return Outcome(printed.split("\n")[:-1], error)


class Snag(Engine):
    def run_files(self, directory: Path, names: list[str]) -> list[Outcome]:
        manifest = "".join(f'[[test]]\nid = "{name}"\nfile = "{name}"\n' for name in names)
        Path(directory, "suite.toml").write_text(manifest)
        options = ["--format=jsonl", "--jobs=1", f"--max-memory={MEMORY_MIB}MiB"]
        text = output_of(directory, [self.program, "run", *options, "suite.toml"])
        records = [
            json.loads(line) for line in text.split("\n") if line.startswith("{") and line.endswith("}")
        ]
        outcomes = [
            Outcome([line for text in test["output"] for line in text.split("\n")], test.get("message") or "")
            for test in records
            if "test_id" in test
        ]
        return outcomes if len(outcomes) == len(names) else [*outcomes, Outcome(error=CRASHED)]


def split_outcome(outcome: Outcome) -> list[Outcome]:
    """The outcome of each line that a joined script reached, less the line numbers that joining changed."""
    parts: list[Outcome] = []
    for line in outcome.output:
        if line == NEXT_LINE:
            parts.append(Outcome())
        else:
            parts[-1].output.append(re.sub(r'(line"?:?|rhai @) \d+', r"\1 1", line))
    if parts:
        parts[-1].error = re.sub(r"line \d+", "line 1", outcome.error)
    return parts


def run_lines(engine: Engine, lines: list[str]) -> list[Outcome]:
    """Runs one-line scripts, many to a file. Those after one that ends its file are run again."""
    outcomes: dict[int, Outcome] = {}
    groups = [
        range(len(lines))[start : start + LINES_PER_SCRIPT]
        for start in range(0, len(lines), LINES_PER_SCRIPT)
    ]
    while groups:
        scripts = ["".join(f'print("{NEXT_LINE}");\n{lines[index]}\n' for index in group) for group in groups]
        unfinished: list[range] = []
        for group, outcome in zip(groups, engine.run(scripts), strict=True):
            if NEXT_LINE not in outcome.output and len(group) > 1:
                unfinished += [group[: len(group) // 2], group[len(group) // 2 :]]
                continue
            parts = split_outcome(outcome) if NEXT_LINE in outcome.output else [outcome]
            outcomes.update(zip(group, parts, strict=False))
            unfinished.append(group[len(parts) :])
        groups = [group for group in unfinished if group]
    return [outcomes[index] for index in range(len(lines))]
