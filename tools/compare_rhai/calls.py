"""One-line scripts that try every standard function and operator on edge values.

The functions come from the signatures in snag's source. Each name is also tried on types that it does not
take, which finds the overloads that snag lacks.
"""

import random
import re
from collections.abc import Iterator
from itertools import product
from math import prod
from pathlib import Path

MOST_CALLS_PER_OVERLOAD = 1500

SMALL_INTS = ["2", "0", "1", "-1", "3", "5", "8", "-2", "-5", "63", "64", "-64", "-65", "300"]
# fmt: off
EDGES = {
    "int": [*SMALL_INTS, "2147483648", "9223372036854775807", "-9223372036854775807", "-9223372036854775808"],
    "float": [
        "1.5", "0.0", "-0.0", "1.0", "-1.0", "0.1", "0.5", "-2.5", "2.0", "1e-20", "1e15", "1e300", "5e-324",
        "9223372036854775808.0", "-1e19", "parse_float(`inf`)", "parse_float(`-inf`)", "parse_float(`NaN`)",
    ],
    "bool": ["true", "false"],
    "unit": ["()"],
    "char": ["'a'", "'Z'", "' '", "','", "'é'", "'ß'", "'İ'", "'ǅ'", "'🚀'", r"'\x00'"],
    "string": [
        '"a"', '""', '","', '"aa"', '"aaa"', '"a,b,,é,"', '"é"', '"Zoë 🚀 ß"', r'" \t a b\u00a0"', '"ΟΔΟΣ Σ"',
        '"12"', '"-0"', '"+1.5e3"', '"ff"', r'"q\"\\\x01"',
    ],
    "blob": ["blob(3, 97)", "blob()", "blob(1, 255)", '"0123456789é".to_blob()'],
    "array": [
        "[3, 1, 2]", "[]", "[1]", "[5, 5, 0, -1, 5, 2]", '["b", "a", "é", "a"]', "[2.5, -1.0, 2.5]",
        "[1, 1.0, \"a\", 'a', (), true]", "[[2], [1], [1]]", "[#{a: 1}, #{a: 1.0}]",
    ],
    "map": ["#{a: 1}", "#{}", '#{b: 2, a: (), "é": [1], "": "x"}'],
    "range": [
        "1..3", "1..=3", "0..0", "0..=0", "2..1", "2..=1", "-2..2", "-3..=-1", "0..64", "2..=63", "4..99",
        "70..80", "1..9223372036854775807",
    ],
    "Fn": [
        "|a| a", "|| this", "|a| a == 1", "|a, b| a == b", "|a, b| a > b", "|a, b| [a, b]", "|a| [a, this]",
        "|a, b, c| [a, b, c]", "|a| true", 'Fn("abs")', 'Fn("max")', 'Fn("absent")', "(|a, b| a < b).curry(2)",
    ],
    "timestamp": ["timestamp()"],
    "iterator": ["range(0, 4, 2)"],
}
# fmt: on
SAMPLES = [values[0] for values in EDGES.values()] + ["1..=3"]
EDGES["any"] = [value for values in EDGES.values() for value in values[:2]]
EDGES["number"] = EDGES["int"] + EDGES["float"]

# Their results depend on the clock, or they end the script.
UNREPEATABLE = {"sleep", "elapsed", "exit", "get_fn_metadata_list"}
# A large integer would make them fill the memory.
ALLOCATING = {"pad", "blob"}
VM_FUNCTIONS = ["call", "curry", "is_shared"]

ARITHMETIC = ["+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^"]
OTHER_OPERATORS = ["==", "!=", "<", "<=", ">", ">=", "&&", "||", "??", "..", "..=", "in", "!in"]
NAMES = "abcd"

# An iterator prints as its type, so this shows its first items instead.
SHOW_ITEMS = "let items = []; for item in r { items.push(item); if items.len > 70 { break; } } r = items;"


def attempt(values: tuple[str, ...], code: str) -> str:
    """Holds the values in variables, out of reach of Rhai's optimizer, and prints what `code` makes of them."""
    variables = "".join(f"let {name} = {value}; " for name, value in zip(NAMES, values, strict=False))
    shown = "[r, type_of(r), a]" if values else "[r]"
    return f"try {{ {variables}let r; {code} print({shown}); }} catch (e) {{ print(e); }}"


