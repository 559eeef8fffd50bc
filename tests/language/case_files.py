"""Reads the .cases files in this folder. README.md describes their format."""

import re
from dataclasses import dataclass, field
from pathlib import Path

TOPICS = sorted(Path(__file__).parent.glob("*.cases"))


@dataclass
class Case:
    name: str
    script: list[str] = field(default_factory=list)
    files: dict[str, list[str]] = field(default_factory=dict)
    output: list[str] = field(default_factory=list)
    error: list[str] = field(default_factory=list)


def read_case(text: str) -> Case:
    name, *lines = text.split("\n")
    case = Case(name)
    part = case.script
    for line in lines:
        if line.startswith("--- file "):
            part = case.files.setdefault(line.removeprefix("--- file "), [])
        elif line.startswith("--- "):
            part = {"--- output": case.output, "--- error": case.error}[line]
        else:
            part.append(line)
    for part in (case.script, case.output, case.error, *case.files.values()):
        while part and not part[-1]:
            part.pop()
    return case


def read_topic(path: Path) -> list[Case]:
    before, *texts = re.split(r"^=== ", path.read_bytes().decode(), flags=re.MULTILINE)
    cases = [read_case(text) for text in texts]
    names = [name for case in cases for name in (case.name, *case.files)]
    assert cases and not before.strip(), f"{path} must begin with a case"
    assert len(names) == len(set(names)), f"{path} uses a name twice"
    return cases
