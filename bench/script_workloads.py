"""The interpreter alone. Each program is in scripts/, in Rhai and in Lua, and must print the right result."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from arena import Arena
from measure import Contestant, Results, Verdict, Workload, at_most, ratio

LUA = "Lua 5.4"


@dataclass(frozen=True)
class Program:
    title: str
    size: int  # the program's `n`
    result: Callable[[int], int]


PROGRAMS = {
    "loops": Program("integer loops", 10_000_000, lambda n: sum(1 if i % 3 else i * i % 7 for i in range(n))),
    "calls": Program("calls", 200, lambda n: 6765 * n),
    "records": Program(
        "arrays of maps", 200_000, lambda n: sum(i % 100 * (5 * (i % 5) + 15) for i in range(n))
    ),
    "closures": Program(
        "closures over arrays", 2000, lambda n: sum(sum(range(i + i % 2, i + 1000, 2)) for i in range(n))
    ),
    "keys": Program(
        "string keys",
        1_000_000,
        lambda n: sum(count**2 for count in Counter(i * 7919 % 50000 for i in range(n)).values()),
    ),
    "strings": Program("string building", 1_000_000, lambda n: sum(len(f"item {i},") for i in range(n))),
}


def judge(results: Results) -> list[Verdict]:
    return [at_most("time against Lua", ratio(results, "snag", LUA), 1.1)]


def script(name: str, arena: Arena) -> Workload:
    program, source = PROGRAMS[name], Path(__file__).parent / "scripts" / name
    size = arena.scaled(program.size)
    rhai = f"let n = {size};\n" + source.with_suffix(".rhai").read_text()
    lua = f"local n = {size}\n" + source.with_suffix(".lua").read_text()
    result = rf"result={program.result(size)}\n"
    contestants = [
        Contestant(LUA, ["lua5.4", arena.write("script.lua", lua)], prints=result),
        Contestant("snag", [str(arena.snag), "--verbose", arena.suite("script", rhai)], prints=result),
        Contestant("rhai-run", ["rhai-run", arena.write("script.rhai", rhai)], prints=result),
    ]
    return Workload(f"Script: {program.title}", contestants, LUA, judge)