def call(name: str, values: tuple[str, ...], after: str = "") -> str:
    return attempt(values, f"r = {name}({', '.join(NAMES[: len(values)])}); {after}")


def read_signatures(folder: Path) -> Iterator[tuple[str, list[list[str]], str]]:
    """The name, each parameter's types, and the result of each overload."""
    for path in sorted(folder.glob("*.c")):
        for name, parameters, result in re.findall(
            r'\{"(\w+)\((.*?)\)(?: -> (\S+))?",', path.read_text("utf-8")
        ):
            if name not in UNREPEATABLE:
                yield name, [types.split("|") for types in re.findall(r": ([\w|]+)", parameters)], result


def combinations(choices: list[list[str]], seed: str) -> list[tuple[str, ...]]:
    if prod(map(len, choices)) <= MOST_CALLS_PER_OVERLOAD:
        return list(product(*choices))
    chooser = random.Random(seed)
    return [tuple(map(chooser.choice, choices)) for _ in range(MOST_CALLS_PER_OVERLOAD)]


def hangs_rhai(name: str, values: tuple[str, ...]) -> bool:
    return name == "pad" and values[0].startswith('"') and values[-1] == '""'


def edge_calls(name: str, parameters: list[list[str]], result: str) -> Iterator[str]:
    edges = EDGES | {"int": SMALL_INTS} if name in ALLOCATING else EDGES
    for types in product(*parameters):
        for values in combinations([edges[kind] for kind in types], f"{name}{types}"):
            if not hangs_rhai(name, values):
                yield call(name, values, SHOW_ITEMS if result == "iterator" else "")


def mistyped_calls(name: str, parameters: list[list[str]]) -> Iterator[str]:
    """The name as a property, on any one or two types, and with each argument in turn of any type."""
    for value in SAMPLES:
        if name not in ("print", "debug", "type_of", *VM_FUNCTIONS):
            yield attempt((value,), f"r = a.{name};")
        yield call(name, (value,))
    for pair in product(SAMPLES, repeat=2):
        yield call(name, pair)
    typical = [EDGES[types[0]][0] for types in parameters]
    for index, value in product(range(min(len(typical) + 1, len(NAMES))), SAMPLES):
        yield call(name, (*typical[:index], value, *typical[index + 1 :]))


def operand_pairs() -> Iterator[tuple[str, str]]:
    yield from product(SAMPLES, repeat=2)
    for kinds in [["number"], ["string", "char"], ["array"], ["map"], ["blob"], ["range"], ["bool"]]:
        yield from product([value for kind in kinds for value in EDGES[kind]], repeat=2)


def operator_calls() -> Iterator[str]:
    for pair in operand_pairs():
        if pair != ("timestamp()", "timestamp()"):
            yield from (attempt(pair, f"r = a {operator} b;") for operator in ARITHMETIC + OTHER_OPERATORS)
            yield from (attempt(pair, f"a {operator}= b;") for operator in ARITHMETIC)
    for value in (value for values in EDGES.values() for value in values):
        for code in ["-a", "+a", "!a", "`${a}`", '"" + a', "a?.b", "a?[0]"]:
            yield attempt((value,), f"r = {code};")


def index_calls() -> Iterator[str]:
    containers = ["-6", "0x1234", *EDGES["string"][:8], *EDGES["array"][:3], *EDGES["blob"], *SAMPLES]
    for pair in product(containers, EDGES["int"] + EDGES["range"] + SAMPLES):
        yield attempt(pair, "r = a[b];")
        for value in ["7", "true", "'é'", '"xy"']:
            yield attempt((*pair, value), "a[b] = c;")
        yield attempt(pair, "a[b] += 1;")


def generate(folder: Path) -> list[str]:
    scripts = [*operator_calls(), *index_calls()]
    for name, parameters, result in read_signatures(folder):
        scripts += [*edge_calls(name, parameters, result), *mistyped_calls(name, parameters)]
    for name in VM_FUNCTIONS:
        scripts += mistyped_calls(name, [["Fn"], ["int"]])
    return list(dict.fromkeys(scripts))
