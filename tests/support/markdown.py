"""Just enough Markdown to find the examples and links in the documentation."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCED = re.compile(r"^ *(?P<fence>`{3,})(?P<kind>[^`\n]*)\n(?P<text>.*?)^ *(?P=fence)$", re.M | re.S)
CODE_SPAN = re.compile(r"(`+)[^\n]*?\1")


@dataclass
class Block:
    page: Path
    line: int
    kind: str
    text: str
    output: str | None = None  # the text of an `output` block that follows directly


def blocks(page: Path) -> list[Block]:
    source = page.read_text(encoding="utf-8")
    found: list[Block] = []
    previous_end = 0
    for match in FENCED.finditer(source):
        text = textwrap.dedent(match["text"])
        adjacent = found and not source[previous_end : match.start()].strip()
        if match["kind"] == "output" and adjacent and found[-1].kind == "rhai":
            found[-1].output = text
        else:
            found.append(Block(page, source.count("\n", 0, match.start()) + 1, match["kind"], text))
        previous_end = match.end()
    return found


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page: Path) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", CODE_SPAN.sub("", prose(page)))


def anchors(page: Path) -> set[str]:
    """The fragments that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
